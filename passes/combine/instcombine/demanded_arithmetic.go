// Demanded bits through arithmetic, shifts and intrinsics.

package instcombine

import (
	"cmp"

	"github.com/optplay/optplay/analysis/demanded"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// carried demands bits of an operand of add, sub or mul.
func (d demand) carried(i int, mask apint.Int) (known apint.Known, changed bool) {
	if changed = d.shrink(i, mask); !changed {
		known, changed = d.operand(i, mask)
	}
	if changed && !mask.IsAllOnes() {
		d.in.DropFlags(ir.NUW | ir.NSW)
	}
	return known, changed
}

func (d demand) sum() (apint.Known, ir.Value) {
	in, mask, isAdd := d.in, d.needs(1), d.in.Op() == ir.Add
	y, changed := d.carried(1, mask)
	if changed {
		return instead(in)
	}
	// No carry comes out of low bits to which nothing is added.
	idle := y.Zero.AndNot(d.mask).TrailingOnes()
	flags := in.Flags()
	x, changed := d.carried(0, mask.AndNot(apint.LowBits(mask.Width(), idle)))
	if changed && mask.IsAllOnes() {
		in.SetFlags(flags)
	}
	k, isConstant := ir.AsIntOrSplat(in.Operand(1))
	minuend, fromConstant := ir.AsIntOrSplat(in.Operand(0))
	switch {
	case changed:
		return instead(in)
	case mask.IsSubsetOf(y.Zero):
		return instead(in.Operand(0))
	case (isAdd || mask.IsOne()) && mask.IsSubsetOf(x.Zero):
		return instead(in.Operand(1))
	case isAdd && isConstant && k == apint.OneBit(k.Width(), mask.ActiveBits()-1):
		return instead(d.builder().Binary(ir.Xor, 0, in.Operand(0), in.Operand(1), ""))
	case !isAdd && fromConstant && mask.IsSubsetOf(minuend):
		return instead(d.builder().Not(in.Operand(1), ""))
	}
	return facts.KnownOfBinary(in.Op(), in.Flags(), x, y), nil
}

func (d demand) product() (apint.Known, ir.Value) {
	for i := range 2 {
		if _, changed := d.carried(i, d.needs(i)); changed {
			return instead(d.in)
		}
	}
	if x := d.in.Operand(0); x == d.in.Operand(1) && d.mask.ActiveBits() <= 2 && !d.mask.IsAllOnes() { // a square is 0 or 1, modulo 4
		if d.mask.IsOne() {
			return instead(x)
		}
		return instead(d.builder().Binary(ir.And, 0, x, ir.ConstInt(x.Type(), 1), ""))
	}
	lowest := d.mask.TrailingZeros()
	if x, k, ok := ir.WithConstant(d.in, ir.Mul); ok && d.mask.IsPowerOf2() && k.TrailingZeros() == lowest {
		return instead(d.builder().Binary(ir.Shl, 0, x, ir.ConstInt(x.Type(), int64(lowest)), ""))
	}
	return d.asked()
}

// constantAmount is how far a shift goes, if that is a constant below the width.
func constantAmount(shift *ir.Instr) (int, bool) {
	k, ok := ir.AsIntOrSplat(shift.Operand(1))
	if !ok {
		return 0, false
	}
	amount := k.Limit(k.Width())
	return amount, amount < k.Width()
}

// isHalfOfRotate reports whether a shift is or-ed with the opposite shift, which a funnel shift will replace.
func isHalfOfRotate(shift *ir.Instr, amount int) bool {
	if !shift.HasOneUse() || shift.FirstUse().Instr().Op() != ir.Or {
		return false
	}
	other := ir.AsInstr(shift.FirstUse().Instr().Operand(1 - shift.FirstUse().Index()))
	if other == nil || other.Op() == shift.Op() || other.Op() != ir.Shl && other.Op() != ir.LShr || !other.HasOneUse() {
		return false
	}
	rest, ok := constantAmount(other)
	return ok && amount+rest == widthOf(shift)
}

// fromLowest counts the bits from the lowest that matters to the top.
func (d demand) fromLowest() int { return d.mask.Width() - d.mask.TrailingZeros() }

func (d demand) leftShift() (apint.Known, ir.Value) {
	in := d.in
	amount, ok := constantAmount(in)
	if !ok {
		if !d.mask.IsNegative() {
			if _, changed := d.operand(0, d.needs(0)); changed {
				return d.changed()
			}
		}
		return d.asked()
	}
	if v := cmp.Or(d.mergedShifts(amount), d.shiftedConstant(amount)); v != nil {
		return instead(v)
	}
	if isHalfOfRotate(in, amount) {
		return d.asked()
	}
	if d.mask.TrailingZeros() >= amount && in.Has(ir.NSW) && d.c.q.SignBits(in.Operand(0))-amount >= d.fromLowest() {
		return instead(in.Operand(0))
	}
	distance := d.c.q.Known(in.Operand(1))
	known, changed := d.operand(0, d.needsOfFirst(distance).Or(demanded.Promised(in, distance)))
	if changed {
		return instead(in)
	}
	return facts.KnownOfBinary(ir.Shl, in.Flags(), known, distance), nil
}

// mergedShifts makes one shift of (x >> down) << up, if the bits that the pair clears do not matter.
func (d demand) mergedShifts(up int) ir.Value {
	right := ir.AsInstr(d.in.Operand(0))
	if right == nil || right.Op() != ir.LShr && right.Op() != ir.AShr {
		return nil
	}
	down, ok := constantAmount(right)
	cleared := apint.BitsBetween(d.mask.Width(), max(up-down, 0), up)
	x := right.Operand(0)
	switch {
	case !ok || up == 0 || down == 0 || cleared.Intersects(d.mask):
		return nil
	case up == down:
		return x
	case !right.HasOneUse():
		return nil
	case up > down:
		return d.builder().Binary(ir.Shl, d.in.Flags(), x, ir.ConstInt(x.Type(), int64(up-down)), "")
	}
	return d.builder().Binary(right.Op(), right.Flags(), x, ir.ConstInt(x.Type(), int64(down-up)), "")
}

// shiftedConstant applies a shift in advance to a constant that is shifted the other way, if the bits that it fills do not matter.
func (d demand) shiftedConstant(amount int) ir.Value {
	back, room := ir.Shl, d.mask.LeadingZeros()
	if d.in.Op() == ir.Shl {
		back, room = ir.LShr, d.mask.TrailingZeros()
	}
	inner := ir.AsOp(d.in.Operand(0), back)
	if inner == nil || room < amount {
		return nil
	}
	k, ok := ir.AsIntOrSplat(inner.Operand(0))
	switch {
	case ok && back == ir.Shl && k.TrailingZeros() >= amount:
		return d.builder().Binary(back, 0, d.constant(k.LShr(amount)), inner.Operand(1), "")
	case ok && back == ir.LShr && k.LeadingZeros() >= amount:
		return d.builder().Binary(back, 0, d.constant(k.Shl(amount)), inner.Operand(1), "")
	}
	return nil
}

func (d demand) rightShift() (apint.Known, ir.Value) {
	in, x, signed := d.in, d.in.Operand(0), d.in.Op() == ir.AShr
	amount, ok := constantAmount(in)
	seesFill := !ok || d.mask.LeadingZeros() < amount
	switch {
	case !signed && ok && isHalfOfRotate(in, amount):
		return d.asked()
	case (signed || !seesFill) && d.c.q.SignBits(x) >= d.fromLowest():
		return instead(x)
	case signed && d.mask.IsOne():
		return instead(d.builder().Binary(ir.LShr, 0, x, in.Operand(1), ""))
	case !ok:
		return d.asked()
	}
	if v := d.shiftedConstant(amount); v != nil {
		return instead(v)
	}
	distance := d.c.q.Known(in.Operand(1))
	known, changed := d.operand(0, d.needsOfFirst(distance))
	switch {
	case changed:
		return d.changed()
	case signed && (known.IsNonNegative() || !seesFill):
		return instead(d.builder().Binary(ir.LShr, in.Flags(), x, in.Operand(1), in.Name()))
	}
	return facts.KnownOfBinary(in.Op(), in.Flags(), known, distance), nil
}

func (d demand) division() (apint.Known, ir.Value) {
	x, k, ok := ir.WithConstant(d.in, d.in.Op())
	if !ok || k.IsZero() {
		return d.asked()
	}
	if d.in.Op() == ir.SRem {
		if !k.IsPowerOf2() || k.IsAllOnes() {
			return d.asked()
		}
		if d.mask.ULT(k) {
			return instead(x)
		}
	}
	if _, changed := d.operand(0, d.needs(0)); changed {
		return d.changed()
	}
	return d.asked()
}

func (d demand) call() (apint.Known, ir.Value) {
	in := d.in
	switch id := in.Intrinsic(); id {
	case intrinsic.Abs:
		if d.mask.IsOne() {
			return instead(in.Operand(0))
		}
	case intrinsic.BSwap:
		// One byte can be shifted to its place.
		if from := d.mask.TrailingZeros() &^ 7; d.mask.ActiveBits() <= from+8 {
			op, distance := ir.LShr, byteSwapped(from, d.mask.Width())-from
			if distance < 0 {
				op, distance = ir.Shl, -distance
			}
			return instead(d.builder().Binary(op, 0, in.Operand(0), ir.ConstInt(in.Type(), int64(distance)), ""))
		}
	case intrinsic.FShl, intrinsic.FShr:
		return d.funnelShift()
	case intrinsic.UMax, intrinsic.UMin:
		// A bound that lies below all the bits that matter can only change the others.
		k, ok := ir.AsIntOrSplat(in.Operand(1))
		if ok && id == intrinsic.UMin {
			k = k.Not()
		}
		if ok && k.ActiveBits() <= d.mask.TrailingZeros() {
			return instead(in.Operand(0))
		}
	}
	return d.asked()
}

func (d demand) funnelShift() (apint.Known, ir.Value) {
	in, width := d.in, d.mask.Width()
	if amountBits := d.needs(2); width > 1 && !amountBits.IsAllOnes() {
		if _, changed := d.operand(2, amountBits); changed {
			in.DropUBPromises()
			return d.changed()
		}
	}
	k, ok := ir.AsIntOrSplat(in.Operand(2))
	if !ok || in.Operand(0) == in.Operand(1) || k.IsZero() || k.Limit(width) == width {
		return d.asked()
	}
	for i := range 2 {
		if _, changed := d.operand(i, d.needs(i)); changed {
			in.DropUBPromises()
			return d.changed()
		}
	}
	return d.asked()
}
