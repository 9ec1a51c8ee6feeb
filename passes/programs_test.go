package passes_test

// Whole programs print the same under lli-22 after each level, and after random orders of all passes.

import (
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

func TestRandomProgramsPrintTheSame(t *testing.T) {
	for _, seed := range []int{1, 2, 3, 4, 5, 6} { // programs that end at once
		t.Run("csmith"+strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			testProgram(t, irtest.CsmithSource(t, seed), "c", seed)
		})
	}
}

// These use what Csmith never does.
func TestWrittenProgramsPrintTheSame(t *testing.T) {
	paths, err := filepath.Glob("testdata/programs/*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	languages := map[string]string{".c": "c", ".cpp": "c++"}
	for seed, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			testProgram(t, readFile(t, path), languages[filepath.Ext(path)], seed)
		})
	}
}

func testProgram(t *testing.T, source, language string, seed int) {
	forO2 := irtest.Compile(t, source, language, "O2")
	want := irtest.Tool(t, forO2, "lli-22", "-O0")
	try := func(input, pipeline string) {
		m := irtest.Parse(t, input)
		runChecked(t, m, pipeline, nil)
		if got := irtest.Tool(t, print.Module(m), "lli-22", "-O0"); got != want {
			t.Errorf("after %s it prints\n%s\nand not\n%s", pipeline, got, want)
		}
	}

	for _, level := range []string{"O1", "O2", "O3", "Os", "Oz"} {
		try(irtest.Compile(t, source, language, level), "default<"+level+">")
	}
	try(forO2, "lto-pre-link<O2>,lto<O2>")

	steps, random := transformations(), rand.New(rand.NewPCG(uint64(seed), 0))
	for range 3 {
		order := []string{"function(sroa)"}
		for range 16 {
			order = append(order, steps[random.IntN(len(steps))])
		}
		try(forO2, strings.Join(order, ","))
	}
}
