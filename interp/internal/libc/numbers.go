// Reading numbers from text, and the functions that split a float in two.

package libc

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

func numbers(name string) *Function {
	switch name {
	case "atoi", "atol", "atoll":
		return fixed(1, func(l *Library, a []cell) cell { return l.strtol(a[0], cell{}, 10, true) })
	case "strtol", "strtoll", "strtoul", "strtoull":
		return fixed(3, func(l *Library, a []cell) cell {
			return l.strtol(a[0], a[1], asInt(a[2]), !strings.Contains(name, "u"))
		})
	case "atof":
		return fixed(1, func(l *Library, a []cell) cell { return l.strtod(a[0], cell{}, 8) })
	case "strtod":
		return fixed(2, func(l *Library, a []cell) cell { return l.strtod(a[0], a[1], 8) })
	case "strtof":
		return fixed(2, func(l *Library, a []cell) cell { return l.strtod(a[0], a[1], 4) })
	case "frexp", "frexpf", "modf", "modff":
		return fixed(2, func(l *Library, a []cell) cell {
			x, size := math.Float64frombits(a[0].Bits), uint64(8)
			if name == "frexpf" || name == "modff" {
				x, size = float64(math.Float32frombits(uint32(a[0].Bits))), 4
			}
			if name[0] == 'm' {
				whole, fraction := math.Modf(x)
				if l.store(a[1], size, encoded(whole, size)); math.IsInf(x, 0) {
					fraction = math.Copysign(0, x)
				}
				return encoded(fraction, size)
			}
			fraction, exponent := math.Frexp(x)
			l.store(a[1], 4, number(exponent))
			return encoded(fraction, size)
		})
	}
	return nil
}

func encoded(x float64, size uint64) cell {
	if size == 4 {
		return cell{Bits: uint64(math.Float32bits(float32(x)))}
	}
	return cell{Bits: math.Float64bits(x)}
}

// maxLiteral is how much of a string strtod looks at.
const maxLiteral = 400

// strtod takes the longest start of a string that is a number.
func (l *Library) strtod(p, end cell, size uint64) cell {
	start, x := p.Plus(l.span(p, " \t\n\v\f\r", true)), 0.0
	for text := l.stringAt(start, min(l.span(start, "+-.0123456789abcdefABCDEFxXpPinINtyTY", true), maxLiteral)); text != ""; text = text[:len(text)-1] {
		l.ChargeBytes(uint64(len(text)))
		if parsed, err := strconv.ParseFloat(text, 8*int(size)); !errors.Is(err, strconv.ErrSyntax) {
			x, p = parsed, start.Plus(uint64(len(text)))
			break
		}
	}
	if end.Bits != 0 {
		l.store(end, l.PointerSize, p)
	}
	return encoded(x, size)
}

func (l *Library) strtol(p, end cell, base int, signed bool) cell {
	var i, used uint64
	for isSpace(l.byteAt(p, i)) {
		i++
	}
	negative := l.byteAt(p, i) == '-'
	if negative || l.byteAt(p, i) == '+' {
		i++
	}
	if zero := l.byteAt(p, i) == '0'; zero && (base == 0 || base == 16) && l.byteAt(p, i+1)|0x20 == 'x' {
		base, used, i = 16, i+1, i+2
	} else if zero && base == 0 {
		base = 8
	} else if base == 0 {
		base = 10
	}
	digits := []byte{'0'}
	for ; ; i++ {
		b := l.byteAt(p, i)
		if _, err := strconv.ParseUint(string(rune(b)), base, 8); err != nil {
			break
		}
		digits, used = append(digits, b), i+1
	}
	if end.Bits != 0 {
		l.store(end, l.PointerSize, p.Plus(used))
	}
	n, err := strconv.ParseUint(string(digits), base, 64) // too large a number gives the largest
	switch {
	case signed && negative:
		n = -min(n, 1<<63)
	case signed:
		n = min(n, math.MaxInt64)
	case negative && err == nil:
		n = -n
	}
	return cell{Bits: n}
}
