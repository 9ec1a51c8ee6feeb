package analysis_test

import (
	"slices"
	"testing"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"pgregory.net/rapid"
)

func TestAResultLastsUntilWhatItReadsChanges(t *testing.T) {
	f := irtest.Parse(t, "define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}").Function("f")
	sizes := &analysis.Analysis[int]{Name: "size", Reads: analysis.Instructions,
		Compute: func(f *ir.Function, _ *analysis.Cache) int { return f.NumInstrs() }}
	var cache analysis.Cache
	tree := cache.DomTree(f)
	if sizes.Of(f, &cache) != 2 {
		t.Fatal("wrong size")
	}

	f.Entry().First().ReplaceWith(f.Args()[0])
	if sizes.Of(f, &cache) != 1 || cache.DomTree(f) != tree {
		t.Error("erasing an instruction must drop the size, and keep the dominator tree")
	}

	next := f.NewBlock("next", nil)
	next.Splice(f.Entry().Last(), f.Entry().Last(), nil)
	f.Entry().Append(ir.NewBr(next))
	if cache.DomTree(f).Idom(next) != f.Entry() {
		t.Error("a new edge must drop the dominator tree")
	}
}

func TestRefreshKeepsTheLoopsThatRemain(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		f, cache := irtest.Parse(t, irtest.RandomModule(t)).Function("f"), new(analysis.Cache)
		loops := cache.Loops(f)
		before := loops.PreOrder()
		blocks := slices.Collect(f.Blocks())
		if b := blocks[rapid.IntRange(0, len(blocks)-1).Draw(t, "from")]; b.NumSuccs() > 0 {
			b.Last().SetSucc(0, blocks[rapid.IntRange(1, len(blocks)-1).Draw(t, "to")])
		}
		loops.DomTree().Recompute()
		added := loops.Refresh()
		cache.KeepLoops(loops)
		if err := cache.CheckClaims(f); err != nil {
			t.Fatal(err)
		}
		if kept := slices.DeleteFunc(before, (*analysis.Loop).IsErased); len(kept)+len(added) != len(loops.PreOrder()) {
			t.Fatalf("%d kept and %d added, of %d", len(kept), len(added), len(loops.PreOrder()))
		}
	})
}

func TestOnlyDropStaleReleasesAResult(t *testing.T) {
	f := irtest.Parse(t, "define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  %z = add i8 %y, 1\n  ret i8 %z\n}").Function("f")
	var released []int
	sizes := &analysis.Analysis[int]{Name: "size", Reads: analysis.Instructions,
		Compute: func(f *ir.Function, _ *analysis.Cache) int { return f.NumInstrs() },
		Release: func(size int) { released = append(released, size) }}
	var cache analysis.Cache
	for range 2 {
		sizes.Of(f, &cache) // the second replaces a stale result, which the caller may still hold
		cache.DropStale(f)
		f.Entry().First().ReplaceWith(f.Args()[0])
	}
	cache.DropStale(f)
	cache.DropStale(f)
	if !slices.Equal(released, []int{2}) {
		t.Errorf("released %v, want only the last result, and once", released)
	}
}
