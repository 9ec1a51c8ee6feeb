package vectorize

// The tests that run before the vector loop. Each is true when it would go wrong, and sends everything to the scalar loop.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
)

// tester writes the tests of one block.
type tester struct {
	*candidate
	edit.Builder
	expander *expand.Expander
	at       *ir.Instr
}

func (c *candidate) testerIn(b *ir.Block) tester {
	return tester{c, edit.Before(b.Last()), expand.New(c.scev, "vector"), b.Last()}
}

func (t tester) value(e *scev.Expr) ir.Value { return t.expander.Expand(e, t.at) }

// either is x || y. Both may be nil, for false.
func (t tester) either(x, y ir.Value, name string) ir.Value {
	switch {
	case x == nil || ir.IsZero(x):
		return y
	case y == nil || ir.IsZero(y):
		return x
	}
	return t.Binary(ir.Or, 0, x, y, name)
}

func frozen(b edit.Builder, v ir.Value) ir.Value {
	if (facts.Query{}).NotUndefOrPoison(v) {
		return v
	}
	return b.Value(ir.NewUnary(ir.Freeze, v), edit.Suffixed(v, ".fr"))
}

// guarded freezes a test if it may be about the address of an access that never happens, which may be poison.
func (t tester) guarded(test ir.Value, about ...*scev.Expr) ir.Value {
	isUnused := func(a *access) bool { return a.Stream != nil && !a.Stream.IsAlwaysUsed() }
	if test != nil && slices.ContainsFunc(t.all, isUnused) && slices.ContainsFunc(about, t.scev.MayBePoison) {
		return frozen(t.Builder, test)
	}
	return test
}

func (t tester) assumptionsFail() (fails ir.Value) {
	var tests []ir.Value
	for _, a := range t.memory.Assumptions {
		if a.Stride != nil {
			stride := t.scev.Of(a.Stride)
			tests = append(tests, t.guarded(t.Compare(ir.NE, t.value(stride), ir.ConstInt(a.Stride.Type(), 1), "ident.check"), stride))
		} else {
			tests = append(tests, t.guarded(t.wraps(a.Counter, a.IsSigned), a.Counter.Start(), a.Counter.Step()))
		}
	}
	for _, test := range tests {
		fails = t.either(fails, test, "")
	}
	return fails
}

// wraps asks whether a counter ends up behind its start, or travels further than its type can say.
func (t tester) wraps(counter *scev.Expr, isSigned bool) (wraps ir.Value) {
	s, narrow := t.scev, counter.Type()
	backedges, step := t.value(t.memory.Backedges), t.value(counter.Step())
	mayRise, mayFall := !s.IsNegative(counter.Step()), !s.IsPositive(counter.Step())
	length := step
	if mayFall {
		length = t.value(s.Neg(counter.Step()))
	}
	start := t.value(counter.Start())
	falls := t.Compare(ir.SLT, step, ir.Zero(narrow), "")
	if mayRise && mayFall {
		length = t.Select(falls, length, step, "")
	}
	var tooFar ir.Value
	travel := t.Resize(ir.ZExt, backedges, narrow, "")
	if !ir.IsOne(length) {
		product := t.Intrinsic(intrinsic.UMulWithOverflow, []*ir.Type{narrow}, []ir.Value{length, travel}, "mul")
		travel, tooFar = t.Builder.Value(ir.NewExtractValue(product, 0), "mul.result"), t.Builder.Value(ir.NewExtractValue(product, 1), "mul.overflow")
	}
	below := ir.ULT
	if isSigned {
		below = ir.SLT
	}
	up, down := t.Binary(ir.Add, 0, start, travel, ""), t.Binary(ir.Sub, 0, start, travel, "")
	wrapsUp, wrapsDown := t.Compare(below, up, start, ""), t.Compare(below.Swapped(), down, start, "")
	switch {
	case mayRise && mayFall:
		wraps = t.Select(falls, wrapsDown, wrapsUp, "")
	case mayFall:
		wraps = wrapsDown
	case isSigned || !ir.IsZero(start):
		wraps = wrapsUp
	}
	wraps = t.either(wraps, tooFar, "")
	if wide := backedges.Type(); wide.Bits() > narrow.Bits() {
		tooMany := t.Compare(ir.UGT, backedges, ir.ConstAP(wide, apint.LowBits(wide.Bits(), narrow.Bits())), "")
		if mayRise && mayFall {
			tooMany = t.Binary(ir.And, 0, tooMany, t.Compare(ir.NE, step, ir.Zero(narrow), ""), "")
		}
		wraps = t.either(wraps, tooMany, "")
	}
	return wraps
}

func (t tester) pointersConflict() ir.Value {
	if t.memory.KeepDistances() {
		return t.areTooClose()
	}
	return t.rangesOverlap()
}

