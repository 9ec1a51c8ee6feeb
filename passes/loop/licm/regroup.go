package licm

// An expression that mixes invariants with a changing value can often be regrouped, so that the
// invariants meet first, before the loop.

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func (m *mover) regroup(in *ir.Instr) {
	var regrouped *ir.Instr
	switch op := in.Op(); {
	case op == ir.GetElementPtr:
		regrouped = m.swapOffsets(in)
	case op == ir.ICmp:
		regrouped = m.moveAcrossCompare(in)
	case op == ir.FDiv && in.Has(ir.AllowReciprocal) && m.loop.IsInvariant(in.Operand(1)):
		one := edit.Before(in).Cast(ir.UIToFP, ir.ConstBool(ir.CompareType(in.Type()), true), in.Type(), "")
		regrouped = ir.NewBinary(ir.FMul, in.Operand(0), m.beforeLoop().Binary(ir.FDiv, in.Flags(), one, in.Operand(1), "")).AddFlags(in.Flags())
	case in.Type().IsBool():
		regrouped = m.mergeBounds(in)
	}
	if (in.Op() == ir.Mul || in.Op() == ir.FMul) && in.IsAssociative() {
		if m.spreadFactor(in); in.IsErased() {
			return
		}
	}
	if regrouped == nil && in.IsAssociative() {
		regrouped = m.reassociate(in)
	}
	if regrouped == nil {
		return
	}
	m.cx.Did(in, "%v is regrouped, so that its invariant part is computed before the loop", in)
	operands := in.OperandValues()
	in.ReplaceWithNew(regrouped)
	for _, operand := range operands {
		edit.EraseIfDead(operand)
	}
}

func (m *mover) beforeLoop() edit.Builder { return edit.Before(m.preheader.Last()) }

// split sorts the two operands of an instruction of the loop, if just one is invariant.
func (m *mover) split(in *ir.Instr) (varying *ir.Instr, invariant ir.Value, swapped bool) {
	x, y := in.Operand(0), in.Operand(1)
	if swapped = m.loop.IsInvariant(x); swapped {
		x, y = y, x
	}
	if m.loop.IsInvariant(x) || !m.loop.IsInvariant(y) {
		return nil, nil, false
	}
	return x.(*ir.Instr), y, swapped
}

// reassociate turns (x op a) op b into x op (a op b).
func (m *mover) reassociate(outer *ir.Instr) *ir.Instr {
	inner, b, _ := m.split(outer)
	if inner == nil || inner.Op() != outer.Op() || !inner.IsAssociative() {
		return nil
	}
	// If the inner one stays, the loop is no shorter, but its chain is: that pays where operations are slow.
	if !inner.HasOneUse() && (inner.Type().IsInt() || inner.NumUses() > 2) {
		return nil
	}
	x, a, _ := m.split(inner)
	if x == nil {
		return nil
	}
	flags := inner.Flags() & outer.Flags()
	if outer.Op() == ir.Mul || !flags.Has(ir.NUW) {
		flags &^= ir.NUW | ir.NSW // a op b alone may overflow
	}
	both := m.beforeLoop().Binary(outer.Op(), flags, a, b, "invariant.op")
	return ir.NewBinary(outer.Op(), x, both).AddFlags(flags).Named(outer.Name() + ".reass")
}

// swapOffsets turns (base + varying) + invariant into (base + invariant) + varying.
func (m *mover) swapOffsets(outer *ir.Instr) *ir.Instr {
	inner := ir.AsOp(outer.Operand(0), ir.GetElementPtr)
	if inner == nil || !inner.HasOneUse() || m.loop.IsInvariant(inner) || !m.loop.IsInvariant(inner.Operand(0)) ||
		m.hasInvariantOperands(inner) || !outer.Type().IsPointer() {
		return nil
	}
	fixed, varying := outer.OperandValues()[1:], inner.OperandValues()[1:]
	isConstant := true // such an offset costs nothing where it is
	for _, index := range fixed {
		if isConstant = isConstant && ir.IsConstant(index); !m.loop.IsInvariant(index) {
			return nil
		}
	}
	if isConstant {
		return nil
	}
	var flags ir.Flags
	if inner.Has(ir.InBounds) && outer.Has(ir.InBounds) {
		flags = ir.InBounds
	}
	for _, index := range append(outer.OperandValues()[1:], varying...) {
		if !(facts.Query{Dom: m.Tree}).At(outer).IsNonNegative(index) {
			flags = 0 // the new address in between may be out of bounds
		}
	}
	base := m.beforeLoop().Add(ir.NewGEP(outer.ElemType(), inner.Operand(0), fixed...).AddFlags(flags), "invariant.gep")
	return ir.NewGEP(inner.ElemType(), base, varying...).AddFlags(flags).Named("gep")
}

