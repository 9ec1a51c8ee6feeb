package cost

// The price of a shuffle depends on whether its mask has a pattern that the machine has an instruction for.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// ShuffleKind is a pattern of lanes that machines have instructions for.
type ShuffleKind string

// The patterns that a pass may name, each with its mask for four lanes.
const (
	Broadcast  ShuffleKind = "broadcast" // 0 0 0 0
	Reverse    ShuffleKind = "reverse"   // 3 2 1 0
	Blend      ShuffleKind = "blend"     // 0 5 6 3: every lane stays in its place
	Splice     ShuffleKind = "splice"    // 3 4 5 6
	Permute    ShuffleKind = "permute"   // any order of one vector's lanes
	PermuteTwo ShuffleKind = ""          // any choice from two vectors
)

// Shuffle prices a shuffle of vectors of a type that gives the same type.
func (m Model) Shuffle(kind ShuffleKind, t *ir.Type) int {
	return m.price("shufflevector", string(kind), t)
}

// follows reports whether each lane of a mask is poison or what a rule gives.
func follows(mask []int, rule func(i int) int) bool {
	for i, lane := range mask {
		if lane >= 0 && lane != rule(i) {
			return false
		}
	}
	return true
}

// IsIdentity reports whether a mask leaves each lane of the first vector in its place, or drops it.
func IsIdentity(mask []int) bool { return follows(mask, func(i int) int { return i }) }

// firstLane is the place and the value of the first lane of a mask that is not poison. There must be one.
func firstLane(mask []int) (at, lane int) {
	at = slices.IndexFunc(mask, func(lane int) bool { return lane >= 0 })
	return at, mask[at]
}

// ShuffleOf is ShuffleBy for a known first vector.
func (m Model) ShuffleOf(first ir.Value, mask []int) int {
	t := first.Type()
	if m.LoadsConstants && ir.IsConstant(first) && slices.Max(mask) < lanesOf(t) {
		return Free
	}
	if ir.AsOp(first, ir.Load) != nil && len(mask) == lanesOf(t) && slices.Max(mask) == 0 {
		return m.Shuffle("broadcast-load", t)
	}
	if factor := lanesOf(t) / len(mask); ir.AsOp(first, ir.Load) != nil && m.isGroupFactor(factor) {
		if follows(mask, func(i int) int { return mask[0] + i*factor }) && mask[0] >= 0 && mask[0] < factor {
			return max(Basic, m.Parts(t)/4)
		}
	}
	return m.ShuffleBy(mask, t)
}

// isGroupFactor reports whether only a load or a store can part or join so many vectors cheaply.
func (m Model) isGroupFactor(factor int) bool { return factor > 2 && factor <= m.MaxGroupFactor }

// shuffle prices an instruction, which may be part of a store that interleaves.
func (m Model) shuffle(in *ir.Instr) int {
	mask, user := in.Indices(), soleUser(in)
	for factor := 3; m.isGroupFactor(factor) && user != nil && user.Op() == ir.Store; factor++ {
		if len(mask) > factor && len(mask)%factor == 0 && follows(mask, func(i int) int { return mask[i%factor] + i/factor }) {
			return m.Parts(in.Type())
		}
	}
	return m.ShuffleOf(in.Operand(0), mask)
}

// ShuffleBy prices a shuffle of vectors of a type by any mask, in which -1 is poison.
func (m Model) ShuffleBy(mask []int, t *ir.Type) int {
	n := lanesOf(t)
	if slices.Max(mask) < 0 {
		return Free
	}
	if !slices.ContainsFunc(mask, func(lane int) bool { return lane >= 0 && lane < n }) {
		mask = renumbered(mask, func(lane int) int { return lane - n })
	}
	at, lane := firstLane(mask)
	start, isOneSource := lane-at, slices.Max(mask) < n
	isRun := start >= 0 && follows(mask, func(i int) int { return start + i })
	switch {
	case isOneSource && isRun && start == 0 && len(mask) >= n:
		return Free
	case !m.IsReal:
		return Basic
	case isOneSource && isRun && start+len(mask) <= n:
		return m.subvector(t, start, len(mask))
	case isRun && start == 0 && len(mask) == 2*n:
		return m.Shuffle("concatenate", withLanes(t, 2*n))
	}
	// Any other mask is priced between vectors of one length.
	size := ceilPowerOf2(max(n, len(mask)))
	padded := renumbered(mask, func(lane int) int { return lane%n + lane/n*size })
	padded = append(padded, slices.Repeat([]int{-1}, size-len(mask))...)
	price := m.sameLength(padded, withLanes(t, size))
	if len(mask) < n {
		price += m.subvector(t, 0, len(mask))
	}
	return price
}

