// The instsimplify pass: every instruction that equals an existing value is replaced by it.

package combine

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// InstSimplify replaces instructions by values that exist already, or by constants, and deletes what
// that leaves unused. It creates no instruction, and leaves the control flow alone.
func InstSimplify(f *ir.Function, cx *passes.Context) {
	q := facts.For(f, &cx.Cache)
	round := make([]*ir.Instr, 0, f.NumInstrs())
	for b := range f.Blocks() {
		for in := range b.Instrs() {
			round = append(round, in)
		}
	}
	var waiting ir.InstrSet
	for len(round) > 0 {
		for _, in := range round {
			waiting.Add(in)
		}
		var next, dead []*ir.Instr
		for _, in := range round {
			if waiting.Remove(in); in.IsErased() || !q.Dom.Reachable(in.Block()) {
				continue
			}
			if edit.IsDead(in) {
				cx.Did(in, "deleted %v: nothing uses it", in)
				dead = append(dead, in)
			} else if result := simplifyIfUsed(in, q); result.Value != nil {
				cx.Did(in, "replaced %v by %v (%s): %s", in, result.Value, result.Name, result.Sentence)
				for user := range in.Users() {
					if waiting.Add(user) {
						next = append(next, user)
					}
				}
				ir.ReplaceAllUses(in, result.Value)
				dead = append(dead, in)
			}
		}
		for _, in := range dead {
			edit.EraseIfDead(in)
		}
		round = next
	}
}

func simplifyIfUsed(in *ir.Instr, q facts.Query) simplify.Result {
	if !in.HasUses() {
		return simplify.Result{}
	}
	return simplify.Explain(in, q)
}
