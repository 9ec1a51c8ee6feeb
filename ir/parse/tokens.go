// The steps that every rule of the grammar is made of: take a token, or fail.

package parse

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
	"github.com/optplay/optplay/ir/print"
)

// span is a range of bytes in the source.
type span struct{ start, end int }

// here is the current token's span.
func (p *parser) here() span { return span{p.tok.Start, p.tok.End} }

// since is the span from an offset to the end of the last token taken.
func (p *parser) since(start int) span { return span{start, max(start, p.tok.PrevEnd)} }

// text is the source in a span, cut short for use in a message.
func (p *parser) text(at span) string { return shorten(p.source[at.start:at.end]) }

func shorten(text string) string {
	const limit = 80
	if len(text) > limit {
		text = text[:limit] + "..."
	}
	return strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// fail abandons the parse: Module recovers the error. A *ir.Type among the arguments prints as IR.
func (p *parser) fail(at span, format string, args ...any) { p.failWithNote(at, "", format, args...) }

func (p *parser) failWithNote(at span, note, format string, args ...any) {
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = arg
		if t, isType := arg.(*ir.Type); isType {
			shown[i] = shorten(print.Type(t))
		}
	}
	panic(&diag.Error{Start: at.start, End: at.end, Message: fmt.Sprintf(format, shown...), Note: note})
}

// expected fails at the current token, which is not what the grammar needs.
func (p *parser) expected(what string) { p.expectedWithNote(what, "") }

// expectedOneOf is expected, with the keywords that the token may be a misspelling of.
func (p *parser) expectedOneOf(what string, keywords ...string) {
	p.expectedWithNote(what, didYouMean(p.word(), keywords))
}

func (p *parser) expectedWithNote(what, note string) {
	switch p.tok.Kind {
	case lex.Bad:
		p.fail(p.here(), "%s", p.tok.Text)
	case lex.EOF:
		p.failWithNote(span{p.tok.PrevEnd, p.tok.PrevEnd}, note, "expected %s, but the text ends here", what)
	}
	p.failWithNote(p.here(), note, "expected %s, but found '%s'", what, p.text(p.here()))
}

func didYouMean(word string, candidates []string) string {
	if closest := diag.Closest(word, candidates); word != "" && closest != "" {
		return "did you mean '" + shorten(closest) + "'?"
	}
	return ""
}

// maxDepth bounds recursion, because a browser's stack is small and its overflow cannot be caught.
const maxDepth = 200

func (p *parser) enter() {
	if p.depth++; p.depth > maxDepth {
		p.fail(p.here(), "this is nested more than %d levels deep", maxDepth)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) next() { p.tok.Next() }

// peek is the token after the current one.
func (p *parser) peek() lex.Token {
	ahead := p.tok
	ahead.Next()
	return ahead.Token
}

func (p *parser) accept(kind lex.Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.next()
	return true
}

var kindNames = map[lex.Kind]string{
	lex.Word: "a keyword", lex.Label: "a field's name and a colon", lex.Local: "a name that starts with %",
	lex.Global: "a name that starts with @", lex.Comdat: "a name that starts with $",
	lex.MDName: "a name that starts with !", lex.Group: "a group's number, such as #0", lex.String: "a string",
	lex.Int: "an integer",
}

func (p *parser) expect(kind lex.Kind) {
	if p.accept(kind) {
		return
	}
	if name, ok := kindNames[kind]; ok {
		p.expected(name)
	}
	p.expected("'" + string(rune(kind)) + "'")
}

// take is expect, and returns the token's text.
func (p *parser) take(kind lex.Kind) string {
	text := p.tok.Text
	p.expect(kind)
	return text
}

func (p *parser) string() string { return p.take(lex.String) }

// word is the current token if that is a keyword, or else "".
func (p *parser) word() string {
	if p.tok.Kind != lex.Word {
		return ""
	}
	return p.tok.Text
}

func (p *parser) isWord(word string) bool { return p.tok.Kind == lex.Word && p.tok.Text == word }

func (p *parser) acceptWord(word string) bool { return p.isWord(word) && p.accept(lex.Word) }

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.expected("'" + word + "'")
	}
}

// acceptComma takes a comma, unless that starts the metadata at the end of an instruction.
func (p *parser) acceptComma() bool {
	return p.tok.Kind == ',' && (p.tok.IsBeforeWord() || p.peek().Kind != lex.MDName) && p.accept(',')
}

// list reads items between two brackets, with commas between them.
func (p *parser) list(opening, closing lex.Kind, item func()) {
	p.expect(opening)
	if p.accept(closing) {
		return
	}
	for item(); p.accept(','); {
		item()
	}
	if !p.accept(closing) {
		p.expected("',' or '" + string(rune(closing)) + "'")
	}
}

// keywordsOf maps the keyword of each value from first to last to that value.
func keywordsOf[E interface {
	~uint8
	String() string
}](first, last E) map[string]E {
	table := map[string]E{}
	for e := first; e <= last; e++ {
		table[e.String()] = e
	}
	return table
}

// acceptKeyword takes the current token if a table has it.
func acceptKeyword[V any](p *parser, table map[string]V) (V, bool) {
	v, ok := table[p.word()]
	return v, ok && p.accept(lex.Word)
}

// expectKeyword takes a token that a table must have.
func expectKeyword[V any](p *parser, table map[string]V, what string) V {
	v, ok := acceptKeyword(p, table)
	if !ok {
		p.expectedOneOf(what, sortedKeys(table)...)
	}
	return v
}

// unsigned reads an integer from 0 to limit.
func (p *parser) unsigned(limit uint64) uint64 {
	at, text := p.here(), p.take(lex.Int)
	base := 10
	if hex, isHex := strings.CutPrefix(text, "u0x"); isHex {
		text, base = hex, 16
	}
	n, err := strconv.ParseUint(text, base, 64)
	if err != nil || n > limit {
		p.fail(at, "this number must be between 0 and %d", limit)
	}
	return n
}

func (p *parser) uint32() uint32 { return uint32(p.unsigned(math.MaxUint32)) }

func (p *parser) unsignedInParens(limit uint64) uint64 {
	p.expect('(')
	n := p.unsigned(limit)
	p.expect(')')
	return n
}

// alignment reads a number of bytes to align to.
func (p *parser) alignment() uint64 {
	at, n := p.here(), p.unsigned(1<<32)
	if bits.OnesCount64(n) != 1 {
		p.fail(at, "an alignment must be a power of two")
	}
	return n
}
