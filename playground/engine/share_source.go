package engine

// The forms of an experiment that carry its C or C++ beside its IR.

import (
	"context"
	"html"
	"strings"

	"github.com/optplay/optplay/playground/link"
)

// setting is an attribute of an embed, or a line in a lesson's block.
type setting struct{ name, value string }

// settingsOf gives what a reader needs besides the text, to link its lines and to compile it again.
func settingsOf(source link.Source) []setting {
	return []setting{{"target", source.Target}, {"level", source.Level}, {"flags", source.Flags}, {"lines", source.Lines}}
}

// asAttributes leaves out what is empty.
func asAttributes(settings ...setting) string {
	var text strings.Builder
	for _, s := range settings {
		if s.value != "" {
			text.WriteString(" " + s.name + `="` + html.EscapeString(s.value) + `"`)
		}
	}
	return text.String()
}

// asLines leaves out what is empty, and keeps each value on its line.
func asLines(settings ...setting) string {
	var text strings.Builder
	for _, s := range settings {
		if value := strings.TrimSpace(s.value); value != "" {
			text.WriteString(s.name + ": " + strings.NewReplacer("\n", " ", "\r", " ").Replace(value) + "\n")
		}
	}
	return text.String()
}

// embedElement writes the <opt-play> of an IR text.
func (r *Result) embedElement(ctx context.Context, at Sharing, text string, options Options) string {
	step := r.nameInEmbed(at.Step)
	if step == "" {
		at.Step = 0
	}
	attributes := ` passes="` + html.EscapeString(r.passes) + `"` + asAttributes(setting{"step", step}, setting{"view", at.View})
	blocks := "<pre>" + html.EscapeString(text) + "</pre>"
	if at.Source.Text != "" {
		attributes += asAttributes(setting{"language", at.Source.Language}) + asAttributes(settingsOf(at.Source)...)
		// A browser drops a line end that follows <pre>, and that must not be one of the source's own.
		blocks = "<pre>\n" + html.EscapeString(asFile(at.Source.Text)) + "</pre>" + blocks
	}
	// An embed works without a record, so one that cannot be made is left out.
	if record, err := r.Record(ctx, at.Step, at.View, options); err == nil && record != "" {
		attributes += asAttributes(setting{"recorded", Seal(r.passes, step, at.View, text)})
		blocks += "<details open><summary>Result</summary><pre>" + html.EscapeString(record) + "\n</pre></details>"
	}
	return "<opt-play" + attributes + ">" + blocks + "</opt-play>\n"
}

// lessonStep writes the blocks of a lesson that open on what is in sight.
func (r *Result) lessonStep(at Sharing, text string) string {
	blocks := sourceBlock(at.Source) + fenced("llvm", text) + "\n"
	if at.Source.Text != "" {
		blocks += fenced("compiled", asLines(settingsOf(at.Source)...)) + "\n"
	}
	if r.rules != "" {
		blocks += fenced(rulesLanguage, r.rules) + "\n"
	}
	return blocks + fenced("step", asLines(setting{"passes", r.passes}, setting{"select", r.nameInEmbed(at.Step)}, setting{"view", at.View}))
}

// sourceBlock is for Markdown. It is empty if there is no source.
func sourceBlock(source link.Source) string {
	switch {
	case source.Text == "":
		return ""
	case source.Language == link.CXX:
		return fenced("cpp", asFile(source.Text)) + "\n"
	}
	return fenced("c", asFile(source.Text)) + "\n"
}
