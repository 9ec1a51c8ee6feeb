package stepper_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/stepper"
)

var table = pipeline.Builtin()

// run gives what a pipeline prints and leaves, and the story of each pass if it is to listen.
func run(t irtest.T, source, text string, listens bool) (output string, stories []stepper.Story) {
	t.Helper()
	p, err := table.Parse(text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	var log strings.Builder
	var recorder *stepper.Recorder
	m, cx := irtest.Parse(t, source), &passes.Context{Log: &log}
	err = p.Run(context.Background(), m, cx, pipeline.Hooks{
		Enter: func(v *pipeline.Visit) {
			if listens && v.Kind == pipeline.PassVisit && v.Step.Row.Narrates {
				recorder = stepper.NewRecorder(m, "bottom-up", func(blocks, _ int) bool { return blocks <= 100 })
				cx.Narrator = recorder.Narrator
			}
		},
		Leave: func(*pipeline.Visit) error {
			if cx.Narrator != nil {
				stories, cx.Narrator = append(stories, recorder.Story()), nil
			}
			return nil
		},
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, err.(*pipeline.PassError).Stack)
	}
	return log.String() + print.Module(m), stories
}

func checkListening(t irtest.T, source, text string) {
	t.Helper()
	unheard, _ := run(t, source, text, false)
	heard, stories := run(t, source, text, true)
	if heard != unheard {
		t.Fatalf("%s gives\n%s\nbut with a listener\n%s", text, unheard, heard)
	}
	for _, told := range stories {
		for _, frame := range told.Frames {
			isGarbled := strings.Contains(frame.Sentence, "%!") || strings.Contains(frame.Sentence, "<badref>") || strings.Contains(frame.Sentence, "<null>")
			if isGarbled || !strings.ContainsAny(frame.Sentence[len(frame.Sentence)-3:], ".?…") {
				t.Fatalf("%s says %q", text, frame.Sentence)
			}
		}
	}
}

func TestListeningChangesNothingInRandomFunctions(t *testing.T) {
	choices := []string{"mem2reg", "sccp", "gvn", "instcombine", "adce", "print<liveness>", "print<reaching-definitions>", "print<available-expressions>", "print<very-busy-expressions>"}
	irtest.Check(t, func(t *rapid.T) {
		checkListening(t, irtest.RandomModule(t), strings.Join(rapid.SliceOfN(rapid.SampledFrom(choices), 1, 4).Draw(t, "passes"), ","))
	})
}

func TestListeningChangesNothingInTheFileTestsOfAPass(t *testing.T) {
	for pass, folder := range map[string]string{
		"mem2reg": "scalar/testdata/mem2reg", "sccp": "scalar/testdata/sccp", "adce": "scalar/testdata/adce",
		"gvn": "scalar/gvn/testdata", "instcombine": "combine/instcombine/testdata", "inline": "ipo/inline/testdata/*",
	} {
		paths, _ := filepath.Glob("../../passes/" + folder + "/*.ll")
		if len(paths) == 0 {
			t.Errorf("%s has no files", folder)
		}
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Run(pass+"/"+filepath.Base(path), func(t *testing.T) { checkListening(t, string(source), pass) })
		}
	}
}

func TestTellingAllocatesNothingWhileNobodyListens(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	allocations := func(listens bool) int64 {
		before := allocationsOfTelling()
		for _, source := range []string{diamond, branchOnConstant, twice} {
			run(t, source, "function(print<liveness>,mem2reg,adce,sccp,gvn,instcombine),cgscc(inline)", listens)
		}
		return allocationsOfTelling() - before
	}
	if unheard, heard := allocations(false), allocations(true); unheard != 0 || heard == 0 {
		t.Errorf("telling made %d allocations with no listener, and %d with one", unheard, heard)
	}
}

// allocationsOfTelling counts those that have been made from the files that hold the algorithms' wording.
func allocationsOfTelling() (count int64) {
	runtime.GC() // publishes the profile
	size, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, size+100)
	size, _ = runtime.MemProfile(records, true)
	for _, record := range records[:size] {
		for frames, more := runtime.CallersFrames(record.Stack()), true; more; {
			var frame runtime.Frame
			if frame, more = frames.Next(); strings.HasSuffix(frame.File, "narrate.go") {
				count += record.AllocObjects
				break
			}
		}
	}
	return count
}

// show writes out the first frame whose sentence has some words.
func show(t *testing.T, stories []stepper.Story, words string) string {
	t.Helper()
	var said []string
	for _, told := range stories {
		for _, frame := range told.Frames {
			if said = append(said, frame.Sentence); strings.Contains(frame.Sentence, words) {
				return frameText(told, frame)
			}
		}
	}
	t.Fatalf("no step says %q:\n%s", words, strings.Join(said, "\n"))
	return ""
}

func frameText(told stepper.Story, frame stepper.Frame) string {
	var out strings.Builder
	write := func(text string, mark stepper.Mark) {
		fmt.Fprintf(&out, "%s%s%s [%s]\n", map[bool]string{true: ">"}[mark.IsConcerned], map[bool]string{true: "~"}[mark.IsFaded], text, mark.Tag)
	}
	names := map[any]string{}
	for _, index := range frame.Blocks {
		b := told.Blocks[index]
		names[b.ID] = b.Name
		write(b.Name, b.Mark)
		for _, line := range b.Lines {
			write(strings.TrimSpace(string(line.Change)+" "+line.Text), line.Mark)
		}
	}
	for _, e := range told.EdgeSets[frame.EdgeSet] {
		write(names[e.From]+" to "+names[e.To], e.Mark)
	}
	for _, index := range frame.Tables {
		for _, row := range told.Tables[index].Rows {
			write(told.Tables[index].Title+": "+strings.Join(row.Cells, " | "), stepper.Mark{IsConcerned: row.IsConcerned})
		}
	}
	return strings.ReplaceAll(out.String(), " []", "")
}

