package stepper

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// names spells values so that a reader can follow them from step to step. An unnamed value keeps the number that
// it had at the first step, where the printer would close each gap, and an erased value keeps its last name.
type names struct {
	*print.Printer
	numbers map[ir.ID]int
	next    map[*ir.Function]int
	last    map[ir.ID]string
}

func newNames(m *ir.Module) *names {
	n := &names{Printer: print.New(m), numbers: map[ir.ID]int{}, next: map[*ir.Function]int{}, last: map[ir.ID]string{}}
	n.LocalNumber = n.number
	return n
}

func (n *names) number(v ir.Value) int {
	if _, isKnown := n.numbers[v.ID()]; !isKnown {
		n.numberNewValues(v.(interface{ Function() *ir.Function }).Function())
	}
	if number, isKnown := n.numbers[v.ID()]; isKnown {
		return number
	}
	return -1
}

func (n *names) numberNewValues(f *ir.Function) {
	if f == nil {
		return
	}
	add := func(v ir.Value) {
		if _, isKnown := n.numbers[v.ID()]; !isKnown && v.Name() == "" {
			n.numbers[v.ID()] = n.next[f]
			n.next[f]++
		}
	}
	for _, arg := range f.Args() {
		add(arg)
	}
	for b := range f.Blocks() {
		add(b)
		for in := range b.Instrs() {
			if !in.Type().IsVoid() {
				add(in)
			}
		}
	}
}

// spell describes an instruction that has no name.
func (n *names) spell(v ir.Value) string {
	in := ir.AsInstr(v)
	switch {
	case in == nil:
		return n.Ref(v)
	case in.Block() == nil && n.last[in.ID()] != "":
		return n.last[in.ID()]
	case in.Block() == nil:
		return "the " + in.Op().String()
	case in.Type().IsVoid():
		return "the " + in.Op().String() + " in " + n.Ref(in.Block())
	}
	return n.Ref(in)
}

// remember is for when an instruction is gone.
func (n *names) remember(in *ir.Instr) { n.last[in.ID()] = n.spell(in) }
