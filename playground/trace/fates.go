package trace

// A history follows one line of descent. The fates tell how all of them ended.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Fate is an end that some of an instruction's copies came to, the instruction itself counting as one.
type Fate struct {
	Kind     string // kept, replaced (by an older instruction) or deleted
	Function string
	Copies   int
	Example  ir.ID // one of them, or 0 if none outlived the pass that made it
}

// Fates follows an instruction into every copy, and each of those into the new instructions that took its place.
// It gives nil unless the line divides.
func (t *Trace) Fates(id ir.ID) []Fate {
	f := newFamily(t)
	seen := map[ir.ID]bool{} // a pass can replace in a circle
	for work := []member{f.member(descent{to: id}, "")}; len(work) > 0; work = work[1:] {
		if m := work[0]; !seen[m.id] {
			seen[m.id] = true
			work = append(work, f.settle(m)...)
		}
	}
	if len(f.fates) == 1 && f.fates[0].Copies == 1 {
		return nil
	}
	return f.fates
}

type family struct {
	*Trace
	from      map[ir.ID][]descent
	output    map[ir.ID]string // the function of each instruction that is left at the end
	functions map[string]bool  // those that have a body then
	fates     []Fate
}

type member struct {
	id       ir.ID
	function string
}

func newFamily(t *Trace) *family {
	f := &family{Trace: t, from: map[ir.ID][]descent{}, output: map[ir.ID]string{}, functions: map[string]bool{}}
	for _, d := range t.descents {
		f.from[d.from] = append(f.from[d.from], d)
	}
	for global := range t.byGlobal {
		l := t.listingAt(global, t.Now())
		name := l.name()
		for _, e := range l.entries() {
			if e.isInstruction() {
				f.output[e.instruction()], f.functions[name] = name, true
			}
		}
	}
	return f
}

// member places the instruction that a descent leads to from one in the function source.
func (f *family) member(d descent, source string) member {
	if born := f.birth(d.to); born != 0 {
		return member{d.to, f.revisions[born-1].after.name()}
	}
	// It lived only within a pass, so it was never listed.
	var changed []string
	for _, r := range f.revisions[d.batch:] {
		if r.batch != d.batch {
			break
		}
		if slices.ContainsFunc(f.from[d.to], func(next descent) bool { return next.within == r.global }) {
			return member{d.to, r.after.name()}
		}
		if len(r.after) > 1 {
			changed = append(changed, r.after.name())
		}
	}
	if len(changed) == 0 || slices.Contains(changed, source) {
		return member{d.to, source}
	}
	return member{d.to, changed[0]}
}

// settle notes the fate of one instruction, unless others stand for it, and gives those that descend from it.
func (f *family) settle(m member) (next []member) {
	var replacement descent
	for _, d := range f.from[m.id] {
		if d.isCopy {
			next = append(next, f.member(d, m.function))
		} else {
			replacement = d
		}
	}
	heirsBirth := f.birth(replacement.to)
	hasNewHeir := replacement.to != 0 && (heirsBirth == 0 || heirsBirth > replacement.batch)
	isCopiedInPlace := slices.ContainsFunc(next, func(other member) bool { return other.function == m.function })
	wentWithItsFunction := len(next) > 0 && !f.functions[m.function]
	switch function, isKept := f.output[m.id]; {
	case isKept:
		f.note("kept", member{m.id, function})
	case hasNewHeir:
		next = append(next, f.member(replacement, m.function))
	case isCopiedInPlace, wentWithItsFunction:
	case replacement.to != 0:
		f.note("replaced", m)
	default:
		f.note("deleted", m)
	}
	return next
}

func (f *family) note(kind string, m member) {
	i := slices.IndexFunc(f.fates, func(fate Fate) bool { return fate.Kind == kind && fate.Function == m.function })
	if i < 0 {
		i, f.fates = len(f.fates), append(f.fates, Fate{Kind: kind, Function: m.function})
	}
	fate := &f.fates[i]
	fate.Copies++
	if fate.Example == 0 && f.birth(m.id) != 0 {
		fate.Example = m.id
	}
}
