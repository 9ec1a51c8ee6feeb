package ir

import "iter"

// Block is a basic block: phis, other instructions, and one terminator. Its uses are exactly the
// edges that lead to it.
type Block struct {
	value
	function    *Function
	prev, next  *Block
	first, last *Instr
	trailing    []*DebugRecord // those that wait for a new terminator
	address     *Const
	epoch       Epoch
	index, size int32
	phiEntry    int32 // where it was last seen in a long phi; only a guess
	ordered     bool
	erased      bool
}

// NewBlock returns an empty block that is in no function yet.
func (cx *Context) NewBlock(name string) *Block {
	b := new(Block)
	b.typ, b.name, b.id, b.index = cx.Basic(LabelType), name, cx.newID(blockBytes), -1
	return b
}

// NewBlock adds an empty block before another, or at the function's end if that is nil.
func (f *Function) NewBlock(name string, before *Block) *Block {
	b := f.typ.cx.NewBlock(name)
	f.InsertBlock(b, before)
	return b
}

// InsertBlock puts a block before another, or at the function's end if that is nil. The block may
// come from anywhere, this function included.
func (f *Function) InsertBlock(b, before *Block) {
	if b == before {
		return
	}
	from, entry := b.function, f.first
	if from != nil {
		b.unlinkFromFunction()
	}
	b.next, b.prev = before, f.last
	if before != nil {
		b.prev, before.prev = before.prev, b
	} else {
		f.last = b
	}
	if b.prev != nil {
		b.prev.next = b
	} else {
		f.first = b
	}
	f.numBlocks++
	if from != f {
		b.changeFunction(f)
	}
	b.touch()
	if from != f || entry != f.first {
		b.touchCFG()
	}
	if entry == nil {
		f.global.touch()
	}
}

// MoveAfter moves the block to just after another.
func (b *Block) MoveAfter(prev *Block) { prev.function.InsertBlock(b, prev.next) }

func (b *Block) unlinkFromFunction() {
	f := b.function
	if b.prev != nil {
		b.prev.next = b.next
	} else {
		f.first = b.next
	}
	if b.next != nil {
		b.next.prev = b.prev
	} else {
		f.last = b.prev
	}
	b.prev, b.next = nil, nil
	f.numBlocks--
}

func (b *Block) changeFunction(f *Function) {
	if b.function != nil {
		b.touchCFG()
		b.function.names.remove(&b.value)
	}
	b.function = f
	for in := b.first; in != nil; in = in.next {
		in.join(f)
	}
	if f != nil {
		b.index = f.numBlockIndexes
		f.numBlockIndexes++
		f.names.add(&b.value, b)
	}
}

// Erase deletes the block and its instructions. The caller must see to the edges that lead to it
// and to the phis of its successors.
func (b *Block) Erase() {
	for b.last != nil {
		b.last.Erase()
	}
	for len(b.trailing) > 0 {
		b.trailing[0].Erase()
	}
	if address := b.address; address != nil {
		// Any address but null will do, since nothing can jump there now.
		ReplaceAllUses(address, ConstExpr(IntToPtr, address.typ, 0, ConstInt(b.typ.cx.Int(32), 1)))
		address.destroy()
	}
	if b.function != nil {
		b.unlinkFromFunction()
		b.changeFunction(nil)
	}
	b.erased = true
}

func (b *Block) touch() {
	if b.function != nil {
		b.epoch = b.function.touch()
	}
}

func (b *Block) touchCFG() {
	if b.function != nil {
		b.function.cfgEpoch = b.function.touch()
	}
}

// Epoch is the time of the last change to the block's instructions. Its text also depends on its
// predecessors, and on the names and numbers of its operands.
func (b *Block) Epoch() Epoch { return b.epoch }

// Function is the function that holds the block, or nil.
func (b *Block) Function() *Function { return b.function }

// Index is a small number, unique in the function, for side tables: see [BlockMap].
func (b *Block) Index() int { return int(b.index) }

// IsErased reports whether Erase was called, so that a worklist can skip the block.
func (b *Block) IsErased() bool { return b.erased }

// IsEntry reports whether the function starts with this block.
func (b *Block) IsEntry() bool { return b.function != nil && b.function.first == b }

// Prev is the block written before this one, or nil.
func (b *Block) Prev() *Block { return b.prev }

// Next is the block written after this one, or nil.
func (b *Block) Next() *Block { return b.next }

// First is the block's first instruction, or nil.
func (b *Block) First() *Instr { return b.first }

