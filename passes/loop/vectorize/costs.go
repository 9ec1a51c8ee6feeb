package vectorize

// What one turn costs, in time and in registers, once the instructions have their forms for a width.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// prohibitive is the cost of what is done only when a hint or a flag asks for it.
const prohibitive = 3_000_000

func lanesOf(t *ir.Type, width int) *ir.Type {
	if width == 1 {
		return t
	}
	return ir.VectorOf(width, t, false)
}

// rarity says in one of how many iterations a block is taken to run.
func (c *candidate) rarity(b *ir.Block) int {
	if c.isAlwaysRun(b) {
		return 1
	}
	return c.rarities.of(b)
}

func (c *candidate) scalarTurnCost() (total int) {
	var byBlock ir.BlockMap[int]
	for _, n := range c.body {
		byBlock.Set(n.Block(), byBlock.Get(n.Block())+c.scalarCost(n))
	}
	for _, b := range c.loop.Blocks() {
		total += byBlock.Get(b) / c.rarity(b)
	}
	return total
}

func (c *candidate) scalarCost(n *node) int {
	switch {
	case n.access != nil && n.access.IsDeferred:
		return cost.Free
	case n.access != nil:
		return c.model.AddressPrice() + c.model.Of(n.Instr)
	case n.role == blends, n.Op() == ir.Phi, n.Op() == ir.GetElementPtr, n.Type().IsVoid():
		return cost.Free
	}
	return c.model.Of(n.Instr)
}

func (c *candidate) vectorTurnCost(width int) (total int) {
	for _, n := range c.body {
		counter := c.counterOf(n.Instr)
		switch {
		case counter != nil && counter.wantsVector && n.Op() != ir.GetElementPtr:
			total += c.operationCost(n, width)
		case n.isNeeded():
			total += c.vectorCost(n, width)
		case counter != nil, n.Op() == ir.ICmp: // the vector loop counts and tests too
			total += c.scalarCost(n)
		}
	}
	if c.foldsTail {
		total += c.model.Compare(ir.ULE, lanesOf(c.trips.Type(), width), cost.Varying)
	}
	return total
}

func (c *candidate) vectorCost(n *node, width int) int {
	switch m := c.model; {
	case n.role == uniform && c.isHoisted(n):
		return cost.Free
	case n.isSunk:
		return (width*c.scalarCost(n) + c.extractCost(n, width)) / c.rarity(n.Block())
	case n.role == uniform && n.Op() == ir.Load:
		return c.scalarCost(n) + m.Shuffle(cost.Broadcast, lanesOf(n.Type(), width))
	case n.role == accesses:
		return c.accessCost(n.access, width)
	case n.role == branches:
		return c.branchCost(n, width)
	case n.role == counts, n.role == reduces, n.Type().IsVoid(), n.Op() == ir.GetElementPtr:
		return cost.Free
	case c.isPartOfSum(n, width):
		return cost.Free
	case c.isPartial(n.reduction, width):
		return c.partialSumCost(n.reduction, width)
	case n.role == recurs:
		return m.Shuffle(cost.Splice, lanesOf(n.Type(), width))
	case n.role == blends:
		return (n.NumOperands() - 1) * m.Select(lanesOf(n.Type(), width))
	case n.role == uniform, n.isScalar && n.lanes < allLanes && !n.isWantedLate:
		return c.scalarCost(n)
	case n.isScalar:
		return width * c.scalarCost(n)
	case n.reduction != nil && n.reduction.isOrdered:
		t := lanesOf(n.Type(), width)
		if n.IsCall() {
			return m.OrderedReduction(intrinsic.VectorReduceFAdd, t) + m.Arithmetic(ir.FMul, t, cost.Varying)
		}
		return m.OrderedReduction(intrinsic.VectorReduceFAdd, t)
	case n.isConditional && mayTrap(n.Instr):
		return c.operationCost(n, width) + m.Select(lanesOf(n.Type(), width))
	}
	return c.operationCost(n, width)
}

func (c *candidate) operationCost(n *node, width int) int {
	deciding := cost.DecidingOperand(n.Instr)
	kind := cost.OperandOf(deciding)
	if kind == cost.Varying && c.isUniform(deciding) {
		kind = cost.Uniform
	}
	return c.model.OnLanes(n.Instr, width, kind)
}

// extractCost is for taking apart the vectors that an instruction uses lane by lane.
func (c *candidate) extractCost(n *node, width int) (total int) {
	for _, v := range n.OperandValues() {
		if operand := c.nodeOf(v); operand != nil && operand.isVector() && !operand.isSunk {
			total += c.model.ExtractAll(lanesOf(v.Type(), width))
		}
	}
	return total
}

func (c *candidate) maskType(width int) *ir.Type {
	return lanesOf(c.trips.Type().Context().Int(1), width)
}

func (c *candidate) branchCost(n *node, width int) int {
	if n.Op() == ir.Switch {
		return n.NumCases() * c.model.Compare(ir.EQ, lanesOf(n.Operand(0).Type(), width), cost.Varying)
	}
	guards := func(a *access) bool {
		return a.isBranchedAround() && slices.Contains(slices.Collect(n.Block().Succs()), a.Block())
	}
	if n.Block() != c.latch && n.IsCondBr() && slices.ContainsFunc(c.all, guards) {
		return c.model.ExtractAll(c.maskType(width))
	}
	return cost.Free
}

