package engine

// A replay that can be left between any two visits and taken up again, so that no work is done twice on the way
// forward. It is a coroutine. At each visit it checks that it still does what the first run did.

import (
	"context"
	"errors"
	"iter"
	"runtime"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// errDiverged is the fault of a pass that depends on chance, on earlier runs, or on whether anyone hears its remarks.
var errDiverged = errors.New("the passes did not do the same when they were run again, so their steps cannot be explained")

// cursor is the handle on a coroutine. That refers only to the rerun, so that it can be ended once the handle is gone.
type cursor struct {
	*rerun
	resume func() (struct{}, bool)
}

type rerun struct {
	module *ir.Module
	cx     passes.Context
	heard  *explanation // what listens, if anything does
	visits int32        // that have ended, counted as in a place
	goal   int32
	err    error

	// Of the first run:
	sizes        []int32
	output       string
	failedMidway bool
}

func (r *Result) startCursor() (*cursor, error) {
	m, err := r.reload()
	if err != nil {
		return nil, err
	}
	return r.newCursor(m), nil
}

// newCursor stands before the first pass on a module that has just been read.
func (r *Result) newCursor(m *ir.Module) *cursor {
	again, p := &rerun{module: m, sizes: r.sizes, output: r.output, failedMidway: r.failedMidway}, r.pipeline
	resume, stop := iter.Pull(func(suspend func(struct{}) bool) { again.run(p, func() bool { return suspend(struct{}{}) }) })
	c := &cursor{again, resume}
	runtime.AddCleanup(c, func(stop func()) { stop() }, stop)
	return c
}

// advance goes towards a later place, but stops after about 20 ms.
func (c *cursor) advance(to int32) error {
	if c.err == nil {
		c.goal = to
		c.resume()
	}
	return c.err
}

func (a *rerun) run(p *pipeline.Pipeline, suspend func() bool) {
	ctx, abandon := context.WithCancel(context.Background())
	defer abandon()
	pause := func() {
		if !suspend() {
			abandon()
		}
	}
	census, last := newCensus(a.module), int32(len(a.sizes)-1)
	enter := func(v *pipeline.Visit) {
		if a.heard != nil {
			a.heard.enter(v)
		}
	}
	leave := func(v *pipeline.Visit) error {
		census.update(v.Unit.Function)
		if a.visits == last || a.sizes[a.visits+1] != int32(census.instructions) {
			return errDiverged
		}
		if a.visits++; a.heard != nil {
			a.heard.leave(v)
		}
		if a.visits >= a.goal {
			pause()
		}
		if a.visits == last && !a.failedMidway {
			return errArrived // the first run may have been stopped here
		}
		return nil
	}
	err := p.Run(ctx, a.module, &a.cx, pipeline.Hooks{Enter: enter, Leave: leave, Yield: pause})
	if ctx.Err() != nil {
		return
	}
	isSame := a.visits == last && !errors.Is(err, errDiverged) && (a.output == "" || print.Module(a.module) == a.output)
	if !isSame {
		a.err = errDiverged
		return
	}
	if a.visits++; a.heard != nil {
		a.heard.finish()
	}
}
