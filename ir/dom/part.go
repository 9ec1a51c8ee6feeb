package dom

// An edit inside a part of a function that has one way in cannot change what dominates what outside
// it, so long as all its ways out remain. Only that part of the tree need be computed again.

import "github.com/optplay/optplay/ir"

// Part is some blocks that are entered only through the first. It is marked out before an edit,
// which may add blocks, and change the edges that leave its blocks, but not those to its entry.
type Part struct {
	tree   *Tree
	entry  *ir.Block
	beyond []*ir.Block             // the blocks outside that it jumps to
	idoms  map[*ir.Block]*ir.Block // of each of those; nil if that is in the part
}

// Part marks out some reachable blocks of a dominator tree. It returns nil if they have another way
// in, or if two of their ways out meet again before any other path joins them.
func (t *Tree) Part(blocks []*ir.Block) *Part {
	p := &Part{tree: t, entry: blocks[0], idoms: map[*ir.Block]*ir.Block{}}
	var inside ir.BlockSet
	for _, b := range blocks {
		inside.Add(b)
	}
	for _, b := range blocks {
		for pred := range b.Preds() {
			if t.Reachable(pred) && inside.Has(pred) == (b == p.entry) {
				return nil
			}
		}
		for succ := range b.Succs() {
			if !inside.Has(succ) && !p.isBeyond(succ) {
				p.beyond, p.idoms[succ] = append(p.beyond, succ), t.Idom(succ)
			}
		}
	}
	for _, b := range blocks {
		for _, child := range t.Children(b) {
			if inside.Has(child) {
				continue
			}
			for pred := range child.Preds() {
				if !inside.Has(pred) && !t.Dominates(child, pred) {
					return nil
				}
			}
			p.idoms[child] = nil
		}
	}
	return p
}

func (p *Part) isBeyond(b *ir.Block) bool {
	_, found := p.idoms[b]
	return found
}

// Recompute makes the tree true again. It returns the blocks that the part now has, in post-order.
// If the edit has closed a way out, it changes nothing and returns nil.
func (p *Part) Recompute() (blocks []*ir.Block) {
	t, waysOut := p.tree, 0
	if p.entry.IsErased() {
		return nil
	}
	ir.DepthFirst(p.entry, func(b *ir.Block) bool {
		if p.isBeyond(b) {
			waysOut++
		}
		return !p.isBeyond(b)
	}, func(b *ir.Block) { blocks = append(blocks, b) })
	if waysOut < len(p.beyond) {
		return nil
	}

	for _, b := range p.beyond {
		if p.idoms[b] != nil {
			t.SetIdom(b, p.idoms[b])
		}
	}
	p.uproot()
	s := newSearch(false, len(blocks)+len(p.beyond))
	s.number, s.stopsAt = t.scratch, p.isBeyond
	s.visit(p.entry)
	for v, idom := range s.immediateDominators() {
		// An immediate dominator has the lower number, so it is in the tree by now.
		if b := s.blocks[v]; v > 1 && p.idoms[b] == nil {
			t.SetIdom(b, s.blocks[idom])
		}
	}
	for _, b := range s.blocks[1:] {
		s.number.Set(b, 0)
	}
	t.scratch = s.number
	return blocks
}

// uproot takes the part's blocks out of the tree, but for its entry. Blocks beyond it that hung
// from them are left without a parent.
func (p *Part) uproot() {
	t, blocks := p.tree, []*ir.Block{p.entry}
	for i := 0; i < len(blocks); i++ {
		n := t.nodes.Get(blocks[i])
		for _, child := range n.children {
			if t.nodes.Get(child).parent = nil; !p.isBeyond(child) {
				blocks = append(blocks, child)
			}
		}
		if n.children = nil; i > 0 {
			t.nodes.Set(n.block, nil)
			t.size--
		}
	}
	t.numbered = false
}
