package slp

// A reduction is a long sum, or the like with any operation whose order does not matter. Its like terms become
// vectors, and one intrinsic adds up their lanes.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// combiner is the operation of a reduction.
type combiner struct {
	op        ir.Opcode
	id        intrinsic.ID // if it is a call
	isLogical bool         // it is a select, which hides poison in its second term if the first decides
}

var reducers = map[combiner]intrinsic.ID{
	{op: ir.Add}: intrinsic.VectorReduceAdd, {op: ir.Mul}: intrinsic.VectorReduceMul,
	{op: ir.And}: intrinsic.VectorReduceAnd, {op: ir.Or}: intrinsic.VectorReduceOr, {op: ir.Xor}: intrinsic.VectorReduceXor,
	{op: ir.FAdd}: intrinsic.VectorReduceFAdd, {op: ir.FMul}: intrinsic.VectorReduceFMul,
	{op: ir.And, isLogical: true}: intrinsic.VectorReduceAnd, {op: ir.Or, isLogical: true}: intrinsic.VectorReduceOr,
	{op: ir.Call, id: intrinsic.SMin}: intrinsic.VectorReduceSMin, {op: ir.Call, id: intrinsic.SMax}: intrinsic.VectorReduceSMax,
	{op: ir.Call, id: intrinsic.UMin}: intrinsic.VectorReduceUMin, {op: ir.Call, id: intrinsic.UMax}: intrinsic.VectorReduceUMax,
	{op: ir.Call, id: intrinsic.MinNum}: intrinsic.VectorReduceFMin, {op: ir.Call, id: intrinsic.MaxNum}: intrinsic.VectorReduceFMax,
}

// combinerOf gives the operation of an instruction and the uses of its two terms, or nil if their order matters.
func combinerOf(in *ir.Instr) (combiner, []*ir.Use) {
	c, second := combiner{op: in.Op(), id: in.Intrinsic()}, 1
	switch {
	case !isElement(in.Type()), in.IsCall() && in.HasBundles():
		return c, nil
	case in.Op() == ir.Select && in.Type().IsBool() && ir.IsZero(in.Operand(2)):
		c = combiner{op: ir.And, isLogical: true}
	case in.Op() == ir.Select && in.Type().IsBool() && ir.IsOne(in.Operand(1)):
		c, second = combiner{op: ir.Or, isLogical: true}, 2
	case in.Type().IsFloat() && in.IsCall() && !in.Has(ir.NoNaNs):
		return c, nil
	case in.Type().IsFloat() && !in.IsCall() && !in.Has(ir.Reassoc|ir.NoSignedZeros):
		return c, nil
	}
	if reducers[c] == intrinsic.None {
		return c, nil
	}
	return c, []*ir.Use{in.OperandUse(0), in.OperandUse(second)}
}

type reduction struct {
	*vectorizer
	combiner
	root    *ir.Instr
	steps   []*ir.Instr // each before those that it uses
	terms   []*ir.Use   // from left to right; those that are not in a vector yet
	flags   ir.Flags    // the fast-math flags of all steps. The order changes, so nsw and its like are dropped.
	vectors []ir.Value
	holds   []*ir.Instr // a use of each vector, so that later trees do not take it for dead
}

// A reduction has at least minTerms terms of one kind, and is followed to at most maxTerms in all.
const (
	minTerms = 4
	maxTerms = 512
)

// reductionAt takes a sum apart. It returns nil for any other instruction.
func (v *vectorizer) reductionAt(root *ir.Instr) *reduction {
	c, work := combinerOf(root)
	if work == nil {
		return nil
	}
	r := &reduction{vectorizer: v, combiner: c, root: root, steps: []*ir.Instr{root}, flags: root.Flags() & ir.FastMath}
	for slices.Reverse(work); len(work) > 0; v.effort-- {
		u := work[len(work)-1]
		work = work[:len(work)-1]
		if in := ir.AsInstr(u.Value()); in != nil && in.HasOneUse() && in.Block() == root.Block() && len(r.steps) < maxTerms {
			if other, uses := combinerOf(in); uses != nil && other == c {
				r.steps, r.flags = append(r.steps, in), r.flags&in.Flags()
				work = append(work, uses[1], uses[0])
				continue
			}
		}
		r.terms = append(r.terms, u)
	}
	return r
}

