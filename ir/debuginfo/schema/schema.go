// Package schema is the one table of specialized metadata nodes, such as !DILocation(...). The
// parser, the printer and the verifier all read it.
//
// The operands of such a node are its fields, in the table's order, which is the order of the text.
// Two classes are not in the table, because they have no fields: the operands of a DIExpression are
// its numbers, each an [ir.MDInt], and those of a DIArgList are its values.
package schema

import (
	"errors"
	"slices"

	"github.com/optplay/optplay/ir"
)

// Kind says how a field is written, and what operand holds it.
type Kind uint8

// The kinds of field.
const (
	Ref           Kind = iota // any metadata, or nil for null
	String                    // an MDString
	Unsigned                  // an MDInt up to Max
	Signed                    // an MDInt that holds an int64, from -Max-1 to Max
	Bool                      // MDInt 0 or 1
	Enum                      // an MDInt up to Max, written as a number or as one of Words
	Flags                     // an MDInt up to Max, written as Words and numbers joined by "|"
	UnsignedOrRef             // as Unsigned if a number is written, else as Ref; 0 is not printed
	SignedOrRef               // as Signed if a number is written, else as Ref
	BigInt                    // an MDString that holds an integer of any size in decimal
	List                      // {a, b, ...}: all the remaining operands
)

// Field describes one field of a class.
type Field struct {
	Name     string
	Kind     Kind
	Max      uint64
	Words    *Words
	Default  ir.Metadata // what it holds if it is not written; a field that holds this is not printed
	Always   bool        // it is printed even if it holds the default
	Required bool        // it must be written
	NonNull  bool        // it may not be written as null, or as ""

	typed     bool // a constant keeps its type, and is printed with it
	keepEmpty bool // "" is not the same as nothing
}

// Class describes one kind of specialized node.
type Class struct {
	Name   string
	Fields []Field // the first Stored are operands; the rest are older spellings, which Finish folds in
	Stored int

	// Children lists the operands that may be nodes, in the order in which opt numbers them.
	Children []int

	finish func(n fields, distinct bool) error
}

// Lookup finds a class by its name, or returns nil.
func Lookup(name string) *Class { return classes[name] }

// Index is the position of a field, or -1.
func (c *Class) Index(field string) int {
	for i := range c.Fields {
		if c.Fields[i].Name == field {
			return i
		}
	}
	return -1
}

// Finish turns what was written into a node's operands, or says why no node can have those fields.
// There is one value for each of Fields, nil where none was written, but a List has one for each
// element. It reuses the slice.
func (c *Class) Finish(cx *ir.Context, values []ir.Metadata, distinct bool) ([]ir.Metadata, error) {
	n := fields{cx, c, values}
	var err error
	if c.finish != nil {
		err = c.finish(n, distinct)
	}
	for i := range c.Fields[:c.Stored] {
		if c.Fields[i].Kind == List {
			return values, err
		}
		values[i] = c.Fields[i].Canonical(values[i])
	}
	return values[:c.Stored], err
}

// Canonical is the one operand that stands for a value of the field, so that equal nodes are one.
func (f *Field) Canonical(md ir.Metadata) ir.Metadata {
	if number, ok := ir.MDAsInt(md); ok && f.Kind == UnsignedOrRef {
		return ir.MDInt(number.Uint64())
	} else if ok && f.Kind == SignedOrRef && !f.typed {
		return ir.MDInt(number.Int64())
	}
	if md == nil || md == ir.MDString("") && !f.keepEmpty {
		return f.Default
	}
	return md
}

// fields is a node under construction.
type fields struct {
	cx     *ir.Context
	class  *Class
	values []ir.Metadata
}

func (n fields) get(name string) ir.Metadata     { return n.values[n.class.Index(name)] }
func (n fields) set(name string, md ir.Metadata) { n.values[n.class.Index(name)] = md }

func (n fields) number(name string) uint64 {
	number, _ := n.get(name).(ir.MDInt)
	return uint64(number)
}

func (n fields) clear(names ...string) {
	for _, name := range names {
		n.set(name, nil)
	}
}

func failIf(faulty bool, message string) error {
	if faulty {
		return errors.New(message)
	}
	return nil
}

func finishSubprogram(n fields, distinct bool) error {
	if n.get("spFlags") == nil {
		flags := n.number("virtuality") | n.number("isLocal")*SPLocal | n.number("isOptimized")*SPOptimized
		if n.get("isDefinition") != ir.MDInt(0) {
			flags |= SPDefinition
		}
		n.set("spFlags", ir.MDInt(flags))
	}
	// A virtual function shows its index even if that is 0.
	if index := n.number("virtualIndex"); index != 0 || n.number("spFlags")&SPVirtuality != 0 {
		n.set("virtualIndex", ir.MDInt(index))
	} else {
		n.clear("virtualIndex")
	}
	return failIf(!distinct && n.number("spFlags")&SPDefinition != 0, "a !DISubprogram that is a definition must be distinct")
}

func finishCompileUnit(n fields, distinct bool) error {
	named := n.get("sourceLanguageName") != nil
	switch {
	case named == (n.get("language") != nil):
		return errors.New("a !DICompileUnit needs exactly one of language and sourceLanguageName")
	case !named && n.get("sourceLanguageVersion") != nil:
		return errors.New("sourceLanguageVersion needs sourceLanguageName")
	}
	return failIf(!distinct, "a !DICompileUnit must be distinct")
}

func finishFile(n fields, _ bool) error {
	return failIf((n.get("checksumkind") == nil) != (n.get("checksum") == nil), "checksumkind and checksum go together")
}

func finishEnumerator(n fields, _ bool) error {
	value, _ := n.get("value").(ir.MDString)
	return failIf(n.number("isUnsigned") != 0 && value != "" && value[0] == '-', "an unsigned enumerator cannot be negative")
}

func finishLocation(n fields, _ bool) error {
	n.set("atomRank", ir.MDInt(n.number("atomRank")&7))
	return nil
}

func finishFixedPoint(n fields, _ bool) error {
	const rational = 2
	if n.number("kind") == rational {
		n.clear("factor")
	} else {
		n.clear("numerator", "denominator")
	}
	return nil
}

// finishDerivedType keeps the fields of pointer authentication only where they mean something.
func finishDerivedType(n fields, _ bool) error {
	switches := []string{"ptrAuthIsAddressDiscriminated", "ptrAuthIsaPointer", "ptrAuthAuthenticatesNullValues"}
	if Tags.Name(n.number("tag")) != "DW_TAG_LLVM_ptrauth_type" {
		n.clear(slices.Concat(switches, []string{"ptrAuthKey", "ptrAuthExtraDiscriminator"})...)
		return nil
	}
	n.clear("align")
	for _, name := range switches {
		n.set(name, ir.MDInt(n.number(name)))
	}
	return nil
}

// finishSubrangeType wraps bounds that are plain numbers as constants, which is how opt prints them.
func finishSubrangeType(n fields, _ bool) error {
	for _, name := range []string{"lowerBound", "upperBound", "stride", "bias"} {
		if number, ok := n.get(name).(ir.MDInt); ok {
			n.set(name, ir.MDValue(ir.ConstInt(n.cx.Int(64), int64(number))))
		}
	}
	return nil
}

func finishAssignID(_ fields, distinct bool) error {
	return failIf(!distinct, "a !DIAssignID must be distinct")
}
