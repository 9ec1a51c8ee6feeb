package interchange

// A value that runs through every iteration of both loops comes out the same in any order only if each iteration just
// folds something into it, by one operation that is associative and commutative, and nothing looks at it on the way.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/induction"
)

type reduction struct {
	outer, inner *ir.Instr   // its phis in the two headers
	partial      []*ir.Instr // all that holds it in the inner loop
}

// asReduction takes a phi of the outer header, and the value of the inner loop that it gets next.
func (p *pair) asReduction(phi, result *ir.Instr) (reduction, *induction.Refusal) {
	r := reduction{outer: phi}
	refusal := induction.Refuse("%v runs through all iterations, and is not a sum or the like that nothing else reads", phi)
	for user := range phi.Users() {
		switch isPhi := user.Op() == ir.Phi; {
		case isPhi && user.Block() == p.inner.Header() && r.inner == nil:
			r.inner = user
		case !isPhi || p.inner.Contains(user.Block()):
			return r, refusal
		}
	}
	isLostIfSkipped := func(g guard) bool {
		next := g.skip.resolve(phi.IncomingFrom(p.outer.Latch()))
		return next != phi && !ir.IsPoison(next) // instcombine puts poison on an edge that is never taken
	}
	if r.inner == nil || r.inner.IncomingFrom(p.inner.Latch()) != result || slices.ContainsFunc(p.guards, isLostIfSkipped) {
		return r, refusal
	}

	var holds ir.InstrSet
	holds.Add(r.inner)
	r.partial = []*ir.Instr{r.inner}
	for i := 0; i < len(r.partial); i++ {
		for user := range r.partial[i].Users() {
			if !p.inner.Contains(user.Block()) && r.partial[i] != result {
				return r, refusal
			} else if p.inner.Contains(user.Block()) && holds.Add(user) {
				r.partial = append(r.partial, user)
			}
		}
	}
	var shared operation
	for _, in := range r.partial[1:] {
		op, isLink := linkOf(in, &holds)
		if !isLink || (op != operation{} && shared != operation{} && op != shared) {
			return r, refusal
		} else if op == (operation{}) {
			continue
		}
		if shared = op; (op.opcode == ir.FAdd || op.opcode == ir.FMul) && !in.Has(ir.Reassoc) {
			return r, induction.Refuse("%v would round otherwise in another order, which only the reassoc flag allows", in)
		}
	}
	if !holds.Has(result) {
		return r, refusal
	}
	return r, nil
}

// operation is how a reduction folds. It is zero for an instruction that only picks one partial result.
type operation struct {
	opcode    ir.Opcode
	intrinsic intrinsic.ID
}

// linkOf reports whether an instruction hands a partial result on, and what it folds into that.
func linkOf(in *ir.Instr, partial *ir.InstrSet) (op operation, isLink bool) {
	var held []int
	for i, operand := range in.Operands() {
		if from := ir.AsInstr(operand); from != nil && partial.Has(from) {
			held = append(held, i)
		}
	}
	switch in.Op() {
	case ir.Phi:
		return op, len(held) == in.NumOperands()
	case ir.Select:
		return op, slices.Equal(held, []int{1, 2})
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FMul:
		return operation{opcode: in.Op()}, len(held) == 1
	case ir.Sub:
		return operation{opcode: ir.Add}, slices.Equal(held, []int{0})
	case ir.FSub:
		return operation{opcode: ir.FAdd}, slices.Equal(held, []int{0})
	}
	if in.Intrinsic() == intrinsic.FMulAdd {
		return operation{opcode: ir.FAdd}, slices.Equal(held, []int{2})
	}
	_, isMinMax := facts.MinMaxPredicate(in.Intrinsic())
	return operation{intrinsic: in.Intrinsic()}, isMinMax && len(held) == 1
}
