package engine

// Steps that the user switched off, and presets spelled out so that they can be edited.

import (
	"context"
	"strings"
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
		if r.Expanded == "" {
			r.Expanded = r.pipeline.String()
		}
		if level := s.Args.PresetLevel(); s.Name == "inline" && (level == "O3" || level == "Os" || level == "Oz") {
			r.ExpansionLoses = s.Preset + " also sets thresholds that no pipeline string can say. Spelled out, it has those of O2."
		}
	}
}

// switchOff takes the steps with some keys out of the run, and out of the text that is shared. It runs the
// whole pipeline first, to have something to compare with.
func (r *Result) switchOff(ctx context.Context, keys string, options Options) {
	if keys == "" {
		return
	}
	reduced, switched := r.pipeline.SwitchOff(strings.Fields(keys)...), &Switched{InstructionsAllOn: -1}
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
	r.Switched, r.pipeline, r.passes = switched, reduced, reduced.String()
}
