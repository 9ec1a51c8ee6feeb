package scalar

// What mem2reg tells a listener before and after promotion, which tells its own steps.

import (
	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func tellPromotable(n *story.Narrator, f *ir.Function, promotable []edit.AllocaUses) {
	if !n.Listening() {
		return
	}
	var allocas []*ir.Instr
	for _, uses := range promotable {
		allocas = append(allocas, uses.Alloca)
	}
	sentence := n.Say("An alloca that is only loaded and stored whole can become SSA values. Here that is true of %v.", allocas)
	n.Tell(story.Step{Function: f, Phase: "Variables", Sentence: sentence, About: story.Values(allocas)})
}

func tellPromoted(n *story.Narrator, f *ir.Function) {
	if !n.Listening() {
		return
	}
	step := story.Step{Function: f, Phase: "Result", Sentence: "No alloca is left: every variable is in SSA form."}
	left := story.Table{Title: "Still in memory", Columns: []string{"Alloca", "Why"}}
	for in := range f.Instrs() {
		if in.Op() != ir.Alloca {
			continue
		}
		why := outsideEntry
		if _, blocker := edit.ClassifyUses(in); blocker != nil {
			why = n.Say(blocker.Reason, blocker.Culprit)
		}
		left.Add(false, n.Spell(in), why)
		step.About = append(step.About, in)
	}
	if len(left.Rows) > 0 {
		step.Sentence, step.Tables = "No alloca that is left can be promoted.", []story.Table{left}
	}
	n.Tell(step)
}
