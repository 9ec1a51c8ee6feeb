// The graph of metadata: what each field of a specialized node may hold.

package verify

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
	"github.com/optplay/optplay/ir/debuginfo/schema"
)

// nodeWalk visits each node of a module once.
type nodeWalk struct {
	*checker
	visited []bool // by ID
	pending []*ir.MDNode
}

func (w *nodeWalk) function(f *ir.Function) {
	for b := f.Entry(); b != nil; b = b.Next() {
		for in := b.First(); in != nil; in = in.Next() {
			w.at = in
			w.from(in.DebugLoc())
			for _, a := range in.Attachments() {
				w.from(a.Node)
			}
			for _, r := range in.Records() {
				spec := r.Spec()
				w.from(spec.Variable, spec.Expr, spec.Loc, spec.AddressExpr)
			}
		}
	}
}

func (w *nodeWalk) from(roots ...*ir.MDNode) {
	for _, root := range roots {
		w.pend(root)
	}
	for len(w.pending) > 0 {
		n := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		for _, md := range n.Operands() {
			if child, ok := md.(*ir.MDNode); ok {
				w.pend(child)
			} else if v := valueIn(md); v != nil && !ir.IsConstant(v) && n.Class() != "DIArgList" {
				w.fail("a metadata node cannot hold the local value ", v)
			}
		}
		if fault := w.faultOf(n); fault != "" {
			w.fail(fault, ": ", n)
		}
	}
}

func (w *nodeWalk) pend(n *ir.MDNode) {
	if n == nil {
		return
	}
	if int(n.ID()) >= len(w.visited) {
		w.visited = append(w.visited, make([]bool, n.ID()+1)...)
	}
	if !w.visited[n.ID()] {
		w.visited[n.ID()], w.pending = true, append(w.pending, n)
	}
}

// The sorts of node that a field can ask for. A field may also be null, unless another rule forbids it.
var (
	types       = strings.Fields("DIBasicType DIDerivedType DICompositeType DISubroutineType DIStringType DIFixedPointType DISubrangeType")
	localScopes = strings.Fields("DISubprogram DILexicalBlock DILexicalBlockFile")
	scopes      = slices.Concat(localScopes, types, strings.Fields("DIFile DICompileUnit DINamespace DIModule DICommonBlock"))
	computed    = strings.Fields("DILocalVariable DIGlobalVariable DIExpression")
	parameters  = strings.Fields("DITemplateTypeParameter DITemplateValueParameter")
	macros      = strings.Fields("DIMacro DIMacroFile")
)

// fieldRule says what a field may hold: a node of one of some classes, or a list of such. The
// zero rule allows anything.
type fieldRule struct {
	classes []string
	list    bool
}

func one(classes ...string) fieldRule  { return fieldRule{classes: classes} }
func many(classes ...string) fieldRule { return fieldRule{classes, true} }

// fieldRules has the rules by the name of the field, and rulesByClass the exceptions to them.
var (
	fieldRules = map[string]fieldRule{
		"file": one("DIFile"), "scope": one(scopes...), "inlinedAt": one("DILocation"), "type": one(types...),
		"baseType": one(types...), "containingType": one(types...), "vtableHolder": one(types...), "types": many(types...),
		"elements": one(""), "thrownTypes": many(types...), "templateParams": many(parameters...), "unit": one("DICompileUnit"),
		"retainedNodes": many("DILocalVariable", "DILabel", "DIImportedEntity"), "enums": many("DICompositeType"),
		"retainedTypes": many(slices.Concat(types, []string{"DISubprogram"})...), "globals": many("DIGlobalVariableExpression"),
		"imports": many("DIImportedEntity"), "macros": many(macros...), "nodes": many(macros...), "var": one("DIGlobalVariable"),
		"expr": one("DIExpression"), "count": one(computed...), "lowerBound": one(computed...), "upperBound": one(computed...),
		"stride": one(computed...), "discriminator": one("DIDerivedType"),
	}
	rulesByClass = map[string]map[string]fieldRule{
		"DILocation":         {"scope": one(localScopes...)},
		"DILexicalBlock":     {"scope": one(localScopes...), "file": {}},
		"DILexicalBlockFile": {"scope": one(localScopes...), "file": {}},
		"DILocalVariable":    {"scope": one(localScopes...)},
		"DILabel":            {"scope": one(localScopes...)},
		"DISubprogram":       {"type": one("DISubroutineType"), "declaration": one("DISubprogram")},
		"DIGlobalVariable":   {"declaration": one("DIDerivedType"), "templateParams": {}},
		"DICommonBlock":      {"declaration": one("DIGlobalVariable"), "file": {}},
		"DIImportedEntity":   {"elements": {}, "file": {}},
		"DIModule":           {"scope": {}, "file": {}},
		"DISubrangeType":     {"scope": {}, "file": {}, "lowerBound": {}, "upperBound": {}, "stride": {}},
	}
)

