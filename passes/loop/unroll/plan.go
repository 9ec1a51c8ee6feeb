package unroll

// The choice of what to do with a loop: what was asked for, or else the first of full unrolling,
// peeling, partial and runtime unrolling that is allowed and fits its budget.

import (
	"fmt"

	"github.com/optplay/optplay/ir"
)

// plan has either copies, or peeled, or a refusal.
type plan struct {
	copies    int  // of the body, the original included
	remainder bool // a second loop may take the iterations that are left over
	anyPrice  bool // the count may be computed however much that costs
	insist    bool // if there can be no remainder loop, each copy keeps its test

	peeled    int
	peelsLast bool
	settled   []outcome // in the loop that then remains

	final   bool   // the loop is not to be unrolled again
	reason  string // why it is peeled
	refusal string
}

func refuse(format string, args ...any) plan { return plan{refusal: fmt.Sprintf(format, args...)} }

func (c *candidate) choose() plan {
	if peeled := c.cx.Setting("unroll-peel-count", 0); peeled > 0 {
		return c.peelAsAsked(peeled)
	}
	flagged := c.cx.Setting("unroll-count", 0)
	asked := flagged > 0 || c.hints.asks()
	p, ok := c.requested(flagged)
	if !ok {
		if asked && c.trips > 0 {
			c.limits.budget, c.limits.partialBudget = max(c.limits.budget, hintedBudget), max(c.limits.partialBudget, hintedBudget)
			c.limits.partial = true
		}
		c.limits.runtime = c.limits.runtime || c.hints.enable || c.hints.count > 0 || flagged > 0
		p = c.profitable()
	}
	p.final = p.final || asked && p.copies > 0
	if p.refusal != "" && c.limits.thrift != "" {
		return refuse("%s, so it may not grow", c.limits.thrift)
	}
	return p
}

// requested is the plan that -unroll-count or a hint dictates.
func (c *candidate) requested(flagged int) (p plan, ok bool) {
	firm := flagged > 0 || c.hints.count > 0
	p = plan{remainder: c.limits.runtime || c.hints.count > 0, anyPrice: firm, insist: firm}
	switch {
	case flagged > 0 && c.limits.remainder && c.sizeWith(flagged) < c.limits.budget:
		p.copies = flagged
	case c.hints.count > 0 && (c.limits.remainder || c.multiple%c.hints.count == 0):
		p.copies = c.hints.count
	case c.hints.full && c.trips > 0:
		p.copies = c.trips
	case c.hints.enable && c.trips == 0 && c.maxTrips <= c.limits.upperBoundMax:
		p.copies = c.maxTrips
	}
	return p, p.copies > 0
}

func (c *candidate) profitable() plan {
	if c.trips > 0 && c.fitsInFull(c.trips) {
		return plan{copies: c.trips}
	}
	if c.trips == 0 && c.limits.upperBound && c.maxTrips > 0 && c.maxTrips <= c.limits.upperBoundMax && c.fitsInFull(c.maxTrips) {
		return plan{copies: c.maxTrips}
	}
	if p := c.choosePeeling(); p.peeled > 0 || p.refusal != "" {
		return p
	}
	if c.trips > 0 {
		return c.choosePartial()
	}
	return c.chooseRuntime()
}

// fitsInFull reports whether so many copies fit the budget, which grows by the factor by which they
// would run faster than the loop.
func (c *candidate) fitsInFull(copies int) bool {
	if c.limits.fullMax >= 0 && copies > c.limits.fullMax {
		return false
	}
	if c.sizeWith(copies) < c.limits.budget {
		return true
	}
	rolled, unrolled, ok := c.simulate(copies, c.limits.budget*c.limits.boostPercent/100)
	boost := c.limits.boostPercent
	if unrolled > 0 {
		boost = min(boost, 100*rolled/unrolled)
	}
	return ok && unrolled < c.limits.budget*boost/100
}

// choosePartial prefers a number of copies that divides the count, so that only the last has a test.
func (c *candidate) choosePartial() plan {
	copies := 0
	if c.limits.partial {
		copies = min(c.trips, max(c.limits.partialBudget-backedgeSize, 1)/(c.size-backedgeSize), c.limits.mostCopies)
		for copies > 0 && c.trips%copies != 0 {
			copies--
		}
		if copies < 2 && c.limits.remainder {
			copies = min(c.fittingPowerOfTwo(), c.limits.mostCopies)
		}
	}
	switch {
	case copies >= 2:
		return plan{copies: copies}
	case c.sizeWith(c.trips) < c.limits.budget:
		return refuse("it runs %d times, and full-unroll-max is %d", c.trips, c.limits.fullMax)
	}
	return refuse("its %s would have size %d, and the budget is %d", iterations(c.trips), c.sizeWith(c.trips), c.limits.budget)
}

func (c *candidate) fittingPowerOfTwo() int {
	copies := c.limits.runtimeCopies
	for copies > 0 && c.sizeWith(copies) > c.limits.partialBudget {
		copies /= 2
	}
	return copies
}

func (c *candidate) chooseRuntime() plan {
	const shortLoop = 5
	expected, profiled := c.profiledTrips()
	switch {
	case !c.limits.runtime || c.hints.noRemainder:
		return refuse("how often it runs is not a known constant")
	case c.maxTrips > 0 && c.maxTrips < c.limits.upperBoundMax:
		return refuse("it runs at most %d times, too few for a remainder loop to pay", c.maxTrips)
	case profiled && expected < shortLoop:
		return refuse("the profile expects %s, too few for a remainder loop to pay", iterations(expected))
	}
	copies := c.fittingPowerOfTwo()
	for !c.limits.remainder && copies > 0 && c.multiple%copies != 0 {
		copies /= 2
	}
	copies = min(copies, c.limits.mostCopies)
	switch {
	case copies >= 2:
		return plan{copies: copies, remainder: true, anyPrice: profiled}
	case c.sizeWith(2) <= c.limits.partialBudget && !c.convergent:
		return refuse("a flag rules out the copies, or a remainder loop")
	case c.sizeWith(2) <= c.limits.partialBudget:
		return refuse("threads must reach its convergent call together, which rules out a remainder loop")
	}
	return refuse("two copies would have size %d, and the budget is %d", c.sizeWith(2), c.limits.partialBudget)
}

// checked fits a plan for copies to the loop's shape, or refuses it.
func (c *candidate) checked(p plan) plan {
	if c.maxTrips > 0 {
		p.copies = min(p.copies, c.maxTrips)
	}
	p.remainder = p.remainder && !c.convergent && c.trips == 0 && c.multiple%p.copies != 0 && p.copies != c.maxTrips
	switch br := c.latch.Last(); {
	case br.Op() != ir.Br || br.IsCondBr() && !c.loop.IsExiting(c.latch):
		return refuse("its latch ends in neither a jump nor a two-way exit test")
	case p.copies*c.length > hardLimit:
		return refuse("%d copies would have more than %d instructions", p.copies, hardLimit)
	case p.copies == 1 && c.maxTrips != 1:
		return refuse("one copy of its body is what it has")
	}
	if p.remainder {
		if objection := c.objectionToRemainder(p); objection != "" && !p.insist {
			return refuse("%s", objection)
		} else if objection != "" {
			p.remainder = false
		}
	}
	return p
}
