package ir

import "slices"

// The constructors return an instruction that is in no block yet. It already uses its operands, so
// one that turns out not to be needed must be erased. They do not check types: the verifier does.

func (cx *Context) newInstr(op Opcode, t *Type, numOperands int) *Instr {
	id := cx.newID(instrBytes + operandBytes*int64(numOperands) + t.TextSize())
	in := allocateInstr(numOperands)
	cx.liveInstrs++
	in.op, in.typ, in.id, in.index = op, t, id, -1
	for i := range in.operands {
		in.operands[i].user, in.operands[i].index = in, int32(i)
	}
	return in
}

// withOperands is an instruction and the array of its operands in one allocation. Instructions do not
// share allocations, since most are erased, and one that stayed would keep all its neighbours in memory.
type withOperands[Array any] struct {
	instr Instr
	slots Array
}

func allocateInstr(numOperands int) *Instr {
	switch numOperands {
	case 1:
		w := new(withOperands[[1]Use])
		w.instr.operands = w.slots[:]
		return &w.instr
	case 2:
		w := new(withOperands[[2]Use])
		w.instr.operands = w.slots[:]
		return &w.instr
	case 3:
		w := new(withOperands[[3]Use])
		w.instr.operands = w.slots[:]
		return &w.instr
	}
	return &Instr{operands: make([]Use, numOperands)}
}

// NewInstr returns any instruction, given the type of its result and its operands in the order
// that [Opcode] lists. The common ones have constructors of their own.
func NewInstr(op Opcode, t *Type, operands ...Value) *Instr {
	in := t.cx.newInstr(op, t, len(operands))
	for i, operand := range operands {
		in.operands[i].link(operand)
	}
	return in
}

// NewBinary returns x op y.
func NewBinary(op Opcode, x, y Value) *Instr { return NewInstr(op, x.Type(), x, y) }

// NewUnary returns an fneg or a freeze.
func NewUnary(op Opcode, x Value) *Instr { return NewInstr(op, x.Type(), x) }

// NewCast returns a conversion of x.
func NewCast(op Opcode, x Value, to *Type) *Instr { return NewInstr(op, to, x) }

// NewCompare returns an icmp or an fcmp, as the predicate requires.
func NewCompare(p Predicate, x, y Value) *Instr {
	in := NewInstr(p.Op(), CompareType(x.Type()), x, y)
	in.pred = p
	return in
}

// CompareType is the type of a comparison of two values of type t: i1, or a vector of it.
func CompareType(t *Type) *Type { return t.WithScalar(t.cx.Int(1)) }

// NewSelect returns condition ? x : y.
func NewSelect(condition, x, y Value) *Instr { return NewInstr(Select, x.Type(), condition, x, y) }

// NewAlloca returns an alloca of one t, in the stack's address space, with t's preferred alignment.
func NewAlloca(t *Type) *Instr {
	return NewArrayAlloca(t, ConstInt(t.cx.Int(32), 1), t.cx.layout.allocaSpace)
}

// NewArrayAlloca returns an alloca of count elements, with t's preferred alignment.
func NewArrayAlloca(t *Type, count Value, addrSpace int) *Instr {
	in := NewInstr(Alloca, t.cx.Pointer(addrSpace), count)
	in.elemType = t
	in.SetAlign(t.PreferredAlign())
	return in
}

// NewLoad returns a load.
func NewLoad(t *Type, address Value, align uint64) *Instr {
	in := NewInstr(Load, t, address)
	in.SetAlign(align)
	return in
}

// NewStore returns a store.
func NewStore(v, address Value, align uint64) *Instr {
	in := NewInstr(Store, v.Type().cx.Void(), v, address)
	in.SetAlign(align)
	return in
}

// NewGEP returns a getelementptr.
func NewGEP(elemType *Type, base Value, indices ...Value) *Instr {
	in := elemType.cx.newInstr(GetElementPtr, gepType(base.Type(), indices), 1+len(indices))
	in.elemType = elemType
	elemType.cx.Spend(elemType.TextSize())
	in.operands[0].link(base)
	for i, index := range indices {
		in.operands[1+i].link(index)
	}
	return in
}

// NewPhi returns a phi with no entries, and room for as many as are expected.
func NewPhi(t *Type, expected int) *Instr {
	in := t.cx.newInstr(Phi, t, expected)
	in.operands, in.incoming = in.operands[:0], make([]*Block, 0, expected)
	return in
}

// NewExtractValue returns a member of a struct or an array.
func NewExtractValue(aggregate Value, indices ...int) *Instr {
	return withIndices(NewInstr(ExtractValue, MemberType(aggregate.Type(), indices), aggregate), indices)
}

// NewInsertValue returns a struct or an array with one member replaced.
func NewInsertValue(aggregate, member Value, indices ...int) *Instr {
	return withIndices(NewInstr(InsertValue, aggregate.Type(), aggregate, member), indices)
}

// NewExtractElement returns an element of a vector.
func NewExtractElement(vector, index Value) *Instr {
	return NewInstr(ExtractElement, vector.Type().elem, vector, index)
}

// NewInsertElement returns a vector with one element replaced.
func NewInsertElement(vector, element, index Value) *Instr {
	return NewInstr(InsertElement, vector.Type(), vector, element, index)
}

// NewShuffle returns a shufflevector. In the mask, -1 is poison.
func NewShuffle(x, y Value, mask []int) *Instr {
	return withIndices(NewInstr(ShuffleVector, VectorOf(len(mask), x.Type().elem, x.Type().scalable), x, y), mask)
}

func withIndices(in *Instr, indices []int) *Instr {
	in.Operand(0).Type().cx.Spend(elementBytes * int64(len(indices)))
	in.extra = &instrDetails{indices: slices.Clone(indices)}
	return in
}

// NewBr returns an unconditional branch.
func NewBr(target *Block) *Instr { return NewInstr(Br, target.typ.cx.Void(), target) }

// NewCondBr returns a conditional branch.
func NewCondBr(condition Value, ifTrue, ifFalse *Block) *Instr {
	return NewInstr(Br, ifTrue.typ.cx.Void(), condition, ifFalse, ifTrue)
}

// NewSwitch returns a switch with no cases yet.
func NewSwitch(v Value, defaultTarget *Block) *Instr {
	return NewInstr(Switch, v.Type().cx.Void(), v, defaultTarget)
}

// NewRet returns a ret of v, or ret void if v is nil.
func NewRet(cx *Context, v Value) *Instr {
	if v == nil {
		return NewInstr(Ret, cx.Void())
	}
	return NewInstr(Ret, cx.Void(), v)
}

// NewUnreachable returns an unreachable.
func NewUnreachable(cx *Context) *Instr { return NewInstr(Unreachable, cx.Void()) }
