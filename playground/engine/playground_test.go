package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// testTable adds passes that each make one kind of change.
func testTable() pipeline.Table {
	onEach := func(name string, op ir.Opcode, change func(*ir.Instr, *passes.Context)) pipeline.Row {
		return pipeline.Row{Name: name, Level: pipeline.FunctionLevel, New: pipeline.OnFunction(func(f *ir.Function, cx *passes.Context) {
			for _, in := range slices.Collect(f.Instrs()) {
				if in.Op() == op {
					change(in, cx)
				}
			}
		})}
	}
	return pipeline.Builtin().With(
		onEach("drop-xor", ir.Xor, func(in *ir.Instr, cx *passes.Context) {
			cx.Did(in, "dropped %v", in)
			in.Erase()
		}),
		onEach("swap-sub", ir.Sub, func(in *ir.Instr, _ *passes.Context) {
			x, y := in.Operand(0), in.Operand(1)
			in.SetOperand(0, y)
			in.SetOperand(1, x)
		}),
		onEach("hoist-mul", ir.Mul, func(in *ir.Instr, _ *passes.Context) { in.MoveBefore(in.Function().Entry().Terminator()) }),
		onEach("break-add", ir.Add, func(in *ir.Instr, _ *passes.Context) { in.SetOperand(0, in) }),
		onEach("panic-on-add", ir.Add, func(*ir.Instr, *passes.Context) { panic("an add") }),
		pipeline.Row{Name: "drop-first", Level: pipeline.ModuleLevel, New: pipeline.OnModule(func(m *ir.Module, _ *passes.Context) {
			m.Functions()[0].Erase()
		})},
	)
}

const twoFunctions = `define i32 @f(i32 %0, i32 %1) {
  %3 = xor i32 %0, 1
  %4 = xor i32 %0, 2
  %5 = sub i32 %0, %1
  br label %6

6:
  %7 = mul i32 %5, 2
  %8 = mul i32 %7, 3
  %9 = mul i32 %8, 4
  br i1 true, label %6, label %10

10:
  ret i32 %0
}

define i32 @g(i32 %x) {
  %unused = xor i32 %x, 1
  %sum = add i32 %x, 1
  ret i32 %sum
}
`

func mustRun(t testing.TB, source, passes string) *Result {
	t.Helper()
	outcome, err := Run(t.Context(), testTable(), Input{IR: source, Passes: passes}, Options{})
	if err != nil || outcome.Result == nil {
		t.Fatalf("Run: %v, IR fault %+v, pipeline fault %+v", err, outcome.IRFault, outcome.PipelineFault)
	}
	return outcome.Result
}

func mustExplain(t *testing.T, r *Result) explainedRun {
	t.Helper()
	if err := r.Explain(t.Context(), Options{}); err != nil {
		t.Fatal(err)
	}
	whole, _ := r.explained()
	return whole
}

