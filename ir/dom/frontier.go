package dom

import (
	"container/heap"
	"iter"

	"github.com/optplay/optplay/ir"
)

// Frontiers gives each block's dominance frontier: where its dominance ends, at the blocks that
// it does not strictly dominate but has a predecessor of (Cooper, Harvey and Kennedy, "A Simple,
// Fast Dominance Algorithm", 2001).
func (t *Tree) Frontiers() *ir.BlockMap[[]*ir.Block] {
	frontiers := new(ir.BlockMap[[]*ir.Block])
	for join := range t.function.Blocks() {
		for runner := range t.edgesInto(join) {
			for ; runner != t.Idom(join) && runner != nil && t.Reachable(runner); runner = t.Idom(runner) {
				frontier := frontiers.At(runner)
				if n := len(*frontier); n > 0 && (*frontier)[n-1] == join {
					break
				}
				*frontier = append(*frontier, join)
			}
		}
	}
	return frontiers
}

func (t *Tree) edgesInto(b *ir.Block) iter.Seq[*ir.Block] {
	if t.post {
		return b.Succs()
	}
	return b.Preds()
}

// IteratedFrontier finds where definitions in the given blocks meet others, and so where phis go,
// without building the frontiers (Sreedhar and Gao, "A Linear Time Algorithm for Placing phi-nodes",
// 1995). It leaves out the blocks that wanted refuses; wanted may be nil.
func (t *Tree) IteratedFrontier(defining []*ir.Block, wanted func(*ir.Block) bool) []*ir.Block {
	return t.iteratedFrontier(defining, wanted, false, func(_, _, _ *ir.Block) {})
}

// PhiBlocks is the iterated frontier of a variable's definitions, pruned to the blocks at whose start
// it is live. It looks at no others, so a variable that lives briefly costs little. It tells met of each edge
// by which it leaves the blocks that a definition strictly dominates.
func (t *Tree) PhiBlocks(defining []*ir.Block, isLive func(*ir.Block) bool, met func(definition, from, to *ir.Block)) []*ir.Block {
	return t.iteratedFrontier(defining, isLive, true, met)
}

func (t *Tree) iteratedFrontier(defining []*ir.Block, wanted func(*ir.Block) bool, staysInWanted bool, met func(definition, from, to *ir.Block)) []*ir.Block {
	t.number()
	var queue deepestFirst
	var defines, found, visited ir.BlockSet
	for _, b := range defining {
		if t.Reachable(b) && defines.Add(b) {
			heap.Push(&queue, t.nodes.Get(b))
			visited.Add(b)
		}
	}
	var result, stack []*ir.Block
	var root *node
	leadsTo := func(from, b *ir.Block) {
		n := t.nodes.Get(b)
		if n.level > root.level {
			return
		}
		met(root.block, from, b)
		if !found.Add(b) || (wanted != nil && !wanted(b)) {
			return
		}
		result = append(result, b)
		if !defines.Has(b) {
			heap.Push(&queue, n)
		}
	}
	for len(queue) > 0 {
		root = heap.Pop(&queue).(*node)
		for stack = append(stack, root.block); len(stack) > 0; {
			b := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if t.post {
				for pred := range b.Preds() {
					leadsTo(b, pred)
				}
			} else {
				for i := b.NumSuccs() - 1; i >= 0; i-- {
					leadsTo(b, b.Succ(i))
				}
			}
			for _, child := range t.Children(b) {
				if (!staysInWanted || wanted(child)) && visited.Add(child) {
					stack = append(stack, child)
				}
			}
		}
	}
	return result
}

type deepestFirst []*node

func (q deepestFirst) Len() int      { return len(q) }
func (q deepestFirst) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *deepestFirst) Push(n any)   { *q = append(*q, n.(*node)) }

func (q deepestFirst) Less(i, j int) bool {
	return q[i].level > q[j].level || q[i].level == q[j].level && q[i].enter > q[j].enter
}

func (q *deepestFirst) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
