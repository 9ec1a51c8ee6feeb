package vector

// The folds that move shuffles past other operations, so that they merge or cancel.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// lane is one element of a vector. Its zero value is poison.
type lane struct {
	vector ir.Value
	index  int
}

// selection is a vector that is made of the lanes of others.
type selection []lane

func asShuffle(v ir.Value) *ir.Instr {
	if in := ir.AsOp(v, ir.ShuffleVector); in != nil && in.Type().IsFixedVector() {
		return in
	}
	return nil
}

func selectionOf(shuffle *ir.Instr) selection {
	s := make(selection, len(shuffle.Indices()))
	for i := range s {
		s[i] = lane{shuffle, i}.source()
	}
	return s
}

// source is where a lane of a shuffle comes from.
func (l lane) source() lane {
	shuffle := ir.AsInstr(l.vector)
	index, length := shuffle.Indices()[l.index], lengthOf(shuffle.Operand(0))
	if index < 0 || ir.IsPoison(shuffle.Operand(index/length)) {
		return lane{}
	}
	return lane{shuffle.Operand(index / length), index % length}
}

// through looks through those vectors of a selection that are shuffles, if a test allows it.
func (s selection) through(allows func(*ir.Instr) bool) selection {
	s = slices.Clone(s)
	for i, l := range s {
		if shuffle := asShuffle(l.vector); shuffle != nil && allows(shuffle) {
			s[i] = l.source()
		}
	}
	return s
}

func always(*ir.Instr) bool { return true }

// ofOperand selects the same lanes from one operand of each vector, which must be instructions.
func (s selection) ofOperand(i int) selection {
	s = slices.Clone(s)
	for at, l := range s {
		if l.vector != nil {
			s[at].vector = ir.AsInstr(l.vector).Operand(i)
		}
	}
	return s
}

func (s selection) vectors() (list []ir.Value) {
	for _, l := range s {
		if l.vector != nil && !slices.Contains(list, l.vector) {
			list = append(list, l.vector)
		}
	}
	return list
}

func (s selection) shuffles() (list []*ir.Instr) {
	for _, v := range s.vectors() {
		if shuffle := asShuffle(v); shuffle != nil {
			list = append(list, shuffle)
		}
	}
	return list
}

func (s selection) hasPoison() bool { return slices.Contains(s, lane{}) }

// isShuffle reports whether one shufflevector can make a selection.
func (s selection) isShuffle() bool {
	from := s.vectors()
	return len(from) == 1 || (len(from) == 2 && from[0].Type() == from[1].Type())
}

func (s selection) mask(from []ir.Value) []int {
	mask := make([]int, len(s))
	for i, l := range s {
		if mask[i] = -1; l.vector != nil {
			mask[i] = slices.Index(from, l.vector)*lengthOf(l.vector) + l.index
		}
	}
	return mask
}

// isWhole reports whether a selection is one vector as it is.
func (s selection) isWhole() bool {
	from := s.vectors()
	return len(from) == 1 && lengthOf(from[0]) == len(s) && cost.IsIdentity(s.mask(from))
}

func (s selection) isConstant() bool {
	return !slices.ContainsFunc(s.vectors(), func(v ir.Value) bool { return !ir.IsConstant(v) })
}

func (c *combiner) priceOf(s selection) int {
	if s.isConstant() && c.prices.LoadsConstants {
		return cost.Free
	}
	return c.prices.ShuffleOf(s.vectors()[0], s.mask(s.vectors()))
}

func (s selection) build(b edit.Builder) ir.Value {
	from := s.vectors()
	if s.isWhole() {
		return from[0]
	}
	mask := s.mask(from)
	from = append(from, ir.Poison(from[0].Type()))
	return b.Value(ir.NewShuffle(from[0], from[1], mask), "")
}

// mergeShuffles makes one shuffle of a shuffle of shuffles.
func (c *combiner) mergeShuffles(in *ir.Instr) bool {
	if asShuffle(in) == nil {
		return false
	}
	outer := selectionOf(in)
	inner, merged := outer.shuffles(), outer.through(always)
	if len(inner) == 0 || !merged.isShuffle() || slices.ContainsFunc(merged.vectors(), ir.IsUndefOrPoison) {
		return false
	}
	before, after := c.prices.Of(in)+c.saved(in, inner...), c.priceOf(merged)
	if after > before && !merged.isWhole() {
		return false
	}
	c.cx.Did(in, "%v takes its lanes straight from where the shuffles before it do: that costs %d, not %d", in, after, before)
	c.replace(in, merged.build(edit.Before(in)))
	return true
}

