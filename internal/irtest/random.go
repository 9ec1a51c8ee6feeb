package irtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// RandomModule draws a valid module whose function @f has any control flow at all: irreducible
// cycles, endless loops, repeated edges and unreachable blocks. Its variables are in memory, as a
// front end leaves them.
func RandomModule(t *rapid.T) string {
	g := generator{t: t, blocks: rapid.IntRange(1, 9).Draw(t, "blocks")}
	g.line("@g = global i32 0\ndeclare void @observe(i32)\ndefine i32 @f(i32 %%x, i32 %%y, ptr %%p, i1 %%flag) {\nentry:")
	g.line("  %%a = alloca i32\n  %%b = alloca i32\n  %%c = alloca i32")
	g.line("  store i32 %%x, ptr %%a\n  store i32 %%y, ptr %%b\n  br label %%b0")
	for i := range g.blocks {
		g.line("b%d:", i)
		g.values = []string{"%x", "%y", "0", "1", "7", "-1"}
		for range rapid.IntRange(0, 5).Draw(t, "length") {
			g.instruction()
		}
		g.terminator()
	}
	g.line("}")
	return g.text.String()
}

type generator struct {
	t       *rapid.T
	text    strings.Builder
	blocks  int
	defined int
	values  []string // of type i32, usable at this point
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) pick(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.t, "choice")
}

func (g *generator) value() string { return g.pick(g.values...) }

func (g *generator) address() string { return g.pick("%a", "%b", "%c", "%a", "%p", "@g") }

func (g *generator) label() string {
	return fmt.Sprintf("label %%b%d", rapid.IntRange(0, g.blocks-1).Draw(g.t, "target"))
}

func (g *generator) define(format string, args ...any) string {
	g.defined++
	name := fmt.Sprintf("%%v%d", g.defined)
	g.line("  %s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) load() string { return g.define("load i32, ptr %s", g.address()) }

func (g *generator) condition() string {
	if g.pick("computed", "computed", "computed", "given") == "given" {
		return g.pick("%flag", g.define("and i1 %%flag, %s", g.define("icmp ult i32 %s, 9", g.load())))
	}
	return g.define("icmp %s i32 %s, %s", g.pick("eq", "ne", "slt", "ugt"), g.load(), g.value())
}

func (g *generator) instruction() {
	switch g.pick("load", "store", "update", "binary", "select", "call") {
	case "load":
		g.values = append(g.values, g.load())
	case "store":
		g.line("  store i32 %s, ptr %s", g.value(), g.address())
	case "update":
		address := g.address()
		g.line("  store i32 %s, ptr %s", g.define("add nsw i32 %s, 1", g.define("load i32, ptr %s", address)), address)
	case "binary":
		op := g.pick("add", "add nsw", "sub", "mul", "and", "or", "xor", "shl", "lshr", "udiv", "srem")
		g.values = append(g.values, g.define("%s i32 %s, %s", op, g.value(), g.value()))
	case "select":
		g.values = append(g.values, g.define("select i1 %s, i32 %s, i32 %s", g.condition(), g.value(), g.value()))
	case "call":
		g.line("  call void @observe(i32 %s)", g.value())
	}
}

func (g *generator) terminator() {
	switch g.pick("branch", "branch", "branch", "jump", "switch", "return") {
	case "branch":
		g.line("  br i1 %s, %s, %s", g.condition(), g.label(), g.label())
	case "jump":
		g.line("  br %s", g.label())
	case "switch":
		g.line("  switch i32 %s, %s [ i32 0, %s i32 1, %s i32 5, %s ]", g.pick(g.load(), "%x"), g.label(), g.label(), g.label(), g.label())
	case "return":
		g.line("  ret i32 %s", g.load())
	}
}
