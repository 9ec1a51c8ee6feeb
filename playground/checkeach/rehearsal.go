package checkeach

// Most passes change nothing, and yet a check would have to learn what each function does before each of them.
// So a twin of the module goes through each pass first.

import (
	"context"
	"errors"
	"iter"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/pipeline"
)

// Rehearse is for Options.Changes. The twin must have been read from the same text as the module that is checked.
func Rehearse(ctx context.Context, p *pipeline.Pipeline, twin *ir.Module) iter.Seq[bool] {
	return func(yield func(bool) bool) {
		// If the run fails, the real one will, and say why.
		_ = p.Run(ctx, twin, nil, pipeline.Hooks{Leave: func(v *pipeline.Visit) error {
			if v.RunsPass() && !yield(v.Changed) {
				return errors.New("the real run has ended")
			}
			return nil
		}})
	}
}
