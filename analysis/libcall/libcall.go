// Package libcall recognises calls of the C and C++ libraries, and knows which calls allocate and
// free memory and how large their objects are.
package libcall

import (
	"strings"

	"github.com/optplay/optplay/ir"
)

// Name returns the name of the library function that an instruction calls, such as "strlen". It
// returns "" if the callee is something else or has the wrong type, if the target has no such function,
// or if the call or its caller forbids treating it as built in.
func Name(call *ir.Instr) string {
	callee := call.CalledFunction()
	if callee == nil || call.IsNoBuiltin() {
		return ""
	}
	name, caller := FunctionName(callee), call.Function()
	if name == "" || (caller != nil && !caller.HasBuiltin(name)) {
		return ""
	}
	return name
}

// FunctionName returns the name of a function if it is the target's library's and has the right type, or "".
func FunctionName(f *ir.Function) string {
	if f.IsIntrinsic() || f.Linkage().IsLocal() || f.Module() == nil {
		return ""
	}
	if !hasPrototype(f, prototype(f.Name())) || !f.Module().Target().Library.Has(f.Name()) {
		return ""
	}
	return f.Name()
}

func hasPrototype(f *ir.Function, prototype string) bool {
	t := f.ValueType()
	letters, variadic := strings.CutSuffix(prototype, ".")
	if len(letters) != 1+len(t.Params()) || variadic != t.IsVariadic() || !fits(letters[0], t.Result(), f.Module()) {
		return false
	}
	for i, param := range t.Params() {
		if !fits(letters[i+1], param, f.Module()) {
			return false
		}
	}
	// A letter may fit several types, but memcpy and fabsl give back the one that they take.
	returnsLikeFirst := len(letters) > 1 && letters[0] == letters[1]
	return !returnsLikeFirst || t.Result() == t.Params()[0]
}

// formats are the types that long double may be, by their precision.
var formats = map[int]ir.TypeKind{24: ir.FloatType, 53: ir.DoubleType, 64: ir.X87Type, 106: ir.PPCFP128Type, 113: ir.FP128Type}

// typeOf is the type for a letter of a prototype, or nil if that is not known for the target.
func typeOf(letter byte, m *ir.Module) *ir.Type {
	cx, library := m.Context, &m.Target().Library
	switch letter {
	case 'v':
		return cx.Void()
	case 'i':
		return cx.Int(library.IntBits)
	case 'l':
		if library.LongBits != 0 {
			return cx.Int(library.LongBits)
		}
	case 'w':
		return cx.Int(32)
	case 'q':
		return cx.Int(64)
	case 'z':
		return cx.Int(cx.Layout().IndexBits(0))
	case 'p':
		return cx.Pointer(0)
	case 'f':
		return cx.Basic(ir.FloatType)
	case 'd':
		return cx.Basic(ir.DoubleType)
	case 'e':
		if kind, ok := formats[library.LongDoublePrecision]; ok {
			return cx.Basic(kind)
		}
	}
	return nil
}

// fits allows long and long double any likely type, since flags of the compiler change them and leave the triple alone.
func fits(letter byte, t *ir.Type, m *ir.Module) bool {
	switch letter {
	case 'p':
		return t.IsPointer()
	case 'l':
		return t.IsInt() && t.Bits() >= 32
	case 'e':
		return t.IsFloat() && t.Bits() >= 32
	}
	return t == typeOf(letter, m)
}
