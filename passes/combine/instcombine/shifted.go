// Removes a shift by a constant by moving it down to the shifts and constants that its operand is made of.

package instcombine

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
)

func shiftedPeepholes() []peephole {
	return []peephole{
		{name: "compute-shifted", sentence: "The operand is made of shifts and constants, which can take up this shift.",
			on: ops(ir.Shl, ir.LShr), stage: beforeRules, apply: (*combiner).computeShifted},
	}
}

const maxShiftedDepth = 8

// shifting moves one logical shift into an expression that nothing else uses, and changes that in place.
type shifting struct {
	c      *combiner
	op     ir.Opcode
	amount int
}

func (c *combiner) computeShifted(shift *ir.Instr) ir.Value {
	amount, ok := constantAmount(shift)
	s := shifting{c, shift.Op(), amount}
	if !ok || ir.IsConstant(shift.Operand(0)) || !s.accepts(shift.Operand(0), 0) {
		return nil
	}
	shifted := s.apply(shift.Operand(0))
	c.made = c.made[:0] // so that the result keeps its name
	return shifted
}

// firstShifted is the first operand that a shift of the instruction passes on to. So it does to all later ones.
func firstShifted(in *ir.Instr) (first int, passesOn bool) {
	if in.Op() == ir.Select {
		return 1, true
	}
	return 0, in.Op().IsBitwise() || in.Op() == ir.Phi
}

func (s shifting) accepts(v ir.Value, depth int) bool {
	if isImmediate(v) {
		return true
	}
	in := ir.AsInstr(v)
	if in == nil || !in.HasOneUse() || depth == maxShiftedDepth {
		return false
	}
	first, passesOn := firstShifted(in)
	if !passesOn {
		return s.mergesWith(in)
	}
	for i := first; i < in.NumOperands(); i++ {
		if !s.accepts(in.Operand(i), depth+1) {
			return false
		}
	}
	return true
}

// mergesWith reports whether an instruction is a shift, and one instruction can do the work of both.
func (s shifting) mergesWith(inner *ir.Instr) bool {
	if inner.Op() != ir.Shl && inner.Op() != ir.LShr {
		return false
	}
	amount, ok := constantAmount(inner)
	if !ok || inner.Op() == s.op || amount <= s.amount {
		return ok && (inner.Op() == s.op || amount == s.amount)
	}
	// A shorter shift keeps bits that the two would have cleared.
	width, lowest := widthOf(inner), amount-s.amount
	if inner.Op() == ir.Shl {
		lowest = width - amount
	}
	return s.c.q.At(inner).MaskedIsZero(inner.Operand(0), apint.BitsBetween(width, lowest, lowest+s.amount))
}

// apply gives the shifted form of a value that has been accepted.
func (s shifting) apply(v ir.Value) ir.Value {
	in := ir.AsInstr(v)
	if in == nil {
		return s.c.b.Binary(s.op, 0, v, ir.ConstInt(v.Type(), int64(s.amount)), "")
	}
	s.c.work.push(in)
	first, passesOn := firstShifted(in)
	if !passesOn {
		return s.merge(in)
	}
	edit.Salvage(in)
	for i := first; i < in.NumOperands(); i++ {
		in.SetOperand(i, s.apply(in.Operand(i)))
	}
	return in
}

func (s shifting) merge(inner *ir.Instr) ir.Value {
	x, width := inner.Operand(0), widthOf(inner)
	amount, _ := constantAmount(inner)
	if inner.Op() == s.op {
		amount += s.amount
	} else {
		amount -= s.amount
	}
	if amount >= width {
		return ir.Zero(x.Type())
	}
	op, operand := inner.Op(), apint.New(width, uint64(amount))
	if amount == 0 && inner.Op() != s.op {
		op, operand = ir.And, apint.HighBits(width, width-s.amount)
		if s.op == ir.LShr {
			operand = apint.LowBits(width, width-s.amount)
		}
	}
	merged := s.c.before(inner).Binary(op, 0, x, ir.ConstAP(x.Type(), operand), "")
	if fresh := ir.AsInstr(merged); fresh != nil && merged != x {
		fresh.TakeName(inner)
	}
	return merged
}
