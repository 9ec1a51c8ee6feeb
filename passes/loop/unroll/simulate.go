package unroll

// A dry run of a short loop, to see how much of it would fold away once each iteration had its own copy.
// Only what a side effect, an undecided branch or a result needs is charged for.

import (
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

const maxSimulated = 10 // iterations

// step is an instruction in one iteration.
type step struct {
	in        *ir.Instr
	iteration int
}

// place is an address, as a constant offset from some pointer.
type place struct {
	base   ir.Value
	offset apint.Int
}

type simulation struct {
	*candidate
	price            func(*ir.Instr) int
	rolled, unrolled int
	uncharged        map[step]int   // what each step will cost if it turns out to be needed
	left             [][2]*ir.Block // the edges by which the loop may be left

	iteration int
	values    edit.Clones // what instructions simplify to in this iteration
	places    map[ir.Value]place
}

// simulate gives the cost of running the loop, and that of its copies. It gives up when those pass a limit.
func (c *candidate) simulate(trips, limit int) (rolled, unrolled int, ok bool) {
	if trips > c.cx.Setting("unroll-max-iteration-count-to-analyze", maxSimulated) || trips*c.length > hardLimit || !c.innermost {
		return 0, 0, false
	}
	model := cost.For(c.loop.Function())
	s := &simulation{candidate: c, price: model.Of, uncharged: map[step]int{}}
	if c.loop.Function().HasAttr(ir.AttrMinSize) {
		s.price = model.Size
	}
	for from := c.preheader; s.iteration < trips; s.iteration, from = s.iteration+1, c.latch {
		inputs := c.carried(from, s.values)
		s.values, s.places = edit.Clones{}, map[ir.Value]place{}
		for i, phi := range c.phis {
			s.values[phi] = inputs[i]
		}
		if !s.runIteration() || s.unrolled > limit || s.unrolled == s.rolled {
			return 0, 0, false
		}
	}
	for _, edge := range s.left {
		for phi := range edge[1].Phis() {
			s.charge(step{ir.AsInstr(phi.IncomingFrom(edge[0])), trips - 1})
		}
	}
	return s.rolled, s.unrolled, true
}

// runIteration reports false if it meets a call, whose cost it cannot tell.
func (s *simulation) runIteration() bool {
	var seen ir.BlockSet
	seen.Add(s.header)
	for work := []*ir.Block{s.header}; len(work) > 0; work = work[1:] {
		b := work[0]
		for in := range b.Instrs() {
			if s.assumeOnly.Has(in) {
				continue
			}
			here := step{in, s.iteration}
			price := s.price(in)
			if s.rolled += price; s.folds(in) {
				s.uncharged[here] = 0
				continue
			}
			if isRealCall(in) && in.Op() == ir.Call {
				return false
			}
			if s.uncharged[here] = price; in.MayHaveSideEffects() {
				s.charge(here)
			}
		}
		known := s.knownTarget(b.Last())
		if known == nil {
			s.charge(step{b.Last(), s.iteration})
		}
		for succ := range b.Succs() {
			switch {
			case known != nil && succ != known:
			case !s.loop.Contains(succ):
				s.left = append(s.left, [2]*ir.Block{b, succ})
			case seen.Add(succ):
				work = append(work, succ)
			}
		}
	}
	return true
}

func (s *simulation) knownTarget(terminator *ir.Instr) *ir.Block {
	if !terminator.IsCondBr() && terminator.Op() != ir.Switch {
		return nil
	}
	condition := s.values.Of(terminator.Operand(0))
	switch _, isKnown := ir.AsInt(condition); {
	case ir.IsUndefOrPoison(condition):
		return terminator.Succ(0)
	case !isKnown:
		return nil
	case terminator.Op() == ir.Switch:
		if i := terminator.FindCase(ir.AsConst(condition)); i >= 0 {
			_, target := terminator.Case(i)
			return target
		}
	case ir.IsZero(condition):
		return terminator.Succ(1)
	}
	return terminator.Succ(0)
}

// charge pays, once, for a step and for all that it needs.
func (s *simulation) charge(needed step) {
	for work := []step{needed}; len(work) > 0; work = work[1:] {
		at := work[0]
		price, isDue := s.uncharged[at]
		if !isDue {
			continue
		}
		delete(s.uncharged, at)
		s.unrolled += price
		if at.in.Op() == ir.Phi && at.in.Block() == s.header {
			work = append(work, step{ir.AsInstr(at.in.IncomingFrom(s.latch)), at.iteration - 1})
			continue
		}
		for _, operand := range at.in.Operands() {
			work = append(work, step{ir.AsInstr(operand), at.iteration})
		}
	}
}

// folds reports whether this iteration's copy of an instruction would go, and notes its value.
func (s *simulation) folds(in *ir.Instr) bool {
	if v := s.simplified(in); v != nil {
		s.values[in] = v
		return true
	}
	return s.evolves(in) || in.Op() == ir.Phi && in.Block() == s.header
}

func (s *simulation) simplified(in *ir.Instr) ir.Value {
	operand := func(i int) ir.Value { return s.values.Of(in.Operand(i)) }
	switch op := in.Op(); {
	case op.IsBinary():
		return simplify.Binary(op, in.Flags()&ir.FastMath, operand(0), operand(1), facts.Query{})
	case op.IsCast():
		return simplify.Cast(op, operand(0), in.Type(), facts.Query{})
	case op.IsCompare():
		x, y := operand(0), operand(1)
		if p, q := s.places[x], s.places[y]; p.base != nil && p.base == q.base && !in.Predicate().IsSigned() {
			offsets := x.Type().Context().Int(p.offset.Width())
			x, y = ir.ConstAP(offsets, p.offset), ir.ConstAP(offsets, q.offset)
		}
		return simplify.Compare(in.Predicate(), x, y, facts.Query{})
	case op == ir.Load:
		p := s.places[in.Address()]
		if global, ok := p.base.(*ir.GlobalVar); ok && in.IsSimple() {
			cx := in.Type().Context()
			address := ir.ConstGEP(cx.Int(8), 0, nil, global, ir.ConstAP(cx.Int(p.offset.Width()), p.offset))
			if content := fold.Load(in.Type(), address); content != nil {
				return content
			}
		}
	}
	return nil
}

// evolves asks scalar evolution whether an instruction is a constant in this iteration, or what it was
// in the one before. If it is a fixed place, that is noted for loads and comparisons.
func (s *simulation) evolves(in *ir.Instr) bool {
	if !scev.Describes(in.Type()) {
		return false
	}
	e := s.scev.Of(in)
	if e.Kind() != scev.Constant && s.iteration > 0 && s.scev.IsInvariant(e, s.loop) {
		return true
	}
	if e.Kind() == scev.AddRec && e.Loop() == s.loop {
		if e = s.scev.AtIteration(e, s.scev.Const(e.Type(), int64(s.iteration))); e != nil && in.Type().IsPointer() {
			if offset, isFixed := s.scev.Offset(e).Int(); isFixed {
				s.places[in] = place{s.scev.Base(e).Value(), offset}
			}
		}
	}
	n, isConstant := e.Int()
	if isConstant && in.Type().IsInt() {
		s.values[in] = ir.ConstAP(in.Type(), n)
	}
	return isConstant
}
