package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const shifting = `declare void @opaque()
define void @shift(ptr %a, ptr noalias %out, i8 %x) {
entry:
  %dead = xor i8 %x, 1
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @opaque()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %to = getelementptr inbounds i32, ptr %a, i64 %next
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  store i32 %v, ptr %out
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @elsewhere(ptr %p) {
  store i8 0, ptr %p
  ret void
}`

func lineWith(t *testing.T, text, part string) int {
	t.Helper()
	line := slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, part) })
	if line < 0 {
		t.Fatalf("no %q in:\n%s", part, text)
	}
	return line
}

func mustCompare(t *testing.T, r *Result, spot Spot, alsoLine int) Accesses {
	t.Helper()
	found, err := r.Accesses(t.Context(), spot, alsoLine, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func verdictsOf(found Accesses) (verdicts []string) {
	for _, pair := range found.Pairs {
		var both []string
		for _, finding := range []*Finding{pair.Alias, pair.Dependence} {
			if finding != nil {
				both = append(both, finding.Verdict)
			}
		}
		verdicts = append(verdicts, strings.Join(both, ", "))
	}
	return verdicts
}

func TestAnAccessIsComparedWithTheOthersOfItsFunction(t *testing.T) {
	r := mustRun(t, shifting, "drop-xor")
	view, err := r.Show(t.Context(), 0, ModuleMode, Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"NoAlias, none", "ModRef", "none", "NoAlias, consistent flow [1]", "NoAlias, none"}
	for mode, text := range map[Mode]string{"": shifting, ModuleMode: view.Text} {
		found := mustCompare(t, r, Spot{Mode: mode, Line: lineWith(t, text, "%v = load")}, -1)
		if got := verdictsOf(found); !slices.Equal(got, want) {
			t.Fatalf("in mode %q, got %q", mode, got)
		}
		store := found.Pairs[3]
		if store.Line != lineWith(t, text, "store i32 %v, ptr %to") {
			t.Errorf("in mode %q, the store is on line %d", mode, store.Line)
		}
		told := strings.Join(slices.Concat(store.Alias.Sentences, store.Dependence.Sentences), " ")
		for _, part := range []string{"They start 4 bytes apart", "within one iteration", "one iteration after the first", "The first is “store"} {
			if !strings.Contains(told, part) {
				t.Errorf("%q is not in: %s", part, told)
			}
		}
	}
}

func TestOnlyAnAccessCanBePicked(t *testing.T) {
	r := mustRun(t, shifting, "drop-xor")
	for part, want := range map[string]bool{"call void": true, "store i32 0": true, "%from =": false, "exit:": false} {
		spot := Spot{Line: lineWith(t, shifting, part)}
		seems, err := r.IsAccessAt(t.Context(), spot, Options{})
		if is := mustCompare(t, r, spot, -1).Text != ""; err != nil || seems != want || is != want {
			t.Errorf("%s: seems an access: %v, is one: %v, %v", part, seems, is, err)
		}
	}
}

func TestARemovedAccessIsComparedAsItWas(t *testing.T) {
	r := mustRun(t, "define i8 @f(ptr %p, ptr %q) {\n store i8 1, ptr %p\n %x = load i8, ptr %p\n store i8 2, ptr %q\n ret i8 %x\n}", "gvn")
	view, err := r.Show(t.Context(), 0, DiffMode, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string][]string{"%x = load": {"MustAlias, consistent flow [|<]", "MayAlias, confused"}, "store i8 1": {"MayAlias, confused"}} {
		if got := verdictsOf(mustCompare(t, r, Spot{Mode: DiffMode, Line: lineWith(t, view.Text, part)}, -1)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", part, got)
		}
	}
}

func TestAccessesAreComparedUnderTheFlagsOfTheRun(t *testing.T) {
	const typed = `define void @f(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !{!1, !1, i64 0}
  store float 0.0, ptr %q, !tbaa !{!2, !2, i64 0}
  ret void
}
!1 = !{!"int", !{!"root"}, i64 0}
!2 = !{!"float", !{!"root"}, i64 0}`
	for passes, want := range map[string]string{"verify": "NoAlias", "verify -enable-tbaa=false": "MayAlias"} {
		if got := mustCompare(t, mustRun(t, typed, passes), Spot{Line: 1}, -1).Pairs[0].Alias.Verdict; got != want {
			t.Errorf("%s: got %s", passes, got)
		}
	}
}

func TestAFarAccessIsComparedOnRequest(t *testing.T) {
	const stores = 2 * mostPairs
	r := mustRun(t, fmt.Sprintf("define void @f(ptr %%p) {\n%sret void\n}", strings.Repeat("store i8 0, ptr %p\n", stores)), "verify")
	found := mustCompare(t, r, Spot{Line: 1}, stores)
	if len(found.Pairs) != mostPairs || !found.HasMore || found.Pairs[mostPairs-1].Line != stores {
		t.Errorf("got %d pairs, up to line %d", len(found.Pairs), found.Pairs[len(found.Pairs)-1].Line)
	}
}

func TestTheFlagsOfAliasEvalWorkInThePipelineBox(t *testing.T) {
	r := mustRun(t, shifting, "aa-eval -print-all-alias-modref-info")
	for _, part := range []string{"NoAlias:\ti32* %from, i32* %to", "Alias Analysis Evaluator Report"} {
		if !strings.Contains(r.Printed, part) {
			t.Errorf("%q is not in:\n%s", part, r.Printed)
		}
	}
}
