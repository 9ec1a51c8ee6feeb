package edit

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
)

// Up to this many blocks, analyses are computed again for the whole function. That is cheap, and
// lists blocks and loops in the order of a fresh analysis.
const smallFunction = 256

// Nest is for a loop pass that changes the shape of a nest without keeping anything up to date. The
// pass may edit the outermost loop, its preheader and its exits. Putting the analyses right then
// takes time in step with the nest, not the function, unless the code after it can no longer be reached.
type Nest struct {
	loops *analysis.LoopInfo
	part  *dom.Part // nil for the whole function

	recomputedAt ir.Epoch // of the CFG
}

// NestOf marks out the nest that holds a loop, while the analyses are still true.
func NestOf(l *analysis.Loop) Nest {
	n, outermost := Nest{loops: l.Info()}, l.Outermost()
	if preheader := outermost.Preheader(); preheader != nil && l.Function().NumBlocks() > smallFunction {
		n.part = n.loops.DomTree().Part(slices.Concat([]*ir.Block{preheader}, outermost.Blocks(), outermost.Exits()))
	}
	return n
}

// Recompute finds the dominators and the loops again. It returns the new loops, outer ones first.
// Loops that are gone become erased.
func (n *Nest) Recompute() []*analysis.Loop {
	now := n.loops.DomTree().Function().CFGEpoch()
	if now == n.recomputedAt {
		return nil
	}
	n.recomputedAt = now
	if blocks := n.recomputeTree(); blocks != nil {
		return n.loops.RefreshPart(blocks)
	}
	return n.loops.Refresh()
}

// RecomputeTree finds only the dominators again.
func (n *Nest) RecomputeTree() { n.recomputeTree() }

// recomputeTree returns the nest's blocks in post-order, or nil if it went through the whole function.
func (n *Nest) recomputeTree() (blocks []*ir.Block) {
	if n.part != nil {
		blocks = n.part.Recompute()
	}
	if blocks == nil {
		n.part = nil
		n.loops.DomTree().Recompute()
	}
	return blocks
}

// Restore does what Recompute does, then puts back in loop form and LCSSA form the loops around the
// given blocks and those that are new, and keeps both analyses.
func (n *Nest) Restore(cx *passes.Context, changed ...*ir.Block) []*analysis.Loop {
	loops, added := n.loops, n.Recompute()
	touched := slices.Clone(added)
	for _, b := range changed {
		if !b.IsErased() && loops.Of(b) != nil {
			touched = append(touched, loops.Of(b))
		}
	}
	var done []*analysis.Loop
	for _, l := range touched {
		if slices.ContainsFunc(done, func(outermost *analysis.Loop) bool { return outermost.ContainsLoop(l) }) {
			continue
		}
		restoreForm(l.Outermost())
		done = append(done, l.Outermost())
	}
	cx.KeepLoops(loops)
	return added
}

func restoreForm(l *analysis.Loop) {
	FormLCSSA(l, nil)
	for _, each := range l.PostOrder() {
		s := loopSimplifier{CFG: InLoopForm(l.Info()), loop: each}
		s.cutDeadEntries()
		s.addPreheader()
		s.dedicateExits()
		s.mergeBackedges()
	}
}

// AddBeside runs an edit that only adds blocks and loops between a loop's preheader and its exit, and then does
// what [Nest.Restore] does. In a large nest, that takes time in step with the one loop.
func AddBeside(l *analysis.Loop, cx *passes.Context, add func()) {
	loops, header, exits := l.Info(), l.Header(), l.Exits()
	var part *dom.Part
	if l.Parent() != nil && len(l.Outermost().Blocks()) > smallFunction && len(exits) == 1 && loops.Of(exits[0]) == l.Parent() {
		part = loops.DomTree().Part(slices.Concat([]*ir.Block{l.Preheader()}, l.Blocks(), exits))
	}
	nest := Nest{loops: loops}
	if part == nil {
		nest = NestOf(l)
	}
	add()
	var blocks []*ir.Block
	if part != nil {
		blocks = part.Recompute()
	}
	if !slices.Contains(blocks, header) {
		nest.Restore(cx, header)
		return
	}
	for _, each := range append(l.Parent().Adopt(blocks), l) {
		restoreForm(each)
	}
	cx.KeepLoops(loops)
}
