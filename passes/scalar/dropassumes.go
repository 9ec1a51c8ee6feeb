// Dropping of assumptions: one is useless if all that it speaks of flows only into assumptions.

package scalar

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// DropAssumptions removes the calls of llvm.assume, and their bundles, that can help no other instruction.
// With dropDereferenceable, all "dereferenceable" bundles go, since only the vectorizer needs them.
func DropAssumptions(f *ir.Function, cx *passes.Context, dropDereferenceable bool) {
	isUseless := func(bundle ir.Bundle) bool {
		switch {
		case bundle.Tag == "ignore" || (bundle.Tag == "dereferenceable" && dropDereferenceable):
			return true
		case len(bundle.Operands) == 0:
			return false // it speaks of the function
		case bundle.Tag == "separate_storage":
			return onlyAssumed(facts.UnderlyingObject(bundle.Operands[0]), facts.UnderlyingObject(bundle.Operands[1]))
		}
		return onlyAssumed(bundle.Operands[0])
	}
	for _, assume := range assumptionsIn(f) {
		spec, operands := assume.Spec(), assume.OperandValues()
		kept := slices.DeleteFunc(slices.Clone(spec.Bundles), isUseless)
		switch {
		case len(kept) == 0 && isUselessCondition(spec.Args[0]):
			cx.Did(assume, "removed an assumption: only assumptions use what it speaks of")
			assume.Erase()
		case len(kept) < len(spec.Bundles):
			cx.Did(assume, "an assumption keeps %v of its %v bundles: the rest can help nothing", len(kept), len(spec.Bundles))
			spec.Bundles = kept
			shorter := spec.New().AddFlags(assume.Flags())
			shorter.SetLoc(assume.Loc())
			assume.ReplaceWithNew(shorter)
		default:
			cx.Missed(assume, "an assumption stays: other code uses what it speaks of")
			continue
		}
		for _, v := range operands {
			if in := ir.AsInstr(v); in != nil && !in.IsErased() {
				edit.EraseDead(in, nil)
			}
		}
	}
}

func isUselessCondition(condition ir.Value) bool {
	if call := ir.AsInstr(condition); call != nil && call.Intrinsic() == intrinsic.TypeTest {
		return false // devirtualization looks for it
	}
	return onlyAssumed(subjectsOf(condition)...)
}

// subjectsOf lists the values that analyses learn about from a condition.
func subjectsOf(condition ir.Value) []ir.Value {
	subjects := []ir.Value{condition}
	if x := facts.Not(condition); x != nil {
		return append(subjects, x)
	}
	test := ir.AsInstr(condition)
	switch {
	case test == nil:
	case test.Op() == ir.Trunc || test.Intrinsic() == intrinsic.IsFPClass:
		subjects = append(subjects, test.Operand(0))
	case test.Op().IsCompare():
		subjects = append(subjects, test.Operand(0), test.Operand(1))
		if tested := ir.AsInstr(test.Operand(0)); tested != nil && ir.IsConstant(test.Operand(1)) {
			subjects = append(subjects, seenThrough(tested, test.Predicate())...)
		}
	}
	for _, v := range subjects {
		if cast := cmp.Or(ir.AsOp(v, ir.PtrToInt), ir.AsOp(v, ir.Trunc)); cast != nil {
			subjects = append(subjects, cast.Operand(0))
		}
	}
	return subjects
}

// seenThrough lists the operands of an instruction that comparing it with a constant says something about.
func seenThrough(in *ir.Instr, p ir.Predicate) []ir.Value {
	op := in.Op()
	hasConstant := op.IsBinary() && ir.IsConstant(in.Operand(1))
	switch {
	case op == ir.FNeg, op == ir.BitCast, in.Intrinsic() == intrinsic.FAbs, in.Intrinsic() == intrinsic.Ctpop,
		op.IsShift() && hasConstant && p.IsEquality(), op == ir.Add && hasConstant && !p.IsEquality():
		return []ir.Value{in.Operand(0)}
	case (op == ir.And || op == ir.Or) && !p.IsSigned(), op == ir.Sub && p.IsEquality(), in.Has(ir.NUW) && op == ir.Add && p.IsUnsigned():
		return in.OperandValues()
	}
	return nil
}

// onlyAssumed reports whether nothing but assumptions depends on some values.
func onlyAssumed(values ...ir.Value) bool {
	const maxUsers = 32
	var seen []*ir.Instr
	for work := values; len(work) > 0; work = work[1:] {
		if _, isGlobal := work[0].(ir.Global); isGlobal {
			return false
		}
		if ir.IsConstant(work[0]) {
			continue
		}
		for user := range work[0].Users() {
			if user.Intrinsic() == intrinsic.Assume || slices.Contains(seen, user) {
				continue
			}
			if user.MayHaveSideEffects() || user.IsTerminator() || len(seen) == maxUsers {
				return false
			}
			seen, work = append(seen, user), append(work, user)
		}
	}
	return true
}
