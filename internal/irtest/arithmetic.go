package irtest

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// ArithmeticBits is the width of the arguments of a function from RandomArithmetic.
const ArithmeticBits = 4

// RandomArithmetic draws a module whose function @f computes on small integers, with flags, branches,
// loops and assumptions. It has so few inputs that Execute can try them all.
func RandomArithmetic(t *rapid.T) string {
	g := arithmetic{t: t, block: "entry", values: map[int][]string{4: {"%a", "%b"}}}
	g.line("define i4 @f(i4 noundef %%a, i4 noundef %%b) {\nentry:")
	for range g.number(1, 3) {
		g.straight()
		[]func(){g.diamond, g.diamond, g.guard, g.loop, g.cases, g.assume}[g.number(0, 5)]()
	}
	g.straight()
	g.line("ret i4 %s\n}\ndeclare void @see(i16)", g.variable(4))
	return g.text.String()
}

type arithmetic struct {
	t      *rapid.T
	text   strings.Builder
	values map[int][]string // that may be used here, by width
	block  string
	names  int
}

func (g *arithmetic) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

// number draws evenly, which rapid's own ranges do not.
func (g *arithmetic) number(least, most int) int {
	const scatter = 0x9e3779b97f4a7c15
	return least + int(rapid.Uint64().Draw(g.t, "")*scatter>>33)%(most-least+1)
}

func (g *arithmetic) oneOf(choices ...string) string { return choices[g.number(0, len(choices)-1)] }

func (g *arithmetic) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *arithmetic) define(width int, format string, args ...any) string {
	name := g.name("%v")
	g.line(name[:1]+name+" = "+format, args...)
	g.values[width] = append(g.values[width], name)
	return name
}

func (g *arithmetic) start(block string) {
	g.line("%s:", block)
	g.block = block
}

// variable prefers recent values, so that chains form.
func (g *arithmetic) variable(width int) string {
	values := g.values[width]
	switch {
	case len(values) > 0:
		return values[max(g.number(0, len(values)-1), g.number(-len(values), len(values)-1))]
	case width == 1:
		return g.comparison()
	}
	return g.extension()
}

func (g *arithmetic) operand(width int) string {
	if g.number(0, 1) == 0 {
		return g.variable(width)
	}
	return fmt.Sprint(g.number(-3, 7) << (64 - width) >> (64 - width))
}

func (g *arithmetic) extension() string {
	return g.define(16, "%s i4 %s to i16", g.oneOf("zext", "sext", "sext", "zext nneg"), g.variable(4))
}

