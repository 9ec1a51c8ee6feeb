package inspect_test

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/inspect"
)

func TestCostsArePrintedAsByOpt(t *testing.T) {
	const source = `target triple = "x86_64-unknown-linux-gnu"
define <4 x i32> @f(<4 x i32> %v, i32 %n, ptr %p) "target-cpu"="x86-64-v2" {
  %sum = add i32 %n, %n
  %square = mul <4 x i32> %v, %v
  store i32 %sum, ptr %p
  ret <4 x i32> %square
}`
	for i, kind := range inspect.CostKinds {
		var got strings.Builder
		cx := &passes.Context{Log: &got, Settings: map[string]int{"cost-kind": i}}
		inspect.CostModel(irtest.Parse(t, source).Function("f"), cx)
		want := irtest.Tool(t, source, "sh", "-c", "opt-22 -passes='print<cost-model>' -disable-output 2>&1 -cost-kind="+kind)
		if got.String() != want {
			t.Errorf("-cost-kind=%s gives\n%s\nwant\n%s", kind, &got, want)
		}
	}
}
