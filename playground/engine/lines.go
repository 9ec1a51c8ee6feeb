package engine

// Linked lines: which line of C or C++ each instruction comes from, and what became of a line.
// Lines of source count from 1, and 0 is none.

import (
	"context"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/trace"
)

// linked explains the run if its lines are linked, and otherwise reports false.
func (r *Result) linked() (explainedRun, bool) {
	if !r.hasLines {
		return explainedRun{}, false
	}
	return r.explained()
}

// showsLines reports whether a graph or a call comes with lines of source. A large run is not explained for their sake.
func (r *Result) showsLines() bool { return r.hasLines && (!r.IsLarge || r.isExplained()) }

// PrepareLines does the long part of finding the lines for a graph or a call, in a way that can be cancelled.
func (r *Result) PrepareLines(ctx context.Context, options Options) error {
	if r.showsLines() {
		_ = r.Explain(ctx, options) // if it fails, they do without lines
	}
	return ctx.Err()
}

// sourceLine gives the line of an instruction in a module that was replayed to a place.
func (r *Result) sourceLine(in *ir.Instr, at place) int {
	return r.sourceLinesIn(in.Function(), at)[in.ID()]
}

// sourceLinesIn goes by the order of the instructions, since a replay may give new ones other identities.
func (r *Result) sourceLinesIn(f *ir.Function, at place) map[ir.ID]int {
	if !r.showsLines() {
		return nil
	}
	e, ok := r.explained()
	if !ok {
		return nil
	}
	inOrder := e.trace.SourceLinesIn(print.New(f.Module()).Ref(f), e.at(at).trace)
	if len(inOrder) != f.NumInstrs() {
		return nil // a pass failed halfway
	}
	byID := map[ir.ID]int{}
	for i, in := range slices.Collect(f.Instrs()) {
		byID[in.ID()] = inOrder[i]
	}
	return byID
}

// SourceLines gives the line of source for each line of the text that a spot is in. It is empty if no lines are linked.
func (r *Result) SourceLines(ctx context.Context, within Spot, options Options) ([]int, error) {
	all := []int{}
	if !r.hasLines {
		return all, nil
	}
	r.recent.Lock()
	defer r.recent.Unlock()
	s, err := r.followedSheet(ctx, within, options)
	if err != nil {
		return nil, err
	}
	for _, about := range s.about {
		all = append(all, r.told.whole.trace.SourceLine(about.Instr))
	}
	return all, nil
}

// LineHistory tells what became of a line of source.
type LineHistory struct {
	Line      int         `json:"line"`
	Before    int         `json:"before"` // how many instructions it has in the input
	After     int         `json:"after"`  // and in the output
	Events    []LineEvent `json:"events"`
	Survivors []Survivor  `json:"survivors"` // the first of those in the output
}

// LineEvent is what one step did to the instructions of a line, or said about them.
type LineEvent struct {
	Step     int    `json:"step"`
	Function string `json:"function,omitempty"` // one of those in which it did

	Added    int `json:"added,omitempty"`
	Removed  int `json:"removed,omitempty"`
	Modified int `json:"modified,omitempty"`
	Moved    int `json:"moved,omitempty"`

	Remarks     []Remark `json:"remarks,omitempty"` // missed ones first
	MoreRemarks int      `json:"moreRemarks,omitempty"`
}

// Survivor is an instruction of the output.
type Survivor struct {
	Instruction Instruction `json:"instruction"`
	Function    string      `json:"function"`
	Text        string      `json:"text"`
}

// mostSurvivors bounds a line that was inlined or unrolled many times.
const mostSurvivors = 50

// LineHistory follows all the instructions of a line through the run.
func (r *Result) LineHistory(line int) LineHistory {
	h := LineHistory{Line: line, Events: []LineEvent{}, Survivors: []Survivor{}}
	if e, ok := r.linked(); ok && line > 0 {
		return e.fillLineHistory(h)
	}
	return h
}

func (r explainedRun) fillLineHistory(h LineHistory) LineHistory {
	line, start := h.Line, r.at(place{}).trace
	survivors := r.onLine(line, r.trace.Now())
	h.Before, h.After = len(r.onLine(line, start)), len(survivors)
	for _, each := range survivors[:min(len(survivors), mostSurvivors)] {
		firstLine, _, _ := strings.Cut(each.Text, "\n")
		h.Survivors = append(h.Survivors, Survivor{Instruction(each.ID), each.Function, brief(firstLine)})
	}

	remarks := map[int][]Remark{}
	for _, said := range r.saidOfLines() {
		if said.Line == line {
			remarks[said.Step] = append(remarks[said.Step], said.Remark)
		}
	}
	for _, index := range r.stepsByEnd() {
		end := r.at(r.Steps[index].end).trace
		tally, functions := r.trace.TallyOnSourceLine(line, start, end)
		start = end
		if functions != nil || remarks[index] != nil {
			h.Events = append(h.Events, newLineEvent(index, tally, functions, remarks[index]))
		}
	}
	return h
}

func (r explainedRun) onLine(line int, at trace.Moment) []trace.Listed {
	return slices.DeleteFunc(r.trace.Instructions(at), func(in trace.Listed) bool { return r.trace.SourceLine(in.ID) != line })
}

func newLineEvent(step int, tally trace.Tally, functions []string, remarks []Remark) LineEvent {
	e := LineEvent{Step: step, Added: tally.Added, Removed: tally.Removed, Modified: tally.Modified, Moved: tally.Moved}
	if functions != nil {
		e.Function = functions[0]
	} else {
		e.Function = remarks[0].Function
	}
	missed := slices.DeleteFunc(slices.Clone(remarks), func(each Remark) bool { return !each.Missed })
	done := slices.DeleteFunc(remarks, func(each Remark) bool { return each.Missed })
	e.Remarks = slices.Concat(missed, done)[:min(len(remarks), mostRemarksOfEvent)]
	e.MoreRemarks = len(remarks) - len(e.Remarks)
	return e
}
