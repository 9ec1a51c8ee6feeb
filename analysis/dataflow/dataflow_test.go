package dataflow_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis/dataflow"
	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar"
)

var orders = []string{"reverse-postorder", "postorder", "top-down", "bottom-up"}

func solve(t irtest.T, p *dataflow.Problem, order string) *dataflow.Solution {
	t.Helper()
	narrator := &story.Narrator{Order: order, Spell: ir.Value.Name, Hear: func(story.Step) bool { return false }}
	s, err := p.Solve(narrator)
	if err != nil || narrator.Order != order {
		t.Fatalf("in order %q for %q: %v", narrator.Order, order, err)
	}
	return s
}

// event is what a path meets at an instruction, as far as one fact goes.
type event int

const (
	nothing event = iota
	begins        // the fact holds
	ends
)

// search follows every path from a block's start or end, one instruction at a time, to the first event on it. It
// shares nothing with the solver: it has no sets, and no summaries of blocks.
type search struct {
	isAhead   bool
	at        func(*ir.Instr) event
	onEdge    func(from, to *ir.Block) bool // whether the fact begins there
	reachable []*ir.Block
}

// outcomes gives the events at which paths stop. One that leaves the function ends the fact.
func (s search) outcomes(b *ir.Block, skipsBlock bool, seen map[*ir.Block]bool, found map[event]bool) map[event]bool {
	instrs, onward := slices.Collect(b.Instrs()), slices.Collect(b.Succs())
	if !s.isAhead {
		slices.Reverse(instrs)
		onward = slices.DeleteFunc(slices.Collect(b.Preds()), func(pred *ir.Block) bool { return !slices.Contains(s.reachable, pred) })
	}
	for _, in := range instrs {
		if e := s.at(in); e != nothing && !skipsBlock {
			found[e] = true
			return found
		}
	}
	found[ends] = found[ends] || len(onward) == 0
	for _, next := range onward {
		if s.onEdge != nil && s.onEdge(b, next) {
			found[begins] = true
		} else if !seen[next] {
			seen[next] = true
			s.outcomes(next, false, seen, found)
		}
	}
	return found
}

func named(v ir.Value) string { return "%" + v.Name() }

// writes gives the name of the slot or the value that an instruction gives a new content.
func writes(in *ir.Instr) string {
	switch in.Op() {
	case ir.Alloca:
		return ""
	case ir.Store:
		if ir.AsOp(in.Address(), ir.Alloca) == nil {
			return ""
		}
		return named(in.Address())
	}
	return named(in)
}

func searchForUse(name string) search {
	isIt := func(v ir.Value) bool { return !ir.IsConstant(v) && named(v) == name }
	return search{isAhead: true, at: func(in *ir.Instr) event {
		switch {
		case writes(in) == name:
			return ends
		case in.Op() != ir.Phi && slices.ContainsFunc(in.OperandValues(), isIt):
			return begins
		}
		return nothing
	}, onEdge: func(from, to *ir.Block) bool {
		return slices.ContainsFunc(slices.Collect(to.Phis()), func(phi *ir.Instr) bool { return isIt(phi.IncomingFrom(from)) })
	}}
}

func searchForStore(store *ir.Instr) search {
	return search{at: func(in *ir.Instr) event {
		switch {
		case in == store:
			return begins
		case writes(in) == writes(store):
			return ends
		}
		return nothing
	}}
}

func searchForExpression(p *dataflow.Problem, fact dataflow.Fact) search {
	words := strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(p.Facts[fact]))
	return search{isAhead: p.IsBackward, at: func(in *ir.Instr) event {
		if computed, isExpression := p.FactOf[in]; isExpression && computed == fact {
			return begins
		}
		if slices.Contains(words, writes(in)) {
			return ends
		}
		return nothing
	}}
}

func TestSetsEqualASearchOfAllPaths(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		f := irtest.Parse(t, irtest.RandomModule(t)).Function("f")
		order := rapid.SampledFrom(orders).Draw(t, "order")
		compareWithSearch(t, f, order)
		scalar.Mem2Reg(f, new(passes.Context))
		compareWithSearch(t, f, order)
	})
}

func compareWithSearch(t *rapid.T, f *ir.Function, order string) {
	// A fact that the problem does not list, at -1, must hold nowhere.
	compare := func(s *dataflow.Solution, fact dataflow.Fact, paths search) {
		paths.reachable = f.ReversePostOrder()
		for _, b := range paths.reachable {
			for isIn, set := range map[bool]dataflow.Set{true: s.Sets.Get(b).In, false: s.Sets.Get(b).Out} {
				found := paths.outcomes(b, isIn != paths.isAhead, map[*ir.Block]bool{}, map[event]bool{})
				holds := found[begins]
				if s.IsMust {
					holds = !found[ends]
				}
				if holds != (fact >= 0 && set.Has(fact)) {
					t.Fatalf("%s at %s (IN: %v) are %s, but for fact %d of %v the paths say %v", s.Title, b.Name(), isIn, s.Text(set), fact, s.Facts, holds)
				}
			}
		}
	}
	live, reaching := solve(t, dataflow.Liveness(f), order), solve(t, dataflow.ReachingDefinitions(f), order)
	for _, arg := range f.Args() {
		compare(live, slices.Index(live.Facts, named(arg)), searchForUse(named(arg)))
	}
	stores := 0
	for in := range f.Instrs() {
		if !in.Type().IsVoid() {
			compare(live, slices.Index(live.Facts, named(in)), searchForUse(named(in)))
		} else if in.Op() == ir.Store && writes(in) != "" {
			compare(reaching, stores, searchForStore(in))
			stores++
		}
	}
	for _, p := range []*dataflow.Problem{dataflow.AvailableExpressions(f), dataflow.VeryBusyExpressions(f)} {
		s := solve(t, p, order)
		for fact := range p.Facts {
			compare(s, fact, searchForExpression(p, fact))
		}
	}
}

