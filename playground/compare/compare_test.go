package compare

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
)

var table = pipeline.Builtin()

func optimized(t *testing.T, source, passes string) *ir.Module {
	t.Helper()
	m, err := parse.Module("in.ll", source, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := table.Parse(passes)
	if err == nil {
		err = p.Run(t.Context(), m, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// changed gives the lines of the diff that are not kept, each after its mark.
func changed(t *testing.T, a, b *ir.Module) string {
	t.Helper()
	diff, err := Modules(a, b, t.Context().Err)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for i, line := range strings.Split(diff.Text, "\n")[:len(diff.Marks)] {
		if mark := diff.Marks[i]; mark != ' ' && mark != '.' {
			lines = append(lines, string(mark)+strings.Join(strings.Fields(line), " "))
		}
	}
	return strings.Join(lines, "\n")
}

const sum = `
define i32 @sum(i32 %0, i32 %1) {
  %3 = alloca i32
  %4 = alloca i32
  store i32 0, ptr %3
  store i32 0, ptr %4
  br label %5
5:
  %6 = load i32, ptr %4
  %7 = icmp slt i32 %6, %0
  br i1 %7, label %8, label %16
8:
  %9 = add i32 %1, 0
  %10 = mul i32 %9, 8
  %11 = load i32, ptr %3
  %12 = xor i32 %11, %10
  %13 = add i32 %12, %6
  store i32 %13, ptr %3
  %14 = load i32, ptr %4
  %15 = add i32 %14, 1
  store i32 %15, ptr %4
  br label %5
16:
  %17 = load i32, ptr %3
  ret i32 %17
}
`

func TestDiffsOfTwoPipelines(t *testing.T) {
	const twins = "define i8 @f(i8 %x) {\nentry:\n  %a = add i8 %x, 1\n  %b = add i8 %x, 1\n  %c = mul i8 %a, %b\n  ret i8 %c\n}\n"
	for _, c := range []struct{ source, a, b, want string }{
		{sum, "mem2reg", "function(mem2reg),strip", ""},
		{sum, "mem2reg", "sroa", "<%.01 = phi i32 [ 0, %2 ], [ %10, %5 ]\n>%.0 = phi i32 [ 0, %2 ], [ %10, %5 ]"},
		{twins, "strip", "no-op-module", ""},
		{sum, "mem2reg", "mem2reg,instsimplify", "-%6 = add i32 %1, 0\n-%7 = mul i32 %6, 8\n+%6 = mul i32 %1, 8"},
		{sum, "mem2reg,instsimplify", "mem2reg,instsimplify,licm", ">%3 = mul i32 %1, 8\n<%6 = mul i32 %1, 8\n+%.0.lcssa = phi i32 [ %.0, %4 ]\n-ret i32 %.0\n+ret i32 %.0.lcssa"},
		{twins, "early-cse", "no-op-module", "+%b = add i8 %x, 1\n-%c = mul i8 %a, %a\n+%c = mul i8 %a, %b"},
	} {
		if got := changed(t, optimized(t, c.source, c.a), optimized(t, c.source, c.b)); got != c.want {
			t.Errorf("%s against %s gave\n%s", c.a, c.b, got)
		}
	}
}

func TestANumberCountsByWhatItStandsFor(t *testing.T) {
	const source = `
define void @f(ptr %p) {
  %unused = load i8, ptr %p, !range !0
  %v = load i8, ptr %p, !range !1
  call void @g(i8 %v, ptr @1)
  ret void
}
declare void @g(i8, ptr) #0
@0 = private constant i8 1
@1 = private constant i8 2
attributes #0 = { nounwind }
!0 = !{i8 0, i8 2}
!1 = !{i8 0, i8 4}
`
	want := "-@0 = private constant i8 1\n-%unused = load i8, ptr %p, align 1, !range !0\n-!0 = !{i8 0, i8 2}"
	if got := changed(t, optimized(t, source, "no-op-module"), optimized(t, source, "globaldce,dce")); got != want {
		t.Errorf("got\n%s", got)
	}
	other := strings.Replace(source, "i8 4", "i8 5", 1)
	if got := changed(t, optimized(t, source, "dce"), optimized(t, other, "dce")); !strings.Contains(got, "+%v = load") || !strings.Contains(got, "+!0 = !{i8 0, i8 5}") {
		t.Errorf("got\n%s", got)
	}
}

// Stripping the names, and numbering the values afresh, is another way to tell whether two results are the same.
func TestTheDiffIsEmptyExactlyIfTheStrippedTextsAreEqual(t *testing.T) {
	names := strings.Fields("mem2reg sroa instcombine instsimplify gvn early-cse simplifycfg lcssa loop(loop-rotate) loop-mssa(licm) reassociate")
	random, preds := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(` *; preds.*`)
	same := 0
	for range 300 {
		var modules [2]*ir.Module
		var texts, stripped [2]string
		for i := range modules {
			texts[i] = names[random.IntN(2)]
			for range random.IntN(4) {
				texts[i] += "," + names[random.IntN(len(names))]
			}
			modules[i] = optimized(t, sum, texts[i])
			stripped[i] = preds.ReplaceAllString(print.Module(optimized(t, sum, "function("+texts[i]+"),strip")), "")
		}
		got := changed(t, modules[0], modules[1])
		if (got == "") != (stripped[0] == stripped[1]) {
			t.Fatalf("%q gave\n%s", texts, got)
		}
		if got == "" {
			same++
		}
	}
	if same < 10 {
		t.Errorf("only %d pairs were the same", same)
	}
}

func TestPrintedOutputIsMatchedWithoutIdentities(t *testing.T) {
	const (
		first  = "define internal i8 @first(i8 %x) {\n  %dead = add i8 %x, 1\n  %y = mul i8 %x, 3\n  ret i8 %y\n}\n"
		second = "define internal i8 @second(i8 %x) {\n  ret i8 %x\n}\n"
	)
	printed := "source_filename = \"other.c\"\n" + second + strings.Replace(first, "  %dead = add i8 %x, 1\n", "", 1)
	for passes, want := range map[string]int{"dce": 0, "verify": 1} {
		diff, err := WithPrinted(optimized(t, first+second, passes), optimized(t, printed, "verify"), t.Context().Err)
		if err != nil || len(strings.ReplaceAll(diff.Marks, " ", "")) != want {
			t.Errorf("after %s: %v, marks %q of\n%s", passes, err, diff.Marks, diff.Text)
		}
	}
}
