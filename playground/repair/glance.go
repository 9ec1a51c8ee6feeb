package repair

// Judging a long text by its start, so that a refusal does not wait for all of it to be repaired.

import (
	"errors"
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir/parse"
)

const (
	longText    = 1 << 20   // a shorter one is always repaired in full
	glanceBytes = 64 << 10  // how much of a longer one is tried first
	mostLines   = 2_000_000 // a text with more is not repaired
)

// Advise improves the fault of a text that was read without repairs: it names another language that the text is
// in, or sets the suggestion if repairs are likely to help.
func Advise(name, text string, opts parse.Options, fault *diag.Error, suggestion string) *diag.Error {
	helps := false
	if len(text) <= longText {
		_, err := Module(name, text, opts)
		helps = err == nil
	} else if fault.Start < glanceBytes/2 {
		_, err := Module(name, text[:glanceBytes], opts)
		left, remains := errors.AsType[*diag.Error](err)
		helps = !remains || (left.Start > fault.End && lastingFault(name, text, opts) == nil)
	}
	if helps {
		fault.Suggestion = suggestion
		return fault
	}
	if len(text) > longText {
		if strings.Contains(text, "define ") && !isBitcode(text) {
			return fault
		}
		text = text[:glanceBytes]
	}
	if cause := Foreign(text); cause != nil {
		return cause
	}
	return fault
}

// lastingFault looks near the start of a long text for a fault that repairs leave, and that nothing further on can mend.
func lastingFault(name, text string, opts parse.Options) error {
	d := newDocument(text[:glanceBytes])
	d.peel()
	hasDumps := slices.ContainsFunc(d.lines, func(l *line) bool { return isBanner(l.text) })
	if hasDumps || !d.keepIR() { // a later dump replaces an earlier one
		return nil
	}
	d.complete()
	r := &Result{Text: d.String(), repaired: d}
	_, err := parse.Module(name, r.Text, opts)
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok || r.Origin(fault.End) > glanceBytes/2 {
		return nil
	}
	// A name that is undefined so far is reported only later, and then this stray character is met first.
	line, _, _ := strings.Cut(r.Text[fault.End:], "\n")
	_, err = parse.Module(name, r.Text[:fault.End]+line+"\n?", opts)
	if again, ok := errors.AsType[*diag.Error](err); !ok || again.Start != fault.Start {
		return nil
	}
	return r.Place(d.explain(fault))
}
