// Package reduce shrinks a pipeline and a module while something stays true of them.
//
// It is delta debugging (Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input", 2002) over
// edits that know the structure of IR. A candidate is text, which is parsed and verified before it is tested:
// what was found to hold is thus true of the very text that goes into a link.
package reduce

import (
	"context"
	"errors"
	"hash/maphash"
	"time"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/driver"
)

// Case is a module and a pipeline, as opt reads them.
type Case struct {
	IR     string
	Passes string
}

// Job is a case, and what must stay true of it. With neither Matches nor Script, that is the way in which it fails.
type Job struct {
	Case
	Table  pipeline.Table
	Checks Checks

	GrowthLimit int64 // as in [parse.Options]

	Matches func(output string) bool
	Script  func(context.Context, Case) (bool, error)

	Progress func(State) // hears of the case as it was given, and then of each try
	Yield    func()      // is called about every 20 ms
}

// State is the smallest case so far.
type State struct {
	Case
	Instructions int
	Steps        int    // passes, with presets expanded
	Failure      string // how it fails, if that is what is kept
	Stage        string // what is being shrunk
	Tries        int
}

const yieldInterval = 20 * time.Millisecond

type reducer struct {
	Job
	goal
	ctx context.Context
	err error // of the script

	best      State
	module    *ir.Module // of best, and never edited
	accepted  int
	seed      maphash.Seed
	seen      map[uint64]bool
	lastYield time.Time
}

// Run reduces a case that is valid. The error is a [Refusal] if there is nothing to keep. If it is that of ctx
// or of the script, the state is still the best that was found, or is empty if not even the first test ended.
func Run(ctx context.Context, job Job) (State, error) {
	r := &reducer{Job: job, ctx: ctx, seed: maphash.MakeSeed(), seen: map[uint64]bool{}, lastYield: time.Now()}
	if err := r.setGoal(); err != nil {
		return State{}, err
	}
	r.accept(r.Case)
	r.report()

	r.best.Stage = "the pipeline"
	r.jumpToFailure()
	// These few tries make all later ones cheaper.
	for _, cut := range coarseCuts {
		r.apply(cut, everyPiece)
	}
	// A large function first loses large pieces of every kind, and only what is left is tried one by one.
	for _, pieces := range []int{8, 64, everyPiece} {
		for before := -1; before != r.accepted; {
			before = r.accepted
			r.shrinkPipeline()
			for _, cut := range cuts {
				r.apply(cut, pieces)
			}
		}
	}
	r.apply(cut{"blocks", blockOrder}, everyPiece)
	r.apply(cut{"names", plainNames}, everyPiece)
	return r.best, r.stopped()
}

func (r *reducer) stopped() error {
	if r.err != nil {
		return r.err
	}
	return r.ctx.Err()
}

const everyPiece = 1 << 30

// bisect tries to make a list of edits all at once, then in halves, and so on until it is in that many pieces.
// It works from the end, so that an edit that is kept does not renumber those that are still to be tried.
func (r *reducer) bisect(pieces int, count func() int, try func(from, to int) bool) {
	n := count()
	for size := n; size > 0; size = min(size/2, n) {
		for to := n; to > 0 && r.stopped() == nil; {
			from := max(to-size, 0)
			if try(from, to) {
				n = count()
			}
			to = min(from, n)
		}
		if size <= n/pieces {
			return
		}
	}
}

func (r *reducer) apply(c cut, pieces int) {
	r.best.Stage = c.stage
	r.bisect(pieces, func() int { return len(c.list(r.module)) }, func(from, to int) bool {
		m, _ := r.read(r.best.IR)
		for _, change := range c.list(m)[from:to] {
			change()
		}
		return r.try(Case{print.Module(m), r.best.Passes})
	})
}

// try takes a candidate for the best so far, if it is new and valid and the goal holds of it.
func (r *reducer) try(c Case) bool {
	if r.Yield != nil && time.Since(r.lastYield) >= yieldInterval {
		r.Yield()
		r.lastYield = time.Now()
	}
	hash := maphash.Comparable(r.seed, c)
	if r.seen[hash] || r.stopped() != nil {
		return false
	}
	r.seen[hash] = true
	defer r.report()
	holds := r.holds(c)
	if holds {
		r.accept(c)
	}
	return holds
}

func (r *reducer) accept(c Case) {
	r.seen[maphash.Comparable(r.seed, c)] = true
	r.accepted++
	r.module, _ = r.read(c.IR)
	p, _ := driver.Pipeline(r.Table, c.Passes)
	r.best.Case, r.best.Failure, r.best.Steps, r.best.Instructions = c, r.lastFailure, len(passKeys(p)), 0
	for _, f := range r.module.Functions() {
		r.best.Instructions += f.NumInstrs()
	}
}

func (r *reducer) report() {
	if r.Progress != nil {
		r.Progress(r.best)
	}
}

// reader gives modules no name, so that they are printed without one.
func (r *reducer) reader() driver.Reader {
	return driver.Reader{Options: parse.Options{GrowthLimit: r.GrowthLimit}}
}

func (r *reducer) read(text string) (*ir.Module, error) {
	read, err := r.reader().Read(text)
	if read.Warnings != nil {
		return nil, errors.New(read.Warnings[0]) // whoever ran the text would get it without its debug information
	}
	return read.Module, err
}
