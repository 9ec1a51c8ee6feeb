package scev_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/print"
)

const width = 4

// countedLoop is "if (start guard bound) do i += step; while (i test bound)", testing i before or after the step.
type countedLoop struct {
	guard, test ir.Predicate
	step        int64
	flags       ir.Flags
	testsNext   bool
}

func (c countedLoop) text() string {
	return fmt.Sprintf(`define void @f(i4 %%start, i4 %%bound) {
entry:
  %%enter = icmp %v i4 %%start, %%bound
  br i1 %%enter, label %%loop, label %%exit
loop:
  %%i = phi i4 [ %%start, %%entry ], [ %%next, %%loop ]
  %%next = add %v i4 %%i, %d
  %%wide = sext i4 %%i to i8
  %%unsigned = zext i4 %%i to i8
  %%again = icmp %v i4 %s, %%bound
  br i1 %%again, label %%loop, label %%exit
exit:
  ret void
}`, c.guard, c.flags, c.step, c.test, map[bool]string{false: "%i", true: "%next"}[c.testsNext])
}

// run gives the value of i in each iteration; none if the loop is skipped, endless or undefined.
func (c countedLoop) run(i, bound apint.Int) (values []apint.Int) {
	for again := fold.Pred(c.guard).Holds(i, bound); again; {
		values = append(values, i)
		next, outcome := fold.IntBinary(ir.Add, c.flags, i, apint.NewSigned(width, c.step))
		tested := map[bool]apint.Int{false: i, true: next}[c.testsNext]
		again = fold.Pred(c.test).Holds(tested, bound)
		if outcome != fold.Defined && (again || c.testsNext) || len(values) > 1<<width {
			return nil
		}
		i = next
	}
	return values
}

func TestCountsRangesAndExtensionsAgreeWithRunningTheLoop(t *testing.T) {
	predicates := rapid.Map(rapid.IntRange(int(ir.EQ), int(ir.SLE)), func(p int) ir.Predicate { return ir.Predicate(p) })
	exact := 0
	irtest.Check(t, func(t *rapid.T) {
		for range 10 {
			exact += checkLoop(t, countedLoop{
				guard: predicates.Draw(t, "guard"), test: predicates.Draw(t, "test"), step: rapid.Int64Range(-8, 7).Draw(t, "step"),
				flags: rapid.SampledFrom([]ir.Flags{0, ir.NSW, ir.NUW}).Draw(t, "flags"), testsNext: rapid.Bool().Draw(t, "next"),
			})
		}
	})
	if exact == 0 {
		t.Error("no loop was counted")
	}
}

func checkLoop(t *rapid.T, c countedLoop) (exact int) {
	m := irtest.Parse(t, c.text())
	f := m.Function("f")
	s := scev.New(new(analysis.Cache).Loops(f))
	counts := s.Counts(s.Loops().TopLevel()[0])
	for n := range uint64(1 << (2 * width)) {
		args := [2]apint.Int{apint.New(width, n), apint.New(width, n>>width)}
		values := c.run(args[0], args[1])
		if values == nil {
			continue
		}
		last := apint.New(8, uint64(len(values)-1))
		var evaluate func(e *scev.Expr) *scev.Expr
		evaluate = func(e *scev.Expr) *scev.Expr {
			if arg, ok := e.Value().(*ir.Arg); ok {
				return s.Number(args[arg.Index()])
			} else if e.IsAffine() {
				return evaluate(s.AtIteration(e, s.Number(last)))
			}
			return s.Rebuild(e, evaluate)
		}
		expect := func(what string, e *scev.Expr, want apint.Int) {
			got, _ := evaluate(e).Int()
			if got.Uint64() != want.Uint64() || !s.Range(e).Contains(got) || !s.SignedRange(e).Contains(got) {
				t.Fatalf("for %v, the %s %s in %v gives %v, not %v:\n%s", args, what, e.Text(print.New(m)), s.Range(e), got, want, c.text())
			}
		}
		if counts.Exact != nil {
			expect("count", counts.Exact, last)
			exact++
		}
		if most, ok := counts.ConstantMax.Int(); ok && most.Uint64() < last.Uint64() {
			t.Fatalf("for %v, the count is %v, above the most %v:\n%s", args, last, most, c.text())
		}
		expect("sext", s.Of(f.Local("wide")), values[len(values)-1].SExt(8))
		expect("zext", s.Of(f.Local("unsigned")), values[len(values)-1].ZExt(8))
	}
	return exact
}
