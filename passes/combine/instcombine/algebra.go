// Algebra on whole expressions: negating them, taking their logarithm, and the distributive laws.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func algebraPeepholes() []peephole {
	return []peephole{
		{name: "absorb-negation", sentence: "The negated value can be computed directly, at no extra cost.",
			on: ops(ir.Sub), apply: (*combiner).absorbNegation},
		{name: "shift-by-logarithm", sentence: "The operand is a power of two whose exponent is at hand, so a shift does the work.",
			on: ops(ir.UDiv, ir.Mul), apply: (*combiner).shiftByLogarithm},
		{name: "negate-factor", sentence: "The other factor can be negated for free, which leaves a power of two.",
			on: ops(ir.Mul), stage: beforeRules, apply: (*combiner).negateFactor},
		{name: "count-by-logarithm", sentence: "The operand is a power of two whose exponent is at hand, and that gives the count.",
			calls: ids(intrinsic.Ctlz, intrinsic.Cttz), apply: (*combiner).countByLogarithm},
		{name: "divisor-lane-is-zero", sentence: "One lane of the divisor may be zero, which makes the whole division undefined.",
			on: ops(ir.UDiv, ir.SDiv, ir.URem, ir.SRem), stage: beforeRules, apply: (*combiner).divisorLaneIsZero},
		{name: "distribute", sentence: "Applied to each operand of the inner operation, the outer one simplifies.",
			on: ops(ir.And, ir.Or, ir.Mul), apply: (*combiner).distribute},
	}
}

// recipe builds a value. Planning with recipes leaves the IR alone until all of an expression is known to work out.
type recipe func() ir.Value

func ready(v ir.Value) recipe { return func() ir.Value { return v } }

const maxRecipeDepth = 6

func (c *combiner) absorbNegation(in *ir.Instr) ir.Value {
	alone := ir.IsZero(in.Operand(0))
	negated := negator{c, alone}.plan(in.Operand(1), flagIf(alone, in.Flags()&ir.NSW), 0)
	switch {
	case negated == nil || ir.IsConstant(in.Operand(1)):
		return nil
	case alone:
		return negated()
	}
	return ir.NewBinary(ir.Add, negated(), in.Operand(0))
}

// negator plans how to compute -v in no more instructions than v.
type negator struct {
	*combiner
	alone bool // the subtraction vanishes, which pays for one instruction more
}

// plan returns nil if it finds no way. With nsw, the result may be poison where v is the smallest number.
func (n negator) plan(v ir.Value, nsw ir.Flags, depth int) recipe {
	in := ir.AsInstr(v)
	switch {
	case isImmediate(v):
		return ready(n.b.Binary(ir.Sub, 0, ir.Zero(v.Type()), v, ""))
	case facts.Negated(v) != nil:
		return ready(facts.Negated(v))
	case in == nil || depth > maxRecipeDepth || !in.HasOneUse() && !n.alone:
		return nil
	}
	if direct := n.planDirectly(in, nsw); direct != nil || !in.HasOneUse() {
		return direct
	}
	return n.planThroughOperands(in, nsw, depth+1)
}

// binaryAt is the recipe for an operation that goes where an old instruction is.
func (c *combiner) binaryAt(old *ir.Instr, op ir.Opcode, flags ir.Flags, x, y recipe) recipe {
	if x == nil || y == nil {
		return nil
	}
	return func() ir.Value { return c.before(old).Binary(op, flags, x(), y(), "") }
}

