package engine

// The pictures of a step. The IR before and after it is replayed, and the two are matched by identity.

import (
	"context"
	"fmt"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/graph"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// GraphQuery asks for a picture of a step.
type GraphQuery struct {
	Step int    `json:"step"`
	Kind string `json:"kind" jsonschema:"enum=cfg,enum=tree,enum=calls"`       // "cfg", "tree" for the dominator tree, or "calls"
	When string `json:"when" jsonschema:"enum=before,enum=changes,enum=after"` // "before" or "after" the step, or "changes" for after it with what it did marked

	// Function is one of Picture.Functions. Without it, the first that the step ran on is drawn, or all calls.
	Function string `json:"function,omitempty"`
	// Loop limits the graph to the innermost loop around the block with this identity, if there is one.
	Loop      ir.ID `json:"loop,omitempty"`
	NamesOnly bool  `json:"namesOnly,omitempty"`
}

// Picture is a graph, and what else could be drawn in its place.
type Picture struct {
	graph.Graph
	Functions []string `json:"functions,omitempty"`
	Function  string   `json:"function,omitempty"`
	Loop      ir.ID    `json:"loop,omitempty"`     // the header of the loop that the graph is limited to
	TooLarge  *[2]int  `json:"tooLarge,omitempty"` // how many nodes and edges were left out, which is all
	Limit     *[2]int  `json:"limit,omitempty"`    // set with TooLarge: how many may be drawn
}

// Nobody can read a larger graph, and its layout would take seconds.
const mostNodes, mostEdges = 120, 300

func isDrawable(nodes, edges int) bool { return nodes <= mostNodes && edges <= mostEdges }

// Graph gives a picture of a step.
func (r *Result) Graph(ctx context.Context, q GraphQuery, options Options) (Picture, error) {
	step, err := r.step(q.Step)
	if err != nil {
		return Picture{}, err
	}
	if !slices.Contains([]string{"cfg", "tree", "calls"}, q.Kind) || !slices.Contains([]string{"before", "after", "changes"}, q.When) {
		return Picture{}, fmt.Errorf("there is no graph %q of %q", q.Kind, q.When)
	}
	at := step.end
	if q.When == "before" {
		at = step.start
	}
	m, err := r.replay(ctx, at, options)
	if err != nil {
		return Picture{}, err
	}
	var earlier *ir.Module
	if q.When == "changes" && step.Changed {
		if earlier, err = r.replay(ctx, step.start, options); err != nil {
			return Picture{}, err
		}
	}
	if q.Kind == "calls" {
		return drawCalls(q, earlier, m), nil
	}
	return r.drawBlocks(q, step, at, earlier, m), nil
}

func drawCalls(q GraphQuery, earlier, m *ir.Module) Picture {
	p := Picture{Graph: graph.Calls(m, false)}
	if earlier != nil {
		p.Graph = graph.Compare(graph.Calls(earlier, false), p.Graph)
	}
	for i, n := range p.Nodes {
		if p.Functions = append(p.Functions, n.Name); q.NamesOnly {
			p.Nodes[i].Lines = nil
		}
	}
	if i := slices.Index(p.Functions, q.Function); i >= 0 {
		p.Function, p.Graph = q.Function, p.Around([]ir.ID{p.Nodes[i].ID})
	}
	p.limit()
	return p
}

func (r *Result) drawBlocks(q GraphQuery, step *Step, at place, earlier, m *ir.Module) (p Picture) {
	functions, names := functionsOf(step, m), print.New(m)
	if len(functions) == 0 {
		return p
	}
	for _, f := range functions {
		p.Functions = append(p.Functions, names.Ref(f))
	}
	chosen := max(slices.Index(p.Functions, q.Function), 0)
	f, cache := functions[chosen], new(analysis.Cache)
	describe := func(f *ir.Function) graph.Graph {
		if q.Kind == "tree" {
			return graph.DomTree(cache.DomTree(f), !q.NamesOnly)
		}
		return graph.CFG(f, !q.NamesOnly)
	}
	p.Function, p.Graph = p.Functions[chosen], describe(f)
	p.Loops = graph.Loops(f, cache)

	var old *ir.Function
	if earlier != nil {
		var before graph.Graph
		if i := slices.IndexFunc(earlier.Functions(), func(g *ir.Function) bool { return g.ID() == f.ID() && !g.IsDeclaration() }); i >= 0 {
			old = earlier.Functions()[i]
			before = describe(old)
		}
		p.Graph = graph.Compare(before, p.Graph)
	}
	p.limitToLoop(q.Loop, old, f, cache)
	if p.limit(); p.TooLarge == nil {
		p.Annotate(f, cache)
		p.LinkSource(f, r.sourceLinesIn(f, at))
	}
	return p
}

// functionsOf lists the functions with bodies that a step ran on.
func functionsOf(step *Step, m *ir.Module) (functions []*ir.Function) {
	inUnit := map[ir.ID]bool{}
	for _, id := range step.functions {
		inUnit[id] = true
	}
	for _, f := range m.Functions() {
		if !f.IsDeclaration() && (step.Unit == "" || inUnit[f.ID()]) {
			functions = append(functions, f)
		}
	}
	return functions
}

// limitToLoop keeps the blocks that are in a block's loop, or were before the step. old may be nil.
func (p *Picture) limitToLoop(block ir.ID, old, f *ir.Function, cache *analysis.Cache) {
	var blocks []ir.ID
	if old != nil {
		blocks = idsOf(loopAround(block, old, cache))
	}
	l := loopAround(block, f, cache)
	for i := 0; l == nil && i < len(p.Loops); i++ {
		if slices.Contains(blocks, p.Loops[i].Header) { // rotation makes another of its blocks the header
			l = loopAround(p.Loops[i].Header, f, cache)
		}
	}
	if l != nil {
		p.Loop, p.Graph = l.Header().ID(), p.Around(append(blocks, idsOf(l)...))
	}
}

func loopAround(block ir.ID, f *ir.Function, cache *analysis.Cache) *analysis.Loop {
	for b := range f.Blocks() {
		if b.ID() == block {
			return cache.Loops(f).Of(b)
		}
	}
	return nil
}

func idsOf(l *analysis.Loop) (ids []ir.ID) {
	if l != nil {
		for _, b := range l.Blocks() {
			ids = append(ids, b.ID())
		}
	}
	return ids
}

func (p *Picture) limit() {
	if !isDrawable(len(p.Nodes), len(p.Edges)) {
		p.TooLarge, p.Nodes, p.Edges = &[2]int{len(p.Nodes), len(p.Edges)}, nil, nil
		p.Limit = &[2]int{mostNodes, mostEdges}
	}
}
