// Ranges of integers that may wrap around, and their algebra as sets.

package apint

// Range is the set of values from a lower bound up to, but not including, an
// upper one, counting modulo 2^width: in 8 bits, [254, 2) is {254, 255, 0, 1}.
// So one range serves both the signed and the unsigned reading.
//
// An operation returns a range that holds every possible result, and perhaps
// more. Ranges are immutable, and equal ones compare equal with ==.
type Range struct {
	lower, upper Int // equal only if both are 0 (empty) or both are -1 (full)
}

// FullRange returns the set of all values.
func FullRange(width int) Range {
	bound := AllOnes(width)
	return Range{bound, bound}
}

// EmptyRange returns the set of no values.
func EmptyRange(width int) Range { return Range{Zero(width), Zero(width)} }

// NewRange returns [lower, upper), which is the full range if the two are equal.
func NewRange(lower, upper Int) Range {
	if lower == upper {
		return FullRange(lower.Width())
	}
	return Range{lower, upper}
}

// Between returns the values met in counting from first to last, both included.
func Between(first, last Int) Range {
	if width := first.Width(); width <= 64 && (last.low+1)&lowMask(width) != first.low {
		return Range{first, Int{(last.low + 1) & lowMask(width), last.rest}}
	}
	return NewRange(first, last.Inc())
}

// Only returns the range that holds x alone.
func Only(x Int) Range { return Between(x, x) }

// Width returns the number of bits in a value.
func (r Range) Width() int { return r.lower.Width() }

// Lower returns the first value of a range that is neither empty nor full.
func (r Range) Lower() Int { return r.lower }

// Upper returns the value after the last of a range that is neither empty nor full.
func (r Range) Upper() Int { return r.upper }

func (r Range) last() Int { return r.upper.Dec() }

// isNarrow reports whether words hold the bounds. The hottest operations then work on those.
func (r Range) isNarrow() bool { return r.Width() <= 64 }

// span is one less than the number of values in a range that is not empty.
func (r Range) span() Int { return r.last().Sub(r.lower) }

// IsFull reports whether r holds every value.
func (r Range) IsFull() bool { return r.lower == r.upper && !r.lower.IsZero() }

// IsEmpty reports whether r holds no value.
func (r Range) IsEmpty() bool { return r.lower == r.upper && r.lower.IsZero() }

// Single returns the value of a range that has exactly one.
func (r Range) Single() (Int, bool) { return r.lower, r.lower.Inc() == r.upper }

// IsWrapped reports whether r counts on from the largest unsigned value to 0. The full range does not.
func (r Range) IsWrapped() bool {
	if r.isNarrow() {
		return r.lower.low > r.upper.low && r.upper.low != 0
	}
	return r.lower.UGT(r.upper) && !r.upper.IsZero()
}

// IsSignWrapped reports whether r counts on from the largest signed value to the smallest.
func (r Range) IsSignWrapped() bool {
	if r.isNarrow() {
		sign := uint64(1) << (uint(r.Width()-1) & 63)
		return r.lower.low^sign > r.upper.low^sign && r.upper.low != sign
	}
	return r.lower.SGT(r.upper) && !r.upper.IsSignedMin()
}

// IsNegative reports whether every value is negative.
func (r Range) IsNegative() bool { return r.IsEmpty() || r.SMax().IsNegative() }

// IsNonNegative reports whether no value is negative.
func (r Range) IsNonNegative() bool { return r.IsEmpty() || !r.SMin().IsNegative() }

// IsSmallerThan reports whether r has fewer values than s.
func (r Range) IsSmallerThan(s Range) bool {
	return !s.IsEmpty() && (r.IsEmpty() || r.span().ULT(s.span()))
}

// UMin returns the least unsigned value. Like the other bounds, it means nothing for the empty range.
func (r Range) UMin() Int {
	if r.IsFull() || r.IsWrapped() {
		return Zero(r.Width())
	}
	return r.lower
}

// UMax returns the greatest unsigned value.
func (r Range) UMax() Int {
	if r.IsFull() || r.IsWrapped() {
		return AllOnes(r.Width())
	}
	return r.last()
}

// SMin returns the least signed value.
func (r Range) SMin() Int {
	if r.IsFull() || r.IsSignWrapped() {
		return SignedMin(r.Width())
	}
	return r.lower
}

// SMax returns the greatest signed value.
func (r Range) SMax() Int {
	if r.IsFull() || r.IsSignWrapped() {
		return SignedMax(r.Width())
	}
	return r.last()
}

// ActiveBits returns how many bits every unsigned value fits in.
func (r Range) ActiveBits() int { return r.UMax().ActiveBits() }