// sinkPermutation turns shuffle(op(shuffle(x), y)) into op(shuffle(x), shuffle(y)).
func (c *combiner) sinkPermutation(in *ir.Instr) bool {
	if asShuffle(in) == nil || !ir.IsUndefOrPoison(in.Operand(1)) {
		return false
	}
	outer, op := selectionOf(in), ir.AsInstr(in.Operand(0))
	if op == nil || !op.Op().IsBinary() || !op.HasOneUse() || !slices.Equal(outer.vectors(), []ir.Value{op}) {
		return false
	}
	first, second := asShuffle(op.Operand(0)), asShuffle(op.Operand(1))
	x, y := outer.ofOperand(0).through(always), outer.ofOperand(1).through(always)
	if (first == nil && second == nil) || !x.isShuffle() || !y.isShuffle() || (op.Op().IsIntDivRem() && (x.hasPoison() || y.hasPoison())) {
		return false
	}
	before := c.prices.Of(in) + c.priceOn(op, lengthOf(op)) + c.saved(op, first, second)
	after := c.priceOf(x) + c.priceOf(y) + c.priceOn(op, len(outer))
	if after > before {
		return false
	}
	c.cx.Did(in, "%v merges with the shuffles of the operands of %v: that costs %d, not %d", in, op, after, before)
	b := edit.Before(in)
	c.replace(in, redo(b, op, op.Flags(), x.build(b), y.build(b)))
	return true
}

// shuffleOperands turns shuffle(op(x, y), op(z, w)) into op(shuffle(x, z), shuffle(y, w)).
func (c *combiner) shuffleOperands(in *ir.Instr) bool {
	if asShuffle(in) == nil {
		return false
	}
	outer, left, right := selectionOf(in), ir.AsInstr(in.Operand(0)), ir.AsInstr(in.Operand(1))
	if left != nil && left.Op().IsCast() && ir.IsPoison(in.Operand(1)) {
		right = left
	}
	if left == nil || right == nil || numInputs(left) == 0 || !isSameOperation(left, right) || len(outer.vectors()) == 0 {
		return false
	}
	isArithmetic := left.Op().IsBinary() || left.Op().IsCompare()
	isShared := !isOnlyUsedBy(left, in) || !isOnlyUsedBy(right, in)
	if left.Op() == ir.FNeg || (isShared && !left.Op().IsCast()) || (left.Op().IsIntDivRem() && outer.hasPoison()) {
		return false
	}
	before, after := c.prices.Of(in)+c.saved(in, left, right), c.priceOn(left, len(outer))
	inputs, isShorter := inputsOf(outer, left, right), !isArithmetic
	for i, input := range inputs {
		isPrivatePermutation := func(shuffle *ir.Instr) bool {
			return shuffle.HasOneUse() && ir.IsPoison(shuffle.Operand(1)) && shuffle.Type() == shuffle.Operand(0).Type()
		}
		if merged := input.through(isPrivatePermutation); isArithmetic && merged.isShuffle() && !(left.Op().IsIntDivRem() && merged.hasPoison()) {
			for _, shuffle := range slices.DeleteFunc(input.shuffles(), func(s *ir.Instr) bool { return !isPrivatePermutation(s) }) {
				before, isShorter = before+c.prices.Of(shuffle), true
			}
			inputs[i] = merged
		}
		if isArithmetic {
			after, isShorter = after+c.priceOf(inputs[i]), isShorter || input.isConstant()
		} else {
			after += c.prices.ShuffleBy(in.Indices(), left.Operand(i).Type())
		}
	}
	if after > before || (after == before && !isShorter) {
		return false
	}
	c.cx.Did(in, "%v shuffles the operands of %v instead of its result: that costs %d, not %d", in, left, after, before)
	b := edit.Before(in)
	var built []ir.Value
	for _, input := range inputs {
		built = append(built, input.build(b))
	}
	c.replace(in, redo(b, left, left.Flags()&right.Flags(), built...))
	return true
}

// inputsOf selects from the operands of two instructions. If they commute, an operand that both have is lined up.
func inputsOf(outer selection, left, right *ir.Instr) (inputs []selection) {
	for i := range numInputs(left) {
		inputs = append(inputs, outer.ofOperand(i))
	}
	if !left.Op().IsCommutative() {
		return inputs
	}
	x, y, z, w := left.Operand(0), left.Operand(1), right.Operand(0), right.Operand(1)
	if isCrossed := x != z && y != w && (x == w || y == z); isCrossed {
		for i, l := range outer {
			if l.vector == ir.Value(left) {
				inputs[0][i], inputs[1][i] = inputs[1][i], inputs[0][i]
			}
		}
	}
	return inputs
}