// continuesBelow reports whether an operand may be a further step of a reduction. Without one, there are too few terms.
func continuesBelow(root *ir.Instr) bool {
	for _, v := range root.Operands() {
		if step := ir.AsOp(v, root.Op()); step != nil && step.HasOneUse() {
			return true
		}
	}
	return false
}

// tryReduction returns what has replaced the root, if that is an instruction.
func (v *vectorizer) tryReduction(root *ir.Instr) *ir.Instr {
	if !continuesBelow(root) {
		return nil
	}
	r := v.reductionAt(root)
	if r == nil || len(r.terms) < minTerms || !root.HasUses() {
		return nil
	}
	groups := r.likeTerms()
	for _, group := range groups {
		r.cover(group)
	}
	if len(r.vectors) == 0 {
		return nil
	}
	if !r.isLogical {
		r.terms = slices.DeleteFunc(slices.Concat(groups...), func(u *ir.Use) bool { return !slices.Contains(r.terms, u) })
	}
	return ir.AsInstr(r.finish())
}

// likeTerms groups the terms that may make a vector together, the largest group first.
func (r *reduction) likeTerms() [][]*ir.Use {
	type kind struct {
		op    ir.Opcode
		block *ir.Block
		more  any
	}
	// Groups are in the order in which they are met from the root, and their terms in that of the computation.
	fromRoot := slices.SortedFunc(slices.Values(r.terms), func(a, b *ir.Use) int {
		return cmp.Or(slices.Index(r.steps, a.Instr())-slices.Index(r.steps, b.Instr()), b.Index()-a.Index())
	})
	groups := groupBy(fromRoot, func(u *ir.Use) kind {
		in := ir.AsInstr(u.Value())
		if in == nil {
			return kind{more: ir.IsConstant(u.Value())}
		}
		k := kind{op: in.Op(), block: in.Block()}
		switch op := in.Op(); {
		case op == ir.Load:
			k.more = objectOf(in)
		case op == ir.ExtractElement:
			k.more = in.Operand(0)
		case op == ir.Call:
			k.more = in.Callee()
		case op.IsCompare():
			k.more = [2]any{min(in.Predicate(), in.Predicate().Swapped()), in.Operand(0).Type()}
		case op.IsCast():
			k.more = in.Operand(0).Type()
		}
		return k
	})
	for _, group := range groups {
		slices.Reverse(group)
	}
	slices.SortStableFunc(groups, func(a, b []*ir.Use) int { return len(b) - len(a) })
	return groups
}

// cover tries the longest runs of a group of terms first.
func (r *reduction) cover(group []*ir.Use) {
	if r.op == ir.Or && all(mapped(group, (*ir.Use).Value), isShiftedLoad) {
		return // a code generator makes one load of these
	}
	for lanes := len(group); lanes >= minTerms; lanes-- {
		if !r.isWhole(lanes, r.root.Type()) || r.prices.Parts(vectorOf(lanes, r.root.Type())) > r.prices.VectorRegisters/2 {
			continue
		}
		for start := 0; start+lanes <= len(group) && r.effort > 0; {
			if r.tryTerms(group[start : start+lanes]) {
				group = slices.Concat(group[:start], group[start+lanes:])
			} else {
				start++
			}
		}
	}
}

func isShiftedLoad(v ir.Value) bool {
	if shift := ir.AsOp(v, ir.Shl); shift != nil && isWholeBytes(shift.Operand(1)) {
		v = shift.Operand(0)
	}
	return is(ir.ZExt)(v) && is(ir.Load)(ir.AsInstr(v).Operand(0))
}

