package pipeline

// A pass that found nothing to do in a function will find nothing again until something changes, so it need not run.

import "github.com/optplay/optplay/ir"

// repeats remembers when each kind of function pass last left each function as it was.
type repeats struct {
	kinds  map[*Step]int // steps with one name and the same parameters are of one kind
	count  int
	idleAt map[*ir.Function][]ir.Epoch // by kind
}

// findRepeats gives a kind to the built-in passes that only transform. A plugin's pass may do anything else besides.
func findRepeats(p *Pipeline) repeats {
	type label struct {
		text    string
		isEarly bool
	}
	byLabel := map[label][]*Step{}
	for s := range p.All() {
		if !s.IsManager() && s.Row.onlyTransforms {
			l := label{s.Label(), s.isEarly}
			byLabel[l] = append(byLabel[l], s)
		}
	}
	r := repeats{kinds: map[*Step]int{}, idleAt: map[*ir.Function][]ir.Epoch{}}
	for _, steps := range byLabel {
		for _, s := range steps {
			r.kinds[s] = r.count
		}
		r.count++
	}
	return r
}

// unlessIdle runs a function pass, but not if that could only repeat remarks that nobody hears.
func (r *runner) unlessIdle(s *Step, f *ir.Function, pass func()) {
	kind, mayRepeat := r.repeats.kinds[s]
	isWatched := r.cx.Listening() || r.cx.Narrator.Listening() || r.cx.Listener != nil
	if !mayRepeat || isWatched {
		pass()
		return
	}
	idleAt := r.repeats.idleAt[f]
	if idleAt == nil {
		idleAt = make([]ir.Epoch, r.repeats.count)
		r.repeats.idleAt[f] = idleAt
	}
	if input := r.inputEpoch(f); idleAt[kind] != input {
		pass()
		idleAt[kind] = input // which never comes again, if the pass changed anything
	}
}

// inputEpoch is the time of the last change to what a function pass may read.
func (r *runner) inputEpoch(f *ir.Function) ir.Epoch {
	if r.cx.GlobalsAA {
		return r.module.Epoch() + 1<<62 // other bodies count too, and an answer without them does not hold
	}
	return max(f.Epoch(), r.module.GlobalsEpoch())
}
