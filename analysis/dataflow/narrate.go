package dataflow

// What the solver tells a listener.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

const summingUp = "GEN and KILL"

// words are those that depend on the kind of problem.
type words struct{ direction, arriving, leaving, source, meet, paths, guess string }

func (p *Problem) words() words {
	w := words{direction: "forward", arriving: "IN", leaving: "OUT", source: "predecessor"}
	if p.IsBackward {
		w = words{direction: "backward", arriving: "OUT", leaving: "IN", source: "successor"}
	}
	if w.meet, w.paths, w.guess = " ∪ ", "some path", "empty, and can only grow"; p.IsMust {
		w.meet, w.paths, w.guess = " ∩ ", "all paths", "full, and can only shrink"
	}
	return w
}

func (s *Solution) tellProblem() {
	if !s.narrator.Listening() {
		return
	}
	w := s.words()
	facts := story.Table{Title: "Facts"}
	for _, name := range s.Facts {
		facts.Add(false, name)
	}
	step := s.state(summingUp, nil)
	step.Sentence = s.narrator.Say("%v flow %v, and a fact counts if it holds on %v. This function has %v.",
		s.Title, w.direction, w.paths, story.Count(len(s.Facts), "fact"))
	step.Tables = []story.Table{facts}
	s.narrator.Tell(step)
}

func (s *Solution) tellSummary(b *ir.Block) {
	if !s.narrator.Listening() {
		return
	}
	step, sets := s.state(summingUp, b), s.Sets.Get(b)
	step.Sentence = s.narrator.Say("%v generates %v and kills %v, whatever flows into it.", b, s.Text(sets.Gen), s.Text(sets.Kill))
	for _, each := range s.order[:slices.Index(s.order, b)+1] {
		step.Below[each] = s.summaryOf(each)
	}
	s.narrator.Tell(step)
}

func (s *Solution) tellFirstGuess() {
	if s.narrator.Listening() {
		step := s.stateWithSets("First guess", nil)
		step.Sentence = "Every IN and OUT starts " + s.words().guess + "."
		s.narrator.Tell(step)
	}
}

func (s *Solution) tellVisit(b *ir.Block, old Set) {
	if !s.narrator.Listening() {
		return
	}
	n, w := s.narrator, s.words()
	arriving, leaving := s.ends(b)
	step := s.stateWithSets(s.iteration(), b)
	switch {
	case leaving.equals(old):
		step.Sentence = n.Say("%v of %v stays as it was.", w.leaving, b)
	case s.IsMust:
		step.Sentence = n.Say("%v of %v loses %v.", w.leaving, b, s.Text(old.minus(*leaving)))
	default:
		step.Sentence = n.Say("%v of %v gains %v.", w.leaving, b, s.Text(leaving.minus(old)))
	}
	equations := story.Table{Title: n.Say("Equations of %v", b), Columns: []string{"Set", "Is", "Which gives"}}
	equations.Add(false, w.arriving, s.meetFormula(b), s.Text(*arriving))
	equations.Add(!leaving.equals(old), w.leaving, "GEN ∪ ("+w.arriving+" − KILL)", s.Text(*leaving))
	step.Tables = slices.Insert(step.Tables, 0, equations)
	n.Tell(step)
}

func (s *Solution) meetFormula(b *ir.Block) string {
	w := s.words()
	var parts []string
	for _, source := range s.sources(b) {
		parts = append(parts, s.narrator.Say("%v(%v)", w.leaving, source))
	}
	if read := s.onEdges.Get(b); len(read) > 0 {
		parts = append(parts, s.Text(setOf(read))+", which phis read")
	}
	if len(parts) == 0 {
		return "empty: there is no " + w.source
	}
	return strings.Join(parts, w.meet)
}

func (s *Solution) tellIteration(changed bool) {
	if s.narrator != nil && !changed {
		s.narrator.Summary = story.Count(s.Iterations, "iteration")
	}
	if !s.narrator.Listening() {
		return
	}
	step := s.stateWithSets(s.iteration(), nil)
	step.Sentence = s.iteration() + " changed a set that other blocks may have read, so all are visited again."
	if !changed {
		step.Phase = "Fixed point"
		step.Sentence = s.iteration() + " changed nothing: every equation holds, and this is the solution."
	}
	s.narrator.Tell(step)
}

func (s *Solution) iteration() string { return "Iteration " + strconv.Itoa(s.Iterations) }

// state labels the instructions that stand for facts. The block at work may be nil.
func (s *Solution) state(phase string, atWork *ir.Block) story.Step {
	step := story.Step{
		Function: s.Function, Phase: phase,
		Labels: map[ir.Value]story.Label{}, Above: map[*ir.Block][]string{}, Below: map[*ir.Block][]string{},
	}
	if atWork != nil {
		step.About = []ir.Value{atWork}
	}
	for in, fact := range s.FactOf {
		step.Labels[in] = story.Label{Text: s.Facts[fact]}
	}
	for b := range s.Function.Blocks() {
		if s.Sets.Get(b) == nil {
			step.Labels[b] = story.Label{Text: "unreachable", IsFaded: true}
		}
	}
	return step
}

func (s *Solution) stateWithSets(phase string, atWork *ir.Block) story.Step {
	step, order := s.state(phase, atWork), story.Table{Title: "Order of visits"}
	for _, b := range s.order {
		sets := s.Sets.Get(b)
		step.Above[b] = []string{"IN   " + s.Text(sets.In)}
		step.Below[b] = append(s.summaryOf(b), "OUT  "+s.Text(sets.Out))
		order.Add(b == atWork, s.narrator.Spell(b))
	}
	step.Tables = []story.Table{order}
	return step
}

func (s *Solution) summaryOf(b *ir.Block) []string {
	sets := s.Sets.Get(b)
	return []string{"GEN  " + s.Text(sets.Gen), "KILL " + s.Text(sets.Kill)}
}
