// Known bits: each operation's transfer function, applied to what is known of its operands.

package facts

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Known returns the bits of an integer or a pointer that are certainly clear or set.
func (q Query) Known(v ir.Value) apint.Known {
	if c := ir.AsConst(v); c != nil && c.Kind() == ir.IntConst {
		return apint.KnownConstant(c.Int())
	} else if c != nil && c.Kind() != ir.ExprConst {
		return knownOfConstant(c, widthOf(c))
	}
	q = q.about(v)
	t := bitsWithoutBranches
	if q.Branches {
		t = bitsWithBranches
	}
	if a := q.recalled(t, v); a != nil {
		return a.bits
	}
	return q.computeKnown(v)
}

func (q Query) computeKnown(v ir.Value) apint.Known {
	t, exhausted := v.Type(), q.exhausted()
	width := widthOfType(t)
	var known apint.Known
	if op := ir.AsOperator(v); op != nil && !exhausted && (t.Scalar().IsInt() || t.Scalar().IsPointer()) {
		known = q.deeper().knownOfOperator(op, width)
	} else {
		known = apint.Unknown(width)
	}
	if in := ir.AsInstr(v); in == nil || mayDeclareRange(in) {
		if r, ok := DeclaredRange(v); ok {
			known = known.Both(r.Known())
		}
	}
	if exhausted {
		return withoutConflict(known)
	}
	if t.IsPointer() {
		known = withLowZeros(known, bits.TrailingZeros64(max(declaredAlignment(v), q.assumedNumber(v, "align"))))
	}
	q.conditionsOn(v, func(cond ir.Value, isTrue bool) { known = known.Both(knownIf(v, cond, isTrue, maxDepth)) })
	return withoutConflict(known)
}

// MaskedIsZero reports whether none of the bits in a mask can be set in v.
func (q Query) MaskedIsZero(v ir.Value, mask apint.Int) bool { return mask.IsSubsetOf(q.Known(v).Zero) }

// IsNonNegative reports whether the sign bit is certainly clear.
func (q Query) IsNonNegative(v ir.Value) bool { return q.Known(v).IsNonNegative() }

// IsNegative reports whether the sign bit is certainly set.
func (q Query) IsNegative(v ir.Value) bool { return q.Known(v).IsNegative() }

// IsPositive reports whether the signed value is certainly above zero.
func (q Query) IsPositive(v ir.Value) bool {
	known := q.Known(v)
	return known.IsNonNegative() && (known.IsNonZero() || q.IsNonZero(v))
}

// noWrapOf returns the nuw and nsw among some flags, in the form that ranges and known bits take.
func noWrapOf(flags ir.Flags) (promises apint.NoWrap) {
	if flags.Has(ir.NUW) {
		promises |= apint.NUW
	}
	if flags.Has(ir.NSW) {
		promises |= apint.NSW
	}
	return promises
}

// withoutConflict forgets a contradiction, which can only come from poison or dead code.
func withoutConflict(k apint.Known) apint.Known {
	if k.HasConflict() {
		return apint.Unknown(k.Width())
	}
	return k
}

func withLowZeros(k apint.Known, n int) apint.Known {
	k.Zero = k.Zero.Or(apint.LowBits(k.Width(), min(n, k.Width())))
	return k
}

func withSign(k apint.Known, negative bool) apint.Known {
	if negative {
		k.One = k.One.SetBit(k.Width() - 1)
	} else {
		k.Zero = k.Zero.SetBit(k.Width() - 1)
	}
	return k
}

// noValue describes the empty set, which is where a merge starts.
func noValue(width int) apint.Known {
	return apint.Known{Zero: apint.AllOnes(width), One: apint.AllOnes(width)}
}

// intOrNull returns the value of an integer constant, or zero for a null pointer.
func intOrNull(v ir.Value) (apint.Int, bool) {
	if ir.IsZero(v) && isIntOrPointer(v) {
		return apint.Zero(widthOf(v)), true
	}
	return ir.AsIntOrSplat(v)
}

func knownOfConstant(c *ir.Const, width int) apint.Known {
	known := noValue(width)
	if everyLane(c, func(lane *ir.Const) bool {
		n, ok := intOrNull(lane)
		if ok {
			known = known.Either(apint.KnownConstant(n))
		}
		return ok
	}) {
		return withoutConflict(known)
	}
	return apint.Unknown(width)
}

