package slp

// The scalars of a node become one instruction, so they must be able to stand side by side. This file checks
// that they can, and moves them there. Nothing ever moves up, except past something that is moving down.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// region is the part of a block from the first scalar of the tree to the last.
type region struct {
	first, last *ir.Instr
	nodes       []*node               // those whose scalars must move together
	copiedBy    map[*ir.Instr][]*node // a node does not use a lane that it copies yet, but it will
}

func isNearby(v ir.Value, b *ir.Block) bool {
	in := ir.AsInstr(v)
	return in != nil && in.Block() == b && in.Op() != ir.Phi
}

// canRise reports whether an instruction could stand anywhere earlier in its block.
func canRise(in *ir.Instr) bool {
	for _, v := range in.Operands() {
		if isNearby(v, in.Block()) {
			return false
		}
	}
	return !hasEffects(in) && (facts.Query{}).SafeToSpeculate(in)
}

// canSink reports whether an instruction could stand anywhere later in its block.
func canSink(in *ir.Instr) bool {
	for user := range in.Users() {
		if isNearby(user, in.Block()) {
			return false
		}
	}
	return !hasEffects(in)
}

// placing says where a node's vector goes.
type placing uint8

const (
	afterBundle placing = iota // its scalars are moved together first
	amongPhis
	atFirst // it has a place as things are, at its first scalar
	atLast
)

func (t *tree) placingOf(n *node) placing {
	r := t.regions[n.main.Block()]
	isCopied := func(in *ir.Instr) bool { return r != nil && len(r.copiedBy[in]) > 0 }
	switch members := n.members; {
	case n.main.Op() == ir.Phi:
		return amongPhis
	case n.hasCopies:
		return afterBundle
	case all(members, canSink) && !slices.ContainsFunc(members, isCopied):
		return atLast
	case all(members, canRise):
		return atFirst
	}
	return afterBundle
}

// canCopy reports whether a value, and any vector that has it, is ready in time for a node in a block to copy it.
func (t *tree) canCopy(v ir.Value, b *ir.Block) bool {
	if in := ir.AsInstr(v); in == nil || in.Block() != b {
		return t.dominators().AvailableIn(v, b)
	}
	return all(t.nodesOf(v), func(n *node) bool { return n.placing != atLast })
}

func inBlockOrder(a, b *ir.Instr) int {
	switch {
	case a == b:
		return 0
	case a.ComesBefore(b):
		return -1
	}
	return 1
}

// place is the instruction before which a node's vector goes, once the region has been put in order.
func (n *node) place() *ir.Instr {
	switch {
	case n.before != nil:
		return n.before
	case n.placing == amongPhis:
		return n.main.Block().FirstNonPhi()
	case n.placing == atFirst:
		return slices.MinFunc(n.members, inBlockOrder)
	case n.placing == atLast:
		return slices.MaxFunc(n.members, inBlockOrder)
	}
	return slices.MaxFunc(n.members, inBlockOrder).Next()
}

// copied lists the instructions of its own block that a node copies.
func (n *node) copied() (instrs []*ir.Instr) {
	for _, v := range n.lanes {
		if n.member(v) == nil && isNearby(v, n.main.Block()) {
			instrs = append(instrs, ir.AsInstr(v))
		}
	}
	return instrs
}

// dependents lists what must come after an instruction, within the region. The next call overwrites the list.
func (t *tree) dependents(r *region, in *ir.Instr) []*ir.Instr {
	list := t.lastDependents[:0]
	for u := in.FirstUse(); u != nil; u = u.Next() {
		if isNearby(u.Instr(), in.Block()) {
			list = append(list, u.Instr())
		}
	}
	for _, n := range r.copiedBy[in] {
		list = append(list, n.main)
	}
	list = append(list, t.followersOf(in, r.last)...)
	t.effort -= len(list) + 1
	t.lastDependents = slices.DeleteFunc(list, r.last.ComesBefore)
	return t.lastDependents
}

