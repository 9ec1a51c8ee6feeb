package trace

// What the text cannot tell: which instruction is a copy of which, what took the place of what, and
// whom a remark is about. This is noted in every trace, so it is only appended to, and indexed when
// someone asks for a history.

import (
	"sort"

	"github.com/optplay/optplay/ir"
)

// descent links an instruction to its copy, or to the value that took over its uses.
type descent struct {
	batch    Moment
	from, to ir.ID
	isCopy   bool
	value    string // how the replacement is spelled, if it is no instruction
	within   ir.ID  // the function in which a replacement was made, if that is known
}

// hearing is the module's observer. It holds IR only until the pass ends.
type hearing []heard

type heard struct {
	from   *ir.Instr
	to     ir.Value
	isCopy bool
	within *ir.Function
}

func (h *hearing) Cloned(original, clone *ir.Instr) {
	*h = append(*h, heard{original, clone, true, nil})
}

func (h *hearing) Replaced(old, replacement ir.Value) {
	if in, ok := old.(*ir.Instr); ok {
		*h = append(*h, heard{in, replacement, false, in.Function()})
	}
}

func (r *Recorder) recordDescents() {
	t := r.Trace
	for _, h := range r.heard {
		d := descent{batch: r.batch, from: h.from.ID(), isCopy: h.isCopy}
		if h.within != nil {
			d.within = h.within.ID()
		}
		if in, ok := h.to.(*ir.Instr); !ok {
			d.value = r.Name(h.to)
		} else if d.to = in.ID(); !h.isCopy && h.from.IsErased() && t.birth(d.to) == 0 && t.heirs[d.to] == 0 {
			// A new instruction takes the name of the one that it replaces, so their users read the same.
			// This does as much for those that have only numbers.
			t.heirs[d.to] = t.lineOf(d.from)
		}
		t.descents = append(t.descents, d)
	}
	clear(r.heard)
	r.heard = r.heard[:0]
}

// lineOf gives the identity that a value has for its users.
func (t *Trace) lineOf(id ir.ID) ir.ID {
	if first := t.heirs[id]; first != 0 {
		return first
	}
	return id
}

func (r *Recorder) noteBirth(in *ir.Instr) {
	t := r.Trace
	if missing := int(in.ID()) + 1 - len(t.births); missing > 0 {
		t.births = append(t.births, make([]Moment, missing)...)
	}
	if t.births[in.ID()] == 0 {
		t.births[in.ID()] = t.Now() + 1
		r.noteNewborn(in)
	}
}

// birth gives the moment after an instruction was first listed, or 0 if it never was.
func (t *Trace) birth(id ir.ID) Moment {
	if int(id) >= len(t.births) {
		return 0
	}
	return t.births[id]
}

// Mention says that a remark, known by its number, speaks of an instruction or a block.
type Mention struct {
	Remark    int32
	ID        ir.ID
	IsSubject bool
}

// Mention notes the values that a remark speaks of. Remarks must come in order.
func (r *Recorder) Mention(remark int, subject ir.Value, args []any) {
	note := func(v any, isSubject bool) {
		switch v.(type) {
		case *ir.Instr, *ir.Block:
			r.Trace.mentions = append(r.Trace.mentions, Mention{int32(remark), v.(ir.Value).ID(), isSubject})
		}
	}
	note(subject, true)
	for _, arg := range args {
		if arg != any(subject) {
			note(arg, false)
		}
	}
}

// Mentions gives what a range of remarks speak of.
func (t *Trace) Mentions(from, to int) []Mention {
	first := func(remark int) int {
		return sort.Search(len(t.mentions), func(i int) bool { return int(t.mentions[i].Remark) >= remark })
	}
	return t.mentions[first(from):first(to)]
}
