package engine

// What there is to see of one step. Functions and diffs are read from the trace; a whole module is
// replayed, so that it is numbered exactly as opt would.

import (
	"context"
	"fmt"
	"slices"

	"github.com/optplay/optplay/ir/print"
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

	Remarks     []Remark `json:"remarks,omitempty"`
	MoreRemarks int      `json:"moreRemarks,omitempty"` // how many were left out
	Printed     string   `json:"printed,omitempty"`     // by passes such as print<domtree>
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
	remarks := r.remarks[step.start.remarks:step.end.remarks]
	if function != "" {
		remarks = slices.DeleteFunc(slices.Clone(remarks), func(each Remark) bool { return each.Function != function })
	}
	view.MoreRemarks = max(len(remarks)-mostRemarks, 0)
	view.Remarks = remarks[:len(remarks)-view.MoreRemarks]
	view.Printed = r.printed[step.start.printed:step.end.printed]

	switch {
	case mode == DiffMode:
		diff := r.trace.Diff(step.start.trace, step.end.trace, function)
		view.Text, view.Marks, view.Changes, view.Pairs, view.Before = diff.Text, diff.Marks, diff.Changes, diff.Pairs, diff.Before
	case mode == UnitMode && step.Unit != "":
		view.Text = r.trace.Text(step.functions, step.end.trace)
	case mode != UnitMode && mode != ModuleMode:
		err = fmt.Errorf("there is no mode %q", mode)
	case r.output != "" && step.end.visits >= r.lastChange:
		view.Text = r.output
	default:
		m, err := r.replay(ctx, step.end, options)
		if err != nil {
			return View{}, err
		}
		view.Text = print.Module(m)
	}
	return view, err
}

func (r *Result) step(index int) (*Step, error) {
	if index < 0 || index >= len(r.Steps) {
		return nil, fmt.Errorf("there is no step %d", index)
	}
	return &r.Steps[index], nil
}
