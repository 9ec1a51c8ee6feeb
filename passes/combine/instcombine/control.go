// Branches, switches and what leads up to unreachable. No edge is added or removed.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

func controlPeepholes() []peephole {
	return []peephole{
		{name: "branch-on-opposite", sentence: "Swapping the targets gives a simpler or more standard condition.",
			on: ops(ir.Br), apply: (*combiner).branchOnOpposite},
		{name: "branch-either-way", sentence: "Both edges lead to the same block, so the condition does not matter.",
			on: ops(ir.Br), apply: (*combiner).branchEitherWay},
		{name: "untaken-edges", sentence: "The condition is a constant, so the code behind the other edges never runs.",
			on: ops(ir.Br, ir.Switch), apply: (*combiner).untakenEdges},
		{name: "condition-after-branch", sentence: "Past a branch, its condition is known.",
			on: ops(ir.Br), apply: (*combiner).conditionAfterBranch},
		{name: "switch-on-source", sentence: "The cases can be adjusted instead of the value that is switched on.",
			on: ops(ir.Switch), apply: (*combiner).switchOnSource},
		{name: "narrow-switch", sentence: "The high bits are the same in the value and in every case.",
			on: ops(ir.Switch), apply: (*combiner).narrowSwitch},
		{name: "before-unreachable", sentence: "What is sure to lead to unreachable cannot be reached either.",
			on: ops(ir.Unreachable), apply: (*combiner).eraseBeforeUnreachable},
	}
}

func (c *combiner) branchOnOpposite(br *ir.Instr) ir.Value {
	if !br.IsCondBr() {
		return nil
	}
	cond := br.Operand(0)
	if x := facts.Not(cond); x != nil && !ir.IsConstant(x) {
		br.SwapSuccs()
		return c.setOperand(br, 0, x)
	}
	// Since || is preferred, x && !y becomes !(!x || y).
	if x, y, ok := facts.LogicalAnd(cond); ok && once(cond, ir.Select) != nil && y.HasOneUse() && facts.Not(y) != nil {
		br.SwapSuccs()
		return c.setOperand(br, 0, c.b.Logical(ir.Or, c.b.Not(x, "not."+x.Name()), facts.Not(y), ""))
	}
	if test := once(cond, ir.FCmp); test != nil && slices.Contains([]ir.Predicate{ir.FONE, ir.FOGE, ir.FOLE}, test.Predicate()) {
		test.SetPredicate(test.Predicate().Inverse())
		c.invertUsers(test, nil)
		c.work.push(test)
		return br
	}
	return nil
}

func (c *combiner) branchEitherWay(br *ir.Instr) ir.Value {
	if !br.IsCondBr() || br.Succ(0) != br.Succ(1) {
		return nil
	}
	if _, isConstant := ir.AsInt(br.Operand(0)); isConstant {
		return nil
	}
	return c.setOperand(br, 0, ir.Zero(br.Operand(0).Type()))
}

func (c *combiner) untakenEdges(terminator *ir.Instr) ir.Value {
	before := c.f.Epoch()
	if taken, known := takenEdge(terminator); known {
		c.abandonEdgesExcept(terminator.Block(), taken)
	}
	return c.ifChangedSince(before)
}

// ifChangedSince is the result of a peephole that may have changed other instructions than the visited one.
func (c *combiner) ifChangedSince(before ir.Epoch) ir.Value {
	if c.f.Epoch() == before {
		return nil
	}
	return c.visited
}

func (c *combiner) conditionAfterBranch(br *ir.Instr) (changed ir.Value) {
	if !br.IsCondBr() || ir.IsConstant(br.Operand(0)) || br.Operand(0).HasOneUse() {
		return nil
	}
	cond := br.Operand(0)
	for u, next := cond.FirstUse(), (*ir.Use)(nil); u != nil; u = next {
		next = u.Next()
		for i := range 2 {
			if user := u.Instr(); c.q.Dom.EdgeDominatesUse(br.Block(), br.Succ(i), u) {
				u.Set(ir.ConstBool(cond.Type(), i == 0))
				c.work.push(user)
				changed = br
				break
			}
		}
	}
	if changed != nil {
		c.lostUse(cond)
	}
	return changed
}

