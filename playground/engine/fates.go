package engine

// What became of all the copies of an instruction, in words.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// Fate is an end that some copies of an instruction came to, in one function.
type Fate struct {
	Kind        string      `json:"kind" jsonschema:"enum=deleted,enum=replaced,enum=kept"` // "deleted", "replaced" (by an older instruction) or "kept"
	Summary     string      `json:"summary"`                                                // such as "2 copies deleted in @f"
	Instruction Instruction `json:"instruction,omitempty"`                                  // one of them, unless they went as soon as they were made

	function string
}

// fateKinds are in order of how much of the instruction is left.
var fateKinds = []string{"deleted", "replaced", "kept"}

func (r explainedRun) fatesOf(in Instruction) (fates []Fate) {
	for _, fate := range r.trace.Fates(ir.ID(in)) {
		summary := fate.Kind + " in " + fate.Function
		if fate.Copies > 1 {
			summary = strconv.Itoa(fate.Copies) + " copies " + summary
		}
		fates = append(fates, Fate{fate.Kind, summary, Instruction(fate.Example), fate.Function})
	}
	slices.SortStableFunc(fates, func(a, b Fate) int { return slices.Index(fateKinds, a.Kind) - slices.Index(fateKinds, b.Kind) })
	return fates
}

// sumUp names each function once, under the most that is left there. It gives "" if there is only one.
func sumUp(fates []Fate) string {
	best := map[string]string{}
	for _, fate := range fates {
		best[fate.function] = fate.Kind
	}
	if len(best) < 2 {
		return ""
	}
	var clauses []string
	for _, kind := range fateKinds {
		var names []string
		for _, fate := range fates {
			if fate.Kind == kind && best[fate.function] == kind {
				names = append(names, fate.function)
			}
		}
		if len(names) > mostNames {
			names = append(names[:mostNames], strconv.Itoa(len(names)-mostNames)+" more")
		}
		if last := len(names) - 1; last > 0 {
			clauses = append(clauses, kind+" in "+strings.Join(names[:last], ", ")+" and "+names[last])
		} else if last == 0 {
			clauses = append(clauses, kind+" in "+names[0])
		}
	}
	return strings.Join(clauses, ", ")
}