func (c *candidate) accessCost(a *access, width int) (total int) {
	m, t := c.model, lanesOf(a.AccessType(), width)
	switch {
	case a.way == sunk, a.way == grouped && a.leader != a:
		return cost.Free
	case a.way == once && c.isUniform(a.Operand(0)):
		return c.scalarCost(a.node)
	case a.way == once:
		return c.scalarCost(a.node) + m.Extract(t, width-1)
	case a.way == grouped:
		return c.groupCost(a, width)
	case a.way == perLane && a.isAddress && !a.isGuarded:
		return width * c.scalarCost(a.node)
	case a.way == perLane:
		return c.perLaneCost(a, width)
	case a.way == masked && a.IsStore():
		total = m.Intrinsic(intrinsic.MaskedStore, t)
	case a.way == masked:
		total = m.Intrinsic(intrinsic.MaskedLoad, t)
	default:
		total = m.OnLanes(a.Instr, width, cost.OperandOf(a.Operand(0)))
	}
	if a.Stream.Bytes < 0 {
		total += m.Shuffle(cost.Reverse, t)
	}
	return total
}

func (c *candidate) groupCost(a *access, width int) int {
	t := lanesOf(a.AccessType(), width)
	total := c.model.Interleaved(a.Op(), t, a.fields(), len(a.group))
	if a.Stream.Bytes < 0 {
		total += len(a.group) * c.model.Shuffle(cost.Reverse, t)
	}
	return total
}

// perLaneCost is for a scalar access in each lane. The operands of a store are taken to come out of vectors.
func (c *candidate) perLaneCost(a *access, width int) int {
	m, t := c.model, lanesOf(a.AccessType(), width)
	address := m.LaneAddressPrice(false, 0)
	if a.Stream != nil {
		address = m.LaneAddressPrice(true, a.Stream.Bytes)
	}
	total := width * (address + m.Of(a.Instr))
	if !a.IsStore() {
		total += m.InsertAll(t)
	} else {
		for _, v := range a.OperandValues() {
			if c.nodeOf(v) != nil {
				total += m.ExtractAll(lanesOf(v.Type(), width))
			}
		}
	}
	if !a.isGuarded {
		return total
	}
	isAnother := func(other *access) bool { return other != a && other.IsStore() && other.isBranchedAround() }
	if !a.IsStore() || slices.ContainsFunc(c.all, isAnother) {
		return prohibitive
	}
	return total/c.rarity(a.Block()) + m.ExtractAll(c.maskType(width))
}

// makesVectors reports whether any operation would have several lanes in one register.
func (c *candidate) makesVectors(width int) bool {
	return slices.ContainsFunc(c.body, func(n *node) bool {
		t := n.Type()
		if n.Op() == ir.Store {
			t = n.AccessType()
		}
		isWide := n.isVector() && !t.IsVoid() && (n.access == nil || (n.access.way != once && n.access.way != sunk))
		return isWide && c.model.Parts(lanesOf(t, width)) < width
	})
}

// pressure counts the registers of one kind that hold values from before the loop, and the most that its own need at once.
type pressure struct{ invariants, most, live int }

type registers struct{ scalars, vectors pressure }

func (c *candidate) registerUse(width int) (use registers) {
	place := func(v ir.Value, isVector bool) (*pressure, int) {
		t := v.Type()
		if n := c.nodeOf(v); n != nil && (c.isPartial(n.reduction, width) || c.isPartOfSum(n, width)) {
			return &use.vectors, 1
		} else if isVector && width > 1 {
			return &use.vectors, c.model.Parts(lanesOf(t, width))
		}
		return &use.scalars, 1
	}
	// Going backwards, a value comes to life at its last use.
	var live ir.InstrSet
	revive := func(v ir.Value, isVector bool) {
		in := ir.AsInstr(v)
		if in == nil || !live.Add(in) {
			return
		}
		if n := c.nodeOf(v); n != nil {
			p, size := place(v, n.isVector())
			p.live += size
		} else {
			p, size := place(v, isVector)
			p.invariants += size
		}
	}
	use.scalars.invariants, use.scalars.live = 1, 1 // the count and the index
	for _, n := range c.body {
		if n.role == counts && n.wantsVector {
			revive(n.Instr, true)
		} else if n.role == reduces || n.role == recurs {
			revive(n.IncomingFrom(c.latch), true)
		}
	}
	for _, n := range slices.Backward(c.body) {
		if !n.isNeeded() || n.role == counts || n.role == reduces {
			continue
		}
		if live.Has(n.Instr) {
			p, size := place(n.Instr, n.isVector())
			p.live -= size
		}
		for _, v := range c.inputs(n) {
			if counter := c.nodeOf(v); counter == nil || counter.role != counts || counter.wantsVector {
				revive(v, n.isVector() && v != n.Address())
			}
		}
		use.scalars.most, use.vectors.most = max(use.scalars.most, use.scalars.live), max(use.vectors.most, use.vectors.live)
	}
	return use
}

// partsInRegisters is how many parts fit the registers. They all share one, for counting.
func (c *candidate) partsInRegisters() int {
	fitting := func(p pressure, registers int) int {
		return floorPowerOf2((registers - p.invariants - 1) / max(p.most-1, 1))
	}
	use := c.registerUse(c.width)
	return min(fitting(use.scalars, c.model.ScalarRegisters), fitting(use.vectors, c.model.VectorRegisters))
}
