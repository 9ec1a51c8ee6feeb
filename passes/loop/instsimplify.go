package loop

// loop-instsimplify tidies a loop between other loop passes, without leaving LCSSA form as instsimplify would.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// revisitedLevels is how far below a loop all blocks are looked at. Those further down have had their turn with so
// many loops already, and get another only if they change, or else a nest would take quadratic time.
const revisitedLevels = 2

// InstSimplify replaces the instructions of a loop that equal an existing value, until none is left.
func InstSimplify(l *analysis.Loop, cx *passes.Context) {
	query := facts.Query{Dom: l.Info().DomTree()}
	started, deepest := l.Function().Epoch(), l.Depth()+revisitedLevels
	for again := true; again; {
		again = false
		var unused []*ir.Instr
		for _, b := range l.ReversePostOrder() {
			if b.Epoch() <= started && l.Info().Of(b).Depth() > deepest {
				continue
			}
			for in := range b.Instrs() {
				if in.HasUses() {
					found := simplify.Explain(in, query)
					if found.Value == nil || !edit.KeepsLCSSA(l.Info(), in, found.Value) {
						continue
					}
					cx.Did(in, "%v becomes %v (%v): %v", in, found.Value, found.Name, found.Sentence)
					// Only a phi can have been passed already.
					again = again || slices.ContainsFunc(slices.Collect(in.Users()), func(user *ir.Instr) bool { return user.Op() == ir.Phi })
					ir.ReplaceAllUses(in, found.Value)
				}
				unused = append(unused, in)
			}
		}
		for _, in := range unused {
			edit.EraseIfDead(in)
		}
	}
}
