package profile

// Without a profile, some blocks are still known to be rare: those that end the program, handle an
// exception or call a cold function, those that only lead there, and the exits of loops.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// The weights of blocks, relative to each other.
const (
	never    = 0
	once     = 1
	cold     = 0xffff
	ordinary = 0xfffff

	assumedBackedges = 31
)

// cycle is a loop, or else a group of blocks that lead to each other but have no one header.
type cycle struct {
	loop   *analysis.Loop
	tangle *[]*ir.Block
}

type heatMap struct {
	loops       *analysis.LoopInfo
	post        *dom.Tree
	tangles     ir.BlockMap[*[]*ir.Block]
	blockWeight map[*ir.Block]uint64
	cycleWeight map[cycle]uint64 // of entering it

	blockWork []*ir.Block
	cycleWork []cycle
}

func estimateHeat(f *ir.Function, c *analysis.Cache) *heatMap {
	h := &heatMap{loops: c.Loops(f), post: c.PostDomTree(f), blockWeight: map[*ir.Block]uint64{}, cycleWeight: map[cycle]uint64{}}
	order := f.ReversePostOrder()
	h.findTangles(order)
	for _, b := range order {
		if weight, isRare := ownWeight(b); isRare {
			h.spread(b, weight)
		}
	}
	for len(h.cycleWork) > 0 || len(h.blockWork) > 0 {
		for len(h.cycleWork) > 0 {
			last := h.cycleWork[len(h.cycleWork)-1]
			h.cycleWork = h.cycleWork[:len(h.cycleWork)-1]
			h.weighCycle(last)
		}
		for len(h.blockWork) > 0 {
			b := h.blockWork[len(h.blockWork)-1]
			h.blockWork = h.blockWork[:len(h.blockWork)-1]
			if weight, known := h.hottest(b, slices.Collect(b.Succs())); known {
				h.spread(b, weight)
			}
		}
	}
	return h
}

// findTangles finds the strongly connected components by Kosaraju's search against the edges.
func (h *heatMap) findTangles(reversePostOrder []*ir.Block) {
	var seen ir.BlockSet
	for _, root := range reversePostOrder {
		if !seen.Add(root) {
			continue
		}
		members := []*ir.Block{root}
		for i := 0; i < len(members); i++ {
			for pred := range members[i].Preds() {
				if h.loops.DomTree().Reachable(pred) && seen.Add(pred) {
					members = append(members, pred)
				}
			}
		}
		for _, b := range members {
			if len(members) > 1 && h.loops.Of(b) == nil {
				h.tangles.Set(b, &members)
			}
		}
	}
}

func ownWeight(b *ir.Block) (weight uint64, isRare bool) {
	calls := func(kind ir.AttrKind) bool {
		return slices.ContainsFunc(slices.Collect(b.Instrs()), func(in *ir.Instr) bool { return in.Op() == ir.Call && in.HasFnAttr(kind) })
	}
	deoptimizes := b.Len() > 1 && b.Last().Prev().Intrinsic() == intrinsic.ExperimentalDeoptimize
	switch isDeadEnd := b.Last().Op() == ir.Unreachable || deoptimizes; {
	case isDeadEnd && !calls(ir.AttrNoReturn):
		return never, true
	case isDeadEnd || b.IsEHPad():
		return once, true
	}
	return cold, calls(ir.AttrCold)
}

func (h *heatMap) cycleOf(b *ir.Block) cycle { return cycle{h.loops.Of(b), h.tangles.Get(b)} }

// enters reports whether going from one block to another enters a cycle.
func (h *heatMap) enters(from, to *ir.Block) bool {
	c := h.cycleOf(to)
	return c.loop != nil && !c.loop.Contains(from) || c.tangle != nil && c.tangle != h.tangles.Get(from)
}

func (h *heatMap) ofEdge(from, to *ir.Block) (weight uint64, known bool) {
	if weight, known = h.blockWeight[to]; h.enters(from, to) {
		weight, known = h.cycleWeight[h.cycleOf(to)]
	}
	return weight, known
}

