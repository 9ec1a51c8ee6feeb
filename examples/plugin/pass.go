// Command plugin is optplay with one more pass. Built natively it is the command, and for js/wasm the
// engine of a playground; `build.sh plugin` does both.
package main

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/pipeline"
)

// table is the built-in passes and ours. Parsing, completion and -print-passes all read it.
func table() pipeline.Table {
	return pipeline.Builtin().With(pipeline.Row{
		Name:    "expand-sub",
		Level:   pipeline.FunctionLevel,
		Summary: "Rewrites each subtraction as an addition, the way that hardware does it.",
		New:     pipeline.OnFunction(expandSub),
	})
}

// expandSub rewrites x - y as x + ~y + 1. The steps may overflow where the whole does not, so they
// take no nsw or nuw from it.
func expandSub(f *ir.Function, cx *passes.Context) {
	for sub := range f.Instrs() {
		if sub.Op() != ir.Sub {
			continue
		}
		x, y := sub.Operand(0), sub.Operand(1)
		cx.Did(sub, "%v adds the two's complement of %v instead", sub, y)
		b := edit.Before(sub)
		negated := b.Binary(ir.Add, 0, b.Not(y, "flipped"), ir.ConstInt(y.Type(), 1), "negated")
		sub.ReplaceWithNew(ir.NewBinary(ir.Add, x, negated))
	}
}
