// Arithmetic that is cheaper, narrower or safer on the values that can really occur.

package correlated

import (
	"math/bits"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
)

// addPromises sets the flags that the ranges of the operands prove.
func (p *propagator) addPromises(in *ir.Instr) {
	var proven ir.Flags
	switch op := in.Op(); {
	case in.Has(ir.NUW | ir.NSW), in.Has(ir.NonNeg):
	case op == ir.Add, op == ir.Sub, op == ir.Mul, op == ir.Shl:
		proven = facts.ProvenNoWrap(op, p.operand(in, 0), p.operand(in, 1))
	case op == ir.Trunc:
		proven = edit.TruncPromises(p.operand(in, 0), in.Type().Bits())
	case (op == ir.ZExt || op == ir.UIToFP) && p.operand(in, 0).IsNonNegative():
		proven = ir.NonNeg
	}
	if proven &^= in.Flags(); proven != 0 {
		p.Did(in, "%v is now %v: the ranges of its operands prove it", in, proven)
		in.AddFlags(proven)
	}
}

func (p *propagator) dropSign(in *ir.Instr) {
	x := p.operand(in, 0)
	if in.Op() == ir.AShr && apint.Between(apint.AllOnes(x.Width()), apint.Zero(x.Width())).ContainsRange(x) {
		p.Did(in, "%v is %v: that is 0 or -1, which the shift does not change", in, in.Operand(0))
		in.ReplaceWith(in.Operand(0))
	} else if x.IsNonNegative() {
		p.Did(in, "%v is now unsigned: %v is not negative here", in, in.Operand(0))
		edit.MakeUnsigned(in)
	}
}

func (p *propagator) dropMask(and *ir.Instr) {
	if mask, ok := ir.AsIntOrSplat(and.Operand(1)); ok && mask.IsMask() && p.operand(and, 0).UMax().ULE(mask) {
		p.Did(and, "%v is %v: the mask clears no bit that can be set", and, and.Operand(0))
		and.ReplaceWith(and.Operand(0))
	}
}

// divisor is the range of a division's second operand. An undef there may be zero, which is
// undefined behaviour, so it can be left out.
func (p *propagator) divisor(in *ir.Instr) apint.Range {
	return p.ranges.AtUse(in.OperandUse(1)).RangeChoosingUndef(in.Type().Bits())
}

func (p *propagator) simplifySignedDivision(in *ir.Instr) {
	x, y := p.operand(in, 0), p.divisor(in)
	quotient, isKnown := x.SDiv(y).Single()
	switch {
	case in.Op() == ir.SDiv && isKnown:
		p.Did(in, "%v is always %v here", in, quotient)
		in.ReplaceWith(ir.ConstAP(in.Type(), quotient))
	case in.Op() == ir.SRem && x.Abs(false).Always(apint.ULT, y.Abs(false)):
		p.Did(in, "%v is %v, which is nearer to zero than the divisor", in, in.Operand(0))
		in.ReplaceWith(in.Operand(0))
	case hasOneSign(x) && hasOneSign(y):
		p.divideMagnitudes(in, !x.IsNonNegative(), !y.IsNonNegative())
	default:
		width := max(x.SignificantBits(), y.SignificantBits())
		if width > 0 && y.Contains(apint.AllOnes(y.Width())) && x.Contains(apint.SignedMin(width).SExt(x.Width())) {
			width++ // or that pair would overflow
		}
		p.narrowDivision(in, width, ir.SExt)
	}
}

func hasOneSign(r apint.Range) bool { return r.IsNonNegative() || !r.SMax().IsPositive() }

