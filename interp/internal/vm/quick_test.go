package vm

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// operations lists all that have a fast path, at several widths and with every set of promises.
func operations(m *ir.Module) (all []operation) {
	add := func(s operation, result *ir.Type, operands ...*ir.Type) {
		s.result, s.operands = result, operands
		allowed := s.op.AllowedFlags() & ir.PoisonFlags &^ ir.FastMath
		for s.flags = allowed; ; s.flags = (s.flags - 1) & allowed {
			if all = append(all, s); s.flags == 0 {
				return
			}
		}
	}
	ints := []*ir.Type{m.Int(1), m.Int(5), m.Int(8), m.Int(32), m.Int(33), m.Int(63), m.Int(64)}
	floats := []*ir.Type{m.Basic(ir.FloatType), m.Basic(ir.DoubleType)}
	types := append(ints, floats...)
	for _, t := range types {
		for op := range ir.NumOpcodes {
			isFloat := op.AllowedFlags()&ir.FastMath != 0
			if op.IsBinary() && op != ir.FRem && isFloat == t.IsFloat() {
				add(operation{op: op}, t, t, t)
			}
			for _, to := range types {
				if op.IsCast() && op != ir.BitCast && ir.CastIsValid(op, t, to) {
					add(operation{op: op}, to, t)
				}
			}
		}
		for p := range ir.NumPredicates {
			if p.Op() == ir.FCmp == t.IsFloat() && p != ir.FFalse {
				add(operation{op: p.Op(), predicate: p}, m.Int(1), t, t)
			}
		}
		if t.IsFloat() {
			add(callOf(intrinsic.FMulAdd), t, t, t, t)
			continue
		}
		for _, id := range []intrinsic.ID{intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax} {
			add(callOf(id), t, t, t)
		}
		add(callOf(intrinsic.FShl), t, t, t, t)
		add(callOf(intrinsic.FShr), t, t, t, t)
	}
	return all
}

// edgy draws bits that are often near a power of two, or a special float.
func edgy(r *rand.Rand, t *ir.Type) uint64 {
	n := []uint64{r.Uint64(), r.Uint64() >> r.IntN(64), 1<<r.IntN(65) + uint64(r.IntN(3)-1), uint64(r.IntN(66))}[r.IntN(4)]
	if r.IntN(3) == 0 {
		n = -n
	}
	v := []float64{float64(int64(n)), float64(int64(n)) / 4, math.Inf(1), math.NaN(), math.Copysign(0, -1), math.MaxFloat32}[r.IntN(6)]
	if t.IsFloat() && r.IntN(4) > 0 {
		if n = math.Float64bits(v); bitsOf(t) == 32 {
			n = uint64(math.Float32bits(float32(v)))
		}
	}
	return n & memory.Mask(bitsOf(t))
}

func newTestMachine() *Machine { return New(ir.NewModule(""), Config{}) }

func TestFastPathsAgreeWithTheFolder(t *testing.T) {
	m, r := newTestMachine(), rand.New(rand.NewPCG(1, 2))
	for _, s := range operations(m.module) {
		o, taken := quickOp(&s), 0
		for range 600 {
			var x [3]uint64
			var args [3]apint.Int
			for i, operand := range s.operands {
				x[i] = edgy(r, operand)
				args[i] = apint.New(bitsOf(operand), x[i])
			}
			got, ok := quick(&o, x[0], x[1], x[2])
			if !ok {
				continue
			}
			taken++
			if want, outcome := m.evaluate(&s, args); outcome != fold.Defined || got != want.Uint64() {
				t.Fatalf("%v %v %v %v from %d to %d bits of %#x: got %#x, want %#x with outcome %d",
					s.op, s.id, s.predicate, s.flags, o.width, o.to, x, got, want.Uint64(), outcome)
			}
		}
		if taken == 0 && o.width > 1 {
			t.Errorf("%v %v %v of %d bits never takes its fast path", s.op, s.id, s.flags, o.width)
		}
	}
}

func TestBitsWithAValueDoNotDependOnUndefBits(t *testing.T) {
	m, r := newTestMachine(), rand.New(rand.NewPCG(3, 4))
	origin := m.Memory.Undef(nil, "test").Tag
	for _, s := range operations(m.module) {
		for trial := 0; trial < 60 && s.flags == 0; trial++ {
			var operands [][]Cell
			var chosen [3]apint.Int
			for i, operand := range s.operands {
				bits, undef := edgy(r, operand), edgy(r, operand)*uint64(r.IntN(2))
				c := Cell{Bits: bits &^ undef, Undef: undef}
				if undef != 0 {
					c.Tag = origin
				}
				operands, chosen[i] = append(operands, []Cell{c}), apint.New(bitsOf(operand), bits)
			}
			var got [1]Cell
			stop := Catch(func() { m.compute(&s, got[:], operands...) })
			want, outcome := m.evaluate(&s, chosen)
			if outcome == fold.Undefined && stop == nil {
				t.Fatalf("%v of %#x may trap, but ran", s.op, operands)
			}
			if stop == nil && outcome == fold.Defined && want.Uint64()&^got[0].Undef != got[0].Bits {
				t.Fatalf("%v %v of %#x gave %#x, but can be %#x", s.op, s.id, operands, got, want.Uint64())
			}
		}
	}
}
