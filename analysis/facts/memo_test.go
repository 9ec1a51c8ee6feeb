package facts_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
)

func TestAMemoChangesNoAnswer(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		f := irtest.Parse(t, irtest.RandomArithmetic(t)).Function("f")
		base := facts.For(f, new(analysis.Cache))
		var places []*ir.Instr
		for in := range f.Instrs() {
			places = append(places, in)
		}
		for range 100 {
			at := rapid.SampledFrom(places).Draw(t, "place")
			if rapid.IntRange(0, 20).Draw(t, "edit") == 0 {
				at.DropPoisonPromises()
			}
			q := base.At(at).Below(rapid.IntRange(0, 6).Draw(t, "depth"))
			q.Branches = rapid.Bool().Draw(t, "branches")
			afresh := q
			afresh.Memo = nil
			for _, v := range available(q.Dom, at) {
				if got, want := q.Known(v), afresh.Known(v); got != want {
					t.Fatalf("the bits of %%%s are %v, but the memo says %v", v.Name(), want, got)
				}
				if q.Digest(v) != afresh.Digest(v) {
					t.Fatalf("the memo has another digest of %%%s", v.Name())
				}
				if got, want := q.SignBits(v), afresh.SignBits(v); got != want {
					t.Fatalf("%%%s has %d sign bits, but the memo says %d", v.Name(), want, got)
				}
			}
		}
	})
}
