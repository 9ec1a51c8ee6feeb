package pipeline

// A step can be switched off, to see what it was worth. It stays in the pipeline, and every run skips it.

import (
	"slices"
	"strconv"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// giveKeys numbers the steps of each name.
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
	switched := *p
	switched.Steps = switchOff(p.Steps, func(s *Step) bool { return s.Key != "" && off[s.Key] })
	if switched.String() != p.String() {
		switched.text = ""
	}
	return &switched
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

// FollowKeys gives the keys that some steps of an earlier pipeline have in this one, which is an edit of it.
// A step that was deleted has none, and nor has any if the two have too little in common.
func (p *Pipeline) FollowKeys(earlier *Pipeline, keys ...string) (followed []string) {
	successors := matchPasses(passesIn(earlier.Steps), passesIn(p.Steps))
	for s := range earlier.All() {
		if !slices.Contains(keys, s.Key) {
			continue
		}
		next := successors[s]
		if s.IsManager() {
			next = p.managerAround(s.Name, passesIn(s.Steps), successors)
		}
		if next != nil {
			followed = append(followed, next.Key)
		}
	}
	return followed
}

func passesIn(steps []*Step) (found []*Step) {
	walk(steps, func(s *Step) bool {
		if !s.IsManager() && s.Key != "" {
			found = append(found, s)
		}
		return true
	})
	return found
}

// managerAround finds the manager of a name that holds what has become of some passes.
func (p *Pipeline) managerAround(name string, passes []*Step, successors map[*Step]*Step) *Step {
	heirs := map[*Step]bool{}
	for _, pass := range passes {
		heirs[successors[pass]] = true
	}
	for s := range p.All() {
		if s.IsManager() && s.Name == name && slices.ContainsFunc(passesIn(s.Steps), func(pass *Step) bool { return heirs[pass] }) {
			return s
		}
	}
	return nil
}

// matchPasses pairs the passes that an edit left in place.
func matchPasses(before, after []*Step) map[*Step]*Step {
	spell := func(steps []*Step, word func(*Step) string) (words []string) {
		for _, s := range steps {
			words = append(words, word(s))
		}
		return words
	}
	// The gvn of one preset is not that of another. Spelling a preset out, or changing a parameter, changes no name.
	identity := func(s *Step) string { return s.Preset + " " + s.Label() }
	name := func(s *Step) string { return s.Name }
	hasPreset := func(s *Step) bool { return s.Preset != "" }
	isOtherPreset := slices.ContainsFunc(before, hasPreset) && slices.ContainsFunc(after, hasPreset)
	var edits []lcs.Diff
	if isOtherPreset || !slices.Equal(spell(before, name), spell(after, name)) {
		edits = lcs.DiffLines(spell(before, identity), spell(after, identity))
	}
	pairs := map[*Step]*Step{}
	i, j := 0, 0
	for _, edit := range append(edits, lcs.Diff{Start: len(before)}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			pairs[before[i]] = after[j]
		}
		i, j = edit.End, edit.ReplEnd
	}
	isOnlyAddedTo, keepsMost := len(pairs) == len(before), 2*len(pairs) >= max(len(before), len(after))
	if len(edits) > 1 && !isOnlyAddedTo && !keepsMost {
		return nil
	}
	return pairs
}

// remains is false of a step that is off, and of a manager all of whose steps are.
func (s *Step) remains() bool {
	return !s.Off && (!s.IsManager() || slices.ContainsFunc(s.Steps, (*Step).remains))
}