func (q Query) knownOfOperator(op ir.Operator, width int) apint.Known {
	switch code := op.Op(); {
	case code == ir.Load:
	case code.IsBinary():
		return q.knownOfBinary(op, code)
	case code.IsCast():
		return q.knownOfCast(op, width)
	case code == ir.GetElementPtr:
		return q.knownOfGEP(op, width)
	case ir.AsInstr(op) != nil:
		return q.knownOfInstr(ir.AsInstr(op), width)
	}
	return apint.Unknown(width)
}

// KnownOfBinary applies an integer operator to what is known of its operands.
func KnownOfBinary(op ir.Opcode, flags ir.Flags, x, y apint.Known) apint.Known {
	promises, exact := noWrapOf(flags), flags.Has(ir.Exact)
	switch op {
	case ir.Add:
		return x.Add(y, promises)
	case ir.Sub:
		return x.Sub(y, promises)
	case ir.Mul:
		return x.Mul(y, promises)
	case ir.UDiv:
		return x.UDiv(y, exact)
	case ir.SDiv:
		return x.SDiv(y, exact)
	case ir.URem:
		return x.URem(y)
	case ir.SRem:
		return x.SRem(y)
	case ir.Shl:
		return x.Shl(y, promises)
	case ir.LShr:
		return x.LShr(y, exact)
	case ir.AShr:
		return x.AShr(y, exact)
	case ir.And:
		return x.And(y)
	case ir.Or:
		return x.Or(y)
	}
	return x.Xor(y)
}

func (q Query) knownOfBinary(op ir.Operator, code ir.Opcode) apint.Known {
	x, y, flags := op.Operand(0), op.Operand(1), op.Flags()
	kx, ky := q.Known(x), q.Known(y)
	known := KnownOfBinary(code, flags, kx, ky)
	switch code {
	case ir.Mul:
		if x == y && flags.Has(ir.NSW) {
			known = withSign(known, false)
		}
		if x == y && known.Width() > 1 && q.NotUndef(x) {
			known.Zero = known.Zero.SetBit(1) // a square is 0 or 1 modulo 4
		}
	case ir.Sub:
		if flags.Has(ir.NSW) && !known.IsNonNegative() {
			if holds, decided := q.CompareImpliedByBranch(ir.SGE, x, y); decided && holds {
				known = withSign(known, false)
			}
		}
	case ir.And, ir.Or, ir.Xor:
		if isSumOrDifference(x) || isSumOrDifference(y) {
			known = known.Both(q.knownOfBitTrick(code, x, y, kx)).Both(q.knownOfBitTrick(code, y, x, ky))
		}
	}
	return known
}

func isSumOrDifference(v ir.Value) bool {
	return ir.AsOp(v, ir.Add) != nil || ir.AsOp(v, ir.Sub) != nil
}

// knownOfBitTrick describes "x op y" where y is an addition or a subtraction of x.
func (q Query) knownOfBitTrick(op ir.Opcode, x, y ir.Value, kx apint.Known) apint.Known {
	width := kx.Width()
	known := apint.Unknown(width)
	aboveLowestOne := apint.HighBits(width, max(0, width-kx.MaxTrailingZeros()-1))
	if op == ir.And && Negated(y) == x {
		known.Zero = aboveLowestOne
	}
	addend := otherOperand(y, ir.Add, x)
	if addend == nil {
		addend = otherOperand(y, ir.Sub, x)
	} else if op == ir.Xor && ir.IsAllOnes(addend) {
		known.Zero, known.One = aboveLowestOne, apint.LowBits(width, min(width, kx.MinTrailingZeros()+1))
	}
	if addend != nil && q.Known(addend).One.Bit(0) { // one of x and y is odd, and the other even
		if op == ir.And {
			known.Zero = known.Zero.SetBit(0)
		} else {
			known.One = known.One.SetBit(0)
		}
	}
	return known
}

func (q Query) knownOfCast(op ir.Operator, width int) apint.Known {
	x := op.Operand(0)
	switch op.Op() {
	case ir.Trunc, ir.ZExt, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr:
		known := q.Known(x)
		if op.Flags().Has(ir.NonNeg) && !known.IsNegative() {
			known = withSign(known, false)
		}
		return known.ZExt(width)
	case ir.SExt:
		return q.Known(x).SExt(width)
	case ir.BitCast:
		if isIntOrPointer(x) && widthOf(x) == width {
			return q.Known(x)
		}
		if t := x.Type().Scalar(); t.IsFloat() && t.Bits() == width && t.Format().IsIEEE() {
			return q.knownOfFloat(x, width)
		}
	}
	return apint.Unknown(width)
}

