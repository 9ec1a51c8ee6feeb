// Facts about a counter that the loop's header tests with == or !=. If it starts on the right side of
// its bound and cannot step over it, then it stays between the two.

package constraints

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// counter is a phi of a loop's header. The loop goes on to body while it differs from bound.
type counter struct {
	phi          *ir.Instr
	start, bound ir.Value
	body         *ir.Block
}

func counterOf(l *analysis.Loop) (c counter, ok bool) {
	header, br := l.Header(), l.Header().Terminator()
	if !br.IsCondBr() || !l.IsExiting(header) || l.Entering() == nil {
		return c, false
	}
	c.body = br.Succ(0)
	if !l.Contains(c.body) {
		c.body = br.Succ(1)
	}
	stays, ok := facts.AsICmp(br.Operand(0), c.body == br.Succ(0))
	if !ok || stays.Pred != ir.NE || c.body == header {
		return c, false
	}
	if ir.AsOp(stays.X, ir.Phi) == nil {
		stays = stays.Swapped()
	}
	c.phi, c.bound = ir.AsOp(stays.X, ir.Phi), stays.Y
	if c.phi == nil || c.phi.Block() != header || c.phi.NumOperands() != 2 || !scev.Describes(c.phi.Type()) {
		return c, false
	}
	c.start = c.phi.IncomingFrom(l.Entering())
	return c, true
}

func (p *pass) gatherInduction(header *ir.Block) {
	if !p.loops.IsHeader(header) {
		return
	}
	l := p.loops.Of(header)
	c, ok := counterOf(l)
	if !ok {
		return
	}
	s := scev.For(l, &p.cx.Cache)
	recurrence := s.Of(c.phi)
	if !recurrence.IsAffineIn(l) {
		return
	}
	if n, ok := recurrence.Start().Int(); ok && c.phi.Type().IsInt() {
		c.start = ir.ConstAP(c.phi.Type(), n)
	}
	for _, atLeast := range [...]ir.Predicate{ir.UGE, ir.SGE} {
		if grows, ok := s.Trend(atLeast, recurrence); ok && grows {
			p.addAtStart(c.body, newFact(c.phi, atLeast, c.phi, c.start))
		}
	}
	step, isConstant := recurrence.Step().Int()
	switch {
	case !isConstant || !l.IsInvariant(c.bound):
	case step.IsAllOnes():
		p.addAtStart(c.body, c.staysBetween(ir.UGE)...)
		p.addAtStart(c.body, c.staysBetween(ir.SGE)...)
	case step.IsOne() || (step.IsPositive() && isMultiple(s, s.Sub(s.Of(c.bound), recurrence.Start()), step)):
		p.addAtStart(c.body, c.staysBetween(ir.ULE)...)
		p.addAtStart(c.body, c.staysBetween(ir.SLE)...)
		for _, exit := range l.Exits() {
			if p.tree.Dominates(header, exit) {
				p.addAtStart(exit, newFact(c.phi, ir.ULE, c.phi, c.bound, c.startsAt(ir.ULE)))
			}
		}
	}
}

func (c counter) startsAt(order ir.Predicate) facts.Comparison {
	return facts.Comparison{Pred: order, X: c.start, Y: c.bound}
}

// staysBetween says that start <= phi < bound in the body, if start <= bound. The order may be any of the four like <=.
func (c counter) staysBetween(order ir.Predicate) []fact {
	return []fact{
		newFact(c.phi, order, c.start, c.phi, c.startsAt(order)),
		newFact(c.phi, order.Strict(), c.phi, c.bound, c.startsAt(order)),
	}
}

// isMultiple reports whether a distance, which may be nil, is a whole number of steps.
func isMultiple(s *scev.Evolution, distance *scev.Expr, step apint.Int) bool {
	switch {
	case distance == nil:
		return false
	case step.IsPowerOf2():
		return s.TrailingZeros(distance) >= step.Log2()
	}
	return s.URem(distance, s.Number(step)).Is(0)
}
