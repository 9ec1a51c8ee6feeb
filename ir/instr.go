package ir

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/optplay/optplay/ir/intrinsic"
)

// Instr is an instruction of any opcode. [Opcode] lists the order of each one's operands.
type Instr struct {
	value
	block      *Block
	prev, next *Instr
	home       *Function // where its name and index are registered
	operands   []Use
	elemType   *Type
	incoming   []*Block // of a phi: one for each operand
	extra      *instrDetails

	loc         *MDNode
	attachments []Attachment // by increasing kind
	records     []*DebugRecord

	flags    Flags
	index    int32
	order    uint32 // increases along the block while its ordered field is set
	op       Opcode
	pred     Predicate
	alignLog uint8
	erased   bool
}

// instrDetails holds what most instructions lack.
type instrDetails struct {
	atomic  Atomic
	indices []int
	conv    CallConv
	attrs   Attrs
	bundles []bundleSpan
	targets int // of a call: how many blocks stand before the callee
}

var noDetails instrDetails

func (in *Instr) details() *instrDetails {
	if in.extra == nil {
		return &noDetails
	}
	return in.extra
}

func (in *Instr) editDetails() *instrDetails {
	if in.extra == nil {
		in.extra = new(instrDetails)
	}
	in.touch()
	return in.extra
}

func (in *Instr) touch() {
	if in.block != nil {
		in.block.touch()
	}
}

func (in *Instr) operandChanged(old Value) {
	if _, isEdge := old.(*Block); isEdge {
		in.touchEdges()
	}
	in.touch()
	in.noteAssumption()
}

// noteAssumption goes by the callee's name alone: one that is declared further down does not have its type yet.
func (in *Instr) noteAssumption() {
	if !in.op.IsCall() || in.home == nil || len(in.operands) == 0 {
		return
	}
	if callee, ok := in.Callee().(*Function); ok && callee.intrinsic == intrinsic.Assume {
		in.home.mayAssume = true
	}
}

// touchEdges notes a change to the control-flow graph, if the instruction is a part of it.
func (in *Instr) touchEdges() {
	if in.block != nil && in.op.IsTerminator() {
		in.block.touchCFG()
	}
}

// Op is the instruction's opcode.
func (in *Instr) Op() Opcode { return in.op }

// Block is the block that holds the instruction, or nil.
func (in *Instr) Block() *Block { return in.block }

// Function is the function that holds the instruction, or nil.
func (in *Instr) Function() *Function {
	if in.block == nil {
		return nil
	}
	return in.block.function
}

// Prev is the instruction before this one in its block, or nil.
func (in *Instr) Prev() *Instr { return in.prev }

// Next is the instruction after this one in its block, or nil.
func (in *Instr) Next() *Instr { return in.next }

// Index is a small number, unique in the function, for side tables: see [InstrMap].
func (in *Instr) Index() int { return int(in.index) }

// IsErased reports whether Erase was called, so that a worklist can skip the instruction.
func (in *Instr) IsErased() bool { return in.erased }

// IsTerminator reports whether the instruction ends its block.
func (in *Instr) IsTerminator() bool { return in.op.IsTerminator() }

// NumOperands counts the operands.
func (in *Instr) NumOperands() int { return len(in.operands) }

// Operand is one of the operands.
func (in *Instr) Operand(i int) Value { return in.operands[i].val }

// OperandUse is the slot of one operand. Adding or removing operands moves the slots.
func (in *Instr) OperandUse(i int) *Use { return &in.operands[i] }

// Operands yields each operand with its number.
func (in *Instr) Operands() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := 0; i < len(in.operands) && yield(i, in.operands[i].val); i++ {
		}
	}
}

// OperandValues returns the operands in a new slice.
func (in *Instr) OperandValues() []Value { return valuesOf(in.operands) }

func valuesOf(uses []Use) []Value {
	values := make([]Value, len(uses))
	for i := range uses {
		values[i] = uses[i].val
	}
	return values
}

