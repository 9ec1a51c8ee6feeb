// Chains of casts, and casts between pointers and integers.

package instcombine

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

func castPeepholes() []peephole {
	casts := ops(ir.Trunc, ir.ZExt, ir.SExt, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt,
		ir.PtrToInt, ir.IntToPtr, ir.BitCast, ir.AddrSpaceCast)
	return []peephole{
		{name: "cast-of-cast", sentence: "One cast does the work of these two.",
			on: casts, stage: beforeRules, apply: (*combiner).mergeCasts},
		{name: "cast-into-choice", sentence: "Casting each of the values that are chosen from makes some of the casts vanish.",
			on: casts, stage: beforeRules, apply: (*combiner).castIntoChoice},
		{name: "sext-of-non-negative", sentence: "The sign bit is zero, so extending it is extending with zeros.",
			on: ops(ir.SExt), stage: beforeRules, apply: (*combiner).signlessExtension},
		{name: "pointer-sized-cast", sentence: "A pointer is converted only to and from an integer of its own size.",
			on: ops(ir.PtrToInt, ir.IntToPtr), apply: (*combiner).pointerSizedCast},
		{name: "address-of-offset", sentence: "The pointer was made from an integer, so its offset can be added to that.",
			on: ops(ir.PtrToInt), apply: (*combiner).addressOfOffset},
		{name: "extend-bit-test", sentence: "Only one bit can be set, so a shift gives the answer without comparing.",
			on: ops(ir.ZExt, ir.SExt), apply: (*combiner).extendBitTest},
	}
}

// mergedCast is the one cast that does what outer does to the result of inner, or NoOp.
func mergedCast(inner *ir.Instr, outer ir.Opcode, to *ir.Type) ir.Opcode {
	first, from, middle := inner.Op(), inner.Operand(0).Type(), inner.Type()
	extends := first == ir.ZExt || first == ir.SExt
	switch {
	case first == outer && (isResize(first) || first == ir.BitCast):
		return first
	case first == outer && first == ir.FPExt:
		// A subnormal bfloat is still subnormal as a float, which may have a mode of its own.
		modes := fold.DenormalsIn(inner.Function())
		if from.Scalar().Kind() != ir.BFloatType || modes.For(from) == modes.For(middle) {
			return first
		}
	case first == ir.AddrSpaceCast && outer == first:
		return first
	case first == ir.ZExt && outer == ir.SExt:
		return ir.ZExt
	case extends && outer == ir.Trunc && from.Scalar().Bits() > to.Scalar().Bits():
		return ir.Trunc
	case extends && outer == ir.Trunc:
		return first
	case first == ir.ZExt && (outer == ir.SIToFP || outer == ir.UIToFP):
		return ir.UIToFP
	case first == ir.SExt && outer == ir.SIToFP, first == ir.FPExt && (outer == ir.FPToSI || outer == ir.FPToUI):
		return outer
	case first == ir.IntToPtr && outer == ir.PtrToInt && from == middle.IntPtrType() && from == to:
		return ir.BitCast
	}
	return ir.NoOp
}

func (c *combiner) mergeCasts(in *ir.Instr) ir.Value {
	inner := ir.AsInstr(in.Operand(0))
	if inner == nil || !inner.Op().IsCast() {
		return nil
	}
	op := mergedCast(inner, in.Op(), in.Type())
	if op == ir.NoOp {
		return nil
	}
	return c.b.Cast(op, inner.Operand(0), in.Type(), "")
}

