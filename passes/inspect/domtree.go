package inspect

import (
	"fmt"
	"strings"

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
