package cost

// The price of moving scalars into and out of vectors.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// UnknownLane stands for an index that is no constant.
const UnknownLane = -1

// LaneOf reads the index of an insertelement or an extractelement.
func LaneOf(index ir.Value) int {
	if n, ok := ir.AsInt(index); ok && n.ActiveBits() < 31 {
		return int(n.Uint64())
	}
	return UnknownLane
}

// pieceBits is the part of a register within which lanes move freely.
const pieceBits = 128

func lanesInPiece(t *ir.Type) int { return max(1, pieceBits/laneBits(t)) }

// isHigh reports whether a lane lies beyond the first piece of its register.
func (m Model) isHigh(t *ir.Type, lane int) bool {
	return lane/lanesInPiece(t)%(m.SplitsAbove/pieceBits) != 0
}

func (m Model) atLane(name string, t *ir.Type, lane int) int {
	variant := ""
	switch isFirst := lane%lanesInPiece(t) == 0; {
	case lane == UnknownLane:
		variant = "unknown"
	case m.isHigh(t, lane) && isFirst:
		variant = "high-first"
	case m.isHigh(t, lane):
		variant = "high"
	case !isFirst:
		variant = "low"
	}
	return m.price(name, variant, withLanes(t, min(lanesOf(t), 64)))
}

// Extract prices taking one lane out of a vector.
func (m Model) Extract(t *ir.Type, lane int) int { return m.atLane("extractelement", t, lane) }

// Insert prices putting a scalar into one lane of a vector, of which nothing is known.
func (m Model) Insert(t *ir.Type, lane int) int {
	if t.Elem().IsFloat() {
		return m.atLane("insert-first", t, lane) // a float is in the first lane of a register already
	}
	return m.atLane("insertelement", t, lane)
}

// InsertInto is Insert for a known vector and scalar.
func (m Model) InsertInto(vector, scalar ir.Value, lane int) int {
	name := "insertelement"
	switch isEmpty, isLoaded := ir.IsUndefOrPoison(vector), ir.AsOp(scalar, ir.Load) != nil; {
	case isEmpty && isLoaded:
		name = "load-first"
	case isEmpty:
		name = "insert-first"
	case isLoaded:
		name = "insert-loaded"
	}
	return m.atLane(name, vector.Type(), lane)
}

func allLanes(t *ir.Type) []bool {
	if !t.IsVector() {
		return nil
	}
	return slices.Repeat([]bool{true}, lanesOf(t))
}

// InsertAll prices building a vector from scalars. A scalar type costs nothing.
func (m Model) InsertAll(t *ir.Type) int { return m.InsertSome(t, allLanes(t)) }

// ExtractAll prices taking a vector apart. A scalar type costs nothing.
func (m Model) ExtractAll(t *ir.Type) int { return m.ExtractSome(t, allLanes(t)) }

// InsertSome prices putting scalars into the chosen lanes of a vector.
func (m Model) InsertSome(t *ir.Type, chosen []bool) (price int) {
	if !slices.Contains(chosen, true) {
		return Free
	}
	if !m.InsertsLanes(t.Elem().IsFloat(), laneBits(t)) {
		for _, isChosen := range chosen {
			if isChosen && !t.Elem().IsFloat() {
				price += Basic // it moves to a vector register
			}
		}
		return price + ceilPowerOf2(lanesOf(t)) - m.Parts(t)
	}
	price = m.byPieces(t, chosen, m.Insert)
	for first := 0; first < len(chosen); first += lanesInPiece(t) {
		piece := chosen[first:min(len(chosen), first+lanesInPiece(t))]
		if m.isHigh(t, first) && slices.Contains(piece, true) && slices.Contains(piece, false) {
			price += Basic // the lanes that stay must come down first
		}
	}
	return price
}

// ExtractSome prices taking the chosen lanes out of a vector.
func (m Model) ExtractSome(t *ir.Type, chosen []bool) int {
	if len(chosen) > 0 && t.Elem().IsBool() && m.HasSignMask {
		return m.Parts(t)
	}
	return m.byPieces(t, chosen, m.Extract)
}

// byPieces prices a move of each chosen lane within its piece, and one move of each high piece that has any.
func (m Model) byPieces(t *ir.Type, chosen []bool, move func(*ir.Type, int) int) (price int) {
	lastMoved := 0
	for lane, isChosen := range chosen {
		if !isChosen {
			continue
		}
		price += move(t, lane%lanesInPiece(t))
		if piece := lane / lanesInPiece(t); m.isHigh(t, lane) && piece != lastMoved {
			price, lastMoved = price+Basic, piece
		}
	}
	return price
}

// Splat prices putting one scalar into every lane of a vector.
func (m Model) Splat(scalar ir.Value, t *ir.Type) int {
	spread := m.Shuffle(Broadcast, t)
	if ir.AsOp(scalar, ir.Load) != nil && scalar.HasOneUse() {
		spread = m.Shuffle("broadcast-load", t)
	}
	if m.SplatsScalars {
		return spread
	}
	return m.InsertInto(ir.Poison(t), scalar, 0) + spread
}

// BroadcastsLoad reports whether one instruction loads a scalar into every lane.
func (m Model) BroadcastsLoad(element *ir.Type) bool {
	return m.By(CodeSize).Shuffle("broadcast-load", withLanes(element, lanesInPiece(element))) == Free
}
