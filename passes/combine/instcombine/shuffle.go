// Merges a shufflevector with the instructions that make its operands.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
)

func shufflePeepholes() []peephole {
	shuffle := func(name, sentence string, stage stage, apply func(*combiner, *ir.Instr) ir.Value) peephole {
		return peephole{name: name, sentence: sentence, on: ops(ir.ShuffleVector), stage: stage, apply: func(c *combiner, in *ir.Instr) ir.Value {
			if laneCount(in) == 0 || laneCount(in.Operand(0)) == 0 {
				return nil
			}
			return apply(c, in)
		}}
	}
	return []peephole{
		shuffle("splat-first-lane", "A broadcast reads the first lane.", afterRules, (*combiner).splatFirstLane),
		shuffle("blend", "Each lane stays in its place, so the choice can be made among constants or earlier operands.", afterRules, (*combiner).blend),
		shuffle("shuffle-as-trunc", "The shuffle picks the low part of each wide lane.", afterRules, (*combiner).shuffleAsTrunc),
		shuffle("shuffle-first", "Shuffling the operands leaves less to compute.", afterRules, (*combiner).shuffleFirst),
		shuffle("shuffle-of-insert", "The inserted lane is not read, or is all that is read.", lastResort, (*combiner).shuffleOfInsert),
		shuffle("shuffle-of-shuffle", "One shuffle does the work of both.", lastResort, (*combiner).shuffleOfShuffle),
		shuffle("build-shuffled", "The vector can be built with its lanes in this order.", lastResort, (*combiner).buildShuffled),
	}
}

func unaryShuffle(v ir.Value, mask []int) *ir.Instr {
	return ir.NewShuffle(v, ir.Poison(v.Type()), slices.Clone(mask))
}

// asUnaryShuffle returns v if it is a shuffle of one vector, or nil.
func asUnaryShuffle(v ir.Value) *ir.Instr {
	if in := ir.AsOp(v, ir.ShuffleVector); in != nil && ir.IsPoison(in.Operand(1)) {
		return in
	}
	return nil
}

// follows reports whether each lane of a mask is poison or comes from where it is expected to.
func follows(mask []int, expected func(lane, from int) bool) bool {
	for lane, from := range mask {
		if from >= 0 && !expected(lane, from) {
			return false
		}
	}
	return true
}

func isInOrder(mask []int) bool {
	return follows(mask, func(lane, from int) bool { return from == lane })
}

func repeatsFirstLane(mask []int) bool {
	return follows(mask, func(_, from int) bool { return from == 0 })
}

func keepsLanesInPlace(shuffle *ir.Instr) bool {
	n := laneCount(shuffle)
	return n > 0 && n == laneCount(shuffle.Operand(0)) && follows(shuffle.Indices(), func(lane, from int) bool { return from%n == lane })
}

// asBlend returns v if it is a shuffle that chooses between two vectors lane by lane, or nil.
func asBlend(v ir.Value) *ir.Instr {
	in := ir.AsOp(v, ir.ShuffleVector)
	if in == nil || !keepsLanesInPlace(in) || isInOrder(in.Indices()) || isInOrder(commuted(in)) {
		return nil
	}
	return in
}

// isResizing reports whether a shuffle only cuts a vector short or pads it with poison.
func isResizing(shuffle *ir.Instr) bool {
	n := laneCount(shuffle.Operand(0))
	return ir.IsPoison(shuffle.Operand(1)) && n != laneCount(shuffle) &&
		follows(shuffle.Indices(), func(lane, from int) bool { return from == lane && lane < n })
}

// commuted is the mask that does the same with the operands swapped.
func commuted(shuffle *ir.Instr) []int {
	n := laneCount(shuffle.Operand(0))
	return mapMask(shuffle.Indices(), func(from int) int { return (from + n) % (2 * n) })
}

// mapMask changes the lanes of a mask that are not poison.
func mapMask(mask []int, change func(from int) int) []int {
	return maskOf(len(mask), func(lane int) int {
		if mask[lane] < 0 {
			return -1
		}
		return change(mask[lane])
	})
}

func (c *combiner) splatFirstLane(in *ir.Instr) ir.Value {
	insert, lane, ok := insertedLane(in.Operand(0))
	if !ok || lane == 0 || !insert.HasOneUse() || !ir.IsPoison(insert.Operand(0)) || !ir.IsPoison(in.Operand(1)) {
		return nil
	}
	return unaryShuffle(c.insertAt(ir.Poison(in.Type()), insert.Operand(1), 0), mapMask(in.Indices(), func(int) int { return 0 }))
}

