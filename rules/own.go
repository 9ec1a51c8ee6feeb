// Rules that a user wrote. Each is read and checked on its own, so that one fault does not hide the next
// or keep a right rule from running, and the work is bounded, since the text may come from a link.

package rules

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/optplay/optplay/diag"
)

// The limits on one text.
const (
	maxOwnBytes  = 32 << 10
	maxOwnTrials = 5_000_000
	maxOwnSlices = 3000 // past these, rules are only tested
)

const (
	yieldInterval = 20 * time.Millisecond
	trialsPerLook = 500 // at the clock and the context
	maxRemembered = 1000
)

// Verdict is what the checker made of one rule.
type Verdict struct {
	Name  string      // empty if the rule's first line could not be read
	Fault *diag.Error // nil if the rule is right
	// Checked says for what a right rule is proved, as in "proved at i8 and i16; only tested at i32 and i64".
	Checked string
}

// Judge checks texts of rules. It remembers its verdicts, so that an edit costs only the rule that it is in.
// The zero value works, and is safe for concurrent use.
type Judge struct {
	mutex sync.Mutex
	known map[question]judgement
}

type question struct {
	text     string // of the rule
	mayProve bool
}

type judgement struct {
	Verdict // placed in the text of the rule alone
	trials  int
	slices  int
}

// Admit gives a table of the right rules in a text, and a verdict on each rule. It calls yield, unless that is nil,
// about every 20 ms. Its only error is that of ctx.
func (j *Judge) Admit(ctx context.Context, source string, yield func()) (*Table, []Verdict, error) {
	right := &Table{applied: new(applications)}
	if len(source) > maxOwnBytes {
		return right, []Verdict{{Fault: &diag.Error{Message: "rules may be at most " + strconv.Itoa(maxOwnBytes>>10) + " KiB of text"}}}, nil
	}
	j.mutex.Lock() // held throughout, so that two who ask about one text share the work
	defer j.mutex.Unlock()
	var verdicts []Verdict
	work := &meter{ctx: ctx, yield: yield, yielded: time.Now()}
	for _, span := range ruleSpans(source) {
		text := source[span.start:span.end]
		verdict := j.judge(text, work)
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if verdict.Fault == nil {
			verdict.Fault = right.read(text)
		}
		if verdict.Fault != nil {
			placed := *verdict.Fault
			placed.Start, placed.End, placed.Suggestion = placed.Start+span.start, placed.End+span.start, ""
			placed.Note = cmp.Or(placed.Note, unseenNote(text))
			verdict.Fault = &placed
		}
		verdicts = append(verdicts, verdict)
	}
	index, _ := right.makeIndex(math.MaxInt) // each rule has been parsed, and the trials bound how many there are
	right.useIndex(index)
	return right, verdicts, nil
}

// unseenNote names a character that copying may have left in a rule, and that an editor does not show.
func unseenNote(text string) string {
	switch {
	case strings.Contains(text, "\u00a0"):
		return "this rule has a no-break space (U+00A0); type a plain space in its place"
	case strings.Contains(text, "\x1b["):
		return "this rule has a terminal's colour codes; delete them"
	case strings.Count(text, "\r") > strings.Count(text, "\r\n"):
		return "a line of this rule ends with CR alone; save the text with LF or CRLF"
	}
	return ""
}

// ruleSpans cuts a text before each line that starts a rule.
func ruleSpans(source string) []statement {
	var spans []statement
	for _, s := range statementsOf(source) {
		if s.isHeader || spans == nil {
			spans = append(spans, s)
		}
		spans[len(spans)-1].end = s.end
	}
	return spans
}

// judge charges for a rule that it remembers too, so that the limit falls in the same place every time.
func (j *Judge) judge(text string, work *meter) Verdict {
	asked := question{text, work.slices < maxOwnSlices}
	found, isKnown := j.known[asked]
	if isKnown {
		work.trials += found.trials
	} else {
		before := work.trials
		found.Verdict, found.slices = verdictOn(asked, work)
		found.trials = work.trials - before
	}
	work.slices += found.slices
	if work.isSpent() {
		return Verdict{Name: found.Name, Fault: &diag.Error{
			End:     statementsOf(text)[0].end,
			Message: "this rule is not checked, so it does not run",
			Note:    "the rules up to here need more than the " + strconv.Itoa(maxOwnTrials/1e6) + " million trials that one text may take",
		}}
	}
	if j.known == nil || len(j.known) >= maxRemembered {
		j.known = map[question]judgement{}
	}
	j.known[asked] = found
	return found.Verdict
}

func verdictOn(asked question, work *meter) (verdict Verdict, slices int) {
	t := new(Table)
	if fault := t.read(asked.text); fault != nil {
		return Verdict{Fault: fault}, 0
	}
	allowed := slicesPerRule * boolToInt(asked.mayProve)
	j := newJob(work.ctx, allowed)
	verdict.Name, j.spend, j.breathe = t.Rules()[0].Name, work.spend, work.look
	for _, c := range t.clauses() {
		if verdict.Fault == nil && work.spend(trialsPerRewrite) {
			verdict.Fault = j.check(c)
		}
	}
	if verdict.Fault == nil {
		verdict.Checked = j.coverage.String()
	}
	return verdict, allowed - j.slicesLeft
}

// meter counts the checker's trials, and lets other work in between them.
type meter struct {
	ctx      context.Context
	yield    func()
	yielded  time.Time
	trials   int
	slices   int // of the solver
	lookedAt int // the count when the clock was last read
	ended    bool
}

func (m *meter) isSpent() bool { return m.ended || m.trials > maxOwnTrials }

// spend reports whether the checker may go on.
func (m *meter) spend(trials int) bool {
	if m.trials += trials; m.trials-m.lookedAt >= trialsPerLook {
		m.look()
	}
	return !m.isSpent()
}

// look reads the clock and the context.
func (m *meter) look() {
	if m.yield != nil && time.Since(m.yielded) >= yieldInterval {
		m.yield()
		m.yielded = time.Now()
	}
	m.lookedAt, m.ended = m.trials, m.ctx.Err() != nil
}
