// The semantics of instructions on plain numbers, promises included.

package fold

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// Outcome says whether an operation on numbers has a value.
type Outcome uint8

// The outcomes.
const (
	Defined   Outcome = iota
	Poisoned          // the result is poison
	Undefined         // executing the operation is undefined behaviour
)

func poisonedIf(broken bool) Outcome {
	if broken {
		return Poisoned
	}
	return Defined
}

// IntBinary computes an integer binary operator.
func IntBinary(op ir.Opcode, flags ir.Flags, x, y apint.Int) (apint.Int, Outcome) {
	switch op {
	case ir.Add:
		return checked(flags, x, y, apint.Int.UAddOverflow, apint.Int.SAddOverflow)
	case ir.Sub:
		return checked(flags, x, y, apint.Int.USubOverflow, apint.Int.SSubOverflow)
	case ir.Mul:
		return checked(flags, x, y, apint.Int.UMulOverflow, apint.Int.SMulOverflow)
	case ir.And:
		return x.And(y), Defined
	case ir.Or:
		return x.Or(y), poisonedIf(flags.Has(ir.Disjoint) && x.Intersects(y))
	case ir.Xor:
		return x.Xor(y), Defined
	case ir.Shl, ir.LShr, ir.AShr:
		return shift(op, flags, x, y.Limit(x.Width()))
	}
	return divide(op, flags, x, y)
}

func checked(flags ir.Flags, x, y apint.Int, unsigned, signed func(x, y apint.Int) (apint.Int, bool)) (apint.Int, Outcome) {
	result, wraps := unsigned(x, y)
	broken := wraps && flags.Has(ir.NUW)
	if !broken && flags.Has(ir.NSW) {
		_, broken = signed(x, y)
	}
	return result, poisonedIf(broken)
}

func shift(op ir.Opcode, flags ir.Flags, x apint.Int, n int) (apint.Int, Outcome) {
	outcome := poisonedIf(n >= x.Width() || flags.Has(ir.Exact) && n > x.TrailingZeros() ||
		flags.Has(ir.NUW) && n > x.LeadingZeros() || flags.Has(ir.NSW) && n >= x.SignBits())
	switch op {
	case ir.Shl:
		return x.Shl(n), outcome
	case ir.LShr:
		return x.LShr(n), outcome
	}
	return x.AShr(n), outcome
}

func divide(op ir.Opcode, flags ir.Flags, x, y apint.Int) (apint.Int, Outcome) {
	if y.IsZero() || (op == ir.SDiv || op == ir.SRem) && x.IsSignedMin() && y.IsAllOnes() {
		return x, Undefined
	}
	switch op {
	case ir.UDiv:
		return x.UDiv(y), poisonedIf(flags.Has(ir.Exact) && !x.URem(y).IsZero())
	case ir.SDiv:
		return x.SDiv(y), poisonedIf(flags.Has(ir.Exact) && !x.SRem(y).IsZero())
	case ir.URem:
		return x.URem(y), Defined
	}
	return x.SRem(y), Defined
}

// IntCast computes trunc, zext or sext.
func IntCast(op ir.Opcode, flags ir.Flags, x apint.Int, width int) (apint.Int, Outcome) {
	if op == ir.SExt {
		return x.SExt(width), Defined
	}
	return x.ZExt(width), poisonedIf(flags.Has(ir.NonNeg) && x.IsNegative() ||
		flags.Has(ir.NUW) && x.ActiveBits() > width || flags.Has(ir.NSW) && x.SignificantBits() > width)
}

// Pred returns an icmp predicate in the form that ranges and known bits take.
func Pred(p ir.Predicate) apint.Pred { return apint.Pred(p - ir.EQ) }

// IntCompare computes icmp.
func IntCompare(p ir.Predicate, flags ir.Flags, x, y apint.Int) (bool, Outcome) {
	return Pred(p).Holds(x, y), poisonedIf(flags.Has(ir.SameSign) && x.IsNegative() != y.IsNegative())
}

// FastMathOutcome says whether the operands and the result of an operation keep its nnan and ninf promises.
func FastMathOutcome(flags ir.Flags, values ...apfloat.Float) Outcome {
	for _, x := range values {
		if flags.Has(ir.NoNaNs) && x.IsNaN() || flags.Has(ir.NoInfs) && x.IsInf() {
			return Poisoned
		}
	}
	return Defined
}

// FloatBinary computes a floating-point binary operator.
func FloatBinary(op ir.Opcode, flags ir.Flags, x, y apfloat.Float) (apfloat.Float, Outcome) {
	var result apfloat.Float
	switch op {
	case ir.FAdd:
		result = x.Add(y)
	case ir.FSub:
		result = x.Sub(y)
	case ir.FMul:
		result = x.Mul(y)
	case ir.FDiv:
		result = x.Div(y)
	default:
		result = x.Rem(y)
	}
	return result, FastMathOutcome(flags, x, y, result)
}

// FloatCompare computes fcmp.
func FloatCompare(p ir.Predicate, flags ir.Flags, x, y apfloat.Float) (bool, Outcome) {
	return apfloat.Order(p)&x.Compare(y) != 0, FastMathOutcome(flags, x, y)
}

// FloatCast computes fptrunc or fpext.
func FloatCast(flags ir.Flags, x apfloat.Float, to apfloat.Format) (apfloat.Float, Outcome) {
	result, _ := x.Quiet().Convert(to)
	return result, FastMathOutcome(flags, x, result)
}

// FloatToInt computes fptoui or fptosi.
func FloatToInt(op ir.Opcode, x apfloat.Float, width int) (apint.Int, Outcome) {
	result, fits := x.ToInt(width, op == ir.FPToSI)
	return result, poisonedIf(!fits)
}

// IntToFloat computes uitofp or sitofp.
func IntToFloat(op ir.Opcode, flags ir.Flags, x apint.Int, to apfloat.Format) (apfloat.Float, Outcome) {
	result, _ := apfloat.FromInt(to, x, op == ir.SIToFP)
	return result, poisonedIf(flags.Has(ir.NonNeg) && x.IsNegative())
}

// intResult makes a constant of a result. Undefined behaviour may be replaced by anything, so it is poison too.
func intResult(t *ir.Type, x apint.Int, outcome Outcome) ir.Constant {
	if outcome != Defined {
		return ir.Poison(t)
	}
	return ir.ConstAP(t, x)
}

// asFloat returns the value of a scalar floating-point constant.
func asFloat(c ir.Constant) (apfloat.Float, bool) {
	x, ok := ir.AsFloatOrSplat(c)
	return x, ok && !c.Type().IsVector()
}
