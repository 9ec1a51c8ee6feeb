// Follows lanes through extractelement, insertelement and shufflevector.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

func vectorPeepholes() []peephole {
	return []peephole{
		{name: "lane-index", sentence: "A constant lane number is written as an i64.",
			on: ops(ir.ExtractElement, ir.InsertElement), apply: (*combiner).widenLaneIndex},
		{name: "extract-from-source", sentence: "The lane can be taken from where it came from, or computed by itself.",
			on: ops(ir.ExtractElement), apply: (*combiner).extractFromSource},
		{name: "overwritten-lane", sentence: "The lane that was inserted before is overwritten here.",
			on: ops(ir.InsertElement), apply: (*combiner).skipOverwrittenLane},
		{name: "shuffle-one-source", sentence: "All lanes come from one vector, which goes first.",
			on: ops(ir.ShuffleVector), apply: (*combiner).shuffleOneSource},
		{name: "unextracted-lanes", sentence: "Only some lanes of the vector are ever read.",
			on: ops(ir.ExtractElement), stage: lastResort, apply: (*combiner).unextractedLanes},
	}
}

// laneOf gives the constant lane that an extractelement or insertelement names, if the vector has it.
func laneOf(in *ir.Instr) (lane int, ok bool) {
	index, ok := ir.AsInt(in.Operand(in.NumOperands() - 1))
	if !ok {
		return 0, false
	}
	lanes := int(in.Operand(0).Type().Len())
	return index.Limit(lanes), index.Limit(lanes) < lanes
}

func laneIndex(in *ir.Instr, lane int) ir.Value {
	return ir.ConstInt(in.Type().Context().Int(64), int64(lane))
}

func (c *combiner) widenLaneIndex(in *ir.Instr) ir.Value {
	last := in.NumOperands() - 1
	if lane, ok := ir.AsInt(in.Operand(last)); ok && lane.Width() != 64 && lane.ActiveBits() < 64 {
		return c.setOperand(in, last, ir.ConstInt(in.Type().Context().Int(64), int64(lane.Uint64())))
	}
	return nil
}

func (c *combiner) extractFromSource(in *ir.Instr) ir.Value {
	lane, ok := laneOf(in)
	source := ir.AsInstr(in.Operand(0))
	if source == nil {
		return nil
	} else if !ok {
		return c.extractAnyLane(in, source)
	}
	extract := func(v ir.Value, lane int) ir.Value {
		return c.b.Value(ir.NewExtractElement(v, laneIndex(in, lane)), "")
	}
	switch op := source.Op(); {
	case op == ir.InsertElement:
		if other, ok := laneOf(source); ok && other != lane {
			return c.setOperand(in, 0, source.Operand(0))
		}
	case op == ir.ShuffleVector && source.Type().IsFixedVector():
		from, lanes := source.Indices()[lane], int(source.Operand(0).Type().Len())
		if from < 0 {
			return ir.Poison(in.Type())
		}
		return extract(source.Operand(from/lanes), from%lanes)
	case op.IsCast() && op != ir.BitCast && source.HasOneUse():
		return ir.NewCast(op, extract(source.Operand(0), lane), in.Type())
	case source.Intrinsic() == intrinsic.StepVector && lane>>min(widthOf(in), 32) == 0:
		return ir.ConstInt(in.Type(), int64(lane))
	case op == ir.FNeg && hasLaneAtHand(source, 0):
		return ir.NewUnary(op, extract(source.Operand(0), lane)).AddFlags(source.Flags())
	case op == ir.ShuffleVector && source.Indices()[0] == 0:
		return extract(source.Operand(0), 0) // a scalable shuffle can only repeat the first lane
	case op == ir.GetElementPtr && source.HasOneUse() && varyingOperands(source) <= 1:
		operands := source.OperandValues()
		for i, operand := range operands {
			if operand.Type().IsVector() {
				operands[i] = extract(operand, lane)
			}
		}
		return newGEP(source.ElemType(), source.Flags(), operands[0], operands[1:]...)
	case (op.IsBinary() || op.IsCompare()) && hasLaneAtHand(source, 0):
		// Dividing here is safe: the whole vector has been divided already.
		return operationLike(source, extract(source.Operand(0), lane), extract(source.Operand(1), lane))
	}
	return nil
}

