// Comparisons that are left as they are, so that the select which uses them is still seen as one operation.

package instcombine

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

// waitsForSelect reports whether an instruction is the test of a minimum, a maximum, an absolute value or a clamp, and no more.
func waitsForSelect(test *ir.Instr) bool {
	if test.Op() != ir.ICmp || !test.HasOneUse() || test.FirstUse().Index() != 0 {
		return false
	}
	choice := test.FirstUse().Instr()
	return isSelectIdiom(choice) || (choice.Op() == ir.Select && isClamp(choice, test))
}

// isClamp recognizes "x < low ? low : min(x, high)", and the same from the other end.
func isClamp(choice, test *ir.Instr) bool {
	x, bound, ok := ir.WithConstant(test, ir.ICmp)
	if !ok || choice.Operand(1) != test.Operand(1) {
		return false
	}
	id, limited, limit, ok := facts.MinMax(choice.Operand(2))
	otherBound, isConstant := ir.AsIntOrSplat(limit)
	if !ok || !isConstant || limited != x {
		return false
	}
	p, _ := facts.MinMaxPredicate(id)
	return p == test.Predicate() && apint.ExactRegion(fold.Pred(p), otherBound).Contains(bound)
}
