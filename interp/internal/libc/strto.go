// strtol, strtod and their relatives. Each takes the longest start of a string that is a number.

package libc

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp/internal/monitor"
)

// scanner reads a string byte by byte, and no further than it must.
type scanner struct {
	*Library
	text cell
	at   uint64
}

// scanNumber goes past the spaces and the sign.
func (l *Library) scanNumber(text cell) (s *scanner, negative bool) {
	s = &scanner{Library: l, text: text, at: l.span(text, " \t\n\v\f\r", true)}
	return s, s.sign()
}

func (s *scanner) sign() (negative bool) { return !s.accept("+") && s.accept("-") }

// accept goes past a word, in either case, if it is next.
func (s *scanner) accept(word string) bool {
	for i := range len(word) {
		if lower(s.byteAt(s.text, s.at+uint64(i))) != word[i] {
			return false
		}
	}
	s.at += uint64(len(word))
	return true
}

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b | 0x20
	}
	return b
}

const allDigits = "0123456789abcdefghijklmnopqrstuvwxyz"

func (s *scanner) take(set string) string {
	var taken []byte
	for ; ; s.at++ {
		b := lower(s.byteAt(s.text, s.at))
		if strings.IndexByte(set, b) < 0 {
			return string(taken)
		}
		taken = append(taken, b)
	}
}

// digitsAfter takes a prefix and the digits after it, or nothing if there are none.
func (s *scanner) digitsAfter(prefix string, base int) string {
	start := s.at
	if s.accept(prefix) {
		if digits := s.take(allDigits[:base]); digits != "" {
			return digits
		}
	}
	s.at = start
	return ""
}

// finish tells the caller where the number ends, or that there is none.
func (s *scanner) finish(end cell, found bool) {
	if !found {
		s.at = 0
	}
	if end.Bits != 0 {
		s.store(end, s.PointerSize, s.text.Plus(s.at))
	}
}

// integerKind says which function of the family of strtol is meant.
type integerKind struct {
	bits        int
	signed      bool
	readsBinary bool // as C23 does, after "0b"
}

func (s *scanner) integerDigits(base int, readsBinary bool) (digits string, actualBase int) {
	if base == 0 || base == 16 {
		if digits = s.digitsAfter("0x", 16); digits != "" {
			return digits, 16
		}
	}
	if readsBinary && (base == 0 || base == 2) {
		if digits = s.digitsAfter("0b", 2); digits != "" {
			return digits, 2
		}
	}
	if base == 0 {
		base = 10
		if s.byteAt(s.text, s.at) == '0' {
			base = 8
		}
	}
	return s.take(allDigits[:base]), base
}

func (l *Library) strtol(text, end cell, base int, kind integerKind) cell {
	if base < 0 || base == 1 || base > len(allDigits) {
		l.setErrno(invalidArgument)
		return cell{}
	}
	s, negative := l.scanNumber(text)
	digits, base := s.integerDigits(base, kind.readsBinary)
	s.finish(end, digits != "")

	largest := uint64(math.MaxUint64) >> (64 - kind.bits)
	if kind.signed {
		largest >>= 1
		if negative {
			largest++
		}
	}
	n, err := strconv.ParseUint("0"+digits, base, 64)
	if err != nil || n > largest {
		l.setErrno(outOfRange)
		n, negative = largest, negative && kind.signed
	}
	if negative {
		n = -n
	}
	return cell{Bits: n}
}

// strtod gives a float of 4 or 8 bytes.
func (l *Library) strtod(text, end cell, size uint64) (result cell) {
	s, negative := l.scanNumber(text)
	found := true
	switch {
	case s.accept("infinity") || s.accept("inf"):
		result = encoded(math.Inf(1), size)
	case s.accept("nan"):
		result = s.notANumber(size)
	default:
		var x float64
		x, found = s.finite(size)
		result = encoded(x, size)
	}
	s.finish(end, found)
	if negative && found {
		result.Bits |= 1 << (8*size - 1)
	}
	return result
}

// notANumber reads the payload that may follow "nan" in brackets.
func (s *scanner) notANumber(size uint64) cell {
	quiet, payloadBits := uint64(0x7ff8)<<48, 51
	if size == 4 {
		quiet, payloadBits = 0x7fc0<<16, 22
	}
	start := s.at
	if !s.accept("(") {
		return cell{Bits: quiet}
	}
	inside := *s
	written := s.take(allDigits + "_")
	if !s.accept(")") {
		s.at = start
		return cell{Bits: quiet}
	}
	digits, base := inside.integerDigits(0, false)
	if isNumber := written != "" && inside.at == s.at-1; !isNumber {
		return cell{Bits: quiet}
	}
	payload, _ := strconv.ParseUint(digits, base, 64) // too large a number gives the largest
	return cell{Bits: quiet | payload&(1<<payloadBits-1)}
}

// maxLiteral bounds the digits of a float, within what strconv rounds correctly.
const maxLiteral = 800

func (s *scanner) finite(size uint64) (x float64, found bool) {
	start, prefix, marker, mantissa := s.at, "0x", "p", ""
	if s.accept(prefix) {
		mantissa = s.mantissa(16)
	}
	if mantissa == "" {
		s.at, prefix, marker = start, "", "e"
		mantissa = s.mantissa(10)
	}
	if mantissa == "" {
		return 0, false
	}
	if len(mantissa) > maxLiteral {
		panic(monitor.Stopf(monitor.Unsupported, "the interpreter's strtod reads at most %d digits", maxLiteral))
	}
	literal := prefix + mantissa + marker + s.exponent(marker)
	s.Charge(uint64(len(literal)))
	x, err := strconv.ParseFloat(literal, 8*int(size))
	if err != nil || underflows(literal, mantissa, x, size) {
		s.setErrno(outOfRange)
	}
	return x, true
}

// mantissa takes digits with at most one point. It is "" if there is no digit.
func (s *scanner) mantissa(base int) string {
	whole, fraction := s.take(allDigits[:base]), ""
	if s.accept(".") {
		fraction = s.take(allDigits[:base])
	}
	if whole == "" && fraction == "" {
		return ""
	}
	return whole + "." + fraction
}

func (s *scanner) exponent(marker string) string {
	for _, sign := range []string{"", "+", "-"} {
		if digits := s.digitsAfter(marker+sign, 10); digits != "" {
			return sign + digits
		}
	}
	return "0"
}

// underflows reports whether a literal is below the normal numbers, and x is not exactly it.
func underflows(literal, mantissa string, x float64, size uint64) bool {
	smallestNormal := 0x1p-1022
	if size == 4 {
		smallestNormal = 0x1p-126
	}
	switch {
	case x >= smallestNormal:
		return false
	case x == 0:
		return strings.Trim(mantissa, "0.") != ""
	}
	exact, _ := new(big.Rat).SetString(literal)
	return exact.Cmp(new(big.Rat).SetFloat64(x)) != 0
}
