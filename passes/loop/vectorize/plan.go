package vectorize

// The choices: whether vectorizing pays, with how many lanes, how many vectors in a turn, and what becomes of the rest.

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/hint"
)

const (
	fewTrips       = 16  // fewer do not repay tests before the loop, or a remainder
	smallTurn      = 20  // a turn that costs less spends too much of it on counting
	longTurn       = 16  // one of so many iterations leaves enough over for a second vector loop
	testShare      = 10  // tests that fail may cost one part in so many of the scalar loop
	typicalTest    = 3   // in cost
	assumedVectors = 128 // in bits, where a hint insists and the target has none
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
	}
	return c.maxTrips
}

// checkBudget decides how much code the loop is worth.
func (c *candidate) checkBudget() *refusal {
	c.thrift = c.sizeReason()
	switch expected := c.expectedTrips(); {
	case c.maxTrips < 2:
		return c.refuse("it does not run often enough to fill two lanes")
	case c.hints.insists, expected >= fewTrips:
	case expected < c.maxTrips:
		return c.refuse("the profile says that it runs only about %v times, too few to repay setting up vectors", expected)
	case c.thrift == "":
		c.thrift = fmt.Sprintf("it runs at most %d times", expected)
	}
	c.memory.MayAssume = c.thrift == ""
	return nil
}

// tripMultiple is a power of two that divides the count.
func (c *candidate) tripMultiple() int { return 1 << min(c.scev.TrailingZeros(c.trips), 30) }

