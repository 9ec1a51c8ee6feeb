package cost

// The price of an operation on a type, scalar or vector, for a pass that has not made the instruction yet.

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/ir/target"
)

// Arithmetic prices a binary operation or an fneg, given what is known of its second operand.
func (m Model) Arithmetic(op ir.Opcode, t *ir.Type, second Operand) int {
	return m.price(op.String(), second.variant(), t)
}

// Neighbour is an instruction that a cast may become part of.
type Neighbour string

// The neighbours that a pass may name. OnLanes knows of more.
const (
	Alone      Neighbour = ""
	NextToLoad Neighbour = "load" // it extends what a plain load reads
)

// Cast prices a conversion.
func (m Model) Cast(op ir.Opcode, from, to *ir.Type, next Neighbour) int {
	fromBits, toBits := bitsOf(from.Scalar()), bitsOf(to.Scalar())
	switch {
	case from == to, isFreeByLayout(op, from, to):
		return Free
	case !m.IsReal:
		return Basic
	case op == ir.BitCast:
		return m.bitCast(from, to)
	case op == ir.AddrSpaceCast:
		return Free
	case op == ir.IntToPtr, op == ir.PtrToInt, op == ir.PtrToAddr:
		if fromBits == toBits {
			return Free
		}
		op = map[bool]ir.Opcode{true: ir.ZExt, false: ir.Trunc}[fromBits < toBits]
	}
	if op == ir.Trunc && elementName(from) == elementName(to) {
		return Free
	}
	return m.lookUp(target.Operation{Name: op.String(), From: elementName(from), Variant: string(next)}, to)
}

// isFreeByLayout recognizes the casts that the data layout alone shows to do nothing.
func isFreeByLayout(op ir.Opcode, from, to *ir.Type) bool {
	layout := to.Context().Layout()
	switch op {
	case ir.IntToPtr:
		return from.IsInt() && layout.IsNativeInt(from.Bits()) && from.Bits() <= layout.PointerBits(to.AddrSpace())
	case ir.PtrToInt, ir.PtrToAddr:
		return to.IsInt() && layout.IsNativeInt(to.Bits()) && to.Bits() >= layout.PointerBits(from.AddrSpace())
	case ir.Trunc:
		return to.IsInt() && layout.IsNativeInt(to.Bits())
	}
	return false
}

func (m Model) bitCast(from, to *ir.Type) int {
	switch {
	case from.IsVector() && to.IsVector():
		return Free
	case from.IsVector():
		return m.price("bitcast", "to-scalar", from)
	case to.IsVector():
		return m.price("bitcast", "from-scalar", to)
	}
	return m.lookUp(target.Operation{Name: "bitcast", From: elementName(from)}, to)
}

var compareNames = func() (names [ir.NumPredicates]string) {
	for p := range ir.NumPredicates {
		names[p] = "fcmp." + p.String()
		if p >= ir.EQ {
			names[p] = "icmp." + p.String()
		}
	}
	return names
}()

// Compare prices an icmp or an fcmp of two values of a type.
func (m Model) Compare(p ir.Predicate, t *ir.Type, second Operand) int {
	return m.price(compareNames[p], second.variant(), t)
}

// Select prices a choice between two values of a type.
func (m Model) Select(t *ir.Type) int { return m.price("select", "", t) }

// SelectOnCompare is Select where a comparison gives the condition.
func (m Model) SelectOnCompare(t *ir.Type) int { return m.price("select", "compared", t) }

// Branch prices a branch.
func (m Model) Branch() int { return m.flat("br") }

// Load prices a plain load.
func (m Model) Load(t *ir.Type, align uint64) int { return m.access("load", "", t, align) }

// Store prices a plain store.
func (m Model) Store(t *ir.Type, align uint64, stored Operand) int {
	if stored >= Constants {
		return m.access("store", "constant", t, align)
	}
	return m.access("store", "", t, align)
}

func (m Model) access(name, variant string, t *ir.Type, align uint64) int {
	lanes := lanesOf(t)
	mayReadOn := name == "load" && align >= uint64(ceilPowerOf2(bitsOf(t))/8)
	bySize := m.IsReal && m.kind == Throughput
	switch {
	case t.IsAggregate() && bySize:
		return Expensive
	case t.IsAggregate():
		return m.flat(name)
	case bySize && lanes != ceilPowerOf2(lanes) && !mayReadOn:
		// It goes in pieces, and those that fill no register are merged or split.
		pieces := bits.OnesCount(uint(lanes % max(1, m.SplitsAbove/laneBits(t))))
		return bitsOf(t)/m.SplitsAbove + max(0, 2*pieces-1)
	}
	return m.price(name, variant, t)
}

