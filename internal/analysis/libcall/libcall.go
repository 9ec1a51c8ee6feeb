// Package libcall recognises calls of the C and C++ libraries, and knows which calls allocate and
// free memory and how large their objects are.
package libcall

import (
	"strings"

	"github.com/optplay/optplay/ir"
)

// Name returns the name of the library function that an instruction calls, such as "strlen". It
// returns "" if the callee is something else or has the wrong type, or if the call or its caller
// forbids treating it as built in.
func Name(call *ir.Instr) string {
	if !call.IsCall() {
		return ""
	}
	callee := call.CalledFunction()
	if callee == nil || isNoBuiltin(call) {
		return ""
	}
	name := FunctionName(callee)
	if name == "" || !allowedIn(call.Function(), name) {
		return ""
	}
	return name
}

func isNoBuiltin(call *ir.Instr) bool {
	return call.HasFnAttr(ir.AttrNoBuiltin) && !call.HasFnAttr(ir.AttrBuiltin)
}

// FunctionName returns the name of a function if it is the library's and has the right type, or "".
func FunctionName(f *ir.Function) string {
	if f.IsIntrinsic() || f.Linkage().IsLocal() || f.Module() == nil {
		return ""
	}
	letters, t := prototype(f.Name()), f.ValueType()
	letters, variadic := strings.CutSuffix(letters, ".")
	if len(letters) != 1+len(t.Params()) || variadic != t.IsVariadic() || !fits(letters[0], t.Result(), f.Module()) {
		return ""
	}
	for i, param := range t.Params() {
		if !fits(letters[i+1], param, f.Module()) {
			return ""
		}
	}
	return f.Name()
}

func allowedIn(caller *ir.Function, name string) bool {
	if caller == nil {
		return true
	}
	for _, attr := range caller.Attrs().Fn.All() {
		if rest, ok := strings.CutPrefix(attr.Key, "no-builtin"); ok && (rest == "s" || rest == "-"+name) {
			return false
		}
	}
	return true
}

// Declare returns the library function of this name for a caller to call, and declares it if the
// module lacks it. The declaration gets the library's attributes. It returns nil if the caller may not
// call it, if the name means something else here, or if the function's type depends on more than the
// data layout.
func Declare(caller *ir.Function, name string) *ir.Function {
	m := caller.Module()
	letters, variadic := strings.CutSuffix(prototype(name), ".")
	if letters == "" || !allowedIn(caller, name) {
		return nil
	}
	if existing := m.Global(name); existing != nil {
		if f, ok := existing.(*ir.Function); ok && FunctionName(f) != "" {
			Describe(f)
			return f
		}
		return nil
	}
	types := make([]*ir.Type, len(letters))
	for i := range types {
		if types[i] = typeOf(letters[i], m); types[i] == nil {
			return nil
		}
	}
	cx := m.Context
	f := cx.NewFunction(name, ir.FunctionOf(types[0], types[1:], variadic), cx.Layout().ProgramAddrSpace())
	m.Add(f)
	Describe(f)
	return f
}

// typeOf is the type for a letter of a prototype, or nil if that differs between targets.
func typeOf(letter byte, m *ir.Module) *ir.Type {
	cx := m.Context
	switch letter {
	case 'v':
		return cx.Void()
	case 'i':
		return cx.Int(min(32, cx.Layout().PointerBits(0)))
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
	}
	return nil
}

func fits(letter byte, t *ir.Type, m *ir.Module) bool {
	switch letter {
	case 'p':
		return t.IsPointer()
	case 'l':
		return t.IsInt() && t.Bits() >= 32
	case 'e':
		return t.IsFloat() && t.Bits() >= 64
	}
	return t == typeOf(letter, m)
}
