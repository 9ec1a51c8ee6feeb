package memssa

import "github.com/optplay/optplay/ir"

// This file keeps the form true while a pass adds, moves and removes instructions. A Phi stays even
// when its entries have become equal: walks see through it, and a later Def may need it again.

// Remove forgets an instruction, which may have no access. Call it before erasing the instruction.
func (m *SSA) Remove(in *ir.Instr) {
	a := m.Of(in)
	if a == nil {
		return
	}
	if a.kind == Def {
		m.epoch++
	}
	for a.users != nil {
		a.users.set(a.Defining())
	}
	a.state.set(nil)
	a.removed = true
	m.lists.At(a.block).remove(a)
	m.accesses.Set(in, nil)
}

// Moved follows an instruction to where it now is. Call it after each move, or after changing what
// the instruction accesses.
func (m *SSA) Moved(in *ir.Instr) {
	m.Remove(in)
	m.Insert(in)
}

// Insert adds an instruction that has been put into a block, and returns its access if it needs one.
func (m *SSA) Insert(in *ir.Instr) *Access {
	a := m.accessFor(in)
	if a == nil {
		return nil
	}
	var prev *Access
	for before := in.Prev(); before != nil && prev == nil; before = before.Prev() {
		prev = m.Of(before)
	}
	if prev == nil {
		prev = m.PhiOf(a.block)
	}
	list := m.lists.At(a.block)
	wasDefining := list.lastState != nil
	list.insertAfter(prev, a)
	switch {
	case !m.tree.Reachable(a.block):
		a.state.set(m.entry)
		return a
	case prev == nil:
		a.state.set(m.StateAtEnd(m.tree.Idom(a.block)))
	case prev.kind == Use:
		a.state.set(prev.Defining())
	default:
		a.state.set(prev)
	}
	if a.kind == Def {
		m.epoch++
		m.spread(a)
		if !wasDefining {
			m.addPhisFor(a.block)
		}
	}
	return a
}

func (m *SSA) addPhisFor(b *ir.Block) {
	for _, phi := range m.addPhis([]*ir.Block{b}) {
		for pred := range phi.block.Preds() {
			m.addEntry(phi, m.StateAtEnd(pred), pred)
		}
		m.spread(phi)
	}
}

// spread makes a new state the one that is seen wherever no later state hides it.
func (m *SSA) spread(state *Access) {
	if !relink(state.next, state) {
		return
	}
	for work := []*ir.Block{state.block}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for succ := range b.Succs() {
			if phi := m.PhiOf(succ); phi != nil {
				phi.setEntries(b, state)
			}
		}
		for _, child := range m.tree.Children(b) {
			if m.PhiOf(child) == nil && relink(m.lists.Get(child).first, state) {
				work = append(work, child)
			}
		}
	}
}

// relink gives a state to the accesses from one up to the next Def, and reports whether it lasts to
// the end of their block.
func relink(a, state *Access) bool {
	for ; a != nil; a = a.next {
		if a.state.set(state); a.kind == Def {
			return false
		}
	}
	return true
}

func (a *Access) setEntries(from *ir.Block, state *Access) {
	for _, e := range a.entries {
		if e.from == from {
			e.set(state)
		}
	}
}
