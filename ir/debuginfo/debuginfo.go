// Package debuginfo reads and builds the specialized metadata nodes that describe source code, such
// as !DILocation and !DISubprogram. Fields have the names that they have in the text.
//
// The readers take nil and nodes of any class, and give a zero value for a field that is not there.
package debuginfo

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo/schema"
)

// Field is a node's field, or nil. Numbers, booleans, enumerators and flags are each an [ir.MDInt].
func Field(n *ir.MDNode, name string) ir.Metadata {
	if n == nil {
		return nil
	}
	if class := schema.Lookup(n.Class()); class != nil {
		if i := class.Index(name); i >= 0 {
			return n.Operand(i)
		}
	}
	return nil
}

// Node is a field that holds a node, or nil.
func Node(n *ir.MDNode, name string) *ir.MDNode {
	child, _ := Field(n, name).(*ir.MDNode)
	return child
}

// Int is a field that holds a number, or 0.
func Int(n *ir.MDNode, name string) uint64 {
	number, _ := Field(n, name).(ir.MDInt)
	return uint64(number)
}

// Text is a field that holds a string, or "".
func Text(n *ir.MDNode, name string) string {
	text, _ := Field(n, name).(ir.MDString)
	return string(text)
}

// Tag is the name of a node's tag, such as "DW_TAG_member", or "" if it has no such field.
func Tag(n *ir.MDNode) string {
	if tag, ok := Field(n, "tag").(ir.MDInt); ok {
		return schema.Tags.Name(uint64(tag))
	}
	return ""
}

// Is reports whether md is a node of one of the classes.
func Is(md ir.Metadata, classes ...string) bool {
	n, _ := md.(*ir.MDNode)
	return n != nil && slices.Contains(classes, n.Class())
}

// With returns a node like n but for one field, which its class must have. If n is distinct, the
// result is a new distinct node.
func With(n *ir.MDNode, name string, value ir.Metadata) *ir.MDNode {
	class, operands := schema.Lookup(n.Class()), slices.Clone(n.Operands())
	i := class.Index(name)
	operands[i] = class.Fields[i].Canonical(orNull(value))
	if n.IsDistinct() {
		return n.Context().DistinctNode(n.Class(), operands)
	}
	return n.Context().Node(n.Class(), operands)
}

// orNull keeps a nil *MDNode from passing for a node.
func orNull(md ir.Metadata) ir.Metadata {
	if n, ok := md.(*ir.MDNode); ok && n == nil {
		return nil
	}
	return md
}

// NewLocation returns a source location. Outside inlined code, inlinedAt is nil.
func NewLocation(line, column uint64, scope, inlinedAt *ir.MDNode) *ir.MDNode {
	cx, class := scope.Context(), schema.Lookup("DILocation")
	values := make([]ir.Metadata, len(class.Fields))
	copy(values, []ir.Metadata{ir.MDInt(line), ir.MDInt(column), scope, orNull(inlinedAt)})
	operands, _ := class.Finish(cx, values, false) // any location can be built
	return cx.Node(class.Name, operands)
}

// Subprogram is the function whose source holds a location, a local variable, a label or a local
// scope; nil if there is none.
func Subprogram(n *ir.MDNode) *ir.MDNode {
	n = follow(n, "scope", func(n *ir.MDNode) bool { return n.Class() == "DISubprogram" })
	if !Is(n, "DISubprogram") {
		return nil
	}
	return n
}

// Outermost follows inlinedAt, to the location in the function that the code is now in.
func Outermost(loc *ir.MDNode) *ir.MDNode {
	return follow(loc, "inlinedAt", func(*ir.MDNode) bool { return false })
}

// follow walks along one field to the first node that is wanted, or else to the last. On a cycle,
// which only broken input has, it gives nil (Brent, 1980).
func follow(n *ir.MDNode, field string, wanted func(*ir.MDNode) bool) *ir.MDNode {
	mark := n
	for steps := 1; n != nil && !wanted(n); steps++ {
		next := Node(n, field)
		if next == nil {
			break
		}
		if n = next; n == mark {
			return nil
		}
		if steps&(steps-1) == 0 {
			mark = n
		}
	}
	return n
}
