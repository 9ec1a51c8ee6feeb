package depend

// Iterations that run together make the access that is earlier in the body for all of them first. That is wrong only
// if one of two accesses is a store, and the later one meets what the earlier one accesses in a following iteration.

import (
	"cmp"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

// Obstacle is why iterations cannot run together. Its reason and arguments are as for a remark.
type Obstacle struct {
	In     *ir.Instr
	Reason string
	Args   []any
}

func blame(a *Access, reason string, args ...any) *Obstacle { return &Obstacle{a.In, reason, args} }

// Hazard is how two accesses bear on running iterations together. Those that LLVM lists have its names.
type Hazard string

// The hazards.
const (
	NoHazard     Hazard = ""
	Forward      Hazard = "Forward"              // it runs down the body, so it is kept
	Backward     Hazard = "Backward"             // it runs up the body, from one iteration to the next
	FarBackward  Hazard = "BackwardVectorizable" // it runs up the body, over several iterations
	Indirect     Hazard = "IndirectUnsafe"       // both use one address, which follows no pattern
	UnknownReach Hazard = "Unknown"              // they are in one object, at no fixed distance

	Stalls Hazard = "ButPreventsForwarding" // follows Forward or FarBackward, if a load would have to wait for stores

	OnePlace   Hazard = "one place"   // every iteration uses the same memory
	NoBounds   Hazard = "no bounds"   // they may be in one object, and one of them follows no pattern
	MayOverlap Hazard = "may overlap" // they may be in one object, which a test before the loop could tell
)

// Pair is two accesses in the order of the body, and their hazard.
type Pair struct {
	Early, Late *Access
	Hazard      Hazard
}

// CheckPairs looks at every two accesses, and finds SafeStride and Overlaps. It stops at the first obstacle.
func (d *Memory) CheckPairs() *Obstacle {
	var pairs []Pair
	for pair, no := range d.eachPair {
		if no != nil {
			return no
		}
		pairs = append(pairs, pair)
	}
	return d.planTests(pairs)
}

// ListPairs is CheckPairs, but goes on past obstacles. canTest is false if no Overlaps cover the pairs that need them.
func (d *Memory) ListPairs() (pairs []Pair, canTest bool) {
	for pair := range d.eachPair {
		pairs = append(pairs, pair)
	}
	return pairs, d.planTests(pairs) == nil
}

// eachPair yields the pairs that have a hazard, each with the obstacle that it is, if any.
func (d *Memory) eachPair(yield func(Pair, *Obstacle) bool) {
	isParallel := d.loop.IsParallel()
	for i, early := range d.Accesses {
		for _, late := range d.Accesses[i+1:] {
			var hazard Hazard
			var no *Obstacle
			switch {
			case !early.IsStore() && !late.IsStore():
			case early.Stream != nil && early.Stream == late.Stream:
				hazard, no = d.checkDistance(early, late)
			case isParallel, !d.MayMeet(early, late):
			case early.Stream == nil || late.Stream == nil:
				hazard, no = blameUneven(early, late)
			case d.areApart(early, late):
			case d.shareBase(early, late):
				hazard = UnknownReach
			default:
				hazard = MayOverlap
			}
			if hazard != NoHazard && !yield(Pair{early, late, hazard}, no) {
				return
			}
		}
	}
}

func blameUneven(early, late *Access) (Hazard, *Obstacle) {
	if early.In.Address() == late.In.Address() {
		return Indirect, blame(late, "%v does not move by even steps, so two lanes may get the same address", late.In.Address())
	} else if late.Stream != nil {
		early, late = late, early
	}
	return NoBounds, blame(late, "%v does not move by even steps, so no test can tell whether it meets %v", late.In.Address(), early.In.Address())
}

// checkDistance limits the stride for two accesses at a fixed distance from each other.
func (d *Memory) checkDistance(early, late *Access) (hazard Hazard, no *Obstacle) {
	s, distance := early.Stream, late.Offset-early.Offset
	switch {
	case early.IsStill():
		isApart := distance >= early.Size || -distance >= late.Size
		covers := distance <= 0 && distance+late.Size >= early.Size
		overwrites := early.IsStore() && !early.IsDeferred && late.IsStore() && !late.MaySkip && covers
		if !isApart && !overwrites {
			return OnePlace, blame(late, "its iterations all use the memory at %v, one after the other; licm may be able to keep that in a register", late.In.Address())
		}
		return NoHazard, nil
	case !s.IsFixed:
		return UnknownReach, blame(late, "%v moves by a step that is not known, so it may come back to where it was", late.In.Address())
	}
	if s.Bytes < 0 {
		distance = -distance
	}
	meeting := meetingOf(early, late)
	if k := max(meeting.Least, 1); meeting.Allows(k) && !d.endsWithin(k) {
		if k == 1 {
			return Backward, blame(early, "an iteration %v at %v what the one before %v at %v, so the two cannot run together",
				early.verb("reads", "overwrites"), early.In.Address(), late.verb("read", "wrote"), late.In.Address())
		}
		d.limitStride(k)
		hazard = FarBackward
	} else if meeting.Least <= min(meeting.Most, 0) {
		hazard = Forward
	}
	if early.IsStore() && !late.IsStore() && distance < 0 {
		no = d.checkForwarding(late, -distance)
	} else if !early.IsStore() && distance > 0 {
		no = d.checkForwarding(early, distance)
	}
	if no != nil {
		hazard = cmp.Or(hazard, Forward) + Stalls
	}
	return hazard, no
}

// meetingOf takes two accesses of one stream that moves by a fixed step.
func meetingOf(first, second *Access) Meeting {
	return meetingAt(second.Offset-first.Offset, first.Stream.Bytes, first.Size, second.Size)
}

// endsWithin reports whether the loop runs at most so many times.
func (d *Memory) endsWithin(iterations int64) bool {
	most := d.scev.Range(d.Backedges).UMax()
	return most.ActiveBits() < 32 && int64(most.Uint64()) < iterations
}

func (d *Memory) limitStride(most int64) {
	d.SafeStride = min(cmp.Or(d.SafeStride, int(most)), int(most))
}

// checkForwarding limits the stride for a load of what was stored a little earlier, some bytes ahead. A processor
// hands a recent store straight to a load, but stalls if the load straddles two of them.
func (d *Memory) checkForwarding(load *Access, bytes int64) *Obstacle {
	const mostLanes, recent = 64, 8
	if step := load.Stream.Reach(); bytes%step != 0 || d.endsWithin(bytes/step) {
		return nil
	}
	for lanes := int64(2); lanes <= mostLanes; lanes *= 2 {
		vector := lanes * load.Size
		if bytes%vector == 0 || bytes/vector >= recent*load.Size {
			continue
		} else if lanes == 2 {
			return blame(load, "a vector load from %v would straddle two recent stores, and have to wait for them", load.In.Address())
		}
		d.limitStride(lanes / 2)
		d.ForwardingStride = min(cmp.Or(d.ForwardingStride, mostLanes), int(lanes/2))
		break
	}
	return nil
}

func (a *Access) verb(load, store string) string {
	if a.IsStore() {
		return store
	}
	return load
}

// areApart reports whether all that one access reaches is known to lie below all that another does.
func (d *Memory) areApart(a, b *Access) bool {
	s := d.scev
	if !d.shareBase(a, b) || !a.Stream.IsAlwaysUsed() || !b.Stream.IsAlwaysUsed() {
		return false
	}
	gap := s.Plus(s.Sub(s.Offset(b.Stream.Start), s.Offset(a.Stream.Start)), b.Offset-a.Offset)
	last := s.Resize(scev.ZExt, d.Assumed(d.Backedges), gap.Type())
	margins := equation{s, []term{{first: a.Stream.Step, second: b.Stream.Step, last: last}}, gap}.margins(nil)
	hasRoomFor := func(lower *Access, margin *scev.Expr) bool {
		if margin == nil {
			return false
		}
		room := s.Plus(margin, -lower.Size)
		return s.IsNonNegative(room) || s.HoldsAtEntry(d.loop, ir.SGE, room, s.Const(room.Type(), 0))
	}
	return hasRoomFor(b, margins[0]) || hasRoomFor(a, margins[1])
}

func (d *Memory) shareBase(a, b *Access) bool {
	return d.scev.Base(a.Stream.Start) == d.scev.Base(b.Stream.Start)
}