// SetOperand changes one operand.
func (in *Instr) SetOperand(i int, v Value) { in.operands[i].Set(v) }

// ReplaceOperand changes every operand that is old.
func (in *Instr) ReplaceOperand(old, replacement Value) {
	for i := range in.operands {
		if in.operands[i].val == old {
			in.operands[i].Set(replacement)
		}
	}
}

// SwapOperands exchanges the first two operands. A comparison keeps its meaning.
func (in *Instr) SwapOperands() {
	if in.op.IsCompare() {
		in.pred = in.pred.Swapped()
	}
	in.swapSlots(0, 1)
}

func (in *Instr) swapSlots(i, j int) {
	var spare Use
	in.operands[i].moveTo(&spare, 0)
	in.operands[j].moveTo(&in.operands[i], i)
	spare.moveTo(&in.operands[j], j)
	in.touch()
}

// AddOperand appends a target to an indirectbr, a handler to a catchswitch or a clause to a landingpad.
func (in *Instr) AddOperand(v Value) {
	n := len(in.operands)
	if n == cap(in.operands) {
		in.typ.cx.Spend(operandBytes * int64(max(n, 2)))
		grown := make([]Use, max(2*n, 2))
		for i := range in.operands {
			in.operands[i].moveTo(&grown[i], i)
		}
		in.operands = grown
	}
	in.operands = in.operands[:n+1]
	in.operands[n] = Use{user: in, index: int32(n)}
	in.operands[n].link(v)
	in.touch()
	in.touchEdges()
}

// RemoveOperand undoes AddOperand for any one operand. Those after it move up.
func (in *Instr) RemoveOperand(i int) {
	in.operands[i].unlink()
	for ; i+1 < len(in.operands); i++ {
		in.operands[i+1].moveTo(&in.operands[i], i)
	}
	in.operands = in.operands[:i]
	in.touch()
	in.touchEdges()
}

// Flags are the instruction's flags.
func (in *Instr) Flags() Flags { return in.flags }

// Has reports whether the instruction has all the given flags.
func (in *Instr) Has(flags Flags) bool { return in.flags.Has(flags) }

// AllowedFlags are the flags that this instruction can carry.
func (in *Instr) AllowedFlags() Flags {
	if (in.op == Phi || in.op == Select || in.op == Call) && !holdsFloats(in.typ) {
		return in.op.AllowedFlags() &^ FastMath
	}
	return in.op.AllowedFlags()
}

func holdsFloats(t *Type) bool {
	if t.IsStruct() {
		mixed := slices.ContainsFunc(t.members, func(field *Type) bool { return field != t.members[0] })
		return !t.identified && !mixed && len(t.members) > 0 && t.members[0].Scalar().IsFloat()
	}
	for t.IsArray() {
		t = t.elem
	}
	return t.Scalar().IsFloat()
}

// SetFlags replaces the flags, leaving out those that the instruction cannot carry.
func (in *Instr) SetFlags(flags Flags) {
	if flags = flags.normalized() & in.AllowedFlags(); flags != in.flags {
		if in.flags&^flags != 0 {
			in.noteWeakening()
		}
		in.flags = flags
		in.touch()
	}
}

// AddFlags sets more flags, and returns the instruction.
func (in *Instr) AddFlags(flags Flags) *Instr {
	in.SetFlags(in.flags | flags)
	return in
}

// DropFlags clears flags.
func (in *Instr) DropFlags(flags Flags) {
	if flags.Has(NUSW) {
		flags |= InBounds
	}
	in.SetFlags(in.flags &^ flags)
}

// Predicate is what a comparison asks.
func (in *Instr) Predicate() Predicate { return in.pred }

// SetPredicate changes what a comparison asks.
func (in *Instr) SetPredicate(p Predicate) {
	if p != in.pred {
		in.pred = p
		in.touch()
	}
}

// ElemType is the type that an alloca allocates or a getelementptr indexes, or a call's function type.
func (in *Instr) ElemType() *Type { return in.elemType }