// switchOn makes a switch test another value, if each of its cases has a counterpart there.
func (c *combiner) switchOn(sw *ir.Instr, t *ir.Type, value func() ir.Value, counterpart func(apint.Int) (apint.Int, bool)) ir.Value {
	cases := make([]*ir.Const, sw.NumCases())
	for i := range cases {
		old, _ := sw.Case(i)
		k, ok := counterpart(old.Int())
		if !ok {
			return nil
		}
		cases[i] = ir.ConstAP(t, k)
	}
	for i, k := range cases {
		sw.SetCaseValue(i, k)
	}
	return c.setOperand(sw, 0, value())
}

func (c *combiner) switchOnSource(sw *ir.Instr) ir.Value {
	in := ir.AsInstr(sw.Operand(0))
	if in == nil || !in.Op().IsBinary() && !isResize(in.Op()) {
		return nil
	}
	on := func(x ir.Value, counterpart func(apint.Int) (apint.Int, bool)) ir.Value {
		return c.switchOn(sw, x.Type(), func() ir.Value { return x }, counterpart)
	}
	x := in.Operand(0)
	switch width := widthOf(x); in.Op() {
	case ir.ZExt:
		return on(x, func(k apint.Int) (apint.Int, bool) { return k.Trunc(width), k.ActiveBits() <= width })
	case ir.SExt:
		return on(x, func(k apint.Int) (apint.Int, bool) { return k.Trunc(width), k.SignificantBits() <= width })
	case ir.Sub:
		if from, ok := ir.AsInt(x); ok {
			return on(in.Operand(1), func(k apint.Int) (apint.Int, bool) { return from.Sub(k), true })
		}
	case ir.Add:
		if added, ok := ir.AsInt(in.Operand(1)); ok {
			return on(x, func(k apint.Int) (apint.Int, bool) { return k.Sub(added), true })
		}
	case ir.Shl:
		return c.switchOnShifted(sw, in)
	case ir.Xor:
		if flipped, ok := ir.AsInt(in.Operand(1)); ok {
			return on(x, func(k apint.Int) (apint.Int, bool) { return k.Xor(flipped), true })
		}
	}
	return nil
}

func (c *combiner) switchOnShifted(sw, shift *ir.Instr) ir.Value {
	amount, ok := constantAmount(shift)
	x, losesBits := shift.Operand(0), shift.Flags() == 0
	if !ok || (losesBits && !shift.HasOneUse()) {
		return nil
	}
	source := func() ir.Value {
		if losesBits {
			return c.b.Binary(ir.And, 0, x, ir.ConstAP(x.Type(), apint.LowBits(widthOf(x), widthOf(x)-amount)), "")
		}
		return x
	}
	return c.switchOn(sw, x.Type(), source, func(k apint.Int) (apint.Int, bool) {
		if shift.Has(ir.NSW) {
			return k.AShr(amount), k.TrailingZeros() >= amount
		}
		return k.LShr(amount), k.TrailingZeros() >= amount
	})
}

func (c *combiner) narrowSwitch(sw *ir.Instr) ir.Value {
	x := sw.Operand(0)
	known := c.q.Known(x)
	zeros, ones := known.MinLeadingZeros(), known.MinLeadingOnes()
	for i := range sw.NumCases() {
		k, _ := sw.Case(i)
		zeros, ones = min(zeros, k.Int().LeadingZeros()), min(ones, k.Int().LeadingOnes())
	}
	width := widthOf(x) - max(zeros, ones)
	if width == 0 || width == widthOf(x) {
		return nil
	}
	t := x.Type().Context().Int(width)
	if !shouldChangeType(x.Type(), t) {
		return nil
	}
	narrowed := func() ir.Value { return c.b.Cast(ir.Trunc, x, t, "trunc") }
	return c.switchOn(sw, t, narrowed, func(k apint.Int) (apint.Int, bool) { return k.Trunc(width), true })
}

func (c *combiner) eraseBeforeUnreachable(in *ir.Instr) (changed ir.Value) {
	for prev := in.Prev(); prev != nil && !prev.Op().IsEHPad() && prev.AlwaysContinues() && !prev.Type().IsToken(); prev = in.Prev() {
		c.erase(prev)
		changed = in
	}
	return changed
}
