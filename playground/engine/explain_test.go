package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// lower changes a limit for one test, which must not be parallel.
func lower[T any](t *testing.T, limit *T, to T) {
	usual := *limit
	*limit = to
	t.Cleanup(func() { *limit = usual })
}

func TestARunIsTheSameWhetherOrNotItIsExplained(t *testing.T) {
	for file, language := range map[string]string{
		"web/bench/loops.c": "c", "interp/testdata/language.c": "c",
		"web/bench/containers.cpp": "c++", "passes/testdata/programs/exceptions.cpp": "c++", "passes/coro/testdata/shapes.cpp": "c++",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(filepath.Join("../..", file))
			if err != nil {
				t.Fatal(err)
			}
			standard := map[string]string{"c": "-std=gnu17", "c++": "-std=c++20"}[language]
			checkBothWays(t, irtest.Compile(t, string(source), language, "O2", standard))
		})
	}
}

func checkBothWays(t *testing.T, text string) {
	silent := runInput(t, pipeline.Builtin(), Input{IR: text, Passes: "default<O2>"})
	heard := runInput(t, pipeline.Builtin(), Input{IR: text, Passes: "default<O2>", Explain: true})
	if silent.told.whole != nil || !heard.isExplained() {
		t.Fatal("only the second run should have been explained")
	}
	if silent.Failure != "" || silent.output != heard.output {
		t.Fatalf("the outputs differ, or the run failed: %s", silent.Failure)
	}
	if len(silent.Steps) != len(heard.Steps) {
		t.Fatalf("%d steps, and %d with a listener", len(silent.Steps), len(heard.Steps))
	}
	later, atOnce := mustExplain(t, silent), mustExplain(t, heard)
	for i, step := range silent.Steps {
		a, b := *step.Label, *heard.Steps[i].Label
		other := heard.Steps[i]
		other.Label = step.Label // each run has a plan of its own
		if a.index != b.index || !reflect.DeepEqual(step, other) {
			t.Fatalf("step %d, %s on %s, is\n%+v\nand with a listener\n%+v", i, step.Name, step.Unit, step, other)
		}
		inText := later.trace.Tally(later.at(step.start).trace, later.at(step.end).trace)
		if inText.Added != step.Added || inText.Removed != step.Removed {
			t.Errorf("%s on %s counts +%d -%d, but its diff has %+v", step.Name, step.Unit, step.Added, step.Removed, inText)
		}
	}
	if len(later.remarks) == 0 || !slices.Equal(later.remarks, atOnce.remarks) {
		t.Error("the remarks differ, or there are none")
	}
}

func TestAPassThatHeedsItsListenerIsNotExplained(t *testing.T) {
	for name, whenHeard := range map[string]func(*ir.Instr){
		"a count": (*ir.Instr).Erase,
		"a name":  func(in *ir.Instr) { in.SetName("heard") },
	} {
		shy := pipeline.OnFunction(func(f *ir.Function, cx *passes.Context) {
			if cx.Listening() {
				whenHeard(f.Entry().First())
			}
		})
		table := testTable().With(pipeline.Row{Name: "shy", Level: pipeline.FunctionLevel, New: shy})
		r := runInput(t, table, Input{IR: twoFunctions, Passes: "shy"})
		if _, err := r.Overview(t.Context(), "", Options{}); !errors.Is(err, errDiverged) {
			t.Errorf("with %s changed, got %v", name, err)
		}
		if _, err := r.Show(t.Context(), 2, DiffMode, Options{}); !errors.Is(err, errDiverged) {
			t.Errorf("with %s changed, a diff gives %v", name, err)
		}
	}
}

// countingTable has the pass "count", which tells of each function that it is given.
func countingTable(given func()) pipeline.Table {
	count := pipeline.OnFunction(func(*ir.Function, *passes.Context) { given() })
	return testTable().With(pipeline.Row{Name: "count", Level: pipeline.FunctionLevel, New: count})
}

