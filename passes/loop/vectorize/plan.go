package vectorize

// The cost model: whether vectorizing pays, with how many lanes, and how many vectors in a turn.

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/hint"
)

const (
	fewTrips     = 16  // fewer do not repay tests before the loop
	typicalTrips = 256 // assumed where nothing is known
	smallTurn    = 20  // a turn that costs less spends too much of it on counting
	counting     = 2 * cost.Basic
	testCost     = 4 * cost.Basic
)

// sizeReason says why the loop must not grow, if so.
func (c *candidate) sizeReason() string {
	switch f := c.loop.Function(); {
	case c.hints.insists:
	case f.HasAttr(ir.AttrOptSize), f.HasAttr(ir.AttrMinSize):
		return "the function is optimized for size"
	case c.isCold:
		return "the profile says that it is cold"
	}
	return ""
}

func (c *candidate) hasKnownTrips() bool {
	_, isConstant := c.trips.Int()
	return isConstant && c.maxTrips < 1<<30
}

// expectedTrips is the best guess at the count.
func (c *candidate) expectedTrips() int {
	if estimate, ok := hint.EstimatedTrips(c.loop); ok && !c.hasKnownTrips() {
		return min(estimate, c.maxTrips)
	} else if c.hasKnownTrips() {
		return c.maxTrips
	}
	return min(c.maxTrips, typicalTrips)
}

// checkBudget decides how much code the loop is worth.
func (c *candidate) checkBudget() *refusal {
	c.thrift = c.sizeReason()
	switch expected := c.expectedTrips(); {
	case c.maxTrips < 2:
		return c.refuse("it does not run often enough to fill two lanes")
	case c.thrift != "" && (c.keepsLast || c.tripMultiple() == 1):
		return c.refuse("%v, and a second loop would be needed for the iterations that are left over", c.thrift)
	case c.hints.insists, expected >= fewTrips:
	case expected < c.maxTrips:
		return c.refuse("the profile says that it runs only about %v times, too few to repay setting up vectors", expected)
	case !c.hasKnownTrips() && c.hints.width == 0:
		return c.refuse("it runs at most %v times, too few to repay setting up vectors", expected)
	case c.thrift == "":
		c.thrift = fmt.Sprintf("it runs at most %d times", expected)
	}
	return nil
}

// tripMultiple is a power of two that divides the count.
func (c *candidate) tripMultiple() int { return 1 << min(c.scev.TrailingZeros(c.trips), 30) }

