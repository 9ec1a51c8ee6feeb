// Regrouping and distributing, in case the smaller operations that this gives all simplify.

package simplify

import "github.com/optplay/optplay/ir"

func regrouped(v ir.Value) Result {
	return by(v, "regroup", "With the operands grouped another way, each part simplifies.")
}

// regroup tries "(a op b) op c" as "a op (b op c)", for an operator that is associative and commutative.
func (s simplifier) regroup(op ir.Opcode, x, y ir.Value) Result {
	s, ok := s.deeper()
	left, right := ir.AsOp(x, op), ir.AsOp(y, op)
	if !ok || (left == nil && right == nil) {
		return Result{}
	}
	for _, way := range [...]struct {
		group *ir.Instr
		outer ir.Value
		moved int // the operand of the group that goes to meet the outer one
	}{{left, y, 1}, {right, x, 0}, {left, y, 0}, {right, x, 1}} {
		if way.group == nil {
			continue
		}
		moved := way.group.Operand(way.moved)
		met := s.binary(op, 0, moved, way.outer).Value
		if met == moved {
			return regrouped(way.group)
		}
		if result := s.then(op, way.group.Operand(1-way.moved), met); result != nil {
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
	if !ok {
		return Result{}
	}
	result := s.distributeOver(op, ir.AsInstr(x), y)
	if result == nil {
		result = s.distributeOver(op, ir.AsInstr(y), x)
	}
	return by(result, "distribute", "Applied to each half of the inner operation, the outer one simplifies.")
}

// distributeOver tries "(a inner b) op outer" as "(a op outer) inner (b op outer)". The group may be nil.
func (s simplifier) distributeOver(op ir.Opcode, group *ir.Instr, outer ir.Value) ir.Value {
	if group == nil || !op.DistributesOver(group.Op()) || !group.Op().IsCommutative() {
		return nil
	}
	twice, a, b := s, group.Operand(0), group.Operand(1)
	twice.keepsUndef = true
	left := twice.then(op, a, outer)
	if left == nil {
		return nil
	}
	right := twice.then(op, b, outer)
	if (left == a && right == b) || (left == b && right == a) {
		return group
	}
	return s.then(group.Op(), left, right)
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
