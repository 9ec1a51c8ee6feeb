package gvn

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// This file learns from conditions: what is equal past a branch, a switch or an assume, and which
// blocks a constant condition makes dead.

// region is the code in which a fact holds: all that an assume dominates, or else an edge.
type region struct {
	edge
	assume *ir.Instr

	// If tested is not nil, these are all of its uses that may lie in the region.
	tested ir.Value
	uses   []*ir.Use
}

func (p *pass) covers(r region, u *ir.Use) bool {
	switch {
	case r.assume == nil:
		return p.cfg.Tree.EdgeDominatesUse(r.from, r.to, u)
	case u.Block() == r.from:
		return u.Instr().Op() == ir.Phi || r.assume != u.Instr() && r.assume.ComesBefore(u.Instr())
	}
	return p.cfg.Tree.Dominates(r.from, u.Block())
}

func (p *pass) learnFromBranch(br *ir.Instr) {
	b, cond := br.Block(), br.Operand(0)
	if br.Succ(0) == br.Succ(1) {
		return
	}
	if value, ok := ir.AsInt(cond); ok {
		untaken := br.Succ(1)
		if value.IsZero() {
			untaken = br.Succ(0)
		}
		p.killEdge(edge{b, untaken})
		return
	}
	p.learn(cond, ir.ConstBool(cond.Type(), true), region{edge: edge{b, br.Succ(0)}})
	p.learn(cond, ir.ConstBool(cond.Type(), false), region{edge: edge{b, br.Succ(1)}})
}

func (p *pass) learnFromSwitch(sw *ir.Instr) {
	edges := map[*ir.Block]int{}
	for succ := range sw.Succs() {
		edges[succ]++
	}
	tested, uses := sw.Operand(0), p.usesByTarget(sw)
	for i := range sw.NumCases() {
		if value, target := sw.Case(i); edges[target] == 1 {
			p.learn(tested, value, region{edge: edge{sw.Block(), target}, tested: tested, uses: uses[target]})
		}
	}
}

// usesByTarget sorts the uses of what a switch tests by the block right below it that dominates them,
// so that each case need not go through them all.
func (p *pass) usesByTarget(sw *ir.Instr) map[*ir.Block][]*ir.Use {
	if ir.IsConstant(sw.Operand(0)) {
		return nil
	}
	uses, top := map[*ir.Block][]*ir.Use{}, sw.Block()
	var targetOf ir.BlockMap[*ir.Block]
	var path []*ir.Block
	for u := range sw.Operand(0).Uses() {
		b := u.Block()
		if b == top || !p.cfg.Tree.Reachable(b) || !p.cfg.Tree.Dominates(top, b) {
			if b == top && u.Instr().Op() == ir.Phi {
				uses[u.Instr().Block()] = append(uses[u.Instr().Block()], u)
			}
			continue
		}
		for path = path[:0]; targetOf.Get(b) == nil && p.cfg.Tree.Idom(b) != top; b = p.cfg.Tree.Idom(b) {
			path = append(path, b)
		}
		target := cmp.Or(targetOf.Get(b), b)
		for _, passed := range path {
			targetOf.Set(passed, target)
		}
		uses[target] = append(uses[target], u)
	}
	return uses
}

func (p *pass) learnFromAssume(assume *ir.Instr) {
	cond := assume.Operand(0)
	value, isConstant := ir.AsInt(cond)
	if !isConstant {
		p.learn(cond, ir.ConstBool(cond.Type(), true), region{edge: edge{from: assume.Block()}, assume: assume})
		return
	}
	if assume.HasBundles() {
		return
	}
	if cx := cond.Type().Context(); value.IsZero() {
		// This store is undefined, which lets simplifycfg remove the path.
		edit.Before(assume).Add(ir.NewStore(ir.Poison(cx.Int(8)), ir.Zero(cx.Pointer(0)), 1), "")
	}
	p.cx.Did(assume, "removed an assume whose condition is always %v", cond)
	assume.Erase()
}

type equality struct{ x, y ir.Value }

