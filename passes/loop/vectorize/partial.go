package vectorize

// A sum of narrow values that are widened first, or of their products, need not keep a wide lane for each. Some
// targets add several neighbours into one lane as they widen them, so the sum takes no more room than its terms.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// partialSum is how a reduction can be done so.
type partialSum struct {
	term  *node
	scale int // so many terms go into a lane
}

func (c *candidate) findPartialSum(r *reduction) (none partialSum) {
	add := r.folds[0]
	if !c.model.HasDotProducts() || add.Op() != ir.Add || !r.isOneFold() {
		return none
	}
	term := c.nodeOf(add.Operand(0))
	if term == r.phi {
		term = c.nodeOf(add.Operand(1))
	}
	if term == nil || !term.HasOneUse() {
		return none
	}
	widened := term.Instr
	if term.Op() == ir.Mul {
		widened = ir.AsInstr(term.Operand(0))
	}
	if widened == nil || (widened.Op() != ir.ZExt && widened.Op() != ir.SExt) {
		return none
	}
	narrow, wide := widened.Operand(0).Type().Bits(), add.Type().Bits()
	if !slices.Contains([]int{8, 16, 32}, narrow) || wide > 64 || wide != floorPowerOf2(wide) {
		return none
	} else if term.Op() == ir.Mul && !isWidenedLike(term.Operand(1), widened) {
		return none
	}
	return partialSum{term, wide / narrow}
}

// isWidenedLike reports whether a value comes from the same extension as another, or is a constant that could.
func isWidenedLike(v ir.Value, extension *ir.Instr) bool {
	narrow := extension.Operand(0).Type()
	if n, ok := ir.AsInt(v); ok {
		return n.ActiveBits() < narrow.Bits()
	}
	other := ir.AsOp(v, extension.Op())
	return other != nil && other.Operand(0).Type() == narrow
}

// isPartial reports whether a reduction is a partial sum at some width. Its terms must fill half a register.
func (c *candidate) isPartial(r *reduction, width int) bool {
	return r != nil && r.scale > 0 && !c.foldsTail && width >= 2*r.scale && width/r.scale*r.phi.Type().Bits() >= c.model.MinVectorBits
}

// isPartOfSum reports whether an instruction is a term of a partial sum, or widens a factor of one, and so is free.
func (c *candidate) isPartOfSum(n *node, width int) bool {
	return c.hasReduction(func(r *reduction) bool {
		return c.isPartial(r, width) && (n == r.term || (r.term.Op() == ir.Mul && slices.Contains(r.term.OperandValues(), ir.Value(n.Instr))))
	})
}

func (c *candidate) partialSumCost(r *reduction, width int) int {
	const byDotProduct, byPairs = 1, 3
	registers := c.model.Parts(lanesOf(r.phi.Type(), width/r.scale))
	if r.scale == 4 {
		return registers * byDotProduct
	}
	return registers * byPairs
}

// goesWithSum reports whether an instruction is written right in front of the partial sum that it is part of.
func (w *writer) goesWithSum(n *node) bool {
	return n.role == widens && !n.isScalar && n.HasOneUse() && w.isPartOfSum(n, w.width)
}

func (w *writer) writePartialSum(n *node) {
	r := n.reduction
	w.writeParts(n, func(part int) ir.Value {
		for _, v := range append(r.term.OperandValues(), r.term.Instr) {
			if piece := w.nodeOf(v); piece != nil && w.goesWithSum(piece) {
				w.addPart(piece, w.widen(piece, part))
			}
		}
		sum, term := w.vectors(r.phi.Instr)[part], w.vectors(r.term.Instr)[part]
		return w.here.Intrinsic(intrinsic.VectorPartialReduceAdd, []*ir.Type{sum.Type(), term.Type()}, []ir.Value{sum, term}, "partial.reduce")
	})
}