// SignificantBits returns how many bits every signed value fits in.
func (r Range) SignificantBits() int {
	return max(r.SMin().SignificantBits(), r.SMax().SignificantBits())
}

// Contains reports whether x is in r.
func (r Range) Contains(x Int) bool {
	if r.isNarrow() && r.lower.low != r.upper.low {
		mask := lowMask(r.Width())
		return (x.low-r.lower.low)&mask < (r.upper.low-r.lower.low)&mask
	}
	switch order := r.lower.UCmp(r.upper); {
	case order < 0:
		return x.UGE(r.lower) && x.ULT(r.upper)
	case order > 0:
		return x.UGE(r.lower) || x.ULT(r.upper)
	}
	return r.IsFull()
}

// ContainsRange reports whether every value of s is in r.
func (r Range) ContainsRange(s Range) bool {
	switch {
	case r.lower == r.upper || s.lower == s.upper:
		return r.IsFull() || s.IsEmpty()
	case r.isNarrow():
		mask := lowMask(r.Width())
		first, last := (s.lower.low-r.lower.low)&mask, (s.upper.low-1-r.lower.low)&mask
		return first <= last && last < (r.upper.low-r.lower.low)&mask
	}
	return !r.Inverse().Overlaps(s)
}

// Overlaps reports whether some value is in both r and s.
func (r Range) Overlaps(s Range) bool {
	return !r.IsEmpty() && !s.IsEmpty() && (r.Contains(s.lower) || s.Contains(r.lower))
}

// Inverse returns the values that are not in r.
func (r Range) Inverse() Range {
	if r.lower == r.upper {
		bound := r.lower.Not()
		return Range{bound, bound}
	}
	return Range{r.upper, r.lower}
}

// Offset returns r with x added to each value.
func (r Range) Offset(x Int) Range {
	if r.lower == r.upper {
		return r
	}
	return Range{r.lower.Add(x), r.upper.Add(x)}
}

// Preference decides between two ranges when a set is in two pieces, so that a
// range around it must take in one gap or the other.
type Preference uint8

// The preferences. Where one does not decide, the smaller range wins.
const (
	PreferSmallest Preference = iota
	PreferUnsigned            // a range that is not wrapped
	PreferSigned              // a range that is not sign-wrapped
)

func (p Preference) choose(r, s Range) Range {
	first := r.IsSmallerThan(s)
	switch {
	case p == PreferUnsigned && r.IsWrapped() != s.IsWrapped():
		first = s.IsWrapped()
	case p == PreferSigned && r.IsSignWrapped() != s.IsSignWrapped():
		first = s.IsSignWrapped()
	}
	if first {
		return r
	}
	return s
}

// Intersect returns the smallest range around the values that are in both r and s.
func (r Range) Intersect(s Range) Range { return r.IntersectPreferring(s, PreferSmallest) }

// IntersectPreferring returns a range around the values that are in both r and s.
func (r Range) IntersectPreferring(s Range, p Preference) Range {
	if both, ok := r.ExactIntersect(s); ok {
		return both
	}
	return p.choose(r, s)
}

// ExactIntersect returns the values that are in both r and s, if they form a range.
func (r Range) ExactIntersect(s Range) (Range, bool) {
	switch {
	case r.ContainsRange(s):
		return s, true
	case s.ContainsRange(r):
		return r, true
	}
	startsInR, startsInS := r.Contains(s.lower), s.Contains(r.lower)
	switch {
	case startsInR && startsInS:
		return r, false
	case startsInR:
		return Range{s.lower, r.upper}, true
	case startsInS:
		return Range{r.lower, s.upper}, true
	}
	return EmptyRange(r.Width()), true
}

// Union returns the smallest range around the values that are in r or s.
func (r Range) Union(s Range) Range { return r.UnionPreferring(s, PreferSmallest) }

// UnionPreferring returns a range around the values that are in r or s.
func (r Range) UnionPreferring(s Range, p Preference) Range {
	if either, ok := r.ExactUnion(s); ok {
		return either
	}
	return p.choose(Range{r.lower, s.upper}, Range{s.lower, r.upper})
}

// ExactUnion returns the values that are in r or s, if they form a range.
func (r Range) ExactUnion(s Range) (Range, bool) {
	neither, ok := r.Inverse().ExactIntersect(s.Inverse())
	return neither.Inverse(), ok
}

// Without returns the smallest range around the values of r that are not in s.
func (r Range) Without(s Range) Range { return r.Intersect(s.Inverse()) }

// String spells r as "[lower,upper)" with signed bounds, or "full-set" or "empty-set".
func (r Range) String() string {
	switch {
	case r.IsFull():
		return "full-set"
	case r.IsEmpty():
		return "empty-set"
	}
	return "[" + r.lower.String() + "," + r.upper.String() + ")"
}
