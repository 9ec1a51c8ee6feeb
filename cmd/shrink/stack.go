package main

// Go keeps its stack pointer in a global, which each call writes and reads twice. A function returns 1 if the
// goroutine is being switched, and its callers then return 1 too. Here the pointer becomes a second parameter, and
// also the result, with that flag in its lowest bit. The global is current only while other code runs.

import "bytes"

const (
	goType   = 0 // the index of the type of Go's functions
	spLocal  = 1
	spGlobal = 0
	i32      = 0x7f
)

var (
	linkedType  = []byte{0x60, 1, i32, 1, i32}
	passingType = []byte{0x60, 2, i32, i32, 1, i32}

	getSP, setSP, teeSP      = with(opLocalGet, spLocal), with(opLocalSet, spLocal), with(opLocalTee, spLocal)
	getGlobalSP, setGlobalSP = with(opGlobalGet, spGlobal), with(opGlobalSet, spGlobal)

	zero, one = with(opI32Const, 0), with(opI32Const, 1)
	allButOne = instr{op: opI32Const, immediates: "\x7e"} // -2
	ret, and  = instr{op: opReturn}, instr{op: opI32And}
)

func (p program) callsGo(in instr) bool {
	return in.op == opCallIndirect || (in.op == opCall && in.number() >= p.imports && p.isGo[in.number()-p.imports])
}

// passStackPointer rewrites a function that follows Go's convention.
func (f *function) passStackPointer(p program) {
	if f.locals[0] == 0 {
		return // a stand-in that the linker wrote, which is never called
	}
	others, declaresSP := bytes.CutPrefix(f.locals[1:], []byte{1, i32})
	if !declaresSP || !startsWith(f.code, getGlobalSP, setSP) {
		panic("a function does not begin by copying the stack pointer")
	}
	f.locals = append([]byte{f.locals[0] - 1}, others...)
	out := make([]instr, 0, len(f.code))
	for rest := f.code[2:]; len(rest) > 0; {
		in, taken := rest[0], 1
		switch {
		case startsWith(rest, teeSP, setGlobalSP):
			out, taken = append(out, setSP), 2
		case startsWith(rest, zero, ret):
			out, taken = append(out, getSP, ret), 2
		case startsWith(rest, one, ret):
			out, taken = append(out, getSP, one, instr{op: opI32Or}, ret), 2
		case p.callsGo(in):
			out, taken = appendGoCall(out, rest)
		case in.op == opCall:
			out, taken = append(out, getSP, setGlobalSP, in, getGlobalSP, setSP), 3
		case in == ret, in == getGlobalSP, in == setGlobalSP:
			panic("a function uses the stack pointer in an unknown way")
		default:
			out = append(out, in)
		}
		rest = rest[taken:]
	}
	f.code = out
}

// appendGoCall rewrites the call that starts some code, with what tests its result.
func appendGoCall(out, code []instr) (longer []instr, taken int) {
	call, after := code[0], code[3:]
	if !startsWith(code[1:], getGlobalSP, setSP) {
		panic("a call does not reload the stack pointer")
	}
	if call.op == opCallIndirect { // the function's index is in $pc, and must stay on top
		out = append(out[:len(out)-1], getSP, out[len(out)-1], call)
	} else {
		out = append(out, getSP, call)
	}
	if after[0] == ret {
		return append(out, ret), 4
	}
	out = append(out, teeSP, one, and)
	switch {
	case after[0].op == opIf && startsWith(after[1:], one, ret):
		return append(out, after[0], getSP, ret), 6
	case after[0].op == opIf && after[1].op == opUnreachable:
		return out, 3
	}
	return append(out, getSP, allButOne, and, setSP), 3
}

// callWithStackPointer rewrites a function that has a convention of its own, and goes on using the global.
func (f *function) callWithStackPointer(p program) {
	var out []instr
	for _, in := range f.code {
		switch {
		case in.op == opCallIndirect:
			// It has no local to spare, so the index waits in a global that is never in use when a goroutine resumes.
			const spare = 3
			out = append(out, instr{op: opExtend}, with(opGlobalSet, spare), getGlobalSP, with(opGlobalGet, spare), instr{op: opWrap}, in)
		case p.callsGo(in):
			out = append(out, getGlobalSP, in)
		default:
			out = append(out, in)
			continue
		}
		out = append(out, setGlobalSP, getGlobalSP, one, and)
		out = append(out, getGlobalSP, allButOne, and, setGlobalSP)
	}
	f.code = out
}
