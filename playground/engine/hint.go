package engine

// Hints: what the word under the pointer means.

import (
	"context"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/trace"
	"github.com/optplay/optplay/playground/words"
)

// Hint explains one word. It has no title if there is nothing to say.
type Hint struct {
	From  int    `json:"from"` // where the word is in its line, or in the pipeline, in UTF-16 code units
	To    int    `json:"to"`
	Title string `json:"title"` // the word, or the definition of the value that it names

	Sentence string   `json:"sentence,omitempty"`
	Facts    []Fact   `json:"facts,omitempty"`
	Uses     []string `json:"uses,omitempty"`     // the first few instructions that use the value
	MoreUses int      `json:"moreUses,omitempty"` // how many others do

	Differences string `json:"differences,omitempty"` // of a pass, where it is known to differ from LLVM's
}

// Fact is something that an analysis knows.
type Fact struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Hint explains the keyword or the value at a spot. What it says of an operand holds where that is used.
func (r *Result) Hint(ctx context.Context, spot Spot, options Options) (Hint, error) {
	r.recent.Lock()
	defer r.recent.Unlock()
	s, err := r.sheetOf(ctx, spot, options)
	if err != nil {
		return Hint{}, err
	}
	line, about := s.at(spot)
	all := words.Split(line)
	index := wordAt(all, fromUTF16(line, spot.Column))
	if index < 0 {
		return Hint{}, nil
	}
	word := all[index]

	var hint Hint
	if name := nameIn(all, index); name == "" {
		if hint.Sentence = words.Meaning(all, index); hint.Sentence != "" {
			hint.Title = word.Text
		}
	} else if site, err := r.siteOf(ctx, s, spot, about, options); err != nil {
		return Hint{}, err
	} else {
		hint = site.describe(name)
	}
	hint.From, hint.To = toUTF16(line, word.From), toUTF16(line, word.To())
	return hint, nil
}

// wordAt finds the word that a column is in, or else the one that ends there, or gives -1.
func wordAt(all []words.Word, column int) int {
	if i := slices.IndexFunc(all, func(w words.Word) bool { return w.From <= column && column < w.To() && w.IsSpoken() }); i >= 0 {
		return i
	}
	return slices.IndexFunc(all, func(w words.Word) bool { return w.To() == column && w.IsSpoken() })
}

// nameIn gives the name of the value that a word stands for, or "". A label lacks its "%".
func nameIn(all []words.Word, index int) string {
	switch text := all[index].Text; {
	case text[0] == '%' || text[0] == '@':
		return text
	case index == 0 && len(all) > 1 && all[1].Text == ":":
		return "%" + text
	}
	return ""
}

// siteOf finds a spot in live IR. A replay need not give the identities that the run did, so it goes by names and counts.
func (r *Result) siteOf(ctx context.Context, s *sheet, spot Spot, about trace.Line, options Options) (here site, err error) {
	if s.input != nil {
		here.liveModule = s.input
		here.f, here.in = s.input.writtenAt(spot.Line, fromUTF16(s.lines[spot.Line], spot.Column))
		return here, nil
	}
	at := r.Steps[spot.Step].end
	if about.Old {
		at = r.Steps[spot.Step].start
	}
	if here.liveModule, err = r.liveAt(ctx, at, options); err != nil || about.Global == 0 {
		return here, err
	}
	r.told.Lock() // the explanation may still be growing
	defer r.told.Unlock()
	e := s.explanation
	if !e.covers(at, at) {
		return here, nil
	}
	here.f, _ = here.global(e.trace.GlobalName(about.Global, e.at(at).trace)).(*ir.Function)
	if here.f != nil && about.Instr != 0 {
		here.in = nthInstr(here.f, e.trace.Ordinal(about, e.at(at).trace))
	}
	return here, nil
}

// PassHint explains the pass, manager or parameter at an offset in a pipeline, which need not be valid.
func PassHint(table pipeline.Table, passes string, cursor int) Hint {
	const separators = ",()<>; \t\r\n'\""
	cursor = fromUTF16(passes, cursor)
	from := strings.LastIndexAny(passes[:cursor], separators) + 1
	to := cursor + strings.IndexAny(passes[cursor:]+" ", separators)
	hint := Hint{From: toUTF16(passes, from), To: toUTF16(passes, to)}
	word := passes[from:to]
	if word == "" {
		return hint
	}

	name := strings.TrimLeft(word, "-") // it may be written as a flag
	// A pass at the wrong level does not fit here, but any may start a pipeline.
	for _, item := range append(table.Complete(passes, cursor).Items, table.Complete("", 0).Items...) {
		itemName := item.Text[:strings.IndexAny(item.Text+"(", "<(")]
		if itemName == name || strings.HasSuffix(itemName, "=") && strings.HasPrefix(name, itemName) {
			hint.Title, hint.Sentence = name, item.Summary
			for level := pipeline.ModuleLevel; level <= pipeline.LoopLevel; level++ {
				if row := table.Lookup(itemName, level); row != nil && item.Kind == level.String() {
					hint.Differences = row.Weaker
				}
			}
			break
		}
	}
	return hint
}
