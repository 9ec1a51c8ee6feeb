package embeds

// The result that an element carries in its last block, and how that is rewritten in the source of a page.

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Record is what an element with the attribute "recorded" shows before it has an engine.
type Record struct {
	Seal, Text string
	Step, View string // the attributes that say what it is a record of
	IsExposed  bool   // whether a reader without scripts sees it, although the element has "reveal"
}

// takeRecord gives an element's record, and the blocks before that.
func takeRecord(embed *html.Node, blocks []*html.Node) (*Record, []*html.Node, error) {
	seal, isRecorded := attribute(embed, "recorded")
	if !isRecorded {
		return nil, blocks, nil
	}
	inputs := 1
	if hasLanguage(embed) {
		inputs++
	}
	if len(blocks) != inputs+1 {
		return nil, blocks, errors.New("a recorded element needs one more block after its IR, which may be empty at first")
	}
	_, hides := attribute(embed, "reveal")
	return &Record{
		Seal: seal, Text: dedent(textOf(blocks[inputs])), Step: value(embed, "step"), View: value(embed, "view"),
		IsExposed: hides && !within(blocks[inputs], isFolded),
	}, blocks[:inputs], nil
}

func isFolded(n *html.Node) bool {
	_, isOpen := attribute(n, "open")
	return isElement(n, "details") && !isOpen
}

var (
	// element matches what may be one, with its attributes and its content. It may also be a sample in a code block.
	element      = regexp.MustCompile(`(?is)^<opt-play((?:[^>"']|"[^"]*"|'[^']*')*)>(.*?)</opt-play>`)
	elementStart = regexp.MustCompile(`(?i)<opt-play\s`)
	anyAttribute = regexp.MustCompile(`[^\s=]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|\S*))?`)

	// Each of these matches an element's content up to the end of its last block, whose body is the last group.
	lastPre       = regexp.MustCompile(`(?is)^.*<pre\b[^>]*>(?:<code\b[^>]*>)?(.*?)(?:</code>)?</pre>`)
	lastFence     = regexp.MustCompile("(?s)^.*\n([ \t>]*)(?:```|~~~)[^\n]*\n((?:[^\n]*\n)*?)[ \t>]*(?:```|~~~)")
	lastDirective = regexp.MustCompile(`(?s)^.*\n([ \t]*)\.\. (?:code|code-block|sourcecode)::[^\n]*\n(?:[ \t]+:[^\n]*\n)*(.*?)[ \t]*\.\. raw::`)
)

// Rerecord gives a page in which the example with an index has another seal and text. No parser keeps the place of
// a block, so each likely edit is tried, and the one is taken after which find sees just that change.
func Rerecord(page string, find func(string) ([]Example, error), index int, seal, text string) (string, error) {
	want, err := find(page)
	if err != nil {
		return "", err
	}
	old := want[index].Record.Seal
	want[index].Record.Seal, want[index].Record.Text = seal, text
	for _, start := range elementStart.FindAllStringIndex(page, -1) {
		before, rest := page[:start[0]], page[start[0]:]
		at := element.FindStringSubmatchIndex(rest)
		if at == nil {
			continue
		}
		attributes, isCandidate := resealed(rest[at[2]:at[3]], old, seal)
		if !isCandidate {
			continue
		}
		for _, content := range withLastBlock(rest[at[4]:at[5]], text) {
			edited := before + rest[:at[2]] + attributes + ">" + content + rest[at[5]:]
			if got, err := find(edited); err == nil && slices.EqualFunc(got, want, isSame) {
				return edited, nil
			}
		}
	}
	return "", errors.New("its record is written in a way that cannot be updated; copy the element anew from the Share dialog")
}

func isSame(a, b Example) bool {
	haveSameRecord := a.Record == b.Record || (a.Record != nil && b.Record != nil && *a.Record == *b.Record)
	return haveSameRecord && a.IR == b.IR && a.Passes == b.Passes && a.Source == b.Source
}

// resealed replaces the attribute "recorded", and reports whether there was one with the old seal.
func resealed(attributes, old, seal string) (edited string, found bool) {
	edited = anyAttribute.ReplaceAllStringFunc(attributes, func(each string) string {
		name, value, _ := strings.Cut(each, "=")
		if !strings.EqualFold(strings.TrimSpace(name), "recorded") || strings.Trim(value, ` "'`) != old {
			return each
		}
		found = true
		return `recorded="` + seal + `"`
	})
	return edited, found
}

// withLastBlock gives the ways in which an element's content may take a text as its last block.
func withLastBlock(content, text string) (edits []string) {
	lineEnd := "\n"
	if strings.Contains(content, "\r\n") {
		lineEnd = "\r\n"
	}
	add := func(at []int, body string) {
		from, to := at[len(at)-2], at[len(at)-1]
		edits = append(edits, content[:from]+strings.ReplaceAll(body, "\n", lineEnd)+content[to:])
	}
	if at := lastPre.FindStringSubmatchIndex(content); at != nil {
		escaped := html.EscapeString(text + "\n")
		add(at, escaped)
		add(at, strings.ReplaceAll(escaped, "\n", "&#10;")) // for where a blank or unindented line would end the HTML
	}
	if at := lastFence.FindStringSubmatchIndex(content); at != nil {
		add(at, indented(text, content[at[2]:at[3]]))
	}
	if at := lastDirective.FindStringSubmatchIndex(content); at != nil {
		add(at, "\n"+indented(text, content[at[2]:at[3]]+"   ")+"\n")
	}
	return edits
}

func indented(text, margin string) string {
	var block strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		block.WriteString(strings.TrimRight(margin+line, " \t") + "\n")
	}
	return block.String()
}
