// Calls of intrinsics on constants.

package fold

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Call folds a call of an intrinsic, or of a function of C's math library, with these arguments.
// A call that would set errno does not fold, so one that folds may be deleted.
func Call(call *ir.Instr, callee *ir.Function, args []ir.Constant) ir.Constant {
	t := call.Type()
	if callee.ValueType() != call.ElemType() || t.IsVoid() || call.IsNoBuiltin() {
		return nil
	}
	id := callee.Intrinsic()
	onlySign := !HeedsDenormalMode(ir.Call, id)
	if len(args) > 0 && args[0].Type().Scalar().IsFloat() && !onlySign {
		changed := func(c ir.Constant) bool { return flushInput(call, c) != c }
		if call.HasFnAttr(ir.AttrStrictFP) || slices.ContainsFunc(args, changed) {
			return nil
		}
	}
	var result ir.Constant
	if id != intrinsic.None {
		result = Intrinsic(id, t, args...)
	} else {
		result = libraryCall(call, callee, args)
	}
	return keepIf(onlySign || flushOutput(call, result) == result, result)
}

// Intrinsic folds a call of an intrinsic whose result has type t.
func Intrinsic(id intrinsic.ID, t *ir.Type, args ...ir.Constant) ir.Constant {
	switch {
	case id == intrinsic.IsConstant:
		return keepIf(isManifest(args[0]), ir.ConstBool(t, true))
	case id == intrinsic.LaunderInvariantGroup || id == intrinsic.StripInvariantGroup:
		return keepIf(ir.IsUndefOrPoison(args[0]), args[0])
	case t.IsStruct():
		return pairIntrinsic(id, t, args)
	case !id.IsLanewise():
		return vectorIntrinsic(id, t, args)
	case t.IsVector():
		return lanewise(t, func(lane []ir.Constant) ir.Constant { return Intrinsic(id, t.Elem(), lane...) }, args...)
	case isFloatMinMax(id) && ir.IsUndefOrPoison(args[0]):
		return args[1]
	case isFloatMinMax(id) && ir.IsUndefOrPoison(args[1]):
		return args[0]
	case slices.ContainsFunc(args, isPoison):
		return ir.Poison(t)
	case slices.ContainsFunc(args, isUndef):
		return intrinsicWithUndef(id, t, args)
	}
	if ints, ok := asAll(args, func(c ir.Constant) (apint.Int, bool) { return ir.AsInt(c) }); ok {
		result, outcome, known := IntIntrinsic(id, t.Bits(), ints...)
		if !known {
			return nil
		}
		return intResult(t, result, outcome)
	}
	return floatIntrinsic(id, t, args)
}

func isPoison(c ir.Constant) bool { return ir.IsPoison(c) }

// isManifest reports whether the value of c does not depend on any address.
func isManifest(c ir.Constant) bool {
	data := ir.AsConst(c)
	return data != nil && !data.MentionsGlobal()
}

func asAll[T any](args []ir.Constant, as func(ir.Constant) (T, bool)) ([]T, bool) {
	all := make([]T, len(args))
	for i, arg := range args {
		var ok bool
		if all[i], ok = as(arg); !ok {
			return nil, false
		}
	}
	return all, true
}

func isFloatMinMax(id intrinsic.ID) bool {
	return id == intrinsic.MinNum || id == intrinsic.MaxNum || id == intrinsic.Minimum || id == intrinsic.Maximum ||
		id == intrinsic.MinimumNum || id == intrinsic.MaximumNum
}

// intrinsicWithUndef picks for undef whichever value gives the simplest result.
func intrinsicWithUndef(id intrinsic.ID, t *ir.Type, args []ir.Constant) ir.Constant {
	both := len(args) > 1 && isUndef(args[0]) && isUndef(args[1])
	switch id {
	case intrinsic.BSwap, intrinsic.BitReverse:
		return args[0]
	case intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz:
		return orElse(keepIf(ir.IsOne(args[1]), ir.Poison(t)), ir.Zero(t))
	case intrinsic.Ctpop, intrinsic.SCmp, intrinsic.UCmp, intrinsic.FPToSISat, intrinsic.FPToUISat,
		intrinsic.SMulFix, intrinsic.SMulFixSat, intrinsic.Cos, intrinsic.Canonicalize:
		return ir.Zero(t)
	case intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax:
		return orElse(keepIf(both, args[0]), ir.ConstAP(t, extreme(id, t.Bits())))
	case intrinsic.SAddSat, intrinsic.UAddSat:
		return orElse(keepIf(both, args[0]), ir.AllOnes(t))
	case intrinsic.SSubSat, intrinsic.USubSat:
		return orElse(keepIf(both, args[0]), ir.Zero(t))
	case intrinsic.FShl, intrinsic.FShr:
		return funnelShiftWithUndef(id, t, args)
	}
	return nil
}

func funnelShiftWithUndef(id intrinsic.ID, t *ir.Type, args []ir.Constant) ir.Constant {
	amount, known := ir.AsInt(args[2])
	switch {
	case isUndef(args[2]) || known && funnelAmount(amount) == 0:
		return orElse(keepIf(id == intrinsic.FShl, args[0]), args[1])
	case isUndef(args[0]) && isUndef(args[1]):
		return args[0]
	case isUndef(args[0]):
		return Intrinsic(id, t, ir.Zero(t), args[1], args[2])
	}
	return Intrinsic(id, t, args[0], ir.Zero(t), args[2])
}

