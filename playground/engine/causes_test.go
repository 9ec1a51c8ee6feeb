package engine

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/pipeline"
)

// unoptimized is shaped as clang -O0 shapes it. Its attributes are also the words of names, strings and comments.
const unoptimized = `@optnone = constant [17 x i8] c" optnone noinline" ; optnone

; Function Attrs: noinline optnone
define i32 @two() #0 {
noinline:
  %optnone = alloca i32
  store i32 1, ptr %optnone
  %one = load i32, ptr %optnone
  %two = add i32 %one, 1
  ret i32 %two
}

define i32 @main() #0 {
  %r = call i32 @two()
  ret i32 %r
}

attributes #0 = { noinline optnone }
`

const topTested = `define void @fill(ptr %a, i64 %n, i32 %x, i32 %y) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %product = mul i32 %x, %y
  %ratio = sdiv i32 %product, %y
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %ratio, ptr %at
  %next = add nsw i64 %i, 1
  br label %test
exit:
  ret void
}
`

// fixAll takes the first fix that is offered until none is, and gives their names and the texts at the end.
func fixAll(t *testing.T, input Input) (actions []string, fixed Input) {
	t.Helper()
	for range 5 {
		found, err := runInput(t, pipeline.Builtin(), input).Causes(t.Context(), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(found) == 0 {
			break
		}
		actions = append(actions, found[0].Action)
		input.IR, input.Passes = cmp.Or(found[0].IR, input.IR), cmp.Or(found[0].Passes, input.Passes)
	}
	return actions, input
}

func TestCausesAndTheirFixes(t *testing.T) {
	const optNone, noInline, promote, rotate = "Remove optnone", "Remove noinline", "Run mem2reg first", "Run loop-rotate first"
	plain := strings.Replace(unoptimized, "{ noinline optnone }", "{ nounwind }", 1)
	const triple = "Set the triple to x86-64"
	harmless := strings.Replace(topTested, "sdiv", "add", 1)
	// It needs LCSSA, which the vectorizer gives it whether or not it goes on.
	summing := strings.NewReplacer("void", "i32", "ret void", "ret i32 %sum", "  %more =", "  %sum = phi i32 [ 0, %entry ], [ %total, %body ]\n  %more =",
		"store i32 %ratio, ptr %at", "%term = load i32, ptr %at\n  %total = add i32 %sum, %term").Replace(harmless)
	for _, c := range []struct {
		ir, passes, off string
		want            []string
		fixedPasses     string
	}{
		{ir: unoptimized, passes: "mem2reg", want: []string{optNone}},
		{ir: unoptimized, passes: "inline", want: []string{optNone, noInline}},
		{ir: unoptimized, passes: "default<O2>", want: []string{optNone, noInline}},
		{ir: unoptimized, passes: "sccp", want: []string{optNone, promote}, fixedPasses: "mem2reg,sccp"},
		{ir: plain, passes: "function(sccp),globaldce", want: []string{promote}, fixedPasses: "function(mem2reg,sccp),globaldce"},
		{ir: plain, passes: "globaldce,sccp", want: []string{promote}, fixedPasses: "function(mem2reg),globaldce,sccp"},
		{ir: topTested, passes: "mem2reg,licm", want: []string{rotate}, fixedPasses: "mem2reg,loop-rotate,licm"},
		{ir: topTested, passes: "loop-mssa(licm)", want: []string{rotate}, fixedPasses: "loop-mssa(loop-rotate,licm)"},
		{ir: harmless, passes: "loop-vectorize", want: []string{triple}},
		{ir: summing, passes: "loop-vectorize", want: []string{triple}},
		{ir: topTested, passes: "loop-unroll<runtime>", want: []string{rotate}, fixedPasses: "loop(loop-rotate),loop-unroll<runtime>"},
		{ir: "; Fills.\n" + strings.Replace(harmless, "i32 %ratio, ptr", "i32 7, ptr", 1), passes: "default<O2>", want: []string{triple}},

		// What is there, and is not in the way.
		{ir: unoptimized, passes: "default<O0>"},
		{ir: unoptimized, passes: "globaldce,function(print<domtree>)"},
		{ir: unoptimized, passes: "mem2reg", off: "mem2reg#1"},
		{ir: plain, passes: "loop-deletion"},
		{ir: plain, passes: "mem2reg,sccp", off: "mem2reg#1"},
		{ir: harmless, passes: "licm"},
		{ir: topTested, passes: "gvn"},
		{ir: strings.Replace(harmless, "store", "store volatile", 1), passes: "loop-vectorize"},
		{ir: topTested, passes: "loop-rotate,licm", off: "loop-rotate#1"},
		{ir: topTested, passes: ""},
	} {
		got, fixed := fixAll(t, Input{IR: c.ir, Passes: c.passes, Off: c.off})
		if !slices.Equal(got, c.want) || fixed.Passes != cmp.Or(c.fixedPasses, c.passes) {
			t.Errorf("%s on %.12s: got %q and %s, want %q", c.passes, c.ir, got, fixed.Passes, c.want)
		}
	}
}

func TestAFixLeavesTheRestOfTheTextAlone(t *testing.T) {
	fenced := "Look:\n```llvm\n" + unoptimized + "```\n"
	_, fixed := fixAll(t, Input{IR: fenced, Passes: "mem2reg", Repair: true})
	expectText(t, fixed.IR, strings.ReplaceAll(fenced, "noinline optnone", "noinline"))

	_, fixed = fixAll(t, Input{IR: unoptimized, Passes: "inline"})
	expectText(t, fixed.IR, strings.NewReplacer("; Function Attrs: noinline optnone\n", "", "attributes #0 = { noinline optnone }\n", "").Replace(unoptimized))
}
