package pgo

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/playground/words"
)

// script is the text of a module as words, of which some are to be deleted and some to have more put after them.
type script struct {
	text     string
	words    []words.Word // outside comments, and the heading of an earlier profile
	comments []string

	isDeleted map[int]bool
	after     map[int]string
}

func scan(text string) *script {
	s := &script{text: text, isDeleted: map[int]bool{}, after: map[int]string{}}
	for word, rest := words.Cut(text); word != ""; word, rest = words.Cut(rest) {
		from := len(text) - len(rest) - len(word)
		comment := commentAt(text[from:])
		switch comment {
		case "":
			s.words = append(s.words, words.Word{Text: word, From: from})
			continue
		case heading:
			s.isDeleted[len(s.words)] = true
			s.words = append(s.words, words.Word{Text: comment, From: from})
		default:
			s.comments = append(s.comments, comment)
		}
		rest = text[from+len(comment):]
	}
	return s
}

// commentAt gives the comment that a text starts with, or "".
func commentAt(text string) string {
	if text[0] == ';' {
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return text[:end]
		}
		return text
	}
	if rest, opens := strings.CutPrefix(text, "/*"); opens {
		_, after, _ := strings.Cut(rest, "*/")
		return text[:len(text)-len(after)]
	}
	return ""
}

// word gives "" outside the text.
func (s *script) word(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i].Text
}

// indexAt gives the first word from an offset on.
func (s *script) indexAt(offset int) int {
	i, _ := slices.BinarySearchFunc(s.words, offset, func(w words.Word, offset int) int { return w.From - offset })
	return i
}

// find gives the next place of a word, or else the end.
func (s *script) find(word string, from int) int {
	for from < len(s.words) && s.word(from) != word {
		from++
	}
	return from
}

func (s *script) hasBetween(word string, from, end int) bool {
	return slices.ContainsFunc(s.words[from:min(end, len(s.words))], func(w words.Word) bool { return w.Text == word })
}

// endOfNode gives the place after the metadata that starts at a word: "!3", "!{…}" or "distinct !DILocation(…)".
func (s *script) endOfNode(i int) int {
	if s.word(i) == "distinct" {
		i++
	}
	hasOperands := s.word(i+1) == "(" || (s.word(i) == "!" && s.word(i+1) == "{")
	if !hasOperands {
		return i + 1
	}
	depth := 0
	for i++; i < len(s.words); i++ {
		switch s.word(i) {
		case "{", "(":
			depth++
		case "}", ")":
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return i + 1
}

func (s *script) delete(from, end int) {
	for i := from; i < end; i++ {
		s.isDeleted[i] = true
	}
}

// String gives the edited text. A deleted word takes the blanks before it along, and its line if nothing else is there.
func (s *script) String() string {
	var text []byte
	copied := 0
	for i, word := range s.words {
		gap := s.text[copied:word.From]
		copied = word.To()
		if !s.isDeleted[i] {
			text = append(text, gap+word.Text+s.after[i]...)
			continue
		}
		text = append(text, strings.TrimRight(gap, " \t")+s.after[i]...)
		startsLine := len(text) == 0 || text[len(text)-1] == '\n'
		if rest, endsLine := strings.CutPrefix(strings.TrimLeft(s.text[copied:], " \t\r"), "\n"); startsLine && endsLine {
			copied = len(s.text) - len(rest)
		}
	}
	return string(text) + s.text[copied:]
}
