// Pointers that are masked, returned, or moved by the same offset.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

func pointerPeepholes() []peephole {
	return []peephole{
		{name: "merge-pointer-masks", sentence: "One mask does the work of both.",
			calls: ids(intrinsic.PtrMask), apply: (*combiner).mergePointerMasks},
		{name: "null-is-not-chosen", sentence: "A null pointer is not allowed here, so the select gives its other arm.",
			on: ops(ir.Ret, ir.Load, ir.Store), stage: lastResort, apply: (*combiner).nullIsNotChosen},
		{name: "compare-bases", sentence: "Both addresses are moved by the same offset, so their bases can be compared.",
			on: ops(ir.ICmp), apply: (*combiner).compareBases},
		{name: "block-at-null", sentence: "No byte can be accessed at a null pointer, so the length is zero.",
			calls: ids(intrinsic.Memcpy, intrinsic.Memmove, intrinsic.Memset), stage: beforeRules, apply: (*combiner).blockAtNull},
	}
}

func (c *combiner) mergePointerMasks(call *ir.Instr) ir.Value {
	inner := callOf(call.Operand(0), intrinsic.PtrMask)
	if inner == nil || !inner.HasOneUse() {
		return nil
	}
	c.setOperand(call, 1, c.b.Binary(ir.And, 0, call.Operand(1), inner.Operand(1), ""))
	return c.setOperand(call, 0, inner.Operand(0))
}

const maxStepsFromNull = 3

func (c *combiner) nullIsNotChosen(in *ir.Instr) ir.Value {
	operand, isAccessed := 0, true
	if in.Op() != ir.Ret {
		operand = addressOperand(in)
	} else if isAccessed = c.f.Attrs().Ret.Has(ir.AttrDereferenceable); !isAccessed && !c.f.Attrs().Ret.Has(ir.AttrNonNull) {
		return nil
	}
	if in.IsVolatile() {
		return nil
	}
	// An address that is computed from null is no more valid than null, but need not be null.
	user := in
	for range maxStepsFromNull + 1 {
		if other := c.armThatIsNotNull(user.Operand(operand)); other != nil {
			c.work.postpone(c.setOperand(user, operand, other).(*ir.Instr))
			return in
		}
		if user, operand = once(user.Operand(operand), ir.GetElementPtr), 0; user == nil || (!isAccessed && !user.Has(ir.InBounds)) {
			break
		}
	}
	return nil
}

func (c *combiner) compareBases(test *ir.Instr) ir.Value {
	x, y := ir.AsOp(test.Operand(0), ir.GetElementPtr), ir.AsOp(test.Operand(1), ir.GetElementPtr)
	if x == nil || y == nil || x.ElemType() != y.ElemType() || x.Operand(0).Type() != x.Type() || y.Operand(0).Type() != y.Type() {
		return nil
	}
	p, shared := test.Predicate(), x.Flags()&y.Flags()
	keepsOrder := p.IsEquality() || (p.IsUnsigned() && shared&(ir.NUW|ir.NUSW) != 0)
	if !keepsOrder || !slices.Equal(x.OperandValues()[1:], y.OperandValues()[1:]) {
		return nil
	}
	return ir.NewCompare(p, x.Operand(0), y.Operand(0))
}

func (c *combiner) blockAtNull(call *ir.Instr) ir.Value {
	from, length := call.Operand(1), call.Operand(2)
	readsNull := from.Type().IsPointer() && c.isInvalidNull(from)
	if call.IsVolatile() || ir.IsConstant(length) || (!readsNull && !c.isInvalidNull(call.Operand(0))) {
		return nil
	}
	c.b.Intrinsic(intrinsic.Assume, nil, []ir.Value{c.b.Compare(ir.EQ, length, ir.Zero(length.Type()), "")}, "")
	return c.drop()
}
