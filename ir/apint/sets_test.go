package apint

import (
	"fmt"
	"testing"
)

// Ranges and known bits are checked against every pair of values at small widths.
const widestChecked = 3

func allInts(width int) (all []Int) {
	for v := range uint64(1) << width {
		all = append(all, New(width, v))
	}
	return all
}

// set pairs a description with the values that it stands for.
type set[T any] struct {
	is     T
	values []Int
}

func collect[T any](is T, width int, has func(Int) bool) set[T] {
	s := set[T]{is: is}
	for _, x := range allInts(width) {
		if has(x) {
			s.values = append(s.values, x)
		}
	}
	return s
}

func allRanges(width int) []set[Range] {
	all := []set[Range]{{is: EmptyRange(width)}, {FullRange(width), allInts(width)}}
	for _, lower := range allInts(width) {
		var values []Int
		for x := lower; x.Inc() != lower; x = x.Inc() {
			values = append(values, x)
			all = append(all, set[Range]{Between(lower, x), values})
		}
	}
	return all
}

func allKnown(width int) (all []set[Known]) {
	for _, zero := range allInts(width) {
		for _, one := range allInts(width) {
			if k := (Known{zero, one}); !k.HasConflict() {
				all = append(all, collect(k, width, k.Allows))
			}
		}
	}
	return all
}

func forPairs[T any](all func(width int) []set[T], visit func(a, b set[T])) {
	for width := 1; width <= widestChecked; width++ {
		sets := all(width)
		for _, a := range sets {
			for _, b := range sets {
				visit(a, b)
			}
		}
	}
}

// operation is an operator on values, which may be poison, and on sets. Either of the last two may be nil.
type operation struct {
	onInts  func(x, y Int) (result Int, poison bool)
	onRange func(r, s Range) Range
	onKnown func(k, l Known) Known
}

func total(op func(x, y Int) Int) func(x, y Int) (Int, bool) {
	return func(x, y Int) (Int, bool) { return op(x, y), false }
}

func division(op, remainder func(x, y Int) Int, signed, exact bool) func(x, y Int) (Int, bool) {
	return func(x, y Int) (Int, bool) {
		if y.IsZero() || signed && x.IsSignedMin() && y.IsAllOnes() {
			return x, true
		}
		return op(x, y), exact && !remainder(x, y).IsZero()
	}
}

func shift(op func(Int, int) Int, exact bool) func(x, y Int) (Int, bool) {
	return func(x, y Int) (Int, bool) {
		n := int(y.low)
		return op(x, n), n >= x.Width() || exact && x.TrailingZeros() < n
	}
}

func promising(flags NoWrap, unsigned, signed func(x, y Int) (Int, bool)) func(x, y Int) (Int, bool) {
	return func(x, y Int) (Int, bool) {
		result, nuw := unsigned(x, y)
		_, nsw := signed(x, y)
		return result, flags&NUW != 0 && nuw || flags&NSW != 0 && nsw
	}
}

var wrapping = []struct {
	name             string
	unsigned, signed func(x, y Int) (Int, bool)
	onRange          func(r, s Range, flags NoWrap) Range
	onKnown          func(k, l Known, flags NoWrap) Known
	region           func(Range, NoWrap) Range
	overflow         [2]func(r, s Range) Overflow
}{
	{"add", Int.UAddOverflow, Int.SAddOverflow, Range.AddNoWrap, Known.Add, AddNoWrapRegion, [2]func(r, s Range) Overflow{Range.UAddOverflow, Range.SAddOverflow}},
	{"sub", Int.USubOverflow, Int.SSubOverflow, Range.SubNoWrap, Known.Sub, SubNoWrapRegion, [2]func(r, s Range) Overflow{Range.USubOverflow, Range.SSubOverflow}},
	{"mul", Int.UMulOverflow, Int.SMulOverflow, Range.MulNoWrap, Known.Mul, MulNoWrapRegion, [2]func(r, s Range) Overflow{Range.UMulOverflow, Range.SMulOverflow}},
}

