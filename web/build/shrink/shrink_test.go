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
	shrunk := shrink(linked)
	if err := os.WriteFile(file, shrunk, 0o644); err != nil {
		t.Fatal(err)
	}
	loader := filepath.Join(run(t, "go", "env", "GOROOT"), "lib/wasm/wasm_exec_node.js")
	if got, want := run(t, "node", loader, file), "500500 111 true false true"; got != want {
		t.Errorf("the program printed %q, want %q", got, want)
	}
	if name := []byte("runtime/proc.go"); !bytes.Contains(linked, name) || bytes.Contains(shrunk, name) {
		t.Errorf("the names of the files were not dropped")
	}
}

func TestJumps(t *testing.T) {
	head := []byte{0, opLoop, noResult, opBlock, noResult, opBlock, noResult, opLocalGet, pcLocal, opBrTable, 1, 0, 1, opEnd}
	jump := func(pc, depth byte) []byte { return []byte{opI32Const, pc, opLocalSet, pcLocal, opBr, depth} }
	conditional := func(code []byte) []byte {
		return append(append([]byte{opLocalGet, 1, opIf, noResult}, code...), opEnd)
	}
	readsPC := append(jump(1, 1), opLocalGet, pcLocal, opDrop)
	for name, test := range map[string]struct{ piece, want []byte }{
		"forward":                   {jump(1, 1), []byte{opBr, 0}},
		"past the end of the table": {jump(9, 1), []byte{opBr, 0}},
		"backward":                  {jump(0, 1), jump(0, 1)},
		"conditional":               {conditional(jump(1, 2)), []byte{opLocalGet, 1, opBrIf, 0}},
		"where $pc is read":         {readsPC, readsPC},
	} {
		body := func(piece []byte) []byte { return bytes.Join([][]byte{head, piece, {opEnd, opEnd, opEnd}}, nil) }
		f, ok := decodeFunction(body(test.piece))
		if !ok {
			t.Fatalf("%s: not decoded", name)
		}
		f.straighten()
		if got, want := f.encode(), body(test.want); !bytes.Equal(got, want) {
			t.Errorf("%s:\n got % x\nwant % x", name, got, want)
		}
	}
}
