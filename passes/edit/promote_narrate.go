package edit

// What promotion tells a listener.

import (
	"slices"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

const renaming = "Renaming"

// placement is what has been told of the variable whose phis are being placed.
type placement struct {
	variable                      *variable
	defining, live, joins, unread []*ir.Block
}

func (p *promoter) tellDefinitions(v *variable) {
	if !p.narrator.Listening() {
		return
	}
	p.placing = placement{variable: v, defining: p.blocksOf(v.Stores)}
	sentence := p.narrator.Say("%v is defined by %v, in %v, and read by %v.",
		v.Alloca, story.Count(len(v.Stores), "store"), p.placing.defining, story.Count(len(v.Loads), "load"))
	if len(v.Stores) == 0 {
		sentence = p.narrator.Say("Nothing is ever stored in %v.", v.Alloca)
	}
	p.tellPlacing("definitions", sentence, story.Edge{}, story.Values(append(slices.Clone(v.Stores), v.Alloca))...)
}

func (p *promoter) blocksOf(instrs []*ir.Instr) []*ir.Block {
	var holding ir.BlockSet
	for _, in := range instrs {
		holding.Add(in.Block())
	}
	return p.blocksIn(&holding)
}

func (p *promoter) blocksIn(set *ir.BlockSet) (blocks []*ir.Block) {
	for b := range p.tree.Function().Blocks() {
		if set.Has(b) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (p *promoter) tellForwarded(v *variable) {
	if !p.narrator.Listening() {
		return
	}
	reason := "no load can see more than its one store, so each takes the stored value"
	if len(v.Stores) != 1 {
		reason = "it lives within one block, so each load takes the value that was stored last, or else undef"
	}
	p.tellPlacing("definitions", p.narrator.Say("%v needs no phi: %v.", v.Alloca, reason), story.Edge{}, story.Values(p.placing.defining)...)
}

func (p *promoter) tellLive(live *ir.BlockSet) {
	if !p.narrator.Listening() {
		return
	}
	p.placing.live = p.blocksIn(live)
	sentence := p.narrator.Say("A phi is of use only where %v is live, with a load ahead and no store before it. Such blocks: %v.",
		p.placing.variable.Alloca, p.placing.live)
	p.tellPlacing("frontiers", sentence, story.Edge{}, story.Values(p.placing.live)...)
}

func (p *promoter) tellFrontier(definition, from, join *ir.Block) {
	if !p.narrator.Listening() {
		return
	}
	placing := &p.placing
	outcome := "It needs a phi, and that is a definition too."
	switch {
	case slices.Contains(placing.joins, join):
		outcome = "It is known to need a phi already."
	case slices.Contains(placing.live, join):
		placing.joins = append(placing.joins, join)
	default:
		outcome = "The variable is not live there, so it gets no phi."
		placing.unread = append(placing.unread, join)
	}
	sentence := p.narrator.Say("The edge from %v leaves what %v strictly dominates, so %v is on the dominance frontier of %v. %v",
		from, definition, join, definition, outcome)
	p.tellPlacing("frontiers", sentence, story.Edge{From: from, To: join}, join, definition)
}

func (p *promoter) tellPhis(v *variable) {
	if !p.narrator.Listening() {
		return
	}
	sentence := p.narrator.Say("%v gets %v, in %v. Renaming will fill in the entries.", v.Alloca, story.Count(len(v.phis), "phi"), p.blocksOf(v.phis))
	if len(v.phis) == 0 {
		sentence = p.narrator.Say("%v gets no phi: its definitions do not meet where it is live.", v.Alloca)
	}
	p.tellPlacing("phis", sentence, story.Edge{}, story.Values(v.phis)...)
}

func (p *promoter) tellPlacing(stage, sentence string, along story.Edge, about ...ir.Value) {
	n, placing := p.narrator, p.placing
	step := story.Step{
		Function: p.tree.Function(), Phase: n.Say("%v: %v", placing.variable.Alloca, stage), Sentence: sentence,
		About: about, Along: along, Labels: map[ir.Value]story.Label{},
	}
	sets := story.Table{Title: n.Say("Blocks of %v", placing.variable.Alloca), Columns: []string{"Where it", "Blocks"}}
	list := func(heading, label string, blocks []*ir.Block) {
		if len(blocks) > 0 {
			sets.Add(false, heading, n.Say("%v", blocks))
		}
		for _, b := range blocks {
			if earlier := step.Labels[b].Text; earlier == "" {
				step.Labels[b] = story.Label{Text: label}
			} else if earlier != label {
				step.Labels[b] = story.Label{Text: earlier + ", " + label}
			}
		}
	}
	list("is stored", "stores", placing.defining)
	list("is live", "live", placing.live)
	list("needs a phi", "phi", placing.joins)
	list("meets, but is dead", "no phi", placing.unread)
	step.Tables = []story.Table{sets}
	n.Tell(step)
}

func (p *promoter) tellEdge(from, to *ir.Block, isRenamed bool) {
	if !p.narrator.Listening() {
		return
	}
	n, about := p.narrator, []ir.Value{to}
	sentence := "Renaming walks the graph depth first, and carries the current value of each variable. It starts as undef."
	if from != nil {
		sentence = n.Say("From %v to %v, with the values that were current at the end of %v.", from, to, from)
	}
	for phi := to.First(); p.isNewPhi(phi); phi = phi.Next() {
		sentence += n.Say(" %v takes %v.", phi, p.variable.Get(phi).current)
		about = append(about, phi)
	}
	if isRenamed {
		sentence += n.Say(" %v has been renamed already, so the walk turns back.", to)
	}
	step := p.renamingStep(nil, sentence, about...)
	step.Along = story.Edge{From: from, To: to}
	n.Tell(step)
}

// tellRenamed follows a phi, a store or a load of v.
func (p *promoter) tellRenamed(in *ir.Instr, v *variable) {
	if !p.narrator.Listening() {
		return
	}
	var sentence string
	switch n := p.narrator; in.Op() {
	case ir.Phi:
		sentence = n.Say("The phi %v is now the value of %v.", in, v.Alloca)
	case ir.Store:
		sentence = n.Say("The store makes %v the value of %v, and is removed.", v.current, v.Alloca)
	default:
		sentence = n.Say("The load %v is replaced by the current value of %v, which is %v.", in, v.Alloca, v.current)
	}
	p.narrator.Tell(p.renamingStep(v, sentence, in))
}

func (p *promoter) renamingStep(concerned *variable, sentence string, about ...ir.Value) story.Step {
	values := story.Table{Title: "Current values", Columns: []string{"Variable", "Value"}}
	for _, v := range p.renamed {
		values.Add(v == concerned, p.narrator.Spell(v.Alloca), p.narrator.Spell(v.current))
	}
	return story.Step{Function: p.tree.Function(), Phase: renaming, Sentence: sentence, About: about, Tables: []story.Table{values}}
}

func (p *promoter) tellNeedless(phi *ir.Instr, only ir.Value) {
	if n := p.narrator; n.Listening() {
		sentence := n.Say("The phi %v merges nothing but %v, which replaces it.", phi, only)
		n.Tell(story.Step{Function: p.tree.Function(), Phase: renaming, Sentence: sentence, About: []ir.Value{phi}})
	}
}
