// Command shrink rewrites, in place, a WebAssembly file that Go has linked, so that it is smaller and faster.
//
//	go run ./web/build/shrink FILE
//
// The program behaves as before, except that its stack traces name only the functions that were not inlined,
// and no lines. docs/performance.md says what each step gains.
package main

import (
	"fmt"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: shrink FILE")
		os.Exit(2)
	}
	wasm, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[1], shrink(wasm), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "shrink:", err)
		os.Exit(1)
	}
}

const (
	headerSize  = 8
	codeSection = 10
	dataSection = 11
)

func shrink(wasm []byte) []byte {
	r := reader{wasm}
	out := append([]byte(nil), r.take(headerSize)...)
	for !r.done() {
		id, section := r.byte(), r.sized()
		switch id {
		case codeSection:
			section = rewriteFunctions(section)
		case dataSection:
			memory := loadSegments(section)
			if isOfKnownGo(wasm) {
				dropLineTables(memory)
			} else {
				fmt.Fprintln(os.Stderr, "shrink: the line tables stay, since their layout is known only for", knownGo)
			}
			section = segmentsOf(memory)
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

func rewriteFunctions(section []byte) []byte {
	r := reader{section}
	count := r.unsigned()
	out := appendUnsigned(nil, count)
	for range count {
		body := r.sized()
		if f, ok := decodeFunction(body); ok {
			f.straighten()
			body = f.encode()
		}
		out = appendSized(out, body)
	}
	return out
}
