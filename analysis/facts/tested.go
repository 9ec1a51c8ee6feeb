// The bits of a value that follow from the outcome of a test on it.

package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

// levelsFor is how far a condition may be taken apart. A comparison has no parts, at any depth.
func (q Query) levelsFor(cond ir.Value) int {
	if ir.AsOp(cond, ir.ICmp) != nil {
		return 0
	}
	return q.levelsLeft()
}

// knownIf returns the bits of v that are known if a condition has this outcome. It goes so many levels into the condition.
func knownIf(v, cond ir.Value, isTrue bool, levels int) apint.Known {
	if ir.AsOp(cond, ir.ICmp) != nil {
		return knownIfTested(v, cond, isTrue)
	}
	reader := Reader[apint.Known]{
		Subject: v,
		Test:    func(test ir.Value, isTrue bool) apint.Known { return knownIfTested(v, test, isTrue) },
		Both:    apint.Known.Both,
		Either:  apint.Known.Either,
	}
	return reader.Read(cond, isTrue, levels)
}

func knownIfTested(v, test ir.Value, isTrue bool) apint.Known {
	if test == v {
		return apint.KnownConstant(apint.FromBool(isTrue))
	}
	if trunc := ir.AsOp(test, ir.Trunc); trunc != nil {
		return knownIfCompared(v, ir.EQ, trunc, apint.FromBool(isTrue))
	}
	if c, ok := AsICmp(test, isTrue); ok {
		if bound, ok := intOrNull(c.Y); ok {
			return knownIfCompared(v, c.Pred, c.X, bound)
		}
	}
	return apint.Unknown(widthOf(v))
}

// knownIfCompared returns the bits of v that are known if "tested p bound" is true.
func knownIfCompared(v ir.Value, p ir.Predicate, tested ir.Value, bound apint.Int) apint.Known {
	if tested == v {
		return apint.ExactRegion(fold.Pred(p), bound).Known()
	}
	known := apint.Unknown(widthOf(v))
	in := ir.AsInstr(tested)
	if in == nil || in.NumOperands() == 0 || in.Operand(0) != v && otherOperand(in, in.Op(), v) == nil {
		return known
	}
	region := apint.ExactRegion(fold.Pred(p), bound)
	if base, offset, _ := SplitOffset(in); base == v {
		known = region.Offset(offset.Neg()).Known()
	}
	if p.IsSigned() && in.Op() != ir.Trunc { // opt learns nothing more from these
		return known
	}
	return known.Both(knownOfOperand(in, v, region.Known(), p == ir.NE && bound.IsZero()))
}

// knownOfOperand works back from the result of an instruction to its operand v.
func knownOfOperand(in *ir.Instr, v ir.Value, result apint.Known, nonZero bool) apint.Known {
	width := widthOf(v)
	known := apint.Unknown(width)
	switch {
	case in.Op() == ir.Trunc && in.Has(ir.NUW):
		return result.ZExt(width)
	case in.Op() == ir.Trunc, in.Op() == ir.PtrToInt:
		return result.AnyExt(width)
	case !in.Op().IsBinary():
		return known
	}
	c, isConstant := ir.AsIntOrSplat(otherOperand(in, in.Op(), v))
	switch in.Op() {
	case ir.And:
		if known.One = result.One; isConstant {
			known.Zero = result.Zero.And(c)
		}
		if isConstant && nonZero && c.IsPowerOf2() {
			known.One = c
		}
	case ir.Or:
		if known.Zero = result.Zero; isConstant {
			known.One = result.One.AndNot(c)
		}
	case ir.Xor:
		if isConstant {
			return result.Xor(apint.KnownConstant(c))
		}
	case ir.Shl:
		if isConstant {
			return apint.Known{Zero: result.Zero.LShr(c.Limit(width)), One: result.One.LShr(c.Limit(width))}
		}
	case ir.LShr, ir.AShr:
		if isConstant {
			return apint.Known{Zero: result.Zero.Shl(c.Limit(width)), One: result.One.Shl(c.Limit(width))}
		}
	}
	return known
}