func TestGoingForwardRunsNoPassTwice(t *testing.T) {
	runs := 0
	r := runInput(t, countingTable(func() { runs++ }), Input{IR: irtest.Functions(10), Passes: "count,sroa"})
	once := runs
	first := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Name == "sroa" })
	if _, err := r.Show(t.Context(), first, DiffMode, Options{}); err != nil || runs != once+1 {
		t.Errorf("the first function's diff ran %d passes: %v", runs-once, err)
	}
	for range 2 {
		for i := first; i < len(r.Steps); i++ {
			if _, err := r.Show(t.Context(), i, ModuleMode, Options{}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if runs > 2*once+1 {
		t.Errorf("%d runs of a pass that the pipeline runs %d times: one more run should do", runs, once)
	}
}

func TestARehearsalLeavesLittleToReplay(t *testing.T) {
	runs := 0
	r := runInput(t, countingTable(func() { runs++ }), Input{IR: irtest.Functions(40), Passes: "count,sroa", Explain: true})
	once := runs
	show := func(step int) {
		t.Helper()
		got, err := r.Show(t.Context(), step, ModuleMode, Options{})
		counted := runs
		m, _ := r.replay(t.Context(), r.Steps[step].end, Options{})
		if runs = counted; err != nil || got.Text != print.Module(m) {
			t.Fatalf("step %d shows another module than a replay: %v", step, err)
		}
	}
	for _, percent := range []int{95, 90, 70, 45, 20} {
		if err := r.Rehearse(t.Context(), Options{}); err != nil {
			t.Fatal(err)
		}
		runs = 0
		if show(len(r.Steps) * percent / 100); runs > once/3 {
			t.Errorf("at %d%% of the run, %d of its %d passes ran again", percent, runs, once)
		}
	}
	runs = 0
	for step := 60; step > 40; step-- {
		show(step)
	}
	if runs > once {
		t.Errorf("stepping back ran %d passes, where the pipeline has %d", runs, once)
	}
}

func TestACancelledExplanationGoesOnLater(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := mustRun(t, twoFunctions, "drop-xor")
	if err := r.Explain(ctx, Options{Yield: cancel}); !errors.Is(err, context.Canceled) || r.isExplained() {
		t.Fatalf("got %v", err)
	}
	if remarks := mustShow(t, r, "module", DiffMode).Remarks; len(remarks) != 3 {
		t.Errorf("got %v", remarks)
	}
}

// Whichever way a reader goes through a large run, the windows show what the whole explanation would.
func TestWindowsAgreeWithTheWhole(t *testing.T) {
	input := Input{IR: irtest.Functions(6), Passes: "function(sroa,instcombine),cgscc(inline,function(simplifycfg,loop(indvars))),globaldce"}
	whole := runInput(t, pipeline.Builtin(), input)
	lower(t, &mostExplainedInstructions, 1)
	lower(t, &windowReach, 4)
	lower(t, &mostWindowBytes, 1)
	large := runInput(t, pipeline.Builtin(), input)
	var order []int
	for i := range whole.Steps {
		order = append(order, i)
	}
	forward := slices.Clone(order)
	slices.Reverse(order)
	for _, i := range slices.Concat(forward, order, []int{3, len(order) - 2}) {
		for _, mode := range []Mode{UnitMode, DiffMode} {
			if mode == DiffMode && whole.Steps[i].Unit == "" {
				continue // its window would hold many of the others
			}
			want, _ := whole.Show(t.Context(), i, mode, Options{})
			got, err := large.Show(t.Context(), i, mode, Options{})
			if got.AreUnheard {
				got.RemarkList = want.RemarkList
			}
			if err != nil || got.Text != want.Text || got.Marks != want.Marks || !slices.Equal(got.Remarks, want.Remarks) {
				t.Fatalf("the %s of step %d is\n%+v\nand not\n%+v\n%v", mode, i, got, want, err)
			}
		}
	}
	if large.told.whole != nil || large.told.window.first == 0 {
		t.Error("the large run was explained from its start")
	}
	if in, err := large.InstructionNamed(t.Context(), Spot{}, "@helper1", firstValueOf(t, input.IR, "helper1"), Options{}); err != nil || !reflect.DeepEqual(large.History(in), whole.History(in)) {
		t.Errorf("the histories differ: %v", err)
	}
}

func firstValueOf(t *testing.T, text, function string) string {
	m := irtest.Parse(t, text)
	return print.New(m).Ref(m.Global(function).(*ir.Function).Entry().First())
}

func TestTooLargeATraceLeavesTheAnswerAndTheSteps(t *testing.T) {
	lower(t, &mostTraceBytes, 1<<20)
	lower(t, &windowReach, 10)
	for _, explain := range []bool{false, true} {
		r := runInput(t, pipeline.Builtin(), Input{IR: irtest.Functions(100), Passes: "sroa" + strings.Repeat(",reg2mem,sroa", 10), Explain: explain})
		if err := r.Explain(t.Context(), Options{}); r.Failure != "" || err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
			t.Errorf("the failure is %q, and explaining gives %v", r.Failure, err)
		}
		if view, err := r.Show(t.Context(), len(r.Steps)-1, UnitMode, Options{}); err != nil || !strings.Contains(view.Text, "define") {
			t.Errorf("the last step shows %q: %v", view.Text, err)
		}
	}
}

func TestChecksAfterTheAnswerGiveTheSameVerdicts(t *testing.T) {
	input := Input{IR: twoFunctions, Passes: "asan,function(dce,loop(no-op-loop),instcombine),globaldce"}
	first := runInput(t, testTable(), input)
	input.CheckEach = true
	atOnce := runInput(t, testTable(), input)
	after, err := Run(t.Context(), testTable(), input, Options{Previous: first})
	isSame := func(a, b Step) bool { return reflect.DeepEqual(a.Check, b.Check) }
	if err != nil || stepNamed(atOnce, "dce").Check == nil || !slices.EqualFunc(after.Result.Steps, atOnce.Steps, isSame) {
		t.Errorf("the verdicts differ, or there are none: %v", err)
	}
}

func TestAKeyInTheIRKeepsThePlan(t *testing.T) {
	first := mustRun(t, twoFunctions, "drop-xor")
	for input, keeps := range map[Input]bool{
		{IR: "", Passes: "drop-xor"}:                    true,
		{IR: "", Passes: "swap-sub"}:                    false,
		{IR: "", Passes: "drop-xor", Off: "drop-xor#1"}: false,
	} {
		outcome, err := Run(t.Context(), testTable(), input, Options{Previous: first})
		if err != nil || (outcome.Result.Plan == first.Plan) != keeps {
			t.Errorf("%+v should keep the plan: %v; %v", input, keeps, err)
		}
	}
}
