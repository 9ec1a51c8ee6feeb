package vectorize_test

// How targets, hints and profiles decide what becomes of one loop.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// run runs a pipeline with every claim checked, and returns the module and the remarks.
func run(t *testing.T, source, text string, cx *passes.Context) (*ir.Module, string) {
	t.Helper()
	m := irtest.Parse(t, source)
	var remarks strings.Builder
	names := print.New(m)
	cx.OnRemark = func(r passes.Remark) { fmt.Fprintln(&remarks, r.Text(names.Ref, print.Type)) }
	p, err := pipeline.Builtin().Parse(text + ",verify")
	if err == nil {
		err = p.Run(t.Context(), m, cx, pipeline.CheckClaims(cx))
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", text, err, source)
	}
	return m, remarks.String()
}

func vectorized(t *testing.T, source string, settings map[string]int) (*ir.Module, string) {
	t.Helper()
	return run(t, source, "loop-vectorize", &passes.Context{Settings: settings})
}

// fill is a loop with no preheader and no exit of its own. Each field is spliced into it.
type fill struct{ triple, attrs, count, hint, calls, weights string }

const x86 = "x86_64-unknown-linux-gnu"

func (f fill) String() string {
	count, latch, nodes := "%n", "", ""
	if f.count != "" {
		count = f.count
	}
	if f.hint != "" {
		latch, nodes = ", !llvm.loop !0", "!0 = distinct !{!0, !{"+f.hint+"}}"
	}
	if f.calls != "" {
		f.attrs += ` !prof !{!"function_entry_count", i64 ` + f.calls + "}"
	}
	if f.weights != "" {
		latch += `, !prof !{!"branch_weights", ` + f.weights + "}"
	}
	return strings.NewReplacer("TRIPLE", f.triple, "ATTRS", f.attrs, "COUNT", count, "LATCH", latch).Replace(`
target triple = "TRIPLE"
define void @fill(ptr %a, i64 %n, i1 %wanted) ATTRS {
entry:
  br i1 %wanted, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 7, ptr %at
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, COUNT
  br i1 %more, label %loop, label %doneLATCH
done:
  ret void
}
`) + nodes
}

func checkOutcome(t *testing.T, loop fill, text string, settings map[string]int, want string) {
	t.Helper()
	m, remarks := run(t, loop.String(), text, &passes.Context{Settings: settings})
	if !strings.Contains(remarks, want) {
		t.Errorf("%#v, %v: the remarks are %q, want %q", loop, settings, remarks, want)
	}
	if got := strings.Contains(print.Module(m), "x i32>"); got != strings.HasSuffix(want, "lanes") {
		t.Errorf("%#v, %v: vectors in the output: %v, but the remark is %q", loop, settings, got, want)
	}
}

func TestTheTargetGivesTheWidth(t *testing.T) {
	for loop, want := range map[fill]string{
		{}:                          "no target triple",
		{triple: x86}:               "8 iterations, in vectors of 4 lanes",
		{triple: "arm64-apple-ios"}: "of 4 lanes",
		{triple: "wasm32"}:          "no vector registers",
		{triple: "i386-pc-linux"}:   "no vector registers",
		{triple: x86, count: "4"}:   "4 iterations, in vectors of 4 lanes",
		{triple: x86, count: "1"}:   "does not run often enough",
		{triple: "wasm32", attrs: `"target-features"="+simd128"`}: "of 4 lanes",
		{triple: x86, attrs: `"target-features"="+sse2,+avx2"`}:   "32 iterations, in vectors of 8 lanes",
		{triple: x86, attrs: `"target-features"="-sse2"`}:         "no vector registers",
		{triple: x86, attrs: "noimplicitfloat"}:                   "noimplicitfloat",
	} {
		checkOutcome(t, loop, "loop-vectorize", nil, want)
	}
}

