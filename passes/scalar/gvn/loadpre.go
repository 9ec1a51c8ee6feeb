package gvn

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// This file removes the partial redundancy of loads: it moves a load to the paths on which its value
// is not known yet. No path gets a load that it would not have run, unless that cannot trap.

// reload is a place for a new load: the end of a block.
type reload struct {
	block   *ir.Block
	address ir.Value
	hoisted *ir.Instr // a load in the block's other successor, which the new one replaces
}

// moveToPred moves a load into the one predecessor that lacks its value, and reports whether it did.
func (p *pass) moveToPred(load *ir.Instr, a availability) bool {
	join, mayLeave := p.joinAbove(load, a.blockers)
	if join == nil {
		return false
	}
	reloads := p.planReloads(load, join, a)
	if reloads == nil {
		return false
	}
	for _, r := range reloads {
		if mayLeave && !p.q.At(r.block.Last()).SafeToSpeculate(load) {
			p.cx.Missed(load, "%v is partly redundant, but it may trap and an earlier call may not return", load)
			return false
		}
	}
	var built []*ir.Instr
	for i := range reloads {
		r := &reloads[i]
		if r.hoisted == nil && r.block.NumSuccs() > 1 {
			r.block = p.split(edge{r.block, join})
		}
		if r.block != nil {
			r.address = p.buildAddress(p.addressAtJoin(load, join), edge{r.block, join}, maxAddressDepth, &built)
		}
		if r.address == nil {
			for _, in := range slices.Backward(built) {
				in.Erase()
			}
			return false
		}
	}
	p.cx.Did(load, "moved the load %v to %v: on the other paths its value is already known", load, reloads[0].block)
	p.replaceByReloads(load, join, a.sources, reloads)
	return true
}

// addressAtJoin is a load's address, seen through the one-entry phis below a join.
func (p *pass) addressAtJoin(load *ir.Instr, join *ir.Block) ir.Value {
	address := load.Address()
	for b := load.Block(); b != join && address != nil; b = b.SinglePred() {
		address = p.addressOnEdge(address, edge{b.SinglePred(), b}, maxAddressDepth)
	}
	return address
}

// joinAbove finds the nearest block with several predecessors from which control runs straight to a
// load, or nil. mayLeave says that something on the way may throw or never return.
func (p *pass) joinAbove(load *ir.Instr, blockers []*ir.Block) (join *ir.Block, mayLeave bool) {
	join, mayLeave = load.Block(), p.mayLeaveBefore(load)
	for join.SinglePred() != nil {
		if join = join.SinglePred(); join.NumSuccs() != 1 || slices.Contains(blockers, join) {
			return nil, false
		}
		mayLeave = mayLeave || p.mayLeaveBefore(join.Last()) || !join.Last().AlwaysContinues()
	}
	return join, mayLeave
}

// planReloads lists the predecessors of a join that lack a load's value. It returns nil if that would
// add a load to the function.
func (p *pass) planReloads(load *ir.Instr, join *ir.Block, a availability) (reloads []reload) {
	added := 0
	has := map[*ir.Block]bool{}
	for _, s := range a.sources {
		has[s.block] = true
	}
	for _, b := range a.blockers {
		has[b] = false
	}
	for pred := range join.Preds() {
		if pred.Last().Op().IsEHPad() {
			return nil
		}
		if p.hasOnAllPaths(pred, has) {
			continue
		}
		r := reload{block: pred}
		if pred.NumSuccs() > 1 {
			if pred.Last().Op() == ir.IndirectBr || join.IsEHPad() || !p.SplitBackedges && p.cfg.Tree.Dominates(join, pred) {
				return nil
			}
			r.hoisted = p.loadInSibling(load, edge{pred, join})
		} else if pred.Last().MayWriteMemory() {
			return nil
		}
		if r.hoisted == nil {
			added++
		}
		if reloads = append(reloads, r); added > 1 {
			return nil
		}
	}
	return reloads
}

// hasOnAllPaths reports whether every path back from the end of a block first meets one that has the
// value. It adds what it learns to has.
func (p *pass) hasOnAllPaths(start *ir.Block, has map[*ir.Block]bool) bool {
	p.search++
	work := []*ir.Block{start}
	var between []*ir.Block
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		isThere, isKnown := has[b]
		if isThere || !p.cfg.Tree.Reachable(b) || p.visits.Get(b).search == p.search {
			continue
		}
		if isKnown || b.IsEntry() {
			return false
		}
		p.visits.At(b).search = p.search
		between, work = append(between, b), slices.AppendSeq(work, b.Preds())
	}
	for _, b := range between {
		has[b] = true
	}
	return true
}