// SetElemType changes ElemType.
func (in *Instr) SetElemType(t *Type) {
	in.elemType = t
	in.touch()
}

// Align is the alignment in bytes of an alloca or of a memory access.
func (in *Instr) Align() uint64 { return 1 << in.alignLog }

// SetAlign sets the alignment, a power of two.
func (in *Instr) SetAlign(align uint64) {
	if align < in.Align() {
		in.noteWeakening()
	}
	if align != in.Align() {
		in.alignLog = uint8(bits.TrailingZeros64(align))
		in.touch()
	}
}

// Indices are the path of an extractvalue or insertvalue, or the mask of a shufflevector, in
// which -1 is poison.
func (in *Instr) Indices() []int { return in.details().indices }

// Address is the pointer that a load, store, cmpxchg, atomicrmw or va_arg accesses; else nil.
func (in *Instr) Address() Value {
	switch in.op {
	case Store:
		return in.Operand(1)
	case Load, CmpXchg, AtomicRMW, VAArg:
		return in.Operand(0)
	}
	return nil
}

// AccessType is the type that a load, store, cmpxchg or atomicrmw moves to or from memory.
func (in *Instr) AccessType() *Type {
	switch in.op {
	case Store:
		return in.Operand(0).Type()
	case CmpXchg:
		return in.Operand(1).Type()
	}
	return in.typ
}

// AllocatedSize is the size in bytes of an alloca, if that is a constant.
func (in *Instr) AllocatedSize() (uint64, bool) {
	count, ok := AsInt(in.Operand(0))
	if !ok || !count.IsUint64() || in.elemType.IsScalable() {
		return 0, false
	}
	overflow, size := bits.Mul64(count.Uint64(), in.elemType.AllocSize())
	return size, overflow == 0
}

// IsStaticAlloca reports whether the instruction is an alloca of constant count in the entry block.
func (in *Instr) IsStaticAlloca() bool {
	return in.op == Alloca && isKind(in.Operand(0), IntConst) && in.block.IsEntry() && !in.Has(InAlloca)
}

// Clone returns a copy with the same operands, flags and metadata, but no name, block or debug records.
func (in *Instr) Clone() *Instr {
	in.typ.cx.Spend(in.detailText())
	clone := in.typ.cx.newInstr(in.op, in.typ, len(in.operands))
	for i := range in.operands {
		clone.operands[i].link(in.operands[i].val)
	}
	clone.flags, clone.pred, clone.alignLog, clone.elemType = in.flags, in.pred, in.alignLog, in.elemType
	clone.incoming, clone.loc, clone.attachments, clone.pos = slices.Clone(in.incoming), in.loc, in.attachments, in.pos
	if in.extra != nil {
		details := *in.extra
		clone.extra = &details
	}
	if observer := in.typ.cx.observer; observer != nil {
		observer.Cloned(in, clone)
	}
	return clone
}

// SameOperation reports whether two instructions would do the same given the same operands.
// It ignores optional flags, metadata and alignment, which whoever merges the two must reconcile.
func (in *Instr) SameOperation(other *Instr) bool {
	if in.op != other.op || in.typ != other.typ || in.pred != other.pred || in.elemType != other.elemType ||
		(in.flags^other.flags)&^OptionalFlags != 0 || len(in.operands) != len(other.operands) {
		return false
	}
	for i := range in.operands {
		if in.Operand(i).Type() != other.Operand(i).Type() {
			return false
		}
	}
	a, b := in.details(), other.details()
	return a == b || a.atomic == b.atomic && a.conv == b.conv && slices.Equal(a.indices, b.indices) &&
		slices.Equal(a.bundles, b.bundles) && a.attrs.Equal(b.attrs)
}

// SameComputation reports whether two instructions are the same operation on the same operands.
func (in *Instr) SameComputation(other *Instr) bool {
	if !in.SameOperation(other) {
		return false
	}
	for i := range in.operands {
		if in.Operand(i) != other.Operand(i) {
			return false
		}
	}
	return slices.Equal(in.incoming, other.incoming)
}
