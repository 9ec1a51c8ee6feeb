package sroa

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// forwardStores serves the loads of an alloca that must stay in memory because something else reads
// it. Where all accesses to some bytes are alike, the loads can take the stored values.
func (s *splitter) forwardStores(found *sliced) {
	rest := slices.DeleteFunc(found.slices, func(each *slice) bool { return each.user().IsLifetimeMarker() })
	for len(rest) > 0 {
		n := 1
		for end := rest[0].end; n < len(rest) && rest[n].begin < end; n++ {
			end = max(end, rest[n].end)
		}
		s.forwardAmong(found.alloca, rest[:n])
		rest = rest[n:]
	}
}

func (s *splitter) forwardAmong(alloca *ir.Instr, group []*slice) {
	accesses := make([]*ir.Instr, len(group))
	for i, each := range group {
		accesses[i] = each.user()
		if !each.isAccess() || !accesses[i].IsSimple() || each.span != group[0].span || accesses[i].AccessType() != accesses[0].AccessType() {
			return
		}
	}
	t := accesses[0].AccessType()
	ssa := edit.NewSSA(t, "")
	ssa.Define(alloca.Block(), ir.Undef(t))
	ssa.ForwardStores(accesses, func(load *ir.Instr, v ir.Value) {
		s.cx.Did(load, "%v takes the stored value %v, since what else has the address of %v only reads it", load, v, alloca)
	})
}
