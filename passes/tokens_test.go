package passes_test

import (
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/checkeach"
)

// These are not file tests, because opt-22 itself makes invalid IR of some of the functions.
func TestNoPhiHoldsAToken(t *testing.T) {
	source := readFile(t, "testdata/tokens.ll")
	for _, pipeline := range []string{
		"default<O3>", "inline", "gvn", "jump-threading", "mergereturn", "reg2mem", "instcombine",
		"simplifycfg<sink-common-insts;hoist-common-insts>", "loop-rotate", "indvars", "loop-unroll<O3;runtime;peeling>",
		"loop-mssa(simple-loop-unswitch<nontrivial>)", "loop-mssa(licm,simple-loop-unswitch<nontrivial>,loop-rotate),loop-unroll",
	} {
		t.Run(pipeline, func(t *testing.T) {
			m := irtest.Parse(t, source)
			runChecked(t, m, pipeline, nil, checkeach.Hooks(t.Context(), checkeach.Options{}))
			irtest.Tool(t, print.Module(m), "opt-22", "-disable-output")
		})
	}
}
