package aggressive

// This file finds the upper half of a product that is put together from the four products of the
// factors' halves, as portable C does for want of a type that is twice as wide.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
)

// upperProducts are the usual ways to add up the parts, as factors.spell writes them.
var upperProducts = []string{
	"hi(hi(lo(x)*lo(y))+hi(x)*lo(y))+hi(hi(y)*lo(x)+lo(hi(lo(x)*lo(y))+hi(x)*lo(y)))+hi(x)*hi(y)",
	"hi(hi(lo(x)*lo(y))+hi(y)*lo(x)+lo(hi(x)*lo(y)))+hi(hi(x)*lo(y))+hi(x)*hi(y)",
	"hi(hi(lo(x)*lo(y))+lo(hi(x)*lo(y))+lo(hi(y)*lo(x)))+hi(hi(x)*lo(y))+hi(hi(y)*lo(x))+hi(x)*hi(y)",
}

const (
	maxAddends      = 4
	maxSpelledDepth = 8
)

func (c *combiner) mergeUpperProduct(sum *ir.Instr) {
	terms := addends(sum)
	if len(terms) < 3 || sum.Type().Bits()%2 != 0 || slices.ContainsFunc(terms, isShared) {
		return
	}
	for _, term := range terms {
		product := ir.AsOp(term, ir.Mul)
		if product == nil {
			continue
		}
		x, y := upperHalfOf(product.Operand(0)), upperHalfOf(product.Operand(1))
		if x != nil && y != nil && (factors{x, y}.areMultipliedIn(sum) || factors{y, x}.areMultipliedIn(sum)) {
			c.replace(sum, upperProduct(edit.Before(sum), x, y), "These products of halves add up to the upper half of one wide product.")
			return
		}
	}
}

// isShared reports whether a term would stay, or the sum that it is half of, so that little is gained.
func isShared(term ir.Value) bool {
	if sum := ir.AsOp(upperHalfOf(term), ir.Add); sum != nil {
		for user := range sum.Users() {
			if !isHalf(user) {
				return true
			}
		}
	}
	return !term.HasOneUse()
}

func isHalf(v ir.Value) bool { return upperHalfOf(v) != nil || lowerHalfOf(v) != nil }

func upperProduct(b edit.Builder, x, y ir.Value) ir.Value {
	t := x.Type()
	wide := t.WithScalar(t.Context().Int(2 * t.Bits()))
	product := b.Binary(ir.Mul, ir.NUW, b.Cast(ir.ZExt, x, wide, ""), b.Cast(ir.ZExt, y, wide, ""), "")
	upper := b.Binary(ir.LShr, 0, product, ir.ConstInt(wide, int64(t.Bits())), "")
	return b.Value(ir.NewCast(ir.Trunc, upper, t).AddFlags(ir.NUW), "")
}

func addends(sum *ir.Instr) []ir.Value {
	return termsOf(sum, maxAddends, func(*ir.Instr) bool { return true })
}

// upperHalfOf returns x if v is its upper half, or nil.
func upperHalfOf(v ir.Value) ir.Value {
	if x, by := shifted(v, ir.LShr); 2*by == v.Type().Bits() {
		return x
	}
	return nil
}

// lowerHalfOf returns x if v is its lower half, or nil.
func lowerHalfOf(v ir.Value) ir.Value {
	width := v.Type().Bits()
	if x, mask, ok := ir.WithConstant(v, ir.And); ok && mask == apint.LowBits(width, width/2) {
		return x
	}
	return nil
}

type factors struct{ x, y ir.Value }

func (f factors) areMultipliedIn(sum *ir.Instr) bool {
	return slices.Contains(upperProducts, f.spell(sum, maxSpelledDepth))
}

// spell writes a value as a formula in the factors, with the operands of sums and products in order,
// so that every way to group and order them gives one text. Whatever else it meets is "?".
func (f factors) spell(v ir.Value, depth int) string {
	joined := func(operands []ir.Value, sign string) string {
		texts := make([]string, len(operands))
		for i, operand := range operands {
			texts[i] = f.spell(operand, depth-1)
		}
		slices.Sort(texts)
		return strings.Join(texts, sign)
	}
	switch in := ir.AsInstr(v); {
	case v == f.x:
		return "x"
	case v == f.y:
		return "y"
	case in == nil || depth == 0:
	case upperHalfOf(v) != nil:
		return "hi(" + f.spell(in.Operand(0), depth-1) + ")"
	case lowerHalfOf(v) != nil:
		return "lo(" + f.spell(in.Operand(0), depth-1) + ")"
	case in.Op() == ir.Add:
		return joined(addends(in), "+")
	case in.Op() == ir.Mul && isHalf(in.Operand(0)) && isHalf(in.Operand(1)):
		return joined(in.OperandValues(), "*")
	}
	return "?"
}
