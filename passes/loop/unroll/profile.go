package unroll

// What a profile says of a loop, and the branch weights that say the same of its copies. A loop is
// taken to go round again with the same probability after every iteration.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/hint"
)

// again is the probability that n iterations in a row go round again.
func (b *body) again(n int) float64 {
	return math.Pow(float64(b.odds.Again)/float64(b.odds.Again+b.odds.Leave), float64(n))
}

// weigh gives a two-way branch the probability of going to one of its targets, if the loop has weights.
func (b *body) weigh(br *ir.Instr, target *ir.Block, probability float64) {
	if !b.weighted {
		return
	}
	taken := uint64(math.Round(probability * float64(profile.Certain)))
	weights := []uint64{taken, uint64(profile.Certain) - taken}
	if br.Succ(0) != target {
		slices.Reverse(weights)
	}
	br.SetBranchWeights(weights)
}

// leftovers describes a count divided by some copies: the probability that nothing is left over, and
// the mean of what is left otherwise.
func (b *body) leftovers(copies int) (none, mean float64) {
	var total, moment float64
	for n := 1; n < copies; n++ {
		total += b.again(n - 1)
		moment += float64(n) * b.again(n-1)
	}
	return b.again(copies-1) / (total + b.again(copies-1)), moment / total
}

// endsEvenly is the probability that nothing is left over, once the unrolled loop has been entered.
func (b *body) endsEvenly(copies int) float64 { return (1 - b.again(1)) / (1 - b.again(copies)) }

// profiledTrips is the estimate if it was measured, and not guessed from llvm.expect.
func (c *candidate) profiledTrips() (int, bool) {
	_, profiled := profile.EntryCount(c.loop.Function())
	return c.estimate, profiled && c.estimated
}

func (b *body) setEstimate(backedge *ir.Instr, trips int) {
	if b.estimated {
		hint.SetNumber(backedge, hint.Estimate, max(trips, 0))
	}
}
