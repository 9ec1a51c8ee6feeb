// The fast paths: operations on up to 64 bits whose operands and result are plain numbers.
// Whatever is in any way special is left to compute, and a property test holds the two together.

package vm

import (
	"math"
	"math/bits"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/intrinsic"
)

const (
	equal   = uint8(apfloat.Equal)
	greater = uint8(apfloat.Greater)
	less    = uint8(apfloat.Less)
)

var quickCodes = [ir.NumOpcodes]opcode{
	ir.Add: opAdd, ir.Sub: opSub, ir.Mul: opMul, ir.UDiv: opUDiv, ir.SDiv: opSDiv, ir.URem: opURem, ir.SRem: opSRem,
	ir.And: opAnd, ir.Or: opOr, ir.Xor: opXor, ir.Shl: opShl, ir.LShr: opLShr, ir.AShr: opAShr, ir.ICmp: opICmp,
	ir.Trunc: opZExt, ir.ZExt: opZExt, ir.SExt: opSExt,
	ir.FAdd: opFAdd, ir.FSub: opFSub, ir.FMul: opFMul, ir.FDiv: opFDiv, ir.FCmp: opFCmp, ir.FPExt: opFloatCast, ir.FPTrunc: opFloatCast,
	ir.SIToFP: opIntToFloat, ir.UIToFP: opIntToFloat, ir.FPToSI: opFloatToInt, ir.FPToUI: opFloatToInt,
}

func fitsHardware(t *ir.Type) bool {
	return t.Kind() == ir.FloatType || t.Kind() == ir.DoubleType || !t.IsFloat() && bitsOf(t) <= 64
}

// quickOp picks the fast path of an operation, if it has one.
func quickOp(s *operation) op {
	if !fitsHardware(s.result) || !fitsHardware(s.operands[0]) || s.flags&ir.FastMath != 0 {
		return op{code: opCompute}
	}
	o := op{code: quickCodes[s.op], width: uint8(bitsOf(s.operands[0])), to: uint8(bitsOf(s.result)), flags: s.flags}
	o.imm, o.signed = memory.Mask(int(o.to)), s.op == ir.SIToFP || s.op == ir.FPToSI
	predicate := s.predicate
	switch s.id {
	case intrinsic.SMin:
		o.code, predicate = opMinMax, ir.SLT
	case intrinsic.SMax:
		o.code, predicate = opMinMax, ir.SGT
	case intrinsic.UMin:
		o.code, predicate = opMinMax, ir.ULT
	case intrinsic.UMax:
		o.code, predicate = opMinMax, ir.UGT
	case intrinsic.FShl:
		o.code, o.orders = opFunnel, less
	case intrinsic.FShr:
		o.code, o.orders = opFunnel, greater
	case intrinsic.FMulAdd:
		o.code = opFMulAdd
	}
	switch o.code {
	case opFCmp:
		o.orders = uint8(predicate)
	case opICmp, opMinMax:
		o.orders, o.signed = ordersOf(predicate), predicate.IsSigned()
		if s.operands[0].IsPointer() {
			o.code = opPointerCompare
		}
	}
	return o
}

func ordersOf(p ir.Predicate) (orders uint8) {
	if p.HoldsWhenEqual() {
		orders |= equal
	}
	if p.IsGreater() || p == ir.NE {
		orders |= greater
	}
	if p.IsLess() || p == ir.NE {
		orders |= less
	}
	return orders
}

// signed reads the low bits of x as a signed number.
func signed(x uint64, width uint8) int64 {
	unused := (64 - width) & 63
	return int64(x<<unused) >> unused
}

