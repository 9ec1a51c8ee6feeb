// The formats of printf, as glibc writes them.

package libc

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

// maxField bounds a width or a precision, and maxText what one call writes beyond its strings.
const maxField, maxText = 1 << 16, 1 << 26

type printer struct {
	*Library
	next cell // points to the next argument
	rest string

	flags, length    string // of the conversion in hand
	width, precision int    // the latter is negative if none is given
}

func (p *printer) has(flag string) bool { return strings.Contains(p.flags, flag) }

func (p *printer) argument(size uint64, isPointer bool) cell {
	if o := p.Target(p.next); o != nil && p.next.Bits-o.Base >= o.Size {
		panic(monitor.Undefinedf("the format asks for more arguments than the call has"))
	}
	c := p.Load(p.Read(p.next, size, 1), int(size), isPointer)
	p.Defined(c, "a value to be printed is %s, or narrower than its format")
	p.next = p.next.Plus(ir.AlignUp(size, p.PointerSize))
	return c
}

func (p *printer) take(set string) string {
	before := p.rest
	p.rest = strings.TrimLeft(before, set)
	return before[:len(before)-len(p.rest)]
}

func (p *printer) field() (n int) {
	if p.take("*") != "" {
		n = asInt(p.argument(4, false))
	} else {
		n, _ = strconv.Atoi("0" + p.take("0123456789"))
	}
	if max(n, -n) > maxField {
		panic(monitor.Stopf(monitor.OutputLimit, "a field of the format is wider than the limit of %d", maxField))
	}
	return n
}

func (p *printer) format(format string) string {
	var out strings.Builder
	for {
		literal, rest, more := strings.Cut(format, "%")
		if out.WriteString(literal); !more {
			p.ChargeBytes(uint64(out.Len()))
			return out.String()
		} else if out.Len() > maxText {
			panic(monitor.Stopf(monitor.OutputLimit, "one call formats more than the limit of %d bytes", maxText))
		}
		p.rest = rest
		p.flags, p.precision = p.take("-+ #0'"), -1
		if p.width = p.field(); p.width < 0 {
			p.flags, p.width = p.flags+"-", -p.width
		}
		if p.take(".") != "" {
			p.precision = p.field()
		}
		if p.length = p.take("hlLjztq"); p.rest == "" {
			panic(monitor.Undefinedf("the format ends within a conversion"))
		}
		out.WriteString(p.convert(p.rest[0]))
		format = p.rest[1:]
	}
}

func (p *printer) convert(verb byte) string {
	p.Charge(20)
	switch verb {
	case '%':
		return "%"
	case 'c':
		return p.pad("", string([]byte{byte(p.argument(4, false).Bits)}), false)
	case 's':
		return p.pad("", p.stringAt(p.argument(p.PointerSize, true), uint64(max(p.precision, -1))), false)
	case 'p':
		if address := p.argument(p.PointerSize, false).Bits; address != 0 {
			return p.pad("0x", strconv.FormatUint(address, 16), false)
		}
		return p.pad("", "(nil)", false)
	case 'd', 'i', 'u', 'o', 'x', 'b':
		return p.integer(verb)
	case 'f', 'e', 'g', 'a':
		return p.float(verb)
	case 'X', 'F', 'E', 'G', 'A':
		return strings.ToUpper(p.convert(verb | 0x20))
	}
	panic(monitor.Stopf(monitor.Unsupported, "the interpreter's printf has no conversion %q", "%"+string(rune(verb))))
}

func (p *printer) pad(prefix, body string, mayUseZeros bool) string {
	missing := max(p.width-len(prefix)-len(body), 0)
	switch {
	case p.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case p.has("0") && mayUseZeros:
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (p *printer) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case p.has("+"):
		return "+"
	case p.has(" "):
		return " "
	}
	return ""
}

func (p *printer) integer(verb byte) string {
	size := uint64(8)
	switch p.length {
	case "", "h", "hh":
		size = 4 >> len(p.length)
	case "l", "z", "t":
		size = p.PointerSize
	}
	mask := memory.Mask(8 * int(size))
	n, base, prefix := p.argument(max(size, 4), false).Bits&mask, 10, ""
	switch verb {
	case 'd', 'i':
		if prefix = p.sign(n > mask>>1); n > mask>>1 {
			n = -n & mask
		}
	case 'o':
		base = 8
	case 'x':
		base = 16
	case 'b':
		base = 2
	}
	digits := strconv.FormatUint(n, base)
	if n == 0 && p.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(p.precision-len(digits), 0)) + digits
	if p.has("#") && verb == 'o' && !strings.HasPrefix(digits, "0") {
		prefix = "0"
	} else if p.has("#") && n != 0 && (verb == 'x' || verb == 'b') {
		prefix = "0" + string(rune(verb))
	}
	return p.pad(prefix, digits, p.precision < 0)
}

// floatArgument returns the nearest double, and a way to write the exact magnitude.
func (p *printer) floatArgument() (float64, func(verb byte, precision int) string) {
	if p.length != "L" {
		v := math.Float64frombits(p.argument(8, false).Bits)
		return v, func(verb byte, precision int) string { return strconv.FormatFloat(math.Abs(v), verb, precision, 64) }
	}
	p.next = p.next.Plus(-p.next.Bits & 15) // x86_fp80
	mantissa, top := p.argument(8, false).Bits, int(p.argument(2, false).Bits)
	magnitude := new(big.Float).SetUint64(mantissa)
	magnitude.SetMantExp(magnitude, max(top&0x7fff, 1)-16383-63)
	v := 1.0
	if top&0x7fff == 0x7fff {
		v = math.Float64frombits(0x7ff<<52 | min(mantissa<<1, 1))
	}
	p.Charge(1000)
	return math.Copysign(v, float64(int16(top))), magnitude.Text
}

func (p *printer) float(verb byte) string {
	v, write := p.floatArgument()
	prefix, precision := p.sign(math.Signbit(v)), p.precision
	if math.IsNaN(v) {
		return p.pad(prefix, "nan", false)
	} else if math.IsInf(v, 0) {
		return p.pad(prefix, "inf", false)
	} else if verb == 'a' {
		digits, exponent, _ := strings.Cut(write('x', precision), "p")
		return p.pad(prefix+"0x", digits[2:]+"p"+exponent[:1]+strings.TrimPrefix(exponent[1:], "0"), true)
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
