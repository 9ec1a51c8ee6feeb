package pipeline

// The rows of the passes that reshape the control-flow graph.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar"
)

func cfgRows() []Row {
	return []Row{
		{Name: "simplifycfg", Level: FunctionLevel, New: newSimplifyCFG,
			Summary: "Removes needless blocks and branches, and turns cheap ifs into selects and switches into simpler code.",
			Weaker:  "Prices code for x86-64 on every target. Does not merge invokes, or make relative tables."},
	}
}

func newSimplifyCFG(a Args) passes.Pass {
	return scalar.SimplifyCFG(scalar.SimplifyCFGOptions{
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
	})
}
