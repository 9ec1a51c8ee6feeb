package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/pipeline"
)

func runInput(t *testing.T, table pipeline.Table, input Input) *Result {
	t.Helper()
	outcome, err := Run(t.Context(), table, input, Options{})
	if err != nil || outcome.Result == nil {
		t.Fatalf("Run: %v, IR fault %+v, pipeline fault %+v", err, outcome.IRFault, outcome.PipelineFault)
	}
	return outcome.Result
}

func stepNamed(r *Result, name string) Step {
	return r.Steps[slices.IndexFunc(r.Steps, func(s Step) bool { return s.Name == name })]
}

func TestAStepThatIsOffStaysInTheTreeAndLeavesWhatIsShared(t *testing.T) {
	r := runInput(t, testTable(), Input{IR: twoFunctions, Passes: "drop-xor,swap-sub,hoist-mul", Off: "gvn#1 drop-xor#1 drop-xor#2"})
	if step := stepNamed(r, "drop-xor"); step.Skipped != "switched off" || step.Key != "drop-xor#1" {
		t.Errorf("the step is %+v", step)
	}
	if want := (&Switched{Keys: []string{"drop-xor#1"}}); !reflect.DeepEqual(r.Switched, want) || r.InstructionsAfter != 12 {
		t.Errorf("got %+v and %d instructions", r.Switched, r.InstructionsAfter)
	}
	if count, err := r.InstructionsAllOn(t.Context(), Options{}); count != 9 || err != nil {
		t.Errorf("with all on, %d instructions: %v", count, err)
	}
	expectText(t, r.Command, "opt -S -passes='function(swap-sub,hoist-mul)'")
	if embed := r.Share(t.Context(), Sharing{Site: "https://example.org"}, Options{}).Embed; strings.Contains(embed, "drop-xor") {
		t.Errorf("the embed is %s", embed)
	}
	if replayed := mustShow(t, r, "swap-sub", ModuleMode).Text; !strings.Contains(replayed, "xor") {
		t.Errorf("the replay ran the step:\n%s", replayed)
	}
}

// Whatever is off, the run gives what its shared pipeline gives.
func TestSwitchingOffIsLeavingOut(t *testing.T) {
	const text = "function(drop-xor,loop(licm),loop(no-op-loop,no-op-loop)),default<O2>"
	p, err := testTable().Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	for s := range p.All() {
		if s.Key == "" {
			continue
		}
		off := runInput(t, testTable(), Input{IR: twoFunctions, Passes: text, Off: s.Key})
		without := mustRun(t, twoFunctions, off.passes)
		if len(off.passes) >= len(p.String()) || off.output != without.output {
			t.Errorf("with %s off, %s gave\n%s\nand not\n%s", s.Key, off.passes, without.output, off.output)
		}
	}
	r := runInput(t, testTable(), Input{IR: twoFunctions, Passes: "loop(licm)", Off: "licm#1"})
	if stepNamed(r, "loop-simplify").Skipped == "" || r.passes != "" {
		t.Errorf("an emptied loop manager is left as %q and ran:%s", r.passes, outline(r))
	}
}

func TestAPresetSpelledOut(t *testing.T) {
	preset := mustRun(t, twoFunctions, "default<O2>")
	spelled := mustRun(t, twoFunctions, preset.Expanded)
	expectText(t, outline(spelled), outline(preset))
	if len(preset.Warnings) != 0 || spelled.Expanded != "" || preset.ExpansionLoses != "" {
		t.Errorf("warnings %q, expanded again %q, loses %q", preset.Warnings, spelled.Expanded, preset.ExpansionLoses)
	}
	if mustRun(t, twoFunctions, "default<O3>,default<Os>").ExpansionLoses == "" {
		t.Error("nothing says that two levels cannot both keep their thresholds")
	}
}

func TestAnalysesOfEachStep(t *testing.T) {
	input := Input{IR: twoFunctions, Passes: "require<loops>,drop-xor,require<domtree>,simplifycfg"}
	if got := stepNamed(runInput(t, testTable(), input), "require<loops>").Analyses; got.Computed != nil {
		t.Errorf("unasked, got %+v", got)
	}
	input.ShowAnalyses = true
	r, both := runInput(t, testTable(), input), []string{"domtree", "loops"}
	for name, want := range map[string]Analyses{
		"require<loops>":   {Computed: both},
		"drop-xor":         {Kept: both},
		"require<domtree>": {Reused: both[:1]},
		"simplifycfg":      {Dropped: both},
	} {
		if got := stepNamed(r, name).Analyses; !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestAFalseClaimIsCaughtOnRequest(t *testing.T) {
	table := testTable().With(pipeline.Row{Name: "lie", Level: pipeline.FunctionLevel, New: pipeline.OnFunction(func(f *ir.Function, cx *passes.Context) {
		tree := cx.DomTree(f)
		edit.CFG{}.SplitBefore(f.Entry().Terminator(), "")
		cx.KeepDomTree(tree)
	})})
	input := Input{IR: twoFunctions, Passes: "lie"}
	if failure := runInput(t, table, input).Failure; failure != "" {
		t.Errorf("unasked, got %q", failure)
	}
	input.CheckAnalyses = true
	if r := runInput(t, table, input); !strings.HasPrefix(r.Failure, "lie failed on @f: it claims to keep domtree") || !stepNamed(r, "lie").Changed {
		t.Errorf("got %q after%s", r.Failure, outline(r))
	}
}

func TestAModulePassIsAboutTheFunctionsThatItChanged(t *testing.T) {
	r := mustRun(t, twoFunctions, "drop-first,function(drop-xor)")
	if first, second := stepNamed(r, "drop-first").About, stepNamed(r, "drop-xor").About; !slices.Equal(slices.Concat(first, second), []int{0, 1}) {
		t.Errorf("got %v and %v of %q", first, second, r.Functions)
	}
}
