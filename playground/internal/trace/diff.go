package trace

// What changed between two moments, as counts and as text.

import (
	"strconv"
	"strings"
)

// Tally counts instructions by what became of them. Renumbering is no change.
type Tally struct{ Added, Removed, Modified, Moved int }

// Tally gives the net change between two moments.
func (t *Trace) Tally(from, to Moment) Tally {
	var counts [removed + 1]int
	for _, r := range t.between(from, to) {
		for _, e := range align(withoutSharedEnds(r.before, r.after)) {
			if e.before.isInstruction() || e.after.isInstruction() {
				counts[e.fate]++
			}
		}
	}
	return Tally{Added: counts[added], Removed: counts[removed], Modified: counts[modified], Moved: counts[moved]}
}

func withoutSharedEnds(a, b listing) (listing, listing) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// The marks of a diff's lines.
const (
	markKept    = ' '
	markAdded   = '+'
	markRemoved = '-'
	markMoved   = '>'
	markFolded  = '.'
)

// A run of unchanged entries is folded, but for some context at each end, if that hides enough.
const (
	contextLength = 5
	shortestFold  = 6
)

// Diff shows the globals that changed between two moments, with one mark for each line of the text.
func (t *Trace) Diff(from, to Moment) (text, marks string) {
	var w diffWriter
	for _, r := range t.between(from, to) {
		edits := align(r.before, r.after)
		if countKept(edits) == len(edits) {
			continue
		}
		if w.marks.Len() > 0 {
			w.write(markKept, "\n")
		}
		w.edits(edits)
	}
	return strings.TrimSuffix(w.text.String(), "\n"), w.marks.String()
}

// countKept gives the length of the unchanged run that the edits start with.
func countKept(edits []edit) int {
	n := 0
	for n < len(edits) && edits[n].fate == kept {
		n++
	}
	return n
}

type diffWriter struct{ text, marks strings.Builder }

func (w *diffWriter) edits(edits []edit) {
	for len(edits) > 0 {
		run := edits[:max(countKept(edits), 1)]
		edits = edits[len(run):]
		if hidden := len(run) - 2*contextLength; hidden >= shortestFold {
			w.each(run[:contextLength])
			w.write(markFolded, "  ; "+strconv.Itoa(countLines(run[contextLength:][:hidden]))+" unchanged lines\n")
			run = run[contextLength+hidden:]
		}
		w.each(run)
	}
}

func countLines(unchanged []edit) int {
	n := 0
	for _, e := range unchanged {
		n += strings.Count(e.after.text, "\n")
	}
	return n
}

func (w *diffWriter) each(edits []edit) {
	for _, e := range edits {
		switch {
		case e.fate == kept:
			w.write(markKept, e.after.text)
		case e.fate == added:
			w.write(markAdded, e.after.text)
		case e.fate == removed:
			w.write(markRemoved, e.before.text)
		case e.before.content == e.after.content:
			w.write(markMoved, e.after.text)
		default:
			w.write(markRemoved, e.before.text)
			w.write(markAdded, strings.TrimPrefix(e.after.text, "\n")) // a label's blank line is there already
		}
	}
}

func (w *diffWriter) write(mark byte, lines string) {
	w.text.WriteString(lines)
	for line := range strings.Lines(lines) {
		if line == "\n" {
			w.marks.WriteByte(markKept)
		} else {
			w.marks.WriteByte(mark)
		}
	}
}
