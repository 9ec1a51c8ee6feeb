package dse

import (
	"math"
	"slices"
)

// byteSet is a set of offsets from the start of a write: spans in order, none touching the next.
// Its methods leave it as it is.
type byteSet []span

// span is the offsets from start up to, and without, end.
type span struct{ start, end int64 }

// unbounded is the end of a write whose length is not known.
const unbounded = math.MaxInt64

func everything() span { return span{math.MinInt64, unbounded} }

func (s byteSet) without(cut span) byteSet {
	if !slices.ContainsFunc(s, func(each span) bool { return max(each.start, cut.start) < min(each.end, cut.end) }) {
		return s
	}
	var rest byteSet
	for _, each := range s {
		if each.start < cut.start {
			rest = append(rest, span{each.start, min(each.end, cut.start)})
		}
		if each.end > cut.end {
			rest = append(rest, span{max(each.start, cut.end), each.end})
		}
	}
	return rest
}

func (s byteSet) minus(other byteSet) byteSet {
	for _, cut := range other {
		s = s.without(cut)
	}
	return s
}

func (s byteSet) union(other byteSet) byteSet {
	if len(s) == 0 {
		return other
	}
	all := byteSet{everything()}
	return all.minus(all.minus(s).minus(other))
}