// hottest is the greatest weight among some edges, if all have one.
func (h *heatMap) hottest(from *ir.Block, targets []*ir.Block) (most uint64, known bool) {
	for _, to := range targets {
		weight, known := h.ofEdge(from, to)
		if !known {
			return 0, false
		}
		most = max(most, weight)
	}
	return most, len(targets) > 0
}

// spread gives a weight to a block, and to its dominators that always lead to it.
func (h *heatMap) spread(start *ir.Block, weight uint64) {
	for b := start; b != nil && h.post.Dominates(start, b); b = h.loops.DomTree().Idom(b) {
		if h.enters(start, b) {
			h.cycleWork = append(h.cycleWork, h.cycleOf(b))
			continue
		} else if h.enters(b, start) {
			continue
		} else if _, known := h.blockWeight[b]; known {
			return
		}
		h.blockWeight[b] = weight
		for pred := range b.Preds() {
			if h.enters(b, pred) {
				h.cycleWork = append(h.cycleWork, h.cycleOf(pred))
			} else {
				h.blockWork = append(h.blockWork, pred)
			}
		}
	}
}

func (h *heatMap) weighCycle(c cycle) {
	if _, known := h.cycleWeight[c]; known {
		return
	}
	var members, exits []*ir.Block
	if c.loop != nil {
		members, exits = c.loop.Blocks()[:1], c.loop.Exits()
	} else {
		members = *c.tangle
		for _, b := range members {
			exits = slices.AppendSeq(exits, b.Succs())
		}
		exits = slices.DeleteFunc(exits, func(b *ir.Block) bool { return slices.Contains(members, b) })
	}
	if weight, known := h.hottest(members[0], exits); known {
		h.cycleWeight[c] = max(weight, once) // a loop that is never left can still be entered
		for _, b := range members {
			h.blockWork = slices.AppendSeq(h.blockWork, b.Preds())
		}
	}
}

// edges gives the probabilities of a block's edges, or nil if nothing sets one apart.
func (h *heatMap) edges(b *ir.Block) []Probability {
	weights, informed := make([]uint64, b.NumSuccs()), false
	for i := range weights {
		weight, known := h.ofEdge(b, b.Succ(i))
		if !known {
			weight = ordinary
		}
		if h.enters(b.Succ(i), b) && weight != never {
			weight, known = max(weight/assumedBackedges, once), true
		}
		if h.undoesItsCondition(b, i) && weight != never {
			weight, known = max(weight/2, once), true
		}
		weights[i], informed = weight, informed || known
	}
	if !informed || slices.Max(weights) == 0 {
		return nil
	}
	return shares(weights...)
}

// undoesItsCondition finds "if (++n >= max) n = 0" in a loop: an edge that cannot be taken twice in a row.
func (h *heatMap) undoesItsCondition(b *ir.Block, edge int) bool {
	l := h.loops.Of(b)
	if l == nil || !b.Last().IsCondBr() || !l.Contains(b.Succ(edge)) {
		return false
	}
	var chain []*ir.Instr // from the comparison back to a phi, each with a constant on its right
	in := ir.AsInstr(b.Last().Operand(0))
	for in != nil && l.Contains(in.Block()) && (in.Op().IsCompare() && len(chain) == 0 || in.Op().IsBinary() && len(chain) > 0) && ir.IsConstant(in.Operand(1)) {
		chain, in = append(chain, in), ir.AsInstr(in.Operand(0))
	}
	if len(chain) == 0 || in == nil || in.Op() != ir.Phi || !l.Contains(in.Block()) {
		return false
	}
	for phis, i := []*ir.Instr{in}, 0; i < len(phis); i++ {
		for v, from := range phis[i].Incoming() {
			if phi := ir.AsOp(v, ir.Phi); phi != nil && l.Contains(from) && !slices.Contains(phis, phi) {
				phis = append(phis, phi)
			}
			if c, ok := v.(ir.Constant); ok && from == b.Succ(edge) && outcome(chain, c) == ir.Constant(c.Type().Context().Bool(edge == 1)) {
				return true
			}
		}
	}
	return false
}

func outcome(chain []*ir.Instr, c ir.Constant) ir.Constant {
	for i := len(chain) - 1; i >= 0 && c != nil; i-- {
		c = fold.Instr(chain[i], []ir.Constant{c, chain[i].Operand(1).(ir.Constant)})
	}
	return c
}
