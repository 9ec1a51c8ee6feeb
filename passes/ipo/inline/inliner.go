// Package inline decides which calls to replace by their callees' bodies, and does so.
package inline

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// site is a call that waits for its turn.
type site struct {
	call      *ir.Instr
	frequency float64 // for one run of the caller
	from      *site   // the call whose inlining made this one
	callee    *ir.Function
}

// cameFrom reports whether inlining f here would unfold a recursion once more.
func (s *site) cameFrom(f *ir.Function) bool {
	for s = s.from; s != nil; s = s.from {
		if s.callee == f {
			return true
		}
	}
	return false
}

// maxCallerSize stops the growth that mutually recursive functions, each cheap enough, can lead to.
const maxCallerSize = 200_000

// Options tune Run.
type Options struct {
	HeedsCold     bool // a callee that is marked cold gets a lower threshold
	OnlyMandatory bool // inline only what is marked alwaysinline
}

// Run inlines into the functions of one SCC. The calls that this brings in get their turn too.
func Run(scc []*ir.Function, cx *passes.Context, options Options) {
	var work []*site
	sizes := map[*ir.Function]int{}
	for _, f := range scc {
		sizes[f] = f.NumInstrs()
		for in := range f.Instrs() {
			if definedCallee(in) != nil {
				work = append(work, &site{call: in, frequency: frequencyOf(in, cx)})
			}
		}
	}
	var pieces []*ir.Block
	var unused []*ir.Function
	for i := 0; i < len(work); i++ {
		s := work[i]
		if s.call.IsErased() || definedCallee(s.call) == nil {
			continue
		}
		caller := s.call.Function()
		s.callee = s.call.CalledFunction()
		if s.cameFrom(s.callee) {
			cx.Missed(s.call, "%v is not inlined again: this call came from inlining it", s.callee)
			attrs := s.call.Attrs()
			attrs.Fn = attrs.Fn.Without(ir.AttrAlwaysInline).With(ir.Attr{Kind: ir.AttrNoInline})
			s.call.SetAttrs(attrs)
			continue
		}
		if !isMandatory(s.call) && (options.OnlyMandatory || sizes[caller] > maxCallerSize) || !decide(s, cx, options.HeedsCold) {
			continue
		}
		sizes[caller] += s.callee.NumInstrs()
		pieces = append(pieces, cut(s.call)...)
		for _, pair := range expand(s.call) {
			if definedCallee(pair.clone) != nil {
				work = append(work, &site{call: pair.clone, frequency: s.frequency * frequencyOf(pair.original, cx), from: s})
			}
		}
		tellInlined(cx.Narrator, caller, s.callee)
		if isUnused(s.callee) && libcall.FunctionName(s.callee) == "" {
			unused = discard(s.callee, unused, cx)
		}
	}
	rejoin(pieces)
	discardGroups(unused, cx)
}

func definedCallee(in *ir.Instr) *ir.Function {
	if callee := in.CalledFunction(); callee != nil && !callee.IsDeclaration() {
		return callee
	}
	return nil
}

func frequencyOf(in *ir.Instr, cx *passes.Context) float64 {
	if in.Block().IsEntry() {
		return 1
	}
	return profile.FrequencyAnalysis.Of(in.Function(), &cx.Cache).Of(in.Block())
}

func isMandatory(call *ir.Instr) bool {
	return call.HasFnAttr(ir.AttrAlwaysInline) && !call.Attrs().Fn.Has(ir.AttrNoInline)
}

// decide says whether to inline a call, and why.
func decide(s *site, cx *passes.Context, heedsCold bool) bool {
	call, callee := s.call, s.call.CalledFunction()
	tellCall(cx.Narrator, call)
	refusal := whyImpossible(call)
	if refusal == "" && isMandatory(call) {
		if refusal = whyNeverInlinable(callee); refusal == "" {
			cx.Did(call, "%v is inlined into %v: it is marked alwaysinline", callee, call.Function())
			tellOutright(cx.Narrator, call, "Yes", "it is marked alwaysinline")
			return true
		}
	}
	if refusal == "" {
		refusal = whyForbidden(call)
	}
	if refusal == "" {
		e := analysis.Scratch[estimation](&cx.Cache).estimate(call, callee, budgetFor(s, cx, heedsCold), true, cx.Narrator)
		if refusal = e.refusal; refusal == "" && e.pays() {
			cx.Did(call, "%v is inlined into %v: it costs %v, and the threshold is %v", callee, call.Function(), e.cost, e.threshold)
			return true
		} else if refusal == "" {
			cx.Missed(call, "%v is not inlined into %v: it costs at least %v, and the threshold is %v", callee, call.Function(), e.cost, e.threshold)
			return false
		}
	}
	cx.Missed(call, "%v is not inlined into %v: %v", callee, call.Function(), refusal)
	tellOutright(cx.Narrator, call, "No", refusal)
	return false
}

// RunAlways inlines all mandatory calls of a module.
func RunAlways(m *ir.Module, cx *passes.Context) {
	var unused []*ir.Function
	for _, f := range m.Functions() {
		if f.IsDeclaration() {
			continue
		}
		var calls []*ir.Instr
		for call := range f.Users() {
			if call.IsCall() && isMandatory(call) {
				calls = append(calls, call)
			}
		}
		for _, call := range calls {
			if !call.IsErased() && call.CalledFunction() == f && decide(&site{call: call}, cx, false) {
				expand(call)
			}
		}
		if f.HasAttr(ir.AttrAlwaysInline) && !f.HasAttr(ir.AttrPresplitCoroutine) && isUnused(f) {
			unused = discard(f, unused, cx)
		}
	}
	discardGroups(unused, cx)
}

func isUnused(f *ir.Function) bool {
	ir.RemoveDeadConstantUsers(f)
	return f.Linkage().IsDiscardable() && !f.HasUses()
}

// discard erases an unused function, or if the linker ties it to others, adds it to those that wait.
func discard(f *ir.Function, waiting []*ir.Function, cx *passes.Context) []*ir.Function {
	if f.Props().Comdat != nil && !f.Linkage().IsLocal() {
		return append(waiting, f) // only once, since no call of it is left to inline
	}
	erase(f, cx)
	return waiting
}

func erase(f *ir.Function, cx *passes.Context) {
	cx.Did(f, "%v is removed: no call of it is left", f)
	cx.DropAll(f)
	f.Erase()
}

// discardGroups erases the unused functions whose comdats hold nothing else.
func discardGroups(unused []*ir.Function, cx *passes.Context) {
	if len(unused) == 0 {
		return
	}
	m := unused[0].Module()
	inComdat := map[*ir.Comdat]int{}
	unused = slices.DeleteFunc(unused, (*ir.Function).HasUses)
	for _, f := range unused {
		inComdat[f.Props().Comdat]++
	}
	isNeeded := func(f *ir.Function) bool { return inComdat[f.Props().Comdat] < m.ComdatSize(f.Props().Comdat) }
	for _, f := range slices.DeleteFunc(unused, isNeeded) {
		erase(f, cx)
	}
}
