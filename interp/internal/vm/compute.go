// The general path for one scalar of any type. It deals with poison, and leaves the arithmetic to package fold.

package vm

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

// compute applies an operation to the scalars that start some rows of cells.
func (m *Machine) compute(s *operation, result []Cell, operands ...[]Cell) {
	var numbers [3]Number
	var flaw Cell
	for i, t := range s.operands {
		numbers[i] = NumberIn(operands[i], bitsOf(t))
		flaw = worse(flaw, numbers[i].Flaw)
	}
	result = result[:cellsPerLane(s.result)]
	if cells := uint64(cellsPerLane(s.operands[0])); cells > 1 {
		m.Charge(8*cells + cells*cells/64)
	}
	x, y := numbers[0], numbers[1]
	if s.op.IsIntDivRem() {
		m.checkDivision(s.op, x, y)
	}
	switch {
	case flaw.IsPoison():
		spread(result, flaw)
	case flaw.Undef != 0:
		m.computeWithUndef(s, result, numbers, flaw)
	default:
		m.noteAddresses(s, operands[0][0], operands[len(s.operands)-1][0])
		bits, outcome := m.evaluate(s, [3]apint.Int{x.Bits, y.Bits, numbers[2].Bits})
		if SetBits(result, bits); outcome != fold.Defined {
			spread(result, m.poisonOf(s, x.Bits, y.Bits))
		}
	}
}

func (m *Machine) checkDivision(op ir.Opcode, x, y Number) {
	mayBeMinusOne := y.Bits.Or(y.Undef).IsAllOnes()
	switch {
	case y.Flaw.IsPoison() || y.Flaw.Undef != 0 && y.Bits.IsZero():
		panic(m.Memory.Misuse(y.Flaw, "division by %s"))
	case y.Bits.IsZero():
		panic(monitor.Undefinedf("division by zero").As(monitor.DivisionByZero))
	case op != ir.SDiv && op != ir.SRem || !mayBeMinusOne:
	case x.Flaw.IsPoison():
		panic(m.Memory.Misuse(x.Flaw, "signed division of %s by -1, which may overflow"))
	case x.known().Allows(apint.SignedMin(x.Bits.Width())):
		panic(monitor.Undefinedf("signed division overflows: the least integer is divided by -1").As(monitor.SignedOverflow))
	}
}

// evaluate computes an operation on plain numbers.
func (m *Machine) evaluate(s *operation, args [3]apint.Int) (apint.Int, fold.Outcome) {
	x, y, width := args[0], args[1], bitsOf(s.result)
	switch {
	case s.operands[0].IsFloat() || s.result.IsFloat():
		return m.evaluateFloat(s, args)
	case s.op.IsBinary():
		return fold.IntBinary(s.op, s.flags, x, y)
	case s.op == ir.ICmp:
		holds, outcome := fold.IntCompare(s.predicate, s.flags, x, y)
		return apint.FromBool(holds), outcome
	case s.op == ir.PtrToAddr:
		return x.Trunc(width), fold.Defined
	case s.op.IsCast():
		return fold.IntCast(s.op, s.flags, x, width)
	}
	if _, _, checksOverflow := fold.OverflowOp(s.id); checksOverflow {
		_, overflow := fold.WithOverflow(s.id, x, y)
		return apint.FromBool(overflow), fold.Defined
	}
	result, outcome, known := fold.IntIntrinsic(s.id, width, args[:len(s.operands)]...)
	if !known {
		panic(unsupported("%s", s.id.Name()))
	}
	return result, outcome
}

// noteAddresses records that a result depends on where objects happen to lie.
func (m *Machine) noteAddresses(s *operation, p, q Cell) {
	switch {
	case s.op == ir.PtrToInt || s.op == ir.PtrToAddr:
		m.Memory.Expose(p.Tag)
	case s.op != ir.ICmp || !s.operands[0].IsPointer() || p.Tag == q.Tag:
	case m.isPinned(p) && m.isPinned(q):
	case !s.predicate.IsEquality() || !m.surelyDistinct(p, q):
		m.Choices |= monitor.Address
	}
}

func (m *Machine) isPinned(p Cell) bool {
	o := m.Memory.Object(p.Tag)
	return o != nil && o.Pinned
}

// surelyDistinct reports whether two pointers of different provenance would differ wherever their objects lay.
func (m *Machine) surelyDistinct(p, q Cell) bool {
	a, b := m.Memory.Object(p.Tag), m.Memory.Object(q.Tag)
	inside := func(o *memory.Object, p Cell) bool { return o != nil && o.IsLive() && p.Bits-o.Base < max(o.Size, 1) }
	switch {
	case p == Cell{}:
		return b != nil && q.Bits-b.Base <= b.Size
	case q == Cell{}:
		return a != nil && p.Bits-a.Base <= a.Size
	}
	return inside(a, p) && inside(b, q) && !(a.ReadOnly && b.ReadOnly) // equal constants may be merged
}
