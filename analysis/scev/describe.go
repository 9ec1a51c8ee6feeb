package scev

// This file turns each kind of instruction into an expression. A nil result leaves it an Unknown.

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (s *Evolution) describe(op ir.Operator) *Expr {
	in := ir.AsInstr(op)
	switch code := op.Op(); {
	case code == ir.Phi:
		return s.describePhi(in)
	case code.IsCall():
		return s.describeCall(in)
	case code == ir.ExtractValue:
		return s.describeOverflowResult(in)
	case op.NumOperands() == 0 || !Describes(op.Operand(0).Type()):
		return nil
	case code.IsBinary():
		return s.describeBinary(op, s.Of(op.Operand(0)), s.Of(op.Operand(1)))
	}
	switch op.Op() {
	case ir.BitCast:
		return s.Of(op.Operand(0))
	case ir.Trunc, ir.ZExt:
		return s.Resize(ZExt, s.Of(op.Operand(0)), op.Type())
	case ir.SExt:
		return s.Extend(SExt, s.Of(op.Operand(0)), op.Type())
	case ir.PtrToInt:
		if address := s.AsInt(s.Of(op.Operand(0))); address != nil {
			return s.Resize(ZExt, address, op.Type())
		}
	case ir.GetElementPtr:
		return s.describeGEP(op)
	case ir.Select:
		return s.describeChoice(op.Operand(0), s.Of(op.Operand(1)), s.Of(op.Operand(2)))
	}
	return nil
}

// trustedFlags are those of an instruction's flags that hold for its expression.
func (s *Evolution) trustedFlags(op ir.Operator, operands ...*Expr) Flags {
	if in := ir.AsInstr(op); in != nil && writtenFlags(in) != 0 && s.neverPoison(in, operands...) {
		return writtenFlags(in)
	}
	return 0
}

func (s *Evolution) describeBinary(op ir.Operator, x, y *Expr) *Expr {
	n, isConstant := y.Int()
	width := x.Width()
	isShift := isConstant && n.Limit(width) < width
	switch code := op.Op(); {
	case code == ir.Add, code == ir.Or && op.Flags().Has(ir.Disjoint), code == ir.Xor && isConstant && n.IsSignedMin():
		if in := ir.AsInstr(op); isConstant && x.IsAffine() && in != nil && in.Block() == x.loop.Header() {
			s.add(s.trustedFlags(op, x.Start()), y, x.Start()) // the first iteration makes this sum, which so gets its flags
		}
		return s.add(s.trustedFlags(op, x, y), y, x)
	case code == ir.Sub && !s.SignedRange(y).Contains(apint.SignedMin(width)):
		return s.add(s.trustedFlags(op, x, y)&NSW, x, s.mul(NSW, s.Const(y.typ, -1), y))
	case code == ir.Sub:
		return s.Sub(x, y)
	case code == ir.Mul:
		return s.mul(s.trustedFlags(op, x, y), y, x)
	case code == ir.Shl && isShift && n.Limit(width) < width-1:
		return s.mul(s.trustedFlags(op, x), x, s.Number(apint.OneBit(width, n.Limit(width))))
	case code == ir.Shl && isShift:
		return s.Mul(x, s.Number(apint.SignedMin(width)))
	case code == ir.LShr && isShift:
		return s.UDiv(x, s.Number(apint.OneBit(width, n.Limit(width))))
	case code == ir.AShr && isShift:
		return s.describeSignExtension(op.Operand(0), n.Limit(width))
	case code == ir.UDiv, code == ir.SDiv && s.IsNonNegative(x) && s.IsNonNegative(y):
		return s.UDiv(x, y)
	case code == ir.URem, code == ir.SRem && s.IsNonNegative(x) && s.IsNonNegative(y):
		return s.URem(x, y)
	case code == ir.Xor && y.Is(-1):
		return s.Sub(y, x)
	case code == ir.And && isConstant:
		return s.describeMask(op.Operand(0), n)
	case code == ir.And && width == 1:
		return s.MinMax(UMin, x, y)
	case code == ir.Or && width == 1:
		return s.MinMax(UMax, x, y)
	}
	return nil
}

// describeMask reads "keep one run of bits" as a division, a truncation and a multiplication.
func (s *Evolution) describeMask(v ir.Value, mask apint.Int) *Expr {
	width, low := mask.Width(), mask.TrailingZeros()
	if mask.IsZero() {
		return s.Number(mask)
	}
	run := apint.BitsBetween(width, low, mask.ActiveBits())
	if !s.facts.MaskedIsZero(v, run.AndNot(mask)) {
		return nil
	}
	scale := s.Number(apint.OneBit(width, low))
	field := s.Trunc(s.UDiv(s.Of(v), scale), s.module.Int(mask.ActiveBits()-low))
	return s.Mul(s.Extend(ZExt, field, v.Type()), scale)
}