func (c *combiner) blend(in *ir.Instr) ir.Value {
	if asBlend(in) == nil {
		return nil
	}
	x, y := in.Operand(0), in.Operand(1)
	if in.Indices()[0] >= laneCount(in) && !ir.IsUndefOrPoison(y) {
		return ir.NewShuffle(y, x, commuted(in))
	}
	for side, mask := range [][]int{in.Indices(), commuted(in)} {
		if v := blendOfBlend(in.Operand(side), in.Operand(1-side), mask); v != nil {
			return v
		}
	}
	for side, mask := range [][]int{in.Indices(), commuted(in)} {
		if v := c.blendWithOperand(in.Operand(side), in.Operand(1-side), mask); v != nil {
			return v
		}
	}
	return c.blendOfOperations(in)
}

// blendOfBlend merges two blends that share the vector x, which is the first operand of the outer one.
func blendOfBlend(x, other ir.Value, mask []int) ir.Value {
	inner := asBlend(other)
	if inner == nil || (inner.Operand(0) != x && inner.Operand(1) != x) {
		return nil
	}
	y, innerMask := inner.Operand(1), inner.Indices()
	if y == x {
		y, innerMask = inner.Operand(0), commuted(inner)
	}
	return ir.NewShuffle(x, y, mapMask(mask, func(from int) int {
		if from < len(mask) {
			return from
		}
		return innerMask[from-len(mask)]
	}))
}

// rightIdentity is the right operand with which an operation changes nothing, or nil.
func rightIdentity(op ir.Opcode, t *ir.Type) ir.Constant {
	switch op {
	case ir.Sub, ir.Shl, ir.LShr, ir.AShr, ir.FSub:
		return ir.Zero(t)
	case ir.SDiv, ir.UDiv:
		return fold.Identity(ir.Mul, t)
	case ir.FDiv:
		return fold.Identity(ir.FMul, t)
	}
	return fold.Identity(op, t)
}

// fillPoison gives the lanes of a constant operand that do not matter a value that cannot trap.
func fillPoison(op ir.Opcode, k ir.Constant, isRight bool) ir.Constant {
	lanes := lanesOf(k)
	if lanes == nil || (!op.IsIntDivRem() && !op.IsShift()) {
		return k
	}
	for i, lane := range lanes {
		if ir.IsUndefOrPoison(lane) && isRight && op.IsIntDivRem() {
			lanes[i] = ir.ConstInt(lane.Type(), 1)
		} else if ir.IsUndefOrPoison(lane) {
			lanes[i] = ir.Zero(lane.Type())
		}
	}
	return vectorOf(lanes)
}

// blendedOperation applies an operation to a value and to a blend of two constants.
func blendedOperation(op ir.Opcode, flags ir.Flags, x ir.Value, k1, k2 ir.Constant, mask []int, isRight bool) ir.Value {
	k := fold.Shuffle(k1, k2, mask)
	if lanes := lanesOf(k); slices.Contains(mask, -1) && !op.IsIntDivRem() && !op.IsShift() {
		for i, from := range mask {
			if from < 0 {
				lanes[i] = ir.Undef(lanes[i].Type())
			}
		}
		k, flags = vectorOf(lanes), flags&^(ir.PoisonFlags|ir.NoNaNs|ir.NoInfs)
	} else if slices.Contains(mask, -1) {
		k = fillPoison(op, k, isRight)
	}
	if isRight {
		return ir.NewBinary(op, x, k).AddFlags(flags)
	}
	return ir.NewBinary(op, k, x).AddFlags(flags)
}

// blendWithOperand handles a blend of an operation on x with x itself.
func (c *combiner) blendWithOperand(operation, x ir.Value, mask []int) ir.Value {
	in := ir.AsInstr(operation)
	if in == nil || !in.Op().IsBinary() || in.Operand(0) != x || !isImmediate(in.Operand(1)) {
		return nil
	}
	identity, flags := rightIdentity(in.Op(), in.Type()), in.Flags()
	if identity == nil || (!isInteger(x) && !c.keepsEveryFloat(x)) {
		return nil
	}
	return blendedOperation(in.Op(), flags&^(ir.NoInfs|ir.NoSignedZeros), x, ir.AsConst(in.Operand(1)), identity, mask, true)
}

// withConstant is a binary operation of which one operand is a constant.
type withConstant struct {
	op    ir.Opcode
	flags ir.Flags
	x     ir.Value
	k     ir.Constant
}

func asWithConstant(in *ir.Instr, side int) (withConstant, bool) {
	if !isImmediate(in.Operand(side)) {
		return withConstant{}, false
	}
	return withConstant{in.Op(), in.Flags(), in.Operand(1 - side), ir.AsConst(in.Operand(side))}, true
}

