package engine

// The difference between the results of two runs.

import (
	"context"
	"errors"

	"github.com/optplay/optplay/playground/compare"
)

// Compare gives the diff from this result's module to another's. Values are matched by what they are, so the text
// is empty if the two differ only in names. It replays both runs. If they had different inputs, the
// other one is taken for what opt printed.
func (r *Result) Compare(ctx context.Context, other *Result, options Options) (View, error) {
	if r.Failure != "" || other.Failure != "" {
		return View{}, errors.New("a pipeline that failed has no result to compare")
	}
	if r.output == other.output {
		return View{}, nil
	}
	a, err := r.replay(ctx, r.Steps[0].end, options)
	if err != nil {
		return View{}, err
	}
	b, err := other.replay(ctx, other.Steps[0].end, options)
	if err != nil {
		return View{}, err
	}
	slice := newTimeSlice()
	modules := compare.Modules
	if r.source != other.source {
		modules = compare.WithPrinted
	}
	diff, err := modules(a, b, func() error {
		if options.Yield != nil && slice.isOver() {
			options.Yield()
			slice = newTimeSlice()
		}
		return ctx.Err()
	})
	return View{Text: diff.Text, Marks: diff.Marks, Changes: diff.Changes, Pairs: diff.Pairs, Before: diff.Before}, err
}
