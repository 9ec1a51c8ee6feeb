package depend

// The tests that suit any equation: can its left side reach the right one, and does it move by steps that hit it?

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

// equation says that the sum of its terms equals gap.
type equation struct {
	scev  *scev.Evolution
	terms []term
	gap   *scev.Expr
}

// term is first*i - second*j, where the first access is in iteration i of a loop and the second in iteration j.
type term struct {
	first, second *scev.Expr
	loop          *analysis.Loop
	last          *scev.Expr // i and j lie from 0 to this; nil if unknown
	level         *Level     // nil for a loop around just one of them
}

func (e *equation) add(t term) {
	if !t.first.Is(0) || !t.second.Is(0) {
		e.terms = append(e.terms, t)
	}
}

const maxBits = 30 // of the numbers that the tests compute with, so that their products fit

func number(e *scev.Expr) (int64, bool) {
	if n, ok := e.Int(); ok && n.SignificantBits() <= maxBits {
		return n.Int64(), true
	}
	return 0, false
}

// countsWholeElements reports whether two accesses of a size can overlap only by starting at the same address.
func (e equation) countsWholeElements(size int64) bool {
	isPart := func(x *scev.Expr) bool { return e.scev.TrailingZeros(x) < bits.Len64(uint64(size-1)) }
	return !isPart(e.gap) && !slices.ContainsFunc(e.terms, func(t term) bool { return isPart(t.first) || isPart(t.second) })
}

// test narrows the levels by one equation, and reports whether that may have a solution.
func (p *problem) test(e equation) bool {
	if len(e.terms) == 0 {
		return p.testFixed(e)
	}
	if !e.isInReach(nil) {
		return p.refute("the loops end before one reaches the memory of the other (the test of bounds)")
	}
	if !e.isDivisible(-1) {
		return p.refute("they step over each other, as even and odd elements do (the GCD test)")
	}
	if len(e.terms) == 1 && e.terms[0].level != nil {
		if isPossible, isDecided := p.testSingle(e); isDecided {
			return isPossible
		}
	}
	p.isConsistent, p.reason = false, "neither the bounds of the loops nor the sizes of the steps rule that out"
	for i, t := range e.terms {
		if t.level != nil && !e.isDivisible(i) {
			t.level.Direction &^= Same
		}
	}
	if e.mixesLoops() {
		p.isSimple = false
		e.searchDirections()
	}
	return p.hasDirections()
}

func (p *problem) refute(reason string) bool {
	p.reason = reason
	return false
}

func (p *problem) hasDirections() bool {
	if slices.ContainsFunc(p.levels, func(l Level) bool { return l.Direction == 0 }) {
		return p.refute("no two iterations give them the same subscripts")
	}
	return true
}

// mixesLoops reports whether several loops move one of the addresses.
func (e equation) mixesLoops() bool {
	first, second := 0, 0
	for _, t := range e.terms {
		if !t.first.Is(0) {
			first++
		}
		if !t.second.Is(0) {
			second++
		}
	}
	return first > 1 || second > 1
}

// testFixed is the test for zero index variables (ZIV).
func (p *problem) testFixed(e equation) bool {
	switch {
	case e.gap.Is(0):
		p.reason = "their address is the same, and no loop changes it"
	case e.scev.Holds(ir.NE, e.gap, e.scev.Const(e.gap.Type(), 0)):
		return p.refute("they are at different places, and no loop moves them")
	default:
		p.isConsistent, p.reason = false, "no loop moves them, but it is not known whether their addresses are equal"
	}
	return true
}

// isDivisible is the GCD test: whatever divides every step must divide the gap. The term of the given index, if there is
// one, is taken with i equal to j.
func (e equation) isDivisible(equal int) bool {
	var divisor int64
	divideBy := func(step *scev.Expr) {
		n, isNumber := number(step)
		if !isNumber {
			n = 1 << min(e.scev.TrailingZeros(step), maxBits)
		}
		divisor, _, _ = extendedGCD(divisor, n)
	}
	for i, t := range e.terms {
		if i == equal {
			divideBy(e.scev.Sub(t.first, t.second))
		} else {
			divideBy(t.first)
			divideBy(t.second)
		}
	}
	var known int64
	for _, part := range addends(e.gap) {
		if n, isNumber := number(part); isNumber {
			known = n
		} else {
			divideBy(part)
		}
	}
	return known == 0 || (divisor != 0 && known%divisor == 0)
}

