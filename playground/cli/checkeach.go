package cli

// -check-each, and its lines on standard error.

import (
	"context"
	"fmt"
	"io"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
)

// checkEach prints the verdict on each pass that changes the IR. A difference is the run's error instead.
func checkEach(out io.Writer) pipeline.Hooks {
	var unit string // named before the pass, which may delete it
	hooks := checkeach.Hooks(context.Background(), checkeach.Options{Report: func(v *pipeline.Visit, verdict check.Verdict) {
		if verdict.Difference == nil {
			fmt.Fprintf(out, "check: %s on %s: %v\n", v.Step.Name, unit, verdict)
		}
	}})
	enter := hooks.Enter
	hooks.Enter = func(v *pipeline.Visit) {
		if ran(v) {
			if unit = v.Unit.Name(); v.Unit.Loop != nil {
				unit += " in @" + v.Unit.Function.Name()
			}
		}
		enter(v)
	}
	return hooks
}
