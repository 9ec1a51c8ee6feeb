package ir

import (
	"iter"

	"github.com/optplay/optplay/ir/apint"
)

// Value is anything that can be an operand: an *Instr, *Arg, *Block, *Const, *Function,
// *GlobalVar, *Alias or *MetadataValue.
//
// Constants that mention no global are shared by everything, and do not track their uses.
type Value interface {
	Type() *Type
	Name() string
	ID() ID

	FirstUse() *Use
	Uses() iter.Seq[*Use]
	Users() iter.Seq[*Instr]
	HasUses() bool
	HasOneUse() bool
	NumUses() int

	core() *value
}

// value is the part that every Value has.
type value struct {
	typ  *Type
	name string
	uses *Use // newest first, which decides the order of much that passes do
	weak *Use // mentions in metadata and debug records, which keep nothing alive
	id   ID
	pos  int32
}

func (v *value) core() *value { return v }

// Type is the value's type.
func (v *value) Type() *Type { return v.typ }

// Name is the value's name without its sigil, or "" if it prints as a number.
func (v *value) Name() string { return v.name }

// ID identifies the value for as long as the module lives.
func (v *value) ID() ID { return v.id }

// Pos is the byte offset of the value's definition in the parsed text, or 0.
func (v *value) Pos() int { return int(v.pos) }

// SetPos records where the value was written.
func (v *value) SetPos(offset int) { v.pos = int32(offset) }

// FirstUse is the newest use, or nil.
func (v *value) FirstUse() *Use { return v.uses }

// HasUses reports whether anything uses the value. Debug records do not count.
func (v *value) HasUses() bool { return v.uses != nil }

// HasOneUse reports whether the value has exactly one use.
func (v *value) HasOneUse() bool { return v.uses != nil && v.uses.next == nil }

// NumUses counts the uses, one by one.
func (v *value) NumUses() int {
	n := 0
	for u := v.uses; u != nil; u = u.next {
		n++
	}
	return n
}

// Uses yields the uses, newest first. The loop may redirect the use that it is given, but must
// collect them first if it erases users, because one user can hold the next use too.
func (v *value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := v.uses; u != nil; {
			next := u.next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// Users yields the instruction behind each use, so some more than once. It leaves out the
// constants and globals that use a global; Uses has those.
func (v *value) Users() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for u := range v.Uses() {
			if in := u.Instr(); in != nil && !yield(in) {
				return
			}
		}
	}
}

// Use is one operand slot: an edge from a user to a value.
type Use struct {
	val   Value
	user  user
	next  *Use
	prev  **Use // what points at this use; nil if it is on no list
	index int32
	weak  bool
}

// user holds operands, and hears when one changes.
type user interface{ operandChanged(old Value) }

// Value is the operand.
func (u *Use) Value() Value { return u.val }

// User is the instruction, constant or global that holds the operand.
func (u *Use) User() Value {
	v, _ := u.user.(Value)
	return v
}

// Instr is the user, if that is an instruction.
func (u *Use) Instr() *Instr {
	in, _ := u.user.(*Instr)
	return in
}

// Index is the operand's position in its user.
func (u *Use) Index() int { return int(u.index) }

// Next is the next older use of the same value.
func (u *Use) Next() *Use { return u.next }

// Block is where an instruction reads the operand: for a phi, the block that the value comes from.
func (u *Use) Block() *Block {
	in := u.Instr()
	if in.op == Phi {
		return in.incoming[u.index]
	}
	return in.block
}

// Set redirects the use. The user must not be a constant, since those are interned.
func (u *Use) Set(v Value) {
	old := u.val
	spendOnOperand(v, operandText(old))
	u.unlink()
	u.attach(v)
	if v != old {
		u.user.operandChanged(old)
	}
}

// link fills a new slot.
func (u *Use) link(v Value) {
	spendOnOperand(v, 0)
	u.attach(v)
}

