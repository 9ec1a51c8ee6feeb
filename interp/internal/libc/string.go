// string.h and ctype.h, in the C locale.

package libc

import (
	"strings"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
)

func text(name string) *Function {
	switch name {
	case "memcpy":
		return action(3, func(l *Library, a []cell) { l.Memcpy(a[0], a[1], a[2].Bits) })
	case "memmove":
		return action(3, func(l *Library, a []cell) { l.Memmove(a[0], a[1], a[2].Bits) })
	case "memset":
		return action(3, func(l *Library, a []cell) { l.Memset(a[0], a[1], a[2].Bits) })
	case "memcmp", "bcmp":
		return fixed(3, func(l *Library, a []cell) cell { return l.compare(a[0], a[1], a[2].Bits, false) })
	case "strcmp":
		return fixed(2, func(l *Library, a []cell) cell { return l.compare(a[0], a[1], unbounded, true) })
	case "strncmp":
		return fixed(3, func(l *Library, a []cell) cell { return l.compare(a[0], a[1], a[2].Bits, true) })
	case "memchr":
		return fixed(3, func(l *Library, a []cell) cell { return l.search(a[0], byte(a[1].Bits), a[2].Bits, false) })
	case "strchr":
		return fixed(2, func(l *Library, a []cell) cell { return l.search(a[0], byte(a[1].Bits), unbounded, true) })
	case "strrchr":
		return fixed(2, func(l *Library, a []cell) cell {
			return found(a[0], strings.LastIndexByte(l.str(a[0])+"\x00", byte(a[1].Bits)))
		})
	case "strstr":
		return fixed(2, func(l *Library, a []cell) cell { return found(a[0], strings.Index(l.str(a[0]), l.str(a[1]))) })
	case "strlen":
		return fixed(1, func(l *Library, a []cell) cell { return number(len(l.str(a[0]))) })
	case "strnlen":
		return fixed(2, func(l *Library, a []cell) cell { return number(len(l.stringAt(a[0], a[1].Bits))) })
	case "strspn", "strcspn":
		return fixed(2, func(l *Library, a []cell) cell { return cell{Bits: l.span(a[0], l.str(a[1]), name == "strspn")} })
	case "strpbrk":
		return fixed(2, func(l *Library, a []cell) cell {
			if p := a[0].Plus(l.span(a[0], l.str(a[1]), false)); l.byteAt(p, 0) != 0 {
				return p
			}
			return cell{}
		})
	case "strtok":
		return fixed(2, (*Library).strtok)
	case "strcpy":
		return action(2, func(l *Library, a []cell) { l.put(a[0], l.str(a[1])+"\x00") })
	case "stpcpy":
		return fixed(2, func(l *Library, a []cell) cell {
			s := l.str(a[1])
			l.put(a[0], s+"\x00")
			return found(a[0], len(s))
		})
	case "strncpy":
		return action(3, func(l *Library, a []cell) {
			s := l.stringAt(a[1], a[2].Bits)
			l.Memset(a[0], cell{}, a[2].Bits)
			l.put(a[0], s)
		})
	case "strcat":
		return action(2, func(l *Library, a []cell) { l.put(found(a[0], len(l.str(a[0]))), l.str(a[1])+"\x00") })
	case "strncat":
		return action(3, func(l *Library, a []cell) { l.put(found(a[0], len(l.str(a[0]))), l.stringAt(a[1], a[2].Bits)+"\x00") })
	case "strdup":
		return fixed(1, func(l *Library, a []cell) cell { return l.duplicate(l.str(a[0])) })
	case "strndup":
		return fixed(2, func(l *Library, a []cell) cell { return l.duplicate(l.stringAt(a[0], a[1].Bits)) })
	}
	return nil
}

// found points to an index of a string, or is null for -1.
func found(p cell, index int) cell {
	if index < 0 {
		return cell{}
	}
	return p.Plus(uint64(index))
}

func (l *Library) duplicate(s string) cell {
	p := l.malloc(uint64(len(s)+1), 1)
	l.put(p, s+"\x00")
	return p
}

