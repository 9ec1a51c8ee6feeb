package sccp_test

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes/edit/sccp"
)

func TestAcrossFunctions(t *testing.T) {
	m := irtest.Parse(t, `
@last = internal global i32 4
define internal i32 @scale(i32 %x, i32 %factor) {
  %product = mul i32 %x, %factor
  store i32 %product, ptr @last
  ret i32 %product
}
define internal i32 @unused() {
  store i32 99, ptr @last
  ret i32 0
}
define i1 @main() {
  %a = call i32 @scale(i32 1, i32 2)
  %b = call i32 @scale(i32 3, i32 2)
  %seen = load i32, ptr @last
  %sum = add i32 %seen, %b
  %small = icmp ult i32 %sum, 13
  ret i1 %small
}`)
	solver, scale := sccp.New(), m.Function("scale")
	for _, f := range m.Functions() {
		solver.Add(dom.New(f))
		solver.TrackResult(f)
		if f.Linkage().IsLocal() {
			solver.TrackCalls(f)
		} else {
			solver.Enter(f)
		}
	}
	solver.TrackVariable(m.Vars()[0])
	solver.Solve()

	for _, c := range [][3]string{
		{"the argument", solver.Argument(scale.Args()[0]).String(), "in [1,4)"},
		{"the result", solver.Result(scale).String(), "in [2,7)"},
		{"the variable", solver.Variable(m.Vars()[0]).String(), "in [2,7)"},
	} {
		if c[1] != c[2] {
			t.Errorf("%s is %s, want %s", c[0], c[1], c[2])
		}
	}
	if solver.Runs(m.Function("unused").Entry()) {
		t.Error("a function that nothing calls may run")
	}
	for _, f := range m.Functions() {
		solver.Rewrite(f, nil)
	}
	if err := verify.Module(m); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"mul nuw nsw i32 %x, 2", "ret i1 true", "@unused() {\n  unreachable"} {
		if text := print.Module(m); !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}
