package edit

// This file keeps a block's phis in step with its edges, and removes those that say nothing new.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// FoldSingleEntryPhis replaces the phis of a block with one predecessor by their values.
func FoldSingleEntryPhis(b *ir.Block) {
	for phi := range b.Phis() {
		phi.ReplaceWith(phi.SoleIncoming())
	}
}

// DropPhiEntries removes from b's phis the entries of one edge from pred. Unless keepTrivial is set,
// as LCSSA form needs, a phi that is left with one value is replaced by it.
func DropPhiEntries(b, pred *ir.Block, keepTrivial bool) {
	for phi := range b.Phis() {
		dropEntry(phi, slices.Index(phi.IncomingBlocks(), pred))
		if sole := phi.SoleIncoming(); sole != nil && (!keepTrivial || phi.NumOperands() == 0) {
			phi.ReplaceWith(sole)
		}
	}
}

// dropEntry moves a phi's last entry into the place of another, which leaves them in the order that opt prints.
func dropEntry(phi *ir.Instr, i int) {
	last := phi.NumOperands() - 1
	if i != last {
		phi.SetOperand(i, phi.Operand(last))
		phi.SetIncomingBlock(i, phi.IncomingBlock(last))
	}
	phi.RemoveIncoming(last)
}

// CopyPhiEntries gives b's phis, for a new edge from pred, the values that they have for like.
func CopyPhiEntries(b, pred, like *ir.Block) {
	for phi := range b.Phis() {
		phi.AddIncoming(phi.IncomingFrom(like), pred)
	}
}

// MergeEqualPhis replaces each phi of a block that repeats an earlier one, and reports whether any did.
func MergeEqualPhis(b *ir.Block) (changed bool) {
	if !b.HasPhis() || b.First().Next().Op() != ir.Phi || !mayHaveEqualPhis(b) {
		return false
	}
	for mergeEqualPhisOnce(b) {
		changed = true
	}
	return changed
}

// mayHaveEqualPhis is a quick test, which tells a few phis apart by eight bits of their hashes.
func mayHaveEqualPhis(b *ir.Block) bool {
	var seen [256]bool
	for phi := range b.Phis() {
		hash := uint8(hashOfPhi(phi))
		if seen[hash] {
			return true
		}
		seen[hash] = true
	}
	return false
}

func hashOfPhi(phi *ir.Instr) uint64 {
	hash := uint64(phi.Type().ID())
	for v, from := range phi.Incoming() {
		hash = (hash*1000003+uint64(v.ID()))*1000003 + uint64(from.ID())
	}
	return hash
}

func mergeEqualPhisOnce(b *ir.Block) (changed bool) {
	byHash := map[uint64]*ir.Instr{}
	for phi := range b.Phis() {
		hash := hashOfPhi(phi)
		if earlier := byHash[hash]; earlier != nil && earlier.SameComputation(phi) && earlier.Flags() == phi.Flags() &&
			slices.Equal(earlier.IncomingBlocks(), phi.IncomingBlocks()) {
			phi.ReplaceWith(earlier)
			changed = true
		} else {
			byHash[hash] = phi
		}
	}
	return changed
}
