// Package dom finds dominators, post-dominators and their frontiers. A block dominates another if
// every path from the entry to the second goes through the first.
package dom

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Tree is a dominator tree or a post-dominator tree. A dominator tree holds the reachable blocks;
// the others are dominated by every block, since no path leads to them.
type Tree struct {
	function *ir.Function
	post     bool
	nodes    ir.BlockMap[*node]
	root     *node // virtual: its children are the entry, or the blocks that no other post-dominates
	exits    []*ir.Block
	size     int // how many blocks it holds

	numbered  bool   // enter, leave and level are true
	slowSteps int    // spent walking the tree since they last were
	climbs    uint32 // how many such walks there have been

	scratch ir.BlockMap[int32] // all zero; kept so that a small search need not make a large table
}

type node struct {
	block        *ir.Block
	parent       *node
	children     []*ir.Block
	enter, leave int32
	level        int32
	climb        uint32 // the last walk up the tree that passed here
}

// New computes a function's dominator tree.
func New(f *ir.Function) *Tree {
	t := &Tree{function: f}
	t.Recompute()
	return t
}

// NewPost computes a function's post-dominator tree, which holds every block. In it, read
// "dominates" as "post-dominates".
func NewPost(f *ir.Function) *Tree {
	t := &Tree{function: f, post: true}
	t.Recompute()
	return t
}

// Recompute makes the tree true again after any change to the function.
func (t *Tree) Recompute() {
	s := newSearch(t.post, t.function.NumBlocks())
	if t.post {
		t.exits = exitsOf(t.function)
		for _, exit := range t.exits {
			s.visit(exit)
		}
	} else if !t.function.IsDeclaration() {
		s.visit(t.function.Entry())
	}
	idom := s.immediateDominators()

	// The search numbers a dominator before all that it dominates, so two sweeps can stand for a walk of the tree.
	nodes, counts := make([]node, len(idom)), make([]int32, len(idom))
	for v := len(idom) - 1; v > 0; v-- {
		counts[idom[v]]++
		nodes[idom[v]].leave += nodes[v].leave + 2 // for now, the time that its children take
	}
	room := make([]*ir.Block, len(idom))
	t.nodes, t.root, t.numbered, t.slowSteps = ir.BlockMap[*node]{}, &nodes[0], true, 0
	t.size = len(nodes) - 1
	clocks := counts // once a node has its room: the time at which its next child is entered
	for v := range nodes {
		n := &nodes[v]
		n.block, n.children, room = s.blocks[v], room[:0:counts[v]], room[counts[v]:]
		if v == 0 {
			n.level, clocks[0] = -1, 0
			continue
		}
		n.parent = &nodes[idom[v]]
		n.parent.children = append(n.parent.children, n.block)
		n.level, n.enter = n.parent.level+1, clocks[idom[v]]
		n.leave += n.enter + 1
		clocks[v], clocks[idom[v]] = n.enter+1, n.leave+1
		t.nodes.Set(n.block, n)
	}
}

// walk visits the subtrees below a node depth first.
func (t *Tree) walk(top *node, enter, leave func(*node)) {
	type frame struct {
		node *node
		next int
	}
	for stack := append(make([]frame, 0, 32), frame{node: top}); ; {
		f := &stack[len(stack)-1]
		if f.next < len(f.node.children) {
			child := t.nodes.Get(f.node.children[f.next])
			f.next++
			enter(child)
			stack = append(stack, frame{node: child})
		} else if len(stack) > 1 {
			leave(f.node)
			stack = stack[:len(stack)-1]
		} else {
			return
		}
	}
}

// Walk visits the whole tree depth first, calling enter before a block's children and leave after.
func (t *Tree) Walk(enter, leave func(*ir.Block)) {
	t.walk(t.root, func(n *node) { enter(n.block) }, func(n *node) { leave(n.block) })
}

func (t *Tree) number() {
	if t.numbered {
		return
	}
	clock := int32(0)
	t.root.level = -1
	t.walk(t.root,
		func(n *node) { n.enter, n.level, clock = clock, n.parent.level+1, clock+1 },
		func(n *node) { n.leave, clock = clock, clock+1 })
	t.numbered, t.slowSteps = true, 0
}

// Function is the function that the tree describes.
func (t *Tree) Function() *ir.Function { return t.function }

// Exits are the blocks where a post-dominator tree takes the function to end: those without
// successors, then one in each endless loop.
func (t *Tree) Exits() []*ir.Block { return t.exits }

// Reachable reports whether the block is in the tree.
func (t *Tree) Reachable(b *ir.Block) bool { return t.nodes.Get(b) != nil }

// HoldsAll reports whether every block of the function is reachable.
func (t *Tree) HoldsAll() bool { return t.size == t.function.NumBlocks() }

// Idom is a block's immediate dominator, or nil for a root and for an unreachable block.
func (t *Tree) Idom(b *ir.Block) *ir.Block {
	if n := t.nodes.Get(b); n != nil {
		return n.parent.block
	}
	return nil
}

// Children are the blocks that b immediately dominates. Those of nil are the roots.
func (t *Tree) Children(b *ir.Block) []*ir.Block {
	if b == nil {
		return t.root.children
	}
	if n := t.nodes.Get(b); n != nil {
		return n.children
	}
	return nil
}

