package repair

// Pipelines with spaces, quotes or HTML entities in them.

import (
	"errors"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
)

// Passes is a pipeline string that was found in some text.
type Passes struct {
	Text    string
	Notices []string // a sentence for anything that was ignored and might have mattered

	Coroutines bool // -enable-coroutines was given, and Text has a level for it to change
}

// Table gives the table that Text is to be parsed with.
func (p Passes) Table(table pipeline.Table) pipeline.Table {
	if p.Coroutines {
		return table.EnableCoroutines()
	}
	return table
}

// String gives the shortest text that [Pipeline] reads as the same passes.
func (p Passes) String() string {
	if p.Coroutines {
		return "-passes='" + p.Text + "' -enable-coroutines"
	}
	return p.Text
}

// Pipeline takes a pipeline as it was typed, or a command that holds one. A valid string is left as it is.
func Pipeline(table pipeline.Table, typed string) Passes {
	if _, err := table.Parse(typed); err == nil {
		return Passes{Text: typed}
	}
	if found, ok := FindPipeline(table, typed); ok {
		return found
	}
	text := plainCharacters(typed)
	if words := shellWords(strings.ReplaceAll(text, "`", " ")); len(words) > 0 && (isFlag(words[0]) || isOpt(words[0])) {
		return readFlags(table, words)
	}
	return Passes{Text: tidy(strings.TrimPrefix(strings.TrimSpace(text), "passes="))}
}

// Place moves a fault in Text to the same words in what was typed.
func (p Passes) Place(typed string, err error) error {
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok || typed == p.Text {
		return err
	}
	// Repair mostly deletes, so the words are found by matching Text against what was typed, in order.
	at := max(strings.Index(typed, p.Text[:strings.IndexAny(p.Text+",", ",(<")]), 0)
	moved := *fault
	moved.Start, moved.End = at, at
	for i := range min(max(fault.End, fault.Start+1), len(p.Text)) {
		if p.Text[i] == ',' && i != fault.Start {
			continue // it may have been a space
		}
		skipped := strings.IndexByte(typed[at:], p.Text[i])
		if skipped >= 0 {
			at += skipped + 1
		}
		if i <= fault.Start {
			moved.Start = max(at-1, 0)
		}
	}
	moved.End = max(at, moved.Start)
	return &moved
}

var entities = strings.NewReplacer(
	"&amp;lt;", "<", "&amp;gt;", ">", "&lt;", "<", "&gt;", ">", "&#60;", "<", "&#62;", ">", `\<`, "<", `\>`, ">",
	"&quot;", `"`, "&#34;", `"`, "&apos;", "'", "&#39;", "'", "&#x27;", "'", "&nbsp;", " ",
	"‘", "'", "’", "'", "‚", "'", "´", "'", "–", "-", "—", "-", "−", "-", "‑", "-", "\\\r\n", " ", "\\\n", " ",
)

// plainCharacters undoes what HTML and word processors do, and joins continued lines.
func plainCharacters(text string) string {
	return strings.Map(func(r rune) rune { return plainSpace(straightQuote(r)) }, entities.Replace(text))
}

// tidy removes quotes and spaces. A space between two passes becomes a comma, and one between two
// parameters a semicolon.
func tidy(text string) string {
	var out []byte
	depth := 0 // of <…>
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`", r) }) {
		if len(out) > 0 && !strings.ContainsAny(string(out[len(out)-1]), ",;(<=") && !strings.ContainsAny(word[:1], ",;()<>=") {
			if depth > 0 {
				out = append(out, ';')
			} else {
				out = append(out, ',')
			}
		}
		depth += strings.Count(word, "<") - strings.Count(word, ">")
		out = append(out, word...)
	}
	return string(out)
}
