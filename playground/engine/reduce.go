package engine

// Shrinking an experiment while it fails in the same way, or its output still has something in it.

import (
	"context"
	"errors"

	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/reduce"
	"github.com/optplay/optplay/playground/repair"
)

// Reduction is the smallest experiment that has been found so far.
type Reduction struct {
	IR           string `json:"ir"`
	Passes       string `json:"passes"` // without the steps that were switched off
	Instructions int    `json:"instructions"`
	Steps        int    `json:"steps"` // how many passes, with presets expanded

	Stage   string `json:"stage"` // what is being shrunk, such as "blocks"
	Tries   int    `json:"tries"`
	Refusal string `json:"refusal,omitempty"` // why there is nothing to reduce; all else is then empty
}

// Reduce shrinks the pipeline and the IR while matches accepts the output or, if that is nil, while the run fails as
// it did. progress, which may be nil, hears of each try. With the error of ctx comes the best that was found.
func (r *Result) Reduce(ctx context.Context, matches func(output string) bool, progress func(Reduction), options Options) (Reduction, error) {
	job := reduce.Job{Case: reduce.Case{IR: r.source, Passes: r.ran.Text}, Table: r.ran.Table(r.table), Matches: matches, Yield: options.Yield}
	if r.input.reading != (parse.Options{}) {
		m, err := r.replay(ctx, place{}, options)
		if err != nil {
			return Reduction{}, err
		}
		job.IR = print.Module(m)
	}
	job.Checks = reduce.Checks{VerifyEach: r.ran.Flags.VerifiesEach(), VerifyClaims: r.input.CheckAnalyses || r.ran.Flags.ChecksClaims(), CheckEach: r.input.CheckEach}
	describe := func(s reduce.State) Reduction {
		s.Passes = repair.Passes{Text: s.Passes, Flags: r.ran.Flags.AfterLoading()}.String()
		return Reduction{IR: s.IR, Passes: s.Passes, Instructions: s.Instructions, Steps: s.Steps, Stage: s.Stage, Tries: s.Tries}
	}
	if progress != nil {
		job.Progress = func(s reduce.State) { progress(describe(s)) }
	}
	best, err := reduce.Run(ctx, job)
	if refusal, ok := errors.AsType[reduce.Refusal](err); ok {
		return Reduction{Refusal: refusal.Error()}, nil
	}
	return describe(best), err
}
