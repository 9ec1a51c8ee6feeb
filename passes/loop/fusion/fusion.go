// Package fusion is the pass loop-fusion. It makes one loop of two that follow each other and run equally often, so that
// what the first stores is still at hand when the second needs it (Kennedy and Allen, Optimizing Compilers for Modern
// Architectures, 6.2.5).
//
// Iteration i of the second loop then runs before the first loop's later iterations. That is right unless one of those
// touches the same memory.
package fusion

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/induction"
)

const (
	mostAccesses = 200 // in two loops and between them, since every two may be compared
	mostFusions  = 200 // in a function, since the analyses start anew after each
)

// Run puts a function's loops in loop form, and fuses them from the outside in.
func Run(f *ir.Function, cx *passes.Context) {
	edit.SimplifyLoops(f, cx)
	var headers []*ir.Block
	for _, l := range cx.Loops(f).PreOrder() {
		headers = append(headers, l.Header())
	}
	tried, fused := 0, 0
	for len(headers) > 0 {
		first, second := neighbours(headers[0], cx.Loops(f))
		if second == nil {
			headers = headers[1:]
			continue
		} else if fused == mostFusions {
			cx.Missed(f, "the other loops of %v stay apart: at most %v are fused at a time", f, mostFusions)
			return
		}
		tried++
		if no := fuse(first, second, cx); no != nil {
			cx.Missed(second.Header(), "the loops at %v and %v stay apart: "+no.Reason, append([]any{first.Header(), second.Header()}, no.Args...)...)
			headers = headers[1:]
		} else {
			fused++
		}
	}
	if tried == 0 {
		cx.Missed(f, "nothing to do here: no loop of %v follows another", f)
	}
}

// neighbours gives the loop that a block heads, if it still does, and the next one at the same depth, if there is one.
func neighbours(header *ir.Block, loops *analysis.LoopInfo) (first, second *analysis.Loop) {
	if header.IsErased() || !loops.IsHeader(header) {
		return nil, nil
	}
	first = loops.Of(header)
	siblings, forward := loops.TopLevel(), -1
	if first.Parent() != nil {
		siblings, forward = first.Parent().Children(), 1
	}
	if i := slices.Index(siblings, first) + forward; i >= 0 && i < len(siblings) {
		second = siblings[i]
	}
	return first, second
}

func fuse(first, second *analysis.Loop, cx *passes.Context) *induction.Refusal {
	s := scev.For(first, &cx.Cache)
	for _, l := range []*analysis.Loop{first, second} {
		if no := induction.CheckReorderable(s, l); no != nil {
			return no
		}
	}
	if !depend.RunEquallyOften(s, first, second) {
		return induction.Refuse("they are not known to run equally often")
	}
	g := findGap(first, second, s)
	if g == nil {
		return induction.Refuse("one may run without the other, or there is a branch between them")
	}
	var accesses [3][]*ir.Instr
	for i, blocks := range [][]*ir.Block{first.ReversePostOrder(), second.ReversePostOrder(), slices.Concat(g.leadIn, g.blocks())} {
		var no *induction.Refusal
		if accesses[i], no = induction.MovableAccesses(blocks); no != nil {
			return no
		}
	}
	if len(slices.Concat(accesses[:]...)) > mostAccesses {
		return induction.Refuse("they have more than %v loads and stores", mostAccesses)
	}
	nests := depend.InLoops(&cx.Cache, first, second)
	if no := g.planMoves(nests, accesses[0], accesses[1]); no != nil {
		return no
	}
	if no := checkDependences(nests, accesses[0], accesses[1]); no != nil {
		return no
	}
	cx.Did(second.Header(), "the loop at %v is fused into that at %v: they run equally often, and it needs nothing from later iterations", second.Header(), first.Header())
	g.close()
	return nil
}

func checkDependences(nests *depend.Nests, inFirst, inSecond []*ir.Instr) *induction.Refusal {
	for _, early := range inFirst {
		for _, late := range inSecond {
			if early.Op() == ir.Load && late.Op() == ir.Load {
				continue
			}
			v := nests.IfFused(early, late)
			if v.Kind == depend.Confused || (v.Kind != depend.None && v.Fused[0].Direction.Has(depend.Later)) {
				return induction.RefuseDependence(early, late, v, "when the first loop is in a later iteration than the second")
			}
		}
	}
	return nil
}
