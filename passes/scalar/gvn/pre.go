package gvn

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// This file removes the partial redundancy of instructions that do not touch memory. It handles the
// case that adds no code: all predecessors but at most one already have the value.

func (p *pass) removePartialRedundancies() {
	p.orderBlocks()
	for _, b := range p.f.PreOrder() {
		if b.IsEntry() || b.IsEHPad() || b.SinglePred() != nil {
			continue
		}
		for _, in := range p.instrsOf(b) {
			p.mergeFromPreds(in)
		}
	}
	for _, e := range slices.Backward(p.toSplit) {
		p.split(e)
	}
	p.toSplit = nil
}

func isWorthMerging(in *ir.Instr) bool {
	switch in.Op() {
	case ir.Alloca, ir.Phi:
		return false
	case ir.ICmp, ir.FCmp, ir.GetElementPtr:
		return false // a code generator folds these into the branch or the access that uses them
	case ir.Call:
		if callee := ir.AsConst(in.Callee()); callee != nil && callee.Kind() == ir.AsmConst {
			return false
		}
	}
	return !in.IsTerminator() && !in.Type().IsVoid() && !in.Type().IsTokenLike() && !in.MayReadMemory() && !in.MayHaveSideEffects()
}

// mergeFromPreds replaces an instruction with a phi of its values in the predecessors, if it can.
func (p *pass) mergeFromPreds(in *ir.Instr) {
	if !isWorthMerging(in) {
		return
	}
	b := in.Block()
	values := make([]ir.Value, 0, 4)
	var lacking *ir.Block
	for pred := range b.Preds() {
		if at := p.position.Get(pred); at == 0 || at >= p.position.Get(b) {
			return // around a loop, one number stands for the values of two iterations
		}
		v := p.leaderOnEdge(in, edge{pred, b})
		if v == ir.Value(in) || (v == nil && lacking != nil) {
			return
		}
		if values = append(values, v); v == nil {
			lacking = pred
		}
	}
	if len(values) < 2 {
		return
	}
	if lacking != nil {
		copied := p.copyOntoEdge(in, edge{lacking, b})
		if copied == nil {
			return
		}
		values[slices.Index(values, nil)] = copied
		p.cx.Did(in, "%v was computed twice on some paths: it is now computed in %v too, and merged by a phi", in, lacking)
	} else {
		p.cx.Did(in, "replaced %v with a phi: each predecessor has its value", in)
	}
	phi := p.replaceWithPhi(in, values)
	p.tellMerged(in, phi, lacking)
}

func (p *pass) replaceWithPhi(in *ir.Instr, values []ir.Value) *ir.Instr {
	b, n := in.Block(), p.numberOf(in)
	phi := ir.NewPhi(in.Type(), len(values)).Named(in.Name() + ".pre-phi")
	for i, pred := range slices.Collect(b.Preds()) {
		p.weakenOnEdge(values[i], in, edge{pred, b})
		phi.AddIncoming(values[i], pred)
	}
	phi.SetLoc(in.Loc())
	b.Prepend(phi)
	p.merges.Add(phi)
	p.table.instrs.Set(phi, n)
	p.table.classes[n].phi = phi
	p.table.addLeader(n, phi, b)
	in.ReplaceWith(phi)
	return phi
}

// weakenOnEdge is weaken for an instruction's leader on an edge, and for those of its operands.
func (p *pass) weakenOnEdge(leader ir.Value, in *ir.Instr, e edge) {
	p.weaken(leader, in)
	seen := map[*ir.Instr]bool{}
	for work := []*ir.Instr{in}; len(work) > 0; work = work[1:] {
		for _, v := range work[0].Operands() {
			operand := ir.AsInstr(v)
			if operand != nil && operand.Block() == e.to && operand.Op() != ir.Phi && !seen[operand] {
				p.weaken(p.leaderOnEdge(operand, e), operand)
				seen[operand], work = true, append(work, operand)
			}
		}
	}
}

// copyOntoEdge computes an instruction at the end of a predecessor, or returns nil. If the edge is
// critical, it is split for the next round.
func (p *pass) copyOntoEdge(in *ir.Instr, e edge) *ir.Instr {
	if !p.q.SafeToSpeculate(in) && p.mayLeaveBefore(in) {
		p.cx.Missed(in, "%v is partly redundant, but it may trap and an earlier call may not return", in)
		return nil
	}
	if e.isCritical() {
		p.toSplit = append(p.toSplit, e)
		return nil
	}
	operands := in.OperandValues()
	for i, v := range operands {
		if ir.AsInstr(v) == nil {
			continue
		}
		if operands[i] = p.leaderOnEdge(v, e); operands[i] == nil || operands[i] == ir.Value(e.from.Last()) {
			return nil
		}
	}
	if e.from.Last().Op().IsEHPad() {
		return nil
	}
	copied := in.Clone().Named(in.Name() + ".pre")
	for i, v := range operands {
		copied.SetOperand(i, v)
	}
	copied.InsertBefore(e.from.Last())
	p.table.addLeader(p.numberOf(copied), copied, e.from)
	return copied
}
