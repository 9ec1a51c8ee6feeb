package idiom

// This file recognizes a loop that shifts a value by one until it is zero. How often it runs is a count
// of leading or trailing zeros, so the loop can count down from that instead, and may then be dead.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// shiftLoop is such a loop, of one block.
type shiftLoop struct {
	test, shift *ir.Instr
	start       ir.Value
	// The counter goes up or down by one.
	counter, step *ir.Instr
}

// testedAgainstZero is the value that a branch tests, if it goes to a block just when that is not zero.
func testedAgainstZero(br *ir.Instr, ifNotZero *ir.Block) ir.Value {
	if !br.IsCondBr() || br.Succ(0) == br.Succ(1) {
		return nil
	}
	test := ir.AsOp(br.Operand(0), ir.ICmp)
	if test == nil || !test.Predicate().IsEquality() || !ir.IsZero(test.Operand(1)) || (test.Predicate() == ir.NE) != (br.Succ(0) == ifNotZero) {
		return nil
	}
	return test.Operand(0)
}

// steppedPhi is the phi of a one-block loop that an instruction both reads first and updates, or nil.
func steppedPhi(in *ir.Instr) *ir.Instr {
	if phi := ir.AsOp(in.Operand(0), ir.Phi); phi != nil && phi.Block() == in.Block() && phi.IncomingFrom(in.Block()) == in {
		return phi
	}
	return nil
}

func (p *pass) findShiftLoop() (found shiftLoop, ok bool) {
	body := p.loop.Header()
	shift := ir.AsInstr(testedAgainstZero(body.Last(), body))
	if len(p.loop.Blocks()) != 1 || shift == nil || shift.Block() != body || !shift.Op().IsShift() || !ir.IsOne(shift.Operand(1)) ||
		shift.Type().IsBool() || steppedPhi(shift) == nil {
		return found, false
	}
	found = shiftLoop{test: ir.AsInstr(body.Last().Operand(0)), shift: shift, start: steppedPhi(shift).IncomingFrom(p.loop.Preheader())}
	if shift.Op() == ir.AShr && !(facts.Query{}).IsNonNegative(found.start) {
		return found, false
	}
	for in := range body.Instrs() {
		if in.Op() == ir.Add && in.Type().IsInt() && (ir.IsOne(in.Operand(1)) || ir.IsAllOnes(in.Operand(1))) && steppedPhi(in) != nil {
			found.counter, found.step = steppedPhi(in), in
			return found, true
		}
	}
	return found, false
}

func (p *pass) isUsedAfter(in *ir.Instr) bool {
	return slices.ContainsFunc(slices.Collect(in.Users()), func(user *ir.Instr) bool { return !p.loop.Contains(user.Block()) })
}

func (p *pass) countBits() {
	const bareLoop = 6 // two phis, the shift, the step, the test and the branch
	found, ok := p.findShiftLoop()
	if !ok || p.loop.Header().Len() != bareLoop && !cost.For(p.loop.Function()).HasTarget() {
		return
	}
	// The counter's last value before its step is a count of the bits that the first shift leaves. The
	// one after it is a count of them all, but the loop runs once for zero too.
	beforeStep, preheader := p.isUsedAfter(found.counter), p.loop.Preheader()
	isGuarded := preheader.SinglePred() != nil && testedAgainstZero(preheader.SinglePred().Last(), preheader) == found.start
	if beforeStep && p.isUsedAfter(found.step) || !beforeStep && !isGuarded {
		return
	}
	id, t := intrinsic.Ctlz, found.shift.Type()
	if found.shift.Op() == ir.Shl {
		id = intrinsic.Cttz
	}
	p.cx.Did(found.shift, "the loop shifts %v until it is zero, so %v says how often it runs", found.start, id.Name())
	b, bits, result := edit.Before(p.entry()), found.start, found.step
	b.Loc = found.shift.Loc()
	if beforeStep {
		bits, result = b.Binary(found.shift.Op(), 0, bits, ir.ConstInt(t, 1), ""), found.counter
	}
	zeros := b.Intrinsic(id, []*ir.Type{t}, []ir.Value{bits, t.Context().Bool(!beforeStep)}, "")
	count := b.Binary(ir.Sub, 0, ir.ConstInt(t, int64(t.Bits())), zeros, "")
	trips := count
	if beforeStep {
		trips = b.Binary(ir.Add, 0, count, ir.ConstInt(t, 1), "")
	}
	last, first := b.Resize(ir.ZExt, count, result.Type(), ""), found.counter.IncomingFrom(preheader)
	if !ir.IsOne(found.step.Operand(1)) {
		last = b.Binary(ir.Sub, 0, first, last, "")
	} else if !ir.IsZero(first) {
		last = b.Binary(ir.Add, 0, last, first, "")
	}
	ir.ReplaceUsesIf(result, last, func(u *ir.Use) bool { return !p.loop.Contains(u.Instr().Block()) })
	found.test.SetOperand(0, p.countDownFrom(trips, found.test))
}

// countDownFrom gives a one-block loop a new counter, for its test to use: it is zero there in the last iteration.
func (p *pass) countDownFrom(trips ir.Value, test *ir.Instr) ir.Value {
	left := ir.NewPhi(trips.Type(), 2).Named("tcphi")
	p.loop.Header().Prepend(left)
	next := edit.Before(test).Binary(ir.Sub, 0, left, ir.ConstInt(trips.Type(), 1), "tcdec")
	if trips.Type().Bits() > 2 { // else the number of bits is itself negative
		ir.AsInstr(next).AddFlags(ir.NSW)
	}
	left.AddIncoming(trips, p.loop.Preheader())
	left.AddIncoming(next, p.loop.Header())
	return next
}
