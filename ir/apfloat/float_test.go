package apfloat

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/optplay/optplay/ir/apint"
)

func doubles() []float64 {
	values := []float64{0, 1, 0.5, 1.5, 2.5, 3, 0.1, 1e308, math.MaxFloat64, 5e-324, 3e-308, 1e-40, 1 << 53, math.Inf(1)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		values = append(values, math.Ldexp(random.Float64(), random.IntN(120)-60))
	}
	for _, v := range values {
		values = append(values, -v)
	}
	return values
}

// A quad has more than twice the precision of a double, so computing in quads and
// rounding to a double must give what the hardware gives.
func TestSoftwareMatchesHardware(t *testing.T) {
	ops := map[string]func(x, y Float) Float{
		"add": Float.Add, "sub": Float.Sub, "mul": Float.Mul, "div": Float.Div, "rem": Float.Rem,
		"sqrt": func(x, _ Float) Float { return x.Sqrt() }, "min": Float.Minimum,
	}
	for _, a := range doubles() {
		for _, b := range doubles() {
			x, y, wideX, wideY := FromFloat64(Double, a), FromFloat64(Double, b), FromFloat64(Quad, a), FromFloat64(Quad, b)
			for name, op := range ops {
				if got, _ := op(wideX, wideY).Convert(Double); got != op(x, y) {
					t.Fatalf("%s %v, %v = %v, want %v", name, a, b, got.Float64(), op(x, y).Float64())
				}
			}
			if x.Compare(y) != wideX.Compare(wideY) {
				t.Fatalf("%v and %v are ordered differently as quads", a, b)
			}
			if got := x.FMA(y, x); got != fromHardware(Double, math.FMA(a, b, a)) {
				t.Fatalf("fma %v, %v, %v = %v", a, b, a, got.Float64())
			}
		}
	}
}

func TestRound(t *testing.T) {
	modes := []func(float64) float64{NearestEven: math.RoundToEven, NearestAway: math.Round, TowardZero: math.Trunc, Down: math.Floor, Up: math.Ceil}
	for _, a := range doubles() {
		for mode, want := range modes {
			for _, f := range []Format{Double, X87, Quad, PPCDoubleDouble} {
				if got := FromFloat64(f, a).Round(Rounding(mode)); !got.Is(want(a)) {
					t.Errorf("format %d, mode %d rounds %v to %v", f, mode, a, got.Float64())
				}
			}
		}
	}
}

func TestEveryHalfSurvivesWidening(t *testing.T) {
	for bits := uint64(0); bits < 1<<16; bits += 7 {
		for _, f := range []Format{Single, X87} {
			x := FromBits(Half, apint.New(16, bits))
			wide, widened := x.Convert(f)
			if back, narrowed := wide.Convert(Half); back != x || !widened || !narrowed {
				t.Fatalf("%#x came back from format %d as %#x", bits, f, back.Bits().Uint64())
			}
		}
	}
}

func TestEncodings(t *testing.T) {
	for want, x := range map[string]Float{
		"7bff":                 FromFloat64(Half, 65519),
		"7c00":                 FromFloat64(Half, 65520),
		"1":                    FromFloat64(Half, 3e-8),
		"3dcd":                 FromFloat64(BFloat, 0.1),
		"7f7fffff":             Largest(Single, false),
		"800000":               SmallestNormal(Single, false),
		"7fc00000":             Inf(Single, false).Sub(Inf(Single, false)),
		"3ffdaaaaaaaaaaaaaaab": FromFloat64(X87, 1).Div(FromFloat64(X87, 3)),
		"7fffc000000000000000": NaN(X87),
		"bff0000000000000":     FromFloat64(PPCDoubleDouble, -1),
	} {
		if got := x.Bits().Big().Text(16); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestToInt(t *testing.T) {
	for _, c := range []struct {
		v      float64
		signed bool
		want   int64
		fits   bool
	}{
		{127.9, true, 127, true}, {128, true, 127, false}, {-128.9, true, -128, true}, {-129, true, -128, false},
		{-0.9, false, 0, true}, {-1, false, 0, false}, {255, false, -1, true}, {math.Inf(1), false, -1, false}, {math.NaN(), true, 0, false},
	} {
		if got, fits := FromFloat64(Double, c.v).ToInt(8, c.signed); got.Int64() != c.want || fits != c.fits {
			t.Errorf("%+v: got %v, %v", c, got, fits)
		}
	}
}
