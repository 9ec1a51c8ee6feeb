// Package lex cuts the text of LLVM IR into tokens, one at a time and without copying.
package lex

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind says what sort of token a [Token] is. Punctuation is its own character: '(', '=', '!' and so on.
type Kind uint8

// The kinds other than punctuation, with what the token's Text holds.
const (
	EOF      Kind = iota
	Bad           // what is wrong
	Word          // a keyword, or a type such as i32
	Label         // name: and the name
	Local         // %name and the name
	Global        // @name and the name
	Comdat        // $name and the name
	MDName        // !name and the name
	Group         // #0
	Summary       // ^0
	String        // the bytes between the quotes
	Int           // 12, -12, u0xC or s0xC as written
	Float         // 1.5 or 0x3FF8000000000000 as written
	Ellipsis      // ...
)

// Token is one word, name, literal or piece of punctuation.
type Token struct {
	Kind       Kind
	Numbered   bool // a name that is a Number, and has no Text
	Number     uint32
	Start, End int
	Text       string // with escapes undone
}

// Lexer reads tokens. A copy of one reads on by itself, which is how to look ahead.
type Lexer struct {
	Token   // the current one
	PrevEnd int
	source  string
}

// At returns a lexer whose current token is the first at or after an offset.
func At(source string, offset int) Lexer {
	l := Lexer{source: source, Token: Token{End: offset}}
	l.Next()
	return l
}

const (
	digit = 1 << iota
	hexDigit
	wordChar
	nameChar
	space
)

var classes = func() (table [256]uint8) {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	for class, members := range map[uint8]string{
		digit: digits, hexDigit: digits + "abcdefABCDEF", wordChar: digits + letters,
		nameChar: digits + letters + "-$.", space: " \t\r\n\x00",
	} {
		for _, c := range members {
			table[c] |= class
		}
	}
	return table
}()

// skip returns the first offset from i on whose character is not of a class.
func (l *Lexer) skip(i int, class uint8) int {
	source := l.source
	for i < len(source) && classes[source[i]]&class != 0 {
		i++
	}
	return i
}

func (l *Lexer) char(i int) byte {
	if i < len(l.source) {
		return l.source[i]
	}
	return 0
}

func (l *Lexer) isDigit(i int) bool { return classes[l.char(i)]&digit != 0 }

func (l *Lexer) emit(kind Kind, end int, text string) { l.Kind, l.End, l.Text = kind, end, text }

func (l *Lexer) emitAsWritten(kind Kind, end int) { l.emit(kind, end, l.source[l.Start:end]) }

// Next moves to the next token.
func (l *Lexer) Next() {
	l.PrevEnd, l.Numbered, l.Number = l.End, false, 0
	i := l.skip(l.End, space)
	if c := l.char(i); c == ';' || c == '/' {
		i = l.skipBlanks(i)
	}
	l.Start = i
	if i == len(l.source) {
		l.emit(EOF, i, "")
		return
	}
	switch c := l.source[i]; c {
	case '=', ',', '*', '[', ']', '{', '}', '<', '>', '(', ')', '|', ':':
		l.emit(Kind(c), i+1, "")
	case '%':
		l.name(Local)
	case '@':
		l.name(Global)
	case '!':
		l.metadataName()
	case '#':
		if l.isDigit(i + 1) {
			l.numbered(Group, i+1)
		} else {
			l.emit('#', i+1, "")
		}
	case '^':
		l.numbered(Summary, i+1)
	case '"':
		if l.quoted(String, i); l.Kind == String && l.char(l.End) == ':' {
			l.Kind, l.End = Label, l.End+1
			l.refuseNUL()
		}
	default:
		l.bare(c)
	}
}

// IsBeforeWord reports whether the next token plainly starts with a letter or a digit, without reading it.
func (l *Lexer) IsBeforeWord() bool { return classes[l.char(l.skip(l.End, space))]&wordChar != 0 }

// skipBlanks passes over white space and comments, but stops at a comment that never ends.
func (l *Lexer) skipBlanks(i int) int {
	for {
		switch i = l.skip(i, space); l.char(i) {
		case ';':
			line, _, _ := strings.Cut(l.source[i:], "\n")
			line, _, _ = strings.Cut(line, "\r")
			i += len(line)
		case '/':
			if l.char(i+1) != '*' {
				return i
			}
			comment, _, closed := strings.Cut(l.source[i+2:], "*/")
			if !closed {
				return i
			}
			i += len(comment) + len("/**/")
		default:
			return i
		}
	}
}

