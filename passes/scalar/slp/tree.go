package slp

// This file grows the tree of operands from a seed.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// node is one vector instruction, and the scalars that it stands for.
type node struct {
	operation
	lanes    []ir.Value  // in the order of the vector
	members  []*ir.Instr // the instructions among them that it replaces
	operands []*edge
	user     *edge
	placing  placing

	narrowed *ir.Type  // the element that it computes with, if that is not the type of its lanes
	isSigned bool      // how a narrowed lane is extended again
	before   *ir.Instr // where it is written out
	vector   ir.Value
}

// edge is the vector that a node takes as an operand.
type edge struct {
	lanes  []ir.Value
	user   *node // nil at the root
	index  int   // of the operand
	source *node // it has these lanes, in some order. If it is nil they are gathered.
	vector ir.Value
	piece  pieceKind // if the edge is only a part of a gather of its user
}

type tree struct {
	*vectorizer
	root     *edge
	rootAt   *ir.Instr // the root's vector is needed before this; nil if the seed is only some scalars to vectorize
	seed     seedKind
	spent    []*ir.Use   // the seed's own uses of the root's lanes, which go away
	reserved []*ir.Instr // the seed's own instructions, which a loop may lead round to
	nodes    []*node     // each before its operands
	gathers  []*edge
	owners   map[*ir.Instr][]*node // the nodes that each is a member of
	regions  map[*ir.Block]*region
	kept     []*ir.Instr // scalars that other code goes on using, as that is cheaper than extracting them
}

type seedKind uint8

const (
	someScalars seedKind = iota
	someStores
	builtVector
	reducedTerms
)

// maxLanes bounds a list that is tried as one vector.
const maxLanes = 64

// maxDepth also keeps the recursion shallow.
const maxDepth = 12

// newTree starts a tree with nothing in it, which can already score pairs.
func (v *vectorizer) newTree(seed seedKind) *tree {
	return &tree{vectorizer: v, seed: seed}
}

// growFrom grows a tree for lanes that are needed before an instruction, in place of some uses.
func (t *tree) growFrom(lanes []ir.Value, at *ir.Instr, spent []*ir.Use) *tree {
	t.root, t.rootAt, t.spent = &edge{lanes: lanes}, at, spent
	t.grow(t.root, 0)
	return t
}

func (t *tree) nodesOf(v ir.Value) []*node { return t.owners[ir.AsInstr(v)] }

func (t *tree) nodeOf(v ir.Value) *node {
	if nodes := t.nodesOf(v); len(nodes) > 0 {
		return nodes[0]
	}
	return nil
}

func (n *node) setLanes(lanes []ir.Value) {
	n.lanes, n.members = lanes, make([]*ir.Instr, 0, len(lanes))
	for _, lane := range lanes {
		if in := n.member(lane); in != nil {
			n.members = append(n.members, in)
		}
	}
}

// distinct drops the repeats of each value but constants. If there are none, it returns the same slice.
func distinct(lanes []ir.Value) []ir.Value {
	var unique []ir.Value // nil until there is a repeat
	for i, v := range lanes {
		isRepeat := slices.Contains(lanes[:i], v) && !isNumber(v)
		if isRepeat && unique == nil {
			unique = slices.Clone(lanes[:i])
		} else if !isRepeat && unique != nil {
			unique = append(unique, v)
		}
	}
	if unique == nil {
		return lanes
	}
	return unique
}

func (t *tree) grow(e *edge, depth int) {
	t.effort -= (8 + len(e.lanes)/4) * len(e.lanes)
	n := t.nodeFor(distinct(e.lanes), depth)
	if n == nil || !t.admit(n) {
		t.gathers = append(t.gathers, e)
		return
	}
	e.source, n.user = n, e
	t.nodes = append(t.nodes, n)
	rows := mapped(n.lanes, n.operandsIn)
	t.alignOperands(n.operation, n.lanes, rows)
	edges := make([]edge, len(rows[0]))
	n.operands = make([]*edge, len(edges))
	for i := range edges {
		edges[i] = edge{lanes: column(rows, i), user: n, index: i}
		n.operands[i] = &edges[i]
	}
	// Phis go last, so that what they lead round to is reached by the shortest way first.
	for _, wantsPhis := range []bool{false, true} {
		for _, operand := range n.operands {
			if all(operand.lanes, is(ir.Phi)) == wantsPhis && n.repeatedEdge(operand) == nil {
				t.grow(operand, depth+1)
			}
		}
	}
}

// admit makes a node the owner of its scalars, if they can stand together.
func (t *tree) admit(n *node) bool {
	if t.owners == nil {
		t.owners = map[*ir.Instr][]*node{}
	}
	for _, in := range n.members {
		t.owners[in] = append(t.owners[in], n)
	}
	if t.canSchedule(n) {
		return true
	}
	for _, in := range n.members {
		t.owners[in] = t.owners[in][:len(t.owners[in])-1]
	}
	return false
}

