package scev_test

import (
	"testing"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/internal/irtest"
)

func TestFactsGoWithTheirPromises(t *testing.T) {
	f := irtest.Parse(t, `
		define i32 @f(ptr %p, i32 %x) {
			%small = load i32, ptr %p, !range !0
			%joined = or disjoint i32 %small, %x
			ret i32 %joined
		}
		!0 = !{i32 0, i32 2}`).Function("f")
	small, s := f.Entry().First(), scev.New(new(analysis.Cache).Loops(f))
	joined, e := small.Next(), s.Of(small)
	if s.Range(e).IsFull() || s.Of(joined).Kind() != scev.Add {
		t.Fatal("the promises were not used")
	}
	small.DropPoisonPromises()
	if r := s.Range(e); !r.IsFull() {
		t.Errorf("the load is still taken to be in %v", r)
	}
	joined.DropPoisonPromises()
	if s.Of(joined).Kind() == scev.Add {
		t.Error("the or is still taken for a sum")
	}
}
