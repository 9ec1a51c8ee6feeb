package engine

// Remarks at their lines of source. A preset has something to say of nearly every line, most of it routine, so
// each line is given the one remark that its author would most want to read.

import (
	"maps"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// LineNote is what the passes said about a line of source.
type LineNote struct {
	Line      int  `json:"line"`
	Count     int  `json:"count"`               // of different remarks
	Leading   Said `json:"leading"`             // the one that matters most
	IsTelling bool `json:"isTelling,omitempty"` // it is a miss that is worth writing out beside the line
}

// Said is a remark, and the step that made it.
type Said struct {
	Remark
	Step int `json:"step"`

	isOvertaken bool // it is a miss that was made good later
}

// tellingPasses miss what a change to the source can often mend. The most telling is last.
var tellingPasses = []string{"gvn", "licm", "tailcallelim", "inline", "loop-vectorize"}

// LineNotes sums up the remarks on each line that has any, in order of line.
func (r *Result) LineNotes() []LineNote {
	byLine := map[int]LineNote{}
	e, ok := r.linked()
	if !ok {
		return []LineNote{}
	}
	for _, said := range e.saidOfLines() {
		note := byLine[said.Line]
		if note.Count == 0 || slices.Compare(r.weightOf(said), r.weightOf(note.Leading)) >= 0 {
			note.Leading, note.IsTelling = said, r.isTelling(said)
		}
		note.Line, note.Count = said.Line, note.Count+1
		byLine[said.Line] = note
	}
	notes := slices.AppendSeq([]LineNote{}, maps.Values(byLine))
	slices.SortFunc(notes, func(a, b LineNote) int { return a.Line - b.Line })
	return notes
}

// isTelling is also true of any pass that the user asked for by name.
func (r *Result) isTelling(said Said) bool {
	isOfInterest := slices.Contains(tellingPasses, said.Pass) || strings.Contains(r.input.Passes, said.Pass)
	return said.Missed && !said.isOvertaken && isOfInterest
}

// weightOf orders remarks by their kind, and then by their pass.
func (r *Result) weightOf(said Said) []int {
	kind, pass := 0, slices.Index(tellingPasses, said.Pass)
	switch {
	case r.isTelling(said):
		kind = 4
	case !said.Missed && pass >= 0:
		kind = 3
	case said.Missed && !said.isOvertaken:
		kind = 2
	case !said.Missed:
		kind = 1
	}
	return []int{kind, pass}
}

// saidOfLines lists the remarks that have a line, in order. One that a pass repeats is there once.
func (r explainedRun) saidOfLines() (all []Said) {
	seen, overtaken := map[Remark]bool{}, r.overtakenRemarks()
	for index, step := range r.Steps {
		for i := r.at(step.start).remarks; r.isLeaf(index) && i < r.at(step.end).remarks; i++ {
			if remark := r.remarks[i]; remark.Line != 0 && !seen[remark] {
				seen[remark], all = true, append(all, Said{remark, index, overtaken[i]})
			}
		}
	}
	return all
}

// overtakenRemarks tells of each remark whether its instruction is gone from the output, or a later run of its
// pass did something to it after all.
func (r explainedRun) overtakenRemarks() []bool {
	remains := map[ir.ID]bool{}
	for _, in := range r.trace.Instructions(r.trace.Now()) {
		remains[in.ID] = true
	}
	type attempt struct {
		pass    string
		subject ir.ID
	}
	overtaken, succeeded := make([]bool, len(r.remarks)), map[attempt]bool{}
	for _, m := range slices.Backward(r.trace.Mentions(0, len(r.remarks))) {
		if !m.IsSubject {
			continue
		}
		remark := r.remarks[m.Remark]
		isGone := r.trace.SourceLine(m.ID) != 0 && !remains[m.ID] // only instructions have lines there
		if key := (attempt{remark.Pass, m.ID}); remark.Missed {
			overtaken[m.Remark] = isGone || succeeded[key]
		} else {
			succeeded[key] = true
		}
	}
	return overtaken
}
