// The one table of what each operation needs of its operands, for this analysis and for instcombine.

package demanded

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// maxWalk is the greatest width at which bits and shift amounts are taken one by one.
const maxWalk = 128

// Operands gives the known bits of an instruction's operand. The more it knows, the fewer bits are needed.
type Operands func(i int) apint.Known

// OfOperand returns the bits of an integer operand on which the wanted bits of the result depend.
// Flags are not counted: see [Promised].
func OfOperand(user *ir.Instr, i int, wanted apint.Int, known Operands) apint.Int {
	width := user.Operand(i).Type().Bits()
	switch op := user.Op(); op {
	case ir.Add, ir.Sub:
		return ofSum(user, wanted, known)
	case ir.Mul:
		return upToHighest(wanted)
	case ir.UDiv, ir.SRem:
		if _, divisor, ok := ir.WithConstant(user, op); ok && i == 0 && !divisor.IsZero() {
			return ofDividend(op, divisor)
		}
	case ir.Shl, ir.LShr, ir.AShr:
		if i == 0 {
			return ofShifted(user, wanted, known)
		}
	case ir.And, ir.Or:
		return wanted.AndNot(decidedByOther(user, i, known))
	case ir.Xor, ir.Phi, ir.ShuffleVector, ir.Trunc, ir.ZExt:
		return wanted.ZExt(width)
	case ir.SExt:
		if wanted.ActiveBits() > width {
			return wanted.Trunc(width).SetBit(width - 1)
		}
		return wanted.Trunc(width)
	case ir.Select:
		if i > 0 {
			return wanted
		}
	case ir.ExtractElement, ir.InsertElement:
		if i < user.NumOperands()-1 {
			return wanted
		}
	case ir.Call:
		return ofArgument(user, i, wanted, known)
	}
	return apint.AllOnes(width)
}

func upToHighest(bits apint.Int) apint.Int { return apint.LowBits(bits.Width(), bits.ActiveBits()) }

func fromLowest(bits apint.Int) apint.Int {
	return apint.HighBits(bits.Width(), bits.Width()-bits.TrailingZeros())
}

// decidedByOther returns the bits of an "and" or an "or" that the other operand settles alone. Where
// each would, the second gets the credit, since one of them must stay.
func decidedByOther(user *ir.Instr, i int, known Operands) apint.Int {
	deciding := func(i int) apint.Int {
		if user.Op() == ir.And {
			return known(i).Zero
		}
		return known(i).One
	}
	if i == 0 {
		return deciding(1)
	}
	return deciding(0).AndNot(deciding(1))
}

// ofSum follows carries down from each wanted bit, as far as a place where both operands are known
// to agree: there the carry out does not depend on the carry in.
func ofSum(user *ir.Instr, wanted apint.Int, known Operands) apint.Int {
	if wanted.IsMask() || wanted.Width() > maxWalk {
		return upToHighest(wanted)
	}
	x, y := known(0), known(1)
	if user.Op() == ir.Sub {
		y = y.Not()
	}
	stops := x.Zero.And(y.Zero).Or(x.One.And(y.One))
	if stops.IsZero() {
		return upToHighest(wanted)
	}
	needed, carries := wanted, false
	for bit := wanted.ActiveBits() - 1; bit >= 0; bit-- {
		if carries {
			needed = needed.SetBit(bit)
		}
		carries = wanted.Bit(bit) || (carries && !stops.Bit(bit))
	}
	return needed
}

func ofDividend(op ir.Opcode, divisor apint.Int) apint.Int {
	width := divisor.Width()
	switch {
	case op == ir.UDiv:
		return fromLowest(divisor)
	case divisor.IsPowerOf2() && !divisor.IsAllOnes():
		return divisor.Dec().SetBit(width - 1)
	}
	return apint.AllOnes(width)
}

func ofShifted(shift *ir.Instr, wanted apint.Int, known Operands) apint.Int {
	width, amount := wanted.Width(), known(1)
	least, most := amount.UMin().Limit(width-1), amount.UMax().Limit(width-1)
	if anyAmount := least == 0 && most == width-1; anyAmount || most-least > maxWalk {
		if shift.Op() == ir.Shl {
			return upToHighest(wanted)
		}
		return fromLowest(wanted)
	}
	needed := apint.Zero(width)
	for n := least; n <= most; n++ {
		if shift.Op() == ir.Shl {
			needed = needed.Or(wanted.LShr(n))
		} else {
			needed = needed.Or(wanted.Shl(n))
		}
	}
	if shift.Op() == ir.AShr && wanted.LeadingZeros() < most {
		needed = needed.SetBit(width - 1)
	}
	return needed
}

// Promised returns the bits of a shifted value that the shift's flags make promises about. Whoever
// leaves them alone may keep the flags.
func Promised(shift *ir.Instr, amount apint.Known) apint.Int {
	width := amount.Width()
	most := amount.UMax().Limit(width - 1)
	switch {
	case shift.Has(ir.NSW):
		return apint.HighBits(width, most+1)
	case shift.Has(ir.NUW):
		return apint.HighBits(width, most)
	case shift.Has(ir.Exact):
		return apint.LowBits(width, most)
	}
	return apint.Zero(width)
}

func ofArgument(call *ir.Instr, i int, wanted apint.Int, known Operands) apint.Int {
	width := call.Operand(i).Type().Bits()
	switch id := call.Intrinsic(); {
	case id == intrinsic.BSwap:
		return wanted.ByteSwap()
	case id == intrinsic.BitReverse:
		return wanted.BitReverse()
	case id == intrinsic.Ctlz && i == 0:
		return apint.HighBits(width, min(width, known(0).MaxLeadingZeros()+1))
	case id == intrinsic.Cttz && i == 0:
		return apint.LowBits(width, min(width, known(0).MaxTrailingZeros()+1))
	case id == intrinsic.UMin, id == intrinsic.UMax, id == intrinsic.SMin, id == intrinsic.SMax:
		return fromLowest(wanted) // lower bits only break ties
	case id == intrinsic.FShl, id == intrinsic.FShr:
		switch left, isConstant := facts.FunnelAmount(call); {
		case i == 2 && width&(width-1) == 0:
			return apint.New(width, uint64(width-1))
		case i == 0 && isConstant:
			return wanted.LShr(left)
		case i == 1 && isConstant:
			return wanted.Shl(width - left)
		}
	}
	return apint.AllOnes(width)
}
