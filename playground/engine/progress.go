package engine

// How far a run has come. Each step of the expanded pipeline is taken to cost the same on every function.

import "github.com/optplay/optplay/pipeline"

type meter struct {
	places map[*pipeline.Step]int // in preorder
	done   float64                // from 0 to 1; it never goes back

	// Of the step that is going through the module:
	first, length        int // its place, and how many steps it stands for
	functions            int
	finished, inProgress int // counts of functions
}

// watchProgress gives the hooks that report on a run of p, and yield.
func watchProgress(p *pipeline.Pipeline, options Options) pipeline.Hooks {
	if options.Progress == nil {
		return pipeline.Hooks{Yield: options.Yield}
	}
	m := &meter{places: map[*pipeline.Step]int{}}
	for s := range p.All() {
		m.places[s] = len(m.places)
	}
	return pipeline.Hooks{Enter: m.enter, Yield: func() { options.pause(m.done) }}
}

func (o Options) pause(done float64) {
	if o.Progress != nil {
		o.Progress(done)
	}
	if o.Yield != nil {
		o.Yield()
	}
}

func (m *meter) enter(v *pipeline.Visit) {
	place, known := m.places[v.Step]
	switch {
	case !known:
		return
	case v.Unit.Level == pipeline.ModuleLevel:
		m.start(v, place)
	case v.Parent.Unit.Level == pipeline.ModuleLevel:
		m.finished, m.inProgress = m.finished+m.inProgress, len(v.Unit.Functions())
	}
	within := float64(m.finished*m.length+m.inProgress*(place-m.first)) / float64(max(m.functions, 1))
	m.done = max(m.done, (float64(m.first)+min(within, float64(m.length)))/float64(len(m.places)))
}

func (m *meter) start(v *pipeline.Visit, place int) {
	m.first, m.length, m.finished, m.inProgress = place, 0, 0, 0
	if v.Kind != pipeline.ManagerVisit || v.Step.Inner == pipeline.ModuleLevel {
		return
	}
	m.functions = len(v.Unit.Functions())
	for range (&pipeline.Pipeline{Steps: []*pipeline.Step{v.Step}}).All() {
		m.length++
	}
}