func (r fieldRule) allows(md ir.Metadata) bool {
	fits := func(md ir.Metadata) bool {
		_, isNumber := md.(ir.MDInt)
		return md == nil || isNumber || debuginfo.Is(md, r.classes...)
	}
	if r.list {
		return debuginfo.Is(md, "") && all(operandsOf(md), fits)
	}
	return r.classes == nil || fits(md)
}

// faultOf says what is wrong with a node, or gives "".
func (w *nodeWalk) faultOf(n *ir.MDNode) string {
	if n.Class() == "DIExpression" && !debuginfo.IsValidExpr(debuginfo.Elements(n)) {
		return "an operation is unknown, incomplete or misplaced"
	}
	class := schema.Lookup(n.Class())
	if class == nil {
		return ""
	}
	exceptions := rulesByClass[class.Name]
	for _, i := range class.Children {
		md, field := n.Operand(i), &class.Fields[i]
		if md == nil {
			if field.NonNull {
				return "the field " + field.Name + " cannot be null"
			}
			continue
		}
		rule, isException := exceptions[field.Name]
		if !isException {
			rule = fieldRules[field.Name]
		}
		if !rule.allows(md) {
			return "the field " + field.Name + " holds the wrong sort of thing"
		}
		// In a function's types, null is void.
		if rule.list && field.Name != "types" && slices.Contains(operandsOf(md), nil) {
			return "an entry of " + field.Name + " is null"
		}
	}
	if tags, ok := tagsByClass[class.Name]; ok && !slices.Contains(tags, tagOf(n)) {
		return "the tag does not suit the node"
	}
	return w.classFault(n)
}

func tagOf(n *ir.MDNode) string { return strings.TrimPrefix(debuginfo.Tag(n), "DW_TAG_") }

var tagsByClass = map[string][]string{
	"DIBasicType":      strings.Fields("base_type unspecified_type string_type"),
	"DIFixedPointType": {"base_type"},
	"DIStringType":     {"string_type"},
	"DIDerivedType": strings.Fields(`member pointer_type reference_type typedef const_type rvalue_reference_type
		ptr_to_member_type immutable_type volatile_type restrict_type atomic_type LLVM_ptrauth_type variable inheritance
		friend set_type template_alias`),
	"DICompositeType":          strings.Fields("structure_type array_type union_type enumeration_type class_type variant_part variant namelist"),
	"DITemplateValueParameter": strings.Fields("template_value_parameter GNU_template_template_param GNU_template_parameter_pack"),
	"DIImportedEntity":         strings.Fields("imported_module imported_declaration"),
}

// Some bits of a node's flags.
const (
	blockByRef     = 0x10
	artificial     = 0x40
	bothReferences = 0x6000
	bothPassings   = 0xc00000
	allCallsKnown  = 0x20000000
)

// view reads the fields of a node.
type view struct{ *ir.MDNode }

func (v view) has(field string) bool      { return debuginfo.Field(v.MDNode, field) != nil }
func (v view) number(field string) uint64 { return debuginfo.Int(v.MDNode, field) }
func (v view) node(field string) view     { return view{debuginfo.Node(v.MDNode, field)} }

func (v view) defines() bool { return v.number("spFlags")&schema.SPDefinition != 0 }

func (v view) hasRivalFlags() bool {
	flags := v.number("flags")
	return flags&bothReferences == bothReferences || flags&bothPassings == bothPassings
}

