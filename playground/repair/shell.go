package repair

// The words of a shell command, read and written. People and crash traces leave a pipeline unquoted, so
// '<', ';' and parentheses belong to the shell only where they cannot be the pipeline's.

import (
	"strings"

	"github.com/google/shlex"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/words"
)

// shellWords splits the first command of a text, without its redirections, and gives what follows it.
func shellWords(table pipeline.Table, text string) (words []string, rest string) {
	text, rest = firstCommand(table, text)
	words, err := shlex.Split(text)
	if err != nil { // an apostrophe in the prose after it, or a quote that is still to be typed
		words = strings.Fields(text)
	}
	return words, rest
}

func firstCommand(table pipeline.Table, text string) (command, rest string) {
	var out strings.Builder
	depth := 0
	for i := 0; i < len(text); {
		length := 1
		switch rest := text[i:]; rest[0] {
		case '\'', '"':
			length = strings.IndexByte(rest[1:], rest[0]) + 2
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return out.String(), rest
			}
		case '|', '&':
			return out.String(), rest
		case ';':
			if next := rest[1:wordEnd(rest, 1, " \t;,()<")]; !namesPass(table, next) {
				return out.String(), rest
			}
		case '<', '>':
			isJoined := i > 0 && text[i-1] != ' ' && text[i-1] != '\t'
			if params := paramsLength(rest); isJoined && params > 0 {
				length = params
			} else if n := redirectionLength(rest); !isJoined || strings.ContainsAny(rest[:n], "./%&' ") {
				out.WriteByte(' ')
				i += n
				continue
			}
		}
		out.WriteString(text[i : i+length])
		i += length
	}
	return out.String(), ""
}

func wordEnd(text string, from int, stops string) int {
	if n := strings.IndexAny(text[from:], stops); n >= 0 {
		return from + n
	}
	return len(text)
}

// paramsLength measures "<a;b>" at the start of a text, and gives 0 for "<in.ll>out.ll".
func paramsLength(text string) int {
	end := wordEnd(text, 1, " \t<>")
	if text[0] != '<' || !strings.HasPrefix(text[end:], ">") || strings.HasSuffix(text[:end], ".ll") {
		return 0
	}
	return end + 1
}

// redirectionLength measures an operator such as ">>" or ">&", with the word after it.
func redirectionLength(text string) int {
	target := strings.TrimLeft(strings.TrimLeft(text, "<>&"), " \t")
	return wordEnd(text, len(text)-len(target), " \t;|&)")
}

// Quote writes a word for a POSIX shell, in quotes.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// QuoteFlag writes "-name=value" for a POSIX shell, with its value in quotes if it needs them.
func QuoteFlag(flag string) string {
	needsQuotes := func(text string) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return r > 'z' || r == '$' || !(words.IsNameByte(byte(r)) || r == ',' || r == '+') })
	}
	switch name, value, _ := strings.Cut(flag, "="); {
	case needsQuotes(name):
		return Quote(flag)
	case needsQuotes(value):
		return name + "=" + Quote(value)
	}
	return flag
}
