// Package facts answers questions about values: which bits are known, whether one can be zero or
// poison, what a pointer points into, and so on.
//
// Each question looks a few instructions deep and keeps nothing past a change to the IR, so no answer
// can go stale. Unless it is about poison, an answer describes the value only where that is not poison.
// For a vector it is true of every lane.
package facts

import (
	"math"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
)

const (
	maxDepth   = 6  // how many operands deep a question looks
	maxUses    = 32 // how many uses of a value are searched for what they say about it
	maxScan    = 32 // how many instructions of straight-line code are read
	maxEntries = 64 // how many entries of a phi are merged
)

// Query says where a question is asked. Its zero value works, and each field makes the answers stronger.
type Query struct {
	Dom *dom.Tree
	// Instr is where the answer must hold: just before this instruction. Without it, the answer
	// holds wherever the value does.
	Instr *ir.Instr
	// Memo, if not nil, saves working out the same bits twice.
	Memo  *Memo
	reach // Go keeps a struct in registers only if it has at most four fields and four words
}

// reach says how far a question goes.
type reach struct {
	// Branches lets every branch that dominates Instr tell about bits, as llvm.assume does.
	Branches bool

	hasFixedDepth bool // it would be the same had the question that led here been less deep
	depth         int32
}

// For returns a query that uses a function's dominator tree, and the cache's Memo.
func For(f *ir.Function, c *analysis.Cache) Query {
	return Query{Dom: c.DomTree(f), Memo: analysis.Scratch[Memo](c)}
}

// At returns the query for just before an instruction.
func (q Query) At(in *ir.Instr) Query {
	q.Instr = in
	return q
}

// Shallow returns a query that looks at a value's own instruction, and no further.
func (q Query) Shallow() Query {
	q.depth = maxDepth - 1
	return q
}

// Below returns a query for a caller that has itself gone down so many operands. It looks that much less deep.
func (q Query) Below(levels int) Query {
	q.depth = min(q.depth+int32(levels), maxDepth)
	return q
}

// about gives the query a place, if it has none: that of the value itself.
func (q Query) about(v ir.Value) Query {
	if q.Instr == nil || q.Instr.Block() == nil {
		q.Instr = nil
		if in := ir.AsInstr(v); in != nil && in.Block() != nil {
			q.Instr = in
		}
	}
	return q
}

func (q Query) deeper() Query {
	q.depth++
	return q
}

// leaving returns the query for a phi's entry from a block. It looks only one step further, since
// phis fan out and form cycles.
func (q Query) leaving(b *ir.Block) Query {
	q.noteDepth(q.depth + 1)
	q.Instr, q.depth, q.hasFixedDepth = b.Terminator(), max(q.depth+1, maxDepth-1), true
	return q
}

// nullIsValid reports whether a pointer like p may be used to access address 0.
func (q Query) nullIsValid(p ir.Value) bool {
	f := functionOf(p)
	if f == nil && q.Instr != nil {
		f = functionOf(q.Instr)
	}
	if f == nil {
		return p.Type().AddrSpace() != 0
	}
	return f.NullIsValid(p.Type().AddrSpace())
}

func functionOf(v ir.Value) *ir.Function {
	switch v := v.(type) {
	case *ir.Instr:
		return v.Function()
	case *ir.Arg:
		return v.Function()
	}
	return nil
}

// widthOf is the number of bits in an integer, a float or a pointer, or in each lane of a vector.
func widthOf(v ir.Value) int { return widthOfType(v.Type()) }

func widthOfType(t *ir.Type) int {
	if t = t.Scalar(); t.IsPointer() {
		return t.Context().Layout().PointerBits(t.AddrSpace())
	}
	return t.Bits()
}

func isIntOrPointer(v ir.Value) bool {
	t := v.Type().Scalar()
	return t.IsInt() || t.IsPointer()
}

