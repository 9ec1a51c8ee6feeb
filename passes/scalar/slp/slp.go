// Package slp vectorizes straight-line code: superword-level parallelism (Larsen and Amarasinghe, 2000).
//
// It starts from a seed: stores to neighbouring addresses, like phis, the terms of a long sum, the elements of a
// vector that is built by hand, or the two operands of one instruction. From there it grows a tree back through the
// operands, for as long as every lane does the same thing. It then chooses the order of the lanes and the width of
// integers, and prices the tree, with what it takes to gather its leaves and to extract the lanes that other code
// uses. If that is cheaper than the scalars, it moves each node's scalars together and puts a vector in their place.
package slp

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
)

type vectorizer struct {
	f       *ir.Function
	cx      *passes.Context
	prices  cost.Model
	domTree *dom.Tree // nil until needed; the pass changes no edge
	memory

	gathering []*ir.Instr    // what has been added to move lanes about, for tidy
	refused   map[ir.ID]bool // the seeds that a remark has spoken of
	effort    int            // what is left of the budget for one block

	lastDependents []*ir.Instr

	failed   map[attempt][]ir.Value // the lanes of each
	failedAt ir.Epoch
}

// effortPerBlock bounds the time that a huge block takes. A unit is one look at an instruction.
const effortPerBlock = 2_000_000

// Run vectorizes within each block of a function.
func Run(f *ir.Function, cx *passes.Context) {
	v := &vectorizer{f: f, cx: cx, prices: cost.For(f).By(cost.Throughput)}
	if v.prices.VectorBits == 0 {
		cx.Missed(f, "%v is not vectorized: the module names no target that has vector registers", f)
		return
	}
	if f.HasAttr(ir.AttrNoImplicitFloat) {
		cx.Missed(f, "%v is not vectorized: it is noimplicitfloat", f)
		return
	}
	v.memory, v.refused = newMemory(f, cx), map[ir.ID]bool{}
	for _, b := range f.PostOrder() {
		if isCold := b.IsEHPad() || b.Terminator().Op() == ir.Unreachable; isCold {
			continue
		}
		v.effort = effortPerBlock
		v.startFromStores(b)
		v.startFromPhis(b)
		v.startFromResults(b)
		v.startFromIndices(b)
		if v.effort <= 0 {
			cx.Missed(b, "not all of %v is searched for vectors: it is too long", b)
		}
	}
	v.tidy()
}

func (v *vectorizer) dominators() *dom.Tree {
	if v.domTree == nil {
		v.domTree = v.cx.DomTree(v.f)
	}
	return v.domTree
}

// attempt is a tree that has not paid.
type attempt struct {
	first, last ir.ID
	length      int
	spent       *ir.Use // the first
}

// isRepeat reports whether some lanes have been tried since the last change, and notes that they now are. The search
// comes to the same operands from many seeds, and to the same terms from each step of a sum.
func (v *vectorizer) isRepeat(lanes []ir.Value, firstSpent *ir.Use) bool {
	if now := v.f.Epoch(); v.failed == nil || v.failedAt != now {
		v.failed, v.failedAt = map[attempt][]ir.Value{}, now
	}
	key := attempt{lanes[0].ID(), lanes[len(lanes)-1].ID(), len(lanes), firstSpent}
	if slices.Equal(v.failed[key], lanes) {
		return true
	}
	v.failed[key] = lanes
	return false
}

// pays prepares a tree and decides on it. The seed itself, which what names, costs so much more as a vector.
func (t *tree) pays(seed *ir.Instr, what string, extra int) bool {
	if t.isTrivial() {
		return false
	}
	t.orderLanes()
	t.growRuns()
	t.growSharedLoads()
	t.narrow()
	change, lanes := t.price()+extra, len(t.root.lanes)
	if -change > t.cx.Setting("slp-threshold", 0) {
		t.cx.Did(seed, "%d %s become one vector, and so do their operands: that lowers the cost by %d", lanes, what, -change)
		return true
	}
	t.refuse(seed, "%d %s stay scalar: as vectors, they and their operands would change the cost by %+d", lanes, what, change)
	return false
}

// refuse makes one remark of a seed, however many groups it is tried in.
func (v *vectorizer) refuse(seed *ir.Instr, format string, args ...any) {
	if v.cx.Listening() && !v.refused[seed.ID()] {
		v.refused[seed.ID()] = true
		v.cx.Missed(seed, format, args...)
	}
}

func floorPowerOf2(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

func isPowerOf2(n int) bool { return bits.OnesCount(uint(n)) == 1 }

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}

func count[T any](list []T, holds func(T) bool) (n int) {
	for _, x := range list {
		if holds(x) {
			n++
		}
	}
	return n
}

func mapped[T, U any](list []T, change func(T) U) []U {
	result := make([]U, len(list))
	for i, x := range list {
		result[i] = change(x)
	}
	return result
}

// groupBy splits a list into the elements that share a key, all in order of first appearance.
func groupBy[T any, K comparable](list []T, key func(T) K) (groups [][]T) {
	if len(list) == 1 {
		return [][]T{{list[0]}}
	}
	places := map[K]int{}
	for _, x := range list {
		k := key(x)
		place, isKnown := places[k]
		if !isKnown {
			place, places[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], x)
	}
	return groups
}

func instrsWhere(b *ir.Block, holds func(*ir.Instr) bool) (list []*ir.Instr) {
	for in := b.First(); in != nil; in = in.Next() {
		if holds(in) {
			list = append(list, in)
		}
	}
	return list
}

func asValues(instrs []*ir.Instr) []ir.Value {
	return mapped(instrs, func(in *ir.Instr) ir.Value { return in })
}

func is(op ir.Opcode) func(ir.Value) bool {
	return func(v ir.Value) bool { return ir.AsOp(v, op) != nil }
}

func isInstr(v ir.Value) bool { return ir.AsInstr(v) != nil }
