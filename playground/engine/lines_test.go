package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/lines"
)

// compiled gives what the page would: the IR of a program, and its line table.
func compiled(t *testing.T, source, language string, flags ...string) Input {
	t.Helper()
	flags = append(flags, "-fno-discard-value-names")
	text := irtest.Compile(t, source, language, "O2", flags...)
	table, err := lines.Table(text, irtest.Compile(t, source, language, "O2", append(flags, "-gline-tables-only")...))
	if err != nil {
		t.Fatal(err)
	}
	return Input{IR: text, Passes: "default<O2>", Lines: table}
}

func runLinked(t *testing.T, input Input) *Result {
	t.Helper()
	outcome, err := Run(t.Context(), pipeline.Builtin(), input, Options{})
	if err != nil || outcome.Result == nil || outcome.Result.Failure != "" {
		t.Fatalf("Run: %v, %+v", err, outcome)
	}
	return outcome.Result
}

// linesWith gives the line of source of each line of a text that has some words in it.
func linesWith(t *testing.T, r *Result, within Spot, words string) (found []int) {
	t.Helper()
	sources, err := r.SourceLines(t.Context(), within, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range r.recent.sheet.lines {
		if strings.Contains(line, words) {
			found = append(found, sources[i])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestALineTableChangesNothingInARun(t *testing.T) {
	for _, file := range []string{
		"web/bench/loops.c", "interp/testdata/language.c", "passes/testdata/programs/exceptions.cpp", "passes/coro/testdata/shapes.cpp",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(filepath.Join("../..", file))
			if err != nil {
				t.Fatal(err)
			}
			language, standard := "c", "-std=gnu17"
			if filepath.Ext(file) == ".cpp" {
				language, standard = "c++", "-std=c++20"
			}
			input := compiled(t, string(source), language, standard)
			linked := mustExplain(t, runLinked(t, input))
			input.Lines = ""
			plain := mustExplain(t, runLinked(t, input))
			if !linked.trace.HasSourceLines() || plain.trace.HasSourceLines() {
				t.Fatalf("only one run should have lines; the warnings are %q", linked.Warnings)
			}
			if linked.output != plain.output {
				t.Error("the outputs differ")
			}
			isSameStep := func(a, b Step) bool { return a.Name == b.Name && a.Changed == b.Changed && a.end == b.end }
			isSameRemark := func(a, b Remark) bool { return a.Text == b.Text }
			if !slices.EqualFunc(linked.Steps, plain.Steps, isSameStep) || !slices.EqualFunc(linked.remarks, plain.remarks, isSameRemark) {
				t.Error("the steps or the remarks differ")
			}
		})
	}
}

const scaling = `#include "header.h"
static int square(int x) {
  return x * x;
}
void scale(int *restrict a, int *restrict b, int k, int n) {
  int unused = k - 7;
  for (int i = 0; i < n; i++) {
    int factor = k / 3;
    int old = b[i];
    int big = square(old);
    int mixed = flip(big);
    a[i] = mixed + factor;
  }
}
void chase(int *a, int n) {
  for (int i = 1; i < n; i++)
    a[a[i]] = a[i - 1];
}
`

func compiledScaling(t *testing.T, flags ...string) Input {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "header.h"), []byte("\n\nstatic inline int flip(int x) { return x ^ 85; }\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return compiled(t, scaling, "c", append(flags, "--target=x86_64-pc-linux-gnu", "-I"+folder)...)
}

func TestLinesFollowInliningHoistingAndVectorizing(t *testing.T) {
	withDebugInfo := compiledScaling(t, "-g")
	withDebugInfo.Lines = ""
	for name, input := range map[string]Input{"a table": compiledScaling(t), "-g": withDebugInfo} {
		r := runLinked(t, input)
		for words, line := range map[string]int{
			"mul nsw <4 x i32>": 3, "mul nsw i32": 3, "sdiv i32": 8, "load <4 x i32>": 9, "xor <4 x i32>": 11, "store <4 x i32>": 12,
		} {
			if got := linesWith(t, r, Spot{Mode: ModuleMode}, words); !slices.Equal(got, []int{line}) {
				t.Errorf("with %s, %q is on the lines %v, want %d", name, words, got, line)
			}
		}
		for _, within := range []Spot{{}, {Mode: DiffMode}} {
			if got := linesWith(t, r, within, "%unused = alloca"); !slices.Equal(got, []int{6}) {
				t.Errorf("with %s, the variable is on the lines %v in mode %q", name, got, within.Mode)
			}
		}
	}
}

func TestALineTellsWhatBecameOfIt(t *testing.T) {
	r := runLinked(t, compiledScaling(t))
	for line := 1; line <= strings.Count(scaling, "\n"); line++ {
		h := r.LineHistory(line)
		count := h.Before
		for _, e := range h.Events {
			count += e.Added - e.Removed
		}
		if count != h.After {
			t.Errorf("the events of line %d leave %d instructions, and the output has %d", line, count, h.After)
		}
	}
	if dead := r.LineHistory(6); dead.Before == 0 || dead.After != 0 {
		t.Errorf("the dead line: %+v", dead)
	}
	hoisted := r.LineHistory(8)
	isHoisting := func(e LineEvent) bool {
		return strings.HasPrefix(r.Steps[e.Step].Name, "licm") && e.Moved == 1 && e.Remarks != nil
	}
	if !slices.ContainsFunc(hoisted.Events, isHoisting) || !strings.Contains(hoisted.Survivors[0].Text, "sdiv") {
		t.Errorf("the hoisted line: %+v", hoisted)
	}
}

func TestOnlyMissesThatMatterAreWrittenOut(t *testing.T) {
	input := compiledScaling(t)
	for passes, want := range map[string][]string{
		"default<O2>": {"17 loop-vectorize"},
		// The division cannot trap, but the first licm may not speculate.
		"sroa,loop-mssa(licm<no-allowspeculation>)":                 {"8 licm"},
		"sroa,loop-mssa(licm<no-allowspeculation>),loop-mssa(licm)": nil,
		// The first loop is kept by a call, and the second as a whole.
		"sroa,loop(loop-unroll-full)": {"11 loop-unroll-full", "16 loop-unroll-full"},
	} {
		input.Passes = passes
		r := runLinked(t, input)
		var got []string
		for _, note := range r.LineNotes() {
			if !strings.HasPrefix(r.Steps[note.Leading.Step].Name, note.Leading.Pass) {
				t.Errorf("%s: %+v names another pass's step", passes, note)
			}
			if note.IsTelling {
				got = append(got, fmt.Sprint(note.Line, " ", note.Leading.Pass))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", passes, got, want)
		}
	}
}

func TestAReplayedInstructionHasItsLine(t *testing.T) {
	input := compiledScaling(t)
	input.CheckEach, input.Passes = true, "function(sroa,instcombine,loop-mssa(licm))"
	r := runLinked(t, input)
	for _, at := range []place{{}, r.Steps[0].end} {
		m, err := r.replay(t.Context(), at, Options{})
		if err != nil {
			t.Fatal(err)
		}
		instrs := slices.Collect(m.Global("scale").(*ir.Function).Instrs())
		division := instrs[slices.IndexFunc(instrs, func(in *ir.Instr) bool { return in.Op() == ir.SDiv })]
		if line := r.sourceLine(division, at); line != 8 {
			t.Errorf("after %d visits the division is on line %d", at.visits, line)
		}
	}
	picture, err := r.Graph(t.Context(), GraphQuery{Kind: "cfg", When: "changes"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	entry := picture.Nodes[0]
	division := entry.Lines[len(entry.Lines)-2]
	if !strings.Contains(division.Text, "sdiv") || division.Source != 8 || !slices.Contains(entry.Sources, 8) {
		t.Errorf("the graph's entry is %+v", entry)
	}
}

func TestATableOfOtherIRIsIgnoredWithAWarning(t *testing.T) {
	r := runLinked(t, Input{IR: twoFunctions, Passes: "dce", Lines: "0123abcd;1:1x9;2:2x3"})
	sources, _ := r.SourceLines(t.Context(), Spot{}, Options{})
	if len(sources) != 0 || len(r.LineNotes()) != 0 || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "not linked") {
		t.Errorf("the lines are %v, and the warnings %q", sources, r.Warnings)
	}
}

func TestACallIsExplainedAtItsLinesOfSource(t *testing.T) {
	const source = `int grows(int x) {
  int next = x + 1;
  return next > x;
}
int unset(int x) {
  int y;
  if (x) y = 1;
  return y & 3;
}`
	r := runLinked(t, compiled(t, source, "c"))
	trial, err := r.Call(t.Context(), 0, "grows(2147483647)", Options{})
	if b := trial.Before; err != nil || b.Origin == nil || b.Origin.SourceLine != 2 || !strings.Contains(b.OriginNote, "2147483647 + 1") {
		t.Errorf("an overflow gives %+v (%v)", b, err)
	}
	trial, err = r.Call(t.Context(), 0, "unset(0)", Options{})
	if b := trial.Before; err != nil || b.Reader == nil || b.Reader.SourceLine != 8 || !strings.Contains(b.Key, "each ?") || !strings.Contains(b.Plain, "variable y") {
		t.Errorf("a variable without a value gives %+v (%v)", b, err)
	}
}
