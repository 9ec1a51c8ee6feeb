package main

// Shorter forms of what Go writes at nearly every line.

// foldFrameOffsets moves N from the address "$sp + N", which Go works out in 64 bits, into its load or store.
func (f *function) foldFrameOffsets() {
	out := f.code[:0]
	for i := 0; i < len(f.code); i++ {
		rest := f.code[i:]
		out = append(out, rest[0])
		isFrameAddress := startsWith(rest, getSP, instr{op: opExtend}) && rest[2].op == opI64Const &&
			startsWith(rest[3:], instr{op: opI64Add}, instr{op: opWrap})
		if !isFrameAddress || isNegative(rest[2]) {
			continue
		}
		if access := accessOf(rest[5:]); access != nil {
			r := reader{[]byte(access.immediates)}
			align, offset := r.unsigned(), r.unsigned()
			access.immediates = string(appendUnsigned(appendUnsigned(nil, align), offset+rest[2].number()))
			i += 4
		}
	}
	f.code = out
}

func isNegative(constant instr) bool {
	return constant.immediates[len(constant.immediates)-1]&0x40 != 0
}

// accessOf finds the load or store whose address is on top of the stack when some code starts, or gives nil.
func accessOf(code []instr) *instr {
	above := 0
	for i := range code {
		op := code[i].op
		isLoad, isStore := opFirstLoad <= op && op <= opLastLoad, opLastLoad < op && op <= opLastStore
		if (isLoad && above == 0) || (isStore && above == 1) {
			return &code[i]
		}
		takes, isPlain := operandCount(op)
		if !isPlain || takes > above {
			return nil
		}
		above += 1 - takes
	}
	return nil
}

// operandCount knows the instructions that give one result.
func operandCount(op byte) (count int, known bool) {
	within := func(first, last byte) bool { return first <= op && op <= last }
	switch {
	case op == opLocalGet, op == opGlobalGet, within(opI32Const, opF64Const):
		return 0, true
	case op == opLocalTee, within(opFirstLoad, opLastLoad), op == opI32Eqz, op == opI64Eqz:
		return 1, true
	case within(0x67, 0x69), within(0x79, 0x7b), within(0x8b, 0x91), within(0x99, 0x9f), within(opWrap, opLastNumeric):
		return 1, true // counts of bits, functions of one float, and conversions
	case within(opFirstNumeric, opLastNumeric):
		return 2, true
	case op == opSelect:
		return 3, true
	}
	return 0, false
}

// simplify drops conversions that undo each other, and needless moves of locals.
func (f *function) simplify() {
	out := f.code[:0]
	for _, in := range f.code {
		out = append(out, in)
		for len(out) > 2 {
			shorter, found := shorterEnd(out)
			if !found {
				break
			}
			out = shorter
		}
	}
	f.code = out
}

func shorterEnd(code []instr) (shorter []instr, found bool) {
	n := len(code)
	before, last := code[n-2], code[n-1]
	isSameLocal := before.immediates == last.immediates
	switch {
	case before.op == opExtend && last.op == opWrap, before.op == opLocalGet && last.op == opLocalSet && isSameLocal:
		return code[:n-2], true
	case before.op == opExtend && last.op == opI64Eqz:
		return append(code[:n-2], instr{op: opI32Eqz}), true
	case before.op == opLocalSet && last.op == opLocalGet && isSameLocal:
		return append(code[:n-2], instr{op: opLocalTee, immediates: last.immediates}), true
	case code[n-3].op == opIf && before.op == opBr && last.op == opEnd && before.label != last.label:
		return append(code[:n-3], instr{op: opBrIf, label: before.label}), true
	case (last.op == opBrIf || last.op == opIf) && before.op == opI32Eqz && code[n-3].op == opI32Eqz:
		return append(code[:n-3], last), true
	}
	return code, false
}
