package slp

// C does its arithmetic on bytes in 32 bits. This file finds the parts of a tree that can do with fewer, so
// that more lanes fit in a register.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// element is the type of the lanes of a node's vector.
func (n *node) element() *ir.Type {
	if n.narrowed != nil {
		return n.narrowed
	}
	return n.main.AccessType()
}

// element is the type in which the user of an edge wants its lanes.
func (e *edge) element() *ir.Type {
	switch n := e.user; {
	case n == nil:
	case n.main.Op() == ir.Trunc && n.alternate == nil && (e.isNarrowed() || isUniform(e.lanes)):
		return n.element() // the edge does what is left of the truncation
	case e.isNarrowed() && n.convertsNarrowed():
		return e.source.narrowed
	case n.narrowed != nil && slices.Contains(n.dataOperands(), e):
		return n.narrowed
	}
	return e.lanes[0].Type()
}

func (e *edge) isNarrowed() bool { return e.source != nil && e.source.narrowed != nil }

// convertsNarrowed reports whether a node makes floats straight from the narrowed integers of its operand.
func (n *node) convertsNarrowed() bool {
	if n.alternate != nil || (n.main.Op() != ir.SIToFP && n.main.Op() != ir.UIToFP) {
		return false
	}
	from := n.operands[0]
	return from.isNarrowed() && (n.main.Op() == ir.SIToFP || !from.source.isSigned)
}

// dataOperands are those that are narrowed along with a node.
func (n *node) dataOperands() []*edge {
	switch {
	case n.main.Op() == ir.Select:
		return n.operands[1:]
	case n.main.Op().IsCast():
		return nil
	}
	return n.operands
}

func (t *tree) narrow() {
	if t.root.source == nil {
		return
	}
	top := t.root
	if t.seed == someStores {
		top = t.root.source.operands[0]
	}
	t.narrowBelow(top, nil)
	for _, n := range t.nodes {
		switch op := n.main.Op(); {
		case n.alternate != nil || n.narrowed != nil:
		case op == ir.Trunc:
			t.narrowBelow(n.operands[0], n)
		case op == ir.SIToFP, op == ir.UIToFP:
			t.narrowBelow(n.operands[0], nil)
		}
	}
}

// narrowBelow narrows what an edge leads to as far as it can. Its user is a truncation, or else wants every bit.
func (t *tree) narrowBelow(top *edge, trunc *node) {
	wide := top.lanes[0].Type()
	if top.source == nil || !wide.IsInt() || top.source.main.Op().IsCast() {
		return
	}
	for bits := 8; 2*bits <= wide.Bits(); bits *= 2 {
		if trunc != nil && bits < trunc.element().Bits() {
			continue
		}
		w := narrowing{tree: t, query: facts.For(t.f, &t.cx.Cache), bits: bits, excess: wide.Bits() - bits}
		if !w.collect(top.source) || !slices.ContainsFunc(w.part, func(n *node) bool { return n.main.Op().IsCast() }) {
			continue
		}
		isRecoverable := func(n *node) bool {
			return w.fits(n.lanes) || ((n != top.source || trunc != nil) && w.isPrivate(n, trunc))
		}
		if all(w.part, isRecoverable) {
			for _, n := range w.part {
				n.narrowed, n.isSigned = wide.Context().Int(bits), !all(n.lanes, w.query.IsNonNegative) && !w.fitsUnsigned(n.lanes)
			}
			return
		}
	}
}

// narrowing is one attempt to compute a part of a tree in so many bits.
type narrowing struct {
	*tree
	query        facts.Query
	bits, excess int
	part         []*node
}

func (w *narrowing) fitsUnsigned(lanes []ir.Value) bool {
	return all(lanes, func(v ir.Value) bool { return w.query.Known(v).MinLeadingZeros() >= w.excess })
}

func (w *narrowing) fitsSigned(lanes []ir.Value) bool {
	return all(lanes, func(v ir.Value) bool { return w.query.SignBits(v) > w.excess })
}

func (w *narrowing) fits(lanes []ir.Value) bool { return w.fitsUnsigned(lanes) || w.fitsSigned(lanes) }

// isPrivate reports whether only the part, and the truncation above it, use a node's scalars.
func (w *narrowing) isPrivate(n, trunc *node) bool {
	for _, in := range n.members {
		for user := range in.Users() {
			users := w.nodesOf(user)
			if len(users) != 1 || (users[0] != trunc && !slices.Contains(w.part, users[0])) {
				return false
			}
		}
	}
	return true
}

// collect adds a node and those below it to the part. It fails if the low bits of one depend on high bits.
func (w *narrowing) collect(n *node) bool {
	if n.main.Op() == ir.Load {
		return true // it is truncated on the way
	}
	keepsLowBits := w.keepsLowBits(n, n.main) && (n.alternate == nil || w.keepsLowBits(n, n.alternate))
	if n.narrowed != nil || !keepsLowBits {
		return false
	}
	w.part = append(w.part, n)
	return all(n.dataOperands(), func(e *edge) bool { return e.source == nil || w.collect(e.source) })
}

func (w *narrowing) keepsLowBits(n *node, model *ir.Instr) bool {
	operand := func(i int) []ir.Value { return n.operands[i].lanes }
	isShort := func(amount ir.Value) bool {
		most := w.query.Known(amount).UMax()
		return most.IsUint64() && most.Uint64() < uint64(w.bits)
	}
	switch op, id := model.Op(), model.Intrinsic(); {
	case op == ir.Add, op == ir.Sub, op == ir.Mul, op.IsBitwise(), op == ir.Select, op == ir.Phi:
		return true
	case op == ir.ZExt, op == ir.SExt, op == ir.Trunc:
		return n.alternate == nil
	case op == ir.Shl:
		return all(operand(1), isShort)
	case op == ir.LShr:
		return all(operand(1), isShort) && w.fitsUnsigned(operand(0))
	case op == ir.AShr:
		return all(operand(1), isShort) && w.fitsSigned(operand(0))
	case op == ir.UDiv, op == ir.URem, id == intrinsic.UMin, id == intrinsic.UMax:
		return w.fitsUnsigned(operand(0)) && w.fitsUnsigned(operand(1))
	case id == intrinsic.SMin, id == intrinsic.SMax:
		return w.fitsSigned(operand(0)) && w.fitsSigned(operand(1))
	case id == intrinsic.Abs:
		return w.fitsSigned(operand(0))
	}
	return false
}
