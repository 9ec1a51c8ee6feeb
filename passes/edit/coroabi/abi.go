// Package coroabi holds what the coroutine passes agree on: how a frame starts, and how the intrinsics refer to each other.
//
// A handle points at a frame. The frame starts with the address of the resume function, which is null once the
// coroutine is done, and that of the destroy function. The promise follows, as soon as its alignment allows.
package coroabi

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Part is one of the functions that a coroutine is split into. It indexes the table that llvm.coro.id points at.
type Part int

// The parts. The first two also index the frame.
const (
	Resume  Part = iota
	Destroy      // runs the destructors and frees the frame
	Cleanup      // is Destroy for a frame that was not allocated
	NumParts
)

// The arguments of llvm.coro.id.
const (
	IDAlign     = iota // what the allocator guarantees, or 0 for twice the size of a pointer
	IDPromise          // its alloca, or null
	IDCoroutine        // the function that the id was written in
	IDParts            // the table of parts, or null before the split
)

// What llvm.coro.suspend returns.
const (
	Suspended = -1
	Resumed   = 0
	Destroyed = 1
)

// HeaderSize is the size of the two function addresses.
func HeaderSize(cx *ir.Context) uint64 { return 2 * cx.Pointer(0).AllocSize() }

// PromiseOffset is the distance from a handle to a promise of some alignment.
func PromiseOffset(cx *ir.Context, align uint64) uint64 {
	return ir.AlignUp(HeaderSize(cx), max(align, 1))
}

// Offset returns a pointer moved by some bytes, within its object.
func Offset(b edit.Builder, pointer ir.Value, bytes int64, name string) ir.Value {
	if bytes == 0 {
		return pointer
	}
	return b.PtrAdd(pointer, ir.ConstInt(pointer.Type().IndexType(), bytes), ir.InBounds|ir.NUSW, name)
}

// LoadPart reads the address of the resume or the destroy function from a frame.
func LoadPart(b edit.Builder, handle ir.Value, part Part) *ir.Instr {
	pointer := handle.Type().Context().Pointer(0)
	return b.Add(ir.NewLoad(pointer, Offset(b, handle, int64(part)*int64(pointer.AllocSize()), ""), pointer.Align()), "")
}

// AskPart is LoadPart in the form that coro-elide can see through.
func AskPart(b edit.Builder, handle ir.Value, part Part) *ir.Instr {
	index := ir.ConstInt(handle.Type().Context().Int(8), int64(part))
	return b.Intrinsic(intrinsic.CoroSubfnAddr, nil, []ir.Value{handle, index}, "")
}

// PartType is the type of every part: it takes the frame.
func PartType(cx *ir.Context) *ir.Type {
	return ir.FunctionOf(cx.Void(), []*ir.Type{cx.Pointer(0)}, false)
}

// LowerPromise replaces llvm.coro.promise, which goes from a handle to its promise or back, by arithmetic.
func LowerPromise(call *ir.Instr) {
	offset := int64(PromiseOffset(call.Type().Context(), Number(call, 1)))
	if ir.IsOne(call.Operand(2)) {
		offset = -offset
	}
	name := call.Name()
	call.SetName("")
	call.ReplaceWith(Offset(edit.Before(call), call.Operand(0), offset, name))
}

// Number is an argument that is a constant integer, or 0.
func Number(call *ir.Instr, i int) uint64 {
	n, ok := ir.AsInt(call.Operand(i))
	if !ok {
		return 0
	}
	return n.Uint64()
}

// IsUnsplit reports whether an instruction is the llvm.coro.id of a coroutine that is still in one piece. The id of
// a coroutine that has been split, and may since have been inlined, is not.
func IsUnsplit(in *ir.Instr) bool {
	return in != nil && in.Intrinsic() == intrinsic.CoroID && ir.IsZero(in.Operand(IDParts))
}

// AfterUnwinding is the attribute of a suspend that coro-early adds where an exception leaves a resumed coroutine.
const AfterUnwinding = "coro-after-unwinding"

// IsAfterUnwinding reports whether a suspend has that attribute. It is as good as final.
func IsAfterUnwinding(suspend *ir.Instr) bool {
	_, found := suspend.Attrs().Fn.Lookup(AfterUnwinding)
	return found
}

