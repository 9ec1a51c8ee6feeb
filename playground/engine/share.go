package engine

// An experiment written for other places: a shell, an issue tracker, a test suite and a web page.
// Each has its own way to keep the user's text from being taken for anything but text.

import (
	"context"
	"html"
	"strconv"
	"strings"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/link"
)

// Shared holds the forms of an experiment. Each has the IR as it was read, repairs included.
type Shared struct {
	Command  string `json:"command"` // for a POSIX shell, with the IR as its input
	Markdown string `json:"markdown"`
	Test     string `json:"test,omitempty"` // for lit and FileCheck; empty if a pass failed, or rules ran
	Embed    string `json:"embed"`
	Lesson   string `json:"lesson"`          // the blocks of one step
	Frame    string `json:"frame,omitempty"` // an embed without scripts; empty if there is no link

	Explorer string `json:"explorer,omitempty"` // a link to Compiler Explorer; empty if opt lacks a pass, or no link can hold the IR
}

// Sharing says where an experiment is, and what of it is in sight.
type Sharing struct {
	Site     string `json:"url"`      // the URL of the page's folder
	Fragment string `json:"fragment"` // that of the experiment's link, or empty if it is too large for one
	Step     int    `json:"step"`     // the index of the selected one
	View     string `json:"view"`     // as in a link

	Source link.Source `json:"source,omitzero"` // only if the IR is just what it gives
}

// whatThisIs follows our name, so that nobody reports our result to LLVM as LLVM's.
const whatThisIs = ", an independent implementation of LLVM 22's optimizer"

// Share writes the experiment out.
func (r *Result) Share(ctx context.Context, at Sharing, options Options) Shared {
	site, fragment := strings.TrimSuffix(at.Site, "/")+"/", at.Fragment
	source := asFile(r.source)
	end := absentFrom(source, "EOF")
	element := r.embedElement(ctx, at, source, options)
	shared := Shared{
		Command:  r.Command + " <<'" + end + "'\n" + source + end + "\n",
		Markdown: sourceBlock(at.Source) + fenced("llvm", source) + "\n" + fenced("sh", r.Command+" input.ll\n"),
		Embed:    `<script defer src="` + html.EscapeString(site) + `embed.js"></script>` + "\n" + element,
		Lesson:   r.lessonStep(at, source),
	}
	if r.rules != "" {
		shared.Markdown += "\nwhere " + rulesFile + " is:\n\n" + fenced(rulesLanguage, r.rules)
	}
	if r.output != "" {
		shared.Markdown += "\nOutput of optplay " + Version + whatThisIs + ":\n\n" + fenced("llvm", r.output)
		shared.Test = litTest(source, r.Command, r.output)
	} else {
		shared.Markdown += "\nThis stops optplay " + Version + whatThisIs + ".\n"
	}
	if fragment != "" {
		shared.Markdown += "\n[Open in optplay](<" + site + fragment + ">)\n"
		shared.Frame = `<iframe src="` + html.EscapeString(site+"embed.html"+fragment) +
			`" title="optplay" width="100%" height="` + frameHeight(at) + `" loading="lazy"></iframe>` + "\n"
	}
	if r.pipeline.RunsRules() {
		return r.withRules(shared, source)
	}
	if arguments, isOpt := strings.CutPrefix(r.Command, "opt -S "); isOpt {
		shared.Explorer = explorerLink(source, arguments)
	}
	return shared
}

// frameHeight leaves room for a source or a drawing.
func frameHeight(at Sharing) string {
	if view, _, _ := strings.Cut(at.View, "/"); at.Source.Text != "" || view == "graph" || view == "steps" {
		return "760"
	}
	return "420"
}

// asFile gives a text with plain line ends, the last included.
func asFile(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\n") + "\n"
}

// nameInEmbed names a step as a lesson does: "gvn on @f #2". The root has no name. Nor has a step that is
// switched off, since an embed's pipeline is without those.
func (r *Result) nameInEmbed(index int) string {
	off := pipeline.NotAllowed.String()
	if index <= 0 || index >= len(r.Steps) || r.Steps[index].Skipped == off {
		return ""
	}
	step, count := r.Steps[index], 0
	for _, other := range r.Steps[:index+1] {
		if other.Name == step.Name && other.Unit == step.Unit && other.Skipped != off {
			count++
		}
	}
	name := step.Name
	if step.Unit != "" {
		name += " on " + step.Unit
	}
	if count > 1 {
		name += " #" + strconv.Itoa(count)
	}
	return name
}

// rulesLanguage marks the block of the Markdown form that holds the rules.
const rulesLanguage = "rules"

// rulesIn gives the text of the first such block, or nothing if there is no whole one.
func rulesIn(markdown string) string {
	var rules strings.Builder
	fence := ""
	for line := range strings.Lines(markdown) {
		bare := strings.TrimSpace(line)
		switch {
		case fence == "":
			if strings.HasPrefix(bare, "```") && strings.TrimLeft(bare, "`") == rulesLanguage {
				fence = strings.TrimSuffix(bare, rulesLanguage)
			}
		case bare == fence:
			return rules.String()
		default:
			rules.WriteString(strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return ""
}

// absentFrom gives a word, with a number after it if the text has it already.
func absentFrom(text, word string) string {
	candidate := word
	for n := 1; strings.Contains(text, candidate); n *= 2 {
		candidate = word + strconv.Itoa(n)
	}
	return candidate
}

// fenced uses more backticks than the text has in a row.
func fenced(language, text string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + text + fence + "\n"
}

// litTest gives the source with a RUN line before it and checks of the output after it.
func litTest(source, command, output string) string {
	source = withoutDirectives(source)
	prefix, fileCheck := absentFrom(source+command, "CHECK"), "FileCheck %s"
	if prefix != "CHECK" {
		fileCheck += " --check-prefix=" + prefix
	}
	command = strings.NewReplacer("%", "%%", "\n", " ", "\r", " ").Replace(command)
	test := "; RUN: " + command + " < %s | " + fileCheck + "\n"
	if strings.Contains(source+output, "RUN:") {
		test += "; END.\n" // or lit would run what follows those letters in a string
	}
	return test + "\n" + strings.Trim(source, "\n") + "\n\n" + checks(prefix, output)
}

// withoutDirectives drops the comments of an earlier test.
func withoutDirectives(source string) string {
	var kept strings.Builder
	for line := range strings.Lines(source) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), ";")
		word, _, hasColon := strings.Cut(strings.TrimSpace(comment), ":")
		word = strings.TrimSuffix(word, "{LITERAL}")
		isDirective := hasColon && word != "" && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") == ""
		if !isComment || !isDirective {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// checks covers the globals, the declarations and every line of each function.
func checks(prefix, output string) string {
	var out strings.Builder
	check := func(kind, pattern string) {
		if strings.Contains(pattern, "[[") || strings.Contains(pattern, "{{") {
			kind += "{LITERAL}"
		}
		out.WriteString(strings.TrimSpace("; "+prefix+kind+": "+pattern) + "\n")
	}
	inFunction := false
	for line := range strings.SplitSeq(output, "\n") {
		switch {
		case strings.HasPrefix(line, "define "):
			check("-LABEL", line)
			inFunction = true
		case inFunction && line == "":
			check("-EMPTY", "")
		case inFunction:
			line, _, _ = strings.Cut(line, " ; preds = ")
			check("-NEXT", line)
			inFunction = line != "}"
		case strings.HasPrefix(line, "@"), strings.HasPrefix(line, "declare "):
			check("", line)
		}
	}
	if out.Len() == 0 {
		check("-NOT", "define")
	}
	return out.String()
}
