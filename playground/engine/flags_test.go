package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
)

const sixTimes = `declare void @use(i32)
define void @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}
`

func TestFlagsHoldInTheRunItsReplayAndItsCommand(t *testing.T) {
	const passes = "-passes=loop-unroll -unroll-count=2 -mtriple=x86_64 -mattr=+avx -stats"
	for _, repair := range []bool{false, true} {
		r := runInput(t, testTable(), Input{IR: sixTimes, Passes: passes, Repair: repair})
		if strings.Count(r.output, "call void @use") != 2 || !strings.Contains(r.output, `"target-features"="+avx"`) {
			t.Errorf("the flags did not hold:\n%s", r.output)
		}
		if m, err := r.replay(t.Context(), r.Steps[0].end, Options{}); err != nil || countInstructions(m) != r.InstructionsAfter {
			t.Errorf("the replay differs: %v", err)
		}
		expectText(t, r.Command, "opt -S -passes='loop-unroll' -unroll-count=2 -mtriple=x86_64 -mattr=+avx")
		if warned := slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.Contains(w, "-stats") }); warned == repair {
			t.Errorf("with repair %v, the warnings are %q", repair, r.Warnings)
		}
	}
}

func TestTheCommandRunsInOpt(t *testing.T) {
	// One round of instcombine does not finish this, which opt takes for a bug unless it is told otherwise.
	const twoRounds = `define i32 @f(ptr %p) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %v = phi i32 [ 0, %entry ], [ %w, %loop ]
  %again = icmp ne i32 %v, 0
  store i32 0, ptr %p
  %w = load i32, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret i32 %v
}
`
	for _, passes := range []string{"mem2reg,instcombine,licm,instcombine<max-iterations=1>", "-O1 -passes-ep-peephole=instcombine", "-O1 -enable-coroutines"} {
		r := runInput(t, testTable(), Input{IR: twoRounds, Passes: passes, Repair: true})
		if strings.Count(r.Command, "instcombine") != strings.Count(r.Command, "no-verify-fixpoint") {
			t.Errorf("opt may abort on %s", r.Command)
		}
		irtest.Tool(t, twoRounds, "opt-22", append(r.Arguments, "-disable-output")...)
	}
}

func TestAStepThatIsOffKeepsItsPresetsThresholds(t *testing.T) {
	r := runInput(t, testTable(), Input{IR: sixTimes, Passes: "default<Os>", Off: "gvn#1"})
	if !strings.HasSuffix(r.Command, "' -funcspec-max-clones=0 -inlinedefault-threshold=50") || !strings.HasSuffix(r.passes, "' -funcspec-max-clones=0 -inlinedefault-threshold=50") {
		t.Errorf("the command is %s, and the shared text %s", r.Command, r.passes)
	}
}

func TestAStepThatIsOffFollowsAnEdit(t *testing.T) {
	expanded := mustRun(t, sixTimes, "default<O3>").Expanded
	for _, c := range []struct{ before, off, after, want string }{
		{"gvn,dce,gvn", "gvn#2", "gvn,sroa,gvn,dce,gvn", "gvn#3"},
		{"gvn,dce,gvn", "gvn#2", "dce,gvn", "gvn#1"},
		{"gvn,dce,gvn", "gvn#1", "dce,gvn", ""},
		{"gvn,dce", "gvn#1", "-passes='gvn<no-pre>,dce' -enable-load-pre=0", "gvn#1"},
		{"gvn", "gvn#1", "sroa,adce,gvn,dce,bdce", "gvn#1"},
		{"function(dce),function(gvn)", "function#2", "function(sroa),function(dce),function(gvn)", "function#3"},
		{"default<O3>", "instcombine#3", expanded, "instcombine#3"},
		{"default<O3>", "gvn#1", "function(gvn),default<O3>", "gvn#2"},
		{"default<O2>", "gvn#1", "default<O3>", ""},
		{"gvn", "gvn#1", "default<O2>", ""},
		{"mem2reg,gvn,dce", "gvn#1", "sroa,licm,gvn,adce", ""},
	} {
		got := ""
		if r := runInput(t, testTable(), Input{IR: sixTimes, Passes: c.after, Off: c.off, OffIn: c.before}); r.Switched != nil {
			got = strings.Join(r.Switched.Keys, " ")
		}
		if got != c.want {
			t.Errorf("%s of %s is %q in %.60s, want %q", c.off, c.before, got, c.after, c.want)
		}
	}
}

func TestFlagsAndTheirPipelineAreCompleted(t *testing.T) {
	for _, c := range []struct{ before, after, replaced, first string }{
		{"loop-unroll -unroll-cou", "nt=2", "-unroll-count", "-unroll-count"},
		{"-passes='sroa,mem2r", "' -mcpu=k8", "mem2r", "mem2reg"},
		{"-passes=mem2r", " -mcpu=k8", "mem2r", "mem2reg"},
	} {
		text := c.before + c.after
		got := Complete(testTable(), text, len(c.before))
		if len(got.Options) == 0 || got.Options[0].Text != c.first || text[got.From:got.To] != c.replaced {
			t.Errorf("%s|%s gave %+v", c.before, c.after, got)
		}
	}
	if got := Complete(testTable(), "gvn -unroll-count=2", 19); got.Options != nil {
		t.Errorf("a flag's value is completed as %+v", got)
	}
}