func (q Query) knownOfFloat(x ir.Value, width int) apint.Known {
	known := apint.Unknown(width)
	switch classes := q.FloatClasses(x); {
	case classes&^apfloat.AnyPositive == 0 || asIntrinsic(x, intrinsic.FAbs) != nil:
		return withSign(known, false)
	case classes&^apfloat.AnyNegative == 0:
		return withSign(known, true)
	}
	return known
}

func (q Query) knownOfGEP(gep ir.Operator, width int) apint.Known {
	known := q.Known(gep.Operand(0))
	if known.IsUnknown() || gep.Type().IndexType().Bits() != width {
		return apint.Unknown(width)
	}
	for _, step := range ir.IndexSteps(gep) {
		offset := apint.KnownConstant(apint.New(width, step.Offset))
		switch {
		case step.Elem.IsScalable():
			return apint.Unknown(width)
		case step.Struct == nil:
			offset = q.Known(step.Index).SExt(width).Mul(apint.KnownConstant(apint.New(width, step.Elem.AllocSize())), 0)
		}
		known = known.Add(offset, 0)
	}
	return known
}

func (q Query) knownOfInstr(in *ir.Instr, width int) apint.Known {
	switch in.Op() {
	case ir.Select:
		return q.knownOfArm(in, 1).Either(q.knownOfArm(in, 2))
	case ir.Phi:
		return q.knownOfPhi(in, width)
	case ir.Freeze:
		if q.NotPoison(in.Operand(0)) {
			return q.Known(in.Operand(0))
		}
	case ir.ExtractValue:
		if call := OverflowPart(in, 0); call != nil {
			op, _, _ := fold.OverflowOp(call.Intrinsic())
			return KnownOfBinary(op, 0, q.Known(call.Operand(0)), q.Known(call.Operand(1)))
		}
	case ir.Call, ir.Invoke:
		if x := returnedOperand(in); x != nil {
			return q.Known(x)
		}
		return q.knownOfIntrinsic(in, width)
	}
	known := noValue(width)
	for _, source := range laneSources(in) {
		if !ir.IsPoison(source) {
			known = known.Either(q.Known(source))
		}
	}
	return withoutConflict(known)
}

// knownOfArm describes an arm of a select at the times when it is chosen.
func (q Query) knownOfArm(sel *ir.Instr, arm int) apint.Known {
	v := sel.Operand(arm)
	known := q.Known(v)
	if ir.IsConstant(v) {
		return known
	}
	// An undef could pass the test as one value and be chosen as another.
	if sharper := known.Both(knownIf(v, sel.Operand(0), arm == 1, q.levelsFor(sel.Operand(0)))); sharper != known && !sharper.HasConflict() && q.NotUndef(v) {
		return sharper
	}
	return known
}

func (q Query) knownOfPhi(phi *ir.Instr, width int) apint.Known {
	if known := q.knownOfRecurrence(phi, width); !known.IsUnknown() || q.exhausted() {
		return known
	}
	known := noValue(width)
	if q.everyEntry(phi, func(q Query, v ir.Value, from *ir.Block) bool {
		v, from, to := freshValue(phi, v, from)
		q = q.At(from.Terminator())
		entry := q.Known(v)
		if cond, isTrue := EdgeCondition(from, to); cond != nil {
			entry = entry.Both(knownIf(v, cond, isTrue, q.levelsFor(cond)))
		}
		known = known.Either(entry)
		return !known.IsUnknown()
	}) {
		return withoutConflict(known)
	}
	return apint.Unknown(width)
}

// freshValue looks through an entry of a phi that chooses between the phi itself and one other value.
// It returns that value, or else the entry, and the edge on which it arrives.
func freshValue(phi *ir.Instr, entry ir.Value, pred *ir.Block) (v ir.Value, from, to *ir.Block) {
	for i := range 2 {
		if choice := ir.AsOp(entry, ir.Select); choice != nil && choice.Operand(1+i) == ir.Value(phi) {
			return choice.Operand(2 - i), pred, phi.Block()
		}
		if inner := ir.AsOp(entry, ir.Phi); inner != nil && inner.NumOperands() == 2 && inner.Operand(i) == ir.Value(phi) {
			return inner.Operand(1 - i), inner.IncomingBlock(1 - i), inner.Block()
		}
	}
	return entry, pred, phi.Block()
}