func addends(e *scev.Expr) []*scev.Expr {
	if e.Kind() == scev.Add {
		return e.Operands()
	}
	return []*scev.Expr{e}
}

// extendedGCD returns the greatest common divisor, which is a*x + b*y.
func extendedGCD(a, b int64) (divisor, x, y int64) {
	x, nextX, y, nextY := int64(1), int64(0), int64(0), int64(1)
	for b != 0 {
		q := a / b
		a, b, x, nextX, y, nextY = b, a-q*b, nextX, x-q*nextX, nextY, y-q*nextY
	}
	if a < 0 {
		return -a, -x, -y
	}
	return a, x, y
}

// searchDirections is Banerjee's test. It tries each direction for each level in turn, as long as the gap stays in reach.
func (e equation) searchDirections() {
	const mostLevels = 4 // there may be 3^n vectors to try, for every pair of accesses
	if len(e.terms) > mostLevels {
		return
	}
	found := make([]Direction, len(e.terms))
	for work := [][]Direction{nil}; len(work) > 0; work = work[1:] {
		chosen := work[0]
		switch {
		case !e.isInReach(chosen):
		case len(chosen) == len(e.terms):
			for i, d := range chosen {
				found[i] |= d
			}
		case e.terms[len(chosen)].level == nil:
			work = append(work, append(slices.Clip(chosen), Any))
		default:
			for _, d := range []Direction{Earlier, Same, Later} {
				work = append(work, append(slices.Clip(chosen), d))
			}
		}
	}
	for i, t := range e.terms {
		if t.level != nil {
			t.level.Direction &= found[i]
		}
	}
}

// isInReach reports whether the gap may lie within the bounds of the left side, given directions for its first terms.
func (e equation) isInReach(chosen []Direction) bool {
	return !slices.ContainsFunc(e.margins(chosen), func(margin *scev.Expr) bool { return margin != nil && e.scev.IsPositive(margin) })
}

// margins are how far the gap lies below the least value of the left side, and how far above the greatest. Each is nil
// if there is no such bound.
func (e equation) margins(chosen []Direction) []*scev.Expr {
	s := e.scev
	below, above := s.Neg(e.gap), e.gap
	for i, t := range e.terms {
		d := Any
		if i < len(chosen) {
			d = chosen[i]
		}
		// The least value of a term is the greatest of its negation, negated.
		below = less(s, below, term{first: s.Neg(t.first), second: s.Neg(t.second), last: t.last}.greatest(s, d))
		above = less(s, above, t.greatest(s, d))
	}
	return []*scev.Expr{below, above}
}

func less(s *scev.Evolution, a, b *scev.Expr) *scev.Expr {
	if a == nil || b == nil {
		return nil
	}
	return s.Sub(a, b)
}

// greatest bounds a term from above, for one direction or Any, or gives nil. The pairs (i, j) of a direction form a
// square, a triangle or a line. So from the corner nearest to (0, 0), it follows the steepest way to another corner.
func (t term) greatest(s *scev.Evolution, d Direction) *scev.Expr {
	zero, length := s.Const(t.first.Type(), 0), t.last
	alongI, alongJ, alongBoth := t.first, s.Neg(t.second), s.Sub(t.first, t.second)
	corner, slopes := zero, []*scev.Expr{alongBoth}
	switch d {
	case Any:
		slopes = append(slopes, alongI, alongJ)
	case Earlier:
		corner, slopes, length = alongJ, append(slopes, alongJ), less(s, length, s.Plus(zero, 1))
	case Later:
		corner, slopes, length = alongI, append(slopes, alongI), less(s, length, s.Plus(zero, 1))
	}
	steepest := zero
	for _, slope := range slopes {
		if s.IsNonNegative(s.Sub(slope, steepest)) {
			steepest = slope
		} else if !s.IsNonNegative(s.Sub(steepest, slope)) {
			return nil
		}
	}
	switch {
	case steepest.Is(0):
		return corner
	case length == nil:
		return nil
	}
	return s.Add(corner, s.Mul(steepest, length))
}
