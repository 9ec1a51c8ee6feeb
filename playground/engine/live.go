package engine

// Modules that are kept for hints: the input, whose values know where they were written, and the last replays.

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/words"
)

type liveModule struct {
	*ir.Module
	moment   int32 // how many changes came before it
	names    *print.Printer
	analyses analysis.Cache

	// Only for the input:
	lines    []string
	writings []writing // in the order of the text
	written  map[ir.ID]writing
}

// writing is where a value's definition starts in the input. The column counts bytes.
type writing struct {
	line, column int
	value        ir.Value
}

// theInput stands for a moment in the list of recent modules.
const theInput = -1

// live gives the module at a moment, and makes it only if it is not among the recent ones.
func (c *recent) live(moment int32, build func() (*liveModule, error)) (*liveModule, error) {
	switch {
	case c.modules[0] != nil && c.modules[0].moment == moment:
	case c.modules[1] != nil && c.modules[1].moment == moment:
		c.modules[0], c.modules[1] = c.modules[1], c.modules[0]
	default:
		m, err := build()
		if err != nil {
			return nil, err
		}
		m.moment, m.names = moment, print.New(m.Module)
		c.modules[0], c.modules[1] = m, c.modules[0]
	}
	return c.modules[0], nil
}

func (r *Result) liveAt(ctx context.Context, at place, options Options) (*liveModule, error) {
	return r.recent.live(at.changes, func() (*liveModule, error) {
		m, err := r.replay(ctx, at, options)
		return &liveModule{Module: m}, err
	})
}

func (r *Result) liveInput() (*liveModule, error) {
	return r.recent.live(theInput, func() (*liveModule, error) {
		read, err := r.input.load(r.input.IR, r.input.IR != r.source)
		if err != nil {
			return nil, err
		}
		m := &liveModule{Module: read.Module, lines: strings.Split(r.input.IR, "\n"), written: map[ir.ID]writing{}}
		m.findWritings(read.Origin)
		return m, nil
	})
}

func (m *liveModule) findWritings(origin func(offset int) int) {
	starts := make([]int, len(m.lines))
	for i := 1; i < len(starts); i++ {
		starts[i] = starts[i-1] + len(m.lines[i-1]) + 1
	}
	note := func(v ir.Value, pos int) {
		if pos == 0 {
			return // it stands for something that was written in an old form
		}
		offset := origin(pos)
		line := sort.SearchInts(starts, offset+1) - 1
		m.written[v.ID()] = writing{line, min(offset-starts[line], len(m.lines[line])), v}
		m.writings = append(m.writings, m.written[v.ID()])
	}
	for _, f := range m.Functions() {
		note(f, f.Pos())
		for b := range f.Blocks() {
			note(b, b.Pos())
			for in := range b.Instrs() {
				note(in, in.Pos())
			}
		}
	}
	slices.SortStableFunc(m.writings, func(a, b writing) int { return cmp.Or(a.line-b.line, a.column-b.column) })
}

// writtenAt finds the function and the instruction that a place in the input belongs to. Either may be nil.
func (m *liveModule) writtenAt(line, column int) (f *ir.Function, in *ir.Instr) {
	from := sort.Search(len(m.writings), func(i int) bool { return m.writings[i].line >= line })
	for _, w := range m.writings[from:] {
		if w.line > line || in != nil && w.column > column {
			break
		}
		switch v := w.value.(type) {
		case *ir.Function:
			f = v
		case *ir.Block:
			f = v.Function()
		case *ir.Instr:
			f, in = v.Function(), v
		}
	}
	if f != nil || from == 0 {
		return f, in
	}
	// The line starts nothing, but it may go on with an instruction, as the cases of a switch do.
	previous, ok := m.writings[from-1].value.(*ir.Instr)
	if !ok {
		return nil, nil
	}
	if first, _ := words.Cut(m.lines[line]); continues(previous, first) {
		in = previous
	}
	return previous.Function(), in
}

func continues(in *ir.Instr, word string) bool {
	switch in.Op() {
	case ir.Switch:
		return word == "]" || len(word) > 1 && word[0] == 'i' && strings.Trim(word[1:], "0123456789") == ""
	case ir.Invoke, ir.CallBr:
		return word == "to"
	case ir.LandingPad:
		return word == "cleanup" || word == "catch" || word == "filter"
	}
	return false
}

// spell gives a value's name as the reader sees it. The input may number with gaps, which the printer closes.
func (m *liveModule) spell(v ir.Value) string {
	if w, ok := m.written[v.ID()]; ok && w.value == v && v.Name() == "" {
		first, rest := words.Cut(m.lines[w.line][w.column:])
		second, _ := words.Cut(rest)
		if _, isBlock := v.(*ir.Block); isBlock && second == ":" {
			return "%" + first
		} else if !isBlock && second == "=" {
			return first
		}
	}
	return m.names.Ref(v)
}

// quote gives the first line of an instruction, without what is only clutter in a hint.
func (m *liveModule) quote(in *ir.Instr) string {
	w, ok := m.written[in.ID()]
	if ok {
		return brief(m.lines[w.line][w.column:])
	}
	line, _, _ := strings.Cut(m.names.Instr(in), "\n")
	return brief(line)
}

// global finds a global by its name with the "@", or gives nil.
func (m *liveModule) global(name string) ir.Global {
	if g := m.Global(strings.TrimPrefix(name, "@")); g != nil {
		return g
	}
	for _, g := range m.Globals() {
		if m.names.Ref(g) == name {
			return g
		}
	}
	return nil
}

// local finds an argument, a block or an instruction by its name with the "%", or gives nil.
func (m *liveModule) local(f *ir.Function, name string) ir.Value {
	if v := f.Local(name[1:]); v != nil {
		return v
	}
	for b := range f.Blocks() {
		for in := range b.Instrs() {
			if !in.Type().IsVoid() && m.spell(in) == name {
				return in
			}
		}
		if m.spell(b) == name {
			return b
		}
	}
	for _, arg := range f.Args() {
		if m.spell(arg) == name {
			return arg
		}
	}
	return nil
}
