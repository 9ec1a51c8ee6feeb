// Moves a bitcast that involves a vector to where it cancels, or reads as a lane.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

func bitcastPeepholes() []peephole {
	return []peephole{
		{name: "bitcast-of-lane", sentence: "The vector can be cast as a whole, or its only lane by itself.",
			on: ops(ir.BitCast), apply: (*combiner).bitcastOfLane},
		{name: "bitcast-through", sentence: "The operation can work in the type that its operand was cast from.",
			on: ops(ir.BitCast), apply: (*combiner).bitcastThrough},
		{name: "part-as-lane", sentence: "The part that is cut out is one lane of the vector in another type.",
			on: ops(ir.BitCast), apply: (*combiner).partAsLane},
		{name: "compare-all-lanes", sentence: "The bits that are compared all at once are at hand in a simpler form.",
			on: ops(ir.ICmp), apply: (*combiner).compareAllLanes},
		{name: "cast-one-lane", sentence: "Only the inserted value needs the cast.",
			on: ops(ir.Trunc, ir.FPTrunc, ir.PtrToInt), apply: (*combiner).castOneLane},
		{name: "bits-as-lane", sentence: "These bits of the vector are one of its lanes.",
			on: ops(ir.Trunc), apply: (*combiner).bitsAsLane},
		{name: "lane-as-bits", sentence: "This lane is a part of a value that is at hand.",
			on: ops(ir.ExtractElement), apply: (*combiner).laneAsBits},
	}
}

func (c *combiner) extractAt(v ir.Value, lane int) ir.Value {
	return c.b.Value(ir.NewExtractElement(v, ir.ConstInt(v.Type().Context().Int(64), int64(lane))), "")
}

func (c *combiner) bitcastOfLane(in *ir.Instr) ir.Value {
	x, t := in.Operand(0), in.Type()
	if t.Scalar().IsPointer() {
		return nil
	}
	if laneCount(x) == 1 && !t.IsVector() {
		return c.b.Cast(ir.BitCast, c.extractAt(x, 0), t, "")
	}
	if insert := ir.AsOp(x, ir.InsertElement); insert != nil && laneCount(x) == 1 {
		return c.b.Cast(ir.BitCast, insert.Operand(1), t, "")
	}
	switch extract := once(x, ir.ExtractElement); {
	case extract == nil:
	case !t.IsVector():
		whole := extract.Operand(0)
		return ir.NewExtractElement(c.b.Cast(ir.BitCast, whole, whole.Type().WithScalar(t), "bc"), extract.Operand(1))
	case laneCount(extract.Operand(0)) == 1:
		return c.b.Cast(ir.BitCast, extract.Operand(0), t, "")
	}
	return nil
}

func (c *combiner) bitcastThrough(in *ir.Instr) ir.Value {
	inner, t := ir.AsInstr(in.Operand(0)), in.Type()
	if inner == nil || !inner.HasOneUse() {
		return nil
	}
	isUndone := func(i int) bool {
		cast := once(inner.Operand(i), ir.BitCast)
		return cast != nil && cast.Operand(0).Type() == t && !ir.IsConstant(cast.Operand(0))
	}
	cast := func(i int) ir.Value { return c.b.Cast(ir.BitCast, inner.Operand(i), t, "") }
	// Poison spreads over a whole lane, so it must reach no bit that it did not reach before.
	lanesNest := func() bool { return widthOf(inner)%widthOf(in) == 0 || widthOf(in)%widthOf(inner) == 0 }
	switch op := inner.Op(); {
	case t.Scalar().IsPointer():
	case op.IsBitwise() && t.IsVector() && inner.Type().IsVector() && isInteger(in) && lanesNest():
		if isUndone(0) || isUndone(1) || isImmediate(inner.Operand(1)) {
			return ir.NewBinary(op, cast(0), cast(1))
		}
	case op == ir.Select && t.IsVector() == inner.Type().IsVector() && (isUndone(1) || isUndone(2)):
		if cond := inner.Operand(0).Type(); !cond.IsVector() || cond.Len() == t.Len() {
			return selectLike(inner, cast(1), cast(2))
		}
	}
	return nil
}

func (c *combiner) partAsLane(in *ir.Instr) ir.Value {
	part, t := asUnaryShuffle(in.Operand(0)), in.Type()
	if part == nil || t.IsVector() || laneCount(part) == 0 {
		return nil
	}
	whole, mask := part.Operand(0), part.Indices()
	start, n := mask[0], laneCount(whole)
	isRun := start >= 0 && slices.Equal(mask, maskOf(len(mask), func(lane int) int { return start + lane }))
	if !isRun || start+len(mask) > n || len(mask) == n || n%len(mask) != 0 {
		return nil
	}
	if start%len(mask) != 0 {
		whole, start = c.b.Value(unaryShuffle(whole, slices.Concat(mask, maskOf(n-len(mask), noLane))), ""), 0
	}
	return c.extractAt(c.b.Cast(ir.BitCast, whole, ir.VectorOf(n/len(mask), t, false), "bc"), start/len(mask))
}

