package trace

// What changed between two moments, as counts and as text.

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// Tally counts instructions by what became of them. Renumbering is no change.
type Tally struct{ Added, Removed, Modified, Moved int }

// Tally gives the net change between two moments.
func (t *Trace) Tally(from, to Moment) (tally Tally) {
	for _, r := range t.between(from, to) {
		tally = tally.plus(r, (*entry).isInstruction)
	}
	return tally
}

// plus adds what a revision did to the entries that count.
func (t Tally) plus(r revision, isCounted func(*entry) bool) Tally {
	counts := [removed + 1]int{added: t.Added, removed: t.Removed, modified: t.Modified, moved: t.Moved}
	for _, e := range align(withoutSharedEnds(r.before, r.after)) {
		if isCounted(e.before) || isCounted(e.after) {
			counts[e.fate]++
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
	markLeft    = '<'
	markMoved   = '>'
	markFolded  = '.'
)

// A run of unchanged entries is folded, but for some context at each end, if that hides enough.
const (
	contextLength = 5
	shortestFold  = 6
)

// Diff is the text of the globals that changed, old and new lines together.
type Diff struct {
	Text    string
	Marks   string     // one for each line
	Lines   []Line     // likewise
	Changes []Span     // the words that differ between the two versions of an entry
	Pairs   []int      // each line that starts an old version which the new one follows at once
	Before  []LineText // how kept lines used to read, where that differs
}

// LineText is another text for a line.
type LineText struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Diff shows what changed between two moments, in one function if that is named, as in "@f".
func (t *Trace) Diff(from, to Moment, only string) Diff {
	var w diffWriter
	for _, r := range t.between(from, to) {
		if only != "" && r.before.name() != only && r.after.name() != only {
			continue
		}
		edits := align(r.before, r.after)
		if countKept(edits) == len(edits) {
			continue
		}
		if len(w.Lines) > 0 {
			w.write(markKept, "\n", Line{})
		}
		w.global, w.comparer = r.global, comparer{trace: t, before: r.before, after: r.after}
		w.edits(edits)
	}
	w.Text, w.Marks = strings.TrimSuffix(w.text.String(), "\n"), w.marks.String()
	return w.Diff
}

// countKept gives the length of the unchanged run that the edits start with.
func countKept(edits []edit) int {
	n := 0
	for n < len(edits) && edits[n].fate == kept {
		n++
	}
	return n
}

type diffWriter struct {
	Diff
	text, marks strings.Builder
	global      ir.ID
	comparer    comparer
}

func (w *diffWriter) edits(edits []edit) {
	for len(edits) > 0 {
		run := edits[:max(countKept(edits), 1)]
		edits = edits[len(run):]
		if hidden := len(run) - 2*contextLength; hidden >= shortestFold {
			w.each(run[:contextLength])
			w.write(markFolded, "  ; "+strconv.Itoa(countLines(run[contextLength:][:hidden]))+" unchanged lines\n", Line{})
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
		inOld, inNew := w.comparer.changes(e)
		switch e.fate {
		case kept:
			w.noteBefore(e.before.text, e.after.text)
			w.entry(markKept, e.after, nil)
		case added:
			w.entry(markAdded, e.after, nil)
		case removed:
			w.entry(markRemoved, e.before, nil)
		case left:
			w.entry(markLeft, e.before, inOld)
		case moved:
			w.entry(markMoved, e.after, inNew)
		case modified:
			if strings.HasPrefix(e.after.text, "\n") { // two versions of a label share its blank line
				w.write(markKept, "\n", Line{})
			}
			w.Pairs = append(w.Pairs, len(w.Lines))
			w.version(markRemoved, e.before, inOld)
			w.version(markAdded, e.after, inNew)
		}
	}
}

func (w *diffWriter) noteBefore(before, after string) {
	if before == after {
		return
	}
	olds, news := strings.Split(before, "\n"), strings.Split(after, "\n")
	for i := range news {
		if len(olds) == len(news) && olds[i] != news[i] {
			w.Before = append(w.Before, LineText{len(w.Lines) + i, olds[i]})
		}
	}
}

func (w *diffWriter) entry(mark byte, e *entry, changes []Span) {
	if strings.HasPrefix(e.text, "\n") {
		w.write(markKept, "\n", Line{})
	}
	w.version(mark, e, changes)
}

// version writes an entry without the blank line that it may start with.
func (w *diffWriter) version(mark byte, e *entry, changes []Span) {
	for _, span := range changes {
		span.Line += len(w.Lines)
		w.Changes = append(w.Changes, span)
	}
	w.write(mark, e.body(), Line{w.global, e.instruction(), mark == markRemoved || mark == markLeft})
}

func (w *diffWriter) write(mark byte, lines string, about Line) {
	w.text.WriteString(lines)
	for range strings.Count(lines, "\n") {
		w.marks.WriteByte(mark)
		w.Lines = append(w.Lines, about)
	}
}
