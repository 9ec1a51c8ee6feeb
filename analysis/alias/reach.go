package alias

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// This file is a short search for a path through the CFG. When in doubt, there is one.

const maxBlocksSearched = 32

// MayReach reports whether one instruction may run at some time after another has.
func (a *Analysis) MayReach(from, to *ir.Instr) bool {
	if from.Block() == nil || to.Block() == nil || from.Block() == to.Block() && from.ComesBefore(to) {
		return true
	}
	return a.leadsTo(from.Block(), to.Block())
}

func (a *Analysis) inCycle(b *ir.Block) bool { return b == nil || a.leadsTo(b, b) }

// leadsTo reports whether there may be a path of at least one edge between two blocks.
func (a *Analysis) leadsTo(from, to *ir.Block) bool {
	if to.IsEntry() || a.tree != nil && !a.tree.Reachable(from) {
		return false
	}
	if a.loops != nil {
		if l := a.loops.Of(from); l != nil && l.Contains(to) {
			return true
		}
	}
	found := append(make([]*ir.Block, 0, maxBlocksSearched+1), from)
	for i := 0; i < len(found); i++ {
		for succ := range found[i].Succs() {
			if succ == to || a.tree != nil && succ != from && a.tree.Dominates(succ, to) {
				return true
			}
			if !slices.Contains(found, succ) {
				if found = append(found, succ); len(found) > maxBlocksSearched {
					return true
				}
			}
		}
	}
	return false
}
