package lesson

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/link"
)

const function = `define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %same = load i32, ptr %slot
  ret i32 %same
}
`

// input takes lines 1 to 8, so the first line in a step after it is line 10.
const input = "```llvm\n" + function + "```\n"

func stepOf(lines string) string { return "```step\n" + lines + "\n```\n" }

func check(t *testing.T, text string) (faults []Fault) {
	t.Helper()
	steps, fault := Read(text)
	if fault != nil {
		t.Fatal(*fault)
	}
	for _, step := range steps {
		faults = append(faults, step.Check(t.Context(), pipeline.Builtin())...)
	}
	return faults
}

func TestTheLessonsHoldAndEachAsksAQuestion(t *testing.T) {
	paths, _ := filepath.Glob("../../lessons/*.md")
	if len(paths) == 0 {
		t.Fatal("there are no lessons")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		for _, fault := range check(t, text) {
			t.Errorf("%s:%d: %s", path, fault.Line, fault.Message)
		}
		if strings.Count(text, "\n## Try it\n") != 1 || strings.Count(text, "\n### Answer\n") != 1 {
			t.Errorf("%s must have one question and its answer", path)
		}
		steps, _ := Read(text)
		for _, step := range steps {
			if len(step.claims) == 0 {
				t.Errorf("%s:%d: the step claims nothing", path, step.Line)
			}
		}
	}
}

func TestEachKindOfClaimCanHoldAndFail(t *testing.T) {
	const promote = "passes: mem2reg,dce"
	const analyses = "passes: mem2reg,early-cse,invalidate<all>\nanalyses: on\nselect: "
	untested := map[string]bool{}
	for kind := range tests {
		untested[kind] = true
	}
	for _, c := range []struct{ setting, kind, truth, lie string }{
		{promote, "has", "ret i32 %x", "alloca"},
		{promote, "lacks", "alloca", "ret"},
		{promote, "count", "2 %x", "1 %x"},
		{promote, "instructions", "1", "4"},
		{promote, "changed", "mem2reg", "dce"},
		{promote, "unchanged", "dce", "mem2reg"},
		{promote, "unchanged", "dce", "gvn"},
		{promote, "remark", "%slot is now an SSA value", "stays in memory"},
		{"passes: dce,mem2reg\nselect: dce on @f", "has", "alloca", "ret i32 %x"},
		{promote + "\ncompare: dce", "other has", "alloca", "ret i32 %x"},
		{promote + "\nview: run/@f(7)", "runs", "After: Returned i32 7; instructions executed: 1.", "Returned i32 5"},
		{"view: graph/frequency/run/@f(7)", "profile", `"function_entry_count", i64 1`, "branch_weights"},
		{"passes: print<domtree>", "prints", "Dominator", "loop"},
		{"passes: dce,globaldce", "error", "is a module pass", "unknown"},
		{analyses + "mem2reg on @f", "computed", "domtree", "loops"},
		{analyses + "mem2reg on @f", "kept", "domtree", "loops"},
		{analyses + "early-cse on @f", "reused", "domtree", "loops"},
		{analyses + "invalidate<all> on @f", "dropped", "domtree", "loops"},
	} {
		delete(untested, c.kind)
		if faults := check(t, input+stepOf(c.kind+": "+c.truth+"\n"+c.setting)); faults != nil {
			t.Errorf("%s: %s should hold: %v", c.kind, c.truth, faults)
		}
		if faults := check(t, input+stepOf(c.kind+": "+c.lie+"\n"+c.setting)); len(faults) != 1 || faults[0].Line != 10 {
			t.Errorf("%s: %s should fail on line 10: %v", c.kind, c.lie, faults)
		}
	}
	delete(untested, "verdict") // which needs a pair
	delete(untested, "says")    // which need the view of steps
	delete(untested, "says later")
	if len(untested) > 0 {
		t.Errorf("untested: %v", untested)
	}
}

func TestAVerdictCanHoldAndFail(t *testing.T) {
	const pair = "```llvm\ndefine i1 @src() { ret i1 true }\ndefine i1 @tgt() { ret i1 false }\n```\n"
	for verdict, want := range map[string]int{"Wrong": 0, "Proved": 1} {
		if faults := check(t, pair+stepOf("view: proof\nverdict: "+verdict)); len(faults) != want {
			t.Errorf("%s: %v", verdict, faults)
		}
	}
}

func TestAStepThatCannotRunFailsWithoutAClaim(t *testing.T) {
	for text, want := range map[string]string{
		input + stepOf("passes: nonesuch"):                                      "the pipeline: ",
		input + stepOf("view: run/@g(1)"):                                       "the call: ",
		input + stepOf("compare: nonesuch"):                                     "the pipeline: ",
		input + stepOf("passes: dce\nselect: dce"):                              "try: select: dce on @f",
		input + stepOf("passes: dce\nselect: dce on @f #2"):                     "no such step",
		input + "```rules\nrule r: No.\n  add %x, 1 => %x\n```\n" + stepOf(""):  "the rules: ",
		strings.Replace(input, "ret i32 %same", "ret i32 %sam", 1) + stepOf(""): "the IR, on line 6: ",
	} {
		if faults := check(t, text); len(faults) != 1 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("got %v, want %q for\n%s", faults, want, text)
		}
	}
}

