package dataflow

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
)

// ReachingDefinitions asks which stores to stack slots, d1, d2 and so on, may be the latest to their slot.
func ReachingDefinitions(f *ir.Function) *Problem {
	p := &Problem{Title: "Reaching definitions", Function: f, FactOf: map[*ir.Instr]Fact{}}
	slots := slotsOf(f)
	definitions := map[*ir.Instr][]Fact{} // of each slot
	for in := range f.Instrs() {
		if slot := slots.accessedBy(in, ir.Store); slot != nil {
			p.FactOf[in] = p.addFact("d" + strconv.Itoa(len(p.Facts)+1))
			definitions[slot] = append(definitions[slot], p.FactOf[in])
		}
	}
	p.effect = func(in *ir.Instr) (others, own []Fact) {
		slot := slots.accessedBy(in, ir.Store)
		if slot == nil {
			return nil, nil
		}
		isOwn := func(definition Fact) bool { return definition == p.FactOf[in] }
		return slices.DeleteFunc(slices.Clone(definitions[slot]), isOwn), []Fact{p.FactOf[in]}
	}
	return p
}
