package engine

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/planted"
	"github.com/optplay/optplay/pipeline"
)

func TestAProofIsToldFromATest(t *testing.T) {
	r := runInput(t, pipeline.Builtin(), Input{Passes: "instsimplify", CheckEach: true, IR: "define i64 @f(i64 %x) {\n%r = add i64 %x, 0\nret i64 %r\n}"})
	if c := stepNamed(r, "instsimplify").Check; c == nil || c.Status != "proved" || c.Text != "proved for all inputs" {
		t.Errorf("got %v", c)
	}
}

func TestEachPassThatChangesSomethingHasAVerdict(t *testing.T) {
	table := pipeline.Builtin().With(planted.Rows()...)
	input := Input{Passes: "dce,sroa,drop-store", IR: `
		define void @f(ptr %p, i8 %x) {
			%unused = add i8 %x, 1
			store i8 %x, ptr %p
			ret void
		}`}
	if r := runInput(t, table, input); r.Failure != "" || stepNamed(r, "dce").Check != nil {
		t.Errorf("unasked, got %q and %v", r.Failure, stepNamed(r, "dce").Check)
	}
	input.CheckEach = true
	r := runInput(t, table, input)
	if c := stepNamed(r, "dce").Check; c == nil || c.Status != "same" || c.Inputs == 0 || stepNamed(r, "sroa").Check != nil {
		t.Errorf("got %v for dce, and %v for sroa", c, stepNamed(r, "sroa").Check)
	}
	if c := stepNamed(r, "drop-store").Check; c == nil || c.Status != "differs" || r.FailureKind != CheckFailure ||
		!strings.HasPrefix(r.Failure, "drop-store failed on @f") || !strings.HasSuffix(r.Failure, c.Text) {
		t.Errorf("got %v, and the %s failure %q", c, r.FailureKind, r.Failure)
	}
}
