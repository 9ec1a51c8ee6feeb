package trace

// An instruction's history is read off the trace. First its ancestors are found, back to one that was in
// the input or made from nothing. That one is then followed forward, a batch at a time, passing on to
// each descendant in turn, and at last to whatever takes the instruction's place.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/words"
)

// Event is what one pass did to an instruction.
type Event struct {
	At      Moment // just before it
	Kind    string // input, made, changed, moved, copied, replaced or deleted
	Summary string // a sentence, but for its subject, which is the pass

	Was, Is  ir.ID   // the instruction that is followed, before the event and after it; 0 for none
	Other    ir.ID   // a copy or a replacement that is not followed
	Function string  // where Text is
	Text     string  // the instruction after the event, or else before it
	Changes  []Span  // in Text
	Renaming string  // its names before and after the event, if they differ
	Related  []ir.ID // its block and the operands that it lost, whose remarks may explain the event
}

// History tells of an instruction, in order of time. It gives nil if there never was such an instruction.
func (t *Trace) History(id ir.ID) []Event {
	if t.birth(id) == 0 {
		return nil
	}
	h := historian{Trace: t, from: map[ir.ID][]descent{}, to: map[ir.ID][]descent{}, next: map[ir.ID]descent{}}
	for _, d := range t.descents {
		h.from[d.from], h.to[d.to] = append(h.from[d.from], d), append(h.to[d.to], d)
	}
	for d, ok := h.parent(id); ok; d, ok = h.parent(id) {
		h.next[d.from], id = d, d.from
	}

	h.enterBatch(t.birthBatch(id))
	h.at = h.find(id, 0)
	if h.start == 0 {
		h.tell("input", "has it", place{}, h.at)
	} else {
		h.tell("made", "made it", place{}, h.at)
	}
	for h.at.entry != nil && h.end < t.Now() {
		h.enterBatch(h.end)
		h.follow()
	}
	return h.events
}

func (t *Trace) birthBatch(id ir.ID) Moment { return t.revisions[t.birth(id)-1].batch }

type historian struct {
	*Trace
	from, to   map[ir.ID][]descent
	next       map[ir.ID]descent // the way from each ancestor to the instruction that was asked about
	start, end Moment            // of the batch in hand
	at         place             // of the instruction that is followed
	events     []Event
}

// place is where an instruction is listed. Its entry is nil if it is nowhere.
type place struct {
	global  ir.ID
	listing listing
	block   *block
	entry   *entry
}

func (p place) id() ir.ID { return p.entry.instruction() }

func (p place) label() *entry { return &p.block.entries[0] }

func (h *historian) enterBatch(start Moment) {
	for h.start, h.end = start, start+1; h.end < h.Now() && h.revisions[h.end].batch == start; {
		h.end++
	}
}

// parent finds the older instruction that one was made from, through any that lived only within the pass.
func (h *historian) parent(id ir.ID) (link descent, ok bool) {
	link = descent{batch: h.birthBatch(id), from: id, to: id}
	for range len(h.descents) { // a pass can replace in a circle
		i := slices.IndexFunc(h.to[link.from], func(d descent) bool { return d.batch == link.batch })
		if i < 0 {
			break
		}
		d := h.to[link.from][i]
		link.from, link.isCopy = d.from, d.isCopy
		if born := h.birth(d.from); born != 0 && born <= link.batch {
			return link, true
		}
	}
	return link, false
}

// find looks for an instruction after the batch: in the function where it is likely, then in those that changed.
func (h *historian) find(id, likely ir.ID) place {
	found := h.listingAt(likely, h.end).find(likely, id)
	for _, r := range h.revisions[h.start:h.end] {
		if found.entry == nil && r.global != likely {
			found = r.after.find(r.global, id)
		}
	}
	return found
}

func (l listing) find(global, id ir.ID) place {
	for _, b := range l {
		for i := range b.entries {
			if b.entries[i].identity == identity(id) && b.entries[i].isInstruction() {
				return place{global, l, b, &b.entries[i]}
			}
		}
	}
	return place{}
}

// follow tells what the batch did to the instruction, and moves on to what stands for it afterwards.
func (h *historian) follow() {
	was := h.at
	if d, ok := h.next[was.id()]; ok && d.batch == h.start {
		if h.at = h.find(d.to, was.global); d.isCopy {
			h.tell("copied", "copied it"+into(was, h.at)+"; this history goes on with the copy", was, h.at)
		} else {
			h.tell("replaced", "replaced it with a new instruction", was, h.at)
		}
		return
	}
	isRevised := slices.ContainsFunc(h.revisions[h.start:h.end], func(r revision) bool { return r.global == was.global })
	if isRevised {
		h.at = h.find(was.id(), was.global)
	}
	if h.tellOfCopies(was) || !isRevised || h.tellOfReplacement(was) {
		return
	}
	if h.at.entry == nil {
		h.tell("deleted", "deleted it"+h.company(was), was, place{})
	} else {
		h.tellOfChange(was)
	}
}

// replacement follows the replacements of the batch to the last. Its to is id itself if there is none.
func (h *historian) replacement(id ir.ID) descent {
	last := descent{to: id}
	for range len(h.descents) {
		i := slices.IndexFunc(h.from[last.to], func(d descent) bool { return d.batch == h.start && !d.isCopy })
		if i < 0 {
			break
		}
		last = h.from[last.to][i]
	}
	return last
}

