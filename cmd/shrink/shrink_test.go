package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	command := exec.Command(name, args...)
	// Go's loader has room for only a small environment.
	command.Env = []string{"PATH=" + os.Getenv("PATH")}
	if name == "go" {
		command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestAProgramBehavesAsBefore(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("Node is not installed")
	}
	file := filepath.Join(t.TempDir(), "program.wasm")
	run(t, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", file, "./testdata/program")
	linked, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if !isOfKnownGo(linked) {
		t.Fatalf("the program was not linked by %s: check what this package assumes, and change knownGo", knownGo)
	}
	loader := filepath.Join(run(t, "go", "env", "GOROOT"), "lib/wasm/wasm_exec_node.js")
	want := run(t, "node", loader, file)
	if !strings.Contains(want, "index out of range [2] with length 1") || !strings.HasSuffix(want, "500500 111 true false true") {
		t.Fatalf("as it was linked, the program prints %q", want)
	}
	shrunk := shrink(linked)
	if err := os.WriteFile(file, shrunk, 0o644); err != nil {
		t.Fatal(err)
	}
	if got := run(t, "node", loader, file); got != want {
		t.Errorf("the program printed %q, want %q", got, want)
	}
	if name := []byte("runtime/proc.go"); !bytes.Contains(linked, name) || bytes.Contains(shrunk, name) {
		t.Errorf("the names of the files were not dropped")
	}
}
