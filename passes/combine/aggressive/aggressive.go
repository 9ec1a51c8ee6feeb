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
	"github.com/optplay/optplay/passes/edit/simplify"
	"github.com/optplay/optplay/rules"
)

//go:embed idioms.rules
var idiomText string

var idioms = sync.OnceValue(func() *rules.Table {
	table, err := rules.Parse(idiomText)
	if err != nil {
		panic(err)
	}
	return table.Trusted()
})

type combiner struct {
	cx    *passes.Context
	aa    *alias.Analysis
	costs cost.Model
	q     facts.Query
}

// Run rewrites the idioms of a function.
func Run(f *ir.Function, cx *passes.Context) {
	c := &combiner{cx, alias.Local(f, nil, &cx.Cache), cost.For(f), facts.Query{Dom: cx.DomTree(f)}}
	c.narrowTruncations(f)
	before := f.Epoch()
	var calls, instrs []*ir.Instr
	for _, b := range f.PostOrder() {
		// Last first, so that an expression is met at its root.
		instrs = slices.AppendSeq(instrs[:0], b.Backward())
		for _, in := range instrs {
			if in.Op() == ir.Call {
				calls = append(calls, in)
			} else if !in.IsErased() && in.HasUses() {
				c.visit(in)
			}
		}
		c.mergeStores(b)
	}
	c.expandCalls(calls)
	if f.Epoch() != before {
		tidy(f, cx)
	}
}

func (c *combiner) visit(in *ir.Instr) {
	switch in.Op() {
	case ir.Phi:
		c.mergeGuardedFunnel(in)
	case ir.Add:
		c.mergeUpperProduct(in)
	case ir.And:
		c.mergeBitTests(in)
	case ir.Or:
		if in.Type().IsInt() {
			c.mergeLoads(in)
		}
	case ir.LShr:
		c.applyRules(in)
	case ir.ICmp:
		c.dropShiftsInZeroTest(in)
	case ir.Load:
		c.foldTableLoad(in)
	}
}

func (c *combiner) replace(in *ir.Instr, v ir.Value, why string) {
	c.cx.Did(in, "%v becomes %v. %s", in, v, why)
	ir.ReplaceAllUses(in, v)
	edit.EraseIfDead(in)
}

// tidy folds what the rewrites have made trivial, and deletes what is unused.
func tidy(f *ir.Function, cx *passes.Context) {
	for _, b := range f.ReversePostOrder() {
		for _, in := range slices.Collect(b.Instrs()) {
			if in.IsErased() {
				continue
			}
			if v := simplify.Instr(in, facts.Query{}); v != nil && in.HasUses() {
				cx.Did(in, "%v simplifies to %v", in, v)
				ir.ReplaceAllUses(in, v)
			}
			edit.EraseIfDead(in)
		}
	}
}

func (c *combiner) applyRules(in *ir.Instr) {
	place := func(made *ir.Instr) ir.Value { return edit.Before(in).Value(made, "") }
	if v, rule := idioms().Apply(rules.OperationOf(in), facts.Query{}, place); v != nil {
		c.replace(in, v, rule.Sentence)
	}
}
