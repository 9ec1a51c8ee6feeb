// Merges two tests of the same value that are joined by "and" or "or".
//
// Everything is worked out for "and": an "or" is the opposite of the "and" of the opposite tests.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/rules"
)

func junctionPeepholes() []peephole {
	junctions := ops(ir.And, ir.Or, ir.Select)
	return []peephole{
		{name: "merge-tests", sentence: "Both tests are about the same value, and one test can say the same.",
			on: junctions, stage: beforeRules, apply: (*combiner).mergeJoinedTests},
		{name: "merge-distant-tests", sentence: "Two tests in this chain are about the same value, and one test can say the same.",
			on: junctions, apply: (*combiner).mergeDistantTests},
	}
}

// junction is an "and" or an "or" of two conditions.
type junction struct {
	op    ir.Opcode
	parts [2]ir.Value
	lazy  bool // it is a select, which ignores poison in the second part where the first decides
}

func junctionOf(v ir.Value) (j junction, ok bool) {
	j.op, j.lazy = ir.And, ir.AsOp(v, ir.Select) != nil
	if j.parts[0], j.parts[1], ok = facts.LogicalAnd(v); !ok {
		j.op = ir.Or
		j.parts[0], j.parts[1], ok = facts.LogicalOr(v)
	}
	return j, ok
}

func (c *combiner) join(j junction) ir.Value {
	if j.lazy {
		return c.b.Logical(j.op, j.parts[0], j.parts[1], "")
	}
	return c.b.Binary(j.op, 0, j.parts[0], j.parts[1], "")
}

func (c *combiner) mergeJoinedTests(in *ir.Instr) ir.Value {
	j, ok := junctionOf(in)
	if !ok {
		return nil
	}
	return c.mergeTests(j.parts[0], j.parts[1], j.op == ir.Or)
}

// mergeDistantTests looks for a pair in (a and b) and c.
func (c *combiner) mergeDistantTests(in *ir.Instr) ir.Value {
	outer, ok := junctionOf(in)
	if !ok {
		return nil
	}
	for side, part := range outer.parts {
		inner, ok := junctionOf(part)
		if !ok || inner.op != outer.op || !part.HasOneUse() {
			continue
		}
		for i, test := range inner.parts {
			merged := c.mergeTests(outer.parts[1-side], test, outer.op == ir.Or)
			if merged == nil && !outer.lazy {
				merged = c.mergeByRule(outer.op, outer.parts[1-side], test)
			}
			if merged == nil {
				continue
			}
			if outer.lazy && side == 1 { // the third condition must stay guarded
				return c.join(junction{outer.op, [2]ir.Value{merged, inner.parts[1-i]}, true})
			}
			inner.parts[i] = merged
			return c.join(inner)
		}
	}
	return nil
}

// mergeByRule asks the table about the "and", or the "or", of two comparisons.
func (c *combiner) mergeByRule(op ir.Opcode, a, b ir.Value) ir.Value {
	x, y := ir.AsInstr(a), ir.AsInstr(b)
	if x == nil || y == nil || !x.Op().IsCompare() || x.Op() != y.Op() {
		return nil
	}
	merged, _ := c.rules.Apply(rules.Operation{Op: op, Type: a.Type(), Operands: [3]ir.Value{a, b}}, c.q, c.place)
	return merged
}

// mergeTests gives one test for "a and b", or for "a or b", or nil. The new test is poison only
// where both of the old ones are, so it serves a select too.
func (c *combiner) mergeTests(a, b ir.Value, isOr bool) ir.Value {
	x, y := ir.AsOp(a, ir.ICmp), ir.AsOp(b, ir.ICmp)
	if x != nil && y != nil {
		if v := c.mergeOrders(x, y, isOr); v != nil {
			return v
		}
		if v := c.mergeRanges(x, y, isOr); v != nil {
			return v
		}
		if v := c.mergeParts(x, y, isOr); v != nil {
			return v
		}
	}
	return c.mergeBitTests(a, b, isOr)
}

func invertedIf(invert bool, p ir.Predicate) ir.Predicate {
	if invert {
		return p.Inverse()
	}
	return p
}

