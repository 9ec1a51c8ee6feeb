// Package checkeach is -check-each: it hooks package check into a pipeline.
package checkeach

import (
	"context"
	"slices"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/pipeline"
)

// Options configure the checks of one run. The zero value will do.
type Options struct {
	// Report hears of each pass that changed the IR, the one that fails included.
	Report func(*pipeline.Visit, check.Verdict)
	// Yield is called about every 20 ms, so that a browser's event loop can have a turn.
	Yield func()
}

// keepContracts are the passes on more than one function that leave each right for any caller.
var keepContracts = []string{"inline", "always-inline", "function-attrs"}

// Hooks gives the hooks for one run. A pass that changes what a function does ends the run with a [*check.Difference],
// inside the [*pipeline.PassError] that names it. One that makes invalid IR ends it with another error.
func Hooks(ctx context.Context, options Options) pipeline.Hooks {
	checker := check.New(ctx, options.Yield)
	enter := func(v *pipeline.Visit) {
		if v.Kind == pipeline.PassVisit && v.Skipped == pipeline.NotSkipped {
			checker.Before(scopeOf(v))
		}
	}
	leave := func(v *pipeline.Visit) error {
		if v.Kind != pipeline.PassVisit || !v.Changed {
			return nil
		}
		verdict, err := checker.After()
		if err != nil {
			return err
		}
		if options.Report != nil {
			options.Report(v, verdict)
		}
		if verdict.Difference != nil {
			return verdict.Difference
		}
		return nil
	}
	return pipeline.Hooks{Enter: enter, Leave: leave}
}

func scopeOf(v *pipeline.Visit) check.Scope {
	return check.Scope{
		Module: v.Unit.Module, Functions: v.Unit.Functions(), Only: v.Unit.Function,
		KnowsCallers: v.Unit.Level < pipeline.FunctionLevel && !slices.Contains(keepContracts, v.Step.Name),
	}
}
