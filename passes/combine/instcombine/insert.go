// Turns chains of insertelement into shuffles.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

func insertPeepholes() []peephole {
	insert := ops(ir.InsertElement)
	return []peephole{
		{name: "order-inserts", sentence: "Constants are inserted first, and then the lanes in order.",
			on: insert, apply: (*combiner).orderInserts},
		{name: "insert-before-cast", sentence: "One cast of the vector does for all that goes into it.",
			on: insert, apply: (*combiner).insertBeforeCast},
		{name: "inserts-as-shuffle", sentence: "The lanes come from at most two vectors, so one shuffle gathers them.",
			on: insert, apply: (*combiner).insertsAsShuffle},
		{name: "unread-lanes", sentence: "Some lanes of an operand never reach the result.",
			on: ops(ir.InsertElement, ir.ShuffleVector, ir.Select), stage: lastResort, apply: (*combiner).unreadLanes},
		{name: "insert-into-shuffle", sentence: "The shuffle can supply this lane too.",
			on: insert, stage: lastResort, apply: (*combiner).insertIntoShuffle},
		{name: "inserts-as-splat", sentence: "One value goes into every lane, which is a broadcast.",
			on: insert, stage: lastResort, apply: (*combiner).insertsAsSplat},
	}
}

// extractedLane takes apart an extractelement of a constant lane.
func extractedLane(v ir.Value) (source ir.Value, lane int, ok bool) {
	extract := ir.AsOp(v, ir.ExtractElement)
	if extract == nil || laneCount(extract.Operand(0)) == 0 {
		return nil, 0, false
	}
	lane, ok = laneOf(extract)
	return extract.Operand(0), lane, ok
}

// insertedLane takes apart an insertelement into a constant lane.
func insertedLane(v ir.Value) (insert *ir.Instr, lane int, ok bool) {
	if insert = ir.AsOp(v, ir.InsertElement); insert == nil {
		return nil, 0, false
	}
	lane, ok = laneOf(insert)
	return insert, lane, ok
}

func (c *combiner) insertAt(vector, element ir.Value, lane int) ir.Value {
	return c.b.Value(ir.NewInsertElement(vector, element, ir.ConstInt(vector.Type().Context().Int(64), int64(lane))), "")
}

// maskOf makes a mask from where each lane comes from.
func maskOf(n int, from func(lane int) int) []int {
	mask := make([]int, n)
	for i := range mask {
		mask[i] = from(i)
	}
	return mask
}

func sameLane(lane int) int { return lane }
func noLane(int) int        { return -1 }

func (c *combiner) orderInserts(in *ir.Instr) ir.Value {
	lane, ok := laneOf(in)
	earlier, earlierLane, isChain := insertedLane(in.Operand(0))
	if !ok || !isChain || !earlier.HasOneUse() || lane == earlierLane || ir.IsConstant(earlier.Operand(1)) {
		return nil
	}
	if earlierLane < lane && !ir.IsConstant(in.Operand(1)) {
		return nil
	}
	return c.insertAt(c.insertAt(earlier.Operand(0), in.Operand(1), lane), earlier.Operand(1), earlierLane)
}

func (c *combiner) insertBeforeCast(in *ir.Instr) ir.Value {
	cast, base := ir.AsInstr(in.Operand(1)), in.Operand(0)
	if cast == nil || !slices.Contains(ops(ir.BitCast, ir.FPExt, ir.SExt, ir.ZExt), cast.Op()) || cast.Operand(0).Type().IsVector() {
		return nil
	}
	t := in.Type().WithScalar(cast.Operand(0).Type())
	switch whole, isLoneBitcast := ir.AsOp(base, cast.Op()), cast.Op() == ir.BitCast && cast.HasOneUse(); {
	case isLoneBitcast && ir.IsUndefOrPoison(base):
		base = c.b.Cast(ir.BitCast, base, t, "")
	case whole != nil && whole.Operand(0).Type() == t && (whole.HasOneUse() || isLoneBitcast):
		base = whole.Operand(0)
	default:
		return nil
	}
	return ir.NewCast(cast.Op(), c.b.Value(ir.NewInsertElement(base, cast.Operand(0), in.Operand(2)), ""), in.Type())
}

func (c *combiner) insertsAsShuffle(in *ir.Instr) ir.Value {
	right, _, ok := extractedLane(in.Operand(1))
	if !ok || laneCount(in) == 0 || (in.HasOneUse() && in.FirstUse().Instr().Op() == ir.InsertElement) {
		return nil
	}
	var base ir.Value = in
	var chain []*ir.Instr
	for len(chain) < maxLanes {
		insert, _, isInsert := insertedLane(base)
		if !isInsert {
			break
		}
		if source, _, ok := extractedLane(insert.Operand(1)); !ok || source != right {
			break
		}
		chain, base = append(chain, insert), insert.Operand(0)
	}
	if chain == nil {
		return nil
	}
	left, mask := twoSources(base, right, laneCount(in))
	if left.Type() != right.Type() {
		return c.widenSource(in, right)
	}
	for _, insert := range slices.Backward(chain) {
		lane, _ := laneOf(insert)
		_, from, _ := extractedLane(insert.Operand(1))
		mask[lane] = laneCount(right) + from
	}
	return ir.NewShuffle(left, right, mask)
}

