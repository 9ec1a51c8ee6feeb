package vectorize

// Dependences through memory. Of two accesses, the vector loop makes the one that is earlier in the body for all
// lanes first. That is wrong only if one is a store, and the later one meets what the earlier one accesses in
// a following iteration of the same turn.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
)

const (
	maxTests       = 24
	maxForcedTests = 128
)

// overlap is two streams that must be compared before the loop, for the sake of some pairs of accesses.
type overlap struct {
	x, y  *stream
	pairs [][2]*access // each in the order of the body
}

func (c *candidate) checkDependences() *refusal {
	c.safeStride = math.MaxInt32
	aliases := alias.For(c.loop.Function(), c.loop.Info().DomTree(), &c.cx.Cache).AcrossIterations()
	anywhere := func(a *access) alias.Location { return alias.Location{Ptr: a.Address(), Tags: a.tags} }
	isParallel, hasMarkers := c.loop.IsParallel(), false
	for _, n := range c.body {
		if !n.IsLifetimeMarker() {
			continue
		}
		hasMarkers = true
		for _, a := range c.all {
			if aliases.Alias(alias.Around(n.Operand(0)), anywhere(a)) != alias.No {
				return blame(n.Instr, "each iteration has its own %v in memory, and lanes would have to share it", n.Operand(0))
			}
		}
	}
	for i, early := range c.all {
		for _, late := range c.all[i+1:] {
			var no *refusal
			switch {
			case !early.isStore() && !late.isStore():
			case early.stream != nil && early.stream == late.stream:
				no = c.checkDistance(early, late)
			case isParallel, aliases.Alias(anywhere(early), anywhere(late)) == alias.No:
			default:
				no = c.needTest(early, late)
			}
			if no != nil {
				return no
			}
		}
	}
	if !isParallel && !hasMarkers {
		c.formGroups()
	}
	return c.checkTests()
}

// checkDistance limits the width for two accesses at a fixed distance from each other.
func (c *candidate) checkDistance(early, late *access) *refusal {
	s, distance := early.stream, late.offset-early.offset
	switch {
	case s.isStill():
		isApart := distance >= early.size || -distance >= late.size
		overwrites := early.isStore() && early.way != sunk && late.isStore() && !late.isConditional &&
			distance <= 0 && distance+late.size >= early.size
		if !isApart && !overwrites {
			return blame(late.Instr, "its iterations all use the memory at %v, one after the other; licm may be able to keep that in a register", late.Address())
		}
		return nil
	case !s.isFixed && s.isAlwaysUsed():
		// No two iterations meet if a step is at least as long as what one accesses.
		from, to := s.extent()
		c.doubt(test{ir.ULT, c.scev.Plus(s.step, to-from-1), c.scev.Const(s.step.Type(), 2*(to-from)-1)})
		return nil
	case !s.isFixed:
		return blame(late.Instr, "%v moves by a step that is not known, so it may come back to where it was", late.Address())
	}
	// After k more iterations, early meets late if k steps lie strictly between these bounds.
	low, high := distance-early.size, distance+late.size
	if s.bytes < 0 {
		low, high = -high, -low
	}
	k := max(low, 0)/abs(s.bytes) + 1
	if k*abs(s.bytes) >= high {
		return nil
	} else if k == 1 {
		return blame(early.Instr, "an iteration %v at %v what the one before %v at %v, so the two cannot run together",
			early.verb("reads", "overwrites"), early.Address(), late.verb("read", "wrote"), late.Address())
	}
	c.safeStride = min(c.safeStride, int(k))
	return nil
}

func (a *access) verb(load, store string) string {
	if a.isStore() {
		return store
	}
	return load
}

// needTest leaves it to a test before the loop whether two accesses meet.
func (c *candidate) needTest(early, late *access) *refusal {
	x, y := early.stream, late.stream
	if x == nil || y == nil {
		if early.Address() == late.Address() {
			return blame(late.Instr, "%v does not move by even steps, so two lanes may get the same address", late.Address())
		} else if y != nil {
			early, late = late, early
		}
		return blame(late.Instr, "%v does not move by even steps, so no test can tell whether it meets %v", late.Address(), early.Address())
	}
	i := slices.IndexFunc(c.overlaps, func(o overlap) bool { return o.x == x && o.y == y || o.x == y && o.y == x })
	if i < 0 {
		if i = len(c.overlaps); i == maxForcedTests {
			return c.tooManyTests()
		}
		c.overlaps = append(c.overlaps, overlap{x: x, y: y})
	}
	c.overlaps[i].pairs = append(c.overlaps[i].pairs, [2]*access{early, late})
	return nil
}

func (c *candidate) tooManyTests() *refusal {
	return c.refuse("too many of its pointers may overlap to test them all; noalias, which is restrict in C, would help")
}

// checkTests drops the overlaps that can be ruled out now, and refuses those that cannot be tested.
func (c *candidate) checkTests() *refusal {
	var open []overlap
	for _, o := range c.overlaps {
		early, late := o.pairs[0][0], o.pairs[0][1]
		if !c.canCompare(o) {
			return blame(late.Instr, "%v and %v may overlap, and no test before the loop could tell", early.Address(), late.Address())
		}
		if !o.isInStep() {
			tests := c.rangeTests(o)
			if slices.ContainsFunc(tests, c.isSure) {
				return blame(late.Instr, "the memory that it accesses through %v overlaps that through %v", early.Address(), late.Address())
			} else if len(tests) == 0 {
				continue
			}
		}
		if c.thrift != "" {
			return blame(late.Instr, "%v and %v may overlap, and a test for that is not worth its code, since %v", early.Address(), late.Address(), c.thrift)
		}
		open = append(open, o)
	}
	switch c.overlaps = open; {
	case c.thrift != "" && c.numTests() > 0:
		return c.refuse("it needs a test of how its counters and addresses move, which is not worth its code, since %v", c.thrift)
	case c.numTests() > maxTests && !c.hints.insists:
		return c.tooManyTests()
	}
	return nil
}

func (c *candidate) numTests() int { return len(c.doubts) + len(c.overlaps) }
