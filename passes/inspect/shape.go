// Package inspect holds the passes that print what an analysis knows, in LLVM's formats.
package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

const treeRule = "=============================--------------------------------\n"

// DomTree prints a function's dominator tree.
func DomTree(f *ir.Function, cx *passes.Context) {
	cx.Print("DominatorTree for function: " + f.Name() + "\n" + treeRule + "Inorder Dominator Tree: \n")
	cx.Print(treeText(cx.DomTree(f), 0, []*ir.Block{f.Entry()}))
}

// PostDomTree prints a function's post-dominator tree, below a node that stands for all its exits.
func PostDomTree(f *ir.Function, cx *passes.Context) {
	tree := cx.PostDomTree(f)
	cx.Print("PostDominatorTree for function: " + f.Name() + "\n" + treeRule + "Inorder PostDominator Tree: \n")
	cx.Print(fmt.Sprintf("  [1]  <<exit node>> {0,%d} [0]\n", 2*f.NumBlocks()+1))
	cx.Print(treeText(tree, 1, tree.Exits()))
}

// treeText writes a tree whose roots are at the given depth.
func treeText(tree *dom.Tree, depth int, roots []*ir.Block) string {
	names := print.New(tree.Function().Module())
	var text strings.Builder
	tree.Walk(func(b *ir.Block) {
		level := tree.Level(b) + depth
		enter, leave := tree.Span(b)
		fmt.Fprintf(&text, "%*s[%d] %s {%d,%d} [%d]\n", 2*level+2, "", level+1, names.Ref(b), enter+depth, leave+depth, level)
	}, func(*ir.Block) {})
	text.WriteString("Roots: ")
	for _, root := range roots {
		text.WriteString(names.Ref(root) + " ")
	}
	return text.String() + "\n"
}

// DomFrontier prints the dominance frontier of each reachable block.
func DomFrontier(f *ir.Function, cx *passes.Context) {
	tree, names := cx.DomTree(f), print.New(f.Module())
	frontiers := tree.Frontiers()
	var text strings.Builder
	for b := range f.Blocks() {
		if tree.Reachable(b) {
			text.WriteString("  DomFrontier for BB " + names.Ref(b) + " is:\t")
			for _, member := range frontiers.Get(b) {
				text.WriteString(" " + names.Ref(member))
			}
			text.WriteString("\n")
		}
	}
	cx.Print("DominanceFrontier for function: " + f.Name() + "\n" + text.String())
}

// Loops prints a function's loops, with the role of each block.
func Loops(f *ir.Function, cx *passes.Context) {
	names := print.New(f.Module())
	cx.Print("Loop info for function '" + f.Name() + "':\n")
	for _, outermost := range cx.Loops(f).TopLevel() {
		for _, l := range outermost.PreOrder() {
			cx.Print(strings.Repeat("    ", l.Depth()-1) + loopText(l, names) + "\n")
		}
	}
}

func loopText(l *analysis.Loop, names *print.Printer) string {
	latches := l.Latches()
	blocks := make([]string, len(l.Blocks()))
	for i, b := range l.Blocks() {
		blocks[i] = names.Ref(b)
		if i == 0 {
			blocks[i] += "<header>"
		}
		if slices.Contains(latches, b) {
			blocks[i] += "<latch>"
		}
		if l.IsExiting(b) {
			blocks[i] += "<exiting>"
		}
	}
	kind := "Loop"
	if l.IsParallel() {
		kind = "Parallel Loop"
	}
	return fmt.Sprintf("%s at depth %d containing: %s", kind, l.Depth(), strings.Join(blocks, ","))
}