// describeSignExtension reads a shift left and back as a sign extension of the low bits.
func (s *Evolution) describeSignExtension(shifted ir.Value, back int) *Expr {
	shl := ir.AsOp(shifted, ir.Shl)
	if shl == nil {
		return nil
	}
	width := shl.Type().Bits()
	amount, ok := ir.AsInt(shl.Operand(1))
	if !ok || amount.Limit(width) < back || amount.Limit(width) == width {
		return nil
	}
	low := s.Trunc(s.Of(shl.Operand(0)), s.module.Int(width-back))
	return s.Extend(SExt, s.Mul(low, s.Number(apint.OneBit(width-back, amount.Limit(width)-back))), shl.Type())
}

func (s *Evolution) describeGEP(gep ir.Operator) *Expr {
	if gep.ElemType().IsScalable() {
		return nil
	}
	t := gep.Type().IndexType()
	var few [2][4]*Expr
	operands, offsets := few[0][:0], few[1][:0]
	for i := range gep.NumOperands() {
		operands = append(operands, s.Of(gep.Operand(i)))
	}
	var flags Flags
	if in := ir.AsInstr(gep); in != nil && in.Flags() != 0 && s.neverPoison(in, operands...) {
		if flags = writtenFlags(in); in.Has(ir.NUSW) {
			flags |= NSW
		}
	}
	offsets = append(offsets, s.Const(t, 0))
	for i, step := range ir.IndexSteps(gep) {
		if step.Struct != nil {
			offsets = append(offsets, s.Const(t, int64(step.Offset)))
		} else {
			offsets = append(offsets, s.mul(flags, s.Resize(SExt, operands[i], t), s.Const(t, int64(step.Elem.AllocSize()))))
		}
	}
	offset := s.add(flags, offsets...)
	if flags&NSW != 0 && s.IsNonNegative(offset) {
		flags |= NUW
	}
	return s.add(flags&NUW, operands[0], offset)
}

func (s *Evolution) describeCall(call *ir.Instr) *Expr {
	if returned := facts.ReturnedArgument(call); returned != nil && returned.Type() == call.Type() && call.Intrinsic() == intrinsic.None {
		return s.Of(returned)
	}
	arg := func(i int) *Expr { return s.Of(call.Operand(i)) }
	switch call.Intrinsic() {
	case intrinsic.UMax:
		return s.MinMax(UMax, arg(0), arg(1))
	case intrinsic.SMax:
		return s.MinMax(SMax, arg(0), arg(1))
	case intrinsic.UMin:
		return s.MinMax(UMin, arg(0), arg(1))
	case intrinsic.SMin:
		return s.MinMax(SMin, arg(0), arg(1))
	case intrinsic.Abs:
		return s.MinMax(SMax, arg(0), s.Neg(arg(0)))
	case intrinsic.USubSat:
		return s.Sub(arg(0), s.MinMax(UMin, arg(0), arg(1)))
	}
	return nil
}

func (s *Evolution) describeOverflowResult(extract *ir.Instr) *Expr {
	call := facts.OverflowPart(extract, 0)
	if call == nil {
		return nil
	}
	x, y := s.Of(call.Operand(0)), s.Of(call.Operand(1))
	switch call.Intrinsic() {
	case intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow:
		return s.Add(x, y)
	case intrinsic.SSubWithOverflow, intrinsic.USubWithOverflow:
		return s.Sub(x, y)
	}
	return s.Mul(x, y)
}

// describeChoice finds a minimum or a maximum, perhaps plus something, in "condition ? x : y".
func (s *Evolution) describeChoice(condition ir.Value, x, y *Expr) *Expr {
	if x.typ.IsBool() && y.Is(0) {
		return s.MinMax(SeqUMin, s.Of(condition), x)
	}
	test := ir.AsOp(condition, ir.ICmp)
	if test == nil || !x.typ.IsInt() || !test.Operand(0).Type().IsInt() || test.Operand(0).Type().Bits() > x.Width() {
		return nil
	}
	p, extend, larger, smaller := test.Predicate(), ZExt, UMax, UMin
	if p.IsSigned() {
		extend, larger, smaller = SExt, SMax, SMin
	}
	a, b := s.Extend(extend, s.Of(test.Operand(0)), x.typ), s.Extend(extend, s.Of(test.Operand(1)), x.typ)
	if p == ir.NE || p.IsLess() {
		x, y = y, x
	}
	switch extra := s.Sub(y, a); {
	case p.IsEquality():
		if least := s.Sub(x, extra); b.Is(0) && least.Is(1) {
			return s.Add(s.MinMax(UMax, a, least), extra)
		}
	case extra == s.Sub(x, b):
		return s.Add(s.MinMax(smaller, a, b), extra)
	case s.Sub(x, a) == s.Sub(y, b):
		return s.Add(s.MinMax(larger, a, b), s.Sub(x, a))
	}
	return nil
}
