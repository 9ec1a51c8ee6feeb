package ir

import (
	"encoding/binary"
	"strconv"

	"github.com/optplay/optplay/ir/apfloat"
)

// TypeKind says what sort of type a [Type] is.
type TypeKind uint8

// The kinds of type. Those before IntType have no parameters.
const (
	VoidType TypeKind = iota
	LabelType
	MetadataType
	TokenType
	AMXType
	HalfType
	BFloatType
	FloatType
	DoubleType
	X87Type
	FP128Type
	PPCFP128Type
	IntType
	PointerType
	FunctionType
	StructType
	ArrayType
	VectorType
	TargetType
	numTypeKinds
)

// MaxIntBits is the width of the widest integer type.
const MaxIntBits = 1 << 23

// Type is the type of a value. Types are interned: compare them with ==.
type Type struct {
	cx   *Context
	id   ID
	text textSize
	kind TypeKind

	packed, variadic, scalable bool
	identified, opaque         bool

	number  uint64  // an integer's bits, a pointer's address space, an array's or a vector's length
	elem    *Type   // the element, or a function's result
	members []*Type // fields, parameters, or a target type's type arguments
	name    string
	ints    []uint64 // a target type's integer arguments

	shape shape // its size under the data layout, once asked for

	common *commonConsts
}

// Basic returns the type of a kind that has no parameters.
func (cx *Context) Basic(kind TypeKind) *Type {
	if cx.basicTypes[kind] == nil {
		cx.basicTypes[kind] = cx.internType(Type{kind: kind})
	}
	return cx.basicTypes[kind]
}

// Void returns the type void.
func (cx *Context) Void() *Type { return cx.Basic(VoidType) }

// Int returns the integer type of a width.
func (cx *Context) Int(bits int) *Type {
	if bits >= len(cx.smallInts) {
		cx.widestInt = max(cx.widestInt, bits)
		return cx.internType(Type{kind: IntType, number: uint64(bits)})
	}
	if cx.smallInts[bits] == nil {
		cx.smallInts[bits] = cx.internType(Type{kind: IntType, number: uint64(bits)})
	}
	return cx.smallInts[bits]
}

// Pointer returns the pointer type of an address space.
func (cx *Context) Pointer(addrSpace int) *Type {
	if addrSpace == 0 {
		return cx.Basic(PointerType)
	}
	return cx.internType(Type{kind: PointerType, number: uint64(addrSpace)})
}

// ArrayOf returns the type [length x elem].
func ArrayOf(length uint64, elem *Type) *Type {
	return elem.cx.internType(Type{kind: ArrayType, number: length, elem: elem})
}

// VectorOf returns the type <length x elem>, or <vscale x length x elem>.
func VectorOf(length int, elem *Type, scalable bool) *Type {
	return elem.cx.internType(Type{kind: VectorType, number: uint64(length), elem: elem, scalable: scalable})
}

// FunctionOf returns a function type.
func FunctionOf(result *Type, params []*Type, variadic bool) *Type {
	return result.cx.internType(Type{kind: FunctionType, elem: result, members: params, variadic: variadic})
}

// Struct returns a literal struct type.
func (cx *Context) Struct(fields []*Type, packed bool) *Type {
	return cx.internType(Type{kind: StructType, members: fields, packed: packed})
}

// TargetType returns the type target("name", types..., ints...).
func (cx *Context) TargetType(name string, types []*Type, ints []uint64) *Type {
	return cx.internType(Type{kind: TargetType, name: name, members: types, ints: ints})
}

// NewStruct returns a new identified struct, opaque until SetBody. Without a name it prints as a
// number. A name that is taken gets a suffix.
func (cx *Context) NewStruct(name string) *Type {
	t := &Type{cx: cx, id: cx.newID(typeBytes), kind: StructType, identified: true, opaque: true, name: name}
	t.text = t.measureText()
	for n := 0; cx.namedStructs[t.name] != nil; n++ {
		t.name = name + "." + strconv.Itoa(n)
	}
	if name != "" {
		cx.namedStructs[t.name] = t
	}
	return t
}

// SetBody gives an opaque struct its fields.
func (t *Type) SetBody(fields []*Type, packed bool) {
	t.members, t.packed, t.opaque = append([]*Type(nil), fields...), packed, false
}

func (cx *Context) internType(t Type) *Type {
	key := append(cx.key[:0], byte(t.kind), boolByte(t.packed || t.variadic || t.scalable))
	key = binary.AppendUvarint(key, t.number)
	if t.elem != nil {
		key = appendID(key, t.elem.id)
	}
	key = binary.AppendUvarint(key, uint64(len(t.members)))
	for _, member := range t.members {
		key = appendID(key, member.id)
	}
	key = binary.AppendUvarint(key, uint64(len(t.ints)))
	for _, n := range t.ints {
		key = binary.AppendUvarint(key, n)
	}
	cx.key = append(key, t.name...)
	if known := cx.types[string(cx.key)]; known != nil {
		return known
	}
	fresh := new(Type)
	*fresh = t
	fresh.text = fresh.measureText()
	fresh.cx, fresh.id = cx, cx.newID(typeBytes+elementBytes*int64(len(t.members)))
	fresh.members, fresh.ints = append([]*Type(nil), t.members...), append([]uint64(nil), t.ints...)
	cx.types[string(cx.key)] = fresh
	return fresh
}

