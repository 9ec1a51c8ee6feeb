package trace

// The recorder finds what changed from the IR's epochs, and prints only that.

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Recorder writes a module's trace while passes change it.
type Recorder struct {
	Trace *Trace

	module  *ir.Module
	printer *print.Printer // one for the whole run, so that metadata keeps its numbers
	seen    ir.Epoch       // the module's, when it was last recorded
	globals []ir.Global    // as they were then
	batch   Moment         // when the current recording began
	heard   hearing
	source  locating

	numbers []string // by ID, how each unnamed local value was last printed
	records map[*ir.DebugRecord]identity
	hash    maphash.Hash
}

// NewRecorder starts a trace with the module as it is.
func NewRecorder(m *ir.Module) *Recorder {
	r := &Recorder{
		Trace:   &Trace{byGlobal: map[ir.ID][]Moment{}, heirs: map[ir.ID]ir.ID{}},
		module:  m,
		printer: print.New(m),
		seen:    m.Epoch(),
		globals: m.Globals(),
		records: map[*ir.DebugRecord]identity{},
	}
	for _, g := range r.globals {
		r.list(g)
	}
	m.Basic(ir.LabelType).Context().SetObserver(&r.heard)
	return r
}

// Stop ends the recording. The trace stays as it is.
func (r *Recorder) Stop() { r.module.Basic(ir.LabelType).Context().SetObserver(nil) }

// Record brings the trace up to date. If only one function's body can have changed, naming that
// function saves looking at the epochs of the others.
func (r *Recorder) Record(only *ir.Function) {
	r.batch = r.Trace.Now()
	known := len(r.Trace.descents)
	r.inheritLines()
	r.recordDescents()
	switch {
	case r.module.Epoch() == r.seen:
	case r.module.GlobalsEpoch() > r.seen:
		r.recordGlobals()
	case only != nil:
		r.listIfChanged(only)
	default:
		for _, f := range r.module.Functions() {
			r.listIfChanged(f)
		}
	}
	r.settleLines()
	r.seen = r.module.Epoch()
	if r.Trace.Now() == r.batch {
		r.Trace.descents = r.Trace.descents[:known] // the pass tried something, and took it back
	}
}

func (r *Recorder) recordGlobals() {
	for _, g := range r.globals {
		if g.Module() == nil {
			r.Trace.revise(g.ID(), nil, r.batch)
		}
	}
	r.globals = r.module.Globals()
	for _, g := range r.globals {
		r.listIfChanged(g)
	}
}

func (r *Recorder) listIfChanged(g ir.Global) {
	if g.Epoch() > r.seen {
		r.list(g)
	}
}

// Name spells a value as the trace last did. In the middle of a pass that is what a reader can look
// up, and the printer would number the function anew for each name.
func (r *Recorder) Name(v ir.Value) string {
	switch {
	case !isNumbered(v):
		return r.printer.Ref(v)
	case int(v.ID()) < len(r.numbers) && r.numbers[v.ID()] != "":
		return r.numbers[v.ID()]
	}
	if in, ok := v.(*ir.Instr); ok {
		if in.Type().IsVoid() {
			return "the " + in.Op().String()
		}
		return "a new " + in.Op().String()
	}
	if _, ok := v.(*ir.Block); ok {
		return "a new block"
	}
	return "a new argument"
}

// TypeName spells a type.
func (r *Recorder) TypeName(t *ir.Type) string { return r.printer.Type(t) }

func isNumbered(v ir.Value) bool {
	switch v.(type) {
	case *ir.Instr, *ir.Block, *ir.Arg:
		return v.Name() == ""
	}
	return false
}

func (r *Recorder) noteNumber(v ir.Value) {
	if v.Name() != "" {
		return
	}
	if missing := int(v.ID()) + 1 - len(r.numbers); missing > 0 {
		r.numbers = append(r.numbers, make([]string, missing)...)
	}
	r.numbers[v.ID()] = r.printer.Ref(v)
}

func (r *Recorder) list(g ir.Global) {
	older := r.Trace.listingAt(g.ID(), r.Trace.Now())
	text := r.printer.Global(g)
	l := newLister(text, r.printer.Lines(), older)

	header := l.takeOwned(g.ID())
	l.add(entry{identity(g.ID()), maphash.String(r.hash.Seed(), header), frame, header})
	l.endBlock()
	if f, ok := g.(*ir.Function); ok && !f.IsDeclaration() {
		for _, arg := range f.Args() {
			r.noteNumber(arg)
		}
		for b := range f.Blocks() {
			r.listBlock(l, b)
		}
		l.add(entry{closingBrace, 0, frame, l.rest})
		l.endBlock()
	}
	if !slices.Equal(l.listing, older) {
		r.Trace.revise(g.ID(), l.listing, r.batch)
		r.Trace.bytes += l.bytes + cap(l.listing)*pointerBytes
	}
}

func (r *Recorder) listBlock(l *lister, b *ir.Block) {
	r.noteNumber(b)
	if b.Epoch() <= r.seen && l.reuse(identity(b.ID())) {
		return
	}
	// The "; preds" comment follows from the branches, so it is no part of a label's content.
	l.add(entry{identity(b.ID()), maphash.String(r.hash.Seed(), b.Name()), frame, l.takeOwned(b.ID())})
	for in := range b.Instrs() {
		for _, record := range in.Records() {
			l.add(r.recordEntry(record, l.take(1)))
		}
		l.add(r.instrEntry(in, l.takeOwned(in.ID())))
	}
	l.endBlock()
}

func (r *Recorder) instrEntry(in *ir.Instr, text string) entry {
	r.noteBirth(in)
	if !in.Type().IsVoid() {
		r.noteNumber(in)
	}
	r.hashWithoutNumbers(text)
	for _, operand := range in.Operands() {
		r.hashIfNumbered(operand)
	}
	if in.Op() == ir.Phi {
		for _, from := range in.IncomingBlocks() {
			r.hashIfNumbered(from)
		}
	}
	e := entry{identity(in.ID()), r.hash.Sum64(), instruction, text}
	if in.IsTerminator() {
		e.kind = terminator
	}
	return e
}

func (r *Recorder) recordEntry(record *ir.DebugRecord, text string) entry {
	id, known := r.records[record]
	if !known {
		id = firstRecord + identity(len(r.records))
		r.records[record] = id
	}
	r.hashWithoutNumbers(text)
	for _, v := range record.Spec().Values {
		r.hashIfNumbered(v)
	}
	return entry{id, r.hash.Sum64(), debugRecord, text}
}

// hashWithoutNumbers starts a hash of text in which %7 reads as %. The identities of the numbered
// values are hashed in place of their numbers.
func (r *Recorder) hashWithoutNumbers(text string) {
	r.hash.Reset()
	for piece := range strings.SplitAfterSeq(text, "%") {
		r.hash.WriteString(strings.TrimLeftFunc(piece, func(c rune) bool { return '0' <= c && c <= '9' }))
	}
}

func (r *Recorder) hashIfNumbered(v ir.Value) {
	if isNumbered(v) {
		maphash.WriteComparable(&r.hash, r.Trace.lineOf(v.ID()))
	}
}
