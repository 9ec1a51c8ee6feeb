// Turns a pointer that walks through an object into an offset, where it is compared with a fixed place in that object.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func indexedPeepholes() []peephole {
	return []peephole{
		{name: "compare-as-offsets", sentence: "The pointer walks through one object, so its offset can be counted and compared instead.",
			on: ops(ir.ICmp), apply: (*combiner).compareAsOffsets},
	}
}

const maxWalkSize = 100

// walk is the phis and in-bounds steps by which a pointer is computed from a base.
type walk struct {
	base    ir.Value
	members []*ir.Instr
	offsets []ir.Value // of each member from the base, once built
}

func walkFrom(base, p ir.Value) *walk {
	w := &walk{base: base}
	for work := []ir.Value{p}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		switch in := ir.AsInstr(v); {
		case v == base || slices.Contains(w.members, in):
			continue
		case in == nil || len(w.members) == maxWalkSize:
			return nil
		case in.Op() == ir.Phi && in.Block().FirstInsertionPoint() != nil:
			work = append(work, in.OperandValues()...)
		case in.Op() == ir.GetElementPtr && in.Has(ir.InBounds) && hasFixedOffset(in) && in.NumOperands() == 2:
			work = append(work, in.Operand(0))
		default:
			return nil
		}
		w.members = append(w.members, ir.AsInstr(v))
	}
	return w
}

func (c *combiner) compareAsOffsets(test *ir.Instr) ir.Value {
	if !test.Operand(0).Type().IsPointer() || test.Predicate().IsSigned() {
		return nil
	}
	for side, p := range [...]ir.Predicate{test.Predicate(), test.Predicate().Swapped()} {
		fixed, moving := test.Operand(side), test.Operand(1-side)
		base, offset := facts.StripOffsets(fixed, true)
		if base == fixed || base.Type() != fixed.Type() {
			continue
		}
		w := walkFrom(base, moving)
		if w == nil || !slices.ContainsFunc(w.members, func(in *ir.Instr) bool { return in.Op() == ir.Phi }) || !c.canRewrite(w) {
			continue
		}
		c.rewriteAsOffsets(w)
		return ir.NewCompare(p.Signed(), ir.ConstInt(base.Type().IndexType(), offset), c.offsetIn(w, moving))
	}
	return nil
}

func (c *combiner) canRewrite(w *walk) bool {
	return !slices.ContainsFunc(w.members, func(in *ir.Instr) bool {
		return c.order.Get(in.Block()) == 0 || in.Op() == ir.Phi && !c.q.Dom.AvailableIn(w.base, in.Block())
	})
}

// offsetIn is the offset of the base or of a member. Those of the phis must exist already.
func (c *combiner) offsetIn(w *walk, p ir.Value) ir.Value {
	if p == w.base {
		return ir.Zero(p.Type().IndexType())
	}
	step := ir.AsInstr(p)
	i := slices.Index(w.members, step)
	if w.offsets[i] == nil {
		before, here := c.offsetIn(w, step.Operand(0)), c.b
		c.b = c.before(step)
		w.offsets[i] = c.addOffsets(before, c.offsetOf(step), ir.NSW)
		c.b = here
	}
	return w.offsets[i]
}

func (c *combiner) rewriteAsOffsets(w *walk) {
	w.offsets = make([]ir.Value, len(w.members))
	for i, in := range w.members {
		if in.Op() == ir.Phi {
			phi := ir.NewPhi(in.Type().IndexType(), in.NumOperands())
			phi.InsertBefore(in)
			c.onAdded(phi.Named(edit.Suffixed(in, ".idx")))
			w.offsets[i] = phi
		}
	}
	for i, in := range w.members {
		if in.Op() != ir.Phi {
			c.offsetIn(w, in)
			continue
		}
		for v, from := range in.Incoming() {
			ir.AsInstr(w.offsets[i]).AddIncoming(c.offsetIn(w, v), from)
		}
	}
	for i, in := range w.members {
		at := in
		if in.Op() != ir.Phi {
			at = in.Next()
		}
		pointer := newGEP(in.Type().Context().Int(8), ir.InBounds|ir.NUSW, w.base, w.offsets[i])
		c.replaceUses(in, c.before(at).Add(pointer, edit.Suffixed(in, ".ptr")))
		c.work.postpone(in)
	}
}
