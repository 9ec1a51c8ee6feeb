package main

// Nests the pieces of a function in real loops, so that a jump is a plain branch, and a browser's compiler sees which
// locals are alive. Only resumption still goes through a table: one for the function, and one for each loop that it
// leads into. $pc is 0 whenever control enters one of these at its top.

import "slices"

// region is a stretch of the order: the whole function, or a loop.
type region struct {
	first, last int
	top         label // of the loop
	hasTable    bool
}

func (r *region) holds(place int) bool { return r.first <= place && place <= r.last }

type nester struct {
	*function
	pieces  []piece
	pieceAt []int // by $pc
	order   []int
	places  []int     // by piece, its place in the order
	loopAt  []*region // by place, the loop that starts there
	before  []label   // by place, the block that ends there
	byTable []bool    // by place, whether a table must lead there
}

// straighten rewrites a function's jumps. If it also gives new program counters, it returns the old ones by the new.
func (f *function) straighten(about symbol) (oldPCs []int) {
	f.unwindByReturning()
	if f.tables == nil {
		return nil
	}
	n := nester{function: f}
	n.pieces, n.pieceAt = f.cut()
	f.tables = nil
	n.order = arrange(n.pieces)
	count := len(n.order)
	n.places, n.loopAt, n.before, n.byTable = make([]int, count), make([]*region, count), make([]label, count), make([]bool, count)
	for place, p := range n.order {
		n.places[p], n.before[place] = place, f.newLabel()
		// After a recovery, a function resumes just before its deferred calls.
		n.byTable[place] = place == 0 || n.pieces[p].isResumed || (about.hasDefers() && slices.Contains(n.pieceAt, p))
	}
	n.findLoops()
	if about.isPlain() {
		oldPCs = n.renumber(about.entry)
	}
	end := f.code[len(f.code)-1]
	f.code = append(make([]instr, 0, len(f.code)), f.code[:2]...)
	n.write(&region{last: count - 1, hasTable: slices.Contains(n.byTable[1:], true)})
	f.code = append(f.code, instr{op: opUnreachable}, end)
	return oldPCs
}

func (n *nester) findLoops() {
	for from, p := range n.order {
		for _, succ := range n.pieces[p].succs {
			if to := n.places[succ]; to <= from {
				n.loopAt[to] = &region{first: to, last: from, top: n.newLabel()}
			}
		}
	}
	for _, loop := range slices.Backward(n.loopAt) {
		for place := 0; loop != nil && place <= loop.last; place++ {
			if inner := n.loopAt[place]; inner != nil && place > loop.first {
				loop.last = max(loop.last, inner.last)
			}
		}
	}
	for from, p := range n.order {
		for _, succ := range n.pieces[p].succs {
			if to := n.places[succ]; n.entrance(from, to) != to {
				n.byTable[to] = true
			}
		}
	}
	for _, loop := range n.loopAt {
		if loop != nil {
			loop.hasTable = slices.Contains(n.byTable[loop.first+1:loop.last+1], true)
		}
	}
}

// entrance is the place by which control gets from one to another: the top of the outermost loop that it enters.
func (n *nester) entrance(from, to int) int {
	for place := from + 1; place < to; place++ {
		if loop := n.loopAt[place]; loop != nil && loop.holds(to) {
			return place
		}
	}
	return to
}

// members lists where the pieces and the loops start that are directly in a region.
func (n *nester) members(r *region) (places []int) {
	for place := r.first; place <= r.last; place++ {
		places = append(places, place)
		if loop := n.loopAt[place]; loop != nil && loop != r {
			place = loop.last
		}
	}
	return places
}

func (n *nester) emit(code ...instr) { n.code = append(n.code, code...) }

func (n *nester) write(r *region) {
	members := n.members(r)
	for _, place := range slices.Backward(members[1:]) {
		n.emit(instr{op: opBlock, label: n.before[place]})
	}
	if r.hasTable {
		n.writeTable(r, members)
	}
	for i, place := range members {
		if i > 0 {
			n.emit(instr{op: opEnd, label: n.before[place]})
		}
		if loop := n.loopAt[place]; loop != nil && loop != r {
			n.emit(instr{op: opLoop, label: loop.top})
			n.write(loop)
			n.emit(instr{op: opEnd, label: loop.top})
		} else {
			n.writePiece(place)
		}
	}
}

// writeTable leads each $pc that can occur to the member that holds its piece.
func (n *nester) writeTable(r *region, members []int) {
	skip := n.newLabel()
	var targets []label
	lowest := 0
	for pc, p := range n.pieceAt {
		place := n.places[p]
		member, isStart := slices.BinarySearch(members, place)
		if !isStart {
			member--
		}
		switch {
		case !r.holds(place) || !n.byTable[place]:
			continue
		case targets == nil:
			lowest = pc
		}
		target := skip
		if member > 0 {
			target = n.before[members[member]]
		}
		for len(targets) <= pc-lowest {
			targets = append(targets, target) // no other $pc occurs, so any target will do for those between
		}
	}
	n.emit(getPC, instr{op: opIf, label: skip}, getPC, constant(lowest), instr{op: opI32Sub})
	n.emit(instr{op: opBrTable, label: label(len(n.tables))}, instr{op: opEnd, label: skip})
	n.tables = append(n.tables, targets)
}

func constant(n int) instr { return instr{op: opI32Const, immediates: string(appendSigned(nil, n))} }

func (n *nester) writePiece(from int) {
	code := n.pieces[n.order[from]].code
	for i, in := range code {
		if in.op != opJump {
			n.emit(in)
			continue
		}
		to := n.places[in.label]
		entrance := n.entrance(from, to)
		if entrance != to {
			n.emit(constant(slices.Index(n.pieceAt, int(in.label))), setPC)
		} else if loop := n.loopAt[to]; loop != nil && loop.hasTable {
			n.emit(zero, setPC)
		}
		switch {
		case to <= from:
			n.emit(instr{op: opBr, label: n.loopAt[to].top})
		case entrance != from+1 || i < len(code)-1:
			n.emit(instr{op: opBr, label: n.before[entrance]})
		}
	}
}

// dropUnusedBlocks removes each block and loop that nothing branches to.
func (f *function) dropUnusedBlocks() {
	used := make([]bool, f.labels)
	used[0] = true // and with it every instruction that has no label
	for _, target := range slices.Concat(f.tables...) {
		used[target] = true
	}
	for _, in := range f.code {
		if in.op == opIf || in.op == opBr || in.op == opBrIf {
			used[in.label] = true
		}
	}
	f.code = slices.DeleteFunc(f.code, func(in instr) bool { return in.op != opBrTable && !used[in.label] })
}
