// Floating point: NaNs and infinities among the operands, and what the class of a value decides.

package simplify

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/rules"
)

// foldFloats folds an operation on constants, unless a subnormal number is involved: then it depends on
// the function, and only the folding of a whole instruction knows how.
func (s simplifier) foldFloats(x, y ir.Value, op func(x, y ir.Constant) ir.Constant) Result {
	c := constants(x, y)
	if c == nil {
		return Result{}
	}
	result := op(c[0], c[1])
	isTiny := func(v ir.Value) bool {
		return v.Type().Scalar().IsFloat() && !s.q.FloatIsNever(v, apfloat.AnySubnormal)
	}
	if result == nil || s.mayFlush() && (isTiny(x) || isTiny(y) || isTiny(result)) {
		return Result{}
	}
	return folded(result)
}

// denormals are the modes at the query's place.
func (s simplifier) denormals() fold.Denormals {
	if s.q.Instr == nil {
		return fold.DenormalsIn(nil)
	}
	return fold.DenormalsIn(s.q.Instr.Function())
}

func (s simplifier) mayFlush() bool { return s.denormals().MayFlush() }

// mayReadAsZero reports whether v may be a subnormal number that arithmetic takes for zero.
func (s simplifier) mayReadAsZero(v ir.Value) bool {
	flushes := v.Type().Scalar().IsFloat() && s.denormals().For(v.Type()).Input != fold.NoFlushing
	return flushes && !s.q.FloatIsNever(v, apfloat.AnySubnormal)
}

func (s simplifier) floatBinary(op ir.Opcode, flags ir.Flags, x, y ir.Value) Result {
	result := s.foldFloats(x, y, func(x, y ir.Constant) ir.Constant { return fold.Binary(op, x, y) })
	if result.Value == nil {
		result = s.specialOperand(flags, x, y)
	}
	if result.Value == nil {
		result = s.lookUp(rules.Operation{Op: op, Flags: flags, Type: x.Type(), Operands: [3]ir.Value{x, y}})
	}
	if result.Value == nil && op == ir.FMul {
		result = s.timesZero(flags, x, y)
	}
	return result
}

// isAllIn reports whether v is a constant whose lanes, poison apart, are all in some classes.
func (s simplifier) isAllIn(v ir.Value, classes apfloat.Class) bool {
	s.keepsUndef = true
	return !ir.IsUndefOrPoison(v) && s.isAll(v, func(lane ir.Value) bool {
		f, ok := ir.AsFloatOrSplat(lane)
		return ok && f.Class()&classes != 0
	})
}

// specialOperand handles an operand that decides the result of any arithmetic.
func (s simplifier) specialOperand(flags ir.Flags, operands ...ir.Value) Result {
	t := operands[0].Type()
	if slices.ContainsFunc(operands, ir.IsPoison) {
		return poisoned(t)
	}
	for _, v := range operands {
		isNaN := s.isUndef(v) || s.isAllIn(v, apfloat.AnyNaN)
		switch {
		case flags.Has(ir.NoNaNs) && isNaN, flags.Has(ir.NoInfs) && (s.isUndef(v) || s.isAllIn(v, apfloat.AnyInf)):
			return by(ir.Poison(t), "operand-breaks-fast-math", "An operand is a NaN or an infinity that the flags rule out, which gives poison.")
		case isNaN:
			return nanSpreads(v)
		}
	}
	return Result{}
}

func nanSpreads(nan ir.Value) Result {
	return by(quieted(ir.AsConst(nan)), "nan-spreads", "Arithmetic on a NaN gives a NaN, and undef can be taken as one.")
}

// quieted is the NaN that comes out when a NaN or an undef goes in.
func quieted(c *ir.Const) ir.Constant {
	t := c.Type()
	if f, ok := ir.AsFloatOrSplat(c); ok {
		return ir.ConstFloat(t, f.Quiet())
	}
	switch c.Kind() {
	case ir.PoisonConst:
		return c
	case ir.AggregateConst:
		lanes := slices.Clone(c.Operands())
		for i, lane := range lanes {
			lanes[i] = quieted(ir.AsConst(lane))
		}
		return ir.Aggregate(t, lanes)
	}
	return ir.ConstFloat(t, apfloat.NaN(t.Scalar().Format()))
}

