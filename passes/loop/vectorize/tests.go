package vectorize

// The tests that run before the vector loop, and send everything to the scalar loop if it would go wrong.
// They compare differences of addresses, which are right even where the addresses themselves wrap.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// test is a comparison that is true when the vector loop must not run.
type test struct {
	p    ir.Predicate
	a, b *scev.Expr
}

func (c *candidate) isSure(t test) bool { return c.scev.Holds(t.p, t.a, t.b) }

func (c *candidate) isRuledOut(t test) bool {
	return c.scev.HoldsAtEntry(c.loop, t.p.Inverse(), t.a, t.b)
}

func (c *candidate) doubt(t test) {
	if !slices.Contains(c.doubts, t) && !c.isRuledOut(t) {
		c.doubts = append(c.doubts, t)
	}
}

// lastIteration numbers the last iteration that the vector loop may do, in a type.
func (c *candidate) lastIteration(t *ir.Type) *scev.Expr {
	return c.scev.Resize(scev.ZExt, c.scev.Plus(c.trips, -1), t)
}

// runsPast is the test for an iteration whose number needs more than so many bits.
func (c *candidate) runsPast(bits int) test {
	width := c.trips.Width()
	return test{ir.UGT, c.lastIteration(c.trips.Type()), c.scev.Number(apint.LowBits(width, min(bits, width)))}
}

// evenly returns an address or a counter as a start and a step that are known before the loop, or nil. An index such as
// an unsigned int moves evenly only until it wraps; a test then makes sure that it does not.
func (c *candidate) evenly(address *scev.Expr) *scev.Expr {
	if address == nil {
		return nil
	}
	var assumed []test
	if !address.IsAffineIn(c.loop) && c.thrift == "" {
		address = c.unwrapped(address, &assumed, 0)
	}
	if !address.IsAffineIn(c.loop) || !c.isKnownBefore(address.Start()) || !c.isKnownBefore(address.Step()) || slices.ContainsFunc(assumed, c.isSure) {
		return nil
	}
	for _, t := range assumed {
		c.doubt(t)
	}
	return address
}

// unwrapped rewrites the extended counters in an expression as wide ones, and adds the tests for their wrapping.
func (c *candidate) unwrapped(e *scev.Expr, assumed *[]test, depth int) *scev.Expr {
	const maxDepth = 4
	s := c.scev
	switch {
	case depth == maxDepth, s.IsInvariant(e, c.loop):
	case e.Kind() == scev.Add, e.Kind() == scev.Mul:
		return s.Rebuild(e, func(part *scev.Expr) *scev.Expr { return c.unwrapped(part, assumed, depth+1) })
	case e.Kind() == scev.ZExt, e.Kind() == scev.SExt:
		// With twice the bits, a step times a count that fits the narrow type cannot wrap back into range.
		narrow, t := e.Operands()[0], e.Type()
		if !narrow.IsAffineIn(c.loop) || narrow.Width() < 8 || 2*narrow.Width() > e.Width() ||
			!c.isKnownBefore(narrow.Start()) || !c.isKnownBefore(narrow.Step()) {
			break
		}
		start, step := s.Extend(e.Kind(), narrow.Start(), t), s.Extend(scev.SExt, narrow.Step(), t)
		last := s.Add(start, s.Mul(step, c.lastIteration(t)))
		if e.Kind() == scev.SExt {
			last = s.Add(last, s.Number(apint.OneBit(e.Width(), narrow.Width()-1)))
		}
		*assumed = append(*assumed, c.runsPast(narrow.Width()), test{ir.UGT, last, s.Number(apint.LowBits(e.Width(), narrow.Width()))})
		return s.Recurrence(c.loop, 0, start, step)
	}
	return e
}

func (c *candidate) canCompare(o overlap) bool {
	isMeasurable := func(s *stream) bool { return c.scev.AsInt(s.start) != nil && (s.isFixed || s.isAlwaysUsed()) }
	return o.x.start.Type() == o.y.start.Type() && isMeasurable(o.x) && isMeasurable(o.y)
}

// isInStep reports whether two streams keep their distance. They may then overlap, as long as they are not too close.
func (o overlap) isInStep() bool {
	isSparse := func(a *access) bool { return !a.isDense() }
	return o.x.step == o.y.step && !slices.ContainsFunc(o.x.members, isSparse) && !slices.ContainsFunc(o.y.members, isSparse)
}

// distanceTest asks whether two streams that are in step meet in the wrong order within one turn.
func (c *candidate) distanceTest(o overlap) test {
	low, high := int64(math.MaxInt64), int64(math.MinInt64) // the bad values of y - x
	for _, pair := range o.pairs {
		early, late := pair[0], pair[1]
		// It is bad if late is ahead of early, by less than a turn.
		from, to := int64(1), int64(c.stride())*early.size-1
		if o.x.bytes < 0 {
			from, to = -to, -from
		}
		from, to = from+early.offset-late.offset, to+early.offset-late.offset
		if early.stream == o.y {
			from, to = -to, -from
		}
		low, high = min(low, from), max(high, to)
	}
	s := c.scev
	distance := s.Sub(s.AsInt(o.y.start), s.AsInt(o.x.start))
	return test{ir.ULT, s.Plus(distance, -low), s.Const(distance.Type(), high-low+1)}
}

// rangeTests ask whether all that one stream covers starts inside all that the other does.
func (c *candidate) rangeTests(o overlap) []test {
	x, xLength := c.covered(o.x)
	y, yLength := c.covered(o.y)
	return slices.DeleteFunc([]test{{ir.ULT, c.scev.Sub(y, x), xLength}, {ir.ULT, c.scev.Sub(x, y), yLength}}, c.isRuledOut)
}

// covered is the lowest address that a stream reaches in the whole loop, and the number of bytes from there.
func (c *candidate) covered(st *stream) (low, length *scev.Expr) {
	s, t := c.scev, st.step.Type()
	from, to := st.extent()
	if !st.isAlwaysUsed() && !st.isStill() {
		// Nothing else keeps the length from wrapping.
		c.doubt(c.runsPast(t.Bits() - 1 - apint.New(64, uint64(abs(st.bytes))).ActiveBits()))
	}
	travel := s.Mul(st.step, c.lastIteration(t))
	low = s.Plus(s.AsInt(st.start), from)
	switch {
	case !st.isFixed && !s.IsNonNegative(st.step):
		low, travel = s.Add(low, s.MinMax(scev.SMin, travel, s.Const(t, 0))), s.MinMax(scev.SMax, travel, s.Neg(travel))
	case st.bytes < 0:
		low, travel = s.Add(low, travel), s.Neg(travel)
	}
	return low, s.Plus(travel, to-from)
}

// overlapTests are all the tests of pointers, once the width is chosen.
func (c *candidate) overlapTests() (tests []test) {
	for _, o := range c.overlaps {
		if o.isInStep() {
			tests = append(tests, c.distanceTest(o))
		} else {
			tests = append(tests, c.rangeTests(o)...)
		}
	}
	return tests
}
