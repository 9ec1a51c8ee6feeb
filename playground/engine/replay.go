package engine

// Live IR at a step comes from running the pipeline again: printed text would lose the order of uses.

import (
	"context"
	"errors"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// replay gives a fresh module as it was at a place in the run, such as a step's start or end.
// A negative number of visits stands for the end of the run.
func (r *Result) replay(ctx context.Context, to place, options Options) (*ir.Module, error) {
	return r.replayWith(ctx, to, options, nil, pipeline.Hooks{})
}

// errArrived is how a hook ends a replay.
var errArrived = errors.New("arrived")

// replayWith gives the passes a context, which may be nil, and lets some hooks watch them.
func (r *Result) replayWith(ctx context.Context, to place, options Options, cx *passes.Context, watch pipeline.Hooks) (*ir.Module, error) {
	read, err := r.input.load(r.source, false)
	if err != nil || to.visits == 0 {
		return read.Module, err
	}
	visits := to.visits
	countDown := func(*pipeline.Visit) error {
		if visits--; visits == 0 {
			return errArrived
		}
		return nil
	}
	pause := func() { options.pause(max(float64(to.visits-visits)/float64(to.visits), 0)) }
	err = r.pipeline.Run(ctx, read.Module, cx, pipeline.Hooks{Leave: countDown, Yield: pause}, watch)
	if err != nil && !errors.Is(err, errArrived) {
		return nil, err
	}
	return read.Module, nil
}
