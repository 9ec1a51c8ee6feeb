package analysis

import (
	"fmt"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/print"
)

// LoopInfo is the forest of a function's natural loops. A loop has one header, which dominates it,
// and holds the blocks that lead back there. A cycle with two ways in is not a loop.
type LoopInfo struct {
	tree      *dom.Tree
	innermost ir.BlockMap[*Loop]
	outermost []*Loop
	traits    ir.BlockMap[blockTraits]

	edits     int // how often a loop has got or lost blocks, or another header
	clock     int // the last number that a loop was given
	validFrom int // lower numbers date from before the forest last changed shape
}

// findLoops finds the loops of a function.
func findLoops(tree *dom.Tree) *LoopInfo {
	info := &LoopInfo{tree: tree}
	info.find(tree.Function().PostOrder(), nil)
	return info
}

// find adds the loops among some blocks. It takes them in post-order, so that inner loops are known
// when the walk back from an outer loop's latches meets them. It reuses known loops, by their headers.
func (info *LoopInfo) find(postOrder []*ir.Block, known map[*ir.Block]*Loop) {
	for _, b := range postOrder {
		info.discover(b, known)
	}
	for _, b := range postOrder {
		l := info.Of(b)
		if l != nil && l.Header() == b {
			slices.Reverse(l.blocks[1:])
			slices.Reverse(l.children)
			siblings := l.siblings()
			*siblings, l = append(*siblings, l), l.parent
		}
		for ; l != nil; l = l.parent {
			l.blocks = append(l.blocks, b)
		}
	}
	info.reshaped()
}

func (info *LoopInfo) discover(header *ir.Block, known map[*ir.Block]*Loop) {
	work := make([]*ir.Block, 0, 16)
	for pred := range header.Preds() {
		if info.tree.Dominates(header, pred) && info.tree.Reachable(pred) {
			work = append(work, pred)
		}
	}
	if len(work) == 0 {
		return
	}
	l := known[header]
	if l == nil {
		l = new(Loop)
	}
	*l = Loop{info: info}
	size := 1
	info.innermost.Set(header, l)
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if inner := info.Of(b); inner == nil && info.tree.Reachable(b) {
			info.innermost.Set(b, l)
			size++
			work = slices.AppendSeq(work, b.Preds())
		} else if inner != nil {
			if inner = inner.Outermost(); inner != l {
				inner.parent = l
				size += cap(inner.blocks)
				work = slices.AppendSeq(work, inner.Header().Preds())
			}
		}
	}
	l.blocks = append(make([]*ir.Block, 0, size), header)
}

// DomTree is the dominator tree that the loops were found with. Whoever keeps one up to date keeps both.
func (info *LoopInfo) DomTree() *dom.Tree { return info.tree }

// Of is the innermost loop that holds a block, or nil.
func (info *LoopInfo) Of(b *ir.Block) *Loop { return info.innermost.Get(b) }

// IsHeader reports whether a block is the header of a loop.
func (info *LoopInfo) IsHeader(b *ir.Block) bool {
	return info.Of(b) != nil && info.Of(b).Header() == b
}

// TopLevel lists the loops that are in no other, from the last in the program to the first.
func (info *LoopInfo) TopLevel() []*Loop { return info.outermost }

// PreOrder lists all loops in program order, each before those inside it.
func (info *LoopInfo) PreOrder() []*Loop {
	var loops []*Loop
	for _, l := range slices.Backward(info.outermost) {
		loops = append(loops, l.PreOrder()...)
	}
	return loops
}

// Place makes l the innermost loop of a block, new or old; nil puts the block in no loop.
func (info *LoopInfo) Place(b *ir.Block, l *Loop) {
	old := info.Of(b)
	shared := CommonLoop(old, l)
	for ; old != shared; old = old.parent {
		i := slices.Index(old.blocks, b)
		old.blocks = slices.Delete(old.blocks, i, i+1)
	}
	for outer := l; outer != shared; outer = outer.parent {
		outer.blocks = append(outer.blocks, b)
	}
	info.innermost.Set(b, l)
	info.edits++
}

