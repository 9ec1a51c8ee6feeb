package unroll_test

// How the unroller works with the loop manager, the check of claims and profiles.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop/unroll"
	"github.com/optplay/optplay/pipeline"
)

// run runs a pipeline of the builtin passes and some more, with every claim checked.
func run(t *testing.T, m *ir.Module, text string, cx *passes.Context, hooks pipeline.Hooks, more ...pipeline.Row) error {
	t.Helper()
	p, err := pipeline.Builtin().With(more...).Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p.Run(t.Context(), m, cx, pipeline.CheckClaims(cx), hooks)
}

// optimized parses a module, runs a pipeline, and returns the module and the remarks.
func optimized(t *testing.T, source, text string) (*ir.Module, string) {
	t.Helper()
	m := irtest.Parse(t, source)
	var remarks strings.Builder
	names := print.New(m)
	cx := &passes.Context{OnRemark: func(r passes.Remark) { fmt.Fprintln(&remarks, r.Text(names.Ref, print.Type)) }}
	if err := run(t, m, text+",verify", cx, pipeline.Hooks{}); err != nil {
		t.Fatalf("%s: %v\n%s", text, err, source)
	}
	return m, remarks.String()
}

// The last copy of %body cannot go round again, so it drops out of the outer loop, and shares the exit %found.
const search = `
declare i1 @test(i32)
define void @f() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %latch ]
  %more = icmp ult i32 %i, 2
  br i1 %more, label %body, label %again
body:
  %hit = call i1 @test(i32 %i)
  br i1 %hit, label %found, label %latch
latch:
  %next = add i32 %i, 1
  br label %inner
again:
  br label %outer
found:
  ret void
}`

func TestAnUnrollerThatSkipsItsRepairIsCaughtAndNamed(t *testing.T) {
	planted := pipeline.Row{Name: "careless-unroll", Level: pipeline.LoopLevel, New: pipeline.OnLoop(unroll.FullWithoutRepair)}
	err := run(t, irtest.Parse(t, search), "loop(careless-unroll)", new(passes.Context), pipeline.Hooks{}, planted)
	const want = "careless-unroll failed on @f: it claims to keep loop-simplify form, but the loop at %outer has an exit that other code leads to"
	if err == nil || err.Error() != want {
		t.Errorf("got  %v\nwant %s", err, want)
	}
	if _, remarks := optimized(t, search, "function(loop(loop-unroll-full))"); !strings.Contains(remarks, "%inner is unrolled in full") {
		t.Errorf("the real unroller passes the check only by doing nothing:\n%s", remarks)
	}
}

// The loop has no preheader, two backedges and a shared exit.
const unsimplified = `
declare i1 @test(i32)
define void @f(i1 %skip, i32 %n) {
entry:
  br i1 %skip, label %done, label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ], [ %next, %tail ]
  %next = add i32 %i, 1
  %square = mul i32 %n, %n
  %soon = call i1 @test(i32 %square)
  br i1 %soon, label %head, label %tail
tail:
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}`

func TestLoopFormIsEstablishedOnceAndNoAnalysisDisturbsIt(t *testing.T) {
	computed := map[string]int{}
	cx := new(passes.Context)
	cx.Listener = func(event analysis.Event, name string, _ *ir.Function) {
		if event == analysis.Computed {
			computed[name]++
		}
	}
	var worked []bool
	count := pipeline.Hooks{Leave: func(v *pipeline.Visit) error {
		if v.Kind == pipeline.PassVisit && v.Step.Name == "loop-simplify" {
			worked = append(worked, v.Changed)
		}
		return nil
	}}
	const text = "function(loop-simplify,print<scalar-evolution>,loop-mssa(licm),print<block-freq>,loop(loop-instsimplify)," +
		"print<scalar-evolution>,loop(loop-unroll-full))"
	if err := run(t, irtest.Parse(t, unsimplified), text, cx, count); err != nil {
		t.Fatal(err)
	}
	if want := []bool{true, false, false, false}; !slices.Equal(worked, want) {
		t.Errorf("the runs of loop-simplify changed the IR: %v, want %v", worked, want)
	}
	if computed["loops"] != 1 || computed["scalar-evolution"] < 2 || computed["block-freq"] == 0 {
		t.Errorf("want the loops found once, scalar evolution again after licm, and frequencies; computed %v", computed)
	}
}

