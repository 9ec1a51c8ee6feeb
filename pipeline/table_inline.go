package pipeline

// The rows of the inliners.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/ipo"
)

func inlineRows() []Row {
	const refusals = "Inlines nothing that uses funclets, and no call that is musttail or has operand bundles. " +
		"Knows which features a processor has only on x86 and AArch64."
	return []Row{{
		Name: "inline", Level: SCCLevel,
		New: func(a Args) passes.Pass {
			return ipo.Inline(ipo.InlineOptions{HeedsCold: a.hasProfileSummary, OnlyMandatory: a.Bool("only-mandatory")})
		},
		Summary: "Replaces a call by a copy of its callee, if what would be left of that costs less than a threshold.",
		Weaker:  refusals + " Reads branch weights, but not a profile's summary or its counts of calls.",
	}, {
		Name: "always-inline", Level: ModuleLevel, New: OnModule(ipo.AlwaysInline),
		Summary: "Inlines the functions that are marked alwaysinline, whatever that costs.",
		Weaker:  refusals,
	}}
}
