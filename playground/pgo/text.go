package pgo

// Editing a module's source so that it has the module's profile, and is otherwise as it was typed.
// The edits go word by word, so they depend on no layout and touch no comment.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// heading stands above the nodes that are added.
const heading = "; Profile: how often each function was called, and each branch went each way."

type editor struct {
	*script
	next  int // the first free number for a node
	nodes []string
}

// holder is a function or a branch, by the word after which its profile goes.
type holder struct {
	last int
	lead string
	node *ir.MDNode // nil for a branch that never ran
}

func editText(source string, m *ir.Module) string {
	e := &editor{script: scan(source)}
	var holders []holder
	for _, f := range m.Functions() {
		for b := range f.Blocks() {
			if b.IsEntry() {
				holders = append(holders, holder{e.clearHeader(f, b), " !prof ", f.Metadata(ir.MDProf)})
			}
			if branch := b.Terminator(); takesWeights(b) {
				holders = append(holders, holder{e.clearBranch(branch), ", !prof ", branch.Metadata(ir.MDProf)})
			}
		}
	}
	definitions := e.definitions()
	e.clearSummary(definitions)
	e.clearOrphans(definitions)
	for name, at := range definitions {
		if n, _ := strconv.Atoi(name[1:]); !e.isDeleted[at] {
			e.next = max(e.next, n+1)
		}
	}

	for _, h := range holders {
		if h.node != nil {
			e.after[h.last] = h.lead + e.define(h.node)
		}
	}
	flags := m.Named(flagsName)
	summary := e.define(flags[len(flags)-1])
	// A second list of flags adds to the first.
	e.nodes = append(e.nodes, "!"+flagsName+" = !{"+summary+"}\n")
	return strings.TrimRight(e.String(), "\r\n") + "\n\n" + heading + "\n" + strings.Join(e.nodes, "")
}

// clearHeader deletes a function's profile, and gives the last word before its body.
func (e *editor) clearHeader(f *ir.Function, entry *ir.Block) int {
	brace := e.indexAt(entry.Pos()) - 1
	for i := e.indexAt(f.Pos()); i < brace; i++ {
		if e.word(i) == "!prof" {
			e.delete(i, e.endOfNode(i+1))
		}
	}
	return brace - 1
}

// clearBranch deletes a branch's weights, and gives its last word.
func (e *editor) clearBranch(branch *ir.Instr) int {
	label := e.find("label", e.indexAt(branch.Pos()))
	var end int
	if branch.Op() == ir.Br {
		end = e.find("label", label+1) + 2
	} else {
		end = e.find("]", label) + 1
	}
	for e.word(end) == "," {
		comma := end
		end = e.endOfNode(comma + 2)
		if e.word(comma+1) == "!prof" {
			e.delete(comma, end)
		}
	}
	return end - 1
}

// definitions finds the word at which each numbered node is defined.
func (e *editor) definitions() map[string]int {
	found := map[string]int{}
	for i, word := range e.words {
		number, isNode := strings.CutPrefix(word.Text, "!")
		if _, err := strconv.Atoi(number); isNode && err == nil && e.word(i+1) == "=" {
			found[word.Text] = i
		}
	}
	return found
}

// clearSummary takes an earlier summary out of the module's flags.
func (e *editor) clearSummary(definitions map[string]int) {
	for list := e.find("!"+flagsName, 0); list < len(e.words); list = e.find("!"+flagsName, list+1) {
		end := e.endOfNode(list + 2)
		first := e.find("{", list) + 1
		for i := first; i < end-1; i += 2 {
			at, isDefined := definitions[e.word(i)]
			isSummary := isDefined && e.hasBetween(spell(summaryKey), at, e.endOfNode(at+2))
			switch {
			case !isSummary:
			case i > first:
				e.delete(i-1, i+1)
			case e.word(i+1) == ",":
				e.delete(i, i+2)
			case e.find("=", end) == len(e.words):
				e.delete(list, end)
			default:
				e.delete(i, i+1) // the empty list keeps its place among the named ones
			}
		}
	}
}

// clearOrphans deletes the nodes that only the earlier profile used.
func (e *editor) clearOrphans(definitions map[string]int) {
	mentions := map[string]int{}
	var released []string
	for i, word := range e.words {
		if e.isDeleted[i] {
			released = append(released, word.Text)
		} else if _, isNode := definitions[word.Text]; isNode {
			mentions[word.Text]++
		}
	}
	for len(released) > 0 {
		name := released[0]
		released = released[1:]
		if mentions[name] != 1 { // which is its definition
			continue
		}
		at := definitions[name]
		end := e.endOfNode(at + 2)
		e.delete(at, end)
		for _, word := range e.words[at:min(end, len(e.words))] {
			mentions[word.Text]--
			released = append(released, word.Text)
		}
	}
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

// withComments puts the comments of a source above its module as printed, but for those that the printer writes itself.
func withComments(source, printed string) string {
	written := map[string]bool{}
	for _, comment := range scan(printed).comments {
		written[comment] = true
	}
	own := slices.DeleteFunc(scan(source).comments, func(comment string) bool { return written[comment] })
	return strings.Join(append(own, printed), "\n")
}
