package check

// Looking for inputs on which a function has a defined outcome, within a budget.

import (
	"hash/maphash"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir/print"
)

// Effort is counted in steps of the interpreter, and never in time, so that a verdict is the same everywhere.
const (
	runEffort    = 200     // of any run, beside its steps
	byteEffort   = 3       // of each byte that is set up and compared
	passEffort   = 30_000  // of all inputs of a function, unless that leaves too few
	searchEffort = 400_000 // of looking for them

	shortRun = 20_000  // the steps that an input may take
	longRun  = 500_000 // the same, if none is that short
	patience = 20      // how many times as many steps a function may take after a pass, before it counts as endless

	fewestInputs, mostInputs = 6, 100
	mostCandidates           = 160
	hopeless                 = 24 // candidates, after which a function that has always needed something unknown is given up
)

// search fills a baseline with trials.
func (c *checker) search(b *baseline) {
	for _, arg := range b.function.Args() {
		if countScalars(arg.Type()) > mostScalars {
			b.why = "no argument of type " + print.New(b.function.Module()).Type(arg.Type()) + " can be made"
			return
		}
	}
	if isSlow := c.searchWithin(b, shortRun); isSlow && len(b.trials) == 0 {
		c.searchWithin(b, longRun)
	}
}

// searchWithin reports whether some candidate ran out of steps.
func (c *checker) searchWithin(b *baseline, steps uint64) (isSlow bool) {
	r := c.newRunner(b.subject, steps)
	maker := newMaker(r, b.reaches)
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	effort, kept, lacking, why := 0, 0, "", ""
	for n := 0; n < mostCandidates && effort < searchEffort && c.ctx.Err() == nil; n++ {
		count := len(b.trials)
		if count == mostInputs || kept > passEffort && (count >= fewestInputs || kept > 4*passEffort) ||
			count == 0 && lacking != "" && n >= hopeless || n > 0 && !maker.hasChoices() {
			break
		}
		draft := maker.draft(n)
		in, o := draft.finish(0), draft.failure
		effort += draft.effort
		if o == nil {
			if seen[in.fingerprint(seed)] {
				continue
			}
			seen[in.fingerprint(seed)] = true
			if o = r.run(in); !o.showsSomething() && len(draft.buffers) > 0 { // it may only point past what it touches
				effort += o.effort
				in = draft.finish(slack)
				o = r.run(in)
			}
			effort += o.effort
		}
		if o.showsSomething() {
			b.trials, kept = append(b.trials, trial{in, o}), kept+o.effort
			continue
		}
		switch {
		case o.Stop != nil && (o.Stop.Kind == interp.UnknownExternal || o.Stop.Kind == interp.Unsupported):
			lacking = r.whyNothing(o)
		case o.Stop != nil && o.Stop.Kind == interp.StepLimit:
			isSlow, why = true, r.whyNothing(o)
		case why == "":
			why = r.whyNothing(o)
		}
	}
	if b.why = lacking; lacking == "" && len(b.trials) == 0 {
		b.why = why
	}
	b.steps, b.effort = steps, b.effort+effort
	return isSlow
}

func effortOf(r *interp.Result, limit uint64) int {
	if r.Stop != nil && r.Stop.Kind == interp.StepLimit {
		return int(limit) // which includes the steps that stand for work
	}
	return int(r.Steps)
}
