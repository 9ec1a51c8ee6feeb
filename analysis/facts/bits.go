// Facts about bits that a list of known bits cannot express: copies of the sign, a single set bit
// in an unknown place, and two values that never overlap.

package facts

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// SignBits returns how many leading bits certainly equal the sign bit, itself included.
func (q Query) SignBits(v ir.Value) int {
	if n, ok := ir.AsInt(v); ok {
		return n.SignBits()
	}
	q.Branches = false // as in opt
	q = q.about(v)
	if a := q.recalled(signBits, v); a != nil {
		return int(a.number)
	}
	return q.computeSignBits(v)
}

func (q Query) computeSignBits(v ir.Value) int {
	width, n := widthOf(v), 1
	if c := ir.AsConst(v); c != nil {
		n = width
		if everyLane(c, func(lane *ir.Const) bool {
			value, ok := intOrNull(lane)
			if ok {
				n = min(n, value.SignBits())
			}
			return ok
		}) {
			return n
		}
		n = 1
	}
	if in := ir.AsInstr(v); in != nil && !q.exhausted() && in.Type().Scalar().IsInt() {
		n = min(width, max(1, q.deeper().signBitsOfInstr(in, width)))
		if in.Op() == ir.Phi && in.NumOperands() <= 4 {
			return n // as in opt, the entries have the last word
		}
	}
	if n == width {
		return n
	}
	return max(n, q.Known(v).MinSignBits())
}

// fewestSignBits is the least SignBits of some values, or 1 if there are none.
func (q Query) fewestSignBits(values ...ir.Value) int {
	if len(values) == 0 {
		return 1
	}
	n := widthOf(values[0])
	for i := 0; i < len(values) && n > 1; i++ {
		n = min(n, q.SignBits(values[i]))
	}
	return n
}

func (q Query) signBitsOfInstr(in *ir.Instr, width int) int {
	if in.Op().IsBinary() {
		return q.signBitsOfBinary(in, width)
	}
	switch in.Op() {
	case ir.SExt, ir.Trunc:
		return q.SignBits(in.Operand(0)) + width - widthOf(in.Operand(0))
	case ir.Select:
		return max(clampedSignBits(in), q.fewestSignBits(in.Operand(1), in.Operand(2)))
	case ir.Phi:
		n := width
		if in.NumOperands() <= 4 && q.everyEntry(in, func(entry Query, v ir.Value, _ *ir.Block) bool {
			n = min(n, q.At(entry.Instr).SignBits(v))
			return n > 1
		}) {
			return n
		}
	case ir.Call:
		switch in.Intrinsic() {
		case intrinsic.Abs:
			return q.SignBits(in.Operand(0)) - 1
		case intrinsic.SMin, intrinsic.SMax:
			return clampedSignBits(in)
		case intrinsic.SCmp, intrinsic.UCmp:
			return width - 1
		}
	}
	return q.fewestSignBits(laneSources(in)...)
}

// clampedSignBits recognises a signed minimum and maximum that hold a value between two constants.
func clampedSignBits(v ir.Value) int {
	outer, x, a, _ := MinMax(v)
	inner, _, b, _ := MinMax(x)
	if outer == intrinsic.SMin && inner == intrinsic.SMax || outer == intrinsic.SMax && inner == intrinsic.SMin {
		first, ok1 := ir.AsIntOrSplat(a)
		second, ok2 := ir.AsIntOrSplat(b)
		if ok1 && ok2 {
			return min(first.SignBits(), second.SignBits())
		}
	}
	return 1
}

