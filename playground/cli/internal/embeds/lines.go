package embeds

// Carries line numbers through the Markdown renderer and the HTML parser, neither of which keeps them.

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
)

// lineAttribute is added to every tag. A comment of this name and a number sets the line that follows it.
const lineAttribute = "optplay-line"

// InMarkdown gives the examples of a page in GitHub's Markdown, in order. The line of one that is
// deep in a list or a table is only near.
func InMarkdown(page string) ([]Example, error) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	source := []byte(page)
	var rendered strings.Builder
	line, counted := 1, 0
	for block := markdown.Parser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		if start := block.Pos(); start > counted {
			line, counted = line+bytes.Count(source[counted:start], []byte("\n")), start
		}
		fmt.Fprintf(&rendered, "<!--%s%d-->", lineAttribute, line)
		if err := markdown.Renderer().Render(&rendered, source, block); err != nil {
			return nil, err
		}
	}
	return InHTML(rendered.String())
}

func numberTags(page string) string {
	var numbered strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(page))
	for line := 1; tokens.Next() != html.ErrorToken; {
		raw := string(tokens.Raw())
		switch token := tokens.Token(); {
		case token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken:
			token.Attr = append(token.Attr, html.Attribute{Key: lineAttribute, Val: strconv.Itoa(line)})
			numbered.WriteString(token.String())
		case token.Type == html.CommentToken && strings.HasPrefix(token.Data, lineAttribute):
			line, _ = strconv.Atoi(token.Data[len(lineAttribute):])
		default:
			numbered.WriteString(raw)
		}
		line += strings.Count(raw, "\n")
	}
	return numbered.String()
}
