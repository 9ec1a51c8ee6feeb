// Loads from constant memory. A load that lines up with an element gets that element, even an
// address; any other reads the initializer's bytes.

package fold

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Load folds a load of type t from a pointer into a constant variable.
func Load(t *ir.Type, pointer ir.Constant) ir.Constant {
	base, offset, _ := SplitAddress(pointer)
	unknownOffset := !offset.IsInt64()
	for e := ir.AsConst(base); e != nil && e.Kind() == ir.ExprConst; e = ir.AsConst(base) {
		if e.Op() != ir.GetElementPtr && e.Op() != ir.AddrSpaceCast {
			return nil
		}
		var further apint.Int
		base, further, _ = SplitAddress(e.Operands()[0])
		unknownOffset = unknownOffset || e.Op() == ir.GetElementPtr || further.Width() != offset.Width()
		offset = offset.Add(further.SExt(offset.Width()))
	}
	content := readOnlyContent(base)
	switch {
	case content == nil:
		return nil
	case unknownOffset:
		return LoadUniform(t, content)
	}
	return LoadAt(t, content, offset.Int64())
}

// readOnlyContent returns what is always at an address, if that is a constant variable; or nil.
func readOnlyContent(base ir.Constant) ir.Constant {
	if g, ok := base.(*ir.GlobalVar); ok && g.IsReadOnly() && g.HasDefinitiveInitializer() {
		return g.Initializer()
	}
	return nil
}

// LoadAt folds a load of type t at an offset in an object that holds content. Outside it, the result is poison.
func LoadAt(t *ir.Type, content ir.Constant, offset int64) ir.Constant {
	if t.IsScalable() || content.Type().IsScalable() {
		return orElse(keepIf(offset == 0 && t == content.Type(), content), LoadUniform(t, content))
	}
	if offset >= 0 {
		if result := loadElement(t, content, uint64(offset)); result != nil {
			return result
		}
	}
	if offset >= int64(content.Type().AllocSize()) || offset < 0 && offset <= -int64(t.StoreSize()) {
		return ir.Poison(t)
	}
	if result := LoadUniform(t, content); result != nil {
		return result
	}
	return loadBytes(t, content, offset)
}

// LoadUniform folds a load of type t from anywhere in content, if that is the same throughout.
func LoadUniform(t *ir.Type, content ir.Constant) ir.Constant {
	from := content.Type()
	switch {
	case ir.IsPoison(content):
		return ir.Poison(t)
	case isUndef(content):
		return ir.Undef(t)
	case from.SizeInBits()%8 != 0 || t.Kind() == ir.AMXType || t.Kind() == ir.TargetType:
		return nil
	case ir.IsZero(content):
		return ir.Zero(t)
	case t.Bits() > 0 && from.Bits() > 0 && content == ir.Constant(ir.AllOnes(from)):
		return ir.AllOnes(t)
	}
	return nil
}

// stride returns the distance between the elements of an array or a vector, or 0 if they do not start on bytes.
func stride(t *ir.Type) uint64 {
	switch {
	case t.IsArray():
		return t.Elem().AllocSize()
	case t.IsVector() && t.Elem().SizeInBits()%8 == 0:
		return t.Elem().StoreSize()
	}
	return 0
}

// memberAt returns the index and the start of the member of t that an offset is in or after.
func memberAt(t *ir.Type, offset uint64) (index int, start uint64, ok bool) {
	if t.IsStruct() && t.Len() > 0 {
		index = t.FieldAt(offset)
		return index, t.FieldOffset(index), true
	}
	if size := stride(t); size > 0 && offset/size < t.Len() {
		return int(offset / size), offset - offset%size, true
	}
	return 0, 0, false
}

// loadElement descends to a member that starts at the offset and is as large as t.
func loadElement(t *ir.Type, c ir.Constant, offset uint64) ir.Constant {
	for c != nil {
		from := c.Type()
		if offset == 0 {
			if from == t {
				return c
			}
			if from.SizeInBits() < t.SizeInBits() {
				return nil
			}
			if result := orElse(LoadUniform(t, c), sameBits(c, t)); result != nil {
				return result
			}
		}
		index, start, ok := memberAt(from, offset)
		if !ok {
			return nil
		}
		c, offset = element(c, index), offset-start
	}
	return nil
}

