package pipeline

// A pass that wrongly claims to keep an analysis, or a loop's form, hurts only a later pass, and often
// not at all. These hooks catch it at once, and name it.

import (
	"fmt"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// CheckClaims gives hooks that, after each pass that changes the IR, compute afresh the analyses that
// it kept up to date, and compare. After a loop pass they also check what every loop pass promises:
// that all loops are still simplified and in LCSSA form. cx is the context of the run.
func CheckClaims(cx *passes.Context) Hooks {
	return Hooks{Leave: func(v *Visit) error {
		if v.Kind != PassVisit || !v.Changed {
			return nil
		}
		for _, f := range v.Unit.Functions() {
			err := cx.CheckClaims(f)
			if err == nil && v.Unit.Level == LoopLevel {
				err = checkLoopForms(f)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

func checkLoopForms(f *ir.Function) error {
	for _, l := range new(analysis.Cache).Loops(f).PreOrder() {
		form, fault := "loop-simplify", ""
		switch {
		case !l.IsLCSSA():
			form, fault = "LCSSA", "has a value that is used outside it without a phi"
		case l.IsSimplified() || hasUnsplittableEdge(l):
			continue
		case l.Preheader() == nil:
			fault = "has no preheader"
		case l.Latch() == nil:
			fault = "has several backedges"
		default:
			fault = "has an exit that other code leads to"
		}
		return fmt.Errorf("it claims to keep %s form, but the loop at %s %s", form, print.New(f.Module()).Ref(l.Header()), fault)
	}
	return nil
}

// hasUnsplittableEdge reports whether a loop may be beyond loop-simplify's help.
func hasUnsplittableEdge(l *analysis.Loop) bool {
	return slices.ContainsFunc(append(l.Exits(), l.Header()), func(b *ir.Block) bool {
		return !edit.CanSplitPreds(b, slices.Collect(b.Preds()))
	})
}
