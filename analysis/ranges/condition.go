// What a value must be for a condition to have an outcome, or for an edge to be taken.

package ranges

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// conditions reads conditions for what they say about one value.
type conditions struct {
	value ir.Value
	// analysis bounds what the value is compared with. If it is nil, only constants are bounded.
	analysis *Analysis
}

func (c conditions) onEdge(from, to *ir.Block) Set {
	if cond, isTrue := facts.EdgeCondition(from, to); cond != nil {
		if set := c.given(cond, isTrue); !set.IsAnything() {
			return set
		}
		return c.fromOperand(func(operand ir.Value) Set { return conditions{value: operand}.given(cond, isTrue) })
	}
	sw := from.Terminator()
	if sw == nil || sw.Op() != ir.Switch {
		return Anything()
	}
	onCases := func(v ir.Value) Set {
		if v != sw.Operand(0) {
			return Anything()
		}
		return Within(casesLeadingTo(sw, to))
	}
	if c.value == sw.Operand(0) {
		return onCases(c.value)
	}
	return c.fromOperand(onCases)
}

// casesLeadingTo is a range around the values for which a switch goes to a block.
func casesLeadingTo(sw *ir.Instr, to *ir.Block) apint.Range {
	isDefault := sw.Succ(0) == to
	if !isDefault && to.HasOneUse() && to.FirstUse().Instr() == sw {
		return apint.Only(ir.AsConst(sw.Operand(to.FirstUse().Index() - 1)).Int()) // a case's value is just before its block
	}
	r := apint.EmptyRange(sw.Operand(0).Type().Bits())
	if isDefault {
		r = r.Inverse()
	}
	for i := range sw.NumCases() {
		switch value, target := sw.Case(i); {
		case isDefault && target != to:
			r = r.Without(apint.Only(value.Int()))
		case !isDefault && target == to:
			r = r.Union(apint.Only(value.Int()))
		}
	}
	return r
}

// fromOperand computes the value from what is known of the operands of a cast or a binary operator.
func (c conditions) fromOperand(known func(ir.Value) Set) Set {
	in := ir.AsInstr(c.value)
	if in == nil || !in.Type().IsInt() || in.NumOperands() == 0 || !in.Operand(0).Type().IsInt() {
		return Anything()
	}
	switch op := in.Op(); {
	case op == ir.Freeze:
		if set := known(in.Operand(0)); set.IsSingle() {
			return set
		}
	case op.IsCast():
		if set := known(in.Operand(0)); set.IsRange() {
			return Within(facts.CastRange(op, 0, set.bounds, in.Type().Bits()))
		}
	case op.IsBinary():
		for i := range 2 {
			set, width := known(in.Operand(i)), in.Type().Bits()
			other, isConstant := ir.AsInt(in.Operand(1 - i))
			if !set.IsSingle() {
				continue
			}
			bounds := [2]apint.Range{apint.FullRange(width), apint.FullRange(width)}
			if bounds[i] = set.bounds; isConstant {
				bounds[1-i] = apint.Only(other)
			}
			if result := Within(facts.BinaryRange(op, in.Flags(), bounds[0], bounds[1])); result.IsSingle() {
				return result
			}
		}
	}
	return Anything()
}

// given returns what the value may be if a condition has this outcome.
func (c conditions) given(cond ir.Value, isTrue bool) Set {
	if cond.Type().IsVector() != c.value.Type().IsVector() {
		return Anything()
	}
	reader := facts.Reader[Set]{Subject: c.value, Test: c.givenTest, Both: Set.Intersect, Either: Set.Union}
	return reader.Read(cond, isTrue, maxDepth-1)
}

func (c conditions) givenTest(test ir.Value, isTrue bool) Set {
	switch in := ir.AsInstr(test); {
	case test == c.value:
		return Within(apint.Only(apint.FromBool(isTrue)))
	case in == nil:
	case in.Op() == ir.ICmp:
		return c.givenComparison(in, isTrue)
	case in.Op() == ir.Trunc && in.Operand(0) == c.value:
		return c.givenLowBit(isTrue, in.Has(ir.NUW))
	case in.Op() == ir.ExtractValue:
		return c.givenOverflow(facts.OverflowPart(in, 1), isTrue)
	}
	return Anything()
}

func (c conditions) givenLowBit(isSet, isOnlyBit bool) Set {
	width := c.value.Type().Bits()
	switch {
	case isOnlyBit:
		return Within(apint.Only(apint.FromBool(isSet).ZExt(width)))
	case isSet:
		return Within(apint.Only(apint.Zero(width)).Inverse())
	}
	return Within(apint.Only(apint.AllOnes(width)).Inverse())
}

func (c conditions) givenOverflow(call *ir.Instr, overflows bool) Set {
	if call == nil || call.Operand(0) != c.value {
		return Anything()
	}
	other, ok := ir.AsIntOrSplat(call.Operand(1))
	if !ok {
		return Anything()
	}
	op, promise, _ := fold.OverflowOp(call.Intrinsic())
	fits := facts.NoWrapRegion(op, apint.Only(other), promise)
	if overflows {
		return Within(fits.Inverse())
	}
	return Within(fits)
}

