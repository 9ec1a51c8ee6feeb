// Exponentials, logarithms and trigonometry, by Taylor series in far more precision than a double.
//
// No standard fixes the last bit of these functions, and Go's own differ from C's. But a good
// library errs by little more than half a unit, so it gives the nearest value unless the true
// result is almost midway between two. Those results are left for run time.

package fold

import (
	"math"
	"math/big"

	"github.com/optplay/optplay/ir/apfloat"
)

const (
	workingBits = 256
	maxAngle    = 1 << 40 // reducing a larger one by multiples of π would use up the working bits
	maxExponent = 1000    // e to a larger power is outside every double
)

func precise(v float64) *big.Float { return new(big.Float).SetPrec(workingBits).SetFloat64(v) }

func plus(a, b *big.Float) *big.Float  { return precise(0).Add(a, b) }
func times(a, b *big.Float) *big.Float { return precise(0).Mul(a, b) }
func over(a, b *big.Float) *big.Float  { return precise(0).Quo(a, b) }

// series sums terms until they no longer matter. Term n is the one before, times factor, times p/q of n.
func series(first, factor *big.Float, ratio func(n float64) (p, q float64)) *big.Float {
	sum := first
	for n, term := 1.0, first; term.Sign() != 0 && term.MantExp(nil) > first.MantExp(nil)-workingBits; n++ {
		p, q := ratio(n)
		term = over(times(times(term, factor), precise(p)), precise(q))
		sum = plus(sum, term)
	}
	return sum
}

// oddSeries is atanh x for sign 1, and atan x for sign -1. It is quick for a small x.
func oddSeries(x *big.Float, sign float64) *big.Float {
	return series(x, times(x, x), func(n float64) (p, q float64) { return sign * (2*n - 1), 2*n + 1 })
}

func exp(x *big.Float) *big.Float {
	const halvings = 16
	result := series(precise(1), precise(0).SetMantExp(x, -halvings), func(n float64) (p, q float64) { return 1, n })
	for range halvings {
		result = times(result, result)
	}
	return result
}

func log(v float64) *big.Float {
	nearOne := func(m float64) *big.Float {
		return times(precise(2), oddSeries(over(plus(precise(m), precise(-1)), plus(precise(m), precise(1))), 1))
	}
	fraction, exponent := math.Frexp(v)
	return plus(nearOne(2*fraction), times(precise(float64(exponent-1)), nearOne(2)))
}

func atan(x *big.Float) *big.Float {
	const halvings = 3
	for range halvings {
		x = over(x, plus(precise(1), precise(0).Sqrt(plus(precise(1), times(x, x)))))
	}
	return times(precise(1<<halvings), oddSeries(x, -1))
}

func sinAndCos(angle float64) (sin, cos *big.Float) {
	x := precise(angle)
	if turns := math.Round(angle / (2 * math.Pi)); turns != 0 {
		x = plus(x, times(precise(-8*turns), atan(precise(1))))
	}
	return series(x, times(x, x), func(n float64) (p, q float64) { return -1, 2 * n * (2*n + 1) }),
		series(precise(1), times(x, x), func(n float64) (p, q float64) { return -1, 2 * n * (2*n - 1) })
}

// inverseSine is asin or acos, by the tangent of half the angle.
func inverseSine(name string, v float64) *big.Float {
	x, one := precise(v), precise(1)
	cosine := precise(0).Sqrt(precise(0).Sub(one, times(x, x)))
	switch {
	case name == "asin":
		return times(precise(2), atan(over(x, plus(one, cosine))))
	case v == -1:
		return times(precise(4), atan(one))
	}
	return times(precise(2), atan(over(cosine, plus(one, x))))
}

// hyperbolic is sinh, cosh or tanh.
func hyperbolic(name string, v float64) *big.Float {
	x := precise(v)
	grows := exp(x)
	shrinks := over(precise(1), grows)
	sinh, cosh := over(precise(0).Sub(grows, shrinks), precise(2)), over(plus(grows, shrinks), precise(2))
	if math.Abs(v) < 1 { // the difference would cancel
		sinh = series(x, times(x, x), func(n float64) (p, q float64) { return 1, 2 * n * (2*n + 1) })
	}
	switch name {
	case "sinh":
		return sinh
	case "cosh":
		return cosh
	}
	return over(sinh, cosh)
}

// power returns x to the y, or nil if that is not a real number of reasonable size.
func power(x, y float64) *big.Float {
	switch {
	case y == 0:
		return precise(1)
	case x == 0 && y > 0:
		return precise(math.Pow(x, y))
	case x == 0 || x < 0 && y != math.Trunc(y) || math.Abs(y*math.Log(math.Abs(x))) > maxExponent:
		return nil
	}
	result := exp(times(precise(y), log(math.Abs(x))))
	if x < 0 && math.Mod(y, 2) != 0 {
		result.Neg(result)
	}
	return result
}

// elementary returns the value of a function at finite arguments, or nil if it has none that we compute.
func elementary(name string, x, y float64) *big.Float {
	switch {
	case name == "pow":
		return power(x, y)
	case name == "exp2":
		return power(2, x)
	case name == "exp10":
		return power(10, x)
	case name == "exp" && math.Abs(x) <= maxExponent:
		return exp(precise(x))
	case name == "log" && x > 0:
		return log(x)
	case name == "log2" && x > 0:
		return over(log(x), log(2))
	case name == "log10" && x > 0:
		return over(log(x), log(10))
	case name == "atan":
		return atan(precise(x))
	case (name == "asin" || name == "acos") && math.Abs(x) <= 1:
		return inverseSine(name, x)
	case (name == "sinh" || name == "cosh" || name == "tanh") && math.Abs(x) <= maxExponent:
		return hyperbolic(name, x)
	case math.Abs(x) > maxAngle || name != "sin" && name != "cos" && name != "tan":
		return nil
	}
	sin, cos := sinAndCos(x)
	switch name {
	case "sin":
		return sin
	case "cos":
		return cos
	}
	return over(sin, cos)
}

// approximate rounds a function of x, or of x and y, to the format, if the result is normal or
// exactly zero, and libraries agree on it.
func approximate(name string, format apfloat.Format, x, y float64) (apfloat.Float, bool) {
	var value *big.Float
	if format.Precision() <= apfloat.Double.Precision() && math.Abs(x) <= math.MaxFloat64 && math.Abs(y) <= math.MaxFloat64 {
		value = elementary(name, x, y)
	}
	if value == nil {
		return apfloat.NaN(format), false
	}
	// The margin is between a 128th and a 64th of a unit. Libraries are up to two units out in
	// log10 and exp10, so those fold only between whole numbers.
	margin := math.Ldexp(1, -format.Precision()-6)
	nearest := func(nudge float64) apfloat.Float {
		double, _ := times(value, plus(precise(1), precise(nudge))).Float64()
		return apfloat.FromFloat64(format, double)
	}
	result := nearest(0)
	if (name == "log10" || name == "exp10") && !(result.IsInteger() && x == math.Trunc(x)) {
		return result, false
	}
	return result, nearest(-margin) == nearest(margin) && (result.IsNormal() || value.Sign() == 0)
}
