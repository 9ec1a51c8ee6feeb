package pgo

// Editing a module's source so that it has the module's profile, and is otherwise as it was typed.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// heading stands above the nodes that are added, so that the next profile can replace them.
const heading = "; Profile: how often each function was called, and each branch went each way.\n"

type editor struct {
	lines  []string
	starts []int // of the lines
	next   int   // the first free number for a node
	nodes  []string
}

func editText(source string, m *ir.Module) string {
	e := &editor{}
	offset, isOldNode := 0, false
	for line := range strings.Lines(source) {
		e.starts, offset = append(e.starts, offset), offset+len(line)
		if isOldNode = line == heading || isOldNode && line[0] == '!'; isOldNode {
			line = ""
		}
		e.lines = append(e.lines, line)
		name, _, _ := strings.Cut(line, "=")
		if n, err := strconv.Atoi(strings.Trim(name, "! \t")); err == nil {
			e.next = max(e.next, n+1)
		}
	}
	for _, f := range m.Functions() {
		if !f.IsDeclaration() {
			e.attach(f.Pos(), "{", f.Metadata(ir.MDProf))
		}
		for b := range f.Blocks() {
			if branch := b.Terminator(); takesWeights(b) && branch.Op() == ir.Br {
				e.attach(branch.Pos(), "", branch.Metadata(ir.MDProf))
			} else if takesWeights(b) {
				e.attach(branch.Pos(), "]", branch.Metadata(ir.MDProf))
			}
		}
	}
	flags := m.Named(flagsName)
	summary := e.define(flags[len(flags)-1])
	// A second list of flags adds to the first.
	e.nodes = append(e.nodes, "!"+flagsName+" = !{"+summary+"}\n")
	return strings.TrimRight(strings.Join(e.lines, ""), "\n") + "\n\n" + heading + strings.Join(e.nodes, "")
}

// attach gives a !prof, or with nil takes it away, on the first line from pos on that has the mark.
func (e *editor) attach(pos int, mark string, node *ir.MDNode) {
	i, _ := slices.BinarySearch(e.starts, pos+1)
	for i--; i < len(e.lines); i++ {
		code := strings.TrimRight(withoutComment(e.lines[i]), " \t\r\n")
		if !strings.Contains(code, mark) {
			continue
		}
		rest := e.lines[i][len(code):]
		if before, after, found := strings.Cut(code, "!prof !"); found {
			code = strings.TrimRight(before, ", ") + strings.TrimLeft(after, "0123456789")
		}
		if head, isHeader := strings.CutSuffix(code, "{"); isHeader && node != nil {
			code = strings.TrimRight(head, " ") + " !prof " + e.define(node) + " {"
		} else if node != nil {
			code += ", !prof " + e.define(node)
		}
		e.lines[i] = code + rest
		return
	}
}

func withoutComment(line string) string {
	isQuoted := false
	for i := range len(line) {
		if isQuoted = isQuoted != (line[i] == '"'); line[i] == ';' && !isQuoted {
			return line[:i]
		}
	}
	return line
}

// define adds a node, and gives its name.
func (e *editor) define(node *ir.MDNode) string {
	name := "!" + strconv.Itoa(e.next)
	e.next++
	e.nodes = append(e.nodes, name+" = "+spell(node)+"\n")
	return name
}

// spell writes a part of a profile, with the nodes inside it in place.
func spell(md ir.Metadata) string {
	switch md := md.(type) {
	case ir.MDString:
		return `!"` + string(md) + `"`
	case *ir.MDNode:
		var operands []string
		for _, operand := range md.Operands() {
			operands = append(operands, spell(operand))
		}
		return "!{" + strings.Join(operands, ", ") + "}"
	}
	n, _ := ir.MDAsInt(md)
	return print.Type(md.(*ir.ValueMD).Value().Type()) + " " + string(n.AppendSigned(nil))
}
