// Runs both sides of a rewrite on numbers. Where a run is free to choose (undef, a frozen poison, the
// sign of a zero under nsz) it is repeated for every choice: each outcome of the result must be one
// that the pattern can have.

package rules

import (
	"math"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// inexactFlags let a result differ by more than the checker can judge exactly.
const inexactFlags = ir.Reassoc | ir.AllowReciprocal | ir.AllowContract | ir.ApproxFunc

// maxRuns bounds the runs of one side on one input.
const maxRuns = 300

type outcome struct {
	n             apint.Int
	poison, traps bool
}

type trial struct {
	env
	rewrite   *rewrite
	denormals fold.Denormals
	asksFacts bool
	usedTwice []*node // the inputs that the result reads more than once

	// The input that is undef, if any: each use sees its number or the alternative.
	undefined   *node
	alternative apint.Int

	// The result's constants, flags and predicates.
	made [maxNodes]struct {
		n     apint.Int
		flags ir.Flags
		pred  ir.Predicate
	}

	allowed  []outcome // of the pattern
	choices  []struct{ taken, of int }
	chosen   int
	memo     [2][maxNodes]outcome // by side
	memoized [2]uint32
	traps    bool
	unsure   bool // the pattern has outcomes that were not found
	extreme  bool // some float was far from ordinary
}

func (t *trial) prepare(r *rewrite) {
	t.rewrite, t.asksFacts = r, r.guard != nil && r.guard.has((*expr).isUncertain)
	uses := r.result.countUses(map[*node][maxNodes]int{})
	for _, n := range r.pattern {
		if uses[n.slot] > 1 {
			t.usedTwice = append(t.usedTwice, n)
		}
	}
}

// countUses counts, up to two, how often each input is read on the way to a node.
func (n *node) countUses(known map[*node][maxNodes]int) [maxNodes]int {
	uses, isKnown := known[n]
	switch {
	case isKnown:
	case n.kind == anyValue:
		uses[n.slot] = 1
	case n.kind == repeated:
		uses = n.same.countUses(known)
	default:
		for _, operand := range n.operands {
			for slot, count := range operand.countUses(known) {
				uses[slot] = min(uses[slot]+count, 2)
			}
		}
	}
	known[n] = uses
	return uses
}

// settle completes a choice of constants, predicates and flags, and reports whether the rewrite may apply to it.
func (t *trial) settle() bool {
	r := t.rewrite
	t.source, t.failed = fromNothing, false
	for _, n := range r.pattern {
		fits := true
		switch typ := t.types[n.typ]; {
		case n.kind == computed:
			t.numbers[n.slot], fits = literalIn(typ, n.value)
		case n.kind == symbol && n.value != nil:
			t.numbers[n.slot] = t.eval(n.value).SExt(typ.Bits())
		}
		if !fits || t.failed {
			return false
		}
	}
	if !t.deriveTypes(r) || !t.admits(r) {
		return false
	}
	for _, n := range r.fresh {
		if n.kind == computed {
			t.made[n.slot].n = t.eval(n.value)
		} else if n.pred != nil {
			t.made[n.slot].pred = t.predicateOf(n)
		}
	}
	t.source = fromNumbers
	return true
}

// compare runs both sides. If the result is wrong, it returns the outcome that shows so.
func (t *trial) compare() (applies bool, got outcome, wrong bool) {
	r := t.rewrite
	t.allowed, t.unsure, t.extreme = t.allowed[:0], false, false
	for more := true; more; more = t.chooseAnew() {
		was := t.run(r.pattern[0])
		t.failed = false
		if t.asksFacts && !was.traps && (!t.mayHold(r.guard) || t.failed) {
			t.choices = t.choices[:0]
			return false, got, false
		}
		t.allowed = append(t.allowed, was)
		if was.traps || len(t.allowed) > maxRuns {
			t.choices = t.choices[:0]
			return true, got, false
		}
	}
	for _, n := range r.fresh {
		if n.kind == operation {
			t.made[n.slot].flags = t.flagsOf(n)
		}
	}
	unsure := t.unsure
	for runs, more := 0, !unsure; more && runs < maxRuns && !wrong; runs, more = runs+1, t.chooseAnew() {
		got = t.run(r.result)
		wrong = !t.refines(got)
	}
	t.choices = t.choices[:0]
	return true, got, wrong
}

func (t *trial) refines(got outcome) bool {
	if got.traps {
		return false
	}
	typ := t.types[0]
	for _, was := range t.allowed {
		if was.poison || !got.poison && (got.n == was.n || typ.IsFloat() && t.closeEnough(typ.Format(), got.n, was.n)) {
			return true
		}
	}
	return t.extreme && t.isInexact()
}

func (t *trial) isInexact() bool {
	return slices.ContainsFunc(t.flags[:len(t.rewrite.pattern)], func(f ir.Flags) bool { return f&inexactFlags != 0 })
}

func (t *trial) closeEnough(f apfloat.Format, a, b apint.Int) bool {
	x, y := apfloat.FromBits(f, a).Float64(), apfloat.FromBits(f, b).Float64()
	return math.IsNaN(x) && math.IsNaN(y) || t.isInexact() && math.Abs(x-y) <= (1+math.Abs(y))/64
}

// choose returns a number below n. Over the runs that chooseAnew allows, every sequence of choices is made.
func (t *trial) choose(n int) int {
	if t.chosen == len(t.choices) {
		t.choices = append(t.choices, struct{ taken, of int }{0, n})
	}
	t.chosen++
	return t.choices[t.chosen-1].taken
}

func (t *trial) chooseAnew() bool {
	for last := len(t.choices) - 1; last >= 0; last-- {
		if t.choices[last].taken++; t.choices[last].taken < t.choices[last].of {
			return true
		}
		t.choices = t.choices[:last]
	}
	return false
}

func (t *trial) anyNumber(typ *ir.Type) outcome {
	t.unsure = t.unsure || typ.Bits() > 4
	return outcome{n: apint.NewSigned(typ.Bits(), int64(t.choose(1<<min(typ.Bits(), 4))-1))}
}

func (t *trial) run(root *node) outcome {
	t.chosen, t.memoized, t.traps = 0, [2]uint32{}, false
	result := t.valueOf(root, !root.inResult)
	result.traps = t.traps
	return result
}

// valueOf evaluates a node. While the pattern runs, it records what facts may be asked about.
func (t *trial) valueOf(n *node, record bool) outcome {
	switch n.kind {
	case repeated:
		return t.valueOf(n.same, record)
	case poison:
		return outcome{n: apint.Zero(t.types[n.typ].Bits()), poison: true}
	case undef:
		return t.anyNumber(t.types[n.typ])
	case operation:
		return t.valueOfOperation(n, record)
	}
	if n.inResult {
		return outcome{n: t.made[n.slot].n}
	}
	t.states[n.slot].undef = n == t.undefined
	if n == t.undefined && t.choose(2) == 1 {
		return outcome{n: t.alternative}
	}
	return outcome{n: t.numbers[n.slot], poison: n.kind == anyValue && t.states[n.slot].poison}
}

func (t *trial) valueOfOperation(n *node, record bool) outcome {
	side := boolToInt(n.inResult)
	if t.memoized[side]>>n.slot&1 != 0 {
		return t.memo[side][n.slot]
	}
	before := t.chosen
	var operands [maxOperands]outcome
	for i, operand := range n.operands {
		operands[i] = t.valueOf(operand, record)
	}
	// What depends on undef is chosen anew at each use, unless it is frozen.
	varies := t.undefined != nil && t.chosen > before && t.chosen < 12 && n.op.opcode != ir.Freeze
	result := t.execute(n, operands)
	if !varies {
		t.memo[side][n.slot] = result
		t.memoized[side] |= 1 << n.slot
	}
	if record {
		t.numbers[n.slot], t.states[n.slot] = result.n, state{result.poison, varies}
	}
	return result
}

func (t *trial) execute(n *node, x [maxOperands]outcome) outcome {
	flags, pred := t.flags[n.slot], t.preds[n.slot]
	if n.inResult {
		flags, pred = t.made[n.slot].flags, t.made[n.slot].pred
	}
	from, to := t.types[n.operands[0].typ], t.types[n.typ]
	poisoned := outcome{n: apint.Zero(to.Bits()), poison: true}
	switch op := n.op.opcode; {
	case op == ir.Freeze && x[0].poison:
		return t.anyNumber(to)
	case op == ir.Freeze:
		return x[0]
	case op == ir.Select && !x[0].poison:
		return t.underFastMath(x[2-x[0].n.Uint64()], to, flags)
	case op.IsIntDivRem():
		signed := op == ir.SDiv || op == ir.SRem
		t.traps = t.traps || x[1].poison || x[1].n.IsZero() || signed && x[0].poison && x[1].n.IsAllOnes()
	}
	for i, operand := range n.operands {
		typ := t.types[operand.typ]
		if x[i] = t.underFastMath(t.flushInput(n, x[i], typ), typ, flags); x[i].poison {
			return poisoned
		}
	}
	var result apint.Int
	var fate fold.Outcome
	if from.IsFloat() || to.IsFloat() {
		result, fate = t.floatOperation(n, flags, pred, x)
	} else {
		result, fate = intOperation(n, flags, pred, x, to.Bits())
	}
	if t.traps = t.traps || fate == fold.Undefined; fate != fold.Defined {
		return poisoned
	}
	return t.underFastMath(outcome{n: t.flushOutput(n, result, to)}, to, flags)
}

// underFastMath applies an operation's promises to one of its operands, or to its result.
func (t *trial) underFastMath(o outcome, typ *ir.Type, flags ir.Flags) outcome {
	if !typ.IsFloat() || o.poison {
		return o
	}
	x := apfloat.FromBits(typ.Format(), o.n)
	size := math.Abs(x.Float64())
	t.extreme = t.extreme || !(1e-3 < size && size < 1e3)
	if o.poison = fold.FastMathOutcome(flags, x) != fold.Defined; x.IsZero() && flags.Has(ir.NoSignedZeros) && t.choose(2) == 1 {
		o.n = x.Neg().Bits()
	}
	return o
}

func intOperation(n *node, flags ir.Flags, pred ir.Predicate, x [maxOperands]outcome, width int) (apint.Int, fold.Outcome) {
	switch op := n.op.castFor(x[0].n.Width(), width); {
	case op == ir.NoOp:
		return x[0].n, fold.Defined
	case op.IsBinary():
		return fold.IntBinary(op, flags, x[0].n, x[1].n)
	case op.IsCast():
		return fold.IntCast(op, flags&op.AllowedFlags(), x[0].n, width)
	case op == ir.ICmp:
		holds, fate := fold.IntCompare(pred, flags, x[0].n, x[1].n)
		return apint.FromBool(holds), fate
	}
	result, fate, _ := fold.IntIntrinsic(n.op.intrinsic, width, x[0].n, x[1].n, x[2].n)
	return result, fate
}

func (t *trial) floatOperation(n *node, flags ir.Flags, pred ir.Predicate, x [maxOperands]outcome) (apint.Int, fold.Outcome) {
	from, to := t.types[n.operands[0].typ], t.types[n.typ]
	float := func(i int) apfloat.Float { return apfloat.FromBits(from.Format(), x[i].n) }
	var result apfloat.Float
	var fate fold.Outcome
	switch op := n.op.opcode; op {
	case ir.BitCast:
		return x[0].n, fold.Defined
	case ir.FPToUI, ir.FPToSI:
		return fold.FloatToInt(op, float(0), to.Bits())
	case ir.FCmp:
		holds, fate := fold.FloatCompare(pred, flags, float(0), float(1))
		return apint.FromBool(holds), fate
	case ir.Call:
		return t.floatIntrinsic(n, x), fold.Defined
	case ir.UIToFP, ir.SIToFP:
		result, fate = fold.IntToFloat(op, flags, x[0].n, to.Format())
	case ir.FPTrunc, ir.FPExt:
		result, fate = fold.FloatCast(flags, float(0), to.Format())
	case ir.FNeg:
		result = float(0).Neg()
	default:
		result, fate = fold.FloatBinary(op, flags, float(0), float(1))
	}
	return result.Bits(), fate
}

// floatIntrinsic asks the folder, and else Go's library, which also answers where C's would set errno.
func (t *trial) floatIntrinsic(n *node, x [maxOperands]outcome) apint.Int {
	to := t.types[n.typ]
	args := make([]ir.Constant, len(n.operands))
	for i, operand := range n.operands {
		args[i] = constantOf(t.types[operand.typ], x[i].n)
	}
	if c := ir.AsConst(fold.Intrinsic(n.op.intrinsic, to, args...)); c != nil && c.Kind() <= ir.FloatConst {
		return c.Int()
	}
	arg := func(i int) float64 { return ir.AsConst(args[i]).Float().Float64() }
	result := math.NaN()
	if n.op.intrinsic == intrinsic.Pow {
		result = math.Pow(arg(0), arg(1))
	} else if f := libraryFunction(n.op.intrinsic); f != nil {
		result = f(arg(0))
	}
	return apfloat.FromFloat64(to.Format(), result).Bits()
}

func libraryFunction(id intrinsic.ID) func(float64) float64 {
	return map[intrinsic.ID]func(float64) float64{
		intrinsic.Sqrt: math.Sqrt, intrinsic.Sin: math.Sin, intrinsic.Cos: math.Cos,
		intrinsic.Exp: math.Exp, intrinsic.Exp2: math.Exp2, intrinsic.Exp10: func(x float64) float64 { return math.Pow(10, x) },
		intrinsic.Log: math.Log, intrinsic.Log2: math.Log2, intrinsic.Log10: math.Log10,
	}[id]
}
