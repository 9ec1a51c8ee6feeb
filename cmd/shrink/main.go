// Command shrink rewrites, in place, a WebAssembly file that Go has linked, so that it is smaller and faster.
//
//	go run ./cmd/shrink FILE
//
// The program behaves as before, except that its stack traces name only the functions that were not inlined,
// and no lines. docs/performance.md says what each step gains, and web/build/shrink.mjs checks the result.
package main

import (
	"bytes"
	"fmt"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: shrink FILE")
		os.Exit(2)
	}
	wasm, err := os.ReadFile(os.Args[1])
	switch {
	case err != nil:
	case isOfKnownGo(wasm):
		err = os.WriteFile(os.Args[1], shrink(wasm), 0o644)
	default:
		fmt.Fprintf(os.Stderr, "shrink: the engine stays as it was linked, since that was not by %s\n", knownGo)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "shrink:", err)
		os.Exit(1)
	}
}

// knownGo is the release whose code and tables this command knows. Both are private to Go, and may change.
const knownGo = "go1.26"

// isOfKnownGo reads the version from the section in which the linker names the file's producers.
func isOfKnownGo(wasm []byte) bool {
	_, version, found := bytes.Cut(wasm, []byte("\x09producers\x02\x08language\x01\x02Go"))
	return found && bytes.HasPrefix((&reader{version}).sized(), []byte(knownGo+"."))
}
