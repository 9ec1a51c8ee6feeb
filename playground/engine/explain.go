package engine

// Explaining a run after it has been answered: the pipeline runs again with a listener, only as far as somebody asks.
// Whoever asks drives it, so it stops when they are cancelled, and the next to ask goes on from there.

import (
	"context"
	"sync"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/lines"
)

// findings is what has been found out about a run since. Its lock is never held across a pause.
type findings struct {
	sync.Mutex
	whole   *telling // from the start; nil until it is asked for
	window  *telling // of a large run, the stretch that was last asked about
	edits   []Edits  // of the first steps that changed the IR
	modules modules
}

// telling is an explanation, with the replay that goes on with it.
type telling struct {
	*explanation // nil until the cursor has come to where it begins
	cursor       *cursor
	begin        int32
}

// drive calls work under the lock until it reports that all is done, and pauses between the calls.
func (r *Result) drive(ctx context.Context, options Options, work func() (done float64, err error)) error {
	locked := func() (float64, error) {
		r.told.Lock()
		defer r.told.Unlock()
		return work()
	}
	for ctx.Err() == nil {
		done, err := locked()
		if done >= 1 || err != nil {
			return err
		}
		options.pause(done)
	}
	return ctx.Err()
}

// shareOf is how much of the way to a place a cursor has come. It is below 1, since there is more to do there.
func (c *cursor) shareOf(to place) float64 {
	return float64(min(c.visits, to.visits)) / float64(to.visits+1)
}

// Explain gathers the texts and the remarks of all steps, which histories and linked lines need. What it has done
// when ctx is cancelled is not done again.
func (r *Result) Explain(ctx context.Context, options Options) error {
	return r.drive(ctx, options, func() (float64, error) { return r.tellWhole(r.Steps[0].end) })
}

// explainedRun is a run with its whole explanation, which no longer changes.
type explainedRun struct {
	*Result
	*explanation
}

// explained explains the run, unless that has been done. It reports false if it cannot be.
func (r *Result) explained() (explainedRun, bool) {
	if r.Explain(context.Background(), Options{}) != nil {
		return explainedRun{}, false
	}
	return explainedRun{r, r.told.whole.explanation}, true
}

// isExplained reports whether Explain has nothing left to do.
func (r *Result) isExplained() bool {
	r.told.Lock()
	defer r.told.Unlock()
	return r.told.whole.covers(place{}, r.Steps[0].end)
}

func (t *telling) covers(from, to place) bool {
	return t != nil && t.explanation != nil && t.explanation.covers(from, to)
}

func (r *Result) tellWhole(to place) (done float64, err error) {
	t := r.told.whole
	if t == nil {
		m, err := r.reload()
		if err != nil {
			return 0, err
		}
		lineOf := r.input.linkLines(m)
		t = &telling{cursor: r.newCursor(m)}
		t.explanation = newExplanation(m, &t.cursor.cx, 0, lineOf)
		t.cursor.heard, r.told.whole, r.told.window = t.explanation, t, nil
		return 0, nil
	}
	return t.goOn(to)
}

// goOn does a little of what is left before a place.
func (t *telling) goOn(to place) (done float64, err error) {
	switch c := t.cursor; {
	case c != nil && c.err != nil:
		return 0, c.err
	case t.covers(to, to):
	case t.explanation != nil && t.isOverLimit:
		t.cursor = nil
		return 0, errTraceLimit()
	case t.explanation == nil && c.visits < t.begin:
		err = c.advance(t.begin)
	case t.explanation == nil:
		t.explanation = newExplanation(c.module, &c.cx, c.visits, nil)
		c.heard = t.explanation
	default:
		err = c.advance(to.visits)
	}
	if err != nil || !t.covers(to, to) {
		return t.cursor.shareOf(to), err
	}
	if t.listener == nil {
		t.cursor = nil // and the IR with it
	}
	return 1, nil
}

// tellWindow explains a stretch of a large run, and a little before it, so that a step back is quick too.
func (r *Result) tellWindow(from, to place) (done float64, err error) {
	t := r.told.window
	if t.covers(from, to) && (t.cursor == nil || t.cursor.err == nil) {
		return 1, nil
	}
	begin := max(from.visits-windowReach, 0)
	if t != nil && t.begin <= from.visits && t.cursor != nil {
		isFar := t.cursor.visits < begin
		isFull := t.explanation != nil && t.cursor.visits <= from.visits && t.first < begin && t.bytes() > mostWindowBytes
		if isFar || isFull {
			t.forget(max(begin, t.cursor.visits))
		}
		return t.goOn(to)
	}
	r.told.window = nil
	c, err := r.startCursor()
	if err == nil {
		r.told.window = &telling{cursor: c, begin: begin}
	}
	return 0, err
}

// forget drops the explanation, to begin another further on.
func (t *telling) forget(begin int32) {
	if t.explanation != nil {
		t.stopListening()
	}
	t.explanation, t.cursor.heard, t.begin = nil, nil, begin
}

// usesWindows reports whether a stretch is explained by itself, and not as a part of the whole.
func (r *Result) usesWindows(to place) bool {
	whole := r.told.whole
	return !whole.covers(place{}, to) && (r.IsLarge || (whole != nil && whole.isOverLimit))
}

// explainBetween calls read, under the lock, with an explanation that covers two places.
func (r *Result) explainBetween(ctx context.Context, from, to place, options Options, read func(*explanation)) error {
	return r.drive(ctx, options, func() (done float64, err error) {
		t := &r.told.whole
		if r.usesWindows(to) {
			t = &r.told.window
			done, err = r.tellWindow(from, to)
		} else if done, err = r.tellWhole(to); r.usesWindows(to) {
			return 0, nil // it has just come to its limit
		}
		if done >= 1 {
			read((*t).explanation)
		}
		return done, err
	})
}

// linkLines marks a module's instructions with their lines of source. It gives nil if there are none.
func (input Input) linkLines(m *ir.Module) (lineOf func(ir.Value) int) {
	if locator, _ := lines.Attach(m, input.Lines); locator != nil { // Run has warned of a bad table
		return locator.Line
	}
	return nil
}

// Edits counts the instructions that a step changed in place, and those that it moved. That takes their text.
type Edits [2]int

// Overview is what the tree and the output lack until a run has been explained.
type Overview struct {
	Edits []Edits `json:"edits"` // modified and moved, for each step that changed the IR
	RemarkList
}

// Overview explains the run. The remarks are those of all steps, about a function such as "@f" if one is named.
func (r *Result) Overview(ctx context.Context, function string, options Options) (Overview, error) {
	if err := r.Explain(ctx, options); err != nil {
		return Overview{}, err
	}
	e, changed := r.told.whole.explanation, r.changedSteps()
	err := r.drive(ctx, options, func() (float64, error) {
		for slice := newTimeSlice(); len(r.told.edits) < len(changed); {
			if slice.isOver() {
				return float64(len(r.told.edits)) / float64(len(changed)), nil
			}
			step := changed[len(r.told.edits)]
			tally := e.trace.Tally(e.at(step.start).trace, e.at(step.end).trace)
			r.told.edits = append(r.told.edits, Edits{tally.Modified, tally.Moved})
		}
		return 1, nil
	})
	if err != nil {
		return Overview{}, err
	}
	return Overview{append([]Edits{}, r.told.edits...), chooseRemarks(e.remarks, function)}, nil
}

func (r *Result) changedSteps() (changed []*Step) {
	for i := range r.Steps {
		if r.Steps[i].Changed {
			changed = append(changed, &r.Steps[i])
		}
	}
	return changed
}
