package loop

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop/unswitch"
)

// Unswitch moves out of a loop the branches that go the same way in every iteration. A trivial one
// leaves the loop, and just moves. Any other needs a copy of the loop for each way.
func Unswitch(trivial, nontrivial bool) passes.LoopPass {
	return func(l *analysis.Loop, cx *passes.Context) { unswitch.Run(l, cx, trivial, nontrivial) }
}
