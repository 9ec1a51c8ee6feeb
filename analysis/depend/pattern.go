package depend

// An address in a nest of loops, as base + start + step*i + step*j + ..., where iterations are numbered from 0.
//
// Scalar evolution gives that form in arithmetic that wraps, and the tests reason about whole numbers. So an address
// counts as even only if it cannot travel far enough to come round.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

type pattern struct {
	*Access
	base, start  *scev.Expr
	hasFixedBase bool
	moves        []move // one for each loop around the access, outermost first
	whyUneven    string // if set, only the loop and isStill of each move hold
}

// move is what one loop does to an address.
type move struct {
	loop    *analysis.Loop
	isStill bool
	step    *scev.Expr
	last    *scev.Expr // no iteration has a higher number, and so many steps do not wrap; nil if unknown
	isShort bool       // all of its steps together are sure to be far from wrapping
}

// Step is the bytes by which an access moves when one loop around it goes round. It is nil if that varies.
func (n *Nests) Step(access *ir.Instr, l *analysis.Loop) *scev.Expr {
	p := n.patternOf(access)
	if p.whyUneven != "" || !p.hasFixedBase {
		return nil
	}
	return p.moves[l.Depth()-n.fixed.Depth()-1].step
}

func (n *Nests) patternOf(in *ir.Instr) *pattern {
	if p := n.patterns[in]; p != nil {
		return p
	}
	s, home := n.scev, n.scev.Loops().Of(in.Block())
	address := s.AtScope(s.Of(in.Address()), home)
	p := &pattern{Access: newAccess(in, n.declaresScopes), base: s.Base(address), start: s.Offset(address)}
	n.patterns[in] = p
	for l := home; l != n.fixed; l = l.Parent() {
		p.moves = append(p.moves, move{loop: l, isStill: s.IsInvariant(p.start, l)})
	}
	slices.Reverse(p.moves)
	p.hasFixedBase = n.isFixed(p.base, p)
	if !n.takeApart(p) {
		p.whyUneven = "an address does not move by even steps, so there is no equation to solve"
	} else if !n.findTravel(p) {
		p.whyUneven = "an address may wrap round, and come back to where it was"
	}
	return p
}

// isFixed reports whether an expression has one value in all runs of an access.
func (n *Nests) isFixed(e *scev.Expr, p *pattern) bool {
	moves := func(part *scev.Expr) bool { return part.Kind() == scev.AddRec && !part.Loop().ContainsLoop(n.fixed) }
	return !e.Any(moves) && (len(p.moves) == 0 || n.scev.IsInvariant(e, p.moves[0].loop))
}

// takeApart peels one step off the address for each loop, from the inside out.
func (n *Nests) takeApart(p *pattern) bool {
	moves, rest := slices.Clone(p.moves), p.start
	for i, m := range slices.Backward(moves) {
		step := n.scev.Const(rest.Type(), 0)
		if rest.IsAffineIn(m.loop) {
			step, rest = rest.Step(), rest.Start()
		}
		if !n.isFixed(step, p) {
			return false
		}
		moves[i].step, moves[i].isStill = step, step.Is(0)
	}
	if !n.isFixed(rest, p) || rest.Width() > 64 {
		return false
	}
	p.moves, p.start = moves, rest
	return true
}

// findTravel bounds each move, and reports whether the address is sure not to wrap. An access that is made in every
// iteration cannot, since it stays in one object.
func (n *Nests) findTravel(p *pattern) bool {
	s, isSafe := n.scev, true
	for i, m := range p.moves {
		steps := s.SignedRange(m.step)
		stepBits := max(steps.SMin().Abs().ActiveBits(), steps.SMax().Abs().ActiveBits())
		most, isCounted := s.MaxBackedges(m.loop)
		const spareBits = 3 // for the sum over all loops, and for its sign
		m.isShort = m.isStill || (isCounted && stepBits+most.ActiveBits()+spareBits <= m.step.Width())
		isAlwaysMade := n.isMadeThroughout(p.In, m.loop)
		if m.isShort || (isAlwaysMade && s.HasNoAbnormalExits(m.loop)) {
			m.last = n.lastIteration(m.loop, p)
		}
		p.moves[i], isSafe = m, isSafe && (m.isShort || isAlwaysMade)
	}
	return isSafe || promisesNoWrap(p.In.Address(), p.moves[0].loop)
}

// lastIteration is the count of a loop in the width of an address or, if that is not fixed in the nest, its maximum.
func (n *Nests) lastIteration(l *analysis.Loop, p *pattern) *scev.Expr {
	s, count := n.scev, n.scev.Counts(l).Exact
	if count != nil && count.Type().IsInt() && count.Width() <= p.start.Width() && n.isFixed(count, p) {
		return s.Resize(scev.ZExt, count, p.start.Type())
	}
	if most, ok := s.MaxBackedges(l); ok && most.ActiveBits() < min(maxBits, p.start.Width()) {
		return s.Const(p.start.Type(), int64(most.Uint64()))
	}
	return nil
}

// isMadeThroughout reports whether an access is made in all iterations of a loop around it, or in none.
func (n *Nests) isMadeThroughout(in *ir.Instr, l *analysis.Loop) bool {
	inner := l.Info().Of(in.Block())
	if inner.Latch() == nil || !l.Info().DomTree().Dominates(in.Block(), inner.Latch()) {
		return false
	}
	for ; inner != l; inner = inner.Parent() {
		if !runsThroughout(n.scev, inner, inner.Parent()) {
			return false
		}
	}
	return true
}

// runsThroughout reports whether a loop runs in all iterations of an outer one, or in none.
func runsThroughout(s *scev.Evolution, l, outer *analysis.Loop) bool {
	if outer.Latch() == nil || l.Entering() == nil {
		return false
	}
	for b := l.Header(); !outer.Info().DomTree().Dominates(b, outer.Latch()); {
		if b == l.Header() {
			b = l.Entering()
		} else if b = b.SinglePred(); b == nil {
			return false
		}
		if br := b.Last(); br.Op() != ir.Br || (br.IsCondBr() && !isFixedTest(s, br.Operand(0), outer)) {
			return false
		}
	}
	return true
}

func isFixedTest(s *scev.Evolution, condition ir.Value, l *analysis.Loop) bool {
	test := ir.AsOp(condition, ir.ICmp)
	isFixed := func(i int) bool { return s.IsInvariant(s.Of(test.Operand(i)), l) }
	return l.IsInvariant(condition) || (test != nil && isFixed(0) && isFixed(1))
}

// promisesNoWrap reports whether an address would be poison if what a nest computes for it had wrapped.
func promisesNoWrap(address ir.Value, nest *analysis.Loop) bool {
	var seen ir.InstrSet
	for work := []ir.Value{address}; len(work) > 0; work = work[1:] {
		in := ir.AsInstr(work[0])
		if nest.IsInvariant(work[0]) || !seen.Add(in) {
			continue
		}
		switch op := in.Op(); {
		case op == ir.SExt, op == ir.ZExt: // scalar evolution has shown that the narrow value does not wrap
		case op == ir.Phi, in.Has(ir.NSW) && op != ir.Trunc, in.Has(ir.Disjoint), in.Has(ir.InBounds), countsByOne(in):
			work = append(work, in.OperandValues()...)
		default:
			return false
		}
	}
	return true
}

// countsByOne picks out a step that would take centuries to wrap, as that of a size_t.
func countsByOne(in *ir.Instr) bool {
	isWide := in.Type() == in.Function().Module().Int(64)
	return in.Op() == ir.Add && isWide && (ir.IsOne(in.Operand(1)) || ir.IsAllOnes(in.Operand(1)))
}