func floorPowerOf2(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

func (c *candidate) chooseWidth() *refusal {
	if no := c.chooseTail(); no != nil {
		return no
	}
	c.findWays()
	c.turnCosts = map[int]int{1: c.scalarTurnCost()}
	widths := c.priceWidths()
	c.width = 1
	for _, width := range widths {
		isForced := c.width == 1 && (c.hints.insists || c.hints.width > 1)
		if isForced || c.isCheaper(width, c.width, c.maxTrips) {
			c.width = width
		}
	}
	c.shape(c.width)
	c.parts = c.chooseParts()
	switch {
	case c.stride() > 1:
	case c.widestWidth() < 2:
		return c.refuse("two of its values do not fit in a vector register")
	case c.foldsTail:
		return c.refuse("%v, so there may be no second loop for the iterations that are left over, and masking them would not pay", c.thrift)
	case len(widths) == 0:
		return c.refuse("nothing in it would become a vector operation")
	case c.turnCosts[widths[0]] >= prohibitive:
		return c.refuse("it would not pay: each lane would need branches of its own, since the target cannot mask its loads and stores")
	default:
		width := widths[len(widths)-1]
		return c.refuse("it would not pay: %v iterations are estimated to cost %v in vectors, and %v as they are", width, c.turnCosts[width], width*c.turnCosts[1])
	}
	tests := typicalTest * (len(c.memory.Overlaps) + len(c.memory.Assumptions))
	if least := c.leastTrips(tests); c.expectedTrips() < least {
		return c.refuse("it runs only about %v times, and the tests before it would be repaid from %v on", c.expectedTrips(), least)
	}
	c.epilogueWidth = c.chooseEpilogue(widths)
	return nil
}

// chooseTail masks the last turn of a loop that may have no remainder, unless its count comes out even.
func (c *candidate) chooseTail() *refusal {
	if c.thrift == "" || (!c.keepsLast && c.tripMultiple()%(c.widestWidth()*max(c.hints.parts, 1)) == 0) {
		return nil
	}
	needsLastLane := func(n *node) bool {
		isOrdered := n.role == reduces && n.reduction.isOrdered
		return n.role == recurs || isOrdered || n.IsLifetimeMarker() || (n.reduction == nil && c.isUsedAfter(n.Instr))
	}
	if c.keepsLast || slices.ContainsFunc(c.body, needsLastLane) {
		return c.refuse("%v, and a second loop would be needed for the iterations that are left over", c.thrift)
	}
	c.foldsTail = true
	for _, n := range c.body {
		n.isConditional = true
	}
	return nil
}

// vectorTrips is the most iterations that vector loops can do.
func (c *candidate) vectorTrips(trips int) int {
	if c.keepsLast {
		return trips - 1
	}
	return trips
}

// elementBits are the sizes of the narrowest and the widest value that the loop accesses or carries.
func (c *candidate) elementBits() (narrowest, widest int) {
	widest = 8
	for _, n := range c.body {
		bits := 0
		if n.access != nil {
			bits = int(n.AccessType().SizeInBits())
		} else if n.role == reduces && !n.reduction.isOrdered {
			bits = int(n.Type().SizeInBits())
		}
		narrowest, widest = min(cmp.Or(narrowest, bits), cmp.Or(bits, narrowest)), max(widest, bits)
	}
	return cmp.Or(narrowest, widest), widest
}

// filling is the width at which the loop's widest values fill a register.
func (c *candidate) filling() int {
	_, widest := c.elementBits()
	return floorPowerOf2(cmp.Or(c.model.VectorBits, assumedVectors) / widest)
}

// widestWidth is the most lanes that are safe, and that there is a use for.
func (c *candidate) widestWidth() int {
	width, trips := c.filling(), c.vectorTrips(c.maxTrips)
	if narrowest, _ := c.elementBits(); c.hints.width > 0 {
		width = c.hints.width
	} else if c.model.FillsWithNarrowest() && trips > width {
		width = floorPowerOf2(c.model.VectorBits / narrowest)
	}
	if c.thrift != "" && trips < width {
		trips = 2*trips - 1 // the tail is masked
	}
	return floorPowerOf2(min(width, trips, cmp.Or(c.memory.SafeStride, maxWidth), maxWidth))
}

// priceWidths finds the cost of a turn for each width that is worth a thought, and lists those.
func (c *candidate) priceWidths() (widths []int) {
	widest := c.widestWidth()
	for width := 2; width <= widest; width *= 2 {
		if c.hints.width > 0 && width != widest {
			continue
		}
		c.shape(width)
		spills := width > c.filling() && c.registerUse(width).vectors.most > c.model.VectorRegisters
		if c.hints.width > 0 || (!spills && (c.hints.insists || c.makesVectors(width))) {
			c.turnCosts[width], widths = c.vectorTurnCost(width), append(widths, width)
		}
	}
	return widths
}

// isCheaper compares two widths, for a loop that runs so many times.
func (c *candidate) isCheaper(a, b, trips int) bool {
	if trips == unbounded {
		return int64(c.turnCosts[a])*int64(b) < int64(c.turnCosts[b])*int64(a)
	}
	total := func(width int) int64 {
		turns, rest := trips/width, trips%width
		if c.foldsTail && rest > 0 {
			turns, rest = turns+1, 0
		}
		return int64(turns)*int64(c.turnCosts[width]) + int64(rest*c.turnCosts[1])
	}
	return total(a) < total(b)
}

func (c *candidate) hasReduction(is func(*reduction) bool) bool {
	return slices.ContainsFunc(c.body, func(n *node) bool { return n.role == reduces && is(n.reduction) })
}

// chooseParts interleaves to hide the latency of a reduction, or the counting in a small loop.
func (c *candidate) chooseParts() int {
	switch {
	case c.hints.parts > 0 && c.thrift != "":
		return floorPowerOf2(min(c.hints.parts, cmp.Or(c.memory.SafeStride, unbounded)/c.width))
	case c.hints.parts > 0:
		return min(c.hints.parts, cmp.Or(c.memory.SafeStride, unbounded)/c.width)
	case c.thrift != "", c.memory.SafeStride > 0, c.width == 1 && !c.model.InterleavesScalars():
		return 1
	}
	parts := min(c.partsInRegisters(), c.partsInTrips())
	reduces := c.hasReduction(func(*reduction) bool { return true })
	if reduces && c.width > 1 {
		return parts
	}
	isPlain := len(c.loop.Blocks()) == 1 && len(c.memory.Overlaps) == 0
	turn := max(c.turnCosts[c.width], 1)
	if turn >= smallTurn || (c.width == 1 && !isPlain) || c.hasReduction(func(r *reduction) bool { return r.op == ir.Select }) {
		return 1
	}
	// The processor has ports for a few loads and stores at once.
	loads, stores := c.countAccesses()
	wanted := max(min(parts, floorPowerOf2(smallTurn/turn)), parts/max(min(loads, stores), 1))
	if reduces && c.loop.Parent() != nil { // combining the parts would hold up the outer loop
		if c.hasReduction(func(r *reduction) bool { return r.isOrdered }) {
			return 1
		}
		return min(wanted, 2)
	}
	return wanted
}

func (c *candidate) countAccesses() (loads, stores int) {
	for _, a := range c.all {
		if a.IsStore() {
			stores++
		} else {
			loads++
		}
	}
	return loads, stores
}

// partsInTrips lets the vector loop go round twice at least, or once if that leaves no more over.
func (c *candidate) partsInTrips() int {
	trips := c.vectorTrips(c.expectedTrips())
	fitting := func(turns int) int { return floorPowerOf2(min(trips/(turns*c.width), c.model.MaxInterleave)) }
	if c.hasKnownTrips() && trips%(c.width*fitting(1)) == trips%(c.width*fitting(2)) {
		return fitting(1)
	}
	return fitting(2)
}

// leastTrips is the count from which tests of some cost are repaid, and are no great loss if they fail.
func (c *candidate) leastTrips(tests int) int {
	scalar := c.turnCosts[1]
	if c.width == 1 || c.hints.width > 0 || c.hints.insists || scalar == 0 || tests == 0 {
		return 0
	}
	least := ceilDiv(tests*testShare, scalar)
	if gain := scalar*c.width - c.turnCosts[c.width]; gain > 0 {
		least = max(least, ceilDiv(tests*c.width, gain))
	}
	return ceilDiv(least, c.width) * c.width
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

// chooseEpilogue picks the width of a second vector loop, or 0.
func (c *candidate) chooseEpilogue(widths []int) (best int) {
	cannotResume := func(n *node) bool {
		return n.role == recurs || ((n.role == counts && n.Op() == ir.Phi || c.counterOf(n.Instr) != nil) && c.isUsedAfter(n.Instr))
	}
	hasOneExit := slices.Equal(c.loop.Exiting(), []*ir.Block{c.latch})
	if c.thrift != "" || c.stride() < longTurn || c.model.MaxInterleave < 2 || !hasOneExit || slices.ContainsFunc(c.body, cannotResume) {
		return 0
	}
	left := c.stride() - 1
	if c.hasKnownTrips() {
		left = c.maxTrips % c.stride()
	} else if c.tripMultiple()%c.stride() == 0 {
		return 0
	}
	for _, width := range widths {
		pays := c.hints.width > 0 || c.isCheaper(width, 1, c.maxTrips)
		fits := width <= min(c.width, left) && c.stride()%width == 0
		if pays && fits && (best == 0 || c.isCheaper(width, best, left)) {
			best = width
		}
	}
	return best
}
