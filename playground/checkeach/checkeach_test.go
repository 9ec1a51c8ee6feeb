package checkeach_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
)

const source = `define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  %twice = add i32 %v, %v
  ret i32 %twice
}`

func verdicts(t *testing.T, p *pipeline.Pipeline, options checkeach.Options) (all []string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Report = func(v *pipeline.Visit, verdict check.Verdict) { all = append(all, v.Step.Name+": "+verdict.String()) }
	if err := p.Run(ctx, irtest.Parse(t, source), nil, checkeach.Hooks(ctx, options)); err != nil {
		t.Fatal(errors.Unwrap(err))
	}
	return all
}

func TestARehearsalChangesNoVerdict(t *testing.T) {
	p, _ := pipeline.Builtin().Parse("dce,mem2reg,sink,dce,instcombine")
	want := verdicts(t, p, checkeach.Options{})
	got := verdicts(t, p, checkeach.Options{Changes: checkeach.Rehearse(t.Context(), p, irtest.Parse(t, source))})
	if len(want) != 2 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFalseRehearsalIsOwnedUpToAndThenIgnored(t *testing.T) {
	p, _ := pipeline.Builtin().Parse("mem2reg,instcombine")
	got := verdicts(t, p, checkeach.Options{Changes: slices.Values([]bool{false, false})})
	if len(got) != 2 || !strings.Contains(got[0], "not checked") || !strings.Contains(got[1], "proved") {
		t.Errorf("got %q", got)
	}
}
