package ir

import "slices"

// This file puts instructions into blocks and takes them out. Debug records describe a point in the
// program, so they stay where they are when the instruction after them moves.

// orderGap leaves room to insert instructions without renumbering the block.
const orderGap = 1 << 8

// InsertBefore puts the instruction just before another, and so after that one's debug records.
// A phi goes before the records too.
func (in *Instr) InsertBefore(next *Instr) {
	next.block.link(in, next.prev, next)
	if in.op != Phi {
		in.adoptRecords(&next.records)
	}
}

// InsertAfter puts the instruction just after another.
func (in *Instr) InsertAfter(prev *Instr) { prev.block.link(in, prev, prev.next) }

// Prepend puts an instruction at the very start of the block.
func (b *Block) Prepend(in *Instr) { b.link(in, nil, b.first) }

// Append puts an instruction at the end of the block.
func (b *Block) Append(in *Instr) {
	b.link(in, b.last, nil)
	if in.op != Phi {
		in.adoptRecords(&b.trailing)
	}
}

// InsertAtTop puts an instruction after the block's phis and its exception pad, and before its
// first debug records.
func (b *Block) InsertAtTop(in *Instr) {
	if next := b.FirstInsertionPoint(); next != nil {
		b.link(in, next.prev, next)
	} else {
		b.link(in, b.last, nil)
	}
}

// MoveBefore moves the instruction to just before another.
func (in *Instr) MoveBefore(next *Instr) {
	if in != next {
		in.unplace()
		in.InsertBefore(next)
	}
}

// MoveAfter moves the instruction to just after another.
func (in *Instr) MoveAfter(prev *Instr) {
	if in != prev {
		in.unplace()
		in.InsertAfter(prev)
	}
}

// Remove takes the instruction out of its block, to be inserted elsewhere.
func (in *Instr) Remove() {
	in.unplace()
	in.leave()
}

// Erase deletes the instruction, whether or not it is in a block. Whatever still uses it gets poison.
func (in *Instr) Erase() {
	if in.erased {
		return
	}
	if in.block != nil {
		in.Remove()
	}
	for i := range in.operands {
		in.operands[i].unlink()
	}
	for len(in.records) > 0 {
		in.records[0].Erase()
	}
	in.release()
	in.erased = true
	if in.typ != nil { // constructors take invalid IR, for the verifier to find
		in.typ.cx.liveInstrs--
	}
}

// ReplaceWith gives the instruction's uses to a value, and erases it.
func (in *Instr) ReplaceWith(v Value) {
	ReplaceAllUses(in, v)
	in.Erase()
}

// ReplaceWithNew puts a new instruction in this one's place, with its name, its uses and, unless
// it has one, its source location.
func (in *Instr) ReplaceWithNew(fresh *Instr) {
	fresh.InsertBefore(in)
	if fresh.loc == nil {
		fresh.loc = in.loc
	}
	if fresh.name == "" && !fresh.typ.IsVoid() {
		fresh.TakeName(in)
	}
	if fresh.typ == in.typ {
		ReplaceAllUses(in, fresh)
	}
	in.Erase()
}

// Splice moves the instructions from first to last of one block, with their debug records, to
// before an instruction of b, or to b's end if that is nil.
func (b *Block) Splice(first, last, before *Instr) {
	waiting := &b.trailing
	if before != nil {
		waiting = &before.records
	}
	for in, done := first, false; !done; {
		next := in.next
		done = in == last
		in.block.unlink(in)
		if before != nil {
			b.link(in, before.prev, before)
		} else {
			b.link(in, b.last, nil)
		}
		if in.op != Phi {
			in.adoptRecords(waiting)
		}
		in = next
	}
}

// ComesBefore reports whether the instruction is earlier than another of the same block.
func (in *Instr) ComesBefore(other *Instr) bool {
	if b := in.block; !b.ordered {
		order := uint32(0)
		for each := b.first; each != nil; each = each.next {
			order += orderGap
			each.order = order
		}
		b.ordered = true
	}
	return in.order < other.order
}

func (b *Block) link(in, prev, next *Instr) {
	if in.block != nil || in.erased {
		panic("ir: inserting an instruction that is in a block, or erased")
	}
	in.block, in.prev, in.next = b, prev, next
	low, high := uint32(0), uint32(0)
	if prev != nil {
		prev.next, low = in, prev.order
	} else {
		b.first = in
	}
	if next != nil {
		next.prev, high = in, next.order
	} else {
		b.last, high = in, low+2*orderGap
	}
	in.order = low + (high-low)/2
	b.ordered = b.ordered && low < in.order && in.order < high
	b.size++
	in.join(b.function)
	in.touch()
	in.touchEdges()
}

func (b *Block) unlink(in *Instr) {
	in.touch()
	in.touchEdges()
	if in.prev != nil {
		in.prev.next = in.next
	} else {
		b.first = in.next
	}
	if in.next != nil {
		in.next.prev = in.prev
	} else {
		b.last = in.prev
	}
	b.size--
	in.block, in.prev, in.next = nil, nil, nil
}

func (in *Instr) unplace() {
	if in.next != nil {
		in.next.adoptRecords(&in.records)
	} else if len(in.records) > 0 {
		for _, r := range in.records {
			r.next, r.block = nil, in.block
		}
		in.block.trailing, in.records = slices.Concat(in.records, in.block.trailing), nil
	}
	in.block.unlink(in)
}

// adoptRecords moves debug records in front of the instruction's own.
func (in *Instr) adoptRecords(records *[]*DebugRecord) {
	if len(*records) == 0 {
		return
	}
	for _, r := range *records {
		r.next, r.block = in, nil
	}
	in.records, *records = append(*records, in.records...), nil
}

// join gives the instruction an index and a unique name in a function, unless it has them there.
func (in *Instr) join(f *Function) {
	if f != in.home {
		in.leave()
		if f != nil {
			in.home, in.index = f, f.numInstrIndexes
			f.numInstrIndexes++
			f.names.add(&in.value, in)
			in.noteAssumption()
		}
	}
}

func (in *Instr) leave() {
	if in.home != nil {
		in.home.names.remove(&in.value)
		in.home = nil
	}
}