func (g *arithmetic) comparison() string {
	p := g.oneOf("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "samesign ult", "samesign sge")
	return g.define(1, "icmp %s i4 %s, %s", p, g.variable(4), g.operand(4))
}

func (g *arithmetic) binary(width int, x string) string {
	op := g.oneOf("add", "sub", "mul", "shl", "add", "sub", "lshr", "ashr", "udiv", "sdiv", "urem", "srem", "and", "and", "or", "xor")
	switch op {
	case "add", "sub", "mul", "shl":
		op += g.oneOf("", "", " nsw", " nuw", " nuw nsw")
	case "lshr", "ashr", "udiv", "sdiv":
		op += g.oneOf("", "", " exact")
	case "or":
		op += g.oneOf("", " disjoint")
	}
	y := g.operand(width)
	if g.number(0, 5) == 0 {
		x, y = y, x
	}
	return fmt.Sprintf("%s i%d %s, %s", op, width, x, y)
}

func (g *arithmetic) straight() {
	for range g.number(1, 4) {
		switch g.number(0, 15) {
		case 0, 1:
			g.comparison()
		case 2:
			x, y := g.variable(1), g.comparison()
			g.define(1, g.oneOf("and i1 %s, %s", "or i1 %s, %s", "xor i1 %s, %s", "select i1 %s, i1 %s, i1 false", "select i1 %s, i1 true, i1 %s"), x, y)
		case 3, 4:
			g.define(4, "select i1 %s, i4 %s, i4 %s", g.variable(1), g.operand(4), g.operand(4))
		case 5:
			g.define(4, "%s i1 %s to i4", g.oneOf("zext", "sext"), g.variable(1))
		case 6:
			wide := g.define(16, "%s", g.binary(16, g.extension()))
			g.define(4, "trunc%s i16 %s to i4", g.oneOf("", "", " nuw", " nsw"), wide)
		case 7:
			g.line("call void @see(i16 %s)", g.extension())
		case 8, 9:
			g.intrinsic()
		default:
			g.define(4, "%s", g.binary(4, g.variable(4)))
		}
	}
}

func (g *arithmetic) intrinsic() {
	switch x := g.variable(4); g.number(0, 5) {
	case 0:
		g.define(4, "call i4 @llvm.%s.i4(i4 %s, i1 %s)", g.oneOf("abs", "ctlz", "cttz"), x, g.oneOf("true", "false"))
	case 1:
		g.define(4, "call i4 @llvm.%s.i4(i4 %s)", g.oneOf("ctpop", "bitreverse"), x)
	case 2:
		g.define(4, "call i4 @llvm.%s.i4(i4 %s, i4 %s, i4 %s)", g.oneOf("fshl", "fshr"), x, g.variable(4), g.operand(4))
	default:
		name := g.oneOf("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "scmp.i4", "ucmp.i4")
		g.define(4, "call i4 @llvm.%s.i4(i4 %s, i4 %s)", name, x, g.operand(4))
	}
}

func (g *arithmetic) condition() string {
	if g.number(0, 2) == 0 {
		return g.variable(1)
	}
	return g.comparison()
}

func (g *arithmetic) assume() { g.line("call void @llvm.assume(i1 %s)", g.condition()) }

// arms writes blocks that each compute a value, and a phi of those.
func (g *arithmetic) arms(blocks ...string) {
	join := g.name("join")
	var entries []string
	for _, block := range blocks {
		outer := g.values
		g.values = map[int][]string{1: slices.Clone(outer[1]), 4: slices.Clone(outer[4])}
		g.start(block)
		g.straight()
		entries = append(entries, fmt.Sprintf("[ %s, %%%s ]", g.operand(4), block))
		g.line("br label %%%s", join)
		g.values = outer
	}
	g.start(join)
	g.define(4, "phi i4 %s", strings.Join(entries, ", "))
}

func (g *arithmetic) diamond() {
	yes, no := g.name("then"), g.name("else")
	g.line("br i1 %s, label %%%s, label %%%s", g.condition(), yes, no)
	g.arms(yes, no)
}

func (g *arithmetic) cases() {
	first, blocks := g.number(-2, 2), []string{g.name("default"), g.name("case"), g.name("case")}
	g.line("switch i4 %s, label %%%s [ i4 %d, label %%%s i4 %d, label %%%s i4 %d, label %%%s ]",
		g.variable(4), blocks[0], first, blocks[1], first+1, blocks[2], first+g.number(2, 3), g.oneOf(blocks...))
	g.arms(blocks...)
}

func (g *arithmetic) guard() {
	exit, rest := g.name("exit"), g.name("rest")
	g.line(g.oneOf("br i1 %s, label %%%s, label %%%s", "br i1 %[1]s, label %%%[3]s, label %%%[2]s"), g.condition(), exit, rest)
	g.start(exit)
	g.line("ret i4 %s", g.operand(4))
	g.start(rest)
}

func (g *arithmetic) loop() {
	head, after, next, first := g.name("loop"), g.name("after"), g.name("%next"), g.operand(4)
	from := g.block
	g.line("br label %%%s", head)
	g.start(head)
	phi := g.define(4, "phi i4 [ %s, %%%s ], [ %s, %%%s ]", first, from, next, head)
	g.line("%s = %s", next, g.binary(4, phi))
	g.values[4] = append(g.values[4], next)
	g.straight()
	g.line("br i1 %s, label %%%s, label %%%s", g.condition(), head, after)
	g.start(after)
}
