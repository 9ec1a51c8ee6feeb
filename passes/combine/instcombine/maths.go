// Calls of math.h and ctype.h, and the intrinsics for powers and logarithms.

package instcombine

import (
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/intrinsic"
)

func mathPeepholes() []peephole {
	call := ops(ir.Call)
	return []peephole{
		{name: "float-function", sentence: "The arguments are floats, and the function for floats gives what is needed.",
			on: call, apply: (*combiner).floatFunction},
		{name: "simpler-power", sentence: "With this base or exponent, a cheaper function gives the power.",
			on: call, apply: (*combiner).simplerPower},
		{name: "inverse-functions", sentence: "Fast maths lets one function undo the other.",
			on: call, apply: (*combiner).inverseFunctions},
		{name: "symmetric-function", sentence: "The function is even or odd, so the sign of its argument can go or move out.",
			on: call, apply: (*combiner).symmetricFunction},
		{name: "cannot-set-errno", sentence: "The call cannot set errno, so it is a plain operation.",
			on: call, apply: (*combiner).cannotSetErrno},
	}
}

// mathCall returns v if it calls a function on floats, from the library or as an intrinsic, with that function's name for doubles.
func mathCall(v ir.Value) (call *ir.Instr, name string) {
	call = ir.AsOp(v, ir.Call)
	if call == nil || !call.Type().Scalar().IsFloat() || call.NumArgs() == 0 || !isOrdinary(call) || call.HasFnAttr(ir.AttrStrictFP) {
		return nil, ""
	}
	if id := call.Intrinsic(); id != intrinsic.None {
		return call, strings.TrimPrefix(id.Name(), "llvm.")
	}
	name = libcall.Name(call)
	if t := call.Type(); name != "" && (t.Bits() != 64 || (strings.HasSuffix(name, "l") && name != "ceil")) {
		name = name[:len(name)-1]
	}
	return call, name
}

// mathLike calls a function as another call does: as an intrinsic if that sets no errno. It is nil if the library lacks it.
func (c *combiner) mathLike(model *ir.Instr, name string, args ...ir.Value) ir.Value {
	symbol := mathFunction(name, args[0].Type().Scalar())
	if model.MayAccessMemory() {
		return c.libraryCall(model, symbol, args...)
	} else if name != "sqrt" && symbol != "" && !c.f.MayGainCallOf(symbol) {
		return nil
	}
	return c.callWith(intrinsic.Lookup("llvm."+name), model.Flags(), args...)
}

var (
	exactInFloat       = []string{"fmin", "fmax", "copysign"}
	approximateInFloat = strings.Fields("acos acosh asin asinh atan atanh cbrt cos cosh exp exp10 exp2 expm1 log log10 log1p log2 logb pow sin sinh tan tanh")
)

func (c *combiner) floatFunction(call *ir.Instr) ir.Value {
	_, name := mathCall(call)
	if name == "" || call.Type().Kind() != ir.DoubleType || call.Intrinsic() != intrinsic.None {
		return nil
	}
	narrow, args := call.Type().Context().Basic(ir.FloatType), call.Args()
	isCutAnyway := !slices.ContainsFunc(slices.Collect(call.Users()), func(user *ir.Instr) bool { return user.Op() != ir.FPTrunc || user.Type() != narrow })
	mayRoundEarly := name == "sqrt" || (call.Has(ir.FastMath) && slices.Contains(approximateInFloat, name))
	if !slices.Contains(exactInFloat, name) && (!mayRoundEarly || !isCutAnyway) {
		return nil
	}
	if c.mayFlush(narrow) || slices.ContainsFunc(args, func(v ir.Value) bool { return !fitsFloat(v, narrow) }) || libcall.Declare(c.f, name+"f") == nil {
		return nil
	}
	for i, arg := range args {
		args[i] = c.narrowed(arg, narrow)
	}
	result := ir.AsInstr(c.libraryCall(call, name+"f", args...))
	result.DropFlags(ir.Tail)
	result.SetAttrs(ir.Attrs{Fn: call.CalledFunction().Attrs().Fn.Without(ir.AttrSpeculatable)})
	return c.insteadOfCall(call, c.b.Cast(ir.FPExt, result, call.Type(), ""))
}

