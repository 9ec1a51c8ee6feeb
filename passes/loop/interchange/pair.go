package interchange

// The shape that two loops must have. The outer one does nothing but count and run the inner one, perhaps behind guards
// that come out the same every time. Neither one's counting depends on the other.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/induction"
)

type pair struct {
	outer, inner *analysis.Loop
	accesses     []*ir.Instr

	before []*ir.Block // from the outer header to the inner preheader
	after  path        // from the inner latch to the outer one
	guards []guard

	varies     ir.InstrSet // the outer counters, and what is computed from them outside the inner loop
	counting   ir.InstrSet // the inner counters, and what the inner loop computes to step and test them
	reductions []reduction
}

// guard is a branch that may skip the inner loop.
type guard struct {
	br   *ir.Instr
	skip path // from its block to the outer latch
}

// path is some blocks that run one after another.
type path []*ir.Block

// pathOn takes an edge, and plain branches from there to the outer latch. It is nil if it meets anything else.
func (p *pair) pathOn(from, to *ir.Block) path {
	for way := (path{from, to}); p.outer.Info().Of(to) == p.outer; way = append(way, to) {
		if to == p.outer.Latch() {
			return way
		} else if !to.Last().IsUncondBr() {
			break
		}
		to = to.Succ(0)
	}
	return nil
}

// resolve looks through the phis on a path, for a value as it is at the end.
func (way path) resolve(v ir.Value) ir.Value {
	for i := len(way) - 1; i > 0; i-- {
		if phi := ir.AsOp(v, ir.Phi); phi != nil && phi.Block() == way[i] {
			v = phi.IncomingFrom(way[i-1])
		}
	}
	return v
}

func describe(outer, inner *analysis.Loop, s *scev.Evolution) (p *pair, no *induction.Refusal) {
	for _, l := range []*analysis.Loop{inner, outer} {
		if no := induction.CheckReorderable(s, l); no != nil {
			return nil, no
		}
	}
	p = &pair{outer: outer, inner: inner}
	if p.accesses, no = induction.MovableAccesses(outer.ReversePostOrder()); no != nil {
		return nil, no
	}
	for _, check := range []func() *induction.Refusal{p.findPaths, p.sortPhis, p.checkOuterCode, p.findCounting, p.checkResults} {
		if no := check(); no != nil {
			return nil, no
		}
	}
	return p, nil
}

func (p *pair) findPaths() *induction.Refusal {
	branches := induction.Refuse("the outer loop has branches of its own, beside the inner one")
	p.before = []*ir.Block{p.inner.Preheader()}
	for next := p.before[0]; next != p.outer.Header(); next = p.before[0] {
		b := next.SinglePred()
		if b == nil || next.HasPhis() || b.Last().Op() != ir.Br {
			return branches
		}
		p.before = slices.Insert(p.before, 0, b)
		for other := range b.Succs() {
			if other != next {
				p.guards = slices.Insert(p.guards, 0, guard{b.Last(), p.pathOn(b, other)})
			}
		}
	}
	if p.after = p.pathOn(p.inner.Latch(), p.inner.Exits()[0]); p.after == nil {
		return branches
	}
	works := func(b *ir.Block) bool { return !slices.Contains(p.after, b) && b.FirstNonPhi() != b.Last() }
	if slices.ContainsFunc(p.guards, func(g guard) bool { return g.skip == nil || slices.ContainsFunc(g.skip[1:], works) }) {
		return branches
	}
	return nil
}

// sortPhis tells the outer loop's counters from the values that it takes from the inner loop.
func (p *pair) sortPhis() *induction.Refusal {
	for phi := range p.outer.Header().Phis() {
		result := p.after.resolve(phi.IncomingFrom(p.outer.Latch()))
		if p.inner.IsInvariant(result) {
			p.varies.Add(phi)
			continue
		}
		r, no := p.asReduction(phi, ir.AsInstr(result))
		if no != nil {
			return no
		}
		p.reductions = append(p.reductions, r)
	}
	return nil
}

// ownCode lists what some of the outer loop's blocks compute.
func ownCode(blocks []*ir.Block) (code []*ir.Instr) {
	for _, b := range blocks {
		for in := b.FirstNonPhi(); in != b.Last(); in = in.Next() {
			code = append(code, in)
		}
	}
	return code
}

