package graph

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// LinkSource notes in a graph of a function's blocks the line of source of each instruction that has one.
func (g Graph) LinkSource(f *ir.Function, lines map[ir.ID]int) {
	inBlock := map[ir.ID][]int{}
	for in := range f.Instrs() {
		if line, block := lines[in.ID()], in.Block().ID(); line != 0 && !slices.Contains(inBlock[block], line) {
			inBlock[block] = append(inBlock[block], line)
		}
	}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		n.Sources = inBlock[n.ID]
		for j := range n.Lines {
			n.Lines[j].Source = lines[n.Lines[j].instr]
		}
	}
}
