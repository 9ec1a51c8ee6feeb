// Package planted holds passes that are wrong on purpose, for the tests of what finds and reduces wrong passes.
package planted

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// Rows are the function passes "drop-store", "keep-nsw" and "hoist-division", for [pipeline.Table.With].
func Rows() []pipeline.Row {
	row := func(name, summary string, pass passes.FunctionPass) pipeline.Row {
		return pipeline.Row{Name: name, Level: pipeline.FunctionLevel, Summary: summary, New: pipeline.OnFunction(pass)}
	}
	return []pipeline.Row{
		row("drop-store", "Wrongly deletes the last store that is not straight to a stack slot.", dropStore),
		row("keep-nsw", "Turns (x + y) + z into x + (y + z), and wrongly keeps nsw.", keepNSW),
		row("hoist-division", "Moves a division above the branch before it, which may be its guard.", hoistDivision),
	}
}

func dropStore(f *ir.Function, _ *passes.Context) {
	var last *ir.Instr
	for in := range f.Instrs() {
		if in.Op() == ir.Store && ir.AsOp(in.Address(), ir.Alloca) == nil {
			last = in
		}
	}
	if last != nil {
		last.Erase()
	}
}

func keepNSW(f *ir.Function, _ *passes.Context) {
	for outer := range f.Instrs() {
		if outer.Op() != ir.Add || !outer.Has(ir.NSW) {
			continue
		}
		if inner := ir.AsOp(outer.Operand(0), ir.Add); inner != nil && inner != outer {
			rest := ir.NewBinary(ir.Add, inner.Operand(1), outer.Operand(1)).AddFlags(ir.NSW)
			rest.InsertBefore(outer)
			outer.SetOperand(0, inner.Operand(0))
			outer.SetOperand(1, rest)
		}
	}
}

func hoistDivision(f *ir.Function, _ *passes.Context) {
	tree := dom.New(f)
	for _, b := range f.ReversePostOrder() {
		guard := b.SinglePred()
		if guard == nil || !guard.Terminator().IsCondBr() {
			continue
		}
		isReady := func(v ir.Value) bool { return ir.AsInstr(v) == nil || tree.Dominates(ir.AsInstr(v).Block(), guard) }
		for in := range b.Instrs() {
			if in.Op().IsIntDivRem() && isReady(in.Operand(0)) && isReady(in.Operand(1)) {
				in.MoveBefore(guard.Terminator())
			}
		}
	}
}
