package slp

// Loads give their lanes in the order of memory, and stores take them so. Everything between may work in any
// order, and an edge whose ends disagree needs a shuffle. This file picks orders that need few.

import (
	"fmt"
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
)

// maskFor says where each wanted lane is among some others.
func maskFor(wanted, lanes []ir.Value) []int {
	mask := make([]int, len(wanted))
	for i, v := range wanted {
		if mask[i] = slices.Index(lanes, v); i < len(lanes) && lanes[i] == v {
			mask[i] = i
		}
	}
	return mask
}

func (n *node) isPinned() bool { return n.main.Op() == ir.Load || n.main.Op() == ir.Store }

// wish is where an edge would have each of its lanes go, so as to need no shuffle. It is nil if no order does that.
func (t *tree) wish(e *edge) []int {
	var places []int
	switch from := t.nodeOf(e.lanes[0]); {
	case e.source != nil:
		places = maskFor(e.lanes, e.source.lanes)
	case from != nil && from.isPinned():
		places = maskFor(e.lanes, from.lanes)
	case all(e.lanes, isLane) && isUniform(mapped(e.lanes, func(v ir.Value) ir.Value { return ir.AsInstr(v).Operand(0) })):
		places = mapped(e.lanes, func(v ir.Value) int { return cost.LaneOf(ir.AsInstr(v).Operand(1)) })
	}
	for place := range places {
		if !slices.Contains(places, place) {
			return nil
		}
	}
	return places
}

// elect returns the commonest wish, or nil if no wish is commoner than to stay.
func elect(wishes [][]int, staying int) (best []int) {
	wishes = slices.DeleteFunc(wishes, func(wish []int) bool { return wish == nil })
	most := staying + count(wishes, cost.IsIdentity)
	for _, group := range groupBy(slices.DeleteFunc(wishes, cost.IsIdentity), func(wish []int) string { return fmt.Sprint(wish) }) {
		if len(group) > most {
			best, most = group[0], len(group)
		}
	}
	return best
}

func permuted(lanes []ir.Value, places []int) []ir.Value {
	result := make([]ir.Value, len(lanes))
	for i, place := range places {
		result[place] = lanes[i]
	}
	return result
}

func (n *node) permute(places []int) {
	n.setLanes(permuted(n.lanes, places))
	for _, e := range n.operands {
		e.lanes = permuted(e.lanes, places)
	}
}

func (t *tree) orderLanes() {
	rootIsFree := t.seed == someScalars || t.seed == reducedTerms
	// First all nodes of one length turn together, if most of what is pinned asks for that.
	for _, nodes := range groupBy(t.nodes, func(n *node) int { return len(n.lanes) }) {
		var wishes [][]int
		staying := 0
		if !rootIsFree && len(nodes[0].lanes) == len(t.root.lanes) {
			staying++
		}
		nodes = slices.DeleteFunc(nodes, (*node).isPinned)
		for _, n := range nodes {
			if n.alternate != nil && t.isAddSub(n.operation, n.lanes) {
				staying++
			}
			for _, e := range n.operands {
				if e.source == nil || e.source.isPinned() {
					wishes = append(wishes, t.wish(e))
				}
			}
		}
		if places := elect(wishes, staying); places != nil {
			for _, n := range nodes {
				n.permute(places)
			}
		}
	}
	// Then shuffles move towards the root, wherever one does the work of those on a node's operands.
	for _, n := range slices.Backward(t.nodes) {
		if places := elect(mapped(n.operands, t.wish), 0); places != nil && !n.isPinned() {
			n.permute(places)
		}
	}
	if places := t.wish(t.root); places != nil && rootIsFree {
		t.root.lanes = permuted(t.root.lanes, places)
	}
}
