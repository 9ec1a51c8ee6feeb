package alias

// This file lets the rules say why they answer as they do. While nobody asks, each costs a test of one pointer.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// Explain gives, as sentences, the reasons for the answers to the questions that ask puts to the analysis.
func (a *Analysis) Explain(name func(ir.Value) string, ask func()) []string {
	s := &story{name: name, reasons: [][]string{nil}}
	a.story = s
	a.forget() // a remembered answer has no reason
	defer func() {
		a.story = nil
		a.forget()
	}()
	ask()
	return s.told
}

// reason is an index in story.reasons. Zero is none.
type reason int32

type story struct {
	name    func(ir.Value) string
	reasons [][]string // of every answer, also to the questions that led nowhere
	told    []string   // of the answers that were given
}

func (s *story) add(sentences []string) reason {
	s.reasons = append(s.reasons, sentences)
	return reason(len(s.reasons) - 1)
}

// joined is two lists of sentences, with none said twice.
func joined(first, second []string) []string {
	all := slices.Clone(first)
	for _, sentence := range second {
		if !slices.Contains(all, sentence) {
			all = append(all, sentence)
		}
	}
	return all
}

// sentence fills in a format. Each %v is the name of the next value, and each %o also says what sort of object that is.
func (s *story) sentence(format string, values []ir.Value) string {
	parts := strings.Split(format, "%")
	for i, part := range parts[1:] {
		text := s.name(values[i])
		if part[0] == 'o' {
			text = sortOf(values[i]) + " " + text
		}
		parts[i+1] = text + part[1:]
	}
	return strings.Join(parts, "")
}

func sortOf(object ir.Value) string {
	switch object := object.(type) {
	case ir.Global:
		return "the global"
	case *ir.Arg:
		if object.Attrs().Has(ir.AttrByVal) {
			return "the byval argument"
		} else if IsLocal(object) {
			return "the noalias argument"
		}
		return "the argument"
	case *ir.Instr:
		switch {
		case object.Op() == ir.Alloca:
			return "the stack slot"
		case object.Op() == ir.Load:
			return "the loaded pointer"
		case IsNoAliasCall(object):
			return "the new allocation"
		case object.IsCall():
			return "the returned pointer"
		}
	}
	return "the pointer"
}

// because gives an answer a reason, ahead of those that it has.
func (a *Analysis) because(r relation, format string, values ...ir.Value) relation {
	if s := a.story; s != nil {
		r.why = s.add(joined([]string{s.sentence(format, values)}, s.reasons[r.why]))
	}
	return r
}

// both is the reason for an answer that rests on two others.
func (a *Analysis) both(first, second reason) reason {
	if s := a.story; s != nil {
		return s.add(joined(s.reasons[first], s.reasons[second]))
	}
	return 0
}

// tell passes on the reason for an answer that is final.
func (a *Analysis) tell(r relation) relation {
	if s := a.story; s != nil {
		s.told = joined(s.told, s.reasons[r.why])
	}
	return r
}

// note tells a step that is no relation of two pointers.
func (a *Analysis) note(format string, values ...ir.Value) {
	a.tell(a.because(unknown, format, values...))
}

// becauseOfDistance explains how an access relates to one that starts some bytes later.
func (a *Analysis) becauseOfDistance(r relation, base ir.Value, first Size, distance int64) relation {
	if a.story == nil {
		return r
	}
	length := "has no fixed length"
	if bytes, bounded := first.Bound(); bounded {
		length = "spans " + bytesText(bytes)
	}
	return a.because(r, "Both are offsets from %v. They start "+bytesText(distance)+" apart, and the lower one "+length+".", base)
}

func bytesText(n int64) string {
	if n == 1 {
		return "1 byte"
	}
	return strconv.FormatInt(n, 10) + " bytes"
}

// becauseOfIndices explains an answer about two addresses whose difference has variable terms.
func (a *Analysis) becauseOfIndices(r relation, d *address, conclusion string) relation {
	if a.story == nil {
		return r
	}
	values := []ir.Value{d.base}
	for _, t := range d.terms {
		if !slices.Contains(values[1:], t.value) {
			values = append(values, t.value)
		}
	}
	indices := strings.Repeat(" and %v", len(values)-1)[len(" and "):]
	return a.because(r, "Both are offsets from %v, at a distance that depends on "+indices+". "+conclusion, values...)
}

// becauseNothingParts explains why pointers into two objects may alias, when no rule has told those apart.
func (a *Analysis) becauseNothingParts(x, y ir.Value) relation {
	if a.story == nil {
		return unknown
	}
	if IsIdentified(y) {
		x, y = y, x
	}
	switch {
	case x == y:
		return a.because(unknown, "Both point into %o, at places that are not known.", x)
	case !IsIdentified(x):
		return a.because(unknown, "Nothing says that %o and %o lead to different objects.", x, y)
	case comesFromOutside(y):
		a.noteEscape(x)
	}
	return a.because(unknown, "Nothing says that %o does not point into %o.", y, x)
}

// noteEscape names a place where the address of a local object gets out.
func (a *Analysis) noteEscape(object ir.Value) {
	if a.story == nil || !IsLocal(object) {
		return
	}
	WalkUses(object, func(u *ir.Use, captured ir.Capture) bool {
		escapes := captured&ir.CapturesProvenance != 0 && u.Instr() != nil && u.Instr().Op() != ir.Ret
		if escapes {
			a.note("The address of %v escapes at %v.", object, u.Instr())
		}
		return !escapes
	})
}

// noteTypes says what type-based alias analysis made of two tags.
func (a *Analysis) noteTypes(x, y *ir.MDNode, mayAlias bool) {
	if a.story == nil || x == nil || y == nil {
		return
	}
	conclusion := "which a program may not keep in the same bytes."
	if mayAlias {
		conclusion = "which may share bytes."
	}
	a.story.told = joined(a.story.told, []string{"Their !tbaa tags say " + tagText(x) + " and " + tagText(y) + ", " + conclusion})
}

func tagText(tag *ir.MDNode) string {
	t, ok := readTag(tag)
	if !ok {
		return "nothing"
	}
	name := func(node *ir.MDNode) string {
		text, _ := node.Operand(0).(ir.MDString)
		return strconv.Quote(string(text))
	}
	if t.base == t.access {
		return name(t.access)
	}
	return name(t.access) + " at byte " + strconv.FormatUint(t.offset, 10) + " of " + name(t.base)
}
