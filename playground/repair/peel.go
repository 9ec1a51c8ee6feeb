package repair

// What a terminal, a mail program, a word processor or a diff adds to each line.

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// peel removes such additions. Margins nest in any order, as when a numbered listing is quoted.
func (d *document) peel() {
	d.rewrite("Removed a terminal’s colour codes.", withoutColours)
	d.rewrite("Decoded HTML entities and comments.", withoutEntities)
	d.rewrite("Straightened curly quotes.", withStraightQuotes)
	d.rewrite("Replaced no-break and invisible spaces.", withPlainSpaces)
	const mostMargins = 4
	for range mostMargins {
		if !d.rewrite("Removed “>” quoting.", unquoted) && !d.applyDiff() && !d.removeLineNumbers() {
			break
		}
	}
	d.readAlive2()
}

// withoutEntities undoes "&quot;", and the "&#8203;" or "<!-- -->" that keeps a tracker from reading @f as a user.
func withoutEntities(text string) string {
	if !strings.ContainsAny(text, "&<") {
		return text
	}
	return outsideStrings(text, func(part string) string { return html.UnescapeString(strings.ReplaceAll(part, "<!-- -->", "")) })
}

func withoutColours(text string) string {
	parts := strings.Split(text, "\x1b[")
	for i, part := range parts[1:] {
		if code := strings.TrimLeft(part, "0123456789;"); code != "" {
			parts[i+1] = code[1:]
		}
	}
	return strings.Join(parts, "")
}

// outsideStrings changes the parts of a line that are not between two straight quotes.
func outsideStrings(text string, change func(string) string) string {
	if change(text) == text {
		return text
	}
	parts := strings.Split(text, `"`)
	for i := range parts {
		if i%2 == 0 || i == len(parts)-1 {
			parts[i] = change(parts[i])
		}
	}
	return strings.Join(parts, `"`)
}

func withStraightQuotes(text string) string {
	return outsideStrings(text, func(part string) string { return strings.Map(straightQuote, part) })
}

func withPlainSpaces(text string) string {
	return outsideStrings(text, func(part string) string { return strings.Map(plainSpace, part) })
}

func straightQuote(r rune) rune {
	if strings.ContainsRune("“”„‟«»", r) {
		return '"'
	}
	return r
}

func plainSpace(r rune) rune {
	switch {
	case r <= unicode.MaxASCII:
		return r
	case strings.ContainsRune("\u200B\u200C\u200D\u200E\u200F\u2060\uFEFF", r):
		return -1
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

func unquoted(text string) string {
	for {
		rest, isQuoted := strings.CutPrefix(strings.TrimLeft(text, " "), ">")
		if !isQuoted {
			return text
		}
		text = strings.TrimPrefix(rest, " ")
	}
}

// applyDiff keeps the new side of each unified diff. One ends at a fence.
func (d *document) applyDiff() (found bool) {
	isMarked := func(l *line) bool {
		isBullet := strings.HasPrefix(l.text, "+ ") && !strings.ContainsAny(l.text, "%@{}=") && isSentence(l) && !tokenize(l.text[1:]).isInstruction()
		return hasAnyPrefix(l.text, "+", "@@ ") && !isBullet
	}
	for rest := d.lines; len(rest) > 0; {
		length := 1
		for length < len(rest) && !isFence(rest[length].text) {
			length++
		}
		if block := rest[:length]; slices.ContainsFunc(block, isMarked) {
			d.reportOn("Kept the new side of a diff, without its signs.", block...)
			keepNewSide(block)
			found = true
		}
		rest = rest[length:]
	}
	d.sweep()
	return found
}

func keepNewSide(diff []*line) {
	for _, l := range diff {
		if hasAnyPrefix(l.text, "-", "+++ ", "@@ ", "diff --git ", "index ", "new file mode ", `\ No newline`) {
			drop(l)
		} else if hasAnyPrefix(l.text, "+", " ") {
			l.text = l.text[1:]
		}
	}
}

// removeLineNumbers looks for lines that count up by one. Labels such as "2:" never do, since a block
// is never empty.
func (d *document) removeLineNumbers() bool {
	var run []*line
	found, previous := false, 0
	endRun := func() {
		if len(run) > 1 {
			removeNumbers(run)
			d.reportOn("Removed line numbers.", run...)
			found = true
		}
		run = nil
	}
	for _, l := range d.lines {
		number, _, isNumbered := cutLineNumber(l.text)
		if strings.TrimSpace(l.text) != "" && (!isNumbered || number != previous+1) {
			endRun()
		}
		if isNumbered {
			run, previous = append(run, l), number
		}
	}
	endRun()
	return found
}

func removeNumbers(run []*line) {
	for _, l := range run {
		_, l.text, _ = cutLineNumber(l.text)
	}
}

// cutLineNumber takes the margin that cat -n, grep -n, an editor or a compiler's message writes.
func cutLineNumber(text string) (number int, rest string, found bool) {
	text = strings.TrimLeft(text, " \t")
	rest = strings.TrimLeft(text, "0123456789")
	number, err := strconv.Atoi(text[:len(text)-len(rest)])
	for _, separator := range []string{" | ", " │ ", " |", " │", "| ", "|", ": ", ":", ". ", "\t", " "} {
		if after, ok := strings.CutPrefix(rest, separator); ok {
			return number, after, err == nil
		}
	}
	return number, rest, err == nil
}
