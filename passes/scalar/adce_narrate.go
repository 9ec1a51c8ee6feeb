package scalar

// What adce tells a listener.

import (
	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

const spreading = "Spreading"

func (a *liveness) tellStart() {
	if a.narrator.Listening() {
		a.tell("Roots", "Every instruction is taken for dead, until something shows that it is needed.")
	}
}

func (a *liveness) tellRoots() {
	if a.narrator.Listening() {
		a.tell("Roots", "What returns or has an effect is live. So is a branch that closes a loop, which may never end, "+
			"and the jump at the end of a live block.", story.Values(a.work)...)
	}
}

// tellOperands follows the visit of an instruction, which has added to the worklist from an index on.
func (a *liveness) tellOperands(in *ir.Instr, from int) {
	if !a.narrator.Listening() {
		return
	}
	n, marked := a.narrator, a.work[from:]
	sentence := n.Say("Taken from the worklist, %v makes %v live.", in, marked)
	if len(marked) == 0 {
		sentence = n.Say("Taken from the worklist, %v needs nothing that is not live already.", in)
	}
	if in.Op() == ir.Phi {
		sentence += " It is a phi, so it also matters which way control came."
	}
	a.tell(spreading, sentence, append([]ir.Value{in}, story.Values(marked)...)...)
}

func (a *liveness) tellDeciding(mattering, deciding []*ir.Block) {
	if !a.narrator.Listening() || len(mattering) == 0 {
		return
	}
	sentence := a.narrator.Say("It matters whether control reaches %v. ", mattering)
	if len(deciding) == 0 {
		sentence += "No branch that is still dead decides that."
	} else {
		sentence += a.narrator.Say("That is decided on the post-dominance frontier, in %v, so the branch there is live.", deciding)
	}
	var branches []ir.Value
	for _, b := range deciding {
		branches = append(branches, b.Last())
	}
	a.tell(spreading, sentence, append(branches, story.Values(mattering)...)...)
}

func (a *liveness) tellDead() {
	if !a.narrator.Listening() {
		return
	}
	var dead []*ir.Instr
	for in := range a.post.Function().Instrs() {
		if !a.live.Has(in) && !in.IsUncondBr() {
			dead = append(dead, in)
		}
	}
	a.tell("Result", a.narrator.Say("The worklist is empty, so what is not live by now is dead: %v.", dead), story.Values(dead)...)
}

func (a *liveness) tellSwept(hasChanged bool) {
	if a.narrator.Listening() && hasChanged {
		sentence := "The dead instructions are removed. A dead branch becomes a jump toward the exit."
		a.narrator.Tell(story.Step{Function: a.post.Function(), Phase: "Result", Sentence: sentence})
	}
}

func (a *liveness) tell(phase, sentence string, about ...ir.Value) {
	n, f := a.narrator, a.post.Function()
	labels := map[ir.Value]story.Label{}
	for in := range f.Instrs() {
		if labels[in] = (story.Label{IsFaded: true}); a.live.Has(in) {
			labels[in] = story.Label{Text: "live"}
		}
	}
	n.Tell(story.Step{Function: f, Phase: phase, Sentence: sentence, About: about, Labels: labels, Tables: []story.Table{
		story.Stack(n, "Worklist", a.work),
		story.Stack(n, "Blocks whose deciding branches are still to be found", a.newMatters),
	}})
}
