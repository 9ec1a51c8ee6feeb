// Operands: references to values, and constants.

package print

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

func (p *Printer) operand(v ir.Value) *Printer {
	if v != nil {
		p.typ(v.Type()).str(" ")
	}
	return p.ref(v)
}

func (p *Printer) ref(v ir.Value) *Printer {
	switch v := v.(type) {
	case nil:
		return p.str("<null>")
	case *ir.Const:
		return p.constant(v)
	case *ir.MetadataValue:
		return p.metadata(v.Metadata())
	case *ir.Instr, *ir.Arg, *ir.Block:
		return p.local("%", v)
	}
	if v.Name() == "" {
		return p.str("@").int(p.globalNumber(v.(ir.Global)))
	}
	return p.str("@").name(v.Name())
}

func (p *Printer) local(sigil string, v ir.Value) *Printer {
	if name := v.Name(); name != "" {
		return p.str(sigil).name(name)
	}
	if number := p.localNumber(v); number >= 0 {
		return p.str(sigil).int(number)
	}
	return p.str("<badref>")
}

func (p *Printer) constants(list []ir.Constant) *Printer {
	for i, c := range list {
		p.comma(i).operand(c)
	}
	return p
}

func (p *Printer) signed(n apint.Int) *Printer {
	p.out = n.AppendSigned(p.out)
	return p
}

func (p *Printer) flags(flags ir.Flags) *Printer {
	p.out = flags.Append(p.out)
	return p
}

func (p *Printer) constant(c *ir.Const) *Printer {
	switch c.Kind() {
	case ir.IntConst:
		if c.Type().IsBool() {
			return p.boolean(!ir.IsZero(c))
		}
		return p.signed(c.Int())
	case ir.FloatConst:
		return p.float(c)
	case ir.ZeroConst:
		return p.zero(c.Type())
	case ir.UndefConst:
		return p.str("undef")
	case ir.PoisonConst:
		return p.str("poison")
	case ir.BytesConst:
		return p.str("c").quoted(c.Bytes())
	case ir.AggregateConst:
		return p.aggregate(c)
	case ir.SplatConst:
		return p.splat(c.Type(), c.Operands()[0])
	case ir.BlockAddressConst:
		return p.str("blockaddress(").ref(c.Operand(0)).str(", ").ref(c.Block()).str(")")
	case ir.DSOLocalEquivalentConst:
		return p.str("dso_local_equivalent ").ref(c.Operand(0))
	case ir.NoCFIConst:
		return p.str("no_cfi ").ref(c.Operand(0))
	case ir.PtrAuthConst:
		operands := c.Operands()
		for len(operands) > 2 && ir.IsZero(operands[len(operands)-1]) {
			operands = operands[:len(operands)-1]
		}
		return p.str("ptrauth (").constants(operands).str(")")
	case ir.AsmConst:
		asm := c.Asm()
		p.str("asm ").strIf(asm.SideEffects, "sideeffect ").strIf(asm.AlignStack, "alignstack ")
		p.strIf(asm.Intel, "inteldialect ").strIf(asm.MayThrow, "unwind ")
		return p.quoted(asm.Text).str(", ").quoted(asm.Constraints)
	}
	return p.expression(c)
}

func (p *Printer) boolean(b bool) *Printer { return p.strIf(b, "true").strIf(!b, "false") }

func (p *Printer) zero(t *ir.Type) *Printer {
	switch {
	case t.IsPointer():
		return p.str("null")
	case t.IsToken():
		return p.str("none")
	}
	return p.str("zeroinitializer")
}

func (p *Printer) aggregate(c *ir.Const) *Printer {
	switch t := c.Type(); {
	case t.IsArray():
		return p.str("[").constants(c.Operands()).str("]")
	case t.IsVector():
		return p.str("<").constants(c.Operands()).str(">")
	case t.IsPacked():
		return p.str("<{ ").constants(c.Operands()).str(" }>")
	}
	return p.str("{ ").constants(c.Operands()).str(" }")
}

// splat has a short form only for numbers.
func (p *Printer) splat(t *ir.Type, element ir.Constant) *Printer {
	if c := ir.AsConst(element); c != nil && (c.Kind() == ir.IntConst || c.Kind() == ir.FloatConst) {
		return p.str("splat (").operand(c).str(")")
	}
	if !t.IsFixedVector() {
		p.str("shufflevector (").typ(t).str(" insertelement (").typ(t).str(" poison, ").operand(element).str(", i64 0), ")
		return p.typ(t).str(" poison, <vscale x ").uint(t.Len()).str(" x i32> zeroinitializer)")
	}
	p.str("<")
	for i := range int(t.Len()) {
		p.comma(i).operand(element)
	}
	return p.str(">")
}

func (p *Printer) expression(c *ir.Const) *Printer {
	p.str(c.Op().String()).flags(c.Flags())
	if bounds := c.InRange(); bounds != nil {
		p.str(" inrange(").signed(bounds[0]).str(", ").signed(bounds[1]).str(")")
	}
	p.str(" (")
	if c.Op() == ir.GetElementPtr {
		p.typ(c.ElemType()).str(", ")
	}
	p.constants(c.Operands())
	if c.Op().IsCast() {
		p.str(" to ").typ(c.Type())
	}
	return p.str(")")
}