// repeatedEdge finds an earlier operand of a phi that comes from the same block, and so must be the same value.
func (n *node) repeatedEdge(e *edge) *edge {
	if n.main.Op() == ir.Phi {
		if first := slices.Index(n.main.IncomingBlocks(), n.main.IncomingBlock(e.index)); first < e.index {
			return n.operands[first]
		}
	}
	return nil
}

// nodeFor returns a node for some distinct values, or nil if they had better be gathered.
func (t *tree) nodeFor(lanes []ir.Value, depth int) *node {
	if depth >= maxDepth || t.effort <= 0 || len(lanes) < 2 || !t.isWhole(len(lanes), lanes[0].Type()) {
		return nil
	}
	o := t.operationFor(lanes)
	isOfSeed := func(v ir.Value) bool { return slices.Contains(t.reserved, ir.AsInstr(v)) }
	if o.main == nil || !t.canWiden(o.main) || slices.ContainsFunc(lanes, isOfSeed) {
		return nil
	}
	for _, known := range t.nodesOf(o.main) {
		if all(lanes, func(v ir.Value) bool { return slices.Contains(known.lanes, v) }) {
			return nil // a shuffle of that node gives them
		}
	}
	switch {
	case o.main.Op() == ir.Load:
		sorted, ok := t.inAddressOrder(lanes)
		if !ok {
			return nil
		}
		lanes = sorted
	case o.main.Op() == ir.Phi && !all(mapped(lanes, ir.AsInstr), t.hasRoomOnEdges):
		return nil
	case o.main.IsCall() && t.prices.CallsForEachLane(o.main.Intrinsic(), vectorOf(len(lanes), o.main.Type())):
		return nil
	case o.alternate != nil && !t.alternatingPays(o, lanes, depth):
		return nil
	}
	n := &node{operation: o}
	n.setLanes(lanes)
	return n
}

// isWhole reports whether so many elements are a power of two, or fill some registers exactly.
func (v *vectorizer) isWhole(lanes int, element *ir.Type) bool {
	if isPowerOf2(lanes) {
		return true
	}
	return isStorable(element) && lanes*int(element.SizeInBits())%v.prices.SplitsAbove == 0
}

// operationFor prefers one operation to one with copies, and that to two.
func (t *tree) operationFor(lanes []ir.Value) operation {
	if o := operationOf(lanes...); o.main != nil && areInOneBlock(lanes) {
		return o
	}
	if o := operationWithCopies(lanes); o.main != nil && t.copyingPays(o, lanes) {
		return o
	}
	return operation{}
}

func (t *tree) canWiden(in *ir.Instr) bool {
	for i := range numInputs(in) {
		if !isElement(in.Operand(i).Type()) {
			return false
		}
	}
	return isElement(in.AccessType()) && in.Op() != ir.ExtractElement && t.dominators().Reachable(in.Block())
}

// hasRoomOnEdges reports whether vectors can be built at the end of a phi's predecessors, and taken apart after it.
func (t *tree) hasRoomOnEdges(phi *ir.Instr) bool {
	for v, from := range phi.Incoming() {
		if v == ir.Value(from.Terminator()) || from.Terminator().Op().IsEHPad() || !t.dominators().Reachable(from) {
			return false
		}
	}
	return !phi.Block().FirstNonPhi().IsTerminator() || !phi.Block().IsEHPad()
}

// copyingPays guesses whether the operands of an operation with copies will make good vectors.
func (t *tree) copyingPays(o operation, lanes []ir.Value) bool {
	if !all(lanes, func(v ir.Value) bool { return t.canCopy(v, o.main.Block()) }) {
		return false
	}
	rows := mapped(lanes, o.operandsIn)
	if len(lanes) == 2 {
		scalar := lanes[0].Type()
		isDearer := t.prices.Arithmetic(o.main.Op(), vectorOf(2, scalar), 0) > t.prices.Arithmetic(o.main.Op(), scalar, 0)
		return !isDearer && t.goodPairs(rows, commutes(o.main), unrelated) == 2
	}
	isCopy := func(v ir.Value) bool { return o.member(v) == nil }
	if count(lanes, isCopy) < len(lanes)/2 {
		return true
	}
	first := column(rows, 0)
	if count(column(rows, 1), isInstr) > 1 {
		return false
	}
	if all(first, isNumber) || len(distinct(first)) <= 2 || operationOf(first...).main != nil {
		return true
	}
	below := operationWithCopies(first)
	return below.main != nil && count(first, func(v ir.Value) bool { return below.member(v) == nil }) <= len(lanes)/2
}

