package compare

// A module's text, by the value that each line belongs to. Metadata and attribute groups are numbered in the order
// of their use, so a number is replaced by a hash of what it stands for.

import (
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/words"
)

type printed struct {
	lines []string // by ID: an instruction with its debug records, a label, or a global without any body
	rest  []string // the lines that belong to no value
}

func printOf(m *ir.Module) *printed {
	printer := print.New(m)
	text, owners := printer.Module(), printer.Lines()
	bound := ir.ID(0)
	for _, g := range m.Globals() {
		if f, isFunction := g.(*ir.Function); isFunction && !f.IsDeclaration() {
			bound = max(bound, f.Entry().ID()) // it may have no line
		}
	}
	for _, owner := range owners {
		bound = max(bound, owner)
	}
	p := &printed{lines: make([]string, bound+1)}
	// A value's lines follow each other, so they are one slice of the text.
	start, end, i := 0, 0, 0
	for line := range strings.Lines(text) {
		owner := owners[i]
		if i++; owner == 0 || p.lines[owner] == "" {
			start = end
		}
		switch end += len(line); {
		case line == "\n" || line == "}\n":
		case owner == 0:
			p.rest = append(p.rest, line)
		default:
			p.lines[owner] = text[start:end]
		}
	}
	return p
}

// hashDepth is how far into metadata, which has cycles, the hash of a node looks. A difference further in
// still shows, at the node that has it.
const hashDepth = 4

// spellOutNumbers replaces each "!7" and "#2" by a hash of its definition.
func (p *printed) spellOutNumbers() {
	var hashes map[string]string
	for range hashDepth {
		deeper := make(map[string]string, len(hashes))
		for _, line := range p.rest {
			if number, definition, found := strings.Cut(strings.TrimPrefix(line, "attributes "), " = "); found && isNumber(number) {
				hash := fnv.New64a()
				hash.Write([]byte(replaceNumbers(definition, hashes)))
				deeper[number] = strconv.FormatUint(hash.Sum64(), 10)
			}
		}
		hashes = deeper
	}
	for _, texts := range [][]string{p.lines, p.rest} {
		for i, text := range texts {
			texts[i] = replaceNumbers(text, hashes)
		}
	}
}

// isNumber reports whether a word is one such as "!7" or "#2".
func isNumber(word string) bool {
	return len(word) > 1 && (word[0] == '!' || word[0] == '#') && strings.Trim(word[1:], "0123456789") == ""
}

func replaceNumbers(text string, hashes map[string]string) string {
	var out strings.Builder
	done := 0
	for word := range words.All(text) {
		if isNumber(word.Text) {
			out.WriteString(text[done : word.From+1])
			out.WriteString(hashes[word.Text])
			done = word.To()
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
