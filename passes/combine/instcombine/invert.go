// Gets rid of a not by inverting what it is applied to, or whatever uses it.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func inversionPeepholes() []peephole {
	return []peephole{
		{name: "absorb-not", sentence: "The opposite value can be computed directly, at no extra cost.",
			on: ops(ir.Xor), apply: (*combiner).absorbNot},
	}
}

const maxInvertDepth = 6

// canInvert reports whether ~v costs no more than v, and whether it even removes a not.
// The old v dies only if allUses is set.
func canInvert(v ir.Value, allUses bool) (free, removesNot bool) { return canInvertAt(v, allUses, 0) }

func canInvertAt(v ir.Value, allUses bool, depth int) (free, removesNot bool) {
	in := ir.AsInstr(v)
	switch {
	case facts.Not(v) != nil:
		return true, true
	case isImmediate(v):
		return true, false
	case in == nil || !allUses || depth >= maxInvertDepth:
		return false, false
	case in.Op().IsCompare():
		return true, false
	}
	operands := invertedOperands(in, depth)
	for _, i := range operands {
		operand := in.Operand(i)
		free, removes := canInvertAt(operand, operand.HasOneUse() && in.Op() != ir.Phi, depth+1)
		if !free || in.Op() == ir.Phi && facts.Not(operand) == v {
			return false, false
		}
		removesNot = removesNot || removes
	}
	return len(operands) > 0, removesNot
}

// invertedOperands lists the operands that must be inverted to invert an instruction.
func invertedOperands(in *ir.Instr, depth int) []int {
	switch in.Op() {
	case ir.Add, ir.Xor:
		if free, _ := canInvertAt(in.Operand(1), in.Operand(1).HasOneUse(), depth+1); free {
			return []int{1}
		}
		return []int{0}
	case ir.Sub, ir.AShr, ir.SExt, ir.Trunc:
		return []int{0}
	case ir.And, ir.Or:
		return []int{0, 1}
	case ir.Select:
		if _, _, ok := facts.LogicalAnd(in); ok {
			return []int{0, 1}
		}
		if _, _, ok := facts.LogicalOr(in); ok {
			return []int{0, 2}
		}
		return []int{1, 2}
	case ir.Phi:
		all := make([]int, in.NumOperands())
		for i := range all {
			all[i] = i
		}
		return all
	}
	if oppositeExtreme(in.Intrinsic()) != intrinsic.None {
		return []int{0, 1}
	}
	return nil
}

// oppositeExtreme turns a minimum into a maximum and back, and anything else into None.
func oppositeExtreme(id intrinsic.ID) intrinsic.ID {
	pairs := [...]intrinsic.ID{intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax}
	if i := slices.Index(pairs[:], id); i >= 0 {
		return pairs[i^1]
	}
	return intrinsic.None
}

// inverted builds ~v, once canInvert has agreed.
func (c *combiner) inverted(v ir.Value) ir.Value { return c.invertedAt(v, 0) }

func (c *combiner) invertedAt(v ir.Value, depth int) ir.Value {
	in := ir.AsInstr(v)
	switch {
	case facts.Not(v) != nil:
		return facts.Not(v)
	case in == nil:
		return c.b.Not(v, "")
	case in.Op().IsCompare():
		return c.b.Add(ir.NewCompare(in.Predicate().Inverse(), in.Operand(0), in.Operand(1)).AddFlags(in.Flags()&ir.FastMath), "")
	}
	operands, which := in.OperandValues(), invertedOperands(in, depth)
	for _, i := range which {
		operands[i] = c.invertedAt(operands[i], depth+1)
	}
	switch op := in.Op(); op {
	case ir.Add:
		return c.b.Binary(ir.Sub, 0, operands[which[0]], operands[1-which[0]], "")
	case ir.Sub:
		return c.b.Binary(ir.Add, 0, operands[0], operands[1], "")
	case ir.Xor, ir.AShr:
		return c.b.Binary(op, 0, operands[0], operands[1], "")
	case ir.And:
		return c.b.Binary(ir.Or, 0, operands[0], operands[1], "")
	case ir.Or:
		return c.b.Binary(ir.And, 0, operands[0], operands[1], "")
	case ir.SExt, ir.Trunc:
		return c.b.Cast(op, operands[0], in.Type(), "")
	case ir.Phi:
		return c.newPhi(in, operands)
	case ir.Select:
		if which[0] != 0 {
			return c.b.Value(selectLike(in, operands[1], operands[2]), "")
		}
		if which[1] == 1 {
			return c.b.Logical(ir.Or, operands[0], operands[1], "")
		}
		return c.b.Logical(ir.And, operands[0], operands[2], "")
	}
	return c.b.Intrinsic(oppositeExtreme(in.Intrinsic()), []*ir.Type{in.Type()}, operands[:2], "")
}

func (c *combiner) absorbNot(in *ir.Instr) ir.Value {
	x := facts.Not(in)
	if x == nil {
		return nil
	}
	if test := ir.AsInstr(x); test != nil && test.Op().IsCompare() && usersCanInvert(test) {
		test.SetPredicate(test.Predicate().Inverse())
		c.invertUsers(test)
		return in
	}
	if free, _ := canInvert(x, x.HasOneUse()); free {
		return c.inverted(x)
	}
	return nil
}

func isStandardPredicate(p ir.Predicate) bool {
	switch p {
	case ir.NE, ir.ULE, ir.SLE, ir.UGE, ir.SGE:
		return false
	}
	return true
}

func (c *combiner) invertPredicate(test *ir.Instr) ir.Value {
	if isStandardPredicate(test.Predicate()) || !usersCanInvert(test) {
		return nil
	}
	test.SetPredicate(test.Predicate().Inverse())
	test.SetName(edit.Suffixed(test, ".not"))
	c.invertUsers(test)
	return test
}

// isLogical reports whether a select stands for && or ||.
func isLogical(in *ir.Instr) bool {
	_, _, isAnd := facts.LogicalAnd(in)
	_, _, isOr := facts.LogicalOr(in)
	return in.Op() == ir.Select && (isAnd || isOr)
}

// usersCanInvert reports whether every user of a condition could as well use its opposite.
func usersCanInvert(cond *ir.Instr) bool {
	for u := cond.FirstUse(); u != nil; u = u.Next() {
		user := u.Instr()
		if user.Op() != ir.Br && facts.Not(user) == nil && (user.Op() != ir.Select || u.Index() != 0 || isLogical(user)) {
			return false
		}
	}
	return true
}

// invertUsers makes up for the inversion of a condition.
func (c *combiner) invertUsers(cond *ir.Instr) {
	for _, record := range ir.RecordsOf(cond) {
		record.Replace(cond, ir.Poison(cond.Type()))
	}
	for _, user := range slices.Collect(cond.Users()) {
		switch user.Op() {
		case ir.Br:
			user.SwapSuccs()
		case ir.Select:
			swapArms(user)
		default:
			c.replaceUses(user, cond)
			c.work.postpone(user)
		}
	}
}

func swapArms(choice *ir.Instr) {
	x, y := choice.Operand(1), choice.Operand(2)
	choice.SetOperand(1, y)
	choice.SetOperand(2, x)
	choice.SwapBranchWeights()
}
