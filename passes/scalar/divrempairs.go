// Pairing of divisions and remainders. Where one machine instruction gives both, they are brought into one
// block, for the code generator to find. Elsewhere the remainder comes from the quotient: x - (x / y) * y.

package scalar

import (
	"cmp"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// division is what a quotient and its remainder have in common.
type division struct {
	op   ir.Opcode // SDiv or UDiv
	x, y ir.Value
}

var remainderOp = map[ir.Opcode]ir.Opcode{ir.SDiv: ir.SRem, ir.UDiv: ir.URem}

// PairDivisions makes a division and a remainder of the same operands cost one division.
func PairDivisions(f *ir.Function, cx *passes.Context) {
	quotients, remainders := map[division]*ir.Instr{}, map[division]*ir.Instr{}
	var order []division
	for in := range f.Instrs() {
		if in.Op() == ir.SDiv || in.Op() == ir.UDiv {
			quotients[division{in.Op(), in.Operand(0), in.Operand(1)}] = in
		} else if d, ok := asRemainder(in); ok {
			if remainders[d] == nil {
				order = append(order, d)
			}
			remainders[d] = in
		}
	}
	for _, d := range order {
		div, rem := quotients[d], remainders[d]
		if div == nil {
			continue
		}
		if tree := cx.DomTree(f); tree.Reachable(div.Block()) && tree.Reachable(rem.Block()) {
			pairDivision(div, rem, tree, cx)
		}
	}
}

// asRemainder also knows a remainder that is written out.
func asRemainder(in *ir.Instr) (division, bool) {
	switch in.Op() {
	case ir.SRem:
		return division{ir.SDiv, in.Operand(0), in.Operand(1)}, true
	case ir.URem:
		return division{ir.UDiv, in.Operand(0), in.Operand(1)}, true
	case ir.Sub:
		product := ir.AsOp(in.Operand(1), ir.Mul)
		for i := 0; product != nil && i < 2; i++ {
			div := cmp.Or(ir.AsOp(product.Operand(i), ir.SDiv), ir.AsOp(product.Operand(i), ir.UDiv))
			if div != nil && div.Operand(0) == in.Operand(0) && div.Operand(1) == product.Operand(1-i) {
				return division{div.Op(), div.Operand(0), div.Operand(1)}, true
			}
		}
	}
	return division{}, false
}

func pairDivision(div, rem *ir.Instr, tree *dom.Tree, cx *passes.Context) {
	t := div.Type()
	isOneInstruction := t.IsInt() && div.Function().Module().Target().DividesWithRemainder(t.Bits())
	if rem.Op() == ir.Sub {
		if !isOneInstruction {
			return
		}
		cx.Did(rem, "%v is the remainder of %v, which the target's division gives for free", rem, div)
		whole := ir.NewBinary(remainderOp[div.Op()], div.Operand(0), div.Operand(1))
		edit.Before(rem).Add(whole, rem.Name()+".recomposed")
		rem.ReplaceWith(whole)
		rem = whole
	}
	if isOneInstruction && div.Block() == rem.Block() {
		return
	}
	if !tree.AvailableAt(div, rem) && !tree.AvailableAt(rem, div) {
		fork := forkAbove(div, rem, isOneInstruction)
		if fork == nil || !tree.AvailableAt(div.Operand(0), fork) || !tree.AvailableAt(div.Operand(1), fork) {
			cx.Missed(rem, "%v and %v stay apart: neither is sure to run before the other", div, rem)
			return
		}
		div.MoveBefore(fork)
		edit.DropLoc(div)
	}
	first, second := div, rem
	if !tree.AvailableAt(div, rem) {
		first, second = rem, div
	}
	if isOneInstruction {
		cx.Did(second, "moved %v next to %v: one machine instruction gives both", second, first)
		second.MoveAfter(first)
		edit.DropLoc(second)
		return
	}
	cx.Did(rem, "%v now comes from the quotient %v, which saves a division", rem, div)
	if first == rem {
		div.MoveBefore(rem)
	}
	deriveRemainder(div, rem, facts.For(div.Function(), &cx.Cache))
}

// forkAbove finds a terminator after which one of the two is sure to run, so that dividing there adds no trap.
// The remainder's block leads to the quotient's; or, if the pair costs no more than one, it may be its sibling.
func forkAbove(div, rem *ir.Instr, isOneInstruction bool) *ir.Instr {
	divBlock, remBlock := div.Block(), rem.Block()
	fork := remBlock.UniquePred()
	if fork == nil || fork.IsEHPad() || fork.Last().IsCall() || !runsWithItsBlock(div) || !runsWithItsBlock(rem) {
		return nil
	}
	if remBlock.SingleSucc() != divBlock && !(isOneInstruction && divBlock.UniquePred() == fork) {
		return nil
	}
	for succ := range fork.Succs() {
		if succ != divBlock && succ != remBlock {
			return nil
		}
	}
	for pred := range divBlock.Preds() {
		if pred != fork && pred != remBlock {
			return nil
		}
	}
	return fork.Last()
}

func runsWithItsBlock(in *ir.Instr) bool {
	for before := in.Prev(); before != nil; before = before.Prev() {
		if !before.AlwaysContinues() {
			return false
		}
	}
	return true
}

func deriveRemainder(div, rem *ir.Instr, q facts.Query) {
	div.DropPoisonPromises() // an exact quotient is poison just where the remainder is of interest
	for i, v := range div.Operands() {
		// Each operand gets a second use, which must see the same value.
		if !q.At(div).NotUndef(v) {
			div.SetOperand(i, edit.Before(div).Add(ir.NewUnary(ir.Freeze, v), v.Name()+".frozen"))
		}
	}
	b := edit.Before(rem)
	product := b.Add(ir.NewBinary(ir.Mul, div, div.Operand(1)), "")
	rem.ReplaceWith(b.Add(ir.NewBinary(ir.Sub, div.Operand(0), product), rem.Name()+".decomposed"))
}
