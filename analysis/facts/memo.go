package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Memo holds the bits of the instructions that were last asked about, until the module changes. It
// suits a pass that tries many rewrites on one instruction. Its zero value is empty.
type Memo struct {
	slots [32]struct {
		question
		answer apint.Known
	}
}

type question struct {
	about, at *ir.Instr
	epoch     ir.Epoch
	depth     int32
	branches  bool
	dominance bool
}

func (m *Memo) known(q Query, in *ir.Instr) apint.Known {
	asked := question{in, q.Instr, in.Type().Context().Epoch(), int32(q.depth), q.Branches, q.Dom != nil}
	slot := &m.slots[uint(in.Index()+5*q.depth)%uint(len(m.slots))]
	if slot.question != asked {
		answer := q.computeKnown(in)
		slot.question, slot.answer = asked, answer
	}
	return slot.answer
}
