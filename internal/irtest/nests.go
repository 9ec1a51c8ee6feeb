package irtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// NestArrays are the globals that a module from [RandomNests] works on. Each has NestArrayBytes.
var NestArrays = []string{"@A", "@B", "@C"}

// NestArrayBytes leaves room on both sides of the middle, where the subscripts start.
const NestArrayBytes = 4096

const nestFrame = `@A = global [1024 x i32] zeroinitializer
@B = global [1024 x i32] zeroinitializer
@C = global [1024 x i32] zeroinitializer
@noted = global i32 0

define void @note(i32 %x) noinline optnone {
  %old = load i32, ptr @noted
  %scaled = mul i32 %old, 31
  %new = add i32 %scaled, %x
  store i32 %new, ptr @noted
  ret void
}

define i32 @run(i8 %n, i8 %m, i8 %shift) noinline optnone {
  %p = getelementptr i32, ptr @C, i64 512
  %q = getelementptr i32, ptr %p, i8 %shift
  %result = call i32 @f(ptr getelementptr (i32, ptr @A, i64 512), ptr getelementptr (i32, ptr @B, i64 512), ptr %p, ptr %q, i8 %n, i8 %m)
  call void @note(i32 %result)
  %noted = load i32, ptr @noted
  ret i32 %noted
}

define i32 @f(ptr noalias %a, ptr noalias %b, ptr %p, ptr %q, i8 %n8, i8 %m8) noinline {
entry:
  %n = sext i8 %n8 to INT
  %m = sext i8 %m8 to INT
  %i = alloca INT
  %j = alloca INT
  %k = alloca INT
  %sum = alloca i32
  %last = alloca i32
  %real = alloca float
  store i32 1, ptr %sum
  store i32 2, ptr %last
  store float 0.5, ptr %real
BODY
  %sum.end = load i32, ptr %sum
  %last.end = load i32, ptr %last
  %real.end = load i32, ptr %real
  %both = xor i32 %sum.end, %last.end
  %result = add i32 %both, %real.end
  ret i32 %result
}
`

