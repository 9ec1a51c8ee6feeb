package libcall

// This file gives declarations the attributes that the library's specification implies.

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
)

//go:generate sh -c "./generate.sh >attributes.ll"
//go:embed attributes.ll
var declarations string

var libraryAttrs = sync.OnceValue(func() map[string]ir.Attrs {
	m, err := parse.Module("attributes.ll", declarations, parse.Options{})
	if err != nil {
		panic(err)
	}
	table := map[string]ir.Attrs{}
	for _, f := range m.Functions() {
		table[f.Name()] = f.Attrs()
	}
	return table
})

// Describe adds the library's attributes to a declaration of one of its functions, and reports whether
// any were new. It leaves all other functions alone.
func Describe(f *ir.Function) bool {
	name := FunctionName(f)
	if name == "" || !f.IsDeclaration() || f.HasAttr(ir.AttrNoBuiltin) || !f.HasBuiltin(name) {
		return false
	}
	known, attrs := libraryAttrs()[name], f.Attrs()
	attrs = attrs.WithMemory(known.Fn.Memory())
	attrs.Fn = fillIn(attrs.Fn, known.Fn.Without(ir.AttrMustProgress)) // it follows from willreturn, and inferattrs adds it
	attrs.Ret = fillIn(attrs.Ret, known.Ret)
	returnsOne := slices.ContainsFunc(attrs.Params, func(set *ir.AttrSet) bool { return set.Has(ir.AttrReturned) })
	for i, param := range known.Params {
		if returnsOne || f.Args()[i].Type() != f.ResultType() {
			param = param.Without(ir.AttrReturned)
		}
		own := attrs.Param(i).WithAccess(param.Access())
		attrs = attrs.WithParam(i, fillIn(own, param.Without(ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly)))
	}
	if attrs.Equal(f.Attrs()) {
		return false
	}
	f.SetAttrs(attrs)
	return true
}

// fillIn adds the attributes of the kinds that a set lacks.
func fillIn(own, known *ir.AttrSet) *ir.AttrSet { return known.With(own.All()...) }
