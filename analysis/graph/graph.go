// Package graph describes a function's control flow, its dominator tree and a module's calls as plain
// nodes and edges, for the page to draw and for the dot-* passes to write.
package graph

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Graph is a picture without its geometry.
type Graph struct {
	Nodes []Node `json:"nodes,omitempty"`
	Edges []Edge `json:"edges,omitempty"`
	Loops []Loop `json:"loops,omitempty"` // each before those inside it
}

// Node is a block or a function.
type Node struct {
	ID     ir.ID  `json:"id"`
	Name   string `json:"name"` // as in the IR: "%entry", "@f"
	Lines  []Line `json:"lines,omitempty"`
	Change Change `json:"change,omitempty"`
	Facts  *Facts `json:"facts,omitempty"` // of a reachable block

	Sources []int `json:"sources,omitempty"` // the lines of source that a block has instructions of
}

// Line is a line of an instruction, or a note about a function.
type Line struct {
	Text   string `json:"text"`
	Change Change `json:"change,omitempty"`
	Source int    `json:"source,omitempty"` // the line of source that the instruction comes from

	instr ir.ID
}

// Edge stands for all the ways from one node to another.
type Edge struct {
	From        ir.ID    `json:"from"`
	To          ir.ID    `json:"to"`
	Label       string   `json:"label,omitempty"`
	Change      Change   `json:"change,omitempty"`
	Probability *float64 `json:"probability,omitempty"` // where there is a choice
	Back        bool     `json:"back,omitempty"`        // from a loop's latch to its header
}

// Change says what a step did to something. It is empty for what remains.
type Change string

// The changes.
const (
	Added   Change = "added"
	Removed Change = "removed"
)

// Compare gives the later graph with all that is new marked, and with the edges and bare nodes that it has lost.
// What was there before comes first, which keeps a layout that goes by order close to the earlier one.
func Compare(before, after Graph) Graph {
	both := Graph{Loops: after.Loops}
	later := map[ir.ID]Node{}
	for _, n := range after.Nodes {
		later[n.ID] = n
	}
	old := map[ir.ID]bool{}
	for _, n := range before.Nodes {
		old[n.ID] = true
		for _, line := range n.Lines {
			old[line.instr] = true
		}
		kept, remains := later[n.ID]
		if !remains {
			kept = Node{ID: n.ID, Name: n.Name, Change: Removed}
		}
		both.Nodes = append(both.Nodes, kept)
	}
	for _, n := range after.Nodes {
		if !old[n.ID] {
			n.Change = Added
			both.Nodes = append(both.Nodes, n)
		}
	}
	for i := range both.Nodes {
		lines := slices.Clone(both.Nodes[i].Lines)
		for j, line := range lines {
			if line.instr != 0 && !old[line.instr] {
				lines[j].Change = Added
			}
		}
		both.Nodes[i].Lines = lines
	}
	both.Edges = compareEdges(before.Edges, after.Edges)
	return both
}

func compareEdges(before, after []Edge) (both []Edge) {
	places := map[[2]ir.ID]int{}
	for i, e := range before {
		places[[2]ir.ID{e.From, e.To}] = i
		both = append(both, Edge{From: e.From, To: e.To, Label: e.Label, Change: Removed})
	}
	for _, e := range after {
		if i, ok := places[[2]ir.ID{e.From, e.To}]; ok {
			both[i] = e
		} else {
			e.Change = Added
			both = append(both, e)
		}
	}
	return both
}

// Around keeps some nodes and the edges that touch them. The nodes at the far end of those keep only their names.
func (g Graph) Around(chosen []ir.ID) Graph {
	inside, touched := map[ir.ID]bool{}, map[ir.ID]bool{}
	for _, id := range chosen {
		inside[id] = true
	}
	part := Graph{Loops: g.Loops}
	for _, e := range g.Edges {
		if inside[e.From] || inside[e.To] {
			touched[e.From], touched[e.To] = true, true
			part.Edges = append(part.Edges, e)
		}
	}
	for _, n := range g.Nodes {
		if !inside[n.ID] {
			n.Lines = nil
		}
		if inside[n.ID] || touched[n.ID] {
			part.Nodes = append(part.Nodes, n)
		}
	}
	return part
}