// maxConsequences bounds what is derived from one condition.
const maxConsequences = 128

// learn uses, within a region, that two values are equal, and all that follows from it.
func (p *pass) learn(x, y ir.Value, r region) {
	work := append(make([]equality, 0, 4), equality{x, y})
	for steps := 0; len(work) > 0 && steps < maxConsequences; steps++ {
		old, better := p.orient(work[len(work)-1])
		work = work[:len(work)-1]
		if old == better || ir.IsConstant(old) {
			continue
		}
		// An instruction leads only its own class. The next round finds what this leaves.
		if ir.AsInstr(better) == nil && isInterchangeable(old, better) {
			p.lead(p.numberOf(old), better, r)
		}
		p.replaceIn(r, old, better)
		if value, ok := ir.AsInt(better); ok && value.Width() == 1 {
			work = p.appendConsequences(work, old, value.IsOne(), r)
		}
	}
}

// orient puts second the value to keep: a constant before an argument before an instruction, and the
// older of two alike.
func (p *pass) orient(e equality) (old, better ir.Value) {
	kind := func(v ir.Value) int {
		switch v.(type) {
		case *ir.Instr:
			return 2
		case *ir.Arg:
			return 1
		}
		return 0
	}
	if kind(e.x) < kind(e.y) || kind(e.x) == kind(e.y) && p.numberOf(e.x) < p.numberOf(e.y) {
		return e.y, e.x
	}
	return e.x, e.y
}

// lead makes a value a leader in the blocks that lie in a region together with all that they dominate.
func (p *pass) lead(n number, v ir.Value, r region) {
	switch {
	case r.assume != nil:
		for _, b := range p.cfg.Tree.Children(r.from) {
			p.table.addLeader(n, v, b)
		}
	case r.to.SinglePred() != nil:
		p.table.addLeader(n, v, r.to)
	}
}

func (p *pass) replaceIn(r region, old, better ir.Value) {
	if old.HasOneUse() && ir.AsInstr(better) != nil {
		return
	}
	anywhere := isInterchangeable(old, better)
	replace := func(u *ir.Use) {
		user := u.Instr()
		if user == nil || user.Intrinsic() == intrinsic.FakeUse || user.IsLifetimeMarker() || !p.covers(r, u) {
			return
		}
		if anywhere || needsOnlyAddress(user) {
			p.cx.Did(user, "%v equals %v here, because of the condition in %v", old, better, r.from)
			u.Set(better)
		}
	}
	if old == r.tested {
		for _, u := range r.uses {
			replace(u)
		}
		return
	}
	for u, next := old.FirstUse(), (*ir.Use)(nil); u != nil; u = next {
		next = u.Next()
		replace(u)
	}
}

// isInterchangeable reports whether one of two equal values may stand for the other in any use. Equal
// pointers may still belong to different objects.
func isInterchangeable(old, better ir.Value) bool {
	if !old.Type().IsPointer() {
		return true
	}
	if c, ok := better.(ir.Constant); ok && facts.CanStandForEqual(c) {
		return true
	}
	objects, others := facts.UnderlyingObjects(old), facts.UnderlyingObjects(better)
	return len(objects) == 1 && slices.Equal(objects, others)
}

// needsOnlyAddress reports whether a pointer's user, and all that it passes the pointer to, only
// compare it or turn it into a number.
func needsOnlyAddress(user *ir.Instr) bool {
	const maxUsers = 40
	work := []*ir.Instr{user}
	for i := 0; i < len(work); i++ {
		switch work[i].Op() {
		case ir.ICmp, ir.PtrToInt, ir.PtrToAddr:
		case ir.Phi, ir.Select:
			for next := range work[i].Users() {
				if len(work) == maxUsers {
					return false
				}
				if !slices.Contains(work, next) {
					work = append(work, next)
				}
			}
		default:
			return false
		}
	}
	return true
}

