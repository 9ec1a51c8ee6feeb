package pipeline

// The rows that write graphs for Graphviz.

import "github.com/optplay/optplay/passes/inspect"

func dotRows() []Row {
	const plain = "Nodes are plain boxes with no heat colours, and edges between the same two blocks are drawn as one."
	return []Row{
		{Name: "dot-cfg", Level: FunctionLevel, New: OnFunction(inspect.DotCFG), Weaker: plain,
			Summary: "Writes the control-flow graph to .NAME.dot, for Graphviz."},
		{Name: "dot-cfg-only", Level: FunctionLevel, New: OnFunction(inspect.DotCFGOnly), Weaker: plain,
			Summary: "Writes the control-flow graph, with only the blocks' names, to .NAME.dot."},
		{Name: "dot-dom", Level: FunctionLevel, New: OnFunction(inspect.DotDom),
			Summary: "Writes the dominator tree to dom.NAME.dot, for Graphviz."},
		{Name: "dot-dom-only", Level: FunctionLevel, New: OnFunction(inspect.DotDomOnly),
			Summary: "Writes the dominator tree, with only the blocks' names, to domonly.NAME.dot."},
		{Name: "dot-callgraph", Level: ModuleLevel, New: OnModule(inspect.DotCallGraph),
			Summary: "Writes the graph of direct calls to INPUT.callgraph.dot, for Graphviz."},
	}
}
