package vectorize_test

// Random loops must compute what they did, for short and long counts and however their pointers overlap.

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

// loopWriter writes a function with one loop, whose i8 counter runs 256 times for a count of 0.
type loopWriter struct {
	*rand.Rand
	strings.Builder
	element, index, block, sum string
	stride, names              int
	values                     []string
}

func (g *loopWriter) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *loopWriter) value() string { return g.pick(g.values...) }

func (g *loopWriter) define(format string, args ...any) string {
	g.names++
	fmt.Fprintf(g, "  %%v%d = %s\n", g.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", g.names)
}

func (g *loopWriter) offset() int { return []int{0, 0, 0, 0, 1, -1, 2, -3, 4}[g.IntN(9)] }

func (g *loopWriter) address(base string, offset int) string {
	index := g.define("mul nsw i64 %s, %d", g.index, g.stride)
	return g.define("getelementptr inbounds %s, ptr %s, i64 %s", g.element, base, g.define("add nsw i64 %s, %d", index, offset))
}

func (g *loopWriter) load() string {
	v := g.define("load %s, ptr %s, align 1", g.element, g.address(g.pick("%a", "%b", "%b", "%b"), g.offset()))
	if g.element == "i32" {
		return v
	}
	return g.define("zext %s %s to i32", g.element, v)
}

func (g *loopWriter) store(offset int) {
	v := g.value()
	if g.element != "i32" {
		v = g.define("trunc i32 %s to %s", v, g.element)
	}
	fmt.Fprintf(g, "  store %s %s, ptr %s, align 1\n", g.element, v, g.address("%a", offset))
}

func (g *loopWriter) statement(depth int) {
	switch g.IntN(6 + 2*depth) {
	case 0, 1:
		g.values = append(g.values, g.load())
	case 2:
		g.values = append(g.values, g.define("%s i32 %s, %s", g.pick("add", "mul", "xor"), g.value(), g.value()))
	case 3:
		g.store(g.offset())
	case 4:
		for field := range max(g.stride, -g.stride) {
			g.store(field)
		}
	case 5:
		g.sum = g.define("%s i32 %s, %s", g.pick("add", "sub"), g.sum, g.value())
	default:
		g.conditional(depth - 1)
	}
}

// conditional guards statements, and a division that would trap if it ran in the other lanes.
func (g *loopWriter) conditional(depth int) {
	from, sum, values := g.block, g.sum, g.values
	divisor := g.define("and i32 %s, 3", g.value())
	label := g.define("icmp ne i32 %s, 0", divisor)[1:]
	fmt.Fprintf(g, "  br i1 %%%s, label %%%[1]s.then, label %%%[1]s.end\n%[1]s.then:\n", label)
	g.block = label + ".then"
	if g.statement(depth); g.IntN(2) == 0 {
		g.store(0)
	}
	quotient := g.define("udiv i32 %s, %s", g.value(), divisor)
	fmt.Fprintf(g, "  br label %%%s.end\n%[1]s.end:\n", label)
	g.sum = g.define("phi i32 [ %s, %%%s ], [ %s, %%%s ]", sum, from, g.sum, g.block)
	g.values = append(values, g.define("phi i32 [ 1, %%%s ], [ %s, %%%s ]", from, quotient, g.block))
	g.block = label + ".end"
}

func randomLoop(seed int) string {
	g := &loopWriter{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), block: "loop", sum: "%sum", values: []string{"%j", "%before"}}
	g.element, g.stride = g.pick("i32", "i32", "i32", "i32", "i8", "i16", "i24", "i1"), []int{1, 1, 1, -1, 2, 3, -2, 0}[g.IntN(8)]
	g.index = g.pick("%wide", "%wide", "%wide", "%wrapping")
	trailed := g.load()
	g.values = append(g.values, trailed)
	for range 1 + g.IntN(4) {
		g.statement(2)
	}
	return strings.NewReplacer("SEED", fmt.Sprint(seed), "BODY", g.String(), "SUM", g.sum, "TRAILED", trailed, "LAST", g.value(),
		"BEFORE", g.pick("phi i32 [ 9, %entry ], [ "+trailed+", %latch ]", "add i32 4, 5"),
		"END", g.block, "EXIT", g.pick("br label %latch", "br label %latch", "br i1 %enough, label %done, label %latch"),
		"FEATURES", g.pick("", "+avx2", "+avx2"), "MORE", g.pick("icmp ne i8 %next, %n", "icmp ne i8 %next, %n", "icmp ult i32 %counted, %bound")).Replace(`
define i32 @fSEED(ptr %a, ptr %b, i8 %n) "target-features"="FEATURES" {
entry:
  %bound = zext i8 %n to i32
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %wide = phi i64 [ 0, %entry ], [ %wide.next, %latch ]
  %j = phi i32 [ 100, %entry ], [ %j.next, %latch ]
  %sum = phi i32 [ 7, %entry ], [ SUM, %latch ]
  %where = phi i64 [ -9, %entry ], [ %where.next, %latch ]
  %before = BEFORE
  %shifted = add i8 %i, 230
  %wrapping = zext i8 %shifted to i64
BODY  %hit = icmp eq i32 TRAILED, 1
  %where.next = select i1 %hit, i64 %wide, i64 %where
  %enough = icmp eq i8 %i, 40
  EXIT
latch:
  %next = add i8 %i, 1
  %wide.next = add nuw nsw i64 %wide, 1
  %j.next = add i32 %j, -3
  %counted = zext i8 %next to i32
  %more = MORE
  br i1 %more, label %loop, label %done
done:
  %found = trunc i64 %where.next to i32
  %both = add i32 SUM, %found
  %result = xor i32 %both, LAST
  ret i32 %result
}`)
}

