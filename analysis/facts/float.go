// The classes that a floating-point value may belong to: NaN, infinite, zero and so on, by sign.

package facts

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

const (
	belowZero = apfloat.AnyNegative &^ apfloat.NegZero
	// tiny is what may count as zero, since a function can ask for subnormal numbers to be flushed.
	tiny = apfloat.AnyZero | apfloat.AnySubnormal
)

// FloatIsNever reports whether a float is in none of some classes.
func (q Query) FloatIsNever(v ir.Value, classes apfloat.Class) bool {
	return q.FloatClasses(v)&classes == 0
}

// FloatClasses returns the classes that a float may be in. They say nothing of the sign of a NaN.
func (q Query) FloatClasses(v ir.Value) apfloat.Class {
	if !v.Type().Scalar().IsFloat() {
		return apfloat.AnyClass
	}
	q = q.about(v)
	classes := apfloat.AnyClass
	switch v := v.(type) {
	case *ir.Const:
		return classesOfConstant(v)
	case *ir.Arg:
		classes &^= apfloat.Class(v.Attrs().Int(ir.AttrNoFPClass))
	case *ir.Instr:
		if !q.exhausted() {
			classes = q.deeper().classesOfInstr(v)
		}
		classes &^= excludedClasses(v)
	}
	q.conditionsOn(v, func(cond ir.Value, isTrue bool) { classes &= classesIf(v, cond, isTrue) })
	return classes
}

func classesOfConstant(c *ir.Const) (classes apfloat.Class) {
	if everyLane(c, func(lane *ir.Const) bool {
		f, ok := ir.AsFloatOrSplat(lane)
		if ok {
			classes |= f.Class()
		}
		return ok || ir.IsPoison(lane)
	}) {
		return classes
	}
	return apfloat.AnyClass
}

// excludedClasses are those that an instruction's promises turn into poison.
func excludedClasses(in *ir.Instr) (excluded apfloat.Class) {
	if in.IsCall() {
		attr, _ := in.RetAttr(ir.AttrNoFPClass)
		excluded = apfloat.Class(attr.Int)
	}
	return excluded | when(in.Has(ir.NoNaNs), apfloat.AnyNaN) | when(in.Has(ir.NoInfs), apfloat.AnyInf)
}

func when(possible bool, classes apfloat.Class) apfloat.Class {
	if possible {
		return classes
	}
	return 0
}

// negatedClasses returns the classes of -x for an x in the given ones.
func negatedClasses(c apfloat.Class) apfloat.Class {
	return c&apfloat.AnyNaN | apfloat.Class(bits.Reverse8(uint8(c>>2)))<<2 // the eight others mirror each other
}

func magnitudes(c apfloat.Class) apfloat.Class { return (c | negatedClasses(c)) &^ apfloat.AnyNegative }

// ClassesSatisfying returns the classes that hold some x for which "x p bound" is true.
func ClassesSatisfying(p ir.Predicate, bound apfloat.Float) apfloat.Class {
	if bound.IsNaN() {
		return when(p&ir.FUNO != 0, apfloat.AnyClass)
	}
	same := bound.Class()
	if bound.IsZero() {
		same = apfloat.AnyZero
	}
	// The classes are numbered in the order of their values.
	below := (same&-same - 1) &^ apfloat.AnyNaN
	above := apfloat.AnyClass &^ (apfloat.AnyNaN | below | same)
	if !bound.IsZero() && !bound.IsInf() {
		below, above = below|same, above|same
	}
	return when(p&ir.FUNO != 0, apfloat.AnyNaN) | when(p&ir.FOEQ != 0, same) | when(p&ir.FOLT != 0, below) | when(p&ir.FOGT != 0, above)
}

// flushesSubnormals reports whether the function around an instruction may treat them as zero.
func flushesSubnormals(in *ir.Instr) bool { return fold.DenormalsIn(in.Function()).MayFlush() }

// classesIf returns the classes that v may be in if a condition has this outcome.
func classesIf(v, cond ir.Value, isTrue bool) apfloat.Class {
	classes := apfloat.AnyClass
	EachTest(cond, isTrue, func(test ir.Value, isTrue bool) {
		tested, allowed := classTest(test, isTrue)
		if abs := asIntrinsic(tested, intrinsic.FAbs); tested == v {
			classes &= allowed
		} else if abs != nil && abs.Operand(0) == v {
			allowed &^= apfloat.AnyNegative
			classes &= allowed | negatedClasses(allowed)
		}
	})
	return classes
}

