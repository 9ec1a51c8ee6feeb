// Demanded bits: going down from an instruction, works out which bits of each operand can affect the
// result, and simplifies whatever only computes the others.

package instcombine

import (
	"github.com/optplay/optplay/analysis/demanded"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func demandedPeepholes() []peephole {
	const name, sentence = "demanded-bits", "Some bits here are already known, or never looked at, so less work gives the same result."
	return []peephole{
		{name: name, sentence: sentence, on: ops(ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.Trunc),
			stage: beforeRules, apply: (*combiner).demandAll},
		{name: name, sentence: sentence, on: ops(ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem),
			calls: ids(intrinsic.FShl, intrinsic.FShr), apply: (*combiner).demandAll},
	}
}

const maxDemandDepth = 6

// demand is a question about one instruction: can it be simpler, if only the bits of mask matter?
// The answer is what is known of its bits, or else a better value, which is the instruction itself
// if that or one of its operands has changed.
type demand struct {
	c     *combiner
	in    *ir.Instr
	mask  apint.Int
	depth int
}

func (c *combiner) demandAll(in *ir.Instr) ir.Value {
	if in.Op() == ir.Trunc && isSelectIdiom(in.Operand(0)) {
		return nil
	}
	_, better := demand{c, in, apint.AllOnes(widthOf(in)), 0}.answer()
	return better
}

// demandOperand simplifies an operand of which only some bits matter. If it changes anything, the
// caller must drop the flags that depend on the other bits.
func (c *combiner) demandOperand(user *ir.Instr, i int, mask apint.Int) (known apint.Known, changed bool) {
	return demand{c: c, in: user, depth: -1}.operand(i, mask)
}

func (d demand) operand(i int, mask apint.Int) (known apint.Known, changed bool) {
	v := d.in.Operand(i)
	def := ir.AsInstr(v)
	var better ir.Value
	switch {
	case ir.IsConstant(v):
		return d.c.q.Known(v), false
	case mask.IsZero():
		better = ir.Undef(v.Type())
	case def == nil:
		return d.c.q.Below(d.depth + 1).Known(v), false
	case d.depth+1 >= maxDemandDepth:
		return apint.Unknown(mask.Width()), false
	case def.HasOneUse():
		known, better = demand{d.c, def, mask, d.depth + 1}.answer()
	default:
		known, better = demand{d.c, def, mask, d.depth + 1}.answerShared()
	}
	if better == nil {
		return known, false
	}
	d.c.setOperand(d.in, i, better)
	return known, true
}

// needs returns the bits of an operand that matter, whatever the other operands are.
func (d demand) needs(i int) apint.Int {
	return demanded.OfOperand(d.in, i, d.mask, d.nothingKnown)
}

// needsOfFirst returns the bits of the first operand that matter, given some bits of the second.
func (d demand) needsOfFirst(second apint.Known) apint.Int {
	return demanded.OfOperand(d.in, 0, d.mask, func(i int) apint.Known {
		if i == 1 {
			return second
		}
		return d.nothingKnown(i)
	})
}

func (d demand) nothingKnown(i int) apint.Known { return apint.Unknown(widthOf(d.in.Operand(i))) }

// shrink clears the bits of a constant operand that do not matter, and reports whether there were any.
func (d demand) shrink(i int, mask apint.Int) bool {
	k, ok := ir.AsIntOrSplat(d.in.Operand(i))
	if !ok || k.IsSubsetOf(mask) {
		return false
	}
	d.in.SetOperand(i, d.constant(k.And(mask)))
	return true
}

func (d demand) constant(k apint.Int) ir.Value  { return ir.ConstAP(d.in.Type(), k) }
func (d demand) builder() edit.Builder          { return d.c.before(d.in) }
func (d demand) asked() (apint.Known, ir.Value) { return d.c.q.Below(d.depth).Known(d.in), nil }

// changed is the answer when an operand has changed in bits that the instruction's promises may be about.
func (d demand) changed() (apint.Known, ir.Value) {
	d.in.DropPoisonPromises()
	return instead(d.in)
}

func instead(v ir.Value) (apint.Known, ir.Value) { return apint.Known{}, v }

func (d demand) isSettled(known apint.Known) bool {
	return d.mask.IsSubsetOf(known.Mask()) && !known.HasConflict()
}

func (d demand) answer() (apint.Known, ir.Value) {
	known, better := d.byOpcode()
	if better == nil && d.isSettled(known) {
		return instead(d.constant(known.One))
	}
	return known, better
}

func (d demand) byOpcode() (apint.Known, ir.Value) {
	switch d.in.Op() {
	case ir.And, ir.Or, ir.Xor:
		return d.bitwise()
	case ir.Select:
		return d.selection()
	case ir.Trunc, ir.ZExt:
		return d.resize()
	case ir.SExt:
		return d.signExtension()
	case ir.Add, ir.Sub:
		return d.sum()
	case ir.Mul:
		return d.product()
	case ir.Shl:
		return d.leftShift()
	case ir.LShr, ir.AShr:
		return d.rightShift()
	case ir.UDiv, ir.SRem:
		return d.division()
	case ir.Call:
		return d.call()
	}
	return d.asked()
}

// answerShared may not change the instruction, since its other users may look at other bits.
func (d demand) answerShared() (apint.Known, ir.Value) {
	in, q := d.in, d.c.q.Below(d.depth+1)
	known := d.c.q.Below(d.depth).Known(in)
	if d.isSettled(known) {
		return instead(d.constant(known.One))
	}
	switch op := in.Op(); op {
	case ir.And, ir.Or, ir.Xor:
		return known, d.decidingOperand(q.Known(in.Operand(0)), q.Known(in.Operand(1)))
	case ir.Add, ir.Sub:
		if q.MaskedIsZero(in.Operand(1), d.needs(1)) {
			return instead(in.Operand(0))
		}
		if op == ir.Add && q.MaskedIsZero(in.Operand(0), d.needs(0)) {
			return instead(in.Operand(1))
		}
	case ir.AShr:
		// A shift up and down again only changes the high bits.
		amount, ok := constantAmount(in)
		if up := ir.AsOp(in.Operand(0), ir.Shl); ok && up != nil && up.Operand(1) == in.Operand(1) && d.mask.LeadingZeros() >= amount {
			return instead(up.Operand(0))
		}
	}
	return known, nil
}

// decidingOperand is the operand of an and, or or xor that equals the result in all bits that matter, or nil.
func (d demand) decidingOperand(x, y apint.Known) ir.Value {
	passes := func(kept, other apint.Known) bool {
		switch d.in.Op() {
		case ir.And:
			return d.mask.IsSubsetOf(kept.Zero.Or(other.One))
		case ir.Or:
			return d.mask.IsSubsetOf(kept.One.Or(other.Zero))
		}
		return d.mask.IsSubsetOf(other.Zero)
	}
	switch {
	case passes(x, y):
		return d.in.Operand(0)
	case passes(y, x):
		return d.in.Operand(1)
	}
	return nil
}

func (d demand) bitwise() (apint.Known, ir.Value) {
	in, op := d.in, d.in.Op()
	y, changed := d.operand(1, d.needs(1))
	if changed {
		return d.changed()
	}
	x, changed := d.operand(0, d.needsOfFirst(y))
	if changed {
		return d.changed()
	}
	known := facts.KnownOfBinary(op, 0, x, y)
	if d.isSettled(known) {
		return known, nil
	}
	if v := d.decidingOperand(x, y); v != nil {
		return instead(v)
	}
	switch {
	case op == ir.Xor:
		return known, d.simplerXor(x, y)
	case op == ir.And && d.shrink(1, d.mask.AndNot(x.Zero)), op == ir.Or && d.shrink(1, d.mask):
		return instead(in)
	case op == ir.Or && !in.Has(ir.Disjoint) && d.c.q.Below(d.depth+1).NoCommonBits(in.Operand(0), in.Operand(1)):
		return instead(in.AddFlags(ir.Disjoint))
	}
	return known, nil
}

func (d demand) simplerXor(x, y apint.Known) ir.Value {
	in, left := d.in, d.in.Operand(0)
	if d.mask.IsSubsetOf(x.Zero.Or(y.Zero)) {
		return d.builder().Binary(ir.Or, flagIf(d.mask.IsAllOnes(), ir.Disjoint), left, in.Operand(1), "")
	}
	if d.isSettled(y) && y.One.IsSubsetOf(x.One) {
		return d.builder().Binary(ir.And, 0, left, d.constant(d.mask.AndNot(y.One)), "")
	}
	k, ok := ir.AsIntOrSplat(in.Operand(1))
	switch {
	case !ok || k.IsAllOnes():
	case d.mask.IsSubsetOf(k):
		return d.c.setOperand(in, 1, ir.AllOnes(in.Type()))
	case d.shrink(1, d.mask):
		return in
	}
	// Bits that are one on both sides are better cleared by the and.
	cancelled := x.One.And(y.One).And(d.mask)
	if source, kept, isAnd := ir.WithConstant(left, ir.And); ok && isAnd && left.HasOneUse() && !cancelled.IsZero() {
		masked := d.builder().Binary(ir.And, 0, source, d.constant(kept.AndNot(cancelled)), "")
		return d.builder().Binary(ir.Xor, 0, masked, d.constant(k.AndNot(cancelled)), "")
	}
	return nil
}

func (d demand) selection() (apint.Known, ir.Value) {
	for _, arm := range [...]int{2, 1} {
		if _, changed := d.operand(arm, d.needs(arm)); changed {
			return instead(d.in)
		}
	}
	if d.shrinkArm(1) || d.shrinkArm(2) {
		return instead(d.in)
	}
	return d.asked()
}

// shrinkArm prefers the constant that the condition compares with, which may make a minimum or a maximum.
func (d demand) shrinkArm(arm int) bool {
	k, isConstant := ir.AsIntOrSplat(d.in.Operand(arm))
	x, bound, compares := ir.WithConstant(d.in.Operand(0), ir.ICmp)
	if !isConstant || !compares || ir.IsConstant(x) || bound.Width() != k.Width() || bound.And(d.mask) != k.And(d.mask) {
		return d.shrink(arm, d.mask)
	}
	if bound != k {
		d.in.SetOperand(arm, d.constant(bound))
	}
	return bound != k
}

func (d demand) resize() (apint.Known, ir.Value) {
	source, width := d.in.Operand(0), d.mask.Width()
	if d.in.Op() == ir.ZExt {
		known, changed := d.operand(0, d.needs(0))
		if changed {
			return d.changed()
		}
		if sign := known.Width() - 1; d.in.Has(ir.NonNeg) && !known.IsNegative() {
			known.Zero = known.Zero.SetBit(sign)
		}
		return known.ZExt(width), nil
	}
	if x, k, ok := ir.WithConstant(source, ir.LShr); ok && source.HasOneUse() && k.Limit(width) <= d.mask.LeadingZeros() {
		narrow := d.builder().Cast(ir.Trunc, x, d.in.Type(), "")
		return instead(d.builder().Binary(ir.LShr, 0, narrow, d.constant(k.Trunc(width)), ""))
	}
	known, changed := d.operand(0, d.needs(0))
	if changed {
		return d.changed()
	}
	return known.Trunc(width), nil
}

func (d demand) signExtension() (apint.Known, ir.Value) {
	needsSign := d.mask.ActiveBits() > widthOf(d.in.Operand(0))
	known, changed := d.operand(0, d.needs(0))
	switch {
	case changed:
		return instead(d.in)
	case known.IsNonNegative() || !needsSign:
		return instead(d.builder().Cast(ir.ZExt, d.in.Operand(0), d.in.Type(), ""))
	}
	return known.SExt(d.mask.Width()), nil
}
