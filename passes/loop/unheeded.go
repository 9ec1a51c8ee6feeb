// A transformation takes its request off a loop when it is done, so a request that is still there was not met.

package loop

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/hint"
)

// WarnOfUnheededHints warns of each loop that still asks, as by a pragma, to be transformed.
func WarnOfUnheededHints(f *ir.Function, cx *passes.Context) {
	if f.HasAttr(ir.AttrOptNone) {
		return
	}
	for _, l := range cx.Loops(f).PreOrder() {
		for _, wish := range wishesOf(l) {
			cx.Missed(l.Header(), "the loop at %v asks to be %v, and was not", l.Header(), wish)
			cx.Warn("a loop in @" + f.Name() + " asks to be " + wish + ", and was not")
		}
	}
}

func wishesOf(l *analysis.Loop) (wishes []string) {
	if asksForCopies(l, "llvm.loop.unroll.") {
		wishes = append(wishes, "unrolled")
	}
	if asksForCopies(l, "llvm.loop.unroll_and_jam.") {
		wishes = append(wishes, "unrolled and jammed")
	}
	if hint.IsSet(l, "llvm.loop.vectorize.enable") && !hint.IsSet(l, "llvm.loop.isvectorized") {
		width, _ := hint.Number(l, "llvm.loop.vectorize.width")
		copies, _ := hint.Number(l, "llvm.loop.interleave.count")
		if width != 1 {
			wishes = append(wishes, "vectorized")
		} else if copies != 1 {
			wishes = append(wishes, "interleaved")
		}
	}
	if hint.IsSet(l, "llvm.loop.distribute.enable") {
		wishes = append(wishes, "distributed")
	}
	return wishes
}

func asksForCopies(l *analysis.Loop, prefix string) bool {
	if hint.IsSet(l, prefix+"disable") {
		return false
	}
	if count, hasCount := hint.Number(l, prefix+"count"); hasCount {
		return count != 1
	}
	return hint.IsSet(l, prefix+"enable") || hint.IsSet(l, prefix+"full")
}
