package edit_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/loop"
	"github.com/optplay/optplay/passes/scalar"
)

func TestEditsKeepDominatorsLoopsAndLCSSA(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		f, cx := irtest.Parse(t, irtest.RandomModule(t)).Function("f"), new(passes.Context)
		edit.DeleteUnreachableBlocks(f)
		scalar.Mem2Reg(f, cx)
		loop.Simplify(f, cx)
		loop.LCSSA(f, cx)
		cfg := edit.InLoopForm(cx.Loops(f))
		for range 6 {
			blocks := slices.Collect(f.Blocks())
			b := blocks[rapid.IntRange(0, len(blocks)-1).Draw(t, "block")]
			switch preds := slices.Collect(b.Preds()); rapid.IntRange(0, 2).Draw(t, "edit") {
			case 0:
				cfg.SplitBefore(b.Last(), "lower")
			case 1:
				if b.NumSuccs() > 0 {
					cfg.SplitEdge(b.Last(), rapid.IntRange(0, b.NumSuccs()-1).Draw(t, "edge"))
				}
			case 2:
				if len(preds) > 0 {
					cfg.SplitPreds(b, preds[:rapid.IntRange(1, len(preds)).Draw(t, "preds")], ".split")
				}
			}
			cx.KeepLoops(cfg.Loops)
			for _, err := range []error{verify.Function(f), cx.CheckClaims(f)} {
				if err != nil {
					t.Fatalf("%v\n%s", err, print.Function(f))
				}
			}
			if slices.ContainsFunc(cfg.Loops.PreOrder(), func(l *analysis.Loop) bool { return !l.IsLCSSA() }) {
				t.Fatalf("LCSSA form is broken:\n%s", print.Function(f))
			}
		}
	})
}

const nestedLoops = `define i32 @f(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %exit
exit:
  ret i32 0
}`

func TestSSAAddsOnlyThePhisThatMergeAndReusesThem(t *testing.T) {
	f := irtest.Parse(t, nestedLoops).Function("f")
	block := func(name string) *ir.Block { return f.Local(name).(*ir.Block) }
	for round, wantInserted := range []int{1, 0} {
		ssa := edit.NewSSA(f.ResultType(), "v")
		ssa.Define(block("entry"), ir.ConstInt(f.ResultType(), 1))
		ssa.Define(block("latch"), ir.ConstInt(f.ResultType(), 2))
		if got := ssa.AtStart(block("latch")); got != block("outer").First() || len(ssa.Inserted) != wantInserted {
			t.Fatalf("round %d inserted %d phis:\n%s", round, len(ssa.Inserted), print.Function(f))
		}
	}
}

func TestAFalseClaimIsCaught(t *testing.T) {
	f, cx := irtest.Parse(t, nestedLoops).Function("f"), new(passes.Context)
	loops := cx.Loops(f)
	edit.CFG{Tree: loops.DomTree()}.SplitBefore(f.Local("inner").(*ir.Block).Last(), "forgotten")
	cx.KeepLoops(loops)
	if err := cx.CheckClaims(f); err == nil || !strings.Contains(err.Error(), "%forgotten is in the wrong loop") {
		t.Errorf("got %v", err)
	}
}