// classTest returns the float that a condition tests, and the classes that this outcome allows it.
func classTest(test ir.Value, isTrue bool) (ir.Value, apfloat.Class) {
	if call := asIntrinsic(test, intrinsic.IsFPClass); call != nil {
		mask, _ := ir.AsInt(call.Operand(1))
		return call.Operand(0), apfloat.Class(mask.Uint64()) ^ when(!isTrue, apfloat.AnyClass)
	}
	c, ok := AsComparison(test, isTrue)
	if !ok || c.Pred.Op() != ir.FCmp {
		return nil, apfloat.AnyClass
	}
	bound, ok := ir.AsFloatOrSplat(c.Y)
	if !ok || bound.IsSubnormal() {
		return c.X, apfloat.AnyClass &^ when(c.Pred&ir.FUNO == 0, apfloat.AnyNaN)
	}
	allowed := ClassesSatisfying(c.Pred, bound)
	return c.X, allowed | when(allowed&tiny != 0 && flushesSubnormals(ir.AsInstr(test)), tiny)
}

func (q Query) classesOfInstr(in *ir.Instr) (classes apfloat.Class) {
	switch in.Op() {
	case ir.FNeg:
		return negatedClasses(q.FloatClasses(in.Operand(0)))
	case ir.Select:
		for arm := 1; arm <= 2; arm++ {
			classes |= q.FloatClasses(in.Operand(arm)) & classesIf(in.Operand(arm), in.Operand(0), arm == 1)
		}
		return classes
	case ir.Phi:
		if !q.everyEntry(in, func(q Query, v ir.Value, _ *ir.Block) bool {
			classes |= q.FloatClasses(v)
			return classes != apfloat.AnyClass
		}) {
			return apfloat.AnyClass
		}
		return classes
	case ir.SIToFP, ir.UIToFP:
		return classesOfConversion(in, in.Op() == ir.SIToFP)
	}
	if sources := laneSources(in); sources != nil {
		for _, source := range sources {
			classes |= q.FloatClasses(source)
		}
		return classes
	}
	switch id := in.Intrinsic(); {
	case id == intrinsic.FAbs:
		return magnitudes(q.FloatClasses(in.Operand(0)))
	case id == intrinsic.CopySign:
		size, sign := magnitudes(q.FloatClasses(in.Operand(0))), q.FloatClasses(in.Operand(1))
		return when(sign&^apfloat.AnyNegative != 0, size) | when(sign&^apfloat.AnyPositive != 0, negatedClasses(size))
	case id == intrinsic.ExperimentalConstrainedSIToFP || id == intrinsic.ExperimentalConstrainedUIToFP:
		return classesOfConversion(in, id == intrinsic.ExperimentalConstrainedSIToFP)
	case id == intrinsic.FPTruncRound:
		classes = bySign(q.operandClasses(in, 0))
	case id != intrinsic.None:
		classes = q.classesOfMath(in)
	default:
		classes = q.classesOfArithmetic(in)
	}
	return classes | when(classes&tiny != 0 && flushesSubnormals(in), apfloat.AnyZero)
}

// classesOfConversion are those of a float that was made from an integer.
func classesOfConversion(in *ir.Instr, signed bool) apfloat.Class {
	overflows := widthOf(in.Operand(0)) > in.Type().Format().MaxExponent()
	classes := apfloat.PosNormal | when(overflows, apfloat.PosInf)
	return apfloat.PosZero | classes | when(signed, negatedClasses(classes))
}

// operandClasses are those of an operand as arithmetic reads it.
func (q Query) operandClasses(in *ir.Instr, i int) apfloat.Class {
	classes := q.FloatClasses(in.Operand(i))
	return classes | when(classes&apfloat.AnySubnormal != 0 && flushesSubnormals(in), apfloat.AnyZero)
}

// bySign returns every number with a sign that one in c has, and every NaN if c has one.
func bySign(c apfloat.Class) apfloat.Class {
	return when(c&apfloat.AnyNaN != 0, apfloat.AnyNaN) | when(c&apfloat.AnyNegative != 0, apfloat.AnyNegative) |
		when(c&apfloat.AnyPositive != 0, apfloat.AnyPositive)
}

