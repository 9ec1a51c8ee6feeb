// Tests of the class of a float: is.fpclass, and the comparisons that ask the same.

package instcombine

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func classPeepholes() []peephole {
	return []peephole{
		{name: "merge-class-tests", sentence: "Both conditions ask about the class of one float, so one test does.",
			on: ops(ir.And, ir.Or, ir.Xor, ir.Select), apply: (*combiner).mergeClassTests},
		{name: "excluded-classes", sentence: "The function promises not to return some classes of float, which need not be computed.",
			on: ops(ir.Ret), apply: (*combiner).excludedClasses},
		{name: "subnormal-is-zero", sentence: "Here a comparison takes every subnormal number for zero.",
			on: ops(ir.FCmp), apply: (*combiner).subnormalIsZero},
		{name: "simpler-class-test", sentence: "A simpler test tells the same classes apart.",
			calls: ids(intrinsic.IsFPClass), apply: (*combiner).simplerClassTest},
	}
}

const (
	everyClass      = apfloat.PosInf<<1 - 1
	positiveClasses = apfloat.PosZero | apfloat.PosSubnormal | apfloat.PosNormal | apfloat.PosInf
)

// negatedClasses holds the negation of each value in a set of classes.
func negatedClasses(set apfloat.Class) apfloat.Class {
	result := set & apfloat.AnyNaN
	for class, mirror := apfloat.NegInf, apfloat.PosInf; class <= apfloat.PosInf; class, mirror = class<<1, mirror>>1 {
		if set&class != 0 {
			result |= mirror
		}
	}
	return result
}

// withMagnitudeIn holds the values whose magnitude is in a set of classes.
func withMagnitudeIn(set apfloat.Class) apfloat.Class {
	set &= positiveClasses | apfloat.AnyNaN
	return set | negatedClasses(set)
}

// classesPassing gives the classes for which a comparison with a bound holds, if the class alone decides it.
func (c *combiner) classesPassing(p ir.Predicate, t *ir.Type, bound apfloat.Float) (set apfloat.Class, ok bool) {
	format := t.Scalar().Format()
	if !format.IsIEEE() || (!bound.IsInf() && p != ir.FORD && p != ir.FUNO && bound.IsZero() && c.mayFlush(t)) || bound.IsSubnormal() {
		return 0, false
	}
	least := apfloat.SmallestNormal(format, false)
	tiny := apfloat.FromBits(format, apfloat.Zero(format, false).Bits().Inc())
	ends := []apfloat.Float{apfloat.NaN(format), apfloat.Zero(format, false), tiny, least.Sub(tiny), least, apfloat.Largest(format, false), apfloat.Inf(format, false)}
	var failing apfloat.Class
	for _, end := range append(ends, bound) {
		for _, x := range []apfloat.Float{end, end.Neg()} {
			class := x.Class()
			if x.IsNaN() {
				class = apfloat.AnyNaN
			}
			if holds, _ := fold.FloatCompare(p, 0, x, bound); holds {
				set |= class
			} else {
				failing |= class
			}
		}
	}
	return set, set&failing == 0
}

// asClassTest reads a condition as a test of which class x is in.
func (c *combiner) asClassTest(cond ir.Value) (x ir.Value, set apfloat.Class, ok bool) {
	if call := callOf(cond, intrinsic.IsFPClass); call != nil && call.HasOneUse() {
		return call.Operand(0), testedClasses(call), true
	}
	test := once(cond, ir.FCmp)
	if test == nil {
		return nil, 0, false
	}
	x = test.Operand(0)
	bound, ok := ir.AsFloatOrSplat(test.Operand(1))
	if !ok {
		return nil, 0, false
	}
	set, ok = c.classesPassing(test.Predicate(), x.Type(), bound)
	if isFAbs(x) {
		return ir.AsInstr(x).Operand(0), withMagnitudeIn(set), ok
	}
	return x, set, ok
}

func testedClasses(call *ir.Instr) apfloat.Class {
	mask, _ := ir.AsInt(call.Operand(1))
	return apfloat.Class(mask.Uint64()) & everyClass
}

func (c *combiner) testClasses(x ir.Value, set apfloat.Class) ir.Value {
	return c.callOn(intrinsic.IsFPClass, x, ir.ConstInt(x.Type().Context().Int(32), int64(set)))
}

func (c *combiner) mergeClassTests(in *ir.Instr) ir.Value {
	if !isBoolean(in) {
		return nil
	}
	op, second := in.Op(), in.Operand(1)
	if op == ir.Select && ir.IsZero(in.Operand(2)) {
		op = ir.And
	} else if op == ir.Select && ir.IsOne(second) {
		op, second = ir.Or, in.Operand(2)
	}
	x, a, ok := c.asClassTest(in.Operand(0))
	if !ok || ir.CompareType(x.Type()) != in.Type() {
		return nil
	}
	if op == ir.Xor && ir.IsAllOnes(second) && callOf(in.Operand(0), intrinsic.IsFPClass) != nil {
		return c.testClasses(x, everyClass&^a)
	}
	switch y, b, ok := c.asClassTest(second); {
	case !ok || x != y:
	case op == ir.And:
		return c.testClasses(x, a&b)
	case op == ir.Or:
		return c.testClasses(x, a|b)
	case op == ir.Xor:
		return c.testClasses(x, a^b)
	}
	return nil
}

