package depend

// What to compare before the loop, for accesses that may or may not meet.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/scev"
)

// Range is some accesses of one stream, which are tested as one stretch of memory.
type Range []*Access

// Overlap is two ranges that must be compared before the loop.
type Overlap struct{ X, Y Range }

// planTests finds the overlaps that cover the pairs which may or may not meet. Those of stores come first.
func (d *Memory) planTests(all []Pair) *Obstacle {
	pairs := slices.DeleteFunc(slices.Clone(all), func(p Pair) bool { return p.Hazard != MayOverlap && p.Hazard != UnknownReach })
	// Two streams through one array are likely to cross, unless they move alike.
	var crossing []*Access
	moveAlike := false
	for _, pair := range pairs {
		early, late := pair.Early, pair.Late
		x, y := early.Stream, late.Stream
		if x.Start.Type() != y.Start.Type() || d.scev.AsInt(x.Start) == nil || d.scev.AsInt(y.Start) == nil {
			return blame(late, "%v and %v may overlap, and no test before the loop could tell", early.In.Address(), late.In.Address())
		} else if d.shareBase(early, late) && (!x.IsFixed || !y.IsFixed) {
			return blameCrossing(early, late)
		} else if d.shareBase(early, late) {
			crossing, moveAlike = []*Access{early, late}, moveAlike || (x.Step == y.Step && !early.IsStill())
		}
	}
	if crossing != nil && !moveAlike {
		return blameCrossing(crossing[0], crossing[1])
	}
	ranges, rangeOf := d.formRanges(crossing == nil)
	var numbers [][2]int
	for _, pair := range pairs {
		i, j := rangeOf[pair.Early], rangeOf[pair.Late]
		numbers = append(numbers, [2]int{min(i, j), max(i, j)})
	}
	slices.SortFunc(numbers, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
	for _, pair := range slices.Compact(numbers) {
		d.Overlaps = append(d.Overlaps, Overlap{ranges[pair[0]], ranges[pair[1]]})
	}
	if !d.KeepDistances() {
		for _, o := range d.Overlaps {
			d.assumeNoWrap(o.X[0])
			d.assumeNoWrap(o.Y[0])
		}
	}
	return nil
}

func blameCrossing(early, late *Access) *Obstacle {
	return blame(late, "the memory that it accesses through %v is likely to overlap that through %v", early.In.Address(), late.In.Address())
}

// formRanges makes a range of each stream, or else of each address.
func (d *Memory) formRanges(byStream bool) (ranges []Range, rangeOf map[*Access]int) {
	rangeOf = map[*Access]int{}
	for _, stores := range []bool{true, false} {
		for _, a := range d.Accesses {
			if a.IsStore() != stores || a.Stream == nil {
				continue
			}
			i := slices.IndexFunc(ranges, func(r Range) bool { return r[0].Stream == a.Stream && (byStream || r[0].Offset == a.Offset) })
			if i < 0 {
				i, ranges = len(ranges), append(ranges, nil)
			}
			ranges[i], rangeOf[a] = append(ranges[i], a), i
		}
	}
	return ranges, rangeOf
}

// assumeNoWrap makes sure of the bounds of a stream that may run on, unused, past the end of its object.
func (d *Memory) assumeNoWrap(a *Access) {
	if s := a.Stream; !s.IsAlwaysUsed() && !a.IsStill() {
		d.assume(Assumption{Counter: d.scev.Recurrence(d.loop, 0, d.scev.AsInt(s.Start), s.Step)})
	}
}

// KeepDistances reports whether every overlap is of two accesses that move in step. They may then
// overlap, as long as they are not too close, which is cheaper to test than Bounds.
func (d *Memory) KeepDistances() bool {
	outer := d.loop.Parent()
	return !slices.ContainsFunc(d.Overlaps, func(o Overlap) bool {
		x, y := o.X[0].Stream, o.Y[0].Stream
		isInStep := len(o.X) == 1 && len(o.Y) == 1 && x.Step == y.Step && o.X[0].IsDense() && o.Y[0].IsDense()
		// Bounds can be compared once for the whole of an outer loop.
		drifts := outer != nil && x.Start.IsAffineIn(outer) && y.Start.IsAffineIn(outer) && x.Start.Step() != y.Start.Step()
		return !isInStep || drifts
	})
}

// Distance is how many bytes the later of two accesses that move in step is ahead of the earlier one.
func (d *Memory) Distance(o Overlap) *scev.Expr {
	early, late := o.X[0], o.Y[0]
	if isLater := slices.Index(d.Accesses, early) > slices.Index(d.Accesses, late); isLater != (early.Stream.Bytes < 0) {
		early, late = late, early
	}
	s := d.scev
	return s.Plus(s.Sub(s.AsInt(late.Stream.Start), s.AsInt(early.Stream.Start)), late.Offset-early.Offset)
}

// Reached is the lowest address that a range reaches in one run of the loop, and the one after the highest.
func (d *Memory) Reached(r Range) (low, high *scev.Expr) {
	s, stream := d.scev, r[0].Stream
	from, to := r[0].Offset, r[0].Offset
	for _, a := range r {
		from, to = min(from, a.Offset), max(to, a.Offset+a.Size)
	}
	t := stream.Step.Type()
	travel := s.Mul(stream.Step, s.Resize(scev.ZExt, d.Assumed(d.Backedges), t))
	low, high = stream.Start, s.Add(stream.Start, travel)
	if !stream.IsFixed {
		low, high = s.MinMax(scev.UMin, low, high), s.MinMax(scev.UMax, low, high)
	} else if stream.Bytes < 0 {
		low, high = high, low
	}
	return s.Add(low, s.Const(t, from)), s.Add(high, s.Const(t, to))
}

// Bounds are the lowest address that a range reaches, and the one after the highest. If it moves on with an outer
// loop, they may be for the whole of that. They then hold only if rise, which is otherwise nil, is not negative.
func (d *Memory) Bounds(r Range) (low, high, rise *scev.Expr) {
	s, outer := d.scev, d.loop.Parent()
	low, high = d.Reached(r)
	if outer == nil || !low.IsAffineIn(outer) || !high.IsAffineIn(outer) || low.Step() != high.Step() {
		return low, high, nil
	}
	count := s.Counts(outer).Count.Exact
	// Only then is the address that the last iteration would reach sure not to wrap.
	reachesLast := r[0].Stream.IsAlwaysUsed() && s.HasNoAbnormalExits(outer) && runsThroughout(s, d.loop, outer)
	if count == nil || !count.Type().IsInt() || !d.isKnownBefore(count) || !reachesLast {
		return low, high, nil
	}
	if !s.RangeAtEntry(outer, low.Step(), true).IsNonNegative() {
		rise = low.Step()
	}
	return low.Start(), s.AtIteration(high, count), rise
}
