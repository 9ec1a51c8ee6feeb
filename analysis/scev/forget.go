package scev

// This file drops what was learned too early, or from a promise that a pass has since taken back. That an expression does
// not wrap outlives its flags: it was learned from undefined behaviour, which dropping them does not bring back.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

// forgetWeakened does nothing in the middle of a question, when the IR cannot have changed.
func (s *Evolution) forgetWeakened() {
	if s.depth == 0 && s.weakenedAt != s.module.WeakenedAt() {
		s.forgetPromises()
	}
}

func (s *Evolution) forgetPromises() {
	s.weakenedAt = s.module.WeakenedAt() // which outdates the ranges and the bits in all notes
	if slices.ContainsFunc(s.disjoint, func(or *ir.Instr) bool { return !or.Has(ir.Disjoint) }) {
		s.disjoint = nil
		s.values.clear()
		clear(s.counts)
		clear(s.guards)
	}
}

// forgetMentions drops what was said in terms of a phi, now that it is known to be a recurrence.
func (s *Evolution) forgetMentions(phi *Expr, described []description, counted []*analysis.Loop) {
	for _, d := range described {
		if e := s.values.get(d.in); e != nil && e.mentions(phi) {
			s.values.set(d.in, nil)
		}
	}
	for _, l := range counted {
		delete(s.counts, l)
	}
	clear(s.guards)
}
