package depend

// The tests for an equation with a single index variable (SIV): first*i - second*j = gap, in one loop.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

// testSingle picks the test that suits the two steps. If none does, isDecided is false.
func (p *problem) testSingle(e equation) (isPossible, isDecided bool) {
	switch t := e.terms[0]; {
	case t.first == t.second:
		isDecided = p.testStrong(t, e.gap)
	case t.first.Is(0):
		isDecided = p.testWeakZero(t, e.scev.Neg(t.second), e.gap, Later)
	case t.second.Is(0):
		isDecided = p.testWeakZero(t, t.first, e.gap, Earlier)
	default:
		isDecided = p.testExact(t, e.gap)
	}
	return p.hasDirections(), isDecided
}

// testStrong is for equal steps, as in a[i] and a[i+2]. They meet at one distance.
func (p *problem) testStrong(t term, gap *scev.Expr) bool {
	step, isFixed := number(t.first)
	bytes, isKnown := number(gap)
	var distance int64
	switch {
	case isFixed && isKnown:
		distance = -meetingAt(bytes, step, 1, 1).Least // the GCD test has shown that there is one
	case !gap.Is(0):
		return false
	case p.isNonZero(t.first):
	case !p.MayAssume:
		return false
	case !slices.Contains(p.nonZero, t.first):
		p.nonZero = append(p.nonZero, t.first)
	}
	l := t.level
	if l.HasDistance && l.Distance != distance {
		l.Direction = 0
	}
	l.Distance, l.HasDistance = distance, true
	switch {
	case distance > 0:
		l.Direction &= Earlier
	case distance < 0:
		l.Direction &= Later
	default:
		l.Direction &= Same
	}
	p.reason = "both move by the same step, so they meet at a fixed distance (the strong SIV test)"
	return true
}

func (p *problem) isNonZero(e *scev.Expr) bool {
	return p.scev.Holds(ir.NE, e, p.scev.Const(e.Type(), 0))
}

// Meeting says when two accesses touch the same byte: if the first does so in iteration i+k and the second in
// iteration i, then k lies from Least to Most. So they never meet if Least is above Most.
type Meeting struct{ Least, Most int64 }

// Allows reports whether they may meet k iterations apart.
func (m Meeting) Allows(k int64) bool { return m.Least <= k && k <= m.Most }

// meetingAt takes two accesses that move by one step, which is not zero. The second starts gap bytes after the first.
func meetingAt(gap, step, firstSize, secondSize int64) Meeting {
	// They meet if k steps lie strictly between these bounds.
	low, high := gap-firstSize, gap+secondSize
	if step < 0 {
		low, high, step = -high, -low, -step
	}
	return Meeting{floorDiv(low, step) + 1, ceilDiv(high, step) - 1}
}

func floorDiv(a, positive int64) int64 {
	if a < 0 {
		a -= positive - 1
	}
	return a / positive
}

func ceilDiv(a, positive int64) int64 { return -floorDiv(-a, positive) }

// testWeakZero is for one access that stands still, as in a[i] and a[0]. The other passes it in one iteration, which
// tells something if it is the first, and gives the direction atFirst, or the last.
func (p *problem) testWeakZero(t term, step, gap *scev.Expr, atFirst Direction) bool {
	switch {
	case !p.isNonZero(step):
		return false
	case gap.Is(0):
		t.level.Direction &= atFirst | Same
		t.level.PeelFirst = true
		p.reason = "one stands still, and the other passes it in the first iteration (the weak-zero SIV test)"
	case t.last != nil && gap == p.scev.Mul(step, t.last):
		t.level.Direction &= atFirst.reversed() | Same
		t.level.PeelLast = true
		p.reason = "one stands still, and the other passes it in the last iteration (the weak-zero SIV test)"
	default:
		return false
	}
	p.isConsistent = false
	return true
}

// testExact is for any two constant steps, as in a[2*i] and a[9-i]. The solutions are i = i0 + di*k and j = j0 + dj*k for
// whole numbers k, and the bounds of the loop and each direction leave some range of k.
func (p *problem) testExact(t term, gap *scev.Expr) bool {
	a, isFirstFixed := number(t.first)
	b, isSecondFixed := number(t.second)
	bytes, isKnown := number(gap)
	if !isFirstFixed || !isSecondFixed || !isKnown {
		return false
	}
	divisor, x, y := extendedGCD(a, -b)
	i0, di, j0, dj := x*(bytes/divisor), b/divisor, y*(bytes/divisor), a/divisor
	inLoop := span{math.MinInt64, math.MaxInt64}.whereNonNegative(i0, di).whereNonNegative(j0, dj)
	if last, ok := number(t.last); ok {
		inLoop = inLoop.whereNonNegative(last-i0, -di).whereNonNegative(last-j0, -dj)
	}
	for direction, ks := range map[Direction]span{
		Earlier: inLoop.whereNonNegative(j0-i0-1, dj-di),
		Same:    inLoop.whereNonNegative(j0-i0, dj-di).whereNonNegative(i0-j0, di-dj),
		Later:   inLoop.whereNonNegative(i0-j0-1, di-dj),
	} {
		if ks.least > ks.most {
			t.level.Direction &^= direction
		}
	}
	p.isConsistent, p.reason = false, "they move by different steps, and some iterations solve the equation (the exact SIV test)"
	return true
}

type span struct{ least, most int64 }

// whereNonNegative keeps those k for which start + slope*k is not negative. The slope is not zero.
func (s span) whereNonNegative(start, slope int64) span {
	if slope > 0 {
		return span{max(s.least, ceilDiv(-start, slope)), s.most}
	}
	return span{s.least, min(s.most, floorDiv(start, -slope))}
}
