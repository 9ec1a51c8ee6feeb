package engine

// What there is to see of one step. Functions, diffs and remarks are read from its explanation.

import (
	"context"
	"fmt"
	"slices"

	"github.com/optplay/optplay/playground/trace"
)

// Mode says which text of a step to show.
type Mode string

// The modes.
const (
	UnitMode   Mode = "unit"   // the functions that the step ran on, or the module if it ran on that
	ModuleMode Mode = "module" // the whole module after the step
	DiffMode   Mode = "diff"   // what the step changed
)

// Span is some bytes of one line of printed IR, which is all ASCII. Lines and columns count from 0.
type Span = trace.Span

// LineText is a text for a line, which counts from 0.
type LineText = trace.LineText

// View is a step's text, with what its passes said.
type View struct {
	Text string `json:"text"`
	// Marks has a byte for each line of a diff: ' ' kept, '+' added, '-' removed, '<' moved from here,
	// '>' moved to here, or '.' for a line that stands for many kept ones.
	Marks   string     `json:"marks,omitempty"`
	Changes []Span     `json:"changes,omitempty"` // the words in which two versions of a line differ
	Pairs   []int      `json:"pairs,omitempty"`   // each removed line that starts a version which the next replaces
	Before  []LineText `json:"before,omitempty"`  // how kept lines used to read, if they were numbered otherwise

	RemarkList
	Printed string `json:"printed,omitempty"` // by passes such as print<domtree>
}

// RemarkList is the first of a step's remarks.
type RemarkList struct {
	Remarks     []Remark `json:"remarks,omitempty"`
	MoreRemarks int      `json:"moreRemarks,omitempty"` // how many were left out
	AreUnheard  bool     `json:"areUnheard,omitempty"`  // nobody listened, since the step is a large part of a large run
}

// mostRemarks bounds a view of a step that has many others inside it.
const mostRemarks = 200

// Show gives a view of the step with an index in Steps.
func (r *Result) Show(ctx context.Context, index int, mode Mode, options Options) (View, error) {
	return r.ShowOnly(ctx, index, mode, "", options)
}

// ShowOnly is Show with the diff and the remarks narrowed to a function, such as "@f". With "", they are whole.
func (r *Result) ShowOnly(ctx context.Context, index int, mode Mode, function string, options Options) (view View, err error) {
	step, err := r.step(index)
	if err != nil {
		return View{}, err
	}
	if mode != UnitMode && mode != ModuleMode && mode != DiffMode {
		return View{}, fmt.Errorf("there is no mode %q", mode)
	}
	view.Printed = r.Printed[step.start.printed:step.end.printed]
	isOfModule := step.showsModule(mode)
	isLong := step.end.visits-step.start.visits > windowReach
	view.AreUnheard = isOfModule && isLong && r.IsLarge && !r.isExplained()
	if !view.AreUnheard {
		err = r.explainBetween(ctx, step.start, step.end, options, func(e *explanation) {
			view.RemarkList = chooseRemarks(e.remarksIn(step), function)
			if mode == DiffMode {
				diff := e.diffOf(step, function)
				view.Text, view.Marks, view.Changes, view.Pairs, view.Before = diff.Text, diff.Marks, diff.Changes, diff.Pairs, diff.Before
			} else if !isOfModule {
				view.Text = e.unitAfter(step)
			}
		})
	}
	if isOfModule && err == nil {
		view.Text, err = r.moduleAt(ctx, step.end, options)
	}
	return view, err
}

func (s *Step) showsModule(mode Mode) bool {
	return mode == ModuleMode || (mode == UnitMode && s.Unit == "")
}

func (e *explanation) diffOf(step *Step, function string) trace.Diff {
	return e.trace.Diff(e.at(step.start).trace, e.at(step.end).trace, function)
}

func (e *explanation) unitAfter(step *Step) string {
	return e.trace.Text(step.functions, e.at(step.end).trace)
}

func chooseRemarks(remarks []Remark, function string) RemarkList {
	if function != "" {
		remarks = slices.DeleteFunc(slices.Clone(remarks), func(each Remark) bool { return each.Function != function })
	}
	shown := min(len(remarks), mostRemarks)
	return RemarkList{Remarks: remarks[:shown], MoreRemarks: len(remarks) - shown}
}

func (r *Result) step(index int) (*Step, error) {
	if index < 0 || index >= len(r.Steps) {
		return nil, fmt.Errorf("there is no step %d", index)
	}
	return &r.Steps[index], nil
}