// classFault checks the rules that tie fields together.
func (w *nodeWalk) classFault(n *ir.MDNode) string {
	v := view{n}
	switch n.Class() {
	case "DILocation", "DILexicalBlock", "DILexicalBlockFile":
		if scope := v.node("scope"); scope.Class() == "DISubprogram" && !scope.defines() {
			return "the scope is a function's declaration"
		}
	case "DISubprogram":
		return subprogramFault(v)
	case "DISubrange", "DIGenericSubrange":
		return subrangeFault(v)
	case "DIDerivedType", "DICompositeType", "DISubroutineType":
		return typeFault(v)
	case "DICompileUnit":
		if debuginfo.Text(v.node("file").MDNode, "filename") == "" {
			return "a compile unit's file has no name"
		}
	case "DIFile":
		digits := [...]int{0, 32, 40, 64}[v.number("checksumkind")%4]
		if sum := debuginfo.Text(n, "checksum"); len(sum) != digits || strings.Trim(sum, "0123456789abcdefABCDEF") != "" {
			return "the checksum is not of its kind"
		}
	case "DIGlobalVariable":
		if v.number("isDefinition") != 0 && !v.has("type") {
			return "a variable's definition needs a type"
		}
	case "DILocalVariable":
		if debuginfo.Is(v.node("type").MDNode, "DISubroutineType") {
			return "a variable cannot have a function's type"
		}
	case "DIGlobalVariableExpression":
		if !v.has("var") {
			return "the field var cannot be null"
		} else if v.has("expr") {
			w.fragment(v.node("var").MDNode, v.node("expr").MDNode)
		}
	}
	return ""
}

func subprogramFault(v view) string {
	switch {
	case !v.has("file") && v.number("line") != 0:
		return "there is a line but no file"
	case v.hasRivalFlags():
		return "two flags contradict each other"
	case v.defines() != v.has("unit"):
		return "a function's definition needs a unit, and its declaration cannot have one"
	case v.node("declaration").defines() || v.has("declaration") && !v.defines():
		return "the field declaration must lead from a definition to a declaration"
	case !v.defines() && v.number("flags")&allCallsKnown != 0:
		return "only a definition can have all its calls described"
	case v.defines() && !v.has("declaration") && v.node("scope").has("identifier"):
		return "a definition inside a type that has an identifier needs a declaration"
	}
	for _, md := range operandsOf(debuginfo.Field(v.MDNode, "retainedNodes")) {
		if retained, _ := md.(*ir.MDNode); debuginfo.Subprogram(retained) != v.MDNode {
			return "a retained node belongs to another function"
		}
	}
	return ""
}

func subrangeFault(v view) string {
	count, _ := debuginfo.Field(v.MDNode, "count").(ir.MDInt)
	switch {
	case v.has("count") && v.has("upperBound"):
		return "count and upperBound cannot be combined"
	case v.Class() == "DISubrange" && int64(count) < -1:
		return "the count is negative"
	case v.Class() == "DIGenericSubrange" && (!v.has("lowerBound") || !v.has("stride")):
		return "a generic subrange needs lowerBound and stride"
	}
	return ""
}

// ordinalTags are those of the types whose values can be counted; a !DISubrangeType has no tag.
var ordinalTags = []string{"base_type", "enumeration_type", ""}

func typeFault(v view) string {
	tag := tagOf(v.MDNode)
	switch {
	case v.Class() != "DIDerivedType" && v.hasRivalFlags():
		return "two flags contradict each other"
	case v.has("dwarfAddressSpace") && tag != "pointer_type" && tag != "reference_type" && tag != "rvalue_reference_type":
		return "only a pointer or a reference has an address space"
	case tag == "set_type" && v.has("baseType") && !slices.Contains(ordinalTags, tagOf(v.node("baseType").MDNode)):
		return "a set's elements must be integers or enumerators"
	case v.Class() != "DICompositeType":
		return ""
	case v.number("flags")&blockByRef != 0:
		return "a flag is reserved"
	case v.has("discriminator") && tag != "variant_part":
		return "only a variant part has a discriminator"
	case tag != "array_type" && (v.has("dataLocation") || v.has("associated") || v.has("allocated") || v.has("rank")):
		return "only an array has dataLocation, associated, allocated or rank"
	case tag == "array_type" && !v.has("baseType"):
		return "an array needs a base type"
	case slices.Contains(operandsOf(debuginfo.Field(v.MDNode, "elements")), nil):
		return "an element is null"
	}
	return ""
}