// maxSteps bounds the operations that cancelShuffles looks through, and so its recursion.
const maxSteps = 30

// cancelShuffles removes the shuffles around a computation whose lanes all end where they started.
func (c *combiner) cancelShuffles(in *ir.Instr) bool {
	if asShuffle(in) == nil || !in.HasUses() {
		return false
	}
	root, steps := selectionOf(in).traced(), 0
	if !c.canUnshuffle(root, &steps) || steps == 0 {
		return false
	}
	c.cx.Did(in, "the shuffles that lead to %v cancel one another", in)
	c.replace(in, unshuffle(edit.Before(in), root))
	return true
}

// traced looks through a few levels of shuffles.
func (s selection) traced() selection {
	for i := 0; i < maxSteps && len(s.shuffles()) > 0; i++ {
		s = s.through(always)
	}
	return s
}

// isSplat reports whether all lanes of a selection are known to be equal.
func (s selection) isSplat() bool {
	first, isUniform := s[0], ir.IsConstant(s[0].vector) && cost.OperandOf(s[0].vector) >= cost.Constant
	return !slices.ContainsFunc(s, func(l lane) bool { return l != lane{} && l != first && !(isUniform && l.vector == first.vector) })
}

func (c *combiner) canUnshuffle(s selection, steps *int) bool {
	switch {
	case s[0].vector == nil:
		return false
	case s.isWhole(), s.isSplat():
		return true
	}
	model := ir.AsInstr(s[0].vector)
	differs := func(v ir.Value) bool {
		in := ir.AsInstr(v)
		return in == nil || !in.HasOneUse() || !isSameOperation(model, in)
	}
	if *steps++; *steps > maxSteps || model == nil || numInputs(model) == 0 || slices.ContainsFunc(s.vectors(), differs) {
		return false
	}
	if model.Op().IsIntDivRem() {
		return false // a lane that is poison now would be undefined behaviour
	}
	for i := range numInputs(model) {
		if !c.canUnshuffle(s.ofOperand(i).traced(), steps) {
			return false
		}
	}
	return true
}

func unshuffle(b edit.Builder, s selection) ir.Value {
	switch {
	case s.isWhole():
		return s[0].vector
	case s.isSplat():
		return slices.Repeat(s[:1], len(s)).build(b)
	}
	model, flags := ir.AsInstr(s[0].vector), ir.OptionalFlags
	for _, v := range s.vectors() {
		flags &= ir.AsInstr(v).Flags()
	}
	var inputs []ir.Value
	for i := range numInputs(model) {
		inputs = append(inputs, unshuffle(b, s.ofOperand(i).traced()))
	}
	return redo(b, model, flags, inputs...)
}

// shuffleAfterBitCast turns bitcast(shuffle(x)) into shuffle(bitcast(x)), so that casts and shuffles meet their like.
func (c *combiner) shuffleAfterBitCast(in *ir.Instr) bool {
	if in.Op() != ir.BitCast || !in.Type().IsFixedVector() || in.Type().Elem().IsPointer() {
		return false
	}
	shuffle := asShuffle(in.Operand(0))
	if shuffle == nil || !shuffle.HasOneUse() || !ir.IsPoison(shuffle.Operand(1)) {
		return false
	}
	x, bits := shuffle.Operand(0), in.Type().Elem().SizeInBits()
	mask, ok := rescaled(shuffle.Indices(), lengthOf(in))
	if !ok || x.Type().SizeInBits()%bits != 0 {
		return false
	}
	cast := withLength(in.Type(), int(x.Type().SizeInBits()/bits))
	before, after := c.prices.Of(shuffle), c.prices.ShuffleBy(mask, cast)
	if after > before {
		return false
	}
	c.cx.Did(in, "%v is cast before it is shuffled: that costs %d, not %d", x, after, before)
	b := edit.Before(in)
	c.replace(in, b.Value(ir.NewShuffle(b.Cast(ir.BitCast, x, cast, ""), ir.Poison(cast), mask), ""))
	return true
}

// rescaled gives the mask of another length that moves the same bits, if there is one.
func rescaled(mask []int, length int) (result []int, ok bool) {
	if length%len(mask) == 0 {
		for i, parts := 0, length/len(mask); i < length; i++ {
			result = append(result, max(-1, mask[i/parts]*parts+i%parts))
		}
		return result, true
	}
	parts := len(mask) / length
	if len(mask)%length != 0 {
		return nil, false
	}
	for run := range slices.Chunk(mask, parts) {
		for i, index := range run {
			if run[0] < 0 || run[0]%parts != 0 || index != run[0]+i {
				return nil, false
			}
		}
		result = append(result, run[0]/parts)
	}
	return result, true
}
