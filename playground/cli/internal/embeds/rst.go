package embeds

// Renders as much of reStructuredText as can hold an example: code, raw HTML and links.

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// margin is the indentation of a line, with the bullet or the number of a list's item.
const margin = `\s*(?:(?:[-*+]|(?:\d+|#)[.)])\s+)?`

var (
	// markupStart matches a directive, a target or a comment, even as the first thing in a list's item.
	markupStart = regexp.MustCompile(`^(` + margin + `)\.\.(?:\s+(.*)|$)`)
	directive   = regexp.MustCompile(`^([\w:+.-]+?) ?::(?:\s+(.*))?$`)
	itemStart   = regexp.MustCompile(`^` + margin)
	option      = regexp.MustCompile(`^\s*:[\w-]+:(?:\s|$)`)
	literal     = regexp.MustCompile("``.*?``")
	address     = regexp.MustCompile("<([^<>\\s]+)>`_|(https?://[^\\s<>`]+)")
)

// InRST gives the examples of a page in reStructuredText, as Sphinx builds it, in order.
func InRST(page string) ([]Example, error) {
	r := rstRenderer{}
	for line := range strings.Lines(page) {
		r.lines = append(r.lines, strings.TrimRight(line, " \t\r\n"))
	}
	for r.next < len(r.lines) {
		r.renderLine()
	}
	return InHTML(r.out.String())
}

type rstRenderer struct {
	lines    []string
	next     int
	language string // of a block that names none
	out      strings.Builder
}

func (r *rstRenderer) renderLine() {
	line := r.lines[r.next]
	r.next++
	r.markLine(r.next)
	if match := markupStart.FindStringSubmatch(line); match != nil {
		r.renderMarkup(columns(match[1]), match[2])
		return
	}
	r.renderLinks(line)
	if strings.HasSuffix(line, "::") && r.isBlank(r.next) {
		r.renderCode(r.language, r.takeBody(columns(itemStart.FindString(line))))
	}
}

// renderMarkup takes what follows two dots. It leaves the body of a note, a footnote and the like to be read as text.
func (r *rstRenderer) renderMarkup(indent int, text string) {
	match := directive.FindStringSubmatch(text)
	if match == nil {
		isTargetOrNote := strings.IndexAny(text, "_[|") == 0
		isEmptyComment := text == "" && r.isBlank(r.next)
		if isTargetOrNote {
			r.renderLinks(text)
		} else if !isEmptyComment {
			r.takeBody(indent)
		}
		return
	}
	switch name, argument := strings.ToLower(match[1]), strings.ToLower(match[2]); name {
	case "highlight":
		r.language = argument
	case "code-block", "code", "sourcecode":
		r.skipOptions()
		r.renderCode(cmp.Or(argument, r.language), r.takeBody(indent))
	case "raw":
		r.skipOptions()
		r.markLine(r.next + 1)
		if body := r.takeBody(indent); argument == "html" {
			r.out.WriteString(body)
		}
	default:
		r.renderLinks(text)
	}
}

func (r *rstRenderer) renderCode(language, body string) {
	fmt.Fprintf(&r.out, `<pre class="highlight-%s">%s</pre>`, html.EscapeString(language), html.EscapeString(body))
}

func (r *rstRenderer) renderLinks(text string) {
	for _, match := range address.FindAllStringSubmatch(literal.ReplaceAllString(text, " "), -1) {
		bare := strings.TrimRight(match[2], ".,;:!?")
		fmt.Fprintf(&r.out, `<a href="%s"></a>`, html.EscapeString(match[1]+bare))
	}
}

func (r *rstRenderer) markLine(line int) { fmt.Fprintf(&r.out, "<!--%s%d-->", lineAttribute, line) }

func (r *rstRenderer) isBlank(index int) bool { return index >= len(r.lines) || r.lines[index] == "" }

// skipOptions passes the lines between a directive and the blank line before its body.
func (r *rstRenderer) skipOptions() {
	if r.isBlank(r.next) || !option.MatchString(r.lines[r.next]) {
		return
	}
	for !r.isBlank(r.next) {
		r.next++
	}
}

// takeBody consumes the lines that are indented further than what opens them.
func (r *rstRenderer) takeBody(indent int) string {
	var body strings.Builder
	for ; r.next < len(r.lines); r.next++ {
		line := expandTabs(r.lines[r.next])
		if line != "" && len(line)-len(strings.TrimLeft(line, " ")) <= indent {
			break
		}
		body.WriteString(line + "\n")
	}
	return body.String()
}

func columns(text string) int { return len(expandTabs(text)) }

// expandTabs uses the tab stops of Docutils.
func expandTabs(line string) string {
	const tabWidth = 8
	var expanded strings.Builder
	for i, part := range strings.Split(line, "\t") {
		if i > 0 {
			expanded.WriteString(strings.Repeat(" ", tabWidth-expanded.Len()%tabWidth))
		}
		expanded.WriteString(part)
	}
	return expanded.String()
}
