package idiom

// This file recognizes a loop that walks a string to its end.

import (
	"slices"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// measureString computes with strlen what such a loop ends with, and makes it leave at once.
func (p *pass) measureString() {
	s, l, body := p.s, p.loop, p.loop.Header()
	load := ir.AsOp(testedAgainstZero(body.Last(), body), ir.Load)
	if len(l.Blocks()) != 1 || load == nil || load.Block() != body || !load.IsSimple() || load.Type().Bits() != 8 || !load.Type().IsInt() ||
		load.Address().Type().AddrSpace() != 0 || slices.ContainsFunc(slices.Collect(body.Instrs()), (*ir.Instr).MayHaveSideEffects) {
		return
	}
	isCounter := func(e *scev.Expr) bool {
		return e.IsAffineIn(l) && p.expander.IsSafe(e.Start(), p.entry()) && p.expander.IsSafe(e.Step(), p.entry())
	}
	address := s.Of(load.Address())
	if !isCounter(address) || !address.Step().Is(1) {
		return
	}
	results := slices.Collect(l.Exits()[0].Phis())
	for _, phi := range results {
		if !scev.Describes(phi.Type()) || !isCounter(s.Of(phi.Operand(0))) {
			p.cx.Missed(load, "the search for a zero byte does not become a strlen: %v does not follow from the length", phi.Operand(0))
			return
		}
	}
	if hasFunclets(l.Function()) {
		return
	}
	strlen := libcall.Declare(l.Function(), "strlen")
	if strlen == nil {
		p.cx.Missed(load, "the search for a zero byte does not become a strlen: this function has no strlen of the library to call")
		return
	}
	p.cx.Did(load, "the loop reads bytes until %v is zero, so strlen says how often it runs", load)
	call := ir.NewCall(strlen, p.expander.Expand(address.Start(), p.entry()))
	call.SetLoc(load.Loc())
	length := s.Opaque(edit.Before(p.entry()).Add(call, "strlen"))
	for _, phi := range results {
		phi.ReplaceWith(p.expander.Expand(s.AtIteration(s.Of(phi.Operand(0)), length), p.entry()))
	}
	body.Last().SetOperand(0, load.Type().Context().Bool(body.Succ(0) != body))
}

// hasFunclets reports whether a function handles exceptions in funclets, where a call must name its pad.
func hasFunclets(f *ir.Function) bool {
	if f.Extra(ir.Personality) == nil {
		return false
	}
	for b := range f.Blocks() {
		if b.FirstNonPhi().Op() == ir.CatchPad || b.FirstNonPhi().Op() == ir.CleanupPad {
			return true
		}
	}
	return false
}
