package depend

// IR has a[i][j] as one address, a + 400*i + 4*j. If the small steps together never make up a large one, the equation
// falls apart into one for the rows and one for the columns (Maslov, "Delinearization", 1992).

import (
	"slices"

	"github.com/optplay/optplay/analysis/scev"
)

// delinearize gives one equation for each dimension that it finds.
func (p *problem) delinearize(e equation) (dimensions []equation) {
	isLong := func(m move) bool { return !m.isShort }
	if p.keepsToLLVM && slices.ContainsFunc(slices.Concat(p.first.moves, p.second.moves), isLong) {
		return []equation{e}
	}
	for {
		rows, columns, ok := p.splitRows(e)
		if !ok {
			return append(dimensions, e)
		}
		dimensions, e = append(dimensions, rows), columns
	}
}

// splitRows takes off the outermost dimension.
func (p *problem) splitRows(e equation) (rows, columns equation, ok bool) {
	s, row := e.scev, e.largestStep()
	if row == nil {
		return rows, columns, false
	}
	zero := s.Const(row.Type(), 0)
	split := func(step *scev.Expr) (inRows, rest *scev.Expr) {
		if n, isWhole := multipleOf(step, row); isWhole {
			return s.Plus(zero, n), zero
		}
		return zero, step
	}
	rows, columns = equation{scev: s}, equation{scev: s, gap: zero}
	for _, t := range e.terms {
		across, along := t, t
		across.first, along.first = split(t.first)
		across.second, along.second = split(t.second)
		if _, isNumber := row.Int(); !isNumber {
			along.last = p.widenedAtEntry(t)
		}
		rows.add(across)
		columns.add(along)
	}
	if !rows.movesBoth() || !columns.movesBoth() {
		return rows, columns, false
	}

	wholeRows := columns.rowsIn(e.gap, row)
	rows.gap, columns.gap = s.Plus(zero, wholeRows), s.Sub(e.gap, s.Mul(row, s.Plus(zero, wholeRows)))
	// One row more or one less must put the rest of the gap out of the columns' reach.
	fallsShort := func(margin *scev.Expr) bool { return margin == nil || !s.IsPositive(s.Add(margin, row)) }
	return rows, columns, s.IsNonNegative(row) && !slices.ContainsFunc(columns.margins(nil), fallsShort)
}

// largestStep is the size of a row, if the equation has rows. A step that is no constant counts as the largest.
func (e equation) largestStep() (row *scev.Expr) {
	var largest int64
	for _, t := range e.terms {
		for _, step := range []*scev.Expr{t.first, t.second} {
			n, isNumber := number(step)
			switch {
			case !isNumber && e.scev.IsNonNegative(step):
				return step
			case !isNumber:
				return e.scev.Neg(step)
			case max(n, -n) > largest:
				largest = max(n, -n)
				row = e.scev.Const(step.Type(), largest)
			}
		}
	}
	return row
}

func (e equation) movesBoth() bool {
	return slices.ContainsFunc(e.terms, func(t term) bool { return !t.first.Is(0) }) &&
		slices.ContainsFunc(e.terms, func(t term) bool { return !t.second.Is(0) })
}

// rowsIn guesses how many rows of a gap are left when these columns have made up what they can.
func (e equation) rowsIn(gap, row *scev.Expr) int64 {
	size, isSizeKnown := number(row)
	bytes, isGapKnown := number(gap)
	if above := e.margins(nil)[1]; isSizeKnown && isGapKnown && above != nil {
		return ceilDiv(bytes+e.scev.SignedRange(above).SMin().Int64(), size)
	}
	for _, part := range addends(gap) {
		if n, isWhole := multipleOf(part, row); isWhole {
			return n
		}
	}
	return 0
}

// multipleOf returns n if e is n times a unit.
func multipleOf(e, unit *scev.Expr) (n int64, ok bool) {
	n, factors := factorsOf(e)
	size, unitFactors := factorsOf(unit)
	if size == 0 || n%size != 0 || !slices.Equal(factors, unitFactors) {
		return 0, false
	}
	return n / size, true
}

func factorsOf(e *scev.Expr) (constant int64, others []*scev.Expr) {
	factors := []*scev.Expr{e}
	if e.Kind() == scev.Mul {
		factors = e.Operands()
	}
	if n, isNumber := number(factors[0]); isNumber {
		return n, factors[1:]
	}
	return 1, factors
}

// widenedAtEntry writes the last iteration zext(m - 1) as zext(m) - 1 where the loop's guard allows, so that it can be
// compared with a row of m elements.
func (p *problem) widenedAtEntry(t term) *scev.Expr {
	if t.last == nil || t.last.Kind() != scev.ZExt {
		return t.last
	}
	return p.scev.Plus(p.scev.Trips(t.loop, t.last.Operands()[0], t.last.Type()), -1)
}
