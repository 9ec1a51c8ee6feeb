package libcall

// This file declares the library functions that passes introduce.

import (
	"strings"

	"github.com/optplay/optplay/ir"
)

// Declare returns the library function of this name for a caller to call, and declares it if the
// module lacks it. The declaration gets the library's attributes. It returns nil if the caller may not
// call it, if the name means something else here, or if the function's type is not known for this target.
func Declare(caller *ir.Function, name string) *ir.Function {
	m := caller.Module()
	if prototype(name) == "" || !caller.MayGainCallOf(name) {
		return nil
	}
	symbol := m.Target().Library.Symbol(name)
	if m.Global(symbol) == nil {
		addDeclaration(m, symbol, prototype(name))
	}
	f := m.Function(symbol)
	if f == nil || f.Linkage().IsLocal() || !hasPrototype(f, prototype(name)) {
		return nil
	}
	extendInts(f, name)
	Describe(f)
	return f
}

// addDeclaration does nothing if a type of the prototype is not known.
func addDeclaration(m *ir.Module, symbol, prototype string) {
	letters, variadic := strings.CutSuffix(prototype, ".")
	types := make([]*ir.Type, len(letters))
	for i := range types {
		if types[i] = typeOf(letters[i], m); types[i] == nil {
			return
		}
	}
	f := m.NewFunction(symbol, ir.FunctionOf(types[0], types[1:], variadic), m.Layout().ProgramAddrSpace())
	m.Add(f)
	if !variadic {
		passInRegisters(f)
	}
}

// extendInts marks the ints that the target passes in the whole of a wider register.
func extendInts(f *ir.Function, name string) {
	library, attrs, signExt := &f.Module().Target().Library, f.Attrs(), ir.Attr{Kind: ir.AttrSignExt}
	for i, letter := range prototype(name)[1:] {
		if letter == 'i' && library.ExtendsIntArguments && !attrs.Param(i).Has(ir.AttrZeroExt) {
			attrs = attrs.WithParam(i, attrs.Param(i).With(signExt))
		}
	}
	// On a result the mark only saves the caller some work. opt gives it to the one function whose result it uses.
	if name == "bcmp" && library.ExtendsIntResults && !attrs.Ret.Has(ir.AttrZeroExt) {
		attrs.Ret = attrs.Ret.With(signExt)
	}
	if !attrs.Equal(f.Attrs()) {
		f.SetAttrs(attrs)
	}
}

// passInRegisters follows -mregparm, under which the library too takes its first arguments in 32-bit registers.
func passInRegisters(f *ir.Function) {
	flag, ok := ir.MDAsInt(f.Module().Flag("NumRegisterParameters"))
	if !ok {
		return
	}
	free := flag.Uint64()
	for i, arg := range f.Args() {
		if !arg.Type().IsInt() && !arg.Type().IsPointer() {
			continue
		}
		needed := (arg.Type().AllocSize() + 3) / 4
		if needed > free {
			return
		}
		free -= needed
		f.SetAttrs(f.Attrs().WithParam(i, arg.Attrs().With(ir.Attr{Kind: ir.AttrInReg})))
	}
}
