package fold

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

func TestBrokenPromisesGivePoison(t *testing.T) {
	for _, c := range []struct {
		op    ir.Opcode
		flags ir.Flags
		x, y  int64
		want  Outcome
	}{
		{ir.Add, ir.NSW, 127, 1, Poisoned}, {ir.Add, ir.NUW, 127, 1, Defined}, {ir.Add, ir.NUW, -1, 1, Poisoned},
		{ir.Sub, ir.NUW, 0, 1, Poisoned}, {ir.Mul, ir.NSW, -64, 2, Defined}, {ir.Mul, ir.NSW, 64, 2, Poisoned},
		{ir.Shl, 0, 0, 8, Poisoned}, {ir.Shl, ir.NUW, 64, 1, Defined}, {ir.Shl, ir.NSW, 64, 1, Poisoned}, {ir.Shl, ir.NSW, -1, 7, Defined},
		{ir.LShr, ir.Exact, 6, 1, Defined}, {ir.AShr, ir.Exact, 6, 2, Poisoned}, {ir.Or, ir.Disjoint, 3, 1, Poisoned},
		{ir.UDiv, ir.Exact, 7, 2, Poisoned}, {ir.URem, 0, 1, 0, Undefined}, {ir.SRem, 0, -128, -1, Undefined}, {ir.UDiv, 0, -128, -1, Defined},
	} {
		if _, got := IntBinary(c.op, c.flags, apint.NewSigned(8, c.x), apint.NewSigned(8, c.y)); got != c.want {
			t.Errorf("%v %v i8 %d, %d has outcome %d", c.op, c.flags, c.x, c.y, got)
		}
	}
}

func TestPredicatesLineUp(t *testing.T) {
	for p, want := range map[ir.Predicate]apint.Pred{ir.EQ: apint.EQ, ir.UGE: apint.UGE, ir.ULT: apint.ULT, ir.SGT: apint.SGT, ir.SLE: apint.SLE} {
		if Pred(p) != want {
			t.Errorf("%v becomes %d", p, Pred(p))
		}
	}
}

func double(v float64) apfloat.Float { return apfloat.FromFloat64(apfloat.Double, v) }

func TestElementaryFunctionsAreCloseToGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, want := range map[string]func(float64) float64{
		"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "atan": math.Atan,
	} {
		folded := 0
		for range 40 {
			x := 100 * random.Float64()
			if got, known := Math(name, double(x)); known {
				folded++
				if math.Abs(got.Float64()/want(x)-1) > 1e-12 {
					t.Errorf("%s(%v) = %v, want %v", name, x, got.Float64(), want(x))
				}
			}
		}
		if folded < 35 {
			t.Errorf("%s folded only %d times in 40", name, folded)
		}
	}
}

func TestExactResultsAreExact(t *testing.T) {
	for _, c := range []struct {
		name    string
		x, want float64
	}{{"log", 1, 0}, {"log2", 0.125, -3}, {"log10", 1000, 3}, {"exp", 0, 1}, {"exp2", 10, 1024}, {"exp10", 2, 100}, {"sin", 0, 0}, {"cos", 0, 1}} {
		for _, sign := range []float64{1, -1} {
			if sign < 0 && c.name != "sin" {
				continue
			}
			if got, known := Math(c.name, double(sign*c.x)); !known || !got.Is(sign*c.want) {
				t.Errorf("%s(%v) = %v, %v", c.name, sign*c.x, got.Float64(), known)
			}
		}
	}
	if got, known := Math("pow", double(-3), double(5)); !known || !got.Is(-243) {
		t.Errorf("pow(-3, 5) = %v, %v", got.Float64(), known)
	}
}
