package passes_test

// Each flag that is said to have an effect must change a result, and to what opt-22 gives with it.

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
)

const (
	x86        = "-mtriple=x86_64-linux-gnu"
	coldInline = "require<profile-summary>,cgscc(inline)"
)

// flagCases name a function of testdata/flags.ll. The last flag is the one that is tested. Where a word is given, only
// how often that occurs must agree, since the pass writes its result in another way.
var flagCases = []struct{ function, passes, flags, word string }{
	{"plain", "verify", x86 + " -mcpu=haswell", ""},
	{"tuned", "verify", x86 + " -mcpu=haswell -mattr=+avx2,FMA -mattr=-bmi", ""},
	{"fill", "loop-vectorize", "-force-vector-interleave=1 " + x86, "<4 x i32>"},
	{"fill", "loop-vectorize", "-force-vector-interleave=1 " + x86 + " -mattr=+avx2", "<8 x i32>"},
	{"sums", "verify", "-data-layout=i32:64", ""},

	{"distinct", "gvn", "-aa-pipeline=", ""},
	{"distinct", "instcombine", "-aa-pipeline=tbaa", ""},
	{"typed", "gvn", "-aa-pipeline=basic-aa", ""},
	{"typed", "gvn", "-aa-pipeline=basic-aa -aa-pipeline=basic-aa,tbaa", ""},
	{"typed", "early-cse<memssa>", "-enable-tbaa=false", ""},
	{"scoped", "gvn", "-enable-scoped-noalias=0", ""},

	{"calls", "inline", "-inline-threshold=10", ""},
	{"calls", "inline", "-inlinedefault-threshold=10", ""},
	{"calls_hinted", "inline", "-inlinedefault-threshold=10 -inlinehint-threshold=20", ""},
	{"calls_cold", coldInline, "-inlinecold-threshold=200", ""},
	{"calls_cold", coldInline, "-inline-threshold=200 -inlinecold-threshold=20", ""},
	{"calls_seldom", "inline", "-inline-cold-callsite-threshold=200", ""},
	{"calls_often", "inline", "-inlinedefault-threshold=10 -locally-hot-callsite-threshold=200", ""},
	{"passes_functions", "ipsccp", "-force-specialization", "specialized"},
	{"passes_functions", "ipsccp", "-funcspec-min-function-size=3", "specialized"},
	{"passes_functions", "ipsccp", "-force-specialization -funcspec-max-clones=0", "specialized"},

	{"six", "loop-unroll", "-unroll-count=2", ""},
	{"six", "loop-unroll", "-unroll-threshold=1", ""},
	{"six", "loop-unroll-full", "-unroll-threshold-default=1", ""},
	{"six", "loop-unroll<O3>", "-unroll-threshold-aggressive=1", ""},
	{"six_small", "loop-unroll", "-unroll-optsize-threshold=100", ""},
	{"six", "loop-unroll", "-unroll-full-max-count=5", ""},
	{"folds", "loop-unroll", "-unroll-threshold=8 -unroll-max-percent-threshold-boost=100", "store"},
	{"folds", "loop-unroll", "-unroll-threshold=20 -unroll-max-iteration-count-to-analyze=7", "store"},
	{"bounded", "loop-unroll<upperbound>", "-unroll-max-upperbound=3", "store"},
	{"thousand", "loop-unroll", "-unroll-allow-partial", "store"},
	{"thousand", "loop-unroll<partial>", "-unroll-partial-threshold=12", ""},
	{"thousand", "loop-unroll<partial>", "-unroll-max-count=3", ""},
	{"prime", "loop-unroll<partial>", "-unroll-allow-remainder=false", ""},
	{"counted", "loop-unroll", "-unroll-runtime", "store"},
	{"counted", "loop-unroll", "-unroll-runtime -unroll-max-count=4", "store"},
	{"counted", "loop-unroll", "-unroll-runtime -unroll-allow-remainder=false", "store"},
	{"counted", "loop-unroll", "-unroll-runtime -unroll-runtime-epilog=false", "loop.prol:"},
	{"settles", "loop-unroll", "-unroll-allow-peeling=false", ""},
	{"settles", "loop-unroll", "-unroll-peel-max-count=0", ""},
	{"counted", "loop-unroll", "-unroll-peel-count=2", ""},
	{"six", "loop-unroll", "-unroll-peel-count=2", "store"},
	{"counted", "loop-unroll", "-unroll-force-peel-count=3", ""},

	{"fill", "loop-vectorize", "-force-vector-width=4", "store <4 x i32>"},
	{"fill", "loop-vectorize", "-force-vector-width=4 -force-vector-interleave=2", "store <4 x i32>"},
	{"pairs", "slp-vectorizer", x86 + " -slp-threshold=100", ""},
	{"rows", "loop(loop-interchange),loop(loop-idiom)", "-loop-interchange-profitabilities=ignore", "memset"},
	{"columns", "loop(loop-interchange),loop(loop-idiom)", "-loop-interchange-max-meminstr-count=0", "memset"},
	{"columns", "loop(loop-interchange),loop(loop-idiom)", "-loop-interchange-min-loop-nest-depth=3", "memset"},
	{"columns", "loop(loop-interchange),loop(loop-idiom)", "-loop-interchange-max-loop-nest-depth=1", "memset"},
	{"while", "loop-rotate", "-rotation-max-header-size=1", ""},
	{"invariant", "simple-loop-unswitch", "-enable-nontrivial-unswitch", "icmp"},
	{"invariant", "simple-loop-unswitch<nontrivial>", "-unswitch-threshold=1", "icmp"},
	{"sums", "loop-mssa(licm)", "-disable-licm-promotion", ""},
	{"sums", "loop-mssa(licm)", "-licm-mssa-max-acc-promotion=1", ""},

	{"retests", "jump-threading", "-jump-threading-threshold=0", ""},
	{"retests", "jump-threading", "-jump-threading-phi-threshold=0", ""},
	{"retests", "simplifycfg", "-simplifycfg-max-small-block-size=0", ""},
	{"implies", "jump-threading", "-jump-threading-implication-search-threshold=1", ""},
	{"shared_join", "simplifycfg", "-phi-node-folding-threshold=0", ""},
	{"diamond", "simplifycfg", "-two-entry-phi-node-folding-threshold=1", ""},
	{"alike", "simplifycfg<hoist-common-insts>", "-simplifycfg-hoist-common-skip-limit=0", ""},
	{"alike", "simplifycfg<no-hoist-common-insts>", "-hoist-common-insts", ""},
	{"alike", "simplifycfg", "-sink-common-insts", ""},
	{"both", "simplifycfg", "-bonus-inst-threshold=0", ""},
	{"empty_header", "simplifycfg", "-keep-loops=false", ""},
	{"looks_up", "simplifycfg", "-forward-switch-cond", ""},
	{"in_range", "simplifycfg", "-switch-range-to-icmp", ""},
	{"looks_up", "simplifycfg", x86 + " -switch-to-lookup", ""},

	{"partly", "gvn", "-enable-pre=false", ""},
	{"partly_loaded", "gvn", "-enable-load-pre=false", ""},
	{"distinct", "gvn", "-memdep-block-scan-limit=2", ""},
	{"partly_loaded", "gvn", "-gvn-max-num-deps=1", ""},
	{"entry_is", "instcombine", "-instcombine-maxarray-size=7", "load"},
	{"calls", "inline", "-opt-bisect-limit=0", ""},
}