// driver calls a function with many counts and distances, and prints a hash of its results and of memory.
// Every byte starts as 0 or 1, so that it is a valid i1.
const driver = `
target triple = "x86_64-unknown-linux-gnu"
@memory = global [8192 x i8] zeroinitializer
@counts = constant [7 x i8] [i8 0, i8 1, i8 3, i8 8, i8 13, i8 24, i8 31]
@format = constant [4 x i8] c"%x\0A\00"
declare i32 @printf(ptr, ...)
define i32 @stir(i32 %seed) noinline optnone {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %at = getelementptr i8, ptr @memory, i64 %i
  %byte = load i8, ptr %at
  %old = zext i8 %byte to i32
  %scaled = mul i32 %hash, 1000003
  %sum = add i32 %scaled, %old
  %mixed = add i32 %sum, 1
  %top = lshr i32 %mixed, 31
  %new = trunc i32 %top to i8
  store i8 %new, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8192
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}
define void @try(ptr %f) noinline optnone {
entry:
  br label %loop
loop:
  %round = phi i64 [ 0, %entry ], [ %next, %loop ]
  %seed = phi i32 [ 1, %entry ], [ %hash, %loop ]
  %which = urem i64 %round, 7
  %count = getelementptr i8, ptr @counts, i64 %which
  %n = load i8, ptr %count
  %distance = mul i64 %round, 4
  %a = getelementptr i8, ptr @memory, i64 4000
  %near = getelementptr i8, ptr @memory, i64 3800
  %b = getelementptr i8, ptr %near, i64 %distance
  %result = call i32 %f(ptr %a, ptr %b, i8 %n)
  %both = xor i32 %seed, %result
  %hash = call i32 @stir(i32 %both)
  %next = add i64 %round, 1
  %more = icmp ult i64 %next, 150
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %hash)
  ret void
}
`

// firstDifference runs two programs, and returns the first line that they print differently, or -1.
func firstDifference(t *testing.T, before, after string) int {
	t.Helper()
	results := func(text string) []string { // the machine that runs the test may lack the feature, or be another
		portable := strings.NewReplacer("+avx2", "", "apple-m1", "", apple, x86).Replace(text)
		return strings.Fields(irtest.Tool(t, portable, "lli-22", "-O0"))
	}
	got := results(after)
	for i, want := range results(before) {
		if got[i] != want {
			return i
		}
	}
	return -1
}

