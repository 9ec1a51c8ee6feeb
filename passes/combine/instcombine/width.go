// Removes a cast by computing the whole expression under it in the type that it leads to.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/rules"
)

func widthPeepholes() []peephole {
	return []peephole{
		{name: "compute-narrow", sentence: "Only the low bits are kept, so the whole expression can be computed in the narrow type.",
			on: ops(ir.Trunc), stage: beforeRules, apply: (*combiner).computeNarrow},
		{name: "compute-wide", sentence: "The whole expression can be computed in the wide type, which saves the casts within it.",
			on: ops(ir.ZExt, ir.SExt), stage: beforeRules, apply: (*combiner).computeWide},
	}
}

// feedsOnlyTrunc reports whether an extension should wait for its user to cancel it.
func feedsOnlyTrunc(in *ir.Instr) bool {
	return in.HasOneUse() && in.FirstUse().Instr().Op() == ir.Trunc
}

// The size and the depth of an expression. Each level of it takes five frames of a browser's small stack.
const maxRetyped, maxRetypedDepth = 128, 48

// retyping moves the expression under a cast to another type.
type retyping struct {
	c     *combiner
	cast  *ir.Instr
	to    *ir.Type
	inner []*ir.Instr // the instructions that will be replaced
	path  []*ir.Instr // those between the cast and the one being tested
	built []ir.Value  // the replacement of each, once it is made
}

// startRetyping ends the retyping before, and takes over its lists.
func (c *combiner) startRetyping(cast *ir.Instr, to *ir.Type) *retyping {
	r := &c.retyping
	*r = retyping{c: c, cast: cast, to: to, inner: r.inner[:0], path: r.path[:0]}
	return r
}

// isFree reports whether a value exists in the new type already.
func (r *retyping) isFree(v ir.Value) bool {
	in := ir.AsInstr(v)
	return isImmediate(v) || in != nil && isResize(in.Op()) && in.Operand(0).Type() == r.to
}

func isResize(op ir.Opcode) bool { return op == ir.Trunc || op == ir.ZExt || op == ir.SExt }

// accepts reports whether v and all below it can change type, by a test for one instruction.
func (r *retyping) accepts(v ir.Value, test func(*ir.Instr) bool) bool {
	in := ir.AsInstr(v)
	switch {
	case r.isFree(v):
		return true
	case in == nil || len(r.inner) == maxRetyped || len(r.path) == maxRetypedDepth:
		return false
	case slices.Contains(r.inner, in):
		return in.Op() != ir.Phi && !slices.Contains(r.path, in) // a cycle has no place to start rebuilding
	}
	r.inner, r.path = append(r.inner, in), append(r.path, in)
	accepted := test(in)
	r.path = r.path[:len(r.path)-1]
	return accepted
}

func (r *retyping) acceptsOperands(in *ir.Instr, from int, test func(*ir.Instr) bool) bool {
	for i := from; i < in.NumOperands(); i++ {
		if !r.accepts(in.Operand(i), test) {
			return false
		}
	}
	return true
}

// isClosed reports whether nothing else uses the expression, so that the old one will die.
func (r *retyping) isClosed() bool {
	for _, in := range r.inner {
		for u := in.FirstUse(); u != nil; u = u.Next() {
			if user := u.Instr(); user != r.cast && (!slices.Contains(r.inner, user) || user.Op() == ir.Phi && !in.HasOneUse()) {
				return false
			}
		}
	}
	return true
}

// keepsLowBits tests an instruction whose low bits, in any width, depend only on those of its operands.
func (r *retyping) keepsLowBits(in *ir.Instr, test func(*ir.Instr) bool) bool {
	switch in.Op() {
	case ir.Trunc, ir.ZExt, ir.SExt:
		return true
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Phi:
		return r.acceptsOperands(in, 0, test)
	case ir.Select:
		return r.acceptsOperands(in, 1, test)
	}
	return false
}

func (r *retyping) canExtend(in *ir.Instr) bool { return r.keepsLowBits(in, r.canExtend) }

func (r *retyping) canNarrow(in *ir.Instr) bool {
	q, wide, narrow := r.c.q, widthOf(in), r.to.Scalar().Bits()
	lost := apint.HighBits(wide, wide-narrow)
	switch op := in.Op(); op {
	case ir.UDiv, ir.URem:
		// What holds only at the cast cannot keep a divisor from becoming zero.
		q = q.At(in)
		return q.MaskedIsZero(in.Operand(0), lost) && q.MaskedIsZero(in.Operand(1), lost) && r.acceptsOperands(in, 0, r.canNarrow)
	case ir.Shl, ir.LShr, ir.AShr:
		q = q.At(in)
		most := q.Known(in.Operand(1)).UMax().Limit(wide)
		if most >= narrow {
			return false
		}
		shiftedIn := apint.BitsBetween(wide, narrow, min(narrow+most, wide))
		if !in.HasOneUse() || in.FirstUse().Instr() != r.cast {
			shiftedIn = lost
		}
		fits := op == ir.Shl || op == ir.LShr && q.MaskedIsZero(in.Operand(0), shiftedIn) ||
			op == ir.AShr && q.SignBits(in.Operand(0)) > wide-narrow
		return fits && r.acceptsOperands(in, 0, r.canNarrow)
	}
	return r.keepsLowBits(in, r.canNarrow)
}

