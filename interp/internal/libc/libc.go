// Package libc is the part of C's library that small programs use. It works on the interpreter's memory,
// with all its checks, and reaches nothing outside but the program's two output streams.
package libc

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

type cell = memory.Cell

// Host is the machine that the library serves.
type Host interface {
	Site() ir.Value
	Write(stream int, text string)
	Varargs(list cell) cell
	// CallBack has the program compare two elements. What then returns becomes the library function's result.
	CallBack(function, x, y cell, then func(order cell) cell)
}

// Library is the state of the library in one run.
type Library struct {
	*memory.Memory
	host     Host
	statics  map[string]*memory.Object
	handlers [][2]cell // for exit: a function and its argument
	token    cell      // where strtok goes on
	random   generator

	earlyErrno int // errno, until the program asks where that is
}

// Function is one function. Its arguments have values; a variadic one gets a pointer to the rest after them.
type Function struct {
	Arity    int
	Variadic bool
	Run      func(l *Library, a []cell) cell
}

// New returns the library for a run.
func New(mem *memory.Memory, host Host) *Library { return &Library{Memory: mem, host: host} }

// Find returns the function of a name, or nil.
func Find(name string) *Function {
	for _, find := range []func(string) *Function{stdlib, numbers, stdio, text, characters} {
		if f := find(name); f != nil {
			return f
		}
	}
	return nil
}

func fixed(arity int, run func(l *Library, a []cell) cell) *Function {
	return &Function{Arity: arity, Run: run}
}

// action is fixed for a function that returns its first argument, or nothing.
func action(arity int, run func(l *Library, a []cell)) *Function {
	return fixed(arity, func(l *Library, a []cell) cell {
		var first cell
		if arity > 0 {
			first = a[0]
		}
		run(l, a)
		return first
	})
}

func number(n int) cell { return cell{Bits: uint64(n)} }

func asInt(c cell) int { return int(int32(c.Bits)) }

// static returns an object of the library's own, which is zero until setUp has seen it.
func (l *Library) static(name string, size uint64, setUp func(memory.Span)) cell {
	o := l.statics[name]
	if o == nil {
		o = l.Allocate(memory.Buffer, nil, size, 1)
		o.Name = name
		l.Fill(memory.Span{Object: o}, size, cell{})
		if l.statics == nil {
			l.statics = map[string]*memory.Object{}
		}
		if l.statics[name] = o; setUp != nil {
			setUp(memory.Span{Object: o})
		}
	}
	return o.Pointer()
}

func (l *Library) store(p cell, size uint64, value cell) {
	l.Store(l.Memory.Write(p, size, 1), int(size), value)
}

func (l *Library) byteAt(p cell, i uint64) byte {
	if i%4 == 3 {
		l.Charge(1)
	}
	return byte(l.Defined(l.Load(l.Read(p.Plus(i), 1, 1), 1, false), "the C library reads a byte that is %s"))
}

const unbounded = ^uint64(0)

// rawByteAt is byteAt for memory that may hold padding: undef bits read as zero.
func (l *Library) rawByteAt(p cell, i uint64) byte {
	if c := l.Read(p.Plus(i), 1, 1).Byte(); c.Undef != 0 && !c.IsPoison() {
		l.Charge(1)
		l.Choices |= monitor.Undef
		return byte(c.Bits)
	}
	return l.byteAt(p, i)
}

// stringAt reads up to a zero byte, or at most limit bytes.
func (l *Library) stringAt(p cell, limit uint64) string {
	var s []byte
	for i := range limit {
		b := l.byteAt(p, i)
		if b == 0 {
			break
		}
		s = append(s, b)
	}
	return string(s)
}

func (l *Library) str(p cell) string { return l.stringAt(p, unbounded) }

func (l *Library) put(p cell, s string) {
	if s != "" {
		l.SetText(l.Memory.Write(p, uint64(len(s)), 1), s)
	}
}

// PopExitHandler returns the newest function given to atexit, and forgets it.
func (l *Library) PopExitHandler() (function, arg cell, ok bool) {
	if len(l.handlers) == 0 {
		return function, arg, false
	}
	last := l.handlers[len(l.handlers)-1]
	l.handlers = l.handlers[:len(l.handlers)-1]
	return last[0], last[1], true
}

func aborted(format string, args ...any) *monitor.Stop {
	return monitor.Stopf(monitor.Aborted, format, args...)
}
