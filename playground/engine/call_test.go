package engine_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/engine"
)

const callable = `; Kept as typed.
@last = global i32 0

define i32 @sum(ptr %a, i32 %n) { ; so is this
entry:
  %slot = alloca ptr
  store ptr %a, ptr %slot
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %goes = icmp slt i32 %i, %n
  br i1 %goes, label %body, label %done ; and this
body:
  %base = load ptr, ptr %slot
  %at = getelementptr i32, ptr %base, i32 %i
  %x = load i32, ptr %at
  %more = add i32 %total, %x
  store i32 %more, ptr %at
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %total
}

define i1 @grows(i8 %x) {
  %next = add nsw i8 %x, 1
  %more = icmp sgt i8 %next, %x
  ret i1 %more
}

define void @choose(i8 %x) {
  %grows = call i1 @grows(i8 %x)
  switch i1 %grows, label %done [
    i1 true, label %done
  ]
done:
  store i32 7, ptr @last
  ret void
}

define internal void @unused() {
  ret void
}
`

func resultOf(t *testing.T, text, passes string) *engine.Result {
	t.Helper()
	outcome, err := engine.Run(t.Context(), pipeline.Builtin(), engine.Input{IR: text, Passes: passes}, engine.Options{})
	if err != nil || outcome.Result == nil {
		t.Fatal(err, outcome.IRFault, outcome.PipelineFault)
	}
	return outcome.Result
}

func TestCall(t *testing.T) {
	r := resultOf(t, callable, "function(mem2reg,instsimplify),globaldce")
	for call, want := range map[string]string{
		"":                      "After: Returned i32 15, left [1, 3, 6, 10, 15, 6, 7, 8] in %a; instructions executed: 56. Both do the same.",
		"sum([i32 4, 5], 0)":    "Before: Returned i32 0; instructions executed: 8.",
		"@sum([i32 4, 5], 3)":   "at `%x = load i32, ptr %at, align 4`",
		"@grows(127)":           "After: Returned i1 true; instructions executed: 1. They differ only where there was poison",
		"@choose(1)":            "Before: Returned, left 7 in @last;",
		"@choose(127)":          "This call has undefined behaviour to begin with",
		"@unused":               "After: Not run: the passes removed @unused",
		"@nothing(1)":           "The IR does not define @nothing here.",
		"@grows(1, 2)":          "so it takes 1, not 2, arguments.",
		"@grows(300)":           "it does not fit.",
		"@sum([i32 1, 2)":       "not closed.",
		`@sum("a, \"b)", 0)`:    "Both do the same.",
		`@sum("a, 0)`:           "A quotation mark is not closed.",
		"@grows(1) and so more": "Nothing may follow",
	} {
		trial, err := r.Call(t.Context(), 0, call, engine.Options{})
		if err != nil || !strings.Contains(trial.String(), want) {
			t.Errorf("%s: got %q (%v), want %q in it", call, trial, err, want)
		}
	}
}

func TestCallSaysWherePoisonCameFrom(t *testing.T) {
	trial, _ := resultOf(t, callable, "").Call(t.Context(), 0, "@choose(127)", engine.Options{})
	want := engine.Site{Function: "@grows", Text: "%next = add nsw i8 %x, 1", Line: 27}
	if b := trial.Before; b.Origin == nil || *b.Origin != want || b.Stack[0].Line != 34 {
		t.Errorf("got %+v from %+v", b, b.Origin)
	}
}

func TestCallCountsBothSidesOfAStep(t *testing.T) {
	const chain = "define void @f() {\n br label %next\nnext:\n ret void\n}"
	trial, _ := resultOf(t, chain, "simplifycfg").Call(t.Context(), 0, "@f()", engine.Options{})
	if before, after := trial.CountsBefore, trial.Counts; len(before.Blocks) != 2 || len(before.Edges) != 1 || len(after.Blocks) != 1 {
		t.Errorf("got %+v, and then %+v", before, after)
	}
}

