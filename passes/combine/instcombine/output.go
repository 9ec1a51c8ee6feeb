// Replaces a call that prints with a simpler one.

package instcombine

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
)

// callInstead replaces a call whose result is unused with one of another library function, if that is available.
func (c *combiner) callInstead(call *ir.Instr, name string, args func() []ir.Value) ir.Value {
	callee := libcall.Declare(c.f, name)
	if callee == nil {
		return nil
	}
	values := args()
	if !slices.EqualFunc(values, callee.ValueType().Params(), func(v ir.Value, t *ir.Type) bool { return v.Type() == t }) {
		return nil // another address space, or an int of another width
	}
	c.b.Add(ir.NewCall(callee, values...), name).AddFlags(call.Flags() & ir.Tail)
	return c.drop()
}

func (c *combiner) newBytes(bytes string) ir.Value {
	m := c.f.Module()
	content := m.Bytes(bytes)
	g := m.NewGlobalVar("str", content.Type(), m.Layout().GlobalsAddrSpace())
	g.SetInitializer(content)
	g.SetProps(ir.Props{Linkage: ir.PrivateLinkage, UnnamedAddr: ir.GlobalUnnamedAddr, DSOLocal: true, Align: 1})
	g.SetVarProps(ir.VarProps{Constant: true})
	m.Add(g)
	return g
}

func (c *combiner) simplerOutput(call *ir.Instr) ir.Value {
	name := libraryName(call)
	if name == "fwrite" && (ir.IsZero(call.Operand(1)) || ir.IsZero(call.Operand(2))) {
		return c.insteadOfCall(call, ir.Zero(call.Type()))
	}
	if name == "" || call.HasUses() || slices.ContainsFunc(call.Args(), isInOtherAddrSpace) {
		return nil
	}
	switch name {
	case "printf":
		return c.simplerPrintf(call)
	case "fprintf":
		if text, ok := stringAt(call.Operand(1)); ok && !strings.Contains(text, "%") {
			return c.writeInstead(call, call.Operand(1), len(text), call.Operand(0))
		} else if text == "%s" && call.NumArgs() == 3 {
			return c.insteadOfCall(call, c.libraryCall(call, "fputs", call.Operand(2), call.Operand(0)))
		} else if text == "%c" && call.NumArgs() == 3 && call.Operand(2).Type().IsInt() {
			return c.callInstead(call, "fputc", func() []ir.Value {
				return []ir.Value{c.b.Resize(ir.SExt, call.Operand(2), call.Type(), "chari"), call.Operand(0)}
			})
		}
	case "puts":
		if text, ok := stringAt(call.Operand(0)); ok && text == "" {
			return c.insteadOfCall(call, c.libraryCall(call, "putchar", ir.ConstInt(call.Type(), '\n')))
		}
	case "fwrite":
		if ir.IsOne(call.Operand(1)) && ir.IsOne(call.Operand(2)) {
			return c.callInstead(call, "fputc", func() []ir.Value {
				return []ir.Value{c.b.Resize(ir.SExt, c.firstByte(call.Operand(0), c.f.Module().Int(8)), c.cInt(), "chari"), call.Operand(3)}
			})
		}
	case "fputs":
		if text, ok := stringAt(call.Operand(0)); ok && !c.isForSize() {
			return c.writeInstead(call, call.Operand(0), len(text), call.Operand(1))
		}
	}
	return nil
}

// isInOtherAddrSpace reports whether a value is a pointer that a newly declared function could not take.
func isInOtherAddrSpace(v ir.Value) bool { return v.Type().IsPointer() && v.Type().AddrSpace() != 0 }

// writeInstead replaces a call that prints a known text to a stream.
func (c *combiner) writeInstead(call *ir.Instr, text ir.Value, length int, stream ir.Value) ir.Value {
	size := text.Type().IndexType()
	switch {
	case length == 0:
		return c.drop()
	case length == 1:
		return c.callInstead(call, "fputc", func() []ir.Value { return []ir.Value{c.firstByte(text, call.Type()), stream} })
	}
	return c.callInstead(call, "fwrite", func() []ir.Value {
		return []ir.Value{text, ir.ConstInt(size, int64(length)), ir.ConstInt(size, 1), stream}
	})
}

func (c *combiner) simplerPrintf(call *ir.Instr) ir.Value {
	text, ok := stringAt(call.Operand(0))
	if !ok {
		return nil
	}
	isLiteral := !strings.Contains(text, "%") || text == "%"
	if text == "%%" {
		text, isLiteral = "%", true
	}
	if call.NumArgs() > 1 {
		argument := call.Operand(1)
		switch s, isKnown := stringAt(argument); {
		case text == "%s" && isKnown:
			text, isLiteral = s, true
		case text == "%c" && argument.Type() == call.Type():
			return c.callInstead(call, "putchar", func() []ir.Value { return []ir.Value{argument} })
		case text == "%s\n" && argument.Type() == call.Operand(0).Type():
			return c.callInstead(call, "puts", func() []ir.Value { return []ir.Value{argument} })
		}
	}
	switch line, endsLine := strings.CutSuffix(text, "\n"); {
	case !isLiteral:
	case text == "":
		return c.drop()
	case len(text) == 1:
		return c.callInstead(call, "putchar", func() []ir.Value { return []ir.Value{ir.ConstInt(call.Type(), int64(text[0]))} })
	case endsLine && c.f.Module().Layout().GlobalsAddrSpace() == 0:
		return c.callInstead(call, "puts", func() []ir.Value { return []ir.Value{c.newBytes(line + "\x00")} })
	}
	return nil
}