// knownOfRecurrence finds the bits of a start value that no number of steps can change.
func (q Query) knownOfRecurrence(phi *ir.Instr, width int) apint.Known {
	known := apint.Unknown(width)
	step, start, stride, ok := Recurrence(phi)
	if !ok {
		return known
	}
	first := q.At(entryPoint(phi, start)).Known(start)
	phiOnLeft := step.Operand(0) == ir.Value(phi)
	switch op := step.Op(); {
	case op == ir.Shl && phiOnLeft:
		return withLowZeros(known, first.MinTrailingZeros())
	case op == ir.AShr && phiOnLeft:
		known.One = apint.HighBits(width, first.MinLeadingOnes())
		fallthrough
	case (op == ir.LShr || op == ir.UDiv) && phiOnLeft, op == ir.URem && phiOnLeft:
		known.Zero = apint.HighBits(width, first.MinLeadingZeros())
	case first.IsUnknown():
	case op == ir.Add, op == ir.Sub, op == ir.Mul, op == ir.And, op == ir.Or:
		each := q.At(entryPoint(phi, step)).Known(stride)
		known = withLowZeros(known, min(first.MinTrailingZeros(), each.MinTrailingZeros()))
		if !step.Has(ir.NSW) || op == ir.Sub && !phiOnLeft {
			break
		}
		rises, falls := each.IsNonNegative(), each.IsNegative()
		if op == ir.Sub {
			rises, falls = falls, rises
		}
		if first.IsNonNegative() && rises || first.IsNegative() && falls && op != ir.Mul {
			known = withSign(known, first.IsNegative())
		}
	}
	return known
}

// entryPoint is the terminator at which a phi of two entries reads one of them.
func entryPoint(phi *ir.Instr, v ir.Value) *ir.Instr {
	if phi.Operand(0) == v {
		return phi.IncomingBlock(0).Terminator()
	}
	return phi.IncomingBlock(1).Terminator()
}

func (q Query) knownOfIntrinsic(call *ir.Instr, width int) apint.Known {
	arg := func(i int) apint.Known { return q.Known(call.Operand(i)) }
	switch id := call.Intrinsic(); id {
	case intrinsic.Abs:
		return arg(0).Abs(ir.IsOne(call.Operand(1)))
	case intrinsic.BitReverse:
		return arg(0).BitReverse()
	case intrinsic.BSwap:
		return arg(0).ByteSwap()
	case intrinsic.Ctlz:
		return arg(0).LeadingZeros(ir.IsOne(call.Operand(1)))
	case intrinsic.Cttz:
		return arg(0).TrailingZeros(ir.IsOne(call.Operand(1)))
	case intrinsic.Ctpop:
		return arg(0).PopCount()
	case intrinsic.UAddSat:
		return arg(0).UAddSat(arg(1))
	case intrinsic.USubSat:
		return arg(0).USubSat(arg(1))
	case intrinsic.SAddSat:
		return arg(0).SAddSat(arg(1))
	case intrinsic.SSubSat:
		return arg(0).SSubSat(arg(1))
	case intrinsic.UMin:
		return arg(0).UMinWith(arg(1))
	case intrinsic.UMax:
		return arg(0).UMaxWith(arg(1))
	case intrinsic.SMin:
		return arg(0).SMinWith(arg(1))
	case intrinsic.SMax:
		return arg(0).SMaxWith(arg(1))
	case intrinsic.FShl, intrinsic.FShr:
		if left, ok := FunnelAmount(call); ok {
			high, low := arg(0), arg(1)
			return apint.Known{Zero: high.Zero.Shl(left).Or(low.Zero.LShr(width - left)), One: high.One.Shl(left).Or(low.One.LShr(width - left))}
		}
	case intrinsic.PtrMask:
		if mask := arg(1); mask.Width() == width {
			return arg(0).And(mask)
		}
	case intrinsic.VectorReverse, intrinsic.VectorReduceAnd, intrinsic.VectorReduceOr, intrinsic.VectorReduceUMax,
		intrinsic.VectorReduceUMin, intrinsic.VectorReduceSMax, intrinsic.VectorReduceSMin:
		return arg(0)
	case intrinsic.VScale:
		return vscaleRange(call).Known()
	}
	return apint.Unknown(width)
}

// FunnelAmount is how far llvm.fshl or fshr moves its first argument to the left, from 0 to its
// width, if that is a constant.
func FunnelAmount(call *ir.Instr) (int, bool) {
	amount, ok := ir.AsIntOrSplat(call.Operand(2))
	if !ok {
		return 0, false
	}
	width := amount.Width()
	n := amount.URem(apint.New(width, uint64(width))).Limit(width)
	if call.Intrinsic() == intrinsic.FShr {
		n = width - n
	}
	return n, true
}
