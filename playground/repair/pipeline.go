package repair

// Pipelines as they are typed: with flags, spaces, quotes or HTML entities in them.

import (
	"cmp"
	"errors"
	"html"
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
)

// Passes is a pipeline string that was found in some text, with its flags.
type Passes struct {
	Text    string
	Flags   pipeline.Flags
	Idle    []string // flags of opt's that have no effect here
	Notices []string // a sentence for anything that was ignored and might have mattered

	faults  []flagFault
	asGiven string // all the flags that matter, if some are idle or at fault
	mended  string // the same, if some are misspelt, with those mended
}

type flagFault struct{ name, message string }

// Table gives the table that Text is to be parsed with.
func (p Passes) Table(table pipeline.Table) pipeline.Table { return table.WithFlags(p.Flags...) }

// String gives the shortest text that [Pipeline] and [Exact] read as the same run.
func (p Passes) String() string {
	if len(p.Flags) == 0 {
		return p.Text
	}
	text := QuoteFlag("-passes=" + p.Text)
	for _, flag := range p.Flags {
		text += " " + QuoteFlag(flag.String())
	}
	return text
}

// Editable is String with the flags that were ignored left in, so that their notices come with the text.
func (p Passes) Editable() string { return cmp.Or(p.asGiven, p.String()) }

// NoticesOfFinding leaves out the notices that come again when Editable is read.
func (p Passes) NoticesOfFinding(table pipeline.Table) []string {
	again := Pipeline(table, p.Editable()).Notices
	return slices.DeleteFunc(slices.Clone(p.Notices), func(notice string) bool { return slices.Contains(again, notice) })
}

// Mended is Editable with its misspelt flags put right, or "" if there are none.
func (p Passes) Mended() string { return p.mended }

// Pipeline takes a pipeline as it was typed, or a command that holds one. A valid string is left as it is.
func Pipeline(table pipeline.Table, typed string) Passes {
	if _, err := table.Parse(typed); err == nil {
		return Passes{Text: typed}
	}
	text := strings.TrimSpace(plainCharacters(typed))
	_, _, hasOpt := cutOpt(strings.ReplaceAll(text, "`", " "))
	if !hasOpt && isFlag(text) {
		return readArguments(table, text)
	}
	if head, flags := cutFlags(text); !hasOpt && flags != "" && !strings.ContainsAny(head, ":`") && !strings.Contains(flags, "-passes") {
		return readArguments(table, "-passes="+Quote(tidy(head))+" "+flags)
	}
	if found, ok := FindPipeline(table, typed); ok {
		return found
	}
	if _, arguments, hasOpt := cutOpt(strings.ReplaceAll(text, "`", " ")); hasOpt {
		return readArguments(table, arguments)
	}
	var found Passes
	found.setText(table, strings.TrimPrefix(text, "passes="))
	return found
}

// Exact takes a pipeline as opt would, alone or with flags, as in "-passes=loop-unroll -unroll-count=2".
// A flag that opt would refuse is a [*diag.Error].
func Exact(table pipeline.Table, typed string) (Passes, error) {
	var found Passes
	switch head, flags := cutFlags(typed); {
	case isPassesFlag(typed) || (isFlag(typed) && flags != ""):
		found = readArguments(table, typed)
	case flags != "":
		found = readArguments(table, "-passes="+Quote(head)+" "+flags)
	default:
		return Passes{Text: typed}, nil
	}
	return found, found.Fault(typed)
}

// Fault gives a [*diag.Error] for the first flag that opt would refuse, if there is one.
func (p Passes) Fault(typed string) error {
	if p.faults == nil {
		return nil
	}
	first := p.faults[0]
	start := max(strings.LastIndex(typed, "-"+first.name), 0)
	return &diag.Error{Start: start, End: min(start+1+len(first.name), len(typed)), Message: first.message, Suggestion: p.mended}
}

