package main

// The memory that the program starts with. The linker skips every run of eight zeros, which takes 100,000
// segments, and their addresses compress far worse than the zeros do.

import "bytes"

// gap is the shortest run of zeros that is worth ending a segment for.
var gap = make([]byte, 256)

func loadSegments(section []byte) (memory []byte) {
	r := reader{section}
	for range r.unsigned() {
		r.take(2) // the memory's index, and i32.const
		address := r.unsigned()
		r.take(1) // end
		content := r.sized()
		memory = append(memory, make([]byte, max(0, address+len(content)-len(memory)))...)
		copy(memory[address:], content)
	}
	return memory
}

func segmentsOf(memory []byte) []byte {
	var segments []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		segments = appendSigned(append(segments, 0, opI32Const), len(memory)-len(rest))
		content, after, _ := bytes.Cut(rest, gap)
		segments = appendSized(append(segments, opEnd), content)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(appendUnsigned(nil, count), segments...)
}