// twoSources describes a vector of so many lanes as a shuffle of some vector and right.
func twoSources(v, right ir.Value, lanes int) (left ir.Value, mask []int) {
	if ir.IsPoison(v) {
		return ir.Poison(right.Type()), maskOf(lanes, noLane)
	}
	if ir.IsZero(v) {
		return v, make([]int, lanes)
	}
	mask = maskOf(lanes, noLane)
	place := func(lane int, source ir.Value, from int) bool {
		if left == nil && source != right && source.Type() == right.Type() {
			left = source
		}
		if mask[lane] < 0 && source == left {
			mask[lane] = from
		} else if mask[lane] < 0 {
			mask[lane] = laneCount(right) + from
		}
		return source == left || source == right
	}
	for base, steps := v, 0; steps < maxLanes; steps++ {
		if left != nil && (base == left || base == right) {
			for lane := range mask {
				place(lane, base, lane)
			}
			return left, mask
		}
		if ir.IsPoison(base) && left != nil {
			return left, mask
		}
		insert, lane, ok := insertedLane(base)
		if !ok {
			break
		}
		if source, from, ok := extractedLane(insert.Operand(1)); !ok || !place(lane, source, from) {
			break
		}
		base = insert.Operand(0)
	}
	return v, maskOf(lanes, sameLane)
}

// widenSource pads a vector whose lanes go into a longer one, so that the two can be shuffled together.
func (c *combiner) widenSource(insert *ir.Instr, source ir.Value) ir.Value {
	n, place := laneCount(source), insert.Block().FirstInsertionPoint()
	if made := ir.AsInstr(source); made != nil && made.Op() != ir.Phi {
		if made.Block() != insert.Block() {
			return nil
		}
		place = made.Next()
	}
	if n >= laneCount(insert) || ir.IsConstant(source) || ir.AsInstr(insert.Operand(1)).Block() != insert.Block() {
		return nil
	}
	wide := c.before(place).Add(unaryShuffle(source, paddingMask(n, laneCount(insert))), "")
	for _, user := range slices.Collect(source.Users()) {
		if user.Op() == ir.ExtractElement && user.Block() == insert.Block() {
			user.SetOperand(0, wide)
		}
	}
	return insert
}

func paddingMask(from, to int) []int {
	return append(maskOf(from, sameLane), maskOf(to-from, noLane)...)
}

func (c *combiner) insertIntoShuffle(in *ir.Instr) ir.Value {
	lane, ok := laneOf(in)
	n, element := laneCount(in), in.Operand(1)
	if !ok || n == 0 {
		return nil
	}
	if earlier, at, ok := insertedLane(in.Operand(0)); ok && earlier.HasOneUse() && isImmediate(element) && isImmediate(earlier.Operand(1)) {
		constants, mask := lanesOf(ir.Poison(in.Type())), maskOf(n, sameLane)
		constants[at], mask[at] = ir.AsConst(earlier.Operand(1)), n+at
		constants[lane], mask[lane] = ir.AsConst(element), n+lane
		return ir.NewShuffle(earlier.Operand(0), vectorOf(constants), mask)
	}
	shuffle := ir.AsOp(in.Operand(0), ir.ShuffleVector)
	if shuffle == nil {
		return nil
	}
	x, y, mask := shuffle.Operand(0), shuffle.Operand(1), slices.Clone(shuffle.Indices())
	source, from, isExtract := extractedLane(element)
	switch constants := lanesOf(y); {
	case constants != nil && isImmediate(element) && shuffle.HasOneUse() && keepsLanesInPlace(shuffle):
		constants[lane], mask[lane] = ir.AsConst(element), n+lane
		return ir.NewShuffle(x, vectorOf(constants), mask)
	case repeatsFirstLane(mask) && firstLaneOnly(x) == element:
		mask[lane] = 0
	case isExtract && source == x && from == lane && isResizing(shuffle):
		mask[lane] = lane
	default:
		return nil
	}
	return unaryShuffle(x, mask)
}

// firstLaneOnly is the value that a vector has in its first lane, where the other lanes are undefined, or nil.
func firstLaneOnly(v ir.Value) ir.Value {
	if insert, lane, ok := insertedLane(v); ok && lane == 0 && ir.IsUndefOrPoison(insert.Operand(0)) {
		return insert.Operand(1)
	}
	return nil
}

func (c *combiner) insertsAsSplat(in *ir.Instr) ir.Value {
	if laneCount(in) < 2 {
		return nil
	}
	element, mask, first := in.Operand(1), maskOf(laneCount(in), noLane), in
	for next, steps := in, 0; next != nil; next, steps = ir.AsOp(next.Operand(0), ir.InsertElement), steps+1 {
		lane, ok := laneOf(next)
		mayBeShared := next == in || (lane == 0 && ir.AsOp(next.Operand(0), ir.InsertElement) == nil)
		if !ok || next.Operand(1) != element || steps > maxLanes || (!next.HasOneUse() && !mayBeShared) {
			return nil
		}
		mask[lane], first = 0, next
	}
	if first == in || (slices.Contains(mask, -1) && !ir.IsPoison(first.Operand(0))) {
		return nil
	}
	if ir.IsZero(first.Operand(2)) {
		return unaryShuffle(first, mask)
	}
	return unaryShuffle(c.insertAt(ir.Poison(in.Type()), element, 0), mask)
}
