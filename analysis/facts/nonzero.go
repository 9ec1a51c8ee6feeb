// Whether a value differs from zero, or from another value.

package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// IsNonZero reports whether an integer is never 0, or a pointer never null.
func (q Query) IsNonZero(v ir.Value) bool {
	if !isIntOrPointer(v) {
		return false
	}
	if g, ok := v.(ir.Global); ok {
		return g.Linkage() != ir.ExternWeakLinkage && g.Type().AddrSpace() == 0 && g.Metadata(ir.MDAbsoluteSymbol) == nil
	}
	if c := ir.AsConst(v); c != nil && c.Kind() != ir.ExprConst {
		return everyLane(c, func(lane *ir.Const) bool { return lane.Kind() == ir.IntConst && !lane.Int().IsZero() })
	}
	q = q.about(v)
	if r, ok := DeclaredRange(v); ok && !r.Contains(apint.Zero(r.Width())) {
		return true
	}
	if v.Type().IsPointer() && IsDeclaredNonNull(v) {
		return true
	}
	if q.exhausted() {
		return false
	}
	if op := ir.AsOperator(v); op != nil && q.deeper().givesNonZero(op) {
		return true
	}
	return q.isTestedNonZero(v) || v.Type().IsPointer() && q.isUsedAsNonNull(v) || q.Known(v).IsNonZero()
}

// IsDeclaredNonNull reports whether the definition of a pointer says that it is not null.
func IsDeclaredNonNull(p ir.Value) bool {
	switch p := p.(type) {
	case *ir.Arg:
		a := p.Attrs()
		hasMemory := a.Has(ir.AttrDereferenceable) || a.Has(ir.AttrByVal) || a.Has(ir.AttrInAlloca) || a.Has(ir.AttrPreallocated)
		return a.Has(ir.AttrNonNull) || hasMemory && !Query{}.nullIsValid(p)
	case *ir.Instr:
		if p.Op() == ir.Alloca {
			return p.Type().AddrSpace() == 0
		}
		if p.IsCall() && p.HasRetAttr(ir.AttrNonNull) || p.Op() == ir.Load && p.Metadata(ir.MDNonNull) != nil {
			return true
		}
	}
	size, orNull := DereferenceableBytes(p)
	return size > 0 && !orNull && !Query{}.nullIsValid(p)
}

func (q Query) isTestedNonZero(v ir.Value) (proved bool) {
	q.Branches = true
	q.conditionsOn(v, func(cond ir.Value, isTrue bool) { proved = proved || excludesZero(v, cond, isTrue) })
	return proved
}

// excludesZero reports whether v is not zero if a condition has this outcome.
func excludesZero(v, cond ir.Value, isTrue bool) (proved bool) {
	eachOrdering(v, cond, isTrue, func(p ir.Predicate, other ir.Value) {
		bound, ok := intOrNull(other)
		proved = proved || p == ir.UGT || ok && !fold.Pred(p).Holds(apint.Zero(bound.Width()), bound)
	})
	return proved
}

// isUsedAsNonNull reports whether a null p would already have been undefined behaviour.
func (q Query) isUsedAsNonNull(p ir.Value) (proved bool) {
	if q.Instr == nil || ir.IsConstant(p) {
		return false
	}
	q.assumedBundles(p, func(ir.Bundle) { proved = true }, "nonnull")
	if proved || !q.nullIsValid(p) && q.assumedNumber(p, "dereferenceable") > 0 {
		return true
	}
	for u, n := p.FirstUse(), 0; u != nil && n < maxUses && q.Dom != nil; u, n = u.Next(), n+1 {
		if user := u.Instr(); user != nil && user.Block() != nil && RejectsNull(user, u.Index()) && q.hasRun(user) {
			return true
		}
	}
	return false
}

// RejectsNull reports whether it is undefined behaviour for a pointer operand to be null.
func RejectsNull(in *ir.Instr, operand int) bool {
	p := in.Operand(operand)
	if !p.Type().IsPointer() {
		return false
	}
	invalid := !in.Function().NullIsValid(p.Type().AddrSpace())
	switch {
	case in.Op() == ir.Load || in.Op() == ir.Store:
		return invalid && in.Address() == p && !in.IsVolatile()
	case in.IsCall() && operand < in.NumArgs():
		return in.HasArgAttr(operand, ir.AttrNonNull) && in.HasArgAttr(operand, ir.AttrNoUndef) ||
			invalid && in.HasArgAttr(operand, ir.AttrDereferenceable)
	}
	return false
}