// cutFlags cuts a text before the first flag that follows a space.
func cutFlags(text string) (head, flags string) {
	for i := 1; i < len(text); i++ {
		if strings.ContainsAny(text[i-1:i], " \t\n") && isFlag(text[i:wordEnd(text, i, " \t\n")]) {
			return strings.TrimSpace(text[:i]), text[i:]
		}
	}
	return text, ""
}

func readArguments(table pipeline.Table, text string) Passes {
	words, _ := shellWords(table, strings.NewReplacer("`", " ", "\n", " ", "\r", " ").Replace(text))
	return command{words: words}.read(table)
}

// setText takes a pipeline string, and brings its parameters back from a newer LLVM where that is safe.
func (p *Passes) setText(table pipeline.Table, text string) {
	p.Text = tidy(text)
	const mostParams = 64
	for range mostParams {
		_, err := table.Parse(p.Text)
		fault, ok := errors.AsType[*diag.Error](err)
		if !ok || !strings.Contains(fault.Message, "has no parameter") {
			return
		}
		before, word, after := p.Text[:fault.Start], p.Text[fault.Start:fault.End], p.Text[fault.End:]
		older, isKnown := newerParams[word]
		// To switch off what LLVM 22 does not do changes nothing.
		if isOff := strings.HasPrefix(word, "no-") && fault.Suggestion == ""; !isKnown && !isOff {
			return
		}
		notice := "Wrote the parameter " + word + " as LLVM 22 does: " + older + "."
		if older == "" {
			notice = "Dropped the parameter " + word + ", which LLVM 22 does not have."
		}
		p.Text = strings.NewReplacer(";;", ";", "<;>", "", "<>", "", "<;", "<", ";>", ">").Replace(before + older + after)
		if !slices.Contains(p.Notices, notice) {
			p.Notices = append(p.Notices, notice)
		}
	}
}

// newerParams maps parameters of LLVM's main branch to LLVM 22's, or to nothing where they only tune a pass.
var newerParams = map[string]string{
	"scalar-pre": "pre", "no-scalar-pre": "no-pre",
	"check-exit-count": "", "aggregate-to-vector": "", "prepare-for-lto": "",
}

// Place moves a fault in Text to the same words in what was typed. Its suggestion keeps the flags.
func (p Passes) Place(typed string, err error) error {
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok || typed == p.Text {
		return err
	}
	// Repair mostly deletes, so the words are found by matching Text against what was typed, in order.
	at := 0
	if flag := strings.Index(typed, "-passes"); flag >= 0 {
		at = flag + len("-passes")
	}
	at += max(strings.Index(typed[at:], p.Text[:strings.IndexAny(p.Text+",", ",(<")]), 0)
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
	if fault.Suggestion != "" {
		moved.Suggestion = Passes{Text: fault.Suggestion, Flags: p.Flags}.String()
	}
	return &moved
}

var typography = strings.NewReplacer(
	`\<`, "<", `\>`, ">", "‘", "'", "’", "'", "‚", "'", "´", "'", "–", "-", "—", "-", "−", "-", "‑", "-", "\\\r\n", " ", "\\\n", " ",
)

// plainCharacters undoes what HTML, once or twice, and word processors do, and joins continued lines.
func plainCharacters(text string) string {
	text = typography.Replace(html.UnescapeString(html.UnescapeString(text)))
	return strings.Map(func(r rune) rune { return plainSpace(straightQuote(r)) }, text)
}

// tidy removes quotes and spaces. A space or a semicolon between two passes becomes a comma, and a space
// between two parameters a semicolon.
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
		for _, c := range []byte(word) {
			switch {
			case c == '<':
				depth++
			case c == '>':
				depth--
			case c == ';' && depth == 0:
				c = ','
			}
			out = append(out, c)
		}
	}
	if strings.HasSuffix(strings.TrimSpace(text), ";") {
		return strings.TrimSuffix(string(out), ",")
	}
	return string(out)
}
