// Elements of vectors and members of aggregates.

package simplify

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// maxSteps bounds a walk along a chain of insertions, which in unreachable code may be a cycle.
const maxSteps = 256

func (s simplifier) extractValue(aggregate ir.Value, path []int) Result {
	if call := ir.AsOp(aggregate, ir.Call); call != nil && call.Intrinsic() == intrinsic.UMulWithOverflow {
		for i := range 2 {
			if parts := [...]ir.Value{call.Operand(1 - i), ir.Zero(call.Type().Member(1))}; ir.IsOne(call.Operand(i)) {
				return by(parts[path[0]], "checked-multiply-by-one", "Multiplying by one changes nothing, and cannot overflow.")
			}
		}
	}
	for range maxSteps {
		insert := ir.AsOp(aggregate, ir.InsertValue)
		if insert == nil {
			break
		}
		shared := min(len(path), len(insert.Indices()))
		if slices.Equal(path, insert.Indices()) {
			return by(insert.Operand(1), "extract-inserted-member", "This member is the one that was inserted there.")
		} else if slices.Equal(path[:shared], insert.Indices()[:shared]) {
			return Result{}
		}
		aggregate = insert.Operand(0)
	}
	return Result{}
}

// isAnything reports whether v may be replaced by whatever another value holds in its place.
func (s simplifier) isAnything(v, other ir.Value) bool {
	return ir.IsPoison(v) || s.isUndef(v) && s.q.NotPoison(other)
}

func insertsNothing(v ir.Value) Result {
	return by(v, "insert-changes-nothing", "What is inserted is there already, or is undefined.")
}

func (s simplifier) insertValue(aggregate, member ir.Value, path []int) Result {
	if s.isAnything(member, aggregate) {
		return insertsNothing(aggregate)
	}
	if from := ir.AsOp(member, ir.ExtractValue); from != nil && from.Operand(0).Type() == aggregate.Type() && slices.Equal(from.Indices(), path) {
		if source := from.Operand(0); source == aggregate || s.isAnything(aggregate, source) {
			return insertsNothing(source)
		}
	}
	return Result{}
}

func (s simplifier) isOutside(vector *ir.Type, index ir.Value) bool {
	n, isConstant := ir.AsInt(index)
	return s.isUndef(index) || isConstant && vector.IsFixedVector() && n.Limit(int(vector.Len())) == int(vector.Len())
}

func noSuchLane(t *ir.Type) Result {
	return by(ir.Poison(t), "lane-out-of-range", "The index may lie outside the vector, which gives poison.")
}

func (s simplifier) insertElement(vector, element, index ir.Value) Result {
	if s.isOutside(vector.Type(), index) {
		return noSuchLane(vector.Type())
	}
	from := ir.AsOp(element, ir.ExtractElement)
	if s.isAnything(element, vector) || ir.IsConstant(vector) && splatOf(vector) == element ||
		from != nil && from.Operand(0) == vector && from.Operand(1) == index {
		return insertsNothing(vector)
	}
	return Result{}
}

func (s simplifier) extractElement(vector, index ir.Value) Result {
	const name, sentence = "extract-known-lane", "This is the value that was put in that lane."
	t := vector.Type()
	if s.isOutside(t, index) {
		return noSuchLane(t.Elem())
	}
	if c := ir.AsConst(vector); c != nil && s.isUndef(c) {
		return by(c.Element(0), name, sentence)
	}
	if n, isConstant := ir.AsInt(index); isConstant {
		if lane := n.Limit(int(t.Len())); lane < int(t.Len()) {
			return by(cmp.Or(splatOf(vector), laneOf(vector, lane)), name, sentence)
		}
		return Result{}
	}
	if insert := ir.AsOp(vector, ir.InsertElement); insert != nil && insert.Operand(2) == index {
		return by(insert.Operand(1), name, sentence)
	}
	return by(splatOf(vector), name, sentence)
}

// splatOf returns the value that is in every lane that is not poison, or nil.
func splatOf(vector ir.Value) ir.Value {
	if c := ir.AsConst(vector); c != nil && (c.Kind() == ir.SplatConst || c.Kind() == ir.ZeroConst) {
		return c.Element(0)
	}
	shuffle := ir.AsOp(vector, ir.ShuffleVector)
	if shuffle == nil || slices.ContainsFunc(shuffle.Indices(), func(lane int) bool { return lane > 0 }) {
		return nil
	}
	if insert := ir.AsOp(shuffle.Operand(0), ir.InsertElement); insert != nil && ir.IsZero(insert.Operand(2)) {
		return insert.Operand(1)
	}
	return nil
}

