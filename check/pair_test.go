package check_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/internal/irtest"
)

var update = flag.Bool("update", false, "rewrite testdata/pairs.out")

func pairsOfFile(t *testing.T) ([]check.Pair, []check.Unpaired) {
	text, err := os.ReadFile("testdata/pairs.ll")
	if err != nil {
		t.Fatal(err)
	}
	return check.PairsIn(irtest.Parse(t, string(text)))
}

func TestEachPairGetsItsVerdict(t *testing.T) {
	pairs, unpaired := pairsOfFile(t)
	var got strings.Builder
	for _, p := range pairs {
		j, err := p.Judge(t.Context(), prove.Options{Effort: 4})
		if err != nil {
			t.Fatal(err)
		}
		got.WriteString(j.Report())
	}
	for _, u := range unpaired {
		got.WriteString(u.Why + "\n")
	}
	if *update {
		if err := os.WriteFile("testdata/pairs.out", []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile("testdata/pairs.out"); string(want) != got.String() {
		t.Error(udiff.Unified("want", "got", string(want), got.String()))
	}
}

func TestAJudgementThatIsCancelledIsNoVerdict(t *testing.T) {
	pairs, _ := pairsOfFile(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	hard := pairs[len(pairs)-1]
	if _, err := hard.Judge(ctx, prove.Options{Effort: 1 << 30, Yield: cancel}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestALongCourseKeepsItsTwoEnds(t *testing.T) {
	pairs, _ := check.PairsIn(irtest.Parse(t, `
		define i32 @src() {
			ret i32 0
		}
		define i32 @tgt() {
		entry:
			br label %loop
		loop:
			%i = phi i32 [ 0, %entry ], [ %next, %loop ]
			%next = add i32 %i, 1
			%done = icmp eq i32 %next, 1000
			br i1 %done, label %exit, label %loop
		exit:
			ret i32 %next
		}`))
	j, _ := pairs[0].Judge(t.Context(), prove.Options{})
	steps := j.Example.Target.Steps
	if len(steps) > 300 || steps[1].Value != "0" || steps[len(steps)-4].Value != "1000" || !strings.Contains(j.Report(), "steps are left out") {
		t.Error(j.Report())
	}
}
