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
func (r *Result) replay(ctx context.Context, to place, options Options) (*ir.Module, error) {
	return r.replayWith(ctx, to, options, nil, pipeline.Hooks{})
}

// reload reads the input again.
func (r *Result) reload() (*ir.Module, error) {
	read, err := r.input.load(r.source, false)
	return read.Module, err
}

// visitsBefore counts the visits that a replay goes through to come to a place. They never include one that failed.
func (r *Result) visitsBefore(p place) int32 { return min(p.visits, int32(len(r.sizes)-1)) }

// errArrived is how a hook ends a replay.
var errArrived = errors.New("arrived")

// replayWith gives the passes a context, which may be nil, and lets some hooks watch them.
func (r *Result) replayWith(ctx context.Context, to place, options Options, cx *passes.Context, watch pipeline.Hooks) (*ir.Module, error) {
	m, err := r.reload()
	goal := r.visitsBefore(to)
	if err != nil || goal == 0 {
		return m, err
	}
	visits := goal
	countDown := func(*pipeline.Visit) error {
		if visits--; visits == 0 {
			return errArrived
		}
		return nil
	}
	pause := func() { options.pause(float64(goal-visits) / float64(goal)) }
	err = r.pipeline.Run(ctx, m, cx, pipeline.Hooks{Leave: countDown, Yield: pause}, watch)
	if err != nil && !errors.Is(err, errArrived) {
		return nil, err
	}
	return m, nil
}
