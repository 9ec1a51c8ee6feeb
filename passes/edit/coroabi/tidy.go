package coroabi

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// tidyRounds is enough for clang's nests of cleanups. Stopping sooner only leaves dead code.
const tidyRounds = 8

// Tidy removes the code that lowered intrinsics have made unreachable, which at -O0 no other pass would.
func Tidy(f *ir.Function) {
	for range tidyRounds {
		before := f.Epoch()
		for _, b := range f.ReversePostOrder() {
			for in := range b.Instrs() {
				if in.Op() != ir.ICmp {
					continue
				}
				if answer := fold.Evaluate(in); answer != nil {
					in.ReplaceWith(answer)
				}
			}
			if edit.KnownTarget(b.Terminator()) != nil {
				edit.FoldTerminator(b, true)
			}
		}
		edit.DeleteUnreachableBlocks(f)
		if f.Epoch() == before {
			break
		}
	}
	for _, b := range f.ReversePostOrder() {
		edit.CFG{}.MergeIntoPred(b)
	}
}
