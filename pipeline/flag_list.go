package pipeline

// The flags of opt that have an effect here. Every front end reads this list, and a link can hold any of them:
// so none may name a file, or lift a limit that protects the reader.

import (
	"slices"

	"github.com/optplay/optplay/passes/inspect"
	"github.com/optplay/optplay/passes/loop/interchange"
	"github.com/optplay/optplay/pipeline/internal/llvm"
)

// FlagInfo describes a flag that is part of an experiment.
type FlagInfo struct {
	Name  string
	Group string // a heading for lists of flags; empty for those that are not listed
	Usage string // a phrase, with the name of the value in backquotes

	kind    flagKind
	choices []string
	param   *paramFlag // if the flag stands for a parameter of a pass
	isLoad  bool       // it applies as the module is read
}

// TakesValue is false of a switch, which stands alone or has =true or =false.
func (f *FlagInfo) TakesValue() bool { return f.kind != switchFlag }

type flagKind int

const (
	countFlag flagKind = iota
	intFlag            // may be negative
	switchFlag
	textFlag
	choiceFlag // its number is the place of its value among the choices
)

// paramFlag ties a flag to a parameter of a pass. It gives the parameter's default, unless it overrides.
type paramFlag struct {
	pass, name string
	overrides  bool
}

func defaultOf(pass, name string) *paramFlag { return &paramFlag{pass: pass, name: name} }

func overriding(pass, name string) *paramFlag {
	return &paramFlag{pass: pass, name: name, overrides: true}
}

const extensionPrefix = "passes-ep-"