func operations() map[string]operation {
	ops := map[string]operation{
		"and": {total(Int.And), Range.And, Known.And}, "or": {total(Int.Or), Range.Or, Known.Or}, "xor": {total(Int.Xor), Range.Xor, Known.Xor},
		"umin": {total(Int.UMin), Range.UMinWith, Known.UMinWith}, "umax": {total(Int.UMax), Range.UMaxWith, Known.UMaxWith},
		"smin": {total(Int.SMin), Range.SMinWith, Known.SMinWith}, "smax": {total(Int.SMax), Range.SMaxWith, Known.SMaxWith},
		"uadd.sat": {total(Int.UAddSat), Range.UAddSat, Known.UAddSat}, "usub.sat": {total(Int.USubSat), Range.USubSat, Known.USubSat},
		"sadd.sat": {total(Int.SAddSat), Range.SAddSat, Known.SAddSat}, "ssub.sat": {total(Int.SSubSat), Range.SSubSat, Known.SSubSat},
		"ushl.sat": {shift(Int.UShlSat, false), Range.UShlSat, nil}, "sshl.sat": {shift(Int.SShlSat, false), Range.SShlSat, nil},
		"urem": {division(Int.URem, nil, false, false), Range.URem, Known.URem},
		"srem": {division(Int.SRem, nil, true, false), Range.SRem, Known.SRem},
	}
	for _, exact := range []bool{false, true} {
		with := func(op func(k, l Known, exact bool) Known) func(k, l Known) Known {
			return func(k, l Known) Known { return op(k, l, exact) }
		}
		ops[fmt.Sprint("udiv ", exact)] = operation{division(Int.UDiv, Int.URem, false, exact), Range.UDiv, with(Known.UDiv)}
		ops[fmt.Sprint("sdiv ", exact)] = operation{division(Int.SDiv, Int.SRem, true, exact), Range.SDiv, with(Known.SDiv)}
		ops[fmt.Sprint("lshr ", exact)] = operation{shift(Int.LShr, exact), Range.LShr, with(Known.LShr)}
		ops[fmt.Sprint("ashr ", exact)] = operation{shift(Int.AShr, exact), Range.AShr, with(Known.AShr)}
	}
	for flags := range (NUW | NSW) + 1 {
		for _, op := range wrapping {
			ops[fmt.Sprint(op.name, flags)] = operation{promising(flags, op.unsigned, op.signed),
				func(r, s Range) Range { return op.onRange(r, s, flags) }, func(k, l Known) Known { return op.onKnown(k, l, flags) }}
		}
		ops[fmt.Sprint("shl", flags)] = operation{
			func(x, y Int) (Int, bool) {
				n := int(y.low)
				v := x.Shl(n)
				return v, n >= x.Width() || flags&NUW != 0 && v.LShr(n) != x || flags&NSW != 0 && v.AShr(n) != x
			},
			func(r, s Range) Range { return r.ShlNoWrap(s, flags) }, func(k, l Known) Known { return k.Shl(l, flags) }}
	}
	return ops
}

func checkResults[T any](t *testing.T, name string, op operation, a, b set[T], result T, has func(Int) bool) {
	for _, x := range a.values {
		for _, y := range b.values {
			if v, poison := op.onInts(x, y); !poison && !has(v) {
				t.Fatalf("i%d %s of %v and %v is %v, but %v and %v give %v", x.Width(), name, a.is, b.is, result, x, y, v)
			}
		}
	}
}

func TestBinaryOperationsCoverEveryResult(t *testing.T) {
	for name, op := range operations() {
		forPairs(allRanges, func(a, b set[Range]) {
			result := op.onRange(a.is, b.is)
			checkResults(t, name, op, a, b, result, result.Contains)
			if len(a.values) == 1 && len(b.values) == 1 {
				if v, poison := op.onInts(a.values[0], b.values[0]); !poison && result != Only(v) {
					t.Fatalf("%s of %v and %v is only known to be in %v", name, a.is, b.is, result)
				}
			}
		})
		if op.onKnown == nil {
			continue
		}
		forPairs(allKnown, func(a, b set[Known]) {
			result := op.onKnown(a.is, b.is)
			checkResults(t, name, op, a, b, result, result.Allows)
			if result.HasConflict() {
				t.Fatalf("%s of %v and %v is %v", name, a.is, b.is, result)
			}
		})
	}
}

func TestUnaryOperationsCoverEveryResult(t *testing.T) {
	for width := 1; width <= 5; width++ {
		count := func(n int) Int { return New(width, uint64(n)) }
		for _, poison := range []bool{false, true} {
			for _, s := range allRanges(width) {
				r := s.is
				for _, x := range s.values {
					low := x.Trunc(width/2 + 1)
					if !r.Known().Allows(x) || !r.PopCount().Contains(count(x.PopCount())) ||
						!r.ZExt(7).Contains(x.ZExt(7)) || !r.SExt(7).Contains(x.SExt(7)) || !r.Trunc(low.Width()).Contains(low) ||
						low.ZExt(width) == x && !r.TruncNoWrap(low.Width(), NUW).Contains(low) ||
						low.SExt(width) == x && !r.TruncNoWrap(low.Width(), NSW).Contains(low) ||
						!(poison && x.IsSignedMin()) && !r.Abs(poison).Contains(x.Abs()) ||
						!(poison && x.IsZero()) && !(r.LeadingZeros(poison).Contains(count(x.LeadingZeros())) && r.TrailingZeros(poison).Contains(count(x.TrailingZeros()))) {
						t.Fatalf("an operation on i%d %v misses its result for %v", width, r, x)
					}
				}
			}
			for _, s := range allKnown(width) {
				k := s.is
				for _, x := range s.values {
					if !k.Range(poison).Contains(x) || !k.PopCount().Allows(count(x.PopCount())) ||
						!k.ZExt(7).Allows(x.ZExt(7)) || !k.SExt(7).Allows(x.SExt(7)) ||
						!(poison && x.IsSignedMin()) && !k.Abs(poison).Allows(x.Abs()) ||
						!(poison && x.IsZero()) && !(k.LeadingZeros(poison).Allows(count(x.LeadingZeros())) && k.TrailingZeros(poison).Allows(count(x.TrailingZeros()))) {
						t.Fatalf("an operation on %v misses its result for %v", k, x)
					}
				}
			}
		}
	}
}

