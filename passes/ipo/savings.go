// What a specialization would save, estimated by folding the function once in reverse postorder.

package ipo

import (
	"cmp"
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/simplify"
)

type savings struct {
	size     int // of what folds or cannot run
	latency  int // of what folds, times how often it runs in one call
	inlining int // how far below the inliner's threshold the calls are that become direct
}

type estimate struct {
	known map[ir.Value]ir.Constant
	taken ir.BlockMap[*ir.Block] // the only successor of a block whose branch is decided
	dead  ir.BlockSet
}

func savingsOf(spec *specialization, cx *passes.Context) (saved savings) {
	f := spec.function
	e := estimate{known: map[ir.Value]ir.Constant{}}
	for i, c := range spec.constants {
		e.known[f.Args()[i]] = c
	}
	prices, frequency, tree := cost.For(f), profile.FrequencyAnalysis.Of(f, &cx.Cache), cx.DomTree(f)
	for _, b := range f.ReversePostOrder() {
		entersFrom := func(pred *ir.Block) bool { return !tree.Dominates(b, pred) && e.mayGo(pred, b) }
		if !b.IsEntry() && !slices.ContainsFunc(slices.Collect(b.Preds()), entersFrom) {
			e.dead.Add(b)
		}
		runs := int(min(frequency.Of(b)/frequency.Of(f.Entry()), math.MaxUint16))
		for in := range b.Instrs() {
			switch {
			case e.dead.Has(b):
				saved.size += prices.Size(in)
			case e.folds(in):
				saved.size += prices.Size(in)
				saved.latency += runs * prices.By(cost.Latency).Of(in)
			case in.IsCall():
				saved.inlining += inliningBonus(in, e.known[in.Callee()])
			}
		}
	}
	return saved
}

func (e *estimate) mayGo(from, to *ir.Block) bool {
	return !e.dead.Has(from) && cmp.Or(e.taken.Get(from), to) == to
}

func (e *estimate) constant(v ir.Value) ir.Constant {
	if c, ok := v.(ir.Constant); ok {
		return c
	}
	return e.known[v]
}

// folds finds the value of an instruction, or the way that a branch goes, and reports whether there is one.
func (e *estimate) folds(in *ir.Instr) bool {
	switch {
	case in.Op() == ir.Phi:
		e.known[in] = e.onlyIncoming(in)
	case in.IsCondBr() || in.Op() == ir.Switch:
		return e.decides(in)
	case !in.IsTerminator() && !in.Type().IsVoid():
		operands := in.OperandValues()
		learned := false
		for i, v := range operands {
			if c := e.known[v]; c != nil {
				operands[i], learned = c, true
			}
		}
		if learned {
			e.known[in] = e.constant(simplify.WithOperands(in, operands, facts.Query{}))
		}
	}
	return e.known[in] != nil
}

func (e *estimate) onlyIncoming(phi *ir.Instr) (only ir.Constant) {
	for v, pred := range phi.Incoming() {
		if v == ir.Value(phi) || !e.mayGo(pred, phi.Block()) {
			continue
		}
		c := e.constant(v)
		if c == nil || (only != nil && c != only) {
			return nil
		}
		only = c
	}
	return only
}

func (e *estimate) decides(branch *ir.Instr) bool {
	value := e.known[branch.Operand(0)]
	if _, isNumber := ir.AsInt(value); !isNumber {
		return false
	}
	target := branch.Succ(0)
	if branch.Op() == ir.Switch {
		if i := branch.FindCase(ir.AsConst(value)); i >= 0 {
			_, target = branch.Case(i)
		}
	} else if ir.IsZero(value) {
		target = branch.Succ(1)
	}
	e.taken.Set(branch.Block(), target)
	return true
}

// inliningBonus roughly follows the inliner's prices, for a call whose callee would become known.
func inliningBonus(call *ir.Instr, pointer ir.Constant) int {
	const threshold, perInstruction, perCall = 325, 5, 30
	callee, ok := pointer.(*ir.Function)
	if !ok || callee.IsDeclaration() || callee.IsInterposable() || callee.HasAttr(ir.AttrNoInline) || callee.ValueType() != call.Spec().Type {
		return 0
	}
	bonus, prices := threshold+perCall+perInstruction*call.NumArgs(), cost.For(callee)
	if callee.NumBlocks() == 1 {
		bonus += threshold / 2
	}
	for in := range callee.Instrs() {
		if !prices.IsFree(in) {
			bonus -= perInstruction
		}
	}
	return max(bonus, 0)
}
