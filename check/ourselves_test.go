package check_test

// The prover, turned on our own peephole passes.

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/pipeline"
)

func TestPeepholesAreRightOnRandomFunctions(t *testing.T) {
	const functionsPerDraw = 5
	for _, pass := range []string{"instcombine", "instsimplify"} {
		t.Run(pass, func(t *testing.T) {
			changed, proved := 0, 0
			irtest.Check(t, func(rt *rapid.T) {
				for range functionsPerDraw {
					source := irtest.RandomExpression(rt)
					verdict, err := run(t, source, pass)
					if err != nil {
						rt.Fatalf("%v\n%s", err, source)
					}
					changed, proved = changed+strings.Count(verdict, "\n"), proved+strings.Count(verdict, ": proved")
				}
			})
			if t.Logf("%d of %d are proved", proved, changed); proved == 0 || 10*proved < 8*changed {
				t.Error("too few are proved")
			}
		})
	}
}

var (
	corpus = flag.String("corpus", "../passes/combine", "the folder whose .ll files BenchmarkProveInstcombine reads")
	effort = flag.Int("effort", 40, "the solver's effort for each of its functions")
)

// BenchmarkProveInstcombine counts the verdicts on the integer-only, loop-free functions that instcombine changes.
func BenchmarkProveInstcombine(b *testing.B) {
	for b.Loop() {
		var counts verdictCounts
		err := filepath.WalkDir(*corpus, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && filepath.Ext(path) == ".ll" {
				counts.addFile(b, path)
			}
			return err
		})
		total := counts.proved + counts.wrong + counts.undecided + counts.outOfScope
		if err != nil || total == 0 {
			b.Fatalf("no function was changed: %v", err)
		}
		b.ReportMetric(float64(total), "functions")
		b.ReportMetric(100*float64(counts.proved)/float64(total), "%proved")
		b.ReportMetric(float64(counts.wrong), "wrong")
		b.ReportMetric(float64(counts.undecided), "undecided")
		b.ReportMetric(float64(counts.outOfScope), "out-of-scope")
	}
}

type verdictCounts struct{ proved, wrong, undecided, outOfScope int }

// addFile passes over a file that is no valid module.
func (c *verdictCounts) addFile(b *testing.B, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	before, err := parse.Module(path, string(text), parse.Options{})
	if err != nil || verify.Module(before) != nil {
		return
	}
	after := irtest.Parse(b, string(text))
	sources, targets, began := before.Functions(), after.Functions(), after.Epoch()
	p, err := pipeline.Builtin().Parse("instcombine")
	if err == nil {
		err = p.Run(b.Context(), after, nil)
	}
	if err != nil {
		b.Fatalf("%s: %v", path, err)
	}
	oldText, newText := print.New(before), print.New(after)
	for i, source := range sources {
		target := targets[i]
		if source.IsDeclaration() || target.Epoch() <= began || !isIntegerOnly(source) || hasLoop(source) {
			continue
		}
		if oldText.Function(source) == newText.Function(target) {
			continue
		}
		switch result := prove.Refines(b.Context(), source, target, prove.Options{Effort: *effort}); {
		case result.Answer == prove.Proved:
			c.proved++
		case result.Answer == prove.Wrong:
			c.wrong++
			b.Errorf("%s: @%s %s on %v", path, source.Name(), result.Example.What, result.Example.Args)
		case prove.InScope(source) != nil || prove.InScope(target) != nil:
			c.outOfScope++
		default:
			c.undecided++
		}
	}
}

// isIntegerOnly goes by types alone, and so admits what the prover does not: any call, and scalable vectors.
func isIntegerOnly(f *ir.Function) bool {
	for in := range f.Instrs() {
		if !isMadeOfIntegers(in.Type()) {
			return false
		}
		for i, v := range in.Operands() {
			_, isBlock := v.(*ir.Block)
			isCallee := in.IsCall() && i == in.NumOperands()-1
			if !isBlock && !isCallee && !isMadeOfIntegers(v.Type()) {
				return false
			}
		}
	}
	return true
}

func isMadeOfIntegers(t *ir.Type) bool {
	if t.IsArray() {
		return isMadeOfIntegers(t.Elem())
	}
	if t.IsStruct() {
		return !slices.ContainsFunc(t.Fields(), func(field *ir.Type) bool { return !isMadeOfIntegers(field) })
	}
	return t.IsVoid() || t.Scalar().IsInt()
}

func hasLoop(f *ir.Function) bool {
	var seen ir.BlockSet
	for _, b := range f.ReversePostOrder() {
		seen.Add(b)
		if slices.ContainsFunc(slices.Collect(b.Succs()), seen.Has) {
			return true
		}
	}
	return false
}
