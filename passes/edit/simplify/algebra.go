// Regrouping and distributing, in case the smaller operations that this gives all simplify.

package simplify

import "github.com/optplay/optplay/ir"

func regrouped(v ir.Value) Result {
	return by(v, "regroup", "With the operands grouped another way, each part simplifies.")
}

// regroup tries "(a op b) op c" as "a op (b op c)", for an operator that is associative and commutative.
func (s simplifier) regroup(op ir.Opcode, x, y ir.Value) Result {
	s, ok := s.deeper()
	if !ok {
		return Result{}
	}
	for _, way := range [...]struct {
		group, outer ir.Value
		moved        int // the operand of the group that goes to meet the outer one
	}{{x, y, 1}, {y, x, 0}, {x, y, 0}, {y, x, 1}} {
		group := ir.AsOp(way.group, op)
		if group == nil {
			continue
		}
		moved := group.Operand(way.moved)
		met := s.binary(op, 0, moved, way.outer).Value
		if met == moved {
			return regrouped(group)
		}
		if result := s.then(op, group.Operand(1-way.moved), met); result != nil {
			return regrouped(result)
		}
	}
	return Result{}
}

// then simplifies an operation on what earlier attempts gave, either of which may be nil.
func (s simplifier) then(op ir.Opcode, x, y ir.Value) ir.Value {
	if x == nil || y == nil {
		return nil
	}
	return s.binary(op, 0, x, y).Value
}

func (s simplifier) distribute(op ir.Opcode, x, y ir.Value) Result {
	s, ok := s.deeper()
	for _, pair := range [2][2]ir.Value{{x, y}, {y, x}} {
		group := ir.AsInstr(pair[0])
		distributes := group != nil && op.DistributesOver(group.Op()) && group.Op().IsCommutative()
		if !ok || !distributes {
			continue
		}
		twice := s
		twice.keepsUndef = true
		left := twice.then(op, group.Operand(0), pair[1])
		if left == nil {
			continue
		}
		right := twice.then(op, group.Operand(1), pair[1])
		result := ir.Value(group)
		if !(left == group.Operand(0) && right == group.Operand(1) || left == group.Operand(1) && right == group.Operand(0)) {
			result = s.then(group.Op(), left, right)
		}
		if result != nil {
			return by(result, "distribute", "Applied to each half of the inner operation, the outer one simplifies.")
		}
	}
	return Result{}
}

// difference regroups a subtraction.
func (s simplifier) difference(x, y ir.Value) Result {
	if result := pointerDifference(x, y); result.Value != nil {
		return result
	}
	s, ok := s.deeper()
	if !ok {
		return Result{}
	}
	for i := range 2 {
		if sum := ir.AsOp(x, ir.Add); sum != nil {
			if v := s.then(ir.Add, sum.Operand(i), s.then(ir.Sub, sum.Operand(1-i), y)); v != nil {
				return regrouped(v)
			}
		}
		if sum := ir.AsOp(y, ir.Add); sum != nil {
			if v := s.then(ir.Sub, s.then(ir.Sub, x, sum.Operand(i)), sum.Operand(1-i)); v != nil {
				return regrouped(v)
			}
		}
	}
	if inner := ir.AsOp(y, ir.Sub); inner != nil {
		return regrouped(s.then(ir.Add, s.then(ir.Sub, x, inner.Operand(0)), inner.Operand(1)))
	}
	if a, b := ir.AsOp(x, ir.Trunc), ir.AsOp(y, ir.Trunc); a != nil && b != nil && a.Operand(0).Type() == b.Operand(0).Type() {
		if wide := s.then(ir.Sub, a.Operand(0), b.Operand(0)); wide != nil {
			return regrouped(s.cast(ir.Trunc, 0, wide, x.Type()).Value)
		}
	}
	return Result{}
}
