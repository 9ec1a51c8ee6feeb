package irtest

import (
	"os/exec"
	"strconv"
	"testing"
)

// Csmith returns the random C program of a seed, as the IR that clang gives its optimizer at -O2.
func Csmith(t testing.TB, seed int) string {
	t.Helper()
	return Compile(t, CsmithSource(t, seed), "c", "O2")
}

// CsmithSource returns the random C program of a seed.
func CsmithSource(t testing.TB, seed int) string {
	t.Helper()
	generate := exec.Command("csmith", "--seed", strconv.Itoa(seed), "--max-funcs", "4")
	generate.Dir = t.TempDir() // it leaves a file behind
	source, err := generate.Output()
	if err != nil {
		t.Fatalf("csmith: %v", err)
	}
	return string(source)
}

// Compile returns the IR that clang gives its optimizer for "c" or "c++", at a level such as "O2".
func Compile(t T, source, language, level string, flags ...string) string {
	t.Helper()
	args := []string{"-x" + language, "-w", "-I/usr/include/csmith", "-" + level, "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-", "-o", "-"}
	return Tool(t, source, "clang-22", append(args, flags...)...)
}
