package reduce

// Shrinking the pipeline: passes are dropped, or run once and for all on the input.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/driver"
)

// passKeys lists the passes that can be switched off, in order.
func passKeys(p *pipeline.Pipeline) (keys []string) {
	for s := range p.All() {
		if !s.IsManager() && s.Key != "" {
			keys = append(keys, s.Key)
		}
	}
	return keys
}

func (r *reducer) pipeline() *pipeline.Pipeline {
	p, _ := driver.Pipeline(r.Table, r.best.Passes)
	return p
}

// jumpToFailure tries the pass that failed, alone, on the module that it was given. That is mostly enough: it
// is not when the failure needs the order of uses, or an analysis that an earlier pass left behind.
func (r *reducer) jumpToFailure() {
	if r.failure.pass == "" {
		return
	}
	var alone Case
	m, p, _ := r.load(r.best.Case)
	visits := 0
	arrived := func(*pipeline.Visit) error {
		if visits >= r.failedVisit {
			return context.Canceled
		}
		return nil
	}
	r.run(m, p, Checks{}, nil, pipeline.Hooks{Leave: arrived, Enter: func(v *pipeline.Visit) {
		if visits++; visits == r.failedVisit {
			others := slices.DeleteFunc(passKeys(p), func(key string) bool { return key == v.Step.Key })
			alone = Case{print.Module(m), cmp.Or(p.SwitchOff(others...).String(), v.Step.Name)}
		}
	}})
	r.try(alone)
}

func (r *reducer) shrinkPipeline() {
	r.best.Stage = "the pipeline"
	r.bisect(everyPiece, func() int { return r.best.Steps }, func(from, to int) bool {
		p := r.pipeline()
		return r.try(Case{r.best.IR, p.SwitchOff(passKeys(p)[from:to]...).String()})
	})
	for count := r.best.Steps - 1; count > 0 && r.stopped() == nil; {
		if r.runAhead(count) {
			count = r.best.Steps - 1
		} else {
			count /= 2
		}
	}
	for r.spellShorter() {
	}
}

// runAhead tries the output of the first few passes as the input of the others.
func (r *reducer) runAhead(count int) bool {
	m, p, _ := r.load(r.best.Case)
	keys := passKeys(p)
	if r.run(m, p.SwitchOff(keys[count:]...), Checks{}, nil).pass != "" {
		return false
	}
	return r.try(Case{print.Module(m), p.SwitchOff(keys[:count]...).String()})
}

// spellShorter tries to leave out one manager, or the parameters of one step.
func (r *reducer) spellShorter() bool {
	p := r.pipeline()
	for chosen := range p.All() {
		for _, label := range []string{"", chosen.Name} {
			text := spell(p.Steps, chosen, label)
			if len(text) < len(r.best.Passes) && r.suitsOpt(text) && r.try(Case{r.best.IR, text}) {
				return true
			}
		}
	}
	return false
}

// spell writes steps without their implicit managers, and with another label for one of them. A manager
// whose label is empty gives way to its steps.
func spell(steps []*pipeline.Step, chosen *pipeline.Step, label string) string {
	var words []string
	for _, s := range steps {
		word := s.Label()
		if s == chosen {
			word = label
		}
		switch inner := spell(s.Steps, chosen, label); {
		case s.IsManager() && (s.Implicit || word == ""):
			word = inner
		case s.IsManager():
			word += "(" + inner + ")"
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, ",")
}

// suitsOpt is false of a pipeline that only we would run.
func (r *reducer) suitsOpt(text string) bool {
	p, err := driver.Pipeline(r.Table, text)
	return err == nil && !slices.ContainsFunc(p.Warnings, func(w pipeline.Warning) bool { return w.Kind == pipeline.NeedsMemorySSA })
}
