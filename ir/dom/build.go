package dom

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// search numbers a graph depth first and finds its dominators by Semi-NCA (Georgiadis, Tarjan and
// Werneck, "Finding Dominators in Practice", 2006). Vertex 0 is a virtual root above the real ones.
type search struct {
	backward bool
	stopsAt  func(*ir.Block) bool // if not nil, the blocks whose edges are left out
	number   ir.BlockMap[int32]   // 0 until visited
	blocks   []*ir.Block
	parent   []int32
}

// newSearch has room for so many blocks.
func newSearch(backward bool, room int) *search {
	return &search{backward: backward, blocks: make([]*ir.Block, 1, room+1), parent: make([]int32, 1, room+1)}
}

// visit numbers the new blocks that can be reached from a root.
func (s *search) visit(root *ir.Block) {
	type pending struct {
		block  *ir.Block
		parent int32
	}
	for stack := append(make([]pending, 0, 32), pending{root, 0}); len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if s.number.Get(top.block) != 0 {
			continue
		}
		n := int32(len(s.blocks))
		s.number.Set(top.block, n)
		s.blocks, s.parent = append(s.blocks, top.block), append(s.parent, top.parent)
		if s.stopsAt != nil && s.stopsAt(top.block) {
			continue
		}
		if s.backward {
			for pred := range top.block.Preds() {
				stack = append(stack, pending{pred, n})
			}
			continue
		}
		for i := top.block.NumSuccs() - 1; i >= 0; i-- {
			if succ := top.block.Succ(i); s.number.Get(succ) == 0 {
				stack = append(stack, pending{succ, n})
			}
		}
	}
}

// immediateDominators gives, for each vertex, the number of its immediate dominator.
func (s *search) immediateDominators() []int32 {
	n := len(s.blocks)
	all := make([]int32, 3*n)
	semi, best, ancestor := all[:n], all[n:2*n], all[2*n:]
	for v := range semi {
		semi[v], best[v] = int32(v), int32(v)
	}
	copy(ancestor, s.parent)
	path := make([]int32, 0, 32)
	consider := func(v int32, from *ir.Block) {
		u := s.number.Get(from)
		if u == 0 || u == s.parent[v] || (s.stopsAt != nil && s.stopsAt(from)) {
			return
		}
		// Vertices above v are linked. Compress the path through them, keeping the least semidominator.
		for path = path[:0]; ancestor[u] > v; u = ancestor[u] {
			path = append(path, u)
		}
		for _, w := range slices.Backward(path) {
			if semi[best[u]] < semi[best[w]] {
				best[w] = best[u]
			}
			ancestor[w], u = ancestor[u], w
		}
		semi[v] = min(semi[v], semi[best[u]])
	}
	for v := int32(n - 1); v > 0; v-- {
		semi[v] = s.parent[v]
		if s.backward {
			for succ := range s.blocks[v].Succs() {
				consider(v, succ)
			}
		} else {
			for pred := range s.blocks[v].Preds() {
				consider(v, pred)
			}
		}
	}
	idom := s.parent
	for v := 1; v < n; v++ {
		for idom[v] > semi[v] {
			idom[v] = idom[idom[v]]
		}
	}
	return idom
}

// exitsOf finds the roots of the post-dominator tree: the blocks without successors, and a block
// deep inside each endless loop, as if that were left from there.
func exitsOf(f *ir.Function) []*ir.Block {
	var exits []*ir.Block
	reaches := newSearch(true, f.NumBlocks())
	for b := range f.Blocks() {
		if b.NumSuccs() == 0 {
			exits = append(exits, b)
			reaches.visit(b)
		}
	}
	if len(reaches.blocks)-1 == f.NumBlocks() {
		return exits
	}
	var position ir.BlockMap[int]
	for i, b := range slices.Collect(f.Blocks()) {
		position.Set(b, i)
	}
	real := len(exits)
	for b := range f.Blocks() {
		if reaches.number.Get(b) == 0 {
			ahead := blocksAhead(b, &position, func(b *ir.Block) bool { return reaches.number.Get(b) != 0 })
			exits = append(exits, ahead[len(ahead)-1])
			reaches.visit(ahead[len(ahead)-1])
		}
	}
	// A loop that leads on to another endless loop needs no exit of its own.
	for i := real; i < len(exits); i++ {
		ahead := blocksAhead(exits[i], &position, func(*ir.Block) bool { return false })
		if slices.ContainsFunc(ahead[1:], func(b *ir.Block) bool { return slices.Contains(exits[real:], b) }) {
			exits[i] = exits[len(exits)-1]
			exits = exits[:len(exits)-1]
			i--
		}
	}
	return exits
}

// blocksAhead searches forward, taking successors by their position in the function so that
// swapping a branch's targets does not change the tree.
func blocksAhead(start *ir.Block, position *ir.BlockMap[int], skip func(*ir.Block) bool) []*ir.Block {
	var found []*ir.Block
	var seen ir.BlockSet
	for stack := []*ir.Block{start}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !skip(b) && seen.Add(b) {
			found = append(found, b)
			byPosition := func(x, y *ir.Block) int { return position.Get(x) - position.Get(y) }
			stack = append(stack, slices.SortedFunc(b.Succs(), byPosition)...)
		}
	}
	return found
}
