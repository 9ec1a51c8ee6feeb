// Declaring intrinsics: their names and attributes follow from a few types.

package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Intrinsic returns the declaration of an intrinsic, which it adds to the module if need be.
// The types are the ones in its name: i32 for llvm.umax.i32; ptr, ptr and i64 for llvm.memcpy.p0.p0.i64.
func (m *Module) Intrinsic(id intrinsic.ID, types ...*Type) *Function {
	plain, ambiguous := IntrinsicName(id.Name(), types)
	if f := m.Function(plain); f != nil && !ambiguous {
		return f
	}
	return m.DeclareIntrinsic(id.Spec(), types)
}

// DeclareIntrinsic is Intrinsic for any intrinsic, a target's included.
func (m *Module) DeclareIntrinsic(spec intrinsic.Spec, types []*Type) *Function {
	plain, ambiguous := IntrinsicName(spec.Name, types)
	if f := m.Function(plain); f != nil && !ambiguous {
		return f
	}
	t := m.IntrinsicType(spec, types)
	name := plain
	for n := 0; ambiguous; n++ {
		name = plain + "." + strconv.Itoa(n)
		f := m.Function(name)
		if f != nil && f.valueType == t {
			return f
		}
		ambiguous = f != nil
	}
	f := m.NewFunction(name, t, m.Layout().ProgramAddrSpace())
	f.SetAttrs(IntrinsicAttrs(spec, t))
	m.Add(f)
	return f
}

// IntrinsicName returns base with a suffix for each type. The name is ambiguous if a type is a
// numbered struct: LLVM then adds ".0", ".1" and so on to tell the functions apart.
func IntrinsicName(base string, types []*Type) (name string, ambiguous bool) {
	m := mangler{text: []byte(base)}
	for _, t := range types {
		m.write(".", t)
	}
	return string(m.text), m.ambiguous
}

type mangler struct {
	text      []byte
	ambiguous bool
}

var mangledKinds = [IntType]string{
	VoidType: "isVoid", LabelType: "label", MetadataType: "Metadata", TokenType: "token", AMXType: "x86amx", HalfType: "f16",
	BFloatType: "bf16", FloatType: "f32", DoubleType: "f64", X87Type: "f80", FP128Type: "f128", PPCFP128Type: "ppcf128",
}

func (m *mangler) word(word string) { m.text = append(m.text, word...) }

func (m *mangler) number(prefix string, n uint64) {
	m.text = strconv.AppendUint(append(m.text, prefix...), n, 10)
}

func (m *mangler) list(separator string, types []*Type) {
	for _, t := range types {
		m.write(separator, t)
	}
}

func (m *mangler) write(prefix string, t *Type) {
	m.word(prefix)
	switch t.kind {
	case IntType:
		m.number("i", t.number)
	case PointerType:
		m.number("p", t.number)
	case ArrayType:
		m.number("a", t.number)
		m.write("", t.elem)
	case VectorType:
		if t.scalable {
			m.word("nx")
		}
		m.number("v", t.number)
		m.write("", t.elem)
	case StructType:
		if t.identified {
			m.word("s_" + t.name)
			m.ambiguous = m.ambiguous || t.name == ""
		} else {
			m.word("sl_")
			m.list("", t.members)
		}
		m.word("s")
	case FunctionType:
		m.write("f_", t.elem)
		m.list("", t.members)
		if t.variadic {
			m.word("vararg")
		}
		m.word("f")
	case TargetType:
		m.word("t" + t.name)
		m.list("_", t.members)
		for _, n := range t.ints {
			m.number("_", n)
		}
		m.word("t")
	default:
		m.word(mangledKinds[t.kind])
	}
}

// IntrinsicAttrs returns the attributes that every declaration of an intrinsic has, whatever was
// written on it. The function type t must match the spec.
func IntrinsicAttrs(spec intrinsic.Spec, t *Type) Attrs {
	attrs := Attrs{Fn: readAttrs(spec.FuncAttrs, t), Ret: readAttrs(spec.ResultAttrs, t.Result())}
	for i, text := range spec.ParamAttrs {
		if text != "" {
			attrs = attrs.WithParam(i, readAttrs(text, t.members[i]))
		}
	}
	return attrs
}

// readAttrs reads the few forms of attribute that the table of intrinsics uses, for a value of type t.
func readAttrs(text string, t *Type) *AttrSet {
	var attrs []Attr
	for text != "" {
		word, rest, _ := strings.Cut(text, " ")
		var args []string
		if keyword, _, hasArgs := strings.Cut(word, "("); hasArgs {
			inside, after, _ := strings.Cut(text[len(keyword)+1:], ")")
			word, args, rest = keyword, strings.Split(inside, ", "), strings.TrimSpace(after)
		}
		attr := Attr{Kind: AttrKind(slices.Index(attrNames[:], word))}
		switch attr.Kind {
		case AttrMemory:
			attr.Int = uint64(readMemoryEffects(args))
		case AttrCaptures:
			attr = CaptureInfo{}.Attr()
		case AttrRange:
			for _, arg := range args {
				bound, _ := strconv.ParseInt(strings.TrimPrefix(arg, "i32 "), 10, 64)
				attr.Bounds = append(attr.Bounds, apint.NewSigned(t.Bits(), bound))
			}
		}
		attrs, text = append(attrs, attr), rest
	}
	return NewAttrSet(attrs...)
}

func readMemoryEffects(clauses []string) MemoryEffects {
	effects := NoMemory
	for _, clause := range clauses {
		for access := range ModAndRef + 1 {
			for kind := range NumMemoryKinds {
				if clause == access.String() || clause == kind.String()+": "+access.String() {
					effects = effects.With(kind, access)
				}
			}
		}
	}
	return effects
}
