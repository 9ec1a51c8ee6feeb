package irtest

import (
	"fmt"

	"pgregory.net/rapid"
)

// RandomExpression draws a module whose function @f is one block of integer arithmetic at a real width. Its
// constants are those that peepholes look for, and its arguments may be poison.
func RandomExpression(t *rapid.T) string {
	g := expression{arithmetic: arithmetic{t: t}}
	g.width = []int{8, 8, 16, 32, 64}[g.number(0, 4)]
	g.values = map[int][]string{g.width: {"%a", "%b"}, 1: {"%c"}}
	g.line("define i%d @f(i%[1]d %%a, i%[1]d %%b, i1 %%c) {", g.width)
	for range g.number(2, 6) {
		[]func(){g.binary, g.binary, g.binary, g.binary, g.choice, g.extension, g.intrinsic}[g.number(0, 6)]()
	}
	g.line("ret i%d %s\n}", g.width, g.latest())
	return g.text.String()
}

type expression struct {
	arithmetic
	width int
}

func (g *expression) latest() string { return g.values[g.width][len(g.values[g.width])-1] }

func (g *expression) operand() string {
	if g.number(0, 1) == 0 {
		return g.oneOf(g.values[g.width]...)
	}
	bit := int64(1) << g.number(0, g.width-2)
	lowest := int64(-1) << (g.width - 1)
	return fmt.Sprint([]int64{0, 1, -1, 2, 3, int64(g.number(0, g.width-1)), bit, bit - 1, -bit, lowest, ^lowest}[g.number(0, 10)])
}

// operands uses the latest value, so that little is dead.
func (g *expression) operands() (first, second string) {
	if g.number(0, 3) == 0 {
		return g.operand(), g.latest()
	}
	return g.latest(), g.operand()
}

func (g *expression) binary() {
	wraps := g.oneOf("", "", " nsw", " nuw")
	op := g.oneOf("add"+wraps, "add"+wraps, "sub"+wraps, "mul"+wraps, "shl"+wraps, "and", "and", "or", "or disjoint", "xor", "xor",
		"lshr", "ashr", g.oneOf("lshr exact", "ashr exact"), g.oneOf("udiv", "sdiv", "urem", "srem"))
	x, y := g.operands()
	g.define(g.width, "%s i%d %s, %s", op, g.width, x, y)
}

func (g *expression) comparison() string {
	x, y := g.operands()
	predicate := g.oneOf("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "samesign ult")
	test := g.define(1, "icmp %s i%d %s, %s", predicate, g.width, x, y)
	if g.number(0, 2) > 0 {
		return test
	}
	return g.define(1, g.oneOf("and i1 %s, %s", "or i1 %s, %s", "select i1 %s, i1 %s, i1 false", "select i1 %s, i1 true, i1 %s"), g.oneOf(g.values[1]...), test)
}

func (g *expression) choice() {
	g.define(g.width, "select i1 %s, i%d %s, i%[2]d %[4]s", g.comparison(), g.width, g.operand(), g.operand())
}

func (g *expression) extension() {
	narrow, from := g.width/2, ""
	if g.number(0, 1) == 0 {
		narrow, from = 1, g.comparison()
	} else {
		from = g.define(narrow, "trunc i%d %s to i%d", g.width, g.latest(), narrow)
	}
	g.define(g.width, "%s i%d %s to i%d", g.oneOf("zext", "sext"), narrow, from, g.width)
}

func (g *expression) intrinsic() {
	x, y := g.operands()
	if g.number(0, 2) == 0 {
		g.define(g.width, "call i%d @llvm.%s(i%[1]d %[3]s, i1 %s)", g.width, g.oneOf("abs", "ctlz", "cttz"), g.latest(), g.oneOf("true", "false"))
		return
	}
	name := g.oneOf("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat")
	g.define(g.width, "call i%d @llvm.%s(i%[1]d %[3]s, i%[1]d %[4]s)", g.width, name, x, y)
}
