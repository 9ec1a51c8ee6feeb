package profile

// Frequencies come from pouring one unit of mass into a loop's header and sharing it out along the
// edges (Wu and Larus, "Static Branch Frequency and Program Profile Analysis", 1994). If a share p comes
// back, the header runs 1/(1-p) times for each entry. Inner loops are done first, and then count as one
// block.

import (
	"math"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

const (
	endlessTrips = 4096 // stands for the trip count of a loop with no exit

	// In a cycle with several ways in, mass is poured round again until this little is left, or this often.
	negligible = 1e-9
	maxRounds  = 2000
)

// Frequencies holds how often each block runs for one call of its function.
type Frequencies struct {
	function *ir.Function
	blocks   ir.BlockMap[float64]
}

// FrequencyAnalysis is the cached form.
var FrequencyAnalysis = &analysis.Analysis[*Frequencies]{Name: "block-freq", Reads: analysis.Instructions, Compute: findFrequencies}

// Of is how often a block runs for one call.
func (q *Frequencies) Of(b *ir.Block) float64 { return q.blocks.Get(b) }

// Count is how often a block ran in all, if the function's profile says how often it was called.
func (q *Frequencies) Count(b *ir.Block) (uint64, bool) {
	calls, ok := EntryCount(q.function)
	return uint64(min(math.Round(float64(calls)*q.Of(b)), math.MaxInt64)), ok
}

// EntryCount is how often the profile says that a function was called.
func EntryCount(f *ir.Function) (uint64, bool) {
	if prof := f.Metadata(ir.MDProf); prof != nil && prof.Operand(0) == ir.MDString("function_entry_count") {
		count, ok := ir.MDAsInt(prof.Operand(1))
		return count.Uint64(), ok && !count.IsAllOnes()
	}
	return 0, false
}

type outflow struct {
	to    *ir.Block
	share float64
}

// packagedLoop is what the code around a loop needs to know of it.
type packagedLoop struct {
	trips   float64
	exits   []outflow
	entries float64 // for each run of the header of the loop around it
}

type pouring struct {
	loops    *analysis.LoopInfo
	branches *Branches
	packaged map[*analysis.Loop]*packagedLoop
	waiting  ir.BlockMap[float64]
	local    ir.BlockMap[float64] // for each run of the header of the block's loop
}

func findFrequencies(f *ir.Function, c *analysis.Cache) *Frequencies {
	p := pouring{loops: c.Loops(f), branches: BranchAnalysis.Of(f, c), packaged: map[*analysis.Loop]*packagedLoop{}}
	order := f.ReversePostOrder()
	members := map[*analysis.Loop][]*ir.Block{} // its own blocks, and the headers of its children
	for _, b := range order {
		l := p.loops.Of(b)
		if members[l] = append(members[l], b); p.loops.IsHeader(b) {
			members[l.Parent()] = append(members[l.Parent()], b)
		}
	}
	for _, outermost := range p.loops.TopLevel() {
		for _, l := range outermost.PostOrder() {
			p.pour(l, members[l])
		}
	}
	p.pour(nil, members[nil])

	headerRuns := map[*analysis.Loop]float64{nil: 1}
	for _, l := range p.loops.PreOrder() {
		headerRuns[l] = min(headerRuns[l.Parent()]*p.packaged[l].entries*p.packaged[l].trips, math.MaxFloat32)
	}
	q := &Frequencies{function: f}
	for _, b := range order {
		q.blocks.Set(b, headerRuns[p.loops.Of(b)]*p.local.Get(b))
	}
	return q
}

// pour runs one loop once, or the function if l is nil.
func (p *pouring) pour(l *analysis.Loop, members []*ir.Block) {
	var exits []outflow
	exitIndex, left := map[*ir.Block]int{}, 0.0
	p.waiting.Set(members[0], 1)
	for round, poured := 0, 1.0; round < maxRounds && poured > negligible; round++ {
		poured = 0
		for _, b := range members {
			mass := p.waiting.Get(b)
			p.waiting.Set(b, 0)
			poured += mass
			for _, out := range p.pass(l, b, mass) {
				switch {
				case l == nil || out.to != l.Header() && l.Contains(out.to):
					*p.waiting.At(out.to) += mass * out.share
				case out.to != l.Header():
					if _, known := exitIndex[out.to]; !known {
						exitIndex[out.to], exits = len(exits), append(exits, outflow{to: out.to})
					}
					exits[exitIndex[out.to]].share += mass * out.share
					left += mass * out.share
				}
			}
		}
	}
	packaged := &packagedLoop{trips: endlessTrips}
	if left > 0 {
		packaged.trips, packaged.exits = 1/left, exits
		for i := range exits {
			exits[i].share /= left
		}
	}
	p.packaged[l] = packaged
}

// pass counts mass that goes through a block of l, or through an inner loop, and says where it goes on to.
func (p *pouring) pass(l *analysis.Loop, b *ir.Block, mass float64) []outflow {
	if mass == 0 {
		return nil
	}
	if inner := p.loops.Of(b); inner != l {
		p.packaged[inner].entries += mass
		return p.packaged[inner].exits
	}
	*p.local.At(b) += mass
	outs, total := make([]outflow, b.NumSuccs()), 0.0
	for i := range outs {
		outs[i] = outflow{b.Succ(i), float64(max(p.branches.Edge(b, i), 1))} // no edge is quite impossible
		total += outs[i].share
	}
	for i := range outs {
		outs[i].share /= total
	}
	return outs
}
