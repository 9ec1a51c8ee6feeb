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

func TestReleasedMemoryCarriesNoFacts(t *testing.T) {
	f := irtest.Parse(t, `
		define i32 @f(i32 %x) {
			%twice = mul i32 %x, 2
			ret i32 %twice
		}`).Function("f")
	loops, twice := new(analysis.Cache).Loops(f), f.Entry().First()
	for range 3 {
		s := scev.New(loops)
		if s.Of(twice).Has(scev.NUW) {
			t.Fatal("an earlier Evolution was told that the product fits, and this one was not")
		}
		if s.Bytes(s.Of(twice.Operand(0)), s.Of(twice.Operand(1))); !s.Of(twice).Has(scev.NUW) {
			t.Fatal("the promise was not noted")
		}
		s.Release()
	}
}
