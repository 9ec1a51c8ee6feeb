package analysis

// Every loop pass asks for the order of a loop's blocks and for its exits, and most then change nothing. So the
// answers are kept until an edge changes or the forest is edited. Callers get copies.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

type outline struct {
	cfgEpoch ir.Epoch
	edits    int // of the forest

	order          []*ir.Block // nil until asked for
	hasExits       bool        // the next two are known
	exiting, exits []*ir.Block
}

func (l *Loop) currentOutline() *outline {
	if now := l.Function().CFGEpoch(); l.outline.cfgEpoch != now || l.outline.edits != l.info.edits {
		l.outline = outline{cfgEpoch: now, edits: l.info.edits}
	}
	return &l.outline
}

// mayLeaveParent is false if the loop's exits are known already, and all are in the loop around it.
func (l *Loop) mayLeaveParent() bool {
	o := l.currentOutline()
	return !o.hasExits || slices.ContainsFunc(o.exits, func(exit *ir.Block) bool { return !l.parent.Contains(exit) })
}

func (l *Loop) outlineWithExits() *outline {
	o := l.currentOutline()
	if o.hasExits {
		return o
	}
	var seen ir.BlockSet
	onlyOwn := !slices.ContainsFunc(l.children, (*Loop).mayLeaveParent)
	for _, b := range l.blocks {
		if onlyOwn && l.info.Of(b) != l {
			continue
		}
		leaves := false
		for succ := range b.Succs() {
			if !l.Contains(succ) {
				leaves = true
				if seen.Add(succ) {
					o.exits = append(o.exits, succ)
				}
			}
		}
		if leaves {
			o.exiting = append(o.exiting, b)
		}
	}
	o.hasExits = true
	return o
}

// ReversePostOrder lists the loop's blocks so that each comes after its dominators, whatever has changed.
func (l *Loop) ReversePostOrder() []*ir.Block {
	if len(l.blocks) == 1 {
		return []*ir.Block{l.Header()}
	}
	o := l.currentOutline()
	if o.order == nil {
		o.order = make([]*ir.Block, 0, len(l.blocks))
		ir.DepthFirst(l.Header(), l.Contains, func(b *ir.Block) { o.order = append(o.order, b) })
		slices.Reverse(o.order)
	}
	return slices.Clone(o.order)
}

// OwnBlocks is ReversePostOrder without the blocks of inner loops.
func (l *Loop) OwnBlocks() []*ir.Block { return l.BlocksWithin(0) }

// BlocksWithin is ReversePostOrder without the loops that are more than so many levels inside this one. It steps over
// those that have one exit, so the depth of a nest costs nothing.
func (l *Loop) BlocksWithin(levels int) []*ir.Block {
	if len(l.children) == 0 {
		return l.ReversePostOrder()
	}
	deepest := l.Depth() + levels
	isTooDeep := func(b *ir.Block) bool { return l.info.Of(b) != l && l.info.Of(b).Depth() > deepest }
	type frame struct {
		block *ir.Block
		next  int // edge
	}
	var seen ir.BlockSet
	seen.Add(l.Header())
	order, stack := make([]*ir.Block, 0, min(len(l.blocks), 16)), append(make([]frame, 0, 16), frame{block: l.Header()})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.next == top.block.NumSuccs() {
			if !isTooDeep(top.block) {
				order = append(order, top.block)
			}
			stack = stack[:len(stack)-1]
			continue
		}
		b := top.block.Succ(top.next)
		top.next++
		for l.Contains(b) && seen.Add(b) {
			if !isTooDeep(b) || !l.info.IsHeader(b) || len(l.info.Of(b).outlineWithExits().exits) != 1 {
				stack = append(stack, frame{block: b})
				break
			}
			b = l.info.Of(b).outline.exits[0]
		}
	}
	slices.Reverse(order)
	return order
}

// Exiting lists the blocks that have an edge out of the loop.
func (l *Loop) Exiting() []*ir.Block { return slices.Clone(l.outlineWithExits().exiting) }

// Exits lists, once each, the blocks outside the loop that it jumps to.
func (l *Loop) Exits() []*ir.Block { return slices.Clone(l.outlineWithExits().exits) }

// HasDedicatedExits reports whether only the loop jumps to its exits.
func (l *Loop) HasDedicatedExits() bool {
	for _, exit := range l.outlineWithExits().exits {
		for pred := range exit.Preds() {
			if !l.Contains(pred) {
				return false
			}
		}
	}
	return true
}
