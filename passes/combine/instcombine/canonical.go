// Standard order and grouping of operands, so that other rewrites have fewer forms to look for.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func canonicalPeepholes() []peephole {
	associative := ops(ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FMul)
	return []peephole{
		{name: "order-operands", sentence: "The simpler operand goes on the right, and a constant is simplest.",
			on: append(ops(ir.ICmp, ir.FCmp), associative...), stage: beforeRules, apply: (*combiner).orderOperands},
		{name: "order-arguments", sentence: "A constant argument goes on the right.",
			calls: ids(intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.SAddSat, intrinsic.UAddSat,
				intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow,
				intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum,
				intrinsic.MaximumNum, intrinsic.FMA, intrinsic.FMulAdd, intrinsic.SMulFix, intrinsic.UMulFix,
				intrinsic.SMulFixSat, intrinsic.UMulFixSat),
			stage: beforeRules, apply: (*combiner).orderArguments},
		{name: "regroup", sentence: "Grouped another way, two of these three operands simplify.",
			on: associative, stage: beforeRules, apply: (*combiner).regroup},
		{name: "symmetric-pair", sentence: "The operands are the same two values in one order or the other, and the order does not matter.",
			on: append(ops(ir.Call), associative...), apply: (*combiner).symmetricPair},
		{name: "shared-operand-last", sentence: "With the operands that nothing else uses together, they may simplify further.",
			on: ops(ir.And, ir.Or), stage: lastResort, apply: (*combiner).sharedOperandLast},
		{name: "gather-constants", sentence: "The constants of both operands can be combined into one.",
			on: associative, stage: beforeRules, apply: (*combiner).gatherConstants},
	}
}

// complexity ranks operands: undef, then constants, then operations on one value, then the rest.
func complexity(v ir.Value) int {
	switch in := ir.AsInstr(v); {
	case ir.IsUndefOrPoison(v):
		return 0
	case ir.IsConstant(v):
		return 1
	case in != nil && (in.Op().IsCast() || in.Op() == ir.FNeg || isNot(in) || facts.Negated(v) != nil):
		return 2
	}
	return 3
}

func (c *combiner) orderOperands(in *ir.Instr) ir.Value {
	if complexity(in.Operand(0)) >= complexity(in.Operand(1)) {
		return nil
	}
	in.SwapOperands()
	return in
}

func (c *combiner) orderArguments(call *ir.Instr) ir.Value {
	if !ir.IsConstant(call.Operand(0)) || ir.IsConstant(call.Operand(1)) {
		return nil
	}
	call.SwapOperands()
	attrs := call.Attrs()
	call.SetAttrs(attrs.WithParam(0, attrs.Param(1)).WithParam(1, attrs.Param(0)))
	return call
}

// sameChain returns v if it can be regrouped with the instruction that uses it, or nil.
func sameChain(user *ir.Instr, v ir.Value) *ir.Instr {
	if in := ir.AsOp(v, user.Op()); in != nil && user.IsAssociative() && in.IsAssociative() {
		return in
	}
	return nil
}

func (c *combiner) regroup(in *ir.Instr) ir.Value {
	pair := func(x, y ir.Value) ir.Value { return simplify.Binary(in.Op(), 0, x, y, c.q) }
	become := func(x, y ir.Value, flags ir.Flags) ir.Value {
		in.SetFlags(in.Flags()&ir.FastMath | flags)
		c.setOperand(in, 0, x)
		return c.setOperand(in, 1, y)
	}
	left, right := sameChain(in, in.Operand(0)), sameChain(in, in.Operand(1))
	if left != nil {
		if v := pair(left.Operand(1), in.Operand(1)); v != nil {
			return become(left.Operand(0), v, regroupedFlags(in, left))
		}
	}
	if right != nil {
		if v := pair(in.Operand(0), right.Operand(0)); v != nil {
			return become(v, right.Operand(1), 0)
		}
	}
	if left != nil {
		if v := pair(in.Operand(1), left.Operand(0)); v != nil {
			return become(v, left.Operand(1), 0)
		}
	}
	if right != nil {
		if v := pair(right.Operand(1), in.Operand(0)); v != nil {
			return become(right.Operand(0), v, 0)
		}
	}
	return nil
}