const diamond = `define i32 @f(i1 %c, i32 %n) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %then, label %join
then:
  %0 = load i32, ptr %x
  %1 = add i32 %0, %n
  store i32 %1, ptr %x
  br label %join
join:
  %2 = load i32, ptr %x
  ret i32 %2
}`

const branchOnConstant = `define i32 @f(i32 %n) {
entry:
  %two = add i32 1, 1
  %unused = mul i32 %n, %n
  %is = icmp eq i32 %two, 2
  br i1 %is, label %join, label %other
other:
  br label %join
join:
  %r = phi i32 [ %two, %entry ], [ %n, %other ]
  ret i32 %r
}`

const twice = `define i32 @f(i32 %a, i32 %b) {
  %x = add i32 %a, %b
  %y = add i32 %b, %a
  %z = add i32 %x, %y
  ret i32 %z
}
define i32 @g(i32 %n) {
  %r = call i32 @f(i32 %n, i32 0)
  ret i32 %r
}`

func TestAFrameShowsTheFunctionAndTheStateAtItsStep(t *testing.T) {
	for _, c := range []struct {
		source, passes, words string
		lines                 []string
	}{
		{diamond, "mem2reg", "%join is on the dominance frontier of %then", []string{">%join [live, phi]", ">%then to %join", "%entry [stores]"}},
		{diamond, "mem2reg", "%x gets 1 phi", []string{">added %x.0 = phi i32"}},
		// The add keeps its number, although the value before it is gone.
		{diamond, "mem2reg", "The load %0 is replaced", []string{">removed %0 = load i32, ptr %x, align 4", "added %1 = add i32 1, %n", ">Current values: %x | 1"}},
		{diamond, "mem2reg", "The store makes %1", []string{"%1 = add i32 1, %n", ">Current values: %x | %1"}},
		{branchOnConstant, "sccp", "%two is 2", []string{">%two = add i32 1, 1 [2]", "%is = icmp eq i32 %two, 2 [?]", "~%entry to %join"}},
		{branchOnConstant, "sccp", "%entry to %join becomes executable, since %is is true", []string{">%entry to %join", "~%other [not reached]", "Worklist of blocks: %join"}},
		{branchOnConstant, "adce", "in %entry, so the branch there is live", []string{">br i1 %is, label %join, label %other [live]", "Worklist: the br in %entry"}},
		{branchOnConstant, "adce", "is dead: %unused.", []string{">~%unused = mul i32 %n, %n", "%two = add i32 1, 1 [live]"}},
		{twice, "gvn", "%y is add #1, #2, which the table has as #3", []string{">Value numbers: #3 | add #1, #2 | %x", "added %z = add i32 %x, %x"}},
		{twice, "gvn,instcombine", "The rule add-to-itself fits %z", []string{">removed %z = add i32 %x, %x", ">added %z = shl i32 %x, 1", "Worklist: %z"}},
		{twice, "inline", "is under the threshold", []string{"%x = add i32 %a, %b [free]", "%z = add i32 %x, %y [+5]", "Cost -35, threshold 337: instructions | +5 |"}},
		{diamond, "print<reaching-definitions>", "OUT of %then gains {d2}", []string{"store i32 %1, ptr %x, align 4 [d2]", "KILL {d1}", "OUT  {d2}"}},
	} {
		_, stories := run(t, c.source, c.passes, true)
		shown := show(t, stories, c.words)
		for _, line := range c.lines {
			if !slices.ContainsFunc(strings.Split(shown, "\n"), func(each string) bool { return strings.TrimSpace(each) == line }) {
				t.Errorf("%s, at %q, lacks %q:\n%s", c.passes, c.words, line, shown)
			}
		}
	}
}

func TestALongStoryIsCutAndSaysSo(t *testing.T) {
	source := "define i8 @f(i8 %v0) {\n"
	for i := range 3000 {
		source += fmt.Sprintf("%%v%d = add i8 %%v%d, %%v0\n", i+1, i)
	}
	_, stories := run(t, source+"ret i8 %v3000\n}", "adce", true)
	told := stories[0]
	if !strings.Contains(told.Cut, fmt.Sprint("first ", len(told.Frames), " steps")) {
		t.Errorf("of %d steps it says %q", len(told.Frames), told.Cut)
	}
	if shown := show(t, stories, "%v2950 makes %v2949 live"); !strings.Contains(shown, ">%v2950 = ") || strings.Count(shown, "\n") > 40 {
		t.Errorf("a long block is not shown around the instruction at work:\n%s", shown)
	}
}

func TestAFunctionThatIsTooLargeToDrawStillHasSentences(t *testing.T) {
	_, stories := run(t, irtest.Diamonds(50), "sccp", true)
	if frames := stories[0].Frames; len(frames) < 100 || frames[0].Blocks != nil {
		t.Errorf("there are %d frames, and the first has the blocks %v", len(frames), frames[0].Blocks)
	}
}
