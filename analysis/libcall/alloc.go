// Calls that allocate and free memory. C's and Rust's say so in their allockind attribute; C++'s
// operators and strdup are known by name.

package libcall

import (
	"math"
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
)

// The bits of the allockind attribute.
const (
	kindAlloc = 1 << iota
	kindRealloc
	kindFree
	kindUninitialized
	kindZeroed
)

func kindOf(call *ir.Instr) uint64 {
	if !call.IsCall() {
		return 0
	}
	if attr, ok := call.FnAttr(ir.AttrAllocKind); ok {
		return attr.Int
	}
	name := Name(call)
	switch op, ok := parseOperator(name); {
	case ok && op.isNew:
		return kindAlloc | kindUninitialized
	case ok:
		return kindFree
	case name == "strdup" || name == "strndup":
		return kindAlloc
	}
	return 0
}

// IsRemovableAllocation reports whether an instruction allocates, and may be left out if the memory is not
// needed. If it stays, it does all that its attributes allow: strdup reads a string, and an allocator may keep count.
func IsRemovableAllocation(call *ir.Instr) bool { return kindOf(call)&kindAlloc != 0 }

// IsLibraryNew reports whether an instruction calls C++'s own operator new, which touches no memory that the
// program can see. A replacement that the module defines may touch any.
func IsLibraryNew(call *ir.Instr) bool {
	op, ok := parseOperator(Name(call))
	return ok && op.isNew && call.CalledFunction().IsDeclaration()
}

// Family names the allocator that a call allocates from or frees to, or is "".
func Family(call *ir.Instr) string {
	if kindOf(call) == 0 {
		return ""
	}
	name := Name(call)
	if op, ok := parseOperator(name); ok {
		return op.family
	}
	if name == "strdup" || name == "strndup" {
		return "malloc"
	}
	family, ok := call.Attrs().Fn.Lookup("alloc-family")
	if callee := call.CalledFunction(); !ok && callee != nil {
		family, _ = callee.Attrs().Fn.Lookup("alloc-family")
	}
	return family
}

// Freed is the pointer that an instruction does nothing but free, or nil.
func Freed(call *ir.Instr) ir.Value {
	if kindOf(call)&kindFree == 0 {
		return nil
	}
	name := Name(call)
	if _, isOperator := parseOperator(name); isOperator || name == "free" {
		return call.Operand(0)
	}
	return argumentWith(call, ir.AttrAllocPtr)
}

func argumentWith(call *ir.Instr, kind ir.AttrKind) ir.Value {
	for i := range call.NumArgs() {
		if call.HasArgAttr(i, kind) {
			return call.Operand(i)
		}
	}
	return nil
}

// InitialValue is what a load of type t finds in the new memory of an alloca or an allocation:
// undef or zero. It is nil if that is not known.
func InitialValue(in *ir.Instr, t *ir.Type) ir.Constant {
	switch kind := kindOf(in); {
	case in.Op() == ir.Alloca, kind&kindAlloc != 0 && kind&kindUninitialized != 0:
		return ir.Undef(t)
	case kind&kindAlloc != 0 && kind&kindZeroed != 0:
		return ir.Zero(t)
	}
	return nil
}

// sizeArguments returns the arguments whose product is the size of a call's new object. Either may be nil.
func sizeArguments(call *ir.Instr) (size, count ir.Value) {
	if attr, ok := call.FnAttr(ir.AttrAllocSize); ok {
		if i := uint32(attr.Int); i != math.MaxUint32 && int(i) < call.NumArgs() {
			count = call.Operand(int(i))
		}
		if i := int(attr.Int >> 32); i < call.NumArgs() {
			size = call.Operand(i)
		}
	} else if op, ok := parseOperator(Name(call)); ok && op.isNew {
		size = call.Operand(0)
	}
	return size, count
}

// AllocationSize is the number of bytes that a call allocates, if that is a constant.
func AllocationSize(call *ir.Instr) (uint64, bool) {
	if !call.IsCall() {
		return 0, false
	}
	if Name(call) == "strdup" {
		if source, ok := call.Operand(0).(ir.Constant); ok {
			text, ok := fold.CString(source)
			return uint64(len(text)) + 1, ok
		}
	}
	size, count := sizeArguments(call)
	n, ok := ir.AsInt(size)
	if !ok || !n.IsUint64() {
		return 0, false
	}
	if count == nil {
		return n.Uint64(), true
	}
	times, ok := ir.AsInt(count)
	if !ok || !times.IsUint64() {
		return 0, false
	}
	overflow, product := bits.Mul64(n.Uint64(), times.Uint64())
	return product, overflow == 0
}
