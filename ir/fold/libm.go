// C's math library, and the intrinsics that mirror it.

package fold

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/intrinsic"
)

// mathName returns the name under which [Math] knows an intrinsic, or "".
func mathName(id intrinsic.ID) string {
	name := strings.TrimPrefix(id.Name(), "llvm.")
	switch id {
	case intrinsic.MinNum:
		return "fmin"
	case intrinsic.MaxNum:
		return "fmax"
	case intrinsic.Minimum, intrinsic.Maximum:
		return "f" + name
	case intrinsic.MinimumNum, intrinsic.MaximumNum:
		return "f" + strings.TrimSuffix(name, "num") + "_num"
	case intrinsic.FMulAdd:
		return "fma"
	}
	if mathArity(name) == 0 {
		return ""
	}
	return name
}

// mathArity returns how many arguments a function has, or 0 if [Math] does not know it.
func mathArity(name string) int {
	switch name {
	case "fabs", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "sqrt",
		"exp", "exp2", "exp10", "log", "log2", "log10", "logb", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh":
		return 1
	case "copysign", "fmod", "fmin", "fmax", "fminimum", "fmaximum", "fminimum_num", "fmaximum_num", "pow":
		return 2
	case "fma":
		return 3
	}
	return 0
}

// Math computes a function of C's math library, named as for doubles, in the format of its
// arguments. It reports false if it does not know the function, or if libraries may differ on the result.
func Math(name string, args ...apfloat.Float) (apfloat.Float, bool) {
	if len(args) == 0 || len(args) != mathArity(name) {
		return apfloat.Float{}, false
	}
	x, y := args[0], args[min(1, len(args)-1)]
	switch name {
	case "fabs":
		return x.Abs(), true
	case "copysign":
		return x.CopySign(y), true
	case "floor":
		return x.Round(apfloat.Down), true
	case "ceil":
		return x.Round(apfloat.Up), true
	case "trunc":
		return x.Round(apfloat.TowardZero), true
	case "round":
		return x.Round(apfloat.NearestAway), true
	case "roundeven", "rint", "nearbyint":
		return x.Round(apfloat.NearestEven), true
	case "sqrt":
		return x.Sqrt(), !x.IsNegative() || x.IsZero() // the sign of the NaN would depend on the machine
	case "fmod":
		return x.Rem(y), true
	case "fma":
		return x.FMA(y, args[2]), true
	case "fmin":
		return x.MinimumNumber(y), !x.IsSignaling() && !y.IsSignaling()
	case "fmax":
		return x.MaximumNumber(y), !x.IsSignaling() && !y.IsSignaling()
	case "fminimum_num":
		return x.MinimumNumber(y), true
	case "fmaximum_num":
		return x.MaximumNumber(y), true
	case "fminimum":
		return x.Minimum(y), true
	case "fmaximum":
		return x.Maximum(y), true
	case "logb":
		_, exponent := x.Frexp()
		return apfloat.FromFloat64(x.Format(), float64(exponent-1)), x.IsFinite() && !x.IsZero()
	case "log", "log2", "log10":
		if x.IsZero() {
			return apfloat.Inf(x.Format(), true), true
		}
		if x.IsNegative() && !x.IsNaN() {
			return apfloat.NaN(x.Format()), true
		}
	}
	return approximate(name, x.Format(), x.Float64(), y.Float64())
}

func libraryCall(call *ir.Instr, callee *ir.Function, args []ir.Constant) ir.Constant {
	t := call.Type()
	name, ok := callee.Name(), t.Kind() == ir.DoubleType
	if t.Kind() == ir.FloatType {
		name, ok = strings.CutSuffix(name, "f")
	}
	if !ok || mathArity(name) == 0 || !isBuiltin(call, callee) || slices.ContainsFunc(args, func(c ir.Constant) bool { return c.Type() != t }) {
		return nil
	}
	floats, ok := asAll(args, asFloat)
	if !ok {
		return nil
	}
	result, known := Math(name, floats...)
	// A domain or range error sets errno, and shows as a result that is stranger than the arguments.
	inArguments := slices.ContainsFunc(floats, func(x apfloat.Float) bool { return x.Class() == result.Class() || x.Neg().Class() == result.Class() })
	if !known || name == "fma" || !result.IsFinite() && !inArguments {
		return nil
	}
	return ir.ConstFloat(t, result)
}

// isBuiltin reports whether a call may be assumed to reach the library's function of that name.
func isBuiltin(call *ir.Instr, callee *ir.Function) bool {
	return !callee.Linkage().IsLocal() && call.Function() != nil && call.Function().HasBuiltin(callee.Name())
}