// planDirectly handles the instructions whose negation is one other instruction on the same operands.
func (n negator) planDirectly(in *ir.Instr, nsw ir.Flags) recipe {
	switch op, t := in.Op(), in.Type(); op {
	case ir.Add:
		if ir.IsOne(in.Operand(1)) {
			return n.binaryAt(in, ir.Xor, 0, ready(in.Operand(0)), ready(ir.AllOnes(t)))
		}
	case ir.Xor:
		if x := facts.Not(in); x != nil {
			return n.binaryAt(in, ir.Add, 0, ready(x), ready(ir.ConstInt(t, 1)))
		}
	case ir.Sub:
		if in.HasOneUse() || isImmediate(in.Operand(0)) {
			return n.binaryAt(in, ir.Sub, nsw&in.Flags(), ready(in.Operand(1)), ready(in.Operand(0)))
		}
	case ir.LShr, ir.AShr:
		if x, k, ok := ir.WithConstant(in, op); ok && k.Limit(widthOf(x)) == widthOf(x)-1 {
			return n.binaryAt(in, otherOf(op, ir.LShr, ir.AShr), in.Flags(), ready(x), ready(in.Operand(1)))
		}
	case ir.ZExt, ir.SExt:
		if isBoolean(in.Operand(0)) {
			return func() ir.Value { return n.before(in).Cast(otherOf(op, ir.ZExt, ir.SExt), in.Operand(0), t, "") }
		}
	case ir.Select:
		if isImmediate(in.Operand(1)) && isImmediate(in.Operand(2)) {
			return n.selectAt(in, n.plan(in.Operand(1), 0, 0), n.plan(in.Operand(2), 0, 0))
		}
	case ir.Call:
		if id := in.Intrinsic(); (id == intrinsic.SCmp || id == intrinsic.UCmp) && in.HasOneUse() {
			x, y := in.Operand(0), in.Operand(1)
			return func() ir.Value { return n.before(in).Intrinsic(id, []*ir.Type{t, x.Type()}, []ir.Value{y, x}, "") }
		}
	}
	return nil
}

func otherOf(op, a, b ir.Opcode) ir.Opcode {
	if op == a {
		return b
	}
	return a
}

// selectAt is the recipe for a select like an old one, with other arms.
func (c *combiner) selectAt(old *ir.Instr, x, y recipe) recipe {
	if x == nil || y == nil {
		return nil
	}
	return func() ir.Value { return c.before(old).Value(selectLike(old, x(), y()), "") }
}

// castAt is the recipe for a cast like an old one, of another value and without its flags.
func (c *combiner) castAt(old *ir.Instr, x recipe) recipe {
	if x == nil {
		return nil
	}
	return func() ir.Value { return c.before(old).Cast(old.Op(), x(), old.Type(), "") }
}

func (n negator) planThroughOperands(in *ir.Instr, nsw ir.Flags, depth int) recipe {
	negated := func(i int) recipe { return n.plan(in.Operand(i), 0, depth) }
	kept := func(i int) recipe { return ready(in.Operand(i)) }
	switch t := in.Type(); in.Op() {
	case ir.Freeze:
		if x := n.plan(in.Operand(0), 0, depth); x != nil {
			return func() ir.Value { return n.before(in).Add(ir.NewUnary(ir.Freeze, x()), "") }
		}
	case ir.Phi:
		return n.planPhi(in, depth)
	case ir.ZExt:
		// The sign bit, brought down and negated, is the sign spread.
		if x, k, ok := ir.WithConstant(in.Operand(0), ir.LShr); ok && n.alone && k.Limit(widthOf(x)) == widthOf(x)-1 {
			spread := n.binaryAt(in, ir.AShr, 0, ready(x), ready(ir.ConstAP(x.Type(), k)))
			return func() ir.Value { return n.before(in).Cast(ir.SExt, spread(), t, "") }
		}
	case ir.Select:
		if x, y := in.Operand(1), in.Operand(2); isPlainNegation(x, y) || isPlainNegation(y, x) {
			return n.selectAt(in, ready(y), ready(x))
		}
		return n.selectAt(in, n.plan(in.Operand(1), nsw, depth), n.plan(in.Operand(2), nsw, depth))
	case ir.Trunc:
		return n.castAt(in, negated(0))
	case ir.SDiv:
		opposite := eachLane(ir.AsConst(in.Operand(1)), t, func(k apint.Int) (apint.Int, bool) { return k.Neg(), k != k.Neg() && !k.IsOne() })
		if opposite != nil {
			return n.binaryAt(in, ir.SDiv, in.Flags(), kept(0), ready(opposite))
		}
	case ir.Shl:
		if x := n.plan(in.Operand(0), nsw&in.Flags(), depth); x != nil {
			return n.binaryAt(in, ir.Shl, nsw&in.Flags(), x, kept(1))
		}
		if n.alone && isImmediate(in.Operand(1)) {
			return n.binaryAt(in, ir.Mul, nsw&in.Flags(), kept(0), n.binaryAt(in, ir.Shl, 0, ready(ir.AllOnes(t)), kept(1)))
		}
	case ir.Mul:
		if y := negated(1); y != nil {
			return n.binaryAt(in, ir.Mul, 0, y, kept(0))
		}
		return n.binaryAt(in, ir.Mul, 0, negated(0), kept(1))
	case ir.Xor:
		if n.alone && isImmediate(in.Operand(1)) {
			flipped := n.binaryAt(in, ir.Xor, 0, kept(0), ready(n.b.Not(in.Operand(1), "")))
			return n.binaryAt(in, ir.Add, 0, flipped, ready(ir.ConstInt(t, 1)))
		}
	case ir.Add, ir.Or:
		switch x, y := negated(0), negated(1); {
		case in.Op() == ir.Or && !in.Has(ir.Disjoint):
		case ir.IsOne(in.Operand(1)):
			return n.binaryAt(in, ir.Xor, 0, kept(0), ready(ir.AllOnes(t)))
		case x != nil && y != nil:
			return n.binaryAt(in, ir.Add, 0, x, y)
		case n.alone && x != nil:
			return n.binaryAt(in, ir.Sub, 0, x, kept(1))
		case n.alone:
			return n.binaryAt(in, ir.Sub, 0, y, kept(0))
		}
	}
	return nil
}

