package dse

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// This file removes the writes that leave memory as it was.

func isMemset(in *ir.Instr) bool {
	return in.Intrinsic() == intrinsic.Memset || in.Intrinsic() == intrinsic.MemsetInline
}

// clobberOf is the nearest state of memory above a write that may differ at its location.
func (e *eliminator) clobberOf(write *ir.Instr) *memssa.Access {
	return e.memory.Form().ClobberFrom(e.memory.Form().Of(write).Defining(), alias.Written(write))
}

func (e *eliminator) removeIfUnchanging(write *ir.Instr) {
	var why string
	switch {
	case write.Op() != ir.Store && !isMemset(write):
		return
	case e.repeatsInitialValue(write):
		why = "%v is newly allocated, and holds that already"
	case write.Op() != ir.Store:
		e.foldIntoCalloc(write)
		return
	case e.stillHolds(write, ir.AsOp(write.Operand(0), ir.Load)):
		why = "it puts back what was loaded from %v"
	case e.stillHolds(write, e.loadComparedEqual(write)):
		why = "the branch before it found that %v holds that value"
	default:
		return
	}
	e.cx.Did(write, "removed this write: "+why, alias.Written(write).Ptr)
	e.erase(write)
}

func (e *eliminator) repeatsInitialValue(write *ir.Instr) bool {
	value := write.Operand(0)
	if isMemset(write) {
		value = write.Operand(1)
	}
	allocation := ir.AsInstr(facts.UnderlyingObject(alias.Written(write).Ptr))
	if !ir.IsConstant(value) || allocation == nil || libcall.InitialValue(allocation, value.Type()) != value {
		return false
	}
	if allocation.Op() == ir.Alloca {
		return e.clobberOf(write).Kind() == memssa.LiveOnEntry
	}
	created := e.memory.Form().Of(allocation)
	return created != nil && alias.IsNoAliasCall(allocation) && e.memory.Form().Dominates(e.clobberOf(write), created)
}

// stillHolds reports whether memory, where a store writes, is as a load found it. The load may be nil.
func (e *eliminator) stillHolds(store, load *ir.Instr) bool {
	if load == nil || load.Address() != store.Address() || !load.IsUnordered() && store.IsAtomic() {
		return false
	}
	return e.memory.Form().Dominates(e.memory.Form().ClobberExcept(store), e.memory.Form().Of(load))
}

// loadComparedEqual finds the load that a branch on the way to a store has found equal to its value.
func (e *eliminator) loadComparedEqual(store *ir.Instr) *ir.Instr {
	idom, value := e.tree.Idom(store.Block()), store.Operand(0)
	if idom == nil || !idom.Terminator().IsCondBr() || value.Type().IsPointer() && !ir.IsZero(value) {
		return nil // equal pointers may still give access to different objects
	}
	compare := ir.AsOp(idom.Terminator().Operand(0), ir.ICmp)
	if compare == nil || !compare.Predicate().IsEquality() {
		return nil
	}
	ifEqual := idom.Succ(0)
	if !compare.Predicate().HoldsWhenEqual() {
		ifEqual = idom.Succ(1)
	}
	for i := range 2 {
		if compare.Operand(i) == value && e.tree.EdgeDominates(idom, ifEqual, store.Block()) {
			return ir.AsOp(compare.Operand(1-i), ir.Load)
		}
	}
	return nil
}

// removeRepeats looks back only from the writes that may repeat another, since that walk is dear and few do.
func (e *eliminator) removeRepeats() {
	stores := &analysis.Scratch[storeCounts](&e.cx.Cache).PairMap
	stores.Clear()
	hasMemset := false
	for in := range e.f.Instrs() {
		if in.Op() == ir.Store {
			*stores.At(in.Address().ID(), in.Operand(0).ID())++
		}
		hasMemset = hasMemset || isMemset(in)
	}
	e.forEachWrite(func(write *ir.Instr) {
		if write.Op() != ir.Store || stores.Get(write.Address().ID(), write.Operand(0).ID()) > 1 || (hasMemset && facts.RepeatedByte(write.Operand(0)) != nil) {
			e.removeIfRepeated(write)
		}
	})
}

// storeCounts says how many stores put a value at an address.
type storeCounts struct{ analysis.PairMap[int] }

