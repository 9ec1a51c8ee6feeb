// Package dataflow is the iterative solver of the textbooks (Kildall, "A Unified Approach to Global Program
// Optimization", 1973), and their four problems. It is here to be read and watched: the passes work on SSA
// form, and have no need of it.
package dataflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

// Problem asks which facts hold at the start and at the end of each block that can be reached.
type Problem struct {
	Title    string // such as "Reaching definitions"
	Function *ir.Function
	Facts    []string           // the name of each
	FactOf   map[*ir.Instr]Fact // for an instruction that is a definition, or computes an expression

	IsBackward bool // facts flow against the edges
	IsMust     bool // a fact must hold on all paths, and not just on one

	// effect gives the facts that end at an instruction, and those that then begin there.
	effect func(*ir.Instr) (kill, gen []Fact)
	// onEdges gives the facts that join those which flow into a block.
	onEdges ir.BlockMap[[]Fact]
}

// Sets are those of one block. Gen and Kill sum up the effects of its instructions.
type Sets struct{ Gen, Kill, In, Out Set }

// Solution has the sets of each block that can be reached, and nil for the others.
type Solution struct {
	*Problem
	Sets       ir.BlockMap[*Sets]
	Iterations int // over all blocks, the last of which changed nothing

	narrator *story.Narrator
	order    []*ir.Block
}

// mostCells bounds instructions times facts, which both the work and the printed sets grow with.
const mostCells = 4_000_000

// Solve visits every block again and again, until no set changes. The narrator may be nil.
func (p *Problem) Solve(narrator *story.Narrator) (*Solution, error) {
	if instrs := p.Function.NumInstrs(); instrs*len(p.Facts) > mostCells {
		return nil, fmt.Errorf("%d instructions times %d facts is over the limit of %d", instrs, len(p.Facts), mostCells)
	}
	s := &Solution{Problem: p, narrator: narrator}
	s.order = s.chooseOrder()
	for _, b := range s.order {
		s.Sets.Set(b, &Sets{In: s.firstGuess(), Out: s.firstGuess()})
	}
	s.tellProblem()
	for _, b := range s.order {
		s.summarize(b)
		s.tellSummary(b)
	}
	s.tellFirstGuess()
	for changed := true; changed; {
		changed = false
		s.Iterations++
		for _, b := range s.order {
			if s.visit(b) {
				changed = true
			}
		}
		s.tellIteration(changed)
	}
	return s, nil
}

// firstGuess is the most that an optimizer could hope for. Visits give up only as much of it as they must.
func (p *Problem) firstGuess() Set {
	if p.IsMust {
		return setBelow(len(p.Facts))
	}
	return Set{}
}

// summarize finds a block's Gen and Kill, by going through it in the direction of the flow.
func (s *Solution) summarize(b *ir.Block) {
	sets, instrs := s.Sets.Get(b), slices.Collect(b.Instrs())
	if s.IsBackward {
		slices.Reverse(instrs)
	}
	for _, in := range instrs {
		kill, gen := s.effect(in)
		sets.Gen = sets.Gen.minus(setOf(kill)).union(setOf(gen))
		sets.Kill = sets.Kill.union(setOf(kill))
	}
}

// visit applies a block's two equations, and reports whether what it passes on has changed.
func (s *Solution) visit(b *ir.Block) (changed bool) {
	sets := s.Sets.Get(b)
	arriving, leaving := s.ends(b)
	old := *leaving
	*arriving = s.meet(s.sources(b)).union(setOf(s.onEdges.Get(b)))
	*leaving = sets.Gen.union(arriving.minus(sets.Kill))
	s.tellVisit(b, old)
	return !leaving.equals(old)
}

// meet joins what some blocks pass on. Nothing holds where the flow starts.
func (s *Solution) meet(sources []*ir.Block) (met Set) {
	for i, source := range sources {
		if _, leaving := s.ends(source); s.IsMust && i > 0 {
			met = met.intersection(*leaving)
		} else {
			met = met.union(*leaving)
		}
	}
	return met
}

// ends gives a block's In and Out, in the direction of the flow.
func (s *Solution) ends(b *ir.Block) (arriving, leaving *Set) {
	sets := s.Sets.Get(b)
	if s.IsBackward {
		return &sets.Out, &sets.In
	}
	return &sets.In, &sets.Out
}

// sources lists the blocks from which facts flow to a block.
func (s *Solution) sources(b *ir.Block) (sources []*ir.Block) {
	neighbours := b.Preds()
	if s.IsBackward {
		neighbours = b.Succs()
	}
	for neighbour := range neighbours {
		if s.Sets.Get(neighbour) != nil && !slices.Contains(sources, neighbour) {
			sources = append(sources, neighbour)
		}
	}
	return sources
}

// Text spells a set, as in "{d1, d4}".
func (p *Problem) Text(s Set) string {
	var names []string
	for fact, name := range p.Facts {
		if s.Has(fact) {
			names = append(names, name)
		}
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func (p *Problem) addFact(name string) Fact {
	p.Facts = append(p.Facts, name)
	return len(p.Facts) - 1
}
