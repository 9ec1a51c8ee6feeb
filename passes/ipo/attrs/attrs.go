// Package attrs infers the attributes of functions from their bodies, callees first.
//
// Functions that call each other are treated optimistically: a property is assumed of the calls among
// them, and holds of them all if nothing else in their bodies breaks it.
package attrs

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// group is the functions of one cycle of the call graph whose bodies can be trusted. Calls of the
// cycle's other functions are like calls of declarations.
type group struct {
	functions []*ir.Function
	members   map[*ir.Function]bool
	cx        *passes.Context
}

// Infer adds what can be proved to the attributes of some functions that call each other. With
// skipNonRecursive, a function that is in no cycle gets only what is quick to learn of its arguments.
func Infer(scc []*ir.Function, cx *passes.Context, skipNonRecursive bool) {
	g := &group{members: make(map[*ir.Function]bool, len(scc)), cx: cx}
	for _, f := range scc {
		if reason := whyOpaque(f); reason != "" {
			cx.Missed(f, "nothing is concluded from the body of %v: %s", f, reason)
		} else {
			g.functions, g.members[f] = append(g.functions, f), true
		}
	}
	if skipNonRecursive && len(scc) == 1 && !g.callsItself() {
		g.inferArguments()
		return
	}
	g.each(g.inferReturned)
	g.inferMemory()
	g.inferArguments()
	g.each(g.inferInitializes)
	g.inferNotConvergent()
	g.each(g.inferNoReturn)
	g.each(g.inferCold)
	g.each(g.inferWillReturn)
	g.each(g.inferNoUndef)
	g.inferNoAlias()
	g.inferNonNull()
	g.inferAbsences()
	if len(scc) == 1 {
		g.each(g.inferNoRecurse)
	}
	for _, f := range scc {
		if !isOffLimits(f) || len(g.functions) > 0 {
			addImplied(f, cx)
		}
	}
}

func isOffLimits(f *ir.Function) bool {
	return f.HasAttr(ir.AttrOptNone) || f.HasAttr(ir.AttrNaked) || f.HasAttr(ir.AttrPresplitCoroutine)
}

// whyOpaque says why a function's body does not tell what calling it does, or returns "".
func whyOpaque(f *ir.Function) string {
	switch {
	case isOffLimits(f):
		return "it is optnone, naked, or a coroutine that is not yet split"
	case !f.HasExactDefinition():
		return "the linker may choose another copy, which may have been optimized differently"
	}
	return ""
}

// addImplied gives a function the attributes that follow from those that it has.
func addImplied(f *ir.Function, cx *passes.Context) {
	memory := f.Attrs().Fn.Memory()
	if memory == ir.NoMemory && !f.HasAttr(ir.AttrConvergent) {
		mark(f, ir.AttrNoSync, "it touches no memory", cx)
	}
	if !memory.Any().MayWrite() {
		mark(f, ir.AttrNoFree, "it writes no memory", cx)
	}
	if f.HasAttr(ir.AttrWillReturn) {
		mark(f, ir.AttrMustProgress, "it is willreturn", cx)
	}
}

func (g *group) each(infer func(*ir.Function)) {
	for _, f := range g.functions {
		infer(f)
	}
}

// callsMember reports whether an instruction is a direct call of a function of the group.
func (g *group) callsMember(in *ir.Instr) bool { return in.IsCall() && g.members[in.CalledFunction()] }

func (g *group) callsItself() bool {
	return slices.ContainsFunc(g.functions, func(f *ir.Function) bool { return find(f, g.callsMember) != nil })
}

// find returns the first instruction that passes a test, or nil.
func find(f *ir.Function, test func(*ir.Instr) bool) *ir.Instr {
	for in := range f.Instrs() {
		if test(in) {
			return in
		}
	}
	return nil
}

// mark gives a function an attribute, unless it has it.
func mark(f *ir.Function, kind ir.AttrKind, because string, cx *passes.Context) {
	if attrs := f.Attrs(); !attrs.Fn.Has(kind) {
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: kind})
		f.SetAttrs(attrs)
		cx.Did(f, "%v is %s: %s", f, kind, because)
	}
}

func setArgAttrs(arg *ir.Arg, set *ir.AttrSet) {
	f := arg.Function()
	f.SetAttrs(f.Attrs().WithParam(arg.Index(), set))
}

// culprit names an instruction in a remark: a call by its callee, since it may have no name of its own.
func culprit(in *ir.Instr) (what string, which any) {
	if callee := in.CalledFunction(); callee != nil {
		return "the call of ", callee
	}
	if in.IsCall() {
		return "an indirect ", in.Op().String()
	}
	return "this ", in.Op().String()
}
