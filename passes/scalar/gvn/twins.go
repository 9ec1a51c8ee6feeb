package gvn

// This file makes one instruction of the twins that gvn-hoist has found.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// maxCounterparts bounds the instructions that are looked at for the operands of one twin.
const maxCounterparts = 32

// counterpart is an instruction that will stand for another with its number.
type counterpart struct{ kept, other *ir.Instr }

// hoist moves one of the twins up and erases the others, unless its operands are not ready there.
func (h *hoister) hoist(t *twins) {
	exits := h.cx.PostDomTree(h.f)
	order := func(in *ir.Instr) int { // which twin stays shows in the output
		enter, _ := exits.Span(in.Block())
		return enter
	}
	slices.SortFunc(t.members, func(a, b *ir.Instr) int { return order(a) - order(b) })
	kept, others, branch := t.members[0], t.members[1:], t.above.Last()

	addresses, ready := h.missingAddresses(kept, branch)
	if !ready {
		return
	}
	var pairs []counterpart
	for _, other := range others {
		more, agree := h.counterparts(kept, other)
		if !agree {
			return
		}
		pairs = append(pairs, more...)
	}

	h.cx.Did(kept, "%v rises to %v, since each of the %v branches from there has it", kept, t.above, len(t.members))
	copies := edit.Clones{}
	for _, gep := range addresses {
		copied := copies.Instr(gep)
		copied.InsertBefore(branch)
		edit.DropLoc(copied)
	}
	copies.Remap(kept)
	kept.MoveBefore(branch)
	for _, pair := range pairs {
		edit.IntersectFlags(ir.AsInstr(copies.Of(pair.kept)), pair.other)
	}
	for _, other := range others {
		absorb(kept, other)
	}
	if !branch.AlwaysContinues() {
		kept.DropUBPromises()
	}
}

// missingAddresses lists, operands first, the getelementptrs that must be copied for a load or a store to move before a
// branch. It reports false if the instruction needs anything else that does not exist there.
func (h *hoister) missingAddresses(in, branch *ir.Instr) (addresses []*ir.Instr, ready bool) {
	budget := maxCounterparts
	var isReady func(v ir.Value) bool
	isReady = func(v ir.Value) bool {
		if h.cfg.Tree.AvailableAt(v, branch) {
			return true
		}
		gep := ir.AsOp(v, ir.GetElementPtr)
		if budget--; budget < 0 || gep == nil || in.Address() == nil || ir.AsOp(in.Address(), ir.GetElementPtr) == nil {
			return false
		}
		for _, operand := range gep.Operands() {
			if !isReady(operand) {
				return false
			}
		}
		if !slices.Contains(addresses, gep) {
			addresses = append(addresses, gep)
		}
		return true
	}
	for _, operand := range slices.Backward(in.OperandValues()) {
		if !isReady(operand) {
			return nil, false
		}
	}
	return addresses, true
}

// counterparts pairs two twins, and then the instructions among their operands that are equal only by number, each of
// which may make promises that the other does not. It reports false if two of those could still differ.
func (h *hoister) counterparts(kept, other *ir.Instr) (pairs []counterpart, agree bool) {
	pairs = []counterpart{{kept, other}}
	for i := 0; i < len(pairs); i++ {
		mine, theirs := computedOperands(pairs[i].kept), computedOperands(pairs[i].other)
		if pairs[i].kept.Op() != pairs[i].other.Op() || len(mine) != len(theirs) || len(pairs) > maxCounterparts {
			return nil, false
		}
		if len(mine) > 1 && h.numberOf(mine[0]) != h.numberOf(theirs[0]) {
			theirs[0], theirs[1] = theirs[1], theirs[0] // the operation commutes
		}
		for j, operand := range mine {
			if operand == theirs[j] {
				continue
			}
			mayChoose := operand.Op() == ir.Freeze || operand.IsCall() || operand.Type().Scalar().IsFloat()
			if mayChoose || h.numberOf(operand) != h.numberOf(theirs[j]) {
				return nil, false
			}
			pairs = append(pairs, counterpart{operand, theirs[j]})
		}
	}
	return pairs, true
}

func computedOperands(in *ir.Instr) (computed []*ir.Instr) {
	for _, operand := range in.Operands() {
		if def := ir.AsInstr(operand); def != nil {
			computed = append(computed, def)
		}
	}
	return computed
}

// absorb leaves an instruction with only the promises that its twin made too, and erases the twin.
func absorb(kept, other *ir.Instr) {
	if kept.IsCall() {
		common, _ := edit.CommonAttrs(kept.Attrs(), other.Attrs()) // calls that cannot be merged have different numbers
		kept.SetAttrs(common)
		kept.DropFlags(ir.Tail &^ other.Flags())
	} else if kept.MayAccessMemory() {
		kept.SetAlign(min(kept.Align(), other.Align()))
	}
	edit.CombineMetadata(kept, other, true)
	edit.SetMergedLoc(kept, kept.Loc(), other.Loc())
	if other.Type().IsVoid() {
		other.Erase()
	} else {
		other.ReplaceWith(kept)
	}
}
