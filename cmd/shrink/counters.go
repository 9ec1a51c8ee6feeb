package main

// A program counter is a function's index times 65,536, plus a number that Go advances at every inlined call. Only those
// that a call returns to ever occur. Numbering them 1, 2, 3 makes the calls, the tables of jumps and the runtime's
// tables short and alike.

const (
	pcBits     = 16
	firstIndex = 0x1000 // of a function, in a program counter
)

// pushesReturnAddress is the code before the constant.
var pushesReturnAddress = []instr{getSP, with(opI32Const, 8), {op: opI32Sub}, teeSP, setGlobalSP, getSP}

// renumber gives new counters in the order of the pieces, and then one to each piece that lacks one and may need it.
// It returns the old counter of each return address, by the new.
func (n *nester) renumber(entry int) (old []int) {
	old, pieceAt := []int{0}, []int{0}
	for _, p := range n.order {
		code := n.pieces[p].code
		for i, in := range code {
			if in.op != opI64Const || !endsWith(code[:i], pushesReturnAddress...) {
				continue
			}
			// The call for more stack has 0, and starts the function again. A small frame may begin with any constant.
			if pc := in.number() - entry; 0 < pc && pc < 1<<pcBits {
				code[i].immediates = string(appendSigned(nil, entry+len(old)))
				old, pieceAt = append(old, pc), append(pieceAt, n.pieceAt[min(pc, len(n.pieceAt)-1)])
			}
		}
	}
	for place, p := range n.order {
		if place > 0 && n.byTable[place] && !n.pieces[p].isResumed {
			pieceAt = append(pieceAt, p)
		}
	}
	n.pieceAt = pieceAt
	return old
}

// valuesOf reads a table of pairs: a change in value, and how many counters have the new value. It ends at a later
// change of 0.
func valuesOf(table []byte) (values []int, size int) {
	r := reader{table}
	for value := -1; ; {
		zigzag := r.unsigned()
		if zigzag == 0 && values != nil {
			return values, len(table) - len(r.rest)
		}
		value += zigzag>>1 ^ -(zigzag & 1)
		for range r.unsigned() {
			values = append(values, value)
		}
	}
}

func tableOf(values []int) (table []byte) {
	for previous := -1; len(values) > 0; {
		value, run := values[0], 1
		for run < len(values) && values[run] == value {
			run++
		}
		change := value - previous
		table = appendUnsigned(appendUnsigned(table, change<<1^change>>63), run)
		previous, values = value, values[run:]
	}
	return append(table, 0)
}

// renumbered is a table for new counters. The runtime reads it a distance back from a return address.
func renumbered(table []byte, old []int, back int) []byte {
	values, _ := valuesOf(table)
	var kept []int
	for _, pc := range old[back:] {
		kept = append(kept, values[min(pc-back, len(values)-1)])
	}
	return tableOf(append(kept, values[0]))
}