func TestCallSumsParallelEdges(t *testing.T) {
	trial, _ := resultOf(t, callable, "").Call(t.Context(), 0, "@choose(1)", engine.Options{})
	if c := trial.Counts; len(c.Blocks) != 3 || len(c.Edges) != 1 || c.Edges[0].Count != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestCallCanBeCancelled(t *testing.T) {
	r := resultOf(t, "define void @f() {\n br label %l\nl:\n br label %l\n}", "")
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := r.Call(ctx, 0, "", engine.Options{Yield: cancel}); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func profiled(t *testing.T, text, call string, wants ...string) string {
	t.Helper()
	p, err := resultOf(t, text, "").Profile(t.Context(), call, engine.Options{})
	for _, want := range wants {
		if err != nil || !strings.Contains(p.IR+p.Fault, want) {
			t.Errorf("no %q in %s%s (%v)", want, p.IR, p.Fault, err)
		}
	}
	return p.IR
}

func TestAProfileKeepsEveryCommentInItsPlace(t *testing.T) {
	const oneLine = "; top\ndefine i8 @f(i1 %c) { br i1 %c, label %a, label %b /* why */ a: ret i8 1 b: ret i8 2 } ; end\n"
	first := profiled(t, oneLine, "@f(true)", "; top\ndefine i8 @f(i1 %c) !prof !0 { br", "label %b, !prof !1 /* why */ a:", "} ; end\n")

	annotated := strings.Replace(first, "i32 1, i32 0}", "i32 1, i32 0} ; always true", 1) + "!mine = !{!9} ; after\n!9 = !{}\n"
	for _, text := range []string{annotated, strings.ReplaceAll(annotated, "\n", "\r\n")} {
		second := profiled(t, text, "@f(false)", "/* why */ a:", "; always true", "!mine = !{!9} ; after", "i32 0, i32 1}")
		if strings.Count(second, "; Profile:") != 1 || strings.Count(second, "ProfileSummary") != 1 {
			t.Errorf("the first profile stays:\n%s", second)
		}
	}

	const foreign = `define void @f(i1 %c) !prof !{!"function_entry_count", i64 7}
{ ; open
  br i1 %c, ; which way?
     label %a, label %a, !prof !0, !note !3
a:
  ret void
}
!llvm.module.flags = !{!1, !4} ; flags
!0 = !{!"branch_weights", i32 5, i32 6} ; measured
!1 = !{i32 1, !"ProfileSummary", !2}
!2 = !{!3}
!3 = !{}
!4 = !{i32 1, !"wchar_size", i32 4}
`
	profiled(t, foreign, "@f(true)", "%c) !prof !5\n{ ; open", "; which way?\n     label %a, label %a, !note !3, !prof !6\n",
		"!4} ; flags\n ; measured\n!3 = !{}\n")
}

func TestProfile(t *testing.T) {
	flagged := callable + "!llvm.module.flags = !{!4}\n!4 = !{i32 1, !\"wchar_size\", i32 4}\n"
	first := profiled(t, flagged, "@sum([i32 1, 2, 3], 3)", "; Kept as typed.", "%n) !prof !5 { ; so is this", "label %done, !prof !6 ; and this",
		`!5 = !{!"function_entry_count", i64 1}`, `!6 = !{!"branch_weights", i32 3, i32 1}`, `!{!"TotalCount", i64 9}`, "!{i32 999999, i64 1, i32 4}")
	second := profiled(t, first, "@choose(1)", "label %done ; and this", "  ], !prof !8", `!8 = !{!"branch_weights", i32 0, i32 1}`)
	if direct := profiled(t, flagged, "@choose(1)"); second != direct {
		t.Errorf("a second profile does not replace the first:\n%s", second)
	}
	profiled(t, "define void @f() { ret void }", "@f", "define void @f() !prof !", "ProfileSummary")
	profiled(t, callable, "@choose(127)", "There is no profile, as the call does not finish on the input: undefined behaviour")

	if _, err := exec.LookPath("opt-22"); err == nil {
		opt := exec.Command("opt-22", "-passes=print-profile-summary", "-disable-output")
		opt.Stdin = strings.NewReader(first)
		if said, err := opt.CombinedOutput(); err != nil || !strings.Contains(string(said), "sum :hot entry") {
			t.Errorf("opt-22 does not read the profile: %s (%v)", said, err)
		}
	}
}
