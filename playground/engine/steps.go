package engine

// The tree of steps, built from the managers' visits. This runs before the answer, on up to half a million visits,
// so it prints nothing, and allocates nothing for a step.

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
	"github.com/optplay/optplay/playground/driver"
)

// Step is a pass on a unit, a manager, or a manager's turn on one of its units. A manager that
// took a single turn and did nothing else is one step with that turn.
type Step struct {
	*Label
	*Scope
	Analyses *Analyses // empty unless Input.ShowAnalyses asks
	Check    *Check    // of a pass that changed the IR, if Input.CheckEach asks

	Depth   int
	Skipped string // why it did not run
	// What it did on balance, in instructions. A step can change other things and have no counts.
	Added, Removed int
	Changed        bool
	Failed         bool // the run stopped at this pass

	skip       uint8 // the pipeline.Skip
	start, end place
}

// Analyses names what a step did with the cache of analyses, leaving out what the steps inside it did.
type Analyses struct {
	Computed []string `json:"computed,omitempty"`
	Reused   []string `json:"reused,omitempty"`
	Dropped  []string `json:"dropped,omitempty"`
	Kept     []string `json:"kept,omitempty"` // still true after the step changed the IR
}

// noAnalyses is shared by all steps that have none, and is never written.
var noAnalyses = &Analyses{}

// place is a point in a run.
type place struct {
	visits  int32 // that have ended; the end of the run counts as one more
	changes int32 // of those, the passes that changed the IR: places with the same count have the same module
	printed int32 // bytes
}

type treeBuilder struct {
	*Result
	census *census
	scopes *scopes
	log    strings.Builder
	now    place
	open   []openStep // outermost first
	label  *Label     // of the last pass or manager to begin
}

type openStep struct {
	index    int
	children int
	before   tally
}

// runPasses runs the pipeline and fills in the steps, even if a pass fails.
func (r *Result) runPasses(ctx context.Context, m *ir.Module, options Options) error {
	cx := &passes.Context{OnWarning: func(message string) { r.Warnings = append(r.Warnings, message) }}
	var hooks []pipeline.Hooks
	b := &treeBuilder{Result: r, label: &r.Labels[rootLabel]}
	if r.input.CheckEach {
		checking, release := context.WithCancel(ctx)
		defer release()
		changes := r.foretellChanges(checking, options.Previous)
		hooks = append(hooks, checkeach.Hooks(checking, checkeach.Options{Report: b.noteVerdict, Yield: options.Yield, Changes: changes}))
	}
	if r.input.CheckAnalyses {
		hooks = append(hooks, pipeline.CheckClaims(cx)) // leaves last, so that the tree has the pass that it blames
	}
	hooks = append(hooks, pipeline.Hooks{Enter: b.enter, Leave: b.leave}, watchProgress(r.Plan, options))
	if r.input.ShowAnalyses {
		hooks = append(hooks, pipeline.WatchAnalyses(cx, b.noteAnalysis))
	}
	var explained *explanation
	if r.input.Explain && !r.IsLarge {
		explained = newExplanation(m, cx, 0, r.input.linkLines(m))
		hooks = append(hooks, pipeline.Hooks{Enter: explained.enter, Leave: explained.leave})
	}

	b.census, b.scopes, cx.Log = newCensus(m), newScopes(m), &b.log
	r.sizes = append(r.sizes, int32(b.census.instructions))
	b.begin(b.label, b.scopes.all[0])
	err := driver.Run(ctx, r.pipeline, m, cx, hooks...)
	if ctx.Err() != nil {
		return err
	}
	b.finish(err)
	if explained != nil {
		explained.finish()
		r.told.whole = &telling{explanation: explained}
	}
	return err
}

func (b *treeBuilder) finish(err error) {
	if failure, ok := errors.AsType[*pipeline.PassError](err); ok && failure.Visit.Kind == pipeline.PassVisit {
		last := len(b.Steps) - 1
		b.Steps[last].Failed, b.failedMidway = true, b.open[len(b.open)-1].index == last
	}
	b.now.visits++
	b.now.printed = int32(b.log.Len())
	for len(b.open) > 0 {
		b.end()
	}
	b.InstructionsAfter, b.Printed = b.census.instructions, b.log.String()
	b.Functions, b.Result.scopes = b.scopes.functions, b.scopes.all
}