// x = a + b; y = a * b; while (y > b + a) { a = a + 1; x = a + b; }
const whileLoop = `define void @f() {
entry:
  %a = alloca i32
  %b = alloca i32
  %x = alloca i32
  %y = alloca i32
  %0 = load i32, ptr %a
  %1 = load i32, ptr %b
  %2 = add nsw i32 %0, %1
  store i32 %2, ptr %x
  %3 = mul i32 %0, %1
  store i32 %3, ptr %y
  br label %test
test:
  %4 = load i32, ptr %y
  %5 = load i32, ptr %b
  %6 = load i32, ptr %a
  %7 = add i32 %5, %6
  %8 = icmp sgt i32 %4, %7
  br i1 %8, label %body, label %done
body:
  %9 = load i32, ptr %a
  %10 = add i32 %9, 1
  store i32 %10, ptr %a
  %11 = load i32, ptr %a
  %12 = load i32, ptr %b
  %13 = add i32 %11, %12
  store i32 %13, ptr %x
  br label %test
done:
  ret void
}`

func TestAWhileLoopGivesTheAnswersThatAreWorkedOnPaper(t *testing.T) {
	f := irtest.Parse(t, whileLoop).Function("f")
	for _, c := range []struct {
		problem     *dataflow.Problem
		block, sets string // GEN, KILL, IN and OUT
	}{
		{dataflow.AvailableExpressions(f), "entry", "{%a + %b, %a * %b} {} {} {%a + %b, %a * %b}"},
		{dataflow.AvailableExpressions(f), "test", "{%a + %b} {} {%a + %b} {%a + %b}"},
		{dataflow.AvailableExpressions(f), "body", "{%a + %b} {%a + %b, %a * %b, %a + 1} {%a + %b} {%a + %b}"},
		{dataflow.VeryBusyExpressions(f), "body", "{%a + 1} {%a + %b, %a * %b, %a + 1} {%a + 1} {%a + %b}"},
		{dataflow.ReachingDefinitions(f), "body", "{d3, d4} {d1} {d1, d2, d3, d4} {d2, d3, d4}"},
		{dataflow.Liveness(f), "entry", "{%a, %b} {%x, %y} {%a, %b} {%a, %b, %y}"},
	} {
		s := solve(t, c.problem, orders[0])
		sets := s.Sets.Get(f.Local(c.block).(*ir.Block))
		if got := strings.Join([]string{s.Text(sets.Gen), s.Text(sets.Kill), s.Text(sets.In), s.Text(sets.Out)}, " "); got != c.sets {
			t.Errorf("%s of %s: got %s, want %s", s.Title, c.block, got, c.sets)
		}
	}
}

func TestALoadStandsForItsSlotOnlyWhileTheyAreEqual(t *testing.T) {
	f := irtest.Parse(t, `declare void @keep(ptr)
define void @f(i64 %n) {
  %a = alloca i32
  %escapes = alloca i32
  call void @keep(ptr %escapes)
  %old = load i32, ptr %a
  %sum = add i32 %old, 1
  %wide = sext i32 %sum to i64
  %nested = mul i64 %wide, %n
  store i32 %sum, ptr %a
  %stale = add i32 %old, 1
  %staler = shl i32 %sum, 2
  %e = load i32, ptr %escapes
  %unknown = sub i32 %e, 1
  %new = load i32, ptr %a
  br label %next
next:
  %elsewhere = add i32 %new, 1
  ret void
}`).Function("f")
	want := []string{"%a + 1", "sext(%a + 1 to i64) * %n", "%old + 1", "%sum shl 2", "%e - 1", "%new + 1"}
	if got := dataflow.AvailableExpressions(f).Facts; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnOrderAgainstTheFlowTakesAnIterationForEachBlock(t *testing.T) {
	f := irtest.Parse(t, "define i32 @f(i32 %x) {\nbr label %a\na:\nbr label %b\nb:\nbr label %c\nc:\nret i32 %x\n}").Function("f")
	for order, want := range map[string]int{"postorder": 2, "bottom-up": 2, "reverse-postorder": 5, "top-down": 5} {
		if got := solve(t, dataflow.Liveness(f), order).Iterations; got != want {
			t.Errorf("%s takes %d iterations, want %d", order, got, want)
		}
	}
}

func TestTooManyFactsAreRefused(t *testing.T) {
	f := irtest.Parse(t, "define void @f() {\n%a = alloca i8\n"+strings.Repeat("store i8 0, ptr %a\n", 2000)+"ret void\n}").Function("f")
	if _, err := dataflow.ReachingDefinitions(f).Solve(nil); err == nil {
		t.Error("it was solved")
	}
}