func (c *combiner) simplerClassTest(call *ir.Instr) ir.Value {
	x, set := call.Operand(0), testedClasses(call)
	if negation := ir.AsOp(x, ir.FNeg); negation != nil {
		return c.testClasses(negation.Operand(0), negatedClasses(set))
	}
	if isFAbs(x) {
		return c.testClasses(ir.AsInstr(x).Operand(0), withMagnitudeIn(set))
	}
	if set == 0 || set == everyClass {
		return ir.ConstBool(call.Type(), set != 0)
	}
	if test := c.comparisonFor(x, set); test != nil {
		return test
	}
	switch possible := c.q.FloatClasses(x); {
	case possible&^set == 0:
		return ir.ConstBool(call.Type(), true)
	case set&^possible != 0:
		return c.testClasses(x, set&possible)
	}
	return nil
}

func (c *combiner) subnormalIsZero(test *ir.Instr) ir.Value {
	magnitude := callOf(test.Operand(0), intrinsic.FAbs)
	bound, ok := ir.AsFloatOrSplat(test.Operand(1))
	if magnitude == nil || !ok || bound.Compare(apfloat.SmallestNormal(bound.Format(), false)) != apfloat.Equal {
		return nil
	}
	p, ok := map[ir.Predicate]ir.Predicate{ir.FOLT: ir.FOEQ, ir.FULT: ir.FUEQ, ir.FOGE: ir.FONE, ir.FUGE: ir.FUNE}[test.Predicate()]
	if input := fold.DenormalsIn(c.f).For(magnitude.Type()).Input; !ok || (input != fold.PreserveSign && input != fold.PositiveZero) {
		return nil
	}
	return ir.NewCompare(p, magnitude.Operand(0), ir.Zero(magnitude.Type())).AddFlags(test.Flags())
}

func (c *combiner) excludedClasses(ret *ir.Instr) ir.Value {
	excluded := apfloat.Class(c.f.Attrs().Ret.Int(ir.AttrNoFPClass))
	if excluded == 0 || !ret.Operand(0).Type().Scalar().IsFloat() {
		return nil
	}
	return c.demandClasses(ret, 0, everyClass&^excluded, 0)
}

const maxClassDepth = 6

// demandClasses simplifies an operand that matters only where it is in the wanted classes. It returns the user if that changed.
func (c *combiner) demandClasses(user *ir.Instr, operand int, wanted apfloat.Class, depth int) ir.Value {
	v := user.Operand(operand)
	if k := onlyMember(v.Type(), c.q.FloatClasses(v)&wanted); k != nil && k != v && !ir.IsUndefOrPoison(v) {
		return c.setOperand(user, operand, k)
	}
	in := ir.AsInstr(v)
	if in == nil || !in.HasOneUse() || depth == maxClassDepth || in.Has(ir.NoSignedZeros) {
		return nil
	}
	var changed ir.Value
	switch {
	case in.Op() == ir.FNeg:
		changed = c.demandClasses(in, 0, negatedClasses(wanted), depth+1)
	case isFAbs(in) && !in.HasArgAttr(0, ir.AttrNoUndef) && !in.HasRetAttr(ir.AttrNoUndef):
		changed = c.demandClasses(in, 0, withMagnitudeIn(wanted), depth+1)
	case in.Op() == ir.Select:
		for arm := 1; arm <= 2 && changed == nil; arm++ {
			if c.q.FloatIsNever(in.Operand(arm), wanted) {
				return c.setOperand(user, operand, in.Operand(3-arm))
			}
			changed = c.demandClasses(in, arm, wanted, depth+1)
		}
	}
	if changed == nil {
		return nil
	}
	c.work.postpone(in)
	return user
}

// onlyMember is the one value in a set of classes, poison if it is empty, or nil.
func onlyMember(t *ir.Type, set apfloat.Class) ir.Value {
	switch format := t.Scalar().Format(); set {
	case 0:
		return ir.Poison(t)
	case apfloat.PosZero, apfloat.NegZero:
		return ir.ConstFloat(t, apfloat.Zero(format, set == apfloat.NegZero))
	case apfloat.PosInf, apfloat.NegInf:
		return ir.ConstFloat(t, apfloat.Inf(format, set == apfloat.NegInf))
	}
	return nil
}

// comparisonFor builds a comparison with zero or an infinity that holds for just these classes, if there is one.
func (c *combiner) comparisonFor(x ir.Value, set apfloat.Class) ir.Value {
	if c.f.HasAttr(ir.AttrStrictFP) {
		return nil // a comparison may raise an exception
	}
	t := x.Type()
	zero, inf := apfloat.Zero(t.Scalar().Format(), false), apfloat.Inf(t.Scalar().Format(), false)
	for _, p := range []ir.Predicate{ir.FUNO, ir.FORD, ir.FOEQ, ir.FUEQ, ir.FONE, ir.FUNE, ir.FOGT, ir.FUGT, ir.FOGE, ir.FUGE, ir.FOLT, ir.FULT, ir.FOLE, ir.FULE} {
		for _, bound := range []apfloat.Float{zero, inf, inf.Neg()} {
			switch passing, ok := c.classesPassing(p, t, bound); {
			case ok && passing == set:
				return c.b.Compare(p, x, ir.ConstFloat(t, bound), "")
			case ok && bound.IsInf() && withMagnitudeIn(passing) == set && !bound.IsNegative():
				return c.b.Compare(p, c.callOn(intrinsic.FAbs, x), ir.ConstFloat(t, bound), "")
			}
		}
	}
	return nil
}
