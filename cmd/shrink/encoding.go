package main

// The numbers and byte strings of WebAssembly's binary format.

import "encoding/binary"

// reader takes from the front of its bytes. They are the linker's, so it panics if they run out.
type reader struct{ rest []byte }

func (r *reader) done() bool { return len(r.rest) == 0 }

func (r *reader) take(n int) []byte {
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

// unsigned reads a LEB128 number. That also serves for a signed one that is not negative.
func (r *reader) unsigned() int {
	value, size := binary.Uvarint(r.rest)
	r.take(size)
	return int(value)
}

func (r *reader) skipNumber() {
	for r.byte()&0x80 != 0 {
	}
}

func (r *reader) sized() []byte { return r.take(r.unsigned()) }

// since gives what has been read since the reader was as in the copy.
func (r *reader) since(before reader) []byte { return before.take(len(before.rest) - len(r.rest)) }

func appendUnsigned(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

// appendSigned appends a number that is not negative, where a signed one is expected.
func appendSigned(out []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n))
}

func appendSized(out, content []byte) []byte {
	return append(appendUnsigned(out, len(content)), content...)
}
