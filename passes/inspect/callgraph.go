package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// CallGraph prints what each function calls. The null function stands for all callers outside the
// module, and the external node for any callee that is not known. LLVM's addresses are identities here.
func CallGraph(m *ir.Module, cx *passes.Context) {
	uses := map[*ir.Function]int{}
	edge := func(site *ir.Instr, callee *ir.Function) string {
		text := "  CS<None> calls "
		if site != nil {
			text = fmt.Sprintf("  CS<%#x> calls ", site.ID())
		}
		if uses[callee]++; callee == nil {
			return text + "external node\n"
		}
		return text + "function '" + callee.Name() + "'\n"
	}
	edges := map[*ir.Function][]string{}
	for _, f := range m.Functions() {
		if !f.Linkage().IsLocal() || slices.ContainsFunc(slices.Collect(f.Uses()), func(u *ir.Use) bool { return !u.IsCallee() }) {
			edges[nil] = append(edges[nil], edge(nil, f))
		}
		if f.IsDeclaration() && !f.HasAttr(ir.AttrNoCallback) {
			edges[f] = append(edges[f], edge(nil, nil))
		}
		for in := range f.Instrs() {
			if in.IsCall() {
				edges[f] = append(edges[f], edge(in, in.CalledFunction()))
			}
		}
	}
	cx.Print("Call graph node <<null function>><<0x0>>  #uses=0\n" + strings.Join(edges[nil], "") + "\n")
	byName := func(a, b *ir.Function) int { return strings.Compare(a.Name(), b.Name()) }
	for _, f := range slices.SortedStableFunc(slices.Values(m.Functions()), byName) {
		cx.Print(fmt.Sprintf("Call graph node for function: '%s'<<%#x>>  #uses=%d\n%s\n", f.Name(), f.ID(), uses[f], strings.Join(edges[f], "")))
	}
}
