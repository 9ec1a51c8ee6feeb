package ir

import (
	"errors"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Layout is a parsed "target datalayout" string. Alignments are in bytes. Ask a [Type] for its size.
type Layout struct {
	text string

	bigEndian                               bool
	programSpace, globalsSpace, allocaSpace int
	stackAlign, functionAlign               uint64
	functionAlignIsMultiple                 bool
	ints, floats, vectors                   []alignRule // by increasing width
	aggregate                               alignRule
	pointers                                []pointerRule // address space 0 comes first
	nativeInts, nonIntegralSpaces           []int
}

type alignRule struct {
	bits           int
	abi, preferred uint64
}

type pointerRule struct {
	alignRule
	space, indexBits int
}

func defaultLayout() *Layout {
	return &Layout{
		ints:      []alignRule{{8, 1, 1}, {16, 2, 2}, {32, 4, 4}, {64, 4, 8}},
		floats:    []alignRule{{16, 2, 2}, {32, 4, 4}, {64, 8, 8}, {128, 16, 16}},
		vectors:   []alignRule{{64, 8, 8}, {128, 16, 16}},
		aggregate: alignRule{0, 1, 8},
		pointers:  []pointerRule{{alignRule{64, 8, 8}, 0, 64}},
	}
}

// ParseLayout reads a data layout string.
func ParseLayout(text string) (*Layout, error) {
	l := defaultLayout()
	l.text = text
	if text == "" {
		return l, nil
	}
	for item := range strings.SplitSeq(text, "-") {
		r := layoutReader{}
		l.readItem(item, &r)
		if r.fault != "" {
			return nil, errors.New("bad item " + strconv.Quote(item) + " in the data layout: " + r.fault)
		}
	}
	return l, nil
}

func (l *Layout) readItem(item string, r *layoutReader) {
	if item == "" {
		r.fail("it is empty")
		return
	}
	fields := strings.Split(item[1:], ":")
	switch item[0] {
	case 'e', 'E':
		r.require(len(item) == 1, "nothing may follow the byte order")
		l.bigEndian = item == "E"
	case 's': // obsolete, and still accepted
	case 'm':
		r.require(len(item) == 3 && item[1] == ':' && strings.Contains("elomxwa", item[2:]), "unknown mangling")
	case 'P':
		l.programSpace = r.number(item[1:])
	case 'G':
		l.globalsSpace = r.number(item[1:])
	case 'A':
		l.allocaSpace = r.number(item[1:])
	case 'S':
		l.stackAlign = r.align(item[1:], true)
	case 'F':
		if r.require(strings.HasPrefix(item, "Fi") || strings.HasPrefix(item, "Fn"), "expected Fi or Fn") {
			l.functionAlignIsMultiple, l.functionAlign = item[1] == 'n', r.align(item[2:], false)
		}
	case 'n':
		l.readNative(fields, r)
	case 'p':
		l.readPointer(fields, r)
	case 'a':
		r.require(fields[0] == "" || r.number(fields[0]) == 0, "an aggregate has no size")
		l.aggregate = r.alignments(fields[1:], true)
	case 'i':
		l.ints = r.addRule(l.ints, fields)
		r.require(fields[0] != "8" || len(fields) > 1 && fields[1] == "8", "i8 must be aligned to 8 bits")
	case 'f':
		l.floats = r.addRule(l.floats, fields)
	case 'v':
		l.vectors = r.addRule(l.vectors, fields)
	default:
		r.fail("unknown letter")
	}
}

func (l *Layout) readNative(fields []string, r *layoutReader) {
	list := &l.nativeInts
	if fields[0] == "i" {
		list, fields = &l.nonIntegralSpaces, fields[1:]
		r.require(len(fields) > 0, "expected address spaces")
	}
	for _, field := range fields {
		*list = append(*list, r.positive(field))
	}
}

func (l *Layout) readPointer(fields []string, r *layoutReader) {
	if !r.require(3 <= len(fields) && len(fields) <= 5, "expected p[space]:size:abi[:preferred[:index]]") {
		return
	}
	rule := pointerRule{alignRule: r.alignments(fields[2:min(4, len(fields))], false)}
	space := strings.TrimLeft(fields[0], "ue")
	if space != "" {
		rule.space = r.number(space)
	}
	if space != fields[0] && r.require(rule.space != 0, "address space 0 must be integral") {
		l.nonIntegralSpaces = append(l.nonIntegralSpaces, rule.space)
	}
	rule.bits = r.positive(fields[1])
	rule.indexBits = rule.bits
	if len(fields) == 5 {
		rule.indexBits = r.positive(fields[4])
		r.require(rule.indexBits <= rule.bits, "the index is wider than the pointer")
	}
	if i := slices.IndexFunc(l.pointers, func(p pointerRule) bool { return p.space == rule.space }); i >= 0 {
		l.pointers[i] = rule
	} else {
		l.pointers = append(l.pointers, rule)
	}
}

// layoutReader reads the fields of one item, and remembers the first fault.
type layoutReader struct{ fault string }

func (r *layoutReader) fail(fault string) {
	if r.fault == "" {
		r.fault = fault
	}
}

func (r *layoutReader) require(ok bool, fault string) bool {
	if !ok {
		r.fail(fault)
	}
	return ok
}

func (r *layoutReader) number(field string) int {
	n, err := strconv.ParseUint(field, 10, 24)
	r.require(err == nil, "expected a number of at most 24 bits")
	return int(n)
}

func (r *layoutReader) positive(field string) int {
	n := r.number(field)
	r.require(n > 0, "expected a number above zero")
	return n
}

func (r *layoutReader) align(field string, mayBeZero bool) uint64 {
	n := r.number(field)
	r.require(n == 0 && mayBeZero || 8 <= n && n < 1<<16 && bits.OnesCount(uint(n)) == 1,
		"an alignment is a power of two from 8 to 32768")
	return uint64(n / 8)
}

func (r *layoutReader) alignments(fields []string, mayBeZero bool) alignRule {
	if !r.require(len(fields) == 1 || len(fields) == 2, "expected abi[:preferred] alignments") {
		return alignRule{}
	}
	abi := max(r.align(fields[0], mayBeZero), 1)
	preferred := abi
	if len(fields) == 2 {
		preferred = r.align(fields[1], false)
	}
	r.require(preferred >= abi, "the preferred alignment is below the ABI's")
	return alignRule{abi: abi, preferred: preferred}
}

func (r *layoutReader) addRule(rules []alignRule, fields []string) []alignRule {
	rule := r.alignments(fields[1:], false)
	rule.bits = r.positive(fields[0])
	i, found := findRule(rules, rule.bits)
	if found {
		rules = slices.Delete(rules, i, i+1)
	}
	return slices.Insert(rules, i, rule)
}

func findRule(rules []alignRule, bits int) (int, bool) {
	return slices.BinarySearchFunc(rules, bits, func(r alignRule, bits int) int { return r.bits - bits })
}

func (l *Layout) pointer(addrSpace int) pointerRule {
	for i := 1; addrSpace != 0 && i < len(l.pointers); i++ {
		if l.pointers[i].space == addrSpace {
			return l.pointers[i]
		}
	}
	return l.pointers[0]
}

// String is the layout as it was written.
func (l *Layout) String() string { return l.text }

// BigEndian reports whether the most significant byte comes first in memory.
func (l *Layout) BigEndian() bool { return l.bigEndian }

// ProgramAddrSpace is the default address space of functions.
func (l *Layout) ProgramAddrSpace() int { return l.programSpace }

// GlobalsAddrSpace is the address space of the global variables that passes make.
func (l *Layout) GlobalsAddrSpace() int { return l.globalsSpace }

// AllocaAddrSpace is the address space of the stack.
func (l *Layout) AllocaAddrSpace() int { return l.allocaSpace }

// StackAlign is the stack's natural alignment, or 0 if none is given.
func (l *Layout) StackAlign() uint64 { return l.stackAlign }

// FunctionAlign is the alignment of a pointer to a function whose own alignment is given.
func (l *Layout) FunctionAlign(own uint64) uint64 {
	if l.functionAlignIsMultiple {
		return max(l.functionAlign, own, 1)
	}
	return max(l.functionAlign, 1)
}

// PointerBits is the width of a pointer.
func (l *Layout) PointerBits(addrSpace int) int { return l.pointer(addrSpace).bits }

// IndexBits is the width of the offsets that are added to a pointer.
func (l *Layout) IndexBits(addrSpace int) int { return l.pointer(addrSpace).indexBits }

// IsNonIntegral reports whether a pointer has no stable value as an integer.
func (l *Layout) IsNonIntegral(addrSpace int) bool {
	return slices.Contains(l.nonIntegralSpaces, addrSpace)
}

// NativeInts are the integer widths that the machine has registers for.
func (l *Layout) NativeInts() []int { return l.nativeInts }

// IsNativeInt reports whether the machine has registers of this width.
func (l *Layout) IsNativeInt(bits int) bool { return slices.Contains(l.nativeInts, bits) }
