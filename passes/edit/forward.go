package edit

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// ForwardStores takes loads and stores to be the variable's only reads and writes, and replaces each
// load by the value that it would read, after telling replacing. The stores stay. A value that was
// defined for a block beforehand holds at that block's start.
func (s *SSA) ForwardStores(accesses []*ir.Instr, replacing func(load *ir.Instr, v ir.Value)) {
	var blocks []*ir.Block
	inBlock := map[*ir.Block][]*ir.Instr{}
	for _, in := range accesses {
		if inBlock[in.Block()] == nil {
			blocks = append(blocks, in.Block())
		}
		inBlock[in.Block()] = append(inBlock[in.Block()], in)
	}

	// Loads are replaced only at the end, since a stored value may itself be one of them.
	var loads []*ir.Instr
	reads := map[ir.Value]ir.Value{}
	for _, b := range blocks {
		current := s.Known(b)
		for _, in := range slices.SortedFunc(slices.Values(inBlock[b]), programOrder) {
			if in.Op() == ir.Store {
				current = in.Operand(0)
				s.Define(b, current)
			} else {
				loads, reads[in] = append(loads, in), current
			}
		}
	}
	for _, load := range loads {
		if reads[load] == nil {
			reads[load] = s.AtStart(load.Block())
		}
	}
	for _, load := range loads {
		v := reads[load]
		for v != load && ir.AsInstr(v) != nil && ir.AsInstr(v).IsErased() {
			v = reads[v]
		}
		if v == load {
			v = ir.Poison(v.Type()) // only unreachable code reads what it is about to store
		}
		replacing(load, v)
		reads[load] = v
		load.ReplaceWith(v)
	}
	for b, v := range s.atEnd {
		for reads[v] != nil {
			v = reads[v]
		}
		s.atEnd[b] = v
	}
}
