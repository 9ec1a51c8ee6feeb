// Package ipo holds the interprocedural passes: those that look at more than one function.
package ipo

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/ipo/inline"
)

// InlineOptions tune Inline.
type InlineOptions struct {
	HeedsCold     bool // a callee that is marked cold gets a lower threshold
	OnlyMandatory bool // inline only what is marked alwaysinline
}

// Inline replaces calls by the bodies of their callees, where that costs less than a threshold, which settings give.
func Inline(options InlineOptions) passes.SCCPass {
	return func(scc []*ir.Function, cx *passes.Context) {
		inline.Run(scc, cx, options.HeedsCold, options.OnlyMandatory)
	}
}

// AlwaysInline inlines every call that is marked alwaysinline, or whose callee is, whatever it costs.
func AlwaysInline(m *ir.Module, cx *passes.Context) { inline.RunAlways(m, cx) }