// checkOuterCode makes sure that what the outer loop computes can be done before the nest, or else in every iteration.
func (p *pair) checkOuterCode() *induction.Refusal {
	// The outer loop sees the inner one's values only through phis.
	isForeign := func(v ir.Value) bool {
		phi := ir.AsOp(v, ir.Phi)
		return phi != nil && p.outer.Contains(phi.Block()) && !p.varies.Has(phi)
	}
	for _, in := range append(ownCode(p.before), ownCode(p.after[1:])...) {
		operands := in.OperandValues()
		if slices.ContainsFunc(operands, p.isVarying) {
			p.varies.Add(in)
		}
		switch {
		case in.Op() == ir.Load || in.Op() == ir.Store:
			return induction.Refuse("the nest is not perfect: the %v at %v is outside the inner loop", in.Op().String(), in.Address())
		case in.MayAccessMemory() || in.MayHaveSideEffects() || (in.Op() == ir.Freeze && p.varies.Has(in)):
			return induction.Refuse("the nest is not perfect: the %v in %v is outside the inner loop", in.Op().String(), in.Block())
		case slices.ContainsFunc(operands, isForeign):
			return induction.Refuse("the nest is not perfect: %v is computed from the inner loop's result", in)
		}
	}
	for _, needed := range toGoRound(p.outer, p.varies.Has) {
		if isForeign(needed) {
			return induction.Refuse("how the outer loop goes on depends on %v", needed)
		}
	}
	if slices.ContainsFunc(p.guards, func(g guard) bool { return p.isVarying(g.br.Operand(0)) || isForeign(g.br.Operand(0)) }) {
		return induction.Refuse("whether it runs depends on the outer counter, so the iterations do not form a rectangle")
	}
	return nil
}

func (p *pair) isVarying(v ir.Value) bool {
	return !p.outer.IsInvariant(v) && p.varies.Has(ir.AsInstr(v))
}

// toGoRound lists a loop's test, and the first and next value of each of its counters.
func toGoRound(l *analysis.Loop, isCounter func(*ir.Instr) bool) []ir.Value {
	needed := []ir.Value{l.Latch().Last().Operand(0)}
	for phi := range l.Header().Phis() {
		if isCounter(phi) {
			needed = append(needed, phi.OperandValues()...)
		}
	}
	return needed
}

// findCounting makes sure that the inner loop can count by itself, outside the other.
func (p *pair) findCounting() *induction.Refusal {
	for phi := range p.inner.Header().Phis() {
		if !slices.ContainsFunc(p.reductions, func(r reduction) bool { return r.inner == phi }) {
			p.counting.Add(phi)
		}
	}
	for work := toGoRound(p.inner, p.counting.Has); len(work) > 0; work = work[1:] {
		switch in := ir.AsInstr(work[0]); {
		case p.isVarying(work[0]):
			return induction.Refuse("its bounds depend on %v, so the iterations do not form a rectangle", in)
		case p.inner.IsInvariant(work[0]) || !p.counting.Add(in):
		case in.Op() == ir.Phi || in.Op() == ir.Freeze || in.MayAccessMemory():
			return induction.Refuse("its test, or a value that it hands to its next iteration, depends on %v", in)
		default:
			work = append(work, in.OperandValues()...)
		}
	}
	return nil
}

// checkResults looks at what is used after the nest. The last iteration stays last, so most values are as they were.
func (p *pair) checkResults() *induction.Refusal {
	for phi := range p.outer.Exits()[0].Phis() {
		result := p.after.resolve(phi.Operand(0))
		if slices.ContainsFunc(p.reductions, func(r reduction) bool { return r.outer == result }) {
			return induction.Refuse("%v is used after the nest, and lacks the last row", result)
		}
		if slices.ContainsFunc(p.guards, func(g guard) bool { return !p.outer.IsInvariant(p.resultIfSkipped(g, phi)) }) {
			return induction.Refuse("%v is used after the nest, even if the inner loop never runs", phi.Operand(0))
		}
	}
	return nil
}

// resultIfSkipped is the value of a phi in the nest's exit if a guard skips the inner loop each time.
func (p *pair) resultIfSkipped(g guard, phi *ir.Instr) ir.Value {
	result := g.skip.resolve(phi.IncomingFrom(p.outer.Latch()))
	for _, r := range p.reductions {
		if r.outer == result {
			return r.outer.IncomingFrom(p.outer.Preheader())
		}
	}
	return result
}
