package analysis

// The call graph, and its bottom-up order by Tarjan's algorithm for strongly connected components (1972).
//
// A function that mentions another may come to call it once it is optimized. So the order is found twice
// over: first on calls and mentions together, and then within each such component on calls alone.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// CallGraph says which functions each function calls or mentions. It holds only functions with bodies,
// and reads each body when first asked about it, so it is for use while the module does not change.
type CallGraph struct {
	module *ir.Module
	nodes  map[*ir.Function]*callNode
	seenIn map[ir.Constant]int // the last scan that met a constant
	scans  int
}

type callNode struct {
	function *ir.Function
	scanned  bool
	edges    []*ir.Function // callees in order of first call, then the functions that are only mentioned
	numCalls int

	// The state of a search. A node takes part while its number is unvisited or above.
	number, lowLink int
}

const (
	outsideSearch = iota
	unvisited
)

// NewCallGraph gives the call graph of a module.
func NewCallGraph(m *ir.Module) *CallGraph {
	return &CallGraph{module: m, nodes: map[*ir.Function]*callNode{}, seenIn: map[ir.Constant]int{}}
}

// Callees lists the functions with bodies that f calls directly, in order of first call.
func (g *CallGraph) Callees(f *ir.Function) []*ir.Function {
	n := g.scanned(f)
	return n.edges[:n.numCalls:n.numCalls]
}

// Edges lists f's callees, and then the functions whose address it can reach through constants.
func (g *CallGraph) Edges(f *ir.Function) []*ir.Function { return slices.Clip(g.scanned(f).edges) }

// BottomUp gives the sets of functions that call each other, each set after all that it calls, in the order
// in which opt visits them. A private function that nothing visible leads to is left out.
func (g *CallGraph) BottomUp() [][]*ir.Function {
	for _, f := range g.module.Functions() {
		g.node(f).number = unvisited
	}
	var order [][]*ir.Function
	for _, group := range g.components(g.roots(), g.Edges) {
		order = append(order, g.Split(group)...)
	}
	for _, n := range g.nodes {
		n.number = outsideSearch
	}
	return order
}

// Split gives the sets that call each other among some functions, bottom-up, ignoring all other functions.
func (g *CallGraph) Split(functions []*ir.Function) [][]*ir.Function {
	for _, f := range functions {
		g.node(f).number = unvisited
	}
	return g.components(functions, g.Callees)
}

func (g *CallGraph) node(f *ir.Function) *callNode {
	n := g.nodes[f]
	if n == nil {
		n = &callNode{function: f}
		g.nodes[f] = n
	}
	return n
}

// roots lists the functions that code outside the module can reach by itself.
func (g *CallGraph) roots() []*ir.Function {
	var roots []*ir.Function
	for _, f := range g.module.Functions() {
		if !f.IsDeclaration() && !f.Linkage().IsLocal() {
			roots = append(roots, f)
		}
	}
	for _, alias := range g.module.Aliases() {
		if f, ok := alias.Target().(*ir.Function); ok && !f.IsDeclaration() && !alias.IsIFunc() && !alias.Linkage().IsLocal() {
			roots = append(roots, f)
		}
	}
	g.scans++
	var work []ir.Constant
	for _, v := range g.module.Vars() {
		work = g.meet(work, v.Initializer())
	}
	return g.appendMentioned(roots, work)
}

func (g *CallGraph) scanned(f *ir.Function) *callNode {
	n := g.node(f)
	if n.scanned {
		return n
	}
	g.scans++
	var work []ir.Constant
	called := map[*ir.Function]bool{}
	for in := range f.Instrs() {
		if callee := in.CalledFunction(); callee != nil && !callee.IsDeclaration() && !called[callee] {
			called[callee] = true
			n.edges = append(n.edges, callee)
		}
		for _, operand := range in.Operands() {
			work = g.meet(work, operand)
		}
	}
	mentioned := slices.DeleteFunc(g.appendMentioned(nil, work), func(f *ir.Function) bool { return called[f] })
	n.scanned, n.numCalls, n.edges = true, len(n.edges), append(n.edges, mentioned...)
	return n
}

// meet adds a value to a worklist if it is a constant that may lead to a function and is new to this scan.
func (g *CallGraph) meet(work []ir.Constant, v ir.Value) []ir.Constant {
	if c := ir.AsConst(v); c != nil && (!c.MentionsGlobal() || c.Kind() == ir.BlockAddressConst) {
		return work
	}
	if c, ok := v.(ir.Constant); ok && g.seenIn[c] != g.scans {
		g.seenIn[c] = g.scans
		work = append(work, c)
	}
	return work
}

// appendMentioned follows constants, through initializers and aliases too, to the functions in them.
func (g *CallGraph) appendMentioned(functions []*ir.Function, work []ir.Constant) []*ir.Function {
	for len(work) > 0 {
		last := work[len(work)-1]
		work = work[:len(work)-1]
		switch c := last.(type) {
		case *ir.Function:
			if !c.IsDeclaration() {
				functions = append(functions, c)
			}
		case *ir.GlobalVar:
			work = g.meet(work, c.Initializer())
		case *ir.Alias:
			work = g.meet(work, c.Target())
		case *ir.Const:
			for i := range c.NumOperands() {
				work = g.meet(work, c.Operand(i))
			}
		}
	}
	return functions
}

// components searches the unvisited nodes from some roots. Each component comes after those it has edges to,
// and lists its functions in the reverse of the order in which the search finished them.
func (g *CallGraph) components(roots []*ir.Function, edges func(*ir.Function) []*ir.Function) [][]*ir.Function {
	type frame struct {
		node     *callNode
		todo     []*ir.Function
		finished int // how many nodes were waiting for their component when this one was entered
	}
	var (
		components [][]*ir.Function
		finished   []*ir.Function
		count      = unvisited
		path       = []frame{{node: &callNode{}, todo: roots}} // a made-up node with an edge to every root
	)
	for len(path) > 1 || len(path[0].todo) > 0 {
		top := &path[len(path)-1]
		if len(top.todo) > 0 {
			next := g.node(top.todo[0])
			if next.number == unvisited {
				// The edge stays in todo, so that the low link is taken on the way back.
				count++
				next.number, next.lowLink = count, count
				path = append(path, frame{next, edges(next.function), len(finished)})
				continue
			}
			if next.number != outsideSearch {
				top.node.lowLink = min(top.node.lowLink, next.lowLink)
			}
			top.todo = top.todo[1:]
			continue
		}
		path = path[:len(path)-1]
		finished = append(finished, top.node.function)
		if top.node.lowLink == top.node.number {
			component := slices.Clone(finished[top.finished:])
			slices.Reverse(component)
			for _, f := range component {
				g.node(f).number = outsideSearch
			}
			components, finished = append(components, component), finished[:top.finished]
		}
	}
	return components
}
