// Package memssa puts memory into SSA form, as if all of it were one variable (Novillo, "Memory SSA:
// A Unified Approach for Sparsely Representing Memory Operations", 2007). Each instruction that may
// write makes a new state of memory, each that reads names the state that it sees, and phis join
// states. A walk up this graph, with alias analysis, finds the write that matters to a read.
package memssa

import (
	"errors"
	"iter"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
)

// SSA is the memory SSA form of a function. It stays true while the CFG does not change and it is
// told of each memory instruction that is added, moved or removed.
type SSA struct {
	tree       *dom.Tree
	aa         *alias.Analysis
	entry      *Access
	accesses   ir.InstrMap[*Access]
	lists      ir.BlockMap[accessList]
	count      int
	epoch      int // advances when a Def comes or goes, which dates the remembered clobbers
	weakenedAt ir.Epoch
	search     search

	accessRoom analysis.Slab[Access]
	edgeRoom   analysis.Slab[edge]
	entryRoom  analysis.Slab[*edge]
}

// Analysis is the cached form, with an alias analysis of its own.
var Analysis = &analysis.Analysis[*SSA]{
	Name: "memoryssa", Reads: analysis.Instructions,
	Compute: func(f *ir.Function, c *analysis.Cache) *SSA {
		return New(c.DomTree(f), alias.Local(f, c.DomTree(f), c))
	},
	Compare: func(kept, _ *SSA) error { return kept.Verify() },
}

// New builds the form for the function of a dominator tree.
func New(tree *dom.Tree, aa *alias.Analysis) *SSA {
	f := tree.Function()
	m := &SSA{tree: tree, aa: aa, epoch: 1}
	m.accesses.Reset(f)
	m.lists.Reset(f)
	m.entry = m.newAccess(LiveOnEntry, f.Entry())
	var defining []*ir.Block
	for b := range f.Blocks() {
		list := m.lists.At(b)
		for in := range b.Instrs() {
			if a := m.accessFor(in); a != nil {
				list.insertAfter(list.last, a)
			}
		}
		if list.lastState != nil && tree.Reachable(b) {
			defining = append(defining, b)
		}
	}
	m.addPhis(defining)
	m.linkAll()
	return m
}

func (m *SSA) newAccess(kind Kind, b *ir.Block) *Access {
	a := m.accessRoom.New()
	a.kind, a.block, a.index, a.state.user = kind, b, m.count, a
	m.count++
	return a
}

// accessFor makes an instruction's access, or returns nil if it needs none.
func (m *SSA) accessFor(in *ir.Instr) *Access {
	kind, needed := kindOf(in)
	if !needed {
		return nil
	}
	a := m.newAccess(kind, in.Block())
	a.instr = in
	m.accesses.Set(in, a)
	return a
}

func kindOf(in *ir.Instr) (kind Kind, needed bool) {
	if !in.IsCall() {
		if in.MayWriteMemory() {
			return Def, true
		}
		return Use, in.MayReadMemory()
	}
	switch in.Intrinsic() {
	case intrinsic.Assume, intrinsic.ExperimentalNoAliasScopeDecl, intrinsic.PseudoProbe,
		intrinsic.AllowRuntimeCheck, intrinsic.AllowUbsanCheck:
		return Use, false // these claim to write only so that they stay where they are
	}
	effect := alias.Effects(in).Any()
	if effect.MayWrite() {
		return Def, true
	}
	return Use, effect.MayRead()
}

// addPhis gives a Phi, with no entries yet, to each block that needs one for Defs in these blocks.
func (m *SSA) addPhis(defining []*ir.Block) (added []*Access) {
	for _, b := range m.tree.IteratedFrontier(defining, nil) {
		if m.PhiOf(b) == nil {
			phi := m.newAccess(Phi, b)
			phi.entries = m.entryRoom.Take(b.NumPreds())[:0]
			m.lists.At(b).insertAfter(nil, phi)
			added = append(added, phi)
		}
	}
	return added
}

