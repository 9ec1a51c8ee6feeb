package apint

import (
	"math/rand/v2"
	"testing"
)

func TestNarrowRangesMultiplyAsWideOnesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		width := []int{1, 3, 8, 32, 33, 63, 64}[random.IntN(7)]
		bound := func() Int { return NewSigned(width, int64(random.Uint64())>>random.IntN(64)) }
		r, s := Between(bound(), bound()), Between(bound(), bound())
		if got, want := r.mulNarrow(s), r.mulWide(s); got != want {
			t.Fatalf("%v * %v in %d bits is %v, want %v", r, s, width, got, want)
		}
	}
}
