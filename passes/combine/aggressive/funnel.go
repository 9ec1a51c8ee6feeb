package aggressive

// This file finds a rotate or a funnel shift that is written with a branch around the shift by zero,
// which C needs because the opposite shift would be by the whole width.

import (
	"math/bits"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// funnel is a call of fshl or fshr that is yet to be made.
type funnel struct {
	id     intrinsic.ID
	halves [2]ir.Value
	amount ir.Value
}

// kept says which half a shift by zero gives.
func (f funnel) kept() int {
	if f.id == intrinsic.FShl {
		return 0
	}
	return 1
}

// asFunnel matches "x << n | y >> (width - n)" and "x << (width - n) | y >> n".
func asFunnel(v ir.Value) (funnel, bool) {
	or := ir.AsOp(v, ir.Or)
	if or == nil || !or.HasOneUse() {
		return funnel{}, false
	}
	for i := range 2 {
		left, right := ir.AsOp(or.Operand(i), ir.Shl), ir.AsOp(or.Operand(1-i), ir.LShr)
		if left == nil || right == nil {
			continue
		}
		halves := [2]ir.Value{left.Operand(0), right.Operand(0)}
		if isWidthMinus(right.Operand(1), left.Operand(1)) {
			return funnel{intrinsic.FShl, halves, left.Operand(1)}, true
		}
		if isWidthMinus(left.Operand(1), right.Operand(1)) {
			return funnel{intrinsic.FShr, halves, right.Operand(1)}, true
		}
	}
	return funnel{}, false
}

func isWidthMinus(v, n ir.Value) bool {
	sub := ir.AsOp(v, ir.Sub)
	return sub != nil && sub.Operand(1) == n && sub.Operand(0) == ir.ConstInt(v.Type(), int64(v.Type().Bits()))
}

func (c *combiner) mergeGuardedFunnel(phi *ir.Instr) {
	// Other widths would only be taken apart again by the code generator.
	if phi.NumOperands() != 2 || !phi.Type().IsInt() || bits.OnesCount(uint(phi.Type().Bits())) != 1 {
		return
	}
	for i := range 2 {
		f, ok := asFunnel(phi.Operand(i))
		if ok && phi.Operand(1-i) == f.halves[f.kept()] && c.isGuarded(f, phi, phi.IncomingBlock(1-i)) {
			c.callFunnel(f, phi)
			return
		}
	}
}

// isGuarded reports whether a block goes straight to the phi only for a shift by zero, and the funnel could be computed there.
func (c *combiner) isGuarded(f funnel, phi *ir.Instr, guard *ir.Block) bool {
	join := phi.Block()
	cond, isTrue := facts.EdgeCondition(guard, join)
	test, ok := facts.AsICmp(cond, isTrue)
	skipsZero := ok && isTrue && test.Pred == ir.EQ && test.X == f.amount && ir.IsZero(test.Y)
	if !skipsZero || join.FirstInsertionPoint() == nil {
		return false
	}
	for _, v := range [...]ir.Value{f.halves[0], f.halves[1], f.amount} {
		if def := ir.AsInstr(v); def != nil && (def.Block() == join || !c.q.Dom.AvailableIn(v, join)) {
			return false
		}
	}
	return true
}

func (c *combiner) callFunnel(f funnel, phi *ir.Instr) {
	b := edit.Before(phi.Block().FirstInsertionPoint())
	// The branch kept poison in the other half from reaching the result.
	if other := &f.halves[1-f.kept()]; f.halves[0] != f.halves[1] && !c.q.NotPoison(*other) {
		*other = b.Add(ir.NewUnary(ir.Freeze, *other), "")
	}
	call := b.Intrinsic(f.id, []*ir.Type{phi.Type()}, []ir.Value{f.halves[0], f.halves[1], f.amount}, "")
	c.replace(phi, call, "A funnel shift needs no branch around an amount of zero.")
}