// Calls lists the calls of some intrinsics in a function, as they are written.
func Calls(f *ir.Function, ids ...intrinsic.ID) (calls []*ir.Instr) {
	for in := range f.Instrs() {
		if slices.Contains(ids, in.Intrinsic()) {
			calls = append(calls, in)
		}
	}
	return calls
}

// Users lists the calls of an intrinsic whose first argument is v.
func Users(v ir.Value, id intrinsic.ID) (calls []*ir.Instr) {
	for u := range v.Uses() {
		if user := u.Instr(); user != nil && u.Index() == 0 && user.Intrinsic() == id {
			calls = append(calls, user)
		}
	}
	return calls
}

// SettleOnHeap lowers the intrinsics that hang on an id, for a frame that stays where its allocator put it.
func SettleOnHeap(id *ir.Instr) {
	for _, alloc := range Users(id, intrinsic.CoroAlloc) {
		alloc.ReplaceWith(ir.ConstBool(alloc.Type(), true))
	}
	for _, call := range append(Users(id, intrinsic.CoroFree), Users(id, intrinsic.CoroBegin)...) {
		call.ReplaceWith(call.Operand(1))
	}
	id.ReplaceWith(ir.Zero(id.Type()))
}

// SettleOnStack lowers the intrinsics that hang on an id, and gives each frame an alloca.
func SettleOnStack(id *ir.Instr, size, align uint64) {
	f := id.Function()
	for _, call := range append(Users(id, intrinsic.CoroAlloc), Users(id, intrinsic.CoroFree)...) {
		call.ReplaceWith(ir.Zero(call.Type()))
	}
	for _, begin := range Users(id, intrinsic.CoroBegin) {
		frame := ir.NewAlloca(ir.ArrayOf(size, f.Module().Int(8))).Named("frame")
		frame.SetAlign(align)
		f.Entry().Prepend(frame)
		begin.ReplaceWith(edit.Before(begin).Cast(ir.AddrSpaceCast, frame, begin.Type(), ""))
	}
	id.ReplaceWith(ir.Zero(id.Type()))
	for in := range f.Instrs() {
		if in.Op() == ir.Call && in.Has(ir.Tail) {
			in.DropFlags(ir.Tail) // it promised to touch no alloca
		}
	}
}

// Target is the block that control goes to when a suspend returns a result. It is nil unless all that follows the
// suspend is a switch on it, or a comparison and a branch.
func Target(suspend *ir.Instr, result int64) *ir.Block {
	next, value := suspend.Next(), ir.ConstInt(suspend.Type(), result)
	if !suspend.HasOneUse() || suspend.FirstUse().Instr() != next {
		return nil
	}
	if next.Op() == ir.Switch {
		return next.Succ(next.FindCase(value) + 1)
	}
	br := next.Next()
	if next.Op() != ir.ICmp || !next.Predicate().IsEquality() || !next.HasOneUse() || !br.IsCondBr() || br.Operand(0) != ir.Value(next) {
		return nil
	}
	if _, isNumber := ir.AsInt(next.Operand(1)); !isNumber {
		return nil
	}
	if (next.Operand(1) == ir.Value(value)) == (next.Predicate() == ir.EQ) {
		return br.Succ(0)
	}
	return br.Succ(1)
}

// WarnOfOtherForm reports whether a function is a coroutine of a form that is not lowered, and then says so.
func WarnOfOtherForm(f *ir.Function, cx *passes.Context) bool {
	others := Calls(f, intrinsic.CoroIDRetcon, intrinsic.CoroIDRetconOnce, intrinsic.CoroIDAsync, intrinsic.CoroBeginCustomAbi)
	if len(others) == 0 {
		return false
	}
	form := others[0].Callee().Name()
	cx.Missed(others[0], "%v is left as it is: it uses %v, and only the switched-resume form is lowered", f, form)
	cx.Warn("the coroutine @" + f.Name() + " is left as it is: it uses " + form + ", and only the switched-resume form (llvm.coro.id) is lowered")
	return true
}
