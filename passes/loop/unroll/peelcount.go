package unroll

// How many iterations to peel: as many as it takes for a phi or a comparison to stop changing in
// those that remain, or else as many as the profile expects.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/hint"
)

const maxPeeled = 7 // over all runs of the pass

func (c *candidate) choosePeeling() plan {
	before, _ := hint.Number(c.loop, peeledHint)
	allowed := c.cx.Setting("unroll-peel-max-count", maxPeeled)
	most := min(allowed, c.limits.budget/c.size-1, hardLimit/c.length)
	switch forced := c.cx.Setting("unroll-force-peel-count", 0); {
	case !c.limits.peeling || !c.innermost:
		return plan{}
	case forced > 0:
		return c.peelAsAsked(forced)
	case most < 1 || before >= allowed:
		return plan{}
	}
	p := plan{peeled: c.settlePhis(most), reason: "so that a phi is invariant in the rest"}
	tests := c.settleComparisons(most)
	if tests.peeled > p.peeled {
		p = plan{peeled: tests.peeled, reason: "so that a comparison has one outcome in the rest"}
	}
	if p.peeled == 0 && c.provesLoadSafe() {
		p = plan{peeled: 1, reason: "so that a load that an exit depends on is known to be safe in the rest"}
	}
	switch expected, profiled := c.profiledTrips(); {
	case p.peeled > 0 && before+p.peeled <= allowed:
		return p
	case tests.lastDiffers:
		return plan{peeled: 1, peelsLast: true, settled: tests.settled, reason: "so that a comparison has one outcome in the rest"}
	case c.trips == 0 && c.limits.profilePeeling && profiled && before+expected <= most && c.sideExitsAreFatal():
		return plan{peeled: expected, final: true, reason: "since the profile expects no more"}
	}
	return plan{}
}

func (c *candidate) peelAsAsked(peeled int) plan {
	if peeled*c.length > hardLimit {
		return refuse("%d copies would have more than %d instructions", peeled, hardLimit)
	}
	return plan{peeled: peeled, final: true, reason: "as a flag asks"}
}

// settlePhis is the longest that any phi of the header takes to become invariant, if that is within a limit.
func (c *candidate) settlePhis(most int) (peeled int) {
	maySettle := func(phi *ir.Instr) bool { return !stepsFrom(phi, phi.IncomingFrom(c.latch)) }
	if !slices.ContainsFunc(c.phis, maySettle) {
		return 0
	}
	// A value's delay is how many iterations it takes; one that has none yet may never settle.
	delays := map[*ir.Instr]int{}
	delayOf := func(v ir.Value) (int, bool) {
		n, known := delays[ir.AsInstr(v)]
		return n, known || c.loop.IsInvariant(v)
	}
	for round := 1; round <= most; round++ {
		known := len(delays)
		for _, b := range c.blocks {
			for in := range b.Instrs() {
				if op := in.Op(); op.IsBinary() || op.IsCompare() || op.IsCast() {
					x, xSettles := delayOf(in.Operand(0))
					if y, ySettles := delayOf(in.Operand(in.NumOperands() - 1)); xSettles && ySettles {
						delays[in] = max(x, y)
					}
				}
			}
		}
		for _, phi := range c.phis {
			if n, settles := delayOf(phi.IncomingFrom(c.latch)); settles && n < most {
				delays[phi], peeled = n+1, max(peeled, n+1)
			}
		}
		if len(delays) == known {
			break
		}
	}
	return peeled
}

// stepsFrom reports whether a value is a phi with something added, or the like. Such a phi never settles.
func stepsFrom(phi *ir.Instr, next ir.Value) bool {
	in := ir.AsInstr(next)
	return in != nil && in.Op() != ir.Phi && slices.Contains(in.OperandValues(), ir.Value(phi))
}

// outcome is the result of a comparison.
type outcome struct {
	test  *ir.Instr
	holds bool
}

// comparisons gathers how much peeling would decide the comparisons of a counter in a loop.
type comparisons struct {
	*candidate
	most, peeled int
	lastDiffers  bool      // one turns in the last iteration
	settled      []outcome // of those, the ones that have one outcome in all before it
}

func (c *candidate) settleComparisons(most int) *comparisons {
	if c.maxTrips > 1 {
		most = min(most, c.maxTrips-2) // or no loop would be left
	}
	t := &comparisons{candidate: c, most: most}
	for _, b := range c.loop.Blocks() {
		for in := range b.Instrs() {
			switch id := in.Intrinsic(); {
			case in.Op() == ir.Select, in.IsCondBr() && b != c.latch:
				t.condition(in.Operand(0), 0)
			case id == intrinsic.SMin, id == intrinsic.SMax:
				t.minMax(in, ir.SLT, scev.NSW)
			case id == intrinsic.UMin, id == intrinsic.UMax:
				t.minMax(in, ir.ULT, scev.NUW)
			}
		}
	}
	return t
}

func (t *comparisons) condition(v ir.Value, depth int) {
	const maxDepth = 4
	switch in := ir.AsInstr(v); {
	case in == nil || !in.Type().IsInt() || depth == maxDepth:
	case in.Op() == ir.And || in.Op() == ir.Or:
		t.condition(in.Operand(0), depth+1)
		t.condition(in.Operand(1), depth+1)
	case in.Op() == ir.ICmp:
		t.comparison(in)
	}
}