// tellOfCopies reports whether the history goes on with a copy, which it does if the original is doomed.
func (h *historian) tellOfCopies(was place) bool {
	var first place
	count, fate := 0, "was simplified away at once"
	for _, d := range h.from[was.id()] {
		if d.batch != h.start || !d.isCopy {
			continue
		}
		count++
		if end := h.replacement(d.to); end.value != "" {
			fate = "became " + end.value
		} else if first.entry == nil && h.birth(end.to) > h.start {
			first = h.find(end.to, was.global)
		}
	}
	summary, which := "copied it", "the copy"
	if count > 1 {
		summary, which = "copied it "+strconv.Itoa(count)+" times", "one copy"
	}
	_, isAncestor := h.next[was.id()]
	switch {
	case count == 0:
	case first.entry == nil:
		h.tell("copied", summary+", and "+which+" "+fate, was, was)
	case h.at.entry == nil && h.replacement(was.id()).to == was.id(),
		first.global != was.global && h.listingAt(was.global, h.Now()) == nil && !isAncestor:
		h.at = first
		h.tell("copied", summary+into(was, first)+"; this history goes on with "+which, was, first)
		return true
	default:
		e := h.tell("copied", summary+into(was, first), was, first)
		e.Is, e.Other = was.id(), first.id()
	}
	return false
}

func into(from, to place) string {
	if from.global == to.global {
		return ""
	}
	return " into " + to.listing.name()
}

func (h *historian) tellOfReplacement(was place) bool {
	d := h.replacement(was.id())
	var heir place
	if d.value == "" && d.to != was.id() {
		heir = h.find(d.to, was.global)
	}
	switch lives := h.at.entry != nil; {
	case heir.entry == nil && (d.value == "" || d.value == "poison" && !lives):
		return false // poison is what the dead leave to their users
	case lives && heir.entry == nil:
		h.tell("replaced", "replaced its uses with "+d.value, was, h.at)
	case lives:
		h.tell("replaced", "replaced its uses with "+heir.entry.name(), was, h.at).Other = heir.id()
	case heir.entry == nil:
		h.tell("deleted", "replaced it with "+d.value+" and deleted it", was, place{})
	case h.birth(d.to) > h.start:
		h.at = heir
		h.tell("replaced", "replaced it with a new instruction", was, heir)
	default:
		h.at = heir
		h.tell("replaced", "deleted it in favour of "+heir.entry.name()+"; this history goes on with that", was, heir)
	}
	return true
}

// company says what went together with a deleted instruction.
func (h *historian) company(was place) string {
	now := h.listingAt(was.global, h.end)
	if len(now) <= 1 {
		return " with all of " + was.listing.name()
	}
	neighbours := map[identity]bool{}
	for _, e := range was.block.entries {
		neighbours[e.identity] = true
	}
	if slices.ContainsFunc(now.entries(), func(e *entry) bool { return neighbours[e.identity] }) {
		return ""
	}
	return " with its whole block"
}

func (h *historian) tellOfChange(was place) {
	is := h.at
	if was.block == is.block {
		return
	}
	isChanged, move := was.entry.content != is.entry.content, describeMove(was, is)
	var e *Event
	switch {
	case move != "" && isChanged:
		e = h.tell("moved", move+" and changed it", was, is)
	case move != "":
		e = h.tell("moved", move, was, is)
	case isChanged:
		e = h.tell("changed", "changed it", was, is)
	}
	if isChanged {
		c := comparer{trace: h.Trace, before: was.listing, after: is.listing}
		inOld, inNew := c.changes(edit{modified, was.entry, is.entry})
		lost := textsAt(was.entry.text, inOld)
		if e.Changes = inNew; len(inNew) == 0 && len(lost) > 0 {
			e.Summary += ", dropping " + strings.Trim(strings.Join(lost, " "), ", ")
		}
		e.Related = append(was.listing.named(strings.Join(lost, " ")), e.Related...)
	}
}

// describeMove gives "" for an instruction that stayed, or only went along with its block.
func describeMove(was, is place) string {
	if was.global != is.global {
		return "moved it to " + is.listing.name()
	}
	hasMoved := map[identity]bool{}
	for _, e := range align(withoutSharedEnds(was.listing, is.listing)) {
		if e.fate == moved {
			hasMoved[e.after.identity] = true
		}
	}
	switch isSameBlock := was.label().identity == is.label().identity; {
	case !hasMoved[is.entry.identity], isSameBlock && hasMoved[is.label().identity]:
		return ""
	case isSameBlock:
		return "moved it within its block"
	case is.block == is.listing[1]:
		return "moved it to the entry block"
	}
	return "moved it to " + is.label().name()
}

func textsAt(text string, spans []Span) (texts []string) {
	lines := strings.Split(text, "\n")
	for _, span := range spans {
		texts = append(texts, lines[span.Line][span.From:span.To])
	}
	return texts
}

// named finds the blocks and instructions that a line names.
func (l listing) named(line string) (ids []ir.ID) {
	names := map[string]bool{}
	for _, w := range words.Split(line) {
		names[w.Text] = true
	}
	for _, e := range l.entries() {
		if names[e.name()] {
			ids = append(ids, ir.ID(e.identity))
		}
	}
	return ids
}

func (h *historian) tell(kind, summary string, was, is place) *Event {
	e := Event{At: h.start, Kind: kind, Summary: summary, Was: was.id(), Is: is.id()}
	shown := is
	if is.entry == nil {
		shown = was
	}
	e.Function, e.Text = shown.listing.name(), strings.TrimSuffix(shown.entry.text, "\n")
	if was.entry != nil && e.Was == e.Is && was.entry.name() != is.entry.name() {
		e.Renaming = was.entry.name() + " is now " + is.entry.name()
	}
	if was.entry != nil && (was.entry.kind == terminator || is.entry == nil && strings.HasSuffix(summary, "block")) {
		e.Related = []ir.ID{ir.ID(was.label().identity)}
	}
	h.events = append(h.events, e)
	return &h.events[len(h.events)-1]
}
