package passes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

// Random nests of loops fill and copy parts of two buffers, which may overlap in any way. The buffers
// must end up the same after loop-idiom.
func TestIdiomsKeepMemory(t *testing.T) {
	const functions = 300
	random := rand.New(rand.NewPCG(1, 2))
	var text, calls strings.Builder
	text.WriteString(sweepHarness)
	for i := range functions {
		writeSweep(&text, fmt.Sprint("@f", i), random)
		fmt.Fprintf(&calls, "call void @reset()\ncall void @f%d(i32 %d)\ncall void @report()\n", i, 1+random.IntN(6))
	}
	fmt.Fprintf(&text, "define i32 @main() {\n%sret i32 0\n}\n", &calls)

	m := irtest.Parse(t, text.String())
	runChecked(t, m, "loop-idiom", nil)
	for _, name := range []string{"llvm.memset.p0.i64", "llvm.memcpy.p0.p0.i64", "llvm.memmove.p0.p0.i64"} {
		if m.Function(name) == nil {
			t.Errorf("no loop became %s", name)
		}
	}
	run := func(text string) []string { return strings.Fields(irtest.Tool(t, text, "lli-22", "-O0")) }
	want, got := run(text.String()), run(print.Module(m))
	for i := range functions {
		if got[i] != want[i] {
			t.Fatalf("this leaves other bytes than it did:\n%s", print.Function(m.Function(fmt.Sprint("f", i))))
		}
	}
}

func writeSweep(text *strings.Builder, name string, random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	line := func(format string, args ...any) { fmt.Fprintf(text, format+"\n", args...) }
	element, rowStep, names := pick("i8", "i16", "i32"), pick("%n", "4", "-4", "0"), 0
	stride := pick("1", "1", "-1", "-1", "2")
	address := func() string {
		names++
		line("%%scaled%d = mul nsw i32 %s, %s", names, pick("%i", "%i", "%i", "%i", "%row"), stride)
		line("%%index%d = add nsw i32 %%scaled%[1]d, %%offset", names)
		line("%%base%d = getelementptr i8, ptr %s, i32 %d", names, pick("@a", "@a", "@b"), 400+random.IntN(9))
		line("%%p%d = getelementptr %s, ptr %%base%[1]d, i32 %%index%[1]d", names, element)
		return fmt.Sprintf("%%p%d", names)
	}
	line("define void %s(i32 %%n) {\nentry:\nbr label %%outer\nouter:", name)
	line("%%row = phi i32 [ 0, %%entry ], [ %%row.next, %%latch ]\n%%offset = mul nsw i32 %%row, %s\nbr label %%inner\ninner:", rowStep)
	line("%%i = phi i32 [ 0, %%outer ], [ %%next, %%inner ]")
	for range 1 + random.IntN(2) {
		value := pick("0", "-1", "1")
		if random.IntN(2) == 0 {
			from := address()
			value = from + ".value"
			line("%s = load %s, ptr %s, align 1", value, element, from)
		}
		line("store %s %s, ptr %s, align 1", element, value, address())
	}
	line("%%next = add nsw i32 %%i, 1\n%%more = icmp slt i32 %%next, %s\nbr i1 %%more, label %%inner, label %%latch\nlatch:", pick("%n", "4", "2"))
	line("%%row.next = add nsw i32 %%row, 1\n%%again = icmp ne i32 %%row.next, 3\nbr i1 %%again, label %%outer, label %%exit\nexit:\nret void\n}")
}

const sweepHarness = `
@a = global [800 x i8] zeroinitializer
@b = global [800 x i8] zeroinitializer
@format = constant [4 x i8] c"%x\0A\00"
declare i32 @printf(ptr, ...)

define void @reset() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %byte = trunc i32 %i to i8
  %other = xor i8 %byte, 85
  %a = getelementptr i8, ptr @a, i32 %i
  %b = getelementptr i8, ptr @b, i32 %i
  store i8 %byte, ptr %a
  store i8 %other, ptr %b
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 800
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @report() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %a = getelementptr i32, ptr @a, i32 %i
  %b = getelementptr i32, ptr @b, i32 %i
  %x = load i32, ptr %a, align 1
  %y = load i32, ptr %b, align 1
  %rotated = call i32 @llvm.fshl.i32(i32 %hash, i32 %hash, i32 7)
  %with.x = add i32 %rotated, %x
  %scaled = mul i32 %with.x, 31
  %mixed = xor i32 %scaled, %y
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 200
  br i1 %more, label %loop, label %exit
exit:
  call i32 (ptr, ...) @printf(ptr @format, i32 %mixed)
  ret void
}
`