// outcomes is the set of orders for which a predicate holds: 1 for less, 2 for equal and 4 for greater.
func outcomes(p ir.Predicate) int {
	return slices.Index(byOutcomes[1:], p.Unsigned()) + 1
}

var byOutcomes = [...]ir.Predicate{1: ir.ULT, 2: ir.EQ, 3: ir.ULE, 4: ir.UGT, 5: ir.NE, 6: ir.UGE}

// mergeOrders merges two comparisons of the same two operands.
func (c *combiner) mergeOrders(a, b *ir.Instr, isOr bool) ir.Value {
	x, y, p, q := a.Operand(0), a.Operand(1), a.Predicate(), b.Predicate()
	if b.Operand(0) == y && b.Operand(1) == x {
		x, y, p = y, x, p.Swapped()
	} else if b.Operand(0) != x || b.Operand(1) != y {
		return nil
	}
	if p.IsSigned() && q.IsUnsigned() || p.IsUnsigned() && q.IsSigned() {
		return nil
	}
	set := outcomes(p) & outcomes(q)
	if isOr {
		set = outcomes(p) | outcomes(q)
	}
	switch {
	case set == 0 || set == len(byOutcomes):
		return ir.ConstBool(a.Type(), set != 0)
	case p.IsSigned() || q.IsSigned():
		return c.b.Compare(byOutcomes[set].Signed(), x, y, "")
	}
	return c.b.Compare(byOutcomes[set], x, y, "")
}

// rangeTest says that a value is in a range.
type rangeTest struct {
	x      ir.Value
	within apint.Range
}

// beneath restates the test for the value that x is computed from, if that is a range again.
func (t rangeTest) beneath() rangeTest {
	if x, k, ok := ir.WithConstant(t.x, ir.Add); ok {
		return rangeTest{x, t.within.Offset(k.Neg())}
	}
	if x, mask, ok := ir.WithConstant(t.x, ir.And); ok && mask.IsNegatedPowerOf2() && t.x.HasOneUse() {
		if k, ok := t.within.Single(); ok && k.IsSubsetOf(mask) {
			return rangeTest{x, apint.NewRange(k, k.Sub(mask))}
		}
		if k, ok := t.within.Inverse().Single(); ok && k.IsSubsetOf(mask) {
			return rangeTest{x, apint.NewRange(k.Sub(mask), k)}
		}
	}
	return t
}

// failingRange gives the values for which a test, or with invert its opposite, is false.
func failingRange(test *ir.Instr, invert bool) (rangeTest, bool) {
	k, ok := ir.AsIntOrSplat(test.Operand(1))
	if !ok {
		return rangeTest{}, false
	}
	return rangeTest{test.Operand(0), apint.ExactRegion(fold.Pred(invertedIf(!invert, test.Predicate())), k)}, true
}

func (c *combiner) mergeRanges(a, b *ir.Instr, isOr bool) ir.Value {
	s, sOK := failingRange(a, isOr)
	t, tOK := failingRange(b, isOr)
	if !sOK || !tOK {
		return nil
	}
	if s.x != t.x {
		s, t = s.beneath(), t.beneath()
	}
	if s.x != t.x {
		return nil
	}
	x := s.x
	union, exact := s.within.ExactUnion(t.within)
	if !exact {
		bit, ok := oneBitApart(s.within, t.within)
		if !ok || !a.HasOneUse() || !b.HasOneUse() {
			return nil
		}
		x = c.b.Binary(ir.And, 0, x, ir.ConstAP(x.Type(), bit.Not()), "")
		if union = s.within; !bit.And(union.Lower()).IsZero() {
			union = t.within
		}
	}
	if !isOr {
		union = union.Inverse()
	}
	return c.testRange(x, union)
}

// oneBitApart reports whether flipping one bit maps each of two separate ranges onto the other.
func oneBitApart(r, s apint.Range) (bit apint.Int, ok bool) {
	bit = r.Lower().Xor(s.Lower())
	return bit, !r.IsWrapped() && !s.IsWrapped() && bit.IsPowerOf2() && r.UMax().Xor(s.UMax()) == bit &&
		r.Upper().Sub(r.Lower()) == s.Upper().Sub(s.Lower())
}

// bitTest says that x&mask equals bits, or that it does not.
type bitTest struct {
	x          ir.Value
	mask, bits apint.Int
	equal      bool
}

