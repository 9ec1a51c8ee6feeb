// Adds the promises that facts already prove, so that they outlive the facts.

package instcombine

import (
	"math/bits"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

func flagPeepholes() []peephole {
	return []peephole{
		{name: "infer-no-wrap", sentence: "The operands are too small for the result to wrap.",
			on: ops(ir.Add, ir.Sub, ir.Mul), stage: lastResort, apply: (*combiner).inferNoWrap},
		{name: "infer-shift-flags", sentence: "The bits that are shifted out are known to carry no information.",
			on: ops(ir.Shl, ir.LShr, ir.AShr), stage: lastResort, apply: (*combiner).inferShiftFlags},
		{name: "infer-lossless-trunc", sentence: "The value is known to fit in the narrow type.",
			on: ops(ir.Trunc), stage: lastResort, apply: (*combiner).inferTruncFlags},
		{name: "infer-count-range", sentence: "The known bits of the operand put bounds on the count.",
			calls: ids(intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Ctpop), stage: lastResort, apply: (*combiner).inferCountRange},
		{name: "infer-nneg", sentence: "The operand is never negative where the result matters.",
			on: ops(ir.ZExt, ir.UIToFP), stage: lastResort, apply: (*combiner).inferNonNeg},
	}
}

// promise adds flags, and is a peephole's result: nil if there were none to add.
func promise(in *ir.Instr, flags ir.Flags) ir.Value {
	if in.Has(flags) {
		return nil
	}
	return in.AddFlags(flags)
}

func (c *combiner) neverOverflows(op ir.Opcode, signed bool, x, y ir.Value) bool {
	return c.q.Overflow(op, signed, x, y) == apint.NeverOverflows
}

func (c *combiner) inferNoWrap(in *ir.Instr) ir.Value {
	x, y := in.Operand(0), in.Operand(1)
	nsw := in.Has(ir.NSW) || c.neverOverflows(in.Op(), true, x, y)
	nuw := in.Has(ir.NUW) || c.neverOverflows(in.Op(), false, x, y) ||
		nsw && in.Op() == ir.Mul && c.q.IsNonNegative(y) && c.q.IsNonNegative(x)
	changed := promise(in, flagIf(nsw, ir.NSW)|flagIf(nuw, ir.NUW))
	if phi := ir.AsOp(x, ir.Phi); changed != nil && phi != nil {
		if step, _, _, ok := facts.Recurrence(phi); ok && step == in {
			c.work.pushUsers(phi) // more is known of the counter now
		}
	}
	return changed
}

func (c *combiner) inferShiftFlags(in *ir.Instr) ir.Value {
	if in.Has(ir.Exact) || in.Has(ir.NUW|ir.NSW) {
		return nil
	}
	x, amount := in.Operand(0), in.Operand(1)
	most := c.q.Known(amount).UMax().Limit(widthOf(in) - 1)
	known := c.q.Known(x)
	if in.Op() == ir.Shl {
		nsw := in.Has(ir.NSW) || most < known.MinSignBits() || most < c.q.SignBits(x)
		return promise(in, flagIf(most <= known.MinLeadingZeros(), ir.NUW)|flagIf(nsw, ir.NSW))
	}
	left, zeros := ir.AsOp(x, ir.Shl), callOf(amount, intrinsic.Cttz)
	exact := most <= known.MinTrailingZeros() || left != nil && left.Operand(1) == amount || zeros != nil && zeros.Operand(0) == x
	return promise(in, flagIf(exact, ir.Exact))
}

func (c *combiner) inferTruncFlags(in *ir.Instr) ir.Value {
	x := in.Operand(0)
	if isSelectIdiom(x) {
		return nil
	}
	lost := widthOf(x) - widthOf(in)
	nsw := in.Has(ir.NSW) || c.q.SignBits(x) > lost
	nuw := in.Has(ir.NUW) || c.q.MaskedIsZero(x, apint.HighBits(widthOf(x), lost))
	return promise(in, flagIf(nsw, ir.NSW)|flagIf(nuw, ir.NUW))
}

func (c *combiner) inferCountRange(call *ir.Instr) ir.Value {
	x, id := call.Operand(0), call.Intrinsic()
	if id != intrinsic.Ctpop && ir.IsZero(call.Operand(1)) && c.q.IsNonZero(x) {
		return c.setOperand(call, 1, x.Type().Context().Bool(true))
	}
	declared, hasRange := facts.DeclaredRange(call)
	if isBoolean(x) || (hasRange && id != intrinsic.Ctpop) || call.Metadata(ir.MDRange) != nil {
		return nil
	}
	known := c.q.Known(x)
	least, most := known.MinLeadingZeros(), known.MaxLeadingZeros()
	switch id {
	case intrinsic.Cttz:
		least, most = known.MinTrailingZeros(), known.MaxTrailingZeros()
	case intrinsic.Ctpop:
		if least, most = known.MinPopCount(), known.MaxPopCount(); least == 0 && most > 0 && c.q.IsNonZero(x) {
			least = 1
		}
	}
	if least == most {
		return ir.ConstInt(x.Type(), int64(least))
	}
	attrs, width := call.Attrs(), widthOf(x)
	counts := apint.NewRange(apint.New(width, uint64(least)), apint.New(width, uint64(most+1)))
	if hasRange {
		if counts = counts.Intersect(declared); counts == declared || counts.IsEmpty() {
			return nil
		}
	}
	attrs.Ret = attrs.Ret.With(ir.Attr{Kind: ir.AttrRange, Bounds: []apint.Int{counts.Lower(), counts.Upper()}})
	call.SetAttrs(attrs)
	return call
}

func (c *combiner) inferNonNeg(in *ir.Instr) ir.Value {
	if in.Has(ir.NonNeg) || in.Op() == ir.ZExt && feedsOnlyTrunc(in) {
		return nil
	}
	// As an amount to shift by, a negative number would give poison anyway.
	isAmount := in.HasOneUse() && in.FirstUse().Index() == 1 && in.FirstUse().Instr().Op().IsShift() &&
		widthOf(in.Operand(0)) > bits.Len(uint(widthOf(in)-1))
	return promise(in, flagIf(isAmount || c.q.IsNonNegative(in.Operand(0)), ir.NonNeg))
}
