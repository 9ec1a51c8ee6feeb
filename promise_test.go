package optplay_test

// What docs/compatibility.md promises of Go: programs that follow the docs build and run, in a module of their own.

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// readersModule copies a folder into a new module, set up as docs/writing-a-pass.md says. It returns a function
// that runs go there.
func readersModule(t *testing.T, folder string) func(env string, args ...string) string {
	clone, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	run := func(env string, args ...string) string {
		t.Helper()
		var log strings.Builder
		command := exec.Command("go", args...)
		command.Dir, command.Stderr = dir, &log
		command.Env = append(command.Environ(), strings.Fields(env)...)
		output, err := command.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s%s", strings.Join(args, " "), err, output, &log)
		}
		return string(output)
	}
	run("", "mod", "init", "example.com/mypass")
	run("", "work", "init", ".", clone)
	return run
}

func TestTheNamesThatReleasesShowedStillWork(t *testing.T) {
	t.Parallel()
	want, err := os.ReadFile("testdata/promised/output.txt")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), readersModule(t, "testdata/promised")("", "run", ".")); diff != "" {
		t.Error(diff)
	}
}

func TestTheTutorialsPluginWorksOutsideTheRepository(t *testing.T) {
	t.Parallel()
	run := readersModule(t, "examples/plugin")
	if output := run("", "test", "-v"); !strings.Contains(output, "--- PASS: TestExpandSub") {
		t.Error(output)
	}
	run("GOOS=js GOARCH=wasm", "build", "-trimpath", "-o", os.DevNull)
}
