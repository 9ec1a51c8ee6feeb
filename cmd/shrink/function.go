package main

// A function as a list of instructions, in which a branch names its target by a label and not by a depth.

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
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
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
	immediates []byte // as they are encoded, unless they are labels
	label      label  // what the instruction opens, ends, or branches to
}

type function struct {
	locals []byte
	code   []instr
	labels int
	table  []label // the targets of the br_table, with the default last
}

func (f *function) newLabel() label {
	f.labels++
	return label(f.labels - 1)
}

// decodeFunction refuses what Go 1.26 does not write: other instructions, blocks with results, or two tables.
func decodeFunction(body []byte) (f *function, ok bool) {
	r := reader{body}
	for range r.unsigned() {
		r.unsigned()
		r.byte()
	}
	f = &function{locals: r.since(reader{body}), code: make([]instr, 0, len(body)/2), labels: 1}
	open := []label{0}
	target := func() label { return open[len(open)-1-r.unsigned()] }
	for !r.done() {
		in := instr{op: r.byte()}
		switch in.op {
		case opBlock, opLoop, opIf:
			if r.byte() != noResult {
				return nil, false
			}
			in.label = f.newLabel()
			open = append(open, in.label)
		case opEnd:
			in.label, open = open[len(open)-1], open[:len(open)-1]
		case opBr, opBrIf:
			in.label = target()
		case opBrTable:
			if f.table != nil {
				return nil, false
			}
			for range r.unsigned() + 1 {
				f.table = append(f.table, target())
			}
		default:
			before := r
			if !skipImmediates(&r, in.op) {
				return nil, false
			}
			in.immediates = r.since(before)
		}
		f.code = append(f.code, in)
	}
	return f, true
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
			out = append(out, noResult)
		case opEnd:
			depth--
		case opBr, opBrIf:
			out = appendUnsigned(out, depth-depths[in.label])
		case opBrTable:
			out = appendUnsigned(out, len(f.table)-1)
			for _, target := range f.table {
				out = appendUnsigned(out, depth-depths[target])
			}
		}
	}
	return out
}
