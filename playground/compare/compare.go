// Package compare finds the difference between two modules that different pipelines made of one input,
// or between one of those and what another program printed.
//
// It pairs the values of one module with those of the other, gives partners the same name, and prints both again.
// A line that then reads alike on both sides is no difference, whatever its values were called. A poor pairing
// can make a diff longer, but never hides a difference.
package compare

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/trace"
)

// Modules gives the diff from a to b, which is empty if they differ only in names and in the order of their globals.
// It renames their values, so they are of no use afterwards. It calls goOn between functions, and stops with its error.
func Modules(a, b *ir.Module, goOn func() error) (trace.Diff, error) {
	return diff(&pairing{left: newSide(a), right: newSide(b), ofOneText: true}, goOn)
}

// WithPrinted is Modules for a b that was read from another program's output. The name of the source file is no difference.
func WithPrinted(a, b *ir.Module, goOn func() error) (trace.Diff, error) {
	header := b.Header()
	header.Name, header.SourceFile = a.Header().Name, a.Header().SourceFile
	b.SetHeader(header)
	return diff(&pairing{left: newSide(a), right: newSide(b)}, goOn)
}

func diff(p *pairing, goOn func() error) (trace.Diff, error) {
	left, right := p.left, p.right
	globals := p.pairGlobals()
	for _, pair := range globals {
		f, _ := pair[0].(*ir.Function)
		g, _ := pair[1].(*ir.Function)
		if f != nil && g != nil {
			p.pairBodies(f, g)
		}
		if err := goOn(); err != nil {
			return trace.Diff{}, err
		}
	}
	for _, s := range []*side{left, right} {
		s.nameByClass()
		s.neutral = printOf(s.module)
		s.neutral.spellOutNumbers()
		if err := goOn(); err != nil {
			return trace.Diff{}, err
		}
	}

	var parts [][2][]trace.Item
	for _, pair := range globals {
		// An entry block has a label only if it has a name, and names do not count.
		withEntry := left.labelsEntry(pair[0]) == right.labelsEntry(pair[1]) || pair[0] == nil || pair[1] == nil
		parts = append(parts, [2][]trace.Item{left.items(pair[0], withEntry), right.items(pair[1], withEntry)})
	}
	return trace.DiffItems(append(parts, [2][]trace.Item{left.restNotIn(right), right.restNotIn(left)})), nil
}

// side is one of the two modules.
type side struct {
	module           *ir.Module
	written, neutral *printed // before and after partners are given one name
	classes          []int    // by ID, a number that a value shares with its partner alone, or 0 if it has none
	shapes           shapes
}

func newSide(m *ir.Module) *side {
	return &side{module: m, written: printOf(m), shapes: newShapes(m)}
}

func (s *side) class(v ir.Value) int {
	if id := int(v.ID()); id < len(s.classes) {
		return s.classes[id]
	}
	return 0
}

func (s *side) setClass(v ir.Value, class int) {
	if missing := int(v.ID()) + 1 - len(s.classes); missing > 0 {
		s.classes = append(s.classes, make([]int, missing)...)
	}
	s.classes[v.ID()] = class
}

// locals lists a function's arguments, and each block before its instructions.
func locals(f *ir.Function) []ir.Value {
	all := make([]ir.Value, 0, len(f.Args())+f.NumBlocks()+f.NumInstrs())
	for _, arg := range f.Args() {
		all = append(all, arg)
	}
	for b := range f.Blocks() {
		all = append(all, b)
		for in := range b.Instrs() {
			all = append(all, in)
		}
	}
	return all
}

type nameable interface{ SetName(string) }

func (s *side) nameByClass() {
	for _, f := range s.module.Functions() {
		values := locals(f)
		for _, v := range values {
			v.(nameable).SetName("") // or an old name could be in the way of a new one
		}
		for _, v := range values {
			if class := s.class(v); class != 0 && !v.Type().IsVoid() {
				v.(nameable).SetName("v" + strconv.Itoa(class))
			}
		}
	}
}

func (s *side) labelsEntry(g ir.Global) bool {
	f, isFunction := g.(*ir.Function)
	return isFunction && !f.IsDeclaration() && s.written.lines[f.Entry().ID()] != ""
}

// items cuts a global into what the diff aligns. It gives nil for none.
func (s *side) items(g ir.Global, withEntry bool) []trace.Item {
	if g == nil {
		return nil
	}
	item := func(v ir.Value) trace.Item {
		return trace.Item{Class: s.class(v), Text: s.written.lines[v.ID()], Neutral: s.neutral.lines[v.ID()]}
	}
	items := []trace.Item{item(g)}
	f, isFunction := g.(*ir.Function)
	if !isFunction || f.IsDeclaration() {
		return items
	}
	for b := range f.Blocks() {
		label := item(b)
		label.Neutral, _, _ = strings.Cut(label.Neutral, ":") // the "; preds" comment follows from the branches
		if !b.IsEntry() {
			label.Text = "\n" + label.Text
		}
		if !b.IsEntry() || withEntry && label.Text != "" {
			items = append(items, label)
		}
		for in := range b.Instrs() {
			next := item(in)
			next.Movable = !in.IsTerminator()
			items = append(items, next)
		}
	}
	return append(items, trace.Item{Class: closingBrace, Text: "}\n"})
}

// restNotIn gives the types, attribute groups, metadata and so on that the other side lacks.
func (s *side) restNotIn(other *side) []trace.Item {
	theirs := map[string]bool{}
	for _, line := range other.neutral.rest {
		theirs[line] = true
	}
	var items []trace.Item
	for i, line := range s.neutral.rest {
		if !theirs[line] {
			items = append(items, trace.Item{Text: s.written.rest[i], Neutral: line})
		}
	}
	return items
}
