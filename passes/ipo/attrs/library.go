package attrs

import (
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// InferFromLibrary gives the declarations of library functions the attributes that their standards imply.
func InferFromLibrary(m *ir.Module, cx *passes.Context) {
	for _, f := range m.Functions() {
		if !f.IsDeclaration() || f.HasAttr(ir.AttrOptNone) {
			continue
		}
		if libcall.Describe(f) {
			cx.Did(f, "%v is the library's function, so it gets the attributes that its specification implies", f)
		}
		addImplied(f, cx)
	}
}
