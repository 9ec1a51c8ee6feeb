// Selects that are minima, maxima or absolute values, or whose arms have work in common.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func selectPeepholes() []peephole {
	choice := func(when stage, name, sentence string, apply func(*combiner, *ir.Instr) ir.Value) peephole {
		return peephole{name: name, sentence: sentence, on: ops(ir.Select), stage: when, apply: apply}
	}
	return []peephole{
		choice(beforeRules, "select-on-not", "Swapping the arms saves negating the condition.", (*combiner).selectOnNot),
		choice(beforeRules, "select-idiom", "This select computes a minimum, a maximum or an absolute value.", (*combiner).selectIdiom),
		choice(afterRules, "select-by-one-part", "With one part of the condition alone, the select is simpler.", (*combiner).selectByOnePart),
		choice(afterRules, "select-reuses-bound", "The opposite comparison has a bound that is also one of the arms.", (*combiner).selectReusesBound),
		choice(afterRules, "select-of-like-operations", "Both arms do the same, so only the operand that differs need be chosen.", (*combiner).selectOfLikeOperations),
		choice(afterRules, "select-of-offset", "One arm is the other's base, which is an offset of zero.", (*combiner).selectOfOffset),
		choice(afterRules, "select-into-phi", "The condition is known on the edges into this block.", (*combiner).selectIntoPhi),
	}
}

func (c *combiner) selectOnNot(choice *ir.Instr) ir.Value {
	cond := facts.Not(choice.Operand(0))
	if cond == nil || isLogical(choice) {
		return nil
	}
	swapArms(choice)
	return c.setOperand(choice, 0, cond)
}

func (c *combiner) selectIdiom(choice *ir.Instr) ir.Value {
	return c.idiomFor(choice.Operand(0), choice.Operand(1), choice.Operand(2))
}

// idiomFor builds the minimum, maximum or absolute value that a select would compute, or returns nil.
func (c *combiner) idiomFor(cond, ifTrue, ifFalse ir.Value) ir.Value {
	found, t := facts.MatchArms(cond, ifTrue, ifFalse), ifTrue.Type()
	switch {
	case found.ID == intrinsic.None || found.X.Type() != t || isBoolean(ifTrue):
		return nil
	case found.ID != intrinsic.Abs:
		return c.callOn(found.ID, found.X, found.Y)
	case !cond.HasOneUse() && !found.Y.HasOneUse():
		return nil
	}
	minIsPoison := !found.Negated && facts.Negated(found.Y) == found.X && ir.AsInstr(found.Y) != nil && ir.AsInstr(found.Y).Has(ir.NSW)
	abs := c.callOn(intrinsic.Abs, found.X, t.Context().Bool(minIsPoison))
	if found.Negated {
		return c.b.Binary(ir.Sub, 0, ir.Zero(t), abs, "")
	}
	return abs
}

// callOn adds a call of an intrinsic that is overloaded on the type of its first argument.
func (c *combiner) callOn(id intrinsic.ID, args ...ir.Value) *ir.Instr {
	return c.b.Intrinsic(id, []*ir.Type{args[0].Type()}, args, "")
}

// selectByOnePart reads "a && b ? x : y" as "a ? (b ? x : y) : y", and keeps that if the inner select goes away.
func (c *combiner) selectByOnePart(choice *ir.Instr) ir.Value {
	cond, x, y := choice.Operand(0), choice.Operand(1), choice.Operand(2)
	j, ok := junctionOf(cond)
	if !ok {
		return nil
	}
	for i, outer := range j.parts {
		if (j.lazy && i == 1) || outer.Type() != cond.Type() {
			break
		}
		inner := simplify.WithOperands(choice, []ir.Value{j.parts[1-i], x, y}, c.q)
		if inner == nil && cond.HasOneUse() {
			inner = c.idiomFor(j.parts[1-i], x, y)
		}
		switch {
		case inner == nil:
		case j.op == ir.And:
			return ir.NewSelect(outer, inner, y)
		default:
			return ir.NewSelect(outer, x, inner)
		}
	}
	return nil
}

func (c *combiner) selectReusesBound(choice *ir.Instr) ir.Value {
	test := once(choice.Operand(0), ir.ICmp)
	if test == nil || !test.Predicate().IsStrict() || test.Operand(0).Type() != choice.Type() {
		return nil
	}
	p, arms := test.Predicate(), choice.OperandValues()[1:]
	k, ok := ir.AsIntOrSplat(test.Operand(1))
	_, _, testsRange := ir.WithConstant(test.Operand(0), ir.Add) // which must stay an ult
	if !ok || testsRange && p == ir.ULT || slices.Contains(arms, test.Operand(1)) {
		return nil
	}
	next := k.Inc()
	if p.IsLess() {
		next = k.Dec()
	}
	bound := ir.Value(ir.ConstAP(choice.Type(), next))
	if !slices.Contains(arms, bound) || !fold.Pred(p).Holds(next, k) {
		return nil
	}
	swapArms(choice)
	return c.setOperand(choice, 0, c.before(test).Compare(p.Swapped(), test.Operand(0), bound, edit.Suffixed(test, ".inv")))
}

