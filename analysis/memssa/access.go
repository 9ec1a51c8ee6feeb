package memssa

import (
	"iter"

	"github.com/optplay/optplay/ir"
)

// This file is the graph: accesses, and the edges from each to the state of memory that it sees.

// Kind says what an access is.
type Kind uint8

// The kinds of access. All but Use stand for a state of memory.
const (
	LiveOnEntry Kind = iota // memory as the caller left it
	Use                     // an instruction that only reads
	Def                     // an instruction that may write, or that orders other accesses
	Phi                     // the state at the top of a block where different ones meet
)

// Access is a node of the graph.
type Access struct {
	kind       Kind
	removed    bool
	index      int
	instr      *ir.Instr
	block      *ir.Block
	prev, next *Access // in the block
	state      edge    // of a Use or a Def
	entries    []*edge // of a Phi
	users      *edge   // the first of a list

	clobber      *Access
	clobberEpoch int
}

// edge leads from an access to a state that it depends on.
type edge struct {
	user, state *Access
	from        *ir.Block // for a phi's entry
	prev, next  *edge     // in state.users
}

func (e *edge) set(state *Access) {
	if e.prev != nil {
		e.prev.next = e.next
	} else if e.state != nil {
		e.state.users = e.next
	}
	if e.next != nil {
		e.next.prev = e.prev
	}
	e.state, e.prev, e.next = state, nil, nil
	if state == nil {
		return
	}
	if state.users != nil {
		e.next, state.users.prev = state.users, e
	}
	state.users = e
}

// Kind says what the access is.
func (a *Access) Kind() Kind { return a.kind }

// Instr is the instruction of a Use or a Def, and otherwise nil.
func (a *Access) Instr() *ir.Instr { return a.instr }

// Next is the access after this one in its block, or nil.
func (a *Access) Next() *Access { return a.next }

// Defining is the state of memory just before a Use or a Def, whether or not that state's
// instruction touches the same bytes. [SSA.Clobber] finds one that may.
func (a *Access) Defining() *Access { return a.state.state }

// Incoming yields the state that each edge brings to a Phi.
func (a *Access) Incoming() iter.Seq2[*Access, *ir.Block] {
	return func(yield func(*Access, *ir.Block) bool) {
		for _, e := range a.entries {
			if !yield(e.state, e.from) {
				return
			}
		}
	}
}

// Users yields the accesses that see this state, a Phi once for each entry. The graph must not
// change meanwhile.
func (a *Access) Users() iter.Seq[*Access] {
	return func(yield func(*Access) bool) {
		for e := a.users; e != nil; e = e.next {
			if !yield(e.user) {
				return
			}
		}
	}
}

// accessList is the accesses of one block, its Phi first.
type accessList struct {
	first, last *Access
	lastState   *Access // the last that is not a Use
}

func (l *accessList) insertAfter(prev, a *Access) {
	link := &l.first
	if prev != nil {
		link = &prev.next
	}
	a.prev, a.next, *link = prev, *link, a
	if a.next != nil {
		a.next.prev = a
	} else {
		l.last = a
	}
	if last := l.lastState; a.kind != Use && (last == nil || comesBefore(last, a)) {
		l.lastState = a
	}
}

func (l *accessList) remove(a *Access) {
	if a.prev != nil {
		a.prev.next = a.next
	} else {
		l.first = a.next
	}
	if a.next != nil {
		a.next.prev = a.prev
	} else {
		l.last = a.prev
	}
	if l.lastState == a {
		for l.lastState = a.prev; l.lastState != nil && l.lastState.kind == Use; {
			l.lastState = l.lastState.prev
		}
	}
}

// comesBefore orders two different accesses of one block.
func comesBefore(a, b *Access) bool {
	if a.instr == nil || b.instr == nil {
		return b.instr != nil
	}
	return a.instr.ComesBefore(b.instr)
}
