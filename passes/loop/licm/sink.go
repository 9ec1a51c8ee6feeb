package licm

// An instruction that is only used after the loop need only run once, in the exits that use it.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// sinkAll goes backward, so that sinking an instruction frees its operands to follow.
func (m *mover) sinkAll() {
	for _, b := range slices.Backward(m.loop.OwnBlocks()) {
		for in := range b.Backward() {
			if m.isOnlyNeededAfter(in) && !in.MayHaveSideEffects() && isMovable(in) && m.canReadAfterLoop(in) {
				m.sink(in)
			}
			if edit.IsDead(in) {
				edit.Salvage(in)
				in.Erase()
			}
		}
	}
}

// isOnlyNeededAfter also allows an address that the loop's own accesses compute for free.
func (m *mover) isOnlyNeededAfter(in *ir.Instr) bool {
	usedAfter, usedInside := false, false
	for user := range in.Users() {
		switch {
		case !m.loop.Contains(user.Block()):
			if user.Op() != ir.Phi || user.Block().FirstInsertionPoint() == nil || in.IsCall() && user.Block().IsEHPad() ||
				user.SoleIncoming() != in && !edit.CanSplitPreds(user.Block(), slices.Collect(user.Block().Preds())) {
				return false
			}
			usedAfter = true
		case in.Op() != ir.GetElementPtr || user.Block() != in.Block() || (user.Op() != ir.Load && user.Op() != ir.Store):
			return false
		default:
			usedInside = true
		}
	}
	return usedAfter && (!usedInside || cost.For(in.Function()).IsFree(in))
}

func (m *mover) sink(in *ir.Instr) {
	m.cx.Did(in, "sank %v to the loop's exits: only its last value is needed", in)
	for _, phi := range m.exitPhis(in) {
		if exit := phi.Block(); phi.SoleIncoming() != in {
			for _, pred := range slices.Compact(slices.Collect(exit.Preds())) {
				if slices.Contains(slices.Collect(pred.Succs()), exit) {
					m.SplitPreds(exit, []*ir.Block{pred}, ".split.loop.exit")
				}
			}
		}
	}
	copies := map[*ir.Block]*ir.Instr{}
	for _, phi := range m.exitPhis(in) {
		if phi.SoleIncoming() != in {
			continue // splitting a landing pad leaves the other edges together
		}
		if copies[phi.Block()] == nil {
			copies[phi.Block()] = m.copyToExit(in, phi)
		}
		phi.ReplaceWith(copies[phi.Block()])
	}
}

func (m *mover) exitPhis(in *ir.Instr) (phis []*ir.Instr) {
	for user := range in.Users() {
		if !m.loop.Contains(user.Block()) && !slices.Contains(phis, user) {
			phis = append(phis, user)
		}
	}
	return phis
}

func (m *mover) copyToExit(in, like *ir.Instr) *ir.Instr {
	exit, clone := like.Block(), in.Clone().Named(edit.Suffixed(in, ".le"))
	exit.InsertAtTop(clone)
	for i, operand := range clone.Operands() {
		clone.SetOperand(i, m.closedIn(exit, operand))
	}
	return clone
}

// closedIn is a value as an exit block may use it: through a new LCSSA phi, if it is from a loop.
// A token leaves as it is.
func (m *mover) closedIn(exit *ir.Block, v ir.Value) ir.Value {
	if edit.KeepsLCSSA(m.Loops, exit.Last(), v) || v.Type().IsTokenLike() {
		return v
	}
	phi := ir.NewPhi(v.Type(), exit.NumPreds()).Named(v.Name() + ".lcssa")
	exit.Prepend(phi)
	for pred := range exit.Preds() {
		phi.AddIncoming(v, pred)
	}
	return phi
}
