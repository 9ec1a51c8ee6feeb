package vectorize

// Which instructions become vectors at some width, and which stay scalars. An address, say, is needed
// only for the first lane if its access is a vector one, and as a scalar for each lane if not.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// laneSet is the lanes of a value that are wanted as scalars.
type laneSet uint8

const (
	noLanes laneSet = iota
	firstOfTurn
	firstOfParts
	allLanes
)

func (s laneSet) includes(lane, width int) bool {
	return s == allLanes || (s == firstOfParts && lane%width == 0) || (s == firstOfTurn && lane == 0)
}

// form is what the users of an instruction want of it, and how it is made.
type form struct {
	wantsVector  bool
	lanes        laneSet
	isWantedLate bool // by an access behind a lane's own branch

	isScalar   bool
	isAddress  bool // it goes into an address, and so is not worth making in a vector
	isSunk     bool // it is done only behind the branch of the store that uses it
	losesFlags bool // it goes into an address that is used although its first lane may be masked off
}

func (f form) isNeeded() bool { return f.wantsVector || f.lanes > noLanes || f.isWantedLate }

// isVector reports whether an instruction is done on vectors.
func (n *node) isVector() bool {
	switch n.role {
	case uniform, branches:
		return false
	case counts:
		return n.wantsVector
	}
	return n.isNeeded() && !n.isScalar
}

// shape gives each instruction its form for a width.
func (c *candidate) shape(width int) {
	for _, n := range c.body {
		n.form = form{}
	}
	c.chooseWays(width)
	c.findDemands(width)
	for _, a := range c.all {
		if width > 1 && a.IsStore() && a.isBranchedAround() {
			c.sinkInto(a, width)
		}
	}
	c.findDemands(width)
}

func (c *candidate) chooseWays(width int) {
	for _, a := range c.all {
		a.way = a.usual
		if width == 1 && a.way != once && a.way != sunk {
			a.way = perLane
		}
	}
	for _, a := range c.all {
		for _, n := range c.sources(a.Address()) {
			n.isAddress = n.isAddress || !c.model.HasGathers
			n.losesFlags = n.losesFlags || (a.isConditional && !a.isBranchedAround() && a.MaySkip)
			if n.isAddress && n.role == accesses && n.access.way != once {
				n.access.way = perLane
			}
		}
	}
	for _, a := range c.all {
		isUsedAsAddress := func(member *access) bool { return member.isAddress }
		if width > 1 && a.leader == a && !slices.ContainsFunc(a.group, isUsedAsAddress) && c.groupCost(a, width) < len(a.group)*c.perLaneCost(a, width) {
			for _, member := range a.group {
				member.way = grouped
			}
		}
	}
}

// findDemands goes from the effects of the loop back to what they use.
func (c *candidate) findDemands(width int) {
	for _, n := range c.body {
		n.wantsVector, n.lanes, n.isWantedLate = false, noLanes, false
	}
	for _, n := range c.body {
		isResult := !c.keepsLast && n.role != counts && c.counterOf(n.Instr) == nil && c.isUsedAfter(n.Instr)
		switch {
		case n.role == reduces:
			c.want(n.Instr, form{wantsVector: true})
			c.want(n.IncomingFrom(c.latch), form{wantsVector: true})
		case n.role == recurs, isResult:
			n.wantsVector = true
		case n.role == branches, n.Op() == ir.Store, n.IsLifetimeMarker():
			n.lanes = allLanes
		}
	}
	for _, n := range slices.Backward(c.body) {
		if n.isNeeded() {
			c.passOn(n, width)
		}
	}
}

// plainCounter is an induction that goes 0, 1, 2 and so on, as the index does, or nil.
func (c *candidate) plainCounter() *node {
	for _, n := range c.body {
		if n.role == counts && n.Op() == ir.Phi && n.Type() == c.trips.Type() && n.step.Is(1) && c.scev.Of(n.Instr).IsAffine() && c.scev.Of(n.Instr).Start().Is(0) {
			return n
		}
	}
	return nil
}

func (c *candidate) want(v ir.Value, f form) {
	if n := c.nodeOf(v); n != nil {
		n.wantsVector, n.lanes, n.isWantedLate = n.wantsVector || f.wantsVector, max(n.lanes, f.lanes), n.isWantedLate || f.isWantedLate
	}
}

// passOn decides whether an instruction stays scalar, and says what that needs of its operands.
func (c *candidate) passOn(n *node, width int) {
	needs := form{wantsVector: true}
	switch {
	case n.role == uniform, n.IsLifetimeMarker():
		needs = form{lanes: firstOfTurn}
	case n.role == accesses:
		c.passOnAccess(n.access)
		return
	case n.role == widens:
		mustBeVector := n.reduction != nil || (n.isConditional && mayTrap(n.Instr))
		onlyFirst := n.lanes < allLanes && !n.isWantedLate
		suitsScalars := !n.wantsVector && (onlyFirst || n.Op() == ir.GetElementPtr)
		if n.isScalar = n.isSunk || (!mustBeVector && (n.isAddress || suitsScalars || width == 1)); n.isScalar {
			if n.wantsVector {
				n.lanes = allLanes
			}
			needs = form{lanes: n.lanes, isWantedLate: n.isWantedLate && n.lanes < allLanes}
		}
	}
	for _, v := range c.inputs(n) {
		c.want(v, needs)
	}
}

func (c *candidate) passOnAccess(a *access) {
	address, value := form{lanes: firstOfTurn}, form{wantsVector: true}
	switch a.isScalar = a.way == perLane; {
	case a.isBranchedAround():
		a.lanes, address, value = allLanes, form{isWantedLate: true}, form{isWantedLate: true}
	case a.way == perLane:
		a.lanes, address, value = allLanes, form{lanes: allLanes}, form{lanes: allLanes}
	case a.way == grouped:
		address = form{}
		c.want(a.leader.Instr, form{wantsVector: true})
		if a.leader == a {
			c.want(c.anchorOf(a).Address(), form{lanes: firstOfParts})
		}
	}
	c.want(a.Address(), address)
	if a.IsStore() {
		c.want(a.Operand(0), value)
	}
}

// sinkInto moves the operations that only a conditional store uses behind its branch, if that costs no more.
func (c *candidate) sinkInto(store *access, width int) {
	chain := []*node{store.node}
	for i := 0; i < len(chain); i++ {
		for _, v := range chain[i].OperandValues() {
			n := c.nodeOf(v)
			if n != nil && n.role == widens && n.isVector() && n.HasOneUse() && n.Block() == store.Block() && n.reduction == nil {
				chain = append(chain, n)
			}
		}
	}
	total := func(isSunk bool) (sum int) {
		for _, n := range chain {
			n.isSunk = isSunk
		}
		for _, n := range chain {
			sum += c.vectorCost(n, width)
		}
		return sum
	}
	if inVectors := total(false); total(true) > inVectors || inVectors >= prohibitive {
		total(false)
	}
}