func (c conditions) givenComparison(cmp *ir.Instr, isTrue bool) Set {
	known, _ := facts.AsICmp(cmp, isTrue)
	p, x, y := known.Pred, known.X, known.Y
	if constant, ok := y.(ir.Constant); ok && x == c.value && p.IsEquality() && !x.Type().IsVector() {
		switch {
		case p == ir.EQ:
			return Exactly(constant)
		case !ir.IsUndefOrPoison(constant):
			return Except(constant)
		}
	}
	if !c.value.Type().Scalar().IsInt() {
		return Anything()
	}
	if offset, ok := c.offsetIn(x, p); ok {
		return Within(c.allowed(p, y, cmp).Offset(offset.Neg()))
	}
	if offset, ok := c.offsetIn(y, p.Swapped()); ok {
		return Within(c.allowed(p.Swapped(), x, cmp).Offset(offset.Neg()))
	}
	if bound, ok := ir.AsIntOrSplat(y); ok {
		if in := ir.AsInstr(x); in != nil && in.NumOperands() > 0 && in.Operand(0) == c.value {
			return Within(operandRange(in, p, bound))
		}
	}
	if p.IsEquality() && isDifference(c.value, x, y) {
		return Within(apint.ExactRegion(fold.Pred(p), apint.Zero(c.value.Type().Bits())))
	}
	return Anything()
}

// offsetIn returns the n for which "tested p y" implies "value+n p y".
func (c conditions) offsetIn(tested ir.Value, p ir.Predicate) (apint.Int, bool) {
	if tested.Type() != c.value.Type() {
		return apint.Int{}, false
	}
	zero := apint.Zero(tested.Type().Bits())
	if tested == c.value {
		return zero, true
	}
	if base, offset, _ := facts.SplitOffset(tested); base == c.value {
		return offset, true
	}
	if base, offset, _ := facts.SplitOffset(c.value); base == tested {
		return offset.Neg(), true
	}
	// An "or" is at least its operands, and an "and" at most.
	in := ir.AsInstr(tested)
	bounds := in != nil && p.IsUnsigned() && (in.Op() == ir.Or && p.IsLess() || in.Op() == ir.And && p.IsGreater())
	return zero, bounds && (in.Operand(0) == c.value || in.Operand(1) == c.value)
}

// allowed returns the values x for which "x p bound" can hold at a comparison.
func (c conditions) allowed(p ir.Predicate, bound ir.Value, cmp *ir.Instr) apint.Range {
	r := apint.FullRange(bound.Type().Bits())
	if constant := ir.AsConst(bound); constant != nil {
		r = facts.ConstantRange(constant)
	} else if c.analysis != nil && cmp.Block() != nil {
		r = c.analysis.rangeAt(bound, cmp)
	}
	return apint.AllowedRegion(fold.Pred(p), r)
}

// operandRange bounds the first operand of an instruction for which "result p bound" holds.
func operandRange(in *ir.Instr, p ir.Predicate, bound apint.Int) apint.Range {
	width := in.Operand(0).Type().Bits()
	result, full := apint.ExactRegion(fold.Pred(p), bound), apint.FullRange(width)
	switch {
	case result.IsEmpty():
		return full
	case in.Op() == ir.Trunc && in.Has(ir.NUW):
		return result.ZExt(width)
	case in.Op() == ir.URem, in.Op() == ir.Trunc: // the result is at most the operand
		return apint.Between(result.UMin().ZExt(width), full.UMax())
	case in.Intrinsic() == intrinsic.Ctpop:
		fewest, most := result.UMin().Limit(width), result.UMax().Limit(width)
		return apint.Between(apint.LowBits(width, fewest), apint.HighBits(width, most))
	case !in.Op().IsBinary():
		return full
	}
	c, ok := ir.AsIntOrSplat(in.Operand(1))
	switch {
	case !ok:
	case in.Op() == ir.And && p == ir.EQ:
		return apint.Known{Zero: c.AndNot(bound), One: c.And(bound)}.Range(false)
	case in.Op() == ir.And && p == ir.NE && !c.IsZero() && bound.IsSubsetOf(c):
		// Adding less than the mask's lowest bit to the bound leaves the masked bits equal to it.
		return apint.NewRange(bound.Add(apint.OneBit(width, c.TrailingZeros())), bound)
	case in.Op() == ir.AShr && p.IsSigned() && c.Limit(width) < width:
		shift := c.Limit(width)
		if result = result.IntersectPreferring(full.AShr(apint.Only(c)), apint.PreferSigned); !result.IsEmpty() {
			return apint.Between(result.SMin().Shl(shift), result.SMax().Shl(shift).Or(apint.LowBits(width, shift)))
		}
	}
	return full
}

// isDifference reports whether v is x - y or y - x, of integers or of whole addresses.
func isDifference(v, x, y ir.Value) bool {
	sub := ir.AsOp(v, ir.Sub)
	if sub == nil {
		return false
	}
	operand := func(i int) ir.Value {
		if cast := ir.AsOp(sub.Operand(i), ir.PtrToInt); cast != nil && cast.Type() == cast.Operand(0).Type().IntPtrType() && x.Type() != v.Type() {
			return cast.Operand(0)
		}
		return sub.Operand(i)
	}
	return operand(0) == x && operand(1) == y || operand(0) == y && operand(1) == x
}
