package passes_test

// Each NAME.ll in the testdata beside a pass is run through the pipeline of its "; RUN:" line, under -check-each, and
// must give NAME.out. It must also give what opt-22 gives, local names and the order of phi entries aside.
// A line "; DIFFERS: why" waives that for the function or global below it, and for those that a pass makes
// from it, such as @f.resume from @f.

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/checkeach"
)

var update = flag.Bool("update", false, "rewrite the expected output of the file tests")

var (
	runLine     = regexp.MustCompile(`(?m)^; RUN: optplay -passes='?([^' \n]+)'?(.*)$`)
	settingFlag = regexp.MustCompile(`-([\w-]+)=(-?\d+)`)
	instCombine = regexp.MustCompile(`(^|[,(])instcombine([,)]|$)`)
)

// fileTest is one .ll file.
type fileTest struct {
	stem            string // its path, less the extension
	source          string
	pipeline, flags string
}

// eachFile runs a subtest named FOLDER/NAME, as in gvn/loads, on every file.
func eachFile(t *testing.T, test func(*testing.T, fileTest)) {
	var paths []string
	for _, folder := range []string{"*/testdata/*", "*/*/testdata", "*/*/testdata/*"} {
		found, err := filepath.Glob(folder + "/*.ll")
		if err != nil || len(found) == 0 {
			t.Fatalf("no test files in %s: %v", folder, err)
		}
		paths = append(paths, found...)
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".ll")
		folder := strings.TrimSuffix(filepath.Dir(path), "/testdata")
		t.Run(filepath.Base(folder)+"/"+filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			source := readFile(t, path)
			run := runLine.FindStringSubmatch(source)
			if run == nil {
				t.Fatal(`the file needs a line "; RUN: optplay -passes=..."`)
			}
			test(t, fileTest{stem: stem, source: source, pipeline: run[1], flags: run[2]})
		})
	}
}

func TestFiles(t *testing.T) {
	eachFile(t, func(t *testing.T, file fileTest) {
		m, remarks := file.ours(t)
		_, output, _ := strings.Cut(print.Module(m), "source_filename = \"<stdin>\"\n")
		if *update {
			if err := os.WriteFile(file.stem+".out", []byte(remarks+output), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(readFile(t, file.stem+".out"), remarks+output); diff != "" {
			t.Errorf("the output changed; if that is right, run with -update (-want +got):\n%s", diff)
		}
		irtest.Tool(t, output, "opt-22", "-disable-output")

		for _, name := range file.compare(t, list(file.theirs(t)), list(m)) {
			t.Errorf("opt-22 gives the same %s, so its DIFFERS line is out of date", name)
		}
	})
}

func (file fileTest) ours(t *testing.T) (m *ir.Module, remarks string) {
	settings := map[string]int{}
	for _, setting := range settingFlag.FindAllStringSubmatch(file.flags, -1) {
		settings[setting[1]], _ = strconv.Atoi(setting[2])
	}
	m = irtest.Parse(t, file.source)
	return m, runChecked(t, m, file.pipeline, settings, checkeach.Hooks(t.Context(), checkeach.Options{}))
}

func (file fileTest) theirs(t *testing.T) *ir.Module {
	pipeline := instCombine.ReplaceAllString(file.pipeline, "${1}instcombine<no-verify-fixpoint>$2")
	return irtest.Parse(t, irtest.Tool(t, file.source, "opt-22", append(strings.Fields(file.flags), "-S", "-passes="+pipeline)...))
}

// waived names the parts that stand below a DIFFERS line.
func (file fileTest) waived(t *testing.T) (names []string) {
	pending := false
	for line := range strings.Lines(file.source) {
		if strings.HasPrefix(line, "; DIFFERS: ") {
			pending = true
		} else if pending && line[0] != ';' {
			start := partStart.FindStringSubmatch(line)
			if start == nil {
				t.Fatal("a DIFFERS line must stand directly above the function or global that it waives")
			}
			names, pending = append(names, start[1]), false
		}
	}
	return names
}

// compare fails on each difference that is not waived, and returns the waivers that were not needed.
func (file fileTest) compare(t *testing.T, theirs, ours listing) (unneeded []string) {
	input, waived := list(irtest.Parse(t, file.source)), file.waived(t)
	unneeded = slices.Clone(waived)
	either := maps.Clone(theirs.text)
	maps.Copy(either, ours.text)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		diff := cmp.Diff(theirs.text[name], ours.text[name])
		if diff == "" {
			continue
		}
		isNew := input.text[name] == ""
		covers := func(waiver string) bool { return name == waiver || (isNew && strings.HasPrefix(name, waiver+".")) }
		// Where two functions differ, so may what they need declared.
		onlyOneDeclares := (theirs.text[name] == "" || ours.text[name] == "") && strings.HasPrefix(either[name], "declare ")
		switch {
		case slices.ContainsFunc(waived, covers):
			unneeded = slices.DeleteFunc(unneeded, covers)
		case onlyOneDeclares && len(waived) > 0:
		default:
			t.Errorf("opt-22 gives another %s (-opt +ours):\n%s", name, diff)
		}
	}
	if len(waived) == 0 && !t.Failed() && !slices.Equal(theirs.names, ours.names) {
		t.Errorf("opt-22 gives the order %v, and we %v", theirs.names, ours.names)
	}
	return unneeded
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
