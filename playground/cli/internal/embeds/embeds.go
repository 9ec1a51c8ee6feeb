// Package embeds finds the embeds and links in a page of documentation.
//
// Markdown is rendered and the HTML parsed as a browser would, so what is found is what a reader gets.
// The rules are those of blocks.ts and markup.ts in web/embed.
package embeds

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/optplay/optplay/playground/link"
)

// Example is an embed or a link.
type Example struct {
	Line       int
	IR, Passes string
	Source     string  // the C or C++ that the IR was compiled from
	Lines      string  // the table that links the two
	Rules      string  // only a link holds them
	Off        string  // the steps that a link switches off
	Unrepaired bool    // whether a link has its texts read as opt reads them
	ShowsProof bool    // whether it opens on the verdicts on its pairs
	Record     *Record // the result that an element carries, if it does
	Err        error   // why a link or a record could not be read
}

// InHTML gives the examples of a page, in order.
func InHTML(page string) ([]Example, error) {
	document, err := html.Parse(strings.NewReader(numberTags(page)))
	if err != nil {
		return nil, err
	}
	for _, node := range slices.Collect(document.Descendants()) {
		if isEmbed(node) {
			takeBlocksBack(node)
		}
	}
	var examples []Example
	for node := range document.Descendants() {
		if node.Type != html.ElementNode || within(node, isUnchecked) {
			continue
		}
		if example, ok := read(node); ok {
			example.Line, _ = strconv.Atoi(value(node, lineAttribute))
			examples = append(examples, example)
		}
	}
	return examples, nil
}

func read(element *html.Node) (Example, bool) {
	switch element.Data {
	case "opt-play":
		return readElement(element), true
	case "pre":
		if (isMarkedAsIR(element) || isColouredAsIR(element)) && !within(element, isEmbed) {
			return splitRunLine(textOf(element))
		}
	case "a":
		return readLink(value(element, "href"))
	case "iframe":
		return readLink(value(element, "src"))
	}
	return Example{}, false
}

func readElement(embed *html.Node) Example {
	record, blocks, err := takeRecord(embed, blocksIn(embed))
	source := ""
	if hasLanguage(embed) && len(blocks) > 1 {
		source, blocks = strings.TrimRight(textOf(blocks[0]), " \t\n"), blocks[1:]
	}
	text := textOf(append(blocks, embed)[0])
	example, _ := splitRunLine(text)
	if passes, given := attribute(embed, "passes"); given {
		example = Example{IR: dedent(text), Passes: passes}
	}
	if source != "" {
		example.Source, example.Lines = source, value(embed, "lines")
	}
	example.ShowsProof = value(embed, "view") == link.ProofView
	example.Record, example.Err = record, err
	return example
}

func hasLanguage(embed *html.Node) bool {
	language := value(embed, "language")
	return language == link.C || language == link.CXX
}

func readLink(address string) (Example, bool) {
	experiment, err := link.Decode(address)
	if frame, err := url.Parse(address); err == nil && frame.Query().Has("view") {
		experiment.View = frame.Query().Get("view")
	}
	return Example{
		IR: experiment.IR, Passes: experiment.Passes, Rules: experiment.Rules, Off: experiment.Off,
		Source: experiment.Source.Text, Lines: experiment.Source.Lines,
		Unrepaired: experiment.Unrepaired, ShowsProof: experiment.View == link.ProofView, Err: err,
	}, !errors.Is(err, link.ErrNone)
}

func isEmbed(n *html.Node) bool { return isElement(n, "opt-play") }

func isUnchecked(n *html.Node) bool { return value(n, "data-optplay") == "unchecked" }

func textOf(element *html.Node) string {
	var text strings.Builder
	for node := range element.Descendants() {
		if node.Type == html.TextNode && !within(node, isLineNumbers) {
			text.WriteString(node.Data)
		} else if isElement(node, "br") {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// dedent takes off the blank lines and the indentation that only lay out the HTML.
func dedent(text string) string {
	var lines []string
	margin := len(text)
	for line := range strings.Lines(strings.TrimRight(text, " \t\n")) {
		if strings.TrimSpace(line) != "" {
			margin = min(margin, len(line)-len(strings.TrimLeft(line, " \t")))
		} else if lines == nil {
			continue
		}
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	for i, line := range lines {
		lines[i] = line[min(margin, len(line)):]
	}
	return strings.Join(lines, "\n")
}

// within reports whether a node, or one around it, passes a test.
func within(n *html.Node, test func(*html.Node) bool) bool {
	for ; n != nil; n = n.Parent {
		if test(n) {
			return true
		}
	}
	return false
}

func isElement(n *html.Node, tag string) bool { return n.Type == html.ElementNode && n.Data == tag }

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(value(n, "class")), class)
}

func value(n *html.Node, name string) string {
	text, _ := attribute(n, name)
	return text
}

func attribute(n *html.Node, name string) (text string, given bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}
