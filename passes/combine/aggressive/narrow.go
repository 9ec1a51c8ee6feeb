package aggressive

// This file computes an expression in a narrower type, if only a truncation looks at it. The low bits
// of a sum, a product or a bitwise operation depend on no higher ones. A shift or a division must be
// known to fit.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// maxNodes bounds the size of an expression that is narrowed.
const maxNodes = 1024

// expression is the instructions that feed a truncation in its source's width. Its leaves are casts and constants.
type expression struct {
	root  *ir.Instr
	nodes []*ir.Instr // each after its operands, unless it is a phi
	has   map[*ir.Instr]bool
}

func isResize(in *ir.Instr) bool {
	return in.Op() == ir.Trunc || in.Op() == ir.ZExt || in.Op() == ir.SExt
}

// wideOperands gives the range of operands that shrink with an instruction, if that can shrink.
func wideOperands(in *ir.Instr) (from, to int, ok bool) {
	switch in.Op() {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.UDiv, ir.URem, ir.InsertElement:
		return 0, 2, true
	case ir.ExtractElement:
		return 0, 1, true
	case ir.Select:
		return 1, 3, true
	case ir.Phi:
		return 0, in.NumOperands(), true
	}
	return 0, 0, isResize(in)
}

func (c *combiner) narrowTruncations(f *ir.Function) {
	var work []*ir.Instr
	for in := range f.Instrs() {
		if in.Op() == ir.Trunc && c.q.Dom.Reachable(in.Block()) {
			work = append(work, in)
		}
	}
	for len(work) > 0 {
		root := work[len(work)-1]
		work = work[:len(work)-1]
		if root.IsErased() {
			continue
		}
		e := c.expressionOf(root)
		if e == nil {
			continue
		}
		if width, ok := c.narrowWidth(e); ok && e.isPrivateAt(width) {
			c.cx.Did(root, "only %v looks at %v, so that is computed in %d bits", root, root.Operand(0), width)
			work = append(work, e.rebuild(root.Type().Context().Int(width))...)
		}
	}
}

// expressionOf returns nil if something that cannot shrink feeds the truncation.
func (c *combiner) expressionOf(root *ir.Instr) *expression {
	e := &expression{root: root, has: map[*ir.Instr]bool{}}
	for work := []ir.Value{root.Operand(0)}; len(work) > 0; work = work[1:] {
		if k, ok := work[0].(ir.Constant); ok && fold.Cast(ir.Trunc, k, k.Type().WithScalar(root.Type().Scalar())) != nil {
			continue
		}
		in := ir.AsInstr(work[0])
		if e.has[in] {
			continue
		}
		if in == nil || !c.q.Dom.Reachable(in.Block()) || len(e.nodes) == maxNodes {
			return nil
		}
		from, to, ok := wideOperands(in)
		if !ok {
			return nil
		}
		e.has[in], e.nodes = true, append(e.nodes, in)
		work = append(work, in.OperandValues()[from:to]...)
	}
	slices.SortFunc(e.nodes, c.byDominance)
	return e
}

func (c *combiner) byDominance(a, b *ir.Instr) int {
	switch {
	case a == b:
		return 0
	case a.Block() != b.Block():
		enterA, _ := c.q.Dom.Span(a.Block())
		enterB, _ := c.q.Dom.Span(b.Block())
		return cmp.Compare(enterA, enterB)
	case a.ComesBefore(b):
		return -1
	}
	return 1
}

// narrowWidth picks the width to compute in, and reports whether that is a gain.
func (c *combiner) narrowWidth(e *expression) (int, bool) {
	source, layout := e.root.Operand(0).Type(), e.root.Type().Context().Layout()
	wide, wanted := source.Bits(), e.root.Type().Bits()
	// What is known at the truncation does not hold in earlier rounds of a loop, nor for a division that traps before it.
	knowsFromRoot := !slices.ContainsFunc(e.nodes, func(in *ir.Instr) bool { return in.Op() == ir.Phi || in.Op().IsIntDivRem() })
	needed := wanted
	for _, in := range e.nodes {
		place := in
		if knowsFromRoot {
			place = e.root
		}
		needed = max(needed, c.widthNeededBy(in, place))
	}
	if needed == wanted {
		leavesRegisters := layout.IsNativeInt(wide) && !layout.IsNativeInt(wanted) && wanted > 1
		return wanted, source.IsVector() || !leavesRegisters || len(e.nodes) == 0
	}
	best := wide
	for _, native := range layout.NativeInts() {
		if native >= needed {
			best = min(best, native)
		}
	}
	return best, best < wide && !source.IsVector()
}

