// Package diag describes a fault in text that a person wrote: IR, a pipeline or a rule.
package diag

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Error is a fault at a range of bytes in some source text.
type Error struct {
	Start, End int    // byte offsets; End may equal Start
	Message    string // the cause, in lower case, with no full stop
	Note       string // optional: more about the cause
	Suggestion string // optional: text to try in place of the whole source
}

// Error returns the message alone. Render adds the place, the note and the suggestion.
func (e *Error) Error() string { return e.Message }

// Position gives the line and the column, in bytes, of an offset. Both count from 1.
func Position(source string, offset int) (line, column int) {
	before := source[:min(max(offset, 0), len(source))]
	return strings.Count(before, "\n") + 1, len(before) - strings.LastIndexByte(before, '\n')
}

// Render writes the error as a compiler does, with the faulty line and a caret under the fault.
// With an empty file name, the "file:line:col: " prefix is left out.
func (e *Error) Render(file, source string) string {
	var out strings.Builder
	if file != "" {
		line, column := Position(source, e.Start)
		out.WriteString(file + ":" + strconv.Itoa(line) + ":" + strconv.Itoa(column) + ": ")
	}
	out.WriteString("error: " + e.Message + "\n")

	before, fault, after := e.excerpt(source)
	out.WriteString("  " + before + fault + after + "\n  ")
	out.WriteString(strings.Map(blankOut, before))
	out.WriteString("^" + strings.Repeat("~", max(utf8.RuneCountInString(fault)-1, 0)) + "\n")

	if e.Note != "" {
		out.WriteString("  note: " + e.Note + "\n")
	}
	if e.Suggestion != "" {
		out.WriteString("  try: " + e.Suggestion + "\n")
	}
	return out.String()
}

// excerptWidth bounds each part of an excerpt, because one line of IR can be megabytes long.
const excerptWidth = 160

// excerpt splits the faulty line around the fault.
func (e *Error) excerpt(source string) (before, fault, after string) {
	start := min(max(e.Start, 0), len(source))
	before = source[strings.LastIndexByte(source[:start], '\n')+1 : start]
	rest, _, _ := strings.Cut(source[start:], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	length := min(max(e.End-start, 0), len(rest), excerptWidth)
	fault, after = rest[:length], rest[length:]
	if len(before) > excerptWidth {
		before = "..." + before[len(before)-excerptWidth:]
	}
	if len(after) > excerptWidth {
		after = after[:excerptWidth] + "..."
	}
	return printable(before), printable(fault), printable(after)
}

// printable keeps the source from sending control sequences to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' || r >= 0x7f && r < 0xa0 {
			return utf8.RuneError
		}
		return r
	}, text)
}

// blankOut keeps tabs, so that the caret lines up however wide they are.
func blankOut(r rune) rune {
	if r == '\t' {
		return r
	}
	return ' '
}
