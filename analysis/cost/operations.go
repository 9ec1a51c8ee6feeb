package cost

// The price of an operation on a type, scalar or vector, for a pass that has not made the instruction yet.

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Invalid is the price of what the machine cannot do. A sum of many of them still fits an int.
const Invalid = 1 << 20

func lanesOf(t *ir.Type) int {
	if t.IsVector() {
		return int(t.Len())
	}
	return 1
}

// Parts counts the registers that a value of a type is split into.
func (m Model) Parts(t *ir.Type) int {
	width := m.RegisterBits
	if t.IsVector() {
		width = max(m.VectorBits, m.MinVectorBits)
	}
	return max(1, (int(t.SizeInBits())+width-1)/width)
}

// Arithmetic prices a binary operation or an fneg, given what is known of its second operand.
func (m Model) Arithmetic(op ir.Opcode, t *ir.Type, second Operand) int {
	isShift := second == PowerOf2 && (op == ir.UDiv || op == ir.URem)
	if (op.IsIntDivRem() && !isShift) || op == ir.FRem {
		return Expensive*lanesOf(t) + 3*m.ExtractAll(t)
	}
	return m.Parts(t)
}

// Neighbour is a memory access that a cast may become part of.
type Neighbour uint8

// The neighbours.
const (
	Alone      Neighbour = iota
	NextToLoad           // it extends what a plain load reads
)

// Cast prices a conversion.
func (m Model) Cast(op ir.Opcode, from, to *ir.Type, next Neighbour) int {
	if op == ir.BitCast || (!to.IsVector() && (op == ir.Trunc || next == NextToLoad)) {
		return Free
	}
	return max(m.Parts(from), m.Parts(to))
}

// Compare prices an icmp or an fcmp of two values of a type.
func (m Model) Compare(p ir.Predicate, t *ir.Type, second Operand) int { return m.Parts(t) }

// Load prices a plain load.
func (m Model) Load(t *ir.Type, align uint64) int { return m.Parts(t) }

// Store prices a plain store.
func (m Model) Store(t *ir.Type, align uint64, stored Operand) int { return m.Parts(t) }

// CanMask reports whether the machine has an instruction for llvm.masked.load, store, gather or scatter on a
// vector type. Intrinsic prices those whether it has or not.
func (m Model) CanMask(id intrinsic.ID, t *ir.Type) bool {
	isConsecutive := id == intrinsic.MaskedLoad || id == intrinsic.MaskedStore
	return m.HasMaskedAccess && isConsecutive && t.Scalar().SizeInBits() >= 32
}

// Interleaved prices a load or a store of a group of members that lie side by side, with the shuffles that
// part or join them. Each member is a vector of type t, the group repeats every factor elements, and used of those are members.
func (m Model) Interleaved(op ir.Opcode, t *ir.Type, factor, used int) int {
	return factor*m.Parts(t) + used*factor*m.Parts(t)
}

// Intrinsic prices a call of an intrinsic that is overloaded on a type: that of its operands, or of the
// vector that it reduces, loads or stores. A reduction of floats is taken to be free to reorder them.
func (m Model) Intrinsic(id intrinsic.ID, t *ir.Type) int {
	if id >= intrinsic.VectorReduceAdd && id <= intrinsic.VectorReduceXor {
		return m.Parts(t) + 2*bits.Len(uint(lanesOf(t)/m.Parts(t)/2))
	}
	scalar, vector := intrinsicThroughputs(id, t.Scalar().SizeInBits())
	if vector == laneByLane {
		return scalar*lanesOf(t) + m.ExtractAll(t) + m.InsertAll(t)
	}
	return vector * m.Parts(t)
}

// OrderedReduction prices llvm.vector.reduce.fadd or fmul where it must take the lanes in order.
func (m Model) OrderedReduction(id intrinsic.ID, t *ir.Type) int { return lanesOf(t) + m.ExtractAll(t) }

// UnknownLane stands for an index that is no constant.
const UnknownLane = -1

// Insert prices putting a scalar into one lane of a vector.
func (m Model) Insert(t *ir.Type, lane int) int { return Basic }

// Extract prices taking one lane out of a vector.
func (m Model) Extract(t *ir.Type, lane int) int { return Basic }

// InsertAll prices building a vector from scalars. A scalar type costs nothing.
func (m Model) InsertAll(t *ir.Type) int { return m.ExtractAll(t) }

// ExtractAll prices taking a vector apart. A scalar type costs nothing.
func (m Model) ExtractAll(t *ir.Type) int {
	if !t.IsVector() {
		return Free
	}
	return lanesOf(t)
}

// ShuffleKind is a pattern of lanes that machines have instructions for.
type ShuffleKind uint8

// The patterns, each with its mask for four lanes.
const (
	Broadcast  ShuffleKind = iota // 0 0 0 0
	Reverse                       // 3 2 1 0
	Blend                         // 0 5 6 3: every lane stays in its place
	Splice                        // 3 4 5 6
	Permute                       // any order of one vector's lanes
	PermuteTwo                    // any choice from two vectors
)

// Shuffle prices a shuffle of vectors of a type that gives the same type.
func (m Model) Shuffle(kind ShuffleKind, t *ir.Type) int {
	if kind == Broadcast {
		return Basic
	}
	return m.Parts(t)
}

// ShuffleBy prices a shuffle of vectors of a type by any mask, in which -1 is poison.
func (m Model) ShuffleBy(mask []int, t *ir.Type) int { return m.Shuffle(PermuteTwo, t) }

// Branch prices a branch.
func (m Model) Branch() int {
	if m.kind == Throughput && m.IsReal {
		return Free
	}
	return Basic
}
