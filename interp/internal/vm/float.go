// The general path for floats: instructions, intrinsics and math.h.

package vm

import (
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/interp/internal/libc"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// licences are the fast-math flags that allow another result, as opposed to making poison.
const licences = ir.FastMath &^ ir.PoisonFlags

func (m *Machine) evaluateFloat(s *operation, args [3]apint.Int) (apint.Int, fold.Outcome) {
	if s.flags&licences != 0 {
		m.Choices |= monitor.Rounding
	}
	floats := make([]apfloat.Float, 0, 4)
	for i, t := range s.operands {
		if t.IsFloat() {
			floats = append(floats, m.flushInput(s, apfloat.FromBits(t.Format(), args[i]), t))
		}
	}
	if !fitsHardware(s.operands[0]) {
		m.Charge(100)
	}
	if !s.result.IsFloat() {
		return m.floatToInteger(s, floats, args[1])
	}
	var result apfloat.Float
	var outcome fold.Outcome
	switch {
	case s.op == ir.SIToFP || s.op == ir.UIToFP:
		result, outcome = fold.IntToFloat(s.op, s.flags, args[0], s.result.Format())
	case s.op.IsCast():
		result, outcome = fold.FloatCast(s.flags, floats[0], s.result.Format())
	case s.op.IsBinary():
		result, outcome = fold.FloatBinary(s.op, s.flags, floats[0], floats[1])
	default:
		result = m.floatFunction(s, floats, args[1])
		outcome = fold.FastMathOutcome(s.flags, append(floats, result)...)
	}
	if result.IsNaN() && s.op != ir.FNeg && s.math != "fabs" && s.math != "copysign" {
		m.Choices |= monitor.NaN
	}
	return m.flushOutput(s, result).Bits(), outcome
}

// noteRounding makes llvm.fmuladd a choice, unless its product is exact: then it is the same whether fused or not.
func (d *decoder) noteRounding(x, y operand) {
	account, t := d.Monitor, x.t.Scalar()
	if !fitsHardware(t) {
		return // the general path takes it for one
	}
	width, lanes := uint8(bitsOf(t)), register(lanesOf(x.t))
	d.rare(func(regs []Cell) {
		for i := register(0); i < lanes && account.Choices&monitor.Rounding == 0; i++ {
			a, b := toHardware(regs[x.at+i].Bits, width), toHardware(regs[y.at+i].Bits, width)
			product := float64(a * b)
			isExact := math.Abs(product) > 0x1p-900 && math.FMA(a, b, -product) == 0 && (width == 64 || float64(float32(product)) == product)
			if !isExact && a != 0 && b != 0 {
				account.Choices |= monitor.Rounding
			}
		}
	})
}

func (m *Machine) floatToInteger(s *operation, floats []apfloat.Float, second apint.Int) (apint.Int, fold.Outcome) {
	x, width := floats[0], bitsOf(s.result)
	switch {
	case s.op == ir.FCmp:
		holds, outcome := fold.FloatCompare(s.predicate, s.flags, x, floats[1])
		return apint.FromBool(holds), outcome
	case s.op.IsCast():
		return fold.FloatToInt(s.op, x, width)
	case s.id == intrinsic.IsFPClass:
		return apint.FromBool(x.Class()&apfloat.Class(second.Uint64()) != 0), fold.Defined
	case s.id == intrinsic.FPToSISat || s.id == intrinsic.FPToUISat:
		nearest, _ := x.ToInt(width, s.id == intrinsic.FPToSISat)
		return nearest, fold.Defined
	case s.id == intrinsic.Frexp:
		_, exponent := x.Frexp()
		return apint.NewSigned(width, int64(exponent)), fold.Defined
	}
	rounded, _ := fold.Math(strings.TrimLeft(s.math, "l"), x) // lround, llrint and their like
	result, fits := rounded.ToInt(width, true)
	if !fits {
		m.Choices |= monitor.Unspecified
	}
	return result, fold.Defined
}

func (m *Machine) floatFunction(s *operation, floats []apfloat.Float, integer apint.Int) apfloat.Float {
	x := floats[0]
	switch {
	case s.op == ir.FNeg:
		return x.Neg()
	case s.id == intrinsic.Canonicalize:
		return x.Quiet()
	case s.id == intrinsic.FMulAdd: // not fused, as on x86-64
		m.Choices |= monitor.Rounding
		return x.Mul(floats[1]).Add(floats[2])
	case s.id == intrinsic.Frexp:
		fraction, _ := x.Frexp()
		return fraction
	case s.id == intrinsic.Powi:
		m.Choices |= monitor.Rounding
		return apfloat.FromFloat64(x.Format(), math.Pow(x.Float64(), float64(integer.Int64())))
	case s.math == "ldexp" || s.math == "scalbn":
		return x.Scale(int(max(min(integer.Int64(), 1<<20), -1<<20)))
	case (s.math == "fmin" || s.math == "fmax") && (slices.ContainsFunc(floats, apfloat.Float.IsSignaling) || x.IsZero() && x == floats[1].Neg()):
		m.Choices |= monitor.Unspecified
	}
	return libc.Math(m.Monitor, s.math, floats)
}

// mathName returns the function of math.h that an intrinsic mirrors, or "".
func mathName(id intrinsic.ID) string {
	name := strings.TrimPrefix(id.Name(), "llvm.")
	switch id {
	case intrinsic.MinNum, intrinsic.MaxNum:
		return "f" + strings.TrimSuffix(name, "num")
	case intrinsic.Minimum, intrinsic.Maximum:
		return "f" + name
	case intrinsic.MinimumNum, intrinsic.MaximumNum:
		return "f" + strings.TrimSuffix(name, "num") + "_num"
	}
	if libc.MathSignature(name) == "" {
		return ""
	}
	return name
}

// mathOperation returns what a declaration from math.h does, or nil if it is not one that maps numbers to a number.
func mathOperation(f *ir.Function) *operation {
	t := f.ValueType()
	signature := ""
	for _, each := range append([]*ir.Type{t.Result()}, t.Params()...) {
		switch {
		case each.IsFloat() && len(t.Params()) > 0 && each == t.Params()[0]:
			signature += "f"
		case each.IsInt():
			signature += "i"
		default:
			return nil
		}
	}
	for _, suffix := range []string{"", "f", "l"} {
		if name, ok := strings.CutSuffix(f.Name(), suffix); ok && libc.MathSignature(name) == signature {
			return &operation{op: ir.Call, math: name, operands: t.Params(), result: t.Result()}
		}
	}
	return nil
}
