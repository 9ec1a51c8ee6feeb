package dataflow

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Liveness asks which variables some path will read before it writes them. A variable is a stack slot, an
// argument, or a value that outlives its block. A phi reads its operand on the edge that brings it.
func Liveness(f *ir.Function) *Problem {
	p := &Problem{Title: "Live variables", Function: f, IsBackward: true}
	slots, names := slotsOf(f), print.New(f.Module())
	variables := map[ir.Value][]Fact{} // one fact for a variable, and none for any other value
	for _, arg := range f.Args() {
		variables[arg] = []Fact{p.addFact(names.Ref(arg))}
	}
	for in := range f.Instrs() {
		if slots.Has(in) || outlivesBlock(in) {
			variables[in] = []Fact{p.addFact(names.Ref(in))}
		}
	}
	for b := range f.Blocks() {
		for phi := range b.Phis() {
			for v, from := range phi.Incoming() {
				p.onEdges.Set(from, append(p.onEdges.Get(from), variables[v]...))
			}
		}
	}
	p.effect = func(in *ir.Instr) (written, read []Fact) {
		if slot := slots.accessedBy(in, ir.Store); slot != nil {
			return variables[slot], variables[in.Operand(0)]
		}
		if in.Op() != ir.Phi && !in.IsLifetimeMarker() {
			for _, operand := range in.Operands() {
				read = append(read, variables[operand]...)
			}
		}
		if slots.Has(in) {
			return nil, read // an alloca puts nothing in its slot
		}
		return variables[in], read
	}
	return p
}

func outlivesBlock(in *ir.Instr) bool {
	for user := range in.Users() {
		if user.Block() != in.Block() || user.Op() == ir.Phi {
			return true
		}
	}
	return false
}
