package attrs

// This file infers what a function does with its pointer arguments: whether it keeps a copy (captures),
// and whether it reads or writes through them. Each argument starts from what its own function does, and
// then takes on what is done to the parameters that it is passed to within the group.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// usage is what is done with one pointer argument.
type usage struct {
	arg      *ir.Arg
	captures ir.CaptureInfo
	access   ir.ModRef
	sources  []*usage // the arguments that are passed to this one
}

func (g *group) inferArguments() {
	var all []*usage
	usages := map[*ir.Arg]*usage{}
	for _, f := range g.functions {
		g.inferNonNullArguments(f)
		for _, arg := range f.Args() {
			if arg.Type().IsPointer() {
				usages[arg] = &usage{arg: arg}
				all = append(all, usages[arg])
			}
		}
	}
	for _, u := range all {
		g.findCaptures(u, usages)
	}
	spread(all, func(param, source *usage) bool {
		old, kept := source.captures, param.captures.Result|param.captures.Other
		source.capture(ir.CaptureInfo{Result: kept, Other: kept})
		return source.captures != old
	})
	for _, u := range all {
		g.setCaptures(u)
		u.sources = nil
	}
	for _, u := range all {
		u.access = g.findAccess(u, usages)
	}
	spread(all, func(param, source *usage) bool {
		old := source.access
		source.access |= param.access & param.arg.Attrs().Access()
		return source.access != old
	})
	for _, u := range all {
		g.setAccess(u)
	}
}

// spread passes facts from parameters back to their sources, until merge reports no more change.
func spread(all []*usage, merge func(param, source *usage) bool) {
	for work := slices.Clone(all); len(work) > 0; {
		param := work[len(work)-1]
		work = work[:len(work)-1]
		for _, source := range param.sources {
			if merge(param, source) {
				work = append(work, source)
			}
		}
	}
}

// cannotTell reports whether a function has no way to let out anything that it learns.
func cannotTell(f *ir.Function) bool {
	return f.ResultType().IsVoid() && !f.Attrs().Fn.Memory().Any().MayWrite() &&
		f.HasAttr(ir.AttrNoUnwind) && f.HasAttr(ir.AttrWillReturn)
}

// parameterFor is the parameter of a member that a use passes a pointer to, or nil.
func (g *group) parameterFor(use *ir.Use) *ir.Arg {
	if call := use.Instr(); g.callsMember(call) {
		if params := call.CalledFunction().Args(); use.Index() < len(params) {
			return params[use.Index()]
		}
	}
	return nil
}

// capture adds to what is captured, as far as the argument's attributes allow.
func (u *usage) capture(more ir.CaptureInfo) {
	allowed := u.arg.Attrs().Captures()
	u.captures.Result |= more.Result & allowed.Result
	u.captures.Other |= more.Other & allowed.Other
}

func (g *group) findCaptures(u *usage, usages map[*ir.Arg]*usage) {
	allowed, f := u.arg.Attrs().Captures(), u.arg.Function()
	if allowed == (ir.CaptureInfo{}) || cannotTell(f) {
		return
	}
	complete := alias.WalkUses(u.arg, func(use *ir.Use, captured ir.Capture) bool {
		if captured == ir.CapturesNothing {
			return true
		}
		in := use.Instr()
		if param := usages[g.parameterFor(use)]; param != nil {
			param.sources = append(param.sources, u)
		} else if in.Op() == ir.Ret {
			u.capture(ir.CaptureInfo{Result: captured})
		} else if u.capture(ir.CaptureInfo{Result: captured, Other: captured}); captured == ir.CapturesAll {
			what, which := culprit(in)
			g.cx.Missed(in, "%v may capture %v: %s%v may keep a copy of it", f, u.arg, what, which)
		}
		return u.captures != allowed
	})
	if !complete {
		u.captures = allowed
	}
}

func (g *group) setCaptures(u *usage) {
	if u.captures == u.arg.Attrs().Captures() {
		return
	}
	setArgAttrs(u.arg, u.arg.Attrs().With(u.captures.Attr()))
	text := "%v may let out the address in %v, but not the right to write there"
	switch {
	case u.captures == ir.CaptureInfo{}:
		text = "%v does not capture %v: no copy of the pointer outlives the call"
	case u.captures.Other == ir.CapturesNothing:
		text = "%v captures %v only by returning it"
	case u.captures.Other&ir.CapturesProvenance == ir.CapturesProvenance:
		text = "%v captures only part of %v"
	}
	g.cx.Did(u.arg.Function(), text, u.arg.Function(), u.arg)
}

