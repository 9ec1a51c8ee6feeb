// Uses the ranges of operands to improve an instruction that is not constant.

package sccp

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// operandRange is the range of an integer operand, as the instruction now reads.
func (n *node) operandRange(i int) apint.Range {
	v, operand := n.instr.Operand(i), n.operands[i]
	if c := ir.AsConst(v); c != nil {
		return facts.ConstantRange(c)
	}
	for operand.instr != nil && operand.instr.IsErased() {
		if operand = operand.successor; operand == nil {
			return apint.FullRange(v.Type().Bits())
		}
	}
	return operand.sets[0].Range(v.Type().Bits())
}

func useRanges(n *node, cx *passes.Context) {
	in := n.instr
	if isNeedlesslySigned(n) {
		cx.Did(in, "%v is now unsigned: it is given no negative number", in)
		edit.MakeUnsigned(in)
	} else if promises := provenPromises(n) &^ in.Flags(); promises != 0 {
		cx.Did(in, "%v is now %v: the ranges of its operands prove it", in, promises)
		in.AddFlags(promises)
	} else if simpler := simplified(n, cx); simpler != nil {
		in.ReplaceWith(simpler)
	}
}

func isNeedlesslySigned(n *node) bool {
	switch n.instr.Op() {
	case ir.SExt, ir.SIToFP, ir.AShr:
		return n.operandRange(0).IsNonNegative()
	case ir.SDiv, ir.SRem:
		return n.operandRange(0).IsNonNegative() && n.operandRange(1).IsNonNegative()
	}
	return false
}

func provenPromises(n *node) ir.Flags {
	switch in := n.instr; in.Op() {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		return facts.ProvenNoWrap(in.Op(), n.operandRange(0), n.operandRange(1))
	case ir.ZExt, ir.UIToFP:
		if n.operandRange(0).IsNonNegative() {
			return ir.NonNeg
		}
	case ir.Trunc:
		return edit.TruncPromises(n.operandRange(0), in.Type().Bits())
	case ir.GetElementPtr:
		forwards := in.Has(ir.NUSW)
		for i := 1; forwards && i < in.NumOperands(); i++ {
			forwards = n.operandRange(i).IsNonNegative()
		}
		if forwards {
			return ir.NUW
		}
	}
	return 0
}

// simplified returns a simpler value that equals an instruction, or nil.
func simplified(n *node, cx *passes.Context) ir.Value {
	switch in := n.instr; {
	case in.Op() == ir.And:
		if mask, ok := ir.AsIntOrSplat(in.Operand(1)); ok && mask.IsMask() && n.operandRange(0).UMax().ULE(mask) {
			cx.Did(in, "%v is %v: the mask clears no bit that can be set", in, in.Operand(0))
			n.successor = n.operands[0]
			return in.Operand(0)
		}
	case in.Op() == ir.ICmp:
		return simplerRangeCheck(n, cx)
	case in.Intrinsic() == intrinsic.SCmp, in.Intrinsic() == intrinsic.UCmp:
		return orderAsDifference(n, cx)
	}
	return nil
}

// simplerRangeCheck turns a test of two instructions, such as x+1 < 5, into one comparison that
// gives the same for the values that x can have.
func simplerRangeCheck(n *node, cx *passes.Context) ir.Value {
	cmp, adjusted := n.instr, n.operands[0]
	bound, ok := ir.AsIntOrSplat(cmp.Operand(1))
	step := ir.AsInstr(cmp.Operand(0))
	if !ok || step == nil || step != adjusted.instr || !step.HasOneUse() {
		return nil
	}
	passing := apint.ExactRegion(fold.Pred(cmp.Predicate()), bound)
	if base, offset, _ := facts.SplitOffset(step); base != ir.Value(step) {
		passing = passing.Offset(offset.Neg())
	} else if mask, ok := lowBitsCleared(step); ok && cmp.Predicate().IsEquality() && bound.IsSubsetOf(mask) {
		if passing = apint.NewRange(bound, bound.Sub(mask)); cmp.Predicate() == ir.NE {
			passing = passing.Inverse()
		}
	} else {
		return nil
	}
	possible := adjusted.operandRange(0)
	if possible.IsFull() {
		return nil
	}
	// The impossible values may all fail the test, or all pass it.
	narrower, isNarrower := passing.ExactIntersect(possible)
	wider, isWider := passing.ExactUnion(possible.Inverse())
	for i, r := range [...]apint.Range{narrower, wider} {
		if p, limit, offset := r.AsComparison(); [...]bool{isNarrower, isWider}[i] && offset.IsZero() {
			x := step.Operand(0)
			cx.Did(cmp, "%v now compares %v directly, which is the same for the values that it can have", cmp, x)
			return edit.Before(cmp).Compare(ir.EQ+ir.Predicate(p), x, ir.ConstAP(x.Type(), limit), "")
		}
	}
	return nil
}

func lowBitsCleared(in *ir.Instr) (mask apint.Int, ok bool) {
	if in.Op() == ir.And {
		mask, ok = ir.AsIntOrSplat(in.Operand(1))
	}
	return mask, ok && mask.IsNegatedPowerOf2()
}

// orderAsDifference turns llvm.scmp or ucmp of two values that are at most 1 apart into a subtraction.
func orderAsDifference(n *node, cx *passes.Context) ir.Value {
	call, x, y := n.instr, n.operandRange(0), n.operandRange(1)
	signed, atMost, flags := call.Intrinsic() == intrinsic.SCmp, apint.ULE, ir.Flags(0)
	if signed {
		atMost, flags = apint.SLE, ir.NSW
	}
	middle, ok := y.Single()
	if !ok || x.Width() == 1 || !atMost.Holds(middle.Dec(), middle.Inc()) || !apint.Between(middle.Dec(), middle.Inc()).ContainsRange(x) {
		return nil
	}
	cx.Did(call, "%v is now a subtraction: its operands are at most 1 apart", call)
	b := edit.Before(call)
	return b.Resize(ir.SExt, b.Binary(ir.Sub, flags, call.Operand(0), call.Operand(1), call.Name()), call.Type(), "")
}