func floatIntrinsic(id intrinsic.ID, t *ir.Type, args []ir.Constant) ir.Constant {
	x, ok := asFloat(args[0])
	if !ok || !x.Format().IsIEEE() && id != intrinsic.FAbs && id != intrinsic.CopySign {
		return nil
	}
	n, hasInt := ir.AsInt(args[len(args)-1])
	switch id {
	case intrinsic.IsFPClass:
		return keepIf(hasInt, ir.ConstBool(t, x.Class()&apfloat.Class(n.Uint64()) != 0))
	case intrinsic.FPToSISat, intrinsic.FPToUISat:
		result, _ := x.ToInt(t.Bits(), id == intrinsic.FPToSISat)
		return ir.ConstAP(t, result)
	case intrinsic.Canonicalize:
		return keepIf(!x.IsNaN() && (x.Format() != apfloat.X87 || x.IsZero()), args[0])
	case intrinsic.Ldexp:
		return keepIf(hasInt, ir.ConstFloat(t, x.Scale(int(n.STruncSat(32).Int64()))))
	case intrinsic.Powi:
		if !hasInt || !n.IsInt64() {
			return nil
		}
		power, _ := apfloat.FromInt(apfloat.Double, n, true)
		result, known := approximate("pow", x.Format(), x.Float64(), power.Float64())
		return keepIf(known, ir.ConstFloat(t, result))
	}
	floats, ok := asAll(args, asFloat)
	if !ok {
		return nil
	}
	result, known := Math(mathName(id), floats...)
	if !known {
		return nil
	}
	return ir.ConstFloat(t, result)
}

// pairIntrinsic folds the intrinsics that return two values, or two vectors of them.
func pairIntrinsic(id intrinsic.ID, t *ir.Type, args []ir.Constant) ir.Constant {
	if t.Len() != 2 || len(args) == 0 || t.Member(0) != args[0].Type() {
		return nil
	}
	first := t.Member(0)
	if first.IsScalable() && !slices.ContainsFunc(args, isPoison) {
		return nil
	}
	if first.IsVector() {
		scalars := t.Context().Struct([]*ir.Type{first.Elem(), t.Member(1).Scalar()}, false)
		return build(t, func(field int) ir.Constant {
			return lanewise(t.Member(field), func(lane []ir.Constant) ir.Constant { return element(pairIntrinsic(id, scalars, lane), field) }, args...)
		})
	}
	pair := func(a, b ir.Constant) ir.Constant { return ir.Aggregate(t, []ir.Constant{a, b}) }
	op, _, checksOverflow := OverflowOp(id)
	switch {
	case !checksOverflow && id != intrinsic.Frexp && id != intrinsic.Sincos:
		return nil
	case slices.ContainsFunc(args, isPoison):
		return ir.Poison(t)
	case id == intrinsic.Sincos:
		sin, cos := Intrinsic(intrinsic.Sin, first, args...), Intrinsic(intrinsic.Cos, first, args...)
		if sin == nil || cos == nil {
			return nil
		}
		return pair(sin, cos)
	case id == intrinsic.Frexp:
		x, ok := asFloat(args[0])
		if !ok || !x.Format().IsIEEE() {
			return nil
		}
		fraction, exponent := x.Frexp()
		return pair(ir.ConstFloat(first, fraction), ir.ConstInt(t.Member(1), int64(exponent)))
	case slices.ContainsFunc(args, isUndef) && op == ir.Add:
		return pair(ir.AllOnes(first), ir.Zero(t.Member(1))) // x + ^x never overflows
	case slices.ContainsFunc(args, isUndef):
		return ir.Zero(t)
	}
	x, xOK := ir.AsInt(args[0])
	y, yOK := ir.AsInt(args[1])
	if !xOK || !yOK {
		return nil
	}
	result, overflow := WithOverflow(id, x, y)
	return pair(ir.ConstAP(first, result), ir.ConstBool(t.Member(1), overflow))
}

// vectorIntrinsic folds the intrinsics that work across the lanes of a vector.
func vectorIntrinsic(id intrinsic.ID, t *ir.Type, args []ir.Constant) ir.Constant {
	switch id {
	case intrinsic.GetActiveLaneMask:
		base, baseOK := ir.AsInt(args[0])
		limit, limitOK := ir.AsInt(args[1])
		if !baseOK || !limitOK {
			return nil
		}
		active := limit.USubSat(base).Limit(maxElements)
		return build(t, func(i int) ir.Constant { return ir.ConstBool(t.Elem(), i < active) })
	case intrinsic.VectorExtract:
		start, _ := ir.AsInt(args[1])
		return build(t, func(i int) ir.Constant { return element(args[0], start.Limit(maxElements)+i) })
	case intrinsic.VectorInsert:
		start, _ := ir.AsInt(args[2])
		return build(t, func(i int) ir.Constant {
			if inner := i - start.Limit(maxElements); inner >= 0 && uint64(inner) < args[1].Type().Len() {
				return element(args[1], inner)
			}
			return element(args[0], i)
		})
	}
	combine := reduction(id)
	if combine == nil {
		return nil
	}
	if ir.IsZero(args[0]) {
		return ir.Zero(t)
	}
	lanes := elements(args[0])
	if ir.IsPoison(args[0]) || slices.ContainsFunc(lanes, isPoison) {
		return ir.Poison(t)
	}
	ints, ok := asAll(lanes, func(c ir.Constant) (apint.Int, bool) { return ir.AsInt(c) })
	if !ok || lanes == nil {
		return nil
	}
	result := ints[0]
	for _, lane := range ints[1:] {
		result = combine(result, lane)
	}
	return ir.ConstAP(t, result)
}