func TestSetAlgebra(t *testing.T) {
	forPairs(allRanges, func(a, b set[Range]) {
		r, s := a.is, b.is
		both, bothExact := r.ExactIntersect(s)
		either, eitherExact := r.ExactUnion(s)
		p, bound, offset := r.AsComparison()
		for _, x := range allInts(r.Width()) {
			inBoth, inEither := r.Contains(x) && s.Contains(x), r.Contains(x) || s.Contains(x)
			if inBoth && !r.Intersect(s).Contains(x) || inEither && !r.Union(s).Contains(x) ||
				bothExact && both.Contains(x) != inBoth || eitherExact && either.Contains(x) != inEither ||
				p.Holds(x.Add(offset), bound) != r.Contains(x) {
				t.Fatalf("%v and %v go wrong at %v", r, s, x)
			}
		}
	})
}

// tally counts the values y in a set for which holds(y).
func tally(values []Int, holds func(y Int) bool) (n int) {
	for _, y := range values {
		if holds(y) {
			n++
		}
	}
	return n
}

func TestRegionsAreExact(t *testing.T) {
	for width := 1; width <= 4; width++ {
		for _, s := range allRanges(width) {
			for _, x := range allInts(width) {
				for p := EQ; p <= SLE; p++ {
					n := tally(s.values, func(y Int) bool { return p.Holds(x, y) })
					if AllowedRegion(p, s.is).Contains(x) != (n > 0) || SatisfyingRegion(p, s.is).Contains(x) != (n == len(s.values)) {
						t.Fatalf("predicate %d with %v is wrong at %v", p, s.is, x)
					}
				}
				for flags := NUW; flags <= NUW|NSW; flags++ {
					for _, op := range wrapping {
						wraps := tally(s.values, func(y Int) bool { _, poison := promising(flags, op.unsigned, op.signed)(x, y); return poison })
						if in := op.region(s.is, flags).Contains(x); in && wraps > 0 || !in && wraps == 0 && flags != NUW|NSW {
							t.Fatalf("the %s region %d of i%d %v is wrong at %v", op.name, flags, width, s.is, x)
						}
					}
				}
				for _, y := range s.values {
					_, nuw := x.UShlOverflow(int(y.low))
					_, nsw := x.SShlOverflow(int(y.low))
					if int(y.low) < width && (nuw && ShlNoWrapRegion(s.is, NUW).Contains(x) || nsw && ShlNoWrapRegion(s.is, NSW).Contains(x)) {
						t.Fatalf("the shl region of %v is wrong at %v", s.is, x)
					}
				}
			}
		}
	}
}

func TestVerdictsHoldForEveryValue(t *testing.T) {
	forPairs(allRanges, func(a, b set[Range]) {
		for _, op := range wrapping {
			for i, checked := range []func(x, y Int) (Int, bool){op.unsigned, op.signed} {
				verdict := op.overflow[i](a.is, b.is)
				for _, x := range a.values {
					if verdict != MayOverflow && tally(b.values, func(y Int) bool { _, wraps := checked(x, y); return wraps == (verdict == NeverOverflows) }) > 0 {
						t.Fatalf("%s of %v and %v: verdict %d", op.name, a.is, b.is, verdict)
					}
				}
			}
		}
	})
	forPairs(allKnown, func(a, b set[Known]) {
		for p := EQ; p <= SLE; p++ {
			holds, decided := a.is.Compare(p, b.is)
			n := 0
			for _, x := range a.values {
				n += tally(b.values, func(y Int) bool { return p.Holds(x, y) })
			}
			if always := n == len(a.values)*len(b.values); decided != (always || n == 0) || holds != always {
				t.Fatalf("predicate %d on %v and %v: %v, %v", p, a.is, b.is, holds, decided)
			}
		}
	})
}
