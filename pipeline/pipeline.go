package pipeline

// A parsed pipeline, and the ways to write it out.

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/optplay/optplay/passes"
)

// Pipeline is a tree of steps, with presets expanded and every manager made explicit.
// It can be run any number of times, and must not be changed.
type Pipeline struct {
	Steps    []*Step // of module level
	Warnings []Warning

	table Table
	text  string // that it was parsed from; empty once a step is off
}

// NoPasses gives a pipeline that has the table's flags, and no steps.
func (t Table) NoPasses() *Pipeline { return &Pipeline{table: t} }

// Step is a pass, or a manager that runs further steps.
type Step struct {
	Name  string // without parameters: "sroa", "print<loops>", "loop-mssa", "devirt"
	Args  Args
	Level Level // of the units that the step is given

	Row *Row // nil for a manager

	Inner Level   // for a manager, the level of its steps
	Steps []*Step // for a manager, what it runs on each of its units
	Setup []*Step // for a loop manager, the function passes that it runs first: loop-simplify and lcssa

	Start, End int    // the bytes of the pipeline string that the step came from
	Preset     string // the preset that it is part of, such as "default<O2>", if any
	Implicit   bool   // a manager or setup pass that was not written

	Key string // such as "gvn#2" for the second gvn; empty for a setup pass, which cannot be switched off
	Off bool   // set by [Pipeline.SwitchOff]

	pass    passes.Pass
	isEarly bool // it is in the part of a preset that simplifies, before any vectorizer has run
}

// IsManager reports whether the step runs other steps.
func (s *Step) IsManager() bool { return s.Row == nil }

// Label gives the step's name with the parameters that were written.
func (s *Step) Label() string { return withParams(s.Name, s.Args.words) }

// Summary says in one sentence what the step does. It is empty for most passes that are not implemented.
func (s *Step) Summary() string {
	if s.IsManager() {
		return managerNamed(s.Name).Summary
	}
	return s.Row.Summary
}

// LogName gives the name that opt's logs and dumps use for the pass: its class, where there is one.
func (s *Step) LogName() string {
	if s.IsManager() {
		return s.Label()
	}
	return cmp.Or(s.Row.Class, s.Name)
}

func (s *Step) fullLabel() string {
	if s.IsManager() {
		return s.Label()
	}
	return withParams(s.Name, s.Args.settings())
}

func withParams(name string, words []string) string {
	if len(words) == 0 {
		return name
	}
	return name + "<" + strings.Join(words, ";") + ">"
}

// All yields every step, each before those inside it.
func (p *Pipeline) All() iter.Seq[*Step] {
	return func(yield func(*Step) bool) { walk(p.Steps, yield) }
}

func walk(steps []*Step, yield func(*Step) bool) bool {
	for _, s := range steps {
		if !yield(s) || !walk(s.Setup, yield) || !walk(s.Steps, yield) {
			return false
		}
	}
	return true
}

// String writes the pipeline as a string that opt accepts.
func (p *Pipeline) String() string { return string(appendSteps(nil, p.Steps, (*Step).Label)) }

// FullString is String with default parameters spelled out, as `opt -print-pipeline-passes` does.
func (p *Pipeline) FullString() string { return string(appendSteps(nil, p.Steps, (*Step).fullLabel)) }

func appendSteps(out []byte, steps []*Step, label func(*Step) string) []byte {
	start := len(out)
	for _, s := range steps {
		if !s.remains() {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = append(out, label(s)...)
		if s.IsManager() {
			out = append(appendSteps(append(out, '('), s.Steps, label), ')')
		}
	}
	return out
}

// Tree draws the nesting, one step to a line.
func (p *Pipeline) Tree() string { return string(appendTree([]byte("module\n"), "", p.Steps)) }

func appendTree(out []byte, indent string, steps []*Step) []byte {
	for i, s := range steps {
		branch, below := "├─ ", "│  "
		if i == len(steps)-1 {
			branch, below = "└─ ", "   "
		}
		out = append(out, indent+branch+s.Label()...)
		if s.Implicit {
			out = append(out, "  (implicit)"...)
		}
		if s.isMissing() {
			out = append(out, "  (skipped: not implemented)"...)
		}
		out = appendTree(append(out, '\n'), indent+below, slices.Concat(s.Setup, s.Steps))
	}
	return out
}
