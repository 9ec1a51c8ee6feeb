package repair

// Questions about the words of one line, which may be IR or prose.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/words"
)

// tokens are those of a line, without its comment.
type tokens []words.Word

// deepestLine is well past the nesting that the parser takes. What follows on such a line no longer matters.
const deepestLine = 1000

func tokenize(text string) (found tokens) {
	depth := 0
	for word := range words.All(text) {
		if word.Text == ";" || depth >= deepestLine {
			break
		}
		found = append(found, word)
		depth += nesting(word.Text)
	}
	return found
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isName reports whether a token is a name with a sigil, such as '%'.
func isName(text string, sigil byte) bool { return len(text) > 1 && text[0] == sigil }

// isNode reports whether a token names a metadata node, as !7 does.
func isNode(text string) bool { return isName(text, '!') && isNumber(text[1:]) }

func among(text string, choices ...string) bool { return slices.Contains(choices, text) }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// at gives the text of a token, or "" outside the line.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].Text
}

func (ts tokens) last() string { return ts.at(len(ts) - 1) }

// firstGlobal gives the first @name, or "".
func (ts tokens) firstGlobal() string {
	return ts.at(slices.IndexFunc(ts, func(t words.Word) bool { return isName(t.Text, '@') }))
}

// span gives the text of the tokens from one index up to another.
func (ts tokens) span(text string, from, to int) string { return text[ts[from].From:ts[to-1].To()] }

func nesting(text string) int {
	switch text {
	case "(", "[", "{", "<":
		return 1
	case ")", "]", "}", ">":
		return -1
	}
	return 0
}

// pastGroup gives the index after the bracket that closes the one at i.
func (ts tokens) pastGroup(i int) int {
	for depth := 0; i < len(ts); {
		depth += nesting(ts[i].Text)
		if i++; depth <= 0 {
			break
		}
	}
	return i
}

func isTypeWord(word string) bool {
	return isName(word, 'i') && isNumber(word[1:]) ||
		among(word, "void", "ptr", "label", "half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128", "token")
}

// pastType gives the index after the type that starts at i, or i if none does. Any %name counts as a type.
func (ts tokens) pastType(i int) int {
	switch first := ts.at(i); {
	case isTypeWord(first) || isName(first, '%'):
		i++
	case among(first, "[", "<") && ts.at(i+2) == "x", among(first, "{", "<") && ts.startsFields(i+1):
		i = ts.pastGroup(i)
	default:
		return i
	}
	for {
		switch ts.at(i) {
		case "*":
			i++
		case "addrspace":
			i = ts.pastGroup(i + 1)
		case "(":
			i = ts.pastGroup(i)
		default:
			return i
		}
	}
}

// startsFields reports whether what follows a '{' or '<' makes it a type, and not a constant such as <i8 1, i8 2>.
func (ts tokens) startsFields(i int) bool {
	if isTypeWord(ts.at(i)) || isName(ts.at(i), '%') {
		return among(ts.at(i+1), ",", "}", "*", "(", "addrspace")
	}
	return among(ts.at(i), "{", "[", "<", "}")
}

// opcodeNamed gives the instruction that a word starts, if any.
func opcodeNamed(word string) (ir.Opcode, bool) {
	if among(word, "tail", "musttail", "notail") {
		return ir.Call, true
	}
	for op := ir.Ret; op < ir.NumOpcodes; op++ {
		if op.String() == word {
			return op, true
		}
	}
	return 0, false
}

// isInstruction tells "%x = …" and "store i32 …" from "store the result".
func (ts tokens) isInstruction() bool {
	if isName(ts.at(0), '%') {
		return ts.at(1) == "=" && ts.at(2) != "type"
	}
	op, ok := opcodeNamed(ts.at(0))
	if !ok || op == ir.Unreachable || op == ir.Fence {
		return ok && len(ts) <= 5 || strings.HasPrefix(ts.at(0), "#dbg_")
	}
	hasOperand := slices.ContainsFunc(ts, func(t words.Word) bool { return isName(t.Text, '%') || isName(t.Text, '@') })
	return isTypeWord(ts.at(1)) || hasOperand && slices.ContainsFunc(ts, func(t words.Word) bool { return isTypeWord(t.Text) })
}

func (ts tokens) isLabel() bool { return len(ts) == 2 && ts.at(1) == ":" }

// edit replaces a range of a line.
type edit struct {
	start, end int
	text       string
}

// edited applies edits that are in order. One that overlaps an earlier one is left out.
func edited(text string, edits []edit) string {
	if edits == nil {
		return text
	}
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.start >= done {
			out.WriteString(text[done:e.start] + e.text)
			done = e.end
		}
	}
	return out.String() + text[done:]
}
