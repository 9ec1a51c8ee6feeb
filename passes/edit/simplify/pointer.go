// Addresses: getelementptr, casts, differences, comparisons, and loads of constants.

package simplify

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/rules"
)

func (s simplifier) gep(elemType *ir.Type, flags ir.Flags, operands []ir.Value) Result {
	base, indices := operands[0], operands[1:]
	t := base.Type()
	for _, index := range indices {
		if index.Type().IsVector() && !t.IsVector() {
			t = index.Type().WithScalar(t)
		}
	}
	isNotZero := func(v ir.Value) bool { return !s.isAll(v, ir.IsZero) || ir.IsUndefOrPoison(v) }
	switch {
	case t == base.Type() && !slices.ContainsFunc(indices, isNotZero):
		return by(base, "gep-adds-nothing", "Every index is zero, so the address stays where it is.")
	case slices.ContainsFunc(operands, ir.IsPoison):
		return poisoned(t)
	case s.isUndef(base):
		return by(ir.Undef(t), "gep-of-undef", "An undef address can be chosen to give any other.")
	case t == base.Type() && len(indices) == 1 && elemType.IsSized() && !elemType.IsScalable():
		if elemType.AllocSize() == 0 {
			return by(base, "gep-of-empty-type", "The elements have no size, so the address stays where it is.")
		}
		if target := distanceTarget(base, indices[0], elemType.AllocSize()); target != nil {
			return by(target, "gep-by-distance", "The index is the distance to another pointer into the same object.")
		}
	}
	if c := constants(operands...); c != nil {
		return folded(fold.GEP(elemType, flags, c...))
	}
	return Result{}
}

// distanceTarget returns p if the index is exactly "(p - base) / size".
func distanceTarget(base, index ir.Value, size uint64) ir.Value {
	if index.Type() != base.Type().IntPtrType() || index.Type() != base.Type().IndexType() {
		return nil
	}
	if scaled := ir.AsInstr(index); size > 1 {
		if scaled == nil || !scaled.Has(ir.Exact) {
			return nil
		}
		n, ok := ir.AsIntOrSplat(scaled.Operand(1))
		if !ok || !(scaled.Op() == ir.SDiv && n.IsUint64() && n.Uint64() == size || scaled.Op() == ir.AShr && 1<<n.Limit(64) == size) {
			return nil
		}
		index = scaled.Operand(0)
	}
	distance := ir.AsOp(index, ir.Sub)
	if distance == nil || addressOf(distance.Operand(1)) != base {
		return nil
	}
	if p := addressOf(distance.Operand(0)); p != nil && p.Type() == base.Type() && facts.UnderlyingObject(p) == facts.UnderlyingObject(base) {
		return p
	}
	return nil
}

// addressOf returns the pointer whose address an integer is, or nil.
func addressOf(v ir.Value) ir.Value {
	if cast := ir.AsOperator(v); cast != nil && (cast.Op() == ir.PtrToInt || cast.Op() == ir.PtrToAddr) {
		return cast.Operand(0)
	}
	return nil
}

func pointerDifference(x, y ir.Value) Result {
	p, q := addressOf(x), addressOf(y)
	if p == nil || q == nil || p.Type() != q.Type() {
		return Result{}
	}
	// Offsets wrap at the width of an index, which a wider difference would show.
	mustNotWrap := x.Type().Bits() > p.Type().IndexType().Bits()
	p, left := facts.StripOffsets(p, mustNotWrap)
	q, right := facts.StripOffsets(q, mustNotWrap)
	if p != q || x.Type().Bits() > 64 && (left-right < 0) != (left < right) {
		return Result{}
	}
	return by(ir.ConstInt(x.Type(), left-right), "pointer-difference", "Both pointers are at constant offsets from the same one.")
}

func (s simplifier) cast(op ir.Opcode, flags ir.Flags, x ir.Value, to *ir.Type) Result {
	if c := constants(x); c != nil {
		if (op == ir.FPExt || op == ir.FPTrunc) && s.mayReadAsZero(x) {
			return Result{}
		}
		return folded(fold.Cast(op, c[0], to))
	}
	if op == ir.BitCast && x.Type() == to {
		return by(x, "cast-to-same-type", "The value has this type already.")
	}
	inner := ir.AsInstr(x)
	if inner == nil {
		return Result{}
	}
	if inner.Op().IsCast() && inner.Operand(0).Type() == to && undoes(op, inner.Op(), to, x.Type()) {
		return by(inner.Operand(0), "cast-round-trip", "The first cast lost nothing, so the second restores the value.")
	}
	if (op == ir.PtrToInt || op == ir.PtrToAddr) && inner.Op() == ir.GetElementPtr && inner.NumOperands() == 2 && to == x.Type().IndexType() {
		distance := ir.AsOp(inner.Operand(1), ir.Sub)
		isBytes := inner.ElemType() == to.Context().Int(8) && (op == ir.PtrToAddr || to == x.Type().IntPtrType())
		if isBytes && distance != nil && distance.Type() == to && addressOf(distance.Operand(1)) == inner.Operand(0) {
			return by(distance.Operand(0), "address-of-distance", "The pointer was moved by its distance from this address.")
		}
	}
	return s.lookUp(rules.Operation{Op: op, Flags: flags, Type: to, Operands: [3]ir.Value{x}})
}