// canZeroExtend also counts the high bits of the narrow value that should be zero, but would not be.
func (r *retyping) canZeroExtend(v ir.Value) (dirty int, ok bool) {
	if r.isFree(v) {
		return 0, true
	}
	in := ir.AsInstr(v)
	if in == nil || !in.HasOneUse() || len(r.inner) == maxRetyped {
		return 0, false
	}
	r.inner = append(r.inner, in)
	switch op := in.Op(); op {
	case ir.Trunc, ir.ZExt, ir.SExt:
		return 0, true
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor:
		left, leftOK := r.canZeroExtend(in.Operand(0))
		right, rightOK := r.canZeroExtend(in.Operand(1))
		ok = leftOK && rightOK && right == 0 &&
			(left == 0 || op.IsBitwise() && r.c.q.MaskedIsZero(in.Operand(1), apint.HighBits(widthOf(in), left)))
		if op == ir.And {
			left = 0
		}
		return left, ok
	case ir.Shl, ir.LShr:
		amount, isConstant := constantAmount(in)
		dirty, ok = r.canZeroExtend(in.Operand(0))
		if op == ir.Shl {
			amount = -amount
		}
		return min(max(dirty+amount, 0), widthOf(in)), ok && isConstant
	case ir.Select:
		return r.canZeroExtendAlike(in.OperandValues()[1:])
	case ir.Phi:
		return r.canZeroExtendAlike(in.OperandValues())
	}
	return 0, false
}

func (r *retyping) canZeroExtendAlike(values []ir.Value) (dirty int, ok bool) {
	for i, v := range values {
		own, ok := r.canZeroExtend(v)
		if !ok || i > 0 && own != dirty {
			return 0, false
		}
		dirty = own
	}
	return dirty, true
}

// build makes the counterpart of a value that has been accepted.
func (r *retyping) build(v ir.Value) ir.Value {
	if k, ok := v.(ir.Constant); ok {
		return fold.Resize(k, r.to, r.cast.Op() == ir.SExt)
	}
	in := ir.AsInstr(v)
	if r.isFree(v) {
		return in.Operand(0)
	}
	if r.built == nil {
		r.built = make([]ir.Value, len(r.inner))
	}
	slot := slices.Index(r.inner, in)
	if r.built[slot] == nil {
		fresh := r.counterpart(in)
		fresh.SetLoc(in.Loc())
		fresh.InsertBefore(in)
		fresh.TakeName(in)
		r.c.onAdded(fresh)
		r.built[slot] = fresh
	}
	return r.built[slot]
}

func (r *retyping) counterpart(in *ir.Instr) *ir.Instr {
	switch op := in.Op(); op {
	case ir.Trunc, ir.ZExt, ir.SExt:
		if widthOf(in.Operand(0)) > r.to.Scalar().Bits() {
			op = ir.Trunc
		} else if op == ir.Trunc {
			op = ir.ZExt
		}
		return ir.NewCast(op, in.Operand(0), r.to)
	case ir.Select:
		choice := ir.NewSelect(in.Operand(0), r.build(in.Operand(1)), r.build(in.Operand(2)))
		choice.CopyMetadata(in, ir.MDProf)
		return choice
	case ir.Phi:
		phi := ir.NewPhi(r.to, in.NumOperands())
		for v, from := range in.Incoming() {
			phi.AddIncoming(r.build(v), from)
		}
		return phi
	}
	exact := flagIf(in.Op().IsShift(), in.Flags()&ir.Exact)
	return ir.NewBinary(in.Op(), r.build(in.Operand(0)), r.build(in.Operand(1))).AddFlags(exact)
}

func (c *combiner) computeNarrow(trunc *ir.Instr) ir.Value {
	source, to := trunc.Operand(0), trunc.Type()
	narrowed := func(t *ir.Type) ir.Value {
		r := c.startRetyping(trunc, t)
		if (t.IsVector() || shouldChangeType(source.Type(), t)) && r.accepts(source, r.canNarrow) && r.isClosed() {
			return r.build(source)
		}
		return nil
	}
	if v := narrowed(to); v != nil || !to.IsInt() || 2*to.Bits() >= widthOf(source) {
		return v
	}
	if v := narrowed(to.Context().Int(2 * to.Bits())); v != nil {
		return ir.NewCast(ir.Trunc, v, to)
	}
	return nil
}

func (c *combiner) computeWide(ext *ir.Instr) ir.Value {
	source, to := ext.Operand(0), ext.Type()
	if feedsOnlyTrunc(ext) || !shouldChangeType(source.Type(), to) {
		return nil
	}
	r := c.startRetyping(ext, to)
	added := to.Bits() - widthOf(source)
	if ext.Op() == ir.ZExt {
		dirty, ok := r.canZeroExtend(source)
		if !ok {
			return nil
		}
		wide, high := r.build(source), apint.HighBits(to.Bits(), added+dirty)
		if c.q.MaskedIsZero(wide, high) {
			return wide
		}
		return ir.NewBinary(ir.And, wide, ir.ConstAP(to, high.Not()))
	}
	if trunc := ir.AsOp(source, ir.Trunc); trunc != nil && c.q.SignBits(trunc.Operand(0)) > widthOf(trunc.Operand(0))-widthOf(source) {
		return c.b.Resize(ir.SExt, trunc.Operand(0), to, "")
	}
	if !r.accepts(source, r.canExtend) || !r.isClosed() {
		return nil
	}
	wide, amount := r.build(source), ir.ConstInt(to, int64(added))
	if c.q.SignBits(wide) > added {
		return wide
	}
	return ir.NewBinary(ir.AShr, c.b.Binary(ir.Shl, 0, wide, amount, "sext"), amount)
}

func shouldChangeType(from, to *ir.Type) bool { return rules.IsNoDearer(from, to) }