// Numbers and switches reach the passes as [passes.Context.Settings], by name.
var knownFlags = slices.Concat(
	group("The target and the input", []FlagInfo{
		{Name: "mtriple", kind: textFlag, isLoad: true, Usage: "replace the module's target `TRIPLE`"},
		{Name: "data-layout", kind: textFlag, isLoad: true, Usage: "replace the module's data `LAYOUT`"},
		{Name: "mcpu", kind: textFlag, isLoad: true, Usage: "give this `PROCESSOR` to each function that names none"},
		{Name: "mattr", kind: textFlag, isLoad: true, Usage: "add `FEATURES`, such as +avx2,-fma, to each function"},
		{Name: "cost-kind", kind: choiceFlag, choices: inspect.CostKinds, Usage: "make print<cost-model> show this `KIND`: throughput, code-size, latency, size-latency or all"},
		{Name: "allow-incomplete-ir", kind: switchFlag, isLoad: true, Usage: "declare undefined globals, and drop undefined metadata"},
	}),
	group("Alias analysis", []FlagInfo{
		{Name: "aa-pipeline", kind: textFlag, Usage: "ask only these `ANALYSES`, such as basic-aa,tbaa"},
		{Name: "enable-tbaa", kind: switchFlag, Usage: "=false ignores !tbaa"},
		{Name: "enable-scoped-noalias", kind: switchFlag, Usage: "=false ignores !alias.scope and !noalias"},
	}),
	group(evaluatorGroup, []FlagInfo{
		{Name: "print-all-alias-modref-info", kind: switchFlag, Usage: "make aa-eval print every pair, with its answer"},
		answerSwitch("print-no-aliases", "NoAlias"), answerSwitch("print-may-aliases", "MayAlias"),
		answerSwitch("print-partial-aliases", "PartialAlias"), answerSwitch("print-must-aliases", "MustAlias"),
		answerSwitch("print-no-modref", "NoModRef"), answerSwitch("print-ref", "Just Ref"),
		answerSwitch("print-mod", "Just Mod"), answerSwitch("print-modref", "Both ModRef"),
		{Name: "evaluate-aa-metadata", kind: switchFlag, Usage: "make aa-eval also compare loads and stores, with their !tbaa and scopes"},
	}),
	group("Inlining", []FlagInfo{
		{Name: "inline-threshold", kind: intFlag, Usage: "inline a call that costs less than `N`, even under optsize, minsize or cold"},
		{Name: "inlinedefault-threshold", kind: intFlag, Usage: "inline an ordinary call that costs less than `N`; -O3, -Os and -Oz have their own"},
		{Name: "inlinehint-threshold", kind: intFlag, Usage: "allow `N` for a callee that is inlinehint"},
		{Name: "inlinecold-threshold", kind: intFlag, Usage: "allow `N` for a callee that is cold, in a preset"},
		{Name: "inline-cold-callsite-threshold", kind: intFlag, Usage: "allow `N` for a call that seldom runs"},
		{Name: "locally-hot-callsite-threshold", kind: intFlag, Usage: "allow `N` for a call that runs far more often than its caller"},
	}),
	group("Function specialization", []FlagInfo{
		{Name: "force-specialization", kind: switchFlag, Usage: "copy a function for constant arguments, however little that saves"},
		{Name: "funcspec-min-function-size", Usage: "copy only functions of at least size `N`"},
		{Name: "funcspec-max-clones", Usage: "make `N` copies of a function, on average"},
	}),
	group("Loop interchange", []FlagInfo{
		{
			Name: "loop-interchange-profitabilities", kind: choiceFlag, choices: interchange.Profitabilities,
			Usage: "swap loops for one `AIM` alone: cache, instorder (the same here) or vectorize; with ignore, swap all that can be",
		},
		{Name: "loop-interchange-max-meminstr-count", Usage: "swap no loops with more than `N` loads and stores"},
		{Name: "loop-interchange-min-loop-nest-depth", Usage: "leave a nest of fewer than `N` loops"},
		{Name: "loop-interchange-max-loop-nest-depth", Usage: "leave a nest of more than `N` loops"},
	}),
	group("Unrolling and peeling", []FlagInfo{
		{Name: "unroll-count", Usage: "unroll loops by `N` copies, where those fit the threshold"},
		{Name: "unroll-threshold", Usage: "unroll a loop in full if its size stays under `N`"},
		{Name: "unroll-threshold-default", Usage: "make `N` the unrolling threshold below O3"},
		{Name: "unroll-threshold-aggressive", Usage: "make `N` the unrolling threshold at O3"},
		{Name: "unroll-optsize-threshold", Usage: "make `N` the unrolling threshold under optsize"},
		{Name: "unroll-max-percent-threshold-boost", Usage: "stretch the threshold to `N` percent for copies that simplify"},
		{Name: "unroll-max-iteration-count-to-analyze", Usage: "look for copies that simplify in loops of up to `N` iterations"},
		{Name: "unroll-full-max-count", Usage: "unroll in full only up to `N` iterations"},
		{Name: "unroll-max-upperbound", Usage: "unroll in full a loop that is only known to run at most `N` times"},
		{Name: "unroll-allow-partial", kind: switchFlag, param: defaultOf("loop-unroll", "partial"), Usage: "unroll in part a loop whose count is known"},
		{Name: "unroll-runtime", kind: switchFlag, param: defaultOf("loop-unroll", "runtime"), Usage: "unroll in part a loop whose count is not known"},
		{Name: "unroll-partial-threshold", Usage: "let a loop that is unrolled in part grow to size `N`"},
		{Name: "unroll-max-count", Usage: "give a loop that is unrolled in part at most `N` copies"},
		{Name: "unroll-allow-remainder", kind: switchFlag, Usage: "=false takes only numbers of copies that divide the count"},
		{Name: "unroll-runtime-epilog", kind: switchFlag, Usage: "run the iterations that are left over last; =false, first"},
		{Name: "unroll-allow-peeling", kind: switchFlag, param: defaultOf("loop-unroll", "peeling"), Usage: "=false keeps loop-unroll from peeling"},
		{Name: "unroll-peel-count", Usage: "peel `N` iterations, and do not unroll"},
		{Name: "unroll-force-peel-count", Usage: "peel `N` iterations off an innermost loop that is not unrolled in full"},
		{Name: "unroll-peel-max-count", Usage: "choose to peel at most `N` iterations"},
	}),
	group("Vectors, and other loop passes", []FlagInfo{
		{Name: "force-vector-width", Usage: "vectorize loops with `N` lanes, whatever the target and the cost"},
		{Name: "force-vector-interleave", Usage: "put `N` vectors of iterations into each turn of a vectorized loop"},
		{Name: "slp-threshold", kind: intFlag, Usage: "turn neighbouring operations into vectors if that saves more than `N`"},
		{Name: "rotation-max-header-size", Usage: "rotate a loop whose header costs at most `N` to copy"},
		{Name: "enable-nontrivial-unswitch", kind: switchFlag, param: overriding("simple-loop-unswitch", "nontrivial"), Usage: "let unswitching copy loops"},
		{Name: "unswitch-threshold", kind: intFlag, Usage: "copy a loop to unswitch it if that costs less than `N`"},
		{Name: "disable-licm-promotion", kind: switchFlag, Usage: "keep licm from holding memory in registers"},
		{Name: "licm-mssa-max-acc-promotion", Usage: "let licm hold memory in registers in loops of up to `N` accesses"},
	}),
	group("Branches", []FlagInfo{
		{Name: "jump-threading-threshold", Usage: "copy instructions that cost up to `N` to skip a test"},
		{Name: "jump-threading-phi-threshold", Usage: "copy a block with up to `N` phis to skip a test"},
		{Name: "jump-threading-implication-search-threshold", Usage: "search `N` branches back for one that settles another"},
		{Name: "phi-node-folding-threshold", Usage: "speculate an arm that costs up to `N`"},
		{Name: "two-entry-phi-node-folding-threshold", Usage: "turn an if into selects if both arms cost up to `N`"},
		{Name: "simplifycfg-max-small-block-size", Usage: "let simplifycfg copy `N` instructions to skip a test"},
		{Name: "simplifycfg-hoist-common-skip-limit", Usage: "look past `N` differing instructions for common ones"},
		{Name: "bonus-inst-threshold", param: overriding("simplifycfg", "bonus-inst-threshold"), Usage: "speculate `N` instructions to join two branches"},
		simplifyCFGSwitch("hoist-common-insts"), simplifyCFGSwitch("sink-common-insts"), simplifyCFGSwitch("keep-loops"),
		simplifyCFGSwitch("forward-switch-cond"), simplifyCFGSwitch("switch-range-to-icmp"), simplifyCFGSwitch("switch-to-lookup"),
	}),
	group("Redundancy", []FlagInfo{
		{Name: "enable-pre", kind: switchFlag, param: defaultOf("gvn", "pre"), Usage: "=false keeps gvn from removing partial redundancies"},
		{Name: "enable-load-pre", kind: switchFlag, param: defaultOf("gvn", "load-pre"), Usage: "=false keeps gvn from removing partly redundant loads"},
		{Name: "memdep-block-scan-limit", Usage: "let gvn look `N` instructions back in a block"},
		{Name: "gvn-max-num-deps", Usage: "let gvn give up on a load with more than `N` sources"},
		{Name: "instcombine-maxarray-size", Usage: "turn a test of a table's entry into one of its index, for up to `N` entries"},
	}),
	group("Checking", []FlagInfo{
		{Name: "verify-each", kind: switchFlag, Usage: "verify the IR after every pass"},
		{Name: claimsFlags[0], kind: switchFlag, Usage: "check the analyses and loop forms that each pass claims to keep"},
		{Name: "opt-bisect-limit", kind: intFlag, Usage: "run only the first `N` optional passes; -1 numbers them all"},
	}),
	unlistedFlags(),
)

