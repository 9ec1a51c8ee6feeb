// Package verify checks that IR obeys the rules of the language. The constructors of package ir
// check nothing, so this is what catches a pass's mistakes as well as those in the input.
//
// It stops at the first fault. That is a *[diag.Error] at the place where the culprit was written,
// if it was, and its message names the function and quotes the instruction.
package verify

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
	"github.com/optplay/optplay/ir/print"
)

// Module checks a whole module.
func Module(m *ir.Module) error {
	err := run(m, (*checker).code, (*checker).debugInfo)
	if err == nil {
		m.NoteValid()
	}
	return err
}

// Function checks one function, in a time that does not depend on the rest of its module. So it does
// not follow metadata far: [Module] does.
func Function(f *ir.Function) error {
	return run(f.Module(), func(c *checker) {
		c.global(f)
		c.function(f)
		c.debugInfoOf(f)
	})
}

// Input checks a module that has just been read, as opt does. Debug information that is broken or of
// another version is no error: it is removed from the module, and the warning says why.
func Input(m *ir.Module) (warning string, err error) {
	if version := debuginfo.VersionOf(m); version != debuginfo.Version {
		if debuginfo.Strip(m) {
			warning = "ignoring debug info: its version is " + strconv.FormatUint(version, 10) + ", not 3"
		}
		return warning, Module(m)
	}
	if err := run(m, (*checker).code); err != nil {
		return "", err
	}
	fault := run(m, (*checker).debugInfo)
	if fault == nil {
		m.NoteValid()
		return "", nil
	}
	debuginfo.Strip(m)
	return "ignoring invalid debug info: " + fault.Error(), run(m, (*checker).debugInfo)
}

// checker holds where the check has come to, and what it need not look at again.
type checker struct {
	module *ir.Module
	owner  ir.Global // the global being checked, if any
	at     *ir.Instr // the instruction being checked, if any

	hasNoStrays bool // every instruction is known to be in a function

	seen     map[ir.ID]bool // constants, intrinsics and type-based alias tags found valid
	seenSets map[*ir.AttrSet]bool
	edges    ir.BlockMap[edgeCount]
	body     bodyFacts
}

// run applies checks. The first to find a fault unwinds to here, so each check can count on those before it.
func run(m *ir.Module, checks ...func(*checker)) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *diag.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	c := &checker{module: m, seen: map[ir.ID]bool{}, seenSets: map[*ir.AttrSet]bool{}}
	for _, check := range checks {
		check(c)
	}
	return nil
}

func (c *checker) isNew(id ir.ID) bool {
	if c.seen[id] {
		return false
	}
	c.seen[id] = true
	return true
}

func (c *checker) require(ok bool, message string) {
	if !ok {
		c.fail(message)
	}
}

// fail reports a fault at the current place. Its message is made of strings, values, types and nodes.
func (c *checker) fail(parts ...any) {
	p, fault := print.New(c.module), &diag.Error{}
	for _, part := range parts {
		fault.Message += excerpt(describe(p, part))
	}
	if c.owner != nil {
		fault.Start = c.owner.Pos()
		fault.Message += ", in " + excerpt(p.Ref(c.owner))
	}
	if c.at != nil {
		if c.at.Pos() != 0 {
			fault.Start = c.at.Pos()
		}
		fault.Message += ": " + excerpt(strings.Join(strings.Fields(p.Instr(c.at)), " "))
	}
	fault.End = fault.Start
	panic(fault)
}

func describe(p *print.Printer, part any) string {
	switch part := part.(type) {
	case string:
		return part
	case int:
		return strconv.Itoa(part)
	case *ir.Type:
		return p.Type(part)
	case *ir.MDNode:
		return p.Node(part)
	case ir.Attr:
		return p.Attr(part)
	case ir.Value:
		return p.Ref(part)
	case interface{ String() string }:
		return part.String()
	}
	return "nothing"
}

// excerpt keeps a huge constant from swamping a message.
func excerpt(text string) string {
	const longest = 200
	if len(text) > longest {
		return text[:longest] + "..."
	}
	return text
}

// intOperand returns the integer constant that is an operand of a node.
func intOperand(n *ir.MDNode, i int) (value uint64, bits int, ok bool) {
	number, ok := ir.MDAsInt(n.Operand(i))
	return number.Uint64(), number.Width(), ok
}

func isInt(md ir.Metadata) bool {
	_, ok := ir.MDAsInt(md)
	return ok
}

func isString(md ir.Metadata) bool {
	_, ok := md.(ir.MDString)
	return ok
}

func isNode(md ir.Metadata) bool {
	_, ok := md.(*ir.MDNode)
	return ok
}

// valueIn returns the value that metadata wraps, or nil.
func valueIn(md ir.Metadata) ir.Value {
	if wrapped, ok := md.(*ir.ValueMD); ok {
		return wrapped.Value()
	}
	return nil
}

func all[T any](items []T, holds func(T) bool) bool {
	for _, item := range items {
		if !holds(item) {
			return false
		}
	}
	return true
}

func isPowerOfTwo(n uint64) bool { return n != 0 && n&(n-1) == 0 }

// maxAlign is the greatest alignment that the language allows.
const maxAlign = 1 << 32
