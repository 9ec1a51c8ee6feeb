// stdio.h, for the standard output, the standard error and strings. There are no files.

package libc

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
)

const stdout, stderr = 1, 2

// Stream returns the value of the variable stdout or stderr, by its name in glibc or on macOS.
func (l *Library) Stream(name string) (cell, bool) {
	switch name {
	case "stdout", "__stdoutp":
		return l.static("stdout", 1, nil), true
	case "stderr", "__stderrp":
		return l.static("stderr", 1, nil), true
	}
	return cell{}, false
}

func (l *Library) streamOf(file cell) int {
	switch o := l.Target(file); {
	case o != nil && o == l.statics["stdout"]:
		return stdout
	case o != nil && o == l.statics["stderr"]:
		return stderr
	}
	panic(monitor.Undefinedf("the stream is neither stdout nor stderr"))
}

func (l *Library) print(stream int, s string) cell {
	l.host.Write(stream, s)
	return number(len(s))
}

func (l *Library) printByte(stream int, c cell) cell {
	l.print(stream, string([]byte{byte(c.Bits)}))
	return cell{Bits: c.Bits & 0xff}
}

func stdio(name string) *Function {
	switch name {
	case "printf", "vprintf":
		return formatted(name, 1, func(l *Library, _ []cell, s string) { l.print(stdout, s) })
	case "fprintf", "vfprintf":
		return formatted(name, 2, func(l *Library, a []cell, s string) { l.print(l.streamOf(a[0]), s) })
	case "sprintf", "vsprintf":
		return formatted(name, 2, func(l *Library, a []cell, s string) { l.put(a[0], s+"\x00") })
	case "snprintf", "vsnprintf":
		return formatted(name, 3, func(l *Library, a []cell, s string) {
			if room := a[1].Bits; room > 0 {
				l.put(a[0], s[:min(uint64(len(s)), room-1)]+"\x00")
			}
		})
	case "puts":
		return fixed(1, func(l *Library, a []cell) cell { return l.print(stdout, l.str(a[0])+"\n") })
	case "fputs":
		return fixed(2, func(l *Library, a []cell) cell {
			l.print(l.streamOf(a[1]), l.str(a[0]))
			return number(1)
		})
	case "putchar":
		return fixed(1, func(l *Library, a []cell) cell { return l.printByte(stdout, a[0]) })
	case "putc", "fputc":
		return fixed(2, func(l *Library, a []cell) cell { return l.printByte(l.streamOf(a[1]), a[0]) })
	case "fwrite":
		return fixed(4, func(l *Library, a []cell) cell {
			size := memory.Product(a[1].Bits, a[2].Bits)
			if size == 0 {
				return cell{}
			}
			var s []byte
			for i := range size {
				s = append(s, l.rawByteAt(a[0], i))
			}
			l.print(l.streamOf(a[3]), string(s))
			return a[2]
		})
	case "fflush":
		return fixed(1, func(*Library, []cell) cell { return cell{} })
	}
	return nil
}

// formatted makes a function whose last fixed argument is a format. A va_list follows if its name starts with v.
func formatted(name string, arity int, deliver func(l *Library, a []cell, s string)) *Function {
	takesList := name[0] == 'v'
	f := &Function{Arity: arity, Variadic: !takesList, Run: func(l *Library, a []cell) cell {
		p := printer{Library: l, next: a[arity]}
		if takesList {
			p.next = l.host.Varargs(p.next)
		}
		s := p.format(l.str(a[arity-1]))
		deliver(l, a, s)
		return number(len(s))
	}}
	if takesList {
		f.Arity++
	}
	return f
}