// laneOf follows a lane back through insertions and shuffles to a scalar, or returns nil.
func laneOf(vector ir.Value, lane int) ir.Value {
	for range maxSteps {
		if c := ir.AsConst(vector); c != nil {
			return c.Element(lane)
		}
		switch in := ir.AsInstr(vector); {
		case in == nil:
			return nil
		case in.Op() == ir.InsertElement:
			n, isConstant := ir.AsInt(in.Operand(2))
			if !isConstant {
				return nil
			} else if n.Limit(lane+1) == lane {
				return in.Operand(1)
			}
			vector = in.Operand(0)
		case in.Op() == ir.ShuffleVector && in.Type().IsFixedVector():
			if vector, lane = sourceOf(in.Operand(0), in.Operand(1), in.Indices()[lane]); lane < 0 {
				return ir.Poison(in.Type().Elem())
			}
		case in.Op() == ir.Add && ir.AsConst(in.Operand(1)) != nil && ir.IsZero(ir.AsConst(in.Operand(1)).Element(lane)):
			vector = in.Operand(0)
		default:
			return nil
		}
	}
	return nil
}

// sourceOf reads one entry of a shuffle's mask.
func sourceOf(x, y ir.Value, entry int) (vector ir.Value, lane int) {
	if length := int(x.Type().Len()); entry >= length {
		return y, entry - length
	}
	return x, entry
}

func (s simplifier) shuffle(t *ir.Type, x, y ir.Value, mask []int) Result {
	if slices.Max(mask) < 0 {
		return noSuchLane(t)
	}
	if !t.IsFixedVector() {
		return Result{}
	}
	if lanes := constantLanes(t, x, y, mask); lanes != nil {
		return by(ir.Aggregate(t, lanes), "shuffle-of-constants", "Every lane that the shuffle takes is a constant.")
	}
	for _, pair := range [2][2]ir.Value{{x, y}, {y, x}} {
		splat := ir.AsOp(pair[0], ir.ShuffleVector)
		if splat == nil || splat.Type() != t || slices.Min(splat.Indices()) != slices.Max(splat.Indices()) {
			continue
		}
		takesOther := slices.ContainsFunc(mask, func(entry int) bool { v, lane := sourceOf(x, y, entry); return lane >= 0 && v != splat })
		if !takesOther || s.isAnything(pair[1], splat) {
			return by(splat, "shuffle-of-splat", "All lanes are equal, so their order does not matter.")
		}
	}
	return by(s.restoredBy(t, x, y, mask), "shuffle-restores-order", "Every lane ends up where it started.")
}

// constantLanes gives the lanes of a shuffle that takes only constants, or that repeats one just inserted.
func constantLanes(t *ir.Type, x, y ir.Value, mask []int) []ir.Constant {
	lanes := make([]ir.Constant, len(mask))
	for i, entry := range mask {
		vector, lane := sourceOf(x, y, entry)
		insert := ir.AsOp(vector, ir.InsertElement)
		switch {
		case lane < 0:
			lanes[i] = ir.Poison(t.Elem())
		case ir.AsConst(vector) != nil:
			lanes[i] = ir.AsConst(vector).Element(lane)
		case insert != nil && entry == slices.Max(mask) && insert.Operand(2) == ir.ConstInt(insert.Operand(2).Type(), int64(lane)):
			lanes[i], _ = laneOf(insert, lane).(ir.Constant)
		}
		if lanes[i] == nil {
			return nil
		}
	}
	return lanes
}

// restoredBy returns the vector whose lanes a few shuffles have all brought back to their places, or nil.
func (s simplifier) restoredBy(t *ir.Type, x, y ir.Value, mask []int) (root ir.Value) {
	for i, entry := range mask {
		vector, lane := sourceOf(x, y, entry)
		for steps := 1; lane >= 0 && ir.AsOp(vector, ir.ShuffleVector) != nil; steps++ {
			if steps >= s.depth {
				return nil
			}
			inner := ir.AsInstr(vector)
			vector, lane = sourceOf(inner.Operand(0), inner.Operand(1), inner.Indices()[lane])
		}
		if lane != i || vector.Type() != t || root != nil && vector != root {
			return nil
		}
		root = vector
	}
	return root
}
