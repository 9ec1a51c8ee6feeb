package facts_test

// Every fact that is claimed of a random function must hold on every input.

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func TestIntegerFactsHold(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		text := irtest.RandomArithmetic(t)
		t.Log(text)
		f := irtest.Parse(t, text).Function("f")
		tree := dom.New(f)
		irtest.CheckClaims(t, f, func(at *ir.Instr) []irtest.Claim {
			c := claims{q: facts.Query{Dom: tree, Instr: at}}
			c.q.Branches = true
			if !at.IsTerminator() {
				return nil
			}
			values := available(tree, at)
			for _, x := range values {
				c.aboutOne(x)
				for _, y := range values[max(0, len(values)-6):] {
					if x.Type() == y.Type() {
						c.aboutTwo(x, y)
					}
				}
			}
			return c.list
		})
	})
}

func available(tree *dom.Tree, at *ir.Instr) []ir.Value {
	f := at.Function()
	values := []ir.Value{f.Args()[0], f.Args()[1]}
	for in := range f.Instrs() {
		if in.Type().IsInt() && tree.AvailableAt(in, at) {
			values = append(values, in)
		}
	}
	return values
}

type claims struct {
	q    facts.Query
	list []irtest.Claim
}

func (c *claims) add(made bool, text string, about []ir.Value, holds func(v ...apint.Int) bool) {
	if made {
		c.list = append(c.list, irtest.Claim{Text: text + " in " + c.q.Instr.Block().Name(), About: about, Holds: holds})
	}
}

func (c *claims) aboutOne(x ir.Value) {
	about, known, signBits := []ir.Value{x}, c.q.Known(x), c.q.SignBits(x)
	c.add(!known.IsUnknown(), "the bits are "+known.String(), about, func(v ...apint.Int) bool { return known.Allows(v[0]) })
	c.add(signBits > 1, fmt.Sprint("the sign bits are ", signBits), about, func(v ...apint.Int) bool { return v[0].SignBits() >= signBits })
	c.add(c.q.IsNonZero(x), "it is not zero", about, func(v ...apint.Int) bool { return !v[0].IsZero() })
	c.add(c.q.IsPowerOfTwo(x, false), "one bit is set", about, func(v ...apint.Int) bool { return v[0].IsPowerOf2() })
	c.add(c.q.IsPowerOfTwo(x, true), "at most one bit is set", about, func(v ...apint.Int) bool { return v[0].PopCount() <= 1 })
	for _, signed := range []bool{false, true} {
		r := c.q.Range(x, signed)
		c.add(!r.IsFull(), "it is in "+r.String(), about, func(v ...apint.Int) bool { return r.Contains(v[0]) })
	}
	if pattern := facts.MatchSelect(x); pattern.ID != intrinsic.None {
		c.add(true, "it is "+pattern.ID.Name(), []ir.Value{x, pattern.X, pattern.Y}, func(v ...apint.Int) bool {
			want, _, _ := fold.IntIntrinsic(pattern.ID, v[0].Width(), v[1], v[2])
			if pattern.ID == intrinsic.Abs {
				want = v[1].Abs()
			}
			if pattern.Negated {
				want = want.Neg()
			}
			return v[0] == want
		})
	}
}

func (c *claims) aboutTwo(x, y ir.Value) {
	about := []ir.Value{x, y}
	c.add(c.q.AreUnequal(x, y), "they differ", about, func(v ...apint.Int) bool { return v[0] != v[1] })
	c.add(c.q.NoCommonBits(x, y), "they share no bit", about, func(v ...apint.Int) bool { return !v[0].Intersects(v[1]) })
	for _, op := range []ir.Opcode{ir.Add, ir.Sub, ir.Mul} {
		for _, promise := range []ir.Flags{ir.NUW, ir.NSW} {
			answer := c.q.Overflow(op, promise == ir.NSW, x, y)
			c.add(answer != apint.MayOverflow, fmt.Sprint(op, promise, " has overflow ", answer), about, func(v ...apint.Int) bool {
				_, outcome := fold.IntBinary(op, promise, v[0], v[1])
				return (outcome == fold.Defined) == (answer == apint.NeverOverflows)
			})
		}
	}
	for _, isTrue := range []bool{false, true} {
		holds, decided := facts.Implies(x, isTrue, y)
		c.add(x.Type().IsBool() && decided, fmt.Sprint(isTrue, " implies ", holds), about, func(v ...apint.Int) bool {
			return v[0].IsOne() != isTrue || v[1].IsOne() == holds
		})
	}
}

