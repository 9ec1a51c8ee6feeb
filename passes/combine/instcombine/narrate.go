// What instcombine tells a listener: each change, and not the visits at which no rule fits.

package instcombine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/rules"
)

func (c *combiner) tellStart() {
	if c.cx.Narrator.Listening() {
		c.tell("Each instruction is taken from a worklist, and the first rule that fits it is applied. Those that no rule fits are passed over here.", nil)
	}
}

func (c *combiner) tellPrepared(since ir.Epoch) {
	if !c.cx.Narrator.Listening() {
		return
	}
	sentence := "All instructions go on the worklist, each before its users."
	if c.f.Epoch() != since {
		sentence = "Constants are folded and dead code is removed. The other instructions go on the worklist, each before its users."
	}
	c.tell(sentence, nil)
}

func (c *combiner) tellRule(in *ir.Instr, result ir.Value, name, sentence string) {
	n := c.cx.Narrator
	if !n.Listening() {
		return
	}
	c.tell(n.Say("The rule %v fits %v. %v", name, in, sentence), ruleText(name), in, result)
}

// ruleText gives the clauses of a rule, unless it is written in Go.
func ruleText(name string) (tables []story.Table) {
	for _, rule := range slices.Concat(rules.Simplify().Rules(), rules.Combine().Rules()) {
		if rule.Name != name || rule.Text == "" {
			continue
		}
		clauses := story.Table{Title: "The rule", Columns: []string{name}}
		for _, line := range strings.Split(strings.TrimSpace(rule.Text), "\n")[1:] {
			clauses.Add(false, strings.TrimSpace(line))
		}
		return []story.Table{clauses}
	}
	return nil
}

func (c *combiner) tellDead(in *ir.Instr) {
	if n := c.cx.Narrator; n.Listening() {
		c.tell(n.Say("Nothing uses %v any more, so it is removed.", in), nil, in)
	}
}

func (c *combiner) tellSunk(in *ir.Instr) {
	if n := c.cx.Narrator; n.Listening() {
		c.tell(n.Say("%v moves to %v, the only block that uses it.", in, in.Block()), nil, in)
	}
}

func (c *combiner) tellDone() {
	if n := c.cx.Narrator; n.Listening() {
		n.Tell(story.Step{Function: c.f, Phase: "Result", Sentence: "The worklist is empty."})
	}
}

func (c *combiner) tell(sentence string, tables []story.Table, about ...ir.Value) {
	n := c.cx.Narrator
	waiting := slices.DeleteFunc(slices.Clone(c.work.stack.entries), (*ir.Instr).IsErased)
	for _, in := range slices.Backward(c.work.postponed.entries) {
		if !in.IsErased() && !c.work.stack.holds.Has(in) {
			waiting = append(waiting, in)
		}
	}
	n.Tell(story.Step{
		Function: c.f, Phase: "Iteration " + strconv.Itoa(c.iteration+1), Sentence: sentence, About: about,
		Tables: slices.Insert(tables, 0, story.Stack(n, "Worklist", waiting)),
	})
}
