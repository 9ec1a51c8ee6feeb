// Package words cuts a line of IR into words, and says in a sentence what each keyword means.
//
// It never fails, and needs no more than the line, so it serves for diffs, for text that is being typed, and for prose.
// It is the one scanner for IR that the parser may refuse.
package words

import (
	"iter"
	"slices"
	"strings"
)

// Word is a name with its sigil, a keyword, a number, a string or one sign of punctuation.
type Word struct {
	Text string
	From int
}

// To is the offset of the word's end.
func (w Word) To() int { return w.From + len(w.Text) }

// All yields the words of a text. A comment is its ";" and the words after that.
func All(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for word, rest := Cut(text); word != ""; word, rest = Cut(rest) {
			if !yield(Word{word, len(text) - len(rest) - len(word)}) {
				return
			}
		}
	}
}

// Split gives all the words of a line.
func Split(line string) []Word { return slices.Collect(All(line)) }

// Cut takes the first word off a text.
func Cut(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t\r\n")
	end := 0
	if text != "" && strings.IndexByte("%@!#$^", text[0]) >= 0 {
		end++
	}
	if strings.HasPrefix(text[end:], `"`) {
		length := strings.IndexByte(text[end+1:], '"')
		if length < 0 {
			return text, ""
		}
		end += length + 2
		return text[:end], text[end:]
	}
	for end < len(text) && IsNameByte(text[end]) {
		end++
	}
	end = min(max(end, 1), len(text))
	return text[:end], text[end:]
}

// IsNameByte reports whether a name may hold a byte without being in quotes.
func IsNameByte(c byte) bool {
	return ('a' <= c|0x20 && c|0x20 <= 'z') || ('0' <= c && c <= '9') || c == '.' || c == '_' || c == '-' || c == '$'
}

// FirstGlobal gives the first name with an "@" in a line, or "".
func FirstGlobal(line string) string {
	for word, rest := Cut(line); word != ""; word, rest = Cut(rest) {
		if word[0] == '@' {
			return word
		}
	}
	return ""
}

// IsSpoken reports whether a word is more than punctuation.
func (w Word) IsSpoken() bool { return len(w.Text) > 1 || IsNameByte(w.Text[0]) }
