package embeds

// The code blocks that generators of documentation write.

import (
	"regexp"

	"golang.org/x/net/html"
)

func isMarkedAsIR(pre *html.Node) bool {
	for child := range pre.ChildNodes() {
		if isElement(child, "code") && hasClass(child, "language-llvm") {
			return true
		}
	}
	isMarked := func(n *html.Node) bool { return hasClass(n, "language-llvm") || hasClass(n, "highlight-llvm") }
	return hasClass(pre, "llvm") || value(pre, "data-language") == "llvm" || within(pre, isMarked)
}

var startOfIR = regexp.MustCompile(`^\s*(?:[;%@$!]|define|declare|target|source_filename)`)

// isColouredAsIR is for Pygments, which names no language as MkDocs runs it. Only for IR does it give a RUN line this class.
func isColouredAsIR(pre *html.Node) bool {
	if !within(pre, func(n *html.Node) bool { return hasClass(n, "highlight") }) {
		return false
	}
	for node := range pre.Descendants() {
		if !isElement(node, "span") || !hasClass(node, "c") {
			continue
		}
		if line, _ := runLineIn(textOf(node)); line != "" {
			return startOfIR.MatchString(textOf(pre))
		}
	}
	return false
}

// takeBlocksBack is for Python-Markdown, which puts each tag of an element in a paragraph of its own. So the element
// ends with the first, and its blocks lie between that and an empty one.
func takeBlocksBack(embed *html.Node) {
	if embed.FirstChild != nil || !isElement(embed.Parent, "p") {
		return
	}
	var blocks []*html.Node
	next := nextElement(embed.Parent)
	for ; next != nil && len(blocksIn(next)) > 0; next = nextElement(next) {
		blocks = append(blocks, next)
	}
	if next == nil || !isElement(next, "p") || next.FirstChild != nil {
		return
	}
	for _, block := range blocks {
		block.Parent.RemoveChild(block)
		embed.AppendChild(block)
	}
}

// blocksIn gives each <pre> that is, or is in, an element, except one of line numbers.
func blocksIn(element *html.Node) (blocks []*html.Node) {
	if isElement(element, "pre") {
		return []*html.Node{element}
	}
	for node := range element.Descendants() {
		if isElement(node, "pre") && !within(node, isLineNumbers) {
			blocks = append(blocks, node)
		}
	}
	return blocks
}

func isLineNumbers(n *html.Node) bool { return hasClass(n, "linenos") }

func nextElement(n *html.Node) *html.Node {
	n = n.NextSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}
