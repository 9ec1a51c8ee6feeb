package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// spotIn finds the first line of a text that holds a mark, and points at its end but for `back` bytes.
func spotIn(t *testing.T, text, mark string, back int) Spot {
	t.Helper()
	before, _, found := strings.Cut(text, mark)
	if !found {
		t.Fatalf("no %q in\n%s", mark, text)
	}
	upTo := before[strings.LastIndexByte(before, '\n')+1:] + mark[:len(mark)-back]
	return Spot{Line: strings.Count(before, "\n"), Column: toUTF16(upTo, len(upTo))}
}

func spotInView(t *testing.T, r *Result, name string, mode Mode, mark string, back int) Spot {
	t.Helper()
	spot := spotIn(t, mustShow(t, r, name, mode).Text, mark, back)
	spot.Step, spot.Mode = slices.IndexFunc(r.Steps, func(s Step) bool { return s.Name == name }), mode
	return spot
}

func historyAt(t *testing.T, r *Result, spot Spot) History {
	t.Helper()
	in, err := r.InstructionAt(t.Context(), spot, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r.History(in)
}

func told(r *Result, h History) string {
	var text strings.Builder
	for _, e := range h.Events {
		fmt.Fprintf(&text, "\n%s %s: %s", r.Steps[e.Step].Name, e.Summary, e.Text)
		for _, remark := range e.Remarks {
			fmt.Fprintf(&text, " [%s]", remark.Text)
		}
	}
	return text.String()
}

const doubling = `define i32 @f(i32 %0) {
  %2 = alloca i32
  store i32 %0, ptr %2
  %3 = load i32, ptr %2
  %4 = mul i32 %3, 2
  ret i32 %4
}`

func TestHistoryIsTheSameFromEitherEnd(t *testing.T) {
	r := mustRun(t, doubling, "mem2reg,instcombine,dce")
	fromInput := historyAt(t, r, spotIn(t, doubling, "mul", 0))
	var kinds []string
	for _, e := range fromInput.Events {
		kinds = append(kinds, r.Steps[e.Step].Name+" "+e.Kind+": "+e.Text)
	}
	expectText(t, strings.Join(kinds, "\n"), "module input: %4 = mul i32 %3, 2\nmem2reg changed: %2 = mul i32 %0, 2\ninstcombine replaced: %2 = shl i32 %0, 1")
	if last := fromInput.Events[2]; !fromInput.Survives || len(last.Remarks) == 0 {
		t.Errorf("it should survive, with a remark: %+v", fromInput)
	}
	for _, spot := range []Spot{
		spotInView(t, r, "dce", UnitMode, "shl", 0),
		spotInView(t, r, "mem2reg", ModuleMode, "mul", 0),
		spotInView(t, r, "instcombine", DiffMode, "mul", 0),
		spotInView(t, r, "instcombine", DiffMode, "shl", 0),
	} {
		expectText(t, told(r, historyAt(t, r, spot)), told(r, fromInput))
	}
}

func TestHistoryOfMovesAndDeletions(t *testing.T) {
	r := mustRun(t, twoFunctions, "function(swap-sub,hoist-mul,drop-xor),drop-first")
	for mark, want := range map[string]string{
		"%7 = mul": "\nmodule has it: %7 = mul i32 %5, 2\nhoist-mul moved it to the entry block: %6 = mul i32 %5, 2" +
			"\ndrop-first deleted it with all of @f: %4 = mul i32 %3, 2",
		"%4 = xor":   "\nmodule has it: %4 = xor i32 %0, 2\ndrop-xor deleted it: %4 = xor i32 %0, 2 [dropped %4]",
		"ret i32 %s": "\nmodule has it: ret i32 %sum",
		"6:":         "",
		"define":     "",
	} {
		expectText(t, told(r, historyAt(t, r, spotIn(t, twoFunctions, mark, 0))), want)
	}
}

func TestHistoryFollowsACopyOnlyIfTheOriginalGoes(t *testing.T) {
	const source = `define LINKAGE i32 @callee(i32 %x) {
  %y = xor i32 %x, 1
  ret i32 %y
}
define i32 @caller(i32 %a) {
  %r = call i32 @callee(i32 %a)
  ret i32 %r
}`
	r := mustRun(t, strings.Replace(source, "LINKAGE", "internal", 1), "inline")
	if h := historyAt(t, r, Spot{Line: 1}); !h.Survives || len(h.Events) != 2 || h.Events[1].Function != "@caller" || h.Events[1].Other != 0 {
		t.Errorf("got:%s", told(r, h))
	}
	r = mustRun(t, strings.Replace(source, "LINKAGE", "", 1), "inline")
	h := historyAt(t, r, Spot{Line: 1})
	expectText(t, told(r, h), "\nmodule has it: %y = xor i32 %x, 1\ninline copied it into @caller: %y.i = xor i32 %a, 1")
	if copied := r.History(h.Events[1].Other); !strings.Contains(told(r, copied), "goes on with the copy") {
		t.Errorf("got:%s", told(r, copied))
	}
}

func TestInstructionsOfInputAsItWasPasted(t *testing.T) {
	const pasted = "Sée:\n```llvm\ndefine i8 @f(i8 %x) { %7 = add i8 %x, 1  switch i8 %7, label %a [\n  i8 1, label %a\n]\na: ret i8 %7 }\n```\n"
	outcome, err := Run(t.Context(), testTable(), Input{IR: pasted, Repair: true}, Options{})
	if err != nil || outcome.Result == nil {
		t.Fatal(err, outcome.IRFault)
	}
	r := outcome.Result
	for mark, want := range map[string]string{"add": "%1 = add", "switch": "switch", "i8 1, label": "switch", "ret": "ret"} {
		if h := historyAt(t, r, spotIn(t, pasted, mark, 0)); len(h.Events) != 1 || !strings.HasPrefix(h.Events[0].Text, want) {
			t.Errorf("at %q:%s", mark, told(r, h))
		}
	}
	if hint := mustHint(t, r, spotIn(t, pasted, "ret i8 %7", 1)); !strings.HasPrefix(hint.Title, "%7 = add") {
		t.Errorf("the hint should keep the input's numbers: %+v", hint)
	}
	for _, outside := range []Spot{{Line: 0}, {Line: -1}, {Line: 99, Column: 99}} {
		if h := historyAt(t, r, outside); len(h.Events) != 0 {
			t.Errorf("at %+v:%s", outside, told(r, h))
		}
	}
}

// For every instruction that there ever was, each event is at a step whose diff shows it, and the
// history ends in the output exactly if it says so.
func TestHistoriesAgreeWithDiffs(t *testing.T) {
	files, _ := filepath.Glob("../../web/examples/*.ll")
	if len(files) == 0 {
		t.Fatal("no examples")
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		checkHistories(t, mustRun(t, string(source), "default<O3>"))
	}
}

func checkHistories(t *testing.T, r *Result) {
	whole := mustExplain(t, r)
	diffs := map[int]map[Instruction]bool{}
	isInDiff := func(e Event) bool {
		if diffs[e.Step] == nil {
			diffs[e.Step] = map[Instruction]bool{}
			diff := whole.diffOf(&r.Steps[e.Step], "")
			for i, line := range diff.Lines {
				if diff.Marks[i] != ' ' {
					diffs[e.Step][Instruction(line.Instr)] = true
				}
			}
		}
		return diffs[e.Step][e.Other] && e.Other != 0 || slices.ContainsFunc(e.Instructions, func(in Instruction) bool { return diffs[e.Step][in] })
	}
	inOutput := map[Instruction]bool{}
	for _, line := range whole.trace.Lines(r.output, whole.trace.Now()) {
		inOutput[Instruction(line.Instr)] = line.Instr != 0
	}
	for in := range Instruction(2000) {
		h := r.History(in)
		if len(h.Events) == 0 {
			if in != 0 && inOutput[in] {
				t.Errorf("instruction %d has no history", in)
			}
			continue
		}
		last := h.Events[len(h.Events)-1].Instructions
		isLeft := inOutput[last[len(last)-1]]
		for _, fate := range h.Fates {
			isLeft = isLeft || inOutput[fate.Instruction]
			if (fate.Kind == "kept") != inOutput[fate.Instruction] {
				t.Errorf("of instruction %d, the output belies %q", in, fate.Summary)
			}
		}
		if h.Survives != isLeft || !slices.ContainsFunc(h.Events, func(e Event) bool { return slices.Contains(e.Instructions, in) }) {
			t.Errorf("instruction %d, which survives: %v, has the history%s", in, h.Survives, told(r, h))
		}
		for _, e := range h.Events {
			if slices.Contains([]string{"made", "changed", "moved", "deleted"}, e.Kind) && !isInDiff(e) {
				t.Errorf("the diff of %s does not show that it %s:%s", r.Steps[e.Step].Name, e.Summary, told(r, h))
			}
		}
	}
}

func changedWords(view View) (words []string) {
	for _, span := range view.Changes {
		words = append(words, view.Marks[span.Line:][:1]+strings.Split(view.Text, "\n")[span.Line][span.From:span.To])
	}
	return words
}

func TestDiffMarksOperandsByIdentity(t *testing.T) {
	view := mustShow(t, mustRun(t, doubling, "mem2reg"), "mem2reg", DiffMode)
	if got := changedWords(view); !slices.Equal(got, []string{"-%3", "+%0"}) {
		t.Errorf("marked %q in:%s", got, marked(view))
	}
	if want := []LineText{{Line: 6, Text: "  ret i32 %4"}}; !slices.Equal(view.Before, want) || !slices.Equal(view.Pairs, []int{4}) {
		t.Errorf("before: %v, pairs: %v", view.Before, view.Pairs)
	}
}

func TestUsersOfAReplacedNumberAreUnchanged(t *testing.T) {
	expectText(t, marked(mustShow(t, mustRun(t, doubling, "mem2reg,instcombine"), "instcombine", DiffMode)), `
 define i32 @f(i32 %0) {
-  %2 = mul i32 %0, 2
+  %2 = shl i32 %0, 1
   ret i32 %2
 }`)
}

func TestAMoveThatAlsoChangesIsStillAMove(t *testing.T) {
	source := "define i8 @f(i8 %x) {\n  br label %b\nb:\n  %m = mul i8 %x, %dead\n  ret i8 %m\n}"
	source = strings.Replace(source, "  br", "  %dead = add i8 %x, 0\n  br", 1)
	view := mustShow(t, mustRun(t, source, "instsimplify,hoist-mul"), "module", DiffMode)
	if got := changedWords(view); !slices.Equal(got, []string{">%x", "<%dead"}) {
		t.Errorf("marked %q in:%s", got, marked(view))
	}
}
