package analysis_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optplay/optplay/analysis"
)

func TestTableIsAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table analysis.Table[int, int]
	for _, keys := range []int{3000, 5, 200} {
		table.Clear()
		want := map[int]int{}
		for step := range 4 * keys {
			key := random.IntN(keys)
			hash := uint64(key / 3) // different keys may share a hash
			if got := table.Get(key, hash); got != want[key] {
				t.Fatalf("key %d of %d has %d, want %d", key, keys, got, want[key])
			}
			*table.Value(table.Place(key, hash)), want[key] = step+1, step+1
		}
		if table.Len() != len(want) {
			t.Errorf("the table has %d keys, want %d", table.Len(), len(want))
		}
	}
}

func TestSlabGivesZerosThatDoNotOverlap(t *testing.T) {
	var slab analysis.Slab[int]
	for _, step := range []int{7, 1, 30} {
		slab.Clear()
		var pieces [][]int
		for n := 0; n < 700; n += step {
			piece := slab.Take(n)
			if slices.ContainsFunc(piece, func(v int) bool { return v != 0 }) {
				t.Fatalf("a piece of %d is not zero", n)
			}
			copy(piece, slices.Repeat([]int{n + 1}, n))
			pieces = append(pieces, slab.Append(piece, n+1))
		}
		for _, piece := range pieces {
			if slices.Min(piece) != len(piece) || slices.Max(piece) != len(piece) {
				t.Fatalf("the piece of %d was overwritten", len(piece))
			}
		}
	}
}
