// Reading numbers from text, and the functions that split a float in two.

package libc

import (
	"math"
	"strings"
)

func numbers(name string) *Function {
	switch name {
	case "atoi", "atol", "atoll":
		return fixed(1, func(l *Library, a []cell) cell {
			kind := integerKind{bits: l.resultBits(), signed: true}
			if name == "atoi" { // which cuts a long down
				kind.bits = max(kind.bits, 8*int(l.PointerSize))
			}
			return l.strtol(a[0], cell{}, 10, kind)
		})
	case "strtol", "strtoll", "strtoul", "strtoull", "__isoc23_strtol", "__isoc23_strtoll", "__isoc23_strtoul", "__isoc23_strtoull":
		return fixed(3, func(l *Library, a []cell) cell {
			kind := integerKind{bits: l.resultBits(), signed: !strings.Contains(name, "strtou"), readsBinary: strings.HasPrefix(name, "__isoc23_")}
			return l.strtol(a[0], a[1], asInt(a[2]), kind)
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

// resultBits is the width of the call's result, since that of a long depends on the target. A call may ignore it.
func (l *Library) resultBits() int {
	if bits := l.host.Site().Type().Bits(); bits > 0 {
		return bits
	}
	return 64
}

func encoded(x float64, size uint64) cell {
	if size == 4 {
		return cell{Bits: uint64(math.Float32bits(float32(x)))}
	}
	return cell{Bits: math.Float64bits(x)}
}
