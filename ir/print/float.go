// Floating-point constants: in decimal where six digits read back exactly, and otherwise as bits.

package print

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/optplay/optplay/ir"
)

func (p *Printer) float(c *ir.Const) *Printer {
	low := c.Int().Uint64()
	high := func() uint64 { return c.Int().LShr(64).Uint64() }
	switch c.Type().Kind() {
	case ir.HalfType:
		return p.str("0xH").hex(low, 4)
	case ir.BFloatType:
		return p.str("0xR").hex(low, 4)
	case ir.X87Type:
		return p.str("0xK").hex(high(), 4).hex(low, 16)
	case ir.FP128Type:
		return p.str("0xL").hex(low, 16).hex(high(), 16)
	case ir.PPCFP128Type:
		return p.str("0xM").hex(low, 16).hex(high(), 16)
	}
	x := c.Float().Float64()
	if text, ok := decimal(x); ok {
		return p.str(text)
	}
	encoding := math.Float64bits(x)
	return p.str("0x").hex(encoding, (bits.Len64(encoding)+3)/4)
}

// decimal writes x as d.ddddd0e±dd, if opt would.
func decimal(x float64) (string, bool) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return "", false
	}
	if x == math.Trunc(x) && math.Abs(x) < 1e6 {
		return strconv.FormatFloat(x, 'e', 6, 64), true
	}
	if nearest, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 5, 64), 64); nearest != x {
		return "", false
	}
	digits, exponent := sixDigits(math.Abs(x))
	text := digits[:1] + "." + digits[1:] + "0e" + exponentText(exponent)
	if x < 0 {
		text = "-" + text
	}
	back, _ := strconv.ParseFloat(text, 64)
	return text, back == x
}

// sixDigits rounds as opt does: it first cuts the exact digits to about 20 bits, which sometimes
// leaves no seventh digit to round by. So 1e-6 comes out as 9.99999e-07, and is printed as bits.
func sixDigits(x float64) (digits string, exponent int) {
	exact := new(big.Rat).SetFloat64(x)
	places := exact.Denom().BitLen() - 1
	whole := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(places)), nil)
	digits = whole.Mul(whole, exact.Num()).String()
	exponent = len(digits) - 1 - places

	const keptBits, digitsPer196Bits = 20, 59
	digits = digits[:len(digits)-max(whole.BitLen()-keptBits, 0)*digitsPer196Bits/196]
	seven, _ := strconv.Atoi((digits + "000000")[:7])
	digits = strconv.Itoa((seven + 5) / 10)
	return digits[:6], exponent + len(digits) - 6
}

func exponentText(exponent int) string {
	sign := "+"
	if exponent < 0 {
		sign, exponent = "-", -exponent
	}
	if exponent < 10 {
		sign += "0"
	}
	return sign + strconv.Itoa(exponent)
}
