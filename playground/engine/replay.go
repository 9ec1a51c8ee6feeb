package engine

// Live IR at a step comes from running the pipeline again: printed text would lose the order of uses.

import (
	"context"
	"errors"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/pipeline"
)

// replay gives a fresh module as it was at a place in the run, such as a step's start or end.
// A negative number of visits stands for the end of the run.
func (r *Result) replay(ctx context.Context, to place, options Options) (*ir.Module, error) {
	read, err := r.input.load(r.source, false)
	if err != nil || to.visits == 0 {
		return read.Module, err
	}
	arrived, visits := errors.New("arrived"), to.visits
	countDown := func(*pipeline.Visit) error {
		if visits--; visits == 0 {
			return arrived
		}
		return nil
	}
	pause := func() { options.pause(max(float64(to.visits-visits)/float64(to.visits), 0)) }
	err = r.pipeline.Run(ctx, read.Module, nil, pipeline.Hooks{Leave: countDown, Yield: pause})
	if err != nil && !errors.Is(err, arrived) {
		return nil, err
	}
	return read.Module, nil
}
