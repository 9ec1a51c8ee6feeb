package libc_test

import (
	"flag"
	"go/scanner"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/interp/internal/libc"
	"github.com/optplay/optplay/ir"
)

var seed = flag.Int("seed", 1, "of the inputs that testdata/calls.c makes")

func compile(t *testing.T, source string) string {
	return irtest.Tool(t, source, "clang-22", "-xc", "-w", "-fno-builtin", "-DSEED="+strconv.Itoa(*seed), "-S", "-emit-llvm", "-", "-o", "-")
}

func TestEveryFunctionDoesWhatGlibcsDoes(t *testing.T) {
	source, err := os.ReadFile("testdata/calls.c")
	if err != nil {
		t.Fatal(err)
	}
	text := compile(t, string(source))
	module := irtest.Parse(t, text)
	for _, name := range providedNames(t) {
		if f := module.Function(name); (f == nil || !f.HasUses()) && !slices.Contains(c23Names, name) && !slices.Contains(macNames, name) {
			t.Errorf("calls.c does not call %s", name)
		}
	}
	for _, words := range [][]string{nil, {"abort"}, {"assert"}, {"exit"}, {"atexit"}, {"__cxa_atexit"}} {
		lli := exec.Command("lli-22", append([]string{"-O0", "-"}, words...)...)
		lli.Stdin, lli.Env = strings.NewReader(text), append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
		want, err := lli.Output()
		if lli.ProcessState == nil {
			t.Fatal(err)
		}
		r := runMain(t, module, words...)
		if aborted := r.Stop != nil && r.Stop.Kind == interp.Aborted; aborted == lli.ProcessState.Exited() || (r.Stop != nil && !aborted) {
			t.Errorf("%v: lli ends with %v, but the interpreter with %v", words, lli.ProcessState, r.Stop)
		} else if !aborted && r.Status != lli.ProcessState.ExitCode() {
			t.Errorf("%v: the status is %d, but lli ends with %v", words, r.Status, lli.ProcessState)
		}
		compareLines(t, strings.Split(r.Output, "\n"), strings.Split(string(want), "\n"))
	}
}

func runMain(t *testing.T, module *ir.Module, words ...string) *interp.Result {
	machine, main := interp.New(module, interp.Options{}), module.Function("main")
	args, err := machine.ParseArgs(main, words)
	if err != nil {
		t.Fatal(err)
	}
	return machine.Run(t.Context(), main, args...)
}

func compareLines(t *testing.T, got, want []string) {
	if len(got) != len(want) {
		t.Errorf("got %d lines, want %d", len(got), len(want))
	}
	shown := map[string]int{}
	for i := range min(len(got), len(want)) {
		if got[i] == want[i] || isNear(got[i], want[i]) {
			continue
		}
		function, _, _ := strings.Cut(want[i], " ")
		if shown[function]++; shown[function] <= 3 && len(shown) <= 20 {
			t.Errorf("\n got %.300q\nwant %.300q", got[i], want[i])
		}
	}
}

// isNear allows for the error of both libraries, in a function whose last bits no standard fixes.
func isNear(got, want string) bool {
	const lastPlaces = 4
	cut := strings.LastIndexByte(want, ' ') + 1
	if !strings.HasPrefix(want, "~") || !strings.HasPrefix(got, want[:cut]) {
		return false
	}
	x, _ := strconv.ParseUint(got[cut:], 10, 64)
	y, _ := strconv.ParseUint(want[cut:], 10, 64)
	return max(x, y)-min(x, y) <= lastPlaces
}

// providedNames finds the library's functions among the strings in its source, where each is spelled out.
func providedNames(t *testing.T) (names []string) {
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
			if name, _ := strconv.Unquote(literal); libc.Find(name) != nil || libc.MathSignature(name) != "" {
				names = append(names, name)
			}
		}
	}
	if len(names) < 100 {
		t.Fatalf("found only %v", names)
	}
	return names
}

// macNames are not in glibc. interp/testdata/macos.ll calls them.
var macNames = []string{"__error", "__assert_rtn"}

// c23Names are in glibc only from 2.38 on, so calls.c cannot count on them.
var c23Names = []string{"__isoc23_strtol", "__isoc23_strtoll", "__isoc23_strtoul", "__isoc23_strtoull"}

func TestC23ReadsBinary(t *testing.T) {
	source := "int printf(const char *, ...);\nint main(int count, char **words) {\n"
	for _, name := range c23Names {
		source += strings.ReplaceAll(`long F(const char *, char **, int); printf("%ld %ld %ld,", F("-0b101", 0, 0), F("0B11", 0, 2), F("0b1", 0, 16));`, "F", name)
	}
	if got := runMain(t, irtest.Parse(t, compile(t, source+"}"))).Output; got != strings.Repeat("-5 3 177,", len(c23Names)) {
		t.Errorf("got %s", got)
	}
}

func TestWhatItCannotDoStopsTheRun(t *testing.T) {
	cases := []struct{ call, want string }{
		{`printf("%n", &count)`, `no conversion "%n"`},
		{`printf("%1$d", 1)`, `no conversion "%$"`},
		{`printf("%llf", 1.0L)`, `no conversion "%llf"`},
		{`printf("%ls", L"\xe9")`, "beyond ASCII"},
		{`expl(1000)`, "more than a double's precision"},
		{`atof(memset(calloc(1000, 1), '1', 999))`, "at most 800 digits"},
		{`_Znwm(-1)`, "would throw"},
	}
	source := "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nvoid *_Znwm(size_t);\nint main(int count, char **words) {\n"
	for i, c := range cases {
		source += "if (atoi(words[1]) == " + strconv.Itoa(i) + ") " + c.call + ";\n"
	}
	module := irtest.Parse(t, compile(t, source+"}"))
	for i, c := range cases {
		if stop := runMain(t, module, strconv.Itoa(i)).Stop; stop == nil || stop.Kind != interp.Unsupported || !strings.Contains(stop.Message, c.want) {
			t.Errorf("%s stops with %v", c.call, stop)
		}
	}
}