func TestHintsAndFlagsOverrideTheTarget(t *testing.T) {
	const enable = `!"llvm.loop.vectorize.enable", i1 true`
	for loop, want := range map[fill]string{
		{hint: enable}: "of 4 lanes",
		{hint: `!"llvm.loop.vectorize.width", i32 2`}:                  "of 2 lanes",
		{triple: x86, hint: `!"llvm.loop.vectorize.width", i32 3`}:     "of 4 lanes",
		{triple: x86, hint: `!"llvm.loop.vectorize.width", i32 1`}:     "a width of 1",
		{triple: x86, hint: `!"llvm.loop.interleave.count", i32 4`}:    "16 iterations, in vectors of 4 lanes",
		{triple: x86, hint: `!"llvm.loop.vectorize.enable", i1 false`}: "forbid",
		{triple: x86, hint: enable, attrs: "optsize"}:                  "of 4 lanes",
	} {
		checkOutcome(t, loop, "loop-vectorize", nil, want)
	}
	checkOutcome(t, fill{}, "loop-vectorize", map[string]int{"force-vector-width": 8, "force-vector-interleave": 3}, "24 iterations, in vectors of 8 lanes")
	checkOutcome(t, fill{}, "loop-vectorize", map[string]int{"force-vector-interleave": 2}, "2 iterations side by side")
	checkOutcome(t, fill{triple: x86}, "loop-vectorize<interleave-forced-only>", nil, "4 iterations, in vectors of 4 lanes")
	checkOutcome(t, fill{triple: x86}, "default<O1>", nil, "vectorize-forced-only")
	checkOutcome(t, fill{triple: x86, hint: enable}, "default<O1>", nil, "of 4 lanes")
}

func TestNeitherLoopIsVectorizedAgain(t *testing.T) {
	_, remarks := run(t, fill{triple: x86}.String(), "loop-vectorize,loop-vectorize", &passes.Context{})
	if strings.Count(remarks, "is vectorized") != 1 || strings.Count(remarks, "llvm.loop.isvectorized") != 2 {
		t.Errorf("want one loop vectorized and then two left alone, got:\n%s", remarks)
	}
}

func TestOneLoopUnderSeveralProfiles(t *testing.T) {
	const long, short = "i32 999, i32 1", "i32 2, i32 1"
	for loop, want := range map[fill]string{
		{triple: x86, calls: "100", weights: long}:             "8 iterations, in vectors of 4 lanes",
		{triple: x86, calls: "100", weights: short}:            "only about 3 times",
		{triple: x86, calls: "0", weights: long}:               "it is cold",
		{triple: x86, calls: "0", weights: long, count: "100"}: "4 iterations, in vectors of 4 lanes", // no remainder
		{triple: x86, attrs: "optsize"}:                        "optimized for size",
	} {
		checkOutcome(t, loop, "loop-vectorize", nil, want)
	}
}

func TestTheProfileIsSharedBetweenTheTwoLoops(t *testing.T) {
	m, _ := vectorized(t, fill{triple: x86, calls: "100", weights: "i32 802, i32 1"}.String(), nil)
	f := m.Function("fill")
	frequencies := profile.FrequencyAnalysis.Of(f, &analysis.Cache{})
	of := func(name string) float64 { return frequencies.Of(f.Local(name).(*ir.Block)) }
	if turns, rest := of("vector.body")/of("vector.ph"), of("loop")/of("scalar.ph"); math.Round(turns) != 100 || math.Round(rest) != 3 {
		t.Errorf("803 iterations became %v turns of 8 and %v left over", turns, rest)
	}
}

func TestFrequenciesAreAskedForOnlyInLoopForm(t *testing.T) {
	source := fill{triple: x86, calls: "100", weights: "i32 999, i32 1"}.String()
	isInLoopForm := func(f *ir.Function) bool {
		return !slices.ContainsFunc((&analysis.Cache{}).Loops(f).PreOrder(), func(l *analysis.Loop) bool { return !l.IsSimplified() || !l.IsLCSSA() })
	}
	source = strings.Replace(source, "  ret void", "  %last = phi i64 [ 0, %entry ], [ %i, %loop ]\n  store i64 %last, ptr %a\n  ret void", 1)
	if isInLoopForm(irtest.Parse(t, source).Function("fill")) {
		t.Fatal("the loop must start out of form")
	}
	var inForm []bool
	cx := &passes.Context{}
	cx.Listener = func(event analysis.Event, name string, f *ir.Function) {
		if event == analysis.Computed && name == profile.FrequencyAnalysis.Name {
			inForm = append(inForm, isInLoopForm(f))
		}
	}
	if run(t, source, "loop-vectorize", cx); !slices.Equal(inForm, []bool{true}) {
		t.Errorf("each time that frequencies were computed, loop form held: %v; want once, and true", inForm)
	}
}
