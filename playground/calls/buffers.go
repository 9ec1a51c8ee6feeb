package calls

// What a call left in memory, written in the type that the buffer was given in.

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// shownElements is how much of a buffer is written out.
const shownElements = 64

// ElementOf gives the type of the numbers in a buffer that was typed as text, or nil if it is a string.
func ElementOf(cx *ir.Context, text string) *ir.Type {
	if strings.HasPrefix(text, `"`) {
		return nil
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" []<>{},", r) }) {
		switch word {
		case "i16", "i32", "i64":
			bits, _ := strconv.Atoi(word[1:])
			return cx.Int(bits)
		case "float":
			return cx.Basic(ir.FloatType)
		case "double":
			return cx.Basic(ir.DoubleType)
		}
	}
	return cx.Int(8)
}

// ElementIn gives the type of the numbers in a variable: its own, that of its elements, or else bytes.
func ElementIn(t *ir.Type) *ir.Type {
	for t.IsArray() || t.IsVector() {
		t = t.Elem()
	}
	if (t.IsInt() || t.IsFloat()) && t.SizeInBits() <= 64 && t.SizeInBits() == 8*t.AllocSize() {
		return t
	}
	return t.Context().Int(8)
}

// Describe writes bytes as a list of numbers, as one number, or as a string if element is nil.
func Describe(content []interp.Byte, element *ir.Type) string {
	if element == nil {
		var text []byte
		for _, b := range content[:min(len(content), 4*shownElements)] {
			text = append(text, b.Bits)
		}
		return strconv.Quote(strings.TrimSuffix(string(text), "\x00"))
	}
	size := int(element.AllocSize())
	var items []string
	for ; len(content) >= size && len(items) < shownElements; content = content[size:] {
		items = append(items, number(content[:size], element))
	}
	if len(content) >= size {
		items = append(items, "…")
	}
	if len(items) == 1 {
		return items[0]
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func number(content []interp.Byte, t *ir.Type) string {
	var s interp.Scalar
	var bits, undef uint64
	for i, b := range content {
		if t.Context().Layout().BigEndian() {
			i = len(content) - 1 - i
		}
		bits, undef = bits|uint64(b.Bits)<<(8*i), undef|uint64(b.Undef)<<(8*i)
		s.Poison = s.Poison || b.Poison
		if b.Object != "" {
			return "&" + string(b.Object)
		}
	}
	if s.Bits = apint.New(8*len(content), bits); undef != 0 {
		s.Undef = apint.New(8*len(content), undef)
	}
	return interp.Value{Type: t, Scalars: []interp.Scalar{s}}.String()
}
