package dataflow

// The order of visits decides how many iterations the solver takes, and never its result.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

const (
	reversePostorder = "reverse-postorder"
	postorder        = "postorder"
	topDown          = "top-down" // as the blocks are written
	bottomUp         = "bottom-up"
)

// mostBlocksToReorder keeps a bad order, which can take an iteration for each block, from taking long.
const mostBlocksToReorder = 500

// chooseOrder visits a block after those that it takes facts from, loops aside, unless a listener wants otherwise.
func (s *Solution) chooseOrder() []*ir.Block {
	best, worst := reversePostorder, postorder
	if s.IsBackward {
		best, worst = worst, best
	}
	chosen := best
	if s.narrator.Listening() && s.Function.NumBlocks() <= mostBlocksToReorder {
		chosen = s.narrator.ChooseOrder(best, worst, topDown, bottomUp)
	}
	blocks := slices.Clone(s.Function.ReversePostOrder())
	if chosen == topDown || chosen == bottomUp {
		isUnreachable := func(b *ir.Block) bool { return !slices.Contains(blocks, b) }
		blocks = slices.DeleteFunc(slices.Collect(s.Function.Blocks()), isUnreachable)
	}
	if chosen == postorder || chosen == bottomUp {
		slices.Reverse(blocks)
	}
	return blocks
}
