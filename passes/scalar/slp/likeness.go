package slp

// This file scores how well two values would do as neighbouring lanes, and uses that to line up the operands of
// operations that commute (Porpodas, Rocha and Góes, "Look-ahead SLP", 2018).

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
)

// The scores of a pair, by how cheaply it becomes part of a vector.
const (
	unrelated     = 0
	barelyRelated = 1 // one value twice, two operations that can alternate, or distant elements of one array
	sameKind      = 2 // constants, or instructions of one operation
	oneShuffle    = 3 // neighbouring elements the wrong way round, or lanes of one vector
	neighbours    = 4
)

// lookAhead is how many levels of instructions are compared.
const lookAhead = 2

// likeness adds to the score of a pair those of the best pairs of their operands.
func (t *tree) likeness(a, b ir.Value, lanes, levels int) int {
	score := t.likenessOnTop(a, b, lanes)
	x, y := ir.AsInstr(a), ir.AsInstr(b)
	if levels == 1 || score == unrelated || x == nil || y == nil || x == y {
		return score
	}
	if x.Op() == ir.Load || x.Op() == ir.ExtractElement || (x.NumOperands() > 2 && y.NumOperands() > 2) {
		return score
	}
	var taken []int
	for i, left := range x.Operands() {
		best, bestAt := unrelated, -1
		for j, right := range y.Operands() {
			if (i == j || commutes(y)) && !slices.Contains(taken, j) {
				if s := t.likeness(left, right, lanes, levels-1); s > best {
					best, bestAt = s, j
				}
			}
		}
		score, taken = score+best, append(taken, bestAt)
	}
	return score
}

func scoreOfDistance(distance, lanes, ifFar int) int {
	switch {
	case max(distance, -distance) > lanes/2:
		return ifFar
	case distance > 0:
		return neighbours
	}
	return oneShuffle
}

func (t *tree) likenessOnTop(a, b ir.Value, lanes int) int {
	t.effort--
	x, y := ir.AsInstr(a), ir.AsInstr(b)
	switch {
	case !isElement(a.Type()) || !isElement(b.Type()):
		return unrelated
	case a == b:
		if is(ir.Load)(a) && x.NumUses() == lanes && t.prices.BroadcastsLoad(a.Type()) {
			return oneShuffle
		}
		return barelyRelated
	case ir.IsConstant(a) && ir.IsConstant(b):
		return sameKind
	case x == nil || y == nil:
		return unrelated
	case isLane(a) && isLane(b):
		if x.Operand(0) != y.Operand(0) {
			return barelyRelated
		}
		return scoreOfDistance(cost.LaneOf(y.Operand(1))-cost.LaneOf(x.Operand(1)), lanes, sameKind)
	}
	switch o := operationOf(a, b); {
	case o.main == nil || x.Block() != y.Block():
	case x.Op() == ir.Load:
		if distance, ok := t.distance(x, y); ok && distance != 0 {
			return scoreOfDistance(distance, lanes, barelyRelated)
		}
	case o.alternate != nil:
		return barelyRelated
	default:
		return sameKind
	}
	if n := t.nodeOf(a); n != nil && n == t.nodeOf(b) {
		return oneShuffle
	}
	return unrelated
}

// pairScore is the likeness of two values that would be a whole vector.
func (t *tree) pairScore(a, b ir.Value) int { return t.likeness(a, b, 2, lookAhead) }

// alignOperands takes the operands of each lane, and swaps the first two where that makes them more like those of
// the lane beside it. It works outwards from one lane, which stays as it is.
func (t *tree) alignOperands(o operation, lanes []ir.Value, rows [][]ir.Value) {
	mayMove := mapped(lanes, func(lane ir.Value) bool { return commutes(o.modelFor(lane)) })
	if !slices.Contains(mayMove, true) || isShuffleOfItself(rows) {
		return
	}
	start := anchorLane(rows, mayMove)
	aims := [2]aim{t.aimFor(rows, start, 0), t.aimFor(rows, start, 1)}
	for _, step := range []int{1, -1} {
		for lane := start + step; lane >= 0 && lane < len(rows); lane += step {
			for side := 0; side < 2 && mayMove[lane]; side++ {
				row := rows[lane]
				stay := t.fit(aims[side], rows[lane-step][side], row[side], step, len(rows))
				swap := t.fit(aims[side], rows[lane-step][side], row[1-side], step, len(rows))
				if swap > stay {
					row[0], row[1] = row[1], row[0]
				}
				if max(stay, swap) > makeshift {
					break
				}
			}
		}
	}
}

