// Moves a freeze towards the source of the poison.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func freezePeepholes() []peephole {
	return []peephole{
		{name: "freeze-constant", sentence: "A frozen undef may be any value, so it is one that suits its users.",
			on: ops(ir.Freeze), apply: (*combiner).freezeConstant},
		{name: "freeze-phi", sentence: "Only one value that enters the phi can be poison, so freezing that is enough.",
			on: ops(ir.Freeze), apply: (*combiner).freezePhi},
		{name: "freeze-earlier", sentence: "Only one operand can be poison, so freezing that is enough.",
			on: ops(ir.Freeze), apply: (*combiner).freezeEarlier},
		{name: "share-freeze", sentence: "The other users of the value can use the frozen one too.",
			on: ops(ir.Freeze), apply: (*combiner).shareFreeze},
	}
}

func (c *combiner) freezeConstant(freeze *ir.Instr) ir.Value {
	k, t := ir.AsConst(freeze.Operand(0)), freeze.Type()
	switch {
	case k == nil || !isImmediate(k):
		return nil
	case k.Kind() == ir.AggregateConst && t.IsVector():
		return withLanesDefined(k, ir.Zero(t.Elem()))
	case !ir.IsUndefOrPoison(k) || fillsShuffle(freeze):
		return nil
	}
	var best ir.Value
	for user := range freeze.Users() {
		wanted := c.bestFor(user, freeze)
		if best != nil && best != wanted {
			return ir.Zero(t)
		}
		best = wanted
	}
	return best
}

// bestFor is the value of a frozen undef that simplifies one user most.
func (c *combiner) bestFor(user, freeze *ir.Instr) ir.Value {
	switch {
	case user.Op() == ir.Or:
		return ir.AllOnes(freeze.Type())
	case user.Op() != ir.Select:
	case user.Operand(0) == ir.Value(freeze) && ir.IsConstant(user.Operand(1)):
		return ir.AllOnes(freeze.Type())
	case user.Operand(0) != ir.Value(freeze):
		for _, arm := range user.OperandValues()[1:] {
			if isImmediate(arm) && c.q.NotUndefOrPoison(arm) {
				return arm
			}
		}
	}
	return ir.Zero(freeze.Type())
}

func (c *combiner) freezePhi(freeze *ir.Instr) ir.Value {
	phi := ir.AsOp(freeze.Operand(0), ir.Phi)
	if phi == nil {
		return nil
	}
	if v := c.intoPhi(freeze, phi); v != nil {
		return v
	}
	start := -1
	var steps []ir.Value
	for i, from := range phi.IncomingBlocks() {
		switch {
		case c.q.Dom.Dominates(phi.Block(), from):
			steps = append(steps, phi.Operand(i))
		case start >= 0:
			return nil
		default:
			start = i
		}
	}
	if start < 0 || steps == nil || phi.Operand(start) == ir.Value(phi.IncomingBlock(start).Terminator()) {
		return nil
	}
	cycle, ok := c.harmlessCycle(phi, steps)
	if !ok {
		return nil
	}
	for _, in := range cycle {
		in.DropPoisonPromises()
	}
	if first := phi.Operand(start); !c.q.NotUndefOrPoison(first) {
		b := c.before(phi.IncomingBlock(start).Terminator())
		c.setOperand(phi, start, b.Add(ir.NewUnary(ir.Freeze, first), edit.Suffixed(first, ".fr")))
	}
	return phi
}

const maxFrozenCycle = 32

// harmlessCycle lists what computes the next values of a phi, if only the phi and flags can make them poison.
func (c *combiner) harmlessCycle(phi *ir.Instr, pending []ir.Value) (cycle []*ir.Instr, ok bool) {
	cycle = []*ir.Instr{phi}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch in := ir.AsInstr(v); {
		case slices.Contains(cycle, in) || c.q.At(phi).NotUndefOrPoison(v):
		case in == nil || in.MayReadMemory() || facts.CanCreatePoison(in, false) || len(cycle) == maxFrozenCycle:
			return nil, false
		default:
			cycle, pending = append(cycle, in), append(pending, in.OperandValues()...)
		}
	}
	return cycle, true
}

func (c *combiner) freezeEarlier(freeze *ir.Instr) ir.Value {
	in := ir.AsInstr(freeze.Operand(0))
	if in == nil || !in.HasOneUse() || in.Op() == ir.Phi || facts.CanCreatePoison(in, false) {
		return nil
	}
	var doubtful ir.Value
	for _, operand := range in.Operands() {
		if operand != doubtful && operand.Type().Kind() != ir.MetadataType && !c.q.NotUndefOrPoison(operand) {
			if doubtful != nil {
				return nil
			}
			doubtful = operand
		}
	}
	in.DropPoisonPromises()
	if doubtful != nil {
		in.ReplaceOperand(doubtful, c.before(in).Add(ir.NewUnary(ir.Freeze, doubtful), doubtful.Name()+".fr"))
	}
	return in
}

// fillsShuffle reports whether a value, perhaps after a bitcast, is an operand of a shuffle. For a frozen
// undef the code generator then takes whatever a register holds, which is cheaper than zeros.
func fillsShuffle(v *ir.Instr) bool {
	isShuffle := func(user *ir.Instr) bool { return user.Op() == ir.ShuffleVector }
	for user := range v.Users() {
		if isShuffle(user) || (user.Op() == ir.BitCast && slices.ContainsFunc(slices.Collect(user.Users()), isShuffle)) {
			return true
		}
	}
	return false
}

func (c *combiner) shareFreeze(freeze *ir.Instr) ir.Value {
	v := freeze.Operand(0)
	def := ir.AsInstr(v)
	if ir.IsConstant(v) || v.HasOneUse() || def != nil && (def.IsTerminator() || def.Block().FirstInsertionPoint() == nil) {
		return nil
	}
	at := c.f.Entry().First()
	switch {
	case def == nil:
		for at.Op() == ir.Alloca {
			at = at.Next()
		}
	case def.Op() == ir.Phi:
		at = def.Block().FirstInsertionPoint()
	default:
		at = def.Next()
	}
	if at != freeze {
		freeze.MoveBefore(at)
	}
	before := c.f.Epoch()
	ir.ReplaceUsesIf(v, freeze, func(u *ir.Use) bool { return u.Instr() != freeze && c.q.Dom.DominatesUse(freeze, u) })
	if at != freeze {
		return freeze
	}
	return c.ifChangedSince(before)
}