func TestPoisonFactsHold(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		text := irtest.RandomArithmetic(t)
		f := irtest.Parse(t, text).Function("f")
		tree, ret := dom.New(f), f.LastBlock().Terminator()
		var neverPoison []ir.Value
		var spreads [][2]ir.Value
		values := available(tree, ret)
		for _, x := range values {
			if (facts.Query{Dom: tree, Instr: ret}).NotPoison(x) {
				neverPoison = append(neverPoison, x)
			}
			for _, y := range values {
				if facts.ImpliesPoison(x, y) {
					spreads = append(spreads, [2]ir.Value{x, y})
				}
			}
		}
		for args := range irtest.Inputs() {
			arrived := false
			run := irtest.Execute(f, args, func(_ *irtest.Run, at *ir.Instr) { arrived = at == ret })
			if run == nil || !arrived {
				continue
			}
			if i := slices.IndexFunc(neverPoison, func(v ir.Value) bool { return !run.Value(v).Defined }); i >= 0 {
				t.Fatalf("%s is poison on %v in\n%s", neverPoison[i].Name(), args, text)
			}
			for _, pair := range spreads {
				if !run.Value(pair[0]).Defined && run.Value(pair[1]).Defined {
					t.Fatalf("%s is poison and %s is not, on %v in\n%s", pair[0].Name(), pair[1].Name(), args, text)
				}
			}
		}
	})
}

// sampleFloats has the least and the greatest number of each class.
func sampleFloats() []apfloat.Float {
	var samples []apfloat.Float
	for _, bits := range []uint64{0, 1, 0x007fffff, 0x00800000, 0x3f800000, 0x7f7fffff, 0x7f800000, 0x7fc00000} {
		x := apfloat.FromBits(apfloat.Single, apint.New(32, bits))
		samples = append(samples, x, x.Neg())
	}
	return samples
}

func TestFloatClassesHold(t *testing.T) {
	for _, operation := range []string{
		"fadd float %a, %b", "fsub float %a, %b", "fmul float %a, %b", "fdiv float %a, %b", "frem float %a, %b",
		"fneg float %a", "fpext float %a to double", "fptrunc float %a to half",
		"call float @llvm.fabs.f32(float %a)", "call float @llvm.sqrt.f32(float %a)", "call float @llvm.floor.f32(float %a)",
		"call float @llvm.copysign.f32(float %a, float %b)", "call float @llvm.maxnum.f32(float %a, float %b)",
		"call float @llvm.minimum.f32(float %a, float %b)", "call float @llvm.log.f32(float %a)",
	} {
		f := irtest.Parse(t, "define void @f(float %a, float %b) {\n%r = "+operation+"\nret void\n}").Function("f")
		in, float := f.Entry().First(), f.Args()[0].Type()
		for _, x := range sampleFloats() {
			for _, y := range sampleFloats() {
				in.SetOperand(0, ir.ConstFloat(float, x))
				if in.NumOperands() > 1 && in.Operand(1).Type() == float {
					in.SetOperand(1, ir.ConstFloat(float, y))
				}
				if result, ok := ir.AsFloatOrSplat(fold.Evaluate(in)); ok && (facts.Query{}).FloatIsNever(in, result.Class()) {
					t.Errorf("%s of %v and %v gives %v, which was ruled out", operation, x.Float64(), y.Float64(), result.Float64())
				}
			}
		}
	}
}

func TestFloatComparisonsHold(t *testing.T) {
	f := irtest.Parse(t, "define void @f(float %a) {\nret void\n}").Function("f")
	arg, samples := f.Args()[0], sampleFloats()
	holds := func(p ir.Predicate, x, y apfloat.Float) bool {
		result, _ := fold.FloatCompare(p, 0, x, y)
		return result
	}
	for p := ir.FFalse; p <= ir.FTrue; p++ {
		for _, bound := range samples {
			passing := slices.DeleteFunc(slices.Clone(samples), func(x apfloat.Float) bool { return !holds(p, x, bound) })
			if slices.ContainsFunc(passing, func(x apfloat.Float) bool { return facts.ClassesSatisfying(p, bound)&x.Class() == 0 }) {
				t.Errorf("a class that satisfies %v %v was ruled out", p, bound.Float64())
			}
			cond := ir.NewCompare(p, arg, ir.ConstFloat(arg.Type(), bound))
			for asked := ir.FFalse; asked <= ir.FTrue; asked++ {
				for _, other := range samples {
					want, decided := facts.ImpliesCompare(cond, true, asked, arg, ir.ConstFloat(arg.Type(), other))
					if decided && slices.ContainsFunc(passing, func(x apfloat.Float) bool { return holds(asked, x, other) != want }) {
						t.Errorf("%v %v does not make %v %v %v", p, bound.Float64(), asked, other.Float64(), want)
					}
				}
			}
		}
	}
}