func (c *combiner) simplerPower(call *ir.Instr) ir.Value {
	switch _, name := mathCall(call); name {
	case "pow":
		if v := c.powerOfBase(call); v != nil {
			return c.insteadOfCall(call, v)
		}
		return c.insteadOfCall(call, c.powerByExponent(call))
	case "exp2":
		return c.insteadOfCall(call, c.powerOfTwo(call, call.Operand(0)))
	}
	return nil
}

// powerOfTwo sets the exponent of 1.0, if the power was converted from an integer.
func (c *combiner) powerOfTwo(call *ir.Instr, power ir.Value) ir.Value {
	name, one := mathFunction("ldexp", call.Type().Scalar()), floatOf(call.Type(), 1)
	if name != "" && !c.f.MayGainCallOf(name) {
		return nil
	}
	n := c.asCInt(power)
	if n == nil {
		return nil
	} else if call.MayAccessMemory() {
		return c.libraryCall(call, name, one, n)
	}
	return c.scaled(intrinsic.Ldexp, call.Flags(), one, n)
}

func (c *combiner) powerOfBase(call *ir.Instr) ir.Value {
	power, t, flags := call.Operand(1), call.Type(), call.Flags()&ir.FastMath
	if inner, name := mathCall(call.Operand(0)); (name == "exp" || name == "exp2") && inner.HasOneUse() && inner.Has(ir.FastMath) && call.Has(ir.FastMath) {
		return c.withArgument(inner, c.b.Binary(ir.FMul, flags, inner.Operand(0), power, "mul"))
	}
	base, ok := ir.AsFloatOrSplat(call.Operand(0))
	if !ok || !base.IsNormal() || base.IsNegative() {
		return nil
	}
	fraction, exponent := base.Frexp()
	hasExp2 := t.Scalar().Bits() < 32 || c.f.MayGainCallOf(mathFunction("exp2", t.Scalar()))
	// Multiplying the power is exact only by a power of two.
	isExact := fraction.Is(0.5) && math.Abs(float64(exponent-1)) == math.Exp2(math.Round(math.Log2(math.Abs(float64(exponent-1)))))
	switch {
	case base.Is(1):
		return call.Operand(0)
	case base.Is(2) && asIntToFloat(power) != nil:
		if v := c.powerOfTwo(call, power); v != nil {
			return v
		}
		return c.mathLike(call, "exp2", power)
	case base.Is(2):
		return c.mathLike(call, "exp2", power)
	case base.Is(10):
		return c.mathLike(call, "exp10", power)
	case hasExp2 && (isExact || (call.Has(ir.ApproxFunc) && (fraction.Is(0.5) || (call.Has(ir.NoNaNs) && t.Scalar().Bits() <= 64)))):
		return c.mathLike(call, "exp2", c.b.Binary(ir.FMul, flags, power, floatOf(t, math.Log2(base.Float64())), "mul"))
	}
	return nil
}

// withArgument calls the function of a call with one use anew, on another argument, and removes that call.
func (c *combiner) withArgument(old *ir.Instr, argument ir.Value) ir.Value {
	fresh := c.b.Add(old.Clone(), old.Name())
	fresh.SetOperand(0, argument)
	c.erase(old)
	return fresh
}

// mayRepeatArgument reports whether two uses of a call's first argument would see the same value.
func (c *combiner) mayRepeatArgument(call *ir.Instr) bool {
	return facts.RejectsUndef(call, 0) || c.q.NotUndef(call.Operand(0))
}

