package earlycse

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file reuses loads and calls that read memory, and drops the stores that are plainly useless.

// access is a load or a store, plain or masked.
type access struct {
	*ir.Instr
	address ir.Value
	stored  ir.Value // nil for a load
	mask    ir.Value // nil for a plain one
}

func asAccess(in *ir.Instr) (a access, ok bool) {
	switch {
	case in.Op() == ir.Load:
		return access{Instr: in, address: in.Address()}, true
	case in.Op() == ir.Store:
		return access{Instr: in, address: in.Address(), stored: in.Operand(0)}, true
	case in.Op() == ir.Call && in.Intrinsic() == intrinsic.MaskedLoad:
		return access{Instr: in, address: in.Operand(0), mask: in.Operand(1)}, true
	case in.Op() == ir.Call && in.Intrinsic() == intrinsic.MaskedStore:
		return access{Instr: in, address: in.Operand(1), stored: in.Operand(0), mask: in.Operand(2)}, true
	}
	return a, false
}

// content is what memory holds just after the access.
func (a access) content() ir.Value {
	if a.stored != nil {
		return a.stored
	}
	return a.Instr
}

// covers reports whether an access touches all that another of the same address does.
func (a access) covers(other access) bool {
	t := a.content().Type()
	if t != other.content().Type() || (a.mask == nil) != (other.mask == nil) {
		return false
	}
	if a.mask == other.mask {
		return true
	}
	mine, theirs := ir.AsConst(a.mask), ir.AsConst(other.mask)
	if mine == nil || theirs == nil || t.IsScalable() {
		return false
	}
	for lane := range int(t.Len()) {
		if x, y := mine.Element(lane), theirs.Element(lane); x == nil || y == nil || !ir.IsOne(x) && !ir.IsZero(y) {
			return false
		}
	}
	return true
}

// supplies reports whether an access has, in every lane, what a later load would give.
func (a access) supplies(load access) bool {
	if load.mask == nil || !a.covers(load) {
		return a.covers(load)
	}
	otherLanes := load.Operand(2)
	switch {
	case ir.IsPoison(otherLanes), a.stored == nil && a.mask == load.mask && a.Operand(2) == otherLanes:
		return true
	case a.stored != nil: // poison may not take the place of undef
		return ir.IsUndefOrPoison(otherLanes) && facts.Query{}.NotPoison(a.stored)
	}
	return ir.IsUndefOrPoison(otherLanes) && facts.Query{}.NotPoison(a.Instr)
}

func (w *walker) visitEffect(in *ir.Instr) {
	a, isAccess := asAccess(in)
	switch {
	case isAccess && a.stored == nil:
		w.visitLoad(a)
		return
	case isAccess:
		w.visitStore(a)
		return
	case in.MayReadMemory():
		w.lastStore = nil
	}
	switch {
	case in.Op() == ir.Call && in.Memory().Any() != ir.ModAndRef && !in.IsMemIntrinsic() && w.isRepeatable(in):
		w.visitCall(in)
	case in.Op() == ir.Fence && in.Ordering() == ir.Release:
		// It holds earlier stores back, but lets later loads move above it.
	case in.MayWriteMemory():
		w.generation++
	}
}

func (w *walker) visitLoad(load access) {
	if !load.IsUnordered() {
		w.generation++
	}
	if load.Op() == ir.Load && load.Metadata(ir.MDInvariantLoad) != nil {
		w.noteInvariant(alias.Of(load.Instr))
	}
	if earlier, generation, ok := w.lastAccess(load); ok && earlier.supplies(load) {
		if w.isUnchanged(earlier.Instr, generation, load.Instr) {
			w.forward(earlier, load)
			return
		}
		w.cx.Missed(load.Instr, "%v is loaded again: memory may have changed since %v", load.Instr, earlier.Instr)
	}
	w.contents.set(w.placeOfAddress(load), available{load.Instr, w.generation})
	w.lastStore = nil
}

func (w *walker) forward(earlier, load access) {
	if earlier.stored != nil {
		w.cx.Did(load.Instr, "replaced %v with %v, which has just been stored there", load.Instr, earlier.stored)
		ir.ReplaceAllUses(load.Instr, earlier.stored)
		w.erase(load.Instr)
		return
	}
	w.cx.Did(load.Instr, "replaced %v with %v, which has already loaded the same memory", load.Instr, earlier.Instr)
	w.replace(load.Instr, earlier.Instr)
}

func (w *walker) placeOfAddress(a access) int {
	id := uint64(a.address.ID())
	return w.contents.Place(id, id)
}

// lastAccess finds the last access to the address of one that could be left out.
func (w *walker) lastAccess(later access) (earlier access, generation int, ok bool) {
	last := *w.contents.Value(w.placeOfAddress(later))
	if last.value == nil || !later.IsUnordered() {
		return earlier, 0, false
	}
	earlier, _ = asAccess(ir.AsInstr(last.value))
	return earlier, last.generation, earlier.IsAtomic() || !later.IsAtomic() || later.stored != nil
}

func (w *walker) visitStore(store access) {
	if !store.IsUnordered() {
		w.lastStore = nil
	}
	if earlier, generation, ok := w.lastAccess(store); ok && earlier.Instr == store.stored &&
		earlier.covers(store) && w.isUnchanged(earlier.Instr, generation, store.Instr) {
		w.cx.Did(store.Instr, "removed this store: %v already holds %v", store.address, store.stored)
		w.erase(store.Instr)
		return
	}
	w.generation++
	if w.lastStore != nil {
		if earlier, _ := asAccess(w.lastStore); earlier.address == store.address && store.covers(earlier) {
			w.cx.Did(earlier.Instr, "removed this store: the next one overwrites it before anything reads %v", store.address)
			w.erase(earlier.Instr)
		}
	}
	w.contents.set(w.placeOfAddress(store), available{store.Instr, w.generation})
	if store.IsUnordered() {
		w.lastStore = store.Instr
	}
}

// visitCall handles a call that only reads, or only writes. Repeating either changes nothing.
func (w *walker) visitCall(call *ir.Instr) {
	place := w.placeOf(call)
	last := *w.values.Value(place)
	if earlier := ir.AsInstr(last.value); earlier != nil && canStandFor(earlier, call) && w.isUnchanged(earlier, last.generation, call) {
		w.cx.Did(call, "removed this call of %v: the same call has been made, and memory has not changed since", call.Callee())
		w.replace(call, earlier)
		return
	}
	if call.MayWriteMemory() {
		w.generation++
	}
	w.values.set(place, available{call, w.generation})
}

func (w *walker) noteInvariant(loc alias.Location) {
	if place := w.invariants.Place(loc, uint64(loc.Ptr.ID())); *w.invariants.Value(place) == 0 {
		w.invariants.set(place, w.generation)
	}
}

// isUnchanged reports whether the memory that an instruction touches is as an earlier one left it.
func (w *walker) isUnchanged(earlier *ir.Instr, generation int, later *ir.Instr) bool {
	if generation == w.generation || later.Op() == ir.Load && later.Metadata(ir.MDInvariantLoad) != nil {
		return true
	}
	if loc := alias.Of(later); loc.Ptr != nil {
		if since := w.invariants.Get(loc, uint64(loc.Ptr.ID())); since != 0 && since <= generation {
			return true
		}
	}
	if w.memory == nil {
		return false
	}
	memory := w.memory.Form()
	before, after := memory.Of(earlier), memory.Of(later)
	return before == nil || after == nil || memory.Dominates(memory.Clobber(after), before)
}
