package irtest

import (
	"os/exec"
	"strconv"
	"testing"
)

// Csmith returns the random C program of a seed, as the IR that clang gives its optimizer at -O2.
func Csmith(t testing.TB, seed int) string {
	t.Helper()
	generate := exec.Command("csmith", "--seed", strconv.Itoa(seed), "--max-funcs", "4")
	generate.Dir = t.TempDir() // it leaves a file behind
	source, err := generate.Output()
	if err != nil {
		t.Fatalf("csmith: %v", err)
	}
	return Tool(t, string(source), "clang-22", "-xc", "-w", "-I/usr/include/csmith", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-", "-o", "-")
}