// sameBits casts c to a type of the same size, or returns nil.
func sameBits(c ir.Constant, to *ir.Type) ir.Constant {
	from := c.Type()
	op := ir.BitCast
	switch {
	case from.SizeInBits() != to.SizeInBits() || isNonIntegral(from) || isNonIntegral(to):
		return nil
	case from.IsInt() && to.IsPointer():
		op = ir.IntToPtr
	case from.IsPointer() && to.IsInt():
		op = ir.PtrToInt
	}
	if !ir.CastIsValid(op, from, to) {
		return nil
	}
	return Cast(op, c, to)
}

func isNonIntegral(t *ir.Type) bool {
	return t.Scalar().IsPointer() && t.Context().Layout().IsNonIntegral(t.AddrSpace())
}

// maxLoadBytes is the widest load that is put together from bytes.
const maxLoadBytes = 32

func loadBytes(t *ir.Type, content ir.Constant, offset int64) ir.Constant {
	isNumeric := t.Bits() > 0 || t.Scalar().IsPointer()
	if !isNumeric || t.StoreSize() > maxLoadBytes {
		return nil
	}
	bytes := make([]byte, t.StoreSize())
	if !readBytes(bytes[max(-offset, 0):], content, uint64(max(offset, 0))) {
		return nil
	}
	cx := t.Context()
	if cx.Layout().BigEndian() {
		slices.Reverse(bytes)
	}
	size := int(t.SizeInBits())
	bits := ir.ConstAP(cx.Int(size), apint.FromBytes(size, bytes))
	switch {
	case ir.IsZero(bits):
		return ir.Zero(t)
	case isNonIntegral(t):
		return nil
	case t.Scalar().IsPointer():
		return Cast(ir.IntToPtr, Cast(ir.BitCast, bits, t.IntPtrType()), t)
	}
	return Cast(ir.BitCast, bits, t)
}

// readBytes copies the bytes of c from an offset on into dst, which holds zeros. Padding and undef
// stay zero. It fails where the bytes are not known.
func readBytes(dst []byte, v ir.Constant, offset uint64) bool {
	c, t := ir.AsConst(v), v.Type()
	switch {
	case offset >= t.StoreSize() || ir.IsZero(v) || ir.IsUndefOrPoison(v):
		return true
	case c == nil:
		return false
	case c.Kind() == ir.BytesConst:
		copy(dst, c.Bytes()[offset:])
		return true
	case c.Kind() == ir.AggregateConst || c.Kind() == ir.SplatConst:
		return readMembers(dst, c, offset)
	}
	bits, ok := numberBits(c)
	if t.IsPointer() {
		bits, ok = literalAddress(c)
	}
	if !ok || bits.Width()%8 != 0 || t.Kind() == ir.PPCFP128Type {
		return false
	}
	bytes := bits.Bytes()
	if t.Context().Layout().BigEndian() {
		slices.Reverse(bytes)
	}
	copy(dst, bytes[offset:])
	return true
}

func readMembers(dst []byte, c *ir.Const, offset uint64) bool {
	t := c.Type()
	first, _, ok := memberAt(t, offset)
	for i := first; ok && uint64(i) < t.Len(); i++ {
		start := uint64(i) * stride(t)
		if t.IsStruct() {
			start = t.FieldOffset(i)
		}
		switch {
		case start >= offset+uint64(len(dst)):
			return true
		case start < offset:
			ok = readBytes(dst, c.Element(i), offset-start)
		default:
			ok = readBytes(dst[start-offset:], c.Element(i), 0)
		}
	}
	return ok
}

// maxStringBytes bounds the memory that is copied out to be read as text.
const maxStringBytes = 1 << 16

// Bytes returns what a constant variable holds from a pointer to its end, if that is known and not huge.
func Bytes(pointer ir.Constant) (string, bool) {
	base, offset, _ := SplitAddress(pointer)
	content := readOnlyContent(base)
	if content == nil || !offset.IsUint64() || offset.Uint64() > content.Type().AllocSize() {
		return "", false
	}
	if c := ir.AsConst(content); c != nil && c.Kind() == ir.BytesConst {
		return c.Bytes()[min(offset.Uint64(), c.Type().Len()):], true
	}
	size := content.Type().AllocSize() - offset.Uint64()
	if size > maxStringBytes {
		return "", false
	}
	bytes := make([]byte, size)
	ok := readBytes(bytes, content, offset.Uint64())
	return string(bytes), ok
}

// CString returns the text from a pointer into a constant variable up to the first zero byte, if there is one.
func CString(pointer ir.Constant) (string, bool) {
	bytes, known := Bytes(pointer)
	text, _, terminated := strings.Cut(bytes, "\x00")
	return text, known && terminated
}
