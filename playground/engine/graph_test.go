package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
)

const countingLoop = `define i32 @count(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done, !prof !0
body:
  switch i32 %i, label %latch [ i32 1, label %odd
                                i32 3, label %odd ]
odd:
  call void @tick()
  call void @tick()
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %i
}
define void @tick() {
  ret void
}
!0 = !{!"branch_weights", i32 3, i32 1}
`

func mustDraw(t *testing.T, r *Result, q GraphQuery) Picture {
	t.Helper()
	p, err := r.Graph(t.Context(), q, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p Picture) names(ids ...ir.ID) string {
	var names []string
	for _, n := range p.Nodes {
		if slices.Contains(ids, n.ID) {
			names = append(names, n.Name[1:])
		}
	}
	return strings.Join(names, ",")
}

// sketch writes the nodes and then the edges, each after the sign of its change.
func (p Picture) sketch() string {
	signs := map[string]string{"added": "+", "removed": "-"}
	var parts []string
	for _, n := range p.Nodes {
		parts = append(parts, signs[string(n.Change)]+n.Name[1:])
	}
	for _, e := range p.Edges {
		parts = append(parts, strings.TrimSuffix(signs[string(e.Change)]+p.names(e.From)+">"+p.names(e.To)+":"+e.Label, ":"))
	}
	return strings.Join(parts, " ")
}

func TestGraphs(t *testing.T) {
	const folds = "define void @f() {\na:\n br i1 true, label %b, label %c\nb:\n br label %d\nc:\n br label %d\nd:\n ret void\n}"
	for _, c := range []struct {
		source, passes string
		query          GraphQuery
		want           string
	}{
		{countingLoop, "", GraphQuery{Kind: "cfg", When: "changes"}, "entry head body odd latch done entry>head head>body:true " +
			"head>done:false body>latch:default body>odd:1, 3 odd>latch latch>head"},
		{countingLoop, "", GraphQuery{Kind: "tree", When: "after"}, "entry head body odd latch done entry>head head>body body>odd body>latch head>done"},
		{countingLoop, "", GraphQuery{Kind: "cfg", When: "after", Function: "@tick"}, "0"},
		{countingLoop, "inline", GraphQuery{Kind: "calls", When: "changes"}, "count tick -count>tick:2 calls"},
		{folds, "sccp", GraphQuery{Kind: "cfg", When: "before"}, "a b c d a>b:true a>c:false b>d c>d"},
		{folds, "sccp", GraphQuery{Kind: "cfg", When: "changes"}, "a b -c d a>b -a>c:false b>d -c>d"},
		{folds, "sccp", GraphQuery{Kind: "cfg", When: "after"}, "a b d a>b b>d"},
		{folds, "sccp", GraphQuery{Kind: "tree", When: "changes"}, "a b -c d a>b -a>c -a>d +b>d"},
		{"declare void @f()", "", GraphQuery{Kind: "cfg", When: "after"}, ""},
	} {
		if got := mustDraw(t, mustRun(t, c.source, c.passes), c.query).sketch(); got != c.want {
			t.Errorf("%s, %+v:\n got %s\nwant %s", c.passes, c.query, got, c.want)
		}
	}
}

func TestAGraphHoldsWhatTheAnalysesKnow(t *testing.T) {
	p := mustDraw(t, mustRun(t, countingLoop, ""), GraphQuery{Kind: "cfg", When: "after"})
	var got strings.Builder
	for _, n := range p.Nodes {
		f := n.Facts
		fmt.Fprintf(&got, "%s [%s] [%s] [%s] %.1f %v\n", n.Name, p.names(f.Dominators...), p.names(f.Frontier...), p.names(f.Iterated...), f.Frequency, f.Roles)
	}
	const want = `%entry [] [] [] 1.0 [{preheader 0}]
%head [entry] [head] [head] 4.0 [{header 0} {exiting 0}]
%body [entry,head] [head] [head] 3.0 []
%odd [entry,head,body] [latch] [head,latch] 2.0 []
%latch [entry,head,body] [head] [head] 3.0 [{latch 0}]
%done [entry,head] [] [] 1.0 [{exit 0}]
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
	if taken, back := p.Edges[1], p.Edges[6]; *taken.Probability != 0.75 || taken.Back || back.Probability != nil || !back.Back {
		t.Errorf("the edges into the body and back to the header are %+v and %+v", taken, back)
	}
}

func TestALargeGraphIsOfferedOneLoopAtATime(t *testing.T) {
	var chain strings.Builder
	for i := range mostNodes {
		fmt.Fprintf(&chain, "  br label %%b%d\nb%[1]d:\n", i)
	}
	r := mustRun(t, strings.Replace(countingLoop, "  ret i32", chain.String()+"  ret i32", 1), "loop(loop-rotate)")
	whole := mustDraw(t, r, GraphQuery{Kind: "cfg", When: "before"})
	if whole.TooLarge == nil || whole.Nodes != nil || len(whole.Loops) != 1 {
		t.Fatalf("the whole function gives %+v", whole)
	}
	loop := mustDraw(t, r, GraphQuery{Kind: "cfg", When: "before", Loop: whole.Loops[0].Header})
	if got := loop.sketch(); !strings.HasPrefix(got, "entry head body odd latch done entry>head") || loop.Nodes[0].Lines != nil {
		t.Errorf("the loop gives %s, and %v before it", got, loop.Nodes[0].Lines)
	}
	rotated := mustDraw(t, r, GraphQuery{Kind: "cfg", When: "changes", Loop: loop.Loop})
	if got := rotated.names(rotated.Loop); got != "body" || !strings.Contains(rotated.sketch(), "-head ") {
		t.Errorf("after rotation the loop at %q gives %s", got, rotated.sketch())
	}
}
