package engine

// The result that an embed carries in its markup, so that a reader gets it without the engine.
// web/embed/record.ts reads it.

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
)

// Seal is a checksum of all that decides an embed's result: its attributes and its IR. A record that bears another
// is not shown. Blank lines and indentation do not count, as they only lay out the markup.
func Seal(passes, step, view, ir string) string {
	sum := crc32.NewIEEE()
	for _, text := range []string{passes, step, view, ir} {
		for line := range strings.Lines(text) {
			if line = strings.Trim(line, " \t\r\n"); line != "" {
				io.WriteString(sum, line+"\n")
			}
		}
		io.WriteString(sum, "\n")
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// recordedModes has the views of an embed that a text can stand for.
var recordedModes = map[string]Mode{"": UnitMode, "output": UnitMode, "module": ModuleMode, "diff": DiffMode}

// Record gives the text that an embed shows when it starts on a step and a view. Each line of a diff starts with its
// mark. It is empty if there is no text, or if the reader needs to be told more.
func (r *Result) Record(ctx context.Context, step int, view string, options Options) (string, error) {
	mode, isText := recordedModes[view]
	hasMoreToTell := r.Failure != "" || r.Printed != "" || len(r.Warnings) > 0
	if !isText || hasMoreToTell {
		return "", nil
	}
	if step == 0 && mode != DiffMode {
		return withoutHeader(r.output), nil
	}
	shown, err := r.Show(ctx, step, mode, options)
	if shown.Marks == "" {
		return withoutHeader(shown.Text), err
	}
	lines := strings.Split(shown.Text, "\n")[:len(shown.Marks)]
	for i, line := range lines {
		lines[i] = strings.TrimRight(shown.Marks[i:i+1]+line, " ")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n"), err
}

// withoutHeader drops the lines that name the input file, as an embed does.
func withoutHeader(module string) string {
	if strings.HasPrefix(module, "; ModuleID = ") {
		_, module, _ = strings.Cut(module, "\n")
	}
	return strings.Trim(strings.TrimPrefix(module, `source_filename = "<stdin>"`+"\n"), "\n")
}
