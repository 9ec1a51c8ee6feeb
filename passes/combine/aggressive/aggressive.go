// Package aggressive finds idioms that span many instructions, and so are too costly to look for as often
// as instcombine runs.
package aggressive

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/rules"
)

//go:embed idioms.rules
var idiomText string

var idioms = sync.OnceValue(func() *rules.Table {
	table, err := rules.Parse(idiomText)
	if err != nil {
		panic(err)
	}
	return table
})

type combiner struct {
	cx    *passes.Context
	aa    *alias.Analysis
	costs cost.Model
}

// Run rewrites the idioms of a function.
func Run(f *ir.Function, cx *passes.Context) {
	c := &combiner{cx, alias.Local(f, nil, &cx.Cache), cost.For(f)}
	for _, b := range f.PostOrder() {
		// Last first, so that an expression is met at its root.
		for _, in := range slices.Collect(b.Backward()) {
			switch {
			case in.IsErased() || !in.HasUses():
			case in.Op() == ir.Or && in.Type().IsInt():
				c.mergeLoads(in)
			case in.Op() == ir.LShr:
				c.applyRules(in)
			}
		}
		c.mergeStores(b)
	}
}

func (c *combiner) applyRules(in *ir.Instr) {
	place := func(made *ir.Instr) ir.Value { return edit.Before(in).Value(made, "") }
	if v, rule := idioms().Apply(rules.OperationOf(in), facts.Query{}, place); v != nil {
		c.cx.Did(in, "%v becomes %v. %s", in, v, rule.Sentence)
		ir.ReplaceAllUses(in, v)
		edit.EraseIfDead(in)
	}
}
