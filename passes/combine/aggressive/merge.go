package aggressive

// This file replaces a run of narrow loads or stores by one wide one, in the place of the last.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// mergeLoads handles p[0] | p[1] << 8 | ..., among whatever else is or-ed in.
func (c *combiner) mergeLoads(root *ir.Instr) {
	terms, pieces, termOf := orTerms(root), []piece(nil), map[*ir.Instr]ir.Value{}
	for _, term := range terms {
		if p, ok := loadedPiece(term); ok {
			pieces, termOf[p.access] = append(pieces, p), term
		}
	}
	b, merged := edit.Before(root), false
	for _, r := range c.runs(pieces) {
		if liesInOneOperand(root, r, termOf) {
			continue
		}
		_, last := r.ends()
		if in := r.obstacle(c.aa.MayWrite); in != nil {
			c.cx.Missed(in, "the loads that make up %v stay apart: memory may change between them", root)
			continue
		}
		wide := edit.Before(last).Add(ir.NewLoad(r.wholeType(), r[0].access.Address(), r[0].access.Align()), "")
		c.cx.Did(root, "%v is put together from %d neighbouring loads, which become the one load %v", root, len(r), wide)
		term := b.Cast(ir.ZExt, wide, root.Type(), "")
		if r.shift() != 0 {
			term = b.Binary(ir.Shl, 0, term, ir.ConstInt(root.Type(), r.shift()), "")
		}
		for _, p := range r {
			terms = slices.DeleteFunc(terms, func(v ir.Value) bool { return v == termOf[p.access] })
		}
		terms, merged = append(terms, term), true
	}
	if !merged {
		return
	}
	whole := terms[0]
	for _, term := range terms[1:] {
		whole = b.Binary(ir.Or, 0, whole, term, "")
	}
	ir.ReplaceAllUses(root, whole)
	edit.EraseIfDead(root)
}

// termsOf lists up to so many operands of a tree of one operation, of which it may open only some inner nodes.
func termsOf(root *ir.Instr, limit int, mayOpen func(*ir.Instr) bool) []ir.Value {
	terms := root.OperandValues()
	for i := 0; i < len(terms) && len(terms) < limit; {
		if inner := ir.AsOp(terms[i], root.Op()); inner != nil && mayOpen(inner) {
			terms[i] = inner.Operand(0)
			terms = append(terms, inner.Operand(1))
		} else {
			i++
		}
	}
	return terms
}

func orTerms(root *ir.Instr) []ir.Value { return termsOf(root, maxPieces, (*ir.Instr).HasOneUse) }

// liesInOneOperand reports whether a smaller tree of ors holds all of a run, and so can be replaced where it stands.
func liesInOneOperand(root *ir.Instr, r run, termOf map[*ir.Instr]ir.Value) bool {
	return slices.ContainsFunc(root.OperandValues(), func(operand ir.Value) bool {
		if !isOnce(operand, ir.Or) {
			return false
		}
		inside := orTerms(ir.AsInstr(operand))
		return !slices.ContainsFunc(r, func(p piece) bool { return !slices.Contains(inside, termOf[p.access]) })
	})
}

// loadedPiece matches a load that is extended and shifted, and not otherwise used.
func loadedPiece(term ir.Value) (piece, bool) {
	x, shift := shifted(term, ir.Shl)
	extended := ir.AsOp(x, ir.ZExt)
	if extended == nil || !extended.HasOneUse() || !ir.AsInstr(term).HasOneUse() {
		return piece{}, false
	}
	load := ir.AsOp(extended.Operand(0), ir.Load)
	if load == nil || !load.HasOneUse() || shift+load.Type().Bits() > term.Type().Bits() {
		return piece{}, false
	}
	return pieceOf(load, load.Type(), shift)
}

// mergeStores handles p[0] = x, p[1] = x >> 8, and so on.
func (c *combiner) mergeStores(b *ir.Block) {
	var whole ir.Value
	var pieces []piece
	flush := func() {
		for _, r := range c.runs(pieces) {
			c.storeAtOnce(r, whole)
		}
		pieces = pieces[:0]
	}
	for in := range b.Instrs() {
		if x, p, ok := storedPiece(in); ok {
			if x != whole || len(pieces) == maxPieces {
				flush()
			}
			whole, pieces = x, append(pieces, p)
		}
	}
	flush()
}

// storedPiece matches a store of x, shifted and truncated.
func storedPiece(in *ir.Instr) (x ir.Value, p piece, ok bool) {
	if in.Op() != ir.Store {
		return nil, p, false
	}
	trunc := ir.AsOp(in.Operand(0), ir.Trunc)
	if trunc == nil {
		return nil, p, false
	}
	x, shift := shifted(trunc.Operand(0), ir.LShr)
	p, ok = pieceOf(in, trunc.Type(), shift)
	return x, p, ok && shift+p.bits <= x.Type().Bits()
}

func (c *combiner) storeAtOnce(r run, x ir.Value) {
	_, last := r.ends()
	mayNotice := func(in *ir.Instr, loc alias.Location) bool {
		return !in.AlwaysContinues() || c.aa.ModRef(in, loc) != ir.NoModRef
	}
	if in := r.obstacle(mayNotice); in != nil {
		c.cx.Missed(in, "the stores of the pieces of %v stay apart: something between them may use that memory, or not finish", x)
		return
	}
	c.cx.Did(last, "%d neighbouring stores of pieces of %v become one", len(r), x)
	b := edit.Before(last)
	if r.shift() != 0 {
		x = b.Binary(ir.LShr, 0, x, ir.ConstInt(x.Type(), r.shift()), "")
	}
	b.Add(ir.NewStore(b.Cast(ir.Trunc, x, r.wholeType(), ""), r[0].access.Address(), r[0].access.Align()), "")
	for _, p := range r {
		v, address := p.access.Operand(0), p.access.Address()
		p.access.Erase()
		edit.EraseIfDead(v)
		edit.EraseIfDead(address)
	}
}