// Last is the block's last instruction, or nil.
func (b *Block) Last() *Instr { return b.last }

// Len counts the block's instructions.
func (b *Block) Len() int { return int(b.size) }

// Address is the block's blockaddress constant, or nil if nothing took its address.
func (b *Block) Address() *Const { return b.address }

// Terminator is the instruction that ends the block, or nil while it has none.
func (b *Block) Terminator() *Instr {
	if b.last != nil && b.last.IsTerminator() {
		return b.last
	}
	return nil
}

// FirstNonPhi is the first instruction after the phis.
func (b *Block) FirstNonPhi() *Instr {
	in := b.first
	for in != nil && in.op == Phi {
		in = in.next
	}
	return in
}

// FirstInsertionPoint is the first instruction before which an ordinary one may stand. It is nil
// in a block that holds a catchswitch.
func (b *Block) FirstInsertionPoint() *Instr {
	in := b.FirstNonPhi()
	if in != nil && in.op.IsEHPad() {
		return in.next
	}
	return in
}

// HasPhis reports whether the block starts with a phi.
func (b *Block) HasPhis() bool { return b.first != nil && b.first.op == Phi }

// IsEHPad reports whether exceptions unwind to this block.
func (b *Block) IsEHPad() bool {
	in := b.FirstNonPhi()
	return in != nil && in.op.IsEHPad()
}

// Instrs yields the instructions in order. The loop may move or erase the one that it is given,
// and erase later ones. It does not meet those inserted just after the one that it is given.
func (b *Block) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := b.first; in != nil; {
			prev, next := in.prev, in.next
			if !yield(in) {
				return
			}
			if next != nil && next.block != b {
				next = b.resumeAfter(in, prev)
			}
			in = next
		}
	}
}

// resumeAfter finds where a walk goes on once the instruction that it would visit next is gone.
func (b *Block) resumeAfter(current, prev *Instr) *Instr {
	switch {
	case current.block == b:
		return current.next
	case prev != nil && prev.block == b:
		return prev.next
	}
	return b.first
}

// Backward yields the instructions from last to first. The loop may move or erase the one that it
// is given, but no earlier one.
func (b *Block) Backward() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := b.last; in != nil; {
			prev := in.prev
			if !yield(in) {
				return
			}
			in = prev
		}
	}
}

// Phis yields the block's phis, under the rules of Instrs.
func (b *Block) Phis() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := range b.Instrs() {
			if in.op != Phi || !yield(in) {
				return
			}
		}
	}
}

// NumSuccs counts the edges that leave the block.
func (b *Block) NumSuccs() int {
	if b.last == nil {
		return 0
	}
	return b.last.NumSuccs()
}

// Succ is the block that one edge leads to.
func (b *Block) Succ(i int) *Block { return b.last.Succ(i) }

// Succs yields the block that each edge leads to.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i := 0; i < b.NumSuccs() && yield(b.last.Succ(i)); i++ {
		}
	}
}

// Preds yields the block that each edge comes from, newest edge first. Collect them before
// changing edges.
func (b *Block) Preds() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for u := b.uses; u != nil; u = u.next {
			if from := u.user.(*Instr).block; from != nil && !yield(from) {
				return
			}
		}
	}
}

// NumPreds counts the edges that lead to the block.
func (b *Block) NumPreds() int {
	n := 0
	for range b.Preds() {
		n++
	}
	return n
}

// SinglePred is the source of the block's only incoming edge, or nil.
func (b *Block) SinglePred() *Block { return sole(b.Preds(), false) }

// UniquePred is the block that all incoming edges come from, or nil.
func (b *Block) UniquePred() *Block { return sole(b.Preds(), true) }

// SingleSucc is the target of the block's only outgoing edge, or nil.
func (b *Block) SingleSucc() *Block { return sole(b.Succs(), false) }

// UniqueSucc is the block that all outgoing edges lead to, or nil.
func (b *Block) UniqueSucc() *Block { return sole(b.Succs(), true) }

func sole(blocks iter.Seq[*Block], mayRepeat bool) *Block {
	var found *Block
	for b := range blocks {
		if found != nil && (found != b || !mayRepeat) {
			return nil
		}
		found = b
	}
	return found
}

// ReplacePhiPred makes the block's phis name one predecessor in place of another.
func (b *Block) ReplacePhiPred(old, replacement *Block) {
	for phi := range b.Phis() {
		for i, from := range phi.incoming {
			if from == old {
				phi.SetIncomingBlock(i, replacement)
			}
		}
	}
}
