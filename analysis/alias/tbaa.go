package alias

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// This file is type-based alias analysis. A !tbaa tag names the type that is accessed, the
// struct that it is accessed through, and its offset there. Scalar types form a tree, with char near
// the root. Two accesses can overlap only if one's path is a part of the other's.

// maxTypeDepth bounds walks over type nodes, which bad input may make circular.
const maxTypeDepth = 64

// accessTag is !{base, access, offset, [size,] [immutable]}.
type accessTag struct {
	base, access *ir.MDNode
	offset       uint64
}

func readTag(tag *ir.MDNode) (accessTag, bool) {
	t := accessTag{tag.NodeAt(0), tag.NodeAt(1), number(tag.Operand(2))}
	return t, t.base != nil && t.access != nil
}

func number(md ir.Metadata) uint64 {
	if n, ok := ir.MDAsInt(md); ok {
		return n.Uint64()
	}
	return 0
}

// isSized tells the newer form of type, !{parent, size, name, (field, offset, size)...}, from
// the usual !{name, (field, offset)...}, in which a scalar's one field is its parent.
func isSized(t *ir.MDNode) bool { return t.NumOperands() >= 3 && t.NodeAt(0) != nil }

func parentType(t *ir.MDNode) *ir.MDNode {
	if isSized(t) {
		return t.NodeAt(0)
	}
	return t.NodeAt(1)
}

// fieldAt finds the field of a type that holds an offset, and the offset within that field.
func fieldAt(t *ir.MDNode, offset uint64) (field *ir.MDNode, within uint64) {
	for i := 1; i < t.NumOperands(); i += 2 {
		if start := number(t.Operand(i + 1)); start <= offset {
			field, within = t.NodeAt(i), offset-start
		}
	}
	return field, within
}

// commonType is the nearest ancestor of two types, or nil if they have different roots.
func commonType(x, y *ir.MDNode) *ir.MDNode {
	ancestors := make([]*ir.MDNode, 0, 8)
	for ; x != nil && len(ancestors) < maxTypeDepth; x = parentType(x) {
		ancestors = append(ancestors, x)
	}
	for depth := 0; y != nil && depth < maxTypeDepth; depth++ {
		if slices.Contains(ancestors, y) {
			return y
		}
		y = parentType(y)
	}
	return nil
}

// nesting is how one access relates to the object that another goes through.
type nesting uint8

const (
	unrelated   nesting = iota
	anyPart             // the outer access is of a type, such as char, that may hold the inner
	sameMember          // both paths end at one member of a struct
	otherMember         // the paths meet in a struct, at different members
)

func (outer accessTag) holds(inner accessTag, common *ir.MDNode) nesting {
	if outer.access == outer.base && outer.access == common {
		return anyPart
	}
	t, offset := outer.base, outer.offset
	for depth := 0; t != nil; depth++ {
		switch {
		case depth == maxTypeDepth:
			return anyPart
		case t != inner.base:
			t, offset = fieldAt(t, offset)
		case offset == inner.offset:
			return sameMember
		case t == outer.access || inner.base == inner.access:
			return anyPart
		default:
			return otherMember
		}
	}
	return unrelated
}

// matchTags relates two different tags. If their paths end at one member, shorter is the tag that
// names less of the way there.
func matchTags(xTag, yTag *ir.MDNode) (mayAlias bool, common, shorter *ir.MDNode) {
	x, xOK := readTag(xTag)
	y, yOK := readTag(yTag)
	if !xOK || !yOK {
		return true, nil, nil
	}
	if common = commonType(x.access, y.access); common == nil || isSized(x.access) || isSized(y.access) {
		return true, nil, nil
	}
	how, inner := x.holds(y, common), yTag
	if how == unrelated {
		how, inner = y.holds(x, common), xTag
	}
	if how == sameMember {
		return true, common, inner
	}
	return how == anyPart, common, nil
}

func typesMayAlias(x, y *ir.MDNode) bool {
	if x == nil || y == nil || x == y {
		return true
	}
	mayAlias, _, _ := matchTags(x, y)
	return mayAlias
}

// CommonTBAA is the most exact !tbaa tag that is true of both of two accesses, or nil.
func CommonTBAA(x, y *ir.MDNode) *ir.MDNode {
	if x == y {
		return x
	}
	if x == nil || y == nil {
		return nil
	}
	_, common, shorter := matchTags(x, y)
	if shorter != nil && !isImmutable(shorter) {
		return shorter
	}
	if common == nil || common.NumOperands() < 2 {
		return nil // the root says nothing
	}
	cx := common.Context()
	return cx.Tuple(common, common, ir.MDValue(ir.ConstInt(cx.Int(64), 0)))
}

// isImmutable reports whether a tag promises that its memory never changes.
func isImmutable(tag *ir.MDNode) bool {
	if tag == nil {
		return false
	}
	t, ok := readTag(tag)
	return ok && !isSized(t.access) && number(tag.Operand(3))&1 != 0
}

// Excludes reports whether two accesses with these tags are promised not to overlap, if either writes.
func (t Tags) Excludes(other Tags) bool {
	return !typesMayAlias(t.TBAA, other.TBAA) || !scopesMayAlias(t.Scopes, other.NoAlias) || !scopesMayAlias(other.Scopes, t.NoAlias)
}