// moveAcrossCompare turns x + a < b into x < b - a, and likewise for a subtraction, if nothing overflows.
func (m *mover) moveAcrossCompare(test *ir.Instr) *ir.Instr {
	p := test.Predicate()
	sum, b, swapped := m.split(test)
	if sum == nil || p.IsEquality() || sum.Op() != ir.Add && sum.Op() != ir.Sub || !sum.HasOneUse() {
		return nil
	}
	if swapped {
		p = p.Swapped()
	}
	promise := map[bool]ir.Flags{true: ir.NSW, false: ir.NUW}[p.IsSigned()]
	x, a, isSubtracted := m.split(sum)
	if x == nil || !sum.Has(promise) {
		return nil
	}
	op := ir.Sub
	if sum.Op() == ir.Sub && isSubtracted {
		a, b, p = b, a, p.Swapped()
	} else if sum.Op() == ir.Sub {
		op, a, b = ir.Add, b, a
	}
	if (facts.Query{Dom: m.Tree}).At(m.preheader.Last()).Overflow(op, p.IsSigned(), b, a) != apint.NeverOverflows {
		return nil
	}
	return ir.NewCompare(p, x, m.beforeLoop().Binary(op, promise, b, a, "invariant.op"))
}

// mergeBounds turns x < a && x < b into x < min(a, b), and likewise for || and the other orders.
func (m *mover) mergeBounds(in *ir.Instr) *ir.Instr {
	first, second, isAnd := facts.LogicalAnd(in)
	if !isAnd {
		var isOr bool
		if first, second, isOr = facts.LogicalOr(in); !isOr {
			return nil
		}
	}
	x, p, a := m.bound(first)
	y, q, b := m.bound(second)
	if x != nil && x == y && p != q && p.Signed() == q.Signed() {
		if p.IsUnsigned() && first.(*ir.Instr).Has(ir.SameSign) || q.IsUnsigned() && second.(*ir.Instr).Has(ir.SameSign) {
			p, q = p.Signed(), q.Signed()
		}
	}
	if x == nil || x != y || p != q {
		return nil
	}
	ids := [2]intrinsic.ID{intrinsic.UMin, intrinsic.UMax}
	if p.IsSigned() {
		ids = [2]intrinsic.ID{intrinsic.SMin, intrinsic.SMax}
	}
	if p.IsLess() != isAnd {
		ids[0] = ids[1]
	}
	if in.Op() == ir.Select { // b counted only when the first test let it
		b = m.beforeLoop().Value(ir.NewUnary(ir.Freeze, b), b.Name()+".fr")
	}
	return ir.NewCompare(p, x, m.beforeLoop().Intrinsic(ids[0], []*ir.Type{a.Type()}, []ir.Value{a, b}, "invariant.bound"))
}

// bound reads a comparison, used once, of a changing integer with an invariant one.
func (m *mover) bound(v ir.Value) (x *ir.Instr, p ir.Predicate, limit ir.Value) {
	test := ir.AsOp(v, ir.ICmp)
	if test == nil || !test.HasOneUse() || test.Predicate().IsEquality() || !test.Operand(0).Type().IsInt() {
		return nil, 0, nil
	}
	x, limit, swapped := m.split(test)
	if swapped {
		return x, test.Predicate().Swapped(), limit
	}
	return x, test.Predicate(), limit
}