func (q Query) classesOfArithmetic(in *ir.Instr) apfloat.Class {
	if op := in.Op(); !op.IsBinary() && op != ir.FPExt && op != ir.FPTrunc {
		return apfloat.AnyClass
	}
	x := q.operandClasses(in, 0)
	switch in.Op() {
	case ir.FPExt:
		return x | bySign(x&apfloat.AnyNaN) | bySign(x&apfloat.AnySubnormal)&apfloat.AnyNormal
	case ir.FPTrunc:
		return bySign(x)
	}
	y := q.operandClasses(in, 1)
	if in.Op() == ir.FSub {
		y = negatedClasses(y)
	}
	both := func(a, b apfloat.Class) bool { return x&a != 0 && y&b != 0 }
	either := func(a, b apfloat.Class) bool { return both(a, b) || both(b, a) }
	same := in.Operand(0) == in.Operand(1) && q.NotUndef(in.Operand(0))
	signs := when(both(apfloat.AnyPositive, apfloat.AnyPositive) || both(apfloat.AnyNegative, apfloat.AnyNegative), apfloat.AnyPositive) |
		when(!same && either(apfloat.AnyPositive, apfloat.AnyNegative), apfloat.AnyNegative)
	var invalid bool
	switch in.Op() {
	case ir.FAdd, ir.FSub:
		invalid = either(apfloat.PosInf, apfloat.NegInf)
		signs = apfloat.AnyPositive | when((x|y)&belowZero != 0, belowZero) | when(both(apfloat.NegZero, apfloat.NegZero), apfloat.NegZero)
	case ir.FMul:
		invalid = !same && either(apfloat.AnyZero, apfloat.AnyInf)
	case ir.FDiv:
		invalid = both(apfloat.AnyZero, apfloat.AnyZero) || both(apfloat.AnyInf, apfloat.AnyInf)
	case ir.FRem:
		invalid, signs = x&apfloat.AnyInf != 0 || y&apfloat.AnyZero != 0, bySign(x)&apfloat.AnyFinite
	}
	return signs | when(invalid || (x|y)&apfloat.AnyNaN != 0, apfloat.AnyNaN)
}

func (q Query) classesOfMath(call *ir.Instr) apfloat.Class {
	if call.NumArgs() == 0 || call.Operand(0).Type() != call.Type() {
		return apfloat.AnyClass
	}
	x := q.operandClasses(call, 0)
	nan := bySign(x & apfloat.AnyNaN)
	switch id := call.Intrinsic(); id {
	case intrinsic.Sqrt, intrinsic.ExperimentalConstrainedSqrt:
		return nan | when(x&belowZero != 0, apfloat.AnyNaN) | x&(apfloat.AnyZero|apfloat.PosInf) | apfloat.PosNormal | x&apfloat.PosSubnormal
	case intrinsic.Sin, intrinsic.Cos:
		return nan | when(x&apfloat.AnyInf != 0, apfloat.AnyNaN) | apfloat.AnyFinite
	case intrinsic.Exp, intrinsic.Exp2, intrinsic.Exp10:
		return nan | apfloat.AnyPositive
	case intrinsic.Log, intrinsic.Log2, intrinsic.Log10:
		return nan | when(x&belowZero != 0, apfloat.AnyNaN) | x&apfloat.PosInf | when(x&apfloat.AnyZero != 0, apfloat.NegInf) | apfloat.AnyFinite
	case intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Rint, intrinsic.NearbyInt, intrinsic.Round, intrinsic.RoundEven:
		if call.Type().Format() != apfloat.PPCDoubleDouble {
			return nan | x&apfloat.AnyInf | bySign(x&apfloat.AnyFinite)&(apfloat.AnyZero|apfloat.AnyNormal)
		}
	case intrinsic.Canonicalize, intrinsic.ArithmeticFence:
		return nan | x
	case intrinsic.FMA, intrinsic.FMulAdd:
		isSquare := call.Operand(0) == call.Operand(1) && q.NotUndef(call.Operand(0))
		if isSquare && q.operandClasses(call, 2)&belowZero == 0 {
			return apfloat.AnyNaN | apfloat.AnyPositive
		}
	case intrinsic.Ldexp:
		return bySign(x)
	case intrinsic.Powi:
		if q.Known(call.Operand(1)).Zero.Bit(0) || x&apfloat.AnyNegative == 0 {
			return apfloat.AnyNaN | apfloat.AnyPositive
		}
	case intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum, intrinsic.MaximumNum:
		return classesOfMinMax(id, x, q.operandClasses(call, 1))
	}
	return apfloat.AnyClass
}

func classesOfMinMax(id intrinsic.ID, x, y apfloat.Class) apfloat.Class {
	spreadsNaN := id == intrinsic.Minimum || id == intrinsic.Maximum
	isMax := id == intrinsic.Maximum || id == intrinsic.MaxNum || id == intrinsic.MaximumNum
	if !isMax {
		x, y = negatedClasses(x), negatedClasses(y)
	}
	hasNaN := func(c apfloat.Class) bool { return c&apfloat.AnyNaN != 0 }
	classes := (x|y)&^apfloat.AnyNaN | when(hasNaN(x) && hasNaN(y) || spreadsNaN && hasNaN(x|y), apfloat.AnyNaN)
	for _, c := range [...]apfloat.Class{x, y} {
		if numbers := c &^ apfloat.AnyNaN; numbers != 0 && (spreadsNaN || !hasNaN(c)) {
			numbers |= when(numbers&apfloat.AnyZero != 0, apfloat.AnyZero) // either zero may beat the other
			classes &^= (numbers&-numbers - 1) &^ apfloat.AnyNaN
		}
	}
	if !isMax {
		return negatedClasses(classes)
	}
	return classes
}
