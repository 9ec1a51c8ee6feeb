package trace

// From a line of text back to what it shows.

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/words"
)

// Line says what a line of text shows. An ID is 0 if the line is no part of such a thing.
type Line struct {
	Global, Instr ir.ID
	Old           bool // it shows the earlier moment of a diff
}

// Lines explains each line of a text that holds functions as they were at a moment, whoever printed it.
func (t *Trace) Lines(text string, at Moment) []Line {
	functions := map[string]ir.ID{}
	for global := range t.byGlobal {
		if l := t.listingAt(global, at); len(l) > 1 {
			functions[l.name()] = global
		}
	}
	var all, body []Line
	for line := range strings.Lines(text) {
		var about Line
		if len(body) > 0 {
			about, body = body[0], body[1:]
		} else if strings.HasPrefix(line, "define ") {
			about.Global = functions[words.FirstGlobal(line)]
			body = t.listingAt(about.Global, at).bodyLines(about.Global)
		}
		all = append(all, about)
	}
	return all
}

func (l listing) bodyLines(global ir.ID) (lines []Line) {
	for _, e := range l[min(1, len(l)):].entries() {
		for range strings.Count(e.text, "\n") {
			lines = append(lines, Line{Global: global, Instr: e.instruction()})
		}
	}
	return lines
}

// GlobalName spells a global as it was at a moment, or gives "" if it did not exist.
func (t *Trace) GlobalName(global ir.ID, at Moment) string { return t.listingAt(global, at).name() }

// Ordinal counts the instructions that came before one in its function at a moment.
func (t *Trace) Ordinal(line Line, at Moment) (count int) {
	for _, e := range t.listingAt(line.Global, at).entries() {
		if e.instruction() == line.Instr {
			break
		}
		if e.isInstruction() {
			count++
		}
	}
	return count
}

func (l listing) name() string {
	if l == nil {
		return ""
	}
	header := strings.TrimSuffix(l[0].text, "\n")
	return words.FirstGlobal(header[strings.LastIndexByte(header, '\n')+1:])
}

// name spells the block or the result that an entry defines, or gives "".
func (e *entry) name() string {
	first, rest := words.Cut(e.body())
	switch {
	case e.isInstruction() && strings.HasPrefix(rest, " = "):
		return first
	case e.kind == frame && strings.HasPrefix(rest, ":"):
		return "%" + first
	}
	return ""
}
