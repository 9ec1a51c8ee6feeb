package pipeline

// A step can be switched off, to see what it was worth. It stays in the pipeline, and every run skips it.

import (
	"slices"
	"strconv"
)

// giveKeys numbers the steps of each name. A key thus survives edits to other passes, and the expansion of a preset.
func (p *Pipeline) giveKeys() {
	seen := map[string]int{}
	for s := range p.All() {
		if s.IsManager() || !s.Implicit {
			seen[s.Name]++
			s.Key = s.Name + "#" + strconv.Itoa(seen[s.Name])
		}
	}
}

// SwitchOff gives a pipeline in which the steps with these keys are skipped on every unit, as [NotAllowed].
// Its String leaves them out. A key that no step has is ignored.
func (p *Pipeline) SwitchOff(keys ...string) *Pipeline {
	off := map[string]bool{}
	for _, key := range keys {
		off[key] = true
	}
	return &Pipeline{Steps: switchOff(p.Steps, func(s *Step) bool { return s.Key != "" && off[s.Key] }), Warnings: p.Warnings}
}

func switchOff(steps []*Step, chosen func(*Step) bool) []*Step {
	var copies []*Step
	for _, original := range steps {
		s := *original
		s.Off = s.Off || chosen(original)
		s.Steps = switchOff(s.Steps, chosen)
		// A loop manager with nothing left to run is not written, so opt would not put its loops in form.
		s.Setup = switchOff(s.Setup, func(*Step) bool { return !s.remains() })
		copies = append(copies, &s)
	}
	return copies
}

// remains is false of a step that is off, and of a manager all of whose steps are.
func (s *Step) remains() bool {
	return !s.Off && (!s.IsManager() || slices.ContainsFunc(s.Steps, (*Step).remains))
}
