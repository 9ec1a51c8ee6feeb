package alias

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file looks a short way back from a load for an access that already has its value.

// ScanLimit is how many instructions LLVM looks at for an available value.
const ScanLimit = 6

// Available is the outcome of a scan.
type Available struct {
	// Value is what the load would give, or nil. Its type may differ from the load's by a bitcast,
	// or by a cast between a pointer and an integer of its size.
	Value ir.Value
	// Source is the load, store or memset that Value comes from. If it is a load, it is Value itself,
	// and its metadata must be merged with that of the load that it replaces.
	Source *ir.Instr
	// Clear says that there is no Value, but nothing up to the top of the block changes the location.
	Clear bool
	// Scanned counts the instructions that were looked at.
	Scanned int
}

// AvailableValue looks at up to limit instructions before a load, in its block.
func (a *Analysis) AvailableValue(load *ir.Instr, limit int) Available {
	return a.AvailableFrom(load, load.Address(), load.Prev(), limit)
}

// AvailableFrom is AvailableValue as if the load read another address, just after last, which may be
// in another block. A nil last stands for the top of a block.
func (a *Analysis) AvailableFrom(load *ir.Instr, address ir.Value, last *ir.Instr, limit int) (found Available) {
	if !load.IsUnordered() {
		return found
	}
	stripped := ir.StripPointerCasts(address)
	stop := last
	for ; stop != nil && found.Scanned < limit; stop = stop.Prev() {
		found.Scanned++
		if found.Value = valueLeftBy(stop, stripped, load); found.Value != nil {
			found.Source = stop
			break
		}
	}
	if found.Value == nil && stop != nil {
		return found
	}
	// Alias questions cost more than the search, so they wait until there is something to gain.
	loc := Location{address, SizeOf(load.Type()), TagsOf(load)}
	for in := last; in != stop; in = in.Prev() {
		if a.MayWrite(in, loc) {
			return Available{Scanned: found.Scanned}
		}
	}
	found.Clear = found.Value == nil
	return found
}

// valueLeftBy is what a load from an address would give straight after an instruction, or nil.
func valueLeftBy(in *ir.Instr, address ir.Value, load *ir.Instr) ir.Value {
	t := load.Type()
	if load.IsAtomic() && !in.IsAtomic() {
		return nil
	}
	switch {
	case in.Op() == ir.Load && equalAddresses(in.Address(), address) && castsFreely(in.Type(), t):
		return in
	case in.Op() == ir.Store && equalAddresses(in.Address(), address):
		stored := in.Operand(0)
		if castsFreely(stored.Type(), t) {
			return stored
		}
		if c, ok := stored.(ir.Constant); ok && !t.IsScalable() && t.SizeInBits() <= c.Type().SizeInBits() {
			if part := fold.LoadAt(t, c, 0); part != nil {
				return part
			}
		}
	case in.Intrinsic() == intrinsic.Memset || in.Intrinsic() == intrinsic.MemsetInline:
		return valueSetBy(in, address, t)
	}
	return nil
}

func valueSetBy(memset *ir.Instr, address ir.Value, t *ir.Type) ir.Value {
	const widest = 256
	fill, isConstant := memset.Operand(1).(ir.Constant)
	length, isKnown := OfArg(memset, 0).Size.Exact()
	if !isConstant || !isKnown || t.IsScalable() || t.IsAggregate() || t.StoreSize() > widest {
		return nil
	}
	if offset, ok := Offset(memset.Operand(0), address); !ok || offset < 0 || offset > length-int64(t.StoreSize()) {
		return nil
	}
	bytes := make([]ir.Constant, t.StoreSize())
	for i := range bytes {
		bytes[i] = fill
	}
	if value := fold.LoadAt(t, ir.Aggregate(ir.ArrayOf(t.StoreSize(), fill.Type()), bytes), 0); value != nil {
		return value
	}
	return nil
}

func equalAddresses(p, stripped ir.Value) bool {
	p = ir.StripPointerCasts(p)
	x, y := ir.AsInstr(p), ir.AsInstr(stripped)
	return p == stripped || x != nil && y != nil && (x.Op() == ir.GetElementPtr || x.Op().IsCast()) && x.SameComputation(y)
}

// castsFreely reports whether a value can change type without changing its bits.
func castsFreely(from, to *ir.Type) bool {
	if to.IsPointer() {
		from, to = to, from
	}
	if from.IsPointer() && to.IsInt() {
		return from.IntPtrType() == to && !from.Context().Layout().IsNonIntegral(from.AddrSpace())
	}
	return from == to || ir.CastIsValid(ir.BitCast, from, to)
}
