package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir/apint"
)

// Attr is one attribute. Its kind says which of the other fields it uses.
type Attr struct {
	Kind       AttrKind
	Int        uint64
	Type       *Type
	Bounds     []apint.Int // half-open ranges, low then high
	Key, Value string
}

// Equal reports whether two attributes are the same.
func (a Attr) Equal(b Attr) bool {
	sameBound := func(x, y apint.Int) bool { return x.Width() == y.Width() && x.Eq(y) }
	return a.Kind == b.Kind && a.Int == b.Int && a.Type == b.Type && a.Key == b.Key && a.Value == b.Value &&
		slices.EqualFunc(a.Bounds, b.Bounds, sameBound)
}

func compareAttrs(a, b Attr) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Key, b.Key))
}

// AttrSet is the attributes of one function, result or parameter. It never changes, and the nil
// *AttrSet is the empty set.
type AttrSet struct {
	kinds [2]uint64
	list  []Attr // in printing order
}

// NewAttrSet returns the set of these attributes. Of two with one kind or key, the later wins.
func NewAttrSet(attrs ...Attr) *AttrSet {
	if len(attrs) == 0 {
		return nil
	}
	s := &AttrSet{list: make([]Attr, 0, len(attrs))}
	for _, a := range attrs {
		s.kinds[a.Kind/64] |= 1 << (a.Kind % 64)
		if last := len(s.list) - 1; last < 0 || compareAttrs(s.list[last], a) < 0 {
			s.list = append(s.list, a)
		} else if i, found := slices.BinarySearchFunc(s.list, a, compareAttrs); found {
			s.list[i] = a
		} else {
			s.list = slices.Insert(s.list, i, a)
		}
	}
	return s
}

// All lists the attributes in printing order.
func (s *AttrSet) All() []Attr {
	if s == nil {
		return nil
	}
	return s.list
}

// Has reports whether the set has an attribute of this kind.
func (s *AttrSet) Has(kind AttrKind) bool { return s != nil && s.kinds[kind/64]>>(kind%64)&1 != 0 }

// Get finds the attribute of a kind.
func (s *AttrSet) Get(kind AttrKind) (Attr, bool) {
	if !s.Has(kind) {
		return Attr{}, false
	}
	return *s.find(kind), true
}

// find needs the set to have the kind.
func (s *AttrSet) find(kind AttrKind) *Attr {
	i := 0
	for s.list[i].Kind != kind {
		i++
	}
	return &s.list[i]
}

// Int is the number in the attribute of a kind, or 0.
func (s *AttrSet) Int(kind AttrKind) uint64 {
	if !s.Has(kind) {
		return 0
	}
	return s.find(kind).Int
}

// Lookup finds the value of a string attribute.
func (s *AttrSet) Lookup(key string) (string, bool) {
	// A set is short, and most keys differ in length.
	for i := range s.All() {
		if a := &s.list[i]; a.Key == key && a.Kind == AttrString {
			return a.Value, true
		}
	}
	return "", false
}

// With returns the set with more attributes, which replace those of the same kind or key.
func (s *AttrSet) With(attrs ...Attr) *AttrSet { return NewAttrSet(slices.Concat(s.All(), attrs)...) }

// Without returns the set less these kinds.
func (s *AttrSet) Without(kinds ...AttrKind) *AttrSet {
	if !slices.ContainsFunc(kinds, s.Has) {
		return s
	}
	return s.Filter(func(a Attr) bool { return !slices.Contains(kinds, a.Kind) })
}

// Filter returns the set of those attributes that satisfy keep.
func (s *AttrSet) Filter(keep func(Attr) bool) *AttrSet {
	return NewAttrSet(slices.DeleteFunc(slices.Clone(s.All()), func(a Attr) bool { return !keep(a) })...)
}

// Equal reports whether two sets hold the same attributes.
func (s *AttrSet) Equal(other *AttrSet) bool {
	return s == other || slices.EqualFunc(s.All(), other.All(), Attr.Equal)
}

// Attrs are all the attributes of a function or of a call.
type Attrs struct {
	Fn, Ret *AttrSet
	Params  []*AttrSet // may be shorter than the parameter list; shared, so never written to
}

// Param is the set of one parameter.
func (a Attrs) Param(i int) *AttrSet {
	if i >= len(a.Params) {
		return nil
	}
	return a.Params[i]
}

// WithParam returns the attributes with the set of one parameter replaced.
func (a Attrs) WithParam(i int, set *AttrSet) Attrs {
	params := make([]*AttrSet, max(len(a.Params), i+1))
	copy(params, a.Params)
	params[i], a.Params = set, params
	return a
}

// Equal reports whether two functions or calls have the same attributes.
func (a Attrs) Equal(b Attrs) bool {
	for i := range max(len(a.Params), len(b.Params)) {
		if !a.Param(i).Equal(b.Param(i)) {
			return false
		}
	}
	return a.Fn.Equal(b.Fn) && a.Ret.Equal(b.Ret)
}