// findAccess follows an argument, and the pointers made from it, to all that read or write through them.
func (g *group) findAccess(u *usage, usages map[*ir.Arg]*usage) (access ir.ModRef) {
	if declared := u.arg.Attrs().Access(); !declared.MayWrite() || isConsumed(u.arg) || cannotTell(u.arg.Function()) {
		return declared
	}
	var seen ir.InstrSet
	for work := []ir.Value{u.arg}; len(work) > 0; {
		pointer := work[len(work)-1]
		work = work[:len(work)-1]
		for use := pointer.FirstUse(); use != nil; use = use.Next() {
			direct, derives := useAccess(use)
			if param := usages[g.parameterFor(use)]; param != nil && isTracked(use) && !isCopied(use) {
				param.sources = append(param.sources, u)
			} else if access |= direct; access == ir.ModAndRef {
				return access
			}
			if derives && seen.Add(use.Instr()) {
				work = append(work, use.Instr())
			}
		}
	}
	return access
}

// useAccess says what one use may do through a pointer, and whether its result may be a copy of the pointer.
func useAccess(use *ir.Use) (access ir.ModRef, derives bool) {
	switch in := use.Instr(); in.Op() {
	case ir.GetElementPtr, ir.BitCast, ir.AddrSpaceCast, ir.Phi, ir.Select:
		return ir.NoModRef, true
	case ir.ICmp, ir.Ret:
		return ir.NoModRef, false
	case ir.Load:
		if !in.IsVolatile() {
			return ir.Ref, false
		}
	case ir.Store:
		if !in.IsVolatile() && use.Index() == 1 {
			return ir.Mod, false
		}
	case ir.Call, ir.Invoke:
		switch {
		case use.IsCallee(), isCopied(use):
			return ir.Ref, false
		case isTracked(use):
			captures := in.ArgCaptures(use.Index())
			derives = (captures.Result|captures.Other)&ir.CapturesProvenance != 0 || facts.ReturnedArgument(in) == use.Value()
			return in.Memory().On(ir.ArgMemory) & in.ArgModRef(use.Index()), derives
		}
	}
	return ir.ModAndRef, false
}

// isTracked reports whether a call cannot store a pointer that it is given, out of our sight.
func isTracked(use *ir.Use) bool {
	call := use.Instr()
	return call.ArgCaptures(use.Index()).Other&ir.CapturesProvenance == 0 || !call.MayWriteMemory()
}

func isCopied(use *ir.Use) bool {
	return use.Index() < use.Instr().NumArgs() && use.Instr().HasArgAttr(use.Index(), ir.AttrByVal)
}

func (g *group) setAccess(u *usage) {
	old := u.arg.Attrs()
	if access := u.access & old.Access(); access != old.Access() {
		setArgAttrs(u.arg, old.WithAccess(access))
		verb := [...]string{ir.NoModRef: "neither reads nor writes", ir.Ref: "only reads", ir.Mod: "only writes"}[access]
		g.cx.Did(u.arg.Function(), "%v %s through %v", u.arg.Function(), verb, u.arg)
	}
}

// inferNonNullArguments finds the arguments that are sure to be passed on to a callee that rejects null.
func (g *group) inferNonNullArguments(f *ir.Function) {
	for in := range f.Entry().Instrs() {
		if callee := in.CalledFunction(); callee != nil {
			for i, param := range callee.Args() {
				arg, ok := in.Operand(i).(*ir.Arg)
				if ok && rejectsNull(param) && !rejectsNull(arg) && !arg.Attrs().Has(ir.AttrNonNull) {
					setArgAttrs(arg, arg.Attrs().With(ir.Attr{Kind: ir.AttrNonNull}))
					g.cx.Did(in, "%v is nonnull: it is always passed to %v, which must not be given null", arg, callee)
				}
			}
		}
		if !in.AlwaysContinues() {
			return
		}
	}
}

// rejectsNull reports whether passing null for a parameter is undefined behaviour.
func rejectsNull(param *ir.Arg) bool {
	attrs := param.Attrs()
	return attrs.Has(ir.AttrNonNull) && attrs.Has(ir.AttrNoUndef) ||
		attrs.Has(ir.AttrDereferenceable) && !param.Function().NullIsValid(param.Type().AddrSpace())
}
