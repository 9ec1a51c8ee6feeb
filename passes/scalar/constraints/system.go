// Systems of linear inequalities, and Fourier-Motzkin elimination, which finds out that one has no solution.

package constraints

import (
	"cmp"
	"math"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

// maxRows bounds a system, and also the rows that one proof may hold at a time.
const maxRows = 500

// term is a multiple of a variable. A variable is any value that is not taken apart.
type term struct {
	variable ir.Value
	factor   int64
}

// sum is a constant plus some terms, over the integers: nothing wraps.
type sum struct {
	terms    []term // in order of ID, and none is zero
	constant int64
	overflow bool // a number did not fit, so the sum means nothing
}

// mulAdd returns a*b + c, and notes whether that overflows.
func (s *sum) mulAdd(a, b, c int64) int64 {
	product := a * b
	productFits := a == 0 || (product/a == b && (a != -1 || b != math.MinInt64))
	total := product + c
	totalFits := (total > product) == (c > 0)
	s.overflow = s.overflow || !productFits || !totalFits
	return total
}

func (s *sum) addConstant(n, times int64) { s.constant = s.mulAdd(n, times, s.constant) }

func (s *sum) addTerm(t term, times int64) {
	i, found := slices.BinarySearchFunc(s.terms, t, byVariable)
	if !found {
		if s.terms == nil {
			s.terms = make([]term, 0, 2)
		}
		s.terms = slices.Insert(s.terms, i, term{variable: t.variable})
	}
	s.terms[i].factor = s.mulAdd(t.factor, times, s.terms[i].factor)
	if s.terms[i].factor == 0 {
		s.terms = slices.Delete(s.terms, i, i+1)
	}
}

func (s *sum) add(other sum, times int64) {
	s.overflow = s.overflow || other.overflow
	s.addConstant(other.constant, times)
	for _, t := range other.terms {
		s.addTerm(t, times)
	}
}

// scaled returns s*times + offset, where times is not zero.
func (s sum) scaled(times, offset int64) sum {
	result := sum{terms: make([]term, 0, len(s.terms)), constant: offset, overflow: s.overflow}
	result.addConstant(s.constant, times)
	for _, t := range s.terms {
		result.terms = append(result.terms, term{t.variable, result.mulAdd(t.factor, times, 0)})
	}
	return result
}

func byVariable(a, b term) int { return cmp.Compare(a.variable.ID(), b.variable.ID()) }

// row states that a sum is at most zero.
type row struct {
	sum
	reason  ir.Value // what it was learnt from, or nil
	parents [2]*row  // or else the rows that were added up to make it
	search  int      // the last that met it
}

func (r *row) last() term { return r.terms[len(r.terms)-1] }

// reasons lists what the rows behind r were learnt from.
func (r *row) reasons() (found []ir.Value) {
	seen := map[*row]bool{}
	for work := []*row{r}; len(work) > 0; work = work[1:] {
		next := work[0]
		if next == nil || seen[next] {
			continue
		}
		seen[next] = true
		work = append(work, next.parents[:]...)
		if next.reason != nil {
			found = append(found, next.reason)
		}
	}
	return found
}

// system is a stack of rows that all hold, about values read either as signed or as unsigned.
type system struct {
	signed bool
	rows   []*row
	rowsOn analysis.ValueMap[[]*row]

	listRoom analysis.Slab[*row]
	// What one proof works with.
	search     int // counts the proofs
	searchedOn analysis.ValueMap[int]
	connected  []*row
	variables  []term
}

func (s *system) reset(signed bool) {
	s.signed, s.rows = signed, s.rows[:0]
	s.rowsOn.Clear()
	s.searchedOn.Clear()
	s.listRoom.Clear()
}

// push states that a sum is at most zero.
func (s *system) push(atMostZero sum, reason ir.Value) {
	if atMostZero.overflow || len(atMostZero.terms) == 0 || len(s.rows) > maxRows {
		return
	}
	r := &row{sum: atMostZero, reason: reason}
	s.rows = append(s.rows, r)
	for _, t := range r.terms {
		on := s.rowsOn.At(t.variable)
		*on = s.listRoom.Append(*on, r)
	}
}

// popTo forgets all but the first n rows.
func (s *system) popTo(n int) {
	for _, r := range s.rows[n:] {
		for _, t := range r.terms {
			on := s.rowsOn.At(t.variable)
			*on = (*on)[:len(*on)-1]
		}
	}
	s.rows = s.rows[:n]
}

// knowsAllOf reports whether each variable of a sum is an argument or occurs in some row.
func (s *system) knowsAllOf(total sum) bool {
	return !slices.ContainsFunc(total.terms, func(t term) bool {
		_, isArgument := t.variable.(*ir.Arg)
		return !isArgument && len(s.rowsOn.Get(t.variable)) == 0
	})
}

// prove shows that a sum is at most zero, by assuming that it is at least one. It returns the false
// row that follows, such as "1 <= 0", or nil.
func (s *system) prove(atMostZero sum) *row {
	opposite := &row{sum: atMostZero.scaled(-1, 1)}
	if opposite.overflow {
		return nil
	}
	return refute(s.connectedTo(opposite))
}

// connectedTo returns a row with all those that share variables with it, however indirectly, and the variables.
func (s *system) connectedTo(start *row) (rows []*row, variables []term) {
	rows, variables = append(s.connected[:0], start), s.variables[:0]
	s.search++
	for i := 0; i < len(rows); i++ {
		for _, t := range rows[i].terms {
			search := s.searchedOn.At(t.variable)
			if *search == s.search {
				continue
			}
			*search = s.search
			variables = append(variables, t)
			if !s.signed {
				rows = append(rows, &row{sum: nonNegative(t.variable)})
			}
			for _, r := range s.rowsOn.Get(t.variable) {
				if r.search != s.search {
					r.search = s.search
					rows = append(rows, r)
				}
			}
		}
	}
	s.connected, s.variables = rows, variables
	return rows, variables
}

// nonNegative is at most zero if v is at least zero.
func nonNegative(v ir.Value) sum { return sum{terms: []term{{v, -1}}} }

// refute removes the variables one by one, the last first. Each upper bound on a variable is added to
// each lower bound, so that it cancels. It returns a false row without variables, or nil.
func refute(rows []*row, variables []term) *row {
	slices.SortFunc(variables, byVariable)
	type bounds struct{ upper, lower []*row }
	boundsOn := append(make([]bounds, 0, 8), make([]bounds, len(variables))...)
	waiting := 0
	for next := len(variables) - 1; ; next-- {
		for _, r := range rows {
			if len(r.terms) == 0 {
				if r.constant > 0 {
					return r
				}
				continue
			}
			i, _ := slices.BinarySearchFunc(variables, r.last(), byVariable)
			if r.last().factor > 0 {
				boundsOn[i].upper = append(boundsOn[i].upper, r)
			} else {
				boundsOn[i].lower = append(boundsOn[i].lower, r)
			}
			waiting++
		}
		if next < 0 {
			return nil
		}
		upper, lower := boundsOn[next].upper, boundsOn[next].lower
		waiting -= len(upper) + len(lower)
		if waiting+len(upper)*len(lower) > 2*maxRows {
			return nil
		}
		rows = cancelLast(upper, lower)
		if slices.ContainsFunc(rows, func(r *row) bool { return r.overflow }) {
			return nil
		}
	}
}

// cancelLast adds up each pair of an upper and a lower bound on one variable.
func cancelLast(upper, lower []*row) (rows []*row) {
	for _, above := range upper {
		for _, below := range lower {
			r := &row{parents: [2]*row{above, below}}
			r.add(above.sum, r.mulAdd(below.last().factor, -1, 0))
			r.add(below.sum, above.last().factor)
			rows = append(rows, r)
		}
	}
	return rows
}