func appendID(key []byte, id ID) []byte { return binary.LittleEndian.AppendUint32(key, uint32(id)) }

func boolByte(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// Context is where the type is interned.
func (t *Type) Context() *Context { return t.cx }

// ID identifies the type within its module, for hashing and ordering.
func (t *Type) ID() ID { return t.id }

// Kind says what sort of type this is.
func (t *Type) Kind() TypeKind { return t.kind }

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.kind == VoidType }

// IsInt reports whether t is a scalar integer.
func (t *Type) IsInt() bool { return t.kind == IntType }

// IsBool reports whether t is i1.
func (t *Type) IsBool() bool { return t.kind == IntType && t.number == 1 }

// IsFloat reports whether t is a scalar of any floating-point format.
func (t *Type) IsFloat() bool { return HalfType <= t.kind && t.kind <= PPCFP128Type }

// IsPointer reports whether t is a scalar pointer.
func (t *Type) IsPointer() bool { return t.kind == PointerType }

// IsToken reports whether t is token.
func (t *Type) IsToken() bool { return t.kind == TokenType }

// IsStruct reports whether t is a struct.
func (t *Type) IsStruct() bool { return t.kind == StructType }

// IsArray reports whether t is an array.
func (t *Type) IsArray() bool { return t.kind == ArrayType }

// IsVector reports whether t is a vector, fixed or scalable.
func (t *Type) IsVector() bool { return t.kind == VectorType }

// IsFixedVector reports whether t is a vector of a known length.
func (t *Type) IsFixedVector() bool { return t.kind == VectorType && !t.scalable }

// IsAggregate reports whether t is a struct or an array.
func (t *Type) IsAggregate() bool { return t.kind == StructType || t.kind == ArrayType }

// IsFirstClass reports whether a value can have this type.
func (t *Type) IsFirstClass() bool { return t.kind != VoidType && t.kind != FunctionType && !t.opaque }

// Scalar is a vector's element type, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.kind == VectorType {
		return t.elem
	}
	return t
}

// WithScalar returns scalar in the shape of t: as a vector of the same length, if t is one.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.kind == VectorType {
		return VectorOf(int(t.number), scalar, t.scalable)
	}
	return scalar
}

// Bits is the width of an integer or a float, or of a vector's elements. It is 0 for other types,
// pointers included: see [Type.SizeInBits].
func (t *Type) Bits() int {
	switch t = t.Scalar(); {
	case t.kind == IntType:
		return int(t.number)
	case t.IsFloat():
		return t.Format().Bits()
	}
	return 0
}

var floatFormats = [...]apfloat.Format{
	HalfType: apfloat.Half, BFloatType: apfloat.BFloat, FloatType: apfloat.Single, DoubleType: apfloat.Double,
	X87Type: apfloat.X87, FP128Type: apfloat.Quad, PPCFP128Type: apfloat.PPCDoubleDouble,
}

// Format is the format of a float, or of a vector's elements.
func (t *Type) Format() apfloat.Format { return floatFormats[t.Scalar().kind] }

// AddrSpace is the address space of a pointer, or of a vector's elements.
func (t *Type) AddrSpace() int { return int(t.Scalar().number) }

// Len counts the elements of an array or a vector (per vscale), or the fields of a struct.
func (t *Type) Len() uint64 {
	if t.kind == StructType {
		return uint64(len(t.members))
	}
	return t.number
}

// Elem is the element type of an array or a vector.
func (t *Type) Elem() *Type { return t.elem }

// Fields are the fields of a struct.
func (t *Type) Fields() []*Type { return t.members }

// Member is the type at an index of a struct, an array or a vector; nil for any other type, and
// past a struct's last field.
func (t *Type) Member(i int) *Type {
	switch {
	case t.kind == ArrayType || t.kind == VectorType:
		return t.elem
	case t.kind == StructType && 0 <= i && i < len(t.members):
		return t.members[i]
	}
	return nil
}

// Result is a function type's result.
func (t *Type) Result() *Type { return t.elem }

// Params are a function type's parameters, or a target type's type arguments.
func (t *Type) Params() []*Type { return t.members }

// IntParams are a target type's integer arguments.
func (t *Type) IntParams() []uint64 { return t.ints }

// Name is the name of an identified struct or of a target type.
func (t *Type) Name() string { return t.name }

// IsVariadic reports whether a function type ends in "...".
func (t *Type) IsVariadic() bool { return t.variadic }

// IsPacked reports whether a struct has no padding.
func (t *Type) IsPacked() bool { return t.packed }

// IsIdentified reports whether a struct is known by its name or number, not by its fields.
func (t *Type) IsIdentified() bool { return t.identified }

// IsOpaque reports whether a struct has no body.
func (t *Type) IsOpaque() bool { return t.opaque }
