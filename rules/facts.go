// The facts that a guard can ask for. Each says what it means for numbers, which is all that the
// checker assumes, and how the analyses prove it.

package rules

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

func fact(params string, k kinds, holds func(arguments) bool, prove func(facts.Query, arguments) bool) *function {
	return &function{params: params, kinds: k, gives: condition, holds: holds, prove: prove}
}

func integerFacts() functionTable {
	unary := func(k kinds, holds func(apint.Int) bool, prove func(facts.Query, ir.Value) bool) *function {
		return fact("v", k, func(a arguments) bool { return holds(a.n[0]) }, func(q facts.Query, a arguments) bool { return prove(q, a.values[0]) })
	}
	powerOfTwo := func(orZero bool) *function {
		return unary(ints, func(x apint.Int) bool { return x.IsPowerOf2() || orZero && x.IsZero() },
			func(q facts.Query, v ir.Value) bool { return q.IsPowerOfTwo(v, orZero) })
	}
	noOverflow := func(op ir.Opcode, promise ir.Flags) *function {
		return fact("vv", ints,
			func(a arguments) bool {
				_, fate := fold.IntBinary(op, promise, a.n[0], a.n[1])
				return fate == fold.Defined
			},
			func(q facts.Query, a arguments) bool {
				return q.Overflow(op, promise == ir.NSW, a.values[0], a.values[1]) == apint.NeverOverflows
			})
	}
	disjoint := func(a arguments) bool { return !a.n[0].Intersects(a.n[1]) }
	return functionTable{
		"nonneg":   unary(ints, func(x apint.Int) bool { return !x.IsNegative() }, facts.Query.IsNonNegative),
		"negative": unary(ints, apint.Int.IsNegative, facts.Query.IsNegative),
		"positive": unary(ints, apint.Int.IsPositive, facts.Query.IsPositive),
		"nonzero":  unary(ints|pointers, func(x apint.Int) bool { return !x.IsZero() }, facts.Query.IsNonZero),
		"pow2":     powerOfTwo(false), "pow2orzero": powerOfTwo(true),
		"lowmask":  unary(ints, isLowMask, facts.Query.IsLowMask),
		"highmask": unary(ints, func(x apint.Int) bool { return isLowMask(x.Not()) }, facts.Query.IsHighMask),
		"maskzero": fact("vc", ints, disjoint, func(q facts.Query, a arguments) bool { return q.MaskedIsZero(a.values[0], a.n[1]) }),
		"maskones": fact("vc", ints, func(a arguments) bool { return a.n[1].IsSubsetOf(a.n[0]) },
			func(q facts.Query, a arguments) bool { return a.n[1].IsSubsetOf(q.Known(a.values[0]).One) }),
		"signbits": fact("vn", ints, func(a arguments) bool { return int64(a.n[0].SignBits()) >= a.n[1].Int64() },
			func(q facts.Query, a arguments) bool { return int64(q.SignBits(a.values[0])) >= a.n[1].Int64() }),
		"nocommonbits": fact("vv", ints, disjoint, func(q facts.Query, a arguments) bool { return q.NoCommonBits(a.values[0], a.values[1]) }),
		"differ": fact("vv", ints|pointers, func(a arguments) bool { return a.n[0] != a.n[1] },
			func(q facts.Query, a arguments) bool { return q.AreUnequal(a.values[0], a.values[1]) }),
		"holds":     fact("pvv", ints|floats, comparisonHolds, proveComparison),
		"bounded":   fact("pvv", ints, comparisonHolds, proveByOwnRange),
		"uadd_fits": noOverflow(ir.Add, ir.NUW), "sadd_fits": noOverflow(ir.Add, ir.NSW),
		"usub_fits": noOverflow(ir.Sub, ir.NUW), "ssub_fits": noOverflow(ir.Sub, ir.NSW),
		"umul_fits": noOverflow(ir.Mul, ir.NUW), "smul_fits": noOverflow(ir.Mul, ir.NSW),
	}
}

func isLowMask(x apint.Int) bool { return !x.Intersects(x.Inc()) }

func comparisonHolds(a arguments) (holds bool) {
	switch p := a.pred(0); {
	case (p.Op() == ir.FCmp) != a.typ.IsFloat():
	case a.typ.IsFloat():
		holds, _ = fold.FloatCompare(p, 0, a.float(1), a.float(2))
	default:
		holds, _ = fold.IntCompare(p, 0, a.n[1], a.n[2])
	}
	return holds
}