func isZeroOrPoison(v ir.Value) bool { return ir.IsZero(withoutPoison(v)) || ir.IsPoison(v) }

// asArithmetic writes an operation with a constant on the right as a product or a sum, where it is one.
func asArithmetic(in *ir.Instr) (withConstant, bool) {
	w, ok := asWithConstant(in, 1)
	switch t := in.Type(); {
	case in.Op() == ir.Sub && isZeroOrPoison(in.Operand(0)):
		return withConstant{ir.Mul, in.Flags() &^ ir.NUW, in.Operand(1), ir.AllOnes(t)}, true
	case ok && in.Op() == ir.Shl:
		return withConstant{ir.Mul, w.flags &^ ir.NSW, w.x, fold.Binary(ir.Shl, ir.ConstInt(t, 1), w.k)}, true
	case ok && in.Op() == ir.Or && in.Has(ir.Disjoint):
		return withConstant{ir.Add, ir.NUW | ir.NSW, w.x, w.k}, true
	}
	return w, ok
}

func (c *combiner) blendOfOperations(in *ir.Instr) ir.Value {
	first, second, mask := ir.AsInstr(in.Operand(0)), ir.AsInstr(in.Operand(1)), in.Indices()
	if first == nil || second == nil || !first.Op().IsBinary() || !second.Op().IsBinary() {
		return nil
	}
	isRight := first.Op() != second.Op() || !isImmediate(first.Operand(0))
	read := asArithmetic
	if first.Op() == second.Op() && isRight {
		read = func(in *ir.Instr) (withConstant, bool) { return asWithConstant(in, 1) }
	} else if !isRight {
		read = func(in *ir.Instr) (withConstant, bool) { return asWithConstant(in, 0) }
	}
	a, aFits := read(first)
	b, bFits := read(second)
	if !aFits || !bFits || a.op != b.op {
		return nil
	}
	if a.x != b.x {
		mayTrap := slices.Contains(mask, -1) && (a.op.IsIntDivRem() || (!isRight && a.op.IsShift()))
		if (mayTrap && !isRight) || (!first.HasOneUse() && !second.HasOneUse()) {
			return nil
		}
		a.x = c.b.Value(ir.NewShuffle(a.x, b.x, slices.Clone(mask)), "")
	}
	return blendedOperation(a.op, a.flags&b.flags, a.x, a.k, b.k, mask, isRight)
}

func (c *combiner) shuffleAsTrunc(in *ir.Instr) ir.Value {
	cast := ir.AsOp(in.Operand(0), ir.BitCast)
	if cast == nil || !ir.IsPoison(in.Operand(1)) || !isInteger(in) || !isInteger(cast.Operand(0)) {
		return nil
	}
	n, low := laneCount(in), 0
	ratio := laneCount(cast) / n
	if in.Type().Context().Layout().BigEndian() {
		low = ratio - 1
	}
	if laneCount(cast.Operand(0)) != n || ratio < 2 || laneCount(cast)%n != 0 || !follows(in.Indices(), func(lane, from int) bool { return from == lane*ratio+low }) {
		return nil
	}
	return ir.NewCast(ir.Trunc, cast.Operand(0), in.Type())
}

func (c *combiner) shuffleFirst(in *ir.Instr) ir.Value {
	x, y, mask := ir.AsInstr(in.Operand(0)), ir.AsInstr(in.Operand(1)), in.Indices()
	if x == nil {
		return nil
	}
	shuffled := func(v ir.Value) ir.Value { return c.b.Value(unaryShuffle(v, mask), "") }
	if x.Op() == ir.Select && x.HasOneUse() && isResizing(in) {
		if padded := once(x.Operand(0), ir.ShuffleVector); padded != nil && isResizing(padded) && laneCount(padded.Operand(0)) == len(mask) && len(mask) < laneCount(x) {
			return ir.NewSelect(padded.Operand(0), shuffled(x.Operand(1)), shuffled(x.Operand(2)))
		}
	}
	if y == nil || !x.SameOperation(y) || (!x.HasOneUse() && !y.HasOneUse()) {
		return nil
	}
	switch x.Op() {
	case ir.FPToSI, ir.FPToUI, ir.SIToFP, ir.UIToFP:
		if len(mask) > laneCount(x) || widthOf(x.Operand(0)) > widthOf(x) {
			return nil
		}
	case ir.BitCast:
		if laneCount(x.Operand(0)) != laneCount(x) {
			return nil
		}
	default:
		if x.Op() != ir.FNeg && (!isFAbs(x) || !isFAbs(y)) {
			return nil
		}
	}
	both := c.b.Value(ir.NewShuffle(x.Operand(0), y.Operand(0), slices.Clone(mask)), "")
	result := c.lanewiseLike(x, []ir.Value{both})
	result.SetFlags(x.Flags() & y.Flags())
	return result
}

