package dom

import "github.com/optplay/optplay/ir"

// AvailableAt reports whether a value has been computed on every path to just before an
// instruction, so that it could be used there. For a phi that means at the start of its block.
func (t *Tree) AvailableAt(v ir.Value, at *ir.Instr) bool {
	def := ir.AsInstr(v)
	switch {
	case def == nil || !t.Reachable(at.Block()):
		return true
	case def.Block() != at.Block() || at.Op() == ir.Phi || def.IsTerminator():
		return t.AvailableIn(def, at.Block())
	}
	return def.ComesBefore(at)
}

// AvailableIn reports whether a value has been computed on every path to the start of a block.
func (t *Tree) AvailableIn(v ir.Value, b *ir.Block) bool {
	def := ir.AsInstr(v)
	switch {
	case def == nil || !t.Reachable(b):
		return true
	case def.Op() == ir.Invoke: // it has a result only if it returns
		return t.EdgeDominates(def.Block(), def.Succ(0), b)
	}
	return t.StrictlyDominates(def.Block(), b)
}

// DominatesUse reports whether a value could be the operand in a slot. A phi reads its operand at
// the end of the block that it comes from.
func (t *Tree) DominatesUse(v ir.Value, u *ir.Use) bool {
	def := ir.AsInstr(v)
	switch {
	case def == nil || !t.Reachable(u.Block()):
		return true
	case def.Op() == ir.Invoke:
		return t.EdgeDominatesUse(def.Block(), def.Succ(0), u)
	case u.Instr().Op() == ir.Phi || def.Block() != u.Block():
		return t.Dominates(def.Block(), u.Block())
	}
	return def.ComesBefore(u.Instr())
}

// EdgeDominates reports whether every path to b takes the edge from one block to another. It is
// false if there are two such edges, since neither is then on every path.
func (t *Tree) EdgeDominates(from, to, b *ir.Block) bool {
	if !t.Dominates(to, b) {
		return false
	}
	edges := 0
	for pred := range to.Preds() {
		if pred == from {
			edges++
		} else if !t.Dominates(to, pred) {
			return false
		}
	}
	return edges == 1
}

// EdgeDominatesUse is EdgeDominates for the point where an operand is read.
func (t *Tree) EdgeDominatesUse(from, to *ir.Block, u *ir.Use) bool {
	if user := u.Instr(); user.Op() == ir.Phi && user.Block() == to && u.Block() == from {
		return true
	}
	return t.EdgeDominates(from, to, u.Block())
}