// regroupedFlags are the promises that survive when (a op b) op c becomes a op (b op c).
func regroupedFlags(outer, inner *ir.Instr) ir.Flags {
	shared := outer.Flags() & inner.Flags()
	x, xOK := ir.AsIntOrSplat(inner.Operand(1))
	y, yOK := ir.AsIntOrSplat(outer.Operand(1))
	if xOK && yOK && shared.Has(ir.NSW) {
		if _, outcome := fold.IntBinary(outer.Op(), ir.NSW, x, y); outcome == fold.Defined {
			return shared & (ir.NUW | ir.NSW)
		}
	}
	return shared & ir.NUW
}

// gatherConstants turns (a op k1) op (b op k2) into (a op b) op (k1 op k2).
func (c *combiner) gatherConstants(in *ir.Instr) ir.Value {
	left, right := sameChain(in, in.Operand(0)), sameChain(in, in.Operand(1))
	if left == nil || right == nil || !left.HasOneUse() || !right.HasOneUse() ||
		!isImmediate(left.Operand(1)) || !isImmediate(right.Operand(1)) {
		return nil
	}
	shared := in.Flags() & left.Flags() & right.Flags()
	flags := shared&ir.FastMath | flagIf(in.Op() == ir.Add, shared&ir.NUW)
	k := c.b.Binary(in.Op(), 0, left.Operand(1), right.Operand(1), "")
	rest := c.b.Binary(in.Op(), flags, left.Operand(0), right.Operand(0), "")
	return ir.NewBinary(in.Op(), rest, k).AddFlags(flags)
}

// sharedOperandLast turns (a op ~b) op c into (~b op c) op a, if a has other users.
func (c *combiner) sharedOperandLast(in *ir.Instr) ir.Value {
	for side := range 2 {
		inner, z := once(in.Operand(side), in.Op()), in.Operand(1-side)
		if inner == nil || ir.IsConstant(z) || !z.HasOneUse() || slices.ContainsFunc(inner.OperandValues(), ir.IsConstant) {
			continue
		}
		for i, shared := range inner.OperandValues() {
			if !shared.HasOneUse() {
				return ir.NewBinary(in.Op(), c.b.Binary(in.Op(), 0, inner.Operand(1-i), z, ""), shared)
			}
		}
	}
	return nil
}

func (c *combiner) symmetricPair(in *ir.Instr) ir.Value {
	if in.Op() == ir.Call && !in.IsCommutativeCall() {
		return nil
	}
	a, b := ir.AsInstr(in.Operand(0)), ir.AsInstr(in.Operand(1))
	if a == nil || b == nil || a.Op() != b.Op() {
		return nil
	}
	x, y := pairBehind(a, b)
	if x == nil || !c.q.Dom.AvailableAt(x, in) || !c.q.Dom.AvailableAt(y, in) {
		return nil
	}
	if in.Op() == ir.Call {
		in.DropUBPromises()
		in.DropPoisonPromises()
	}
	c.setOperand(in, 0, x)
	return c.setOperand(in, 1, y)
}

// pairBehind finds two values of which a is always one, and b the other.
func pairBehind(a, b *ir.Instr) (x, y ir.Value) {
	switch {
	case a.Op() == ir.Select && a.Operand(0) == b.Operand(0) && a.Operand(1) == b.Operand(2) && a.Operand(2) == b.Operand(1):
		return a.Operand(1), a.Operand(2)
	case a.Op() == ir.Call && b.Intrinsic() != intrinsic.None && oppositeExtreme(a.Intrinsic()) == b.Intrinsic():
		if hasOperands(b, a.Operand(0), a.Operand(1)) {
			return a.Operand(0), a.Operand(1)
		}
	case a.Op() == ir.Phi && a.Block() == b.Block() && a.NumOperands() > 1:
		x, y = a.Operand(0), b.IncomingFrom(a.IncomingBlock(0))
		for v, from := range a.Incoming() {
			if w := b.IncomingFrom(from); (v != x || w != y) && (v != y || w != x) {
				return nil, nil
			}
		}
	}
	return x, y
}
