package passes_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/passes"
)

var evaluatorFlags = []string{
	"print-all-alias-modref-info", "evaluate-aa-metadata", "print-no-aliases", "print-may-aliases", "print-partial-aliases",
	"print-must-aliases", "print-no-modref", "print-ref", "print-mod", "print-modref",
}

// everyAnswer has each of the eight answers, in two functions that one report sums up.
const everyAnswer = `
declare void @any(ptr)
declare void @reads(ptr) memory(argmem: read)
declare void @writes(ptr) memory(argmem: write)

define void @pointers(ptr %p, ptr addrspace(1) %far) {
  %slot = alloca i64
  %inside = getelementptr i8, ptr %slot, i64 2
  %across = getelementptr i8, ptr %slot, i64 3
  store i64 0, ptr %slot
  store i16 0, ptr %inside
  store i16 0, ptr %across
  %first = load i8, ptr %slot
  %int = load i32, ptr %p, !tbaa !3
  store float 0.0, ptr addrspace(1) %far, !tbaa !4
  ret void
}

define void @calls(ptr %p, ptr noalias %own) {
  store i8 0, ptr %p
  store i8 0, ptr %own
  call void @reads(ptr %own)
  call void @writes(ptr %p)
  ret void
}

define void @unknown(ptr %p) {
  store i8 0, ptr %p
  call void @any(ptr null)
  ret void
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
`

func TestAliasEvaluatorPrintsWhatOptsDoes(t *testing.T) {
	check := func(source string, flags ...string) {
		t.Helper()
		p := withFlags(t, "aa-eval", flags)
		opt := exec.Command("opt-22", append(p.OptArguments(), "-disable-output")...)
		opt.Stdin = strings.NewReader(source)
		theirs, err := opt.CombinedOutput()
		if err != nil {
			t.Fatal(err, string(theirs))
		}
		var ours strings.Builder
		if err := p.Run(t.Context(), irtest.Parse(t, source), &passes.Context{Log: &ours}); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(theirs), ours.String()); diff != "" {
			t.Errorf("with %v (-opt +ours)\n%s", flags, diff)
		}
	}
	check("define void @nothing() { ret void }")
	check(everyAnswer, "-print-all-alias-modref-info", "-evaluate-aa-metadata")
	for _, flag := range evaluatorFlags {
		check(everyAnswer, "-"+flag)
	}
}
