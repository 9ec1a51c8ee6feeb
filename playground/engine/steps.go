package engine

// The tree of steps, built from the managers' visits.

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
	"github.com/optplay/optplay/playground/driver"
	"github.com/optplay/optplay/playground/trace"
)

// Step is a pass on a unit, a manager, or a manager's turn on one of its units. A manager that
// took a single turn and did nothing else is one step with that turn.
type Step struct {
	Name     string `json:"name"` // empty for a turn
	Depth    int    `json:"depth"`
	Unit     string `json:"unit,omitempty"`     // "@f", "%header in @f" or "@f, @g"; empty for the module
	Implicit bool   `json:"implicit,omitempty"` // a pass that its manager runs unasked
	Skipped  string `json:"skipped,omitempty"`  // why it did not run
	Key      string `json:"key,omitempty"`      // for Input.Off; empty if the step cannot be switched off
	Failed   bool   `json:"failed,omitempty"`   // the run stopped at this pass

	// About lists, by index in Result.Functions, the functions of the unit, or those that a module pass changed.
	About    []int    `json:"about,omitempty"`
	Analyses Analyses `json:"analyses,omitzero"` // only if Input.ShowAnalyses asks
	Check    *Check   `json:"check,omitempty"`   // of a pass that changed the IR, if Input.CheckEach asks

	// What it did on balance, in instructions. A step can change other things and have no counts.
	Changed  bool `json:"changed,omitempty"`
	Added    int  `json:"added,omitempty"`
	Removed  int  `json:"removed,omitempty"`
	Modified int  `json:"modified,omitempty"`
	Moved    int  `json:"moved,omitempty"`

	functions  []ir.ID // of the unit, unless that is the module
	start, end place
}

// Analyses names what a step did with the cache of analyses, leaving out what the steps inside it did.
type Analyses struct {
	Computed []string `json:"computed,omitempty"`
	Reused   []string `json:"reused,omitempty"`
	Dropped  []string `json:"dropped,omitempty"`
	Kept     []string `json:"kept,omitempty"` // still true after the step changed the IR
}

// place is a point in a run, by how much of everything had been recorded.
type place struct {
	trace   trace.Moment
	remarks int
	printed int
	visits  int // that have ended
}

// Remark is a pass's account of something that it did, or could not do.
type Remark struct {
	Pass   string `json:"pass"`
	Text   string `json:"text"` // after "file.c:3:5: ", if the IR has debug information
	Missed bool   `json:"missed,omitempty"`

	Function string `json:"function,omitempty"` // the one that it is about, if any
	Line     int    `json:"line,omitempty"`     // of source, if lines are linked
}

type treeBuilder struct {
	*Result
	recorder *trace.Recorder
	log      strings.Builder
	visits   int        // that have ended
	open     []openStep // outermost first

	remarkBytes int
	numbers     map[ir.ID]int // of functions, their indices in Functions
}

type openStep struct {
	index    int
	children int

	// For a module pass, the functions and the epoch that it began with.
	functions []*ir.Function
	epoch     ir.Epoch
}

// runTraced runs the pipeline and fills in the steps, even if a pass fails.
func (r *Result) runTraced(ctx context.Context, m *ir.Module, options Options) error {
	b := &treeBuilder{Result: r, recorder: trace.NewRecorder(m), numbers: map[ir.ID]int{}}
	r.Differences = map[string]string{}
	r.Summaries = map[string]string{"module": "The whole pipeline."}
	for s := range r.pipeline.All() {
		r.Summaries[s.Name] = s.Summary()
		if !s.IsManager() && s.Row.Weaker != "" {
			r.Differences[s.Name] = s.Row.Weaker
		}
	}
	r.trace = b.recorder.Trace
	r.linkSource(m, b.recorder)
	b.number(pipeline.Unit{Level: pipeline.ModuleLevel, Module: m}.Functions())
	b.begin(Step{Name: "module"})
	cx := &passes.Context{Log: &b.log, OnRemark: b.remark}
	cx.OnWarning = func(message string) { r.Warnings = append(r.Warnings, message) }
	var hooks []pipeline.Hooks
	if r.input.CheckEach {
		hooks = append(hooks, checkeach.Hooks(ctx, checkeach.Options{Report: b.noteVerdict, Yield: options.Yield}))
	}
	if r.input.CheckAnalyses {
		hooks = append(hooks, pipeline.CheckClaims(cx)) // leaves last, so that the tree has the pass that it blames
	}
	hooks = append(hooks, pipeline.Hooks{Enter: b.enter, Leave: b.leave}, watchProgress(r.pipeline, options))
	if r.input.ShowAnalyses {
		hooks = append(hooks, pipeline.WatchAnalyses(cx, b.noteAnalysis))
	}
	err := driver.Run(ctx, r.pipeline, m, cx, hooks...)
	if failure, ok := errors.AsType[*pipeline.PassError](err); ok && failure.Visit.Kind == pipeline.PassVisit {
		b.Steps[len(b.Steps)-1].Failed = true
	}
	for len(b.open) > 0 && ctx.Err() == nil {
		b.end()
	}
	r.printed = b.log.String()
	return err
}

func (b *treeBuilder) here() place {
	return place{b.trace.Now(), len(b.remarks), b.log.Len(), b.visits}
}

