// The formats of printf, as glibc writes them.

package libc

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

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
		panic(monitor.Undefinedf("the format asks for more arguments than the call has").As(monitor.MissingArgument))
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
	if rest, isArgument := strings.CutPrefix(p.rest, "*"); isArgument {
		p.rest = rest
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
		if rest, hasPrecision := strings.CutPrefix(p.rest, "."); hasPrecision {
			p.rest = rest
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
	if !takesLength(verb, p.length) {
		panic(p.unknown(verb))
	}
	switch verb {
	case '%':
		return "%"
	case 'c':
		c := p.argument(4, false)
		if p.length == "l" {
			return p.pad("", narrowCharacter(c), false)
		}
		return p.pad("", string([]byte{byte(c.Bits)}), false)
	case 's':
		text, limit := p.argument(p.PointerSize, true), uint64(max(p.precision, -1))
		if p.length == "l" {
			return p.pad("", p.wideString(text, limit), false)
		}
		return p.pad("", p.stringAt(text, limit), false)
	case 'p':
		if address := p.argument(p.PointerSize, false).Bits; address != 0 {
			return p.pad(p.sign(false)+"0x", p.digits(address, 16), p.precision < 0)
		}
		return p.pad("", "(nil)", false)
	case 'd', 'i', 'u', 'o', 'x', 'b':
		return p.integer(verb)
	case 'f', 'e', 'g', 'a':
		return p.float(verb)
	case 'X', 'F', 'E', 'G', 'A':
		return strings.ToUpper(p.convert(verb | 0x20))
	}
	panic(p.unknown(verb))
}

func (p *printer) unknown(verb byte) *monitor.Stop {
	return monitor.Stopf(monitor.Unsupported, "the interpreter's printf has no conversion %q", "%"+p.length+string(rune(verb)))
}

func takesLength(verb byte, length string) bool {
	lengths := []string{""}
	switch lower(verb) {
	case 'd', 'i', 'u', 'o', 'x', 'b':
		lengths = append(lengths, "hh", "h", "l", "ll", "q", "L", "j", "z", "t")
	case 'f', 'e', 'g', 'a':
		lengths = append(lengths, "l", "L")
	case 'c', 's':
		lengths = append(lengths, "l")
	}
	return slices.Contains(lengths, length)
}

func narrowCharacter(wide cell) string {
	if wide.Bits > unicode.MaxASCII {
		panic(monitor.Stopf(monitor.Unsupported, "the interpreter's printf writes no wide character beyond ASCII"))
	}
	return string(rune(wide.Bits))
}

func (p *printer) wideString(text cell, limit uint64) string {
	size := uint64(4)
	if bytes, ok := ir.MDAsInt(p.module().Flag("wchar_size")); ok && bytes.Uint64() == 2 {
		size = 2
	}
	var narrow strings.Builder
	for i := range limit {
		p.Charge(1)
		c := p.Load(p.Read(text.Plus(i*size), size, 1), int(size), false)
		if p.Defined(c, "the C library reads a wide character that is %s") == 0 {
			break
		}
		narrow.WriteString(narrowCharacter(c))
	}
	return narrow.String()
}

func (p *printer) module() *ir.Module { return ir.AsInstr(p.host.Site()).Function().Module() }

// digits writes a number with as many digits as the precision asks for, or more.
func (p *printer) digits(n uint64, base int) string {
	digits := strconv.FormatUint(n, base)
	if n == 0 && p.precision == 0 {
		digits = ""
	}
	return strings.Repeat("0", max(p.precision-len(digits), 0)) + digits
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
	digits := p.digits(n, base)
	if p.has("#") && verb == 'o' && !strings.HasPrefix(digits, "0") {
		prefix = "0"
	} else if p.has("#") && n != 0 && (verb == 'x' || verb == 'b') {
		prefix = "0" + string(rune(verb))
	}
	return p.pad(prefix, digits, p.precision < 0)
}
