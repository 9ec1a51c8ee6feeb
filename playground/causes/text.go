package causes

// Fixes are made to the user's text, and not to a module that is then printed, so that all else stays as it was typed.

import (
	"strings"

	"github.com/optplay/optplay/playground/words"
)

const attributesComment = "; Function Attrs:"

// withoutAttribute takes a keyword out of each line that does not also have the keyword unless.
func withoutAttribute(text, keyword, unless string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		at := findKeyword(line, keyword)
		if at < 0 || unless != "" && findKeyword(line, unless) >= 0 {
			out.WriteString(line)
			continue
		}
		for ; at >= 0; at = findKeyword(line, keyword) {
			line = strings.TrimSuffix(line[:at], " ") + line[at+len(keyword):]
		}
		// An empty group is an error, while a mention of a group that is gone is not.
		packed := strings.Join(strings.Fields(line), "")
		isEmptyGroup := strings.HasPrefix(packed, "attributes#") && strings.Contains(packed, "={}")
		if !isEmptyGroup && strings.TrimSpace(line) != attributesComment {
			out.WriteString(line)
		}
	}
	return out.String()
}

// findKeyword gives the offset of a word that is no name, label or string, or -1. Of comments it reads only the one
// that repeats a function's attributes, which would otherwise be left untrue.
func findKeyword(line, keyword string) int {
	code := strings.TrimPrefix(line, attributesComment)
	for word := range words.All(code) {
		if word.Text == ";" {
			break
		}
		isLabel := strings.HasPrefix(code[word.To():], ":")
		if word.Text == keyword && !isLabel {
			return len(line) - len(code) + word.From
		}
	}
	return -1
}

// withTriple names a target before the module's first definition, in place of any empty triple.
func withTriple(text, triple string) string {
	const start = `target triple = "`
	if strings.Contains(text, start+`"`) {
		return strings.Replace(text, start+`"`, start+triple+`"`, 1)
	}
	at, next := 0, 0
	for line := range strings.Lines(text) {
		next += len(line)
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, ";") {
			continue // it may be about the definition below it
		}
		if trimmed != "" && !strings.HasPrefix(trimmed, "source_filename") && !strings.HasPrefix(trimmed, "target ") && !strings.HasPrefix(trimmed, "```") {
			break
		}
		at = next
	}
	return text[:at] + start + triple + "\"\n\n" + text[at:]
}
