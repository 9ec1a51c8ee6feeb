package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/sccp"
)

// SCCP finds constants and dead branches together, so that each can reveal the other. It also uses
// the ranges that it finds on the way.
func SCCP(f *ir.Function, cx *passes.Context) {
	solver := sccp.For(&cx.Cache)
	solver.Add(cx.DomTree(f))
	tracksResult := sccp.CanTrackResult(f)
	if tracksResult {
		solver.TrackResult(f)
	}
	solver.Enter(f)
	solver.Narrate(f, cx.Narrator)
	solver.Solve()
	solver.Rewrite(f, cx)
	if tracksResult {
		solver.AnnotateResult(f, cx)
	}
}