func (c *combiner) powerByExponent(call *ir.Instr) ir.Value {
	x, t, flags := call.Operand(0), call.Type(), call.Flags()&ir.FastMath
	power, ok := ir.AsFloatOrSplat(call.Operand(1))
	switch {
	case !ok && call.Has(ir.ApproxFunc) && !t.IsVector():
		if n := c.asCInt(call.Operand(1)); n != nil {
			return c.scaled(intrinsic.Powi, call.Flags(), x, n)
		}
	case !ok:
	case power.IsZero():
		return floatOf(t, 1)
	case power.Is(1):
		return x
	case power.Is(2) && c.mayRepeatArgument(call):
		return c.b.Binary(ir.FMul, flags, x, x, "square")
	case power.Is(-1):
		return c.b.Binary(ir.FDiv, flags, floatOf(t, 1), x, "reciprocal")
	case power.Is(0.5), power.Is(-0.5) && flags&(ir.ApproxFunc|ir.Reassoc) != 0:
		return c.powerAsRoot(call, power.IsNegative())
	case call.Has(ir.ApproxFunc) && power.IsInteger():
		if n, fits := power.ToInt(c.cInt().Bits(), true); fits {
			return c.scaled(intrinsic.Powi, call.Flags(), x, ir.ConstAP(c.cInt(), n))
		}
	}
	return nil
}

// powerAsRoot mends the two cases in which a root is no power: -0.0 and the negative infinity.
func (c *combiner) powerAsRoot(call *ir.Instr, inverts bool) ir.Value {
	x, t, flags := call.Operand(0), call.Type(), call.Flags()&ir.FastMath
	if call.MayAccessMemory() && !call.Has(ir.NoInfs) && !c.q.FloatIsNever(x, apfloat.AnyInf) {
		return nil // only the root would set errno
	}
	root := c.mathLike(call, "sqrt", x)
	if root == nil {
		return nil
	}
	if !call.Has(ir.NoSignedZeros) {
		root = c.callWith(intrinsic.FAbs, flags, root)
	}
	if !call.Has(ir.NoInfs) {
		ir.AsInstr(root).DropFlags(ir.NoNaNs)
		root = c.b.Add(ir.NewSelect(c.b.Compare(ir.FOEQ, x, floatOf(t, math.Inf(-1)), "isinf"), floatOf(t, math.Inf(1)), root).AddFlags(flags), "")
	}
	if inverts {
		return c.b.Binary(ir.FDiv, flags, floatOf(t, 1), root, "reciprocal")
	}
	return root
}

var (
	bases    = map[string]float64{"exp": math.E, "exp2": 2, "exp10": 10}
	inverses = map[string]string{"tan": "atan", "atanh": "tanh", "sinh": "asinh", "cosh": "acosh", "asinh": "sinh"}
)

func (c *combiner) inverseFunctions(call *ir.Instr) ir.Value {
	_, name := mathCall(call)
	if name == "" {
		return nil
	}
	inner, innerName := mathCall(call.Operand(0))
	if innerName == "" {
		return nil
	}
	x, t, flags := inner.Operand(0), call.Type(), call.Flags()&ir.FastMath
	base, isExponential := bases[innerName]
	isLogarithm := name == "log" || name == "log2" || name == "log10"
	logarithm := func(v ir.Value) ir.Value { return c.callWith(intrinsic.Lookup("llvm."+name), flags, v) }
	var v ir.Value
	switch {
	case name == "sqrt" && isExponential && inner.HasOneUse() && call.Has(ir.Reassoc) && inner.Has(ir.Reassoc):
		return c.insteadOfCall(call, c.withArgument(inner, c.b.Binary(ir.FMul, flags, x, floatOf(t, 0.5), "merged.sqrt")))
	case !call.Has(ir.FastMath) || !inner.Has(ir.FastMath):
		return nil
	case inverses[name] == innerName:
		return c.insteadOfCall(call, x)
	case !isLogarithm || !inner.HasOneUse():
		return nil
	case isExponential:
		v = c.b.Binary(ir.FMul, flags, x, logarithm(floatOf(t, base)), "mul")
	case innerName == "pow":
		v = c.b.Binary(ir.FMul, flags, inner.Operand(1), logarithm(x), "mul")
	case innerName == "powi" && !t.IsVector():
		factor := logarithm(x)
		v = c.b.Binary(ir.FMul, flags, factor, c.b.Cast(ir.SIToFP, inner.Operand(1), t, "cast"), "mul")
	default:
		return nil
	}
	c.erase(inner)
	return c.insteadOfCall(call, v)
}

