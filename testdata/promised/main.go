// This program uses the Go names that the docs of a release have shown. Lines are added to it, and never changed.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/optplay/optplay/analysis"
	_ "github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	_ "github.com/optplay/optplay/analysis/scev"
	_ "github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/cli"
	"github.com/optplay/optplay/rules"
)

const source = `
define i8 @f(i8 %x, i8 %y) {
  %d = sub i8 %x, %y
  %same = or i8 %d, %d
  ret i8 %same
}`

func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}

func run(table pipeline.Table, text string, hooks ...pipeline.Hooks) *ir.Function {
	m := must(parse.Module("f.ll", source, parse.Options{}))
	must(verify.Input(m))
	if err := must(table.Parse(text)).Run(context.Background(), m, new(passes.Context), hooks...); err != nil {
		log.Fatal(err)
	}
	return m.Function("f")
}

var blockCount = &analysis.Analysis[int]{Name: "block-count", Compute: func(f *ir.Function, _ *analysis.Cache) int { return f.NumBlocks() }}

func expandSub(f *ir.Function, cx *passes.Context) {
	for sub := range f.Instrs() {
		if sub.Op() != ir.Sub {
			cx.Missed(sub, "%v is no subtraction", sub)
			continue
		}
		x, y := sub.Operand(0), sub.Operand(1)
		cx.Did(sub, "%v adds the two's complement of %v instead", sub, y)
		b := edit.Before(sub)
		sub.ReplaceWithNew(ir.NewBinary(ir.Add, x, b.Binary(ir.Add, 0, b.Not(y, "flipped"), ir.ConstInt(y.Type(), 1), "negated")))
	}
}

func ownPasses() {
	var onLoop passes.LoopPass = func(*analysis.Loop, *passes.Context) {}
	table := pipeline.Builtin().With(
		pipeline.Row{Name: "expand-sub", Level: pipeline.FunctionLevel, Summary: "Adds.", New: pipeline.OnFunction(expandSub)},
		pipeline.Row{Name: "on-module", Level: pipeline.ModuleLevel, New: pipeline.OnModule(func(*ir.Module, *passes.Context) { fmt.Println("module") })},
		pipeline.Row{Name: "on-scc", Level: pipeline.SCCLevel, New: pipeline.OnSCC(func([]*ir.Function, *passes.Context) { fmt.Println("scc") })},
		pipeline.Row{Name: "on-loop", Level: pipeline.LoopLevel, New: pipeline.OnLoop(onLoop)},
		pipeline.Row{Name: "ask", Level: pipeline.FunctionLevel, Params: []pipeline.Param{{Name: "vectors"}}, New: func(a pipeline.Args) passes.Pass {
			return passes.FunctionPass(func(f *ir.Function, cx *passes.Context) {
				cx.Print(f.Name())
				fmt.Println(a.Bool("vectors"), cx.DomTree(f) != nil, cx.Loops(f) != nil, blockCount.Of(f, &cx.Cache))
			})
		}},
	)
	fmt.Print(print.Function(run(table, "on-module,cgscc(on-scc),function(expand-sub,loop(on-loop),ask<vectors>)", pipeline.Hooks{})))
	run(must(table.Extend("optimizer-last", "on-module")), "default<O2>")
	fmt.Println(cli.Main(table, []string{"-passes=on-module", "-disable-output"}, strings.NewReader(source), os.Stdout, os.Stderr))
}

func ownRules() {
	const text = "rule or-self: A value adds no bits to itself.\n  or %x, %x => %x\n"
	parsed := must(rules.Parse(text))
	fmt.Println(len(must(parsed.Check(context.Background()))), "faults")

	admitted, _, err := new(rules.Judge).Admit(context.Background(), text, nil)
	fmt.Print(print.Function(run(pipeline.Builtin().WithRules(must(admitted, err)), "rules")))

	for in := range run(pipeline.Builtin(), "verify").Instrs() {
		for _, table := range []*rules.Table{rules.Simplify(), rules.Combine()} {
			if result, rule := table.Apply(rules.OperationOf(in), facts.Query{}, nil); rule != nil {
				fmt.Println(in.Name(), "is", result.Name())
				break
			}
		}
	}
}

func main() {
	ownPasses()
	ownRules()
}
