package main

// A function as a list of instructions, in which a branch names its target by a label and not by a depth.

import "slices"

const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opLastLoad     = 0x35
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32Eqz       = 0x45
	opI64Eqz       = 0x50
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI32And       = 0x71
	opI32Or        = 0x72
	opI64Add       = 0x7c
	opWrap         = 0xa7
	opExtend       = 0xad // without a sign
	opLastNumeric  = 0xc4
	opPrefix       = 0xfc

	// After opPrefix:
	opLastTruncation = 7
	opMemoryCopy     = 10
	opMemoryFill     = 11

	noResult = 0x40 // the type of a block
)

// A label numbers a block, a loop or an if, in the order in which they open. The function itself is 0.
type label int

type instr struct {
	op         byte
	immediates string // as they are encoded, unless they are labels
	label      label  // what the instruction opens, ends, or branches to; of a br_table, its index in tables
}

// with makes an instruction with one immediate, which is from 0 to 63.
func with(op, immediate byte) instr { return instr{op: op, immediates: string([]byte{immediate})} }

// number is the first immediate, if that is not negative.
func (in instr) number() int { return (&reader{[]byte(in.immediates)}).unsigned() }

func startsWith(code []instr, start ...instr) bool {
	return len(code) >= len(start) && slices.Equal(code[:len(start)], start)
}

func endsWith(code []instr, end ...instr) bool {
	return len(code) >= len(end) && slices.Equal(code[len(code)-len(end):], end)
}

type function struct {
	locals []byte
	code   []instr
	labels int
	tables [][]label // the targets of each br_table, with the default last
}

func (f *function) newLabel() label {
	f.labels++
	return label(f.labels - 1)
}

// decodeFunction panics on an instruction that Go 1.26 does not write.
func decodeFunction(body []byte) *function {
	r := reader{body}
	for range r.unsigned() {
		r.unsigned()
		r.byte()
	}
	f := &function{locals: r.since(reader{body}), code: make([]instr, 0, len(body)/2), labels: 1}
	open := []label{0}
	target := func() label { return open[len(open)-1-r.unsigned()] }
	for !r.done() {
		in := instr{op: r.byte()}
		switch in.op {
		case opBlock, opLoop, opIf:
			if result := r.byte(); result != noResult {
				in.immediates = string([]byte{result})
			}
			in.label = f.newLabel()
			open = append(open, in.label)
		case opEnd:
			in.label, open = open[len(open)-1], open[:len(open)-1]
		case opBr, opBrIf:
			in.label = target()
		case opBrTable:
			targets := make([]label, r.unsigned()+1)
			for i := range targets {
				targets[i] = target()
			}
			in.label, f.tables = label(len(f.tables)), append(f.tables, targets)
		default:
			before := r
			if !skipImmediates(&r, in.op) {
				panic("a function is not as Go writes them")
			}
			in.immediates = string(r.since(before))
		}
		f.code = append(f.code, in)
	}
	return f
}

func skipImmediates(r *reader, op byte) (known bool) {
	switch {
	case op == opUnreachable, op == opNop, op == opElse, op == opReturn, op == opDrop, op == opSelect:
	case opFirstNumeric <= op && op <= opLastNumeric:
	case op == opCall, opLocalGet <= op && op <= opGlobalSet, opMemorySize <= op && op <= opI64Const:
		r.skipNumber()
	case op == opCallIndirect, opFirstLoad <= op && op <= opLastStore:
		r.skipNumber()
		r.skipNumber()
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opPrefix:
		switch op := r.unsigned(); op {
		case opMemoryCopy:
			r.take(2)
		case opMemoryFill:
			r.take(1)
		default:
			return op <= opLastTruncation
		}
	default:
		return false
	}
	return true
}

func (f *function) encode() []byte {
	out := f.locals
	depths, depth := make([]int, f.labels), 0
	for _, in := range f.code {
		out = append(append(out, in.op), in.immediates...)
		switch in.op {
		case opBlock, opLoop, opIf:
			depth++
			depths[in.label] = depth
			if in.immediates == "" {
				out = append(out, noResult)
			}
		case opEnd:
			depth--
		case opBr, opBrIf:
			out = appendUnsigned(out, depth-depths[in.label])
		case opBrTable:
			out = appendUnsigned(out, len(f.tables[in.label])-1)
			for _, target := range f.tables[in.label] {
				out = appendUnsigned(out, depth-depths[target])
			}
		}
	}
	return out
}
