package engine

// Completion for the pipeline box.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/pipeline"
)

// Completions are the words that could replace a part of a pipeline. Offsets count UTF-16 code units.
type Completions struct {
	From    int          `json:"from"`
	To      int          `json:"to"`
	Options []Completion `json:"options,omitempty"` // the likeliest first
}

// Completion is a pass, a manager, a parameter or a flag.
type Completion struct {
	Text    string `json:"text"`
	Detail  string `json:"detail"` // the level of a pass, or else "manager", "preset", "parameter" or "flag"
	Summary string `json:"summary,omitempty"`
	Skipped bool   `json:"skipped,omitempty"` // LLVM has it, but it would do nothing here
}

// Complete lists what fits at the cursor and contains what has been typed of the word there.
func Complete(table pipeline.Table, passes string, cursor int) Completions {
	cursor = fromUTF16(passes, cursor)
	found := candidates(table, passes, cursor)
	typed := passes[found.Start:cursor]

	var options []Completion
	for _, item := range found.Items {
		if strings.Contains(strings.ToLower(item.Text), strings.ToLower(typed)) {
			options = append(options, Completion{item.Text, item.Kind, item.Summary, !item.Implemented})
		}
	}
	slices.SortStableFunc(options, func(a, b Completion) int { return cmp.Compare(a.rank(typed), b.rank(typed)) })
	if len(options) == 1 && options[0].Text == typed {
		options = nil // nothing is left to choose, and the list would only hide the result
	}
	return Completions{From: toUTF16(passes, found.Start), To: toUTF16(passes, found.End), Options: options}
}

// candidates completes a flag, or else the pipeline, which may be the value of -passes.
func candidates(table pipeline.Table, text string, cursor int) pipeline.Completions {
	const spaces, passesFlag = " \t\r\n", "-passes="
	start := strings.LastIndexAny(text[:cursor], spaces) + 1
	if word := text[start:cursor]; strings.HasPrefix(word, "-") && !strings.Contains(word, passesFlag) {
		if strings.Contains(word, "=") {
			return pipeline.Completions{Start: cursor, End: cursor}
		}
		return pipeline.Completions{Start: start, End: cursor + strings.IndexAny(text[cursor:]+" ", spaces+"="), Items: flagCompletions()}
	}
	start, end := 0, len(text)
	if i := strings.LastIndex(text[:cursor], passesFlag); i >= 0 {
		start = cursor - len(strings.TrimLeft(text[i+len(passesFlag):cursor], `'"`))
		end = cursor + strings.IndexAny(text[cursor:]+"'", `'"`)
	}
	found := table.Complete(text[start:end], cursor-start)
	found.Start, found.End = found.Start+start, found.End+start
	return found
}

func flagCompletions() []pipeline.Completion {
	items := []pipeline.Completion{{Text: "-passes", Kind: "flag", Summary: "=PIPELINE: run these passes", Implemented: true}}
	for _, flag := range pipeline.KnownFlags() {
		summary := flag.Usage
		if flag.TakesValue() {
			summary = "=" + strings.Split(flag.Usage, "`")[1] + ": " + summary
		}
		items = append(items, pipeline.Completion{Text: "-" + flag.Name, Kind: "flag", Summary: summary, Implemented: true})
	}
	return items
}

// rank puts the exact word first, then what would run, and within each what starts as typed.
func (c Completion) rank(typed string) int {
	if c.Text == typed {
		return 0
	}
	rank := 1
	if c.Skipped {
		rank += 2
	}
	if !strings.HasPrefix(c.Text, typed) {
		rank++
	}
	return rank
}