// appendConsequences adds to a list the equalities that follow from the value of a condition.
func (p *pass) appendConsequences(list []equality, cond ir.Value, isTrue bool, r region) []equality {
	value, opposite := ir.ConstBool(cond.Type(), isTrue), ir.ConstBool(cond.Type(), !isTrue)
	if x, y, ok := facts.Conjuncts(cond, isTrue); ok {
		return append(list, equality{x, value}, equality{y, value})
	}
	if x := facts.Not(cond); x != nil {
		return append(list, equality{x, opposite})
	}
	in := ir.AsInstr(cond)
	switch {
	case in == nil:
	case in.Op() == ir.Trunc && in.Has(ir.NUW):
		return append(list, equality{in.Operand(0), fold.Resize(value, in.Operand(0).Type(), false)})
	case in.Op().IsCompare():
		inverse := p.numberOfComparison(in, in.Predicate().Inverse())
		if other := p.leader(inverse, cmp.Or(r.to, r.from)); ir.AsInstr(other) != nil {
			p.replaceIn(r, other, opposite)
		}
		p.lead(inverse, opposite, r)
		if provesIdentical(in, isTrue) {
			return append(list, equality{in.Operand(0), in.Operand(1)})
		}
	}
	return list
}

// provesIdentical reports whether the outcome of a comparison shows its operands to have the same bits.
// Floats that compare equal need not: 0.0 equals -0.0, and a subnormal may count as zero.
func provesIdentical(compare *ir.Instr, isTrue bool) bool {
	pred := compare.Predicate()
	if !isTrue {
		pred = pred.Inverse()
	}
	if pred == ir.FOEQ || pred == ir.FUEQ && compare.Has(ir.NoNaNs) {
		return slices.ContainsFunc(compare.OperandValues(), func(v ir.Value) bool {
			c, ok := ir.AsFloatOrSplat(v)
			return ok && !c.IsZero() && !c.IsSubnormal()
		})
	}
	return pred == ir.EQ
}

// killEdge marks as dead the blocks that only an edge leads to. They stay for simplifycfg to remove,
// but what they give to phis becomes poison.
func (p *pass) killEdge(e edge) {
	root := e.to
	if !p.dead.Has(root) && root.SinglePred() == nil {
		root = p.split(e)
	}
	if root == nil || p.dead.Has(root) {
		return
	}
	p.cx.Did(e.from.Last(), "%v never branches to %v, so the values from there are ignored", e.from, e.to)
	for _, b := range p.markDead(root) {
		if p.dead.Has(b) {
			continue
		}
		for _, pred := range slices.Collect(b.Preds()) {
			if p.dead.Has(pred) {
				p.split(edge{pred, b})
			}
		}
		for phi := range b.Phis() {
			for i, pred := range phi.IncomingBlocks() {
				if p.dead.Has(pred) {
					phi.SetOperand(i, ir.Poison(phi.Type()))
				}
			}
		}
	}
}

// markDead spreads deadness from a block, and returns the blocks at which it stopped.
func (p *pass) markDead(root *ir.Block) (frontier []*ir.Block) {
	isLive := func(b *ir.Block) bool { return !p.dead.Has(b) }
	for work := []*ir.Block{root}; len(work) > 0; work = work[1:] {
		if p.dead.Has(work[0]) {
			continue
		}
		subtree := p.cfg.Tree.Subtree(work[0])
		for _, b := range subtree {
			p.dead.Add(b)
		}
		for _, b := range subtree {
			for succ := range b.Succs() {
				switch {
				case p.dead.Has(succ):
				case slices.ContainsFunc(slices.Collect(succ.Preds()), isLive):
					frontier = append(frontier, succ)
				default:
					work = append(work, succ)
				}
			}
		}
	}
	return edit.Distinct(frontier)
}

// numberDeadCode gives leaders to the blocks that the rounds have skipped, since PRE looks at every
// predecessor.
func (p *pass) numberDeadCode() {
	for _, b := range p.orderBlocks() {
		if p.dead.Has(b) {
			for in := range b.Instrs() {
				p.table.addLeader(p.numberOf(in), in, b)
			}
		}
	}
}
