package irtest

// This file draws loops whose counters scalar evolution can describe.

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// RandomCounters draws a module that Execute can run, like RandomArithmetic. Its function is a few loops,
// nested or in a row, with counters, extensions, comparisons and several exits.
func RandomCounters(t *rapid.T) string {
	g := &counterWriter{t: t, block: "entry", values: map[string][]string{"i4": {"%a", "%b"}, "i8": nil}}
	g.effects = g.oneIn(2)
	g.line(`target datalayout = "n4:8"`)
	if g.oneIn(2) {
		g.line(`target triple = "x86_64-unknown-linux-gnu"`)
	}
	g.line("declare void @see(i8) %s", g.pick("", "nounwind willreturn"))
	g.line("define i8 @f(i4 %%a, i4 %%b) %s {\nentry:", g.pick("", "", "mustprogress"))
	for range rapid.IntRange(1, 2).Draw(t, "loops") {
		g.statements(1)
		g.loop(0)
	}
	g.line("ret i8 %s\n}", g.widened())
	return g.text.String()
}

type counterWriter struct {
	t       *rapid.T
	text    strings.Builder
	block   string
	values  map[string][]string // those of each type that are available
	names   int
	effects bool
}

func (g *counterWriter) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *counterWriter) pick(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.t, "choice")
}

func (g *counterWriter) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(g.t, "chance") == n }

func (g *counterWriter) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *counterWriter) start(block string) {
	g.block = block
	g.line("%s:", block)
}

// variable prefers the newest values.
func (g *counterWriter) variable(t string) string {
	if n := len(g.values[t]); n > 0 {
		return g.values[t][n-1-rapid.IntRange(0, n-1).Draw(g.t, "age")]
	}
	return "3"
}

func (g *counterWriter) operand(t string) string {
	if g.oneIn(2) {
		return g.variable(t)
	}
	return fmt.Sprint(rapid.IntRange(-8, 7).Draw(g.t, "number"))
}

func (g *counterWriter) define(t, format string, args ...any) string {
	name := g.name("%v")
	g.line("%s = %s", name, fmt.Sprintf(format, args...))
	g.values[t] = append(g.values[t], name)
	return name
}

func (g *counterWriter) flags() string { return g.pick("", "nsw", "nuw", "nuw nsw") }

func (g *counterWriter) widened() string {
	if g.oneIn(3) {
		return g.variable("i8")
	}
	return g.define("i8", "%s i4 %s to i8", g.pick("sext", "zext", "zext nneg"), g.variable("i4"))
}

func (g *counterWriter) compare(t, x, y string) string {
	predicate := g.pick("slt", "ult", "ne", "sle", "ule", "sgt", "ugt", "sge", "uge", "eq")
	return g.define("i1", "icmp %s %s %s %s, %s", g.pick("", "", "", "samesign"), predicate, t, x, y)
}

func (g *counterWriter) condition() string {
	t := g.pick("i4", "i4", "i8")
	test := g.compare(t, g.variable(t), g.operand(t))
	if g.oneIn(5) {
		other := g.compare(t, g.variable(t), g.operand(t))
		return g.define("i1", g.pick("and i1 %s, %s", "or i1 %s, %s", "select i1 %s, i1 %s, i1 false"), test, other)
	}
	return test
}

func (g *counterWriter) statements(most int) {
	for range rapid.IntRange(0, most).Draw(g.t, "statements") {
		switch t := g.pick("i4", "i4", "i8"); g.pick("see", "wraps", "extend", "wraps", "other", "compare", "trunc") {
		case "see":
			if v := g.widened(); g.effects {
				g.line("call void @see(i8 %s)", v)
			}
		case "wraps":
			g.define(t, "%s %s %s %s, %s", g.pick("add", "sub", "mul", "shl"), g.flags(), t, g.variable(t), g.operand(t))
		case "extend":
			g.widened()
		case "other":
			g.define(t, "%s %s %s, %s", g.pick("urem", "srem", "udiv", "sdiv", "and", "or disjoint", "lshr", "xor"), t, g.variable(t), g.operand(t))
		case "compare":
			g.define(t, "select i1 %s, %s %s, %[2]s %[4]s", g.condition(), t, g.operand(t), g.operand(t))
		case "trunc":
			g.define("i4", "trunc i8 %s to i4", g.variable("i8"))
		}
	}
}

func (g *counterWriter) branch(condition, stay, leave string) {
	if g.oneIn(4) {
		stay, leave = leave, stay
	}
	g.line("br i1 %s, label %%%s, label %%%s", condition, stay, leave)
}

// bailOut may return from the function.
func (g *counterWriter) bailOut(condition string) {
	stay, leave := g.name("stay"), g.name("leave")
	g.branch(condition, stay, leave)
	g.line("%s:\nret i8 %s", leave, g.operand("i8"))
	g.start(stay)
}

func (g *counterWriter) loop(depth int) {
	type counter struct{ t, phi, start, step string }
	counters := make([]counter, rapid.IntRange(1, 3).Draw(g.t, "counters"))
	for i := range counters {
		t := g.pick("i4", "i4", "i4", "i8")
		counters[i] = counter{t, g.name("%i"), g.pick("0", g.operand(t)), g.pick("1", "-1", "1", "2", g.operand(t))}
	}
	first := counters[0]
	bound := g.operand(first.t)
	if g.oneIn(2) {
		g.bailOut(g.compare(first.t, first.start, bound))
	}
	header, latch, exit := g.name("header"), g.name("latch"), g.name("exit")
	g.line("br label %%%s\n%[1]s:", header)
	for _, c := range slices.Backward(counters) {
		g.line("%s = phi %s [ %s, %%%s ], [ %[1]s.next, %%%[5]s ]", c.phi, c.t, c.start, g.block, latch)
		g.values[c.t] = append(g.values[c.t], c.phi)
	}
	g.block = header
	if g.statements(4); g.oneIn(3) {
		g.bailOut(g.condition())
	}
	if depth == 0 && g.oneIn(4) {
		g.loop(depth + 1)
	}
	g.line("br label %%%s", latch)
	g.start(latch)
	for _, c := range slices.Backward(counters) {
		if c != first && g.oneIn(4) {
			c.step = g.variable(c.t)
		}
		g.line("%s.next = %s %s %s %[1]s, %[5]s", c.phi, g.pick("add", "add", "add", "sub"), g.flags(), c.t, c.step)
		g.values[c.t] = append(g.values[c.t], c.phi+".next")
	}
	if g.statements(2); g.oneIn(5) {
		g.branch(g.condition(), header, exit)
	} else {
		g.branch(g.compare(first.t, first.phi+g.pick(".next", ""), bound), header, exit)
	}
	g.start(exit)
}
