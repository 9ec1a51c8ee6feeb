// Known bits: a set of integers described one bit at a time.

package apint

// Known says which bits of a value are certainly clear or set.
//
// An operation returns what holds for every result that is not poison. If there
// is none, it may return anything, but never a conflict that its operands lacked.
type Known struct {
	Zero, One Int // masks of the bits known to be 0, and to be 1
}

// Unknown returns the description of any value.
func Unknown(width int) Known {
	zero := Zero(width)
	return Known{zero, zero}
}

// KnownConstant returns the description of x alone.
func KnownConstant(x Int) Known { return Known{x.Not(), x} }

// Width returns the number of bits in the value.
func (k Known) Width() int { return k.Zero.Width() }

// isNarrow reports whether words hold the masks. The hottest operations then work on those.
func (k Known) isNarrow() bool { return k.Width() <= 64 }

// with returns a narrow description as wide as k.
func (k Known) with(zero, one uint64) Known {
	mask := lowMask(k.Width())
	return Known{Int{zero & mask, k.Zero.rest}, Int{one & mask, k.Zero.rest}}
}

// Mask returns the bits that are known.
func (k Known) Mask() Int { return k.Zero.Or(k.One) }

// keep forgets the bits outside mask.
func (k Known) keep(mask Int) Known { return Known{k.Zero.And(mask), k.One.And(mask)} }

// Constant returns the value, if every bit is known.
func (k Known) Constant() (Int, bool) { return k.One, k.Zero.Xor(k.One).IsAllOnes() }

// IsUnknown reports whether no bit is known.
func (k Known) IsUnknown() bool { return k.Zero.IsZero() && k.One.IsZero() }

// HasConflict reports whether a bit is claimed to be both 0 and 1, so that no value fits.
func (k Known) HasConflict() bool { return k.Zero.Intersects(k.One) }

// Allows reports whether x fits the description.
func (k Known) Allows(x Int) bool { return !x.Intersects(k.Zero) && k.One.IsSubsetOf(x) }

// IsNonZero reports whether some bit is certainly set.
func (k Known) IsNonZero() bool { return !k.One.IsZero() }

// IsNegative reports whether the sign bit is certainly set.
func (k Known) IsNegative() bool { return k.One.IsNegative() }

// IsNonNegative reports whether the sign bit is certainly clear.
func (k Known) IsNonNegative() bool { return k.Zero.IsNegative() }

// UMin returns the least unsigned value that fits.
func (k Known) UMin() Int { return k.One }

// UMax returns the greatest unsigned value that fits.
func (k Known) UMax() Int { return k.Zero.Not() }

// SMin returns the least signed value that fits.
func (k Known) SMin() Int {
	if k.isNarrow() {
		return Int{k.One.low | 1<<(uint(k.Width()-1)&63)&^k.Zero.low, k.One.rest}
	}
	return k.One.Or(SignedMin(k.Width()).AndNot(k.Zero))
}

// SMax returns the greatest signed value that fits.
func (k Known) SMax() Int { return k.Not().SMin().Not() }

// Range returns the values between the signed or the unsigned bounds.
func (k Known) Range(signed bool) Range {
	switch {
	case k.HasConflict():
		return EmptyRange(k.Width())
	case signed:
		return Between(k.SMin(), k.SMax())
	}
	return Between(k.UMin(), k.UMax())
}

// MinLeadingZeros returns how many leading bits are certainly clear.
func (k Known) MinLeadingZeros() int { return k.Zero.LeadingOnes() }

// MaxLeadingZeros returns how many leading bits may be clear.
func (k Known) MaxLeadingZeros() int { return k.One.LeadingZeros() }

// MinLeadingOnes returns how many leading bits are certainly set.
func (k Known) MinLeadingOnes() int { return k.One.LeadingOnes() }

// MinTrailingZeros returns how many trailing bits are certainly clear.
func (k Known) MinTrailingZeros() int { return k.Zero.TrailingOnes() }