// extractAnyLane handles a lane that is not known, or that the vector may lack.
func (c *combiner) extractAnyLane(in, source *ir.Instr) ir.Value {
	extract := func(v ir.Value) ir.Value {
		if repeated := splatOf(v); repeated != nil {
			return repeated
		}
		return c.b.Value(ir.NewExtractElement(v, in.Operand(1)), "")
	}
	switch op := source.Op(); {
	case op == ir.ShuffleVector && repeatsFirstLane(source.Indices()):
		return c.extractAt(source.Operand(0), 0)
	case !source.HasOneUse():
	case op.IsCast() && op != ir.BitCast:
		return ir.NewCast(op, extract(source.Operand(0)), in.Type())
	case (op.IsBinary() || op.IsCompare()) && c.q.SafeToSpeculate(source):
		if splatOf(source.Operand(1)) != nil || (splatOf(source.Operand(0)) != nil && !op.IsIntDivRem()) {
			return operationLike(source, extract(source.Operand(0)), extract(source.Operand(1)))
		}
	}
	return nil
}

// hasLaneAtHand reports whether one lane of a vector can be had without extracting from more than one other.
func hasLaneAtHand(v ir.Value, depth int) bool {
	switch in := ir.AsInstr(v); {
	case in == nil:
		return ir.IsConstant(v)
	case in.Intrinsic() == intrinsic.StepVector:
		return true
	case in.Op() == ir.InsertElement:
		return ir.IsConstant(in.Operand(2))
	case !in.HasOneUse() || depth > maxRecipeDepth:
		return false
	case in.Op().IsBinary() || in.Op().IsCompare():
		return hasLaneAtHand(in.Operand(0), depth+1) || hasLaneAtHand(in.Operand(1), depth+1)
	default:
		return in.Op() == ir.Load || in.Op() == ir.FNeg
	}
}

// operationLike is a binary operation or comparison like an old one, on operands of any shape.
func operationLike(old *ir.Instr, x, y ir.Value) *ir.Instr {
	if old.Op().IsCompare() {
		return ir.NewCompare(old.Predicate(), x, y).AddFlags(old.Flags())
	}
	return ir.NewBinary(old.Op(), x, y).AddFlags(old.Flags())
}

func (c *combiner) skipOverwrittenLane(in *ir.Instr) ir.Value {
	if earlier := ir.AsOp(in.Operand(0), ir.InsertElement); earlier != nil && earlier.Operand(2) == in.Operand(2) && c.q.NotUndef(in.Operand(2)) {
		return c.setOperand(in, 0, earlier.Operand(0))
	}
	return nil
}

func (c *combiner) shuffleOneSource(in *ir.Instr) ir.Value {
	x, y := in.Operand(0), in.Operand(1)
	if !x.Type().IsFixedVector() {
		return nil
	}
	lanes, mask := int(x.Type().Len()), slices.Clone(in.Indices())
	var used [2]bool
	for i, from := range mask {
		if from < 0 || ir.IsPoison(in.Operand(from/lanes)) {
			mask[i] = -1
			continue
		}
		mask[i], used[from/lanes] = from%lanes, true
	}
	if used[0] && used[1] && x != y {
		return nil
	}
	if used[1] {
		x = y
	}
	if x == in.Operand(0) && ir.IsPoison(y) && slices.Equal(mask, in.Indices()) {
		return nil
	}
	return ir.NewShuffle(x, ir.Poison(x.Type()), mask)
}

// varyingOperands counts the operands whose lanes may differ.
func varyingOperands(in *ir.Instr) (count int) {
	for _, operand := range in.Operands() {
		if operand.Type().IsVector() && !isUniform(operand) {
			count++
		}
	}
	return count
}
