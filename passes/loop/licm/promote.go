package licm

// Memory that a loop accesses at one fixed address, and in no other way, can live in a register: it is
// loaded before the loop and stored in the exits.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// maxPromotedAccesses bounds the loops in which every pair of accesses is compared.
const maxPromotedAccesses = 250

// cell is the loads and stores of one address.
type cell []*ir.Instr

func (c cell) has(op ir.Opcode) bool {
	return slices.ContainsFunc(c, func(in *ir.Instr) bool { return in.Op() == op })
}

func (m *mover) promoteAll() (changed bool) {
	stores := m.storesToFixedAddresses()
	if len(stores) == 0 {
		return false
	}
	m.findAccesses()
	exits := m.loop.Exits()
	isForbidden := m.cx.Setting("disable-licm-promotion", 0) != 0 || len(m.accesses) > m.cx.Setting("licm-mssa-max-acc-promotion", maxPromotedAccesses)
	if isForbidden || m.loop.Function().HasAttr(ir.AttrPresplitCoroutine) ||
		slices.ContainsFunc(exits, func(exit *ir.Block) bool { return exit.FirstInsertionPoint() == nil }) {
		return false
	}
	m.lastStores = map[*ir.Block]*ir.Instr{}
	for _, c := range m.findCells(slices.DeleteFunc(stores, m.isOverwritten)) {
		changed = c.has(ir.Store) && m.promote(c, exits) || changed
	}
	return changed
}

func (m *mover) storesToFixedAddresses() (stores []*ir.Instr) {
	for _, b := range m.loop.Blocks() {
		if !m.Loops.BlockHas(b, analysis.Stores) {
			continue
		}
		for in := range b.Instrs() {
			if in.Op() == ir.Store && m.loop.IsInvariant(in.Address()) {
				stores = append(stores, in)
			}
		}
	}
	return stores
}

func (m *mover) hasFixedAddress(in *ir.Instr) bool {
	return (in.Op() == ir.Load || in.Op() == ir.Store) && m.loop.IsInvariant(in.Address())
}

func (m *mover) haveOneAddress(a, b *ir.Instr) bool {
	return m.aliases().SameAddress(a.Address(), b.Address())
}

// isOverwritten reports whether something that cannot be in a store's cell may write its memory. That rules out most
// cells before they are gathered.
func (m *mover) isOverwritten(store *ir.Instr) bool {
	location := alias.Of(store)
	return m.findConflict(m.writes, store, func(other *ir.Instr) bool {
		return !m.hasFixedAddress(other) && m.aliases().AcrossIterations().ModRef(other, location).MayWrite()
	}) != nil
}

// findCells gathers the cells of some stores.
func (m *mover) findCells(stores []*ir.Instr) (cells []cell) {
	for in := range m.among(m.accesses, nil) {
		isWith := func(other *ir.Instr) bool { return m.haveOneAddress(other, in) }
		if !m.hasFixedAddress(in) || !slices.ContainsFunc(stores, isWith) {
			continue
		}
		if i := slices.IndexFunc(cells, func(c cell) bool { return isWith(c[0]) }); i >= 0 {
			cells[i] = append(cells[i], in)
		} else {
			cells = append(cells, cell{in})
		}
	}
	return cells
}