const apple = "arm64-apple-macosx14"

// plainLoop is a sum and a store, with what is particular to some target or to a function that must stay small.
const plainLoop = `
define i32 @fSEED(ptr %a, ptr %b, i8 %n) ATTRS {
entry:
  %bound = zext i8 %n to i64
  %step = and i64 %bound, 3
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi TYPE [ zeroinitializer, %entry ], [ %added, %loop ]
  %index = mul nsw i64 %i, STEP
  %from = getelementptr inbounds i8, ptr %b, i64 %index
  %byte = load i8, ptr %from
  FOLD
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %i, %bound
  br i1 %more, label %loop, label %done
done:
  %result = bitcast TYPE %added to i32
  ret i32 %result
}`

func TestSpecialSumsComputeTheSame(t *testing.T) {
	const (
		widened = "%term = zext i8 %byte to i32\n  %added = add i32 %sum, %term"
		floats  = "%whole = uitofp i8 %byte to float\n  %term = fdiv float %whole, 7.0\n  %added = fadd float %sum, %term"
	)
	for feature, fields := range map[string][]string{
		"llvm.vector.partial.reduce.add": {"ATTRS", `"target-cpu"="apple-m1"`, "TYPE", "i32", "STEP", "1", "FOLD", widened},
		"llvm.vector.reduce.fadd":        {"ATTRS", `"target-cpu"="apple-m1"`, "TYPE", "float", "STEP", "1", "FOLD", floats},
		"ident.check":                    {"ATTRS", "", "TYPE", "i32", "STEP", "%step", "FOLD", widened},
		"trip.count.minus.1":             {"ATTRS", "optsize", "TYPE", "i32", "STEP", "1", "FOLD", widened},
	} {
		program := strings.Replace(driver, x86, apple, 1) + strings.NewReplacer(append(fields, "SEED", "")...).Replace(plainLoop) +
			"\ndefine i32 @main() {\n  call void @try(ptr @f)\n  ret i32 0\n}"
		m, _ := vectorized(t, program, map[string]int{"force-vector-width": 16})
		if after := print.Module(m); !strings.Contains(after, feature) {
			t.Errorf("want %s in:\n%s", feature, print.Function(m.Function("f")))
		} else if firstDifference(t, program, regexp.MustCompile("target datalayout.*").ReplaceAllString(after, "")) >= 0 {
			t.Errorf("this gives another result:\n%s", print.Function(m.Function("f")))
		}
	}
}

func TestRandomLoopsComputeTheSame(t *testing.T) {
	const loops = 30
	var all strings.Builder
	for round, shape := range [][2]int{{4, 1}, {2, 3}, {4, 2}, {1, 2}, {8, 2}, {0, 0}} {
		program, calls := driver, ""
		for seed := round * loops; seed < (round+1)*loops; seed++ {
			program += randomLoop(seed)
			calls += fmt.Sprintf("  call void @try(ptr @f%d)\n", seed)
		}
		program += "\ndefine i32 @main() {\n" + calls + "  ret i32 0\n}"
		m, _ := vectorized(t, program, map[string]int{"force-vector-width": shape[0], "force-vector-interleave": shape[1]})
		all.WriteString(print.Module(m))
		if i := firstDifference(t, program, print.Module(m)); i >= 0 {
			t.Fatalf("with %d parts of %d lanes this gives another result:%s", shape[1], shape[0], randomLoop(round*loops+i))
		}
	}
	if n := strings.Count(all.String(), "\nvector.body:"); n < loops {
		t.Errorf("only %d of %d loops are vectorized", n, 6*loops)
	}
	for _, feature := range []string{"vector.memcheck", "vector.scevcheck", "vector.recur", "pred.store.if", "llvm.masked.store", "safe.divisor", "%interleaved.vec", "vec.epilog.vector.body", "diff.check", "found.conflict"} {
		if !strings.Contains(all.String(), feature) {
			t.Errorf("no loop needs %s", feature)
		}
	}
}
