package slp

// This file works out by how much a tree changes the cost of its function. Less than 0 is a gain.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
)

func (t *tree) price() (change int) {
	for _, n := range t.nodes {
		change += t.priceNode(n) + t.priceEdge(n.user) + t.priceSpill(n)
		for _, in := range n.members {
			if t.nodeOf(in) == n {
				change -= t.priceScalar(n, in)
			}
		}
	}
	var extracted []ir.Value
	for _, e := range t.gathers {
		change += t.priceGather(e)
		for _, v := range e.lanes {
			if isLane(v) {
				extracted = append(extracted, v)
			}
		}
	}
	for _, v := range distinct(extracted) {
		if in := ir.AsInstr(v); t.isOnlyUsedInside(in) {
			change -= t.prices.Of(in)
		}
	}
	return change + t.priceOutsideUses()
}

func (t *tree) priceScalar(n *node, in *ir.Instr) int {
	switch in.Op() {
	case ir.Load:
		return t.prices.Of(in) + t.priceAddress(n, in)
	case ir.Store:
		return t.prices.Store(in.AccessType(), in.Align(), cost.OperandOf(in.Operand(0))) + t.priceAddress(n, in)
	case ir.GetElementPtr:
		return cost.Free // as is its vector
	}
	return t.prices.Of(in)
}

// priceAddress is what the address of one lane of a load or a store costs, beyond that of the first.
func (t *tree) priceAddress(n *node, access *ir.Instr) int {
	gep := ir.AsOp(access.Address(), ir.GetElementPtr)
	if gep == nil || !gep.HasOneUse() || n.lanes[0] == ir.Value(access) {
		return cost.Free
	}
	return t.prices.NeighbouringAddress(gep)
}

func (t *tree) priceNode(n *node) int {
	vector := vectorOf(len(n.lanes), n.element())
	price := t.priceOperation(n, n.main, vector)
	switch {
	case n.alternate == nil:
		return price
	case t.isAddSub(n.operation, n.lanes):
		return price
	}
	return price + t.priceOperation(n, n.alternate, vector) + t.prices.ShuffleBy(n.alternation(), vector)
}

// alternation is the mask that takes each lane from the main or the alternate vector.
func (n *node) alternation() []int {
	return blendOf(mapped(n.lanes, func(lane ir.Value) bool { return n.modelFor(lane) != n.main }))
}

func (t *tree) priceOperation(n *node, model *ir.Instr, vector *ir.Type) int {
	last := cost.Varying
	if len(n.operands) > 0 && n.alternate == nil {
		last = cost.OperandOfLanes(n.operands[len(n.operands)-1].lanes)
	}
	switch op := model.Op(); {
	case op == ir.Phi, op == ir.GetElementPtr, n.changesNothing():
		return cost.Free
	case op == ir.Store:
		return t.prices.Store(vector, model.Align(), last)
	case op.IsBinary():
		return t.prices.Arithmetic(op, vector, last)
	case op.IsCompare():
		return t.prices.Compare(model.Predicate(), vectorOf(len(n.lanes), model.Operand(0).Type()), cost.Varying)
	case op.IsCast():
		from := n.operands[0]
		isLoaded := from.source != nil && from.source.main.Op() == ir.Load
		if n.narrowed != nil || n.convertsNarrowed() || (is(ir.Load)(model.Operand(0)) && !isLoaded) {
			return t.prices.Cast(n.castOp(model), vectorOf(len(n.lanes), from.element()), vector, cost.Alone)
		}
	case n.narrowed != nil && op == ir.Select:
		return t.prices.Select(vector)
	case n.narrowed != nil:
		return t.prices.Intrinsic(model.Intrinsic(), vector)
	}
	return t.prices.OnLanes(model, len(n.lanes), last)
}

// changesNothing recognizes a cast, or a mask of the low bits, that narrowing has left without work.
func (n *node) changesNothing() bool {
	if n.main.Op().IsCast() {
		return n.operands[0].element() == n.element()
	}
	keepsAll := func(v ir.Value) bool {
		mask, ok := ir.AsInt(v)
		return ok && mask.Not().TrailingZeros() >= n.narrowed.Bits()
	}
	return n.narrowed != nil && n.main.Op() == ir.And && n.alternate == nil && all(n.operands[1].lanes, keepsAll)
}