func (t *comparisons) comparison(test *ir.Instr) {
	s := t.scev
	p, counter, bound := test.Predicate(), s.Of(test.Operand(0)), s.Of(test.Operand(1))
	if counter.Kind() != scev.AddRec {
		p, counter, bound = p.Swapped(), bound, counter
	}
	if !counter.IsAffineIn(t.loop) || s.Holds(p, counter, bound) || s.Holds(p.Inverse(), counter, bound) {
		return
	}
	unsigned, signed := s.NeverWraps(counter, scev.NUW), s.NeverWraps(counter, scev.NSW)
	neverReturns := unsigned || signed || counter.Has(scev.NW)
	if _, turnsOnce := s.Trend(p, counter); !turnsOnce && !(p.IsEquality() && neverReturns) {
		return
	}
	holds := s.Holds(p, t.at(counter, t.peeled), bound)
	if !holds {
		p = p.Inverse()
	}
	n, turns := t.turningPoint(p, counter, bound)
	if !turns && t.turnsAtEnd(p, counter, bound) {
		if t.lastDiffers = true; p != ir.EQ && t.loop.Contains(test.Block()) {
			t.settled = append(t.settled, outcome{test, holds})
		}
	}
	// "Not equal" fails in one iteration only, which must go too.
	if next := t.at(counter, n+1); turns && p.IsEquality() && s.Holds(p, next, bound) {
		n++
	}
	if turns && n <= t.most {
		t.peeled = n
	}
}

// minMax looks for the iteration from which a minimum or a maximum always picks the same operand.
func (t *comparisons) minMax(call *ir.Instr, less ir.Predicate, noWrap scev.Flags) {
	x, y := call.Operand(0), call.Operand(1)
	if t.loop.IsInvariant(x) {
		x, y = y, x
	}
	if !call.Type().IsInt() || !t.loop.IsInvariant(y) {
		return
	}
	counter := t.scev.Of(x)
	if !counter.IsAffineIn(t.loop) || !t.scev.NeverWraps(counter, noWrap) {
		return
	}
	if t.scev.IsNegative(counter.Step()) {
		less = less.Swapped()
	} else if !t.scev.IsPositive(counter.Step()) {
		return
	}
	if n, turns := t.turningPoint(less, counter, t.scev.Of(y)); turns {
		t.peeled = n
	} else if t.turnsAtEnd(less, counter, t.scev.Of(y)) {
		t.lastDiffers = true
	}
}

func (t *comparisons) at(counter *scev.Expr, iteration int) *scev.Expr {
	return t.scev.AtIteration(counter, t.scev.Const(counter.Type(), int64(iteration)))
}

// turningPoint finds the first iteration, past those that go anyway, in which a comparison is known to fail.
func (t *comparisons) turningPoint(p ir.Predicate, counter, bound *scev.Expr) (n int, ok bool) {
	for n = t.peeled; n < t.most && t.scev.Holds(p, t.at(counter, n), bound); {
		n++
	}
	return n, t.scev.Holds(p.Inverse(), t.at(counter, n), bound)
}

// turnsAtEnd reports whether a comparison fails in the last iteration and holds in the one before.
func (t *comparisons) turnsAtEnd(p ir.Predicate, counter, bound *scev.Expr) bool {
	s, last := t.scev, t.counts.Exact
	if !t.canPeelLast() || !s.IsAvailableAtEntry(bound, t.loop) {
		return false
	}
	return s.HoldsAtEntry(t.loop, p.Inverse(), s.AtIteration(counter, last), bound) &&
		s.HoldsAtEntry(t.loop, p, s.AtIteration(counter, s.Plus(last, -1)), bound)
}

// provesLoadSafe reports whether a loop that writes nothing, and whose side exits are all fatal, tests
// a value that it loads from a fixed address. After one iteration that load could be hoisted.
func (c *candidate) provesLoadSafe() bool {
	if len(c.exiting) < 2 || !c.sideExitsAreFatal() {
		return false
	}
	tree := c.loop.Info().DomTree()
	var dependent ir.InstrSet
	for _, b := range c.blocks {
		for in := range b.Instrs() {
			if in.MayWriteMemory() {
				return false
			}
			isUnproven := in.Op() == ir.Load && b != c.header && c.loop.IsInvariant(in.Address()) && tree.Dominates(b, c.latch) &&
				!in.Type().IsScalable() && !facts.Query{Dom: tree}.At(in).IsDereferenceable(in.Address(), in.Type().StoreSize(), 1)
			if isUnproven || dependent.Has(in) {
				for user := range in.Users() {
					dependent.Add(user)
				}
			}
		}
	}
	return slices.ContainsFunc(c.exiting, func(b *ir.Block) bool { return dependent.Has(b.Last()) })
}

// sideExitsAreFatal reports whether the program can go on only if the loop is left by its latch.
func (c *candidate) sideExitsAreFatal() bool {
	for _, b := range c.exiting {
		for succ := range b.Succs() {
			if b != c.latch && !c.loop.Contains(succ) && succ.Last().Op() != ir.Unreachable {
				return false
			}
		}
	}
	return true
}
