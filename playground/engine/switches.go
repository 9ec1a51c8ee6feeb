package engine

// Steps that the user switched off, and presets spelled out so that they can be edited.

import (
	"context"
	"strings"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/repair"
)

// Switched tells of the steps that are off.
type Switched struct {
	Keys []string `json:"keys"` // those of Input.Off that the pipeline has, in its order
}

// describePresets fills in the pipeline's spelled-out form, if it has a preset.
func (p *Plan) describePresets() {
	for s := range p.pipeline.All() {
		if s.Preset == "" {
			continue
		}
		text, flags, isExact := p.pipeline.Expand()
		p.Expanded = repair.Passes{Text: text, Flags: flags}.String()
		if !isExact {
			p.ExpansionLoses = "Parts of this pipeline are tuned for different levels, and a flag holds for all of it. Spelled out, they share their thresholds."
		}
		return
	}
}

// keysOff gives the keys of the steps that are off, as they are in the pipeline after any edit.
func (p *Plan) keysOff() []string {
	keys := strings.Fields(p.setup.Off)
	if len(keys) == 0 || p.setup.OffIn == "" || p.setup.OffIn == p.setup.Passes {
		return keys
	}
	earlier, _, err := parsePipeline(p.table, p.setup.OffIn, p.setup.Repair)
	if err != nil {
		return keys
	}
	return p.pipeline.FollowKeys(earlier, keys...)
}

// switchOff takes the steps that are off out of the run, and out of the text that is shared.
func (p *Plan) switchOff() {
	keys := p.keysOff()
	if len(keys) == 0 {
		return
	}
	reduced, switched := p.pipeline.SwitchOff(keys...), &Switched{}
	for s := range reduced.All() {
		if s.Off && s.Key != "" {
			switched.Keys = append(switched.Keys, s.Key)
		}
	}
	if switched.Keys == nil {
		return
	}
	p.ran.Text, p.ran.Flags, _ = reduced.Expand()
	p.Switched, p.pipeline, p.passes = switched, reduced, p.ran.String()
}

// InstructionsAllOn is what InstructionsAfter would be with every step on, or -1 if that run fails.
func (r *Result) InstructionsAllOn(ctx context.Context, options Options) (int, error) {
	m, err := r.reload()
	if err != nil {
		return 0, err
	}
	if r.allOn.Run(ctx, m, nil, pipeline.Hooks{Yield: options.Yield}) != nil {
		return -1, ctx.Err()
	}
	return countInstructions(m), nil
}
