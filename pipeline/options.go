package pipeline

// Reading the parameters of a step, as in gvn<no-pre>, into the options of its pass.

import (
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/ipo/inline"
	"github.com/optplay/optplay/passes/loop"
	"github.com/optplay/optplay/passes/loop/unroll"
	"github.com/optplay/optplay/passes/loop/unswitch"
	"github.com/optplay/optplay/passes/loop/vectorize"
	"github.com/optplay/optplay/passes/scalar/gvn"
	"github.com/optplay/optplay/passes/scalar/simplifycfg"
	"github.com/optplay/optplay/passes/scalar/sroa"
)

// onModuleWith is the Row.New of a module pass that takes options.
func onModuleWith[Options any](run func(*ir.Module, *passes.Context, Options), read func(Args) Options) func(Args) passes.Pass {
	return func(a Args) passes.Pass { return passes.ModulePass(with(run, read(a))) }
}

// onSCCWith is the Row.New of an SCC pass that takes options.
func onSCCWith[Options any](run func([]*ir.Function, *passes.Context, Options), read func(Args) Options) func(Args) passes.Pass {
	return func(a Args) passes.Pass { return passes.SCCPass(with(run, read(a))) }
}

// onFunctionWith is the Row.New of a function pass that takes options.
func onFunctionWith[Options any](run func(*ir.Function, *passes.Context, Options), read func(Args) Options) func(Args) passes.Pass {
	return func(a Args) passes.Pass { return passes.FunctionPass(with(run, read(a))) }
}

// onLoopWith is the Row.New of a loop pass that takes options.
func onLoopWith[Options any](run func(*analysis.Loop, *passes.Context, Options), read func(Args) Options) func(Args) passes.Pass {
	return func(a Args) passes.Pass { return passes.LoopPass(with(run, read(a))) }
}

func with[Unit, Options any](run func(Unit, *passes.Context, Options), options Options) func(Unit, *passes.Context) {
	return func(unit Unit, cx *passes.Context) { run(unit, cx, options) }
}

// isOn reads a pass's only option.
func isOn(name string) func(Args) bool { return func(a Args) bool { return a.Bool(name) } }

func gvnOptions(a Args) gvn.Options {
	return gvn.Options{
		PRE: a.BoolOr("pre", true), LoadPRE: a.BoolOr("load-pre", true),
		SplitBackedges: a.Bool("split-backedge-load-pre"), Memory: a.BoolOr("memdep", true),
	}
}

func inlineOptions(a Args) inline.Options {
	return inline.Options{HeedsCold: a.hasProfileSummary, OnlyMandatory: a.Bool("only-mandatory")}
}

func maxIterations(a Args) int {
	if a.Given("max-iterations") {
		return a.Int("max-iterations")
	}
	return 1
}

func rotateOptions(a Args) loop.RotateOptions {
	return loop.RotateOptions{DuplicateHeader: a.Bool("header-duplication"), PrepareForLTO: a.Bool("prepare-for-lto")}
}

func simplifyCFGOptions(a Args) simplifycfg.Options {
	return simplifycfg.Options{
		BonusInstructions:      a.Int("bonus-inst-threshold"),
		KeepLoops:              a.Bool("keep-loops"),
		SimplifyBranches:       a.Bool("simplify-cond-branch"),
		Speculate:              a.Bool("speculate-blocks"),
		SpeculateUnpredictable: a.Bool("speculate-unpredictables"),
		Hoist:                  a.Bool("hoist-common-insts"),
		Sink:                   a.Bool("sink-common-insts"),
		ForwardSwitchValue:     a.Bool("forward-switch-cond"),
		SwitchToCompare:        a.Bool("switch-range-to-icmp"),
		SwitchToArithmetic:     a.Bool("switch-to-arithmetic"),
		SwitchToTable:          a.Bool("switch-to-lookup"),
	}
}

func sroaOptions(a Args) sroa.Options {
	return sroa.Options{PreserveCFG: a.Text("mode") == "preserve-cfg"}
}

func unrollOptions(a Args) unroll.Options {
	given := func(name string) *bool {
		if !a.Given(name) {
			return nil
		}
		return new(a.Bool(name))
	}
	options := unroll.Options{
		Aggressive: a.Text("level") == "O3",
		Partial:    given("partial"), Runtime: given("runtime"), UpperBound: given("upperbound"),
		Peeling: a.BoolOr("peeling", true), ProfilePeeling: a.BoolOr("profile-peeling", true),
		FullMax: -1,
	}
	if a.Given("full-unroll-max") {
		options.FullMax = a.Int("full-unroll-max")
	}
	return options
}

func specializesFunctions(a Args) bool { return a.BoolOr("func-spec", true) }

// copiesNoFunctions is true of a preset's ipsccp where size counts, and before linking, which will know more callers.
func (s *Step) copiesNoFunctions() bool {
	level := s.Args.optLevel
	return s.Name == "ipsccp" && (level == "Os" || level == "Oz" || strings.Contains(s.Preset, "lto-pre-link"))
}

func unswitchOptions(a Args) unswitch.Options {
	return unswitch.Options{Trivial: a.Bool("trivial"), Nontrivial: a.Bool("nontrivial")}
}

func vectorizeOptions(a Args) vectorize.Options {
	return vectorize.Options{
		VectorizeForcedOnly: a.Bool("vectorize-forced-only"), InterleaveForcedOnly: a.Bool("interleave-forced-only"),
	}
}
