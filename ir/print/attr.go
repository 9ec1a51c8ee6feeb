// Attributes.

package print

import (
	"math"

	"github.com/optplay/optplay/ir"
)

// spacedAttrs writes a set after a space, unless it is empty.
func (p *Printer) spacedAttrs(set *ir.AttrSet) *Printer {
	return p.strIf(set != nil, " ").attrs(set, false)
}

func (p *Printer) group(set *ir.AttrSet) *Printer {
	if set != nil {
		p.str(" #").int(p.groupNumber(set))
	}
	return p
}

func (p *Printer) attrs(set *ir.AttrSet, inGroup bool) *Printer {
	for i, a := range set.All() {
		p.strIf(i > 0, " ").attr(a, inGroup)
	}
	return p
}

func (p *Printer) attr(a ir.Attr, inGroup bool) *Printer {
	p.str(a.Kind.String())
	switch {
	case a.Kind == ir.AttrString:
		return p.str(`"`).str(a.Key).str(`"`).quotedIfAny("=", a.Value)
	case a.Kind.HasType():
		return p.str("(").typ(a.Type).str(")")
	case inGroup && (a.Kind == ir.AttrAlign || a.Kind == ir.AttrAlignStack):
		return p.str("=").uint(a.Int)
	case a.Kind == ir.AttrAlign:
		return p.str(" ").uint(a.Int)
	case a.Kind == ir.AttrUWTable:
		return p.strIf(a.Int == 1, "(sync)")
	case a.Kind.HasInt() || len(a.Bounds) > 0:
		return p.str("(").attrArguments(a).str(")")
	}
	return p
}

func (p *Printer) attrArguments(a ir.Attr) *Printer {
	high, low := a.Int>>32, a.Int&math.MaxUint32
	switch a.Kind {
	case ir.AttrAllocKind:
		return p.str(`"`).maskNames(a.Int, allocKinds[:], ",").str(`"`)
	case ir.AttrAllocSize:
		if low == math.MaxUint32 {
			return p.uint(high)
		}
		return p.uint(high).str(",").uint(low)
	case ir.AttrVScaleRange:
		return p.uint(high).str(",").uint(low)
	case ir.AttrCaptures:
		return p.captures(ir.NewAttrSet(a).Captures())
	case ir.AttrMemory:
		return p.memory(ir.MemoryEffects(a.Int))
	case ir.AttrNoFPClass:
		return p.strIf(a.Int == 0, "none").maskNames(a.Int, floatClasses[:], " ")
	case ir.AttrRange:
		return p.str("i").int(a.Bounds[0].Width()).str(" ").signed(a.Bounds[0]).str(", ").signed(a.Bounds[len(a.Bounds)-1])
	case ir.AttrInitializes:
		for i := 0; i+1 < len(a.Bounds); i += 2 {
			p.comma(i).str("(").signed(a.Bounds[i]).str(", ").signed(a.Bounds[i+1]).str(")")
		}
		return p
	}
	return p.uint(a.Int)
}

// maskName names some bits of a mask. In a table, a name comes before the names of its parts.
type maskName struct {
	bits uint64
	name string
}

var (
	allocKinds   = [...]maskName{{1, "alloc"}, {2, "realloc"}, {4, "free"}, {8, "uninitialized"}, {16, "zeroed"}, {32, "aligned"}}
	floatClasses = [...]maskName{
		{0x3ff, "all"}, {0x3, "nan"}, {0x1, "snan"}, {0x2, "qnan"}, {0x204, "inf"}, {0x4, "ninf"}, {0x200, "pinf"},
		{0x60, "zero"}, {0x20, "nzero"}, {0x40, "pzero"}, {0x90, "sub"}, {0x10, "nsub"}, {0x80, "psub"},
		{0x108, "norm"}, {0x8, "nnorm"}, {0x100, "pnorm"},
	}
	captureParts = [...]maskName{
		{uint64(ir.CapturesAddress), "address"}, {uint64(ir.CapturesIsNull), "address_is_null"},
		{uint64(ir.CapturesProvenance), "provenance"}, {uint64(ir.CapturesReadProvenance), "read_provenance"},
	}
)

func (p *Printer) maskNames(mask uint64, names []maskName, separator string) *Printer {
	rest := mask
	for _, each := range names {
		if rest&each.bits == each.bits {
			p.strIf(rest != mask, separator).str(each.name)
			rest &^= each.bits
		}
	}
	return p
}

func (p *Printer) captures(c ir.CaptureInfo) *Printer {
	parts := func(c ir.Capture) {
		p.strIf(c == ir.CapturesNothing, "none").maskNames(uint64(c), captureParts[:], ", ")
	}
	if c.Other != ir.CapturesNothing || c.Result == c.Other {
		parts(c.Other)
	}
	if c.Result != c.Other {
		p.strIf(c.Other != ir.CapturesNothing, ", ").str("ret: ")
		parts(c.Result)
	}
	return p
}

// memory writes the effect on most memory, then the exceptions.
func (p *Printer) memory(effects ir.MemoryEffects) *Printer {
	usual, written := effects.On(ir.OtherMemory), 0
	if usual != ir.NoModRef || effects == ir.NoMemory {
		p.str(usual.String())
		written++
	}
	for kind := range ir.NumMemoryKinds {
		if effects.On(kind) != usual {
			p.comma(written).str(kind.String()).str(": ").str(effects.On(kind).String())
			written++
		}
	}
	return p
}
