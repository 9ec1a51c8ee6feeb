package induction

// This file is about whether loops end, and about those that end at once.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// MayHang finds the header of a cycle that the program is allowed to stay in for ever, in a loop or
// that loop itself, or returns nil. The loop must have no effect that counts as progress.
func MayHang(s *scev.Evolution, l *analysis.Loop) *ir.Block {
	if s.MustEnd(l) {
		return nil
	}
	if _, isBounded := s.MaxBackedges(l); !isBounded {
		return l.Header()
	}
	for _, inner := range l.PreOrder()[1:] {
		if _, isBounded := s.MaxBackedges(inner); !isBounded && !s.MustEnd(inner) {
			return inner.Header()
		}
	}
	if _, tangled := ForwardOrder(l); tangled != nil {
		return tangled
	}
	return nil
}

// ForwardOrder lists a loop's blocks so that only backedges lead to earlier ones. If a cycle with two
// ways in makes that impossible, it returns a block on that or after it instead.
func ForwardOrder(l *analysis.Loop) (order []*ir.Block, tangled *ir.Block) {
	if len(l.Blocks()) == 1 {
		return []*ir.Block{l.Header()}, nil
	}
	tree := l.Info().DomTree()
	waiting := make(map[*ir.Block]int, len(l.Blocks()))
	isForward := func(from, to *ir.Block) bool { return l.Contains(to) && !tree.Dominates(to, from) }
	for _, b := range l.Blocks() {
		for next := range b.Succs() {
			if isForward(b, next) {
				waiting[next]++
			}
		}
	}
	order = []*ir.Block{l.Header()}
	for i := 0; i < len(order); i++ {
		for next := range order[i].Succs() {
			if isForward(order[i], next) {
				if waiting[next]--; waiting[next] == 0 {
					order = append(order, next)
				}
			}
		}
	}
	if i := slices.IndexFunc(l.Blocks(), func(b *ir.Block) bool { return waiting[b] > 0 }); i >= 0 {
		return nil, l.Blocks()[i]
	}
	return order, nil
}

// BreakBackedge removes the one backedge of a loop that never takes it. The loop becomes erased.
func BreakBackedge(l *analysis.Loop, cx *passes.Context) {
	latch, header, outer := l.Latch(), l.Header(), l.Outermost().Header()
	br, nest := latch.Last(), edit.NestOf(l)
	edge := slices.Index(slices.Collect(br.Succs()), header)
	switch {
	case br.IsUncondBr():
		edit.MakeUnreachable(br, true)
	case br.IsCondBr() && l.IsExiting(latch):
		exit := br.Succ(1 - edge)
		edit.BranchTo(br, exit, true).SetMetadata(ir.MDLoop, nil)
		if l.Parent() == nil || l.Parent().Contains(exit) { // then no dominator and no other loop changes
			l.Dissolve()
			cx.KeepLoops(l.Info())
			return
		}
	default:
		edit.MakeUnreachable(edit.CFG{}.SplitPreds(header, []*ir.Block{latch}, ".backedge").Last(), true)
	}
	nest.Restore(cx, header, outer)
}
