package scev

// This file drops what was learned from a promise that a pass has since taken back. That an expression does
// not wrap outlives its flags: it was learned from undefined behaviour, which dropping them does not bring back.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// forgetWeakened does nothing in the middle of a question, when the IR cannot have changed.
func (s *Evolution) forgetWeakened() {
	if s.depth > 0 || s.weakenedAt == s.module.WeakenedAt() {
		return
	}
	s.weakenedAt = s.module.WeakenedAt()
	for _, chain := range s.exprs.buckets {
		for e := chain; e != nil; e = e.sameHash {
			if e.learned != nil {
				e.learned.bits = nil
				e.forgetRanges()
			}
		}
	}
	if slices.ContainsFunc(s.disjoint, func(or *ir.Instr) bool { return !or.Has(ir.Disjoint) }) {
		s.disjoint = nil
		clear(s.values)
		clear(s.counts)
		clear(s.guards)
	}
}
