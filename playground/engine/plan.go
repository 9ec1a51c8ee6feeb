package engine

// All that follows from the pipeline, its switches and the rules. A key that is typed in the IR changes none of it.

import (
	"context"
	"strings"

	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/repair"
)

// Plan describes the pipeline of a run. It never changes, so runs share it.
type Plan struct {
	Command   string   `json:"command"`             // asks opt for the same, in a POSIX shell
	Arguments []string `json:"arguments"`           // the same without the quoting, and from -passes on
	WithRules string   `json:"withRules,omitempty"` // the pipeline and then the pass "rules", if there are right rules that it does not run

	Labels         []Label           `json:"labels"`
	Summaries      map[string]string `json:"summaries,omitempty"`      // a sentence on each pass, by its name without parameters
	Differences    map[string]string `json:"differences,omitempty"`    // likewise, where it is known to differ from LLVM's
	Switched       *Switched         `json:"switched,omitempty"`       // nil if every step is on
	Expanded       string            `json:"expanded,omitempty"`       // the pipeline with its presets spelled out, if it has any
	ExpansionLoses string            `json:"expansionLoses,omitempty"` // how that differs from the preset, if it does

	setup    Input // what it was made from
	fault    error // in the pipeline, which leaves most else empty
	warnings []string
	reading  parse.Options // what the flags say about the IR

	table    pipeline.Table
	typed    repair.Passes // the pipeline, after any repair
	ran      repair.Passes // spelled out, if a step is off
	passes   string        // that, as text
	rules    string        // those that ran
	pipeline *pipeline.Pipeline
	allOn    *pipeline.Pipeline
	labels   map[*pipeline.Step]*Label
}

// Label names a step of the pipeline, on whatever unit.
type Label struct {
	Name     string `json:"name"`               // empty for a turn
	Key      string `json:"key,omitempty"`      // for Input.Off; empty if the step cannot be switched off
	Implicit bool   `json:"implicit,omitempty"` // a pass that its manager runs unasked

	step  *pipeline.Step
	index int
}

// These labels come before those of the pipeline's steps, which are in preorder.
const (
	rootLabel = iota
	turnLabel
	firstLabel
)

// planFor takes over the plan of the previous run if that will do. Its only error is that of ctx.
func planFor(ctx context.Context, table pipeline.Table, input Input, options Options) (*Plan, error) {
	input.IR, input.Lines, input.Explain, input.CheckEach = "", "", false, false
	if input.Off == "" {
		input.OffIn = ""
	}
	if options.Previous != nil && options.Previous.setup == input {
		return options.Previous.Plan, nil
	}
	own, err := admitRules(ctx, table, input.Rules, options)
	if err != nil {
		return nil, err
	}
	p := &Plan{setup: input, table: own.table}
	p.allOn, p.typed, p.fault = parsePipeline(p.table, input.Passes, input.Repair)
	p.reading = p.typed.Table(p.table).Flags().ParseOptions()
	if p.fault != nil {
		return p, nil
	}
	p.pipeline, p.ran, p.passes = p.allOn, p.typed, p.typed.String()
	p.describePresets()
	p.switchOff()
	p.describeSteps()
	p.Arguments = p.pipeline.OptArguments()
	p.Command = command(p.pipeline.Program(), p.Arguments, input)
	p.useRules(own, p.typed)
	if !input.Repair {
		p.warnings = append(p.warnings, p.typed.Notices...)
	}
	for _, w := range p.allOn.Warnings {
		p.warnings = append(p.warnings, describeWarning(w))
	}
	return p, nil
}

func (p *Plan) describeSteps() {
	p.Labels = []Label{rootLabel: {Name: "module"}, turnLabel: {}}
	p.Differences = map[string]string{}
	p.Summaries = map[string]string{"module": "The whole pipeline."}
	for s := range p.pipeline.All() {
		p.Labels = append(p.Labels, Label{Name: s.Label(), Key: s.Key, Implicit: s.Implicit && !s.IsManager(), step: s})
		p.Summaries[s.Name] = s.Summary()
		if !s.IsManager() && s.Row.Weaker != "" {
			p.Differences[s.Name] = s.Row.Weaker
		}
	}
	p.labels = make(map[*pipeline.Step]*Label, len(p.Labels))
	for i := range p.Labels {
		label := &p.Labels[i]
		label.index, p.labels[label.step] = i, label
	}
}

// labelOf first tries the label after another, which is far quicker than the map.
func (p *Plan) labelOf(s *pipeline.Step, previous *Label) *Label {
	if next := previous.index + 1; next < len(p.Labels) && p.Labels[next].step == s {
		return &p.Labels[next]
	}
	return p.labels[s]
}

// command asks a program to run a pipeline with the switches of an input.
func command(program string, arguments []string, input Input) string {
	text := program + " -S -passes=" + repair.Quote(strings.TrimPrefix(arguments[0], "-passes="))
	for _, flag := range arguments[1:] {
		text += " " + repair.QuoteFlag(flag)
	}
	if input.ShowAnalyses {
		text += " -debug-pass-manager"
	}
	if input.CheckAnalyses {
		text += " -verify-analysis-invalidation"
	}
	return text
}

func describeWarning(w pipeline.Warning) string {
	if w.Suggestion == "" {
		return w.Message
	}
	return w.Message + "\ntry: " + w.Suggestion
}