// quick computes an operation, unless it must leave that to the general path. The op's imm masks the result.
func quick(o *op, x, y, z uint64) (result uint64, ok bool) {
	w := o.width
	switch o.code {
	case opAdd:
		r := (x + y) & o.imm
		return r, o.keeps(r >= x, signed((x^r)&(y^r), w) >= 0)
	case opSub:
		r := (x - y) & o.imm
		return r, o.keeps(x >= y, signed((x^y)&(x^r), w) >= 0)
	case opMul:
		high, low := bits.Mul64(x, y)
		a, b := signed(x, w), signed(y, w)
		signedHigh, signedLow := bits.Mul64(uint64(a), uint64(b))
		signedHigh -= uint64(a>>63&b) + uint64(b>>63&a)
		return low & o.imm, o.keeps(high == 0 && low <= o.imm, int64(signedLow) == signed(low, w) && int64(signedHigh) == int64(signedLow)>>63)
	case opUDiv, opURem:
		if y == 0 {
			return 0, false
		} else if o.code == opURem {
			return x % y, true
		}
		return x / y, o.flags == 0 || x%y == 0
	case opSDiv, opSRem:
		a, b := signed(x, w), signed(y, w)
		if b == 0 || b == -1 {
			return 0, false
		} else if o.code == opSRem {
			return uint64(a%b) & o.imm, true
		}
		return uint64(a/b) & o.imm, o.flags == 0 || a%b == 0
	case opAnd:
		return x & y, true
	case opOr:
		return x | y, o.flags == 0 || x&y == 0
	case opXor:
		return x ^ y, true
	case opShl:
		r := x << (y & 63) & o.imm
		return r, y < uint64(w) && o.keeps(r>>(y&63) == x, signed(r, w)>>(y&63) == signed(x, w))
	case opLShr:
		return x >> (y & 63), y < uint64(w) && (o.flags == 0 || bits.TrailingZeros64(x) >= int(y))
	case opAShr:
		return uint64(signed(x, w)>>(y&63)) & o.imm, y < uint64(w) && (o.flags == 0 || bits.TrailingZeros64(x) >= int(y))
	case opFunnel:
		left := z % uint64(w)
		if o.orders == greater {
			left = uint64(w) - left
		}
		return (x<<left | y>>(uint64(w)-left)) & o.imm, true
	case opICmp, opPointerCompare:
		return asBit(o.holds(x, y)), o.flags == 0 || signed(x^y, w) >= 0
	case opMinMax:
		if o.holds(x, y) {
			return x, true
		}
		return y, true
	case opZExt:
		r := x & o.imm
		return r, o.flags == 0 || o.keeps(r == x, signed(r, o.to) == signed(x, w)) && (o.flags != ir.NonNeg || signed(x, w) >= 0)
	case opSExt:
		return uint64(signed(x, w)) & o.imm, true
	case opCompute:
		return 0, false
	}
	return quickFloat(o, x, y, z)
}

// keeps reports whether a result keeps the promises nuw and nsw, given whether it fits without and with a sign.
func (o *op) keeps(fitsUnsigned, fitsSigned bool) bool {
	return (fitsSigned || o.flags&ir.NSW == 0) && (fitsUnsigned || o.flags&ir.NUW == 0)
}

func (o *op) holds(x, y uint64) bool {
	switch {
	case x == y:
		return o.orders&equal != 0
	case o.signed && signed(x, o.width) < signed(y, o.width), !o.signed && x < y:
		return o.orders&less != 0
	}
	return o.orders&greater != 0
}

func asBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func toHardware(x uint64, width uint8) float64 {
	if width == 32 {
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(x)
}

// fromHardware declines a NaN, whose payload is a choice.
func fromHardware(v float64, width uint8) (uint64, bool) {
	if width == 32 {
		return uint64(math.Float32bits(float32(v))), math.Abs(v) <= math.MaxFloat32
	}
	return math.Float64bits(v), !math.IsNaN(v)
}

// quickFloat works on floats as doubles, which are wide enough that rounding twice does no harm.
func quickFloat(o *op, x, y, z uint64) (result uint64, ok bool) {
	a, b := toHardware(x, o.width), toHardware(y, o.width)
	switch o.code {
	case opFAdd:
		a += b
	case opFSub:
		a -= b
	case opFMul:
		a *= b
	case opFDiv:
		a /= b
	case opFMulAdd:
		product, fits := fromHardware(a*b, o.to)
		result, ok = fromHardware(toHardware(product, o.to)+toHardware(z, o.to), o.to)
		return result, ok && fits
	case opFCmp:
		order := asBit(a == b)*uint64(equal) | asBit(a > b)*uint64(greater) | asBit(a < b)*uint64(less)
		return asBit(uint64(o.orders)&order != 0), order != 0
	case opIntToFloat:
		n := signed(x, o.width)
		result, ok = fromHardware(float64(n), o.to)
		return result, ok && -1<<53 < n && n < 1<<53 && (o.signed || n >= 0)
	case opFloatToInt:
		n := int64(a)
		return uint64(n) & o.imm, math.Abs(a) < 1<<62 && (o.signed && signed(uint64(n), o.to) == n || !o.signed && n >= 0 && uint64(n) <= o.imm)
	}
	return fromHardware(a, o.to)
}