// goodPairs counts the operands of two lanes that score more than some number, taken straight or crossed.
func (t *tree) goodPairs(rows [][]ir.Value, mayCross bool, above int) int {
	var straight, crossed int
	for i, v := range rows[0] {
		if t.pairScore(v, rows[1][i]) > above {
			straight++
		}
		if mayCross && i < 2 && t.pairScore(v, rows[1][1-i]) > above {
			crossed++
		}
	}
	return max(straight, crossed)
}

// alternatingPays guesses whether two operations and a shuffle will beat gathering their results.
func (t *tree) alternatingPays(o operation, lanes []ir.Value, depth int) bool {
	rows := mapped(lanes, o.operandsIn)
	if len(lanes) == 2 && t.size() >= minTreeSize {
		mayCross := commutes(o.main) || commutes(o.alternate)
		first, second := count(rows[0], isInstr), count(rows[1], isInstr)
		hasInstrs := max(first, second) >= 2 || (mayCross && first+second >= 2)
		if depth >= maxDepth-1 || !hasInstrs || t.goodPairs(rows, mayCross, barelyRelated) < len(rows[0])/2 {
			return false
		}
	}
	if t.isAddSub(o, lanes) {
		return true
	}
	if len(rows[0]) == 2 {
		for i, row := range rows[1:] {
			if t.pairScore(rows[i][0], row[1]) > t.pairScore(rows[i][0], row[0]) {
				row[0], row[1] = row[1], row[0]
			}
		}
	}
	// Count the instructions that it would take, roughly, if some operand is of no other use than to be gathered.
	loop := t.cx.Cache.Loops(t.f).Of(o.main.Block())
	isAtHand := func(v ir.Value) bool {
		return ir.IsConstant(v) || isLane(v) || t.nodeOf(v) != nil || (loop != nil && loop.IsInvariant(v))
	}
	needed, gathersInVain := map[any]bool{}, false
	for i := range rows[0] {
		operand := column(rows, i)
		isVector := !isUniform(operand) && operationOf(operand...).main != nil && areInOneBlock(operand)
		if isVector || all(operand, isNumber) {
			continue
		}
		scalars := slices.DeleteFunc(slices.Clone(operand), isAtHand)
		for _, v := range scalars {
			if in := ir.AsInstr(v); in != nil {
				needed[in.Op()] = true
			} else {
				needed[v] = true
			}
		}
		staysAnyway := func(v ir.Value) bool { return v.NumUses() > count(operand, func(w ir.Value) bool { return w == v }) }
		gathersInVain = gathersInVain || !slices.ContainsFunc(scalars, staysAnyway)
	}
	const ownInstrs = 3
	return !gathersInVain || len(needed)+ownInstrs < len(rows[0])*len(lanes)
}

// isAddSub reports whether one instruction of the machine does an operation that alternates.
func (t *tree) isAddSub(o operation, lanes []ir.Value) bool {
	for i, lane := range lanes {
		if o.modelFor(lane).Op() != [2]ir.Opcode{ir.FSub, ir.FAdd}[i%2] {
			return false
		}
	}
	return t.prices.HasAddSub && int(o.main.Type().SizeInBits())*len(lanes)%128 == 0
}

// isOnlyUsedInside reports whether an instruction dies with the scalars of the tree.
func (t *tree) isOnlyUsedInside(in *ir.Instr) bool {
	for u := range in.Uses() {
		if !slices.Contains(t.spent, u) && t.nodeOf(u.Instr()) == nil {
			return false
		}
	}
	return true
}

// minTreeSize is the size from which a tree is priced, whatever it gathers.
const minTreeSize = 3

func (t *tree) size() int {
	if t.seed == builtVector {
		return len(t.nodes) + len(t.gathers) + 1
	}
	return len(t.nodes) + len(t.gathers)
}

// isTrivial recognizes a tree that would do little but move scalars into vectors.
func (t *tree) isTrivial() bool {
	isShuffle := func(e *edge) bool { return all(e.lanes, isLane) }
	isReady := func(e *edge) bool { return all(e.lanes, isNumber) || isUniform(e.lanes) }
	isCheap := func(e *edge) bool {
		return isReady(e) || isShuffle(e) || len(distinct(e.lanes)) < len(e.lanes) || slices.ContainsFunc(e.lanes, is(ir.Load))
	}
	onlyPhis := all(t.nodes, func(n *node) bool { return n.main.Op() == ir.Phi })
	switch {
	case len(t.nodes) == 0 && t.seed == builtVector:
		return len(t.root.lanes) <= 2 || !isReady(t.root)
	case len(t.nodes) == 0:
		return t.seed != reducedTerms || len(t.root.lanes) <= 2 || !isCheap(t.root)
	case onlyPhis && t.seed != reducedTerms:
		return !slices.ContainsFunc(t.gathers, isShuffle)
	}
	return t.size() < minTreeSize && !all(t.gathers, isCheap)
}

func vectorOf(lanes int, element *ir.Type) *ir.Type { return ir.VectorOf(lanes, element, false) }