// everyLane reports whether a test holds for each element of a constant that is not poison.
func everyLane(c *ir.Const, test func(*ir.Const) bool) bool {
	if !c.Type().IsVector() {
		return test(c)
	}
	lanes := 1
	if c.Kind() == ir.AggregateConst {
		lanes = int(c.Type().Len())
	}
	for i := range lanes {
		lane := ir.AsConst(c.Element(i))
		if lane == nil || !ir.IsPoison(lane) && !test(lane) {
			return false
		}
	}
	return true
}

// laneSources lists the values whose lanes an extractelement, insertelement or shufflevector only
// moves about, or returns nil.
func laneSources(in *ir.Instr) []ir.Value {
	switch in.Op() {
	case ir.ExtractElement:
		if index, ok := ir.AsInt(in.Operand(1)); ok && in.Operand(0).Type().IsFixedVector() {
			return []ir.Value{sourceOfLane(in.Operand(0), index.Limit(math.MaxInt32))}
		}
		return []ir.Value{in.Operand(0)}
	case ir.InsertElement:
		return []ir.Value{in.Operand(0), in.Operand(1)}
	case ir.ShuffleVector:
		lanes := int(in.Operand(0).Type().Len())
		first, second, poison := false, false, false
		for _, lane := range in.Indices() {
			first, second, poison = first || 0 <= lane && lane < lanes, second || lane >= lanes, poison || lane < 0
		}
		switch {
		case poison: // passes rely on a fact holding in every lane that they may later define
		case !second:
			if scalar := splatted(in); scalar != nil {
				return []ir.Value{scalar}
			}
			return []ir.Value{in.Operand(0)}
		case !first:
			return []ir.Value{in.Operand(1)}
		default:
			return in.OperandValues()
		}
	}
	if in.Intrinsic() == intrinsic.VectorReverse {
		return []ir.Value{in.Operand(0)}
	}
	return nil
}

// sourceOfLane follows one lane of a vector back, to a scalar or to a vector that has it in some lane.
func sourceOfLane(v ir.Value, lane int) ir.Value {
	for range maxScan {
		if c := ir.AsConst(v); c != nil && c.Element(lane) != nil {
			return c.Element(lane)
		}
		if insert := ir.AsOp(v, ir.InsertElement); insert != nil {
			index, ok := ir.AsInt(insert.Operand(2))
			if !ok {
				break
			}
			if index.Limit(math.MaxInt32) == lane {
				return insert.Operand(1)
			}
			v = insert.Operand(0)
			continue
		}
		shuffle := ir.AsOp(v, ir.ShuffleVector)
		if shuffle == nil || lane >= len(shuffle.Indices()) || shuffle.Indices()[lane] < 0 {
			break
		}
		lanes := int(shuffle.Operand(0).Type().Len())
		v, lane = shuffle.Operand(shuffle.Indices()[lane]/lanes), shuffle.Indices()[lane]%lanes
	}
	return v
}

// splatted is the scalar that a shufflevector puts in every lane, or nil.
func splatted(shuffle *ir.Instr) ir.Value {
	insert := ir.AsOp(shuffle.Operand(0), ir.InsertElement)
	if insert == nil || !ir.IsZero(insert.Operand(2)) {
		return nil
	}
	for _, lane := range shuffle.Indices() {
		if lane != 0 {
			return nil
		}
	}
	return insert.Operand(1)
}

// all reports whether there are values and a test holds for each.
func all(values []ir.Value, test func(ir.Value) bool) bool {
	for _, v := range values {
		if !test(v) {
			return false
		}
	}
	return len(values) > 0
}

// everyEntry reports whether a test holds for each value, other than itself, that a phi merges.
func (q Query) everyEntry(phi *ir.Instr, test func(q Query, v ir.Value, from *ir.Block) bool) bool {
	if phi.NumOperands() > maxEntries {
		return false
	}
	for v, from := range phi.Incoming() {
		if v != ir.Value(phi) && !test(q.leaving(from), v, from) {
			return false
		}
	}
	return true
}
