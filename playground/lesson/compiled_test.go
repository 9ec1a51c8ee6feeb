package lesson

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/lines"
	"github.com/optplay/optplay/playground/link"
)

var update = flag.Bool("update", false, "rewrite the IR and the line tables of the lessons and the page's examples")

const examples = "../../web/examples/"

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, path), want); diff != "" {
		t.Errorf("%s is not what clang gives, so run this test with -update (-stored +compiled):\n%s", path, diff)
	}
}

// compile gives what the page would, but for the compiler's own name. A test of the page holds the command to its own.
func compile(t *testing.T, source string) (text, table string) {
	t.Helper()
	words := strings.Fields(read(t, examples+"command.txt"))[1:]
	words[slices.Index(words, "source.c")] = "-"
	flags := append([]string{"-xc", "-fno-ident"}, words...)
	text = strings.NewReplacer("'-'", "'source.c'", `= "-"`, `= "source.c"`).Replace(irtest.Tool(t, source, "clang-22", flags...))
	table, err := lines.Table(text, irtest.Tool(t, source, "clang-22", append(flags, "-gline-tables-only")...))
	if err != nil {
		t.Fatal(err)
	}
	return text, table
}

func TestTheExamplesAreWhatClangGives(t *testing.T) {
	paths, _ := filepath.Glob(examples + "*.c")
	tables := map[string]string{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".c")
		text, table := compile(t, read(t, path))
		expectFile(t, examples+name+".ll", text)
		tables[name] = table
	}
	all, _ := json.MarshalIndent(tables, "", "  ")
	expectFile(t, examples+"lines.json", string(all)+"\n")
}

func TestTheLessonsAreWhatClangGives(t *testing.T) {
	paths, _ := filepath.Glob("../../lessons/*.md")
	for _, path := range paths {
		page := read(t, path)
		steps, fault := Read(page)
		if fault != nil {
			t.Fatal(path, *fault)
		}
		blocks, _ := fencedBlocks(page)
		rows := strings.SplitAfter(page, "\n")
		fill := func(line int, text string) {
			b := blocks[slices.IndexFunc(blocks, func(b block) bool { return b.line == line })]
			clear(rows[line : line+len(b.lines)])
			rows[line-1] = "```" + b.language + "\n" + text
		}
		for _, step := range slices.CompactFunc(steps, func(a, b Step) bool { return a.compiledLine == b.compiledLine }) {
			if step.compiledLine != 0 {
				text, table := compile(t, step.Experiment.Source.Text)
				fill(step.irLine, text)
				fill(step.compiledLine, "lines: "+table+"\n")
			}
		}
		expectFile(t, path, strings.Join(rows, ""))
	}
}

func TestOnlyACompiledBlockMakesCodeTheSource(t *testing.T) {
	const source = "```cpp\nint f(int x);\n```\n"
	steps, fault := Read(source + input + stepOf("") + "```compiled\nLevel: O1\n\nflags: -DX=a:b\n```\n" + stepOf("") + input + stepOf(""))
	if fault != nil {
		t.Fatal(*fault)
	}
	want := []link.Source{{}, {Text: "int f(int x);\n", Language: link.CXX, Level: "O1", Flags: "-DX=a:b"}, {}}
	for i, step := range steps {
		if step.Experiment.Source != want[i] {
			t.Errorf("step %d has %+v", i+1, step.Experiment.Source)
		}
	}
	for text, line := range map[string]int{input + "```compiled\n```\n": 9, source + input + "```compiled\nline: 1\n```\n": 13} {
		if _, fault := Read(text + stepOf("")); fault == nil || fault.Line != line {
			t.Errorf("the fault is %v in:\n%s", fault, text)
		}
	}
}

func TestAStoredTableMustFit(t *testing.T) {
	const source = "int f(int x) {\n  return x + 1;\n}\n"
	text, table := compile(t, source)
	for _, c := range []struct{ source, text, complaint string }{
		{source, text, ""},
		{source, strings.Replace(text, "= add", "= mul", 1), "made for other IR"},
		{"int f(int x) { return x + 1; }\n", text, "names line 2"},
	} {
		faults := check(t, "```c\n"+c.source+"```\n```llvm\n"+c.text+"```\n```compiled\nlines: "+table+"\n```\n"+stepOf(""))
		if (faults == nil) != (c.complaint == "") || (faults != nil && !strings.Contains(faults[0].Message, c.complaint)) {
			t.Errorf("the faults are %v; want %q", faults, c.complaint)
		}
	}
}

func TestASharedStepReadsBackAsItsExperiment(t *testing.T) {
	source := link.Source{Text: "\n/*\n```\n```step\n*/\n", Language: link.CXX, Level: "O1", Flags: "-DA\n-DB", Lines: "0;1:1"}
	outcome, err := engine.Run(t.Context(), pipeline.Builtin(), engine.Input{IR: function, Passes: "mem2reg"}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	last := len(outcome.Result.Steps) - 1
	steps, fault := Read(outcome.Result.Share(t.Context(), engine.Sharing{Step: last, View: "diff", Source: source}, engine.Options{}).Lesson)
	if fault != nil {
		t.Fatal(*fault)
	}
	source.Flags = "-DA -DB"
	want := link.Experiment{IR: function, Passes: "mem2reg", Step: link.Step{Name: "mem2reg", Unit: "@f"}, View: "diff", Source: source}
	if diff := cmp.Diff(want, steps[0].Experiment); diff != "" || len(steps) != 1 {
		t.Errorf("%d steps, and (-want +got):\n%s", len(steps), diff)
	}
}
