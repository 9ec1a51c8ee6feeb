package main

// WebAssembly has no goto, and a goroutine must be able to resume after any call. So Go writes a function as
//
//	block $unwind
//	  loop $dispatch
//	    block $2  block $1  block $0
//	      local.get $pc  br_table $0 $0 $1 $2 ...
//	    end  (first piece)  end  (second piece)  end  (third piece)
//	  end
//	end
//	i32.const 1
//
// and every jump sets $pc and goes through the table. The steps here leave the table as it is.

import "slices"

// pcLocal is the index of $pc.
const pcLocal = 0

func (f *function) straighten() {
	f.code = slices.DeleteFunc(f.code, func(in instr) bool { return in.op == opNop })
	f.jumpForwardDirectly()
	f.fuseConditionalJumps()
	f.unwindByReturning()
}

// jumpForwardDirectly turns "i32.const N, local.set $pc, br $dispatch" into a branch to the table's Nth block,
// where that is still open.
func (f *function) jumpForwardDirectly() {
	dispatch, ok := f.dispatchLoop()
	if !ok {
		return
	}
	ended := make([]bool, f.labels)
	out := f.code[:0]
	for _, in := range f.code {
		if in.op == opEnd {
			ended[in.label] = true
		}
		if n := len(out); in.op == opBr && in.label == dispatch && setsPC(out) {
			if target := f.table[min(out[n-2].number(), len(f.table)-1)]; !ended[target] {
				out, in.label = out[:n-2], target
			}
		}
		out = append(out, in)
	}
	f.code = out
}

// dispatchLoop finds the loop around the table, provided that nothing else depends on what a jump leaves in $pc.
func (f *function) dispatchLoop() (loop label, ok bool) {
	table := slices.IndexFunc(f.code, func(in instr) bool { return in.op == opBrTable })
	if table < 1 || !f.code[table-1].isOnPC(opLocalGet) {
		return 0, false
	}
	start := table - 2
	for start >= 0 && f.code[start].op == opBlock {
		start--
	}
	if start < 0 || f.code[start].op != opLoop {
		return 0, false
	}
	for i := table + 1; i < len(f.code); i++ {
		in := f.code[i]
		// An indirect call borrows $pc for a moment: "local.set $pc, i32.const 0, local.get $pc".
		if in.isOnPC(opLocalGet) && !(f.code[i-2].isOnPC(opLocalSet) && f.code[i-1].op == opI32Const) {
			return 0, false
		}
		if in.label == f.code[start].label && in.op != opEnd && !setsPC(f.code[:i]) {
			return 0, false
		}
	}
	return f.code[start].label, true
}

// setsPC reports whether the code ends by storing a constant in $pc.
func setsPC(code []instr) bool {
	n := len(code)
	return code[n-2].op == opI32Const && code[n-1].isOnPC(opLocalSet)
}

func (in instr) isOnPC(op byte) bool { return in.op == op && in.number() == pcLocal }

func (in instr) number() int { return (&reader{in.immediates}).unsigned() }

// fuseConditionalJumps turns "if, br L, end" into "br_if L".
func (f *function) fuseConditionalJumps() {
	out := f.code[:0]
	for _, in := range f.code {
		if n := len(out); in.op == opEnd && n >= 2 && out[n-2].op == opIf && out[n-1].op == opBr {
			// A branch out of the function carries its result, which br_if would have to find below the condition.
			if target := out[n-1].label; target != in.label && target != 0 {
				out, in = out[:n-2], instr{op: opBrIf, label: target}
			}
		}
		out = append(out, in)
	}
	f.code = out
}

// unwindByReturning turns the "br_if $unwind" after each call into "if, i32.const 1, return, end". That is longer,
// but always the same bytes, where the depth of $unwind differs from call to call.
func (f *function) unwindByReturning() {
	n := len(f.code)
	if n < 3 || f.code[n-3].op != opEnd || f.code[n-2].op != opI32Const {
		return
	}
	unwind, result := f.code[n-3].label, f.code[n-2]
	if !slices.ContainsFunc(f.code, func(in instr) bool { return in.op == opBlock && in.label == unwind }) {
		return
	}
	out := make([]instr, 0, n+n/4)
	for _, in := range f.code {
		if in.op != opBrIf || in.label != unwind {
			out = append(out, in)
			continue
		}
		then := label(f.labels)
		f.labels++
		out = append(out, instr{op: opIf, label: then}, result, instr{op: opReturn}, instr{op: opEnd, label: then})
	}
	f.code = out
}