func TestAMistakeHasItsLine(t *testing.T) {
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"# Only prose\n", 1, "there is no step"},
		{"\n" + stepOf(""), 2, "has no input"},
		{input + stepOf("\npases: dce"), 11, `did you mean "passes"?`},
		{input + stepOf("mem2reg"), 10, "key: value"},
		{input + stepOf("passes: a\npasses: b"), 11, "twice"},
		{input + stepOf("has:"), 10, "needs a value"},
		{input + stepOf("count: phi"), 10, "a number and a text"},
		{input + stepOf("instructions: few"), 10, "takes a number"},
		{input + stepOf("view: picture"), 10, "the view is"},
		{input + stepOf("analyses: yes"), 10, "on or off"},
		{input + stepOf("select: dce #0"), 10, "a number from 1"},
		{input + stepOf("other has: x"), 10, "has none"},
		{input + stepOf("runs: x"), 10, "is about a call"},
		{input + "```step\n", 9, "never closed"},
		{"```llvm\n" + function + stepOf(""), 1, "not closed before"},
		{input + "> ```step\n> ```\n", 9, "would not be live"},
		{"a\nb\x00", 2, "not text"},
		{input + strings.Repeat(stepOf(""), maxSteps+1), 9 + 3*maxSteps, "at most 100 steps"},
		{strings.Repeat(" ", maxBytes+1), 1, "at most 256 KiB"},
	} {
		if _, fault := Read(c.text); fault == nil || fault.Line != c.line || !strings.Contains(fault.Message, c.want) {
			t.Errorf("got %v, want line %d: %s", fault, c.line, c.want)
		}
	}
}

func TestTheWaysToWriteALessonReadAlike(t *testing.T) {
	plain := input + stepOf("passes: dce\nselect: dce on @f #2\nview: graph/loops\ncompare: gvn")
	want := link.Experiment{
		IR: function, Passes: "dce", Step: link.Step{Name: "dce", Unit: "@f", Nth: 1}, View: "graph/loops", Compare: true, With: "gvn",
	}
	for name, text := range map[string]string{
		"plain":           plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(plain, "\n", "\r"),
		"byte-order mark": "\uFEFF" + plain,
		"tildes":          strings.ReplaceAll(plain, "```", "~~~~"),
		"indented":        "  " + strings.ReplaceAll(plain, "\n", "\n  "),
		"loose":           strings.NewReplacer("```step", "``` Step ", "passes: ", "Passes :\u00a0").Replace(plain),
		"quoted example":  plain + "````markdown\n" + stepOf("nonsense") + "````\n",
	} {
		steps, fault := Read(text)
		if fault != nil || len(steps) != 1 || steps[0].Line != 9 {
			t.Errorf("%s: got %v, %v", name, steps, fault)
		} else if diff := cmp.Diff(want, steps[0].Experiment); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestClaimsAboutTheStepsOfAPass(t *testing.T) {
	const input = "```llvm\ndefine i8 @f() {\n%x = add i8 1, 1\nret i8 %x\n}\n```\n"
	for lines, want := range map[string]int{
		"passes: sccp\nview: steps/3\nsays: %x is 2":            0,
		"passes: sccp\nview: steps/2\nsays: %x is 2":            1,
		"passes: sccp\nview: steps/2\nsays later: %x is 2":      0,
		"passes: sccp\nview: steps/end\nsays later: %x is 2":    1,
		"passes: sccp\nview: steps/99":                          1,
		"passes: dce\nview: steps":                              1,
		"passes: print<liveness>\nview: steps/sets/top-down":    0,
		"passes: print<liveness>\nview: steps/sets/upside-down": 1,
	} {
		if faults := check(t, input+stepOf(lines)); len(faults) != want {
			t.Errorf("%s: %v", lines, faults)
		}
	}
}

func TestAMistypedSelectionGetsAdvice(t *testing.T) {
	for selection, want := range map[string]string{
		"mem2rg on @f": "mem2reg on @f", "mem2reg": "mem2reg on @f", "dce on @g": "dce on @f", "dce on @f #3": "dce on @f #2",
	} {
		faults := check(t, input+stepOf("passes: dce,mem2reg,dce\nselect: "+selection))
		if len(faults) != 1 || !strings.HasSuffix(faults[0].Message, "try: select: "+want) {
			t.Errorf("%s: %v", selection, faults)
		}
	}
}

func TestPhrasesAreWhatTheOutputIsClaimedToHave(t *testing.T) {
	steps, _ := Read(input + stepOf("compare: dce\nhas: ret\nlacks: phi\ncount: 2 %x\ncount: 0 br\nother has: load"))
	if diff := cmp.Diff([]string{"ret", "%x"}, steps[0].Phrases); diff != "" {
		t.Error(diff)
	}
}
