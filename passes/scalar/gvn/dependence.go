package gvn

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file finds what a load or a call depends on, by scanning backwards: first in its own block,
// then along every path into it. All scans are bounded.

const (
	maxScan         = 100 // instructions in one block
	maxBlocks       = 200 // blocks in one search
	maxDependencies = 100
	maxScansKept    = 1 << 13
)

type dependenceKind uint8

const (
	unknown     dependenceKind = iota // the scan gave up, or reached the function's entry
	transparent                       // nothing in the block matters
	defined                           // an instruction accesses or creates just this address
	clobbered                         // an instruction may write some of the bytes, or reads a part
)

// dependence is what a scan of one block found for an address.
type dependence struct {
	kind    dependenceKind
	on      *ir.Instr
	block   *ir.Block
	address ir.Value
	tags    alias.Tags // those of the load that still hold where the scan ended
}

// query is what a scan needs to know of a load.
type query struct {
	alias.Location
	align               uint64
	isAtomic, invariant bool
}

func queryOf(load *ir.Instr) query {
	return query{alias.Of(load), load.Align(), load.IsAtomic(), load.Metadata(ir.MDInvariantLoad) != nil}
}

// scanBack looks at an instruction, which may be nil, and those before it in a block.
func (p *pass) scanBack(q query, b *ir.Block, last *ir.Instr) dependence {
	found := dependence{block: b, address: q.Ptr, tags: q.Tags}
	for in, budget := last, p.scanLimit; in != nil; in = in.Prev() {
		if budget--; budget == 0 {
			return found
		}
		if op := in.Op(); op == ir.GetElementPtr || op == ir.Phi || op.IsBinary() || op.IsCast() || op.IsCompare() {
			continue
		}
		if kind := p.effectOn(&q, in); kind != transparent {
			found.kind, found.on = kind, in
			return found
		}
		if in.Op() == ir.Call {
			q.Tags = q.Tags.Above(in)
			found.tags = q.Tags
		}
	}
	if !b.IsEntry() {
		found.kind = transparent
	}
	return found
}

// effectOn says how an instruction bears on a load.
func (p *pass) effectOn(q *query, in *ir.Instr) dependenceKind {
	switch in.Op() {
	case ir.Load:
		return p.effectOfLoad(q, in)
	case ir.Store:
		return p.effectOfStore(q, in)
	case ir.Select:
		if q.Ptr == ir.Value(in) {
			return defined
		}
	case ir.Alloca, ir.Call, ir.Invoke:
		if in.Type().IsPointer() && facts.UnderlyingObject(q.Ptr) == ir.Value(in) && alias.IsLocal(in) {
			return defined
		}
		if in.Intrinsic() == intrinsic.LifetimeStart {
			if p.aa.SameAddress(in.Operand(0), q.Ptr) {
				return defined
			}
			return transparent
		}
	case ir.Fence:
		if in.Ordering() == ir.Release {
			return transparent // later loads may move above it
		}
	}
	if !q.invariant && in.MayWriteMemory() && p.aa.MayWrite(in, q.Location) {
		return clobbered
	}
	return transparent
}

func (p *pass) effectOfLoad(q *query, load *ir.Instr) dependenceKind {
	if order := load.Ordering(); order > ir.Monotonic || order == ir.Monotonic && q.isAtomic {
		return clobbered
	}
	// Tags can only tell accesses apart, which makes no difference here.
	switch distance, overlaps := p.aa.Distance(alias.Location{Ptr: load.Address(), Size: alias.SizeOf(load.Type())}, q.Location); {
	case !overlaps:
		return transparent
	case distance == 0:
		return defined
	}
	return clobbered
}

func (p *pass) effectOfStore(q *query, store *ir.Instr) dependenceKind {
	if store.Ordering() > ir.Unordered && q.isAtomic {
		return clobbered
	}
	switch relation := p.aa.Alias(alias.Of(store), q.Location); {
	case relation == alias.No || alias.IsConstant(q.Location):
		return transparent
	case relation == alias.Must:
		return defined
	case q.invariant || p.writesBack(q, store):
		return transparent
	}
	return clobbered
}

// writesBack reports whether a store writes what was just read from the queried location. Aligned
// accesses of one size overlap wholly or not at all, so either way the location keeps its value.
func (p *pass) writesBack(q *query, store *ir.Instr) bool {
	load := ir.AsOp(store.Operand(0), ir.Load)
	if load == nil || load.Block() != store.Block() {
		return false
	}
	size, ok := q.Size.Exact()
	if !ok || alias.SizeOf(load.Type()) != q.Size || uint64(size) > min(q.align, store.Align()) || !p.aa.SameAddress(load.Address(), q.Ptr) {
		return false
	}
	for in, budget := load, p.scanLimit; in != store; in = in.Next() {
		if budget--; budget == 0 || p.aa.MayWrite(in, q.Location) {
			return false
		}
	}
	return true
}

// scan is the outcome for a whole block, which holds until that block changes.
type scan struct {
	isDone bool
	kind   dependenceKind
	on     *ir.Instr
	tags   alias.Tags
	epoch  ir.Epoch
}

// numberOfQuery gives equal queries one number, which is quicker to hash.
func (p *pass) numberOfQuery(q *query) ir.ID { return ir.ID(p.queries.Place(*q, uint64(q.Ptr.ID()))) }

