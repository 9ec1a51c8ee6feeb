package passes_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

// As TestArithmeticIsRefined, on loops that are made for scalar evolution.
func TestCountersAreRefined(t *testing.T) {
	for _, pipeline := range []string{"indvars", "loop-deletion", "loop-reduce", "function(loop(indvars),loop(indvars,loop-deletion))"} {
		t.Run(pipeline, func(t *testing.T) {
			irtest.Check(t, func(draw *rapid.T) {
				text := irtest.RandomCounters(draw)
				before, after := irtest.Parse(draw, text), irtest.Parse(draw, text)
				remarks := runChecked(draw, after, pipeline, nil)
				for args := range irtest.Inputs() {
					want := irtest.Execute(before.Function("f"), args, nil)
					if want != nil && !refines(irtest.Execute(after.Function("f"), args, nil), want) {
						draw.Fatalf("on %v, this:\n%s%s\ndiffers from:\n%s", args, remarks, print.Module(after), print.Module(before))
					}
				}
			})
		})
	}
}