// bare reads a token that has no sigil and no quotes.
func (l *Lexer) bare(first byte) {
	wordEnd := l.skip(l.Start, wordChar)
	end := l.skip(wordEnd, nameChar)
	switch {
	case end > l.Start && l.char(end) == ':':
		if l.skip(l.Start, digit) == end {
			l.numbered(Label, l.Start)
			l.End++
		} else {
			l.emit(Label, end+1, l.source[l.Start:end])
		}
	case classes[first]&digit != 0, (first == '-' || first == '+') && l.isDigit(l.Start+1):
		l.number()
	case classes[first]&wordChar != 0:
		l.word(wordEnd)
	case first == '$':
		l.name(Comdat)
	case strings.HasPrefix(l.source[l.Start:], "..."):
		l.emit(Ellipsis, l.Start+3, "")
	case strings.HasPrefix(l.source[l.Start:], "/*"):
		l.emit(Bad, l.Start+2, "this comment is never closed")
	case first == '\x1b':
		l.emit(Bad, l.Start+1, "this is a terminal's colour code: save the IR again with colours turned off")
	case strings.HasPrefix(l.source[l.Start:], "//"):
		l.emit(Bad, l.Start+2, "a comment starts with ';'")
	default:
		r, size := utf8.DecodeRuneInString(l.source[l.Start:])
		l.emit(Bad, l.Start+size, "the character "+strconv.QuoteRune(r)+" has no meaning here")
	}
}

func (l *Lexer) word(end int) {
	start := l.Start
	switch first := l.source[start]; {
	case first == 'i' && l.isDigit(start+1):
		l.emitAsWritten(Word, l.skip(start+1, digit))
	case first == 'c' && l.char(start+1) == 'c' && l.isDigit(start+2):
		l.emitAsWritten(Word, start+2)
	case (first == 'u' || first == 's') && strings.HasPrefix(l.source[start+1:], "0x") && l.skip(start+3, hexDigit) > start+3:
		l.emitAsWritten(Int, l.skip(start+3, hexDigit))
	default:
		l.emitAsWritten(Word, end)
	}
}

func (l *Lexer) number() {
	if strings.HasPrefix(l.source[l.Start:], "0x") {
		digits := l.Start + 2
		if strings.IndexByte("KLMHR", l.char(digits)) >= 0 {
			digits++
		}
		if end := l.skip(digits, hexDigit); end > digits {
			l.emitAsWritten(Float, end)
		} else {
			l.emit(Bad, end, "expected hexadecimal digits after 0x")
		}
		return
	}
	end := l.skip(l.Start+1, digit)
	switch {
	case l.char(end) == '.':
		l.emitAsWritten(Float, l.skipExponent(l.skip(end+1, digit)))
	case l.source[l.Start] == '+':
		l.emit(Bad, end, "an integer is written without a plus sign")
	default:
		l.emitAsWritten(Int, end)
	}
}

func (l *Lexer) skipExponent(i int) int {
	if l.char(i) != 'e' && l.char(i) != 'E' {
		return i
	}
	digits := i + 1
	if l.char(digits) == '+' || l.char(digits) == '-' {
		digits++
	}
	if !l.isDigit(digits) {
		return i
	}
	return l.skip(digits, digit)
}

// name reads what follows a sigil: a plain name, a quoted one or a number.
func (l *Lexer) name(kind Kind) {
	i := l.Start + 1
	switch end := l.skip(i, nameChar); {
	case l.char(i) == '"':
		l.quoted(kind, i)
		l.refuseNUL()
	case l.isDigit(i) && kind != Comdat:
		l.numbered(kind, i)
	case end > i && !l.isDigit(i):
		l.emit(kind, end, l.source[i:end])
	default:
		l.emit(Bad, i, "expected a name after "+l.source[l.Start:i])
	}
}

func (l *Lexer) refuseNUL() {
	if strings.IndexByte(l.Text, 0) >= 0 {
		l.emit(Bad, l.End, "a name cannot hold a zero byte")
	}
}

func (l *Lexer) numbered(kind Kind, i int) {
	end := l.skip(i, digit)
	n := uint64(0)
	for at := i; at < end && n <= math.MaxUint32; at++ {
		n = 10*n + uint64(l.source[at]-'0')
	}
	if end == i || n > math.MaxUint32 {
		l.emit(Bad, end, "expected a number below 4294967296")
		return
	}
	l.emit(kind, end, "")
	l.Numbered, l.Number = true, uint32(n)
}

func (l *Lexer) metadataName() {
	start := l.Start + 1
	end := start
	if !l.isDigit(start) {
		for end = l.skip(end, nameChar); l.char(end) == '\\'; {
			end = l.skip(end+1, nameChar)
		}
	}
	if end == start {
		l.emit('!', start, "")
	} else {
		l.emit(MDName, end, unescape(l.source[start:end]))
	}
}

func (l *Lexer) quoted(kind Kind, quote int) {
	text, _, closed := strings.Cut(l.source[quote+1:], `"`)
	if closed {
		l.emit(kind, quote+len(text)+2, unescape(text))
	} else {
		l.emit(Bad, quote+1, "this quotation mark is never closed")
	}
}

// unescape undoes the only two escapes, \\ and \ with two hexadecimal digits. Any other backslash stays.
func unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	bytes := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c != '\\':
		case i+1 < len(text) && text[i+1] == '\\':
			i++
		case i+2 < len(text) && classes[text[i+1]]&classes[text[i+2]]&hexDigit != 0:
			n, _ := strconv.ParseUint(text[i+1:i+3], 16, 8)
			c, i = byte(n), i+2
		}
		bytes = append(bytes, c)
	}
	return string(bytes)
}
