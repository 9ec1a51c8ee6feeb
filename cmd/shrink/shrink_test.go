package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// twoPieces is a function whose first piece is given, and whose second is empty.
func twoPieces(first ...byte) []byte {
	head := []byte{0, opLoop, noResult, opBlock, noResult, opBlock, noResult, opLocalGet, pcLocal, opBrTable, 1, 0, 1, opEnd}
	return slices.Concat(head, first, []byte{opEnd, opEnd, opEnd})
}

func jump(pc, depth byte) []byte { return []byte{opI32Const, pc, opLocalSet, pcLocal, opBr, depth} }

func straightened(t *testing.T, body []byte, resumesOnlyAfterCalls bool) *function {
	t.Helper()
	f, ok := decodeFunction(body)
	if !ok {
		t.Fatalf("% x was not decoded", body)
	}
	f.straighten(resumesOnlyAfterCalls)
	return f
}

func TestJumps(t *testing.T) {
	back := jump(0, 1)
	readsPC := append(jump(1, 1), opLocalGet, pcLocal, opDrop)
	for name, test := range map[string]struct{ piece, want []byte }{
		"forward":                   {jump(1, 1), []byte{opBr, 0}},
		"past the end of the table": {jump(9, 1), []byte{opBr, 0}},
		"where $pc is read":         {readsPC, readsPC},
		"conditional": {
			slices.Concat([]byte{opLocalGet, 1, opIf, noResult}, jump(1, 2), []byte{opEnd}),
			[]byte{opLocalGet, 1, opBrIf, 0},
		},
	} {
		got := straightened(t, twoPieces(append(test.piece, back...)...), false).encode()
		if want := twoPieces(append(test.want, back...)...); !bytes.Equal(got, want) {
			t.Errorf("%s:\n got % x\nwant % x", name, got, want)
		}
	}
}

func TestTheTableKeepsAPieceOnlyIfItCanBeResumed(t *testing.T) {
	const second label = 2
	if f := straightened(t, twoPieces(jump(1, 1)...), true); slices.Contains(f.table, second) {
		t.Error("a piece that is only jumped to is still in the table")
	}
	if f := straightened(t, twoPieces(opCall, 0, opBrIf, 2), true); !slices.Contains(f.table, second) {
		t.Error("the piece after a call has left the table")
	}
}
