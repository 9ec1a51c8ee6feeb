// Package correlated is the pass correlated-propagation. It asks, for each instruction, what its
// operands may be at just that place, and simplifies it to match.
package correlated

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

type propagator struct {
	*passes.Context
	ranges *ranges.Analysis
	// tree is that of the function as it came. Edges only go, so what it says dominates still does.
	tree     *dom.Tree
	returned ranges.Set
}

// Run simplifies a function.
func Run(f *ir.Function, cx *passes.Context) {
	p := propagator{Context: cx, ranges: ranges.For(f, &cx.Cache), tree: cx.DomTree(f)}
	// Earlier blocks go first, so that later questions find them simplified.
	for _, b := range f.PreOrder() {
		if !b.IsEntry() && !b.HasUses() {
			continue // a switch no longer leads here
		}
		for in := range b.Instrs() {
			p.visit(in)
		}
	}
	p.annotateResult(f)
}

func (p *propagator) visit(in *ir.Instr) {
	switch in.Op() {
	case ir.Select:
		p.bypassSelect(in)
	case ir.Phi:
		p.simplifyPhi(in)
	case ir.ICmp:
		p.simplifyComparison(in)
	case ir.Call, ir.Invoke:
		p.simplifyCall(in)
	case ir.Switch:
		p.pruneSwitch(in)
	case ir.Ret:
		p.simplifyReturn(in)
	case ir.SDiv, ir.SRem:
		p.simplifySignedDivision(in)
	case ir.UDiv, ir.URem:
		p.simplifyUnsignedDivision(in)
	case ir.AShr, ir.SExt, ir.SIToFP:
		p.dropSign(in)
	case ir.And:
		p.dropMask(in)
	default:
		p.addPromises(in)
	}
}

// operand is the range of an integer operand.
func (p *propagator) operand(in *ir.Instr, i int) apint.Range {
	return p.ranges.AtUse(in.OperandUse(i)).Range(in.Operand(i).Type().Bits())
}

// bypassSelect gives each user of a select the arm that is chosen on the way to it.
func (p *propagator) bypassSelect(sel *ir.Instr) {
	cond := sel.Operand(0)
	if sel.Type().IsVector() || ir.IsConstant(cond) || !sel.HasUses() {
		return
	}
	for u := range sel.Uses() {
		var known ir.Constant
		if user := u.Instr(); user.Op() == ir.Phi {
			known = p.ranges.OnEdge(cond, u.Block(), user.Block()).Constant(cond.Type())
		} else {
			known = p.constantAt(cond, user)
		}
		if arm := chosenArm(sel, known); arm != nil {
			p.Did(u.Instr(), "%v is %v here, since the outcome of %v is known", sel, arm, cond)
			u.Set(arm)
		}
	}
	if !sel.HasUses() {
		sel.Erase()
	}
}

// chosenArm is the operand that a select gives if its condition is a known constant, or nil.
func chosenArm(sel *ir.Instr, cond ir.Constant) ir.Value {
	switch {
	case ir.IsOne(cond):
		return sel.Operand(1)
	case ir.IsZero(cond):
		return sel.Operand(2)
	}
	return nil
}

func (p *propagator) simplifyPhi(phi *ir.Instr) {
	changed := false
	for i, from := range phi.IncomingBlocks() {
		if v := p.entryOnEdge(phi.Operand(i), from, phi.Block()); v != nil {
			p.Did(phi, "%v is %v on the edge from %v", phi.Operand(i), v, from)
			phi.SetOperand(i, v)
			changed = true
		}
	}
	if v := simplify.Instr(phi, facts.Query{Dom: p.tree, Instr: phi}); v != nil {
		p.Did(phi, "%v is %v on every edge", phi, v)
		phi.ReplaceWith(v)
	} else if v := p.commonEntry(phi); v != nil && !changed {
		p.Did(phi, "%v is %v: on the edges that give a constant, that is its value too", phi, v)
		phi.ReplaceWith(v)
	}
}

// entryOnEdge returns something simpler that equals v on an edge, or nil.
func (p *propagator) entryOnEdge(v ir.Value, from, to *ir.Block) ir.Value {
	if ir.IsConstant(v) {
		return nil
	}
	known := p.ranges.OnEdge(v, from, to)
	if c := known.Constant(v.Type()); c != nil && facts.CanStandForEqual(c) {
		return c
	}
	sel := ir.AsOp(v, ir.Select)
	if sel == nil {
		return nil
	}
	if cond := sel.Operand(0); !cond.Type().IsVector() {
		if arm := chosenArm(sel, p.ranges.OnEdge(cond, from, to).Constant(cond.Type())); arm != nil {
			return arm
		}
	}
	for arm := 2; arm >= 1; arm-- { // a select that is not one of its arms is the other
		if c, ok := sel.Operand(arm).(ir.Constant); ok && (c.Type().Scalar().IsInt() || c.Type().IsPointer()) {
			if equal, decided := known.Decides(ir.EQ, c); decided && !equal {
				return sel.Operand(3 - arm)
			}
		}
	}
	return nil
}

// commonEntry returns the one entry of a phi that is not a constant, if it equals each of the
// constants on that one's edge. Else it returns nil.
func (p *propagator) commonEntry(phi *ir.Instr) ir.Value {
	var common ir.Value
	hasConstant := false
	for _, v := range phi.Operands() {
		switch {
		case ir.IsConstant(v):
			hasConstant = true
		case common == nil:
			common = v
		case v != common:
			return nil
		}
	}
	if !hasConstant || common == nil || !p.tree.AvailableIn(common, phi.Block()) {
		return nil
	}
	for v, from := range phi.Incoming() {
		if c, ok := v.(ir.Constant); ok && (c != p.ranges.OnEdge(common, from, phi.Block()).Constant(phi.Type()) || !facts.CanStandForEqual(c)) {
			return nil
		}
	}
	if !(facts.Query{Dom: p.tree, Instr: phi}).NotPoison(common) {
		return nil
	}
	return common
}

