package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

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
