package interp_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/interp"
)

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A line "; @f(1; 2) = 3" gives a result. With "stops" for "=", it gives parts of the explanation, with " ... " between them.
var expectation = regexp.MustCompile(`(?m)^; @(\w+)\((.*)\) (=|stops) (.*)$`)

func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		text := read(t, path)
		module := irtest.Parse(t, text)
		m := interp.New(module, interp.Options{MaxSteps: 100_000, MaxDepth: 100, MaxMemory: 1 << 20, MaxOutput: 1000})
		for _, match := range expectation.FindAllStringSubmatch(text, -1) {
			m.Reset()
			f, want := module.Function(match[1]), match[4]
			args, err := m.ParseArgs(f, strings.FieldsFunc(match[2], func(r rune) bool { return r == ';' }))
			if err != nil {
				t.Fatal(err)
			}
			r := m.Run(t.Context(), f, args...)
			got, pattern := "= "+r.Value.String(), "^= "+regexp.QuoteMeta(want)+"$"
			if r.Stop != nil {
				got = "stops " + r.Stop.Explain(module, nil)
			}
			if match[3] == "stops" {
				pattern = "(?s)^stops .*" + strings.ReplaceAll(regexp.QuoteMeta(want), ` \.\.\. `, ".*")
			}
			if !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("%s:\n%s\nbut it %s", path, match[0], got)
			}
		}
	}
}

func compile(t testing.TB, source, level string) string {
	return irtest.Tool(t, source, "clang-22", "-xc", "-w", level, "-S", "-emit-llvm", "-", "-o", "-")
}

func runMain(t testing.TB, text string) string {
	module := irtest.Parse(t, text)
	r := interp.New(module, interp.Options{}).Run(t.Context(), module.Function("main"))
	if r.Stop != nil {
		t.Fatal(r.Stop.Explain(module, nil))
	}
	return r.Output
}

func TestProgramsPrintWhatLLVMsDo(t *testing.T) {
	for _, name := range []string{"library.c", "language.c"} {
		for _, level := range []string{"-O0", "-O2"} {
			text := compile(t, read(t, "testdata/"+name), level)
			if got, want := runMain(t, text), irtest.Tool(t, text, "lli-22", "-O0"); got != want {
				t.Errorf("%s at %s prints\n%s\nnot\n%s", name, level, got, want)
			}
		}
	}
}

func TestMistakesGetPlainWords(t *testing.T) {
	source := read(t, "testdata/mistakes.c")
	module := irtest.Parse(t, irtest.Tool(t, source, "clang-22", "-xc", "-w", "-fno-discard-value-names", "-S", "-emit-llvm", "-", "-o", "-"))
	m := interp.New(module, interp.Options{MaxSteps: 100_000, MaxDepth: 100})
	calls := regexp.MustCompile(`(?m)^// (\w+)\((.*?)\): (.*)$`).FindAllStringSubmatch(source, -1)
	if len(calls) == 0 {
		t.Fatal("the file names no call")
	}
	for _, call := range calls {
		m.Reset()
		f := module.Function(call[1])
		args, err := m.ParseArgs(f, strings.Fields(call[2]))
		if err != nil {
			t.Fatal(err)
		}
		got := "no fault"
		if r := m.Run(t.Context(), f, args...); r.Stop != nil {
			got = r.Stop.Explain(module, nil)
		} else if r.Flaw != nil {
			got = r.Flaw.Explain(module, nil)
		}
		if !strings.Contains(got, call[3]) {
			t.Errorf("%s\nbut it says: %s", call[0], got)
		}
	}
}
