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
	if len(l.Blocks()) != 1 || load == nil || load.Block() != body || !load.IsSimple() || !load.Type().IsInt() ||
		load.Address().Type().AddrSpace() != 0 || slices.ContainsFunc(slices.Collect(body.Instrs()), (*ir.Instr).MayHaveSideEffects) {
		return
	}
	isCounter := func(e *scev.Expr) bool {
		return e.IsAffineIn(l) && p.expander.IsSafe(e.Start(), p.entry()) && p.expander.IsSafe(e.Step(), p.entry())
	}
	address := s.Of(load.Address())
	name := lengthFunction(l.Function().Module(), load.Type().Bits())
	if name == "" || !isCounter(address) || !address.Step().Is(int64(load.Type().StoreSize())) {
		return
	}
	results := slices.Collect(l.Exits()[0].Phis())
	for _, phi := range results {
		if !scev.Describes(phi.Type()) || !isCounter(s.Of(phi.Operand(0))) {
			p.cx.Missed(load, "the search for a zero does not become a %v: %v does not follow from the length", name, phi.Operand(0))
			return
		}
	}
	if hasFunclets(l.Function()) {
		return
	}
	strlen := libcall.Declare(l.Function(), name)
	if strlen == nil {
		p.cx.Missed(load, "the search for a zero does not become a %v: this function has none of the library's to call", name)
		return
	}
	p.cx.Did(load, "the loop reads on until %v is zero, so %v says how often it runs", load, name)
	call := ir.NewCall(strlen, p.expander.Expand(address.Start(), p.entry()))
	call.SetLoc(load.Loc())
	length := s.Opaque(edit.Before(p.entry()).Add(call, name))
	for _, phi := range results {
		phi.ReplaceWith(p.expander.Expand(s.AtIteration(s.Of(phi.Operand(0)), length), p.entry()))
	}
	body.Last().SetOperand(0, load.Type().Context().Bool(body.Succ(0) != body))
}

// lengthFunction names the library's function for strings of characters of a width, or is "".
func lengthFunction(m *ir.Module, width int) string {
	if width == 8 {
		return "strlen"
	}
	if bytes, ok := ir.MDAsInt(m.Flag("wchar_size")); ok && bytes.Limit(8)*8 == width {
		return "wcslen"
	}
	return ""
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
