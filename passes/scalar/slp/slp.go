// Package slp vectorizes straight-line code: superword-level parallelism (Larsen and Amarasinghe, 2000).
//
// It starts from a seed, which is some stores to neighbouring addresses or the terms of a long sum, and works
// back through their operands for as long as every lane does the same thing. If that tree is cheaper as vectors,
// it is written out in the place of the seed. A scalar that something else uses simply stays.
package slp

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

type vectorizer struct {
	cx   *passes.Context
	aa   *alias.Analysis
	unit cost.VectorUnit
}

func (v *vectorizer) pays(scalar, vector int) bool {
	return scalar-vector > v.cx.Setting("slp-threshold", 0)
}

// Run vectorizes within each block of a function.
func Run(f *ir.Function, cx *passes.Context) {
	v := &vectorizer{cx, alias.For(f, nil, &cx.Cache), cost.VectorUnitOf(f)}
	if v.unit.Bits == 0 {
		cx.Missed(f, "%v is not vectorized: the module names no target that has vector registers", f)
		return
	}
	if f.HasAttr(ir.AttrNoImplicitFloat) {
		cx.Missed(f, "%v is not vectorized: it is noimplicitfloat", f)
		return
	}
	for _, b := range f.PostOrder() {
		for _, chain := range storeChains(b) {
			v.cover(chain)
		}
		for _, in := range slices.Collect(b.Backward()) {
			if !in.IsErased() && isReductionRoot(in) {
				v.tryReduction(in)
			}
		}
	}
}

// maxLanes is how many values of a type fill a register.
func (v *vectorizer) maxLanes(t *ir.Type) int { return v.unit.Bits / int(t.SizeInBits()) }