func (m *mover) promote(c cell, exits []*ir.Block) bool {
	address, t, location := c[0].Address(), c[0].AccessType(), alias.Of(c[0])
	for _, in := range c {
		if !in.IsSimple() || in.AccessType() != t {
			return false
		}
		location.Tags = location.Tags.Common(alias.TagsOf(in))
	}
	elsewhere := m.effectOfOthers(c, location)
	if elsewhere.MayWrite() {
		return false
	}
	loadTags := location.Tags
	// The tags of a store that may never run say nothing of what else the memory is used as.
	if location.Tags != (alias.Tags{}) && !m.alwaysStores(c, exits) {
		location.Tags = alias.Tags{}
		elsewhere = m.effectOfOthers(c, location)
	}
	align, canLoad := m.alignmentInPreheader(c)
	sinksStores := elsewhere == ir.NoModRef && m.canStoreInExits(c, exits)
	if !canLoad || !sinksStores && !c.has(ir.Load) {
		m.cx.Missed(c[0], "%v stays in memory: the loop is not sure to access it, or something else may see it change", address)
		return false
	}
	m.cx.Did(c[0], "the memory at %v is kept in a register while the loop runs", address)

	first := ir.NewLoad(t, address, align).Named(address.Name() + ".promoted")
	first.InsertBefore(m.preheader.Last())
	if slices.ContainsFunc(c, func(in *ir.Instr) bool { return in.Op() == ir.Load && m.isSureToRun(in) }) {
		loadTags.Attach(first)
	}
	ssa := edit.NewSSA(t, c[0].Name())
	if c[0].Op() == ir.Store {
		ssa = edit.NewSSA(t, c[0].Operand(0).Name())
	}
	ssa.Define(m.preheader, first)
	ssa.ForwardStores(c, func(*ir.Instr, ir.Value) {})
	if sinksStores {
		for _, exit := range exits {
			store := ir.NewStore(m.closedIn(exit, ssa.AtStart(exit)), m.closedIn(exit, address), align)
			location.Tags.Attach(store)
			if last := m.lastStores[exit]; last != nil {
				store.InsertAfter(last)
			} else {
				exit.InsertAtTop(store)
			}
			m.lastStores[exit] = store
		}
		for _, in := range c {
			in.Erase()
		}
	}
	edit.EraseIfDead(first)
	return true
}

// effectOfOthers is what the rest of the loop may do to a cell. A volatile read counts as a write, since
// a device may answer it with one.
func (m *mover) effectOfOthers(c cell, location alias.Location) (all ir.ModRef) {
	for other := range m.among(m.accesses, nil) {
		if slices.Contains(c, other) {
			continue
		}
		effect := m.aliases().AcrossIterations().ModRef(other, location)
		if effect.MayWrite() || (effect.MayRead() && other.IsVolatile()) {
			return ir.ModAndRef
		}
		all |= effect
	}
	return all
}

// alwaysStores reports whether a cell has been stored to whenever the loop reaches an exit.
func (m *mover) alwaysStores(c cell, exits []*ir.Block) bool {
	return slices.ContainsFunc(c, func(in *ir.Instr) bool {
		skipsIt := func(exit *ir.Block) bool { return !m.Tree.Dominates(in.Block(), exit) }
		return in.Op() == ir.Store && (m.isSureToRun(in) || !slices.ContainsFunc(exits, skipsIt))
	})
}

// alignmentInPreheader reports whether the address can be read before the loop, and how it is aligned.
func (m *mover) alignmentInPreheader(c cell) (align uint64, readable bool) {
	query := facts.Query{Dom: m.Tree}.At(m.preheader.Last())
	for _, in := range c {
		if m.isSureToRun(in) || query.IsDereferenceable(in.Address(), in.AccessType().StoreSize(), in.Align()) && !in.AccessType().IsScalable() {
			align, readable = max(align, in.Align()), true
		}
	}
	return align, readable
}

// canStoreInExits makes sure that no exception skips the store, and that it adds no write that another
// thread could race with or that read-only memory would refuse.
func (m *mover) canStoreInExits(c cell, exits []*ir.Block) bool {
	object := facts.UnderlyingObject(c[0].Address())
	isPrivate := alias.IsLocal(object) && m.aliases().CapturedBefore(object, m.loop.Header().Last(), true)&ir.CapturesProvenance == 0
	if hidden, ifUncaptured := alias.HiddenOnUnwind(object); (!hidden || (ifUncaptured && !isPrivate)) && m.loop.Has(analysis.MayStop) {
		return false
	}
	if m.alwaysStores(c, exits) {
		return true
	}
	arg, isArg := object.(*ir.Arg)
	return isPrivate && (!isArg || arg.Attrs().Has(ir.AttrByVal) || arg.Attrs().Has(ir.AttrWritable))
}
