package hint

// What a profile says of a loop.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
)

// Estimate is the hint that says how often a loop's header runs, where its branch weights cannot.
const Estimate = "llvm.loop.estimated_trip_count"

// IsCold reports whether a profile was taken, and the loop with this header hardly ran.
func IsCold(header *ir.Block, cache *analysis.Cache) bool {
	f := header.Function()
	if _, profiled := profile.EntryCount(f); !profiled {
		return false
	}
	count, known := profile.FrequencyAnalysis.Of(f, cache).Count(header)
	return known && count <= profile.ColdCount(f.Module())
}

// Odds are the weights of a latch's two edges.
type Odds struct{ Again, Leave uint64 }

// LatchOdds reads the weights of a loop that tests at its bottom.
func LatchOdds(l *analysis.Loop) (Odds, bool) {
	br := l.Latch().Last()
	weights := br.BranchWeights()
	if !br.IsCondBr() || len(weights) != 2 || !l.IsExiting(l.Latch()) {
		return Odds{}, false
	}
	if br.Succ(0) != l.Header() {
		slices.Reverse(weights)
	}
	return Odds{weights[0], weights[1]}, weights[1] > 0
}

// EstimatedTrips is how often the header runs each time that the loop is entered. After peeling, the
// weights still give the right frequencies, but only a hint can give this.
func EstimatedTrips(l *analysis.Loop) (int, bool) {
	if n, ok := Number(l, Estimate); ok {
		return n, true
	}
	o, ok := LatchOdds(l)
	if !ok {
		return 0, false
	}
	return int(min((o.Again+o.Leave/2)/o.Leave+1, math.MaxInt32)), true
}
