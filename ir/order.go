package ir

import "slices"

// PostOrder lists the reachable blocks, each after those that a depth-first search enters from it.
func (f *Function) PostOrder() []*Block {
	order := make([]*Block, 0, f.numBlocks)
	f.depthFirst(func(*Block) {}, func(b *Block) { order = append(order, b) })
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
	f.depthFirst(func(b *Block) { order = append(order, b) }, func(*Block) {})
	return order
}

// Reachable is the set of blocks that a path from the entry leads to.
func (f *Function) Reachable() BlockSet { return f.depthFirst(func(*Block) {}, func(*Block) {}) }

func (f *Function) depthFirst(enter, leave func(*Block)) (seen BlockSet) {
	type frame struct {
		block    *Block
		nextEdge int
	}
	var stack []frame
	visit := func(b *Block) {
		if seen.Add(b) {
			enter(b)
			stack = append(stack, frame{block: b})
		}
	}
	if f.first != nil {
		visit(f.first)
	}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.nextEdge < top.block.NumSuccs() {
			top.nextEdge++
			visit(top.block.Succ(top.nextEdge - 1))
		} else {
			leave(top.block)
			stack = stack[:len(stack)-1]
		}
	}
	return seen
}