func (c *combiner) compareAllLanes(test *ir.Instr) ir.Value {
	cast, p, k := once(test.Operand(0), ir.BitCast), test.Predicate(), test.Operand(1)
	if cast == nil || !p.IsEquality() || !cast.Type().IsInt() || laneCount(cast.Operand(0)) == 0 {
		return nil
	}
	word := func(v ir.Value) ir.Value {
		return c.b.Cast(ir.BitCast, v, v.Type().Context().Int(laneCount(v)*widthOf(v)), "")
	}
	switch lanes := ir.AsInstr(cast.Operand(0)); {
	case lanes == nil:
	case ir.IsZero(k) && (lanes.Op() == ir.ZExt || lanes.Op() == ir.SExt):
		narrow := word(lanes.Operand(0))
		return ir.NewCompare(p, narrow, ir.Zero(narrow.Type()))
	case !lanes.HasOneUse() || !lanes.Op().IsCompare():
	case ir.IsAllOnes(k):
		opposite := ir.NewCompare(lanes.Predicate().Inverse(), lanes.Operand(0), lanes.Operand(1)).AddFlags(lanes.Flags())
		return ir.NewCompare(p, word(c.b.Value(opposite, "")), ir.Zero(k.Type()))
	case ir.IsZero(k) && lanes.Predicate() == ir.NE && isInteger(lanes.Operand(0)):
		if k.Type().Context().Layout().IsNativeInt(laneCount(lanes) * widthOf(lanes.Operand(0))) {
			return ir.NewCompare(p, word(lanes.Operand(0)), word(lanes.Operand(1)))
		}
	}
	return nil
}

func (c *combiner) castOneLane(in *ir.Instr) ir.Value {
	insert := once(in.Operand(0), ir.InsertElement)
	if insert == nil {
		return nil
	}
	base := insert.Operand(0)
	isUndefined := lanesOf(base) != nil && !slices.ContainsFunc(lanesOf(base), func(lane ir.Constant) bool { return !ir.IsUndefOrPoison(lane) })
	if back := ir.AsOp(base, ir.IntToPtr); back != nil && back.Operand(0).Type() == in.Type() && base.Type().IntPtrType() == in.Type() {
		base = back.Operand(0)
	} else if isUndefined && in.Op() != ir.PtrToInt {
		base = ir.Undef(in.Type())
	} else {
		return nil
	}
	return ir.NewInsertElement(base, c.b.Cast(in.Op(), insert.Operand(1), in.Type().Elem(), ""), insert.Operand(2))
}

// inMemoryOrder turns the number of a part, counted from the low bits, into that of a lane, and back.
func inMemoryOrder(t *ir.Type, part, parts int) int {
	if t.Context().Layout().BigEndian() {
		return parts - 1 - part
	}
	return part
}

func (c *combiner) bitsAsLane(trunc *ir.Instr) ir.Value {
	x, t, shift := trunc.Operand(0), trunc.Type(), 0
	if !t.IsInt() || ir.AsInstr(x) == nil || !ir.AsInstr(x).HasOneUse() || widthOf(x)%t.Bits() != 0 {
		return nil
	}
	if shifted, amount, ok := ir.WithConstant(x, ir.LShr); ok {
		x, shift = shifted, amount.Limit(widthOf(x))
	}
	whole, lane, isLane := extractedLane(x)
	if cast := ir.AsOp(x, ir.BitCast); cast != nil && laneCount(cast.Operand(0)) > 0 {
		whole = cast.Operand(0)
	} else if !isLane || !ir.AsInstr(x).HasOneUse() {
		return nil
	}
	if shift%t.Bits() != 0 || shift >= widthOf(x) {
		return nil
	}
	parts, lanes := widthOf(x)/t.Bits(), laneCount(whole)*widthOf(whole)/t.Bits()
	return c.extractAt(c.b.Cast(ir.BitCast, whole, ir.VectorOf(lanes, t, false), "bc"), lane*parts+inMemoryOrder(t, shift/t.Bits(), parts))
}

func (c *combiner) laneAsBits(extract *ir.Instr) ir.Value {
	whole, lane, ok := extractedLane(extract)
	cast, t := ir.AsOp(whole, ir.BitCast), extract.Type()
	if !ok || cast == nil || t.IsPointer() {
		return nil
	}
	source, parts := cast.Operand(0), laneCount(cast)
	if n := laneCount(source); n > 0 && parts%n == 0 {
		parts /= n
		for steps := 0; source.Type().IsVector(); steps++ {
			insert, at, ok := insertedLane(source)
			if !ok || steps > maxLanes || (parts > 1 && at != lane/parts) {
				return nil
			}
			if source = insert.Operand(0); at == lane/parts {
				source = insert.Operand(1)
			}
		}
		if parts == 1 {
			return c.b.Cast(ir.BitCast, source, t, "")
		}
	} else if !source.Type().IsInt() {
		return nil
	}
	shift := inMemoryOrder(t, lane%parts, parts) * t.Bits()
	isOddSize := !t.Context().Layout().IsNativeInt(widthOf(source)) && widthOf(source) != 8 && widthOf(source) != 16 && widthOf(source) != 32
	if !cast.HasOneUse() || !isInteger(source) || (shift > 0 && isOddSize && source == cast.Operand(0)) {
		return nil
	}
	if shift > 0 {
		source = c.b.Binary(ir.LShr, 0, source, ir.ConstInt(source.Type(), int64(shift)), "extelt.offset")
	}
	return c.b.Cast(ir.BitCast, c.b.Resize(ir.ZExt, source, t.Context().Int(t.Bits()), ""), t, "")
}