func (q Query) signBitsOfBinary(in *ir.Instr, width int) int {
	x, y := in.Operand(0), in.Operand(1)
	c, isConstant := ir.AsIntOrSplat(y)
	isBit := func(v ir.Value) bool { return q.Known(v).MaxActiveBits() <= 1 }
	switch in.Op() {
	case ir.SDiv:
		if isConstant && c.IsPositive() {
			return q.SignBits(x) + c.Log2()
		}
	case ir.SRem:
		if isConstant && c.IsPositive() {
			return max(q.SignBits(x), width-c.Dec().ActiveBits())
		}
		return q.SignBits(x)
	case ir.AShr:
		if isConstant {
			return q.SignBits(x) + c.Limit(width)
		}
		return q.SignBits(x)
	case ir.Shl:
		if ext := ir.AsOp(x, ir.ZExt); isConstant && ext != nil && c.Limit(width) >= width-widthOf(ext.Operand(0)) {
			return q.SignBits(ext.Operand(0)) + width - widthOf(ext.Operand(0)) - c.Limit(width)
		} else if isConstant {
			return q.SignBits(x) - c.Limit(width)
		}
	case ir.And, ir.Or, ir.Xor:
		return q.fewestSignBits(y, x)
	case ir.Add, ir.Sub:
		var other ir.Value // of a decrement or a negation
		if in.Op() == ir.Add && ir.IsAllOnes(y) {
			other = x
		} else {
			other = Negated(in)
		}
		switch {
		case other != nil && isBit(other):
			return width
		case other != nil && q.IsNonNegative(other):
			return q.SignBits(other)
		}
		return q.fewestSignBits(y, x) - 1
	case ir.Mul:
		if n := q.SignBits(y); n > 1 {
			return n + q.SignBits(x) - width - 1
		}
	}
	return 1
}

// IsPowerOfTwo reports whether exactly one bit is set or, with orZero, at most one.
func (q Query) IsPowerOfTwo(v ir.Value, orZero bool) bool {
	if c := ir.AsConst(v); c != nil {
		return everyLane(c, func(lane *ir.Const) bool {
			n, ok := ir.AsInt(lane)
			return ok && (n.IsPowerOf2() || orZero && n.IsZero())
		})
	}
	if !v.Type().Scalar().IsInt() {
		return false
	}
	q = q.about(v)
	if orZero && widthOf(v) == 1 || q.isCountedAsPowerOfTwo(v, orZero) {
		return true
	}
	in := ir.AsInstr(v)
	switch {
	case in == nil:
		return false
	case in.Op() == ir.Shl && ir.IsOne(in.Operand(0)):
		return true
	case in.Op() == ir.LShr:
		if c, ok := ir.AsIntOrSplat(in.Operand(0)); ok && c.IsSignedMin() {
			return true
		}
	}
	return !q.exhausted() && q.deeper().keepsPowerOfTwo(in, orZero)
}

// isCountedAsPowerOfTwo looks for a test of ctpop(v).
func (q Query) isCountedAsPowerOfTwo(v ir.Value, orZero bool) (proved bool) {
	q.conditionsOn(v, func(cond ir.Value, isTrue bool) {
		EachTest(cond, isTrue, func(test ir.Value, isTrue bool) {
			c, _ := AsComparison(test, isTrue)
			count := asIntrinsic(c.X, intrinsic.Ctpop)
			if n, ok := ir.AsInt(c.Y); ok && count != nil && count.Operand(0) == v {
				proved = proved || c.Pred == ir.EQ && n.IsOne() || orZero && c.Pred == ir.ULT && n.Limit(3) == 2
			}
		})
	})
	return proved
}

func (q Query) keepsPowerOfTwo(in *ir.Instr, orZero bool) bool {
	is := func(v ir.Value) bool { return q.IsPowerOfTwo(v, orZero) }
	keepsBits := in.Flags()&(ir.NUW|ir.NSW|ir.Exact) != 0
	switch in.Op() {
	case ir.ZExt:
		return is(in.Operand(0))
	case ir.Trunc, ir.Shl, ir.LShr:
		return (orZero || keepsBits) && is(in.Operand(0))
	case ir.UDiv:
		return keepsBits && is(in.Operand(0))
	case ir.Mul:
		return is(in.Operand(1)) && is(in.Operand(0)) && (orZero || keepsBits || q.IsNonZero(in))
	case ir.And:
		x, y := in.Operand(0), in.Operand(1)
		if Negated(x) == y || Negated(y) == x {
			return orZero || q.IsNonZero(x)
		}
		return orZero && (is(y) || is(x))
	case ir.Add:
		mask := ir.AsOp(in.Operand(0), ir.LShr)
		return (orZero || in.Has(ir.NUW)) && mask != nil && ir.IsAllOnes(mask.Operand(0)) && ir.IsOne(in.Operand(1))
	case ir.Select:
		return is(in.Operand(1)) && is(in.Operand(2))
	case ir.Phi:
		return q.isPowerOfTwoRecurrence(in, orZero) ||
			q.everyEntry(in, func(q Query, v ir.Value, _ *ir.Block) bool { return q.IsPowerOfTwo(v, orZero) })
	}
	switch in.Intrinsic() {
	case intrinsic.UMin, intrinsic.UMax, intrinsic.SMin, intrinsic.SMax:
		return is(in.Operand(1)) && is(in.Operand(0))
	case intrinsic.BSwap, intrinsic.BitReverse:
		return is(in.Operand(0))
	case intrinsic.FShl, intrinsic.FShr:
		return in.Operand(0) == in.Operand(1) && is(in.Operand(0))
	case intrinsic.VScale:
		return in.Function() != nil && in.Function().HasAttr(ir.AttrVScaleRange)
	}
	return false
}

