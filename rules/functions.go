// The operators and functions of expressions.

package rules

import (
	"cmp"
	"maps"
	"math"
	"sync"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// function is something that an expression can call.
type function struct {
	// params has a letter for each parameter: c for a constant, v for a value or a constant, n for a
	// number and p for a predicate. All c and v have one type; V is like v, but may have another.
	params string
	kinds  kinds // of those types
	gives  sort
	makes  kinds // if not 0, the result has a type of its own, of these kinds

	compute func(a arguments) (apint.Int, bool) // for all but conditions; false if there is no value

	// A condition on constants has holds. A fact has prove as well: what it proves of values must hold
	// of every number that they can be. A condition with only prove says nothing to the checker.
	holds      func(a arguments) bool
	prove      func(q facts.Query, a arguments) bool
	seesPoison bool // holds looks at the states; otherwise anything may be proved of poison
}

// arguments are those of one call.
type arguments struct {
	n      [maxOperands]apint.Int
	plain  [maxOperands]bool     // which are plain numbers
	states [maxOperands]state    // for holds
	values [maxOperands]ir.Value // for prove
	typ    *ir.Type              // the element type of the first that has a type
	to     *ir.Type              // that of the result
	root   *ir.Type              // for prove: the type of the pattern
}

func (a arguments) float(i int) apfloat.Float { return apfloat.FromBits(a.typ.Format(), a.n[i]) }
func (a arguments) pred(i int) ir.Predicate   { return ir.Predicate(a.n[i].Uint64()) }

// count gives a number of bits, which must not be negative, cut off at a limit.
func (a arguments) count(i, limit int) (int, bool) { return a.n[i].Limit(limit), !a.n[i].IsNegative() }

type functionTable = map[string]*function

var functions = sync.OnceValue(func() functionTable {
	all := functionTable{}
	for _, table := range []functionTable{
		numberFunctions(), constantFunctions(), conversionFunctions(), comparisonFunctions(), predicateFunctions(),
		integerFacts(), otherFacts(), heuristics(),
	} {
		maps.Copy(all, table)
	}
	return all
})

func numberFunctions() functionTable {
	checked := func(op func(x, y apint.Int) (apint.Int, bool)) *function {
		return &function{params: "nn", compute: func(a arguments) (apint.Int, bool) {
			result, overflow := op(a.n[0], a.n[1])
			return result, !overflow
		}}
	}
	total := func(op func(x, y apint.Int) apint.Int) *function {
		return checked(func(x, y apint.Int) (apint.Int, bool) { return op(x, y), false })
	}
	count := func(op func(apint.Int) int) *function {
		return &function{params: "c", kinds: ints, compute: func(a arguments) (apint.Int, bool) {
			n := op(a.n[0])
			return numberOf(int64(n)), n >= 0
		}}
	}
	ofConstant := func(compute func(arguments) (apint.Int, bool)) *function {
		return &function{params: "c", kinds: ints, compute: compute}
	}
	return functionTable{
		"number+": checked(apint.Int.SAddOverflow),
		"number-": checked(apint.Int.SSubOverflow),
		"number*": checked(apint.Int.SMulOverflow),
		"number/": checked(func(x, y apint.Int) (apint.Int, bool) {
			if y.IsZero() {
				return x, true
			}
			return x.SDivOverflow(y)
		}),
		"number&":    total(apint.Int.And),
		"number|":    total(apint.Int.Or),
		"number^":    total(apint.Int.Xor),
		"min":        total(apint.Int.SMin),
		"max":        total(apint.Int.SMax),
		"log2":       count(func(x apint.Int) int { return x.ActiveBits() - 1 }),
		"ctlz":       count(apint.Int.LeadingZeros),
		"cttz":       count(apint.Int.TrailingZeros),
		"ctpop":      count(apint.Int.PopCount),
		"activebits": count(apint.Int.ActiveBits),
		"signedbits": count(apint.Int.SignificantBits),
		"u":          ofConstant(func(a arguments) (apint.Int, bool) { return a.n[0].ZExt(64), a.n[0].ActiveBits() < 64 }),
		"s":          ofConstant(func(a arguments) (apint.Int, bool) { return a.n[0].SExt(64), a.n[0].IsInt64() }),
		"clamped":    ofConstant(func(a arguments) (apint.Int, bool) { return numberOf(int64(a.n[0].Limit(math.MaxInt32))), true }),
		"width": {params: "v", kinds: ints | floats, compute: func(a arguments) (apint.Int, bool) {
			return numberOf(int64(a.typ.Bits())), true
		}},
	}
}

func constantFunctions() functionTable {
	of := func(params string, k kinds, compute func(arguments) (apint.Int, bool)) *function {
		return &function{params: params, kinds: k, gives: constant, compute: compute}
	}
	unary := func(op func(apint.Int) apint.Int) *function {
		return of("c", ints, func(a arguments) (apint.Int, bool) { return op(a.n[0]), true })
	}
	binary := func(op func(x, y apint.Int) apint.Int) *function {
		return of("cc", ints, func(a arguments) (apint.Int, bool) { return op(a.n[0], a.n[1]), true })
	}
	either := func(onInts func(x, y apint.Int) apint.Int, onFloats func(x, y apfloat.Float) apfloat.Float) *function {
		return of("cc", ints|floats, func(a arguments) (apint.Int, bool) {
			if a.typ.IsFloat() {
				return onFloats(a.float(0), a.float(1)).Bits(), true
			}
			return onInts(a.n[0], a.n[1]), true
		})
	}
	partial := func(params string, defined func(arguments) bool, op func(x, y apint.Int) apint.Int) *function {
		return of(params, ints, func(a arguments) (apint.Int, bool) {
			if !defined(a) {
				return a.n[0], false
			}
			return op(a.n[0], a.n[1]), true
		})
	}
	division := func(op func(x, y apint.Int) apint.Int) *function {
		return partial("cc", func(a arguments) bool { return !a.n[1].IsZero() }, op)
	}
	shift := func(op func(apint.Int, int) apint.Int) *function {
		return of("cn", ints, func(a arguments) (apint.Int, bool) {
			n, ok := a.count(1, a.typ.Bits())
			return op(a.n[0], n), ok
		})
	}
	return functionTable{
		"+":  either(apint.Int.Add, apfloat.Float.Add),
		"-":  either(apint.Int.Sub, apfloat.Float.Sub),
		"*":  either(apint.Int.Mul, apfloat.Float.Mul),
		"/":  of("cc", floats, func(a arguments) (apint.Int, bool) { return a.float(0).Div(a.float(1)).Bits(), true }),
		"/u": division(apint.Int.UDiv), "/s": division(apint.Int.SDiv),
		"urem": division(apint.Int.URem), "srem": division(apint.Int.SRem),
		"&": binary(apint.Int.And), "|": binary(apint.Int.Or), "^": binary(apint.Int.Xor),
		"<<": shift(apint.Int.Shl), ">>u": shift(apint.Int.LShr), ">>s": shift(apint.Int.AShr),
		"umin": binary(apint.Int.UMin), "umax": binary(apint.Int.UMax),
		"smin": binary(apint.Int.SMin), "smax": binary(apint.Int.SMax),
		"uadd_sat": binary(apint.Int.UAddSat), "sadd_sat": binary(apint.Int.SAddSat),
		"usub_sat": binary(apint.Int.USubSat), "ssub_sat": binary(apint.Int.SSubSat),
		"complement": unary(apint.Int.Not), "abs": unary(apint.Int.Abs), "bitreverse": unary(apint.Int.BitReverse),
		"bswap":       partial("c", func(a arguments) bool { return a.typ.Bits()%16 == 0 }, func(x, _ apint.Int) apint.Int { return x.ByteSwap() }),
		"inverse_mod": partial("c", func(a arguments) bool { return a.n[0].Bit(0) }, func(x, _ apint.Int) apint.Int { return x.Inverse() }),
		"fabs":        of("c", floats, func(a arguments) (apint.Int, bool) { return a.float(0).Abs().Bits(), true }),
		"negative of": of("c", ints|floats, func(a arguments) (apint.Int, bool) {
			if a.typ.IsFloat() {
				return a.float(0).Neg().Bits(), true
			}
			return a.n[0].Neg(), true
		}),
	}
}

// conversionFunctions give constants of whichever type is needed.
func conversionFunctions() functionTable {
	of := func(params string, from, to kinds, compute func(arguments) (apint.Int, bool)) *function {
		return &function{params: params, kinds: from, gives: constant, makes: to, compute: compute}
	}
	extreme := func(at func(width int) apint.Int) *function {
		return of("", ints, ints, func(a arguments) (apint.Int, bool) { return at(a.to.Bits()), true })
	}
	mask := func(at func(width, n int) apint.Int) *function {
		return of("n", ints, ints, func(a arguments) (apint.Int, bool) {
			n, ok := a.count(0, a.to.Bits())
			return at(a.to.Bits(), n), ok
		})
	}
	resize := func(op func(apint.Int, int) apint.Int) *function {
		return of("c", ints, ints, func(a arguments) (apint.Int, bool) { return op(a.n[0], a.to.Bits()), true })
	}
	toFloat := func(signed bool) *function {
		return of("c", ints, floats, func(a arguments) (apint.Int, bool) {
			f, _ := apfloat.FromInt(a.to.Format(), a.n[0], signed)
			back, fits := f.ToInt(a.typ.Bits(), signed)
			return f.Bits(), fits && back == a.n[0]
		})
	}
	toInt := func(signed bool) *function {
		return of("c", floats, ints, func(a arguments) (apint.Int, bool) {
			n, fits := a.float(0).ToInt(a.to.Bits(), signed)
			return n, fits && a.typ.Format().IsIEEE() && a.float(0).IsInteger()
		})
	}
	return functionTable{
		"constant of": of("n", ints, ints, func(a arguments) (apint.Int, bool) { return a.n[0].SExt(a.to.Bits()), true }),
		"SMIN":        extreme(apint.SignedMin), "SMAX": extreme(apint.SignedMax),
		"lowbits": mask(apint.LowBits), "highbits": mask(apint.HighBits),
		"zext": resize(apint.Int.ZExt), "sext": resize(apint.Int.SExt), "trunc": resize(apint.Int.ZExt),
		"sitofp": toFloat(true), "uitofp": toFloat(false), "fptosi": toInt(true), "fptoui": toInt(false),
		"fpcast": of("c", floats, floats, func(a arguments) (apint.Int, bool) {
			f, _ := a.float(0).Convert(a.to.Format())
			back, _ := f.Convert(a.typ.Format())
			return f.Bits(), back.Bits() == a.n[0]
		}),
	}
}

func conditionOn(params string, k kinds, holds func(arguments) bool) *function {
	return &function{params: params, kinds: k, gives: condition, holds: holds}
}

func comparisonFunctions() functionTable {
	onInt := func(test func(apint.Int) bool) *function {
		return conditionOn("c", ints, func(a arguments) bool { return test(a.n[0]) })
	}
	onFloat := func(test func(apfloat.Float) bool) *function {
		return conditionOn("c", floats, func(a arguments) bool { return test(a.float(0)) })
	}
	all := functionTable{
		"==":     conditionOn("cc", 0, arguments.equal),
		"!=":     conditionOn("cc", 0, func(a arguments) bool { return !a.equal() }),
		"ismask": onInt(apint.Int.IsMask), "isshiftedmask": onInt(apint.Int.IsShiftedMask), "isnegpow2": onInt(apint.Int.IsNegatedPowerOf2),
		"subset": conditionOn("cc", ints, func(a arguments) bool { return a.n[0].IsSubsetOf(a.n[1]) }),
		"isnan":  onFloat(apfloat.Float.IsNaN), "isinf": onFloat(apfloat.Float.IsInf), "isnormal": onFloat(apfloat.Float.IsNormal),
		"hasinverse": onFloat(func(x apfloat.Float) bool { _, exact := x.ExactInverse(); return exact }),
	}
	// The bits of a float predicate are a set of orders, which serves for integers too.
	for name, orders := range map[string]ir.Predicate{"<": ir.FOLT, "<=": ir.FOLE, ">": ir.FOGT, ">=": ir.FOGE} {
		for _, sign := range []string{"", "u", "s"} {
			all[name+sign] = conditionOn("cc", 0, func(a arguments) bool { return a.order(sign != "u")&apfloat.Order(orders) != 0 })
		}
	}
	return all
}

// equal compares two things of one sort, or a constant and a plain number.
func (a arguments) equal() bool {
	for i := range 2 {
		if width := a.n[1-i].Width(); a.plain[i] && !a.plain[1-i] {
			return fits(a.n[i], width) && a.n[i].SExt(width) == a.n[1-i]
		}
	}
	return a.n[0] == a.n[1]
}

// order compares as equal does. A plain number keeps its value, unless it is negative and the comparison unsigned.
func (a arguments) order(signed bool) apfloat.Order {
	if a.typ != nil && a.typ.IsFloat() {
		return a.float(0).Compare(a.float(1))
	}
	width := max(a.n[0].Width(), a.n[1].Width())
	var wide [2]apint.Int
	for i := range wide {
		switch n := a.n[i]; {
		case signed:
			wide[i] = n.SExt(width)
		case a.plain[i] && n.IsNegative():
			wide[i] = n.SExt(a.n[1-i].Width()).ZExt(width)
		default:
			wide[i] = n.ZExt(width)
		}
	}
	sign := wide[0].UCmp(wide[1])
	if signed {
		sign = wide[0].SCmp(wide[1])
	}
	return apfloat.Order([...]ir.Predicate{ir.FOLT, ir.FOEQ, ir.FOGT}[cmp.Compare(sign, 0)+1])
}

func predicateFunctions() functionTable {
	change := func(op func(ir.Predicate) ir.Predicate) *function {
		return &function{params: "p", gives: predicate, compute: func(a arguments) (apint.Int, bool) { return numberOf(int64(op(a.pred(0)))), true }}
	}
	join := func(op func(x, y apint.Int) apint.Int) *function {
		return &function{params: "pp", gives: predicate, compute: func(a arguments) (apint.Int, bool) {
			return op(a.n[0], a.n[1]), a.pred(0).Op() == ir.FCmp && a.pred(1).Op() == ir.FCmp
		}}
	}
	is := func(test func(ir.Predicate) bool) *function {
		return conditionOn("p", 0, func(a arguments) bool { return test(a.pred(0)) })
	}
	return functionTable{
		"inverse": change(ir.Predicate.Inverse), "swapped": change(ir.Predicate.Swapped),
		"tosigned": change(ir.Predicate.Signed), "tounsigned": change(ir.Predicate.Unsigned),
		"tostrict": change(ir.Predicate.Strict), "tononstrict": change(ir.Predicate.NonStrict),
		"both": join(apint.Int.And), "either": join(apint.Int.Or),
		"equality": is(ir.Predicate.IsEquality), "signed": is(ir.Predicate.IsSigned), "unsigned": is(ir.Predicate.IsUnsigned),
		"strict": is(ir.Predicate.IsStrict), "less": is(ir.Predicate.IsLess), "greater": is(ir.Predicate.IsGreater),
		"reflexive": is(ir.Predicate.HoldsWhenEqual),
	}
}
