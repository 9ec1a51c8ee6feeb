package attrs

// This file infers how a function ends, and the things that it never does.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// inferAbsences finds that no member unwinds, frees memory or synchronizes.
func (g *group) inferAbsences() {
	g.inferAbsence(ir.AttrNoUnwind, "throw", mayUnwind)
	g.inferAbsence(ir.AttrNoFree, "free memory", func(in *ir.Instr) bool { return in.IsCall() && !in.HasFnAttr(ir.AttrNoFree) })
	g.inferAbsence(ir.AttrNoSync, "synchronize with another thread", maySynchronize)
}

// inferAbsence gives all members an attribute, if no instruction may do the deed that it rules out.
func (g *group) inferAbsence(kind ir.AttrKind, deed string, mayDo func(*ir.Instr) bool) {
	breaks := func(in *ir.Instr) bool { return mayDo(in) && !g.callsMember(in) }
	for _, f := range g.functions {
		if f.HasAttr(kind) || kind == ir.AttrNoFree && !f.Attrs().Fn.Memory().Any().MayWrite() {
			continue
		}
		if in := find(f, breaks); in != nil {
			if kind == ir.AttrNoUnwind {
				what, which := culprit(in)
				g.cx.Missed(in, "%v is not %s: %s%v may %s", f, kind, what, which, deed)
			}
			return
		}
	}
	for _, f := range g.functions {
		mark(f, kind, "nothing in it can "+deed, g.cx)
	}
}

// mayUnwind counts cleanups too, since the search for a handler passes them and goes on to the caller.
func mayUnwind(in *ir.Instr) bool {
	return in.MayThrow() || in.Op() == ir.CleanupPad || in.Op() == ir.LandingPad && in.Has(ir.Cleanup)
}

func maySynchronize(in *ir.Instr) bool {
	switch {
	case in.IsVolatile():
		return true
	case in.IsCall():
		return !in.HasFnAttr(ir.AttrNoSync) && !in.IsMemIntrinsic()
	case in.Op() == ir.Fence:
		return in.Atomic().Scope != "singlethread"
	}
	return in.IsAtomic() && in.Ordering() != ir.Unordered
}

func (g *group) inferNotConvergent() {
	needsIt := func(in *ir.Instr) bool {
		return in.IsCall() && in.HasFnAttr(ir.AttrConvergent) && !g.callsMember(in)
	}
	if slices.ContainsFunc(g.functions, func(f *ir.Function) bool { return f.HasAttr(ir.AttrConvergent) && find(f, needsIt) != nil }) {
		return
	}
	for _, f := range g.functions {
		if attrs := f.Attrs(); attrs.Fn.Has(ir.AttrConvergent) {
			attrs.Fn = attrs.Fn.Without(ir.AttrConvergent)
			f.SetAttrs(attrs)
			g.cx.Did(f, "%v need not be convergent: it makes no convergent call", f)
		}
	}
}

// hasCall reports whether a block holds a call with an attribute.
func hasCall(b *ir.Block, kind ir.AttrKind) bool {
	for in := range b.Instrs() {
		if in.IsCall() && in.HasFnAttr(kind) {
			return true
		}
	}
	return false
}

func (g *group) inferNoReturn(f *ir.Function) {
	returns := false
	ir.DepthFirst(f.Entry(), func(b *ir.Block) bool {
		returns = returns || b.Terminator().Op() == ir.Ret && !hasCall(b, ir.AttrNoReturn)
		return !returns
	}, func(*ir.Block) {})
	if !returns {
		mark(f, ir.AttrNoReturn, "no path through it gets to a ret", g.cx)
	}
}

func (g *group) inferCold(f *ir.Function) {
	if f.HasAttr(ir.AttrHot) || f.HasAttr(ir.AttrCold) {
		return
	}
	// A path around a loop counts as warm, since it may go on for ever.
	var cold ir.BlockSet
	warm := false
	ir.DepthFirst(f.Entry(), func(b *ir.Block) bool {
		if !warm && hasCall(b, ir.AttrCold) {
			cold.Add(b)
		}
		return !warm && !cold.Has(b)
	}, func(b *ir.Block) {
		warm = warm || b.NumSuccs() == 0
		for next := range b.Succs() {
			warm = warm || !cold.Has(next)
		}
		cold.Add(b)
	})
	if !warm {
		mark(f, ir.AttrCold, "every path through it makes a cold call", g.cx)
	}
}

func (g *group) inferWillReturn(f *ir.Function) {
	if f.HasAttr(ir.AttrWillReturn) {
		return
	}
	if f.HasAttr(ir.AttrMustProgress) && !f.Attrs().Fn.Memory().Any().MayWrite() {
		mark(f, ir.AttrWillReturn, "it must make progress, and returning is the only progress that it can make", g.cx)
	} else if in := find(f, func(in *ir.Instr) bool { return !in.WillReturn() }); in != nil {
		what, which := culprit(in)
		g.cx.Missed(in, "%v is not willreturn: %s%v may never finish", f, what, which)
	} else if header := loopHeader(f); header != nil {
		g.cx.Missed(header, "%v is not willreturn: this pass does not ask whether the loop at %v ends", f, header)
	} else {
		mark(f, ir.AttrWillReturn, "it has no loop, and all that it calls will return", g.cx)
	}
}

// loopHeader finds a block that a reachable cycle comes back to, or returns nil.
func loopHeader(f *ir.Function) *ir.Block {
	var later ir.BlockSet
	for _, b := range f.PostOrder() {
		for next := range b.Succs() {
			if !later.Has(next) {
				return next
			}
		}
		later.Add(b)
	}
	return nil
}

func (g *group) inferNoRecurse(f *ir.Function) {
	mayCallBack := func(in *ir.Instr) bool {
		if !in.IsCall() {
			return false
		}
		callee := in.CalledFunction()
		return callee == nil || !callee.HasAttr(ir.AttrNoRecurse) && !(callee.IsDeclaration() && callee.HasAttr(ir.AttrNoCallback))
	}
	if !f.HasAttr(ir.AttrNoRecurse) && find(f, mayCallBack) == nil {
		mark(f, ir.AttrNoRecurse, "nothing that it calls can call it again", g.cx)
	}
}

// InferFromCallers visits callers first, and marks the internal functions that only norecurse functions call.
func InferFromCallers(m *ir.Module, cx *passes.Context) {
	for _, scc := range slices.Backward(analysis.NewCallGraph(m).BottomUp()) {
		if f := scc[0]; len(scc) == 1 && f.Linkage() == ir.InternalLinkage && !mayBeReentered(f) {
			mark(f, ir.AttrNoRecurse, "all its callers are known, and none of them recurses", cx)
		}
	}
}

func mayBeReentered(f *ir.Function) bool {
	for use := range f.Uses() {
		if !use.IsCallee() || !use.Instr().Function().HasAttr(ir.AttrNoRecurse) {
			return true
		}
	}
	return false
}
