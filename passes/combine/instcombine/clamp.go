// Selects that keep a value within bounds.

package instcombine

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func clampPeepholes() []peephole {
	return []peephole{
		{name: "select-clamps-to-range", sentence: "The value is replaced below one bound and above another, and each can be tested by itself.",
			on: ops(ir.Select), apply: (*combiner).selectClampsToRange},
		{name: "select-clamps-operand", sentence: "The constant arm is what the operation gives at the bound, so the operand can be clamped.",
			on: ops(ir.Select), apply: (*combiner).selectClampsOperand},
	}
}

// selectClampsToRange handles "x in a range ? x : x < k ? below : above", where k is in the range.
func (c *combiner) selectClampsToRange(choice *ir.Instr) ir.Value {
	test := once(choice.Operand(0), ir.ICmp)
	for arm := 1; arm <= 2 && test != nil && test.Predicate().IsUnsigned(); arm++ {
		kept, rest := choice.Operand(arm), once(choice.Operand(3-arm), ir.Select)
		inside, ok := failingRange(test, arm == 1)
		if !ok || rest == nil || ir.AsOp(rest.Operand(0), ir.ICmp) == nil {
			continue
		}
		x, side := under(ir.Trunc, kept), ir.AsInstr(rest.Operand(0))
		if side.Operand(0) == kept {
			x = kept
		}
		if inside.x != x {
			inside = inside.beneath()
		}
		lower, ok := failingRange(side, side.Predicate().IsLess())
		oneDies := side.HasOneUse() || (test.Operand(0) != x && test.Operand(0).HasOneUse())
		if !ok || inside.x != x || lower.x != x || !side.Predicate().IsSigned() || !oneDies || !splitsWithin(lower.within, inside.within) {
			continue
		}
		below, above := rest.Operand(1), rest.Operand(2)
		if !side.Predicate().IsLess() {
			below, above = above, below
		}
		if x != kept && (!kept.HasOneUse() || !isImmediate(below) || !isImmediate(above)) {
			continue
		}
		t := x.Type()
		isBelow := c.b.Compare(ir.SLT, x, ir.ConstAP(t, inside.within.SMin()), "")
		isAbove := c.b.Compare(ir.SGT, x, ir.ConstAP(t, inside.within.SMax()), "")
		raised := c.b.Select(isBelow, c.b.Resize(ir.SExt, below, t, ""), x, "")
		return c.b.Resize(ir.SExt, c.b.Select(isAbove, c.b.Resize(ir.SExt, above, t, ""), raised, ""), choice.Type(), "")
	}
	return nil
}

// splitsWithin reports whether some low signed numbers include all below a range, and none above it.
func splitsWithin(low, r apint.Range) bool {
	if low.IsEmpty() || low.IsFull() || r.IsEmpty() || r.IsSignWrapped() {
		return false
	}
	return !r.SMin().SGT(low.Upper()) && !low.SMax().SGT(r.SMax())
}

// selectClampsOperand turns "x > k ? x op c : k op c" into "max(x, k) op c".
func (c *combiner) selectClampsOperand(choice *ir.Instr) ir.Value {
	x, bound, ok := ir.WithConstant(choice.Operand(0), ir.ICmp)
	if !ok || x.Type() != choice.Type() || isBoolean(x) {
		return nil
	}
	for arm := 1; arm <= 2; arm++ {
		step := ir.AsInstr(choice.Operand(arm))
		atBound, isConstant := ir.AsIntOrSplat(choice.Operand(3 - arm))
		if !isConstant || step == nil || !step.HasOneUse() || !isSafeWithConstant(step, x) {
			continue
		}
		for _, k := range [...]apint.Int{bound, bound.Inc(), bound.Dec()} {
			limit := ir.ConstAP(x.Type(), k)
			arms := [2]ir.Value{limit, limit}
			arms[arm-1] = x
			clamp := facts.MatchArms(choice.Operand(0), arms[0], arms[1])
			if clamp.ID == intrinsic.None || clamp.ID == intrinsic.Abs {
				continue
			}
			if flags, gives := givesAt(step, k, atBound); gives {
				clamped := step.Clone()
				clamped.DropPoisonPromises()
				clamped.SetOperand(0, c.callOn(clamp.ID, x, limit))
				return clamped.AddFlags(flags)
			}
		}
	}
	return nil
}

// isSafeWithConstant reports whether an instruction combines x with a constant, and cannot trap.
func isSafeWithConstant(in *ir.Instr, x ir.Value) bool {
	isArithmetic := in.Op().IsBinary() && !in.Op().IsIntDivRem()
	if !isArithmetic && oppositeExtreme(in.Intrinsic()) == intrinsic.None {
		return false
	}
	_, ok := ir.AsIntOrSplat(in.Operand(1))
	return ok && in.Operand(0) == x
}

// givesAt reports whether an operation with a constant gives some result for x, and which of its flags hold there.
func givesAt(in *ir.Instr, x, wanted apint.Int) (kept ir.Flags, gives bool) {
	k, _ := ir.AsIntOrSplat(in.Operand(1))
	if in.Op() == ir.Call {
		result, _, _ := fold.IntIntrinsic(in.Intrinsic(), x.Width(), x, k)
		return 0, result == wanted
	}
	for _, flag := range [...]ir.Flags{ir.NUW, ir.NSW} {
		_, outcome := fold.IntBinary(in.Op(), in.Flags()&flag, x, k)
		kept |= flagIf(outcome == fold.Defined, in.Flags()&flag)
	}
	result, outcome := fold.IntBinary(in.Op(), 0, x, k)
	return kept, outcome == fold.Defined && result == wanted
}