func (c *combiner) shuffleOfInsert(in *ir.Instr) ir.Value {
	n := laneCount(in.Operand(0))
	for side := range 2 {
		if insert, lane, ok := insertedLane(in.Operand(side)); ok && !slices.Contains(in.Indices(), side*n+lane) {
			return c.setOperand(in, side, insert.Operand(0))
		}
	}
	for side := range 2 {
		insert, lane, ok := insertedLane(in.Operand(side))
		if at, isOnly := onlyLaneFrom(in.Indices(), n, side); ok && isOnly && in.Indices()[at]%n == lane {
			return c.insertAt(in.Operand(1-side), insert.Operand(1), at)
		}
	}
	return nil
}

// shuffleOfShuffle makes no mask of a new kind, since a target may have no good code for it.
func (c *combiner) shuffleOfShuffle(in *ir.Instr) ir.Value {
	inner, mask := ir.AsOp(in.Operand(0), ir.ShuffleVector), in.Indices()
	if inner == nil || laneCount(inner.Operand(0)) == 0 {
		return nil
	}
	wide, n := laneCount(inner), laneCount(inner.Operand(0))
	innerMask := append(slices.Clone(inner.Indices()), -1)
	through := func(from int) int { return innerMask[min(from, wide)] }
	if ir.IsPoison(in.Operand(1)) {
		merged := mapMask(mask, through)
		isCut := isResizing(in) && len(mask) < wide && inner.HasOneUse()
		isSplat := follows(merged, func(_, from int) bool { return from == slices.Max(merged) })
		if isCut || isSplat || slices.Equal(merged, mask) || slices.Equal(merged, inner.Indices()) {
			return ir.NewShuffle(inner.Operand(0), inner.Operand(1), merged)
		}
		return nil
	}
	other := ir.AsOp(in.Operand(1), ir.ShuffleVector)
	if other == nil || !isResizing(inner) || !isResizing(other) || n > wide || other.Operand(0).Type() != inner.Operand(0).Type() {
		return nil
	}
	isPowerOfTwo := func(n int) bool { return n&(n-1) == 0 }
	if !isPowerOfTwo(n) || !isPowerOfTwo(wide) || !isPowerOfTwo(len(mask)) {
		return nil
	}
	return ir.NewShuffle(inner.Operand(0), other.Operand(0), mapMask(mask, func(from int) int {
		if from < wide {
			return through(from)
		} else if other.Indices()[from-wide] < 0 {
			return -1
		}
		return from - wide + n
	}))
}

const maxReorderDepth = 5

func (c *combiner) buildShuffled(in *ir.Instr) ir.Value {
	if !ir.IsPoison(in.Operand(1)) || !canReorder(in.Operand(0), in.Indices(), 0) {
		return nil
	}
	return c.reordered(in.Operand(0), in.Indices())
}

// canReorder reports whether a vector is made from constants and single lanes alone, for one user.
func canReorder(v ir.Value, mask []int, depth int) bool {
	in := ir.AsInstr(v)
	if in == nil || !in.HasOneUse() || depth == maxReorderDepth {
		return isImmediate(v)
	}
	if _, lane, ok := insertedLane(in); ok {
		at := slices.Index(mask, lane)
		return !slices.Contains(mask[at+1:], lane) && canReorder(in.Operand(0), mask, depth+1)
	}
	op := in.Op()
	isLanewise := op.IsBinary() || op.IsCompare() || (op.IsCast() && op != ir.BitCast)
	if !isLanewise || len(mask) > laneCount(in) || (op.IsIntDivRem() && slices.Contains(mask, -1)) {
		return false
	}
	return !slices.ContainsFunc(in.OperandValues(), func(operand ir.Value) bool { return !canReorder(operand, mask, depth+1) })
}

func (c *combiner) reordered(v ir.Value, mask []int) ir.Value {
	in := ir.AsInstr(v)
	if in == nil && ir.IsUndefOrPoison(v) && !ir.IsPoison(v) {
		return ir.Undef(ir.VectorOf(len(mask), v.Type().Elem(), false))
	} else if in == nil {
		return c.b.Value(unaryShuffle(v, mask), "")
	}
	if _, lane, ok := insertedLane(in); ok {
		rest := c.reordered(in.Operand(0), mask)
		if at := slices.Index(mask, lane); at >= 0 {
			return c.insertAt(rest, in.Operand(1), at)
		}
		return rest
	}
	operands := in.OperandValues()
	for i, operand := range operands {
		operands[i] = c.reordered(operand, mask)
	}
	return c.lanewiseLike(in, operands)
}
