package depend_test

import (
	"cmp"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

var seeds = flag.Uint64("seeds", 150, "how many random nests to try")

// touch is one run of an access, with the iteration of each loop around it, outermost first.
type touch struct {
	in         *ir.Instr
	iterations []int64
}

// touchesByPlace runs @f, and sorts its accesses by the two bytes that they touch. It is nil after undefined behaviour.
func touchesByPlace(t *testing.T, m *ir.Module, loops *analysis.LoopInfo, args ...string) map[interp.Pointer][]touch {
	touches, iteration := map[interp.Pointer][]touch{}, map[*analysis.Loop]int64{}
	var cameFrom *ir.Block
	watch := func(in *ir.Instr) func([]interp.Pointer) {
		if in.Function() != m.Function("f") {
			return nil
		}
		home := loops.Of(in.Block())
		return func(operands []interp.Pointer) {
			if in == in.Block().FirstNonPhi() && loops.IsHeader(in.Block()) {
				if iteration[home]++; !home.Contains(cameFrom) {
					iteration[home] = 0
				}
			}
			cameFrom = in.Block()
			if in.Op() != ir.Load && in.Op() != ir.Store {
				return
			}
			now := touch{in: in}
			for l := home; l != nil; l = l.Parent() {
				now.iterations = slices.Insert(now.iterations, 0, iteration[l])
			}
			for half := uint64(0); half < in.AccessType().StoreSize(); half += 2 {
				place := operands[len(operands)-1]
				place.Offset += half
				touches[place] = append(touches[place], now)
			}
		}
	}
	machine := interp.New(m, interp.Options{Watch: watch})
	values, err := machine.ParseArgs(m.Function("run"), args)
	if err != nil {
		t.Fatal(err)
	}
	if machine.Call(t.Context(), m.Function("run"), values...).Stop != nil {
		return nil
	}
	return touches
}

func allows(v depend.Verdict, first, second touch) bool {
	for i, l := range slices.Concat(v.Levels, v.Fused) {
		distance := second.iterations[i] - first.iterations[i]
		direction := []depend.Direction{depend.Later, depend.Same, depend.Earlier}[cmp.Compare(distance, 0)+1]
		if !l.Direction.Has(direction) || (l.HasDistance && l.Distance != distance) {
			return false
		}
	}
	return v.Kind != depend.None
}

func TestVerdictsAllowEveryMeetingOfARun(t *testing.T) {
	reasons := map[string]bool{}
	for seed := range *seeds {
		m := irtest.Parse(t, irtest.RandomNests(seed))
		p, err := pipeline.Builtin().Parse([]string{"mem2reg", "sroa,loop(loop-rotate)", "sroa,instcombine,loop(loop-rotate)"}[seed%3])
		if err != nil {
			t.Fatal(err)
		}
		if err := p.Run(t.Context(), m, &passes.Context{}, pipeline.Hooks{}); err != nil {
			t.Fatal(err)
		}
		f, cache := m.Function("f"), &analysis.Cache{}
		nests, verdicts := depend.InFunction(f, cache), map[[2]*ir.Instr]depend.Verdict{}
		if outermost := cache.Loops(f).TopLevel(); seed%2 == 1 && len(outermost) > 0 {
			nests = depend.InLoops(cache, outermost...)
		}
		for first := range f.Instrs() {
			for second := range f.Instrs() {
				if first.MayAccessMemory() && second.MayAccessMemory() {
					v := nests.Between(first, second)
					verdicts[[2]*ir.Instr{first, second}], reasons[v.Reason] = v, true
				}
			}
		}
		for _, args := range [][]string{{"4", "3", "1"}, {"1", "0", "0"}, {"2", "6", "-10"}} {
			for _, touches := range touchesByPlace(t, m, cache.Loops(f), args...) {
				for i, first := range touches {
					for j, second := range touches {
						if v := verdicts[[2]*ir.Instr{first.in, second.in}]; i != j && !allows(v, first, second) {
							names := print.New(m)
							t.Fatalf("seed %d with %v: %q, as %s, yet these meet:\n%s in %v\n%s in %v\n%s", seed, args, v, v.Reason,
								names.Instr(first.in), first.iterations, names.Instr(second.in), second.iterations, print.Function(f))
						}
					}
				}
			}
		}
	}
	for _, test := range []string{"test of bounds", "GCD test", "strong SIV", "weak-zero SIV", "exact SIV", "each dimension"} {
		found := false
		for reason := range reasons {
			found = found || strings.Contains(reason, test)
		}
		if !found {
			t.Errorf("no verdict's reason mentions %q", test)
		}
	}
}

func TestAVerdictIsExplainedForEachLoop(t *testing.T) {
	m := irtest.Parse(t, `define void @f(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr i32, ptr %from, i64 2
  store i32 %x, ptr %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`)
	accesses := slices.DeleteFunc(slices.Collect(m.Function("f").Instrs()), func(in *ir.Instr) bool { return !in.MayAccessMemory() })
	v := depend.Between(accesses[1], accesses[0], &analysis.Cache{})
	const want = "In the loop at %loop, the second gets there 2 iterations after the first."
	if got := v.Explain(print.New(m).Ref); v.String() != "consistent flow [2]" || !strings.HasSuffix(got, want) {
		t.Errorf("got %v: %s", v, got)
	}
}

func TestNothingIsClaimedWhereIterationsCannotBeCountedOrAddressesWrap(t *testing.T) {
	m := irtest.Parse(t, `define void @two_ways_in(ptr %a, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 0, ptr %a
  br label %right
right:
  br label %left
}
define void @wraps(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %offset = shl i64 %i, 62
  %isBack = icmp eq i64 %offset, 0
  br i1 %isBack, label %body, label %latch
body:
  %at = getelementptr inbounds i8, ptr %a, i64 %offset
  store i32 0, ptr %at
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`)
	for name, want := range map[string]string{"two_ways_in": "confused", "wraps": "output [*]"} {
		code := slices.Collect(m.Function(name).Instrs())
		store := code[slices.IndexFunc(code, (*ir.Instr).MayWriteMemory)]
		if got := depend.Between(store, store, &analysis.Cache{}); got.String() != want {
			t.Errorf("@%s: got %v, as %s; want %s", name, got, got.Reason, want)
		}
	}
}
