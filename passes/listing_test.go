package passes_test

// A module's text, cut into parts that can be compared one at a time with opt-22's.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

const namePattern = `(?:"[^"]*"|[-\w.$]+)`

var (
	predsNote = regexp.MustCompile(` +; preds = .*`)
	// partStart finds the name of the function, global, comdat or named metadata that a line begins.
	partStart = regexp.MustCompile(`^(?:(?:define|declare) [^@]*)?([@$]` + namePattern + `|![a-z][\w.]*)(?:\(| = )`)
	// sharedLine defines what parts refer to: an attribute group, a metadata node or a struct.
	sharedLine = regexp.MustCompile(`^(?:attributes )?([#!]\d+|%` + namePattern + `) = (.*)`)
	reference  = regexp.MustCompile(`[#!]\d+|%` + namePattern)
)

// listing holds each part of a module under its name, such as "@f". What has no name is under "".
type listing struct {
	names []string
	text  map[string]string
}

// list leaves out local names and the order of phi entries. It changes the module.
func list(m *ir.Module) listing {
	for _, f := range m.Functions() {
		normalize(f)
	}
	l, shared := listing{text: map[string]string{}}, map[string]string{}
	current := ""
	for line := range strings.Lines(predsNote.ReplaceAllString(print.Module(m), "")) {
		if line == "\n" || line[0] == ';' {
			continue
		}
		if definition := sharedLine.FindStringSubmatch(line); definition != nil {
			shared[definition[1]] = definition[2]
			continue
		}
		if start := partStart.FindStringSubmatch(line); start != nil {
			current = start[1]
			l.names = append(l.names, current)
		}
		l.text[current] += line
	}
	for name, text := range l.text {
		l.text[name] = selfContained(text, shared)
	}
	return l
}

// selfContained appends to a part all that it refers to, numbered afresh, so that other parts cannot affect it.
func selfContained(text string, shared map[string]string) string {
	var mentioned []string
	renumber := func(name string) string {
		if _, isShared := shared[name]; !isShared {
			return name
		}
		if !slices.Contains(mentioned, name) {
			mentioned = append(mentioned, name)
		}
		if name[0] == '%' {
			return name
		}
		return name[:1] + strconv.Itoa(slices.Index(mentioned, name))
	}
	text = reference.ReplaceAllStringFunc(text, renumber)
	for i := 0; i < len(mentioned); i++ {
		text += reference.ReplaceAllStringFunc(mentioned[i]+" = "+shared[mentioned[i]], renumber) + "\n"
	}
	return text
}

func normalize(f *ir.Function) {
	for _, arg := range f.Args() {
		arg.SetName("")
	}
	var position ir.BlockMap[int]
	for i, b := range slices.Collect(f.Blocks()) {
		b.SetName("")
		position.Set(b, i)
	}
	for in := range f.Instrs() {
		in.SetName("")
		if in.Op() == ir.Phi {
			sortEntries(in, &position)
		}
	}
}

func sortEntries(phi *ir.Instr, position *ir.BlockMap[int]) {
	blocks := slices.Clone(phi.IncomingBlocks())
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return position.Get(a) - position.Get(b) })
	for _, b := range blocks {
		phi.AddIncoming(phi.IncomingFrom(b), b)
	}
	for range blocks {
		phi.RemoveIncoming(0)
	}
}
