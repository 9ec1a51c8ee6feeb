package engine

// How far a run has come. Each step of the expanded pipeline is taken to cost the same on every function.

import (
	"time"

	"github.com/optplay/optplay/pipeline"
)

type meter struct {
	*Plan
	latest *pipeline.Step
	done   float64 // from 0 to 1; it never goes back

	// Of the step that is going through the module:
	first, length        int // its place in preorder, and how many steps it stands for
	functions            int
	finished, inProgress int // counts of functions
}

// watchProgress gives the hooks that report on a run of p, and yield.
func watchProgress(p *Plan, options Options) pipeline.Hooks {
	if options.Progress == nil {
		return pipeline.Hooks{Yield: options.Yield}
	}
	m := &meter{Plan: p}
	return pipeline.Hooks{Enter: m.enter, Yield: func() { options.pause(m.read()) }}
}

func (o Options) pause(done float64) {
	if o.Progress != nil {
		o.Progress(done)
	}
	if o.Yield != nil {
		o.Yield()
	}
}

// timeSlice is how long work of our own goes on between two pauses.
type timeSlice struct{ start time.Time }

func newTimeSlice() timeSlice { return timeSlice{time.Now()} }

func (s timeSlice) isOver() bool { return time.Since(s.start) >= 20*time.Millisecond }

func (m *meter) enter(v *pipeline.Visit) {
	m.latest = v.Step
	switch {
	case v.Unit.Level == pipeline.ModuleLevel:
		m.start(v)
	case v.Parent.Unit.Level == pipeline.ModuleLevel:
		m.finished, m.inProgress = m.finished+m.inProgress, max(len(v.Unit.SCC), 1)
	}
}

func (m *meter) placeOf(s *pipeline.Step) int { return m.labels[s].index - firstLabel }

func (m *meter) read() float64 {
	if m.latest != nil {
		within := float64(m.finished*m.length+m.inProgress*(m.placeOf(m.latest)-m.first)) / float64(max(m.functions, 1))
		m.done = max(m.done, (float64(m.first)+min(within, float64(m.length)))/float64(len(m.Labels)-firstLabel))
	}
	return m.done
}

func (m *meter) start(v *pipeline.Visit) {
	m.first, m.length, m.finished, m.inProgress = m.placeOf(v.Step), 0, 0, 0
	if v.Kind != pipeline.ManagerVisit || v.Step.Inner == pipeline.ModuleLevel {
		return
	}
	m.functions = len(v.Unit.Functions())
	for range (&pipeline.Pipeline{Steps: []*pipeline.Step{v.Step}}).All() {
		m.length++
	}
}
