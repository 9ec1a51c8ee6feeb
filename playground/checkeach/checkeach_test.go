package checkeach_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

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

func TestACancelledRunDoesNotOvertakeItsRehearsal(t *testing.T) {
	p, _ := pipeline.Builtin().Parse("mem2reg,instcombine")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	var hasAnswered atomic.Bool
	changes := func(yield func(bool) bool) {
		defer close(ended)
		cancel()
		time.Sleep(10 * time.Millisecond) // for what waits on the context to have its turn
		hasAnswered.Store(true)
		for yield(true) {
		}
	}
	err := p.Run(ctx, irtest.Parse(t, source), nil, checkeach.Hooks(ctx, checkeach.Options{Changes: changes}))
	if !hasAnswered.Load() {
		t.Error("the run went on while the rehearsal was still in a pass")
	}
	if <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the run ends with %v", err)
	}
}
