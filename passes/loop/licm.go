package loop

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop/licm"
)

// LICM moves out of a loop what does not change in it, and keeps in registers the memory that only
// the loop uses. With speculate, it also hoists harmless code that might not have run.
func LICM(speculate bool) passes.LoopPass {
	return func(l *analysis.Loop, cx *passes.Context) { licm.Run(l, cx, speculate) }
}