func mustShow(t *testing.T, r *Result, name string, mode Mode) View {
	t.Helper()
	view, err := r.Show(t.Context(), slices.IndexFunc(r.Steps, func(s Step) bool { return s.Name == name }), mode, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func outline(r *Result) string {
	var text strings.Builder
	overview, err := r.Overview(context.Background(), "", Options{})
	if err != nil {
		return err.Error()
	}
	edits := overview.Edits
	for _, s := range r.Steps {
		text.WriteString("\n" + strings.Repeat("  ", s.Depth) + strings.TrimSpace(s.Name+" "+s.Unit))
		if s.Changed {
			fmt.Fprintf(&text, " +%d -%d ~%d >%d", s.Added, s.Removed, edits[0][0], edits[0][1])
			edits = edits[1:]
		}
		if s.Implicit {
			text.WriteString(" (implicit)")
		}
		if s.Skipped != "" {
			text.WriteString(" (" + s.Skipped + ")")
		}
	}
	return text.String()
}

func marked(view View) string {
	var text strings.Builder
	for i, line := range strings.Split(view.Text, "\n") {
		line, _, _ = strings.Cut(line, "; preds")
		text.WriteString("\n" + strings.TrimRight(view.Marks[i:i+1]+line, " "))
	}
	return text.String()
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestTree(t *testing.T) {
	expectText(t, outline(mustRun(t, twoFunctions, "function(drop-xor,swap-sub,hoist-mul,loop(no-op-loop)),asan,drop-first")), `
module +0 -10 ~0 >0
  function +0 -3 ~1 >3
    @f +0 -2 ~1 >3
      drop-xor @f +0 -2 ~0 >0
      swap-sub @f +0 -0 ~1 >0
      hoist-mul @f +0 -0 ~0 >3
      loop @f
        loop-simplify @f (implicit)
        lcssa @f (implicit)
        %7 in @f
          no-op-loop %7 in @f
    @g +0 -1 ~0 >0
      drop-xor @g +0 -1 ~0 >0
      swap-sub @g
      hoist-mul @g
      loop @g
        loop-simplify @g (implicit)
        lcssa @g (implicit)
  asan (not implemented)
  drop-first +0 -7 ~0 >0`)
}

func TestManagerMergesWithItsOnlyTurn(t *testing.T) {
	expectText(t, outline(mustRun(t, "define void @f() noinline optnone { ret void }", "cgscc(function(drop-xor))")), `
module
  cgscc @f
    function @f
      drop-xor @f (the function is optnone)`)
}

func TestDiffFollowsIdentities(t *testing.T) {
	r := mustRun(t, twoFunctions, "drop-xor,swap-sub,hoist-mul")
	expectText(t, marked(mustShow(t, r, "module", DiffMode)), `
 define i32 @f(i32 %0, i32 %1) {
-  %3 = xor i32 %0, 1
-  %4 = xor i32 %0, 2
-  %5 = sub i32 %0, %1
+  %3 = sub i32 %1, %0
>  %4 = mul i32 %3, 2
>  %5 = mul i32 %4, 3
>  %6 = mul i32 %5, 4
   br label %7

 7:
<  %7 = mul i32 %5, 2
<  %8 = mul i32 %7, 3
<  %9 = mul i32 %8, 4
   br i1 true, label %7, label %8

 8:
   ret i32 %0
 }

 define i32 @g(i32 %x) {
-  %unused = xor i32 %x, 1
   %sum = add i32 %x, 1
   ret i32 %sum
 }`)
}

func TestDiffFoldsLongUnchangedRuns(t *testing.T) {
	source := "define void @f(i8 %x) {\n  xor i8 %x, 1\n" + strings.Repeat("  or i8 %x, 1\n", 30) + "  ret void\n}"
	view := mustShow(t, mustRun(t, source, "drop-xor"), "drop-xor", DiffMode)
	if view.Marks != " -     .     " || !strings.Contains(view.Text, "22 unchanged lines") {
		t.Errorf("got:%s", marked(view))
	}
}

// The trace and a replay are two ways to the same text.
func TestTraceAgreesWithReplay(t *testing.T) {
	r := mustRun(t, twoFunctions, "function(drop-xor,hoist-mul,instnamer),cgscc(function(swap-sub)),drop-first")
	for i, step := range r.Steps {
		unit, unitErr := r.Show(t.Context(), i, UnitMode, Options{})
		module, moduleErr := r.Show(t.Context(), i, ModuleMode, Options{})
		if err := errors.Join(unitErr, moduleErr); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(unit.Text, "define") || !strings.Contains(module.Text, unit.Text) {
			t.Errorf("after %s %s, the trace has\n%s\nbut the module is\n%s", step.Name, step.Unit, unit.Text, module.Text)
		}
	}
	if early := mustShow(t, r, "drop-xor", ModuleMode).Text; strings.Count(early, "xor") != 1 {
		t.Errorf("after the first step, only @g should have its xor:\n%s", early)
	}
}

func TestRemarksUseTheNumbersFromBeforeTheStep(t *testing.T) {
	r := mustRun(t, twoFunctions, "drop-xor,swap-sub")
	want := []Remark{{Pass: "drop-xor", Text: "dropped %3", Function: "@f"}, {Pass: "drop-xor", Text: "dropped %4", Function: "@f"}}
	if got := mustShow(t, r, "drop-xor", UnitMode).Remarks; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := mustShow(t, r, "swap-sub", UnitMode).Remarks; len(got) != 0 {
		t.Errorf("swap-sub has the remarks %v", got)
	}
}

func TestFailureKeepsEarlierSteps(t *testing.T) {
	r := mustRun(t, twoFunctions, "drop-xor,panic-on-add")
	if !strings.Contains(r.Failure, "panic-on-add failed on @g") {
		t.Errorf("failure: %q", r.Failure)
	}
	if text := mustShow(t, r, "module", ModuleMode).Text; strings.Contains(text, "xor") || !strings.Contains(text, "@g") {
		t.Errorf("the module should be as it was before the failing pass:\n%s", text)
	}
	if r.InstructionsBefore != 12 || r.InstructionsAfter != 9 {
		t.Errorf("%d -> %d instructions", r.InstructionsBefore, r.InstructionsAfter)
	}
	if r := mustRun(t, twoFunctions, "break-add"); !strings.Contains(r.Failure, "invalid IR") {
		t.Errorf("failure: %q", r.Failure)
	}
}

func TestFaultsCountUTF16(t *testing.T) {
	outcome, err := Run(t.Context(), testTable(), Input{IR: "; é😀\nwhat", Passes: "verify,verfy"}, Options{})
	if err != nil || outcome.Result != nil {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	if f := outcome.IRFault; f.From != 6 || f.To != 10 || f.Line != 2 {
		t.Errorf("IR fault: %+v", f)
	}
	if f := outcome.PipelineFault; f.From != 7 || f.Suggestion != "verify,verify" {
		t.Errorf("pipeline fault: %+v", f)
	}
}

func TestBlankInputs(t *testing.T) {
	expectText(t, outline(mustRun(t, "", " ")), "\nmodule")
}

func TestCommandIsQuoted(t *testing.T) {
	r := mustRun(t, "", "internalize<preserve-gv=a'$b>")
	expectText(t, r.Command, `opt -S -passes='internalize<preserve-gv=a'\''$b>'`)
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	table := testTable().With(pipeline.Row{Name: "cancel", Level: pipeline.FunctionLevel,
		New: pipeline.OnFunction(func(*ir.Function, *passes.Context) { cancel() })})
	if _, err := Run(ctx, table, Input{IR: twoFunctions, Passes: "cancel"}, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestComplete(t *testing.T) {
	got := Complete(testTable(), "😀,drop-,verify", 8)
	if got.From != 3 || got.To != 8 || len(got.Options) < 2 || got.Options[0].Text != "drop-first" {
		t.Errorf("got %+v", got)
	}
	if got := Complete(testTable(), "drop-xor", 8); got.Options != nil {
		t.Errorf("a finished word has the options %v", got.Options)
	}
}

func BenchmarkRun(b *testing.B) {
	for _, copies := range []int{100, 1000} {
		var source strings.Builder
		for i := range copies {
			source.WriteString(strings.ReplaceAll(twoFunctions, "@", fmt.Sprintf("@copy%d.", i)))
		}
		b.Run(fmt.Sprint(2*copies, "-functions"), func(b *testing.B) {
			for b.Loop() {
				mustRun(b, source.String(), "drop-xor,swap-sub,hoist-mul")
			}
		})
	}
}