func (c *combiner) selectOfLikeOperations(choice *ir.Instr) ir.Value {
	x, y := ir.AsInstr(choice.Operand(1)), ir.AsInstr(choice.Operand(2))
	if x == nil || y == nil || x.Op() != y.Op() || isSelectIdiom(choice) || !x.SameOperation(y) || !worthMergingArms(x, y) {
		return nil
	}
	op, cond := x.Op(), choice.Operand(0)
	commutes := op.IsCommutative() || op == ir.Call
	own, other := 0, 0 // the operands that differ
	switch {
	case op.IsCast():
	case x.Operand(0) == y.Operand(0):
		own, other = 1, 1
	case x.Operand(1) == y.Operand(1):
	case commutes && x.Operand(0) == y.Operand(1):
		own = 1
	case commutes && x.Operand(1) == y.Operand(0):
		other = 1
	default:
		return nil
	}
	t := x.Operand(own).Type()
	if t != y.Operand(other).Type() || cond.Type().IsVector() && (!t.IsVector() || t.Len() != cond.Type().Len()) {
		return nil
	}
	inner := selectLike(choice, x.Operand(own), y.Operand(other))
	mayTrap := op.IsIntDivRem() && (own == 1 || op == ir.SDiv || op == ir.SRem)
	if mayTrap && !c.q.NotPoison(cond) {
		inner.SetOperand(0, c.b.Add(ir.NewUnary(ir.Freeze, cond), ""))
	}
	chosen := c.b.Value(inner, edit.Suffixed(choice, ".v"))
	if op == ir.Call {
		return c.callOn(x.Intrinsic(), chosen, x.Operand(1-own))
	}
	merged := x.Clone()
	merged.SetOperand(own, chosen)
	merged.SetFlags(flagIf(!op.IsCast(), x.Flags()&y.Flags()))
	return merged
}

// worthMergingArms reports whether one operation after a select is better than these two, which are alike, before it.
func worthMergingArms(x, y *ir.Instr) bool {
	op := x.Op()
	if op == ir.Call && x.Intrinsic() == y.Intrinsic() && oppositeExtreme(x.Intrinsic()) != intrinsic.None {
		return x.HasOneUse() || y.HasOneUse()
	}
	isSimple := op.IsCast() || op.IsBinary() || (op == ir.GetElementPtr && x.NumOperands() == 2)
	return isSimple && x.HasOneUse() && y.HasOneUse()
}

func (c *combiner) selectOfOffset(choice *ir.Instr) ir.Value {
	for arm := range 2 {
		gep := once(choice.Operand(1+arm), ir.GetElementPtr)
		if gep == nil || gep.NumOperands() != 2 || gep.Operand(0) != choice.Operand(2-arm) || gep.Type().IsVector() {
			continue
		}
		zero := ir.Zero(gep.Operand(1).Type())
		indices := [2]ir.Value{zero, zero}
		indices[arm] = gep.Operand(1)
		index := c.b.Value(selectLike(choice, indices[0], indices[1]), edit.Suffixed(choice, ".idx"))
		return newGEP(gep.ElemType(), gep.Flags(), gep.Operand(0), index)
	}
	return nil
}

func (c *combiner) selectIntoPhi(choice *ir.Instr) ir.Value {
	if phi := ir.AsOp(choice.Operand(0), ir.Phi); phi != nil {
		if v := c.intoPhi(choice, phi); v != nil {
			return v
		}
	}
	b := choice.Block()
	above := c.q.Dom.Idom(b)
	if above == nil || !above.Terminator().IsCondBr() || above.Terminator().Operand(0) != choice.Operand(0) {
		return nil
	}
	preds := slices.Collect(b.Preds())
	values := make([]ir.Value, len(preds))
	for i, pred := range preds {
		taken := c.edgeTaken(above.Terminator(), pred, b)
		if taken < 0 {
			return nil
		}
		values[i] = operandsOnEdge(choice, b, pred)[1+taken]
		if !c.q.Dom.AvailableAt(values[i], pred.Terminator()) || ir.AsInstr(values[i]) != nil && ir.AsInstr(values[i]).Block() == b {
			return nil
		}
	}
	phi := ir.NewPhi(choice.Type(), len(preds))
	for i, pred := range preds {
		phi.AddIncoming(values[i], pred)
	}
	return phi
}

// edgeTaken is the edge by which a terminator was last left, whenever control goes from one block to another; or -1.
func (c *combiner) edgeTaken(terminator *ir.Instr, from, to *ir.Block) int {
	b := terminator.Block()
	for i := range terminator.NumSuccs() {
		succ := terminator.Succ(i)
		isOnlyEdge := func() bool {
			return len(slices.DeleteFunc(slices.Collect(b.Succs()), func(s *ir.Block) bool { return s != succ })) == 1
		}
		if b == from && succ == to && isOnlyEdge() || b != from && c.q.Dom.EdgeDominates(b, succ, from) {
			return i
		}
	}
	return -1
}
