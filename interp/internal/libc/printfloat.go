// printf's conversions of floats.

package libc

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// floatParts is a float's magnitude as %a writes it: mantissa × 16^-fractionDigits × 2^exponent.
type floatParts struct {
	mantissa                 uint64
	fractionDigits, exponent int
}

func (p *printer) floatArgument() (apfloat.Float, floatParts) {
	if p.length != "L" {
		bits := p.argument(8, false).Bits
		parts, field := floatParts{mantissa: bits & (1<<52 - 1), fractionDigits: 13}, int(bits>>52&0x7ff)
		if parts.exponent = max(field, 1) - 1023; field != 0 {
			parts.mantissa |= 1 << 52
		}
		return apfloat.FromBits(apfloat.Double, apint.New(64, bits)), parts
	}
	triple := p.module().Header().Triple
	if isX87 := triple == "" || (strings.HasPrefix(triple, "x86_64") && !strings.Contains(triple, "windows") && !strings.Contains(triple, "android")); !isX87 {
		panic(monitor.Stopf(monitor.Unsupported, "the interpreter's printf writes a long double only as x86-64 has it"))
	}
	p.Charge(1000)
	p.next = p.next.Plus(-p.next.Bits & 15)
	mantissa, top := p.argument(8, false).Bits, p.argument(2, false).Bits
	parts := floatParts{mantissa: mantissa, fractionDigits: 15, exponent: max(int(top&0x7fff), 1) - 16383 - 3}
	return apfloat.FromBits(apfloat.X87, apint.New(80, top).Shl(64).Or(apint.New(80, mantissa))), parts
}

// hexadecimal writes what follows "0x". As in glibc, rounding may carry into the first digit.
func (p *printer) hexadecimal(x floatParts) string {
	if x.mantissa == 0 {
		x.exponent = 0
	}
	if 0 <= p.precision && p.precision < x.fractionDigits {
		dropped := 4 * (x.fractionDigits - p.precision)
		kept, rest, half := x.mantissa>>dropped, x.mantissa&(1<<dropped-1), uint64(1)<<(dropped-1)
		if rest > half || (rest == half && kept&1 == 1) {
			kept++
		}
		if kept>>(4*p.precision) > 0xf {
			kept, x.exponent = kept>>4, x.exponent+4
		}
		x.mantissa, x.fractionDigits = kept, p.precision
	}
	digits := fmt.Sprintf("%0*x", 1+x.fractionDigits, x.mantissa)
	fraction := strings.TrimRight(digits[1:], "0")
	fraction += strings.Repeat("0", max(p.precision-len(fraction), 0))
	if fraction != "" || p.has("#") {
		fraction = "." + fraction
	}
	return fmt.Sprintf("%s%sp%+d", digits[:1], fraction, x.exponent)
}

func (p *printer) float(verb byte) string {
	x, parts := p.floatArgument()
	prefix, precision := p.sign(x.IsNegative()), p.precision
	switch {
	case x.IsNaN():
		return p.pad(prefix, "nan", false)
	case x.IsInf():
		return p.pad(prefix, "inf", false)
	case verb == 'a':
		return p.pad(prefix+"0x", p.hexadecimal(parts), true)
	}
	write := func(verb byte, precision int) string {
		if x.Format() == apfloat.Double {
			return strconv.FormatFloat(math.Abs(x.Float64()), verb, precision, 64)
		}
		magnitude := new(big.Float).SetUint64(parts.mantissa)
		return magnitude.SetMantExp(magnitude, parts.exponent-4*parts.fractionDigits).Text(verb, precision)
	}
	if precision < 0 {
		precision = 6
	}
	trims := verb == 'g' && !p.has("#")
	if verb == 'g' {
		verb, precision = 'e', max(precision, 1)-1
		_, written, _ := strings.Cut(write('e', precision), "e")
		if exponent, _ := strconv.Atoi(written); -4 <= exponent && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	digits, exponent, hasExponent := strings.Cut(write(verb, precision), "e")
	if trims && precision > 0 {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	} else if precision == 0 && p.has("#") {
		digits += "."
	}
	if hasExponent {
		digits += "e" + exponent
	}
	return p.pad(prefix, digits, true)
}