// loadInSibling finds the same load at the top of the other block that an edge's source branches to.
// One load before the branch then serves both, and the edge needs no new block.
func (p *pass) loadInSibling(load *ir.Instr, e edge) *ir.Instr {
	br := e.from.Last()
	if br.NumSuccs() != 2 || br.Op() != ir.Br && br.Op() != ir.Switch {
		return nil
	}
	sibling := br.Succ(1 - e.index())
	if sibling.SinglePred() == nil || p.addressOnEdge(load.Address(), e, maxAddressDepth) != load.Address() {
		return nil
	}
	for in, budget := sibling.First(), maxScan; in != nil && budget > 0; in, budget = in.Next(), budget-1 {
		if in != load && in.Op() == ir.Load && in.SameComputation(load) {
			if p.scanBack(queryOf(in), sibling, in.Prev()).kind == transparent && !p.mayLeaveBefore(in) {
				return in
			}
			break
		}
	}
	return nil
}

// reloadInLoop handles a load in a loop's header that only one conditional block of the loop may
// overwrite: it loads before the loop, and again after that block. It reports whether it did.
func (p *pass) reloadInLoop(load *ir.Instr, a availability) bool {
	l, address := p.cfg.Loops.Of(load.Block()), load.Address()
	if l == nil || l.Header() != load.Block() || l.Preheader() == nil || l.Latch() == nil ||
		!l.IsInvariant(address) || p.mayLeaveBefore(load) || p.mayBeFreed(address) {
		return false
	}
	inside := slices.DeleteFunc(slices.Clone(a.blockers), func(b *ir.Block) bool { return !l.Contains(b) })
	if len(inside) != 1 {
		return false
	}
	rare := inside[0]
	if p.cfg.Loops.Of(rare) != l || p.cfg.Tree.Dominates(rare, l.Latch()) || rare.Last().MayWriteMemory() || rare.Last().Op().IsEHPad() {
		return false
	}
	p.cx.Did(load, "%v is now loaded before the loop, and again only after %v, which may overwrite it", load, rare)
	p.replaceByReloads(load, load.Block(), a.sources, []reload{{block: rare, address: address}, {block: l.Preheader(), address: address}})
	return true
}

// mayBeFreed reports whether memory that could be read once may be gone later in the function.
func (p *pass) mayBeFreed(address ir.Value) bool {
	if arg, ok := address.(*ir.Arg); ok {
		neverFrees := p.f.HasAttr(ir.AttrNoFree) || !p.f.Attrs().Fn.Memory().Any().MayWrite()
		return !arg.Attrs().Has(ir.AttrByVal) && !arg.Attrs().Has(ir.AttrSRet) && !(neverFrees && p.f.HasAttr(ir.AttrNoSync))
	}
	return !ir.IsConstant(address)
}

func (p *pass) replaceByReloads(load *ir.Instr, join *ir.Block, sources []source, reloads []reload) {
	tags := edit.TagsAtTop(load, join)
	for _, r := range reloads {
		fresh := load.Clone().Named(load.Name() + ".pre")
		fresh.SetOperand(0, r.address)
		fresh.KeepMetadata(ir.MDTBAA, ir.MDTBAAStruct, ir.MDAliasScope, ir.MDNoAlias, ir.MDNoAliasAddrSpace, ir.MDInvariantLoad, ir.MDInvariantGroup, ir.MDRange)
		tags.Attach(fresh)
		if p.cfg.Loops.Of(r.block) == p.cfg.Loops.Of(load.Block()) {
			fresh.CopyMetadata(load, ir.MDAccessGroup)
		}
		fresh.InsertBefore(r.block.Last())
		sources = slices.DeleteFunc(sources, func(s source) bool { return s.block == r.block })
		sources = append(sources, source{block: r.block, value: fresh})
		if r.hoisted != nil {
			edit.CombineMetadata(fresh, r.hoisted, true)
			for i, s := range sources {
				sources[i] = s.replacing(r.hoisted, fresh)
			}
			r.hoisted.ReplaceWith(fresh)
		}
	}
	replaceLoad(load, p.valueFrom(sources, load))
}

func (s source) replacing(old, fresh *ir.Instr) source {
	if s.value == ir.Value(old) {
		s.value = fresh
	}
	for i, arm := range s.arms {
		if arm == old {
			s.arms[i] = fresh
		}
	}
	return s
}