func (q Query) isPowerOfTwoRecurrence(phi *ir.Instr, orZero bool) bool {
	step, start, stride, ok := Recurrence(phi)
	if !ok || step.Op() != ir.Mul && step.Operand(0) != ir.Value(phi) || !q.At(entryPoint(phi, start)).IsPowerOfTwo(start, orZero) {
		return false
	}
	q = q.At(step)
	keepsBits := orZero || step.Flags()&(ir.NUW|ir.NSW|ir.Exact) != 0
	first, isConstant := ir.AsIntOrSplat(start)
	positive := isConstant && first.IsPositive()
	switch step.Op() {
	case ir.Mul:
		return keepsBits && q.IsPowerOfTwo(stride, orZero)
	case ir.UDiv:
		return keepsBits && q.IsPowerOfTwo(stride, false)
	case ir.SDiv:
		return keepsBits && positive && q.IsPowerOfTwo(stride, false)
	case ir.AShr:
		return keepsBits && positive
	}
	return keepsBits && step.Op().IsShift()
}

// NoCommonBits reports whether no bit is set in both x and y, so that their sum is their "or".
func (q Query) NoCommonBits(x, y ir.Value) bool {
	q = q.about(x).about(y)
	return q.masksOut(x, y) || q.masksOut(y, x) || q.Known(x).Zero.Or(q.Known(y).Zero).IsAllOnes()
}

// masksOut reports whether x is built so as to lack the bits of y. A value that is mentioned on
// both sides must not be undef, which could differ between them.
func (q Query) masksOut(x, y ir.Value) bool {
	for _, factor := range factorsOf(x) {
		cleared := Not(factor)
		if cleared == nil {
			continue
		}
		for _, other := range factorsOf(y) {
			if (other == cleared || otherOperand(cleared, ir.Or, other) != nil) && q.NotUndef(other) {
				return true
			}
		}
	}
	a, b := ir.AsInstr(x), ir.AsInstr(y)
	if a == nil || b == nil {
		return false
	}
	isExtension := func(in *ir.Instr) bool { return in.Op() == ir.ZExt || in.Op() == ir.SExt }
	if isExtension(a) && isExtension(b) && Not(a.Operand(0)) == b.Operand(0) {
		return q.NotUndef(b.Operand(0))
	}
	// The two halves of a funnel shift: by n one way, and by at least width-n the other.
	if a.Op() == ir.Shl && b.Op() == ir.LShr || a.Op() == ir.LShr && b.Op() == ir.Shl {
		if rest := ir.AsOp(a.Operand(1), ir.Sub); rest != nil && rest.Operand(1) == b.Operand(1) {
			total, ok := ir.AsIntOrSplat(rest.Operand(0))
			width := widthOf(x)
			return ok && bits.Len(uint(width)) <= width && total.UGE(apint.New(width, uint64(width))) && q.NotUndef(b.Operand(1))
		}
	}
	return false
}

// factorsOf lists values that have every bit that v has: itself, and the operands of an "and".
func factorsOf(v ir.Value) [3]ir.Value {
	if and := ir.AsOp(v, ir.And); and != nil {
		return [...]ir.Value{v, and.Operand(0), and.Operand(1)}
	}
	return [...]ir.Value{v, v, v}
}
