package schema

import (
	"math"
	"strings"

	"github.com/optplay/optplay/ir"
)

func ref(name string) Field  { return Field{Name: name} }
func text(name string) Field { return Field{Name: name, Kind: String} }
func flag(name string) Field { return Field{Name: name, Kind: Bool, Max: 1, Default: ir.MDInt(0)} }
func u32(name string) Field  { return upTo(name, math.MaxUint32) }

func upTo(name string, limit uint64) Field {
	return Field{Name: name, Kind: Unsigned, Max: limit, Default: ir.MDInt(0)}
}

func i32(name string) Field {
	return Field{Name: name, Kind: Signed, Max: math.MaxInt32, Default: ir.MDInt(0)}
}

func size(name string) Field {
	return Field{Name: name, Kind: UnsignedOrRef, Max: math.MaxUint64}
}

func bound(name string) Field { return Field{Name: name, Kind: SignedOrRef, Max: math.MaxInt64} }

func typedBound(name string) Field {
	return Field{Name: name, Kind: SignedOrRef, Max: math.MaxInt64, typed: true}
}

func big(name string) Field { return Field{Name: name, Kind: BigInt} }

func enum(name string, words *Words, limit uint64) Field {
	return Field{Name: name, Kind: Enum, Words: words, Max: limit, Default: ir.MDInt(0)}
}

func flags(name string, words *Words) Field {
	return Field{Name: name, Kind: Flags, Words: words, Max: math.MaxUint32, Default: ir.MDInt(0)}
}

// usualTag is a tag that is left out when it has its usual value.
func usualTag(name string) Field {
	usual, _ := Tags.Value("DW_TAG_" + name)
	return tag.or(usual)
}

func (f Field) or(usual uint64) Field { f.Default = ir.MDInt(usual); return f }
func (f Field) optional() Field       { f.Default = nil; return f }
func (f Field) always() Field         { f.Always = true; return f }
func (f Field) required() Field       { f.Required = true; return f }
func (f Field) nonNull() Field        { f.NonNull = true; return f.required() }
func (f Field) nonEmpty() Field       { f.NonNull = true; return f }

// Fields that many classes share.
var (
	tag         = enum("tag", Tags, 0xffff)
	ownTag      = tag.required().always()
	name        = text("name")
	scope       = ref("scope")
	ownScope    = scope.required().always()
	localScope  = scope.nonNull().always()
	file        = ref("file")
	line        = u32("line")
	column      = upTo("column", math.MaxUint16)
	align       = u32("align")
	encoding    = enum("encoding", Encodings, 0xff)
	nodeFlags   = flags("flags", NodeFlags)
	annotations = ref("annotations")
)

// class describes a class. Its children are the fields of these names, and then the other
// fields that may be nodes.
func class(name, children string, fields ...Field) *Class {
	c := &Class{Name: name, Fields: fields, Stored: len(fields)}
	listed := make([]bool, len(fields))
	for _, child := range strings.Fields(children) {
		c.Children, listed[c.Index(child)] = append(c.Children, c.Index(child)), true
	}
	for i, f := range fields {
		if !listed[i] && (f.Kind == Ref || f.Kind == UnsignedOrRef || f.Kind == SignedOrRef) {
			c.Children = append(c.Children, i)
		}
	}
	return c
}

func (c *Class) finishedBy(finish func(fields, bool) error, older ...Field) *Class {
	c.finish, c.Fields = finish, append(c.Fields, older...)
	return c
}

func byName(all ...*Class) map[string]*Class {
	table := map[string]*Class{}
	for _, c := range all {
		table[c.Name] = c
	}
	return table
}

