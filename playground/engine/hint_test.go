package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

func mustHint(t *testing.T, r *Result, spot Spot) Hint {
	t.Helper()
	hint, err := r.Hint(t.Context(), spot, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return hint
}

func hintText(h Hint) string {
	lines := []string{"", h.Title, h.Sentence}
	for _, fact := range h.Facts {
		lines = append(lines, fact.Name+": "+fact.Text)
	}
	return strings.Join(append(lines, h.Uses...), "\n")
}

const counting = `define i8 @f(i8 %x, ptr %p) {
entry:
  %dead = xor i8 %x, 1
  %low = and i8 %x, 14, !note !0 ; é
  %small = icmp ult i8 %x, 10
  br i1 %small, label %loop, label %exit
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i8 %i, 2
  %more = icmp ult i8 %next, 20
  br i1 %more, label %loop, label %done
done:
  unreachable
exit:
  store i8 %x, ptr %p
  ret i8 %low
}
!0 = !{}`

func TestHintsOfValues(t *testing.T) {
	r := mustRun(t, counting, "drop-xor")
	const low = `
%low = and i8 %x, 14
Defined in block %entry.
Range: 0 to 14
Known bits: 0000???0
ret i8 %low`
	expectText(t, hintText(mustHint(t, r, spotIn(t, counting, "ret i8 %low", 1))), low)
	for _, mode := range []Mode{UnitMode, ModuleMode, DiffMode} {
		expectText(t, hintText(mustHint(t, r, spotInView(t, r, "drop-xor", mode, "%low", 1))), low)
	}
	for _, c := range []struct{ mark, want string }{
		{"%i = ", "Evolution: {0,+,2}<nuw><nsw><%loop>\nIn words: starts at 0, and steps by 2 each time round %loop"},
		{"%i = ", "Range: 0 to 18"},
		{"ult i8 %x, 1", "Range: any i8"},
		{"store i8 %x, p", "10 to 255 as unsigned"}, // the branch above counts
		{"loop:\n ", "Back edges: taken 9 times"},
		{"add nuw ", "No unsigned wrap"},
		{"@f(i8", "define i8 @f(i8 %x, ptr %p)\nNothing uses it."},
	} {
		if got := hintText(mustHint(t, r, spotIn(t, counting, c.mark, 4))); !strings.Contains(got, c.want) {
			t.Errorf("at %q, want %q in:%s", c.mark, c.want, got)
		}
	}
	if got := mustHint(t, r, spotInView(t, r, "drop-xor", DiffMode, "%dead", 1)); got.Title != "%dead = xor i8 %x, 1" {
		t.Errorf("a removed line is explained as it was before the step: %+v", got)
	}
}

func TestHintsReplayOnlyOnce(t *testing.T) {
	runs := 0
	table := testTable().With(pipeline.Row{Name: "count", Level: pipeline.FunctionLevel, New: pipeline.OnFunction(func(*ir.Function, *passes.Context) { runs++ })})
	outcome, _ := Run(t.Context(), table, Input{IR: counting, Passes: "count,drop-xor", Explain: true}, Options{})
	r := outcome.Result
	for range 3 {
		mustHint(t, r, spotInView(t, r, "drop-xor", UnitMode, "%next", 1))
		mustHint(t, r, spotIn(t, counting, "%next", 1))
	}
	if runs != 2 {
		t.Errorf("the pass ran %d times, want once and one replay", runs)
	}
}

func TestPassHints(t *testing.T) {
	const text = "function(sroa,loop-mssa(licm<no-allowspeculation>),globaldce),default<O2>,nonsense"
	for mark, title := range map[string]string{
		"func": "function", "sro": "sroa", "loop-m": "loop-mssa", "lic": "licm", "no-allow": "no-allowspeculation",
		"globald": "globaldce", "defa": "default", "nonsen": "",
	} {
		hint := PassHint(pipeline.Builtin(), text, strings.Index(text, mark)+len(mark))
		if hint.Title != title || (hint.Sentence == "") != (title == "") || !strings.HasPrefix(text[hint.From:hint.To], mark) {
			t.Errorf("at %q: %+v", mark, hint)
		}
	}
}

func TestFilters(t *testing.T) {
	const text = `; Function Attrs: nounwind
define range(i32 0, 9) i32 @cold(ptr noundef align 4 captures(none) %p) #0 !dbg !1 {
    #dbg_value(ptr %p, !2, !DIExpression(), !3)
  %v = load i32, ptr %p, align 4, !dbg !3, !tbaa !4
@s = constant [9 x i8] c"call #0, !dbg !1"
attributes #0 = { nounwind }
!1 = distinct !DISubprogram(name: "f")
!4 = !{!"int", !4}`
	for _, c := range []struct {
		filters Filters
		hidden  string
	}{
		{Filters{}, ""},
		{Filters{Debug: true}, ` !dbg !1|    #dbg_value(ptr %p, !2, !DIExpression(), !3)|, !dbg !3|!1 = distinct !DISubprogram(name: "f")`},
		{Filters{Attributes: true}, "; Function Attrs: nounwind| range(i32 0, 9)| noundef| align 4| captures(none)| #0|attributes #0 = { nounwind }"},
		{Filters{Metadata: true}, `, !tbaa !4|!4 = !{!"int", !4}`},
	} {
		var hidden []string
		for _, span := range c.filters.Find(text) {
			hidden = append(hidden, strings.Split(text, "\n")[span.Line][span.From:span.To])
		}
		if want := strings.FieldsFunc(c.hidden, func(r rune) bool { return r == '|' }); !slices.Equal(hidden, want) {
			t.Errorf("%+v hides %q, want %q", c.filters, hidden, want)
		}
	}
}
