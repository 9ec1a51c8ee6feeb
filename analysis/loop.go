package analysis

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Loop is a natural loop. Its latches jump back to its header; its exiting blocks jump out of it,
// to its exits.
type Loop struct {
	info     *LoopInfo
	parent   *Loop
	children []*Loop
	blocks   []*ir.Block // the header first
	erased   bool

	enter, leave, depth int // see nesting.go
	outline             outline
}

// Info is the forest that the loop is in.
func (l *Loop) Info() *LoopInfo { return l.info }

// Function is the function that holds the loop.
func (l *Loop) Function() *ir.Function { return l.info.tree.Function() }

// Header is the one block by which the loop is entered.
func (l *Loop) Header() *ir.Block { return l.blocks[0] }

// Blocks lists the loop's blocks, those of inner loops included. They start in reverse post-order,
// and new ones go at the end.
func (l *Loop) Blocks() []*ir.Block { return l.blocks }

// Parent is the loop around this one, or nil.
func (l *Loop) Parent() *Loop { return l.parent }

// Children are the loops directly inside this one, in program order.
func (l *Loop) Children() []*Loop { return l.children }

// IsErased reports whether the loop is gone.
func (l *Loop) IsErased() bool { return l.erased }

// Outermost is the top-level loop that holds this one.
func (l *Loop) Outermost() *Loop {
	for l.parent != nil {
		l = l.parent
	}
	return l
}

// PreOrder lists the loop and all inside it in program order, each before its children.
func (l *Loop) PreOrder() []*Loop {
	var loops []*Loop
	for stack := []*Loop{l}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack, loops = stack[:len(stack)-1], append(loops, top)
		for _, child := range slices.Backward(top.children) {
			stack = append(stack, child)
		}
	}
	return loops
}

// PostOrder lists the loop and all inside it in program order, each after its children.
func (l *Loop) PostOrder() []*Loop {
	var loops []*Loop
	for stack := []*Loop{l}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack, loops = append(stack[:len(stack)-1], top.children...), append(loops, top)
	}
	slices.Reverse(loops)
	return loops
}

// Contains reports whether a block is in the loop, or in one inside it.
func (l *Loop) Contains(b *ir.Block) bool {
	inner := l.info.Of(b)
	return inner == l || (inner != nil && len(l.children) > 0 && l.ContainsLoop(inner))
}

// IsInvariant reports whether a value is defined outside the loop.
func (l *Loop) IsInvariant(v ir.Value) bool {
	in := ir.AsInstr(v)
	return in == nil || !l.Contains(in.Block())
}

// Entering is the one block outside the loop that jumps to its header, or nil.
func (l *Loop) Entering() *ir.Block {
	var entering *ir.Block
	for pred := range l.Header().Preds() {
		if !l.Contains(pred) {
			if entering != nil && entering != pred {
				return nil
			}
			entering = pred
		}
	}
	return entering
}

// Preheader is the entering block if it leads nowhere else and code can be hoisted into it, or nil.
func (l *Loop) Preheader() *ir.Block {
	b := l.Entering()
	if b == nil || b.NumSuccs() != 1 {
		return nil
	}
	if op := b.Last().Op(); op != ir.Br && op != ir.Switch && op != ir.IndirectBr {
		return nil
	}
	return b
}

// Latches lists the source of each edge back to the header.
func (l *Loop) Latches() (latches []*ir.Block) {
	for pred := range l.Header().Preds() {
		if l.Contains(pred) {
			latches = append(latches, pred)
		}
	}
	return latches
}

// Latch is the source of the only edge back to the header, or nil.
func (l *Loop) Latch() *ir.Block {
	var latch *ir.Block
	for pred := range l.Header().Preds() {
		if l.Contains(pred) {
			if latch != nil {
				return nil
			}
			latch = pred
		}
	}
	return latch
}

// IsExiting reports whether a block of the loop has an edge out of it.
func (l *Loop) IsExiting(b *ir.Block) bool {
	for succ := range b.Succs() {
		if !l.Contains(succ) {
			return true
		}
	}
	return false
}

// IsSimplified reports whether the loop has a preheader, one backedge and dedicated exits.
func (l *Loop) IsSimplified() bool {
	return l.Preheader() != nil && l.Latch() != nil && l.HasDedicatedExits()
}

// IsLCSSA reports whether the loop's values are used outside it only by phis in its exits.
func (l *Loop) IsLCSSA() bool {
	for _, b := range l.blocks {
		for in := range b.Instrs() {
			for u := range in.Uses() {
				if at := u.Block(); !l.Contains(at) && l.info.tree.Reachable(at) && !in.Type().IsTokenLike() {
					return false
				}
			}
		}
	}
	return true
}

func (l *Loop) siblings() *[]*Loop {
	if l.parent == nil {
		return &l.info.outermost
	}
	return &l.parent.children
}

// SetHeader makes one of the loop's blocks its header.
func (l *Loop) SetHeader(b *ir.Block) {
	i := slices.Index(l.blocks, b)
	l.blocks[0], l.blocks[i] = b, l.blocks[0]
	l.info.edits++
}

// Wrap puts a new loop in this one's place, with the same blocks, and this one inside it.
func (l *Loop) Wrap() *Loop {
	outer := &Loop{info: l.info, parent: l.parent, children: []*Loop{l}, blocks: slices.Clone(l.blocks)}
	siblings := *l.siblings()
	siblings[slices.Index(siblings, l)], l.parent = outer, outer
	l.info.reshaped()
	return outer
}

// Shrink gives the blocks and the inner loops that are no longer in this loop to its parent.
func (l *Loop) Shrink(stays func(*ir.Block) bool) {
	l.children = slices.DeleteFunc(l.children, func(child *Loop) bool {
		leaves := !stays(child.Header())
		if leaves {
			child.parent = l.parent
			*l.siblings() = append(*l.siblings(), child)
		}
		return leaves
	})
	l.info.reshaped()
	l.blocks = slices.DeleteFunc(l.blocks, func(b *ir.Block) bool {
		if !stays(b) && l.info.Of(b) == l {
			l.info.innermost.Set(b, l.parent)
		}
		return !stays(b)
	})
}
