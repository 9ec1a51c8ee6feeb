// Package repair reads IR as people paste it, and pipelines as they type them.
//
// Text that parses is never touched. Other text is taken as lines, each of which remembers where it
// came from. The steps first peel off what is not IR, then supply what a fragment lacks. Each says
// what it did, and a fault that remains is placed in the text that was given.
package repair

import (
	"errors"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
)

// Result is a module, with the text that it was parsed from. Positions in the module refer to that text.
type Result struct {
	Module  *ir.Module // parsed, and not yet verified
	Text    string
	Repairs []string // a sentence for each kind of repair; none if Text is what was given

	repaired *document
}

// Module is [parse.Module] for pasted text. An error is a *[diag.Error] with offsets into text.
func Module(name, text string, opts parse.Options) (*Result, error) {
	m, strictErr := parse.Module(name, text, opts)
	if strictErr == nil {
		return &Result{Module: m, Text: text}, nil
	}
	if isBitcode(text) {
		return nil, bitcodeFault()
	}

	if fault, ok := errors.AsType[*diag.Error](strictErr); ok && fault.Note == parse.GrowthNote {
		return nil, fault
	}
	if len(text) > longText {
		if strings.Count(text, "\n") > mostLines {
			return nil, strictErr
		}
		if err := lastingFault(name, text, opts); err != nil {
			return nil, err
		}
	}

	d := newDocument(text)
	d.peel()
	foreign := d.foreignLanguage()
	if !d.keepIR() {
		if foreign != nil {
			return nil, foreign
		}
		return nil, strictErr
	}
	d.complete()

	r := &Result{Text: d.String(), Repairs: d.repairs, repaired: d}
	var err error
	if r.Module, err = parse.Module(name, r.Text, opts); err == nil {
		return r, nil
	}
	if foreign != nil {
		return nil, foreign
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		err = d.explain(fault)
	}
	return nil, r.Place(err)
}

// complete brings the IR up to date, and supplies what a fragment lacks.
func (d *document) complete() {
	d.modernize()
	d.backdate()
	d.dropDanglingMetadata()
	wrapped := d.wrapInstructions()
	d.declareComdats()
	d.declareGlobals()
	if wrapped != nil {
		d.returnLastValue(wrapped)
	}
}

// Foreign gives a fault if a text that does not parse is no IR at all, but bitcode or another language.
func Foreign(text string) *diag.Error {
	if isBitcode(text) {
		return bitcodeFault()
	}
	return newDocument(text).foreignLanguage()
}

// Origin turns an offset in Text into the corresponding one in the text that was given.
func (r *Result) Origin(offset int) int {
	if r.repaired == nil {
		return offset
	}
	return r.repaired.origin(offset)
}

// Place moves a fault in Text, such as the verifier's, to the text that was given. Any other error is
// returned as it is.
func (r *Result) Place(err error) error {
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok {
		return err
	}
	moved := *fault
	moved.Start = r.Origin(fault.Start)
	moved.End = moved.Start
	if fault.End > fault.Start {
		moved.End = max(moved.Start, r.Origin(fault.End-1)+1)
	}
	return &moved
}
