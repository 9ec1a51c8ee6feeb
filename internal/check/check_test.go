package check_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/check"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/internal/planted"
	"github.com/optplay/optplay/pipeline"
)

// run checks a pipeline, and gives a line for each verdict.
func run(t *testing.T, source, passes string, rows ...pipeline.Row) (verdicts string, err error) {
	t.Helper()
	p, err := pipeline.Builtin().With(append(planted.Rows(), rows...)...).Parse(passes)
	if err != nil {
		t.Fatal(err)
	}
	report := func(v *pipeline.Visit, verdict check.Verdict) {
		verdicts += v.Step.Name + ": " + verdict.String() + "\n"
	}
	err = p.Run(t.Context(), irtest.Parse(t, source), nil, check.Each(t.Context(), check.Options{Report: report}))
	return verdicts, err
}

func TestPlantedPassesAreCaughtAndNamed(t *testing.T) {
	for pass, c := range map[string]struct{ source, want string }{
		"drop-store": {`
			define void @f(ptr %p, i32 %x) {
				%slot = alloca i32
				store i32 %x, ptr %slot
				%v = load i32, ptr %slot
				store i32 %v, ptr %p
				ret void
			}`, "leaves other content in memory"},
		"keep-nsw": {`
			define i32 @f(i32 %x, i32 %y, i32 %z) {
				%a = add nsw i32 %x, %y
				%b = add nsw i32 %a, %z
				ret i32 %b
			}`, "after:  returns poison"},
		"hoist-division": {`
			define i32 @f(i32 %x, i32 %y) {
				%zero = icmp eq i32 %y, 0
				br i1 %zero, label %none, label %divide
			divide:
				%q = udiv i32 %x, %y
				ret i32 %q
			none:
				ret i32 0
			}`, "division by zero"},
	} {
		_, err := run(t, c.source, "sroa,"+pass+",instcombine")
		_, isDifference := errors.AsType[*check.Difference](err)
		if !isDifference || !strings.HasPrefix(err.Error(), pass+" failed on @f: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", pass, err)
		}
		t.Log(err)
	}
}
