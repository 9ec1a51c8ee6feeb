package graph

// The call graph.

import (
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Calls gives a module's functions, and an edge from each to those that it calls directly.
func Calls(m *ir.Module, withIntrinsics bool) (g Graph) {
	names := print.New(m)
	isShown := func(f *ir.Function) bool { return withIntrinsics || !f.IsIntrinsic() }
	for _, f := range m.Functions() {
		if !isShown(f) {
			continue
		}
		first, calls, indirect := len(g.Edges), map[ir.ID]int{}, 0
		for in := range f.Instrs() {
			if !in.IsCall() {
				continue
			}
			if callee := in.CalledFunction(); callee == nil {
				indirect++
			} else if calls[callee.ID()]++; calls[callee.ID()] == 1 && isShown(callee) {
				g.Edges = append(g.Edges, Edge{From: f.ID(), To: callee.ID()})
			}
		}
		for i := first; i < len(g.Edges); i++ {
			if n := calls[g.Edges[i].To]; n > 1 {
				g.Edges[i].Label = counted(n, "call")
			}
		}
		g.Nodes = append(g.Nodes, Node{ID: f.ID(), Name: names.Ref(f), Lines: notesOn(f, indirect)})
	}
	return g
}

func notesOn(f *ir.Function, indirectCalls int) []Line {
	if f.IsDeclaration() {
		return []Line{{Text: "declared only"}}
	}
	notes := []Line{{Text: counted(f.NumInstrs(), "instruction")}}
	if indirectCalls > 0 {
		notes = append(notes, Line{Text: counted(indirectCalls, "unknown callee")})
	}
	return notes
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
