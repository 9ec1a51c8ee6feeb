package engine

// The tree as it is sent to the page, where web/engine/results.ts reads it. As JSON objects, the steps would take
// longer to write and read than to run.

import (
	"encoding/binary"

	"github.com/optplay/optplay/pipeline"
)

// Outline is Result.Steps, in a few bytes for each.
type Outline struct {
	// Steps is a row of unsigned LEB128 numbers. Each step has its index in Plan.Labels, its index in Scopes, its
	// depth and its state: 4 times its index in Skips, plus 2 if it failed, plus 1 if it changed the IR. If it did,
	// how many instructions it added and removed follow.
	Steps   []byte   `json:"steps"`
	Scopes  []*Scope `json:"scopes"`
	Skips   []string `json:"skips"` // why a step did not run; the first is empty
	Details []Detail `json:"details,omitempty"`
}

// Detail is what only some steps have.
type Detail struct {
	Step     int      `json:"step"`
	Analyses Analyses `json:"analyses,omitzero"`
	Check    *Check   `json:"check,omitempty"`
}

// Outline packs the steps.
func (r *Result) Outline() Outline {
	const typicalBytes = 6
	o := Outline{Steps: make([]byte, 0, typicalBytes*len(r.Steps)), Scopes: r.scopes}
	lastSkip := pipeline.NotSkipped
	for i := range r.Steps {
		step := &r.Steps[i]
		state := 4 * int(step.skip)
		if step.Failed {
			state += 2
		}
		if step.Changed {
			state++
		}
		o.Steps = appendNumbers(o.Steps, step.Label.index, step.Scope.index, step.Depth, state)
		if step.Changed {
			o.Steps = appendNumbers(o.Steps, step.Added, step.Removed)
		}
		if step.Analyses != noAnalyses || step.Check != nil {
			o.Details = append(o.Details, Detail{i, *step.Analyses, step.Check})
		}
		lastSkip = max(lastSkip, pipeline.Skip(step.skip))
	}
	for skip := range lastSkip + 1 {
		o.Skips = append(o.Skips, skip.String())
	}
	return o
}

func appendNumbers(packed []byte, numbers ...int) []byte {
	for _, n := range numbers {
		packed = binary.AppendUvarint(packed, uint64(n))
	}
	return packed
}
