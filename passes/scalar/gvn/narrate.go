package gvn

// What gvn tells a listener. Rounds after the first repeat most of it, so they tell only their changes.

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

const merging = "Partial redundancy"

func (p *pass) tellRound() {
	if !p.cx.Narrator.Listening() {
		return
	}
	sentence := "The blocks are visited in reverse postorder, so an instruction's operands have their numbers before it does."
	if p.round > 1 {
		sentence = "The last round changed the function, so it is numbered afresh. Only the changes are shown from here on."
	}
	p.tell(p.roundName(), sentence, 0)
}

func (p *pass) roundName() string { return "Round " + strconv.Itoa(p.round) }

func (p *pass) tellSimplified(in *ir.Instr, v ir.Value) {
	if n := p.cx.Narrator; n.Listening() {
		p.tell(p.roundName(), n.Say("%v needs no number: it simplifies to %v.", in, v), 0, in)
	}
}

func (p *pass) tellLoadRemoved(load *ir.Instr) {
	if n := p.cx.Narrator; n.Listening() {
		p.tell(p.roundName(), n.Say("The load %v is removed: it is unused, or a search back through memory has found what it would read.", load), 0, load)
	}
}

func (p *pass) tellReplaced(in *ir.Instr, of number, leader ir.Value) {
	if n := p.cx.Narrator; n.Listening() {
		sentence := n.Say("%v is %v, which the table has as %v. The leader %v holds here, and replaces it.", in, p.table.definition(of), of, leader)
		p.tell(p.roundName(), sentence, of, in, leader)
	}
}

func (p *pass) tellLeader(in *ir.Instr, of number) {
	n := p.cx.Narrator
	if !n.Listening() || p.round > 1 {
		return
	}
	var sentence string
	switch c, definition := p.table.classes[of], p.table.definition(of); {
	case len(c.leaders) > 1:
		sentence = n.Say("%v is %v, which the table has as %v. But no leader dominates it, so it stays, and is a leader too.", in, definition, of)
	case c.operands != nil:
		sentence = n.Say("%v is %v, which is new. It gets the number %v, and is its leader.", in, definition, of)
	default:
		sentence = n.Say("%v gets a number of its own, %v: the operands of this %v do not decide its value.", in, of, in.Op())
	}
	p.tell(p.roundName(), sentence, of, in)
}

// tellLearned follows a branch, a switch or an assume, and all that was changed since an epoch because of it.
func (p *pass) tellLearned(in *ir.Instr, condition ir.Value, since ir.Epoch) {
	n := p.cx.Narrator
	if !n.Listening() || (p.round > 1 && p.f.Epoch() == since) {
		return
	}
	sentence := n.Say("Past %v, the value of %v is known. What follows from that replaces uses there, and gives the table new leaders.", in, condition)
	if ir.IsConstant(condition) {
		sentence = n.Say("The condition of %v is the constant %v.", in, condition)
	}
	p.tell(p.roundName(), sentence, p.table.known(condition), in)
}

func (p *pass) tellMerged(in, phi *ir.Instr, lacking *ir.Block) {
	n := p.cx.Narrator
	if !n.Listening() {
		return
	}
	sentence := n.Say("Every predecessor has a leader for the value of %v, so the phi %v replaces it.", in, phi)
	if lacking != nil {
		sentence = n.Say("Only %v had no leader for the value of %v. It is now computed there too, and the phi %v replaces it.", lacking, in, phi)
	}
	p.tell(merging, sentence, p.table.known(phi), phi, in)
}

func (p *pass) tellDone() {
	if p.cx.Narrator.Listening() {
		p.tell("Result", "Nothing else is found to be redundant.", 0)
	}
}

func (p *pass) tell(phase, sentence string, concerned number, about ...ir.Value) {
	n := p.cx.Narrator
	labels, owners := map[ir.Value]story.Label{}, map[number]ir.Value{}
	for place := range p.table.others.Len() {
		other := p.table.others.Value(place)
		owners[other.number] = other.value
	}
	for in := range p.f.Instrs() {
		if of := p.table.known(in); of != 0 {
			labels[in] = story.Label{Text: of.String()}
		}
	}
	table := story.Table{Title: "Value numbers", Columns: []string{"Number", "Stands for", "Leaders"}}
	for of := number(1); int(of) < len(p.table.classes); of++ {
		definition := p.table.definition(of)
		if owner := owners[of]; owner != nil {
			definition = n.Spell(owner)
		}
		table.Add(of == concerned, of.String(), definition, spellLeaders(n, p.table.classes[of].leaders))
	}
	n.Tell(story.Step{Function: p.f, Phase: phase, Sentence: sentence, About: about, Labels: labels, Tables: []story.Table{table}})
}

func spellLeaders(n *story.Narrator, leaders []leader) string {
	var names []string
	for _, l := range leaders {
		switch in := ir.AsInstr(l.value); {
		case l.isErased():
		case in != nil && in.Block() == l.block:
			names = append(names, n.Spell(in))
		default:
			names = append(names, n.Say("%v in %v", l.value, l.block))
		}
	}
	return strings.Join(names, ", ")
}

// String gives "#3".
func (n number) String() string { return "#" + strconv.Itoa(int(n)) }

// definition spells the expression of a number, as in "add #1, #2".
func (t *table) definition(of number) string {
	c := t.classes[of]
	if c.operands == nil {
		return "a value of its own"
	}
	var operands []string
	for _, operand := range c.operands {
		operands = append(operands, operand.String())
	}
	words := c.op.String()
	if c.op.IsCompare() {
		words += " " + c.pred.String()
	}
	if c.op == ir.GetElementPtr {
		operands = append(operands, "…") // its constant steps
	}
	return words + " " + strings.Join(operands, ", ")
}
