// stdlib.h and assert.h, and the little of C++'s run time that programs without exceptions need.

package libc

import (
	"math"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
)

func stdlib(name string) *Function {
	switch name {
	case "malloc", "_Znwm", "_Znam":
		return fixed(1, func(l *Library, a []cell) cell { return l.malloc(a[0].Bits, 1) })
	case "aligned_alloc":
		return fixed(2, func(l *Library, a []cell) cell { return l.malloc(a[1].Bits, a[0].Bits) })
	case "calloc":
		return fixed(2, (*Library).calloc)
	case "realloc":
		return fixed(2, (*Library).realloc)
	case "free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm":
		return action(1, func(l *Library, a []cell) {
			if a[0].Bits != 0 {
				l.Free(l.Freeable(a[0]), l.host.Site())
			}
		})
	case "qsort":
		return action(4, (*Library).qsort)
	case "bsearch":
		return fixed(5, func(l *Library, a []cell) cell { return l.bsearch(a[0], a[1], a[2].Bits, a[3].Bits, a[4]) })
	case "abs":
		return fixed(1, func(_ *Library, a []cell) cell { return number(max(asInt(a[0]), -asInt(a[0]))) })
	case "labs", "llabs":
		return fixed(1, func(l *Library, a []cell) cell {
			n := int64(a[0].Bits)
			if name == "labs" && l.PointerSize == 4 {
				n = int64(int32(n))
			}
			return cell{Bits: uint64(max(n, -n))}
		})
	case "atoi", "atol", "atoll":
		return fixed(1, func(l *Library, a []cell) cell { return l.strtol(a[0], cell{}, 10, true) })
	case "strtol", "strtoll", "strtoul", "strtoull":
		return fixed(3, func(l *Library, a []cell) cell {
			return l.strtol(a[0], a[1], asInt(a[2]), !strings.Contains(name, "u"))
		})
	case "frexp":
		return fixed(2, func(l *Library, a []cell) cell {
			fraction, exponent := math.Frexp(math.Float64frombits(a[0].Bits))
			l.store(a[1], 4, number(exponent))
			return cell{Bits: math.Float64bits(fraction)}
		})
	case "__errno_location":
		return fixed(0, func(l *Library, _ []cell) cell { return l.static("errno", 4, nil) })
	case "exit":
		return action(1, func(_ *Library, a []cell) { panic(&monitor.Stop{Kind: monitor.Exited, Status: asInt(a[0])}) })
	case "atexit":
		return fixed(1, func(l *Library, a []cell) cell { return l.atExit(a[0], cell{}) })
	case "__cxa_atexit":
		return fixed(2, func(l *Library, a []cell) cell { return l.atExit(a[0], a[1]) })
	case "__cxa_guard_acquire":
		return fixed(1, func(l *Library, a []cell) cell { return number(int(l.byteAt(a[0], 0) ^ 1)) })
	case "__cxa_guard_release":
		return action(1, func(l *Library, a []cell) { l.put(a[0], "\x01") })
	case "abort":
		return action(0, func(*Library, []cell) { panic(aborted("the program called abort")) })
	case "__assert_fail":
		return action(3, func(l *Library, a []cell) {
			panic(aborted("%s:%d: assertion failed: %s", l.str(a[1]), asInt(a[2]), l.str(a[0])))
		})
	}
	return nil
}

func (l *Library) atExit(function, arg cell) cell {
	l.Charge(1000) // so that the limit on steps bounds this list too
	l.handlers = append(l.handlers, [2]cell{function, arg})
	return cell{}
}

// malloc fails only for what no machine could give. Going over the limit stops the run instead.
func (l *Library) malloc(size, align uint64) cell {
	if size>>(8*l.PointerSize-1) != 0 || align&(align-1) != 0 {
		return cell{}
	}
	return l.Allocate(memory.Heap, l.host.Site(), size, align).Pointer()
}

func (l *Library) calloc(a []cell) cell {
	size := memory.Product(a[0].Bits, a[1].Bits)
	p := l.malloc(size, 1)
	if p.Bits != 0 {
		l.Memset(p, cell{}, size)
	}
	return p
}

func (l *Library) realloc(a []cell) (p cell) {
	size := a[1].Bits
	if a[0].Bits == 0 {
		return l.malloc(size, 1)
	}
	old := l.Freeable(a[0])
	if size > 0 {
		if p = l.malloc(size, 1); p.Bits == 0 {
			return p
		}
		l.Memmove(p, old.Pointer(), min(size, old.Size))
	}
	l.Free(old, l.host.Site())
	return p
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