// appendBundle adds to a list the scalars that must stand with one: those of its nodes, and of any that overlap those.
func (t *tree) appendBundle(list []*ir.Instr, in *ir.Instr) []*ir.Instr {
	start := len(list)
	list = append(list, in)
	seen := make([]*node, 0, 4)
	for i := start; i < len(list); i++ {
		for _, n := range t.owners[list[i]] {
			if n.placing != afterBundle || slices.Contains(seen, n) {
				continue
			}
			seen = append(seen, n)
			for _, member := range n.members {
				if !slices.Contains(list[start:], member) {
					list = append(list, member)
				}
			}
		}
	}
	return list
}

// canSchedule adds a node to its region, unless one of its scalars has to wait for another of them.
func (t *tree) canSchedule(n *node) bool {
	n.placing = t.placingOf(n)
	if n.placing != afterBundle {
		return true
	}
	r := t.regions[n.main.Block()]
	if r == nil {
		r = &region{first: n.main, last: n.main}
		if t.regions == nil {
			t.regions = map[*ir.Block]*region{}
		}
		t.regions[n.main.Block()] = r
	}
	copied := n.copied()
	for _, in := range slices.Concat(n.members, copied) {
		if in.ComesBefore(r.first) {
			r.first = in
		} else if r.last.ComesBefore(in) {
			r.last = in
		}
	}
	if r.copiedBy == nil && len(copied) > 0 {
		r.copiedBy = map[*ir.Instr][]*node{}
	}
	for _, in := range copied {
		r.copiedBy[in] = append(r.copiedBy[in], n)
	}
	if !t.waitsForItself(r, t.appendBundle(make([]*ir.Instr, 0, 16), n.main)) {
		r.nodes = append(r.nodes, n)
		return true
	}
	for _, in := range copied {
		r.copiedBy[in] = slices.DeleteFunc(r.copiedBy[in], func(other *node) bool { return other == n })
	}
	return false
}

func (t *tree) waitsForItself(r *region, bundle []*ir.Instr) bool {
	var reached ir.InstrSet
	for work := append(make([]*ir.Instr, 0, 32), bundle...); len(work) > 0; {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		for _, next := range t.dependents(r, in) {
			if reached.Has(next) {
				continue
			}
			if slices.Contains(bundle, next) || t.effort <= 0 {
				return true
			}
			known := len(work)
			work = t.appendBundle(work, next)
			for _, member := range work[known:] {
				reached.Add(member)
			}
		}
	}
	return false
}

// A unit is some instructions that move as one.
type unit struct {
	instrs  []*ir.Instr // in the order of the block
	waiting int         // for so many dependents to be placed
	needs   []*unit     // those that it is a dependent of
}

func (u *unit) last() *ir.Instr { return u.instrs[len(u.instrs)-1] }

// schedule sinks the scalars of a region, and all that depends on them, to its end. It fills that from the bottom
// up, each time with the latest unit that nothing is waiting for.
func (t *tree) schedule(r *region) {
	var units []*unit
	unitOf := map[*ir.Instr]*unit{}
	find := func(in *ir.Instr) *unit {
		if unitOf[in] == nil {
			u := &unit{instrs: slices.SortedFunc(slices.Values(t.appendBundle(nil, in)), inBlockOrder)}
			for _, member := range u.instrs {
				unitOf[member] = u
			}
			units = append(units, u)
		}
		return unitOf[in]
	}
	for _, n := range r.nodes {
		find(n.main)
	}
	for i := 0; i < len(units); i++ {
		for _, in := range units[i].instrs {
			for _, next := range t.dependents(r, in) {
				units[i].waiting++
				find(next).needs = append(find(next).needs, units[i])
			}
		}
	}
	slices.SortFunc(units, func(a, b *unit) int { return inBlockOrder(b.last(), a.last()) })
	for below := r.last.Next(); len(units) > 0; {
		at := slices.IndexFunc(units, func(u *unit) bool { return u.waiting == 0 })
		u := units[at]
		units = slices.Delete(units, at, at+1)
		for _, in := range slices.Backward(u.instrs) {
			if in.Next() != below {
				in.MoveBefore(below)
			}
			below = in
		}
		for _, needed := range u.needs {
			needed.waiting--
		}
	}
}

// reachesPast reports whether the region of an instruction's block ends after it.
func (t *tree) reachesPast(in *ir.Instr) bool {
	r := t.regions[in.Block()]
	return r != nil && in.ComesBefore(r.last)
}
