package engine

// The verdicts of Input.CheckEach, in the tree of steps.

import (
	"context"
	"errors"
	"iter"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
)

// FailureKind says what sort of failure ended a run.
type FailureKind string

// The kinds of failure.
const (
	PassFailure  FailureKind = "pass"  // a pass crashed, gave up, made invalid IR or broke a claim
	CheckFailure FailureKind = "check" // Input.CheckEach found an input on which a pass changed the outcome
	LimitFailure FailureKind = "limit" // the IR or the tree grew too large
)

func kindOf(err error) FailureKind {
	if _, ok := errors.AsType[runLimit](err); ok {
		return LimitFailure
	}
	if _, ok := errors.AsType[*ir.GrowthError](err); ok {
		return LimitFailure
	}
	if _, ok := errors.AsType[*check.Difference](err); ok {
		return CheckFailure
	}
	return PassFailure
}

// Check is what came of comparing the IR before and after a pass.
type Check struct {
	// Status is "proved" if all that changed is, "same" if some inputs ran and none showed a difference, "differs", or
	// "unchecked" if none could run.
	Status string `json:"status" jsonschema:"enum=proved,enum=same,enum=differs,enum=unchecked"`
	Inputs int    `json:"inputs,omitempty"` // that showed no difference
	Text   string `json:"text"`             // such as "no difference on 24 inputs", with why anything could not be run
}

// foretellChanges tells of each pass that runs whether it will change the IR. An earlier run of the same texts knows.
func (r *Result) foretellChanges(ctx context.Context, earlier *Result) iter.Seq[bool] {
	if earlier == nil || earlier.Plan != r.Plan || earlier.source != r.source {
		twin, err := r.reload()
		if err != nil {
			return nil
		}
		return checkeach.Rehearse(ctx, r.pipeline, twin)
	}
	return func(yield func(bool) bool) {
		for _, s := range earlier.Steps {
			hasRun := s.step != nil && !s.step.IsManager() && s.Skipped == ""
			if hasRun && !yield(s.Changed) {
				return
			}
		}
	}
}

// noteVerdict is called when the pass's step has just ended. No step begins inside a pass's, so it is the last.
func (b *treeBuilder) noteVerdict(_ *pipeline.Visit, verdict check.Verdict) {
	c := &Check{Status: "unchecked", Inputs: verdict.Inputs, Text: verdict.String()}
	if verdict.Difference != nil {
		c.Status, c.Text = "differs", verdict.Difference.Error()
	} else if verdict.IsProof() {
		c.Status = "proved"
	} else if len(verdict.Ran) > 0 {
		c.Status = "same"
	}
	b.Steps[len(b.Steps)-1].Check = c
}
