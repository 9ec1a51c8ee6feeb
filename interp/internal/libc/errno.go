// errno, with Linux's numbers.

package libc

import (
	"slices"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/ir/apfloat"
)

const (
	noMemory        = 12 // ENOMEM
	invalidArgument = 22 // EINVAL
	outsideDomain   = 33 // EDOM
	outOfRange      = 34 // ERANGE
)

// errnoLocation makes the variable only for a program that asks, so that an error moves no other object's address.
func (l *Library) errnoLocation() cell {
	return l.static("errno", 4, func(s memory.Span) { l.Store(s, 4, number(l.earlyErrno)) })
}

func (l *Library) setErrno(code int) {
	if l.statics["errno"] == nil {
		l.earlyErrno = code
		return
	}
	l.store(l.errnoLocation(), 4, number(code))
}

// ReportMathError sets errno if the result of a function of math.h shows a domain error, a pole, an overflow or an
// underflow to zero. The arguments are those that are floats.
func (l *Library) ReportMathError(name string, args []apfloat.Float, result apfloat.Float) {
	if name == "fma" || slices.ContainsFunc(args, apfloat.Float.IsNaN) {
		return
	}
	areFinite := !slices.ContainsFunc(args, apfloat.Float.IsInf)
	canUnderflow := slices.Contains([]string{"exp", "exp2", "exp10", "pow", "ldexp", "scalbn", "atan2"}, name)
	switch {
	case result.IsNaN():
		l.setErrno(outsideDomain)
	case result.IsInf() && areFinite:
		l.setErrno(outOfRange)
	case result.IsZero() && areFinite && canUnderflow && !args[0].IsZero():
		l.setErrno(outOfRange)
	}
}
