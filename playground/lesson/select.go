package lesson

// Finds the step of a run that "select" names.

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/link"
)

// Find gives the index of the step that a link would select.
func Find(steps []engine.Step, wanted link.Step) (int, error) {
	if wanted == (link.Step{}) {
		return 0, nil
	}
	earlier := 0
	for i, step := range steps {
		if step.Name == wanted.Name && step.Unit == wanted.Unit {
			if earlier++; earlier > wanted.Nth {
				return i, nil
			}
		}
	}
	complaint := "the run has no such step to select"
	if earlier > 1 {
		complaint += "\n  try: select: " + spelled(wanted.Name, wanted.Unit) + " #" + strconv.Itoa(earlier)
	} else if nearest := nearestTo(wanted, steps); nearest != "" {
		complaint += "\n  try: select: " + nearest
	}
	return 0, errors.New(complaint)
}

// nearestTo spells the step that a slip may have hidden, or else the first of the same pass.
func nearestTo(wanted link.Step, steps []engine.Step) string {
	var all []string
	for _, step := range steps {
		all = append(all, spelled(step.Name, step.Unit))
	}
	ofPass := slices.IndexFunc(steps, func(step engine.Step) bool {
		name, _, _ := strings.Cut(step.Name, "<")
		return name == wanted.Name || step.Name == wanted.Name
	})
	if ofPass < 0 {
		return diag.Closest(spelled(wanted.Name, wanted.Unit), all)
	}
	first := all[ofPass]
	namesakes := slices.DeleteFunc(all, func(each string) bool { return !strings.HasPrefix(each, steps[ofPass].Name+" on ") })
	return cmp.Or(diag.Closest(spelled(steps[ofPass].Name, wanted.Unit), namesakes), first)
}

func spelled(name, unit string) string { return strings.TrimSuffix(name+" on "+unit, " on ") }
