package instcombine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/combine/instcombine"
)

func BenchmarkInstCombine(b *testing.B) {
	var text strings.Builder
	text.WriteString("define void @f(ptr %p, i32 %x0) {\n")
	for i := range 1000 {
		fmt.Fprintf(&text, `
  %%at%[1]d = getelementptr inbounds [8 x i16], ptr %%p, i32 0, i32 %%x%[1]d
  %%old%[1]d = load i16, ptr %%at%[1]d
  %%wide%[1]d = zext i16 %%old%[1]d to i32
  %%x%[2]d = add i32 %%wide%[1]d, 3
  %%new%[1]d = trunc i32 %%x%[2]d to i16
  store i16 %%new%[1]d, ptr %%at%[1]d`, i, i+1)
	}
	text.WriteString("\n  ret void\n}\n")
	for b.Loop() {
		b.StopTimer()
		f := irtest.Parse(b, text.String()).Function("f")
		b.StartTimer()
		instcombine.Run(f, &passes.Context{}, 1)
	}
}