func (s simplifier) timesZero(flags ir.Flags, x, zero ir.Value) Result {
	if ir.IsConstant(x) {
		x, zero = zero, x
	}
	if !s.isAllIn(zero, apfloat.AnyZero) || !s.isAll(zero, func(lane ir.Value) bool { return !ir.IsUndefOrPoison(lane) }) {
		return Result{}
	}
	const name, sentence = "finite-times-zero", "A finite number times zero is a zero, and its sign is known or does not matter."
	classes := s.classesUnder(flags, x)
	if flags.Has(ir.NoNaNs) {
		classes &^= apfloat.AnyInf // the product would be a NaN
	}
	switch {
	case classes&^apfloat.AnyFinite != 0:
	case flags.Has(ir.NoSignedZeros):
		return by(ir.Zero(x.Type()), name, sentence)
	case classes&apfloat.AnyNegative == 0:
		return by(zero, name, sentence)
	case classes&apfloat.AnyPositive == 0:
		return by(fold.FNeg(ir.AsConst(zero)), name, sentence)
	}
	return Result{}
}

// classesUnder are the classes that arithmetic may read an operand as, without becoming poison.
func (s simplifier) classesUnder(flags ir.Flags, v ir.Value) apfloat.Class {
	classes := s.q.FloatClasses(v)
	if s.mayReadAsZero(v) {
		classes |= apfloat.PosZero
		if classes&apfloat.NegSubnormal != 0 {
			classes |= apfloat.NegZero
		}
	}
	if flags.Has(ir.NoNaNs) {
		classes &^= apfloat.AnyNaN
	}
	if flags.Has(ir.NoInfs) {
		classes &^= apfloat.AnyInf
	}
	return classes
}

func (s simplifier) floatCompare(p ir.Predicate, flags ir.Flags, x, y ir.Value) Result {
	if result := s.foldFloats(x, y, func(x, y ir.Constant) ir.Constant { return fold.Compare(p, x, y) }); result.Value != nil {
		return result
	}
	// The bits of a predicate are the orders for which it holds, so it is decided by a set of possible orders.
	possible := s.possibleOrders(p, flags, x, y)
	if possible&p != 0 && possible&^p != 0 {
		return Result{}
	}
	return answer(x, possible&^p == 0 && p != ir.FFalse, "compare-floats", "The answer is the same in every way that these operands can compare.")
}

func (s simplifier) possibleOrders(p ir.Predicate, flags ir.Flags, x, y ir.Value) ir.Predicate {
	switch {
	case s.isUndef(x) || s.isUndef(y) || s.isAllIn(y, apfloat.AnyNaN):
		return ir.FUNO
	case x == y && p != ir.FORD && p != ir.FUNO:
		return ir.FUEQ
	}
	bound, isConstant := floatOrSplat(y)
	if !isConstant {
		if p == ir.FORD || p == ir.FUNO {
			return ordersByNaN(s.classesUnder(flags, x), s.classesUnder(flags, y))
		}
		if !s.isAllIn(y, apfloat.AnyZero) {
			return ir.FTrue
		}
		bound = apfloat.Zero(y.Type().Scalar().Format(), false)
	}
	classes := s.classesUnder(flags, x)
	if s.mayFlush() && bound.IsSubnormal() {
		return ir.FTrue
	}
	possible := ir.FFalse
	for _, order := range [...]ir.Predicate{ir.FOLT, ir.FOEQ, ir.FOGT, ir.FUNO} {
		if classes&facts.ClassesSatisfying(order, bound) != 0 {
			possible |= order
		}
	}
	return possible & ordersOfClamp(x, bound)
}

func ordersByNaN(x, y apfloat.Class) ir.Predicate {
	switch {
	case (x|y)&apfloat.AnyNaN == 0:
		return ir.FORD
	case x&^apfloat.AnyNaN == 0 || y&^apfloat.AnyNaN == 0:
		return ir.FUNO
	}
	return ir.FTrue
}

