// The rewrites that share a root, sorted by the shapes of its operands.

package rules

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/optplay/optplay/ir"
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
		if opcodeTraits[v.Op()] != 0 { // no pattern can tell the others apart
			return v.Op()
		}
	case *ir.Const:
		return constantShape
	}
	return otherShape
}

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
		if c.needs[0]&^has[0]|c.needs[1]&^has[1]|c.needs[2]&^has[2] == 0 && c.preds.has(o.Predicate) && o.Flags.Has(c.flags) {
			return candidates[i:]
		}
	}
	return nil
}

// group is the part of an index about one root. It is decoded when such an operation is first met.
type group struct {
	encoded  string
	decoding sync.Once
	shelf
}

// shelf holds candidates in the order in which they are tried, and the smaller shelves that have been asked for so far.
type shelf struct {
	all     []candidate
	byShape [anyShape]atomic.Pointer[shelf]
}

// candidates lists the rewrites that may match an operation, going by its opcode and those of its first two operands.
func (t *Table) candidates(o *Operation) []candidate {
	k := keyOf(o.Op, o.Intrinsic)
	if int(k) >= len(t.groups) || t.groups[k] == nil {
		return nil
	}
	g := t.groups[k]
	g.decoding.Do(func() { g.all = t.decodeGroup(g.encoded) })
	return g.narrowed(0, shapeOf(o.Operands[0])).narrowed(1, shapeOf(o.Operands[1])).all
}

// narrowed gives the candidates that allow an operand some shape.
func (s *shelf) narrowed(operand int, to shape) *shelf {
	part := s.byShape[to].Load()
	if part != nil {
		return part
	}
	part = new(shelf)
	for i := range s.all {
		if wanted := s.all[i].shapes[operand]; wanted == to || wanted == anyShape {
			part.all = append(part.all, s.all[i])
		}
	}
	s.byShape[to].Store(part)
	return part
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
