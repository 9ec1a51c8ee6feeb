package trace

// Diffs of texts that no recorder followed from one to the other, such as the results of two runs.

import (
	"hash/maphash"
	"slices"
	"strings"
)

// Item is the whole lines that one thing is printed as.
type Item struct {
	Class   int    // a number that it shares with its other version alone, or 0 if it has none
	Text    string // as it is shown
	Neutral string // as it is compared: word for word the same, but with names that both versions agree on
	Movable bool   // an instruction that may be said to have moved, rather than the labels and branches around it
}

// DiffItems shows each part that differs. A part is an old and a new list of items.
func DiffItems(parts [][2][]Item) Diff {
	var w diffWriter
	seed, single := maphash.MakeSeed(), firstRecord
	for _, part := range parts {
		if slices.EqualFunc(part[0], part[1], func(a, b Item) bool { return a.Class != 0 && a.Class == b.Class && a.Neutral == b.Neutral }) {
			continue
		}
		w.comparer.neutral = map[uint64]string{}
		var sides [2]block
		for i, items := range part {
			for _, item := range items {
				e := entry{identity(item.Class), maphash.String(seed, item.Neutral), frame, item.Text}
				if item.Class == 0 {
					single++
					e.identity = single
				}
				if item.Movable {
					e.kind = instruction
				}
				w.comparer.neutral[e.content] = item.Neutral
				sides[i].entries = append(sides[i].entries, e)
			}
		}
		if len(w.Lines) > 0 {
			w.write(markKept, "\n", Line{})
		}
		w.edits(align(listing{&sides[0]}, listing{&sides[1]}))
	}
	w.Text, w.Marks, w.Lines = strings.TrimSuffix(w.text.String(), "\n"), w.marks.String(), nil
	return w.Diff
}

// neutralWords gives the words of an item's text, each with the meaning of the neutral word at its place.
func (c *comparer) neutralWords(e *entry) []word {
	shown, neutral := wordsOf(e.body(), nil), wordsOf(c.neutral[e.content], nil)
	for i := range min(len(shown), len(neutral)) {
		shown[i].meaning = neutral[i].meaning
	}
	return shown
}