func column(rows [][]ir.Value, i int) []ir.Value {
	return mapped(rows, func(row []ir.Value) ir.Value { return row[i] })
}

// isShuffleOfItself reports whether the second operands are the first ones in some order.
func isShuffleOfItself(rows [][]ir.Value) bool {
	first := distinct(column(rows, 0))
	return len(first) > 2 && isPowerOf2(len(first)) && all(rows, func(row []ir.Value) bool { return slices.Contains(first, row[1]) })
}

// anchorLane picks the lane with the least freedom: one that does not commute, or else one whose operands are
// least alike, or else one whose kinds of operand are the rarest.
func anchorLane(rows [][]ir.Value, mayMove []bool) int {
	kindOf := func(v ir.Value) int {
		if in := ir.AsInstr(v); in != nil {
			return int(in.Op())
		}
		return map[bool]int{true: -1, false: -2}[ir.IsConstant(v)]
	}
	freedom := func(lane int) (n int) {
		pair := rows[lane][:2]
		if n = count(pair, isInstr); n == 2 && (operationOf(pair...).main == nil || !areInOneBlock(pair)) {
			n = 0
		}
		if mayMove[lane] {
			n += 3
		}
		return n
	}
	var least []int
	for lane := len(rows) - 1; lane >= 0; lane-- {
		switch {
		case least == nil || freedom(lane) < freedom(least[0]):
			least = []int{lane}
		case freedom(lane) == freedom(least[0]):
			least = append(least, lane)
		}
	}
	var rarest []int
	for _, group := range groupBy(least, func(lane int) [2]int { return [2]int{kindOf(rows[lane][0]), kindOf(rows[lane][1])} }) {
		if rarest == nil || len(group) <= len(rarest) {
			rarest = group
		}
	}
	return rarest[0]
}

// aim is the kind of vector that one operand is to become.
type aim uint8

const (
	likeInstrs aim = iota
	constants
	oneValue
)

func (t *tree) aimFor(rows [][]ir.Value, lane, side int) aim {
	v := rows[lane][side]
	if ir.IsConstant(v) {
		return constants
	}
	others := slices.Delete(slices.Clone(rows), lane, lane+1)
	isEverywhere := all(others, func(row []ir.Value) bool { return slices.Contains(row[:2], v) })
	isKin := func(other ir.Value) bool {
		return operationOf(v, other).main != nil && areInOneBlock([]ir.Value{v, other})
	}
	hasKin := slices.ContainsFunc(others, func(row []ir.Value) bool { return slices.ContainsFunc(row[:2], isKin) })
	if mayPair := is(ir.Load)(v) && len(rows) == 2; !hasKin || (isEverywhere && !mayPair) {
		return oneValue
	}
	return likeInstrs
}

// makeshift is the score of a fit that gives way to what the other operand wants.
const makeshift = 1

// fit scores a candidate for the lane that is a step away from one that holds a value. It is 0 for a misfit.
func (t *tree) fit(wanted aim, beside, candidate ir.Value, step, lanes int) int {
	switch {
	case wanted == constants && ir.IsConstant(candidate), wanted == oneValue && candidate == beside:
		return makeshift + 1
	case wanted == oneValue && ir.IsConstant(candidate):
		return makeshift
	case wanted != likeInstrs:
		return 0
	}
	left, right := beside, candidate
	if step < 0 {
		left, right = right, left
	}
	score := 2 * t.likeness(left, right, lanes, lookAhead)
	if in := ir.AsInstr(candidate); score > 0 && in != nil && (isLane(in) || t.isOnlyUsedInside(in)) {
		score++ // it breaks a tie that nothing need be extracted
	}
	return score
}
