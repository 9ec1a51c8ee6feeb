// Most branches on the way to a block say nothing about the value that is asked about. This file finds that out quickly: a
// condition can bear on a value only if both mention a third, or one mentions the other.

package ranges

import "github.com/optplay/optplay/ir"

// mentions is a set of instructions and arguments that may hold more than was put in: each is the bit of its ID modulo 64.
type mentions uint64

func mention(v ir.Value) mentions {
	switch v := v.(type) {
	case *ir.Instr:
		return 1 << (v.ID() % 64)
	case *ir.Arg:
		return 1 << (v.ID() % 64)
	}
	return 0
}

// mayTest reports whether [conditions.onEdge] may learn anything about a value from how a block ends.
func (a *Analysis) mayTest(b *ir.Block, v ir.Value) bool {
	s := a.summaries.At(b)
	if epoch := a.function.Epoch(); s.testedAt != epoch || s.tester != b {
		s.tester, s.testedAt, s.tested = b, epoch, 0
		if last := b.Terminator(); last != nil && (last.IsCondBr() || last.Op() == ir.Switch) {
			s.tested = testedBy(last.Operand(0), maxDepth-1)
		}
	}
	return s.tested != 0 && s.tested&sourcesOf(v) != 0
}

// testedBy holds the parts of a condition, what those compare, and the operands of that.
func testedBy(cond ir.Value, levels int) mentions {
	found, in := mention(cond), ir.AsInstr(cond)
	if in == nil {
		return found
	}
	isLogical := in.Op() == ir.And || in.Op() == ir.Or || in.Op() == ir.Xor || in.Op() == ir.Select
	for i := range min(in.NumOperands(), 3) {
		operand := in.Operand(i)
		if isLogical && levels > 0 {
			found |= testedBy(operand, levels-1)
			continue
		}
		found |= mention(operand)
		if def := ir.AsInstr(operand); def != nil && def.Op() != ir.Phi && def.Op() != ir.Load {
			for j := range min(def.NumOperands(), 2) {
				found |= mention(def.Operand(j))
			}
		}
	}
	return found
}

// sourcesOf holds a value, the operands that it may be computed from, and what those are an offset or a difference from.
func sourcesOf(v ir.Value) mentions {
	found, in := mention(v), ir.AsInstr(v)
	if in == nil || !(in.Op().IsBinary() || in.Op().IsCast() || in.Op() == ir.Freeze) {
		return found
	}
	for i := range in.NumOperands() {
		operand := in.Operand(i)
		found |= mention(operand)
		for range 2 {
			def := ir.AsInstr(operand)
			if def == nil || !(def.Op().IsBinary() || def.Op() == ir.PtrToInt) {
				break
			}
			operand = def.Operand(0)
			found |= mention(operand)
		}
	}
	return found
}
