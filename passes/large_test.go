package passes_test

// Large functions take paths that small ones never do.

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes/edit"
)

func TestLoopPassesKeepTheAnalysesOfALargeFunction(t *testing.T) {
	loopPasses := []string{
		"loop(loop-rotate)", "loop(simple-loop-unswitch<nontrivial>)", "loop(loop-deletion)", "loop(loop-simplifycfg)",
		"loop(loop-unroll-full)", "loop(indvars)", "loop-unroll<runtime>",
	}
	irtest.Check(t, func(t *rapid.T) {
		m := irtest.Parse(t, irtest.RandomModule(t))
		for range 300 {
			edit.CFG{}.SplitBefore(m.Function("f").Entry().Last(), "")
		}
		steps := rapid.SliceOfN(rapid.SampledFrom(loopPasses), 1, 3).Draw(t, "passes")
		runChecked(t, m, "mem2reg,"+strings.Join(steps, ","), nil)
	})
}

func TestLoopsInARowAreAllUnrolledOrVectorized(t *testing.T) {
	const prepare = "sroa,loop(loop-rotate),"
	m := irtest.Parse(t, irtest.ShortLoops(60))
	if log := runChecked(t, m, prepare+"loop-unroll", nil); strings.Count(log, "unrolled in full") != 60 {
		t.Errorf("not all 60 are unrolled:\n%s", log)
	}
	for _, text := range []string{irtest.Loops(70), irtest.LoopsInLoop(70)} {
		m = irtest.Parse(t, text)
		if runChecked(t, m, prepare+"loop-vectorize", nil); strings.Count(print.Module(m), "\nvector.body") != 70 {
			t.Error("not all 70 are vectorized")
		}
	}
}

func TestALongBlockStaysOneBlock(t *testing.T) {
	for passes, text := range map[string]string{"inline": irtest.Statements(200), "jump-threading": irtest.BlockChain(500)} {
		m := irtest.Parse(t, text)
		runChecked(t, m, passes, nil)
		f := m.Function("f")
		if want := map[string]int{"inline": 3, "jump-threading": 1}[passes]; f.NumBlocks() != want {
			t.Errorf("%s leaves %d blocks, want %d", passes, f.NumBlocks(), want)
		}
		for in := range f.Instrs() {
			if in.Op() == ir.Call && !in.CalledFunction().IsDeclaration() {
				t.Fatalf("%s leaves a call", passes)
			}
		}
	}
}
