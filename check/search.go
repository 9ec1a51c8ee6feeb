package check

// Looking for inputs on which a function has a defined outcome, within a budget.

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir/print"
)

// Effort is counted in steps of the interpreter, and never in time, so that a verdict is the same everywhere.
const (
	runEffort    = 200     // of any run, beside its steps
	byteEffort   = 3       // of each byte that is set up and compared
	passEffort   = 30_000  // of all inputs of a function, unless that leaves too few
	searchEffort = 400_000 // of looking for them

	fewestInputs, mostInputs = 6, 100
	mostCandidates           = 160
	impatient                = 8  // candidates, after which a function that has shown nothing gets the largest buffers
	hopeless                 = 24 // candidates, after which a function that has always needed something unknown is given up
)

// search fills a baseline with trials.
func (c *Checker) search(b *baseline) {
	for _, arg := range b.function.Args() {
		if countScalars(arg.Type()) > mostScalars {
			b.why = "no argument of type " + print.New(b.function.Module()).Type(arg.Type()) + " can be made"
			return
		}
	}
	if c.tryEveryInput(b) {
		return
	}
	for _, l := range []limits{shortRun, longRun} {
		s := searcher{runner: c.newRunner(b, l), seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
		s.search(newMaker(s.runner, b.reaches))
		b.trials, b.why, b.limits, b.effort = s.chosen(), s.lacking, l, b.effort+s.effort
		if len(b.trials) > 0 {
			return
		}
		if b.why = cmp.Or(s.lacking, s.limited, s.undefined); s.limited == "" {
			return
		}
	}
}

type searcher struct {
	*runner
	seed maphash.Seed
	seen map[uint64]bool

	light, heavy []trial
	effort       int
	kept         int // the effort of the light trials

	lacking, limited, undefined string // why candidates showed nothing, by the kind of reason
}

func (s *searcher) search(m *maker) {
	for n := 0; n < mostCandidates && s.effort < searchEffort && s.ctx.Err() == nil; n++ {
		found := len(s.light) + len(s.heavy)
		if found == mostInputs || found >= fewestInputs && (s.kept > passEffort || len(s.heavy) >= fewestInputs) ||
			found == 0 && s.lacking != "" && n >= hopeless || n > 0 && !m.hasChoices() {
			return
		}
		if found == 0 && n == impatient {
			m.widest = largestBuffer
		}
		s.try(m.draft(n))
	}
}

func (s *searcher) try(d *draft) {
	if s.effort += d.effort; d.failure != nil {
		s.noteFailure(d.failure)
		return
	}
	in := d.finish(0)
	fingerprint := in.fingerprint(s.seed)
	if s.seen[fingerprint] {
		return
	}
	s.seen[fingerprint] = true
	o := s.run(in)
	if !o.showsSomething() && len(d.buffers) > 0 { // it may only point past what it touches
		s.effort += o.effort
		in = d.finish(slack)
		o = s.run(in)
	}
	switch s.effort += o.effort; {
	case !o.showsSomething():
		s.noteFailure(o)
	case o.mayBreakPromise && in.aliased: // no difference on it would count
	case o.effort > passEffort/2:
		s.heavy = append(s.heavy, trial{in, o})
	default:
		s.light, s.kept = append(s.light, trial{in, o}), s.kept+o.effort
	}
}

func (s *searcher) noteFailure(o *outcome) {
	reason := &s.undefined
	if o.Stop != nil {
		switch o.Stop.Kind {
		case interp.UnknownExternal, interp.Unsupported:
			reason = &s.lacking
		case interp.StepLimit, interp.MemoryLimit:
			reason = &s.limited
		}
	}
	*reason = cmp.Or(*reason, s.whyNothing(o))
}

// chosen adds the lightest of the heavy trials, since they may be the only ones that get far into the function.
func (s *searcher) chosen() []trial {
	slices.SortStableFunc(s.heavy, func(a, b trial) int { return a.outcome.effort - b.outcome.effort })
	trials, effort := s.light, s.kept
	for i, t := range s.heavy {
		if effort += t.outcome.effort; len(trials) > 0 && (effort > 4*passEffort || i > 0 && len(trials) >= fewestInputs) {
			break
		}
		trials = append(trials, t)
	}
	return trials
}

func effortOf(r *interp.Result, limit uint64) int {
	if r.Stop != nil && r.Stop.Kind == interp.StepLimit {
		return int(limit) // which includes the steps that stand for work
	}
	return int(r.Steps)
}