// bitTestOf reads a condition, or with invert its opposite, as a test of some bits.
func bitTestOf(v ir.Value, invert bool) (t bitTest, ok bool) {
	if inner := facts.Not(v); inner != nil {
		v, invert = inner, !invert
	}
	switch in := ir.AsInstr(v); {
	case in == nil:
	case in.Op() == ir.Trunc:
		one := apint.LowBits(widthOf(in.Operand(0)), 1)
		t, ok = bitTest{in.Operand(0), one, one, true}, true
	case in.Op() == ir.ICmp:
		t, ok = highBitTest(in)
	}
	if !ok {
		return t, false
	}
	if narrow := ir.AsOp(t.x, ir.Trunc); narrow != nil {
		width := widthOf(narrow.Operand(0))
		t.x, t.mask, t.bits = narrow.Operand(0), t.mask.ZExt(width), t.bits.ZExt(width)
	}
	if x, mask, masked := ir.WithConstant(t.x, ir.And); masked {
		t.x, t.mask = x, t.mask.And(mask)
	}
	if t.equal = t.equal != invert; !t.equal && t.mask.IsPowerOf2() {
		t.bits, t.equal = t.bits.Xor(t.mask), true
	}
	return t, t.bits.IsSubsetOf(t.mask)
}

// highBitTest recognizes a comparison whose true or false values are all those with certain high bits.
func highBitTest(test *ir.Instr) (bitTest, bool) {
	for _, equal := range [...]bool{true, false} {
		t, ok := failingRange(test, equal)
		if !ok {
			break
		}
		first := t.within.Lower()
		if mask := first.Sub(t.within.Upper()); mask.IsNegatedPowerOf2() && first.IsSubsetOf(mask) {
			return bitTest{t.x, mask, first, equal}, true
		}
	}
	return bitTest{}, false
}

// comparesLowPart reports whether a condition tests a truncated value for equality.
func comparesLowPart(v ir.Value) bool {
	test := ir.AsOp(v, ir.ICmp)
	return test != nil && test.Predicate().IsEquality() && ir.AsOp(test.Operand(0), ir.Trunc) != nil
}

func (c *combiner) mergeBitTests(a, b ir.Value, isOr bool) ir.Value {
	s, ok := bitTestOf(a, isOr)
	if !ok {
		return nil
	}
	t, ok := bitTestOf(b, isOr)
	if !ok || s.x != t.x {
		return nil
	}
	if !s.equal && !t.equal {
		if t.mask.IsSubsetOf(s.mask) {
			s, t = t, s
		}
		// What differs in some bits also differs in more of them.
		if !s.mask.IsSubsetOf(t.mask) || t.bits.And(s.mask) != s.bits {
			return nil
		}
		return c.testBits(s, isOr)
	}
	if comparesLowPart(a) != comparesLowPart(b) {
		isWorthIt := a.HasOneUse() && b.HasOneUse() && !s.mask.Intersects(t.mask)
		if !isWorthIt {
			return nil
		}
	}
	if !s.equal {
		s, t = t, s
	}
	if !t.equal && !t.bits.IsZero() {
		return nil // as in opt
	}
	conflict := !s.bits.Xor(t.bits).And(s.mask).And(t.mask).IsZero()
	switch rest := t.mask.And(s.mask.Not()); {
	case t.equal && conflict, !t.equal && !conflict && rest.IsZero():
		return ir.ConstBool(a.Type(), isOr)
	case t.equal:
		s.mask, s.bits = s.mask.Or(t.mask), s.bits.Or(t.bits)
	case conflict: // s implies t
	case rest.IsPowerOf2(): // the only bit left must make the difference
		s.mask, s.bits = s.mask.Or(rest), s.bits.Or(rest.And(t.bits.Not()))
	default:
		return nil
	}
	return c.testBits(s, isOr)
}

// testBits builds a test, or with invert its opposite.
func (c *combiner) testBits(t bitTest, invert bool) ir.Value {
	masked := c.b.Binary(ir.And, 0, t.x, ir.ConstAP(t.x.Type(), t.mask), "")
	return c.b.Compare(invertedIf(invert == t.equal, ir.EQ), masked, ir.ConstAP(t.x.Type(), t.bits), "")
}
