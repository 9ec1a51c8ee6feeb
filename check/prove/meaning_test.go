package prove

// The circuit of every operation gives what ir/fold gives, on all inputs at small widths.

import (
	"fmt"
	"slices"
	"testing"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

var smallWidths = []int{1, 2, 3, 4}

type (
	inGates   func(g gates, args []word) (result word, poison, undefined bit)
	inNumbers func(args []apint.Int) (apint.Int, fold.Outcome)
)

// agree tries each input twice: as unknowns, and with the last argument as a constant, which gets other gates.
func agree(t *testing.T, name string, widths []int, ours inGates, theirs inNumbers) {
	t.Helper()
	err := circuit.Build(func(c *circuit.Circuit) {
		var unknowns []word
		for _, width := range widths {
			unknowns = append(unknowns, c.UnknownWord(width))
		}
		all := slices.Concat(unknowns...)
		step := 1
		if len(all) > 9 {
			step = 257 // a byte swap has no small width
		}
		for n := 0; n < 1<<len(all); n += step {
			model, _ := c.Solve(c.Equal(all, circuit.Number(len(all), n)), &circuit.Budget{Context: t.Context(), Slices: 1})
			var numbers []apint.Int
			for _, w := range unknowns {
				numbers = append(numbers, model.Value(w))
			}
			want, outcome := theirs(numbers)
			last := len(widths) - 1
			for _, args := range [][]word{unknowns, append(unknowns[:last:last], circuit.Constant(numbers[last]))} {
				result, poison, undefined := ours(gates{c}, args)
				got := fold.Defined
				if model.Holds(undefined) {
					got = fold.Undefined
				} else if model.Holds(poison) {
					got = fold.Poisoned
				}
				if got != outcome || (got == fold.Defined && !model.Value(result).Eq(want)) {
					t.Fatalf("%s on %v at widths %v gives %v (outcome %d), not %v (%d)", name, numbers, widths, model.Value(result), got, want, outcome)
				}
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func subsets(all ir.Flags) []ir.Flags {
	sets := []ir.Flags{0}
	for set := all; set != 0; set = (set - 1) & all {
		sets = append(sets, set)
	}
	return sets
}

func TestBinaryOperators(t *testing.T) {
	for _, op := range []ir.Opcode{ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor} {
		for _, flags := range subsets(op.AllowedFlags()) {
			for _, w := range smallWidths {
				agree(t, fmt.Sprint(op, " ", flags), []int{w, w}, func(g gates, args []word) (word, bit, bit) {
					result, broken := g.binary(op, flags, args[0], args[1])
					traps := g.divisionTraps(op, lane{args[0], circuit.False}, lane{args[1], circuit.False})
					return result, broken, g.And(circuit.Bool(op.IsIntDivRem()), traps)
				}, func(args []apint.Int) (apint.Int, fold.Outcome) { return fold.IntBinary(op, flags, args[0], args[1]) })
			}
		}
	}
}

func TestComparisons(t *testing.T) {
	for _, keyword := range []string{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"} {
		p, _ := ir.PredicateNamed(ir.ICmp, keyword)
		for _, flags := range subsets(ir.SameSign) {
			for _, w := range smallWidths {
				agree(t, fmt.Sprint(p, " ", flags), []int{w, w}, ofFormula(comparison(p, flags), 1), func(args []apint.Int) (apint.Int, fold.Outcome) {
					holds, outcome := fold.IntCompare(p, flags, args[0], args[1])
					return apint.FromBool(holds), outcome
				})
			}
		}
	}
}

func TestCasts(t *testing.T) {
	for op, widths := range map[ir.Opcode][][2]int{ir.Trunc: {{2, 1}, {5, 1}, {5, 3}}, ir.ZExt: {{1, 2}, {3, 5}}, ir.SExt: {{1, 2}, {3, 5}}} {
		for _, flags := range subsets(op.AllowedFlags()) {
			for _, w := range widths {
				agree(t, fmt.Sprint(op, " ", flags), w[:1], func(g gates, args []word) (word, bit, bit) {
					result, broken := g.cast(op, flags, args[0], w[1])
					return result, broken, circuit.False
				}, func(args []apint.Int) (apint.Int, fold.Outcome) { return fold.IntCast(op, flags, args[0], w[1]) })
			}
		}
	}
}

func ofFormula(f formula, width int) inGates {
	return func(g gates, args []word) (word, bit, bit) {
		result, broken := f(g, width, args)
		return result, broken, circuit.False
	}
}

func TestIntrinsics(t *testing.T) {
	for id, f := range lanewiseIntrinsics {
		for _, w := range smallWidths {
			widths, resultWidth := []int{w, w}, w
			switch id {
			case intrinsic.BSwap:
				if widths, resultWidth = []int{16}, 16; w > 1 {
					continue
				}
			case intrinsic.Ctpop, intrinsic.BitReverse:
				widths = []int{w}
			case intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz:
				widths = []int{w, 1}
			case intrinsic.FShl, intrinsic.FShr:
				widths, resultWidth = slices.Repeat([]int{min(w, 3)}, 3), min(w, 3)
			case intrinsic.SCmp, intrinsic.UCmp:
				resultWidth = w + 1
			}
			agree(t, fmt.Sprint("intrinsic ", id), widths, ofFormula(f, resultWidth), func(args []apint.Int) (apint.Int, fold.Outcome) {
				result, outcome, _ := fold.IntIntrinsic(id, resultWidth, args...)
				return result, outcome
			})
		}
	}
}

func TestReductions(t *testing.T) {
	t3 := ir.NewModule("").Int(3)
	for id, f := range reductions {
		agree(t, fmt.Sprint("intrinsic ", id), []int{3, 3}, ofFormula(f, 3), func(args []apint.Int) (apint.Int, fold.Outcome) {
			vector := ir.Aggregate(ir.VectorOf(2, t3, false), []ir.Constant{ir.ConstAP(t3, args[0]), ir.ConstAP(t3, args[1])})
			result, _ := ir.AsInt(fold.Intrinsic(id, t3, vector))
			return result, fold.Defined
		})
	}
}