// MaxTrailingZeros returns how many trailing bits may be clear.
func (k Known) MaxTrailingZeros() int { return k.One.TrailingZeros() }

// MinSignBits returns how many leading bits certainly equal the sign bit, itself included.
func (k Known) MinSignBits() int { return max(k.MinLeadingZeros(), k.MinLeadingOnes(), 1) }

// MaxActiveBits returns how many bits the unsigned value may need.
func (k Known) MaxActiveBits() int { return k.Width() - k.MinLeadingZeros() }

// MinPopCount returns how many bits are certainly set.
func (k Known) MinPopCount() int { return k.One.PopCount() }

// MaxPopCount returns how many bits may be set.
func (k Known) MaxPopCount() int { return k.Width() - k.Zero.PopCount() }

// Either describes a value that fits k or l, as a phi's does: it keeps what both know.
func (k Known) Either(l Known) Known { return Known{k.Zero.And(l.Zero), k.One.And(l.One)} }

// Both describes a value that fits k and l: it keeps what either knows, and may have a conflict.
func (k Known) Both(l Known) Known { return Known{k.Zero.Or(l.Zero), k.One.Or(l.One)} }

// refine adds what l knows of the bits that k does not.
func (k Known) refine(l Known) Known {
	if k.isNarrow() {
		return k.with(k.Zero.low|l.Zero.low&^k.One.low, k.One.low|l.One.low&^k.Zero.low)
	}
	return Known{k.Zero.Or(l.Zero.AndNot(k.One)), k.One.Or(l.One.AndNot(k.Zero))}
}

// Compare returns the outcome of "k p l", and whether the known bits decide it.
func (k Known) Compare(p Pred, l Known) (holds, decided bool) {
	if (p == EQ || p == NE) && k.Both(l).HasConflict() {
		return p == NE, true
	}
	r, s := k.Range(p.IsSigned()), l.Range(p.IsSigned())
	holds = r.Always(p, s)
	return holds, holds || r.Always(p.Inverse(), s)
}

// ZExt describes the value widened with zeros, or truncated.
func (k Known) ZExt(width int) Known { return Known{k.UMax().ZExt(width).Not(), k.One.ZExt(width)} }

// SExt describes the value widened with its sign, or truncated.
func (k Known) SExt(width int) Known { return Known{k.Zero.SExt(width), k.One.SExt(width)} }

// AnyExt describes the value widened with unknown bits, or truncated.
func (k Known) AnyExt(width int) Known { return Known{k.Zero.ZExt(width), k.One.ZExt(width)} }

// Trunc describes the low width bits.
func (k Known) Trunc(width int) Known { return k.AnyExt(width) }

// ByteSwap describes the value with its bytes reversed.
func (k Known) ByteSwap() Known { return Known{k.Zero.ByteSwap(), k.One.ByteSwap()} }

// BitReverse describes the value with its bits reversed.
func (k Known) BitReverse() Known { return Known{k.Zero.BitReverse(), k.One.BitReverse()} }

// Not describes ^k.
func (k Known) Not() Known { return Known{k.One, k.Zero} }

// And describes k & l.
func (k Known) And(l Known) Known { return Known{k.Zero.Or(l.Zero), k.One.And(l.One)} }

// Or describes k | l.
func (k Known) Or(l Known) Known { return Known{k.Zero.And(l.Zero), k.One.Or(l.One)} }

// Xor describes k ^ l.
func (k Known) Xor(l Known) Known {
	return KnownConstant(k.One.Xor(l.One)).keep(k.Mask().And(l.Mask()))
}

// String spells the bits from the highest down as 0, 1, ? for unknown and ! for a conflict.
func (k Known) String() string {
	text := make([]byte, k.Width())
	for i := range text {
		text[len(text)-1-i] = "?01!"[k.Zero.Extract(1, i).low+2*k.One.Extract(1, i).low]
	}
	return string(text)
}
