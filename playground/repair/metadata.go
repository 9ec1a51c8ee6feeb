package repair

// Metadata that a function refers to, and that was not pasted with it. It holds only hints and debug
// information, so the function means the same without.

import (
	"github.com/optplay/optplay/playground/words"
	"slices"
	"strings"
)

func (d *document) dropDanglingMetadata() {
	dangling := d.danglingNodes()
	if len(dangling) == 0 {
		return
	}
	var kinds orderedSet
	for _, l := range d.lines {
		if !strings.Contains(l.text, "!") {
			continue
		}
		l.text = withoutAttachments(l.text, dangling, &kinds)
		ts := tokenize(l.text)
		if kind := describingOnly(ts); kind != "" && slices.ContainsFunc(ts, func(t words.Word) bool { return dangling[t.Text] }) {
			kinds.add(kind)
			drop(l)
		}
	}
	if d.sweep(); kinds.names != nil {
		d.report("Removed metadata whose nodes are missing: " + listed(kinds.names) + ".")
	}
}

// danglingNodes finds those that are not defined, and those that lead to one.
func (d *document) danglingNodes() map[string]bool {
	defined := map[string]bool{}
	holders := map[string][]string{} // by node: the nodes that hold it
	var used orderedSet
	for _, l := range d.lines {
		ts := tokenize(l.text)
		isDefinition := isNode(ts.at(0)) && ts.at(1) == "="
		for i, t := range ts {
			switch {
			case !isNode(t.Text):
			case i == 0 && isDefinition:
				defined[t.Text] = true
			case isDefinition:
				holders[t.Text] = append(holders[t.Text], ts.at(0))
				fallthrough
			default:
				used.add(t.Text)
			}
		}
	}
	dangling := map[string]bool{}
	work := slices.DeleteFunc(used.names, func(node string) bool { return defined[node] })
	for len(work) > 0 {
		node := work[len(work)-1]
		if work = work[:len(work)-1]; !dangling[node] {
			dangling[node], work = true, append(work, holders[node]...)
		}
	}
	return dangling
}

// withoutAttachments removes each ", !kind !7" whose node dangles.
func withoutAttachments(text string, dangling map[string]bool, kinds *orderedSet) string {
	ts := tokenize(text)
	var edits []edit
	for i := 2; i < len(ts); i++ {
		if kind := ts.at(i - 1); dangling[ts.at(i)] && isName(kind, '!') && isLetter(kind[1]) {
			before := i - 2
			if before > 0 && ts.at(before) == "," {
				before--
			}
			edits = append(edits, edit{ts[before].To(), ts[i].To(), ""})
			kinds.add(kind)
		}
	}
	return edited(text, edits)
}

// describingOnly names a line that can go with its metadata, and gives "" for one that computes something.
func describingOnly(ts tokens) string {
	switch first, callee := ts.at(0), ts.firstGlobal(); {
	case isNode(first):
		return "the nodes that hold them"
	case isName(first, '!'), strings.HasPrefix(first, "#dbg_"):
		return first
	case hasAnyPrefix(callee, "@llvm.dbg.", "@llvm.experimental.noalias.scope.decl"):
		return callee
	}
	return ""
}