// floatOrSplat is ir.AsFloatOrSplat, but lets a vector have poison lanes.
func floatOrSplat(v ir.Value) (apfloat.Float, bool) {
	if c := ir.AsConst(v); c != nil && c.Kind() == ir.AggregateConst {
		if lanes := slices.Compact(slices.DeleteFunc(slices.Clone(c.Operands()), func(lane ir.Constant) bool { return ir.IsPoison(lane) })); len(lanes) == 1 {
			v = lanes[0]
		}
	}
	return ir.AsFloatOrSplat(v)
}

// ordersOfClamp knows that a minimum with a constant is below any greater one, and so for a maximum.
func ordersOfClamp(x ir.Value, bound apfloat.Float) ir.Predicate {
	if call := ir.AsOp(x, ir.Call); call != nil {
		if kind, ok := floatExtremumOf(call.Intrinsic()); ok && !kind.spreadsNaN {
			if limit, ok := ir.AsFloatOrSplat(call.Operand(1)); ok && !limit.IsSubnormal() && ir.Predicate(limit.Compare(bound)) == kind.prefers {
				return kind.prefers
			}
		}
	}
	return ir.FTrue
}

// floatExtremum describes one of the minima and maxima of floats.
type floatExtremum struct {
	prefers    ir.Predicate // FOLT or FOGT
	spreadsNaN bool
	minds      apfloat.Class // the NaNs that it does not simply ignore
}

func floatExtremumOf(id intrinsic.ID) (floatExtremum, bool) {
	kind := floatExtremum{prefers: ir.FOLT}
	if id == intrinsic.MaxNum || id == intrinsic.Maximum || id == intrinsic.MaximumNum {
		kind.prefers = ir.FOGT
	}
	switch id {
	case intrinsic.Minimum, intrinsic.Maximum:
		kind.spreadsNaN, kind.minds = true, apfloat.AnyNaN
	case intrinsic.MinNum, intrinsic.MaxNum:
		kind.minds = apfloat.SignalingNaN
	case intrinsic.MinimumNum, intrinsic.MaximumNum:
	default:
		return kind, false
	}
	return kind, true
}

// floatExtremum handles a constant operand that wins or loses against every other, lane by lane.
func (s simplifier) floatExtremum(kind floatExtremum, flags ir.Flags, x, y ir.Value) Result {
	if ir.IsConstant(x) {
		x, y = y, x
	}
	const name, sentence = "float-min-or-max-with-extreme", "Against this constant, the same operand is chosen whatever the other one is."
	c := ir.AsConst(y)
	if c == nil {
		return Result{}
	}
	wins := func(lane ir.Value) bool { f, ok := ir.AsFloatOrSplat(lane); return ok && kind.contest(flags, f) > 0 }
	loses := func(lane ir.Value) bool { f, ok := ir.AsFloatOrSplat(lane); return ok && kind.contest(flags, f) < 0 }
	switch {
	case (s.isUndef(y) || s.isAll(y, loses)) && !s.mayReadAsZero(x):
		return by(x, name, sentence)
	case s.isAllIn(y, kind.minds):
		return nanSpreads(y)
	case s.isAll(y, wins) && !slices.ContainsFunc(c.Operands(), func(lane ir.Constant) bool { return lane == ir.Undef(lane.Type()) }):
		return by(y, name, sentence)
	}
	return Result{}
}

// contest is positive if the constant is always chosen, negative if it never is, and else zero.
func (kind floatExtremum) contest(flags ir.Flags, c apfloat.Float) int {
	isExtreme := c.IsInf() || flags.Has(ir.NoInfs) && c == apfloat.Largest(c.Format(), c.IsNegative())
	isPreferred := c.IsNegative() == (kind.prefers == ir.FOLT)
	switch {
	case c.IsNaN() && c.Class()&kind.minds == 0:
		return -1
	case isExtreme && isPreferred && (kind.minds == 0 || flags.Has(ir.NoNaNs)):
		return 1
	case isExtreme && !isPreferred && (kind.spreadsNaN || flags.Has(ir.NoNaNs)):
		return -1
	}
	return 0
}