// RandomNests returns a module whose function @f has loops over arrays, nested and in a row, as a front end leaves them.
// @run(n, m, shift) calls it with two bounds of at most 8, and with two pointers that are shift elements apart.
func RandomNests(seed uint64) string {
	w := &nestWriter{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.isTame = w.IntN(5) < 3
	switch w.IntN(6) {
	case 0, 1, 2:
		w.nest(w.headers(2 + w.IntN(2)))
	case 3, 4:
		w.row(1 + w.IntN(2))
	default:
		w.loop(w.header(), func() { w.row(1) })
	}
	if w.oneIn(4) {
		w.line("store i32 %s, ptr %%last", w.narrow(w.value("load INT, ptr %%i")))
	}
	body := strings.ReplaceAll(w.text.String(), " FLAG", w.pick(" nsw", " nsw", " nsw", ""))
	layout := w.pick("", "", "", "", "target datalayout = \"p:32:32\"\n")
	return layout + strings.ReplaceAll(strings.Replace(nestFrame, "BODY", body, 1), "INT", w.pick("i16", "i64", "i64"))
}

type nestWriter struct {
	*rand.Rand
	text     strings.Builder
	names    int
	counters []string // of the loops that are open
	isTame   bool     // it is mostly as in a textbook
}

func (w *nestWriter) oneIn(n int) bool              { return w.IntN(n) == 0 }
func (w *nestWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *nestWriter) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *nestWriter) fresh(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *nestWriter) value(format string, args ...any) string {
	name := w.fresh("%v")
	w.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (w *nestWriter) narrow(v string) string {
	return w.value("sext i8 %s to i32", w.value("trunc INT %s to i8", v))
}

// loopHeader counts between two bounds, of which "outer" is the counter of the loop around it.
type loopHeader struct {
	low, high string
	step      int
}

func (w *nestWriter) header() loopHeader {
	h := loopHeader{w.pick("0", "0", "1"), w.pick("3", "4", "5", "6", "%n", "%m"), []int{1, 1, 1, 1, 2, -1, -2}[w.IntN(7)]}
	if !w.isTame {
		h.low, h.high = w.pick(h.low, h.low, h.low, "2", "outer"), w.pick(h.high, h.high, h.high, "8", "outer")
	}
	return h
}

func (w *nestWriter) headers(depth int) (headers []loopHeader) {
	for range depth {
		headers = append(headers, w.header())
	}
	return headers
}

func (w *nestWriter) loop(h loopHeader, body func()) {
	bound := func(text string) string {
		if text != "outer" {
			return text
		} else if len(w.counters) == 0 {
			return "2"
		}
		return w.value("load INT, ptr %s", w.counters[len(w.counters)-1])
	}
	from, test, to := h.low, "slt", h.high
	if h.step < 0 {
		from, test, to = h.high, "sgt", h.low
	}
	counter, label := []string{"%i", "%j", "%k"}[len(w.counters)], w.fresh("loop")
	w.line("store INT %s, ptr %s", bound(from), counter)
	w.line("br label %%%s\n%[1]s:", label)
	more := w.value("icmp %s INT %s, %s", test, w.value("load INT, ptr %s", counter), bound(to))
	w.line("br i1 %s, label %%%s.body, label %%%[2]s.end\n%[2]s.body:", more, label)
	w.counters = append(w.counters, counter)
	body()
	w.counters = w.counters[:len(w.counters)-1]
	w.line("store INT %s, ptr %s", w.value("add FLAG INT %s, %d", w.value("load INT, ptr %s", counter), h.step), counter)
	w.line("br label %%%s\n%[1]s.end:", label)
}

func (w *nestWriter) nest(headers []loopHeader) {
	if len(headers) == 0 {
		for range 1 + w.IntN(2) {
			w.statement()
		}
		return
	}
	w.loop(headers[0], func() {
		w.statementOneIn(14)
		w.nest(headers[1:])
		w.statementOneIn(14)
	})
}

// row writes nests one after another, which mostly count alike.
func (w *nestWriter) row(depth int) {
	headers := w.headers(depth)
	for range 2 + w.IntN(2) {
		w.nest(headers)
		w.statementOneIn(4)
		if w.oneIn(6) {
			headers = w.headers(depth)
		}
	}
}

func (w *nestWriter) statementOneIn(n int) {
	if w.oneIn(n) {
		w.statement()
	}
}

func (w *nestWriter) statement() {
	if w.oneIn(8) {
		label := w.fresh("if")
		w.line("br i1 %s, label %%%s, label %%%[2]s.end\n%[2]s:", w.value("icmp sgt i32 %s, 0", w.operand()), label)
		defer w.line("br label %%%s.end\n%[1]s.end:", label)
	}
	x, kind := w.operand(), w.IntN(32)
	if w.isTame {
		kind = max(kind, 4)
	}
	switch {
	case kind == 0:
		w.line("call void @note(i32 %s)", x)
	case kind == 1:
		w.line("store volatile i32 %s, ptr %s, align 2", x, w.address())
	case kind == 2:
		w.line("store i32 %s, ptr %%last", x)
	case kind == 3:
		sum := w.value("fadd float %s, %s", w.value("load float, ptr %%real"), w.value("sitofp i32 %s to float", x))
		w.line("store float %s, ptr %%real", sum)
	case kind < 10:
		update := w.pick("add i32 %s, %s", "add i32 %s, %s", "sub i32 %s, %s", "sub i32 %[2]s, %[1]s", "xor i32 %s, %s",
			"call i32 @llvm.smax.i32(i32 %s, i32 %s)")
		w.line("store i32 %s, ptr %%sum", w.value(update, w.value("load i32, ptr %%sum"), x))
	default:
		w.line("store i32 %s, ptr %s, align 2", w.value("add i32 %s, %s", w.value("mul i32 %s, 3", x), w.operand()), w.address())
	}
}

func (w *nestWriter) operand() string {
	switch {
	case !w.isTame && w.oneIn(10):
		return w.value("load i32, ptr %s", w.pick("%sum", "%last"))
	case w.oneIn(3):
		return w.narrow(w.subscript(w.IntN(3)))
	}
	return w.value("load i32, ptr %s, align 2", w.address())
}

func (w *nestWriter) address() string {
	base := w.pick("%a", "%b", "%p")
	if !w.isTame {
		base = w.pick(base, base, base, "%q")
	}
	element := func(of, from, index string) string {
		return w.value("getelementptr inbounds %s, ptr %s, INT %s", of, from, index)
	}
	outer, inner := 0, 1
	if !w.isTame && w.oneIn(3) {
		outer, inner = 1, 0
	}
	switch kind := w.IntN(12); {
	case !w.isTame && kind == 0: // not a whole element
		return element("i16", base, w.subscript(0))
	case kind == 1 && w.oneIn(2): // rows of m
		return element("i32", element("i32", base, w.value("mul nsw INT %s, %%m", w.subscript(outer))), w.subscript(inner))
	case !w.isTame && kind < 5:
		return element("i32", base, w.value("add FLAG INT %s, %s", w.subscript(outer), w.subscript(inner)))
	case len(w.counters) < 2 && kind < 9:
		return element("i32", base, w.subscript(0))
	case len(w.counters) == 3 && kind < 6:
		base = element("[100 x i32]", base, w.value("and INT %s, 3", w.subscript(2)))
	}
	return element("i32", element("[10 x i32]", base, w.subscript(outer)), w.subscript(inner))
}

// subscript is a multiple of a counter, counted from the innermost, and an offset.
func (w *nestWriter) subscript(which int) string {
	offset := w.pick("0", "0", "0", "0", "1", "-1")
	factor := "1"
	if !w.isTame {
		offset, factor = w.pick("0", "0", "1", "-1", "2", "5", "7", "%n"), w.pick("1", "1", "1", "1", "0", "-1", "2", "3")
	}
	if len(w.counters) == 0 || w.oneIn(10) {
		return w.pick("0", "0", "1", "2", "3", "4")
	}
	if w.oneIn(6) {
		which = w.IntN(3)
	}
	counter := w.value("load INT, ptr %s", w.counters[len(w.counters)-1-which%len(w.counters)])
	return w.value("add FLAG INT %s, %s", w.value("mul FLAG INT %s, %s", counter, factor), offset)
}