// areTooClose asks whether an access is ahead of an earlier one by less than a turn.
func (t tester) areTooClose() (conflict ir.Value) {
	seen := map[[2]*scev.Expr]bool{}
	for _, o := range t.memory.Overlaps {
		distance := t.memory.Distance(o)
		turn := t.scev.Const(distance.Type(), int64(t.stride())*o.X[0].Stream.Reach())
		if key := [2]*scev.Expr{distance, turn}; !seen[key] {
			seen[key] = true
			conflict = t.either(conflict, t.guarded(t.Compare(ir.ULT, t.value(distance), t.value(turn), "diff.check"), distance), "conflict.rdx")
		}
	}
	return conflict
}

// rangesOverlap asks whether each of two ranges starts before the other ends.
func (t tester) rangesOverlap() (conflict ir.Value) {
	type bounds struct {
		low, high, rise ir.Value
		start           *scev.Expr
	}
	write := func(r depend.Range) bounds {
		low, high, rise := t.memory.Bounds(r)
		b := bounds{low: t.value(low), high: t.value(high), start: high}
		if rise != nil {
			b.rise = t.value(rise)
		}
		return b
	}
	var pairs [][2]bounds
	for _, o := range t.memory.Overlaps {
		pairs = append(pairs, [2]bounds{write(o.X), write(o.Y)})
	}
	for _, pair := range pairs {
		x, y := pair[0], pair[1]
		found := t.Binary(ir.And, 0, t.Compare(ir.ULT, x.low, y.high, "bound0"), t.Compare(ir.ULT, y.low, x.high, "bound1"), "found.conflict")
		for _, b := range pair {
			if b.rise != nil {
				found = t.either(found, t.Compare(ir.SLT, b.rise, ir.Zero(b.rise.Type()), "stride.check"), "")
			}
		}
		conflict = t.either(conflict, t.guarded(found, x.start, y.start), "conflict.rdx")
	}
	return conflict
}

// scopeRanges finds the tags that tell later passes what the tests of ranges have shown.
func (c *candidate) scopeRanges() map[*depend.Access]alias.Tags {
	if c.memory.KeepDistances() || !c.hasFixedBounds() {
		return nil
	}
	cx := c.trips.Type().Context()
	distinct := func(operand ir.Metadata) *ir.MDNode {
		node := cx.DistinctNode("", []ir.Metadata{nil, operand})
		node.SetOperand(0, node)
		return node
	}
	with := func(list, scope *ir.MDNode) *ir.MDNode {
		if list == nil {
			return cx.Tuple(scope)
		}
		return cx.Tuple(append(slices.Clone(list.Operands()), scope)...)
	}
	domain, scopes, tags := distinct(ir.MDString("LVerDomain")), map[*depend.Access]*ir.MDNode{}, map[*depend.Access]alias.Tags{}
	for _, o := range c.memory.Overlaps {
		for _, r := range []depend.Range{o.X, o.Y} {
			if scopes[r[0]] == nil {
				scopes[r[0]] = distinct(domain)
				for _, a := range r {
					tags[a] = alias.Tags{TBAA: a.Tags.TBAA, Scopes: with(a.Tags.Scopes, scopes[r[0]]), NoAlias: a.Tags.NoAlias}
				}
			}
		}
		for _, a := range o.X {
			tags[a] = alias.Tags{TBAA: a.Tags.TBAA, Scopes: tags[a].Scopes, NoAlias: with(tags[a].NoAlias, scopes[o.Y[0]])}
		}
	}
	return tags
}

// hasFixedBounds reports whether every run of the loop tests the same ranges. Tags speak of all runs at once.
func (c *candidate) hasFixedBounds() bool {
	moves := func(r depend.Range) bool {
		low, high, _ := c.memory.Bounds(r)
		return !c.scev.IsInvariant(low, c.loop.Outermost()) || !c.scev.IsInvariant(high, c.loop.Outermost())
	}
	return !slices.ContainsFunc(c.memory.Overlaps, func(o depend.Overlap) bool { return moves(o.X) || moves(o.Y) })
}

func (f *frame) tagsOf(a *access) alias.Tags {
	if tags, isTested := f.scoped[a.Access]; isTested {
		return tags
	}
	return a.Tags
}

// isHoisted reports whether something uniform is done before the loop: a load if tests keep it apart from all stores.
func (c *candidate) isHoisted(n *node) bool {
	load := n.access
	if load == nil {
		isInside := func(v ir.Value) bool { return c.nodeOf(v) != nil }
		return !mayTrap(n.Instr) && !slices.ContainsFunc(n.OperandValues(), isInside)
	}
	isUntested := func(store *access) bool {
		return store.IsStore() && !slices.ContainsFunc(c.memory.Overlaps, func(o depend.Overlap) bool {
			return slices.Contains(o.X, store.Access) && slices.Contains(o.Y, load.Access)
		})
	}
	return len(c.memory.Overlaps) > 0 && !load.MaySkip && c.nodeOf(n.Address()) == nil && !slices.ContainsFunc(c.all, isUntested)
}