// CanMask reports whether the machine has an instruction for llvm.masked.load, store, gather or scatter on a
// vector type. Intrinsic prices those whether it has or not.
func (m Model) CanMask(id intrinsic.ID, t *ir.Type) bool {
	width := bitsOf(t.Scalar())
	if width != laneBits(t) || width > 64 {
		return false
	}
	if id == intrinsic.MaskedGather || id == intrinsic.MaskedScatter {
		return m.HasGathers && width >= 32 && lanesOf(t) > 2
	}
	return m.MinMaskedBits > 0 && width >= m.MinMaskedBits
}

// Interleaved prices a load or a store of a group of members that lie side by side, with the shuffles that part
// or join them. Each member is a vector of type t, the group repeats every factor elements, and used of those are
// members. No printer of LLVM's shows these prices, so they are estimates.
func (m Model) Interleaved(op ir.Opcode, t *ir.Type, factor, used int) int {
	whole := withLanes(t, factor*lanesOf(t))
	fillsRegisters := bitsOf(t) == m.MinVectorBits || bitsOf(t)%m.SplitsAbove == 0
	if factor <= m.MaxGroupFactor && fillsRegisters {
		return factor * m.Parts(t)
	}
	accesses := m.access(op.String(), "", whole, 1)
	isEasyPair := factor == 2 && m.MaxGroupFactor == 0 && m.Parts(t) == 1
	switch {
	case m.ShufflesGroups && (factor <= 4 || factor == 6):
		return accesses + used*ceilDiv(bitsOf(whole), m.SplitsAbove)
	case isEasyPair && op == ir.Load && laneBits(t) >= 32:
		return accesses + used
	case isEasyPair && op == ir.Store && m.Parts(whole) == 1:
		return accesses + Basic
	}
	members := make([]bool, lanesOf(whole))
	for lane := range members {
		members[lane] = lane%factor < used
	}
	if op == ir.Load {
		return accesses + m.ExtractSome(whole, members) + used*m.InsertAll(t)
	}
	return accesses + used*m.ExtractAll(t) + m.InsertSome(whole, members)
}

// Intrinsic prices a call of an intrinsic that is overloaded on a type: that of its operands, or of the
// vector that it reduces, loads or stores. A reduction of floats is taken to be free to reorder them.
func (m Model) Intrinsic(id intrinsic.ID, t *ir.Type) int { return m.intrinsic(id, "", t) }

// CallsForEachLane reports whether an intrinsic on a vector becomes a call of the library for each lane.
func (m Model) CallsForEachLane(id intrinsic.ID, t *ir.Type) bool {
	const libraryCall = 10
	scalar := m.By(Throughput).Intrinsic(id, t.Scalar())
	return scalar >= libraryCall && m.By(Throughput).Intrinsic(id, t) > lanesOf(t)*scalar
}

// OrderedReduction prices llvm.vector.reduce.fadd or fmul where it must take the lanes in order.
func (m Model) OrderedReduction(id intrinsic.ID, t *ir.Type) int {
	return m.intrinsic(id, "ordered", t)
}

func (m Model) intrinsic(id intrinsic.ID, variant string, t *ir.Type) int {
	op := target.Operation{Name: id.Name(), Variant: variant}
	if m.has(op, t) || !m.IsReal {
		return m.lookUp(op, t)
	}
	return lanesOf(t) + m.ExtractAll(t) + m.InsertAll(t)
}

// MinStoredLanes is the length of the shortest vector of an element that is worth storing.
func (m Model) MinStoredLanes(element *ir.Type) int {
	return min(max(2, m.MinStoredBits/laneBits(element)), 4)
}

// NeighbouringAddress prices a getelementptr that lies at a known distance from an address that is at hand.
func (m Model) NeighbouringAddress(gep *ir.Instr) int {
	if m.CanAddress(target.Address{Offset: 1, Scale: 1}) || !isIndexed(gep) {
		return Free
	}
	return Basic
}

// SpillAroundCall prices keeping a vector while a call is made, beyond what its scalars would cost.
func (m Model) SpillAroundCall(t *ir.Type) int {
	if m.SavedVectorBits == 0 || bitsOf(t) != 2*m.SavedVectorBits {
		return Free
	}
	return m.Store(t, 1, Varying) + m.Load(t, 1)
}