// Subtree lists a reachable block and all that it dominates, each before its children.
func (t *Tree) Subtree(b *ir.Block) []*ir.Block {
	blocks := []*ir.Block{b}
	t.walk(t.nodes.Get(b), func(n *node) { blocks = append(blocks, n.block) }, func(*node) {})
	return blocks
}

// Level is a reachable block's depth, from 0 for a root.
func (t *Tree) Level(b *ir.Block) int {
	t.number()
	return int(t.nodes.Get(b).level)
}

// Span gives the times at which Walk enters and leaves a reachable block. A block's span holds the
// spans of those that it dominates.
func (t *Tree) Span(b *ir.Block) (enter, leave int) {
	t.number()
	n := t.nodes.Get(b)
	return int(n.enter), int(n.leave)
}

// Dominates reports whether a dominates b. A block dominates itself.
func (t *Tree) Dominates(a, b *ir.Block) bool {
	above, below := t.nodes.Get(a), t.nodes.Get(b)
	if below == nil || above == nil || above == below {
		return below == nil || above == below
	}
	if !t.numbered {
		if dominates, ok := t.climb(above, below); ok {
			return dominates
		}
		t.number()
	}
	return above.enter <= below.enter && below.leave <= above.leave
}

// climb answers Dominates after an update. It goes up from both nodes until their paths meet, which
// is soon for blocks that are close. It gives up once such walks have cost as much as numbering would.
func (t *Tree) climb(above, below *node) (dominates, ok bool) {
	if above.parent == t.root && len(t.root.children) == 1 {
		return true, true
	}
	t.climbs++
	above.climb, below.climb = t.climbs, t.climbs
	for other := above; t.slowSteps < 4*t.function.NumBlocks(); t.slowSteps++ {
		if below = below.parent; below.climb == t.climbs || below == t.root {
			return below == above, true
		}
		below.climb = t.climbs
		if other.parent != t.root {
			if other = other.parent; other.climb == t.climbs {
				return false, true
			}
			other.climb = t.climbs
		}
	}
	return false, false
}

// StrictlyDominates reports whether a dominates b and is not b.
func (t *Tree) StrictlyDominates(a, b *ir.Block) bool { return a != b && t.Dominates(a, b) }

// Common is the nearest block that dominates two reachable blocks. In a post-dominator tree there
// may be none, and it is nil.
func (t *Tree) Common(a, b *ir.Block) *ir.Block {
	for a != nil && !t.Dominates(a, b) {
		a = t.Idom(a)
	}
	return a
}

// SetIdom adds a block to the tree, or moves it and its subtree, below its immediate dominator.
func (t *Tree) SetIdom(b, idom *ir.Block) {
	n, parent := t.nodes.Get(b), t.nodes.Get(idom)
	if n == nil {
		n = &node{block: b}
		t.nodes.Set(b, n)
		t.size++
	} else if n.parent == parent {
		return
	} else if n.parent != nil {
		n.detach()
	}
	n.parent, parent.children, t.numbered = parent, append(parent.children, b), false
}

// InsertBelow adds a block that has taken over the end of another, and with it that one's children.
func (t *Tree) InsertBelow(upper, lower *ir.Block) {
	if !t.Reachable(upper) {
		return
	}
	children := slices.Clone(t.Children(upper))
	t.SetIdom(lower, upper)
	for _, child := range children {
		t.SetIdom(child, lower)
	}
}

// InsertAbove adds a block that has taken over some of the edges into its only successor.
func (t *Tree) InsertAbove(b *ir.Block) {
	var idom *ir.Block
	for pred := range b.Preds() {
		if !t.Reachable(pred) {
			continue
		} else if idom == nil {
			idom = pred
		} else {
			idom = t.Common(idom, pred)
		}
	}
	if idom == nil {
		return
	}
	succ, dominatesSucc := b.Succ(0), true
	for pred := range succ.Preds() {
		dominatesSucc = dominatesSucc && (pred == b || t.Dominates(succ, pred))
	}
	t.SetIdom(b, idom)
	if dominatesSucc {
		t.SetIdom(succ, b)
	}
}

// Remove takes a block out of the tree, and gives its children to its immediate dominator.
func (t *Tree) Remove(b *ir.Block) {
	n := t.nodes.Get(b)
	if n == nil {
		return
	}
	for _, child := range slices.Clone(n.children) {
		t.SetIdom(child, n.parent.block)
	}
	n.detach()
	t.nodes.Set(b, nil)
	t.size--
	t.numbered = false
}

func (n *node) detach() {
	siblings := n.parent.children
	i := slices.Index(siblings, n.block)
	n.parent.children = slices.Delete(siblings, i, i+1)
}

// Differs finds a block whose place is not the same in two trees of one function, or returns nil.
func (t *Tree) Differs(other *Tree) *ir.Block {
	for b := range t.function.Blocks() {
		if t.Reachable(b) != other.Reachable(b) || t.Idom(b) != other.Idom(b) {
			return b
		}
		if i := slices.IndexFunc(t.Children(b), (*ir.Block).IsErased); i >= 0 {
			return b
		}
	}
	if t.size != other.size {
		return t.function.Entry()
	}
	return nil
}