// undoes reports whether one cast takes back another, which went from the outer type to the middle one.
func undoes(second, first ir.Opcode, outer, middle *ir.Type) bool {
	switch {
	case first == ir.IntToPtr && second == ir.PtrToInt:
		return outer.Bits() <= middle.IntPtrType().Bits()
	case first == ir.IntToPtr && second == ir.PtrToAddr:
		return outer.Bits() <= middle.IndexType().Bits()
	case first == ir.PtrToInt && second == ir.IntToPtr:
		return middle.Bits() >= outer.IntPtrType().Bits()
	}
	return first == second && (first == ir.BitCast || first == ir.AddrSpaceCast)
}

func (simplifier) comparePointers(p ir.Predicate, x, y ir.Value) Result {
	if !x.Type().Scalar().IsPointer() || p.IsSigned() {
		return Result{}
	}
	a, left := facts.StripOffsets(x, !p.IsEquality())
	b, right := facts.StripOffsets(y, !p.IsEquality())
	width := x.Type().IndexType().Bits()
	offsets := [2]apint.Int{apint.NewSigned(width, left), apint.NewSigned(width, right)}
	switch {
	case a == b:
		// Within one object addresses do not wrap, but an offset from the base may be negative.
		holds := fold.Pred(p.Signed()).Holds(offsets[0], offsets[1])
		return answer(x, holds, "compare-offsets-from-one-base", "Both pointers are at constant offsets from the same one.")
	case !p.IsEquality() || x.Type().IsVector():
	case areApart(a, b, offsets[0].Sub(offsets[1])):
		return answer(x, p == ir.NE, "compare-distinct-objects", "The pointers are into two variables that do not overlap.")
	case isHeapAgainstStatic(x, y) || isHeapAgainstStatic(y, x):
		return answer(x, p == ir.NE, "compare-heap-with-variable", "Newly allocated memory never overlaps a variable.")
	}
	return Result{}
}

func isOnStack(v ir.Value) bool {
	arg, isArg := v.(*ir.Arg)
	return isArg && arg.Attrs().Has(ir.AttrByVal) || ir.AsOp(v, ir.Alloca) != nil
}

// areApart reports whether a + distance cannot be b, because then b would start inside a, or a inside b.
func areApart(a, b ir.Value, distance apint.Int) bool {
	isVariable := func(v ir.Value) bool { _, isGlobal := v.(*ir.GlobalVar); return isGlobal || isOnStack(v) }
	if !(isOnStack(a) && isVariable(b) || isOnStack(b) && isVariable(a)) {
		return false
	}
	if distance.IsNegative() {
		a, b, distance = b, a, distance.Neg()
	}
	size, known := libcall.ObjectSize(a, libcall.Min)
	otherSize, otherKnown := libcall.ObjectSize(b, libcall.Min)
	return known && otherKnown && otherSize > 0 && distance.IsUint64() && distance.Uint64() < size
}

// isHeapAgainstStatic leaves out the variables that may themselves come from the allocator: those of
// another library or thread, and allocas of no fixed size.
func isHeapAgainstStatic(heap, static ir.Value) bool {
	heap, _ = facts.StripOffsets(heap, true)
	static, _ = facts.StripOffsets(static, true)
	if !alias.IsNoAliasCall(heap) {
		return false
	}
	if g, ok := static.(*ir.GlobalVar); ok {
		return g.Props().IsImplicitlyDSOLocal() && g.Props().ThreadLocal == ir.NotThreadLocal && !g.IsDeclaration()
	}
	in := ir.AsInstr(static)
	return isOnStack(static) && (in == nil || in.IsStaticAlloca())
}

func (simplifier) load(load *ir.Instr, address ir.Value) Result {
	g, ok := facts.UnderlyingObject(address).(*ir.GlobalVar)
	if !ok || load.Has(ir.Volatile) || !g.IsReadOnly() || !g.HasDefinitiveInitializer() {
		return Result{}
	}
	content := fold.LoadUniform(load.Type(), g.Initializer())
	for offset := int64(0); content == nil; {
		base, step := facts.StripOffsets(address, false)
		if offset += step; base == g {
			content = fold.LoadAt(load.Type(), g.Initializer(), offset)
			break
		}
		call := ir.AsOp(base, ir.Call)
		if call == nil || call.Intrinsic() != intrinsic.LaunderInvariantGroup && call.Intrinsic() != intrinsic.StripInvariantGroup {
			break
		}
		address = call.Operand(0)
	}
	return by(content, "load-of-constant", "The load reads a constant, whose content is known.")
}
