// The bits of an operand that the demanded bits of a result depend on.

package demanded

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// maxWalk is the greatest width at which bits and shift amounts are taken one by one.
const maxWalk = 128

func ofOperand(user *ir.Instr, i int, wanted apint.Int, q facts.Query) apint.Int {
	width := user.Operand(i).Type().Bits()
	switch op := user.Op(); op {
	case ir.Add, ir.Sub:
		return ofSum(user, wanted, q)
	case ir.Mul:
		return upToHighest(wanted)
	case ir.Shl, ir.LShr, ir.AShr:
		if i == 0 {
			return ofShifted(user, wanted, q)
		}
	case ir.And, ir.Or:
		return wanted.AndNot(decidedByOther(user, i, q))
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
		return ofArgument(user, i, wanted, q)
	}
	return apint.AllOnes(width)
}

func upToHighest(bits apint.Int) apint.Int { return apint.LowBits(bits.Width(), bits.ActiveBits()) }

// decidedByOther returns the bits of an "and" or an "or" that the other operand settles alone. Where
// each would, the second gets the credit, since one of them must stay.
func decidedByOther(user *ir.Instr, i int, q facts.Query) apint.Int {
	deciding := func(i int) apint.Int {
		known := q.Known(user.Operand(i))
		if user.Op() == ir.And {
			return known.Zero
		}
		return known.One
	}
	if i == 0 {
		return deciding(1)
	}
	return deciding(0).AndNot(deciding(1))
}

// ofSum follows carries down from each wanted bit, as far as a place where both operands are known
// to agree: there the carry out does not depend on the carry in.
func ofSum(user *ir.Instr, wanted apint.Int, q facts.Query) apint.Int {
	if wanted.IsMask() || wanted.Width() > maxWalk {
		return upToHighest(wanted)
	}
	x, y := q.Known(user.Operand(0)), q.Known(user.Operand(1))
	if user.Op() == ir.Sub {
		y = y.Not()
	}
	stops := x.Zero.And(y.Zero).Or(x.One.And(y.One))
	needed, carries := wanted, false
	for bit := wanted.ActiveBits() - 1; bit >= 0; bit-- {
		if carries {
			needed = needed.SetBit(bit)
		}
		carries = wanted.Bit(bit) || carries && !stops.Bit(bit)
	}
	return needed
}

func ofShifted(shift *ir.Instr, wanted apint.Int, q facts.Query) apint.Int {
	width, amount := wanted.Width(), q.Known(shift.Operand(1))
	least, most := amount.UMin().Limit(width-1), amount.UMax().Limit(width-1)
	if most-least > maxWalk {
		return apint.AllOnes(width)
	}
	needed := apint.Zero(width)
	for n := least; n <= most; n++ {
		if shift.Op() == ir.Shl {
			needed = needed.Or(wanted.LShr(n))
		} else {
			needed = needed.Or(wanted.Shl(n))
		}
	}
	// The bits that a flag makes promises about stay as they are.
	switch {
	case shift.Has(ir.NSW):
		needed = needed.Or(apint.HighBits(width, most+1))
	case shift.Has(ir.NUW):
		needed = needed.Or(apint.HighBits(width, most))
	case shift.Has(ir.Exact):
		needed = needed.Or(apint.LowBits(width, most))
	}
	if shift.Op() == ir.AShr && wanted.LeadingZeros() < most {
		needed = needed.SetBit(width - 1)
	}
	return needed
}

func ofArgument(call *ir.Instr, i int, wanted apint.Int, q facts.Query) apint.Int {
	width := call.Operand(i).Type().Bits()
	switch id := call.Intrinsic(); {
	case id == intrinsic.BSwap:
		return wanted.ByteSwap()
	case id == intrinsic.BitReverse:
		return wanted.BitReverse()
	case id == intrinsic.Ctlz && i == 0:
		return apint.HighBits(width, min(width, q.Known(call.Operand(0)).MaxLeadingZeros()+1))
	case id == intrinsic.Cttz && i == 0:
		return apint.LowBits(width, min(width, q.Known(call.Operand(0)).MaxTrailingZeros()+1))
	case id == intrinsic.UMin, id == intrinsic.UMax, id == intrinsic.SMin, id == intrinsic.SMax:
		return apint.HighBits(width, width-wanted.TrailingZeros()) // lower bits only break ties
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