func (q Query) givesNonZero(op ir.Operator) bool {
	switch op.Op() {
	case ir.GetElementPtr:
		return q.gepIsNonNull(op)
	case ir.ZExt, ir.SExt, ir.Trunc, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.BitCast:
		x := op.Operand(0)
		keepsBits := widthOf(x) <= widthOf(op) || op.Flags()&(ir.NUW|ir.NSW) != 0
		if op.Op() == ir.BitCast {
			keepsBits = widthOf(x) > 0 && widthOf(op)%widthOf(x) == 0
		}
		return keepsBits && q.IsNonZero(x)
	}
	in := ir.AsInstr(op)
	switch {
	case in == nil || in.Op() == ir.Load:
		return false
	case in.Op().IsBinary():
		return q.binaryIsNonZero(in.Op(), in.Flags(), in.Operand(0), in.Operand(1))
	case in.IsCall():
		return q.callIsNonZero(in)
	}
	switch in.Op() {
	case ir.Select:
		arm := func(i int) bool {
			return excludesZero(in.Operand(i), in.Operand(0), i == 1) || q.IsNonZero(in.Operand(i))
		}
		return arm(1) && arm(2)
	case ir.Phi:
		return isNonZeroRecurrence(in) || q.everyEntry(in, func(q Query, v ir.Value, from *ir.Block) bool {
			cond, isTrue := EdgeCondition(from, in.Block())
			return cond != nil && excludesZero(v, cond, isTrue) || q.IsNonZero(v)
		})
	case ir.Freeze:
		return q.IsNonZero(in.Operand(0)) && q.NotPoison(in.Operand(0))
	case ir.ExtractValue:
		if call := OverflowPart(in, 0); call != nil {
			op, _, _ := fold.OverflowOp(call.Intrinsic())
			return q.binaryIsNonZero(op, 0, call.Operand(0), call.Operand(1))
		}
	}
	return all(laneSources(in), func(v ir.Value) bool { return ir.IsPoison(v) || q.IsNonZero(v) })
}

func (q Query) gepIsNonNull(gep ir.Operator) bool {
	if !gep.Flags().Has(ir.NUW) && (!gep.Flags().Has(ir.InBounds) || q.nullIsValid(gep)) {
		return false
	}
	if q.IsNonZero(gep.Operand(0)) {
		return true
	}
	for _, step := range ir.IndexSteps(gep) {
		if step.Offset > 0 || step.Struct == nil && step.Elem.AllocSize() > 0 && q.Below(1).IsNonZero(step.Index) {
			return true
		}
	}
	return false
}

func (q Query) binaryIsNonZero(op ir.Opcode, flags ir.Flags, x, y ir.Value) bool {
	keepsBits := flags&(ir.NUW|ir.NSW|ir.Exact) != 0
	switch op {
	case ir.Sub, ir.Xor:
		return ir.IsZero(x) && q.IsNonZero(y) || q.AreUnequal(x, y)
	case ir.Or:
		return isZeroTestOf(x, y) || isZeroTestOf(y, x) || q.IsNonZero(y) || q.IsNonZero(x)
	case ir.Add:
		return q.sumIsNonZero(flags, x, y)
	case ir.Mul:
		if keepsBits {
			return q.IsNonZero(x) && q.IsNonZero(y)
		}
		kx, ky := q.Known(x), q.Known(y)
		return kx.One.Bit(0) && q.IsNonZero(y) || ky.One.Bit(0) && q.IsNonZero(x) ||
			kx.MaxTrailingZeros()+ky.MaxTrailingZeros() < kx.Width()
	case ir.Shl, ir.LShr, ir.AShr:
		return keepsBits && q.IsNonZero(x) || q.survivesShift(op, x, y)
	case ir.UDiv, ir.SDiv:
		if keepsBits {
			return q.IsNonZero(x)
		}
		return op == ir.UDiv && q.Known(x).UMin().UGE(q.Known(y).UMax())
	}
	return false
}

// isZeroTestOf reports whether v is "x == 0", extended.
func isZeroTestOf(v, x ir.Value) bool {
	ext := ir.AsInstr(v)
	if ext == nil || ext.Op() != ir.ZExt && ext.Op() != ir.SExt {
		return false
	}
	c, ok := AsComparison(ext.Operand(0), true)
	return ok && c.Pred == ir.EQ && c.X == x && ir.IsZero(c.Y)
}

