package sroa

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
)

// shape is the type of a partition's alloca, and how accesses to a part of it are done in registers.
type shape struct {
	typ      *ir.Type
	asVector bool // by inserting and extracting elements
	asInt    bool // by shifting and masking
}

// chooseShape prefers the type that the accesses agree on, then the one that was declared there.
func chooseShape(alloca *ir.Instr, p *partition) shape {
	cx := alloca.Type().Context()
	vector := p.vectorType()
	common, widestInt := p.accessTypes()
	fits := func(t *ir.Type) bool { return t != nil && t.AllocSize() >= p.size() }
	isNativeSize := cx.Layout().IsNativeInt(int(p.size() * 8))

	if vector != nil && (fits(common) || vector.Elem().IsFloat() && vector.Len() > 1) {
		return shape{typ: vector, asVector: true}
	}
	if fits(common) {
		return shape{typ: common, asInt: p.worksAsInt(common)}
	}
	declared := typeAt(alloca.ElemType(), p.begin, p.size())
	if declared != nil && declared.IsArray() && declared.Elem().IsInt() && isNativeSize {
		declared = cx.Int(int(p.size() * 8))
	}
	switch {
	case declared != nil && p.worksAsInt(declared):
		return shape{typ: declared, asInt: true}
	case declared != nil && vector != nil:
		return shape{typ: vector, asVector: true}
	case declared != nil && fits(widestInt) && p.worksAsInt(widestInt):
		return shape{typ: widestInt, asInt: true}
	case declared != nil:
		return shape{typ: declared}
	case fits(widestInt):
		return shape{typ: widestInt}
	case isNativeSize:
		return shape{typ: cx.Int(int(p.size() * 8))}
	}
	return shape{typ: ir.ArrayOf(p.size(), cx.Int(8))}
}

// accessTypes finds the type that all accesses of the whole partition have, if they have one, and
// the widest integer among them.
func (p *partition) accessTypes() (common, widestInt *ir.Type) {
	agree := true
	for _, s := range p.own {
		if s.user().IsCall() || s.span != (span{p.own[0].begin, p.end}) {
			continue
		}
		if !s.isAccess() {
			agree = false
			continue
		}
		t := s.user().AccessType()
		if t.IsInt() && (t.Bits()%8 != 0 || t.StoreSize() > s.size()) {
			continue
		}
		if t.IsInt() && (widestInt == nil || t.Bits() > widestInt.Bits()) {
			widestInt = t
		}
		agree, common = agree && (common == nil || common == t), t
	}
	if !agree {
		return nil, widestInt
	}
	return common, widestInt
}

// typeAt finds the member of t, or the run of members, that is exactly some bytes; nil if there is none.
func typeAt(t *ir.Type, offset, size uint64) *ir.Type {
	for offset != 0 || size != t.AllocSize() {
		if offset+size > t.AllocSize() || t.Member(0) == nil || t.IsVector() && t.Elem().SizeInBits() != 8*t.Elem().AllocSize() {
			return nil
		}
		member, start := t.Member(0), uint64(0)
		if t.IsStruct() {
			member, start = t.Member(t.FieldAt(offset)), t.FieldOffset(t.FieldAt(offset))
		} else if start = offset - offset%member.AllocSize(); start >= t.Len()*member.AllocSize() {
			return nil
		}
		if offset+size > start+member.AllocSize() {
			return runOfMembers(t, offset, size, offset == start)
		}
		t, offset = member, offset-start
	}
	return unwrapped(t)
}

func runOfMembers(t *ir.Type, offset, size uint64, startsAtMember bool) *ir.Type {
	switch {
	case !startsAtMember:
		return nil
	case !t.IsStruct() && size%t.Elem().AllocSize() == 0:
		return ir.ArrayOf(size/t.Elem().AllocSize(), t.Elem())
	case !t.IsStruct():
		return nil
	}
	first, end := t.FieldAt(offset), len(t.Fields())
	if offset+size < t.AllocSize() {
		if end = t.FieldAt(offset + size); t.FieldOffset(end) != offset+size {
			return nil
		}
	}
	if run := t.Context().Struct(t.Fields()[first:end], t.IsPacked()); run.AllocSize() == size {
		return run
	}
	return nil
}

// unwrapped looks through the structs and arrays that hold just one thing.
func unwrapped(t *ir.Type) *ir.Type {
	for t.IsAggregate() && t.Len() > 0 {
		inner := t.Member(0)
		if t.IsStruct() {
			inner = t.Member(t.FieldAt(0))
		}
		if inner.SizeInBits() < t.SizeInBits() {
			break
		}
		t = inner
	}
	return t
}

