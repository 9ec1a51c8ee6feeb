// The lattice of what a value may be, which constant propagation shares.

package ranges

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

type kind uint8

const (
	nothing   kind = iota // no value: the code does not run, or has not been seen to
	onlyUndef             // undef or poison, which may be taken for any one value
	exactly               // a constant that is not a scalar integer
	except                // anything but a constant that is not a scalar integer
	within                // an integer, or each lane of a vector, is in a range that is neither empty nor full
	anything
)

// Set describes what a value may be. The zero Set is empty, and equal ones compare equal with ==.
type Set struct {
	kind     kind
	orUndef  bool // the value may also be undef
	constant ir.Constant
	bounds   apint.Range
}

// Anything is the set of all values.
func Anything() Set { return Set{kind: anything} }

// Exactly is the set of one constant.
func Exactly(c ir.Constant) Set {
	if n, ok := ir.AsInt(c); ok {
		return Within(apint.Only(n))
	}
	if ir.IsUndefOrPoison(c) {
		return Set{kind: onlyUndef}
	}
	return Set{kind: exactly, constant: c}
}

// Except is the set of all values but one constant.
func Except(c ir.Constant) Set {
	if n, ok := ir.AsInt(c); ok {
		return Within(apint.Only(n).Inverse())
	}
	return Set{kind: except, constant: c}
}

// Within is the set of the integers in a range.
func Within(r apint.Range) Set {
	switch {
	case r.IsEmpty():
		return Set{}
	case r.IsFull():
		return Anything()
	}
	return Set{kind: within, bounds: r}
}

// Declared is what the attributes or the metadata of an argument, a load or a call promise.
func Declared(v ir.Value) Set {
	if r, ok := facts.DeclaredRange(v); ok {
		return Within(r)
	}
	if v.Type().IsPointer() && facts.IsDeclaredNonNull(v) {
		return Except(ir.Zero(v.Type()))
	}
	return Anything()
}

// IsEmpty reports whether the set has no value at all.
func (s Set) IsEmpty() bool { return s.kind == nothing }

// IsUndecided reports whether the set is empty or only undef, so that any one value would do.
func (s Set) IsUndecided() bool { return s.kind <= onlyUndef }

// IsAnything reports whether nothing is known.
func (s Set) IsAnything() bool { return s.kind == anything }

// IsRange reports whether the set is a range of integers.
func (s Set) IsRange() bool { return s.kind == within }

// IsExclusion reports whether the set is that of all values but one constant, and not a range.
func (s Set) IsExclusion() bool { return s.kind == except }

// IsNonNull reports whether the set is that of all pointers but null.
func (s Set) IsNonNull() bool { return s.kind == except && ir.IsZero(s.constant) }

// MayBeUndef reports whether the set has undef besides, or instead of, its other values.
func (s Set) MayBeUndef() bool { return s.orUndef || s.kind == onlyUndef }

// OrUndefIf adds undef to a range or a constant, if told to.
func (s Set) OrUndefIf(undef bool) Set {
	s.orUndef = s.orUndef || undef && (s.kind == within || s.kind == exactly)
	return s
}

// IsSingle reports whether the set is one constant.
func (s Set) IsSingle() bool {
	if s.kind == within {
		_, single := s.bounds.Single()
		return single
	}
	return s.kind == exactly
}

// Constant is the one value in the set, or nil.
func (s Set) Constant(t *ir.Type) ir.Constant {
	switch {
	case s.kind == exactly:
		return s.constant
	case s.IsSingle():
		return ir.ConstAP(t, s.bounds.Lower())
	}
	return nil
}

// Range is a range that holds an integer, whatever an undef in the set turns out to be.
func (s Set) Range(width int) apint.Range {
	if s.orUndef {
		return apint.FullRange(width)
	}
	return s.RangeChoosingUndef(width)
}

// RangeChoosingUndef is a range that holds an integer if any undef in the set is chosen to be in
// it. That is right only for a change that makes the choice.
func (s Set) RangeChoosingUndef(width int) apint.Range {
	switch c := ir.AsConst(s.constant); {
	case s.kind == nothing:
		return apint.EmptyRange(width)
	case s.kind == within:
		return s.bounds
	case s.kind == exactly && c != nil:
		return facts.ConstantRange(c)
	}
	return apint.FullRange(width)
}

// integerWidth is the width of the integers in the set, or 0 if it is not a set of some integers.
func (s Set) integerWidth() int {
	switch {
	case s.kind == within:
		return s.bounds.Width()
	case s.kind == exactly && s.constant.Type().Scalar().IsInt():
		return s.constant.Type().Bits()
	}
	return 0
}

// Union returns a set that has the values of both.
func (s Set) Union(t Set) Set {
	if s.kind > t.kind {
		s, t = t, s
	}
	switch width := s.integerWidth(); {
	case s.kind == nothing || s == t:
		return t
	case s.kind == onlyUndef && t.kind != except:
		return t.OrUndefIf(true)
	case s.kind == exactly && t.kind == exactly && s.constant == t.constant:
		return s.OrUndefIf(t.orUndef)
	case width > 0 && t.integerWidth() > 0:
		return Within(s.RangeChoosingUndef(width).Union(t.RangeChoosingUndef(width))).OrUndefIf(s.orUndef || t.orUndef)
	}
	return Anything()
}

// Intersect returns a set that has the values that are in both.
func (s Set) Intersect(t Set) Set {
	switch {
	case s.kind == nothing || t.kind == anything:
		return s
	case t.kind == nothing || s.kind == anything:
		return t
	case s.IsSingle():
		return s
	case t.IsSingle():
		return t
	case s.kind != within || t.kind != within:
		return s
	}
	return Within(s.bounds.Intersect(t.bounds)).OrUndefIf(s.orUndef || t.orUndef)
}

// Decides returns the outcome of "x p c" for every x in the set, and whether there is only one.
func (s Set) Decides(p ir.Predicate, c ir.Constant) (holds, decided bool) {
	return s.Compare(p, Exactly(c))
}

// Compare returns the outcome of "x p y" for every x in s and y in t, and whether there is only one.
func (s Set) Compare(p ir.Predicate, t Set) (holds, decided bool) {
	switch width := s.integerWidth(); {
	case s.kind == exactly && t.kind == exactly:
		result := fold.Compare(p, s.constant, t.constant)
		return ir.IsOne(result), ir.IsOne(result) || ir.IsZero(result)
	case width > 0 && t.integerWidth() > 0:
		x, y := s.RangeChoosingUndef(width), t.RangeChoosingUndef(width)
		holds = x.Always(fold.Pred(p), y)
		return holds, holds || x.Always(fold.Pred(p.Inverse()), y)
	case p != ir.EQ && p != ir.NE:
	case s.kind == except && t.kind == exactly, s.kind == exactly && t.kind == except:
		if s.constant == t.constant {
			return p == ir.NE, true
		}
	}
	return false, false
}

// HasMoreThan reports whether a range has more than n values.
func HasMoreThan(r apint.Range, n int) bool {
	if r.IsFull() {
		return r.Width() > 62 || 1<<r.Width() > n
	}
	return r.Upper().Sub(r.Lower()).Limit(n+1) > n
}

// String says what the set is, to finish the sentence "the value is ...".
func (s Set) String() string {
	switch {
	case s.kind == within:
		return "in " + s.bounds.String()
	case s.IsNonNull():
		return "not null"
	}
	return [...]string{nothing: "never computed", onlyUndef: "undef", exactly: "a constant", except: "anything but one constant", anything: "anything"}[s.kind]
}