func (c *combiner) symmetricFunction(call *ir.Instr) ir.Value {
	_, name := mathCall(call)
	if name == "" {
		return nil
	}
	switch signed := ir.AsInstr(call.Operand(0)); {
	case signed == nil:
	case (name == "cos" || name == "cosh") && (signed.Op() == ir.FNeg || isFAbs(signed) || signed.Intrinsic() == intrinsic.CopySign):
		return c.setOperand(call, 0, signed.Operand(0))
	case slices.Contains([]string{"sin", "sinh", "tan", "tanh", "erf"}, name) && signed.Op() == ir.FNeg && signed.HasOneUse():
		positive := c.b.Add(call.Clone(), "")
		positive.SetOperand(0, signed.Operand(0))
		positive.DropUBPromises()
		positive.DropPoisonPromises()
		positive.SetFlags(call.Flags())
		return c.insteadOfCall(call, c.b.Add(ir.NewUnary(ir.FNeg, positive).AddFlags(call.Flags()&ir.FastMath), ""))
	}
	return nil
}

func (c *combiner) cannotSetErrno(call *ir.Instr) ir.Value {
	_, name := mathCall(call)
	if name == "" || call.Intrinsic() != intrinsic.None {
		return nil
	}
	var v ir.Value
	switch x, flags := call.Operand(0), call.Flags(); name {
	case "fmin":
		v = c.callWith(intrinsic.MinNum, flags|ir.NoSignedZeros, call.Args()...)
	case "fmax":
		v = c.callWith(intrinsic.MaxNum, flags|ir.NoSignedZeros, call.Args()...)
	case "copysign":
		v = c.callWith(intrinsic.CopySign, flags, call.Args()...)
	case "log", "log2", "log10":
		if call.Has(ir.NoNaNs|ir.NoInfs) || c.q.FloatIsNever(x, negatedClasses(positiveClasses)|c.zeroClasses(x)) {
			v = c.callWith(intrinsic.Lookup("llvm."+name), flags, x)
		}
	case "fmod":
		if y := call.Operand(1); call.Has(ir.NoNaNs) || (c.q.FloatIsNever(x, apfloat.AnyInf) && c.q.FloatIsNever(y, c.zeroClasses(y))) {
			v = c.b.Binary(ir.FRem, flags&ir.FastMath|flagIf(c.q.FloatIsNever(x, apfloat.AnyNaN) && c.q.FloatIsNever(y, apfloat.AnyNaN), ir.NoNaNs), x, y, "")
		}
	}
	return c.insteadOfCall(call, v)
}

// zeroClasses are those that arithmetic on x may take for zero.
func (c *combiner) zeroClasses(x ir.Value) apfloat.Class {
	if c.mayFlush(x.Type()) {
		return withMagnitudeIn(apfloat.PosZero | apfloat.PosSubnormal)
	}
	return withMagnitudeIn(apfloat.PosZero)
}

// inlineArithmetic computes the small functions on integers in place.
func (c *combiner) inlineArithmetic(call *ir.Instr, name string) ir.Value {
	x, t := call.Operand(0), call.Type()
	number := func(n int) ir.Value { return ir.ConstInt(x.Type(), int64(n)) }
	switch name[:3] {
	case "isd":
		return c.b.Cast(ir.ZExt, c.b.Compare(ir.ULT, c.b.Binary(ir.Sub, 0, x, number('0'), "isdigittmp"), number(10), "isdigit"), t, "")
	case "isa":
		return c.b.Cast(ir.ZExt, c.b.Compare(ir.ULT, x, number(128), "isascii"), t, "")
	case "toa":
		return c.b.Binary(ir.And, 0, x, number(127), "toascii")
	case "ffs":
		if !c.mayRepeatArgument(call) {
			return nil
		}
		position := c.b.Resize(ir.ZExt, c.b.Binary(ir.Add, 0, c.callOn(intrinsic.Cttz, x, t.Context().Bool(true)), number(1), ""), t, "")
		return c.b.Select(c.b.Compare(ir.NE, x, number(0), ""), position, ir.Zero(t), "")
	}
	return c.b.Resize(ir.ZExt, c.b.Binary(ir.Sub, 0, number(widthOf(x)), c.callOn(intrinsic.Ctlz, x, t.Context().Bool(false)), ""), t, "")
}