func (c *combiner) castIntoChoice(in *ir.Instr) ir.Value {
	choice := ir.AsInstr(in.Operand(0))
	if choice == nil || (in.Op() == ir.ZExt || in.Op() == ir.SExt) && feedsOnlyTrunc(in) {
		return nil
	}
	from, to := choice.Type(), in.Type()
	switch choice.Op() {
	case ir.Select:
		// A select does best in the type that its condition compares.
		test := ir.AsInstr(choice.Operand(0))
		matches := test != nil && test.Op().IsCompare() && test.Operand(0).Type() == from
		keepsLanes := from.IsVector() == to.IsVector() && (!from.IsVector() || from.Len() == to.Len())
		if keepsLanes && (!matches || in.Op() == ir.Trunc && shouldChangeType(from, to)) {
			return c.intoSelect(in, choice)
		}
	case ir.Phi:
		if !from.IsInt() || !to.IsInt() || shouldChangeType(from, to) {
			return c.intoPhi(in, choice)
		}
	}
	return nil
}

func (c *combiner) signlessExtension(in *ir.Instr) ir.Value {
	if feedsOnlyTrunc(in) || !c.q.IsNonNegative(in.Operand(0)) {
		return nil
	}
	return ir.NewCast(ir.ZExt, in.Operand(0), in.Type()).AddFlags(ir.NonNeg)
}

func (c *combiner) pointerSizedCast(in *ir.Instr) ir.Value {
	x := in.Operand(0)
	switch {
	case in.Op() == ir.IntToPtr && x.Type() != in.Type().IntPtrType():
		return ir.NewCast(ir.IntToPtr, c.b.Resize(ir.ZExt, x, in.Type().IntPtrType(), ""), in.Type())
	case in.Op() == ir.PtrToInt && in.Type() != x.Type().IntPtrType():
		return c.b.Resize(ir.ZExt, c.b.Cast(ir.PtrToInt, x, x.Type().IntPtrType(), ""), in.Type(), "")
	}
	return nil
}

func (c *combiner) addressOfOffset(in *ir.Instr) ir.Value {
	gep := once(in.Operand(0), ir.GetElementPtr)
	if gep == nil || !hasFixedOffset(gep) || gep.Type().IndexType() != in.Type() {
		return nil
	}
	if ir.IsZero(gep.Operand(0)) {
		return c.offsetOf(gep)
	}
	if base := once(gep.Operand(0), ir.IntToPtr); base != nil && base.Operand(0).Type() == in.Type() {
		return ir.NewBinary(ir.Add, base.Operand(0), c.offsetOf(gep)).AddFlags(gep.Flags() & ir.NUW)
	}
	return nil
}

func (c *combiner) extendBitTest(in *ir.Instr) ir.Value {
	test := ir.AsOp(in.Operand(0), ir.ICmp)
	if test == nil || !test.Predicate().IsEquality() || !ir.IsZero(test.Operand(1)) || !isInteger(test.Operand(0)) {
		return nil
	}
	x, wantsSet := test.Operand(0), test.Predicate() == ir.NE
	possible := c.q.Known(x).Zero.Not()
	if !possible.IsPowerOf2() {
		return nil
	}
	bit, t := possible.Log2(), x.Type()
	shift := func(op ir.Opcode, v ir.Value, amount int, name string) ir.Value {
		if amount == 0 {
			return v
		}
		return c.b.Binary(op, 0, v, ir.ConstInt(t, int64(amount)), name)
	}
	if in.Op() == ir.SExt {
		switch top := widthOf(x) - 1; {
		case !test.HasOneUse():
			return nil
		case wantsSet:
			x = shift(ir.AShr, shift(ir.Shl, x, top-bit, ""), top, "sext")
		default:
			x = c.b.Binary(ir.Add, 0, shift(ir.LShr, x, bit, ""), ir.AllOnes(t), "sext")
		}
		return c.b.Resize(ir.SExt, x, in.Type(), "")
	}
	if widthOf(in) == bit+1 || t != in.Type() && !wantsSet && bit != 0 {
		return nil
	}
	x = shift(ir.LShr, x, bit, edit.Suffixed(x, ".lobit"))
	if !wantsSet {
		x = c.b.Binary(ir.Xor, 0, x, ir.ConstInt(t, 1), "")
	}
	return c.b.Resize(ir.ZExt, x, in.Type(), "")
}
