package analysis_test

import (
	"slices"
	"testing"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"pgregory.net/rapid"
)

func checkOutlines(t *rapid.T, loops *analysis.LoopInfo) {
	for _, l := range slices.Backward(loops.PreOrder()) {
		var order []*ir.Block
		ir.DepthFirst(l.Header(), l.Contains, func(b *ir.Block) { order = append(order, b) })
		slices.Reverse(order)
		if !slices.Equal(l.ReversePostOrder(), order) {
			t.Fatal("the order of the blocks is stale")
		}
		for levels := range 3 {
			isTooDeep := func(b *ir.Block) bool { return loops.Of(b).Depth() > l.Depth()+levels }
			if !slices.Equal(l.BlocksWithin(levels), slices.DeleteFunc(slices.Clone(order), isTooDeep)) {
				t.Fatalf("the blocks within %d levels are not those of the whole order", levels)
			}
		}
		exiting := slices.DeleteFunc(slices.Clone(l.Blocks()), func(b *ir.Block) bool { return !l.IsExiting(b) })
		if !slices.Equal(l.Exiting(), exiting) {
			t.Fatal("the exiting blocks are stale")
		}
		for _, b := range exiting {
			for succ := range b.Succs() {
				if l.Contains(succ) == slices.Contains(l.Exits(), succ) {
					t.Fatal("the exits are stale")
				}
			}
		}
	}
}

func TestALoopsOrderAndExitsFollowEdits(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		f := irtest.Parse(t, irtest.RandomModule(t)).Function("f")
		loops := new(analysis.Cache).Loops(f)
		cfg := edit.CFG{Tree: loops.DomTree(), Loops: loops}
		checkOutlines(t, loops)
		for _, l := range slices.Clone(loops.TopLevel()) {
			cfg.SimplifyLoop(l, nil)
			checkOutlines(t, loops)
		}
		for b := range f.Blocks() {
			if b.Last().IsCondBr() {
				b.Last().SwapSuccs()
			}
		}
		checkOutlines(t, loops)
	})
}

func TestALoopsTraitsFollowItsInstructionsAndItsCallees(t *testing.T) {
	m := irtest.Parse(t, `
		declare void @g() nounwind willreturn memory(none)
		define void @f(ptr %p) {
		entry:
			br label %loop
		loop:
			store i8 0, ptr %p
			call void @g()
			br label %loop
		}`)
	l := new(analysis.Cache).Loops(m.Function("f")).TopLevel()[0]
	if !l.Has(analysis.HasSideEffects) || l.Has(analysis.MayBeSeen) || l.Has(analysis.MayStop) {
		t.Fatal("the plain store is the only effect")
	}
	l.Header().First().Erase()
	if l.Has(analysis.HasSideEffects) {
		t.Error("the store is gone")
	}
	m.Function("g").SetAttrs(ir.Attrs{})
	if !l.Has(analysis.HasSideEffects) || !l.Has(analysis.MayStop) {
		t.Error("the call may now do anything")
	}
}
