package ir

import (
	"encoding/binary"
	"slices"

	"github.com/optplay/optplay/ir/apint"
)

// Metadata is an MDString, an MDInt, a *ValueMD or an *MDNode. As an operand it may be nil, for null.
type Metadata interface{ isMetadata() }

// MDString is a string in metadata.
type MDString string

// MDInt is a number, a flag set or an enumerator in a field of a specialized node.
type MDInt uint64

// ValueMD is a value mentioned by metadata. It follows the value when that is replaced, and does
// not keep it alive.
type ValueMD struct {
	use Use
	id  ID
}

// MDNode is a tuple !{...} or a specialized node such as !DILocation(...). Unless it is distinct,
// it is interned and never changes.
type MDNode struct {
	cx       *Context
	id       ID
	distinct bool
	class    string
	operands []Metadata
}

func (MDString) isMetadata()            {}
func (MDInt) isMetadata()               {}
func (*ValueMD) isMetadata()            {}
func (*MDNode) isMetadata()             {}
func (*ValueMD) operandChanged(_ Value) {}

// MDValue wraps a value as metadata.
func MDValue(v Value) *ValueMD {
	cx := v.Type().cx
	md := cx.valueMDs[v]
	if md == nil || md.use.val != v {
		md = &ValueMD{id: cx.newID(nodeBytes)}
		md.use = Use{user: md, weak: true}
		md.use.link(v)
		cx.valueMDs[v] = md
	}
	return md
}

// Value is the wrapped value, or nil once that has been erased.
func (md *ValueMD) Value() Value { return md.use.val }

// MDAsInt returns the integer constant that md wraps, if it does.
func MDAsInt(md Metadata) (apint.Int, bool) {
	if wrapped, ok := md.(*ValueMD); ok {
		return AsInt(wrapped.Value())
	}
	return apint.Int{}, false
}

// Tuple returns the node !{operands...}.
func (cx *Context) Tuple(operands ...Metadata) *MDNode { return cx.Node("", operands) }

// Node returns the interned node of a class, such as "DILocation", or the tuple for class "".
func (cx *Context) Node(class string, operands []Metadata) *MDNode {
	cx.key = appendNodeKey(cx.key[:0], class, operands)
	n := cx.nodes[string(cx.key)]
	if n == nil {
		n = &MDNode{cx: cx, id: cx.newID(nodeSize(operands)), class: class, operands: slices.Clone(operands)}
		cx.nodes[string(cx.key)] = n
	}
	return n
}

// DistinctNode returns a new node that equals no other, and whose operands can be set.
func (cx *Context) DistinctNode(class string, operands []Metadata) *MDNode {
	return &MDNode{cx: cx, id: cx.newID(nodeSize(operands)), distinct: true, class: class, operands: slices.Clone(operands)}
}

// Define fills in a distinct node that stood for one that was not yet known, as in a cycle.
func (n *MDNode) Define(class string, operands []Metadata) {
	n.class, n.operands = class, slices.Clone(operands)
}

// Intern makes a distinct node the interned one for its content, and returns it. If there is one
// already it returns that, and the caller must use it in n's place.
func (n *MDNode) Intern() *MDNode {
	cx := n.cx
	cx.key = appendNodeKey(cx.key[:0], n.class, n.operands)
	if known := cx.nodes[string(cx.key)]; known != nil {
		return known
	}
	n.distinct, cx.nodes[string(cx.key)] = false, n
	return n
}

func appendNodeKey(key []byte, class string, operands []Metadata) []byte {
	key = append(append(key, class...), 0)
	for _, operand := range operands {
		switch md := operand.(type) {
		case nil:
			key = append(key, 0)
		case MDString:
			key = append(binary.AppendUvarint(append(key, 1), uint64(len(md))), md...)
		case MDInt:
			key = binary.AppendUvarint(append(key, 2), uint64(md))
		case *ValueMD:
			key = appendID(append(key, 3), md.id)
		case *MDNode:
			key = appendID(append(key, 3), md.id)
		}
	}
	return key
}

// Context is where the node is interned.
func (n *MDNode) Context() *Context { return n.cx }

// ID identifies the node within its module.
func (n *MDNode) ID() ID { return n.id }

// Class is the name of a specialized node, such as "DILocation", or "" for a tuple.
func (n *MDNode) Class() string { return n.class }

// IsDistinct reports whether the node equals no other, whatever its content.
func (n *MDNode) IsDistinct() bool { return n.distinct }

// Operands are a tuple's elements, or a specialized node's fields.
func (n *MDNode) Operands() []Metadata { return slices.Clip(n.operands) }

// NumOperands counts the operands.
func (n *MDNode) NumOperands() int { return len(n.operands) }

// Operand is one operand, or nil past the last: metadata comes in any shape.
func (n *MDNode) Operand(i int) Metadata {
	if i >= len(n.operands) {
		return nil
	}
	return n.operands[i]
}

// NodeAt is operand i if that is a node, or nil.
func (n *MDNode) NodeAt(i int) *MDNode {
	child, _ := n.Operand(i).(*MDNode)
	return child
}

// SetOperand changes an operand of a distinct node.
func (n *MDNode) SetOperand(i int, md Metadata) {
	if !n.distinct {
		panic("ir: an interned metadata node is changed")
	}
	n.operands[i] = md
}

// MetadataValue is metadata passed as an argument to an intrinsic.
type MetadataValue struct {
	value
	md Metadata
}

// AsValue wraps metadata as an operand of type metadata.
func (cx *Context) AsValue(md Metadata) *MetadataValue {
	v := cx.mdValues[md]
	if v == nil {
		v = &MetadataValue{value: value{typ: cx.Basic(MetadataType), id: cx.newID(nodeBytes)}, md: md}
		cx.mdValues[md] = v
	}
	return v
}

// Metadata is the wrapped metadata. An operand cannot be null, so a value that has been erased gives !{}.
func (v *MetadataValue) Metadata() Metadata {
	if md, ok := v.md.(*ValueMD); ok && md.Value() == nil {
		return v.typ.cx.Tuple()
	}
	return v.md
}
