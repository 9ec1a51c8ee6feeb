// Splits the text of a rewrite into tokens, and expands its families.

package rules

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
)

// token is a word, a number, a name with its sigil, or an operator. The last one is empty.
type token struct {
	text       string
	start, end int
	glued      bool // no space stands before it
}

func (t token) errorf(parts ...string) *diag.Error {
	return &diag.Error{Start: t.start, End: t.end, Message: strings.Join(parts, "")}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isWordByte(c byte) bool {
	return isLower(c) || isDigit(c) || 'A' <= c && c <= 'Z' || c == '_' || c == '.'
}

// tokenize reads source[start:end].
func tokenize(source string, start, end int) []token {
	tokens := make([]token, 0, (end-start)/2+2)
	for at, glued := start, false; at < end; {
		switch source[at] {
		case ' ', '\t', '\r', '\n':
			at, glued = at+1, false
		case '#':
			comment, _, _ := strings.Cut(source[at:end], "\n")
			at += len(comment)
		default:
			n := tokenLength(source[at:end])
			tokens = append(tokens, token{source[at : at+n], at, at + n, glued})
			at, glued = at+n, true
		}
	}
	return append(tokens, token{start: end, end: end})
}

func tokenLength(text string) int {
	n := 1
	if first := text[0]; isWordByte(first) || first == '%' || first == '$' || first >= 0x80 {
		// A bar between words in lower case joins alternatives.
		joins := func() bool { return text[n] == '|' && isLower(first) && n+1 < len(text) && isLower(text[n+1]) }
		for n < len(text) && (isWordByte(text[n]) || text[n] >= 0x80 || joins()) {
			n++
		}
		return n
	}
	if len(text) > 1 {
		switch text[:2] {
		case "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||":
			n = 2
		}
	}
	takesSign := text[0] == '<' || text[0] == '>' || text[0] == '/'
	if takesSign && n < len(text) && (text[n] == 'u' || text[n] == 's') && (n+1 == len(text) || !isWordByte(text[n+1])) {
		n++
	}
	return n
}

// family is a "for" line: in each of its rows, one run of tokens for each name.
type family struct {
	names []string
	rows  [][][]token
}

// parseFamily reads the tokens of a line that starts with "for".
func parseFamily(tokens []token) (family, *diag.Error) {
	var f family
	for tokens = tokens[1:]; strings.HasPrefix(tokens[0].text, "$"); tokens = tokens[1:] {
		f.names = append(f.names, tokens[0].text)
	}
	if len(f.names) == 0 || tokens[0].text != "in" {
		return f, tokens[0].errorf("expected a line such as: for $op in add, sub")
	}
	for tokens[0].text != "" {
		var row [][]token
		for tokens = tokens[1:]; tokens[0].text != "," && tokens[0].text != ""; {
			n := 1
			if tokens[0].text == "{" {
				if n = slices.IndexFunc(tokens, func(t token) bool { return t.text == "}" }) + 1; n == 0 {
					return f, tokens[0].errorf("this brace is never closed")
				}
				row = append(row, tokens[1:n-1])
			} else {
				if tokens[0].text == "-" && tokens[1].glued {
					n = 2
				}
				row = append(row, tokens[:n])
			}
			tokens = tokens[n:]
		}
		if len(row) != len(f.names) {
			return f, tokens[0].errorf("expected one item for each of ", strings.Join(f.names, " "), " before this")
		}
		f.rows = append(f.rows, row)
	}
	return f, nil
}

// variant is the text of a rewrite after some choices.
type variant struct {
	tokens  []token
	choices string
	path    string // a byte for each choice: which of the options was taken
}

// The limits on what one rewrite expands to.
const (
	maxVariants = 256
	maxTokens   = 400
)

// expand makes every choice that the families and the alternatives of opcodes offer.
func expand(tokens []token, families []family) ([]variant, *diag.Error) {
	var done []variant
	for pending := []variant{{tokens: tokens}}; len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		options, take := v.nextChoice(families)
		if options == 0 {
			done = append(done, v)
		}
		if len(done)+len(pending)+options > maxVariants || len(v.tokens) > maxTokens || len(v.choices) > maxTokens {
			return nil, tokens[0].errorf("this rewrite is too long, or stands for too many")
		}
		for i := options - 1; i >= 0; i-- {
			chosen := take(i)
			chosen.path = v.path + string([]byte{byte(i)})
			pending = append(pending, chosen)
		}
	}
	return done, nil
}

// follow gives the one variant that has a path.
func follow(path string, tokens []token, families []family) variant {
	v := variant{tokens: tokens}
	for _, option := range []byte(path) {
		_, take := v.nextChoice(families)
		v = take(int(option))
	}
	v.path = path
	return v
}

// nextChoice counts the options of one choice, or gives 0 if none is left. Later families go first, so that they hide
// earlier ones and may use their names.
func (v variant) nextChoice(families []family) (options int, take func(option int) variant) {
	for _, f := range slices.Backward(families) {
		if slices.ContainsFunc(v.tokens, func(t token) bool { return strings.HasPrefix(t.text, "$") && slices.Contains(f.names, t.text) }) {
			return len(f.rows), func(option int) variant { return v.substitute(f.names, f.rows[option]) }
		}
	}
	for i, t := range v.tokens {
		if first, _, isList := strings.Cut(t.text, "|"); isList && operators()[first] != nil {
			names := strings.Split(t.text, "|")
			return len(names), func(option int) variant {
				chosen := variant{tokens: slices.Clone(v.tokens), choices: v.choices + " " + names[option]}
				chosen.tokens[i].text = names[option]
				return chosen
			}
		}
	}
	return 0, nil
}

func (v variant) substitute(names []string, row [][]token) variant {
	out := variant{tokens: make([]token, 0, len(v.tokens)+2), choices: v.choices}
	for _, t := range v.tokens {
		i := slices.Index(names, t.text)
		if i < 0 {
			out.tokens = append(out.tokens, t)
			continue
		}
		for k, part := range row[i] {
			out.tokens = append(out.tokens, token{part.text, t.start, t.end, k == 0 && t.glued || k > 0 && part.glued})
		}
	}
	for _, item := range row {
		for _, part := range item {
			out.choices += " " + part.text
		}
	}
	return out
}
