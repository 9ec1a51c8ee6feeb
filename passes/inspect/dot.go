package inspect

// The passes that write graphs for Graphviz, in files with the names that opt gives them.

import (
	"fmt"
	"strings"

	"github.com/optplay/optplay/analysis/graph"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// DotCFG writes a function's control-flow graph to .NAME.dot.
func DotCFG(f *ir.Function, cx *passes.Context) { dotCFG(f, cx, true) }

// DotCFGOnly is DotCFG without the instructions.
func DotCFGOnly(f *ir.Function, cx *passes.Context) { dotCFG(f, cx, false) }

func dotCFG(f *ir.Function, cx *passes.Context, withInstructions bool) {
	cx.Save(dotFile("", f), graph.CFG(f, withInstructions).DOT("CFG for '"+f.Name()+"' function"))
}

// DotDom writes a function's dominator tree to dom.NAME.dot.
func DotDom(f *ir.Function, cx *passes.Context) { dotDom(f, cx, "dom", true) }

// DotDomOnly writes it without the instructions, to domonly.NAME.dot.
func DotDomOnly(f *ir.Function, cx *passes.Context) { dotDom(f, cx, "domonly", false) }

func dotDom(f *ir.Function, cx *passes.Context, prefix string, withInstructions bool) {
	tree := graph.DomTree(cx.DomTree(f), withInstructions)
	cx.Save(dotFile(prefix, f), tree.DOT("Dominator tree for '"+f.Name()+"' function"))
}

// DotPostDom writes a function's post-dominator tree to postdom.NAME.dot.
func DotPostDom(f *ir.Function, cx *passes.Context) { dotPostDom(f, cx, "postdom", true) }

// DotPostDomOnly writes it without the instructions, to postdomonly.NAME.dot.
func DotPostDomOnly(f *ir.Function, cx *passes.Context) { dotPostDom(f, cx, "postdomonly", false) }

func dotPostDom(f *ir.Function, cx *passes.Context, prefix string, withInstructions bool) {
	tree := cx.PostDomTree(f)
	g, root := graph.DomTree(tree, withInstructions), graph.Node{ID: f.ID(), Name: "Post dominance root node"}
	g.Nodes = append(g.Nodes, root)
	for b := range f.Blocks() {
		if tree.Reachable(b) && tree.Idom(b) == nil {
			g.Edges = append(g.Edges, graph.Edge{From: root.ID, To: b.ID()})
		}
	}
	cx.Save(dotFile(prefix, f), g.DOT("Post dominator tree for '"+f.Name()+"' function"))
}

// DotCallGraph writes the call graph beside the input: a module's name is the path that it was read from.
func DotCallGraph(m *ir.Module, cx *passes.Context) {
	name := m.Header().Name
	cx.Save(name+".callgraph.dot", graph.Calls(m, true).DOT("Call graph: "+name))
}

// dotFile names a file in the working directory, whatever the function is called.
func dotFile(prefix string, f *ir.Function) string {
	var name strings.Builder
	for _, c := range []byte(f.Name()) {
		if c < ' ' || c == '/' || c == '\\' {
			fmt.Fprintf(&name, "%%%02X", c)
		} else {
			name.WriteByte(c)
		}
	}
	return prefix + "." + name.String() + ".dot"
}
