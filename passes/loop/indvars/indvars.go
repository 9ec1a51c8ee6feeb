// Package indvars simplifies a loop's induction variables, the counters that scalar evolution can
// describe, and what depends on them. It changes no edge: an exit that it decides keeps its branch, on
// a constant.
package indvars

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/induction"
)

type pass struct {
	*induction.Editor
	cx    *passes.Context
	loops *analysis.LoopInfo
	tree  *dom.Tree

	widenedFrom map[*ir.Instr]*ir.Instr
}

// Run simplifies one loop.
func Run(l *analysis.Loop, cx *passes.Context) {
	if !l.IsSimplified() || l.Header().FirstInsertionPoint() == nil {
		return
	}
	p := &pass{induction.NewEditor(l, scev.For(l, &cx.Cache), cx), cx, l.Info(), l.Info().DomTree(), map[*ir.Instr]*ir.Instr{}}
	for _, br := range p.exitBranches() {
		p.convertFloatCounter(br)
	}
	p.simplifyCounters()
	p.rewriteExitValues()
	p.mergeCounters()
	for _, step := range []func() bool{p.narrowExitTests, p.foldExits, p.predicateExits} {
		if step() {
			p.Rethink()
		}
	}
	p.replaceExitTests()
	p.Sweep()
	p.sinkUnusedInvariants()
	p.rewriteFirstIterationExits()
	for _, phi := range p.phis() {
		if !phi.IsErased() {
			edit.EraseDeadCycle(phi)
		}
	}
}

func (p *pass) phis() []*ir.Instr { return slices.Collect(p.Loop.Header().Phis()) }

// increment is what a header phi becomes in the next iteration, if that is an instruction.
func (p *pass) increment(phi *ir.Instr) *ir.Instr {
	return ir.AsInstr(phi.IncomingFrom(p.Loop.Latch()))
}

func (p *pass) start(phi *ir.Instr) ir.Value { return phi.IncomingFrom(p.Loop.Preheader()) }

// simplifyCounters widens only once all users are simplified, since that proves the flags that it needs.
func (p *pass) simplifyCounters() {
	for phis := p.phis(); len(phis) > 0; {
		var wanted []*widening
		for _, phi := range slices.Backward(phis) {
			if w := p.planWidening(phi, p.SimplifyUsersOf(phi)); w != nil {
				wanted = append(wanted, w)
			}
		}
		phis = nil
		for _, w := range slices.Backward(wanted) {
			if w.run() {
				phis = append(phis, w.widePhi)
			}
		}
	}
}

// sinkUnusedInvariants moves past the loop what its preheader computes only for later.
func (p *pass) sinkUnusedInvariants() {
	l, exits := p.Loop, p.Loop.Exits()
	if len(exits) != 1 || exits[0].NumPreds() != 1 || exits[0].FirstInsertionPoint() == nil {
		return
	}
	preheader := l.Preheader()
	for in := range preheader.Backward() {
		stays := in.IsTerminator() || in.Op() == ir.Phi || in.Op() == ir.Alloca || in.Op().IsEHPad() || in.Type().IsToken() ||
			in.MayHaveSideEffects() || in.MayReadMemory() || in.IsCall() && in.HasFnAttr(ir.AttrConvergent) ||
			in.IsCall() && in.Function().HasAttr(ir.AttrPresplitCoroutine) // it may be on another thread by then
		for u := in.FirstUse(); u != nil && !stays; u = u.Next() {
			stays = u.Block() == preheader || l.Contains(u.Block())
		}
		if !stays {
			p.cx.Did(in, "%v is needed only after the loop, so it moves there", in)
			in.Remove()
			exits[0].InsertAtTop(in)
		}
	}
}