// removeIfRepeated removes a write whose bytes an earlier one has given the same values.
func (e *eliminator) removeIfRepeated(write *ir.Instr) {
	if write.Op() != ir.Store && !write.IsMemIntrinsic() {
		return
	}
	earlier := e.clobberOf(write).Instr()
	if earlier == nil {
		return
	}
	// As in LLVM, the search passes other writes only within a block.
	isNear := earlier.Block() == write.Block() || e.memory.Form().Of(write).Defining() == e.memory.Form().Of(earlier)
	if isNear && e.repeats(write, earlier) {
		e.cx.Did(write, "removed this write: an earlier one has put the same into %v", alias.Written(write).Ptr)
		e.erase(write)
	}
}

func (e *eliminator) repeats(write, earlier *ir.Instr) bool {
	if write.SameComputation(earlier) {
		// A copy gives the same only if its source is the same, and not changed by the copy itself.
		return write.Op() == ir.Store || isMemset(write) ||
			e.memory.Form().Of(write).Defining() == e.memory.Form().Of(earlier) && !e.aa.MayWrite(earlier, alias.OfArg(write, 1))
	}
	if !isMemset(earlier) || earlier.IsVolatile() || write.Op() != ir.Store || facts.RepeatedByte(write.Operand(0)) != earlier.Operand(1) {
		return false
	}
	filled, stored := alias.Written(earlier), alias.Of(write)
	filledBytes, isFixed := filled.Size.Exact()
	storedBytes, isStoreFixed := stored.Size.Exact()
	offset, overlaps := e.aa.Distance(filled, stored)
	return isFixed && isStoreFixed && overlaps && offset >= 0 && offset+storedBytes <= filledBytes
}

// foldIntoCalloc turns an allocation and a memset that clears all of it into an allocation of zeros.
func (e *eliminator) foldIntoCalloc(memset *ir.Instr) {
	malloc := ir.AsOp(memset.Operand(0), ir.Call)
	sanitizers := []ir.AttrKind{ir.AttrSanitizeAddress, ir.AttrSanitizeHWAddress, ir.AttrSanitizeMemory}
	if malloc == nil || malloc.CalledFunction() == nil || !ir.IsZero(memset.Operand(1)) || sizeArgument(malloc) != memset.Operand(2) ||
		slices.ContainsFunc(sanitizers, e.f.HasAttr) {
		return
	}
	created := e.memory.Form().Of(malloc)
	if created == nil || !followsOnSuccess(memset, malloc) || !e.memory.Form().Dominates(e.clobberOf(memset), created) {
		return
	}
	call := e.zeroingVariant(malloc)
	if call == nil {
		return
	}
	e.cx.Did(malloc, "replaced this allocation, and the memset that clears it, with a call of %v", call.Callee())
	e.memory.Insert(edit.Before(malloc).Add(call, call.Callee().Name()))
	e.memory.Remove(malloc)
	malloc.ReplaceWith(call)
	e.erase(memset)
}

// sizeArgument is the number of bytes that an allocator is asked for, or nil.
func sizeArgument(call *ir.Instr) ir.Value {
	if call.NumArgs() == 0 || libcall.Name(call) != "malloc" && !libcall.IsRemovableAllocation(call) {
		return nil
	}
	return call.Operand(0)
}

// zeroingVariant makes, in no block yet, the call that allocates the same but cleared; or returns nil.
// The function that implements that call must not be made to call itself.
func (e *eliminator) zeroingVariant(malloc *ir.Instr) *ir.Instr {
	if malloc.HasBundles() {
		return nil
	}
	if libcall.Name(malloc) == "malloc" {
		if malloc.Type().AddrSpace() != 0 {
			return nil
		}
		if calloc, size := libcall.Declare(e.f, "calloc"), malloc.Operand(0); calloc != nil {
			return ir.NewCall(calloc, ir.ConstInt(size.Type(), 1), size)
		}
		return nil
	}
	name, _ := malloc.CalledFunction().Attrs().Fn.Lookup("alloc-variant-zeroed")
	variant := e.f.Module().Function(name)
	if name == "" || variant == nil || variant == e.f || variant.ValueType() != malloc.ElemType() {
		return nil
	}
	return ir.NewCall(variant, malloc.Args()...)
}

// followsOnSuccess reports whether a memset runs whenever an allocation succeeds, so that clearing
// the memory at once wastes nothing.
func followsOnSuccess(memset, malloc *ir.Instr) bool {
	cond, isTrue := facts.EdgeCondition(malloc.Block(), memset.Block())
	compare := ir.AsOp(cond, ir.ICmp)
	return memset.Block() == malloc.Block() || compare != nil && compare.Predicate().IsEquality() &&
		compare.Operand(0) == malloc && ir.IsZero(compare.Operand(1)) && compare.Predicate().HoldsWhenEqual() != isTrue
}
