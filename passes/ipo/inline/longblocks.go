package inline

// Inlining a call moves all that follows it in its block, so a long block of calls would take
// quadratic time. Such a block is cut into pieces while the inliner works.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

const (
	longBlock     = 1000 // instructions
	callsPerPiece = 32
)

// cut cuts the block of a call that is about to be inlined, if it is long. It returns the new pieces, in order.
func cut(call *ir.Instr) (pieces []*ir.Block) {
	if call.Block().Len() <= longBlock {
		return nil
	}
	var starts []*ir.Instr
	calls := 0
	for in := call; in != nil; in = in.Next() {
		if in.Op() == ir.Alloca { // it must stay in the entry block
			starts = starts[:0]
		} else if definedCallee(in) != nil {
			if calls++; calls%callsPerPiece == 0 {
				starts = append(starts, in)
			}
		}
	}
	for _, start := range slices.Backward(starts) {
		pieces = append(pieces, edit.CFG{}.SplitBefore(start, ""))
	}
	slices.Reverse(pieces)
	return pieces
}

func rejoin(pieces []*ir.Block) {
	for _, b := range pieces {
		if !b.IsErased() {
			edit.CFG{}.MergeIntoPred(b)
		}
	}
}