// widthNeededBy is the least width in which an instruction gives the same low bits.
func (c *combiner) widthNeededBy(in, place *ir.Instr) int {
	q, wide := c.q.At(place), in.Type().Bits()
	activeBits := func(i int) int { return q.Known(in.Operand(i)).MaxActiveBits() }
	if in.Op().IsIntDivRem() {
		return max(activeBits(0), activeBits(1))
	}
	if !in.Op().IsShift() {
		return 0
	}
	aboveAmount := q.Known(in.Operand(1)).UMax().Limit(wide) + 1
	switch in.Op() {
	case ir.LShr:
		return max(aboveAmount, activeBits(0))
	case ir.AShr:
		return max(aboveAmount, wide-q.SignBits(in.Operand(0))+1)
	}
	return aboveAmount
}

// isPrivateAt reports whether nothing would have to be computed twice. Only an extension from the new
// width may have other users, since its source stands for it.
func (e *expression) isPrivateAt(width int) bool {
	for _, in := range e.nodes {
		if (in.Op() == ir.ZExt || in.Op() == ir.SExt) && in.Operand(0).Type().Bits() == width {
			continue
		}
		for u := range in.Uses() {
			from, to, _ := wideOperands(u.Instr())
			isInside := e.has[u.Instr()] && from <= u.Index() && u.Index() < to
			if !isInside && u.Instr() != e.root {
				return false
			}
		}
	}
	return true
}

// rebuild replaces the expression by one on a narrower integer type, and returns the truncations at its new leaves.
func (e *expression) rebuild(scalar *ir.Type) (truncations []*ir.Instr) {
	narrowed := map[ir.Value]ir.Value{}
	narrow := func(v ir.Value) ir.Value {
		if k, ok := v.(ir.Constant); ok {
			return fold.Cast(ir.Trunc, k, k.Type().WithScalar(scalar))
		}
		return narrowed[v]
	}
	for _, in := range e.nodes {
		b := edit.Before(in)
		b.Added = func(fresh *ir.Instr) {
			fresh.TakeName(in)
			if fresh.Op() == ir.Trunc {
				truncations = append(truncations, fresh)
			}
		}
		narrowed[in] = narrowCopy(b, in, in.Type().WithScalar(scalar), narrow)
	}
	for _, phi := range e.nodes {
		if phi.Op() == ir.Phi {
			for v, from := range phi.Incoming() {
				ir.AsInstr(narrowed[phi]).AddIncoming(narrow(v), from)
			}
		}
	}
	b := edit.Before(e.root)
	b.Added = func(fresh *ir.Instr) { fresh.TakeName(e.root) }
	e.root.ReplaceWith(b.Cast(ir.Trunc, narrow(e.root.Operand(0)), e.root.Type(), ""))
	e.erase()
	return truncations
}

// narrowCopy leaves a phi without entries.
func narrowCopy(b edit.Builder, in *ir.Instr, t *ir.Type, narrow func(ir.Value) ir.Value) ir.Value {
	switch op := in.Op(); op {
	case ir.Trunc, ir.ZExt, ir.SExt:
		return b.Resize(op, in.Operand(0), t, "")
	case ir.Phi:
		return b.Add(ir.NewPhi(t, in.NumOperands()), "")
	case ir.Select:
		choice := ir.NewSelect(in.Operand(0), narrow(in.Operand(1)), narrow(in.Operand(2)))
		choice.SetMetadata(ir.MDProf, in.Metadata(ir.MDProf))
		return b.Value(choice, "")
	case ir.ExtractElement:
		return b.Value(ir.NewExtractElement(narrow(in.Operand(0)), in.Operand(1)), "")
	case ir.InsertElement:
		return b.Value(ir.NewInsertElement(narrow(in.Operand(0)), narrow(in.Operand(1)), in.Operand(2)), "")
	}
	return b.Binary(in.Op(), in.Flags()&ir.Exact, narrow(in.Operand(0)), narrow(in.Operand(1)), "")
}

// erase deletes the wide instructions, but for extensions that have other users.
func (e *expression) erase() {
	for _, in := range e.nodes {
		if in.Op() == ir.Phi {
			in.ReplaceWith(ir.Poison(in.Type()))
		}
	}
	for _, in := range slices.Backward(e.nodes) {
		if !in.IsErased() && !in.HasUses() {
			in.Erase()
		}
	}
}
