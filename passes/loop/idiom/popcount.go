package idiom

// This file recognizes a loop that clears the lowest set bit of a value until it is zero. It runs once for each
// bit that was set.

import (
	"math/bits"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

const (
	longestCountingLoop = 20 // in a longer one, the few instructions that count come for free
	quickCount          = 5 * cost.Basic
)

// clearedPhi is x in "x & (x - 1)", if that is the next value of the phi x of a one-block loop.
func clearedPhi(next *ir.Instr) *ir.Instr {
	for side := range 2 {
		phi, less := ir.AsOp(next.Operand(side), ir.Phi), ir.AsOp(next.Operand(1-side), ir.Add)
		if phi == nil || less == nil || phi.Block() != next.Block() {
			continue
		}
		if less.Operand(0) == phi && ir.IsAllOnes(less.Operand(1)) && phi.IncomingFrom(next.Block()) == next {
			return phi
		}
	}
	return nil
}

// countingStep finds the "n + 1" of a counter whose last value is needed after the loop.
func (p *pass) countingStep() *ir.Instr {
	for in := range p.loop.Header().Instrs() {
		addsOne := in.Op() == ir.Add && in.Type().IsInt() && ir.IsOne(in.Operand(1))
		if addsOne && steppedPhi(in) != nil && p.isUsedAfter(in) {
			return in
		}
	}
	return nil
}

func (p *pass) countSetBits() {
	body, preheader := p.loop.Header(), p.loop.Preheader()
	next := ir.AsOp(testedAgainstZero(body.Last(), body), ir.And)
	if len(p.loop.Blocks()) != 1 || body.Len() >= longestCountingLoop {
		return
	}
	if next == nil || next.Block() != body || clearedPhi(next) == nil {
		return
	}
	start, step := clearedPhi(next).IncomingFrom(preheader), p.countingStep()
	// Unguarded, the loop would also run once for zero.
	if step == nil || preheader.SinglePred() == nil || testedAgainstZero(preheader.SinglePred().Last(), preheader) != start {
		return
	}
	t, guard, first := start.Type(), preheader.SinglePred().Last(), steppedPhi(step).IncomingFrom(preheader)
	countFits := step.Type().Bits() > bits.Len(uint(t.Bits()))
	if !countFits || !p.loop.Info().DomTree().AvailableAt(first, guard) {
		return
	}
	if model := cost.For(p.loop.Function()); !model.HasTarget() || model.Intrinsic(intrinsic.Ctpop, t) > quickCount {
		p.cx.Missed(next, "the loop counts the set bits of %v, but this processor has no quick way to do that", start)
		return
	}

	p.cx.Did(next, "the loop clears one bit of %v at a time, so llvm.ctpop says how often it runs", start)
	b := edit.Before(guard)
	b.Loc = step.Loc()
	trips := b.Resize(ir.ZExt, b.Intrinsic(intrinsic.Ctpop, []*ir.Type{t}, []ir.Value{start}, ""), step.Type(), "")
	last := trips
	if !ir.IsZero(first) {
		last = b.Binary(ir.Add, 0, trips, first, "")
	}
	ir.ReplaceUsesIf(step, last, func(u *ir.Use) bool { return !p.loop.Contains(u.Instr().Block()) })

	oldGuard, oldTest := ir.AsInstr(guard.Operand(0)), ir.AsInstr(body.Last().Operand(0))
	guard.SetOperand(0, b.Compare(oldGuard.Predicate(), trips, ir.Zero(trips.Type()), ""))
	edit.EraseIfDead(oldGuard)

	goesOn := ir.SGT
	if body.Last().Succ(0) != body {
		goesOn = goesOn.Inverse()
	}
	left := p.countDownFrom(trips, oldTest)
	oldTest.ReplaceWithNew(ir.NewCompare(goesOn, left, ir.Zero(trips.Type())))
}