func proveComparison(q facts.Query, a arguments) bool {
	p, x, y := a.pred(0), a.values[1], a.values[2]
	if p.Op() != ir.ICmp || !a.typ.IsInt() {
		return false
	}
	if q.RangeWithBits(x, p.IsSigned()).Always(fold.Pred(p), q.RangeWithBits(y, p.IsSigned())) {
		return true
	}
	holds, decided := q.CompareImpliedByBranch(p, x, y)
	return holds && decided
}

// proveByOwnRange asks only how each value is computed, and what is assumed of it.
func proveByOwnRange(q facts.Query, a arguments) bool {
	p := a.pred(0)
	return p.Op() == ir.ICmp && q.Range(a.values[1], p.IsSigned()).Always(fold.Pred(p), q.Range(a.values[2], p.IsSigned()))
}

func otherFacts() functionTable {
	implies := func(given, follows bool) *function {
		return fact("vv", ints, func(a arguments) bool {
			return a.typ.Bits() == 1 && (a.n[0].IsOne() != given || a.n[1].IsOne() == follows)
		},
			func(_ facts.Query, a arguments) bool {
				if a.typ.Bits() != 1 {
					return false
				}
				holds, decided := facts.Implies(a.values[0], given, a.values[1])
				return decided && holds == follows
			})
	}
	never := func(excluded state, prove func(facts.Query, ir.Value) bool) *function {
		f := fact("v", anyKind, func(a arguments) bool {
			return !(excluded.poison && a.states[0].poison || excluded.undef && a.states[0].undef)
		},
			func(q facts.Query, a arguments) bool { return prove(q, a.values[0]) })
		f.seesPoison = true
		return f
	}
	neverIn := func(classes apfloat.Class) *function {
		return fact("v", floats, func(a arguments) bool { return a.float(0).Class()&classes == 0 },
			func(q facts.Query, a arguments) bool { return q.FloatIsNever(a.values[0], classes) })
	}
	return functionTable{
		"implies": implies(true, true), "impliesnot": implies(true, false),
		"notimplies": implies(false, true), "notimpliesnot": implies(false, false),
		"noundef":   never(state{poison: true, undef: true}, facts.Query.NotUndefOrPoison),
		"notpoison": never(state{poison: true}, facts.Query.NotPoison),
		"notundef":  never(state{undef: true}, facts.Query.NotUndef),
		"impliespoison": {
			params: "vV", kinds: anyKind, gives: condition, seesPoison: true,
			holds: func(a arguments) bool { return !a.states[0].poison || a.states[1].poison },
			prove: func(_ facts.Query, a arguments) bool { return facts.ImpliesPoison(a.values[0], a.values[1]) },
		},
		"nevernan": neverIn(apfloat.AnyNaN), "neverinf": neverIn(apfloat.AnyInf),
		"nevernegzero": neverIn(apfloat.NegZero), "neverzero": neverIn(apfloat.AnyZero),
		"signclear": neverIn(apfloat.AnyNegative | apfloat.AnyNaN),
	}
}

func hasTwoUses(v ir.Value) bool {
	first := v.FirstUse()
	return first != nil && first.Next() != nil && first.Next().Next() == nil
}

// heuristics say whether a rewrite is worth making, never whether it is right.
func heuristics() functionTable {
	of := func(params string, test func(arguments) bool) *function {
		return fact(params, anyKind, nil, func(_ facts.Query, a arguments) bool { return test(a) })
	}
	// The value dies with the rewrite if it has no more uses than the pattern accounts for.
	inverse := func(a arguments) (free, dropsNot bool) {
		v := a.values[0]
		return facts.CanInvert(v, v.HasOneUse() || (a.n[1].Int64() == 2 && hasTwoUses(v)))
	}
	return functionTable{
		"freenot":  of("vn", func(a arguments) bool { free, _ := inverse(a); return free }),
		"dropsnot": of("vn", func(a arguments) bool { free, dropsNot := inverse(a); return free && dropsNot }),
		"once":     of("v", func(a arguments) bool { return a.values[0].HasOneUse() }),
		"twice":    of("v", func(a arguments) bool { return hasTwoUses(a.values[0]) }),
		"isconst":  of("v", func(a arguments) bool { return ir.IsConstant(a.values[0]) }),
		"isinstr":  of("v", func(a arguments) bool { return ir.AsInstr(a.values[0]) != nil }),
		"isvector": of("v", func(a arguments) bool { return a.values[0].Type().IsVector() }),
		"cheaper":  of("vV", func(a arguments) bool { return IsNoDearer(a.values[0].Type(), a.values[1].Type()) }),
		"same":     of("vV", func(a arguments) bool { return a.values[0] == a.values[1] }),
		"native":   of("n", func(a arguments) bool { return a.root.Context().Layout().IsNativeInt(a.n[0].Limit(ir.MaxIntBits)) }),
	}
}