func floorPowerOf2(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

// cover works along a chain of stores, trying the widest group first at each place.
func (v *vectorizer) cover(chain []*ir.Instr) {
	for len(chain) > 1 {
		lanes := floorPowerOf2(min(len(chain), v.maxLanes(chain[0].Operand(0).Type())))
		for lanes > 1 && !v.tryStores(chain[:lanes]) {
			lanes /= 2
		}
		chain = chain[lanes:]
	}
}

func (v *vectorizer) tryStores(stores []*ir.Instr) bool {
	last := lastOf(stores)
	mayNotice := func(in *ir.Instr, loc alias.Location) bool {
		return !in.AlwaysContinues() || v.aa.ModRef(in, loc) != ir.NoModRef
	}
	if in := obstacle(stores, mayNotice); in != nil {
		if len(stores) == 2 {
			v.cx.Missed(in, "two neighbouring stores stay apart: what lies between them may use that memory, may not finish, or is too long")
		}
		return false
	}
	t := v.newTree(last.Block(), stores)
	root := t.grow(operands(stores, 0), 0)
	scalar, vector := t.costs()
	if scalar, vector = scalar+len(stores), vector+cost.Basic; !v.pays(scalar, vector) {
		if len(stores) == 2 {
			v.cx.Missed(last, "two neighbouring stores and their operands stay scalar: they cost %d, and would cost %d as vectors", scalar, vector)
		}
		return false
	}
	v.cx.Did(last, "%d neighbouring stores and their operands become vectors: they cost %d instead of %d", len(stores), vector, scalar)
	b := edit.Before(last)
	commonTags(stores).Attach(b.Add(ir.NewStore(root.emit(b), stores[0].Address(), stores[0].Align()), ""))
	for _, store := range stores {
		value, address := store.Operand(0), store.Address()
		store.Erase()
		edit.EraseIfDead(value)
		edit.EraseIfDead(address)
	}
	return true
}

var reducers = map[ir.Opcode]intrinsic.ID{
	ir.Add: intrinsic.VectorReduceAdd, ir.Mul: intrinsic.VectorReduceMul,
	ir.And: intrinsic.VectorReduceAnd, ir.Or: intrinsic.VectorReduceOr, ir.Xor: intrinsic.VectorReduceXor,
}

// A reduction has at least minTerms terms of one kind, and is followed to at most maxTerms in all.
const (
	minTerms = 4
	maxTerms = 64
)

// isPartial reports whether an instruction's only use is to carry on the same sum.
func isPartial(in *ir.Instr) bool {
	if !in.HasOneUse() {
		return false
	}
	user := in.FirstUse().Instr()
	return user.Op() == in.Op() && user.Block() == in.Block()
}

func isReductionRoot(in *ir.Instr) bool {
	return in.Type().IsInt() && in.Op().IsAssociative() && isElement(in.Type()) && in.HasUses() && !isPartial(in)
}

// termsOf takes a sum apart into its terms, in order, and its partial sums.
func termsOf(root *ir.Instr) (terms []ir.Value, sums []*ir.Instr) {
	for work := []ir.Value{root}; len(work) > 0; {
		next := work[len(work)-1]
		work = work[:len(work)-1]
		if in := ir.AsOp(next, root.Op()); in == root || in != nil && isPartial(in) && len(sums) < maxTerms {
			sums, work = append(sums, in), append(work, in.Operand(1), in.Operand(0))
		} else {
			terms = append(terms, next)
		}
	}
	return terms, sums
}

// tryReduction computes the terms of a sum that look alike as vectors, adds those, and then adds up the lanes.
func (v *vectorizer) tryReduction(root *ir.Instr) {
	terms, sums := termsOf(root)
	if len(terms) < minTerms {
		return
	}
	alike, rest := largestKind(terms, root.Block())
	if len(alike) < minTerms {
		return
	}
	lanes := floorPowerOf2(min(len(alike), max(minTerms, v.maxLanes(root.Type()))))
	count := len(alike) / lanes * lanes
	alike, rest = alike[:count], append(rest, alike[count:]...)

	t := v.newTree(root.Block(), sums)
	var groups []*bundle
	for group := range slices.Chunk(alike, lanes) {
		groups = append(groups, t.grow(group, 0))
	}
	scalar, vector := t.costs()
	scalar += (count - 1) * v.unit.Throughput(root, 1)
	halvings := bits.Len(uint(lanes)) - 1
	if vector += (len(groups)-1)*v.unit.Throughput(root, lanes) + halvings*v.unit.Throughput(root, 2) + cost.Basic; !v.pays(scalar, vector) {
		v.cx.Missed(root, "the terms of %v stay scalar: they cost %d, and would cost %d as vectors", root, scalar, vector)
		return
	}
	v.cx.Did(root, "%d terms of %v become vectors, and then a reduction: they cost %d instead of %d", count, root, vector, scalar)

	// The order of the terms changes, so nsw and its like are dropped.
	b := edit.Before(root)
	sum := groups[0].emit(b)
	for _, group := range groups[1:] {
		sum = b.Binary(root.Op(), 0, sum, group.emit(b), "")
	}
	sum = b.Intrinsic(reducers[root.Op()], []*ir.Type{sum.Type()}, []ir.Value{sum}, "")
	for _, term := range rest {
		sum = b.Binary(root.Op(), 0, sum, term, "")
	}
	ir.ReplaceAllUses(root, sum)
	edit.EraseIfDead(root)
}

// largestKind splits off the most terms that share an opcode, in the order of the addresses that they load from.
func largestKind(terms []ir.Value, b *ir.Block) (alike, rest []ir.Value) {
	counts, best := map[ir.Opcode]int{}, ir.Load
	for _, term := range terms {
		if in := ir.AsInstr(term); in != nil && in.Block() == b {
			if counts[in.Op()]++; counts[in.Op()] > counts[best] {
				best = in.Op()
			}
		}
	}
	for _, term := range terms {
		if in := ir.AsOp(term, best); in != nil && in.Block() == b {
			alike = append(alike, term)
		} else {
			rest = append(rest, term)
		}
	}
	slices.SortStableFunc(alike, func(x, y ir.Value) int { return sourceOf(x).compare(sourceOf(y)) })
	return alike, rest
}
