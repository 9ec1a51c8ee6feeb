// C++'s one-definition rule in debug information: a type with an identifier, and each of its members,
// is one node however often and however differently it is described.

package parse

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
	"github.com/optplay/optplay/ir/debuginfo/schema"
)

func mayBeShared(class string) bool {
	return class == "DICompositeType" || class == "DIDerivedType" || class == "DISubprogram"
}

// sharedType returns the one distinct node that stands for all composite types with n's identifier.
// For any other node it returns nil.
func (t *metadataTable) sharedType(n *ir.MDNode) *ir.MDNode {
	if n.Class() != "DICompositeType" {
		return nil
	}
	identifier := debuginfo.Text(n, "identifier")
	first := t.odrTypes[identifier]
	forward, _ := schema.NodeFlags.Value("DIFlagFwdDecl")
	switch {
	case identifier == "" || first != nil && debuginfo.Tag(first) != debuginfo.Tag(n):
		return nil
	case first == nil:
		t.odrTypes[identifier] = n
		return n
	case debuginfo.Int(first, "flags")&^debuginfo.Int(n, "flags")&forward != 0:
		first.Define(n.Class(), n.Operands())
	}
	return first
}

// memberKey is what identifies a field, or the declaration of a method.
type memberKey struct {
	class, name           string
	scope, templateParams *ir.MDNode
}

// sharedMember returns the first node that described the same member as n, or else n.
func (t *metadataTable) sharedMember(n *ir.MDNode) *ir.MDNode {
	key := memberKey{class: n.Class()}
	switch {
	case key.class == "DIDerivedType" && debuginfo.Tag(n) == "DW_TAG_member":
		key.name = debuginfo.Text(n, "name")
	case key.class == "DISubprogram":
		key.name, key.templateParams = debuginfo.Text(n, "linkageName"), debuginfo.Node(n, "templateParams")
	}
	if key.name == "" {
		return n
	}
	if key.scope = debuginfo.Node(n, "scope"); debuginfo.Text(key.scope, "identifier") == "" {
		return n
	}
	if t.odrMembers[key] == nil {
		t.odrMembers[key] = n
	}
	return t.odrMembers[key]
}
