package prove

// Guessing what the source's freeze and undef must give, for it to agree with the target. A number would serve for
// one input only, so a guess is one of the target's own values if it can be (Ge and de Moura, "Complete
// Instantiation for Quantified Formulas in Satisfiability Modulo Theories", 2009).

import (
	"slices"

	"github.com/optplay/optplay/check/circuit"
)

type guess struct {
	target *run
	tried  map[int][]word // for each of the source's choices; the last is the guess
}

func newGuess(target *run) *guess { return &guess{target, map[int][]word{}} }

func (g *guess) pick(c choice) word {
	if tried := g.tried[c.number]; len(tried) > 0 && len(tried[0]) == len(c.operand) {
		return tried[len(tried)-1]
	}
	g.tried[c.number] = []word{g.first(c)}
	return g.tried[c.number][0]
}

// first takes the target's choice for the same thing, or else lets freeze pass the bits that were computed.
func (g *guess) first(c choice) word {
	isLike := func(other choice) bool { return other.lane == c.lane && slices.Equal(other.operand, c.operand) }
	if c.number < len(g.target.choices) && isLike(g.target.choices[c.number]) {
		return g.target.choices[c.number].picked
	}
	if i := slices.IndexFunc(g.target.choices, isLike); i >= 0 {
		return g.target.choices[i].picked
	}
	return c.operand
}

// mend takes choices with which the source agrees on one input.
func (g *guess) mend(open *run, agreeing *circuit.Model) {
	for _, c := range open.choices {
		needed := agreeing.Value(c.picked)
		gives := func(w word) bool { return len(w) == len(c.picked) && agreeing.Value(w).Eq(needed) }
		if !agreeing.Holds(c.matters) || gives(g.pick(c)) {
			continue
		}
		tried := g.tried[c.number]
		isUntried := func(w word) bool { return !slices.ContainsFunc(tried, func(t word) bool { return slices.Equal(t, w) }) }
		candidates := slices.DeleteFunc(g.target.words(c.lane), func(w word) bool { return !gives(w) })
		next := circuit.Constant(needed)
		if i := slices.IndexFunc(candidates, isUntried); i >= 0 {
			next = candidates[i]
		}
		g.tried[c.number] = append(tried, next)
	}
}

// words lists one lane of all that a run has, the likeliest guesses first.
func (r *run) words(index int) (words []word) {
	add := func(v value) {
		if len(v) > 0 {
			words = append(words, laneOrOnly(v, index).bits)
		}
	}
	add(r.result)
	for _, s := range slices.Backward(r.steps) {
		add(s.result)
	}
	for _, arg := range r.args {
		add(arg)
	}
	return append(words, r.picked()...)
}

func (r *run) picked() (words []word) {
	for _, c := range r.choices {
		words = append(words, c.picked)
	}
	return words
}
