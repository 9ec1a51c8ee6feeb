package cost_test

import (
	"testing"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/internal/irtest"
)

func TestPrices(t *testing.T) {
	for _, c := range []struct {
		instr        string
		generic, x86 int
	}{
		{"add i32 %n, 1", 1, 1},
		{"sdiv i32 %n, %n", 4, 4},
		{"udiv i32 %n, 8", 4, 1},
		{"zext i32 %n to i64", 1, 0},
		{"freeze i32 %n", 0, 0},
		{"getelementptr i8, ptr %p, i32 %n", 0, 0},
		{"getelementptr i32, ptr %p, i32 %n", 1, 0},
		{"getelementptr [3 x i32], ptr %p, i32 %n", 1, 1},
		{"call i32 @f(i32 %n, ptr %p)", 3, 3},
		{"call i32 @llvm.expect.i32(i32 %n, i32 1)", 0, 0},
	} {
		for header, want := range map[string]int{"": c.generic, `target triple = "x86_64-unknown-linux-gnu"`: c.x86} {
			m := irtest.Parse(t, header+"\ndefine i32 @f(i32 %n, ptr %p) {\n%v = "+c.instr+"\nret i32 0\n}")
			if got := cost.For(m.Function("f")).Of(m.Function("f").Entry().First()); got != want {
				t.Errorf("%s costs %d with %q, want %d", c.instr, got, header, want)
			}
		}
	}
}
