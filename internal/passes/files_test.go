package passes_test

// Each AREA/testdata/PASS/NAME.ll is run through the pipeline of its "; RUN:" line, and must give
// NAME.out. It must also give what opt-22 gives, local names and the order of phi entries aside,
// unless a "; DIFFERS:" line says why not. Every pass runs as under -check-each.

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optplay/optplay/internal/check"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

var update = flag.Bool("update", false, "rewrite the expected output of the file tests")

var (
	runLine     = regexp.MustCompile(`(?m)^; RUN: optplay -passes='?([^' \n]+)'?(.*)$`)
	differsLine = regexp.MustCompile(`(?m)^; DIFFERS: \S`)
	settingFlag = regexp.MustCompile(`-([\w-]+)=(-?\d+)`)
	predsNote   = regexp.MustCompile(` +; preds = .*`)
	instCombine = regexp.MustCompile(`(^|[,(])instcombine([,)]|$)`)
)

func TestFiles(t *testing.T) {
	paths, err := filepath.Glob("*/testdata/*/*.ll")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".ll")
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			testFile(t, readFile(t, path), stem+".out")
		})
	}
}

func testFile(t *testing.T, source, expectedPath string) {
	run := runLine.FindStringSubmatch(source)
	if run == nil {
		t.Fatal(`the file needs a line "; RUN: optplay -passes=..."`)
	}
	pipeline, flags := run[1], run[2]
	settings := map[string]int{}
	for _, setting := range settingFlag.FindAllStringSubmatch(flags, -1) {
		settings[setting[1]], _ = strconv.Atoi(setting[2])
	}

	m := irtest.Parse(t, source)
	remarks := runChecked(t, m, pipeline, settings, check.Each(t.Context(), check.Options{}))
	_, output, _ := strings.Cut(print.Module(m), "source_filename = \"<stdin>\"\n")
	if *update {
		if err := os.WriteFile(expectedPath, []byte(remarks+output), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(readFile(t, expectedPath), remarks+output); diff != "" {
		t.Errorf("the output changed; if that is right, run with -update (-want +got):\n%s", diff)
	}
	irtest.Tool(t, output, "opt-22", "-disable-output")

	pipeline = instCombine.ReplaceAllString(pipeline, "${1}instcombine<no-verify-fixpoint>$2")
	theirs := irtest.Tool(t, source, "opt-22", append(strings.Fields(flags), "-S", "-passes="+pipeline)...)
	switch diff := cmp.Diff(comparable(irtest.Parse(t, theirs)), comparable(m)); {
	case diff != "" && !differsLine.MatchString(source):
		t.Errorf("opt-22 gives something else (-opt +ours):\n%s", diff)
	case diff == "" && differsLine.MatchString(source):
		t.Error("opt-22 gives the same, so the DIFFERS line is out of date")
	}
}

// comparable prints a module without local names, and with phi entries in the order of their blocks.
func comparable(m *ir.Module) string {
	for _, f := range m.Functions() {
		for _, arg := range f.Args() {
			arg.SetName("")
		}
		var position ir.BlockMap[int]
		for i, b := range slices.Collect(f.Blocks()) {
			b.SetName("")
			position.Set(b, i)
		}
		for in := range f.Instrs() {
			in.SetName("")
			if in.Op() == ir.Phi {
				sortEntries(in, &position)
			}
		}
	}
	return predsNote.ReplaceAllString(print.Module(m), "")
}

func sortEntries(phi *ir.Instr, position *ir.BlockMap[int]) {
	blocks := slices.Clone(phi.IncomingBlocks())
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return position.Get(a) - position.Get(b) })
	for _, b := range blocks {
		phi.AddIncoming(phi.IncomingFrom(b), b)
	}
	for range blocks {
		phi.RemoveIncoming(0)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
