package reduce_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/internal/planted"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
	"github.com/optplay/optplay/playground/reduce"
)

func row(name string, pass passes.FunctionPass) pipeline.Row {
	return pipeline.Row{Name: name, Level: pipeline.FunctionLevel, New: pipeline.OnFunction(pass)}
}

func has(f *ir.Function, op ir.Opcode) bool {
	for in := range f.Instrs() {
		if in.Op() == op {
			return true
		}
	}
	return false
}

func reduced(t *testing.T, job reduce.Job) reduce.State {
	t.Helper()
	best, err := reduce.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return best
}

// compiled gives what clang hands to its optimizer, with debug information.
func compiled(t *testing.T) string {
	return irtest.Tool(t, "", "clang-22", "-g", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "testdata/stock.c", "-o", "-")
}

const arithmetic = `define i32 @f(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %quotient = udiv i32 %sum, %y
  %product = mul i32 %quotient, %x
  ret i32 %product
}
`

// Each of these fails on a division, and would fail in some other way on a smaller input that has none.
func TestTheFailureStaysTheSame(t *testing.T) {
	onDivision := func(f *ir.Function, _ *passes.Context) {
		if has(f, ir.UDiv) {
			panic("a division")
		}
	}
	table := pipeline.Builtin().With(
		row("picky", onDivision),
		row("fussy", func(f *ir.Function, _ *passes.Context) {
			if !has(f, ir.UDiv) {
				panic("no division")
			}
		}),
		row("two-crashes", func(f *ir.Function, _ *passes.Context) {
			if has(f, ir.UDiv) {
				_ = f.Args()[98]
			}
			_ = f.Args()[99]
		}),
		row("crashes-or-breaks", func(f *ir.Function, cx *passes.Context) {
			onDivision(f, cx)
			f.Entry().Terminator().Erase()
		}),
	)
	for text, want := range map[string]string{"fussy,picky": "picky", "dce,two-crashes": "two-crashes", "crashes-or-breaks,dce": "crashes-or-breaks"} {
		best := reduced(t, reduce.Job{Case: reduce.Case{IR: arithmetic, Passes: text}, Table: table, Checks: reduce.Checks{VerifyEach: true}})
		if best.Passes != want || !strings.Contains(best.IR, "udiv") || best.Instructions != 2 {
			t.Errorf("%s was reduced to %s on\n%s", text, best.Passes, best.IR)
		}
	}
}

func TestAPassStaysIfTextCannotHoldWhatItLeft(t *testing.T) {
	var marked *ir.Function
	table := pipeline.Builtin().With(
		row("mark", func(f *ir.Function, _ *passes.Context) { marked = f }),
		row("trip", func(f *ir.Function, _ *passes.Context) {
			if f == marked {
				panic("marked")
			}
		}),
	)
	best := reduced(t, reduce.Job{Case: reduce.Case{IR: arithmetic, Passes: "default<O1>,function(mark,gvn,trip,dce)"}, Table: table})
	if best.Passes != "mark,trip" || best.Instructions != 1 {
		t.Errorf("got %s on\n%s", best.Passes, best.IR)
	}
}

func TestCancellingKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var last reduce.State
	best, err := reduce.Run(ctx, reduce.Job{
		Case: reduce.Case{IR: arithmetic}, Table: pipeline.Builtin(), Matches: regexp.MustCompile("udiv").MatchString,
		Progress: func(s reduce.State) {
			if last = s; s.Instructions < 4 {
				cancel()
			}
		},
	})
	if !errors.Is(err, context.Canceled) || best.Case != last.Case || best.Instructions != 3 {
		t.Errorf("got %v with\n%s", err, best.IR)
	}
}

func TestAScriptSeesOnlyValidModulesAndOneInstructionIsLeftAlmostAlone(t *testing.T) {
	table := pipeline.Builtin()
	irtest.Check(t, func(t *rapid.T) {
		text := irtest.RandomModule(t)
		word := rapid.SampledFrom([]string{" load ", " store ", " icmp ", " br i1 ", " switch "}).Draw(t, "word")
		best, err := reduce.Run(context.Background(), reduce.Job{
			Case: reduce.Case{IR: text}, Table: table,
			Script: func(_ context.Context, c reduce.Case) (bool, error) {
				irtest.Parse(t, c.IR)
				return strings.Contains(c.IR, word), nil
			},
		})
		if !strings.Contains(text, word) && errors.Is(err, reduce.NoSuccess) {
			return
		}
		if err != nil || !strings.Contains(best.IR, word) || best.Instructions > 4 {
			t.Fatalf("got %v with\n%s", err, best.IR)
		}
	})
}

func TestACompiledProgramComesDownToCleanLines(t *testing.T) {
	text := compiled(t)
	best := reduced(t, reduce.Job{
		Case: reduce.Case{IR: text, Passes: "default<O2>"}, Table: pipeline.Builtin(), Matches: regexp.MustCompile(`call .*@llvm.smax`).MatchString,
	})
	if best.Steps != 1 || strings.Count(best.IR, "\n") > 12 || strings.ContainsAny(best.IR, "!#") {
		t.Errorf("got %s on\n%s", best.Passes, best.IR)
	}
}

func TestDebugInformationThatIsNeededShrinksToo(t *testing.T) {
	text := compiled(t)
	best := reduced(t, reduce.Job{Case: reduce.Case{IR: text}, Table: pipeline.Builtin(), Matches: regexp.MustCompile(`#dbg_declare`).MatchString})
	if nodes := strings.Count(best.IR, "\n!"); nodes > 12 || best.Instructions > 2 {
		t.Errorf("%d nodes are left in\n%s", nodes, best.IR)
	}
}

func TestPlantedBugsComeDownToTenInstructions(t *testing.T) {
	text, table := compiled(t), pipeline.Builtin().With(planted.Rows()...)
	for _, wrong := range planted.Rows() {
		t.Run(wrong.Name, func(t *testing.T) {
			passes := "function(sroa,early-cse,simplifycfg,instcombine,loop-mssa(loop-rotate,licm),loop-unroll,gvn," + wrong.Name + ",dse),default<O2>"
			best := reduced(t, reduce.Job{Case: reduce.Case{IR: text, Passes: passes}, Table: table, Checks: reduce.Checks{CheckEach: true}})
			t.Logf("%d tries: %s\n%s", best.Tries, best.Failure, best.IR)
			if best.Passes != wrong.Name || best.Instructions > 10 || strings.ContainsAny(best.IR, "!#") {
				t.Errorf("got %s and %d instructions", best.Passes, best.Instructions)
			}
			p, _ := table.Parse(best.Passes)
			if err := p.Run(t.Context(), irtest.Parse(t, best.IR), nil, checkeach.Hooks(t.Context(), checkeach.Options{})); !errors.As(err, new(*check.Difference)) {
				t.Errorf("the check of what is left gives %v", err)
			}
		})
	}
}