// isPlainNegation reports whether x is -y, and no more poisonous.
func isPlainNegation(x, y ir.Value) bool {
	in := ir.AsOp(x, ir.Sub)
	return in != nil && in.Flags() == 0 && ir.IsZero(in.Operand(0)) && in.Operand(1) == y
}

func (n negator) planPhi(phi *ir.Instr, depth int) recipe {
	var plans []recipe
	for v, from := range phi.Incoming() {
		if n.isBackEdge(from, phi.Block()) {
			return nil
		}
		plans = append(plans, n.plan(v, 0, depth))
		if plans[len(plans)-1] == nil || slices.Index(phi.IncomingBlocks(), from) < len(plans)-1 {
			return nil
		}
	}
	if plans == nil {
		return nil
	}
	return func() ir.Value {
		values := make([]ir.Value, len(plans))
		for i, plan := range plans {
			values[i] = plan()
		}
		return n.newPhi(phi, values)
	}
}

// negateFactor turns x * -2**n into -x << n, if x can be negated for free.
func (c *combiner) negateFactor(in *ir.Instr) ir.Value {
	log := eachLane(ir.AsConst(in.Operand(1)), in.Type(), func(k apint.Int) (apint.Int, bool) {
		return apint.New(k.Width(), uint64(k.TrailingZeros())), k.IsNegatedPowerOf2()
	})
	if log == nil || !in.Operand(0).HasOneUse() {
		return nil
	}
	if negated := (negator{c, true}).plan(in.Operand(0), 0, 0); negated != nil {
		if lanes := ir.AsConst(log); lanes.Kind() == ir.AggregateConst {
			log = withLanesDefined(lanes, ir.Zero(in.Type().Elem()))
		}
		return ir.NewBinary(ir.Shl, negated(), log)
	}
	return nil
}

func (c *combiner) countByLogarithm(count *ir.Instr) ir.Value {
	log := c.planLogarithm(count.Operand(0), ir.IsOne(count.Operand(1)), 0)
	switch {
	case log == nil:
		return nil
	case count.Intrinsic() == intrinsic.Cttz:
		return log()
	}
	return ir.NewBinary(ir.Sub, ir.ConstInt(count.Type(), int64(widthOf(count)-1)), log()).AddFlags(ir.NUW | ir.NSW)
}

