package memssa

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file finds an access's clobber: the nearest state above it that may have changed what it
// touches. The walk passes a Phi when no path from the Phi's dominator changes it.

// walkLimit is how many states one walk looks at. Past that, the next counts as the clobber.
const walkLimit = 100

// Clobber finds the clobber of a Use or a Def. The result dominates the access.
func (m *SSA) Clobber(a *Access) *Access {
	if a.instr == nil {
		return a
	}
	if weakenedAt := a.instr.Type().Context().WeakenedAt(); weakenedAt != m.weakenedAt {
		m.weakenedAt = weakenedAt
		m.epoch++ // a walk may have passed a write on the strength of a tag that is gone
	}
	if a.clobberEpoch != m.epoch {
		a.clobber, a.clobberEpoch = m.findClobber(a), m.epoch
	}
	return a.clobber
}

func (m *SSA) findClobber(a *Access) *Access {
	q := query{instr: a.instr, loc: alias.Of(a.instr)}
	switch {
	case a.instr.Op() == ir.Load && (a.instr.Metadata(ir.MDInvariantLoad) != nil || alias.IsConstant(q.loc)):
		return m.entry
	case q.loc.Ptr == nil && !a.instr.IsCall():
		return a.Defining() // a fence waits for everything
	}
	return m.walk(a.Defining(), q)
}

// ClobberFrom finds the nearest state, from start upwards, that may have changed a location. The
// location's pointer is taken as it is just after start, or later in code that start dominates.
func (m *SSA) ClobberFrom(start *Access, loc alias.Location) *Access {
	if start.kind == Use {
		start = start.Defining()
	}
	return m.walk(start, query{loc: loc})
}

// ClobberExcept is the clobber of a store's location, were the store itself not there. The two differ
// in a loop, where a store may be its own clobber.
func (m *SSA) ClobberExcept(store *ir.Instr) *Access {
	return m.walk(m.Of(store).Defining(), query{loc: alias.Of(store), ignored: store})
}

// query is what a walk protects: a location, a call, or an instruction with its location.
type query struct {
	instr   *ir.Instr
	loc     alias.Location
	ignored *ir.Instr
}

func (q query) isClobberedBy(def *ir.Instr, aa *alias.Analysis) bool {
	switch id := def.Intrinsic(); {
	case def == q.ignored || id == intrinsic.InvariantStart || id == intrinsic.InvariantEnd:
		return false
	case q.loc.Ptr == nil:
		return aa.ModRefOnCall(def, q.instr) != ir.NoModRef
	case def.Op() == ir.Load && q.instr != nil && q.instr.Op() == ir.Load:
		return def.IsVolatile() && q.instr.IsVolatile() || def.Ordering() >= ir.Acquire || q.instr.Ordering() == ir.SeqCst
	}
	return aa.ModRef(def, q.loc).MayWrite()
}

// search is the scratch space of walks.
type search struct {
	budget int
	round  int
	seen   []int // by twice an access's index, plus one across iterations: the round that last met it
	work   []path
	rank   *ir.BlockMap[int] // the position in reverse post-order; nil until needed
}

type path struct {
	state   *Access
	crossed bool // it has gone round a loop
}

func (m *SSA) walk(state *Access, q query) *Access {
	for m.search.budget = walkLimit; state.kind != LiveOnEntry && m.search.budget > 0; m.search.budget-- {
		if state.kind == Def {
			if q.isClobberedBy(state.instr, m.aa) {
				break
			}
			state = state.Defining()
			continue
		}
		above := m.StateAtEnd(m.tree.Idom(state.block))
		if !m.isClearBetween(above, state, q) {
			break
		}
		state = above
	}
	return state
}

// isClearBetween reports whether no path from a state to a Phi that it dominates has a clobber.
func (m *SSA) isClearBetween(above, phi *Access, q query) bool {
	s := &m.search
	s.round++
	s.seen = append(s.seen, make([]int, 2*m.count-len(s.seen))...)
	s.work = append(s.work[:0], path{state: phi})
	across := m.aa.AcrossIterations()
	for len(s.work) > 0 {
		p := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		aa, slot := m.aa, 2*p.state.index
		if p.crossed {
			aa, slot = across, slot+1
		}
		if p.state == above || s.seen[slot] == s.round {
			continue
		}
		s.seen[slot] = s.round
		if s.budget--; s.budget <= 0 || len(p.state.entries) > 4*walkLimit {
			return false
		}
		if p.state.kind == Def {
			if q.isClobberedBy(p.state.instr, aa) {
				return false
			}
			s.work = append(s.work, path{p.state.Defining(), p.crossed})
		}
		for state, from := range p.state.Incoming() {
			if m.tree.Reachable(from) {
				s.work = append(s.work, path{state, p.crossed || m.closesCycle(from, p.state.block)})
			}
		}
	}
	return true
}

// closesCycle reports whether an edge goes backwards in reverse post-order. Dominance would miss a cycle
// with two ways in.
func (m *SSA) closesCycle(from, to *ir.Block) bool {
	if m.search.rank == nil {
		m.search.rank = new(ir.BlockMap[int])
		for i, b := range m.tree.Function().ReversePostOrder() {
			m.search.rank.Set(b, i)
		}
	}
	return m.search.rank.Get(to) <= m.search.rank.Get(from)
}
