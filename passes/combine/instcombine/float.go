// Floats: what depends on the precision of a type, or on an intrinsic that rules cannot name.

package instcombine

import (
	"math"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func floatPeepholes() []peephole {
	return []peephole{
		{name: "compute-in-narrow-float", sentence: "The operands fit the narrow type, and rounding twice gives the same as rounding once.",
			on: ops(ir.FPTrunc), apply: (*combiner).computeInNarrowFloat},
		{name: "exact-conversion", sentence: "The float holds the integer exactly, so the integer can be converted directly.",
			on: ops(ir.FPExt, ir.FPTrunc, ir.FPToSI, ir.FPToUI), apply: (*combiner).exactConversion},
		{name: "compute-as-integers", sentence: "Both floats hold integers exactly, and so does the integer type their result.",
			on: ops(ir.FAdd, ir.FSub, ir.FMul), stage: lastResort, apply: (*combiner).computeAsIntegers},
		{name: "compare-converted", sentence: "The float was converted from a smaller type, in which it can be compared.",
			on: ops(ir.FCmp), apply: (*combiner).compareConverted},
		{name: "compare-canonical", sentence: "A comparison cannot tell a float from its canonical form.",
			on: ops(ir.FCmp), apply: (*combiner).compareCanonical},
		{name: "one-kind-of-zero", sentence: "The two zeros compare equal, and the positive one is standard.",
			on: ops(ir.FCmp), apply: (*combiner).oneKindOfZero},
		{name: "sign-bit-of-float", sentence: "This changes only the sign bit of a float, for which there are operations.",
			on: ops(ir.And, ir.Or, ir.Xor), apply: (*combiner).signBitOfFloat},
		{name: "conversion-fits", sentence: "No finite value of the float needs the bits that are cut off.",
			on: ops(ir.Trunc), apply: (*combiner).conversionFits},
		{name: "select-scaling", sentence: "Both arms are scaled, so the choice can be between their arguments.",
			on: ops(ir.Select), apply: (*combiner).selectScaling},
		{name: "known-exponent", sentence: "With this exponent, the call is a simpler operation.",
			calls: ids(intrinsic.Ldexp, intrinsic.Powi), apply: (*combiner).knownExponent},
		{name: "select-float-operand", sentence: "The operation changes nothing with this operand, so the choice can be between operands.",
			on: ops(ir.Select), stage: lastResort, apply: (*combiner).selectFloatOperand},
	}
}

func isFAbs(v ir.Value) bool { return callOf(v, intrinsic.FAbs) != nil }

// callWith is callOn with flags.
func (c *combiner) callWith(id intrinsic.ID, flags ir.Flags, args ...ir.Value) *ir.Instr {
	return c.callOn(id, args...).AddFlags(flags)
}

func floatOf(t *ir.Type, x float64) ir.Value {
	return ir.ConstFloat(t, apfloat.FromFloat64(t.Scalar().Format(), x))
}

// mayFlush reports whether arithmetic in a type may take subnormal numbers for zero.
func (c *combiner) mayFlush(t *ir.Type) bool {
	return fold.DenormalsIn(c.f).For(t) != fold.DenormalMode{}
}

// keepsEveryFloat reports whether adding -0.0 to x, or multiplying it by 1.0, is sure to give its bits back.
func (c *combiner) keepsEveryFloat(x ir.Value) bool {
	return !c.mayFlush(x.Type()) && c.q.FloatIsNever(x, apfloat.AnyNaN)
}

func precisionOf(t *ir.Type) int { return t.Scalar().Format().Precision() }

// holdsAllOf reports whether a type has every value of another.
func holdsAllOf(wide, narrow *ir.Type) bool {
	w, n := wide.Scalar().Format(), narrow.Scalar().Format()
	return w.Precision() >= n.Precision() && w.MaxExponent() >= n.MaxExponent()
}

// fitsFloat reports whether v was extended from a type that t holds, or is a constant that t holds.
func fitsFloat(v ir.Value, t *ir.Type) bool {
	if ext := ir.AsOp(v, ir.FPExt); ext != nil {
		return holdsAllOf(t, ext.Operand(0).Type())
	}
	return isImmediate(v) && ir.Value(fold.Cast(ir.FPExt, fold.Cast(ir.FPTrunc, ir.AsConst(v), t), v.Type())) == v
}

// narrowed is a value for which fitsFloat holds, in that type.
func (c *combiner) narrowed(v ir.Value, t *ir.Type) ir.Value {
	if ext := ir.AsOp(v, ir.FPExt); ext != nil {
		return c.b.Cast(ir.FPExt, ext.Operand(0), t, "")
	}
	return c.b.Cast(ir.FPTrunc, v, t, "")
}

func (c *combiner) computeInNarrowFloat(trunc *ir.Instr) ir.Value {
	wide, t := ir.AsInstr(trunc.Operand(0)), trunc.Type()
	if wide == nil || fold.DenormalsIn(c.f).MayFlush() || wide.Type().Scalar().Kind() == ir.PPCFP128Type {
		return nil
	}
	if wide.Op() == ir.FPExt && fitsFloat(wide, t) {
		return c.narrowed(wide, t)
	} else if wide.Op() == ir.FPExt && holdsAllOf(wide.Operand(0).Type(), t) {
		return ir.NewCast(ir.FPTrunc, wide.Operand(0), t)
	}
	// Twice the precision and two more bits make the first rounding harmless, if the exponent has room as well.
	isAmple := precisionOf(wide.Type()) >= 2*precisionOf(t)+2 && wide.Type().Scalar().Format().MaxExponent() > 2*t.Scalar().Format().MaxExponent()
	flags := wide.Flags() &^ ir.Tail
	if !trunc.Has(ir.NoInfs) {
		flags &^= ir.NoInfs // the result may overflow only now
	}
	switch {
	case !wide.HasOneUse():
	case wide.Op().IsBinary() && (isAmple || wide.Op() == ir.FRem) && fitsFloat(wide.Operand(0), t) && fitsFloat(wide.Operand(1), t):
		return ir.NewBinary(wide.Op(), c.narrowed(wide.Operand(0), t), c.narrowed(wide.Operand(1), t)).AddFlags(flags)
	case wide.Intrinsic() == intrinsic.Sqrt && isAmple && c.f.MayGainCallOf("sqrtf") && fitsFloat(wide.Operand(0), t):
		return c.callWith(intrinsic.Sqrt, wide.Flags()&^ir.Tail, c.narrowed(wide.Operand(0), t))
	case wide.Op() == ir.Select:
		for arm := 1; arm <= 2; arm++ {
			if ext := ir.AsOp(wide.Operand(arm), ir.FPExt); ext != nil && ext.Operand(0).Type() == t {
				return ir.NewSelect(wide.Operand(0), c.b.Cast(ir.FPTrunc, wide.Operand(1), t, ""), c.b.Cast(ir.FPTrunc, wide.Operand(2), t, "")).AddFlags(flags)
			}
		}
	}
	return nil
}

// asIntToFloat returns v if it is a sitofp or a uitofp, or nil.
func asIntToFloat(v ir.Value) *ir.Instr {
	if in := ir.AsInstr(v); in != nil && (in.Op() == ir.SIToFP || in.Op() == ir.UIToFP) && in.Type().Scalar().Kind() != ir.PPCFP128Type {
		return in
	}
	return nil
}

// isExact reports whether a conversion from an integer never rounds or overflows.
func (c *combiner) isExact(conversion *ir.Instr) bool {
	x, format := conversion.Operand(0), conversion.Type().Scalar().Format()
	known := c.q.Known(x)
	bits := known.MaxActiveBits()
	if conversion.Op() == ir.SIToFP {
		bits = widthOf(x) - c.q.SignBits(x)
	}
	// An integer that came from a float has no more digits than that had, unless its sign is now read otherwise.
	if back := ir.AsInstr(x); back != nil && ((back.Op() == ir.FPToSI && conversion.Op() == ir.SIToFP) || back.Op() == ir.FPToUI) {
		if holdsAllOf(conversion.Type(), back.Operand(0).Type()) {
			return true
		}
	}
	return bits-known.MinTrailingZeros() <= format.Precision() && bits <= format.MaxExponent()
}

func (c *combiner) exactConversion(in *ir.Instr) ir.Value {
	first := asIntToFloat(in.Operand(0))
	if first == nil {
		return nil
	}
	x := first.Operand(0)
	if !isInteger(in) {
		if !c.isExact(first) {
			return nil
		}
		return ir.NewCast(first.Op(), x, in.Type())
	}
	// What was rounded is too large for a narrow result, which is then poison.
	if widthOf(in) > precisionOf(first.Type()) && !c.isExact(first) {
		return nil
	}
	if first.Op() == ir.SIToFP && in.Op() == ir.FPToSI {
		return c.b.Resize(ir.SExt, x, in.Type(), "")
	}
	return c.b.Resize(ir.ZExt, x, in.Type(), "")
}

// asInteger is the value of an integer type, read as signed or not, that a float holds exactly, or nil.
func (c *combiner) asInteger(v ir.Value, t *ir.Type, signed bool) ir.Value {
	if k, ok := ir.AsFloatOrSplat(v); ok {
		if n, fits := k.ToInt(t.Scalar().Bits(), signed); fits && k.IsInteger() && !(k.IsZero() && k.IsNegative()) {
			return ir.ConstAP(t, n)
		}
		return nil
	}
	conversion := asIntToFloat(v)
	if conversion == nil || conversion.Operand(0).Type() != t || !c.isExact(conversion) {
		return nil
	}
	if x := conversion.Operand(0); (conversion.Op() == ir.SIToFP) == signed || c.q.IsNonNegative(x) {
		return x
	}
	return nil
}

func (c *combiner) computeAsIntegers(in *ir.Instr) ir.Value {
	first := asIntToFloat(in.Operand(0))
	if first == nil {
		return nil
	}
	op, t := map[ir.Opcode]ir.Opcode{ir.FAdd: ir.Add, ir.FSub: ir.Sub, ir.FMul: ir.Mul}[in.Op()], first.Operand(0).Type()
	for _, signed := range []bool{false, true} {
		switch x, y := c.asInteger(first, t, signed), c.asInteger(in.Operand(1), t, signed); {
		case x == nil || y == nil || !c.neverOverflows(op, signed, x, y):
		case !signed:
			return ir.NewCast(ir.UIToFP, c.b.Binary(op, ir.NUW, x, y, ""), in.Type())
		case op != ir.Mul || (c.q.IsNonZero(x) && c.q.IsNonZero(y)): // a product of floats may be -0.0
			return ir.NewCast(ir.SIToFP, c.b.Binary(op, ir.NSW, x, y, ""), in.Type())
		}
	}
	return nil
}

func (c *combiner) compareConverted(test *ir.Instr) ir.Value {
	bound, ok := ir.AsFloatOrSplat(test.Operand(1))
	if !ok || bound.IsNaN() || bound.IsSubnormal() {
		return nil
	}
	if conversion := asIntToFloat(test.Operand(0)); conversion != nil {
		return c.compareAsInteger(test, conversion, bound)
	}
	ext := ir.AsOp(test.Operand(0), ir.FPExt)
	if ext == nil || fitsFloat(test.Operand(1), ext.Operand(0).Type()) {
		return nil
	}
	switch x := ext.Operand(0); test.Predicate() {
	case ir.FOEQ, ir.FUNE:
		return ir.ConstBool(test.Type(), test.Predicate() == ir.FUNE)
	case ir.FONE:
		return ir.NewCompare(ir.FORD, x, ir.Zero(x.Type())).AddFlags(test.Flags())
	case ir.FUEQ:
		return ir.NewCompare(ir.FUNO, x, ir.Zero(x.Type())).AddFlags(test.Flags())
	}
	return nil
}

func (c *combiner) compareAsInteger(test, conversion *ir.Instr, bound apfloat.Float) ir.Value {
	x, signed, format := conversion.Operand(0), conversion.Op() == ir.SIToFP, bound.Format()
	width := widthOf(x)
	lowest, highest := apint.Zero(width), apint.AllOnes(width)
	if signed {
		lowest, highest = apint.SignedMin(width), apint.SignedMax(width)
	}
	holdsFor := func(x, y apfloat.Float) bool {
		holds, _ := fold.FloatCompare(test.Predicate(), 0, x, y)
		return holds
	}
	zero, one := apfloat.Zero(format, false), apfloat.FromFloat64(format, 1)
	ifBelow, ifEqual, ifAbove := holdsFor(zero, one), holdsFor(one, one), holdsFor(one, zero)
	low, _ := apfloat.FromInt(format, lowest, signed)
	high, _ := apfloat.FromInt(format, highest, signed)
	switch isFraction := bound.IsFinite() && !bound.IsInteger(); {
	case high.Compare(bound) == apfloat.Less:
		return ir.ConstBool(test.Type(), ifBelow)
	case bound.Compare(low) == apfloat.Less:
		return ir.ConstBool(test.Type(), ifAbove)
	case ifBelow == ifAbove && (isFraction || ifEqual == ifBelow):
		return ir.ConstBool(test.Type(), ifBelow)
	case width > format.Precision() && math.Abs(bound.Float64()) >= math.Ldexp(1, format.Precision()):
		return nil // several integers may round to the bound
	case isFraction && bound.IsNegative():
		ifEqual = ifAbove // the bound is cut towards zero
	case isFraction:
		ifEqual = ifBelow
	}
	n, fits := bound.ToInt(width, signed)
	if !fits {
		return nil
	}
	p := map[[3]bool]ir.Predicate{
		{true, false, false}: ir.ULT, {true, true, false}: ir.ULE, {false, true, false}: ir.EQ,
		{true, false, true}: ir.NE, {false, true, true}: ir.UGE, {false, false, true}: ir.UGT,
	}[[3]bool{ifBelow, ifEqual, ifAbove}]
	if signed && !p.IsEquality() {
		p = p.Signed()
	}
	return ir.NewCompare(p, x, ir.ConstAP(x.Type(), n))
}

func (c *combiner) compareCanonical(test *ir.Instr) ir.Value {
	if mode := fold.DenormalsIn(c.f).For(test.Operand(0).Type()); c.mayFlush(test.Operand(0).Type()) && (mode.Input != mode.Output || !mode.KeepsSigns()) {
		return nil
	}
	x, y := callOf(test.Operand(0), intrinsic.Canonicalize), callOf(test.Operand(1), intrinsic.Canonicalize)
	switch {
	case x != nil && (y != nil || x.Operand(0) == test.Operand(1)):
		if y != nil {
			c.setOperand(test, 1, y.Operand(0))
		}
		return c.setOperand(test, 0, x.Operand(0))
	case y != nil && y.Operand(0) == test.Operand(0):
		return c.setOperand(test, 1, y.Operand(0))
	}
	return nil
}

func (c *combiner) signBitOfFloat(in *ir.Instr) ir.Value {
	cast := ir.AsOp(in.Operand(0), ir.BitCast)
	mask, ok := ir.AsIntOrSplat(withoutPoison(in.Operand(1)))
	if cast == nil || !ok || c.f.HasAttr(ir.AttrNoImplicitFloat) {
		return nil
	}
	x := cast.Operand(0)
	if t := x.Type().Scalar(); !t.IsFloat() || t.Kind() == ir.PPCFP128Type || t.Bits() != widthOf(in) {
		return nil
	}
	switch op := in.Op(); {
	case op == ir.And && mask.IsSignedMax():
		x = c.callOn(intrinsic.FAbs, x)
	case op == ir.Xor && mask.IsSignedMin():
		x = c.b.Value(ir.NewUnary(ir.FNeg, x), "")
	case op == ir.Or && mask.IsSignedMin():
		x = c.b.Value(ir.NewUnary(ir.FNeg, c.callOn(intrinsic.FAbs, x)), "")
	default:
		return nil
	}
	return ir.NewCast(ir.BitCast, x, in.Type())
}

func (c *combiner) conversionFits(trunc *ir.Instr) ir.Value {
	wide, t := ir.AsInstr(trunc.Operand(0)), trunc.Type()
	if wide == nil || (wide.Op() != ir.FPToSI && wide.Op() != ir.FPToUI) || !wide.HasOneUse() {
		return nil
	}
	needed := wide.Operand(0).Type().Scalar().Format().MaxExponent() + 1
	if wide.Op() == ir.FPToSI {
		needed++
	}
	if widthOf(trunc) < needed || (!t.IsVector() && !shouldChangeType(wide.Type(), t)) {
		return nil
	}
	return ir.NewCast(wide.Op(), wide.Operand(0), t)
}

func (c *combiner) selectScaling(choice *ir.Instr) ir.Value {
	x, y := callOf(choice.Operand(1), intrinsic.Ldexp), callOf(choice.Operand(2), intrinsic.Ldexp)
	if x == nil || y == nil || x.Callee() != y.Callee() || (!x.HasOneUse() && !y.HasOneUse()) {
		return nil
	}
	chosen := func(i int) ir.Value { return c.b.Select(choice.Operand(0), x.Operand(i), y.Operand(i), "") }
	return c.scaled(intrinsic.Ldexp, (x.Flags()&y.Flags()|choice.Flags())&ir.FastMath, chosen(0), chosen(1))
}

func (c *combiner) oneKindOfZero(test *ir.Instr) ir.Value {
	zeros := test.Operand(1)
	if lanesOf(zeros) == nil || isZeroOrPoison(zeros) {
		return nil
	}
	for _, lane := range lanesOf(zeros) {
		if x, ok := ir.AsFloatOrSplat(lane); !ir.IsPoison(lane) && (!ok || !x.IsZero()) {
			return nil
		}
	}
	return c.setOperand(test, 1, ir.Zero(zeros.Type()))
}

// scaled calls an intrinsic that takes a float and an integer exponent.
func (c *combiner) scaled(id intrinsic.ID, flags ir.Flags, x, exponent ir.Value) ir.Value {
	return c.b.Intrinsic(id, []*ir.Type{x.Type(), exponent.Type()}, []ir.Value{x, exponent}, "").AddFlags(flags)
}

func (c *combiner) knownExponent(call *ir.Instr) ir.Value {
	if call.Intrinsic() == intrinsic.Powi {
		return c.simplerPowi(call)
	}
	x, exponent, t, flags := call.Operand(0), call.Operand(1), call.Type(), call.Flags()&ir.FastMath
	if n, ok := ir.AsIntOrSplat(exponent); ok && n.SignificantBits() <= 32 && t.Scalar().Format().IsIEEE() {
		if factor := apfloat.FromFloat64(t.Scalar().Format(), 1).Scale(int(n.Int64())); factor.IsNormal() || (factor.IsSubnormal() && !c.mayFlush(t)) {
			return ir.NewBinary(ir.FMul, x, ir.ConstFloat(t, factor)).AddFlags(flags)
		}
	}
	if inner := callOf(x, intrinsic.Ldexp); inner != nil && inner.HasOneUse() && inner.Operand(1).Type() == exponent.Type() {
		first := inner.Operand(1)
		// Scaling down twice may round twice, so only scaling up is merged without leave.
		mayMerge := (call.Has(ir.Reassoc) && inner.Has(ir.Reassoc)) || (c.q.IsNonNegative(first) && c.q.IsNonNegative(exponent))
		if mayMerge && c.neverOverflows(ir.Add, true, first, exponent) {
			return c.scaled(intrinsic.Ldexp, flags&inner.Flags(), inner.Operand(0), c.b.Binary(ir.Add, 0, first, exponent, ""))
		}
	}
	switch made := ir.AsInstr(exponent); {
	case made == nil:
	case made.Op() == ir.ZExt && isBoolean(made.Operand(0)):
		return ir.NewBinary(ir.FMul, x, c.b.Select(made.Operand(0), floatOf(t, 2), floatOf(t, 1), "")).AddFlags(flags)
	case made.Op() == ir.SExt && isBoolean(made.Operand(0)):
		return ir.NewBinary(ir.FMul, x, c.b.Select(made.Operand(0), floatOf(t, 0.5), floatOf(t, 1), "")).AddFlags(flags)
	case made.Op() != ir.Select || !made.HasOneUse() || c.mayFlush(t):
	case ir.IsZero(made.Operand(2)):
		return ir.NewSelect(made.Operand(0), c.scaled(intrinsic.Ldexp, flags, x, made.Operand(1)), x)
	case ir.IsZero(made.Operand(1)):
		return ir.NewSelect(made.Operand(0), x, c.scaled(intrinsic.Ldexp, flags, x, made.Operand(2)))
	}
	return nil
}

func (c *combiner) simplerPowi(call *ir.Instr) ir.Value {
	x, flags := call.Operand(0), call.Flags()&ir.FastMath
	n, ok := ir.AsInt(call.Operand(1))
	switch signed := ir.AsInstr(x); {
	case !ok:
	case n.IsAllOnes():
		return ir.NewBinary(ir.FDiv, floatOf(x.Type(), 1), x).AddFlags(flags)
	case n.Limit(3) == 2 && c.q.NotUndef(x):
		return ir.NewBinary(ir.FMul, x, x).AddFlags(flags)
	case !n.Bit(0) && signed != nil && (signed.Op() == ir.FNeg || isFAbs(x) || signed.Intrinsic() == intrinsic.CopySign):
		return c.setOperand(call, 0, signed.Operand(0))
	}
	return nil
}

// asCInt is the integer that a float was converted from, as an int of C, or nil if that may not hold it.
func (c *combiner) asCInt(v ir.Value) ir.Value {
	conversion, bits := asIntToFloat(v), c.f.Module().Target().Library.IntBits
	if conversion == nil {
		return nil
	}
	x, signed := conversion.Operand(0), conversion.Op() == ir.SIToFP
	if widthOf(x) > bits || (widthOf(x) == bits && !signed && !conversion.Has(ir.NonNeg)) {
		return nil
	}
	t := x.Type().WithScalar(x.Type().Context().Int(bits))
	if signed {
		return c.b.Resize(ir.SExt, x, t, "")
	}
	return c.b.Resize(ir.ZExt, x, t, "")
}

func (c *combiner) selectFloatOperand(choice *ir.Instr) ir.Value {
	t := choice.Type()
	if !t.Scalar().IsFloat() || c.mayFlush(t) {
		return nil
	}
	for arm := 1; arm <= 2; arm++ {
		operation, x := ir.AsInstr(choice.Operand(arm)), choice.Operand(3-arm)
		if operation == nil || !operation.Op().IsBinary() || operation.Op() == ir.FRem || !operation.HasOneUse() || ir.IsConstant(x) {
			continue
		}
		op, other := operation.Op(), operation.Operand(1)
		if other == x && op.IsCommutative() {
			other = operation.Operand(0)
		} else if operation.Operand(0) != x {
			continue
		}
		if ir.IsConstant(other) || (!choice.Has(ir.NoNaNs) && !c.keepsEveryFloat(x)) {
			continue
		}
		var arms [3]ir.Value
		arms[arm], arms[3-arm] = other, rightIdentity(op, t)
		if op == ir.FAdd && choice.Has(ir.NoSignedZeros) {
			arms[3-arm] = ir.Zero(t)
		}
		const promises = ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros
		chosenFlags := choice.Flags()&^ir.NoInfs | operation.Flags()&ir.NoInfs
		if op == ir.FDiv {
			chosenFlags &^= ir.NoSignedZeros // the sign of a divisor shows in an infinity
		}
		chosen := c.b.Add(selectLike(choice, arms[1], arms[2]), "")
		chosen.SetFlags(chosenFlags)
		return ir.NewBinary(op, x, chosen).AddFlags(operation.Flags() &^ (promises &^ choice.Flags()))
	}
	return nil
}
