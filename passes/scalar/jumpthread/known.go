package jumpthread

// What a value of a block is, given the edge by which the block was entered.

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// maxSteps bounds the instructions that are evaluated for one question.
const maxSteps = 32

// An entry evaluates the instructions of a block as they would run after one predecessor.
type entry struct {
	*threader
	pred, b *ir.Block
	steps   int
}

// valueAfter is the constant that v, which b uses, is when control comes from pred; or nil.
func (t *threader) valueAfter(v ir.Value, pred, b *ir.Block) ir.Constant {
	e := entry{threader: t, pred: pred, b: b}
	return e.value(v)
}

func (e *entry) value(v ir.Value) ir.Constant {
	if e.steps++; e.steps > maxSteps {
		return nil
	}
	in := ir.AsInstr(v)
	switch {
	case in == nil || in.Block() != e.b:
		c := e.onEdge(v)
		if c == nil && in != nil && in.Op().IsCompare() && !definedIn(in.Operand(0), e.b) {
			return e.compareOnEdge(in.Predicate(), in.Operand(0), in.Operand(1))
		}
		return c
	case in.Op() == ir.Phi:
		return e.onEdge(in.IncomingFrom(e.pred))
	case in.Op() == ir.Freeze:
		// What is deduced may be poison instead, and all uses of a freeze must agree on what that becomes.
		isStated := ir.IsConstant(edit.ValueOnEdge(in.Operand(0), e.pred, e.b))
		if c := e.value(in.Operand(0)); c != nil && fold.IsWellDefined(c) && (isStated || in.HasOneUse()) {
			return c
		}
	case in.Op().IsCompare():
		return e.compare(in)
	case in.Op().IsCast(), in.Op().IsBinary() && ir.IsConstant(in.Operand(1)):
		return e.applied(in)
	case in.Op() == ir.Select, in.Op() == ir.And, in.Op() == ir.Or:
		return e.choice(in)
	}
	return nil
}

// onEdge is the constant that a value from outside the block is on the edge, or nil.
func (e *entry) onEdge(v ir.Value) ir.Constant {
	if c, ok := v.(ir.Constant); ok {
		return c
	}
	return e.ranges.OnEdge(v, e.pred, e.b).Constant(v.Type())
}

func (e *entry) compareOnEdge(p ir.Predicate, x, y ir.Value) ir.Constant {
	if c, ok := y.(ir.Constant); ok && !x.Type().IsVector() {
		if holds, decided := e.ranges.OnEdge(x, e.pred, e.b).Decides(p, c); decided {
			return e.f.Module().Bool(holds)
		}
	}
	return nil
}

// applied folds an instruction whose first operand is the only one that is not a constant.
func (e *entry) applied(in *ir.Instr) ir.Constant {
	operands := []ir.Constant{e.value(in.Operand(0))}
	if operands[0] == nil {
		return nil
	}
	if in.NumOperands() > 1 {
		operands = append(operands, in.Operand(1).(ir.Constant))
	}
	return fold.Instr(in, operands)
}

func (e *entry) compare(in *ir.Instr) ir.Constant {
	p, x, y := in.Predicate(), in.Operand(0), in.Operand(1)
	if u, v := edit.ValueOnEdge(x, e.pred, e.b), edit.ValueOnEdge(y, e.pred, e.b); u != x || v != y {
		// Round a loop, an entry of a phi can be last time's value of the other operand.
		if definedIn(u, e.b) || definedIn(v, e.b) {
			return nil
		}
		if c, ok := simplify.Compare(p, u, v, facts.Query{}).(ir.Constant); ok {
			return c
		}
		x, y = u, v
	}
	bound, isConstant := y.(ir.Constant)
	switch sum := ir.AsOp(x, ir.Add); {
	case !isConstant:
		return nil
	case !definedIn(x, e.b):
		return e.compareOnEdge(p, x, y)
	case sum != nil && sum.Type().IsInt() && !definedIn(sum.Operand(0), e.b):
		if offset, ok := ir.AsInt(sum.Operand(1)); ok {
			r := e.ranges.OnEdge(sum.Operand(0), e.pred, e.b).Range(offset.Width()).Offset(offset)
			if holds, decided := ranges.Within(r).Decides(p, bound); decided {
				return e.f.Module().Bool(holds)
			}
		}
	}
	if c := e.value(x); c != nil {
		return fold.Compare(p, c, bound)
	}
	return nil
}

// choice evaluates an and or an or that one operand settles, or a select of a constant.
func (e *entry) choice(in *ir.Instr) ir.Constant {
	x, y, isOr := facts.LogicalOr(in)
	isLogic := isOr
	if !isOr {
		x, y, isLogic = facts.LogicalAnd(in)
	}
	if isLogic && in.Type().IsBool() {
		if settling := e.f.Module().Bool(isOr); e.settles(x, settling) || e.settles(y, settling) {
			return settling
		}
		return nil
	}
	if in.Op() != ir.Select {
		return nil
	}
	var chosen ir.Value
	switch condition := e.value(in.Operand(0)); {
	case condition == nil:
	case ir.IsOne(condition):
		chosen = in.Operand(1)
	case ir.IsZero(condition):
		chosen = in.Operand(2)
	}
	c, _ := chosen.(ir.Constant)
	return c
}

func (e *entry) settles(v ir.Value, settling *ir.Const) bool {
	c := e.value(v)
	return c != nil && (c == settling || ir.IsUndefOrPoison(c))
}

// valueAfterTwo is valueAfter for the path from first through middle to b, its only successor that matters.
func (t *threader) valueAfterTwo(v ir.Value, first, middle, b *ir.Block) ir.Constant {
	leaf := func(v ir.Value) ir.Constant {
		switch {
		case definedIn(v, b):
			return nil
		case definedIn(v, middle):
			c, _ := edit.ValueOnEdge(v, first, middle).(ir.Constant)
			return c
		}
		return t.valueAfter(v, first, middle)
	}
	compare := ir.AsInstr(v)
	if compare == nil || compare.Block() != b || !compare.Op().IsCompare() {
		return leaf(v)
	}
	if x, y := leaf(compare.Operand(0)), leaf(compare.Operand(1)); x != nil && y != nil {
		return fold.Compare(compare.Predicate(), x, y)
	}
	return nil
}