func (c *combiner) shiftByLogarithm(in *ir.Instr) ir.Value {
	if in.Op() == ir.UDiv {
		if log := c.planLogarithm(in.Operand(1), true, 0); log != nil {
			return ir.NewBinary(ir.LShr, in.Operand(0), log()).AddFlags(in.Flags())
		}
		if divisor := in.Operand(1); c.q.IsPowerOfTwo(divisor, true) {
			log := c.callOn(intrinsic.Cttz, divisor, in.Type().Context().Bool(true))
			return ir.NewBinary(ir.LShr, in.Operand(0), log).AddFlags(in.Flags())
		}
		return nil
	}
	for i := range 2 {
		if log := c.planLogarithm(in.Operand(i), false, 0); log != nil {
			return ir.NewBinary(ir.Shl, in.Operand(1-i), log()).AddFlags(in.Flags() & ir.NUW)
		}
	}
	return nil
}

// planLogarithm plans how to compute n such that v is 1<<n, or returns nil. A shift may lose its
// bit, which is harmless only where v is known to be nonZero.
func (c *combiner) planLogarithm(v ir.Value, nonZero bool, depth int) recipe {
	exponent := func(k apint.Int) (apint.Int, bool) {
		return apint.New(k.Width(), uint64(k.TrailingZeros())), k.IsPowerOf2()
	}
	if k := eachLane(ir.AsConst(v), v.Type(), exponent); k != nil {
		return ready(k)
	}
	in := ir.AsInstr(v)
	if in == nil || depth > maxRecipeDepth {
		return nil
	}
	log := func(i int) recipe { return c.planLogarithm(in.Operand(i), nonZero, depth+1) }
	switch op := in.Op(); {
	case op == ir.And && nonZero:
		if x := log(0); x != nil {
			return x
		}
		return log(1)
	case (in.Intrinsic() == intrinsic.UMin || in.Intrinsic() == intrinsic.UMax) && in.HasOneUse():
		nonZero = false // the operand that loses may be zero
		if x, y := log(0), log(1); x != nil && y != nil {
			return func() ir.Value { return c.callOn(in.Intrinsic(), x(), y()) }
		}
	case op == ir.ZExt || (op == ir.Trunc && (nonZero || in.Has(ir.NUW))):
		if x := log(0); x != nil {
			return func() ir.Value { return c.b.Cast(op, x(), in.Type(), "") }
		}
	case op == ir.Shl && (nonZero || in.Has(ir.NUW) || in.Has(ir.NSW)):
		return c.binaryAt(c.visited, ir.Add, 0, log(0), ready(in.Operand(1)))
	case op == ir.LShr && (nonZero || in.Has(ir.Exact)):
		return c.binaryAt(c.visited, ir.Sub, 0, log(0), ready(in.Operand(1)))
	case op == ir.Select:
		if x, y := log(1), log(2); x != nil && y != nil {
			return func() ir.Value { return c.b.Select(in.Operand(0), x(), y(), "") }
		}
	}
	return nil
}

func (c *combiner) distribute(in *ir.Instr) ir.Value {
	for side := range 2 {
		inner, x := ir.AsInstr(in.Operand(side)), in.Operand(1-side)
		if inner == nil || !in.Op().DistributesOver(inner.Op()) {
			continue
		}
		// Two uses of an undef could differ.
		if _, plain := ir.AsIntOrSplat(x); ir.IsConstant(x) && !plain {
			continue
		}
		left := simplify.Binary(in.Op(), 0, inner.Operand(0), x, c.q)
		right := simplify.Binary(in.Op(), 0, inner.Operand(1), x, c.q)
		vanishes := ir.IsZero
		if inner.Op() == ir.And {
			vanishes = ir.IsAllOnes
		}
		switch {
		case left != nil && right != nil:
			return c.b.Binary(inner.Op(), 0, left, right, "")
		case left != nil && vanishes(left) && inner.Op() != ir.Sub:
			return ir.NewBinary(in.Op(), inner.Operand(1), x)
		case right != nil && vanishes(right):
			return ir.NewBinary(in.Op(), inner.Operand(0), x)
		}
	}
	return nil
}

func (c *combiner) divisorLaneIsZero(in *ir.Instr) ir.Value {
	mayBeZero := func(lane ir.Constant) bool { return ir.IsZero(lane) || ir.IsUndefOrPoison(lane) }
	if k := ir.AsConst(in.Operand(1)); k != nil && k.Kind() == ir.AggregateConst && slices.ContainsFunc(k.Operands(), mayBeZero) {
		return ir.Poison(in.Type())
	}
	return nil
}
