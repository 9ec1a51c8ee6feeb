package dom_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

func randomFunction(t *rapid.T) (*ir.Function, []*ir.Block) {
	f := irtest.Parse(t, irtest.RandomModule(t)).Function("f")
	return f, slices.Collect(f.Blocks())
}

// reaches searches for a path that does not go through the avoided block.
func reaches(from *ir.Block, goals []*ir.Block, avoided *ir.Block) bool {
	var seen ir.BlockSet
	for work := []*ir.Block{from}; len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoided && seen.Add(b) {
			if slices.Contains(goals, b) {
				return true
			}
			work = slices.AppendSeq(work, b.Succs())
		}
	}
	return false
}

func TestDominanceIsAsDefined(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		f, blocks := randomFunction(t)
		tree, post := dom.New(f), dom.NewPost(f)
		for _, a := range blocks {
			for _, b := range blocks {
				if got, want := tree.Dominates(a, b), !reaches(f.Entry(), []*ir.Block{b}, a); got != want {
					t.Fatalf("%s dominates %s: got %v", a.Name(), b.Name(), got)
				}
				if got, want := post.Dominates(a, b), !reaches(b, post.Exits(), a); got != want {
					t.Fatalf("%s post-dominates %s: got %v", a.Name(), b.Name(), got)
				}
			}
		}
	})
}

func TestIteratedFrontierIsTheClosureOfTheFrontiers(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		f, blocks := randomFunction(t)
		for _, tree := range []*dom.Tree{dom.New(f), dom.NewPost(f)} {
			var defining, want []*ir.Block
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(blocks)-1), 1, 3).Draw(t, "defining") {
				defining = append(defining, blocks[i])
			}
			frontiers := tree.Frontiers()
			for work := slices.Clone(defining); len(work) > 0; work = work[1:] {
				for _, b := range frontiers.Get(work[0]) {
					if !slices.Contains(want, b) {
						want, work = append(want, b), append(work, b)
					}
				}
			}
			got := tree.IteratedFrontier(defining, nil)
			if len(got) != len(want) || slices.ContainsFunc(got, func(b *ir.Block) bool { return !slices.Contains(want, b) }) {
				t.Fatalf("got %d blocks, want %d", len(got), len(want))
			}
		}
	})
}
