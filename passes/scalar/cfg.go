package scalar

// The passes that reshape the control-flow graph.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/scalar/jumpthread"
	"github.com/optplay/optplay/passes/scalar/simplifycfg"
)

// SimplifyCFGOptions choose the rewrites of SimplifyCFG.
type SimplifyCFGOptions = simplifycfg.Options

// SimplifyCFG removes needless blocks and branches, and turns cheap ifs into selects.
func SimplifyCFG(options SimplifyCFGOptions) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { simplifycfg.Run(f, cx, options) }
}

// JumpThreading sends control past the tests whose outcome is known on its path.
func JumpThreading(f *ir.Function, cx *passes.Context) { jumpthread.Run(f, cx) }

// BreakCriticalEdges puts a block on each edge from a block with several successors to one with several predecessors.
func BreakCriticalEdges(f *ir.Function, cx *passes.Context) {
	for b := range f.Blocks() {
		for edge := range b.NumSuccs() {
			if to := b.Succ(edge); edit.IsCritical(b.Last(), edge) {
				if between := (edit.CFG{}).SplitEdge(b.Last(), edge); between != nil {
					cx.Did(between, "put %v on the critical edge from %v to %v", between, b, to)
				} else {
					cx.Missed(b.Last(), "the edge from %v to %v stays critical: no block can stand on an indirect jump, or before an exception pad", b, to)
				}
			}
		}
	}
}

// MergeReturn leaves a function with at most one ret and one unreachable.
func MergeReturn(f *ir.Function, cx *passes.Context) {
	merge := func(op ir.Opcode, name string) {
		if exits := edit.MovableExits(f, op); len(exits) > 1 {
			common := edit.MergeExits(exits, name, "UnifiedRetVal", nil)
			cx.Did(common, "gave %v blocks one shared %v, in %v", len(exits), op, common)
		}
	}
	merge(ir.Unreachable, "UnifiedUnreachableBlock")
	merge(ir.Ret, "UnifiedReturnBlock")
}
