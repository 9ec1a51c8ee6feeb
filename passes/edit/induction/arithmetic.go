package induction

// This file simplifies arithmetic on a counter, given the values that the counter can have.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func (e *Editor) strengthen(in *ir.Instr) {
	if flags := e.Scev.ProvenFlags(in); flags != 0 {
		e.cx.Did(in, "%v cannot overflow while the loop runs, so it is marked %v", in, flags)
		in.AddFlags(flags)
	}
	if in.Op() == ir.Shl && in.Type().IsInt() {
		e.markExactShifts(in)
	}
}

// markExactShifts looks for (x << n) >> k where n is never less than k, so that only zeros are shifted out.
func (e *Editor) markExactShifts(left *ir.Instr) {
	least := e.Scev.Range(e.Scev.Of(left.Operand(1))).UMin()
	for right := range left.Users() {
		if (right.Op() != ir.LShr && right.Op() != ir.AShr) || right.Operand(0) != left || right.Has(ir.Exact) {
			continue
		}
		if k, ok := ir.AsInt(right.Operand(1)); ok && k.ULE(least) {
			e.cx.Did(right, "%v shifts out only the zeros that %v shifts in, so it is exact", right, left)
			right.AddFlags(ir.Exact)
		}
	}
}

func (e *Editor) makeUnsigned(in *ir.Instr) bool {
	if !e.Scev.IsNonNegative(e.SeenBy(in, in.Operand(0))) || !e.Scev.IsNonNegative(e.SeenBy(in, in.Operand(1))) {
		return false
	}
	op := ir.UDiv
	if in.Op() == ir.SRem {
		op = ir.URem
	}
	e.cx.Did(in, "neither operand of %v is ever negative, so it becomes a %v", in, op)
	e.Replace(in, edit.Before(in).Binary(op, in.Flags(), in.Operand(0), in.Operand(1), edit.Suffixed(in, "."+op.String())))
	return true
}

func (e *Editor) simplifyRemainder(rem, def *ir.Instr) {
	s, n, d := e.Scev, rem.Operand(0), rem.Operand(1)
	dividend, divisor, below := e.SeenBy(rem, n), e.SeenBy(rem, d), ir.ULT
	if rem.Op() == ir.SRem {
		below = ir.SLT
	}
	switch {
	case below == ir.SLT && !s.IsNonNegative(dividend):
	case n == def && s.Holds(below, dividend, divisor):
		e.cx.Did(rem, "%v stays below %v, so it is its own remainder", n, d)
		e.Replace(rem, n)
	case n == def && s.Holds(below, s.Plus(dividend, -1), divisor):
		e.cx.Did(rem, "%v never passes %v, so the remainder needs only a comparison", n, d)
		b := edit.Before(rem)
		e.Replace(rem, b.Select(b.Compare(ir.EQ, n, d, ""), ir.Zero(n.Type()), n, "iv.rem"))
	case below == ir.SLT:
		e.makeUnsigned(rem)
	}
}

// checkedOperation is the arithmetic of an intrinsic that reports overflow or saturates.
func checkedOperation(id intrinsic.ID) (op ir.Opcode, promise ir.Flags) {
	switch id {
	case intrinsic.SAddWithOverflow, intrinsic.SAddSat:
		return ir.Add, ir.NSW
	case intrinsic.UAddWithOverflow, intrinsic.UAddSat:
		return ir.Add, ir.NUW
	case intrinsic.SSubWithOverflow, intrinsic.SSubSat:
		return ir.Sub, ir.NSW
	case intrinsic.USubWithOverflow, intrinsic.USubSat:
		return ir.Sub, ir.NUW
	case intrinsic.SMulWithOverflow:
		return ir.Mul, ir.NSW
	case intrinsic.UMulWithOverflow:
		return ir.Mul, ir.NUW
	}
	return ir.NoOp, 0
}

func (e *Editor) dropOverflowCheck(call *ir.Instr) bool {
	op, promise := checkedOperation(call.Intrinsic())
	if op == ir.NoOp || !e.Scev.NeverOverflows(op, promise == ir.NSW, e.Scev.Of(call.Operand(0)), e.Scev.Of(call.Operand(1))) {
		return false
	}
	e.cx.Did(call, "%v cannot overflow while the loop runs, so it becomes a plain %v", call, op)
	result := edit.Before(call).Binary(op, promise, call.Operand(0), call.Operand(1), "")
	if call.Type().IsInt() {
		e.Replace(call, result)
		return true
	}
	parts := []ir.Value{result, call.Type().Context().Bool(false)}
	for _, user := range slices.Collect(call.Users()) {
		if user.Op() == ir.ExtractValue {
			e.Replace(user, parts[user.Indices()[0]])
		}
	}
	e.Retire(result)
	return true
}
