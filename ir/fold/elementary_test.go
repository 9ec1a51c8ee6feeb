package fold

import (
	"math"
	"testing"

	"github.com/optplay/optplay/ir/apfloat"
)

func TestInverseAndHyperbolicFunctions(t *testing.T) {
	for name, want := range map[string]func(float64) float64{
		"asin": math.Asin, "acos": math.Acos, "sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "logb": math.Logb,
	} {
		folded := 0
		for _, x := range []float64{-7, -1, -0.5, math.Copysign(0, -1), 0, 0x1p-100, 0.375, 1, 3} {
			got, ok := Math(name, apfloat.FromFloat64(apfloat.Single, x))
			if !ok {
				continue
			}
			if folded++; got != apfloat.FromFloat64(apfloat.Single, want(x)) {
				t.Errorf("%s(%v) = %v, want %v", name, x, got.Float64(), want(x))
			}
		}
		if folded < 6 {
			t.Errorf("%s folded only %d times", name, folded)
		}
	}
}
