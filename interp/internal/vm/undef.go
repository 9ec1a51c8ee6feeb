// Operations on values with undef bits. The bits of the result that they could affect are undef too, and the
// rest have values: so a bit-field can be set and read in memory that was never initialized.

package vm

import (
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (n Number) known() apint.Known { return apint.Known{Zero: n.Bits.Or(n.Undef).Not(), One: n.Bits} }

func (m *Machine) computeWithUndef(s *operation, result []Cell, args [3]Number, flaw Cell) {
	if amount := args[1].Bits; s.op.IsShift() && amount.Limit(amount.Width()) == amount.Width() {
		spread(result, m.poisonOf(s, args[0].Bits, amount))
		return
	}
	k, exact := exactlyKnown(s, args)
	if !exact {
		k = roughlyKnown(s, args)
	}
	if !exact || s.flags != 0 { // the promises are taken to be kept, which some values of the bits might not
		m.Choices |= monitor.Undef
	}
	SetPartly(result, k.One, k.Mask().Not(), flaw.Tag)
}

// exactlyKnown computes the operations that only mask and move bits.
func exactlyKnown(s *operation, args [3]Number) (k apint.Known, ok bool) {
	x, y, width := args[0], args[1], bitsOf(s.result)
	var move func(x, y apint.Int) apint.Int
	switch {
	case s.op == ir.And:
		return x.known().And(y.known()), true
	case s.op == ir.Or:
		return x.known().Or(y.known()), true
	case s.op == ir.Xor:
		return x.known().Xor(y.known()), true
	case s.op == ir.SExt:
		return x.known().SExt(width), !x.Undef.IsNegative()
	case s.op == ir.ZExt || s.op == ir.Trunc || s.op == ir.PtrToInt || s.op == ir.IntToPtr:
		return x.known().ZExt(width), true
	case s.op.IsShift() && y.Undef.IsZero():
		move = func(x, _ apint.Int) apint.Int {
			shifted, _ := fold.IntBinary(s.op, 0, x, y.Bits)
			return shifted
		}
	case s.id == intrinsic.BSwap || s.id == intrinsic.BitReverse || (s.id == intrinsic.FShl || s.id == intrinsic.FShr) && args[2].Undef.IsZero():
		move = func(x, y apint.Int) apint.Int {
			moved, _, _ := fold.IntIntrinsic(s.id, width, x, y, args[2].Bits)
			return moved
		}
	default:
		return k, false
	}
	return Number{Bits: move(x.Bits, y.Bits), Undef: move(x.Undef, y.Undef)}.known(), true
}

// roughlyKnown finds bits of a result that are the same whatever the undef bits are.
func roughlyKnown(s *operation, args [3]Number) apint.Known {
	x, y := args[0].known(), args[min(1, len(s.operands)-1)].known()
	switch s.op {
	case ir.SExt:
		return x.SExt(bitsOf(s.result))
	case ir.Add:
		return x.Add(y, 0)
	case ir.Sub:
		return x.Sub(y, 0)
	case ir.Mul:
		return x.Mul(y, 0)
	case ir.UDiv:
		return x.UDiv(y, false)
	case ir.SDiv:
		return x.SDiv(y, false)
	case ir.URem:
		return x.URem(y)
	case ir.SRem:
		return x.SRem(y)
	case ir.Shl:
		return x.Shl(y, 0)
	case ir.LShr:
		return x.LShr(y, false)
	case ir.AShr:
		return x.AShr(y, false)
	case ir.ICmp:
		if holds, decided := x.Compare(fold.Pred(s.predicate), y); decided {
			return apint.KnownConstant(apint.FromBool(holds))
		}
	}
	switch s.id {
	case intrinsic.SMin:
		return x.SMinWith(y)
	case intrinsic.SMax:
		return x.SMaxWith(y)
	case intrinsic.UMin:
		return x.UMinWith(y)
	case intrinsic.UMax:
		return x.UMaxWith(y)
	case intrinsic.Ctpop:
		return x.PopCount()
	}
	return apint.Unknown(bitsOf(s.result))
}

// selectUnsure is select for a condition that has no value.
func (m *Machine) selectUnsure(condition, x, y Cell) Cell {
	if condition.IsPoison() {
		return Cell{Undef: ^uint64(0), Tag: condition.Tag}
	}
	m.Choices |= monitor.Undef
	if x == y || y.IsPoison() {
		return x
	} else if x.IsPoison() {
		return y
	}
	undef := x.Undef | y.Undef | (x.Bits ^ y.Bits)
	if undef == 0 {
		return x
	}
	return Cell{Bits: x.Bits &^ undef, Undef: undef, Tag: condition.Tag}
}

// freeze picks zero for the bits that have no value, unless they are supplied.
func (m *Machine) freeze(in *ir.Instr, result, value []Cell) {
	var supplied []Cell
	if m.config.Supply != nil {
		supplied = m.config.Supply(in, [][]Cell{value})
	}
	for i, c := range value {
		if c.Undef != 0 {
			m.Choices |= monitor.Freeze
			picked := c.Bits
			if supplied != nil {
				picked |= supplied[i].Bits & c.Undef
			}
			c = Cell{Bits: picked}
		}
		result[i] = c
	}
}
