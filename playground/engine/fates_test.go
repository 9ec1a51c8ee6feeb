package engine

import (
	"fmt"
	"strings"
	"testing"
)

const nullCheck = `define LINKAGE i1 @helper(ptr %p) {
  %isNull = icmp eq ptr %p, null
  ret i1 %isNull
}
define i1 @sure(ptr nonnull %p) {
  %r = call i1 @helper(ptr %p)
  ret i1 %r
}
define i1 @unsure(ptr %p) {
  %r = call i1 @helper(ptr %p)
  ret i1 %r
}
`

func TestHistoryFollowsEveryCopy(t *testing.T) {
	internal := strings.Replace(nullCheck, "LINKAGE", "internal", 1)
	many := internal
	for i := range 4 {
		many += fmt.Sprintf("define i1 @c%d(ptr %%p) {\n  %%r = call i1 @helper(ptr %%p)\n  ret i1 %%r\n}\n", i)
	}
	for _, c := range []struct{ name, source, want string }{
		{"the helper goes", internal, "deleted in @sure, kept in @unsure"},
		{"the helper stays", strings.Replace(nullCheck, "LINKAGE", "", 1), "deleted in @sure, kept in @helper and @unsure"},
		{"folded as it is copied", strings.Replace(internal, "call i1 @helper(ptr %p)", "call i1 @helper(ptr null)", 1), "deleted in @sure, kept in @unsure"},
		{"through another helper", strings.Replace(internal, "i1 @unsure", "internal i1 @middle", 1) +
			"define i1 @outer(ptr %p) {\n  %r = call i1 @middle(ptr %p)\n  ret i1 %r\n}", "deleted in @sure, kept in @outer"},
		{"many callers", many, "deleted in @sure, kept in @unsure, @c0, @c1 and 2 more"},
	} {
		r := mustRun(t, c.source, "cgscc(inline,function(instcombine))")
		if h := historyAt(t, r, Spot{Line: 1}); h.Verdict != c.want || !h.Survives {
			t.Errorf("%s: got %q, from %+v%s", c.name, h.Verdict, h.Fates, told(r, h))
		}
	}
}

func TestAChosenFunctionNarrowsTheDiffAndTheRemarks(t *testing.T) {
	source := doubling + "\n" + strings.Replace(doubling, "@f", "@g", 1)
	r := mustRun(t, source, "mem2reg,instcombine")
	whole := mustShow(t, r, "module", DiffMode)
	view, err := r.ShowOnly(t.Context(), 0, DiffMode, "@g", Options{})
	if err != nil || strings.Contains(view.Text, "@f") || !strings.Contains(view.Text, "@g") {
		t.Fatal(err, view.Text)
	}
	if len(view.Remarks) == 0 || 2*len(view.Remarks) != len(whole.Remarks) || view.Remarks[0].Function != "@g" {
		t.Errorf("got %+v of %+v", view.Remarks, whole.Remarks)
	}
	spot := spotIn(t, view.Text, "mul", 0)
	spot.Mode, spot.Only = DiffMode, "@g"
	if h := historyAt(t, r, spot); h.Events[0].Function != "@g" {
		t.Errorf("got:%s", told(r, h))
	}
}