// castOp is the opcode of a cast, which narrowing may have turned from an extension into a truncation.
func (n *node) castOp(model *ir.Instr) ir.Opcode {
	if n.narrowed != nil && n.operands[0].element().Bits() > n.narrowed.Bits() {
		return ir.Trunc
	}
	if n.convertsNarrowed() && !n.operands[0].source.isSigned {
		return ir.UIToFP
	}
	return model.Op()
}

// priceEdge prices the shuffle and the cast between a node and its user.
func (t *tree) priceEdge(e *edge) int {
	n := e.source
	if n.main.Op() == ir.Store || e.piece != noPiece {
		return cost.Free
	}
	shuffle := t.prices.ShuffleBy(maskFor(e.lanes, n.lanes), vectorOf(len(e.lanes), n.element()))
	if e.user == nil && t.seed == someScalars {
		return shuffle
	}
	return shuffle + t.priceResize(n, len(e.lanes), e.element())
}

func resizingOp(from, to *ir.Type, isSigned bool) ir.Opcode {
	switch {
	case from.Bits() > to.Bits():
		return ir.Trunc
	case isSigned:
		return ir.SExt
	}
	return ir.ZExt
}

func (t *tree) priceResize(n *node, lanes int, to *ir.Type) int {
	if n.element() == to {
		return cost.Free
	}
	return t.prices.Cast(resizingOp(n.element(), to, n.isSigned), vectorOf(lanes, n.element()), vectorOf(lanes, to), cost.Alone)
}

// priceSpill prices saving a node's vector around the calls between it and its user in the same block.
func (t *tree) priceSpill(n *node) int {
	spill := t.prices.SpillAroundCall(vectorOf(len(n.lanes), n.element()))
	if spill == cost.Free || n.user.user == nil {
		return cost.Free
	}
	from, to := n.place(), t.neededAt(n.user)
	isCall := func(in *ir.Instr) bool {
		return in.IsCall() && (in.CalledFunction() == nil || cost.IsRealCall(in.CalledFunction()))
	}
	for in := from; in != nil && in != to; in = in.Next() {
		t.effort--
		if isCall(in) {
			return spill
		}
	}
	for in := to.Prev(); in != nil && to.Block() != from.Block(); in = in.Prev() {
		t.effort--
		if isCall(in) {
			return spill
		}
	}
	return cost.Free
}

// isUsedOutside reports whether a scalar of the tree is still needed as a scalar.
func (t *tree) isUsedOutside(v *ir.Instr) bool {
	for u := range v.Uses() {
		user := t.nodeOf(u.Instr())
		isAddress := user != nil && user.isPinned() && user.lanes[0] == ir.Value(u.Instr()) && u.Instr().Address() == v
		if isAddress || (user == nil && !slices.Contains(t.spent, u)) {
			return true
		}
	}
	return false
}

// priceOutsideUses decides, for each scalar that other code needs, whether to extract it or to keep it.
func (t *tree) priceOutsideUses() (price int) {
	isAtHand := func(v ir.Value) bool {
		if t.nodeOf(v) == nil {
			return !isLane(v) || !v.HasOneUse()
		}
		return t.isUsedOutside(ir.AsInstr(v))
	}
	for _, n := range t.nodes {
		needed := slices.DeleteFunc(slices.Clone(n.members), func(in *ir.Instr) bool { return t.nodeOf(in) != n || !t.isUsedOutside(in) })
		toExtract := len(needed)
		for _, in := range needed {
			extract := t.prices.Extract(vectorOf(len(n.lanes), n.element()), slices.Index(n.lanes, ir.Value(in)))
			if n.narrowed != nil {
				extract += t.prices.Cast(resizingOp(n.narrowed, in.Type(), n.isSigned), n.narrowed, in.Type(), cost.Alone)
			}
			keep := t.prices.Of(in)
			isSeed := n.user == t.root && in.Op() != ir.Load && in.Op() != ir.GetElementPtr
			// If it is a close call, a whole vector's worth of extracts may yet be vectorized away.
			mayVanish := keep != cost.Free && n.user.piece != sharedLoads && extract-keep <= cost.Basic && toExtract > 1 && isPowerOf2(toExtract)
			if keep > extract || isSeed || mayVanish || !all(in.OperandValues(), isAtHand) {
				price += extract
				continue
			}
			t.kept = append(t.kept, in)
			price, toExtract = price+keep, toExtract-1
		}
	}
	return price
}