func (l *Library) compare(p, q cell, limit uint64, isString bool) cell {
	at := l.byteAt
	if !isString && limit > 0 {
		at = l.rawByteAt
		l.Read(p, limit, 1)
		l.Read(q, limit, 1)
	}
	for i := range limit {
		x, y := at(p, i), at(q, i)
		if x != y {
			l.Choices |= monitor.Unspecified // C fixes only the sign
			return number(int(x) - int(y))
		} else if isString && x == 0 {
			break
		}
	}
	return cell{}
}

func (l *Library) search(p cell, wanted byte, limit uint64, isString bool) cell {
	for i := range limit {
		if b := l.byteAt(p, i); b == wanted {
			return p.Plus(i)
		} else if isString && b == 0 {
			break
		}
	}
	return cell{}
}

// span counts the leading bytes of a string that are in a set, or that are not.
func (l *Library) span(p cell, set string, inSet bool) (n uint64) {
	for b := l.byteAt(p, 0); b != 0 && strings.IndexByte(set, b) >= 0 == inSet; b = l.byteAt(p, n) {
		n++
	}
	return n
}

func (l *Library) strtok(a []cell) cell {
	if a[0].Bits != 0 {
		l.token = a[0]
	}
	separators := l.str(a[1])
	start := l.token.Plus(l.span(l.token, separators, true))
	if l.token = start.Plus(l.span(start, separators, false)); l.token == start {
		return cell{}
	}
	if l.byteAt(l.token, 0) != 0 {
		l.put(l.token, "\x00")
		l.token = l.token.Plus(1)
	}
	return start
}

// classes gives the ranges of each class of character, in the order of the bits in glibc's table.
var classes = []struct{ test, ranges string }{
	{"isblank", "  \t\t"}, {"iscntrl", "\x00\x1f\x7f\x7f"}, {"ispunct", "!/:@[`{~"}, {"isalnum", "09AZaz"}, {}, {}, {}, {},
	{"isupper", "AZ"}, {"islower", "az"}, {"isalpha", "AZaz"}, {"isdigit", "09"},
	{"isxdigit", "09AFaf"}, {"isspace", "  \t\r"}, {"isprint", " ~"}, {"isgraph", "!~"},
}

func classesOf(c int) (bits int) {
	for bit, class := range classes {
		for r := class.ranges; r != ""; r = r[2:] {
			if int(r[0]) <= c && c <= int(r[1]) {
				bits |= 1 << bit
			}
		}
	}
	return bits
}

func characters(name string) *Function {
	convert := func(c int) int {
		if strings.Contains(name, "upper") && 'a' <= c && c <= 'z' || strings.Contains(name, "lower") && 'A' <= c && c <= 'Z' {
			return c ^ 0x20
		}
		if -128 <= c && c < -1 { // glibc takes a negative char for the same byte
			return c & 0xff
		}
		return c
	}
	switch name {
	case "toupper", "tolower":
		return fixed(1, func(_ *Library, a []cell) cell { return number(convert(asInt(a[0]))) })
	case "__ctype_toupper_loc", "__ctype_tolower_loc":
		return characterTable(name, 4, convert)
	case "__ctype_b_loc":
		return characterTable(name, 2, classesOf)
	}
	for bit, class := range classes {
		if class.test == name && name != "" {
			return fixed(1, func(_ *Library, a []cell) cell { return number(classesOf(asInt(a[0])) & (1 << bit)) })
		}
	}
	return nil
}

// characterTable is what glibc's macros call: it gives a pointer to a pointer to a table that runs from -128 to 255.
func characterTable(name string, size int, entry func(int) int) *Function {
	return fixed(0, func(l *Library, _ []cell) cell {
		return l.static(name, uint64(8+384*size), func(s memory.Span) {
			l.Store(s, int(l.PointerSize), s.Pointer().Plus(uint64(8+128*size)))
			for i := range 384 {
				l.Store(s.At(uint64(8+i*size)), size, number(entry(i-128)))
			}
		})
	})
}