func (b *treeBuilder) enter(v *pipeline.Visit) {
	step := Step{Skipped: v.Skipped.String(), Implicit: v.Kind == pipeline.PassVisit && v.Step.Implicit}
	if v.Kind != pipeline.UnitVisit {
		step.Name, step.Key = v.Step.Label(), v.Step.Key
	}
	if v.Unit.Level != pipeline.ModuleLevel {
		step.Unit, step.functions = b.describe(v.Unit)
		step.About = b.number(v.Unit.Functions())
	}
	b.open[len(b.open)-1].children++
	b.begin(step)
	if v.Kind == pipeline.PassVisit && v.Unit.Level == pipeline.ModuleLevel && step.Skipped == "" {
		open := &b.open[len(b.open)-1]
		open.functions, open.epoch = v.Unit.Functions(), v.Unit.Module.Epoch()
	}
}

// number gives the indices of some functions in Functions, and adds those that are new.
func (b *treeBuilder) number(functions []*ir.Function) (indices []int) {
	for _, f := range functions {
		index, known := b.numbers[f.ID()]
		if !known {
			index = len(b.Functions)
			b.numbers[f.ID()], b.Functions = index, append(b.Functions, b.recorder.Name(f))
		}
		indices = append(indices, index)
	}
	return indices
}

func (b *treeBuilder) noteAnalysis(e pipeline.AnalysisEvent) {
	b.Steps[b.open[len(b.open)-1].index].Analyses.add(e.Event, e.Name)
}

func (a *Analyses) add(event analysis.Event, names ...string) {
	list := [...]*[]string{analysis.Computed: &a.Computed, analysis.Reused: &a.Reused, analysis.Dropped: &a.Dropped, analysis.Kept: &a.Kept}[event]
	for _, name := range names {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
}

func (b *treeBuilder) begin(step Step) {
	step.Depth, step.start = len(b.open), b.here()
	b.open = append(b.open, openStep{index: len(b.Steps)})
	b.Steps = append(b.Steps, step)
}

func (b *treeBuilder) leave(v *pipeline.Visit) error {
	b.recorder.Record(v.Unit.Function)
	if b.visits++; v.Changed && v.Kind == pipeline.PassVisit {
		b.lastChange = b.visits
	}
	last := b.open[len(b.open)-1]
	b.Steps[last.index].Changed = v.Changed
	if last.functions != nil && v.Changed {
		isUntouched := func(f *ir.Function) bool { return f.Module() != nil && f.Epoch() <= last.epoch }
		b.Steps[last.index].About = b.number(slices.DeleteFunc(last.functions, isUntouched))
	}
	b.end()
	if v.Kind == pipeline.ManagerVisit && last.children == 1 && b.Steps[last.index+1].Name == "" {
		b.mergeWithTurn(last.index)
	}
	return b.checkSize()
}

// end closes the innermost open step.
func (b *treeBuilder) end() {
	step := &b.Steps[b.open[len(b.open)-1].index]
	step.end = b.here()
	tally := b.trace.Tally(step.start.trace, step.end.trace)
	step.Added, step.Removed, step.Modified, step.Moved = tally.Added, tally.Removed, tally.Modified, tally.Moved
	if b.open = b.open[:len(b.open)-1]; len(b.open) > 0 && step.Changed {
		b.Steps[b.open[len(b.open)-1].index].Changed = true
	}
}

// mergeWithTurn saves a level of the tree. The manager is the last step to have ended.
func (b *treeBuilder) mergeWithTurn(manager int) {
	turn := &b.Steps[manager+1]
	turn.Name, turn.Key, turn.end = b.Steps[manager].Name, b.Steps[manager].Key, b.Steps[manager].end
	turn.Analyses.add(analysis.Computed, b.Steps[manager].Analyses.Computed...)
	b.Steps = append(b.Steps[:manager], b.Steps[manager+1:]...)
	for i := manager; i < len(b.Steps); i++ {
		b.Steps[i].Depth--
	}
}

// mostNames bounds the label of a call-graph component, which can have thousands of functions.
const mostNames = 3

func (b *treeBuilder) describe(unit pipeline.Unit) (label string, functions []ir.ID) {
	var names []string
	for i, f := range unit.Functions() {
		if functions = append(functions, f.ID()); i < mostNames {
			names = append(names, b.recorder.Name(f))
		}
	}
	label = strings.Join(names, ", ")
	if more := len(functions) - len(names); more > 0 {
		label += " and " + strconv.Itoa(more) + " more"
	}
	if unit.Loop != nil {
		label = b.recorder.Name(unit.Loop.Header()) + " in " + label
	}
	return label, functions
}

func (b *treeBuilder) remark(r passes.Remark) {
	pass, _, _ := strings.Cut(b.Steps[len(b.Steps)-1].Name, "<")
	b.recorder.Mention(len(b.remarks), r.Subject, r.Args)
	text := r.Text(b.recorder.Name, b.recorder.TypeName)
	if position := r.Position(); position != "" {
		text = position + ": " + text
	}
	b.remarks = append(b.remarks, Remark{
		Pass: pass, Text: text, Missed: r.Missed, Function: b.functionOf(r.Subject), Line: b.recorder.SourceLine(r.Subject),
	})
	b.remarkBytes += len(b.remarks[len(b.remarks)-1].Text)
}

// functionOf names the function that a remark belongs to: that of the running pass, or else that of its subject.
func (b *treeBuilder) functionOf(subject ir.Value) string {
	if about := b.Steps[len(b.Steps)-1].About; len(about) == 1 {
		return b.Functions[about[0]]
	}
	f, _ := subject.(*ir.Function)
	if local, ok := subject.(interface{ Function() *ir.Function }); ok {
		f = local.Function()
	}
	if f == nil {
		return ""
	}
	return b.recorder.Name(f)
}