// divideMagnitudes makes a signed division unsigned, by negating the operands that are not positive.
func (p *propagator) divideMagnitudes(in *ir.Instr, negateX, negateY bool) {
	p.Did(in, "%v is now unsigned: the signs of its operands are known", in)
	b := edit.Before(in)
	negatedIf := func(negate bool, v ir.Value, suffix string) ir.Value {
		if !negate {
			return v
		}
		return b.Add(ir.NewBinary(ir.Sub, ir.Zero(v.Type()), v), edit.Suffixed(v, suffix))
	}
	x, y := negatedIf(negateX, in.Operand(0), ".nonneg"), negatedIf(negateY, in.Operand(1), ".nonneg")
	op, negative := ir.URem, negateX
	if in.Op() == ir.SDiv {
		op, negative = ir.UDiv, negateX != negateY
	}
	unsigned := b.Add(ir.NewBinary(op, x, y).AddFlags(in.Flags()), in.Name())
	in.ReplaceWith(negatedIf(negative, unsigned, ".neg"))
	p.simplifyUnsignedDivision(unsigned)
}

func (p *propagator) simplifyUnsignedDivision(in *ir.Instr) {
	x, y := p.operand(in, 0), p.divisor(in)
	switch {
	case x.Always(apint.ULT, y):
		p.Did(in, "%v needs no division: %v is less than the divisor", in, in.Operand(0))
		if in.Op() == ir.URem {
			in.ReplaceWith(in.Operand(0))
		} else {
			in.ReplaceWith(ir.Zero(in.Type()))
		}
	case x.Always(apint.ULT, y.UAddSat(y)) || y.IsNegative():
		p.Did(in, "%v needs no division: the divisor goes into %v at most once", in, in.Operand(0))
		result := divideAtMostOnce(in, x.Always(apint.UGE, y))
		if fresh := ir.AsInstr(result); fresh != nil {
			fresh.TakeName(in)
		}
		in.ReplaceWith(result)
	default:
		p.narrowDivision(in, max(x.ActiveBits(), y.ActiveBits()), ir.ZExt)
	}
}

// divideAtMostOnce computes a udiv or urem whose quotient is 0 or 1, or is known to be 1.
func divideAtMostOnce(in *ir.Instr, isOne bool) ir.Value {
	b, x, y := edit.Before(in), in.Operand(0), in.Operand(1)
	switch {
	case isOne && in.Op() == ir.UDiv:
		return ir.ConstInt(in.Type(), 1)
	case isOne:
		return b.Binary(ir.Sub, ir.NUW, x, y, "")
	case in.Op() == ir.UDiv:
		return b.Cast(ir.ZExt, b.Compare(ir.UGE, x, y, edit.Suffixed(in, ".cmp")), in.Type(), "")
	}
	// Each operand is now read twice, and must be the same both times.
	frozen := func(v ir.Value) ir.Value {
		if (facts.Query{}).NotUndef(v) {
			return v
		}
		return b.Add(ir.NewUnary(ir.Freeze, v), edit.Suffixed(v, ".frozen"))
	}
	x, y = frozen(x), frozen(y)
	reduced := b.Binary(ir.Sub, ir.NUW, x, y, edit.Suffixed(in, ".urem"))
	return b.Select(b.Compare(ir.ULT, x, y, edit.Suffixed(in, ".cmp")), x, reduced, "")
}

// narrowDivision divides in the narrowest usual type that has so many bits.
func (p *propagator) narrowDivision(in *ir.Instr, needed int, extend ir.Opcode) {
	width := 1 << bits.Len(uint(max(needed, 8)-1))
	if width >= in.Type().Bits() {
		return
	}
	p.Did(in, "%v now divides in %v bits, which hold both operands", in, width)
	b, narrow := edit.Before(in), in.Type().WithScalar(in.Type().Context().Int(width))
	x := b.Cast(ir.Trunc, in.Operand(0), narrow, edit.Suffixed(in, ".lhs.trunc"))
	y := b.Cast(ir.Trunc, in.Operand(1), narrow, edit.Suffixed(in, ".rhs.trunc"))
	in.ReplaceWith(b.Cast(extend, b.Binary(in.Op(), in.Flags(), x, y, in.Name()), in.Type(), edit.Suffixed(in, "."+extend.String())))
}
