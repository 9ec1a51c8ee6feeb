package trace

// The line of source that each instruction comes from. It is settled when the instruction is first listed, and
// stays: a debugger must not step to a hoisted instruction's line, so passes drop it, but a reader wants to know.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
)

// locating is what a recorder needs to settle lines. Without lineOf it settles none.
type locating struct {
	lineOf  func(ir.Value) int
	newborn []*ir.Instr // listed for the first time in the current recording
}

// LinkSource makes the trace keep lines of source. lineOf gives the one that a value itself names, or 0.
// Call it before the first pass.
func (r *Recorder) LinkSource(lineOf func(ir.Value) int) {
	r.source.lineOf, r.Trace.sourceLines = lineOf, map[ir.ID]int{}
	for _, f := range r.module.Functions() {
		for in := range f.Instrs() {
			r.Trace.sourceLines[in.ID()] = lineOf(in)
		}
	}
}

// SourceLine gives the line of a remark's subject, or 0.
func (r *Recorder) SourceLine(v ir.Value) int {
	if r.source.lineOf == nil || v == nil {
		return 0
	}
	if b, ok := v.(*ir.Block); ok {
		return r.lineOfBlock(b)
	}
	if line := r.Trace.sourceLines[v.ID()]; line != 0 {
		return line
	}
	return r.source.lineOf(v)
}

// lineOfBlock is the line of a loop's back edge, which is that of its "for" or "while", or else the block's first.
func (r *Recorder) lineOfBlock(b *ir.Block) int {
	for branch := range b.Users() {
		if line := r.SourceLine(branch); line != 0 && branch.Metadata(ir.MDLoop) != nil {
			return line
		}
	}
	for in := range b.Instrs() {
		if line := r.SourceLine(in); line != 0 && in.Op() != ir.Phi {
			return line
		}
	}
	return 0
}

// inheritLines gives a copy the line of its original, and a new instruction that names no line that of the one
// that it replaced.
func (r *Recorder) inheritLines() {
	if r.source.lineOf == nil {
		return
	}
	for _, h := range r.heard {
		heir, ok := h.to.(*ir.Instr)
		if !ok || r.Trace.birth(heir.ID()) != 0 {
			continue
		}
		if line := r.SourceLine(h.from); line != 0 && (h.isCopy || r.SourceLine(heir) == 0) {
			r.Trace.sourceLines[heir.ID()] = line
		}
	}
}

func (r *Recorder) noteNewborn(in *ir.Instr) {
	if r.source.lineOf != nil {
		r.source.newborn = append(r.source.newborn, in)
	}
}

// settleLines places the new instructions. One that has no line yet joins what it is computed for.
func (r *Recorder) settleLines() {
	for _, in := range slices.Backward(r.source.newborn) { // users first
		line := r.SourceLine(in)
		if line == 0 && !in.IsTerminator() {
			line = r.lineOfNeighbours(in)
		}
		r.Trace.sourceLines[in.ID()] = line
	}
	r.source.newborn = nil
}

// lineOfNeighbours is the line of a user, or else of an operand. A phi only passes its operands on, so they come first.
func (r *Recorder) lineOfNeighbours(in *ir.Instr) int {
	var operands []*ir.Instr
	for _, operand := range in.Operands() {
		if operand, ok := operand.(*ir.Instr); ok {
			operands = append(operands, operand)
		}
	}
	first, second := slices.Collect(in.Users()), operands
	if in.Op() == ir.Phi {
		first, second = second, first
	}
	for _, neighbour := range append(first, second...) {
		if line := r.SourceLine(neighbour); line != 0 {
			return line
		}
	}
	return 0
}

// HasSourceLines reports whether the trace keeps lines of source.
func (t *Trace) HasSourceLines() bool { return t.sourceLines != nil }

// SourceLine is the line of an instruction, counted from 1, or 0 if it has none.
func (t *Trace) SourceLine(id ir.ID) int { return t.sourceLines[id] }

// SourceLinesIn gives the line of each instruction of a function, such as "@f", in their order at a moment.
func (t *Trace) SourceLinesIn(function string, at Moment) (lines []int) {
	for global := range t.byGlobal {
		if l := t.listingAt(global, at); len(l) > 1 && l.name() == function {
			for _, e := range l.entries() {
				if e.isInstruction() {
					lines = append(lines, t.sourceLines[e.instruction()])
				}
			}
		}
	}
	return lines
}

// Listed is an instruction as it stood at some moment.
type Listed struct {
	ID             ir.ID
	Function, Text string
}

// Instructions lists all that there were at a moment, function by function.
func (t *Trace) Instructions(at Moment) (all []Listed) {
	for _, r := range t.between(0, at) {
		function := r.after.name()
		for _, e := range r.after.entries() {
			if e.isInstruction() {
				all = append(all, Listed{e.instruction(), function, e.text})
			}
		}
	}
	return all
}

// TallyOnSourceLine is Tally for the instructions of one line. It also names the functions in which they changed.
func (t *Trace) TallyOnSourceLine(line int, from, to Moment) (tally Tally, functions []string) {
	isOnLine := func(e *entry) bool { return e.isInstruction() && t.sourceLines[e.instruction()] == line }
	for _, r := range t.between(from, to) {
		if sum := tally.plus(r, isOnLine); sum != tally {
			tally, functions = sum, append(functions, cmp.Or(r.after.name(), r.before.name()))
		}
	}
	return tally, functions
}
