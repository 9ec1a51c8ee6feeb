package playground

// What there is to see of one step. Functions and diffs are read from the trace; a whole module is
// replayed, so that it is numbered exactly as opt would.

import (
	"context"
	"fmt"

	"github.com/optplay/optplay/ir/print"
)

// Mode says which text of a step to show.
type Mode string

// The modes.
const (
	UnitMode   Mode = "unit"   // the functions that the step ran on, or the module if it ran on that
	ModuleMode Mode = "module" // the whole module after the step
	DiffMode   Mode = "diff"   // what the step changed
)

// View is a step's text, with what its passes said.
type View struct {
	Text string `json:"text"`
	// Marks has a byte for each line of a diff: ' ' kept, '+' added, '-' removed, '>' moved, or '.'
	// for a line that stands for many kept ones.
	Marks       string   `json:"marks,omitempty"`
	Remarks     []Remark `json:"remarks,omitempty"`
	MoreRemarks int      `json:"moreRemarks,omitempty"` // how many were left out
	Printed     string   `json:"printed,omitempty"`     // by passes such as print<domtree>
}

// mostRemarks bounds a view of a step that has many others inside it.
const mostRemarks = 200

// Show gives a view of the step with an index in Steps.
func (r *Result) Show(ctx context.Context, index int, mode Mode, options Options) (view View, err error) {
	step, err := r.step(index)
	if err != nil {
		return View{}, err
	}
	remarks := r.remarks[step.start.remarks:step.end.remarks]
	view.MoreRemarks = max(len(remarks)-mostRemarks, 0)
	view.Remarks = remarks[:len(remarks)-view.MoreRemarks]
	view.Printed = r.printed[step.start.printed:step.end.printed]

	switch {
	case mode == DiffMode:
		view.Text, view.Marks = r.trace.Diff(step.start.trace, step.end.trace)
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
