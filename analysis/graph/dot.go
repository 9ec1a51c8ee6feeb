package graph

// Graphviz's language.

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// DOT writes the graph for Graphviz. Nodes are plain boxes, whose labels have no syntax but the escapes.
func (g Graph) DOT(title string) string {
	var dot strings.Builder
	dot.WriteString(`digraph "` + escape(title) + "\" {\n\tlabel=\"" + escape(title) + "\";\n")
	dot.WriteString("\tnode [shape=box, fontname=\"Courier\"];\n\n")
	for _, n := range g.Nodes {
		dot.WriteString("\t" + dotName(n.ID) + ` [label="` + escape(n.Name))
		if n.Lines != nil {
			dot.WriteString(`\l`)
		}
		for _, line := range n.Lines {
			dot.WriteString("  " + escape(line.Text) + `\l`)
		}
		dot.WriteString("\"];\n")
	}
	for _, e := range g.Edges {
		dot.WriteString("\t" + dotName(e.From) + " -> " + dotName(e.To))
		if e.Label != "" {
			dot.WriteString(` [label="` + escape(e.Label) + `"]`)
		}
		dot.WriteString(";\n")
	}
	return dot.String() + "}\n"
}

func dotName(id ir.ID) string { return "Node" + strconv.Itoa(int(id)) }

// escape makes text stand for itself between quotes, where Graphviz also reads HTML's entities.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			escaped.WriteString(`\` + string(r))
		case r == '&':
			escaped.WriteString("&amp;")
		case r < ' ':
			escaped.WriteByte(' ')
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
