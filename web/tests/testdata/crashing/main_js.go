// Command crashing is the page's engine with a pass that can crash in two places.
package main

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/bridge"
)

func main() {
	bridge.Serve(pipeline.Builtin().With(pipeline.Row{
		Name: "two-crashes", Level: pipeline.FunctionLevel, Summary: "Crashes.", New: pipeline.OnFunction(twoCrashes),
	}))
}

func twoCrashes(f *ir.Function, _ *passes.Context) {
	hasDivision := false
	for in := range f.Instrs() {
		hasDivision = hasDivision || in.Op() == ir.UDiv
	}
	if hasDivision {
		_ = f.Args()[98]
	}
	_ = f.Args()[99]
}
