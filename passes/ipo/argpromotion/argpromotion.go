// Package argpromotion turns call by reference into call by value. If an internal function only loads
// a few parts of what a pointer argument points to, its callers load those and pass them in its place.
package argpromotion

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/target"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// Run promotes the arguments of a group of functions, until there are no more: a loaded pointer may be next.
func Run(scc []*ir.Function, cx *passes.Context) {
	for changed := true; changed; {
		changed = false
		for _, f := range scc {
			if promote(f, len(scc) > 1, cx) {
				changed = true
			}
		}
	}
}

func promote(f *ir.Function, isInCycle bool, cx *passes.Context) bool {
	isPointer := func(arg *ir.Arg) bool { return arg.Type().IsPointer() }
	if !f.Linkage().IsLocal() || !slices.ContainsFunc(f.Args(), isPointer) {
		return false
	}
	if why := whySignatureIsFixed(f); why != "" {
		cx.Missed(f, "%v keeps its arguments: %v", f, why)
		return false
	}
	for call := range f.Users() {
		isInCycle = isInCycle || call.Function() == f
	}
	promoted, count := map[int][]part{}, len(f.Args())
	for i, arg := range f.Args() {
		if !isPointer(arg) {
			continue
		}
		demoteResultPointer(arg, cx)
		if parts, ok := partsOf(arg, isInCycle, cx); ok && arePassedAlike(arg, parts, cx) {
			promoted[i], count = parts, count+len(parts)-1
		}
	}
	if len(promoted) == 0 || !f.Module().Target().TakesArguments(count) {
		return false
	}
	rewrite(f, promoted, cx)
	return true
}

func whySignatureIsFixed(f *ir.Function) string {
	fixesStackLayout := func(arg *ir.Arg) bool {
		return arg.Attrs().Has(ir.AttrInAlloca) || arg.Attrs().Has(ir.AttrPreallocated)
	}
	switch {
	case !globals.OnlyCalledDirectly(f):
		return "it is used other than by calls of its own type"
	case f.HasAttr(ir.AttrNaked), f.ValueType().IsVariadic(), slices.ContainsFunc(f.Args(), fixesStackLayout):
		return "it depends on where they lie"
	case globals.HasMustTail(f):
		return "it makes or takes a musttail call"
	}
	return ""
}

// demoteResultPointer makes an sret pointer an ordinary one, which need not be first and frees a register.
func demoteResultPointer(arg *ir.Arg, cx *passes.Context) {
	if !arg.Attrs().Has(ir.AttrSRet) {
		return
	}
	cx.Did(arg.Function(), "%v is now noalias in place of sret: all its callers are known", arg)
	globals.ChangeAttrs(arg.Function(), func(attrs ir.Attrs) ir.Attrs {
		return attrs.WithParam(arg.Index(), attrs.Param(arg.Index()).Without(ir.AttrSRet).With(ir.Attr{Kind: ir.AttrNoAlias}))
	})
}

// arePassedAlike asks the target whether every caller would put the parts where the function looks for them.
func arePassedAlike(arg *ir.Arg, parts []part, cx *passes.Context) bool {
	f := arg.Function()
	var types []*ir.Type
	for _, p := range parts {
		types = append(types, p.typ)
	}
	cargo := globals.CargoOfTypes(types)
	for call := range f.Users() {
		caller := call.Function()
		if f.Module().Target().ComparePassing(caller.Attrs().Fn, f.Attrs().Fn, cargo) != target.PassedAlike {
			cx.Missed(f, "%v stays a pointer: %v has other target features, and may pass the values in other registers", arg, caller)
			return false
		}
	}
	return true
}