func withFlags(t *testing.T, passes string, words []string) *pipeline.Pipeline {
	t.Helper()
	flagged := table
	for _, word := range words {
		name, value, hasValue := strings.Cut(word[1:], "=")
		if !hasValue {
			value = "true"
		}
		flag, err := table.ReadFlag(name, value)
		if err != nil {
			t.Fatalf("%s: %v", word, err)
		}
		flagged = flagged.WithFlags(flag)
	}
	p, err := flagged.Parse(passes)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func runOn(t *testing.T, source string, p *pipeline.Pipeline) *ir.Module {
	t.Helper()
	m, err := parse.Module("<stdin>", source, p.Flags().ParseOptions())
	if err == nil {
		err = p.Run(t.Context(), m, nil, pipeline.VerifyEach())
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func runOpt(t *testing.T, source string, p *pipeline.Pipeline) string {
	t.Helper()
	return irtest.Tool(t, source, "opt-22", append(p.OptArguments(), "-S")...)
}

func TestFlagsDoWhatOptsDo(t *testing.T) {
	source := readFile(t, "testdata/flags.ll")
	for _, c := range flagCases {
		t.Run(c.function+" "+c.flags, func(t *testing.T) {
			t.Parallel()
			outcome := func(m *ir.Module) any {
				if c.word != "" {
					return strings.Count(print.Function(m.Global(c.function).(*ir.Function)), c.word)
				}
				return list(m).text["@"+c.function]
			}
			flags := strings.Fields(c.flags)
			p := withFlags(t, c.passes, flags)
			ours := outcome(runOn(t, source, p))
			if ours == outcome(runOn(t, source, withFlags(t, c.passes, flags[:len(flags)-1]))) {
				t.Errorf("the flag changes nothing:\n%v", ours)
			}
			if diff := gocmp.Diff(outcome(irtest.Parse(t, runOpt(t, source, p))), ours); diff != "" {
				t.Errorf("(-opt +ours)\n%s", diff)
			}
		})
	}
}

func TestEveryFlagThatChangesResultsHasACase(t *testing.T) {
	tested := append([]string{"allow-incomplete-ir", "cost-kind"}, evaluatorFlags...)
	for _, c := range flagCases {
		name, _, _ := strings.Cut(c.flags[strings.LastIndex(" "+c.flags, " -")+1:], "=")
		tested = append(tested, name)
	}
	for _, flag := range pipeline.KnownFlags() {
		if _, exists := pipeline.OptFlag(flag.Name); !exists && flag.Name != "enable-coroutines" {
			t.Errorf("opt has no flag -%s", flag.Name)
		}
		if cmp.Or(flag.Group, "Checking") != "Checking" && !slices.Contains(tested, flag.Name) {
			t.Errorf("no case tests -%s", flag.Name)
		}
	}
}

func TestIncompleteIRIsReadAsOptReadsIt(t *testing.T) {
	const source = `define void @f(ptr %p) !dbg !1 {
  %x = call i32 @one_type(i32 1), !dbg !3
  call void @two_types(i32 1)
  call void @two_types(i64 1)
  %y = load i32, ptr @variable, !tbaa !7, !noundef !0
  call void @passed(ptr @passed)
  call void @llvm.experimental.noalias.scope.decl(metadata !9)
  ret void
}
!0 = !{}
`
	p := withFlags(t, "verify", []string{"-allow-incomplete-ir"})
	if diff := gocmp.Diff(list(irtest.Parse(t, runOpt(t, source, p))).text["@f"], list(runOn(t, source, p)).text["@f"]); diff != "" {
		t.Errorf("(-opt +ours)\n%s", diff)
	}
	for _, want := range []string{"declare i32 @one_type(i32)", "@two_types = external global i8", "@passed = external global i8"} {
		if got := print.Module(runOn(t, source, p)); !strings.Contains(got, want) {
			t.Errorf("there is no %q in\n%s", want, got)
		}
	}
	if _, err := parse.Module("", "!held = !{!0}\n!0 = !{!1}", p.Flags().ParseOptions()); err == nil {
		t.Error("a node that another holds was dropped")
	}
}

// levelSensitive has calls of many sizes, ordinary, hot and cold, and loops of many lengths.
func levelSensitive() string {
	text := "declare void @use(i32)\n!0 = !{!\"branch_weights\", i32 1, i32 999}\n"
	for _, n := range []int{2, 3, 6, 11, 12, 13, 20} {
		body := strings.Repeat("  call void @use(i32 %x)\n", n)
		text += strings.NewReplacer("#", strings.Repeat("i", n), "BODY", body, "TRIPS", []string{"3", "20", "40"}[n%3]).Replace(`
define void @#(i32 %x) {
BODY  ret void
}
define void @#.cold(i32 %x) cold {
BODY  ret void
}
define void @#.once(i32 %x) {
  call void @#(i32 %x)
  call void @#.cold(i32 %x)
  ret void
}
define void @#.often(ptr %p) {
entry:
  br label %loop
loop:
  call void @#(i32 0)
  %c = load volatile i1, ptr %p
  br i1 %c, label %done, label %loop, !prof !0
done:
  ret void
}
define internal void @#.loop(i32 %first) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %loop ]
BODY  %next = add i32 %x, 1
  %more = icmp ne i32 %next, TRIPS
  br i1 %more, label %loop, label %done
done:
  ret void
}
@#.kept = global ptr @#.loop
`)
	}
	return text
}

func TestAPresetItsExpansionAndItsCommandAgree(t *testing.T) {
	source := levelSensitive()
	calls := func(text string) int { return strings.Count(text, "call void @") }
	for _, passes := range []string{"default<O0>", "default<O1>", "default<O2>", "default<O3>", "default<Os>", "default<Oz>", "lto<O3>", "thinlto<Os>"} {
		t.Run(passes, func(t *testing.T) {
			t.Parallel()
			preset := withFlags(t, passes, nil)
			text, flags, isExact := preset.Expand()
			spelled, err := table.WithFlags(flags...).Parse(text)
			if err != nil || !isExact {
				t.Fatalf("exact: %v; %v", isExact, err)
			}
			ours, theirs := print.Module(runOn(t, source, preset)), runOpt(t, source, preset)
			if diff := gocmp.Diff(ours, print.Module(runOn(t, source, spelled))); diff != "" {
				t.Errorf("(-preset +expansion)\n%s", diff)
			}
			if diff := gocmp.Diff(theirs, runOpt(t, source, spelled)); diff != "" {
				t.Errorf("in opt (-preset +expansion)\n%s", diff)
			}
			if calls(ours) != calls(theirs) {
				t.Errorf("%d calls are left, and in opt %d", calls(ours), calls(theirs))
			}
		})
	}
}