func (u *Use) attach(v Value) {
	u.val = v
	if c, ok := v.(*Const); v == nil || (ok && !c.mentionsGlobal) {
		return
	}
	head := &v.core().uses
	if u.weak {
		head = &v.core().weak
	}
	u.next, u.prev = *head, head
	if u.next != nil {
		u.next.prev = &u.next
	}
	*head = u
}

func (u *Use) unlink() {
	if u.prev != nil {
		*u.prev = u.next
		if u.next != nil {
			u.next.prev = u.prev
		}
	}
	u.val, u.next, u.prev = nil, nil, nil
}

// moveTo puts an empty slot in u's place, without changing the order of the value's uses.
func (u *Use) moveTo(slot *Use, index int) {
	*slot = *u
	slot.index = int32(index)
	if slot.prev != nil {
		*slot.prev = slot
		if slot.next != nil {
			slot.next.prev = &slot.next
		}
	}
	u.val, u.next, u.prev = nil, nil, nil
}

// ReplaceAllUses makes everything that uses old use replacement, debug records included. The uses
// arrive in reverse order, as they do in LLVM. The two must have one type. For a block, the phis
// of its successors are left to the caller.
func ReplaceAllUses(old, replacement Value) {
	if old == replacement {
		return
	}
	if old.Type() != replacement.Type() {
		panic("ir: a value is replaced by one of another type")
	}
	if observer := old.Type().cx.observer; observer != nil {
		observer.Replaced(old, replacement)
	}
	v := old.core()
	for v.weak != nil {
		v.weak.Set(replacement)
	}
	for v.uses != nil {
		if c, ok := v.uses.user.(*Const); ok {
			c.replaceOperand(old, replacement)
		} else {
			v.uses.Set(replacement)
		}
	}
}

// ReplaceUsesIf redirects those uses of old by instructions that satisfy a predicate.
func ReplaceUsesIf(old, replacement Value, should func(*Use) bool) {
	for u := range old.core().Uses() {
		if u.Instr() != nil && should(u) {
			u.Set(replacement)
		}
	}
}

// ReorderUses relinks the uses of v in the given order, which must hold each of them once.
func ReorderUses(v Value, order []*Use) {
	for i := len(order) - 1; i >= 0; i-- {
		order[i].unlink()
		order[i].link(v)
	}
}

// release lets go of a value that is being deleted: what still uses it gets poison.
func (v *value) release() {
	for v.weak != nil {
		if _, inNode := v.weak.user.(*ValueMD); inNode {
			v.weak.Set(nil)
		} else {
			v.weak.Set(Poison(v.typ))
		}
	}
	for v.uses != nil {
		if c, ok := v.uses.user.(*Const); ok {
			c.replaceOperand(v.uses.val, Poison(v.typ))
		} else {
			v.uses.Set(Poison(v.typ))
		}
	}
}

// AsInstr returns v if it is an instruction, or nil.
func AsInstr(v Value) *Instr {
	in, _ := v.(*Instr)
	return in
}

// AsOp returns v if it is an instruction with this opcode, or nil.
func AsOp(v Value, op Opcode) *Instr {
	if in, ok := v.(*Instr); ok && in.op == op {
		return in
	}
	return nil
}

// WithConstant takes apart "x op k", where k is an integer or a vector that repeats one.
func WithConstant(v Value, op Opcode) (x Value, k apint.Int, ok bool) {
	in := AsOp(v, op)
	if in == nil {
		return nil, k, false
	}
	k, ok = AsIntOrSplat(in.Operand(1))
	return in.Operand(0), k, ok
}

// StripPointerCasts looks through bitcasts, address space casts and GEPs whose indices are all zero.
func StripPointerCasts(v Value) Value {
	// Unreachable code may define a value by itself, so the walk is bounded.
	for range 1000 {
		op := AsOperator(v)
		if op == nil || !v.Type().IsPointer() {
			break
		}
		isCast := op.Op() == BitCast || op.Op() == AddrSpaceCast
		if !(isCast || op.Op() == GetElementPtr && HasAllZeroIndices(op)) || !op.Operand(0).Type().IsPointer() {
			break
		}
		v = op.Operand(0)
	}
	return v
}