// scanBlock fills in what a search finds in the block that it has entered from below.
func (p *pass) scanBlock(q *query, number ir.ID, d *dependence) {
	b := d.block
	s := p.scans.At(number, b.ID())
	if !s.isDone || s.epoch != b.Epoch() {
		if p.scans.Len() > maxScansKept {
			p.scans.Clear()
			s = p.scans.At(number, b.ID())
		}
		found := p.scanBack(*q, b, b.Last())
		*s = scan{true, found.kind, found.on, found.tags, b.Epoch()}
	}
	d.kind, d.on, d.tags = s.kind, s.on, s.tags
}

// visit records the address with which a search has entered a block from below.
type visit struct {
	search  int
	address ir.Value
	tags    alias.Tags
}

// dependencesAbove follows every path into a load's block back to the first thing that matters. It
// returns nil if there is too much to look at. The list lasts until the next search.
func (p *pass) dependencesAbove(load *ir.Instr, local dependence) (found []dependence) {
	p.search++
	q := queryOf(load)
	number := p.numberOfQuery(&q)
	work, ok := p.enterPreds(p.searchStack[:0], &local)
	if !ok {
		return nil
	}
	found = p.searchEnds[:0]
	for budget := maxBlocks; len(work) > 0; budget-- {
		d := work[len(work)-1]
		work = work[:len(work)-1]
		if d.address != nil {
			if d.address != q.Ptr || d.tags != q.Tags {
				q.Ptr, q.Tags = d.address, d.tags
				number = p.numberOfQuery(&q)
			}
			p.scanBlock(&q, number, &d)
		}
		if d.kind == transparent {
			if ok = budget > 0; ok {
				work, ok = p.enterPreds(work, &d)
			}
			if ok {
				continue
			}
			d.kind = unknown
		}
		if found = append(found, d); len(found) > p.dependenceLimit {
			break
		}
	}
	p.searchStack, p.searchEnds = work, found
	if len(found) > p.dependenceLimit {
		return nil
	}
	return found
}

// enterPreds adds a block's predecessors to a search, each with what the address is there. It adds
// none if one has been entered with another address, since a block can offer only one value.
func (p *pass) enterPreds(work []dependence, below *dependence) ([]dependence, bool) {
	b, before := below.block, len(work)
	// With no phi, no edge can differ from another.
	here, isTranslated, hasPhis := visit{search: p.search, tags: below.tags}, false, b.HasPhis()
	for pred := range b.Preds() {
		if !p.cfg.Tree.Reachable(pred) {
			continue
		}
		if hasPhis || !isTranslated {
			here.address, isTranslated = p.addressOnEdge(below.address, edge{pred, b}, maxAddressDepth), true
		}
		switch v := p.visits.At(pred); {
		case v.search != p.search:
			*v, work = here, append(work, dependence{block: pred, address: here.address, tags: here.tags})
		case *v != here:
			for _, undone := range work[before:] {
				p.visits.Set(undone.block, visit{})
			}
			return work[:before], false
		}
	}
	return work, true
}

// sameInvariantGroup finds the nearest access that dominates a load, through the same pointer, when
// both promise with !invariant.group that the value there never changes.
func (p *pass) sameInvariantGroup(load *ir.Instr) (nearest *ir.Instr) {
	if load.Metadata(ir.MDInvariantGroup) == nil || ir.IsConstant(load.Address()) {
		return nil
	}
	dominates := func(a, b *ir.Instr) bool {
		if a.Block() == b.Block() {
			return a != b && a.ComesBefore(b)
		}
		return p.cfg.Tree.Dominates(a.Block(), b.Block())
	}
	for u := load.Address().FirstUse(); u != nil; u = u.Next() {
		user := u.Instr()
		isAccess := (user.Op() == ir.Load || user.Op() == ir.Store) && user.Address() == load.Address()
		if isAccess && user.Metadata(ir.MDInvariantGroup) != nil && dominates(user, load) && (nearest == nil || dominates(nearest, user)) {
			nearest = user
		}
	}
	return nearest
}

// earlierCall finds the one call like a read-only call that every path to it passes, with no write in
// between that it could see; or nil.
func (p *pass) earlierCall(call *ir.Instr) (found *ir.Instr) {
	p.search++
	work := []*ir.Instr{call}
	for i := 0; i < len(work); i++ {
		b, last := work[i].Block(), work[i]
		if i == 0 {
			last = call.Prev()
		}
		switch in, kind := p.scanForCall(call, last); {
		case kind == defined && found == nil && p.cfg.Tree.AvailableAt(in, call):
			found = in
		case kind != transparent || b.IsEntry() || i > maxBlocks:
			return nil
		default:
			for pred := range b.Preds() {
				if v := p.visits.At(pred); v.search != p.search {
					v.search, work = p.search, append(work, pred.Last())
				}
			}
		}
	}
	return found
}

func (p *pass) scanForCall(call, last *ir.Instr) (*ir.Instr, dependenceKind) {
	for in, budget := last, p.scanLimit; in != nil; in = in.Prev() {
		switch budget--; {
		case budget == 0, alias.TagsOf(call).Above(in) != alias.TagsOf(call):
			return nil, unknown
		case in.MayWriteMemory() && p.aa.ModRefOnCall(in, call).MayWrite():
			return in, clobbered
		case in != call && in.Op() == ir.Call && in.Callee() == call.Callee() && in.ElemType() == call.ElemType() &&
			!in.MayWriteMemory() && !in.HasBundles() && slices.Equal(in.Args(), call.Args()):
			return in, defined
		}
	}
	return nil, transparent
}