// worksAsInt reports whether the partition can be one integer, with each access a part of its bits.
// That must be called for by some access of the whole, or it would only hide separate values.
func (p *partition) worksAsInt(t *ir.Type) bool {
	size := t.StoreSize()
	if t.SizeInBits() != 8*size || t.SizeInBits() > ir.MaxIntBits {
		return false
	}
	asInt := t.Context().Int(int(8 * size))
	if !canConvert(t, asInt) {
		return false
	}
	isCalledFor := len(p.own) == 0 && t.Context().Layout().IsNativeInt(asInt.Bits())
	for _, s := range p.all() {
		user := s.user()
		switch {
		case user.IsLifetimeMarker():
		case s.end-p.begin > size || user.IsVolatile():
			return false
		case user.IsMemIntrinsic():
			if !s.splittable {
				return false
			}
		case !s.isAccess() || s.begin < p.begin || user.AccessType().StoreSize() > size:
			return false
		default:
			accessed, isWhole := user.AccessType(), s.span == span{p.begin, p.begin + size}
			if accessed.IsInt() && accessed.Bits()%8 != 0 || !accessed.IsInt() && !(isWhole && canConvert(t, accessed)) {
				return false
			}
			isCalledFor = isCalledFor || isWhole && !accessed.IsVector()
		}
	}
	return isCalledFor
}

// vectorType finds a vector of which each access is a run of elements, or nil. There must be an
// access of the whole partition as some vector.
func (p *partition) vectorType() *ir.Type {
	var wholes, parts, pointers []*ir.Type
	for _, s := range p.own {
		if !s.isAccess() {
			continue
		}
		switch t := s.user().AccessType(); {
		case t.IsVector() && s.span == p.span:
			wholes = append(wholes, t)
		case t.IsPointer() && s.span != p.span:
			pointers = append(pointers, t)
		case t.IsInt() || t.IsFloat() || t.IsPointer():
			parts = append(parts, t)
		}
	}
	if len(wholes) == 0 || slices.ContainsFunc(wholes, func(t *ir.Type) bool { return t.SizeInBits() != wholes[0].SizeInBits() }) {
		return nil
	}
	if vector := p.bestVector(slices.Concat(wholes, vectorsOf(parts, wholes))); vector != nil {
		return vector
	}
	return p.bestVector(vectorsOf(pointers, wholes))
}

// vectorsOf gives, for each element type that the vectors do not suit, one of their size that does.
func vectorsOf(elements, vectors []*ir.Type) (more []*ir.Type) {
	for _, element := range elements {
		bits, total := element.SizeInBits(), vectors[0].SizeInBits()
		isOtherSize := func(v *ir.Type) bool { return v.Elem().SizeInBits() != bits }
		if bits != total && total%bits == 0 && slices.ContainsFunc(vectors, isOtherSize) {
			more = append(more, ir.VectorOf(int(total/bits), element, false))
		}
	}
	return more
}

// bestVector takes the candidate with the fewest elements that works. Where they disagree on the
// element, pointers win, since going through integers would lose provenance; else integers do.
func (p *partition) bestVector(candidates []*ir.Type) *ir.Type {
	isMixed := func() bool {
		return slices.ContainsFunc(candidates, func(t *ir.Type) bool { return t != candidates[0] })
	}
	if slices.ContainsFunc(candidates, func(t *ir.Type) bool { return t.Elem().IsPointer() }) {
		if candidates = slices.DeleteFunc(candidates, func(t *ir.Type) bool { return !t.Elem().IsPointer() }); isMixed() {
			return nil
		}
	} else if isMixed() {
		for i, t := range candidates {
			candidates[i] = t.WithScalar(t.Context().Int(t.Bits()))
		}
		slices.SortFunc(candidates, func(a, b *ir.Type) int { return cmp.Compare(a.Len(), b.Len()) })
	}
	for _, t := range slices.Compact(candidates) {
		if p.worksAsVector(t) {
			return t
		}
	}
	return nil
}

const maxVectorLength = 65535

func (p *partition) worksAsVector(t *ir.Type) bool {
	if t.Elem().SizeInBits()%8 != 0 || t.Len() > maxVectorLength {
		return false
	}
	step := t.Elem().StoreSize()
	for _, s := range p.all() {
		part, user := s.within(p.span), s.user()
		switch {
		case (part.begin-p.begin)%step != 0 || part.size()%step != 0 || part.end-p.begin > t.Len()*step || user.IsVolatile():
			return false
		case user.IsLifetimeMarker(), user.IsMemIntrinsic() && s.splittable:
		case !s.isAccess():
			return false
		case part != s.span:
			if !canConvert(elementsType(t, part.size()/step), t.Context().Int(int(8*part.size()))) {
				return false
			}
		case !canConvert(elementsType(t, part.size()/step), user.AccessType()):
			return false
		}
	}
	return true
}

// elementsType is the type of n of a vector's elements.
func elementsType(vector *ir.Type, n uint64) *ir.Type {
	if n == 1 {
		return vector.Elem()
	}
	return ir.VectorOf(int(n), vector.Elem(), false)
}