const nest = `
declare i1 @test(i32)
define void @f() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %wait = call i1 @test(i32 %i)
  br i1 %wait, label %inner, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %outer, label %last
last:
  %stay = call i1 @test(i32 9)
  br i1 %stay, label %last, label %done
done:
  ret void
}`

func TestTheManagerSkipsADeletedLoopAndVisitsAddedOnes(t *testing.T) {
	var seen []string
	witness := pipeline.Row{Name: "witness", Level: pipeline.LoopLevel, New: pipeline.OnLoop(func(l *analysis.Loop, _ *passes.Context) {
		seen = append(seen, fmt.Sprint(l.Header().Name(), " at depth ", l.Depth()))
	})}
	if err := run(t, irtest.Parse(t, nest), "loop(loop-unroll-full,witness)", new(passes.Context), pipeline.Hooks{}, witness); err != nil {
		t.Fatal(err)
	}
	want := []string{"inner at depth 2", "inner at depth 1", "inner.1 at depth 1", "inner.2 at depth 1", "last at depth 1"}
	if !slices.Equal(seen, want) {
		t.Errorf("the pass after the unroller saw %q, want %q", seen, want)
	}
}

// profiled is a loop of unknown count, in a function that was called so often, with weights on its latch.
func profiled(start string, calls, again, leave int) string {
	return fmt.Sprintf(`
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %%p, i64 %%from, i64 %%n) "target-cpu"="x86-64" !prof !0 {
entry:
  br label %%loop
loop:
  %%i = phi i64 [ %s, %%entry ], [ %%next, %%loop ]
  store i64 %%i, ptr %%p
  %%next = add nuw i64 %%i, 1
  %%more = icmp ne i64 %%next, %%n
  br i1 %%more, label %%loop, label %%done, !prof !1
done:
  ret void
}
!0 = !{!"function_entry_count", i64 %d}
!1 = !{!"branch_weights", i32 %d, i32 %d}`, start, calls, again, leave)
}

// storesPerCall is how many stores the branch weights say that a call runs, and how many are written.
func storesPerCall(m *ir.Module) (run float64, written int) {
	f := m.Function("f")
	frequencies := profile.FrequencyAnalysis.Of(f, new(analysis.Cache))
	for in := range f.Instrs() {
		if in.Op() == ir.Store {
			run, written = run+frequencies.Of(in.Block()), written+1
		}
	}
	return run, written
}

func TestOneLoopUnderSeveralProfiles(t *testing.T) {
	for _, test := range []struct {
		name, source, remark string
		stores               int
	}{
		{"cold", profiled("0", 0, 99, 1), "the profile says that it is cold", 1},
		{"short", profiled("0", 1000, 2, 1), "3 iterations peeled off its start, since the profile expects no more", 4},
		{"long", profiled("0", 1000, 19, 1), "now does 8 iterations in each turn", 9},
		{"long, with a prolog", profiled("%from", 1000, 19, 1), "now does 8 iterations in each turn", 9},
	} {
		t.Run(test.name, func(t *testing.T) {
			before, _ := storesPerCall(irtest.Parse(t, test.source))
			m, remarks := optimized(t, test.source, "function(loop-unroll)")
			after, stores := storesPerCall(m)
			if !strings.Contains(remarks, test.remark) || stores != test.stores {
				t.Errorf("got %d stores and %q, want %d and %q", stores, remarks, test.stores, test.remark)
			}
			if math.Abs(after/before-1) > 0.01 {
				t.Errorf("the weights said that the body ran %.2f times, and now say %.2f", before, after)
			}
		})
	}
}

func TestAHintCannotAskForUnboundedCode(t *testing.T) {
	source := strings.Replace(profiled("0", 1, 1, 1), "!prof !1", "!llvm.loop !2", 1) + `
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 2000000000}}`
	if _, remarks := optimized(t, source, "function(loop-unroll)"); !strings.Contains(remarks, "would have more than") {
		t.Errorf("got %q, want a refusal", remarks)
	}
}
