package passes_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
)

// transformations spells each pass that changes IR so that it can stand anywhere in a module pipeline.
func transformations() []string {
	var steps []string
	for row := range table.Rows() {
		isIdle := func(prefix string) bool { return strings.HasPrefix(row.Name, prefix) }
		if row.New == nil || slices.ContainsFunc([]string{"print", "verify", "no-op", "trigger-", "require", "invalidate", "dot-", "aa-eval", "internalize"}, isIdle) {
			continue
		}
		switch row.Level {
		case pipeline.LoopLevel:
			steps = append(steps, "function(loop-mssa("+row.Name+"))")
		default:
			steps = append(steps, row.Level.String()+"("+row.Name+")")
		}
	}
	return append(steps, "function(loop(simple-loop-unswitch<nontrivial>))")
}

func randomPipeline(t *rapid.T) string {
	steps := rapid.SliceOfN(rapid.SampledFrom(transformations()), 1, 8).Draw(t, "passes")
	if rapid.IntRange(0, 3).Draw(t, "promote first") > 0 {
		steps = slices.Insert(steps, 0, "function(mem2reg)")
	}
	return strings.Join(steps, ",")
}

func TestPassesKeepAModuleValidAndItsTextReadable(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		m := irtest.Parse(t, irtest.RandomModule(t))
		runChecked(t, m, randomPipeline(t), nil)
		reread := irtest.Parse(t, print.Module(m))
		if first, second := predsNote.ReplaceAllString(print.Module(m), ""), predsNote.ReplaceAllString(print.Module(reread), ""); first != second {
			t.Fatalf("printed as\n%s\nand then as\n%s", first, second)
		}
	})
}

func TestLoopFormsHoldAfterTheirPasses(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		m := irtest.Parse(t, irtest.RandomModule(t))
		runChecked(t, m, "mem2reg,loop-simplify,lcssa", nil)
		f := m.Function("f")
		for _, l := range new(analysis.Cache).Loops(f).PreOrder() {
			if !l.IsSimplified() || !l.IsLCSSA() {
				t.Fatalf("the loop at %s: simplified %v, LCSSA %v\n%s", l.Header().Name(), l.IsSimplified(), l.IsLCSSA(), print.Function(f))
			}
		}
		for in := range f.Instrs() {
			if in.Op() == ir.Alloca {
				t.Fatalf("%s is still in memory", in.Name())
			}
		}
	})
}