// claimsFlags each ask opt to check one analysis or form. One check covers them all here.
var claimsFlags = []string{
	"verify-analysis-invalidation", "verify-dom-info", "verify-loop-info", "verify-loop-lcssa", "verify-memoryssa",
	"verify-scev", "verify-scev-strict", "unroll-verify-domtree", "unroll-verify-loopinfo",
}

func group(heading string, flags []FlagInfo) []FlagInfo {
	for i := range flags {
		flags[i].Group = heading
	}
	return flags
}

func simplifyCFGSwitch(name string) FlagInfo {
	return FlagInfo{Name: name, kind: switchFlag, param: overriding("simplifycfg", name), Usage: "override this parameter of every simplifycfg"}
}

// evaluatorGroup holds flags that opt has, but leaves out even of -help-hidden.
const evaluatorGroup = "What aa-eval prints"

func answerSwitch(name, answer string) FlagInfo {
	return FlagInfo{Name: name, kind: switchFlag, Usage: "make aa-eval print the pairs that are " + answer}
}

func unlistedFlags() []FlagInfo {
	flags := []FlagInfo{{Name: "enable-coroutines", kind: switchFlag, Usage: "make the levels run coro-elide after coro-split too"}}
	for _, name := range claimsFlags[1:] {
		flags = append(flags, FlagInfo{Name: name, kind: switchFlag, Usage: "the same as -" + claimsFlags[0]})
	}
	for _, point := range ExtensionPoints() {
		flags = append(flags, FlagInfo{Name: extensionPrefix + point, kind: textFlag, Usage: "add a `PIPELINE` to the presets"})
	}
	return flags
}

// KnownFlags lists the flags that have an effect, by group.
func KnownFlags() []FlagInfo { return slices.Clone(knownFlags) }

// LookupFlag describes a flag that has an effect, which is named without its dash, and gives nil for any other.
func LookupFlag(name string) *FlagInfo {
	if i := slices.IndexFunc(knownFlags, func(f FlagInfo) bool { return f.Name == name }); i >= 0 {
		return new(knownFlags[i])
	}
	return nil
}

// OptFlag reports whether opt has a flag, whatever its effect here, and whether that needs a value.
func OptFlag(name string) (takesValue, exists bool) {
	switch name { // Reports are made with builds that have assertions, and these with them.
	case "debug":
		return false, true
	case "debug-only":
		return true, true
	}
	if info := LookupFlag(name); info != nil && info.Group == evaluatorGroup {
		return false, true
	}
	return llvm.Flag(name)
}
