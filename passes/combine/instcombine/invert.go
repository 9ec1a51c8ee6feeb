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
		{name: "invert-junction", sentence: "Both conditions can be inverted for free, and so can all that uses their junction.",
			on: ops(ir.Xor), stage: beforeRules, apply: (*combiner).invertJunctionUnderNot},
		{name: "invert-other-condition", sentence: "Inverting the other condition, and all that uses their junction, removes a not.",
			on: ops(ir.And, ir.Or, ir.Select), apply: (*combiner).invertOtherCondition},
	}
}

// oppositeExtreme turns a minimum into a maximum and back, and anything else into None.
func oppositeExtreme(id intrinsic.ID) intrinsic.ID {
	pairs := [...]intrinsic.ID{intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax}
	if i := slices.Index(pairs[:], id); i >= 0 {
		return pairs[i^1]
	}
	return intrinsic.None
}

// inverted builds ~v, once facts.CanInvert has agreed.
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
	operands, which := in.OperandValues(), facts.InvertedOperands(in, depth)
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
	case ir.ZExt: // of a number that is not negative
		return c.b.Cast(ir.SExt, operands[0], in.Type(), "")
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
	if test := ir.AsInstr(x); test != nil && test.Op().IsCompare() && usersCanInvert(test, nil) {
		test.SetPredicate(test.Predicate().Inverse())
		c.invertUsers(test, nil)
		return in
	}
	if free, _ := facts.CanInvert(x, x.HasOneUse()); free {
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
	if isStandardPredicate(test.Predicate()) || !usersCanInvert(test, nil) {
		return nil
	}
	test.SetPredicate(test.Predicate().Inverse())
	test.SetName(edit.Suffixed(test, ".not"))
	c.invertUsers(test, nil)
	return test
}

// isLogical reports whether a select stands for && or ||.
func isLogical(in *ir.Instr) bool {
	_, _, isAnd := facts.LogicalAnd(in)
	_, _, isOr := facts.LogicalOr(in)
	return in.Op() == ir.Select && (isAnd || isOr)
}

// usersCanInvert reports whether every user of a condition, but for one, could as well use its opposite.
func usersCanInvert(cond, except *ir.Instr) bool {
	for u := cond.FirstUse(); u != nil; u = u.Next() {
		user := u.Instr()
		chooses := user.Op() == ir.Br || (user.Op() == ir.Select && u.Index() == 0 && !isLogical(user))
		if user != except && !chooses && facts.Not(user) == nil {
			return false
		}
	}
	return true
}

// invertUsers makes up for the inversion of a condition.
func (c *combiner) invertUsers(cond, except *ir.Instr) {
	for _, record := range ir.RecordsOf(cond) {
		record.Replace(cond, ir.Poison(cond.Type()))
	}
	for _, user := range slices.Collect(cond.Users()) {
		switch {
		case user == except:
		case user.Op() == ir.Br:
			user.SwapSuccs()
		case user.Op() == ir.Select:
			swapArms(user)
			c.work.postpone(user)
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

// canInvertFor reports whether a condition can be inverted for the sake of one user, at no cost to the others.
func canInvertFor(cond ir.Value, user *ir.Instr) bool {
	in := ir.AsInstr(cond)
	free, _ := facts.CanInvert(cond, true)
	return free && in != nil && in.Op() != ir.Phi && usersCanInvert(in, user)
}

// invertFor returns the opposite of a condition, and gives it to the other users.
func (c *combiner) invertFor(cond ir.Value, user *ir.Instr) ir.Value {
	in := ir.AsInstr(cond)
	if in.Op().IsCompare() {
		in.SetPredicate(in.Predicate().Inverse())
		c.invertUsers(in, user)
		c.work.postpone(in)
		return in
	}
	opposite := ir.AsInstr(c.before(in.Next()).Not(in, edit.Suffixed(in, ".not")))
	ir.ReplaceUsesIf(in, opposite, func(u *ir.Use) bool { return u.Instr() != opposite })
	c.invertUsers(opposite, user)
	return opposite
}

// replaceByDual gives the users of a junction its opposite, which joins the opposites of its parts.
func (c *combiner) replaceByDual(in *ir.Instr, j junction) {
	j.op = otherOf(j.op, ir.And, ir.Or)
	c.b = c.before(in)
	dual := ir.AsInstr(c.join(j)).Named(edit.Suffixed(in, ".not"))
	c.invertUsers(in, nil)
	c.replaceUses(in, dual)
	c.work.postpone(in)
}

// invertibleJunction reads two different conditions, whose junction only has users that can take its opposite.
func invertibleJunction(v ir.Value) (junction, bool) {
	j, ok := junctionOf(v)
	ok = ok && j.parts[0] != j.parts[1] && facts.Not(j.parts[0]) != j.parts[1] && facts.Not(j.parts[1]) != j.parts[0]
	return j, ok && usersCanInvert(ir.AsInstr(v), nil)
}

func (c *combiner) invertJunctionUnderNot(not *ir.Instr) ir.Value {
	in := ir.AsInstr(facts.Not(not))
	if in == nil {
		return nil
	}
	j, ok := invertibleJunction(in)
	if !ok || !canInvertFor(j.parts[0], in) || !canInvertFor(j.parts[1], in) {
		return nil
	}
	for i, part := range j.parts {
		j.parts[i] = c.invertFor(part, in)
	}
	c.replaceByDual(in, j)
	return not
}

func (c *combiner) invertOtherCondition(in *ir.Instr) ir.Value {
	j, ok := invertibleJunction(in)
	for i, part := range j.parts {
		if ok && facts.Not(part) != nil && canInvertFor(j.parts[1-i], in) {
			j.parts[i], j.parts[1-i] = facts.Not(part), c.invertFor(j.parts[1-i], in)
			c.replaceByDual(in, j)
			return in
		}
	}
	return nil
}
