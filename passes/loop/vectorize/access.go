package vectorize

// Loads and stores: how their addresses move, and how the vector loop can make them.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

const (
	maxAccesses    = 200 // every two are compared
	maxTests       = 128
	maxAssumptions = 16
)

type way uint8

const (
	perLane way = iota // a scalar access for each lane, behind a branch if it is conditional
	once               // the address never changes: one load, or a store of the last lane
	whole              // one vector access
	masked             // one vector access that skips some lanes
	grouped            // one vector access for a whole group
	sunk               // the store of a reduction's result, done after the loop
)

type access struct {
	*node
	*depend.Access
	usual, way way       // whatever the width, and at the one that is being tried
	isGuarded  bool      // it must not happen in the lanes that skip it
	group      []*access // that can share a vector access, by offset
	leader     *access   // of the group, in whose place that is made
}

// fitsLanes reports whether a vector of the access's type is laid out like an array of it. One of i1 or of
// x86_fp80 is not, since an array pads its elements.
func (a *access) fitsLanes() bool { return a.AccessType().SizeInBits() == 8*a.AccessType().AllocSize() }

// isBranchedAround reports whether each lane has a scalar access behind a test of its own.
func (a *access) isBranchedAround() bool { return a.way == perLane && a.isGuarded }

func (c *candidate) findAccesses() *refusal {
	var body []*ir.Instr
	for _, n := range c.body {
		body = append(body, n.Instr)
	}
	c.memory.Collect(body)
	if len(c.memory.Accesses) > maxAccesses {
		return c.refuse("it has more than %v loads and stores", maxAccesses)
	}
	for _, found := range c.memory.Accesses {
		n := c.nodeOf(found.In)
		n.role, n.access, found.IsDeferred = accesses, &access{node: n, Access: found}, n.reduction != nil
		c.all = append(c.all, n.access)
	}
	return nil
}

func (c *candidate) checkDependences() *refusal {
	for _, n := range c.body {
		if n.IsLifetimeMarker() && slices.ContainsFunc(c.all, func(a *access) bool { return c.memory.MayTouch(a.Access, alias.Around(n.Operand(0))) }) {
			return blame(n.Instr, "each iteration has its own %v in memory, and lanes would have to share it", n.Operand(0))
		}
	}
	if no := c.memory.CheckPairs(); no != nil {
		return blame(no.In, no.Reason, no.Args...)
	}
	switch overlaps := c.memory.Overlaps; {
	case c.thrift != "" && len(overlaps) > 0:
		x, y := overlaps[0].X[0].In, overlaps[0].Y[0].In
		return blame(x, "%v and %v may overlap, and a test for that is not worth its code, since %v", y.Address(), x.Address(), c.thrift)
	case c.thrift != "" && c.hasTests():
		return c.refuse("it needs a test of how its counters and addresses move, which is not worth its code, since %v", c.thrift)
	case len(overlaps) > maxTests:
		return c.refuse("too many of its pointers may overlap to test them all; noalias, which is restrict in C, would help")
	case len(c.memory.Assumptions) > maxAssumptions && !c.hints.insists:
		return c.refuse("too many of its counters may wrap to test them all")
	}
	return nil
}

func (c *candidate) hasTests() bool { return len(c.memory.Overlaps)+len(c.memory.Assumptions) > 0 }

// findWays decides how each access is made, as far as that does not depend on the width.
func (c *candidate) findWays() {
	for _, a := range c.all {
		a.isGuarded = a.isConditional && (a.IsStore() || !c.canAlwaysLoad(a))
		a.usual = c.wayOf(a)
	}
	hasMarkers := slices.ContainsFunc(c.body, func(n *node) bool { return n.IsLifetimeMarker() })
	if !c.loop.IsParallel() && !hasMarkers {
		c.formGroups()
	}
	c.findUniforms()
}

func (c *candidate) wayOf(a *access) way {
	switch {
	case a.IsDeferred:
		return sunk
	case a.isConditional && !c.isComputedFreely(a.Address()):
		a.isGuarded = true
	case a.IsStill() && !a.isGuarded:
		return once
	case !a.IsDense() || !a.fitsLanes():
	case !a.isGuarded:
		return whole
	case c.model.CanMask(intrinsic.MaskedLoad, ir.VectorOf(2, a.AccessType(), false)):
		return masked
	}
	return perLane
}

// sources lists the operations of the loop that go into an address, and the phis that they start from.
func (c *candidate) sources(address ir.Value) []*node {
	return c.inputsThrough([]ir.Value{address}, func(n *node) bool { return n.Op() != ir.Phi && n.role != counts })
}

// isComputedFreely reports whether an address is right also in the lanes that skip its block, once
// the operations that make it have lost their flags.
func (c *candidate) isComputedFreely(address ir.Value) bool {
	return !slices.ContainsFunc(c.sources(address), func(n *node) bool {
		return n.role != counts && (n.Op() == ir.Phi || n.Op() == ir.Load || n.IsCall() || mayTrap(n.Instr))
	})
}

// mayInheritPoison reports whether an address is made of something from before the loop that may be
// poison, and that no unconditional access vouches for.
func (c *candidate) mayInheritPoison(a *access) bool {
	parts := func(address ir.Value) []ir.Value {
		values := []ir.Value{address}
		for _, n := range c.sources(address) {
			values = append(values, n.OperandValues()...)
		}
		return values
	}
	var vouched []ir.Value
	for _, twin := range a.Stream.Members {
		if !twin.MaySkip {
			vouched = append(vouched, parts(twin.In.Address())...)
		}
	}
	return slices.ContainsFunc(parts(a.Address()), func(v ir.Value) bool {
		return ir.AsInstr(v) != nil && c.nodeOf(v) == nil && !slices.Contains(vouched, v) && !(facts.Query{}).NotPoison(v)
	})
}

// canAlwaysLoad reports whether a conditional load would be harmless in the iterations that skip it.
func (c *candidate) canAlwaysLoad(a *access) bool {
	f, s := c.loop.Function(), a.Stream
	if s == nil || c.foldsTail {
		return !a.MaySkip && a.IsStill()
	}
	if slices.ContainsFunc([]ir.AttrKind{ir.AttrSanitizeAddress, ir.AttrSanitizeHWAddress, ir.AttrSanitizeThread}, f.HasAttr) {
		return false
	}
	if a.MaySkip && c.mayInheritPoison(a) {
		return false
	}
	if slices.ContainsFunc(s.Members, func(twin *depend.Access) bool {
		return !twin.MaySkip && twin.Offset == a.Offset && twin.Size >= a.Size && twin.In.Align() >= a.Align()
	}) {
		return true
	}
	first, isKnown := depend.SmallNumber(c.scev.Offset(s.Start))
	base := c.scev.Base(s.Start).Value()
	if !isKnown || !s.IsFixed || base == nil {
		return false
	}
	first += a.Offset
	last := first + s.Bytes*int64(c.maxTrips-1)
	isBounded := c.maxTrips < depend.MaxBytes || a.IsStill()
	return isBounded && min(first, last) >= 0 && uint64(first|s.Bytes)%a.Align() == 0 &&
		facts.For(f, &c.cx.Cache).At(c.preheader.Last()).IsDereferenceable(base, uint64(max(first, last)+a.Size), a.Align())
}