var classes = byName(
	class("DILocation", "", line.always(), column, localScope, ref("inlinedAt"), flag("isImplicitCode"),
		upTo("atomGroup", math.MaxUint64), upTo("atomRank", math.MaxUint8)).finishedBy(finishLocation),
	class("DIAssignID", "").finishedBy(finishAssignID),
	class("GenericDINode", "", ownTag, text("header"), Field{Name: "operands", Kind: List}),

	// Types.
	class("DISubrange", "", bound("count"), bound("lowerBound"), bound("upperBound"), bound("stride")),
	class("DIGenericSubrange", "", bound("count"), bound("lowerBound"), bound("upperBound"), bound("stride")),
	class("DIEnumerator", "", name.required().always(), big("value").required(), flag("isUnsigned")).
		finishedBy(finishEnumerator),
	class("DIBasicType", "", usualTag("base_type"), name, size("size"), align, u32("dataSize"), encoding,
		u32("num_extra_inhabitants"), nodeFlags),
	class("DIFixedPointType", "", usualTag("base_type"), name, size("size"), align, encoding, nodeFlags,
		enum("kind", fixedPointKinds, 2).always(), i32("factor"), big("numerator"), big("denominator")).
		finishedBy(finishFixedPoint),
	class("DIStringType", "size", usualTag("string_type"), name, ref("stringLength"), ref("stringLengthExpression"),
		ref("stringLocationExpression"), size("size"), align, encoding),
	class("DIDerivedType", "file scope size offset", ownTag, name, scope, file, line, ref("baseType").required().always(),
		size("size"), align, size("offset"), nodeFlags, ref("extraData"), u32("dwarfAddressSpace").optional(), annotations,
		upTo("ptrAuthKey", 7), flag("ptrAuthIsAddressDiscriminated").optional(), upTo("ptrAuthExtraDiscriminator", 0xffff),
		flag("ptrAuthIsaPointer").optional(), flag("ptrAuthAuthenticatesNullValues").optional()).
		finishedBy(finishDerivedType),
	class("DISubrangeType", "file", name, scope, file, line, size("size"), align, nodeFlags, ref("baseType").always(),
		typedBound("lowerBound"), typedBound("upperBound"), typedBound("stride"), typedBound("bias")).
		finishedBy(finishSubrangeType),
	class("DICompositeType", "file scope size offset", ownTag, name, scope, file, line, ref("baseType"), size("size"), align,
		size("offset"), u32("num_extra_inhabitants"), nodeFlags, ref("elements"), enum("runtimeLang", languages, 0xffff),
		ref("vtableHolder"), ref("templateParams"), text("identifier"), ref("discriminator"), ref("dataLocation"),
		ref("associated"), ref("allocated"), bound("rank"), annotations, ref("specification"),
		enum("enumKind", enumKinds, 1).optional(), ref("bitStride")),
	class("DISubroutineType", "", nodeFlags, enum("cc", conventions, 0xff), ref("types").required().always()),
	class("DITemplateTypeParameter", "", name, ref("type").required().always(), flag("defaulted")),
	class("DITemplateValueParameter", "", usualTag("template_value_parameter"), name, ref("type"), flag("defaulted"),
		ref("value").required().always()),

	// Scopes.
	class("DIFile", "", text("filename").required().always(), text("directory").required().always(),
		enum("checksumkind", checksumKinds, 3).optional(), text("checksum"),
		Field{Name: "source", Kind: String, keepEmpty: true}).finishedBy(finishFile),
	class("DICompileUnit", "", enum("language", languages, 0xffff).optional(),
		enum("sourceLanguageName", languageNames, 0xffff).optional(), u32("sourceLanguageVersion"), file.nonNull().always(),
		text("producer"), flag("isOptimized").always(), text("flags"), u32("runtimeVersion").always(),
		text("splitDebugFilename"), enum("emissionKind", emissionKinds, 3).always(), ref("enums"), ref("retainedTypes"),
		ref("globals"), ref("imports"), ref("macros"), upTo("dwoId", math.MaxUint64), flag("splitDebugInlining").or(1),
		flag("debugInfoForProfiling"), enum("nameTableKind", nameTableKinds, 3), flag("rangesBaseAddress"),
		text("sysroot"), text("sdk")).finishedBy(finishCompileUnit),
	class("DISubprogram", "file scope type unit declaration retainedNodes", name, text("linkageName"), scope.always(), file,
		line, ref("type"), u32("scopeLine"), ref("containingType"), u32("virtualIndex").optional(), i32("thisAdjustment"),
		nodeFlags, flags("spFlags", subprogramFlags).always(), ref("unit"), ref("templateParams"), ref("declaration"),
		ref("retainedNodes"), ref("thrownTypes"), annotations, text("targetFuncName"), flag("keyInstructions")).
		finishedBy(finishSubprogram, flag("isLocal"), flag("isDefinition"), flag("isOptimized"), enum("virtuality", virtualities, 2)),
	class("DILexicalBlock", "file", localScope, file, line, column),
	class("DILexicalBlockFile", "file", localScope, file, u32("discriminator").required().always()),
	class("DICommonBlock", "", ownScope, ref("declaration").always(), name, file, line),
	class("DINamespace", "", name, ownScope, flag("exportSymbols")),
	class("DIModule", "file", ownScope, name.required(), text("configMacros"), text("includePath"), text("apinotes"), file,
		line, flag("isDecl")),

	// Variables and other entities.
	class("DIGlobalVariable", "", name.nonEmpty(), text("linkageName"), scope.always(), file, line, ref("type"), flag("isLocal").always(),
		flag("isDefinition").or(1).always(), ref("declaration"), ref("templateParams"), align, annotations),
	class("DIGlobalVariableExpression", "", ref("var").required(), ref("expr").required()),
	class("DILocalVariable", "", name, upTo("arg", math.MaxUint16), localScope, file, line, ref("type"), nodeFlags, align,
		annotations),
	class("DILabel", "", localScope, name.required(), file.required(), line.required(), column, flag("isArtificial"),
		u32("coroSuspendIdx").optional()),
	class("DIObjCProperty", "", name, file, line, text("setter"), text("getter"), u32("attributes"), ref("type")),
	class("DIImportedEntity", "", ownTag, name, ownScope, ref("entity"), file, line, ref("elements")),
	class("DIMacro", "", enum("type", macroKinds, 0xff).required().always(), line, name.required(), text("value")),
	class("DIMacroFile", "", enum("type", macroKinds, 0xff).or(3), line, file.required().always(), ref("nodes")),
)
