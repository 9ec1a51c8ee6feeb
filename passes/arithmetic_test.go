package passes_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

// On every input, a function of small integers must give what it gave before, or else have given
// poison or had undefined behaviour. Unlike a run under lli, this sees a flag that is wrong.
func TestArithmeticIsRefined(t *testing.T) {
	for _, pipeline := range []string{"sccp", "correlated-propagation", "bdce", "gvn", "gvn-hoist", "sink", "reassociate", "instcombine"} {
		t.Run(pipeline, func(t *testing.T) {
			irtest.Check(t, func(draw *rapid.T) {
				text := irtest.RandomArithmetic(draw)
				before, after := irtest.Parse(draw, text), irtest.Parse(draw, text)
				runChecked(draw, after, pipeline, nil)
				for args := range irtest.Inputs() {
					want := irtest.Execute(before.Function("f"), args, nil)
					if want != nil && !refines(irtest.Execute(after.Function("f"), args, nil), want) {
						draw.Fatalf("on %v, this:\n%s\ndiffers from:\n%s", args, print.Module(after), print.Module(before))
					}
				}
			})
		})
	}
}

func refines(got, want *irtest.Run) bool {
	if got == nil || len(got.Outputs) != len(want.Outputs) {
		return false
	}
	for i, n := range want.Outputs {
		if n.Defined && got.Outputs[i] != n {
			return false
		}
	}
	return true
}