// Refresh finds the loops again after any change, with a dominator tree that is already true.
// A loop whose header still heads one stays the same *Loop; the others become erased. It returns
// the loops that are new, outer ones first.
func (info *LoopInfo) Refresh() (added []*Loop) {
	old := info.outermost
	info.outermost, info.innermost = nil, ir.BlockMap[*Loop]{}
	return info.replace(old, info.tree.Function().PostOrder())
}

// RefreshPart is Refresh for a change within some whole nests and the blocks around them, which have
// one way in. They are given in post-order.
func (info *LoopInfo) RefreshPart(blocks []*ir.Block) (added []*Loop) {
	var inside ir.BlockSet
	for _, b := range blocks {
		inside.Add(b)
	}
	var old []*Loop
	all, place := info.outermost, len(info.outermost)
	others := all[:0]
	for _, l := range all {
		if len(l.blocks) == 0 || inside.Has(l.Header()) || !info.tree.Reachable(l.Header()) {
			old, place = append(old, l), len(others)
		} else {
			others = append(others, l)
		}
	}
	for _, l := range old {
		for _, b := range l.blocks {
			info.innermost.Set(b, nil)
		}
	}
	for _, b := range blocks {
		info.innermost.Set(b, nil)
	}
	info.outermost = nil
	added = info.replace(old, blocks)
	info.outermost = slices.Insert(others, place, info.outermost...)
	return added
}

// Adopt takes into the loop those of some blocks that are in none yet, and returns the loops among them.
// The blocks are in post-order, and the dominator tree is already true of them.
func (l *Loop) Adopt(postOrder []*ir.Block) (added []*Loop) {
	info, outermost := l.info, l.info.outermost
	blocks := slices.DeleteFunc(slices.Clone(postOrder), func(b *ir.Block) bool { return info.Of(b) != nil })
	info.outermost = nil
	info.find(blocks, nil)
	added, info.outermost = info.outermost, outermost
	for _, inner := range added {
		inner.parent, l.children = l, append(l.children, inner)
	}
	for _, b := range slices.Backward(blocks) {
		if info.Of(b) == nil {
			info.innermost.Set(b, l)
		}
		for outer := l; outer != nil; outer = outer.parent {
			outer.blocks = append(outer.blocks, b)
		}
	}
	return added
}

// replace fills an empty forest with the loops among some blocks, in the place of some old nests.
func (info *LoopInfo) replace(old []*Loop, postOrder []*ir.Block) (added []*Loop) {
	known := map[*ir.Block]*Loop{}
	for _, nest := range old {
		for _, l := range nest.PreOrder() {
			if l.erased = true; len(l.blocks) > 0 {
				known[l.Header()] = l
			}
		}
	}
	info.find(postOrder, known)
	return slices.DeleteFunc(info.PreOrder(), func(l *Loop) bool { return known[l.Header()] == l })
}

// CommonLoop is the innermost loop that holds two others, or nil. Either may be nil.
func CommonLoop(a, b *Loop) *Loop {
	if b == nil || a != nil && b.ContainsLoop(a) {
		return b
	}
	for a != nil && !a.ContainsLoop(b) {
		a = a.parent
	}
	return a
}

func compareLoops(kept, fresh *LoopInfo) error {
	headerOf := func(l *Loop) *ir.Block {
		if l == nil {
			return nil
		}
		return l.Header()
	}
	for b := range fresh.tree.Function().Blocks() {
		if headerOf(kept.Of(b)) != headerOf(fresh.Of(b)) {
			return fmt.Errorf("block %s is in the wrong loop", blockName(b))
		}
	}
	for _, l := range fresh.PreOrder() {
		other := kept.Of(l.Header())
		if headerOf(other.parent) != headerOf(l.parent) || len(other.children) != len(l.children) ||
			len(other.blocks) != len(l.blocks) || slices.ContainsFunc(other.blocks, func(b *ir.Block) bool { return !l.Contains(b) }) {
			return fmt.Errorf("the loop at %s has the wrong blocks or nesting", blockName(l.Header()))
		}
	}
	if len(kept.outermost) != len(fresh.outermost) {
		return fmt.Errorf("it lists %d outermost loops where there are %d", len(kept.outermost), len(fresh.outermost))
	}
	return nil
}

func blockName(b *ir.Block) string { return print.New(b.Function().Module()).Ref(b) }
