package engine

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/pipeline"
)

func TestTooLargeAnInputIsRefusedUnread(t *testing.T) {
	text := "broken" + strings.Repeat("\n", mostInputBytes)
	outcome, err := Run(t.Context(), pipeline.Builtin(), Input{IR: text, Repair: true}, Options{})
	if err != nil || outcome.IRFault == nil || outcome.IRFault.Message != "the IR is over the limit of 32 MiB" {
		t.Errorf("got %+v, %v", outcome.IRFault, err)
	}
	if pasted := Paste(pipeline.Builtin(), "; RUN: opt -passes=dce\n"+text); pasted.Passes != "" {
		t.Errorf("a paste was read, and gave the pipeline %s", pasted.Passes)
	}
}

func TestARunStopsAtALimitAndKeepsItsSteps(t *testing.T) {
	for _, c := range []struct {
		limit        *int
		lowered      int
		passes, want string
	}{
		{&mostTreeSteps, 100, "sroa,dce", "100 steps"},
		{&mostPrintedBytes, 1 << 20, "sroa" + strings.Repeat(",print", 50), "1 MiB of printed text"},
	} {
		usual := *c.limit
		*c.limit = c.lowered
		outcome, err := Run(t.Context(), pipeline.Builtin(), Input{IR: irtest.Functions(200), Passes: c.passes}, Options{})
		if *c.limit = usual; err != nil || outcome.Result == nil {
			t.Fatal(outcome, err)
		}
		r := outcome.Result
		if r.FailureKind != LimitFailure || !strings.HasPrefix(r.Failure, "the run was stopped at the limit of "+c.want) {
			t.Errorf("%s fails with %q", c.passes, r.Failure)
		}
		view, err := r.Show(t.Context(), 0, ModuleMode, Options{})
		first, last, _ := strings.Cut(view.Text, "define internal i32 @helper2(")
		if err != nil || strings.Contains(first, "= alloca") || !strings.Contains(last, "= alloca") {
			t.Errorf("%s should have reached the first function and not the last: %v", c.passes, err)
		}
	}
}

func TestProgressRisesWithTheFunctionsDone(t *testing.T) {
	p, err := planFor(t.Context(), pipeline.Builtin(), Input{Passes: "globaldce,cgscc(inline,function(sroa,loop(indvars),dce)),function(dce)"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var reports []float64
	hooks := watchProgress(p, Options{Progress: func(done float64) { reports = append(reports, done) }})
	report := func(*pipeline.Visit) error { hooks.Yield(); return nil }
	if err := p.pipeline.Run(t.Context(), irtest.Parse(t, irtest.Functions(10)), nil, pipeline.Hooks{Enter: hooks.Enter, Leave: report}); err != nil {
		t.Fatal(err)
	}
	if last := reports[len(reports)-1]; !slices.IsSorted(reports) || reports[0] != 0 || last < 0.9 || last > 1 {
		t.Fatalf("got %.2f", reports)
	}
	for i := range reports[1:] {
		if reports[i+1]-reports[i] > 0.15 {
			t.Fatalf("it jumps from %.2f to %.2f", reports[i], reports[i+1])
		}
	}
}

func TestStepsBeforeTheLimitOnGrowthCanBeLookedAt(t *testing.T) {
	input := Input{IR: irtest.Doubling(40, "%dead = add i8 1, 2\ncall void (...) @use()"), Passes: "function(dce),always-inline", GrowthLimit: 1 << 20}
	outcome, err := Run(t.Context(), pipeline.Builtin(), input, Options{})
	if err != nil || outcome.Result == nil {
		t.Fatal(outcome, err)
	}
	r := outcome.Result
	if r.FailureKind != LimitFailure || r.Failure != "always-inline failed on the module: the IR grew past the limit of 1 MiB" {
		t.Errorf("it fails with %q", r.Failure)
	}
	for _, step := range []int{0, 1, len(r.Steps) - 1} {
		view, err := r.Show(t.Context(), step, ModuleMode, Options{})
		if err != nil || strings.Contains(view.Text, "%dead") || strings.Count(view.Text, "call void @f0()") != 2 {
			t.Errorf("step %d should show what dce left: %v", step, err)
		}
	}
}

func TestARequestCannotRaiseTheLimitOnGrowth(t *testing.T) {
	var input Input
	if err := json.Unmarshal([]byte(`{"GrowthLimit": 1, "growthLimit": 1, "-": 1}`), &input); err != nil || input.GrowthLimit != 0 {
		t.Errorf("got %d, %v", input.GrowthLimit, err)
	}
}
