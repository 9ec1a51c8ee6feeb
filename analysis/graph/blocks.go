package graph

// The graphs of a function's blocks.

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/print"
)

// CFG gives a function's blocks and the jumps between them.
func CFG(f *ir.Function, withInstructions bool) (g Graph) {
	names := print.New(f.Module())
	for b := range f.Blocks() {
		g.Nodes = append(g.Nodes, blockNode(b, names, withInstructions))
		g.Edges = append(g.Edges, edgesFrom(b, names)...)
	}
	return g
}

// DomTree gives the reachable blocks, each below its immediate dominator.
func DomTree(tree *dom.Tree, withInstructions bool) (g Graph) {
	names := print.New(tree.Function().Module())
	for b := range tree.Function().Blocks() {
		if !tree.Reachable(b) {
			continue
		}
		g.Nodes = append(g.Nodes, blockNode(b, names, withInstructions))
		if idom := tree.Idom(b); idom != nil {
			g.Edges = append(g.Edges, Edge{From: idom.ID(), To: b.ID()})
		}
	}
	return g
}

func blockNode(b *ir.Block, names *print.Printer, withInstructions bool) Node {
	n := Node{ID: b.ID(), Name: names.Ref(b)}
	if withInstructions {
		for in := range b.Instrs() {
			for text := range strings.SplitSeq(names.Instr(in), "\n") {
				n.Lines = append(n.Lines, Line{Text: strings.TrimPrefix(text, "  "), instr: in.ID()})
			}
		}
	}
	return n
}

// edgesFrom gives one edge for each distinct successor, with the first few conditions that lead there.
func edgesFrom(b *ir.Block, names *print.Printer) (edges []Edge) {
	const mostConditions = 3
	places, counts := map[ir.ID]int{}, map[ir.ID]int{}
	for i := range b.NumSuccs() {
		to := b.Succ(i).ID()
		switch counts[to]++; {
		case counts[to] == 1:
			places[to] = len(edges)
			edges = append(edges, Edge{From: b.ID(), To: to, Label: condition(b.Terminator(), i, names)})
		case edges[places[to]].Label == "":
		case counts[to] <= mostConditions:
			edges[places[to]].Label += ", " + condition(b.Terminator(), i, names)
		case counts[to] == mostConditions+1:
			edges[places[to]].Label += ", ..."
		}
	}
	return edges
}

// condition says when a terminator goes to one of its successors, if there is a word for that.
func condition(terminator *ir.Instr, succ int, names *print.Printer) string {
	switch {
	case terminator.IsCondBr():
		return [...]string{"true", "false"}[succ]
	case terminator.Op() == ir.Invoke:
		return [...]string{"", "unwind"}[succ]
	case terminator.Op() != ir.Switch:
		return ""
	case succ == 0:
		return "default"
	}
	value, _ := terminator.Case(succ - 1)
	return names.Ref(value)
}
