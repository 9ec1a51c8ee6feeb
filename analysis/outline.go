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

func (l *Loop) outlineWithExits() *outline {
	o := l.currentOutline()
	if o.hasExits {
		return o
	}
	var seen ir.BlockSet
	for _, b := range l.blocks {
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
