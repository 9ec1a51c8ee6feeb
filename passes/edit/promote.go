package edit

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// Promote turns allocas into SSA values. Phis go on the iterated dominance frontier of the stores
// (Cytron et al., "Efficiently Computing Static Single Assignment Form", 1991), pruned to the blocks
// where the value is live. It changes no edge. cx may be nil.
func Promote(allocas []AllocaUses, tree *dom.Tree, cx *passes.Context) {
	p := promoter{tree: tree, cx: cx}
	if cx != nil {
		p.narrator = cx.Narrator
	}
	variables, pending := make([]variable, len(allocas)), make([]*variable, len(allocas))
	for i, uses := range allocas {
		variables[i].AllocaUses, pending[i] = uses, &variables[i]
	}
	for i := 0; i < len(pending); {
		v := pending[i]
		v.prepare()
		p.tellDefinitions(v)
		if p.forwardOnlyStore(v) || p.forwardWithinBlock(v) {
			cx.Did(v.Alloca, "%v is now an SSA value, and needs no phi", v.Alloca)
			for _, store := range v.Stores {
				v.eraseStore(store)
			}
			v.erase()
			p.tellForwarded(v)
			pending[i] = pending[len(pending)-1] // this decides the order of the phis, which is LLVM's
			pending = pending[:len(pending)-1]
			continue
		}
		p.placePhis(v)
		i++
	}
	if len(pending) == 0 {
		return
	}
	p.renamed = pending
	p.rename()
	p.finishPhis()
	for _, v := range pending {
		p.report(v)
		v.erase()
	}
}

// variable is an alloca on its way to being SSA values.
type variable struct {
	AllocaUses
	debug   debugVariable
	phis    []*ir.Instr
	current ir.Value // during renaming
}

type promoter struct {
	tree     *dom.Tree
	cx       *passes.Context
	variable ir.InstrMap[*variable] // of each load, store and new phi that renaming must see to
	phis     []*ir.Instr
	position ir.BlockMap[int] // from 1, in the order that the blocks are written
	renamed  []*variable

	narrator *story.Narrator
	placing  placement
}

// prepare leaves the alloca with no uses but its loads and stores.
func (v *variable) prepare() {
	for _, u := range v.ignorable {
		DropUse(u)
	}
	for _, alias := range v.aliases {
		ir.ReplaceUsesIf(alias, v.Alloca, func(*ir.Use) bool { return true })
		alias.Erase()
	}
	v.debug, v.current = debugVariableAt(v.Alloca), ir.Undef(v.Alloca.ElemType())
}

// erase deletes the alloca. The accesses that remain are unreachable, and get poison.
func (v *variable) erase() {
	v.debug.release()
	v.Alloca.Erase()
}

func (v *variable) eraseStore(store *ir.Instr) {
	v.debug.stored(store)
	store.Erase()
}

// forwardOnlyStore serves the loads that a variable's only store dominates, and reports whether
// that was all of them.
func (p *promoter) forwardOnlyStore(v *variable) bool {
	if len(v.Stores) != 1 {
		return false
	}
	store := v.Stores[0]
	// A load that may come first reads undef, which can be taken to be the stored value, if that
	// exists everywhere and is not poison.
	servesAll := ir.AsInstr(store.Operand(0)) == nil && (facts.Query{}).NotPoison(store.Operand(0))
	v.Loads = slices.DeleteFunc(v.Loads, func(load *ir.Instr) bool {
		served := servesAll || p.tree.AvailableAt(store, load)
		if served {
			p.replaceLoad(load, store.Operand(0))
		}
		return served
	})
	return len(v.Loads) == 0
}

// forwardWithinBlock serves the loads of a variable that one block has to itself, and reports whether
// it could. A load before the first store may see the last store of an earlier trip round a loop.
func (p *promoter) forwardWithinBlock(v *variable) bool {
	accesses := append(append(make([]*ir.Instr, 0, 16), v.Loads...), v.Stores...)
	if slices.ContainsFunc(accesses, func(in *ir.Instr) bool { return in.Block() != accesses[0].Block() }) {
		return false
	}
	slices.SortFunc(accesses, programOrder)
	if len(v.Stores) > 0 && accesses[0].Op() == ir.Load {
		return false
	}
	var last *ir.Instr
	for _, in := range accesses {
		switch {
		case in.Op() == ir.Store:
			last = in
		case last != nil:
			p.replaceLoad(in, last.Operand(0))
		default:
			p.replaceLoad(in, v.current)
		}
	}
	return true
}

func programOrder(a, b *ir.Instr) int {
	switch {
	case a == b:
		return 0
	case a.ComesBefore(b):
		return -1
	}
	return 1
}

// replaceLoad also keeps what the load's metadata promised.
func (p *promoter) replaceLoad(load *ir.Instr, v ir.Value) {
	if v == load {
		v = ir.Poison(v.Type()) // only unreachable code stores a load before making it
	}
	if load.Metadata(ir.MDNoUndef) != nil {
		if ir.IsUndefOrPoison(v) {
			MarkUnreachable(load)
		} else if load.Metadata(ir.MDNonNull) != nil && !(facts.Query{Dom: p.tree}).At(load).IsNonZero(v) {
			b := Builder{block: load.Block(), next: load.Next()}
			b.Intrinsic(intrinsic.Assume, nil, []ir.Value{b.Add(ir.NewCompare(ir.NE, load, ir.Zero(v.Type())), "")}, "")
		}
	}
	load.ReplaceWith(v)
}

