// Package licm is loop-invariant code motion. It sinks to the exits what is only used after a loop,
// hoists to the preheader what is the same in each iteration, and promotes to registers the memory
// that the loop reads and writes at one address.
package licm

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

type mover struct {
	edit.CFG
	cx        *passes.Context
	loop      *analysis.Loop
	preheader *ir.Block
	speculate bool
	aa        *alias.Analysis // nil until needed

	accesses, writes []*ir.Instr // of memory, by the loop when they were first needed
	hasAccesses      bool
	lastConflict     *ir.Instr

	stops map[*ir.Block][]*ir.Instr // the instructions that control may not get past
	sure  map[*ir.Block]bool

	lastStores map[*ir.Block]*ir.Instr // that promotion has put in each exit
}

// Run moves code out of one loop. Inner loops have had their turn.
func Run(l *analysis.Loop, cx *passes.Context, speculate bool) {
	if l.Hint("llvm.licm.disable") != nil {
		return
	}
	m := mover{CFG: edit.InLoopForm(l.Info()), cx: cx, loop: l, preheader: l.Preheader(), speculate: speculate}
	cfgEpoch := l.Function().CFGEpoch()
	hasDedicatedExits := l.HasDedicatedExits()
	if hasDedicatedExits {
		m.sinkAll()
	}
	if m.preheader != nil {
		m.hoistAll()
	}
	if m.preheader != nil && hasDedicatedExits && m.promoteAll() {
		edit.FormLCSSA(l, nil)
	}
	if l.Function().CFGEpoch() != cfgEpoch {
		cx.KeepLoops(m.Loops)
	}
}

func (m *mover) hoistAll() {
	for _, b := range m.loop.OwnBlocks() {
		for in := range b.Instrs() {
			if !m.hasInvariantOperands(in) || !m.tryHoist(in) {
				m.regroup(in)
			}
		}
	}
}

func (m *mover) hasInvariantOperands(in *ir.Instr) bool {
	for _, operand := range in.Operands() {
		if !m.loop.IsInvariant(operand) {
			return false
		}
	}
	return true
}

func (m *mover) tryHoist(in *ir.Instr) bool {
	if !isMovable(in) || (!in.WillReturn() && !m.nothingIsSeenBefore(in)) {
		return false
	}
	var subject any = in
	if in.Type().IsVoid() {
		subject = "the " + in.Op().String()
	}
	if other := m.conflictIn(in); other != nil {
		m.explainConflict(in, subject, other)
		return false
	}
	isSure := m.isSureToRun(in)
	switch isHarmless := m.isHarmlessInPreheader(in); {
	case isSure || isHarmless && m.speculate:
	case isHarmless:
		m.cx.Missed(in, "%v stays in the loop: it is not sure to execute, and speculation is off", subject)
		return false
	default:
		m.cx.Missed(in, "%v stays in the loop: the %v may trap and is not sure to execute", subject, in.Op())
		return false
	}
	m.cx.Did(in, "hoisted %v to %v: its operands do not change in the loop", subject, m.preheader)
	if !isSure {
		in.DropUBPromises()
	}
	m.hoist(in)
	return true
}

// nothingIsSeenBefore reports whether the loop gets to an instruction before it does anything that would show even if
// that never returned.
func (m *mover) nothingIsSeenBefore(in *ir.Instr) bool {
	for earlier := in.Prev(); earlier != nil; earlier = earlier.Prev() {
		if earlier.MayHaveSideEffects() && !(earlier.Op() == ir.Store && earlier.IsSimple()) {
			return false
		}
	}
	return in.Block() == m.loop.Header()
}

func (m *mover) hoist(in *ir.Instr) {
	in.MoveBefore(m.preheader.Last())
	edit.DropLoc(in)
}

func (m *mover) isHarmlessInPreheader(in *ir.Instr) bool {
	return facts.Query{Dom: m.Tree}.At(m.preheader.Last()).SafeToSpeculate(in)
}

func (m *mover) explainConflict(in *ir.Instr, subject any, other *ir.Instr) {
	switch {
	case other.IsCall():
		m.cx.Missed(in, "%v stays in the loop: the call of %v may use the same memory", subject, other.Callee())
	case other.Address() != nil:
		m.cx.Missed(in, "%v stays in the loop: the %v at %v may use the same memory", subject, other.Op(), other.Address())
	default:
		m.cx.Missed(in, "%v stays in the loop: a %v orders memory", subject, other.Op())
	}
}

// isMovable reports whether an instruction could run at another place or less often, memory and
// calls that never return aside.
func isMovable(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.Load, ir.Store:
		return in.IsUnordered()
	case ir.Call:
		// A coroutine may resume on another thread, where even the address of errno differs.
		return !in.MayThrow() && !in.HasFnAttr(ir.AttrConvergent) && !in.Type().IsToken() &&
			!in.Function().HasAttr(ir.AttrPresplitCoroutine) && !in.IsLifetimeMarker() && !in.IsVolatile() &&
			(!in.MayWriteMemory() || isAssume(in) || !in.MayReadMemory() && in.Memory().OnlyTouches(ir.ArgMemory)) &&
			!slices.ContainsFunc(in.Bundles(), func(b ir.Bundle) bool { return b.Tag == "funclet" })
	case ir.Phi, ir.Alloca, ir.Fence, ir.CmpXchg, ir.AtomicRMW, ir.VAArg:
		return false
	default:
		return !op.IsTerminator() && !op.IsEHPad()
	}
}