func (r *reduction) tryTerms(uses []*ir.Use) bool {
	lanes := mapped(uses, (*ir.Use).Value)
	if all(lanes, isNumber) || (len(r.vectors) == 0 && r.isRepeat(lanes, uses[0])) {
		return false
	}
	vector := vectorOf(len(lanes), r.root.Type())
	extra := r.prices.Intrinsic(reducers[r.combiner], vector) - (len(lanes)-1)*r.prices.Of(r.root)
	if len(r.vectors) > 0 {
		extra = r.prices.OnLanes(r.root, len(lanes), cost.Varying) - len(lanes)*r.prices.Of(r.root)
	}
	t := r.newTree(reducedTerms)
	t.reserved = r.steps
	t.growFrom(lanes, r.root, uses)
	// A later tree must not sink an earlier vector past the root, as it could if it reached round a loop.
	if len(r.vectors) > 0 && t.reachesPast(r.root) {
		return false
	}
	if !t.pays(r.root, "terms of a reduction", extra) {
		return false
	}
	t.vectorize(func(vector ir.Value) {
		if r.isLogical && !facts.For(r.f, &r.cx.Cache).NotPoison(vector) {
			vector = edit.Before(r.root).Add(ir.NewInstr(ir.Freeze, vector.Type(), vector), "")
		}
		for _, u := range uses {
			u.Set(ir.Poison(r.root.Type()))
		}
		r.vectors = append(r.vectors, vector)
		r.holds = append(r.holds, edit.Before(r.root).Add(ir.NewExtractElement(vector, laneIndex(vector.Type(), 0)), ""))
	})
	r.terms = slices.DeleteFunc(r.terms, func(u *ir.Use) bool { return slices.Contains(uses, u) })
	return true
}

func (r *reduction) combine(b edit.Builder, x, y ir.Value, name string) ir.Value {
	switch {
	case r.isLogical:
		return b.Logical(r.op, x, y, name)
	case r.op == ir.Call:
		return b.Intrinsic(r.id, []*ir.Type{x.Type()}, []ir.Value{x, y}, name).AddFlags(r.flags)
	}
	return b.Binary(r.op, r.flags, x, y, name)
}

// combineVectors adds the shorter of two vectors into the first lanes of the longer.
func (r *reduction) combineVectors(b edit.Builder, long, short ir.Value) ir.Value {
	if long.Type().Len() < short.Type().Len() {
		long, short = short, long
	}
	n := int(short.Type().Len())
	first := slices.Repeat([]int{-1}, int(long.Type().Len()))
	for i := range n {
		first[i] = i
	}
	sum := r.combine(b, r.shuffle(b, long, nil, first[:n]), short, "rdx.op")
	if n == len(first) {
		return sum
	}
	return r.shuffle(b, long, r.shuffle(b, sum, nil, first), blendOf(mapped(first, func(lane int) bool { return lane >= 0 })))
}

func (r *reduction) reduce(b edit.Builder, vector ir.Value) ir.Value {
	args := []ir.Value{vector}
	switch element := vector.Type().Elem(); r.op {
	case ir.FAdd:
		args = []ir.Value{ir.Zero(element), vector}
	case ir.FMul:
		args = []ir.Value{b.Cast(ir.UIToFP, element.Context().Bool(true), element, ""), vector}
	}
	return b.Intrinsic(reducers[r.combiner], []*ir.Type{vector.Type()}, args, "").AddFlags(r.flags)
}

// finish adds up the vectors and the terms that are left, and replaces the root.
func (r *reduction) finish() ir.Value {
	b := edit.Before(r.root)
	sum := r.vectors[0]
	for _, vector := range r.vectors[1:] {
		sum = r.combineVectors(b, sum, vector)
	}
	parts := append([]ir.Value{r.reduce(b, sum)}, mapped(r.terms, (*ir.Use).Value)...)
	// Pairs keep the chain short. Selects must stay in order, so that each term is still guarded by those before it.
	for len(parts) > 1 {
		var sums []ir.Value
		for pair := range slices.Chunk(parts, 2) {
			if len(pair) == 2 {
				pair[0] = r.combine(b, pair[0], pair[1], "op.rdx")
			}
			sums = append(sums, pair[0])
		}
		parts = sums
	}
	ir.ReplaceAllUses(r.root, parts[0])
	for _, step := range slices.Concat(r.steps, r.holds) {
		step.Erase()
	}
	clear(r.followers)
	return parts[0]
}
