// math.h. Package fold computes what it can, so that a call gives the same before and after it is folded.

package libc

import (
	"math"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
)

// The functions whose last bit no standard fixes.
var (
	inexact = map[string]func(float64) float64{
		"exp": math.Exp, "exp2": math.Exp2, "exp10": func(x float64) float64 { return math.Pow(10, x) }, "expm1": math.Expm1,
		"log": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p, "cbrt": math.Cbrt,
		"sin": sine, "cos": cosine, "tan": tangent, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
	}
	inexactOfTwo = map[string]func(x, y float64) float64{"pow": math.Pow, "atan2": atan2, "hypot": math.Hypot}
)

// atan2 keeps the sign that [math.Atan2] loses when the quotient underflows.
func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

// MathSignature spells the result and the parameters of a function of numbers, named as for doubles:
// f is a float and i an integer. It is "" for an unknown function.
func MathSignature(name string) string {
	switch name {
	case "fabs", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "sqrt":
		return "ff"
	case "copysign", "fmod", "fmin", "fmax", "pow", "atan2", "hypot":
		return "fff"
	case "fma":
		return "ffff"
	case "ldexp", "scalbn":
		return "ffi"
	case "lround", "llround", "lrint", "llrint":
		return "if"
	}
	if inexact[name] != nil {
		return "ff"
	}
	return ""
}

// seriesSteps is what it costs to have package fold sum a series.
const seriesSteps = 5000

// Math computes a function of floats. It also knows "fraction", which is the first result of modf.
func Math(account *monitor.Monitor, name string, args []apfloat.Float) apfloat.Float {
	x := args[0]
	var estimate float64
	switch {
	case name == "fraction":
		return x.Rem(apfloat.FromFloat64(x.Format(), 1))
	case inexact[name] != nil:
		estimate = inexact[name](x.Float64())
	case inexactOfTwo[name] != nil:
		estimate = inexactOfTwo[name](x.Float64(), args[1].Float64())
	default:
		result, _ := fold.Math(name, args...)
		return result
	}
	if x.Format().Precision() > apfloat.Double.Precision() {
		panic(monitor.Stopf(monitor.Unsupported, "the interpreter cannot compute %s to more than a double's precision", name))
	}
	account.Choices |= monitor.Rounding
	if x.Format() == apfloat.Double { // for a narrower format, the estimate has bits to spare
		account.Charge(seriesSteps)
		if nearest, _ := fold.Math(name, args...); nearest.Format() == apfloat.Double && nearest.IsNormal() {
			return nearest
		}
	}
	return apfloat.FromFloat64(x.Format(), estimate)
}