func renumbered(mask []int, rule func(lane int) int) []int {
	mask = slices.Clone(mask)
	for i, lane := range mask {
		if lane >= 0 {
			mask[i] = rule(lane)
		}
	}
	return mask
}

// subvector prices taking some neighbouring lanes out of a vector.
func (m Model) subvector(t *ir.Type, start, lanes int) int {
	inRegister := min(ceilPowerOf2(lanesOf(t)), max(1, m.SplitsAbove/laneBits(t)))
	switch {
	case start == lanes && 2*lanes == lanesOf(t):
		return m.Shuffle("high-half", t)
	case start%inRegister != 0:
		return m.Shuffle("high-half", withLanes(t, inRegister))
	case lanes >= inRegister:
		return Free
	}
	return m.Shuffle("low-half", withLanes(t, 2*lanes))
}

func (m Model) sameLength(mask []int, t *ir.Type) int {
	kind := m.kindOf(mask, t)
	if kind == Broadcast || kind == Reverse || (kind == Splice && m.Parts(t) > 1) {
		return m.Shuffle(kind, t)
	}
	if m.Parts(t) > 1 && laneBits(t) < m.SplitsAbove {
		return m.byRegisters(mask, t)
	}
	isFourLanes := len(mask) == 4 && (laneBits(t) == 32 || bitsOf(t) == m.MinVectorBits)
	if isFourLanes && m.kind != Latency {
		return m.FourLaneShuffle([4]int(mask))
	}
	return m.Shuffle(kind, t)
}

func (m Model) kindOf(mask []int, t *ir.Type) ShuffleKind {
	n, piece := len(mask), lanesInPiece(t)
	at, first := firstLane(mask)
	fits := func(rule func(i int) int) bool { return follows(mask, rule) }
	fitsEither := func(step int, rule func(i int) int) bool {
		return fits(rule) || fits(func(i int) int { return rule(i) + step })
	}
	staysInPiece := n > piece && fits(func(i int) int { return mask[i]/n*n + i/piece*piece + mask[i]%piece })
	isOneSource := slices.Max(mask) < n
	switch {
	case slices.Max(mask) == 0:
		return Broadcast
	case fits(func(i int) int { return n - 1 - i }):
		return Reverse
	case isOneSource && fits(func(int) int { return first }):
		return "broadcast-lane"
	case fits(func(i int) int { return i ^ 1 }):
		return "swap-pairs"
	case isOneSource && staysInPiece:
		return "permute-in-half"
	case isOneSource:
		return Permute
	case fits(func(i int) int { return i + mask[i]/n*n }):
		return Blend
	case fitsEither(1, func(i int) int { return i&^1 + i%2*n }):
		return "transpose"
	case first > at && fits(func(i int) int { return first - at + i }):
		return Splice
	case fits(func(i int) int { return i + i/(n/2)*n/2 }):
		return "insert-half"
	case staysInPiece:
		return "permute-two-in-half"
	case fitsEither(n/2, func(i int) int { return i/2 + i%2*n }):
		return "zip"
	case fitsEither(1, func(i int) int { return 2 * i }):
		return "unzip"
	}
	return PermuteTwo
}

// byRegisters prices a shuffle of several registers as one for each register of the result.
func (m Model) byRegisters(mask []int, t *ir.Type) (price int) {
	size := m.SplitsAbove / laneBits(t)
	register := withLanes(t, size)
	var previous []int
	for part := range slices.Chunk(mask, size) {
		var sources []int
		within := renumbered(part, func(lane int) int {
			if !slices.Contains(sources, lane/size) {
				sources = append(sources, lane/size)
			}
			return slices.Index(sources, lane/size)*size + lane%size
		})
		switch {
		case slices.Equal(part, previous):
		case len(sources) > 2:
			price += (len(sources) - 1) * m.Shuffle(PermuteTwo, register)
		default:
			price += m.ShuffleBy(within, register)
		}
		previous = part
	}
	return price
}
