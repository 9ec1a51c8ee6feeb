package trace

// The words in which two versions of a line differ: those outside a longest common subsequence.

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/words"
)

// Span is some bytes of one line. Both count from 0.
type Span struct {
	Line int `json:"line"`
	From int `json:"from"`
	To   int `json:"to"`
}

// comparer compares the entries of two listings. A numbered value counts by what it is, not by its number.
type comparer struct {
	trace         *Trace
	before, after listing
	olds, news    map[string]ir.ID  // made on first use
	neutral       map[uint64]string // by content, for entries that come from items and not from a trace
}

// changes places the differences in the bodies of an edit's two entries.
func (c *comparer) changes(e edit) (inOld, inNew []Span) {
	if e.before == nil || e.after == nil || e.before.content == e.after.content {
		return nil, nil
	}
	if c.neutral != nil {
		return changedWords(c.neutralWords(e.before), c.neutralWords(e.after))
	}
	if c.olds == nil {
		c.olds, c.news = c.numbered(c.before), c.numbered(c.after)
	}
	return changedWords(wordsOf(e.before.body(), c.olds), wordsOf(e.after.body(), c.news))
}

func (c *comparer) numbered(l listing) map[string]ir.ID {
	ids := map[string]ir.ID{}
	for _, e := range l.entries() {
		if name := e.name(); len(name) > 1 && '0' <= name[1] && name[1] <= '9' {
			ids[name] = c.trace.lineOf(ir.ID(e.identity))
		}
	}
	return ids
}

type word struct {
	Span
	meaning
	follows bool // whether it is on the line of the word before it
}

// meaning is either a value's identity or a text.
type meaning struct {
	id   ir.ID
	text string
}

func wordsOf(text string, ids map[string]ir.ID) (all []word) {
	for number, line := range strings.Split(text, "\n") {
		for i, w := range words.Split(line) {
			m := meaning{id: ids[w.Text]}
			if m.id == 0 {
				m.text = w.Text
			}
			all = append(all, word{Span{number, w.From, w.To()}, m, i > 0})
		}
	}
	return all
}

// largestTable bounds the work for one pair. Past it, all between the first and the last difference is marked.
const largestTable = 1 << 14

func changedWords(a, b []word) (inOld, inNew []Span) {
	for len(a) > 0 && len(b) > 0 && a[0].meaning == b[0].meaning {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].meaning == b[len(b)-1].meaning {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	sharedA, sharedB := make([]bool, len(a)), make([]bool, len(b))
	if len(b) > 0 && len(a) <= largestTable/len(b) {
		findShared(a, b, sharedA, sharedB)
	}
	return spansOutside(a, sharedA), spansOutside(b, sharedB)
}

func findShared(a, b []word, sharedA, sharedB []bool) {
	width := len(b) + 1
	longest := make([]int16, (len(a)+1)*width) // for a[i:] and b[j:], at i*width+j
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if at := i*width + j; a[i].meaning == b[j].meaning {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case a[i].meaning == b[j].meaning:
			sharedA[i], sharedB[j] = true, true
			i, j = i+1, j+1
		case longest[at+width] >= longest[at+1]:
			i++
		default:
			j++
		}
	}
}

// spansOutside gives a span for each run of words that are not shared.
func spansOutside(all []word, shared []bool) (spans []Span) {
	for i, w := range all {
		switch {
		case shared[i]:
		case i > 0 && !shared[i-1] && w.follows:
			spans[len(spans)-1].To = w.To
		default:
			spans = append(spans, w.Span)
		}
	}
	return spans
}
