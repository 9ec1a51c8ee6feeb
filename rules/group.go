// The rewrites that share a root, sorted by its predicate and the shapes of its operands.

package rules

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// shape is an instruction's opcode, or one of the three below.
type shape = ir.Opcode

const (
	otherShape    shape = ir.NoOp
	constantShape shape = ir.NumOpcodes
	anyShape      shape = ir.NumOpcodes + 1
)

func shapeOf(v ir.Value) shape {
	switch v := v.(type) {
	case *ir.Instr:
		isPlainCall := v.Op() == ir.Call && v.Intrinsic() == intrinsic.None
		if opcodeTraits[v.Op()] != 0 && !isPlainCall { // no pattern can tell the others apart
			return v.Op()
		}
	case *ir.Const:
		return constantShape
	}
	return otherShape
}

func allows(wanted, found shape) bool { return wanted == found || wanted == anyShape }

func (n *node) shape() shape {
	switch n.kind {
	case anyValue:
		return anyShape
	case repeated:
		return n.same.shape()
	case operation:
		return n.op.opcode
	}
	return constantShape
}

// candidate is a rewrite with its root's operands in one order, and enough of its pattern to turn most
// operations away without parsing it.
type candidate struct {
	needs  [maxOperands]traits
	preds  predicateSet // that the root may have
	flags  ir.Flags     // that it must have
	shapes [2]shape     // that its first two operands must have
	entry  *entry
}

// swapped is the candidate with the first two operands in the other order.
func (c candidate) swapped() candidate {
	c.needs[0], c.needs[1] = c.needs[1], c.needs[0]
	c.shapes[0], c.shapes[1] = c.shapes[1], c.shapes[0]
	c.preds = c.preds.swapped()
	return c
}

// nextFit returns the candidates from the first on that an operation with some traits may match.
func nextFit(candidates []candidate, o *Operation, has *[maxOperands]traits) []candidate {
	for i := range candidates {
		c := &candidates[i]
		if c.needs[0]&^has[0]|c.needs[1]&^has[1]|c.needs[2]&^has[2] == 0 && o.Flags.Has(c.flags) {
			return candidates[i:]
		}
	}
	return nil
}

// group is the part of an index about one root. It is decoded when such an operation is first met.
type group struct {
	encoded  string
	decoding sync.Once
	all      []candidate // in the order in which they are tried
}

// outline is what is cheapest to learn of an operation.
type outline struct {
	root          int32 // its key
	pred          ir.Predicate
	first, second shape
}

func (o outline) hash() uint {
	return ((uint(o.root)*31+uint(o.pred))*31+uint(o.first))*31 + uint(o.second)
}

// shelves is a hash table that holds, for each outline met so far, the candidates that allow it. Goroutines read it
// without a lock. If two add to one chain at once, a shelf is lost, and is made again later.
type shelves [1024]atomic.Pointer[shelf]

type shelf struct {
	outline
	candidates []candidate
	next       *shelf
}

// MayMatch reports whether any rule is about an instruction's opcode or intrinsic.
func (t *Table) MayMatch(in *ir.Instr) bool {
	if in.Op() == ir.Call {
		return t.hasGroup(keyOf(ir.Call, plainIntrinsic(in)))
	}
	return t.hasGroup(key(in.Op()))
}

func (t *Table) hasGroup(k key) bool { return int(k) < len(t.groups) && t.groups[k] != nil }

// candidates lists the rewrites that may match an operation, going by its outline.
func (t *Table) candidates(o *Operation) []candidate {
	k := keyOf(o.Op, o.Intrinsic)
	if !t.hasGroup(k) {
		return nil
	}
	wanted := outline{int32(k), o.Predicate, shapeOf(o.Operands[0]), shapeOf(o.Operands[1])}
	chain := &t.shelves[wanted.hash()%uint(len(t.shelves))]
	for s := chain.Load(); s != nil; s = s.next {
		if s.outline == wanted {
			return s.candidates
		}
	}
	s := &shelf{wanted, t.allowing(wanted), chain.Load()}
	chain.Store(s)
	return s.candidates
}

func (t *Table) allowing(o outline) (some []candidate) {
	g := t.groups[o.root]
	g.decoding.Do(func() { g.all = t.decodeGroup(g.encoded) })
	for i := range g.all {
		if c := &g.all[i]; c.preds.has(o.pred) && allows(c.shapes[0], o.first) && allows(c.shapes[1], o.second) {
			some = append(some, *c)
		}
	}
	return some
}

const anyPredicate = ^predicateSet(0)

func (s predicateSet) swapped() (all predicateSet) {
	if s == anyPredicate {
		return s
	}
	for ; s != 0; s &= s - 1 {
		all |= 1 << ir.Predicate(bits.TrailingZeros32(uint32(s))).Swapped()
	}
	return all
}

func (n *node) commutes() bool { return n.op.commutative && !n.ordered }
