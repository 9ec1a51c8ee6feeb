package pipeline

// Completion reads a string only as far as the cursor, since what is being typed does not parse yet.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/pipeline/internal/syntax"
)

// Completions are the words that could stand in some bytes of a pipeline string.
type Completions struct {
	Start, End int // the word around the cursor, which a chosen item replaces
	Items      []Completion
}

// Completion is a pass, a manager or a parameter. Items are not filtered by what has been typed of the word.
type Completion struct {
	Text        string // what to insert; a manager's ends in "(", and a parameter's in "=" if it needs a value
	Kind        string // "module", "cgscc", "function" or "loop" for a pass; else "preset", "manager" or "parameter"
	Summary     string
	Implemented bool // false for a pass that would be skipped, or a parameter that would be ignored
}

const separators = ",() \t\r\n"

// Complete lists what can stand at a byte offset: parameters inside a pass's <...>, and otherwise the
// managers and passes that fit the level there. Those that are implemented come first.
func (t Table) Complete(text string, cursor int) Completions {
	cursor = min(max(cursor, 0), len(text))
	start := strings.LastIndexAny(text[:cursor], separators) + 1
	typed := text[start:cursor]
	if open := strings.LastIndexByte(typed, '<'); open > strings.LastIndexByte(typed, '>') && !isFamily(typed[:open]) {
		return Completions{
			Start: start + strings.LastIndexAny(typed, "<;") + 1,
			End:   wordEnd(text, cursor, separators+";>"),
			Items: t.completeParams(typed[:open]),
		}
	}
	end := wordEnd(text, cursor, separators)
	if name, _, _ := strings.Cut(text[start:end], "<"); !isFamily(name) {
		end = wordEnd(text, cursor, separators+"<") // parameters that follow the name stay
	}
	return Completions{Start: start, End: end, Items: t.completeNames(t.levelAfter(text[:start]))}
}

func wordEnd(text string, from int, stops string) int {
	if i := strings.IndexAny(text[from:], stops); i >= 0 {
		return from + i
	}
	return len(text)
}

// levelAfter gives the level of the list that is open at the end of a text, or 0 before the first name.
func (t Table) levelAfter(text string) Level {
	levels := []Level{0}
	for start := 0; start < len(text); {
		end := wordEnd(text, start, separators)
		name := text[start:end]
		if levels[0] == 0 && name != "" {
			levels[0] = t.levelPickedBy(syntax.Element{Name: name})
		}
		switch rest := text[end:]; {
		case strings.HasPrefix(rest, "("):
			inner := levels[len(levels)-1]
			if m := managerNamed(name); m != nil {
				inner = m.holds
			}
			levels = append(levels, inner)
		case strings.HasPrefix(rest, ")") && len(levels) > 1:
			levels = levels[:len(levels)-1]
		}
		start = end + 1
	}
	return levels[len(levels)-1]
}

func (t Table) completeNames(level Level) []Completion {
	var items []Completion
	for _, m := range managers {
		if level == 0 || m.Level <= level && level <= m.innermost {
			items = append(items, Completion{Text: m.Name + m.example + "(", Kind: "manager", Summary: m.Summary, Implemented: true})
		}
	}
	offered := map[string]bool{}
	for row := range t.Rows() {
		if offered[row.Name] || row.Level < level || level != 0 && row.Level > level && row.namesAnalysis() {
			continue
		}
		offered[row.Name] = true
		item := Completion{Text: row.Name, Kind: row.Level.String(), Implemented: row.Implemented()}
		item.Summary = cmp.Or(row.Summary, "LLVM has this pass; optplay skips it.")
		if !row.preset || row.Params == nil {
			items = append(items, item)
			continue
		}
		for _, optLevel := range row.Params[0].Choices {
			item.Text, item.Kind = row.Name+"<"+optLevel+">", "preset"
			items = append(items, item)
		}
	}
	return implementedFirst(items)
}

func (t Table) completeParams(name string) []Completion {
	var row *Row
	if m := managerNamed(name); m != nil {
		row = &m.Row
	} else if rows := t.byName[name]; rows != nil {
		row = rows[0]
	} else {
		return nil
	}
	var items []Completion
	for _, p := range row.Params {
		ignored := slices.Contains(row.Ignores, p.Name)
		for _, word := range p.Spellings() {
			summary := "A parameter of " + name + "."
			switch {
			case ignored:
				summary = "Accepted, but has no effect in optplay."
			case word == p.Default:
				summary = "The default for " + name + "."
			case strings.HasPrefix(p.Default, word) && strings.HasSuffix(word, "="):
				summary = "The default is " + p.Default[len(word):] + "."
			}
			items = append(items, Completion{Text: word, Kind: "parameter", Summary: summary, Implemented: !ignored})
		}
	}
	return implementedFirst(items)
}

func implementedFirst(items []Completion) []Completion {
	var first, last []Completion
	for _, item := range items {
		if item.Implemented {
			first = append(first, item)
		} else {
			last = append(last, item)
		}
	}
	return append(first, last...)
}
