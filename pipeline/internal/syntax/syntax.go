// Package syntax reads the shape of a pipeline string by recursive descent, knowing no pass by name:
//
//	list    = element { "," element }
//	element = name [ "(" list ")" ]
//
// A name runs up to the next comma or parenthesis, so it includes any <parameters>.
package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/optplay/optplay/diag"
)

// MaxDepth bounds nesting, and with it the recursion of everything that walks a pipeline.
const MaxDepth = 200

// Element is a name, with the list in parentheses that may follow it.
type Element struct {
	Name       string
	Start, End int // of the whole element, in bytes
	Inner      []Element
}

// NameEnd is the offset just past the name.
func (e Element) NameEnd() int { return e.Start + len(e.Name) }

// Parse reads a whole pipeline. An error's suggestion mends that one fault, and there may be more.
func Parse(text string) ([]Element, *diag.Error) {
	if strings.TrimSpace(text) == "" {
		return nil, &diag.Error{End: len(text), Message: "the pipeline is empty", Note: "name a pass, such as mem2reg"}
	}
	p := parser{text: text}
	list, err := p.list(0)
	if err == nil && p.at(')') {
		return nil, p.mend(p.next, p.next+1, "", "this ')' closes nothing")
	}
	return list, err
}

type parser struct {
	text string
	next int
}

func (p *parser) at(c byte) bool { return p.next < len(p.text) && p.text[p.next] == c }

// mend reports a fault that goes away if text[start:end] is replaced.
func (p *parser) mend(start, end int, replacement, message string) *diag.Error {
	return &diag.Error{Start: start, End: end, Message: message, Suggestion: p.text[:start] + replacement + p.text[end:]}
}

// list stops at a ')' or at the end of the text.
func (p *parser) list(depth int) ([]Element, *diag.Error) {
	var list []Element
	for {
		element, err := p.element(depth)
		if err != nil {
			return nil, err
		}
		list = append(list, element)
		switch {
		case p.next == len(p.text) || p.at(')'):
			return list, nil
		case p.at(','):
			p.next++
		case p.atSpace():
			return nil, p.space()
		default:
			return nil, p.mend(p.next, p.next, ",", "expected ',' after ')'")
		}
	}
}

func (p *parser) element(depth int) (Element, *diag.Error) {
	e := Element{Start: p.next}
	if err := p.skipName(); err != nil {
		return e, err
	}
	e.Name = p.text[e.Start:p.next]
	if e.Name == "" {
		return e, p.missingName()
	}
	if open := p.next; p.at('(') {
		if depth == MaxDepth {
			return e, &diag.Error{Start: open, End: open + 1, Message: "the pipeline nests more than " + strconv.Itoa(MaxDepth) + " deep"}
		}
		p.next++
		var err *diag.Error
		if e.Inner, err = p.list(depth + 1); err != nil {
			return e, err
		}
		if !p.at(')') {
			return e, &diag.Error{Start: open, End: open + 1, Message: "this '(' is never closed", Suggestion: p.text + ")"}
		}
		p.next++
	}
	e.End = p.next
	return e, nil
}

func (p *parser) skipName() *diag.Error {
	open := -1 // the offset of a '<' that is not yet closed
	for ; p.next < len(p.text) && !p.at(',') && !p.at('(') && !p.at(')'); p.next++ {
		switch {
		case p.at('<'):
			open = p.next
		case p.at('>'):
			open = -1
		case open < 0 && p.atSpace():
			return p.space()
		}
	}
	if open < 0 {
		return nil
	}
	rest := p.text[p.next:]
	if i := strings.IndexAny(rest, "<>()"); i >= 0 && rest[i] == '>' {
		return p.mend(p.next, p.next+1, ";", "parameters are separated by ';', not ','")
	}
	return &diag.Error{Start: open, End: open + 1, Message: "this '<' is never closed", Suggestion: p.text[:p.next] + ">" + rest}
}

func (p *parser) atSpace() bool {
	r, _ := utf8.DecodeRuneInString(p.text[p.next:])
	return unicode.IsSpace(r)
}

// space reports white space, which was meant as a comma if it stands between two passes.
func (p *parser) space() *diag.Error {
	rest := strings.TrimLeftFunc(p.text[p.next:], unicode.IsSpace)
	end := len(p.text) - len(rest)
	afterPass := p.next > 0 && !strings.ContainsRune(",(", rune(p.text[p.next-1]))
	beforePass := rest != "" && !strings.ContainsRune(",()<", rune(rest[0]))
	if afterPass && beforePass {
		return p.mend(p.next, end, ",", "passes are separated by commas, not spaces")
	}
	return p.mend(p.next, end, "", "a pipeline cannot hold spaces")
}

func (p *parser) missingName() *diag.Error {
	here := p.next
	switch {
	case p.at('('):
		return p.mend(here, here+1, "", "expected a name, such as function, before '('")
	case p.at(','):
		return p.mend(here, here+1, "", "expected a pass before ','")
	case here == 0:
		return p.mend(here, here+1, "", "this ')' closes nothing")
	case p.text[here-1] == ',':
		return p.mend(here-1, here, "", "expected a pass after ','")
	}
	return &diag.Error{Start: here - 1, End: min(here+1, len(p.text)), Message: "expected a pass after '('"}
}