func (p *promoter) placePhis(v *variable) {
	storing := make([]*ir.Block, 0, len(v.Stores))
	for _, store := range v.Stores {
		storing = append(storing, store.Block())
		p.variable.Set(store, v)
	}
	for _, load := range v.Loads {
		p.variable.Set(load, v)
	}
	live := v.liveInBlocks()
	p.tellLive(&live)
	blocks := p.tree.PhiBlocks(storing, live.Has, p.tellFrontier)
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return p.positionOf(a) - p.positionOf(b) })
	for i, b := range blocks {
		phi := ir.NewPhi(v.Alloca.ElemType(), b.NumPreds()).Named(v.Alloca.Name() + "." + strconv.Itoa(i))
		b.Prepend(phi)
		p.variable.Set(phi, v)
		v.phis, p.phis = append(v.phis, phi), append(p.phis, phi)
	}
	p.tellPhis(v)
}

func (p *promoter) positionOf(b *ir.Block) int {
	if p.position.Get(b) == 0 {
		p.position.Reset(b.Function())
		position := 0
		for each := range b.Function().Blocks() {
			position++
			p.position.Set(each, position)
		}
	}
	return p.position.Get(b)
}

// liveInBlocks finds the blocks from whose start a load can be reached before any store.
func (v *variable) liveInBlocks() (live ir.BlockSet) {
	firstStore := map[*ir.Block]*ir.Instr{}
	var stores ir.BlockSet
	for _, store := range v.Stores {
		if b := store.Block(); stores.Add(b) || store.ComesBefore(firstStore[b]) {
			firstStore[b] = store
		}
	}
	work := make([]*ir.Block, 0, 32)
	for _, load := range v.Loads {
		if b := load.Block(); (!stores.Has(b) || load.ComesBefore(firstStore[b])) && live.Add(b) {
			work = append(work, b)
		}
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for pred := range b.Preds() {
			if !stores.Has(pred) && live.Add(pred) {
				work = append(work, pred)
			}
		}
	}
	return live
}

// rename follows each edge once, depth first, carrying every variable's current value: a store or a
// phi sets it and a load reads it. A log of the old values takes it back to where an edge starts.
func (p *promoter) rename() {
	type edge struct {
		from, to *ir.Block
		logged   int
	}
	type change struct {
		v   *variable
		old ir.Value
	}
	var log []change
	set := func(v *variable, value ir.Value) { log, v.current = append(log, change{v, v.current}), value }

	var visited ir.BlockSet
	for stack := []edge{{to: p.tree.Function().Entry()}}; len(stack) > 0; {
		e := stack[len(stack)-1]
		for stack = stack[:len(stack)-1]; len(log) > e.logged; log = log[:len(log)-1] {
			log[len(log)-1].v.current = log[len(log)-1].old
		}
		for phi := e.to.First(); p.isNewPhi(phi); phi = phi.Next() {
			phi.AddIncoming(p.variable.Get(phi).current, e.from)
		}
		p.tellEdge(e.from, e.to, visited.Has(e.to))
		if !visited.Add(e.to) {
			continue
		}
		for in := range e.to.Instrs() {
			v := p.variable.Get(in)
			switch {
			case v == nil:
				continue
			case in.Op() == ir.Phi:
				set(v, in)
				v.debug.merged(in)
			case in.Op() == ir.Store:
				set(v, in.Operand(0))
				v.eraseStore(in)
			default:
				p.replaceLoad(in, v.current)
			}
			p.tellRenamed(in, v)
		}
		for i := e.to.NumSuccs() - 1; i >= 0; i-- {
			stack = append(stack, edge{e.to, e.to.Succ(i), len(log)})
		}
	}
}

func (p *promoter) isNewPhi(in *ir.Instr) bool { return in.Op() == ir.Phi && p.variable.Get(in) != nil }

// finishPhis drops the phis that turn out to merge one value, and gives the others their entries
// for unreachable predecessors.
func (p *promoter) finishPhis() {
	for changed := true; changed; {
		changed = false
		for _, phi := range p.phis {
			if phi.IsErased() {
				continue
			}
			if v := (facts.Query{Dom: p.tree}).PhiValue(phi); v != nil {
				phi.ReplaceWith(v)
				p.tellNeedless(phi, v)
				changed = true
			}
		}
	}
	for _, phi := range slices.DeleteFunc(p.phis, (*ir.Instr).IsErased) {
		for pred := range phi.Block().Preds() {
			if !p.tree.Reachable(pred) {
				phi.AddIncoming(ir.Poison(phi.Type()), pred)
			}
		}
	}
}

func (p *promoter) report(v *variable) {
	v.phis = slices.DeleteFunc(v.phis, (*ir.Instr).IsErased)
	if len(v.phis) == 0 {
		p.cx.Did(v.Alloca, "%v is now an SSA value, and needs no phi", v.Alloca)
	}
	for _, phi := range v.phis {
		p.cx.Did(phi, "%v is now an SSA value: %v merges the values that reach %v", v.Alloca, phi, phi.Block())
	}
}
