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
			Weaker:  "Prices code for x86-64 on every target. Knows no guards or widenable conditions, and does not reuse a table's range check for a later comparison."},
		{Name: "jump-threading", Level: FunctionLevel, New: OnFunction(scalar.JumpThreading),
			Summary: "Sends control past a test whose outcome is known on its path, through a copy of the test's block.",
			Weaker:  "Leaves branch weights as they were. Does not thread guards, landing pads or blocks that declare alias scopes. Freezes a select's condition before it branches on it, unless that cannot be undef."},
		{Name: "lower-switch", Level: FunctionLevel, New: OnFunction(scalar.LowerSwitch),
			Summary: "Replaces each switch with a binary search of its cases."},
		{Name: "break-crit-edges", Level: FunctionLevel, New: OnFunction(scalar.BreakCriticalEdges),
			Summary: "Puts a block on each edge that leaves a branch for a join, so that code can be placed on that edge alone."},
		{Name: "mergereturn", Level: FunctionLevel, New: OnFunction(scalar.MergeReturn),
			Summary: "Gives a function a single ret, and a single unreachable."},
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
