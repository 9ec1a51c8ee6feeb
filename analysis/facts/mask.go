// Values whose set bits are all at one end.

package facts

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

const maxMaskDepth = 6

// IsLowMask reports whether v is some zeros and then some ones, as 0, 7 and -1 are.
func (q Query) IsLowMask(v ir.Value) bool { return q.isMask(v, false, 0) }

// IsHighMask reports whether v is some ones and then some zeros, as 0, -8 and -1 are.
func (q Query) IsHighMask(v ir.Value) bool { return q.isMask(v, true, 0) }

func (q Query) isMask(v ir.Value, high bool, depth int) bool {
	if k := ir.AsConst(v); k != nil && k.Kind() == ir.AggregateConst {
		return !slices.ContainsFunc(k.Operands(), func(lane ir.Constant) bool { return !ir.IsPoison(lane) && !q.isMask(lane, high, depth) })
	}
	if k, ok := ir.AsIntOrSplat(v); ok {
		if high {
			k = k.Not()
		}
		return !k.Intersects(k.Inc())
	}
	in := ir.AsInstr(v)
	if in == nil || depth == maxMaskDepth {
		return false
	}
	alike := func(i int) bool { return q.isMask(in.Operand(i), high, depth+1) }
	switch in.Op() {
	case ir.ZExt, ir.LShr:
		return !high && alike(0)
	case ir.Shl:
		return high && alike(0)
	case ir.SExt, ir.AShr:
		return alike(0)
	case ir.And, ir.Or:
		return alike(0) && alike(1)
	case ir.Select:
		return alike(1) && alike(2)
	case ir.Add:
		return !high && ir.IsAllOnes(in.Operand(1)) && q.IsPowerOfTwo(in.Operand(0), true)
	case ir.Sub:
		return high && Negated(in) != nil && q.IsPowerOfTwo(in.Operand(1), true)
	case ir.Xor:
		if x := Not(in); x != nil {
			return q.isMask(x, !high, depth+1)
		}
		return splitsAtLowestBit(in.Operand(0), in.Operand(1), high) || splitsAtLowestBit(in.Operand(1), in.Operand(0), high)
	}
	if _, isExtreme := MinMaxPredicate(in.Intrinsic()); isExtreme {
		return alike(0) && alike(1)
	}
	return in.Intrinsic() == intrinsic.BitReverse && q.isMask(in.Operand(0), !high, depth+1)
}

// splitsAtLowestBit reports whether y differs from x in just the bits above its lowest set one, or in just the others.
func splitsAtLowestBit(x, y ir.Value, above bool) bool {
	if above {
		return Negated(y) == x
	}
	base, step, ok := ir.WithConstant(y, ir.Add)
	return ok && base == x && step.IsAllOnes()
}
