// Package checkeach is -check-each: it hooks package check into a pipeline.
package checkeach

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/pipeline"
)

// Options configure the checks of one run. The zero value will do.
type Options struct {
	// Report hears of each pass that changed the IR, the one that fails included.
	Report func(*pipeline.Visit, check.Verdict)
	// Yield is called about every 20 ms, so that a browser's event loop can have a turn.
	Yield func()
	// Changes, if set, foretells of each pass that is not skipped whether it will change the IR, which saves work on the
	// others. It is read a pass at a time, and let go when the context is cancelled.
	Changes iter.Seq[bool]
}

// keepContracts are the passes on more than one function that leave each right for any caller.
var keepContracts = []string{"inline", "always-inline", "function-attrs"}

// Hooks gives the hooks for one run. A pass that changes what a function does ends the run with a [*check.Difference],
// inside the [*pipeline.PassError] that names it. One that makes invalid IR ends it with another error.
func Hooks(ctx context.Context, options Options) pipeline.Hooks {
	checker := check.New(ctx, options.Yield)
	var nextChange func() (changes, isKnown bool)
	if options.Changes != nil {
		nextChange = pullUntilDone(ctx, options.Changes)
	}
	isPrepared := false
	enter := func(v *pipeline.Visit) {
		if !v.RunsPass() {
			return
		}
		if isPrepared = true; nextChange != nil {
			changes, isKnown := nextChange()
			isPrepared = changes || !isKnown
		}
		if isPrepared {
			checker.Before(scopeOf(v))
		}
	}
	judge := func(v *pipeline.Visit) (check.Verdict, error) {
		if isPrepared {
			return checker.After()
		}
		nextChange = nil
		return check.Verdict{Gaps: []check.Gap{{Function: v.Unit.Name(), Why: "the pass does not give the same result each time"}}}, nil
	}
	leave := func(v *pipeline.Visit) error {
		if v.Kind != pipeline.PassVisit || !v.Changed {
			return nil
		}
		verdict, err := judge(v)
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

// pullUntilDone is iter.Pull for a context that another goroutine may cancel at any time.
func pullUntilDone(ctx context.Context, changes iter.Seq[bool]) func() (changes, isKnown bool) {
	var turn sync.Mutex // next and stop must not overlap
	next, stop := iter.Pull(changes)
	context.AfterFunc(ctx, func() {
		turn.Lock()
		defer turn.Unlock()
		stop()
	})
	return func() (bool, bool) {
		turn.Lock()
		defer turn.Unlock()
		return next()
	}
}

func scopeOf(v *pipeline.Visit) check.Scope {
	return check.Scope{
		Module: v.Unit.Module, Functions: v.Unit.Functions(), Only: v.Unit.Function,
		KnowsCallers: v.Unit.Level < pipeline.FunctionLevel && !slices.Contains(keepContracts, v.Step.Name),
	}
}
