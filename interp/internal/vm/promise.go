// What attributes and metadata promise of a value. Breaking nonnull, align, range or nofpclass makes it poison;
// breaking noundef or dereferenceable is undefined behaviour.

package vm

import (
	"slices"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

type promise struct {
	operand
	subject         string // such as "the result"
	noUndef         bool
	restricts       bool // any of the rest is set
	nonNull         bool
	align           uint64
	pastAligned     uint64 // how far the address is past one that is aligned
	dereferenceable uint64
	orNull          bool
	ranges          []apint.Range
	excluded        apfloat.Class
}

func (p *promise) addAttrs(attrs *ir.AttrSet) *promise {
	for _, a := range attrs.All() {
		switch a.Kind {
		case ir.AttrNoUndef:
			p.noUndef = true
		case ir.AttrNonNull:
			p.nonNull = true
		case ir.AttrAlign:
			if !attrs.Has(ir.AttrByVal) { // which speaks of the copy
				p.align = max(p.align, a.Int)
			}
		case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
			p.dereferenceable, p.orNull = a.Int, a.Kind == ir.AttrDereferenceableOrNull
		case ir.AttrRange:
			p.ranges = []apint.Range{apint.NewRange(a.Bounds[0], a.Bounds[1])}
			if a.Bounds[0] == a.Bounds[1] {
				p.ranges[0] = apint.EmptyRange(a.Bounds[0].Width())
			}
		case ir.AttrNoFPClass:
			p.excluded |= apfloat.Class(a.Int)
		}
	}
	return p
}

func (p *promise) addMetadata(in *ir.Instr) *promise {
	for _, a := range in.Attachments() {
		first, _ := ir.MDAsInt(a.Node.Operand(0))
		switch a.Kind {
		case ir.MDNoUndef:
			p.noUndef = true
		case ir.MDNonNull:
			p.nonNull = true
		case ir.MDAlign:
			p.align = first.Uint64()
		case ir.MDDereferenceable, ir.MDDereferenceableOrNull:
			p.dereferenceable, p.orNull = first.Uint64(), a.Kind == ir.MDDereferenceableOrNull
		case ir.MDRange:
			for bounds := range slices.Chunk(a.Node.Operands(), 2) {
				low, _ := ir.MDAsInt(bounds[0])
				high, _ := ir.MDAsInt(bounds[1])
				p.ranges = append(p.ranges, apint.NewRange(low, high))
			}
		}
	}
	if in.Op() == ir.Phi || in.Op() == ir.Select || in.IsCall() {
		if in.Has(ir.NoNaNs) {
			p.excluded |= apfloat.AnyNaN
		}
		if in.Has(ir.NoInfs) {
			p.excluded |= apfloat.AnyInf
		}
	}
	return p
}

// appendTo adds the promise to a list, unless it says nothing.
func (p *promise) appendTo(list []promise) []promise {
	p.noUndef = p.noUndef || p.dereferenceable > 0
	p.restricts = p.nonNull || p.align > 1 || p.dereferenceable > 0 || p.ranges != nil || p.excluded != 0
	if p.noUndef || p.restricts {
		list = append(list, *p)
	}
	return list
}

// enforce holds the values in some cells to their promises.
func (m *Machine) enforce(promises []promise, regs []Cell) {
	for i := range promises {
		p := &promises[i]
		value := p.in(regs)
		if p.restricts {
			m.restrict(p, value)
		}
		for _, c := range value {
			if c.Undef != 0 && p.noUndef {
				panic(m.Memory.Misuse(c, p.subject+" is %s, but is marked noundef"))
			}
		}
	}
}

func (m *Machine) restrict(p *promise, value []Cell) {
	if p.t.IsAggregate() {
		m.Scalars(p.t, value, func(t *ir.Type, cells []Cell) { m.restrictScalar(p, t, cells) })
		return
	}
	for lane := range slices.Chunk(value, int(cellsPerLane(p.t))) {
		m.restrictScalar(p, p.t.Scalar(), lane)
	}
}

func (m *Machine) restrictScalar(p *promise, t *ir.Type, cells []Cell) {
	broken := ""
	if c := cells[0]; c.Undef != 0 {
		if !c.IsPoison() {
			m.Choices |= monitor.Undef
		}
		return
	} else if t.IsPointer() {
		switch {
		case p.nonNull && c.Bits == 0:
			broken = "nonnull"
		case p.align > 1 && (c.Bits-p.pastAligned)&(p.align-1) != 0:
			broken = "align"
		case p.dereferenceable > 0 && !(p.orNull && c.Bits == 0):
			m.Memory.Dereferenceable(c, p.dereferenceable)
		}
	} else if n := NumberIn(cells, bitsOf(t)); t.IsFloat() && apfloat.FromBits(t.Format(), n.Bits).Class()&p.excluded != 0 {
		broken = "nofpclass, nnan or ninf"
	} else if p.ranges != nil && n.Flaw.Undef == 0 && !slices.ContainsFunc(p.ranges, func(r apint.Range) bool { return r.Contains(n.Bits) }) {
		broken = "range"
	}
	if broken != "" {
		spread(cells, m.Memory.Poison(m.Site(), p.subject+" breaks its promise ("+broken+"), which gives poison"))
	}
}
