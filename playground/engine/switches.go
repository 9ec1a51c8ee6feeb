package engine

// Steps that the user switched off, and presets spelled out so that they can be edited.

import (
	"context"
	"strings"

	"github.com/optplay/optplay/playground/repair"
)

// Switched tells of the steps that are off.
type Switched struct {
	Keys []string `json:"keys"` // those of Input.Off that the pipeline has, in its order
	// InstructionsAllOn is what Result.InstructionsAfter would be with every step on, or -1 if that run fails.
	InstructionsAllOn int `json:"instructionsAllOn"`
}

// describePresets fills in the pipeline's spelled-out form, if it has a preset.
func (r *Result) describePresets() {
	for s := range r.pipeline.All() {
		if s.Preset == "" {
			continue
		}
		text, flags, isExact := r.pipeline.Expand()
		r.Expanded = repair.Passes{Text: text, Flags: flags}.String()
		if !isExact {
			r.ExpansionLoses = "Parts of this pipeline are tuned for different levels, and a flag holds for all of it. Spelled out, they share their thresholds."
		}
		return
	}
}

// keysOff gives the keys of the steps that are off, as they are in the pipeline after any edit.
func (r *Result) keysOff() []string {
	keys := strings.Fields(r.input.Off)
	if len(keys) == 0 || r.input.OffIn == "" || r.input.OffIn == r.input.Passes {
		return keys
	}
	earlier, _, err := parsePipeline(r.table, r.input.OffIn, r.input.Repair)
	if err != nil {
		return keys
	}
	return r.pipeline.FollowKeys(earlier, keys...)
}

// switchOff takes the steps that are off out of the run, and out of the text that is shared. It runs the
// whole pipeline first, to have something to compare with.
func (r *Result) switchOff(ctx context.Context, options Options) {
	keys := r.keysOff()
	if len(keys) == 0 {
		return
	}
	reduced, switched := r.pipeline.SwitchOff(keys...), &Switched{InstructionsAllOn: -1}
	for s := range reduced.All() {
		if s.Off && s.Key != "" {
			switched.Keys = append(switched.Keys, s.Key)
		}
	}
	if switched.Keys == nil {
		return
	}
	if m, err := r.replay(ctx, place{visits: -1}, options); err == nil {
		switched.InstructionsAllOn = countInstructions(m)
	}
	r.ran.Text, r.ran.Flags, _ = reduced.Expand()
	r.Switched, r.pipeline, r.passes = switched, reduced, r.ran.String()
}
