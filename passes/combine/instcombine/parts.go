// Merges two tests for equality of neighbouring bits of the same two values.

package instcombine

import (
	"github.com/optplay/optplay/ir"
)

// comparedParts says that some bits of two values are equal.
type comparedParts struct {
	x, y         ir.Value
	start, width int
}

// partOf reads a truncation as some bits of a wider value.
func partOf(v ir.Value) (whole ir.Value, start int) {
	low := once(v, ir.Trunc)
	if low == nil {
		return nil, 0
	}
	whole = low.Operand(0)
	if shift := once(whole, ir.LShr); shift != nil {
		if amount, ok := constantAmount(shift); ok && amount+widthOf(v) <= widthOf(whole) {
			return shift.Operand(0), amount
		}
	}
	return whole, 0
}

// comparedPartsOf reads a test, or with invert its opposite.
func comparedPartsOf(test *ir.Instr, invert bool) (parts comparedParts, ok bool) {
	if !test.HasOneUse() {
		return parts, false
	}
	if invertedIf(invert, test.Predicate()) == ir.EQ {
		x, start := partOf(test.Operand(0))
		y, other := partOf(test.Operand(1))
		return comparedParts{x, y, start, widthOf(test.Operand(0))}, x != nil && y != nil && start == other && x.Type() == y.Type()
	}
	// The high bits are equal if the xor is small.
	small, ok := failingRange(test, !invert)
	xor := ir.AsOp(test.Operand(0), ir.Xor)
	if !ok || xor == nil || !small.within.Lower().IsZero() || !small.within.Upper().IsPowerOf2() {
		return parts, false
	}
	start := small.within.Upper().Log2()
	return comparedParts{xor.Operand(0), xor.Operand(1), start, widthOf(xor) - start}, true
}

func (c *combiner) mergeParts(a, b *ir.Instr, isOr bool) ir.Value {
	s, sOK := comparedPartsOf(a, isOr)
	t, tOK := comparedPartsOf(b, isOr)
	sameValues := (s.x == t.x && s.y == t.y) || (s.x == t.y && s.y == t.x)
	if !sOK || !tOK || !sameValues || (s.start+s.width != t.start && t.start+t.width != s.start) {
		return nil
	}
	wide := s.x.Type()
	both := func(v ir.Value) ir.Value {
		if start := min(s.start, t.start); start > 0 {
			v = c.b.Binary(ir.LShr, 0, v, ir.ConstInt(wide, int64(start)), "")
		}
		return c.b.Resize(ir.ZExt, v, wide.WithScalar(wide.Context().Int(s.width+t.width)), "")
	}
	return c.b.Compare(invertedIf(isOr, ir.EQ), both(s.x), both(s.y), "")
}
