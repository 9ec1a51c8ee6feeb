package ipo

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
	"github.com/optplay/optplay/passes/edit/sccp"
)

// IPSCCP is sccp for a whole module. Constants and ranges flow through the arguments of the functions
// whose callers are all known, through results, and through the variables that only loads and stores use.
// With specialize, it also copies large functions for the constants that some of their callers pass.
func IPSCCP(m *ir.Module, cx *passes.Context, specialize bool) {
	propagateConstants(m, cx)
	s := specializer{Context: cx, module: m, growth: map[*ir.Function]int{}, isCopy: map[*ir.Function]bool{}}
	for round := 0; specialize && round < maxSpecializationRounds && s.specialize(); round++ {
		propagateConstants(m, cx)
	}
}

func propagateConstants(m *ir.Module, cx *passes.Context) {
	solver := sccp.New()
	var functions []*ir.Function
	hasKnownCallers := map[*ir.Function]bool{}
	for _, f := range m.Functions() {
		if f.IsDeclaration() {
			continue
		}
		functions = append(functions, f)
		if solver.Add(cx.DomTree(f)); sccp.CanTrackResult(f) {
			solver.TrackResult(f)
		}
		if hasKnownCallers[f] = f.Linkage().IsLocal() && globals.OnlyCalledDirectly(f); hasKnownCallers[f] {
			solver.TrackCalls(f)
		} else {
			solver.Enter(f)
		}
	}
	var variables []*ir.GlobalVar
	for _, g := range m.Vars() {
		if isOnlyLoadedAndStored(g) {
			variables = append(variables, g)
			solver.TrackVariable(g)
		}
	}
	solver.Solve()

	runs := map[*ir.Function]bool{}
	for _, f := range functions {
		if runs[f] = solver.Runs(f.Entry()); runs[f] && hasKnownCallers[f] {
			widenArgumentMemory(f, solver)
		}
		solver.Rewrite(f, cx)
	}
	for _, f := range functions {
		if sccp.CanTrackResult(f) {
			solver.AnnotateResult(f, cx)
		}
		if hasKnownCallers[f] && runs[f] {
			annotateArguments(f, solver)
			dropUnusedResult(f, solver, cx)
		}
	}
	for _, g := range variables {
		dropConstantVariable(g, solver, cx)
	}
}

func isOnlyLoadedAndStored(g *ir.GlobalVar) bool {
	if g.IsReadOnly() || !g.Linkage().IsLocal() || !g.HasDefinitiveInitializer() || g.ValueType().IsAggregate() {
		return false
	}
	ir.RemoveDeadConstantUsers(g)
	for u := range g.Uses() {
		in := u.Instr()
		if in == nil || in.Op() != ir.Load && (in.Op() != ir.Store || u.Index() != 1) || in.IsVolatile() || in.AccessType() != g.ValueType() {
			return false
		}
	}
	return true
}

// widenArgumentMemory prepares for a pointer argument to become a global: what the function did to the
// memory of its arguments, it then does to other memory.
func widenArgumentMemory(f *ir.Function, solver *sccp.Solver) {
	becomesConstant := func(arg *ir.Arg) bool {
		return arg.HasUses() && arg.Type().IsPointer() && solver.Argument(arg).Constant(arg.Type()) != nil
	}
	if slices.ContainsFunc(f.Args(), becomesConstant) {
		globals.ChangeAttrs(f, func(attrs ir.Attrs) ir.Attrs {
			if effects := attrs.Fn.Memory(); effects != ir.AnyMemory {
				onArgs := effects.On(ir.ArgMemory)
				effects |= ir.NoMemory.With(ir.OtherMemory, onArgs).With(ir.ErrnoMemory, onArgs)
				attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrMemory, Int: uint64(effects)})
			}
			return attrs
		})
	}
}

func annotateArguments(f *ir.Function, solver *sccp.Solver) {
	for i, arg := range f.Args() {
		if set, changed := sccp.Annotated(arg.Attrs(), solver.Argument(arg), arg.Type()); changed {
			f.SetAttrs(f.Attrs().WithParam(i, set))
		}
	}
}

// dropUnusedResult makes a function return poison once every caller has been given its constant result.
func dropUnusedResult(f *ir.Function, solver *sccp.Solver, cx *passes.Context) {
	t := f.ResultType()
	if t.IsVoid() || !sccp.CanTrackResult(f) || !t.IsStruct() && solver.Result(f).Constant(t) == nil || globals.HasMustTail(f) {
		return
	}
	for call := range f.Users() {
		if call.HasUses() || call.HasBundles() {
			return
		}
	}
	var rets []*ir.Instr
	for b := range f.Blocks() {
		if ret := b.Last(); ret.Op() == ir.Ret && !ir.IsUndefOrPoison(ret.Operand(0)) {
			if t.IsStruct() && !ir.IsConstant(ret.Operand(0)) {
				return
			}
			rets = append(rets, ret)
		}
	}
	for _, ret := range rets {
		cx.Did(ret, "%v need not return %v: its callers know that already", f, ret.Operand(0))
		ret.SetOperand(0, ir.Poison(t))
	}
	if len(rets) > 0 {
		globals.ChangeAttrs(f, func(attrs ir.Attrs) ir.Attrs {
			attrs.Ret = globals.WithoutUBPromises(attrs.Ret)
			for i, set := range attrs.Params {
				attrs = attrs.WithParam(i, set.Without(ir.AttrReturned))
			}
			return attrs
		})
	}
}

func dropConstantVariable(g *ir.GlobalVar, solver *sccp.Solver, cx *passes.Context) {
	value := solver.Variable(g).Constant(g.ValueType())
	if value == nil {
		return
	}
	cx.Did(g, "%v is removed: it always holds %v", g, value)
	for g.HasUses() {
		if access := g.FirstUse().Instr(); access.Op() == ir.Load {
			access.ReplaceWith(value)
		} else {
			access.Erase()
		}
	}
	g.Erase()
}
