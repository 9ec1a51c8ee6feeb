package engine

// The history of an instruction: the trace's events, each with its step and the remarks that explain it.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/trace"
)

// History tells what the passes did to an instruction, to those that it was made from, and to those that took its place.
type History struct {
	Instruction Instruction `json:"instruction"` // the one that was asked about
	Events      []Event     `json:"events"`      // in order; none if there is no such instruction
	Survives    bool        `json:"survives"`    // whether the last of the line, or any copy, is in the output

	Fates   []Fate `json:"fates,omitempty"`   // of all its copies, of which Events follows at most one
	Verdict string `json:"verdict,omitempty"` // such as "deleted in @f, kept in @g", if they ended in several functions
}

// Event is one step's part in a history.
type Event struct {
	Step int `json:"step"` // an index in Steps; 0 for the input
	// Kind is "input", "made", "changed", "moved", "copied", "replaced" or "deleted", or else "kept" for a
	// pass that said why it left the instruction alone.
	Kind    string `json:"kind" jsonschema:"enum=input,enum=made,enum=changed,enum=moved,enum=copied,enum=replaced,enum=deleted,enum=kept"`
	Summary string `json:"summary"` // what the step did, as a sentence without its subject

	Function string   `json:"function,omitempty"` // where Text is
	Text     string   `json:"text,omitempty"`     // the instruction afterwards, or as it was when it was deleted
	Changes  []Span   `json:"changes,omitempty"`  // what is new in Text
	Remarks  []Remark `json:"remarks,omitempty"`

	Instructions []Instruction `json:"instructions"`    // the one that is followed, before the step and after it
	Other        Instruction   `json:"other,omitempty"` // a copy or a replacement that has a history of its own
}

// mostRemarksOfEvent keeps a value that a pass names again and again from filling its history.
const mostRemarksOfEvent = 3

// History follows an instruction through the run. It has no events if [Result.Explain] fails.
func (r *Result) History(of Instruction) History {
	h := History{Instruction: of, Events: []Event{}}
	if e, ok := r.explained(); ok {
		return e.fillHistory(h)
	}
	return h
}

func (r explainedRun) fillHistory(h History) History {
	of := h.Instruction
	pending := r.trace.History(ir.ID(of))
	if pending == nil {
		return h
	}
	var followed ir.ID
	if pending[0].Kind == "input" {
		h.Events = append(h.Events, newEvent(pending[0], 0))
		followed, pending = pending[0].Is, pending[1:]
	}
	repeated := map[Remark]bool{} // a pass that runs again would give the same reason again
	for _, index := range r.stepsByEnd() {
		step := &r.Steps[index]
		switch {
		case len(pending) > 0 && pending[0].At < r.at(step.end).trace:
			var last trace.Event
			for ; len(pending) > 0 && pending[0].At < r.at(step.end).trace; pending = pending[1:] {
				last = pending[0]
				h.Events = append(h.Events, newEvent(last, index))
			}
			told := &h.Events[len(h.Events)-1]
			if told.Remarks, followed = r.explain(last, index), last.Is; told.Remarks != nil && last.Renaming != "" {
				told.Summary += " (" + last.Renaming + ")" // the remarks use the old name
			}
		case followed != 0:
			remarks := r.remarksOf(index, func(m trace.Mention) bool { return m.IsSubject && m.ID == followed && r.remarks[m.Remark].Missed })
			if remarks = slices.DeleteFunc(remarks, func(each Remark) bool { return repeated[each] }); len(remarks) > 0 {
				h.Events = append(h.Events, Event{Step: index, Kind: "kept", Summary: "left it as it was", Remarks: remarks, Instructions: []Instruction{Instruction(followed)}})
			}
			for _, each := range remarks {
				repeated[each] = true
			}
		}
	}
	h.Fates = r.fatesOf(of)
	h.Verdict = sumUp(h.Fates)
	h.Survives = followed != 0 || slices.ContainsFunc(h.Fates, func(fate Fate) bool { return fate.Kind == "kept" })
	return h
}

// stepsByEnd lists the steps in postorder, in which the first to end after a change is the one that made it.
func (r *Result) stepsByEnd() []int {
	order, open := make([]int, 0, len(r.Steps)), []int{}
	closeTo := func(depth int) {
		for len(open) > depth {
			order, open = append(order, open[len(open)-1]), open[:len(open)-1]
		}
	}
	for i := range r.Steps {
		closeTo(r.Steps[i].Depth)
		open = append(open, i)
	}
	closeTo(0)
	return order
}

func newEvent(e trace.Event, step int) Event {
	text := strings.TrimLeft(e.Text, " ")
	for i, span := range e.Changes {
		if indent := len(e.Text) - len(text); span.Line == 0 {
			e.Changes[i].From, e.Changes[i].To = span.From-indent, span.To-indent
		}
	}
	followed := slices.Compact([]Instruction{Instruction(e.Was), Instruction(e.Is)})
	return Event{
		Step: step, Kind: e.Kind, Summary: e.Summary, Function: e.Function, Text: text, Changes: e.Changes,
		Instructions: slices.DeleteFunc(followed, func(in Instruction) bool { return in == 0 }), Other: Instruction(e.Other),
	}
}

// explain chooses the remarks that are closest to an event: those about the instruction, or else those that
// name it, or else those about its block or an operand that it lost.
func (r explainedRun) explain(e trace.Event, step int) []Remark {
	for _, isClose := range []func(trace.Mention) bool{
		func(m trace.Mention) bool { return m.IsSubject && (m.ID == e.Was || m.ID == e.Is) },
		func(m trace.Mention) bool { return m.ID == e.Was || m.ID == e.Is },
		func(m trace.Mention) bool { return m.IsSubject && slices.Contains(e.Related, m.ID) },
		func(m trace.Mention) bool { return slices.Contains(e.Related, m.ID) },
	} {
		if remarks := r.remarksOf(step, isClose); remarks != nil {
			return remarks
		}
	}
	return nil
}

// remarksOf picks from the remarks of a pass. A group has none of its own.
func (r explainedRun) remarksOf(index int, wanted func(trace.Mention) bool) (remarks []Remark) {
	step := &r.Steps[index]
	if !r.isLeaf(index) {
		return nil
	}
	for _, m := range r.trace.Mentions(r.at(step.start).remarks, r.at(step.end).remarks) {
		if len(remarks) < mostRemarksOfEvent && wanted(m) && !slices.Contains(remarks, r.remarks[m.Remark]) {
			remarks = append(remarks, r.remarks[m.Remark])
		}
	}
	return remarks
}

// isLeaf reports whether a step has none inside it.
func (r *Result) isLeaf(index int) bool {
	return index+1 == len(r.Steps) || r.Steps[index+1].Depth <= r.Steps[index].Depth
}
