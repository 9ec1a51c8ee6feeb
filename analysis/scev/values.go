package scev

// This file remembers the expression of each instruction.

import "github.com/optplay/optplay/ir"

type description struct {
	in   *ir.Instr
	expr *Expr // nil once it is forgotten
}

// valueTable is a hash table with open addressing. A Go map is several times slower, and an [ir.InstrMap] would be as
// long as the function for each loop that a pass has added to.
type valueTable struct {
	slots []description // a power of two of them, and never full
	count int
}

func (t *valueTable) slot(in *ir.Instr) *description {
	for i := int(scramble(uint64(in.ID()))); ; i++ {
		if slot := &t.slots[i&(len(t.slots)-1)]; slot.in == in || slot.in == nil {
			return slot
		}
	}
}

func (t *valueTable) get(in *ir.Instr) *Expr { return t.slot(in).expr }

func (t *valueTable) set(in *ir.Instr, e *Expr) {
	slot := t.slot(in)
	if slot.in == nil {
		t.count++
	}
	*slot = description{in, e}
	if 4*t.count < 3*len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]description, 4*len(old))
	for _, d := range old {
		if d.in != nil {
			*t.slot(d.in) = d
		}
	}
}

func (t *valueTable) clear() {
	clear(t.slots)
	t.count = 0
}

func (s *Evolution) remember(in *ir.Instr, e *Expr) {
	if s.values.get(in) != e {
		s.values.set(in, e)
		s.log = append(s.log, description{in, e})
	}
}
