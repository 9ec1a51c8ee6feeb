package engine

// The whole module in the middle of a run. It comes from a replay, so that it is numbered exactly as opt would.
// A replay cannot be copied or wound back, so a few are kept standing at different places.

import (
	"context"
	"slices"

	"github.com/optplay/optplay/ir/print"
)

type modules struct {
	cursors []*cursor    // least recently used first
	coming  *cursor      // the one that Rehearse is taking to its stand
	texts   []moduleText // oldest first
	bytes   int
}

type moduleText struct {
	changes int32
	text    string
}

// stands are where Rehearse leaves a replay, as shares of the visits.
var stands = []float64{0.85, 0.6, 0.3}

// stepsBack is how many earlier texts are made on the way to one, for a reader who is stepping back.
const stepsBack = 6

// Rehearse leaves replays standing along the run, so that the module at any step is soon to be had.
func (r *Result) Rehearse(ctx context.Context, options Options) error {
	kept := &r.told.modules
	for _, share := range stands[:min(len(stands), r.mostCursors()-1)] {
		stand := place{visits: int32(share * float64(len(r.sizes)-1))}
		err := r.drive(ctx, options, func() (done float64, err error) {
			if c := kept.latestBefore(stand.visits); c != nil && c.visits == stand.visits {
				return 1, nil
			}
			c := kept.coming
			switch {
			case c == nil || c.visits > stand.visits:
				kept.coming, err = r.startCursor()
				return 0, err
			case c.visits < stand.visits:
				return c.shareOf(stand), c.advance(stand.visits)
			}
			r.keepCursor(c)
			kept.coming = nil
			return 1, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Result) moduleAt(ctx context.Context, at place, options Options) (text string, err error) {
	if r.output != "" && at.changes == r.Steps[0].end.changes {
		return r.output, nil
	}
	at.visits = r.visitsBefore(at)
	kept := &r.told.modules
	var stops []place
	err = r.drive(ctx, options, func() (float64, error) {
		if text = kept.find(at); text != "" {
			return 1, nil
		}
		c := r.cursorFor(at)
		if c == nil {
			fresh, err := r.startCursor()
			if err == nil {
				r.keepCursor(fresh)
			}
			return 0, err
		}
		if stops == nil {
			stops = r.stopsOnTheWayTo(at)
		}
		next := stops[slices.IndexFunc(stops, func(stop place) bool { return stop.visits >= c.visits && kept.find(stop) == "" })]
		if c.visits < next.visits {
			if err := c.advance(next.visits); err != nil || c.visits < next.visits {
				return c.shareOf(at), err
			}
		}
		kept.keep(moduleText{next.changes, print.Module(c.module)})
		if text = kept.find(at); text != "" {
			return 1, nil
		}
		return c.shareOf(at), nil
	})
	return text, err
}

// cursorFor prefers a replay that has just explained its way to the place, and need not move.
func (r *Result) cursorFor(at place) *cursor {
	for _, t := range []*telling{r.told.window, r.told.whole} {
		if t != nil && t.cursor != nil && t.cursor.err == nil && t.cursor.visits == at.visits {
			return t.cursor
		}
	}
	return r.told.modules.latestBefore(at.visits)
}

// stopsOnTheWayTo lists the places whose texts to make, in order. The last is the one that was asked for.
func (r *Result) stopsOnTheWayTo(at place) (stops []place) {
	isSteppingBack := r.told.modules.find(place{changes: at.changes + 1}) != ""
	for i := 0; isSteppingBack && i < len(r.Steps); i++ {
		end := r.Steps[i].end
		isJustBefore := at.changes-stepsBack <= end.changes && end.changes < at.changes
		if isJustBefore && r.Steps[i].Changed && r.isLeaf(i) {
			stops = append(stops, end)
		}
	}
	return append(stops, at)
}

// mostCursors is how many replays may stand, each with a module of its own.
func (r *Result) mostCursors() int {
	return max(min(mostStandingInstructions/(r.InstructionsBefore+1), len(stands)+2), 1)
}

// keepCursor drops the replay that has gone unused for longest, if there are enough.
func (r *Result) keepCursor(c *cursor) {
	kept := &r.told.modules
	if len(kept.cursors) == r.mostCursors() {
		kept.cursors = slices.Delete(kept.cursors, 0, 1)
	}
	kept.cursors = append(kept.cursors, c)
}

// latestBefore finds the replay that has the least way to go to a place, if any has not passed it. That counts as a use.
func (m *modules) latestBefore(visits int32) *cursor {
	best := -1
	for i, c := range m.cursors {
		if c.visits <= visits && (best < 0 || c.visits > m.cursors[best].visits) {
			best = i
		}
	}
	if best < 0 {
		return nil
	}
	c := m.cursors[best]
	m.cursors = append(slices.Delete(m.cursors, best, best+1), c)
	return c
}

// find gives "" for a text that is not kept.
func (m *modules) find(at place) string {
	if i := slices.IndexFunc(m.texts, func(each moduleText) bool { return each.changes == at.changes }); i >= 0 {
		return m.texts[i].text
	}
	return ""
}

func (m *modules) keep(added moduleText) {
	m.texts, m.bytes = append(m.texts, added), m.bytes+len(added.text)
	for m.bytes > mostModuleBytes && len(m.texts) > 1 {
		m.bytes -= len(m.texts[0].text)
		m.texts = slices.Delete(m.texts, 0, 1)
	}
}
