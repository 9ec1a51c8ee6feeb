// stdlib.h and assert.h, and the little of C++'s run time that programs without exceptions need.

package libc

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

func stdlib(name string) *Function {
	switch name {
	case "_Znwm", "_Znam":
		return fixed(1, func(l *Library, a []cell) cell {
			p := l.malloc(a[0].Bits, 1)
			if p.Bits == 0 {
				panic(monitor.Stopf(monitor.Unsupported, "operator new would throw, which nothing can do in the interpreter"))
			}
			return p
		})
	case "malloc":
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
	case "abs", "labs", "llabs":
		return fixed(1, func(l *Library, a []cell) cell { return l.abs(a[0]) })
	case "rand":
		return fixed(0, func(l *Library, _ []cell) cell { return cell{Bits: uint64(l.random.next())} })
	case "srand":
		return action(1, func(l *Library, a []cell) { l.random.seed(uint32(a[0].Bits)) })
	case "__errno_location", "__error":
		return fixed(0, func(l *Library, _ []cell) cell { return l.errnoLocation() })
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
	case "__assert_rtn":
		return action(4, func(l *Library, a []cell) {
			panic(aborted("%s:%d: assertion failed: %s", l.str(a[1]), asInt(a[2]), l.str(a[3])))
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
	if align == 0 || align&(align-1) != 0 {
		l.setErrno(invalidArgument)
		return cell{}
	}
	if size>>(8*l.PointerSize-1) != 0 {
		l.setErrno(noMemory)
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

// generator is an additive feedback generator with the lags 31 and 3, which gives the numbers that glibc's rand does.
type generator struct {
	state  [31]uint32
	at     int
	seeded bool
}

func (g *generator) seed(n uint32) {
	*g = generator{state: [31]uint32{max(n, 1)}, seeded: true}
	for i := 1; i < len(g.state); i++ {
		const modulus = 1<<31 - 1
		g.state[i] = uint32((16807*int64(int32(g.state[i-1]))%modulus + modulus) % modulus)
	}
	for range 10 * len(g.state) {
		g.next()
	}
}

func (g *generator) next() uint32 {
	if !g.seeded {
		g.seed(1)
	}
	ahead := &g.state[(g.at+3)%len(g.state)]
	*ahead += g.state[g.at]
	g.at = (g.at + 1) % len(g.state)
	return *ahead >> 1
}

// abs gives poison where C leaves it undefined, as the llvm.abs that it becomes does.
// The width is that of the call's argument, since that of a long depends on the target.
func (l *Library) abs(x cell) cell {
	width := ir.AsInstr(l.host.Site()).Operand(0).Type().SizeInBits()
	n := int64(x.Bits) << (64 - width) >> (64 - width)
	if n == -1<<(width-1) {
		return l.Poison(l.host.Site(), "the least integer has no absolute value, which gives poison")
	}
	return cell{Bits: uint64(max(n, -n))}
}
