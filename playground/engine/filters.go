package engine

// Display filters. They only say what could be hidden: the text itself is never changed, so what is copied is whole.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/words"
)

// Filters choose what to hide of printed IR.
type Filters struct {
	Debug      bool `json:"debug"`      // debug records, locations and nodes
	Attributes bool `json:"attributes"` // of functions, parameters and calls, and their groups
	Metadata   bool `json:"metadata"`   // all other attachments and nodes
}

// Find gives the parts to hide, in order. One that starts at column 0 is a whole line. It reads a line at a
// time, so the text may be a diff.
func (f Filters) Find(text string) []Span {
	spans := []Span{}
	for number, line := range strings.Split(text, "\n") {
		all := words.Split(line)
		if len(all) == 0 {
			continue
		}
		if f.hidesLine(line, all[0].Text) {
			spans = append(spans, Span{Line: number, To: len(line)})
			continue
		}
		hasAttributes := f.Attributes && slices.ContainsFunc(all, func(w words.Word) bool { return slices.Contains(attributeBearers, w.Text) })
		for i := 1; i < len(all) && all[i].Text != ";"; i++ {
			if length := f.hiddenWords(all[i:], hasAttributes); length > 0 {
				spans = append(spans, Span{Line: number, From: all[i-1].To(), To: all[i+length-1].To()})
				i += length - 1
			}
		}
	}
	return spans
}

var attributeBearers = []string{"define", "declare", "call", "invoke", "callbr"}

func (f Filters) hidesLine(line, first string) bool {
	switch {
	case strings.HasPrefix(first, "#dbg_"):
		return f.Debug
	case first[0] == '!':
		_, node, _ := strings.Cut(line, " = ")
		if first == "!llvm.dbg.cu" || strings.HasPrefix(strings.TrimPrefix(node, "distinct "), "!DI") {
			return f.Debug
		}
		return f.Metadata
	}
	return f.Attributes && (first == "attributes" && strings.HasPrefix(line, "attributes #") || strings.HasPrefix(line, "; Function Attrs:"))
}

// hiddenWords counts how many of the first words make one thing to hide.
func (f Filters) hiddenWords(all []words.Word, hasAttributes bool) int {
	text := func(i int) string {
		if i < len(all) {
			return all[i].Text
		}
		return ""
	}
	kind := 0
	if text(0) == "," {
		kind = 1
	}
	if name := text(kind); len(name) > 1 && name[0] == '!' && isNumbered(text(kind+1), '!') {
		if isDebug := name == "!dbg" || name == "!DIAssignID"; isDebug && f.Debug || !isDebug && f.Metadata {
			return kind + 2
		}
	}
	switch {
	case f.Attributes && isNumbered(text(0), '#'):
		return 1
	case !hasAttributes || !attributeNames[text(0)]:
		return 0
	case text(0) == "align":
		return min(2, len(all))
	case text(1) != "(" || all[1].From != all[0].To():
		return 1
	}
	depth := 0
	for i := range all {
		if text(i) == "(" {
			depth++
		} else if text(i) == ")" {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

func isNumbered(word string, sigil byte) bool {
	return len(word) > 1 && word[0] == sigil && '0' <= word[1] && word[1] <= '9'
}

var attributeNames = func() map[string]bool {
	names := map[string]bool{}
	for kind := range ir.AttrString {
		names[kind.String()] = true
	}
	return names
}()
