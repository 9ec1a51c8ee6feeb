package ipo

// The passes that infer attributes.

import (
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/ipo/attrs"
)

// FunctionAttrs infers the attributes of functions, their arguments and their results from their bodies.
// With skipNonRecursive, a function that is in no cycle of calls gets only attributes on its arguments.
func FunctionAttrs(skipNonRecursive bool) passes.SCCPass {
	return func(scc []*ir.Function, cx *passes.Context) { attrs.Infer(scc, cx, skipNonRecursive) }
}

// RPOFunctionAttrs marks an internal function norecurse if all its callers are.
func RPOFunctionAttrs(m *ir.Module, cx *passes.Context) { attrs.InferFromCallers(m, cx) }

// InferAttrs gives the declarations of library functions the attributes that their standards imply.
func InferAttrs(m *ir.Module, cx *passes.Context) {
	for _, f := range m.Functions() {
		if !f.IsDeclaration() || f.HasAttr(ir.AttrOptNone) {
			continue
		}
		if libcall.Describe(f) {
			cx.Did(f, "%v is the library's function, so it gets the attributes that its specification implies", f)
		}
		attrs.AddImplied(f, cx)
	}
}