// linkAll makes the edges, in one walk down the dominator tree.
func (m *SSA) linkAll() {
	var atEnd ir.BlockMap[*Access]
	atEnd.Reset(m.tree.Function())
	link := func(b *ir.Block) {
		state, isReachable := m.entry, m.tree.Reachable(b)
		if idom := m.tree.Idom(b); idom != nil {
			state = atEnd.Get(idom)
		}
		for a := range m.Accesses(b) {
			if a.kind != Phi {
				a.state.set(state)
			}
			if a.kind != Use && isReachable {
				state = a
			}
		}
		atEnd.Set(b, state)
		for succ := range b.Succs() {
			if phi := m.PhiOf(succ); phi != nil {
				m.addEntry(phi, state, b)
			}
		}
	}
	m.tree.Walk(link, func(*ir.Block) {})
	for b := range m.tree.Function().Blocks() {
		if !m.tree.Reachable(b) {
			link(b)
		}
	}
}

func (m *SSA) addEntry(phi, state *Access, from *ir.Block) {
	e := m.edgeRoom.New()
	e.user, e.from = phi, from
	e.set(state)
	phi.entries = append(phi.entries, e)
}

// Alias is the alias analysis that the form consults.
func (m *SSA) Alias() *alias.Analysis { return m.aa }

// Of is an instruction's access, or nil if it touches no memory.
func (m *SSA) Of(in *ir.Instr) *Access { return m.accesses.Get(in) }

// PhiOf is a block's Phi, or nil.
func (m *SSA) PhiOf(b *ir.Block) *Access {
	if first := m.lists.Get(b).first; first != nil && first.kind == Phi {
		return first
	}
	return nil
}

// Accesses yields a block's accesses in order. The loop may remove the one that it is given.
func (m *SSA) Accesses(b *ir.Block) iter.Seq[*Access] {
	return func(yield func(*Access) bool) {
		for a := m.lists.Get(b).first; a != nil && yield(a); {
			a = a.next
		}
	}
}

// StateAtEnd is the state of memory when a block ends.
func (m *SSA) StateAtEnd(b *ir.Block) *Access {
	for ; b != nil && m.tree.Reachable(b); b = m.tree.Idom(b) {
		if state := m.lists.Get(b).lastState; state != nil {
			return state
		}
	}
	return m.entry
}

// Dominates reports whether one access is, or is on every path to, another.
func (m *SSA) Dominates(a, b *Access) bool {
	switch {
	case a == b || a == m.entry:
		return true
	case a.block != b.block:
		return m.tree.Dominates(a.block, b.block)
	}
	return comesBefore(a, b)
}

// Verify checks the form against its function, after updates.
func (m *SSA) Verify() error {
	for b := range m.tree.Function().Blocks() {
		if !m.tree.Reachable(b) {
			continue
		}
		state, next := m.StateAtEnd(m.tree.Idom(b)), m.lists.Get(b).first
		if phi := m.PhiOf(b); phi != nil {
			state, next = phi, phi.next
		}
		if !m.predsLeadTo(state, b) {
			return errors.New("a memory phi is missing or has a wrong entry")
		}
		for in := range b.Instrs() {
			if kind, needed := kindOf(in); m.Of(in) == nil && !needed {
				continue
			} else if next == nil || next.instr != in || next.Defining() != state || kind > next.kind {
				return errors.New("an instruction's memory access is missing or wrong")
			}
			if next.kind == Def {
				state = next
			}
			next = next.next
		}
		if next != nil {
			return errors.New("a memory access has lost its instruction")
		}
	}
	return nil
}

// predsLeadTo reports whether a state is right for the top of a block.
func (m *SSA) predsLeadTo(state *Access, b *ir.Block) bool {
	if phi := m.PhiOf(b); phi != nil {
		for incoming, from := range phi.Incoming() {
			if incoming != m.StateAtEnd(from) {
				return false
			}
		}
		return len(phi.entries) == b.NumPreds()
	}
	for pred := range b.Preds() {
		if m.tree.Reachable(pred) && m.StateAtEnd(pred) != state {
			return false
		}
	}
	return true
}
