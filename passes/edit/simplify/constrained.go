// The constrained intrinsics, which may have to honour a rounding mode and raise exceptions.

package simplify

import (
	"math/big"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// environment is what a constrained intrinsic assumes.
type environment struct {
	rounding   string // such as round.tonearest; empty if the operation does not round
	exceptions string
}

func environmentOf(args []ir.Value) (operands []ir.Value, env environment, predicate string) {
	for _, arg := range args {
		md, ok := arg.(*ir.MetadataValue)
		if !ok {
			operands = append(operands, arg)
			continue
		}
		switch text, _ := md.Metadata().(ir.MDString); {
		case strings.HasPrefix(string(text), "round."):
			env.rounding = string(text)
		case strings.HasPrefix(string(text), "fpexcept."):
			env.exceptions = string(text)
		default:
			predicate = string(text)
		}
	}
	return operands, env, predicate
}

func (env environment) ignoresExceptions() bool { return env.exceptions == "fpexcept.ignore" }
func (env environment) isStrict() bool          { return env.exceptions == "fpexcept.strict" }
func (env environment) roundsToNearest() bool   { return env.rounding == "round.tonearest" }
func (env environment) isDefault() bool         { return env.ignoresExceptions() && env.roundsToNearest() }
func (env environment) mayRoundDown() bool {
	return env.rounding == "round.downward" || env.rounding == "round.dynamic"
}

// plainOpcode is the instruction that a constrained intrinsic stands for, or NoOp.
func plainOpcode(id intrinsic.ID) ir.Opcode {
	switch id {
	case intrinsic.ExperimentalConstrainedFAdd:
		return ir.FAdd
	case intrinsic.ExperimentalConstrainedFSub:
		return ir.FSub
	case intrinsic.ExperimentalConstrainedFMul:
		return ir.FMul
	case intrinsic.ExperimentalConstrainedFDiv:
		return ir.FDiv
	case intrinsic.ExperimentalConstrainedFRem:
		return ir.FRem
	}
	return ir.NoOp
}

func (s simplifier) constrained(call *ir.Instr, args []ir.Value) Result {
	name, isConstrained := strings.CutPrefix(call.Intrinsic().Name(), "llvm.experimental.constrained.")
	if !isConstrained {
		return Result{}
	}
	operands, env, predicate := environmentOf(args)
	switch op := plainOpcode(call.Intrinsic()); {
	case op != ir.NoOp && env.isDefault():
		return s.floatBinary(op, call.Flags(), operands[0], operands[1])
	case op != ir.NoOp || name == "fma" || name == "fmuladd":
		return s.constrainedArithmetic(op, call.Flags(), env, operands)
	case name == "ldexp":
		return s.ldexp(operands[0], operands[1], true)
	case name == "fcmp" || name == "fcmps":
		p, named := ir.PredicateNamed(ir.FCmp, predicate)
		x, y, ok := floatPair(operands)
		if raises := x.IsSignaling() || y.IsSignaling() || name == "fcmps" && (x.IsNaN() || y.IsNaN()); named && ok && !(raises && env.isStrict()) {
			return s.floatCompare(p, 0, operands[0], operands[1])
		}
		return Result{}
	case s.mayReadAsZero(operands[0]):
		return Result{}
	}
	return constrainedRounding(call.Type(), name, env, operands[0])
}

// constrainedArithmetic handles a binary operator or, for NoOp, a fused multiply-add.
func (s simplifier) constrainedArithmetic(op ir.Opcode, flags ir.Flags, env environment, operands []ir.Value) Result {
	if result := foldConstrained(op, env, operands); result.Value != nil {
		return result
	}
	s.keepsUndef = s.keepsUndef || !env.isDefault() && flags&(ir.NoNaNs|ir.NoInfs) == 0
	if result := s.specialOperand(flags, operands...); result.Value != nil && (!env.isStrict() || ir.IsPoison(result.Value)) {
		return result
	}
	if op != ir.FAdd && op != ir.FSub {
		return Result{}
	}
	x, y := operands[0], operands[1]
	if negation := ir.AsOp(y, ir.FNeg); negation != nil && op == ir.FSub {
		return s.constrainedZero(ir.FAdd, flags, env, negation.Operand(0), x) // 0 - (-y) is y + 0
	}
	return s.constrainedZero(op, flags, env, x, y)
}

func floatPair(operands []ir.Value) (x, y apfloat.Float, ok bool) {
	x, first := ir.AsFloatOrSplat(operands[0])
	y, second := ir.AsFloatOrSplat(operands[1])
	return x, y, first && second
}

// constrainedZero drops an added zero, where no signalling NaN and no rounding mode can tell.
func (s simplifier) constrainedZero(op ir.Opcode, flags ir.Flags, env environment, x, zero ir.Value) Result {
	f, ok := floatOrSplat(zero)
	mayRaise := !env.ignoresExceptions() && !flags.Has(ir.NoNaNs)
	if !ok || !f.IsZero() || mayRaise || s.mayReadAsZero(x) {
		return Result{}
	}
	addsNegativeZero := f.IsNegative() == (op == ir.FAdd)
	if flags.Has(ir.NoSignedZeros) || addsNegativeZero && !env.mayRoundDown() || !addsNegativeZero && s.q.FloatIsNever(x, apfloat.NegZero) {
		return by(x, "constrained-add-zero", "Adding this zero changes nothing, in any rounding mode that may be in force.")
	}
	return Result{}
}

// foldConstrained folds constants, if the rounding mode is known or cannot matter, and no exception must be raised.
func foldConstrained(op ir.Opcode, env environment, operands []ir.Value) Result {
	var numbers []apfloat.Float
	for _, operand := range operands {
		f, ok := ir.AsFloatOrSplat(operand)
		if !ok || !f.Format().IsIEEE() || f.Format().Bits() > 64 || f.IsSubnormal() {
			return Result{}
		}
		numbers = append(numbers, f)
	}
	var result apfloat.Float
	if op == ir.NoOp {
		result = numbers[0].FMA(numbers[1], numbers[2])
	} else {
		result, _ = fold.FloatBinary(op, 0, numbers[0], numbers[1])
	}
	isQuiet := slices.ContainsFunc(numbers, apfloat.Float.IsNaN) && !slices.ContainsFunc(numbers, apfloat.Float.IsSignaling)
	switch {
	case result.IsSubnormal(), result.IsZero() && env.mayRoundDown() && op != ir.FMul && op != ir.FDiv:
		return Result{}
	case isQuiet, isExact(op, numbers, result), !env.isStrict() && (env.roundsToNearest() || result.IsNaN() && env.rounding != "round.dynamic"):
		return folded(ir.ConstFloat(operands[0].Type(), result))
	}
	return Result{}
}

// isExact reports whether an operation, or else a fused multiply-add, gave a result without raising any exception.
func isExact(op ir.Opcode, operands []apfloat.Float, result apfloat.Float) bool {
	if slices.ContainsFunc(operands, apfloat.Float.IsInf) || !result.IsFinite() {
		return !result.IsNaN() && slices.ContainsFunc(operands, apfloat.Float.IsInf)
	}
	rational := func(f apfloat.Float) *big.Rat { return new(big.Rat).SetFloat64(f.Float64()) }
	x, y := rational(operands[0]), rational(operands[1])
	switch op {
	case ir.FAdd:
		x.Add(x, y)
	case ir.FSub:
		x.Sub(x, y)
	case ir.FMul:
		x.Mul(x, y)
	case ir.FDiv:
		x.Quo(x, y)
	case ir.FRem:
		return true
	default:
		x.Add(x.Mul(x, y), rational(operands[2]))
	}
	return x.Cmp(rational(result)) == 0
}

// constrainedRounding folds the rounding of a constant to a whole number.
func constrainedRounding(t *ir.Type, name string, env environment, operand ir.Value) Result {
	x, ok := ir.AsFloatOrSplat(operand)
	if !ok || x.IsSignaling() && env.isStrict() {
		return Result{}
	}
	switch name {
	case "floor", "ceil", "trunc", "round", "roundeven":
	case "rint", "nearbyint":
		if name == "rint" && env.isStrict() && x.IsFinite() && !x.IsInteger() {
			return Result{} // it must raise the inexact exception
		}
		name = map[string]string{
			"round.tonearest": "roundeven", "round.tonearestaway": "round", "round.downward": "floor", "round.upward": "ceil", "round.towardzero": "trunc",
		}[env.rounding]
	default:
		return Result{}
	}
	if id := intrinsic.Lookup("llvm." + name); id != intrinsic.None {
		return folded(fold.Intrinsic(id, t, operand.(ir.Constant)))
	}
	return Result{}
}