func (p *propagator) simplifyComparison(cmp *ir.Instr) {
	if holds, decided := p.decide(cmp); decided {
		p.Did(cmp, "%v is always %v here, given what its operands can be", cmp, holds)
		cmp.ReplaceWith(ir.ConstBool(cmp.Type(), holds))
		return
	}
	pred := cmp.Predicate()
	if pred.IsEquality() || !cmp.Operand(0).Type().Scalar().IsInt() || pred.IsUnsigned() && cmp.Has(ir.SameSign) {
		return
	}
	switch x, y := p.operand(cmp, 0), p.operand(cmp, 1); {
	case haveSameSign(x, y):
		p.Did(cmp, "%v is now unsigned and samesign: its operands have the same sign", cmp)
		cmp.SetPredicate(pred.Unsigned())
		cmp.AddFlags(ir.SameSign)
	case pred.IsSigned() && (x.IsNegative() && y.IsNonNegative() || x.IsNonNegative() && y.IsNegative()):
		p.Did(cmp, "%v is now unsigned: its operands have opposite signs", cmp)
		cmp.SetPredicate(pred.Unsigned().Inverse())
	}
}

func haveSameSign(x, y apint.Range) bool {
	return x.IsEmpty() || y.IsEmpty() || x.IsNonNegative() && y.IsNonNegative() || x.IsNegative() && y.IsNegative()
}

func (p *propagator) decide(cmp *ir.Instr) (holds, decided bool) {
	pred, x, y := cmp.Predicate(), cmp.Operand(0), cmp.Operand(1)
	if c, ok := y.(ir.Constant); ok {
		return p.ranges.Decides(pred, x, c, cmp)
	}
	if c, ok := x.(ir.Constant); ok {
		return p.ranges.Decides(pred.Swapped(), y, c, cmp)
	}
	if left := p.ranges.At(x, cmp); !left.IsAnything() {
		return left.Compare(pred, p.ranges.At(y, cmp))
	}
	return false, false
}

// pruneSwitch removes the cases that cannot occur, and the default if the others cover every value.
func (p *propagator) pruneSwitch(sw *ir.Instr) {
	b, changed := sw.Block(), false
	for i := 0; i < sw.NumCases(); {
		value, _ := sw.Case(i)
		switch equal, decided := p.ranges.Decides(ir.EQ, sw.Operand(0), value, sw); {
		case !decided:
			i++
		case equal:
			p.Did(sw, "the switch in %v always sees %v", b, value)
			sw.SetOperand(0, value)
			edit.FoldTerminator(b, false)
			return
		default:
			p.Did(sw, "the switch in %v never sees %v", b, value)
			edit.DropCase(sw, i)
			changed = true
		}
	}
	if old := sw.Succ(0); sw.NumCases() > 1 && old.FirstNonPhi().Op() != ir.Unreachable && coversAll(sw, p.operand(sw, 0)) {
		p.Did(sw, "the switch in %v never takes its default: its cases cover every possible value", b)
		unreachable := edit.NewUnreachableDefault(sw)
		edit.DropPhiEntries(old, b, false)
		sw.SetSucc(0, unreachable)
		changed = true
	}
	if changed {
		edit.FoldTerminator(b, false)
	}
}

func coversAll(sw *ir.Instr, possible apint.Range) bool {
	covered := 0
	for i := range sw.NumCases() {
		if value, _ := sw.Case(i); possible.Contains(value.Int()) {
			covered++
		}
	}
	return !ranges.HasMoreThan(possible, covered)
}

func (p *propagator) simplifyReturn(ret *ir.Instr) {
	if ret.NumOperands() == 0 {
		return
	}
	v := ret.Operand(0)
	known := p.ranges.At(v, ret)
	if v.Type().Scalar().IsInt() {
		p.returned = p.returned.Union(ranges.Within(known.Range(v.Type().Bits())))
	}
	if c := p.constantAt(v, ret); c != nil && (ret.Prev() == nil || !ret.Prev().Has(ir.MustTail)) {
		p.Did(ret, "%v is always %v where %v returns it", v, c, ret.Block())
		ret.SetOperand(0, c)
	}
}

// constantAt is the constant that a value, which is not one, always has at an instruction; or nil.
func (p *propagator) constantAt(v ir.Value, at *ir.Instr) ir.Constant {
	if ir.IsConstant(v) {
		return nil
	}
	if c := p.ranges.At(v, at).Constant(v.Type()); c != nil && facts.CanStandForEqual(c) {
		return c
	}
	if cmp := ir.AsOp(v, ir.ICmp); cmp != nil && ir.IsConstant(cmp.Operand(1)) {
		if holds, decided := p.ranges.Decides(cmp.Predicate(), cmp.Operand(0), cmp.Operand(1).(ir.Constant), at); decided {
			return ir.ConstBool(v.Type(), holds)
		}
	}
	return nil
}

func (p *propagator) annotateResult(f *ir.Function) {
	// The linker may pick another copy of the function, which was optimized in another way.
	if !p.returned.IsRange() || !f.HasExactDefinition() {
		return
	}
	attrs := f.Attrs()
	if narrower, changed := edit.WithRange(attrs.Ret, p.returned.Range(f.ResultType().Bits())); changed {
		p.Did(f, "the result of %v is now declared to be %v", f, p.returned)
		attrs.Ret = narrower
		f.SetAttrs(attrs)
	}
}
