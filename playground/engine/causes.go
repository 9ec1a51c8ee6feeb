package engine

// Why nothing happened.

import (
	"context"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/causes"
)

// Cause is a reason why some passes did nothing, with its fix.
type Cause struct {
	Message string `json:"message"`
	Action  string `json:"action"`           // names the fix, as in "Remove optnone"
	IR      string `json:"ir,omitempty"`     // the whole text after the fix, if that changes it
	Passes  string `json:"passes,omitempty"` // likewise
}

// Causes finds what held the passes back: optnone, noinline, values that are still in memory, a loop that is not
// rotated, or the lack of a target. It may run the pipeline a few more times, to see whether a fix would help.
func (r *Result) Causes(ctx context.Context, options Options) ([]Cause, error) {
	found := []Cause{}
	if r.Failure != "" {
		return found, nil
	}
	experiment := causes.Experiment{
		Texts:   causes.Texts{IR: r.input.IR, Passes: r.typed.Text},
		Yield:   options.Yield,
		Changed: map[string]bool{},
		Load: func(text string) (*ir.Module, error) {
			read, err := r.input.load(text, r.input.Repair)
			return read.Module, err
		},
		Parse: func(text string) (*pipeline.Pipeline, error) {
			p, err := r.typed.Table(r.table).Parse(text)
			if err != nil {
				return nil, err
			}
			if r.Switched != nil {
				p = p.SwitchOff(p.FollowKeys(r.pipeline, r.Switched.Keys...)...)
			}
			return p, nil
		},
	}
	for _, step := range r.Steps {
		if name, _, _ := strings.Cut(step.Key, "#"); step.Changed {
			experiment.Changed[name] = true
		}
	}
	for _, each := range causes.Find(ctx, experiment) {
		cause, passes := Cause{Message: each.Message, Action: each.Action}, r.typed
		if each.Fixed.IR != r.input.IR {
			cause.IR = each.Fixed.IR
		}
		if passes.Text = each.Fixed.Passes; passes.Text != r.typed.Text {
			cause.Passes = passes.String()
		}
		found = append(found, cause)
	}
	return found, ctx.Err()
}
