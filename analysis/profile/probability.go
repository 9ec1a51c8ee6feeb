// Package profile estimates how often code runs: the probability of each edge, from a profile or else
// from heuristics (Ball and Larus, "Branch Prediction for Free", 1993), and from those the frequency
// of each block.
package profile

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
)

// Probability is a fraction of Certain.
type Probability uint32

// Certain is the probability 1.
const Certain Probability = 1 << 31

// Float is the probability as a number from 0 to 1.
func (p Probability) Float() float64 { return float64(p) / float64(Certain) }

// shares turns weights, of which one at least is not zero, into probabilities.
func shares(weights ...uint64) []Probability {
	var total uint64
	for _, weight := range weights {
		total += weight
	}
	probabilities := make([]Probability, len(weights))
	for i, weight := range weights {
		probabilities[i] = Probability((weight*uint64(Certain) + total/2) / total)
	}
	return probabilities
}

// Branches holds the probability of each edge of a function.
type Branches struct {
	edges ir.BlockMap[[]Probability] // nil where all are equally likely
}

// BranchAnalysis is the cached form.
var BranchAnalysis = &analysis.Analysis[*Branches]{Name: "branch-prob", Reads: analysis.Instructions, Compute: findBranches}

func findBranches(f *ir.Function, c *analysis.Cache) *Branches {
	var branches Branches
	heat := estimateHeat(f, c)
	for _, b := range f.PostOrder() {
		if b.NumSuccs() < 2 {
			continue
		}
		edges := fromProfile(b, heat)
		if edges == nil {
			edges = heat.edges(b)
		}
		if edges == nil && b.Last().IsCondBr() {
			edges = fromCondition(ir.AsInstr(b.Last().Operand(0)))
		}
		branches.edges.Set(b, edges)
	}
	return &branches
}

// Edge is the probability that a block leaves by one of its edges.
func (p *Branches) Edge(b *ir.Block, edge int) Probability {
	if edges := p.edges.Get(b); edges != nil {
		return edges[edge]
	}
	return shares(1, uint64(b.NumSuccs()-1))[0]
}

// Between is the probability that one block goes to another, by any edge.
func (p *Branches) Between(from, to *ir.Block) Probability {
	var sum, edges uint64
	for i := range from.NumSuccs() {
		if from.Succ(i) == to {
			sum, edges = sum+uint64(p.Edge(from, i)), edges+1
		}
	}
	if p.edges.Get(from) == nil {
		return shares(edges, uint64(from.NumSuccs())-edges)[0]
	}
	return Probability(min(sum, uint64(Certain)))
}

// fromProfile believes the branch weights, except about edges that lead to unreachable.
func fromProfile(b *ir.Block, heat *heatMap) []Probability {
	weights := b.Last().BranchWeights()
	if len(weights) != b.NumSuccs() {
		return nil
	}
	isDoomed := make([]bool, len(weights))
	for i := range weights {
		weight, known := heat.ofEdge(b, b.Succ(i))
		isDoomed[i], weights[i] = known && weight == never, min(weights[i], 1<<32-1)
	}
	if slices.Max(weights) == 0 || !slices.Contains(isDoomed, false) {
		return shares(slices.Repeat([]uint64{1}, len(weights))...)
	}
	edges := shares(weights...)
	var living, count uint64
	spare := uint64(Certain)
	for i, p := range edges {
		if isDoomed[i] {
			edges[i] = min(p, 1)
			spare -= uint64(edges[i])
		} else {
			living, count = living+uint64(p), count+1
		}
	}
	for i, p := range edges {
		switch {
		case isDoomed[i] || count == uint64(len(edges)):
		case living == 0:
			edges[i] = Probability(spare / count)
		default:
			edges[i] = Probability((uint64(p)*spare + living/2) / living)
		}
	}
	return edges
}

// fromCondition guesses that values differ, that numbers are not negative, and that floats are not NaN.
func fromCondition(test *ir.Instr) []Probability {
	if test == nil || !test.Op().IsCompare() {
		return nil
	}
	likely, unlikely, p := shares(20, 12), shares(12, 20), test.Predicate()
	switch {
	case p == ir.FORD:
		return shares(1<<20-1, 1)
	case p == ir.FUNO:
		return shares(1, 1<<20-1)
	case p == ir.FOEQ || p == ir.FONE || p == ir.FUNE:
		return likely
	case p == ir.FUEQ:
		return unlikely
	}
	isPointer := test.Operand(0).Type().IsPointer()
	n, isConstant := ir.AsInt(test.Operand(1))
	if !isPointer && (!isConstant || testsOneBit(test.Operand(0))) {
		return nil
	}
	switch isOrder := !isPointer && isComparisonCall(test.Operand(0)); {
	case p.IsEquality() && (isPointer || isOrder || n.IsZero() || n.IsAllOnes() && !n.IsOne()):
		return map[ir.Predicate][]Probability{ir.EQ: unlikely, ir.NE: likely}[p]
	case isPointer || isOrder:
	case p == ir.SLT && (n.IsZero() || n.IsOne()):
		return unlikely
	case p == ir.SGT && (n.IsZero() || n.IsAllOnes()):
		return likely
	}
	return nil
}

func testsOneBit(v ir.Value) bool {
	if and := ir.AsOp(v, ir.And); and != nil {
		mask, ok := ir.AsInt(and.Operand(1))
		return ok && mask.IsPowerOf2()
	}
	return false
}

func isComparisonCall(v ir.Value) bool {
	call := ir.AsOp(v, ir.Call)
	return call != nil && slices.Contains([]string{"strcmp", "strncmp", "strcasecmp", "strncasecmp", "memcmp", "bcmp"}, libcall.Name(call))
}
