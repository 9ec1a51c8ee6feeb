// What is done with a decided comparison: it becomes a constant, or an intrinsic becomes simpler.

package constraints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func comparisonOf(test *ir.Instr) facts.Comparison {
	return facts.Comparison{Pred: test.Predicate(), X: test.Operand(0), Y: test.Operand(1), SameSign: test.Has(ir.SameSign)}
}

func (p *pass) simplifyUse(u *ir.Use) {
	test := ir.AsOp(u.Value(), ir.ICmp)
	if test == nil {
		return
	}
	if v := p.known.decide(comparisonOf(test)); v.isDecided() {
		p.replaceFrom(placeOf(u), test, v)
	} else {
		p.simplifyJunction(u, test)
	}
}

// replaceFrom gives a comparison its outcome at a place, and wherever that dominates. An assumption
// keeps its condition, for other passes to learn from.
func (p *pass) replaceFrom(place, test *ir.Instr, v verdict) {
	isCovered := func(in *ir.Instr) bool {
		if in.Block() == place.Block() {
			return !in.ComesBefore(place)
		}
		return p.tree.Reachable(in.Block()) && p.tree.Dominates(place.Block(), in.Block())
	}
	var covered []*ir.Use
	for u := range test.Uses() {
		if isCovered(placeOf(u)) && u.Instr().Intrinsic() != intrinsic.Assume {
			covered = append(covered, u)
		}
	}
	if len(covered) == 0 {
		return
	}
	outcome := ir.ConstBool(test.Type(), v.isTrue)
	p.explain(test, v, "%v is %v in %v", test, outcome, place.Block())
	for _, u := range covered {
		u.Set(outcome)
	}
	for _, record := range ir.RecordsOf(test) {
		if isCovered(record.Instr()) {
			record.Replace(test, outcome)
		}
	}
	if !test.HasUses() {
		p.eraseLater(test)
	}
}

// simplifyJunction decides one operand of an "and" on the assumption that the other is true, since
// it matters only then. In an "or", the other is false.
func (p *pass) simplifyJunction(u *ir.Use, test *ir.Instr) {
	junction := u.Instr()
	// The second operand of a select may be poison where the first decides, so it says nothing about the first.
	if !junction.HasUses() || (junction.Op() == ir.Select && junction.Operand(0) == test) {
		return
	}
	isAnd := true
	other, second, ok := facts.LogicalAnd(junction)
	if !ok {
		isAnd = false
		other, second, ok = facts.LogicalOr(junction)
	}
	if !ok {
		return
	}
	if u.Index() == 0 {
		other = second
	}
	before := p.known.mark()
	defer p.known.restore(before)
	for _, f := range factsOf(other, isAnd) {
		p.known.state(f.Comparison, f.reason)
	}
	if p.known.mark() == before {
		return
	}
	switch v := p.known.decide(comparisonOf(test)); {
	case !v.isDecided():
	case v.isTrue == isAnd:
		p.replace(junction, other, v)
	default:
		p.replace(junction, ir.ConstBool(junction.Type(), v.isTrue), v)
	}
}

func (p *pass) simplifyCall(call *ir.Instr) {
	id := call.Intrinsic()
	if order, isMinMax := facts.MinMaxPredicate(id); isMinMax {
		p.simplifyMinMax(call, order.NonStrict())
		return
	}
	switch id {
	case intrinsic.UCmp:
		p.simplifyThreeWay(call, ir.UGT)
	case intrinsic.SCmp:
		p.simplifyThreeWay(call, ir.SGT)
	case intrinsic.SSubWithOverflow:
		p.simplifyCheckedSub(call)
	}
}

func (p *pass) simplifyMinMax(call *ir.Instr, wins ir.Predicate) {
	for i := range 2 {
		x, y := call.Operand(i), call.Operand(1-i)
		v := p.known.decide(facts.Comparison{Pred: wins, X: x, Y: y})
		if !v.isDecided() {
			continue
		}
		winner := y
		if v.isTrue {
			winner = x
		}
		p.replace(call, winner, v)
		return
	}
}

func (p *pass) simplifyThreeWay(call *ir.Instr, greater ir.Predicate) {
	for _, outcome := range [...]struct {
		pred   ir.Predicate
		result int64
	}{{greater, 1}, {greater.Swapped(), -1}, {ir.EQ, 0}} {
		v := p.known.decide(facts.Comparison{Pred: outcome.pred, X: call.Operand(0), Y: call.Operand(1)})
		if v.isDecided() && v.isTrue {
			p.replace(call, ir.ConstInt(call.Type(), outcome.result), v)
			return
		}
	}
}

// simplifyCheckedSub drops the check from x - y, where x >= y >= 0.
func (p *pass) simplifyCheckedSub(call *ir.Instr) {
	x, y := call.Operand(0), call.Operand(1)
	if !p.known.holds(facts.Comparison{Pred: ir.SGE, X: x, Y: y}, atLeastZero(y)) {
		return
	}
	var result ir.Value
	isStillUsed := false
	for _, user := range slices.Collect(call.Users()) {
		if user.Op() != ir.ExtractValue {
			isStillUsed = true
			continue
		}
		p.cx.Did(user, "%v cannot overflow: %v is between 0 and %v", call, y, x)
		if user.Indices()[0] == 1 {
			ir.ReplaceAllUses(user, ir.Zero(user.Type()))
		} else {
			if result == nil {
				result = edit.Before(call).Binary(ir.Sub, 0, x, y, "")
			}
			ir.ReplaceAllUses(user, result)
		}
		user.SetOperand(0, ir.Poison(call.Type()))
		p.eraseLater(user)
	}
	if !isStillUsed {
		p.eraseLater(call)
	}
}

func (p *pass) replace(in *ir.Instr, with ir.Value, v verdict) {
	p.explain(in, v, "%v is %v", in, with)
	ir.ReplaceAllUses(in, with)
	p.eraseLater(in)
}

func (p *pass) eraseLater(in *ir.Instr) {
	if p.isReplaced.Add(in) {
		p.replaced = append(p.replaced, in)
	}
}

// explain reports a change, with the values that its proof rests on.
func (p *pass) explain(subject *ir.Instr, v verdict, format string, args ...any) {
	if !p.cx.Listening() {
		return
	}
	reasons := v.proof.reasons()
	if len(reasons) == 0 {
		p.cx.Did(subject, format+": that follows from how its operands are computed", args...)
		return
	}
	slices.SortFunc(reasons, func(a, b ir.Value) int { return cmp.Compare(a.ID(), b.ID()) })
	reasons = slices.Compact(reasons)
	for _, reason := range reasons {
		args = append(args, reason)
	}
	p.cx.Did(subject, format+": that follows from what is known of %v"+strings.Repeat(", %v", len(reasons)-1), args...)
}
