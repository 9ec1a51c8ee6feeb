// Rules are written and checked for IEEE arithmetic. In a function that takes subnormal numbers for zero, some
// are wrong: x * 1.0 is then not always x. So there each match is first tried, with its own types, constants
// and flags, on the numbers around zero. No rule has to know of this.

package rules

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

// maxFlushingTrials allows a match three float inputs. One that has more is given up.
const maxFlushingTrials = 10000

// survivesFlushing reports whether the match, in the lane that is selected, is right in its function's denormal modes.
func (m *matcher) survivesFlushing() bool {
	types := m.types[:len(m.rewrite.types)]
	if !slices.ContainsFunc(types, func(t *ir.Type) bool { return t.Scalar().IsFloat() }) {
		return true
	}
	modes := fold.DenormalsIn(m.function())
	if !modes.MayFlush() {
		return true
	}
	keepingSigns, losingSigns := decided(modes, fold.PreserveSign), decided(modes, fold.PositiveZero)
	return m.isRightUnder(keepingSigns) && (losingSigns == keepingSigns || m.isRightUnder(losingSigns))
}

// function is where the match is, or nil if nothing tells.
func (m *matcher) function() *ir.Function {
	for _, v := range m.values[:len(m.rewrite.pattern)] {
		if arg, ok := v.(*ir.Arg); ok {
			return arg.Function()
		}
		if in := ir.AsInstr(v); in != nil && in.Function() != nil {
			return in.Function()
		}
	}
	return nil
}

// decided makes one choice for all that is left to run time.
func decided(modes fold.Denormals, choice fold.Flushing) fold.Denormals {
	for _, f := range []*fold.Flushing{&modes.Float.Input, &modes.Float.Output, &modes.Others.Input, &modes.Others.Output} {
		if *f == fold.Dynamic {
			*f = choice
		}
	}
	return modes
}

func (m *matcher) isRightUnder(modes fold.Denormals) bool {
	r := m.rewrite
	t := &trial{env: env{numbers: m.numbers, flags: m.flags, preds: m.preds}, denormals: modes}
	var formats []apfloat.Format
	for i := range r.types {
		t.types[i] = m.types[i].Scalar()
		switch typ := t.types[i]; {
		case typ.IsFloat() && typ.Format().IsIEEE():
			formats = append(formats, typ.Format())
		case !typ.IsInt():
			return false // the checker cannot compute with it
		}
	}
	var inputs []dimension
	for _, n := range r.pattern {
		switch n.kind {
		case anyValue:
			numbers := m.numbersAroundZero(m.values[n.slot], formats)
			inputs = append(inputs, dimension{size: len(numbers), set: func(k int) { t.numbers[n.slot] = numbers[k] }})
		case operation:
			t.flags[n.slot] &^= idleLicences(n)
		}
	}
	t.prepare(r)
	return sizeOf(inputs) <= maxFlushingTrials && t.settle() && everyChoice(inputs, func() bool {
		_, _, wrong := t.compare()
		return !wrong
	})
}

// idleLicences are the flags that would excuse any result near zero, though the rewrite makes no use of them.
// Arithmetic that may be regrouped keeps that excuse: it allows what holds for real numbers.
func idleLicences(n *node) ir.Flags {
	idle := inexactFlags &^ n.flags
	if n.op.opcode.IsBinary() {
		return idle &^ ir.Reassoc
	}
	return idle
}

// numbersAroundZero lists those that v may be, of the numbers that are tiny in some format and a few that make others so.
func (m *matcher) numbersAroundZero(v ir.Value, formats []apfloat.Format) []apint.Int {
	t := v.Type().Scalar()
	if t.IsInt() {
		return []apint.Int{apint.Zero(t.Bits()), apint.One(t.Bits()), apint.AllOnes(t.Bits())}
	}
	own := t.Format()
	number := func(x float64) apfloat.Float { return apfloat.FromFloat64(own, x) }
	sizes := []apfloat.Float{number(0), number(0.5), number(1), apfloat.Largest(own, false)}
	for _, f := range formats {
		least, _ := apfloat.SmallestNormal(f, false).Convert(own)
		sizes = append(sizes, least.Mul(number(0.5)), least, least.Mul(number(1.5)))
	}
	possible := m.query.FloatClasses(v)
	var numbers []apint.Int
	for _, size := range sizes {
		for _, x := range [...]apfloat.Float{size, size.Neg()} {
			if x.Class()&possible != 0 && !slices.Contains(numbers, x.Bits()) {
				numbers = append(numbers, x.Bits())
			}
		}
	}
	return numbers
}

// flushInput gives an operand as an operation reads it.
func (t *trial) flushInput(n *node, x outcome, typ *ir.Type) outcome {
	if t.denormals.MayFlush() && typ.IsFloat() && fold.HeedsDenormalMode(n.op.opcode, n.op.intrinsic) {
		x.n = t.denormals.For(typ).Input.Apply(apfloat.FromBits(typ.Format(), x.n)).Bits()
	}
	return x
}

// flushOutput gives the result of an operation, which is free to flush it or not.
func (t *trial) flushOutput(n *node, result apint.Int, typ *ir.Type) apint.Int {
	if !t.denormals.MayFlush() || !typ.IsFloat() || !fold.HeedsDenormalMode(n.op.opcode, n.op.intrinsic) {
		return result
	}
	flushed := t.denormals.For(typ).Output.Apply(apfloat.FromBits(typ.Format(), result)).Bits()
	if flushed != result && t.choose(2) == 1 {
		return flushed
	}
	return result
}
