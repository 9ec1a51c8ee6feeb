// Package trace keeps the text of a module through a run of passes, and compares any two moments.
//
// It holds no IR, only printed globals: one listing for each time that a global changed, which shares
// with the one before it every block that stayed the same.
package trace

import (
	"sort"
	"strings"

	"github.com/optplay/optplay/ir"
)

// Moment is a point in a trace: the number of revisions made up to there.
type Moment int

// Trace is the history of a module's globals.
type Trace struct {
	revisions []revision
	byGlobal  map[ir.ID][]Moment // where in revisions each global's are

	births   []Moment        // by ID, the moment after each instruction was first listed, or 0
	descents []descent       // in order of time
	heirs    map[ir.ID]ir.ID // for an instruction that was made to stand in for another, the first of their line
	mentions []Mention       // in order of time

	sourceLines map[ir.ID]int // of each instruction; nil if no lines are linked

	bytes int
}

// revision is a change to one global. Its listing is nil before it is added and after it is erased.
type revision struct {
	global        ir.ID
	before, after listing
	batch         Moment // when the recording began that it is a part of: one pass made all of those
}

// Now is the moment after the last revision.
func (t *Trace) Now() Moment { return Moment(len(t.revisions)) }

// Bytes is about how much memory the listings take.
func (t *Trace) Bytes() int { return t.bytes }

func (t *Trace) revise(global ir.ID, after listing, batch Moment) {
	now := t.Now()
	t.revisions = append(t.revisions, revision{global, t.listingAt(global, now), after, batch})
	t.byGlobal[global] = append(t.byGlobal[global], now)
}

func (t *Trace) listingAt(global ir.ID, at Moment) listing {
	history := t.byGlobal[global]
	earlier := sort.Search(len(history), func(i int) bool { return history[i] >= at })
	if earlier == 0 {
		return nil
	}
	return t.revisions[history[earlier-1]].after
}

// Text gives some globals as they were at a moment, leaving out those that did not exist then.
func (t *Trace) Text(globals []ir.ID, at Moment) string {
	var text strings.Builder
	for _, global := range globals {
		found := t.listingAt(global, at)
		if found != nil && text.Len() > 0 {
			text.WriteByte('\n')
		}
		for _, block := range found {
			text.WriteString(block.text)
		}
	}
	return text.String()
}

// between gives the net revision of each global that changed between two moments.
func (t *Trace) between(from, to Moment) []revision {
	if to-from <= 1 {
		return t.revisions[from:to]
	}
	var net []revision
	places := map[ir.ID]int{}
	for _, r := range t.revisions[from:to] {
		if place, ok := places[r.global]; ok {
			net[place].after = r.after
		} else {
			places[r.global] = len(net)
			net = append(net, r)
		}
	}
	return net
}