func (q Query) sumIsNonZero(flags ir.Flags, x, y ir.Value) bool {
	if isZeroTestOf(x, y) || isZeroTestOf(y, x) {
		return true
	}
	kx, ky := q.Known(x), q.Known(y)
	switch {
	case flags.Has(ir.NUW), kx.IsNonNegative() && ky.IsNonNegative():
		return q.IsNonZero(y) || q.IsNonZero(x)
	case kx.IsNegative() && ky.IsNegative(): // only the two most negative values add up to 0
		return kx.One.Or(ky.One).PopCount() > 1
	}
	return kx.IsNonNegative() && q.IsPowerOfTwo(y, false) || ky.IsNonNegative() && q.IsPowerOfTwo(x, false)
}

// survivesShift reports whether even the longest shift leaves a set bit.
func (q Query) survivesShift(op ir.Opcode, x, amount ir.Value) bool {
	known := q.Known(x)
	if known.IsUnknown() {
		return false
	}
	width := known.Width()
	longest := q.Known(amount).UMax().Limit(width - 1)
	if op == ir.Shl {
		return !known.One.Shl(longest).IsZero() || known.MinLeadingZeros() >= longest && q.IsNonZero(x)
	}
	return !known.One.LShr(longest).IsZero() || known.MinTrailingZeros() >= longest && q.IsNonZero(x)
}

func isNonZeroRecurrence(phi *ir.Instr) bool {
	step, start, stride, ok := Recurrence(phi)
	first, isConstant := ir.AsIntOrSplat(start)
	if !ok || !isConstant || first.IsZero() {
		return false
	}
	each, isConstant := ir.AsIntOrSplat(stride)
	keepsBits := step.Flags()&(ir.NUW|ir.NSW|ir.Exact) != 0
	switch step.Op() {
	case ir.Add:
		return step.Has(ir.NUW) || step.Has(ir.NSW) && isConstant && first.IsNegative() == each.IsNegative()
	case ir.Mul:
		return keepsBits && isConstant && !each.IsZero()
	}
	return step.Op().IsShift() && keepsBits && step.Operand(0) == ir.Value(phi)
}

func (q Query) callIsNonZero(call *ir.Instr) bool {
	if x := returnedOperand(call); x != nil {
		return q.IsNonZero(x)
	}
	arg := func(i int) bool { return q.IsNonZero(call.Operand(i)) }
	switch call.Intrinsic() {
	case intrinsic.Abs, intrinsic.BitReverse, intrinsic.BSwap, intrinsic.Ctpop, intrinsic.SShlSat, intrinsic.UShlSat,
		intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup, intrinsic.VectorReverse, intrinsic.VectorReduceOr,
		intrinsic.VectorReduceUMax, intrinsic.VectorReduceUMin, intrinsic.VectorReduceSMax, intrinsic.VectorReduceSMin:
		return arg(0)
	case intrinsic.FShl, intrinsic.FShr:
		return call.Operand(0) == call.Operand(1) && arg(0)
	case intrinsic.UMax, intrinsic.UAddSat:
		return q.binaryIsNonZero(ir.Or, 0, call.Operand(0), call.Operand(1))
	case intrinsic.SSubSat, intrinsic.SCmp, intrinsic.UCmp:
		return q.AreUnequal(call.Operand(0), call.Operand(1))
	case intrinsic.SAddSat:
		return q.sumIsNonZero(0, call.Operand(0), call.Operand(1))
	case intrinsic.SMax:
		return q.IsPositive(call.Operand(1)) || q.IsPositive(call.Operand(0)) || arg(1) && arg(0)
	case intrinsic.UMin, intrinsic.SMin:
		return arg(1) && arg(0)
	case intrinsic.Ctlz:
		return q.IsNonNegative(call.Operand(0))
	case intrinsic.Cttz:
		return q.Known(call.Operand(0)).Zero.Bit(0)
	case intrinsic.VScale:
		return true
	}
	return false
}

