package gvn

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// This file translates an address through phis: given p[i] after a join, it finds or builds p[i1] for
// the predecessor that gives i the value i1.

const (
	maxAddressDepth = 6
	maxTwinSearch   = 200 // users of one operand
)

func isAddressArithmetic(in *ir.Instr) bool {
	if in.Op() == ir.Add {
		_, ok := ir.AsInt(in.Operand(1))
		return ok
	}
	return in.Op() == ir.GetElementPtr || in.Op().IsCast()
}

// addressOnEdge finds a value that is, before an edge, what v is after it; or nil. If nothing that v is
// made of changes on the edge, that is v itself, even if it has not been computed yet.
func (p *pass) addressOnEdge(v ir.Value, e edge, depth int) ir.Value {
	in := ir.AsInstr(v)
	switch {
	case in == nil || p.cfg.Tree.StrictlyDominates(in.Block(), e.to):
		return v
	case in.Op() == ir.Phi && in.Block() == e.to:
		return in.IncomingFrom(e.from)
	case depth == 0 || !isAddressArithmetic(in):
		return nil
	}
	var operands []ir.Value // nil until one changes
	for i, operand := range in.Operands() {
		translated := p.addressOnEdge(operand, e, depth-1)
		if translated == nil {
			return nil
		}
		if translated != operand {
			if operands == nil {
				operands = in.OperandValues()
			}
			operands[i] = translated
		}
	}
	if operands == nil {
		return v
	}
	if inner := ir.AsOp(operands[0], ir.Add); in.Op() == ir.Add && inner != nil {
		if c, ok := ir.AsInt(inner.Operand(1)); ok {
			d, _ := ir.AsInt(operands[1])
			if c == d.Neg() {
				return inner.Operand(0)
			}
			operands = []ir.Value{inner.Operand(0), ir.ConstAP(in.Type(), c.Add(d))}
		}
	}
	if simple := simplify.WithOperands(in, operands, p.q); simple != nil {
		return simple
	}
	return p.twin(in, operands, e.from)
}

// twin finds an instruction like another, but with the given operands, that has run by the end of a
// block; or nil.
func (p *pass) twin(like *ir.Instr, operands []ir.Value, b *ir.Block) ir.Value {
	// A constant has users all over the module.
	i := slices.IndexFunc(operands, func(v ir.Value) bool { return !ir.IsConstant(v) })
	budget := maxTwinSearch
	for u := operands[max(i, 0)].FirstUse(); u != nil; u = u.Next() {
		user := u.Instr()
		if user == nil {
			continue
		}
		if budget--; budget == 0 {
			break
		}
		if user.Op() == like.Op() && user.Type() == like.Type() && user.ElemType() == like.ElemType() &&
			user.Function() == p.f && slices.Equal(user.OperandValues(), operands) && p.cfg.Tree.Dominates(user.Block(), b) {
			return user
		}
	}
	return nil
}

// buildAddress is addressOnEdge for a load at the end of the edge's source: it computes there what is
// missing, and lists in built what it adds.
func (p *pass) buildAddress(v ir.Value, e edge, depth int, built *[]*ir.Instr) ir.Value {
	in := ir.AsInstr(v)
	if found := p.addressOnEdge(v, e, depth); found != nil && p.cfg.Tree.AvailableAt(found, e.from.Last()) {
		weakenAddress(found, v, depth)
		return found
	}
	if in == nil || depth == 0 || in.Op() != ir.GetElementPtr && !in.Op().IsCast() {
		return nil
	}
	operands := in.OperandValues()
	for i, operand := range operands {
		if operands[i] = p.buildAddress(operand, e, depth-1, built); operands[i] == nil {
			return nil
		}
	}
	copied := in.Clone().Named(in.Name() + ".phi.trans.insert")
	for i, operand := range operands {
		copied.SetOperand(i, operand)
	}
	if in.Op().IsCast() {
		copied.SetFlags(0)
	}
	copied.InsertBefore(e.from.Last())
	edit.DropLoc(copied)
	*built = append(*built, copied)
	return copied
}

// weakenAddress keeps the twin of an address from being poison where the address is not.
func weakenAddress(twin, address ir.Value, depth int) {
	kept, in := ir.AsInstr(twin), ir.AsInstr(address)
	if depth == 0 || kept == nil || in == nil || kept == in || in.Op() == ir.Phi || kept.Op() != in.Op() || kept.NumOperands() != in.NumOperands() {
		return
	}
	if !facts.UBIfPoison(kept) {
		edit.IntersectFlags(kept, in)
		for i, operand := range in.Operands() {
			weakenAddress(kept.Operand(i), operand, depth-1)
		}
	}
}
