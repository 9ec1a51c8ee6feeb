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
// and every jump sets $pc and goes through the table.

import "slices"

// pcLocal is the index of $pc.
const pcLocal = 0

// straighten rewrites the function. If it is resumed only after its calls, that leaves less in the table.
func (f *function) straighten(resumesOnlyAfterCalls bool) {
	f.code = slices.DeleteFunc(f.code, func(in instr) bool { return in.op == opNop })
	if dispatch, ok := f.dispatchLoop(); ok {
		f.jumpForwardDirectly(dispatch)
		if resumesOnlyAfterCalls {
			f.thinTable(dispatch)
		}
	}
	f.fuseConditionalJumps()
	f.unwindByReturning()
	f.dropUnusedBlocks()
}

// jumpForwardDirectly turns "i32.const N, local.set $pc, br $dispatch" into a branch to the table's Nth block,
// where that is still open.
func (f *function) jumpForwardDirectly(dispatch label) {
	ended := make([]bool, f.labels)
	out := f.code[:0]
	for _, in := range f.code {
		if in.op == opEnd {
			ended[in.label] = true
		}
		if n := len(out); in.op == opBr && in.label == dispatch && setsPC(out) {
			if target := f.targetOf(out[n-2]); !ended[target] {
				out, in.label = out[:n-2], target
			}
		}
		out = append(out, in)
	}
	f.code = out
}

// targetOf gives the block that the table chooses for a constant in $pc.
func (f *function) targetOf(pc instr) label { return f.table[min(pc.number(), len(f.table)-1)] }

// thinTable leaves in the table only the first piece, those after a call, and those that a jump still reaches through
// it. Any other entry traps. A browser's compiler can then see which locals are dead at the top of $dispatch, and need
// not keep them all through every call.
func (f *function) thinTable(dispatch label) {
	needed := make([]bool, f.labels)
	needed[f.table[0]] = true
	for i, in := range f.code {
		switch {
		case in.op == opEnd && f.code[i-1].op == opBrIf: // as yet, only a call is followed by br_if
			needed[in.label] = true
		case in.label == dispatch && in.op == opBr:
			needed[f.targetOf(f.code[i-2])] = true
		}
	}
	trap := f.newLabel()
	for pc, target := range f.table {
		if !needed[target] {
			f.table[pc] = trap
		}
	}
	table := f.tableIndex()
	f.code = slices.Insert(f.code, table+1, instr{op: opEnd, label: trap}, instr{op: opUnreachable})
	f.code = slices.Insert(f.code, table-1, instr{op: opBlock, label: trap})
}

func (f *function) tableIndex() int {
	return slices.IndexFunc(f.code, func(in instr) bool { return in.op == opBrTable })
}

// dropUnusedBlocks removes each block and loop that nothing branches to.
func (f *function) dropUnusedBlocks() {
	used := make([]bool, f.labels)
	used[0] = true // and with it every instruction that has no label
	for _, target := range f.table {
		used[target] = true
	}
	for _, in := range f.code {
		if in.op == opIf || in.op == opBr || in.op == opBrIf {
			used[in.label] = true
		}
	}
	f.code = slices.DeleteFunc(f.code, func(in instr) bool { return !used[in.label] })
}

// dispatchLoop finds the loop around the table, provided that nothing else depends on what a jump leaves in $pc.
func (f *function) dispatchLoop() (loop label, ok bool) {
	table := f.tableIndex()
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
		if in.label == f.code[start].label && in.op != opEnd && !(in.op == opBr && setsPC(f.code[:i])) {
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
		then := f.newLabel()
		out = append(out, instr{op: opIf, label: then}, result, instr{op: opReturn}, instr{op: opEnd, label: then})
	}
	f.code = out
}
