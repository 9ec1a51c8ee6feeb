// Uses the freedom that an operation gives to take its operands in any order.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

func groupingPeepholes() []peephole {
	return []peephole{
		{name: "group-by-uses", sentence: "The operands that nothing else uses go together, where a later rewrite can remove both.",
			on: ops(ir.And, ir.Or, ir.Xor), stage: lastResort, apply: (*combiner).groupByUses},
		{name: "same-pair-on-each-edge", sentence: "The two phis hold the same two values on every edge, and their order does not matter here.",
			on: ops(ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FMul, ir.ICmp), stage: beforeRules, apply: (*combiner).samePairOnEachEdge},
	}
}

// groupByUses turns (shared op y) op z into (y op z) op shared.
func (c *combiner) groupByUses(in *ir.Instr) ir.Value {
	for side := range 2 {
		inner, z := once(in.Operand(side), in.Op()), in.Operand(1-side)
		if inner == nil || ir.IsConstant(z) || !z.HasOneUse() {
			continue
		}
		pair := inner.OperandValues()
		if slices.ContainsFunc(pair, ir.IsConstant) {
			return nil
		}
		for i, shared := range pair {
			if !shared.HasOneUse() {
				return ir.NewBinary(in.Op(), c.b.Binary(in.Op(), 0, pair[1-i], z, ""), shared)
			}
		}
		return nil
	}
	return nil
}

func (c *combiner) samePairOnEachEdge(in *ir.Instr) ir.Value {
	left, right := ir.AsOp(in.Operand(0), ir.Phi), ir.AsOp(in.Operand(1), ir.Phi)
	if left == nil || right == nil || left.Block() != right.Block() || left.NumOperands() < 2 {
		return nil
	}
	if in.Op() == ir.ICmp && !in.Predicate().IsEquality() {
		return nil
	}
	x, y := left.Operand(0), right.IncomingFrom(left.IncomingBlock(0))
	for a, from := range left.Incoming() {
		b := right.IncomingFrom(from)
		if isSamePair := (a == x && b == y) || (a == y && b == x); !isSamePair {
			return nil
		}
	}
	c.setOperand(in, 0, x)
	return c.setOperand(in, 1, y)
}
