package prove

// The circuit of each integer operation. A test holds them against ir/fold.

import (
	"slices"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// binary gives the result of an operator, and whether it breaks a promise of its flags.
func (g gates) binary(op ir.Opcode, flags ir.Flags, x, y word) (result word, broken bit) {
	switch op {
	case ir.Add:
		result = g.Add(x, y)
	case ir.Sub:
		result = g.Sub(x, y)
	case ir.Mul:
		result = g.Mul(x, y)
	case ir.And:
		result = g.BitAnd(x, y)
	case ir.Or:
		return g.BitOr(x, y), g.And(circuit.Bool(flags.Has(ir.Disjoint)), g.IsZero(g.BitAnd(x, y)).Not())
	case ir.Xor:
		result = g.BitXor(x, y)
	case ir.Shl, ir.LShr, ir.AShr:
		return g.shift(op, flags, x, y)
	default:
		return g.division(op, flags, x, y)
	}
	broken = circuit.False
	for _, promise := range [...]ir.Flags{ir.NUW, ir.NSW} {
		if flags.Has(promise) {
			broken = g.Or(broken, g.wraps(op, promise, x, y, result))
		}
	}
	return result, broken
}

func (g gates) wraps(op ir.Opcode, promise ir.Flags, x, y, result word) bit {
	switch {
	case op == ir.Mul:
		return g.productWraps(promise, x, y)
	case op == ir.Add && promise == ir.NUW:
		return g.Below(y.Not(), x)
	case op == ir.Sub && promise == ir.NUW:
		return g.Below(x, y)
	}
	// A signed sum wraps if its terms have one sign, and it has the other.
	haveOneSign := g.Xor(g.Xor(x.Sign(), y.Sign()), circuit.Bool(op == ir.Add))
	return g.And(haveOneSign, g.Xor(x.Sign(), result.Sign()))
}

func (g gates) productWraps(promise ir.Flags, x, y word) bit {
	extend, noWrap := word.ZExt, apint.NUW
	if promise == ir.NSW {
		extend, noWrap = word.SExt, apint.NSW
	}
	if _, isConstant := x.AsConstant(); isConstant {
		x, y = y, x
	}
	if n, isConstant := y.AsConstant(); isConstant {
		return g.InRange(x, apint.MulNoWrapRegion(apint.Only(n), noWrap)).Not()
	}
	width := len(x)
	exact := g.Mul(extend(x, 2*width), extend(y, 2*width))
	return g.Equal(exact, extend(exact[:width], 2*width)).Not()
}

func (g gates) shift(op ir.Opcode, flags ir.Flags, x, n word) (result word, broken bit) {
	switch op {
	case ir.Shl:
		result = g.Shl(x, n)
	case ir.LShr:
		result = g.LShr(x, n)
	default:
		result = g.AShr(x, n)
	}
	broken = g.Below(n, circuit.Number(len(n), len(n))).Not()
	// Each flag promises that shifting back loses nothing.
	promise := func(flag ir.Flags, back func(x, n word) word) {
		if flags.Has(flag) {
			broken = g.Or(broken, g.Equal(back(result, n), x).Not())
		}
	}
	promise(ir.NUW, g.LShr)
	promise(ir.NSW, g.AShr)
	promise(ir.Exact, g.Shl)
	return result, broken
}

func (g gates) division(op ir.Opcode, flags ir.Flags, x, y word) (result word, broken bit) {
	divide := g.Divide
	if op == ir.SDiv || op == ir.SRem {
		divide = g.DivideSigned
	}
	quotient, remainder := divide(x, y)
	if op == ir.URem || op == ir.SRem {
		return remainder, circuit.False
	}
	return quotient, g.And(circuit.Bool(flags.Has(ir.Exact)), g.IsZero(remainder).Not())
}

// divisionTraps is true if a division is undefined behaviour. Poison might be any number, the worst included.
func (g gates) divisionTraps(op ir.Opcode, x, y lane) bit {
	byZero := g.Or(y.poison, g.IsZero(y.bits))
	if op == ir.UDiv || op == ir.URem {
		return byZero
	}
	overflows := g.And(g.Or(x.poison, g.isSignedMin(x.bits)), g.IsZero(y.bits.Not()))
	return g.Or(byZero, overflows)
}

func (g gates) isSignedMin(x word) bit { return g.Equal(x, circuit.Constant(apint.SignedMin(len(x)))) }

func (g gates) compare(p ir.Predicate, x, y word) bit { return g.Compare(fold.Pred(p), x, y) }

func (g gates) cast(op ir.Opcode, flags ir.Flags, x word, width int) (result word, broken bit) {
	if op == ir.SExt {
		return x.SExt(width), circuit.False
	}
	result = x.ZExt(width)
	broken = g.And(circuit.Bool(flags.Has(ir.NonNeg)), x.Sign())
	if flags.Has(ir.NUW) {
		broken = g.Or(broken, g.Equal(result.ZExt(len(x)), x).Not())
	}
	if flags.Has(ir.NSW) {
		broken = g.Or(broken, g.Equal(result.SExt(len(x)), x).Not())
	}
	return result, broken
}

// A formula gives one lane of an intrinsic's result from that lane of each argument, and whether it is poison.
type formula func(g gates, width int, args []word) (result word, broken bit)

var lanewiseIntrinsics = map[intrinsic.ID]formula{
	intrinsic.SMin: extreme(ir.SLT), intrinsic.SMax: extreme(ir.SGT),
	intrinsic.UMin: extreme(ir.ULT), intrinsic.UMax: extreme(ir.UGT),
	intrinsic.SCmp: threeWay(ir.SLT), intrinsic.UCmp: threeWay(ir.ULT),

	intrinsic.UAddSat: saturating(ir.Add, ir.NUW), intrinsic.SAddSat: saturating(ir.Add, ir.NSW),
	intrinsic.USubSat: saturating(ir.Sub, ir.NUW), intrinsic.SSubSat: saturating(ir.Sub, ir.NSW),
	intrinsic.UShlSat: saturating(ir.Shl, ir.NUW), intrinsic.SShlSat: saturating(ir.Shl, ir.NSW),

	intrinsic.Abs: func(g gates, _ int, args []word) (word, bit) {
		return g.Abs(args[0]), g.And(args[1][0], g.isSignedMin(args[0]))
	},
	intrinsic.Ctlz: func(g gates, _ int, args []word) (word, bit) {
		return g.TrailingZeros(args[0].Reversed(1)), g.And(args[1][0], g.IsZero(args[0]))
	},
	intrinsic.Cttz: func(g gates, _ int, args []word) (word, bit) {
		return g.TrailingZeros(args[0]), g.And(args[1][0], g.IsZero(args[0]))
	},
	intrinsic.Ctpop:      func(g gates, _ int, args []word) (word, bit) { return g.PopCount(args[0]), circuit.False },
	intrinsic.BSwap:      func(_ gates, _ int, args []word) (word, bit) { return args[0].Reversed(8), circuit.False },
	intrinsic.BitReverse: func(_ gates, _ int, args []word) (word, bit) { return args[0].Reversed(1), circuit.False },

	intrinsic.FShl: func(g gates, width int, args []word) (word, bit) {
		return g.Shl(slices.Concat(args[1], args[0]), g.funnelAmount(args[2]))[width:], circuit.False
	},
	intrinsic.FShr: func(g gates, width int, args []word) (word, bit) {
		return g.LShr(slices.Concat(args[1], args[0]), g.funnelAmount(args[2]))[:width], circuit.False
	},
}

func comparison(p ir.Predicate, flags ir.Flags) formula {
	return func(g gates, _ int, args []word) (word, bit) {
		signsDiffer := g.Xor(args[0].Sign(), args[1].Sign())
		return word{g.compare(p, args[0], args[1])}, g.And(circuit.Bool(flags.Has(ir.SameSign)), signsDiffer)
	}
}

func (g gates) funnelAmount(n word) word {
	_, remainder := g.Divide(n, circuit.Number(len(n), len(n)))
	return remainder
}

func extreme(prefersFirst ir.Predicate) formula {
	return func(g gates, _ int, args []word) (word, bit) {
		x, y := args[0], args[1]
		if slices.Compare(x, y) < 0 { // so that both orders share their gates
			x, y = y, x
		}
		return g.Select(g.compare(prefersFirst, x, y), x, y), circuit.False
	}
}

func threeWay(less ir.Predicate) formula {
	return func(g gates, width int, args []word) (word, bit) {
		x, y := args[0], args[1]
		return word{g.Equal(x, y).Not(), g.compare(less, x, y)}.SExt(width), circuit.False
	}
}

func saturating(op ir.Opcode, promise ir.Flags) formula {
	return func(g gates, width int, args []word) (word, bit) {
		x, y := args[0], args[1]
		limit := circuit.Number(width, -1)
		if promise == ir.NSW {
			limit = g.Select(x.Sign(), circuit.Constant(apint.SignedMin(width)), circuit.Constant(apint.SignedMax(width)))
		} else if op == ir.Sub {
			limit = circuit.Number(width, 0)
		}
		result, wraps := g.binary(op, promise, x, y)
		_, shiftsTooFar := g.binary(op, 0, x, y)
		return g.Select(wraps, limit, result), shiftsTooFar
	}
}

func operator(op ir.Opcode) formula {
	return func(g gates, _ int, args []word) (word, bit) { return g.binary(op, 0, args[0], args[1]) }
}

// reductions gives what each llvm.vector.reduce does to two lanes.
var reductions = map[intrinsic.ID]formula{
	intrinsic.VectorReduceAdd: operator(ir.Add), intrinsic.VectorReduceMul: operator(ir.Mul),
	intrinsic.VectorReduceAnd: operator(ir.And), intrinsic.VectorReduceOr: operator(ir.Or), intrinsic.VectorReduceXor: operator(ir.Xor),
	intrinsic.VectorReduceSMin: extreme(ir.SLT), intrinsic.VectorReduceSMax: extreme(ir.SGT),
	intrinsic.VectorReduceUMin: extreme(ir.ULT), intrinsic.VectorReduceUMax: extreme(ir.UGT),
}