func (b *treeBuilder) enter(v *pipeline.Visit) {
	label := &b.Labels[turnLabel]
	if v.Kind != pipeline.UnitVisit {
		label = b.labelOf(v.Step, b.label)
		b.label = label
	}
	b.open[len(b.open)-1].children++
	step := b.begin(label, b.scopes.of(&v.Unit))
	if v.Skipped != pipeline.NotSkipped {
		step.Skipped, step.skip = v.Skipped.String(), uint8(v.Skipped)
	}
}

func (b *treeBuilder) begin(label *Label, scope *Scope) *Step {
	index := len(b.Steps)
	if index == cap(b.Steps) {
		b.Steps = slices.Grow(b.Steps, index+1) // append would grow it by a quarter at a time
	}
	b.Steps = b.Steps[:index+1]
	step := &b.Steps[index]
	step.Label, step.Scope, step.Analyses = label, scope, noAnalyses
	step.Depth, step.start = len(b.open), b.now
	b.open = append(b.open, openStep{index: index, before: b.census.tally})
	return step
}

func (b *treeBuilder) leave(v *pipeline.Visit) error {
	last := b.open[len(b.open)-1]
	if v.Changed {
		b.noteChange(v, last)
	}
	b.now.visits++
	b.now.printed = int32(b.log.Len())
	b.sizes = append(b.sizes, int32(b.census.instructions))
	b.end()
	if v.Kind == pipeline.ManagerVisit && last.children == 1 && b.Steps[last.index+1].Name == "" {
		b.mergeWithTurn(last.index)
	}
	return b.checkSize()
}

func (b *treeBuilder) noteChange(v *pipeline.Visit, open openStep) {
	step := &b.Steps[open.index]
	step.Changed = true
	if b.census.epoch != v.Unit.Module.Epoch() {
		b.now.changes++
	}
	b.census.update(v.Unit.Function)
	if v.Kind == pipeline.PassVisit && v.Unit.Level == pipeline.ModuleLevel {
		step.Scope = b.scopes.ofChanges(b.census.changes[open.before.changeCount:])
	}
}

// end closes the innermost open step.
func (b *treeBuilder) end() {
	open := &b.open[len(b.open)-1]
	step := &b.Steps[open.index]
	step.end = b.now
	b.open = b.open[:len(b.open)-1]
	if !step.Changed {
		return
	}
	step.Added, step.Removed = b.census.since(open.before)
	if len(b.open) > 0 {
		b.Steps[b.open[len(b.open)-1].index].Changed = true
	}
}

// mergeWithTurn saves a level of the tree. The manager is the last step to have ended.
func (b *treeBuilder) mergeWithTurn(index int) {
	manager, turn := &b.Steps[index], &b.Steps[index+1]
	turn.Label, turn.end = manager.Label, manager.end
	if manager.Analyses != noAnalyses {
		turn.noteAnalyses(analysis.Computed, manager.Analyses.Computed...)
	}
	b.Steps = slices.Delete(b.Steps, index, index+1)
	for i := index; i < len(b.Steps); i++ {
		b.Steps[i].Depth--
	}
}

func (b *treeBuilder) noteAnalysis(e pipeline.AnalysisEvent) {
	b.Steps[b.open[len(b.open)-1].index].noteAnalyses(e.Event, e.Name)
}

func (s *Step) noteAnalyses(event analysis.Event, names ...string) {
	if s.Analyses == noAnalyses {
		s.Analyses = &Analyses{}
	}
	a := s.Analyses
	list := [...]*[]string{analysis.Computed: &a.Computed, analysis.Reused: &a.Reused, analysis.Dropped: &a.Dropped, analysis.Kept: &a.Kept}[event]
	for _, name := range names {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
}
