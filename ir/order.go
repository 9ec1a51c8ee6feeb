package ir

import "slices"

// PostOrder lists the reachable blocks, each after those that a depth-first search enters from it.
func (f *Function) PostOrder() []*Block {
	order := make([]*Block, 0, f.numBlocks)
	DepthFirst(f.first, func(*Block) bool { return true }, func(b *Block) { order = append(order, b) })
	return order
}

// ReversePostOrder lists the reachable blocks so that each comes after its dominators and, back
// edges aside, after its predecessors.
func (f *Function) ReversePostOrder() []*Block {
	order := f.PostOrder()
	slices.Reverse(order)
	return order
}

// PreOrder lists the reachable blocks as a depth-first search enters them.
func (f *Function) PreOrder() []*Block {
	order := make([]*Block, 0, f.numBlocks)
	DepthFirst(f.first, func(b *Block) bool {
		order = append(order, b)
		return true
	}, func(*Block) {})
	return order
}

// Reachable is the set of blocks that a path from the entry leads to.
func (f *Function) Reachable() BlockSet {
	return DepthFirst(f.first, func(*Block) bool { return true }, func(*Block) {})
}

// DepthFirst searches from a block, which may be nil, and returns the blocks that it met. It goes on
// through those for which enter returns true, and calls leave when it is done with each of them.
func DepthFirst(start *Block, enter func(*Block) bool, leave func(*Block)) (seen BlockSet) {
	type frame struct {
		block    *Block
		nextEdge int
	}
	stack := make([]frame, 0, 32)
	if start != nil && seen.Add(start) && enter(start) {
		stack = append(stack, frame{block: start})
	}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.nextEdge < top.block.NumSuccs() {
			top.nextEdge++
			if succ := top.block.Succ(top.nextEdge - 1); seen.Add(succ) && enter(succ) {
				stack = append(stack, frame{block: succ})
			}
		} else {
			leave(top.block)
			stack = stack[:len(stack)-1]
		}
	}
	return seen
}
