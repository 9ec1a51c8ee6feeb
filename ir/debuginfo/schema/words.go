package schema

import (
	_ "embed"
	"strconv"
	"strings"
)

// Words names the values of an enumeration, or the bits of a set of flags.
type Words struct {
	Prefix string // what every name starts with, if anything
	values map[string]uint64
	names  map[uint64]string
	order  []uint64
}

// Value finds the number of a name.
func (w *Words) Value(name string) (uint64, bool) {
	n, ok := w.values[name]
	return n, ok
}

// Name is the name of a number, or "".
func (w *Words) Name(n uint64) string { return w.names[n] }

// AppendFlags writes a set of flags as "A | B | rest". Names of several bits come first in their
// table, so they win over the names of their parts.
func (w *Words) AppendFlags(text []byte, flags uint64) []byte {
	separator := ""
	for _, bits := range w.order {
		if bits != 0 && flags&bits == bits {
			text = append(append(text, separator...), w.names[bits]...)
			flags, separator = flags&^bits, " | "
		}
	}
	if flags != 0 || separator == "" {
		text = strconv.AppendUint(append(text, separator...), flags, 10)
	}
	return text
}

// readWords reads pairs of a name and a number, and keeps the names that have the prefix.
func readWords(prefix, pairs string) *Words {
	w := &Words{Prefix: prefix, values: map[string]uint64{}, names: map[uint64]string{}}
	for words := strings.Fields(pairs); len(words) > 0; words = words[2:] {
		if strings.HasPrefix(words[0], prefix) {
			n, _ := strconv.ParseUint(words[1], 0, 64)
			w.values[words[0]], w.names[n], w.order = n, words[0], append(w.order, n)
		}
	}
	return w
}

//go:generate sh -c "./generate.sh > dwarf.txt"
//go:embed dwarf.txt
var dwarf string

// The vocabularies of debug information.
var (
	Tags      = readWords("DW_TAG_", dwarf)
	Encodings = readWords("DW_ATE_", dwarf)
	Ops       = readWords("DW_OP_", dwarf+`
		DW_OP_LLVM_fragment 0x1000  DW_OP_LLVM_convert 0x1001  DW_OP_LLVM_tag_offset 0x1002
		DW_OP_LLVM_entry_value 0x1003  DW_OP_LLVM_implicit_pointer 0x1004  DW_OP_LLVM_arg 0x1005
		DW_OP_LLVM_extract_bits_sext 0x1006  DW_OP_LLVM_extract_bits_zext 0x1007`)

	conventions   = readWords("DW_CC_", dwarf)
	languages     = readWords("DW_LANG_", dwarf)
	languageNames = readWords("DW_LNAME_", dwarf)
	virtualities  = readWords("DW_VIRTUALITY_", dwarf)
	enumKinds     = readWords("DW_APPLE_ENUM_KIND_", dwarf)
	macroKinds    = readWords("DW_MACINFO_", `DW_MACINFO_define 1  DW_MACINFO_undef 2  DW_MACINFO_start_file 3
		DW_MACINFO_end_file 4  DW_MACINFO_vendor_ext 0xff`)
	checksumKinds   = readWords("CSK_", "CSK_MD5 1  CSK_SHA1 2  CSK_SHA256 3")
	emissionKinds   = readWords("", "NoDebug 0  FullDebug 1  LineTablesOnly 2  DebugDirectivesOnly 3")
	nameTableKinds  = readWords("", "Default 0  GNU 1  None 2  Apple 3")
	fixedPointKinds = readWords("", "Binary 0  Decimal 1  Rational 2")

	// NodeFlags are the words of a "flags" field.
	NodeFlags = readWords("DIFlag", `DIFlagZero 0  DIFlagPublic 3  DIFlagPrivate 1  DIFlagProtected 2
		DIFlagVirtualInheritance 0x30000  DIFlagSingleInheritance 0x10000  DIFlagMultipleInheritance 0x20000
		DIFlagIndirectVirtualBase 0x24  DIFlagFwdDecl 0x4  DIFlagAppleBlock 0x8  DIFlagReservedBit4 0x10
		DIFlagVirtual 0x20  DIFlagArtificial 0x40  DIFlagExplicit 0x80  DIFlagPrototyped 0x100
		DIFlagObjcClassComplete 0x200  DIFlagObjectPointer 0x400  DIFlagVector 0x800  DIFlagStaticMember 0x1000
		DIFlagLValueReference 0x2000  DIFlagRValueReference 0x4000  DIFlagExportSymbols 0x8000
		DIFlagIntroducedVirtual 0x40000  DIFlagBitField 0x80000  DIFlagNoReturn 0x100000
		DIFlagTypePassByValue 0x400000  DIFlagTypePassByReference 0x800000  DIFlagEnumClass 0x1000000
		DIFlagThunk 0x2000000  DIFlagNonTrivial 0x4000000  DIFlagBigEndian 0x8000000  DIFlagLittleEndian 0x10000000
		DIFlagAllCallsDescribed 0x20000000  DIFlagNameIsSimplified 0x40000000`)
	subprogramFlags = readWords("DISPFlag", `DISPFlagZero 0  DISPFlagVirtual 0x1  DISPFlagPureVirtual 0x2
		DISPFlagLocalToUnit 0x4  DISPFlagDefinition 0x8  DISPFlagOptimized 0x10  DISPFlagPure 0x20
		DISPFlagElemental 0x40  DISPFlagRecursive 0x80  DISPFlagMainSubprogram 0x100  DISPFlagDeleted 0x200
		DISPFlagObjCDirect 0x800`)
)

// The bits of a subprogram's spFlags.
const (
	SPVirtuality = 0x3
	SPLocal      = 0x4
	SPDefinition = 0x8
	SPOptimized  = 0x10
)
