// Package scalar holds the passes that work on one function at a time, loops aside.
package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Mem2Reg rewrites the allocas of the entry block that are only loaded and stored whole into SSA values.
func Mem2Reg(f *ir.Function, cx *passes.Context) {
	// Promoting a variable that held another's address can free that one too.
	for {
		var promotable []edit.AllocaUses
		for in := range f.Entry().Instrs() {
			if in.Op() != ir.Alloca {
				continue
			}
			if uses, blocker := edit.ClassifyUses(in); blocker == nil {
				promotable = append(promotable, uses)
			}
		}
		if len(promotable) == 0 {
			break
		}
		tellPromotable(cx.Narrator, f, promotable)
		edit.Promote(promotable, cx.DomTree(f), cx)
	}
	tellPromoted(cx.Narrator, f)
	if cx.Listening() {
		explainAllocas(f, cx)
	}
}

const outsideEntry = "only allocas in the entry block are promoted"

func explainAllocas(f *ir.Function, cx *passes.Context) {
	for in := range f.Instrs() {
		if in.Op() != ir.Alloca {
			continue
		}
		if _, blocker := edit.ClassifyUses(in); blocker != nil {
			cx.Missed(in, "%v stays in memory: "+blocker.Reason, in, blocker.Culprit)
		} else {
			cx.Missed(in, "%v stays in memory: "+outsideEntry, in)
		}
	}
}
