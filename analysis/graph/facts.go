package graph

// What the analyses know of the blocks in a graph, for the page's overlays.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Facts are those of one block. Their lists hold only blocks that are in the graph.
type Facts struct {
	Dominators []ir.ID `json:"dominators,omitempty"` // the strict ones
	Idom       ir.ID   `json:"idom,omitempty"`
	Frontier   []ir.ID `json:"frontier,omitempty"`
	Iterated   []ir.ID `json:"iterated,omitempty"` // the frontier, its frontier, and so on
	Frequency  float64 `json:"frequency"`          // runs for one call
	Roles      []Role  `json:"roles,omitempty"`
	Depth      int     `json:"depth,omitempty"` // how many loops it is in
}

// Role is a block's part in a loop.
type Role struct {
	Role string `json:"role" jsonschema:"enum=preheader,enum=header,enum=latch,enum=exiting,enum=exit"` // "preheader", "header", "latch", "exiting" or "exit"
	Loop int    `json:"loop"`                                                                           // an index in Graph.Loops
}

// Loop is a natural loop.
type Loop struct {
	Header ir.ID  `json:"header"`
	Name   string `json:"name"`
	Depth  int    `json:"depth"`
	Size   int    `json:"size"` // in blocks
}

// Loops lists a function's loops.
func Loops(f *ir.Function, cache *analysis.Cache) (loops []Loop) {
	names := print.New(f.Module())
	for _, l := range cache.Loops(f).PreOrder() {
		loops = append(loops, Loop{l.Header().ID(), names.Ref(l.Header()), l.Depth(), len(l.Blocks())})
	}
	return loops
}

// Annotate gives facts to the nodes that are blocks of f. It compares every two, so it is for graphs
// that are small enough to draw.
func (g Graph) Annotate(f *ir.Function, cache *analysis.Cache) {
	tree, loops := cache.DomTree(f), cache.Loops(f)
	nodes := map[ir.ID]*Node{}
	for i := range g.Nodes {
		nodes[g.Nodes[i].ID] = &g.Nodes[i]
	}
	var blocks []*ir.Block
	for b := range f.Blocks() {
		if nodes[b.ID()] != nil && tree.Reachable(b) {
			blocks = append(blocks, b)
		}
	}
	those := func(holds func(*ir.Block) bool) (ids []ir.ID) {
		for _, b := range blocks {
			if holds(b) {
				ids = append(ids, b.ID())
			}
		}
		return ids
	}
	frontiers, frequencies := tree.Frontiers(), profile.FrequencyAnalysis.Of(f, cache)
	for _, b := range blocks {
		iterated := tree.IteratedFrontier([]*ir.Block{b}, nil)
		facts := &Facts{
			Dominators: those(func(other *ir.Block) bool { return tree.StrictlyDominates(other, b) }),
			Frontier:   those(func(other *ir.Block) bool { return slices.Contains(frontiers.Get(b), other) }),
			Iterated:   those(func(other *ir.Block) bool { return slices.Contains(iterated, other) }),
			Frequency:  min(frequencies.Of(b), mostRuns),
			Depth:      loops.Of(b).Depth(),
		}
		if idom := tree.Idom(b); idom != nil {
			facts.Idom = idom.ID()
		}
		nodes[b.ID()].Facts = facts
	}
	addRoles(loops, nodes)
	g.annotateEdges(blocks, loops, profile.BranchAnalysis.Of(f, cache))
}

// mostRuns keeps the frequency in a deep nest finite, as JSON needs.
const mostRuns = 1e300

func addRoles(loops *analysis.LoopInfo, nodes map[ir.ID]*Node) {
	for i, l := range loops.PreOrder() {
		give := func(role string, blocks ...*ir.Block) {
			for _, b := range blocks {
				if b == nil || nodes[b.ID()] == nil {
					continue
				}
				if facts := nodes[b.ID()].Facts; facts != nil && !slices.Contains(facts.Roles, Role{role, i}) {
					facts.Roles = append(facts.Roles, Role{role, i})
				}
			}
		}
		give("preheader", l.Preheader())
		give("header", l.Header())
		give("latch", l.Latches()...)
		give("exiting", l.Exiting()...)
		give("exit", l.Exits()...)
	}
}

// annotateEdges takes the edges for jumps. A tree has no edge back, and the page shows no odds on one.
func (g Graph) annotateEdges(blocks []*ir.Block, loops *analysis.LoopInfo, branches *profile.Branches) {
	byID := map[ir.ID]*ir.Block{}
	for _, b := range blocks {
		byID[b.ID()] = b
	}
	for i := range g.Edges {
		e := &g.Edges[i]
		from, to := byID[e.From], byID[e.To]
		if from == nil || to == nil || e.Change == Removed {
			continue
		}
		e.Back = loops.IsHeader(to) && loops.Of(to).Contains(from)
		if from.UniqueSucc() == nil {
			e.Probability = new(branches.Between(from, to).Float())
		}
	}
}
