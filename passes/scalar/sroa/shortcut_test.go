package sroa

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

func TestTheShortcutChangesNoResult(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		source := irtest.RandomModule(t)
		short, long := irtest.Parse(t, source).Function("f"), irtest.Parse(t, source).Function("f")
		Run(short, new(passes.Context), Options{})
		Run(long, new(passes.Context), Options{AlwaysSlice: true})
		if short.NumInstrs() != long.NumInstrs() {
			t.Fatalf("with the shortcut:\n%s\nwithout:\n%s", print.Function(short), print.Function(long))
		}
	})
}

// BenchmarkShortcut reports sroa's time with the shortcut for promotable allocas over its time
// without, on a Csmith program as clang emits it.
func BenchmarkShortcut(b *testing.B) {
	source := irtest.Csmith(b, 3)
	var spent [2]time.Duration
	for b.Loop() {
		for i := range spent {
			m := irtest.Parse(b, source)
			start := time.Now()
			for _, f := range m.Functions() {
				if !f.IsDeclaration() {
					Run(f, new(passes.Context), Options{AlwaysSlice: i == 1})
				}
			}
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), "with/without")
}
