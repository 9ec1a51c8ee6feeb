package loop

// loop-instsimplify tidies a loop between other loop passes, without leaving LCSSA form as instsimplify would.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// revisitedLevels is how far inside a loop a pass looks. The blocks further in have had their turn with so many
// loops already, and get another only for a reason. Otherwise a nest would take quadratic time.
const revisitedLevels = 2

// InstSimplify replaces the instructions of a loop that equal an existing value, until none is left.
func InstSimplify(l *analysis.Loop, cx *passes.Context) {
	query := facts.Query{Dom: l.Info().DomTree()}
	levels := revisitedLevels
	for again := true; again; {
		again = false
		var unused []*ir.Instr
		for _, b := range l.BlocksWithin(levels) {
			for in := range b.Instrs() {
				if in.HasUses() {
					found := simplify.Explain(in, query)
					if found.Value == nil || !edit.KeepsLCSSA(l.Info(), in, found.Value) {
						continue
					}
					cx.Did(in, "%v becomes %v (%v): %v", in, found.Value, found.Name, found.Sentence)
					for user := range in.Users() {
						below := l.Info().Of(user.Block()).Depth() - l.Depth()
						isPassed := user.Op() == ir.Phi || below > levels
						again, levels = again || isPassed, max(levels, below)
					}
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