// AreUnequal reports whether two integers or pointers always differ.
func (q Query) AreUnequal(x, y ir.Value) bool {
	if x == y || x.Type() != y.Type() || !isIntOrPointer(x) || q.exhausted() {
		return false
	}
	q = q.about(x).about(y)
	next := q.deeper()
	if a, b := differingOperands(x, y); a != nil && next.AreUnequal(a, b) {
		return true
	}
	if next.isMovedFrom(x, y) || next.isMovedFrom(y, x) || next.phisAreUnequal(x, y) {
		return true
	}
	if kx := q.Known(x); !kx.IsUnknown() {
		if ky := q.Known(y); kx.Zero.Intersects(ky.One) || kx.One.Intersects(ky.Zero) {
			return true
		}
	}
	return next.armsDifferFrom(x, y) || next.armsDifferFrom(y, x) || q.areTestedUnequal(x, y)
}

func (q Query) areTestedUnequal(x, y ir.Value) (proved bool) {
	if ir.IsConstant(x) {
		x, y = y, x
	}
	q.conditionsOn(x, func(cond ir.Value, isTrue bool) {
		holds, decided := ImpliesCompare(cond, isTrue, ir.NE, x, y)
		proved = proved || decided && holds
	})
	return proved
}

// differingOperands returns a and b if x is f(a) and y is f(b) for an f that maps no two values to one.
func differingOperands(x, y ir.Value) (a, b ir.Value) {
	f, g := ir.AsInstr(x), ir.AsInstr(y)
	if f == nil || g == nil || f.Op() != g.Op() {
		return nil, nil
	}
	shared := f.Flags() & g.Flags()
	switch op := f.Op(); {
	case op == ir.ZExt, op == ir.SExt, op == ir.PtrToInt && widthOf(f) >= widthOf(f.Operand(0)):
		return f.Operand(0), g.Operand(0)
	case op == ir.Add, op == ir.Xor, op == ir.Sub, op == ir.Or && shared != 0:
		if other := otherOperand(g, op, f.Operand(0)); other != nil {
			return f.Operand(1), other
		}
		if op != ir.Sub && f.Operand(1) == g.Operand(0) {
			return f.Operand(0), g.Operand(1)
		}
	case op == ir.Mul:
		if c, ok := ir.AsIntOrSplat(f.Operand(1)); !ok || c.IsZero() || shared == 0 && !c.Bit(0) {
			return nil, nil
		}
	case !op.IsShift() || shared == 0:
		return nil, nil
	}
	if f.Operand(1) == g.Operand(1) {
		return f.Operand(0), g.Operand(0)
	}
	return nil, nil
}

// isMovedFrom reports whether x is y after a change that cannot be nothing.
func (q Query) isMovedFrom(x, y ir.Value) bool {
	if ir.IsZero(y) {
		return q.IsNonZero(x)
	}
	in := ir.AsInstr(x)
	if in == nil {
		return false
	}
	if in.Op() == ir.GetElementPtr && in.Type().IsPointer() {
		base, offset := StripOffsets(x, false)
		otherBase, otherOffset := StripOffsets(y, false)
		return base == otherBase && offset != otherOffset
	}
	if !in.Op().IsBinary() {
		return false
	}
	change := otherOperand(in, in.Op(), y)
	switch op := in.Op(); {
	case change == nil:
	case op == ir.Add, op == ir.Sub, op == ir.Xor, op == ir.Or && in.Has(ir.Disjoint):
		return q.IsNonZero(change)
	case in.Flags()&(ir.NUW|ir.NSW) != 0:
		c, ok := ir.AsIntOrSplat(change)
		return ok && !c.IsZero() && (op == ir.Shl || !c.IsOne()) && q.IsNonZero(y)
	}
	return false
}

func (q Query) phisAreUnequal(x, y ir.Value) bool {
	a, b := ir.AsOp(x, ir.Phi), ir.AsOp(y, ir.Phi)
	if a == nil || b == nil || a.Block() != b.Block() || a.NumOperands() > maxEntries {
		return false
	}
	for v, from := range a.Incoming() {
		if other := b.IncomingFrom(from); other == nil || !q.leaving(from).AreUnequal(v, other) {
			return false
		}
	}
	return true
}

func (q Query) armsDifferFrom(x, y ir.Value) bool {
	sel := ir.AsOp(x, ir.Select)
	if sel == nil {
		return false
	}
	ifTrue, ifFalse := y, y
	if other := ir.AsOp(y, ir.Select); other != nil && other.Operand(0) == sel.Operand(0) {
		ifTrue, ifFalse = other.Operand(1), other.Operand(2)
	}
	return q.AreUnequal(sel.Operand(1), ifTrue) && q.AreUnequal(sel.Operand(2), ifFalse)
}
