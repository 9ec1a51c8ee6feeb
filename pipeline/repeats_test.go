package pipeline

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/passes"
)

const storing = `define i32 @f(ptr %p, ptr %q) {
  %slot = alloca i32
  store i32 1, ptr %slot
  store i32 2, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}`

func TestAPassThatFoundNothingRunsAgainOnlyAfterAChange(t *testing.T) {
	for _, test := range []struct {
		listens bool
		want    int
	}{{false, 2}, {true, 4}} {
		p, err := Builtin().Parse("function(dce,dce,mem2reg,dce),function(dce)")
		m, _ := parse.Module("", storing, parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		runs := 0
		for s := range p.All() {
			if s.Name == "dce" {
				s.pass = passes.FunctionPass(func(*ir.Function, *passes.Context) { runs++ })
			}
		}
		cx := &passes.Context{}
		if test.listens {
			cx.OnRemark = func(passes.Remark) {}
		}
		if err := p.Run(t.Context(), m, cx); err != nil || runs != test.want {
			t.Errorf("with a listener %v, dce ran %d times, want %d (%v)", test.listens, runs, test.want, err)
		}
	}
}

func TestNoPassThatMayBeSkippedWritesAnything(t *testing.T) {
	table := Builtin()
	for row := range table.Rows() {
		if !row.onlyTransforms || strings.HasPrefix(row.Name, "trigger-") {
			continue
		}
		p, err := table.Parse("function(" + row.Name + ")")
		m, _ := parse.Module("", storing, parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var log strings.Builder
		if err := p.Run(t.Context(), m, &passes.Context{Log: &log}); err != nil || log.Len() > 0 {
			t.Errorf("%s writes %q (%v): its row needs reports", row.Name, log.String(), err)
		}
	}
}