func floorPowerOf2(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

func (c *candidate) chooseWidth() *refusal {
	most := min(c.safeStride, c.maxTrips)
	if c.sizeReason() != "" {
		most = min(most, c.tripMultiple())
	}
	if c.width = min(c.hints.width, floorPowerOf2(most)); c.width == 0 {
		if !c.hints.insists && c.hints.parts <= 1 && !slices.ContainsFunc(c.body, (*node).gainsFromLanes) {
			return c.refuse("nothing in it would become a vector operation")
		}
		widest := min(floorPowerOf2(min(most, c.unit.Bits/c.widestElement())), maxWidth)
		c.width = min(2, widest)
		for width := 4; width <= widest; width *= 2 {
			if c.totalCost(width) < c.totalCost(c.width) {
				c.width = width
			}
		}
		if !c.hints.insists && c.totalCost(c.width) >= c.totalCost(1) {
			if c.hints.parts <= 1 && c.width > 1 {
				return c.refuse("it would not pay: %v iterations are estimated to cost %v with %v lanes, and %v as they are",
					c.expectedTrips(), c.totalCost(c.width), c.width, c.totalCost(1))
			}
			c.width = 1
		}
	}
	if c.parts = min(c.hints.parts, most/c.width); c.sizeReason() != "" {
		c.parts = floorPowerOf2(c.parts)
	} else if c.parts == 0 && c.width > 1 {
		c.parts = min(c.bestParts(), floorPowerOf2(most/c.width))
	}
	if c.stride() <= 1 {
		return c.refuse("two of its values do not fit in a vector register")
	}
	return nil
}

func (n *node) gainsFromLanes() bool {
	if n.role == accesses {
		return n.access.group != nil
	}
	return n.isNeeded && (n.role == widens || n.role == counts || n.role == blends)
}

// widestElement is the size in bits of the widest value that the loop accesses or carries.
func (c *candidate) widestElement() int {
	widest := uint64(8)
	for _, n := range c.body {
		if n.isNeeded && n.role == accesses {
			widest = max(widest, n.AccessType().SizeInBits())
		} else if n.role == reduces {
			widest = max(widest, n.Type().SizeInBits())
		}
	}
	return int(widest)
}

// bestParts interleaves to hide the latency of a reduction, or the counting in a small loop.
func (c *candidate) bestParts() int {
	parts := c.unit.Interleave
	if !slices.ContainsFunc(c.body, func(n *node) bool { return n.role == reduces }) {
		parts = min(parts, smallTurn/c.turnCost(c.width))
	}
	// The vector loop should go round twice at least, or too much is left to the scalar one.
	return floorPowerOf2(min(parts, c.expectedTrips()/(2*c.width)))
}

// totalCost is the cost of a whole run of the loop.
func (c *candidate) totalCost(width int) int {
	trips := max(min(c.expectedTrips(), 1<<16), 1)
	total := trips/width*c.turnCost(width) + trips%width*c.turnCost(1)
	if width > 1 {
		total += c.numTests() * testCost
		for _, n := range c.body {
			if n.role == reduces {
				total += 2 * bits.Len(uint(width-1)) // a shuffle and a fold halve the lanes
			}
		}
	}
	return total
}

// turnCost is the cost of one turn with so many lanes. One lane is the scalar loop.
func (c *candidate) turnCost(width int) int {
	halves := 2 * counting
	for _, n := range c.body {
		switch {
		case !n.isNeeded:
		case width == 1 && n.isConditional:
			halves += c.scalarCost(n) // it is taken to run every other time
		case width == 1:
			halves += 2 * c.scalarCost(n)
		default:
			halves += 2 * c.vectorCost(n, width)
		}
	}
	return halves / 2
}

func (c *candidate) scalarCost(n *node) int {
	switch {
	case n.role == accesses, n.role == branches && c.forks(n.Block()):
		return cost.Basic
	case n.Op() == ir.Phi, n.role == branches, n.IsLifetimeMarker():
		return cost.Free
	}
	return c.unit.Throughput(n.Instr, 1)
}

func (c *candidate) vectorCost(n *node, width int) int {
	switch n.role {
	case uniform:
		return c.scalarCost(n)
	case repeats:
		return width * cost.Basic // an index is taken out of its vector
	case counts, recurs:
		return c.unit.Registers(n.Type(), width)
	case reduces:
		return cost.Free
	case blends:
		return (n.NumOperands() - 1) * c.unit.Registers(n.Type(), width)
	case branches:
		return c.scalarCost(n) * (n.NumSuccs() - 1)
	case accesses:
		return c.accessCost(n.access, width)
	}
	return c.unit.Throughput(n.Instr, width)
}

func (c *candidate) accessCost(a *access, width int) int {
	registers := c.unit.Registers(a.AccessType(), width)
	switch a.way {
	case sunk:
		return cost.Free
	case once:
		return 2 * cost.Basic
	case masked:
		return 3 * registers
	case whole:
		if a.stream.bytes == a.size {
			return registers
		}
		// Its share of the access, and the shuffles that merge the registers which this fills.
		filled := c.unit.Registers(a.AccessType(), width*int(abs(a.stream.bytes)/a.size))
		return (filled+len(a.group)-1)/len(a.group) + max(filled-1, 1)
	}
	lane := cost.Basic
	if !a.isStore() || !c.isUniform(a.Operand(0)) {
		lane += cost.Basic // the value goes into a vector, or comes out of one
	}
	if a.isConditional {
		lane += cost.Basic // half of it runs, after a test of the mask and a branch
	}
	return width * lane
}
