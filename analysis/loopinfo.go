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
}

// FindLoops finds the loops of a function. It takes headers from the leaves of the dominator tree up,
// so that inner loops are known when the walk back from an outer loop's latches meets them.
func FindLoops(tree *dom.Tree) *LoopInfo {
	info := &LoopInfo{tree: tree}
	tree.Walk(func(*ir.Block) {}, info.discover)
	for _, b := range tree.Function().PostOrder() {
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
	return info
}

func (info *LoopInfo) discover(header *ir.Block) {
	var work []*ir.Block
	for pred := range header.Preds() {
		if info.tree.Reachable(pred) && info.tree.Dominates(header, pred) {
			work = append(work, pred)
		}
	}
	if len(work) == 0 {
		return
	}
	l := &Loop{info: info, blocks: []*ir.Block{header}}
	info.innermost.Set(header, l)
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if inner := info.Of(b); inner == nil && info.tree.Reachable(b) {
			info.innermost.Set(b, l)
			work = slices.AppendSeq(work, b.Preds())
		} else if inner != nil {
			if inner = inner.Outermost(); inner != l {
				inner.parent = l
				work = slices.AppendSeq(work, inner.Header().Preds())
			}
		}
	}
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

// NewLoop adds a loop inside another, or at the top level if that is nil. The first block that it
// is given is its header.
func (info *LoopInfo) NewLoop(parent *Loop) *Loop {
	l := &Loop{info: info, parent: parent}
	*l.siblings() = append(*l.siblings(), l)
	return l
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
}

// Refresh finds the loops again after any change, with a dominator tree that is already true.
// A loop whose header still heads one stays the same *Loop; the others become erased. It returns
// the loops that are new, outer ones first.
func (info *LoopInfo) Refresh() (added []*Loop) {
	known := map[*ir.Block]*Loop{}
	for _, l := range info.PreOrder() {
		if l.erased = true; len(l.blocks) > 0 {
			known[l.Header()] = l
		}
	}
	fresh := FindLoops(info.tree)
	kept := map[*Loop]*Loop{}
	info.outermost, info.innermost = nil, ir.BlockMap[*Loop]{}
	for _, found := range fresh.PreOrder() {
		l := known[found.Header()]
		if l == nil {
			l = new(Loop)
			added = append(added, l)
		}
		*l = Loop{info: info, parent: kept[found.parent], blocks: found.blocks}
		*l.siblings(), kept[found] = append(*l.siblings(), l), l
	}
	slices.Reverse(info.outermost)
	for b := range info.tree.Function().Blocks() {
		info.innermost.Set(b, kept[fresh.Of(b)])
	}
	return added
}

// CommonLoop is the innermost loop that holds two others, or nil. Either may be nil.
func CommonLoop(a, b *Loop) *Loop {
	depthA, depthB := a.Depth(), b.Depth()
	for a != b {
		if depthA >= depthB {
			a, depthA = a.parent, depthA-1
		} else {
			b, depthB = b.parent, depthB-1
		}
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
