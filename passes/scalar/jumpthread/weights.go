package jumpthread

import (
	"github.com/optplay/optplay/ir"
)

// certain is the weight of a branch that is always taken.
const certain = 1 << 31

// passWeightsBack keeps the hint of a branch on a phi, which threading would lose. If one way is unlikely, then so
// is each earlier branch that leads to an entry which chooses it.
func (t *threader) passWeightsBack(phi *ir.Instr) {
	weights := phi.Block().Last().BranchWeights()
	if len(weights) != 2 || weights[0]+weights[1] == 0 {
		return
	}
	total := weights[0] + weights[1]
	for v, pred := range phi.Incoming() {
		if !isNumber(v) {
			continue
		}
		br, taken := t.branchLeadingTo(pred, phi.Block())
		if br == nil {
			return
		}
		weight := weights[1]
		if ir.IsOne(v) {
			weight = weights[0]
		}
		if share := (weight*certain + total/2) / total; share < certain/2 && br.BranchWeights() == nil {
			br.SetBranchWeights([]uint64{share, certain - share})
			if br.Succ(0) != taken {
				br.SwapBranchWeights()
			}
		}
	}
}

// branchLeadingTo finds the conditional branch that last decides whether an edge is reached, and where it goes if so.
func (t *threader) branchLeadingTo(from, to *ir.Block) (br *ir.Instr, taken *ir.Block) {
	for left := t.f.NumBlocks(); from != nil && left > 0; left-- {
		if from.Last().IsCondBr() {
			return from.Last(), to
		}
		from, to = from.SinglePred(), from
	}
	return nil, nil
}
