// Integer and pointer comparisons that need known bits, ranges or the branches above them.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func comparePeepholes() []peephole {
	icmp := func(when stage, name, sentence string, apply func(*combiner, *ir.Instr) ir.Value) peephole {
		return peephole{name: name, sentence: sentence, on: ops(ir.ICmp), stage: when, apply: apply}
	}
	return []peephole{
		icmp(beforeRules, "strict-comparison", "A comparison with a constant is written with < or >, not <= or >=.", (*combiner).makeStrict),
		icmp(beforeRules, "invert-condition", "The opposite comparison is the standard one, and every user can swap its two cases.", (*combiner).invertPredicate),
		icmp(beforeRules, "compare-phi-of-constants", "The comparison has a known result on each edge.", (*combiner).comparePhiOfConstants),
		icmp(beforeRules, "compare-after-branch", "An earlier branch has left only one value that decides this comparison.", (*combiner).compareAfterBranch),
		icmp(beforeRules, "compare-known-bits", "The bits that are known of the operands allow a simpler comparison.", (*combiner).compareKnownBits),
		icmp(afterRules, "shared-difference-is-zero", "Two values are equal exactly when their difference is zero.", (*combiner).sharedDifferenceIsZero),
		icmp(afterRules, "compare-quotient", "The values that give such a quotient form a range, which can be tested without dividing.", (*combiner).compareQuotient),
		icmp(afterRules, "compare-into-choice", "Comparing each of the values that are chosen from simplifies.", (*combiner).compareIntoChoice),
		icmp(afterRules, "compare-offsets", "Both addresses start from the same one, so their offsets decide.", (*combiner).compareOffsets),
		icmp(afterRules, "compare-through-cast", "Converting between a pointer and an integer of its size changes no comparison.", (*combiner).compareThroughCast),
		icmp(afterRules, "compare-inverted", "Flipping all bits of both sides reverses their order, and here it removes a not.", (*combiner).compareInverted),
	}
}

func (c *combiner) makeStrict(test *ir.Instr) ir.Value {
	p, bound := test.Predicate(), test.Operand(1)
	if p.IsEquality() || p.IsStrict() || !isImmediate(bound) || !isInteger(bound) || isBoolean(bound) {
		return nil
	}
	step := int64(1)
	if p.IsGreater() {
		step = -1
	}
	if lanes := ir.AsConst(bound); lanes.Kind() == ir.AggregateConst {
		if i := slices.IndexFunc(lanes.Operands(), fold.IsWellDefined); i >= 0 {
			bound = withLanesDefined(lanes, lanes.Operands()[i])
		}
	}
	moved := fold.Binary(ir.Add, ir.AsConst(bound), ir.ConstInt(bound.Type(), step))
	if moved == nil || !ir.IsAllOnes(fold.Compare(p.Strict(), ir.AsConst(bound), moved)) {
		return nil // it has wrapped
	}
	return ir.NewCompare(p.Strict(), test.Operand(0), moved)
}

// testsSign reports whether a comparison with a constant asks only for the sign bit.
func testsSign(p ir.Predicate, k apint.Int) bool {
	return p == ir.SLT && k.IsZero() || p == ir.SGT && k.IsAllOnes() || p == ir.UGT && k.IsSignedMax() || p == ir.ULT && k.IsSignedMin()
}

// servesIdiom reports whether a comparison is only there for a minimum or a maximum.
func servesIdiom(test *ir.Instr) bool {
	if !test.HasOneUse() || test.FirstUse().Instr().Op() != ir.Select {
		return false
	}
	id := facts.MatchSelect(test.FirstUse().Instr()).ID
	return id != intrinsic.None && id != intrinsic.Abs
}

const maxUsesSearched = 64

func (c *combiner) compareAfterBranch(test *ir.Instr) ir.Value {
	x, p := test.Operand(0), test.Predicate()
	k, ok := ir.AsInt(test.Operand(1))
	if !ok || ir.IsConstant(x) {
		return nil
	}
	wanted := apint.ExactRegion(fold.Pred(p), k)
	feedsBranch := test.HasUses() && test.FirstUse().Instr().Op() == ir.Br
	searched := 0
	for u := x.FirstUse(); u != nil && searched < maxUsesSearched; u, searched = u.Next(), searched+1 {
		possible, ok := c.rangeAfter(u.Instr(), test)
		if !ok {
			continue
		}
		passing, failing := possible.Intersect(wanted), possible.Intersect(wanted.Inverse())
		switch {
		case passing.IsEmpty() || failing.IsEmpty():
			return ir.ConstBool(test.Type(), !passing.IsEmpty())
		case p.IsEquality() || testsSign(p, k) && feedsBranch || servesIdiom(test):
			continue
		}
		if only, ok := passing.Single(); ok {
			return ir.NewCompare(ir.EQ, x, ir.ConstAP(x.Type(), only))
		}
		if only, ok := failing.Single(); ok {
			return ir.NewCompare(ir.NE, x, ir.ConstAP(x.Type(), only))
		}
	}
	return nil
}

// rangeAfter is what a comparison with a constant says of its operand at a later place, if a branch on it leads there.
func (c *combiner) rangeAfter(test, place *ir.Instr) (r apint.Range, ok bool) {
	_, k, ok := ir.WithConstant(test, ir.ICmp)
	if !ok {
		return r, false
	}
	isTrue, decided := c.q.At(place).OutcomeOf(test)
	if !decided {
		return r, false
	}
	known, _ := facts.AsICmp(test, isTrue)
	return apint.ExactRegion(fold.Pred(known.Pred), k), true
}

// comparedBits are the bits of the left operand that can affect a comparison.
func comparedBits(test *ir.Instr) apint.Int {
	width, p := widthOf(test.Operand(0)), test.Predicate()
	switch k, ok := ir.AsIntOrSplat(test.Operand(1)); {
	case ok && testsSign(p, k):
		return apint.SignedMin(width)
	case ok && p == ir.UGT:
		return apint.HighBits(width, width-k.TrailingOnes())
	case ok && p == ir.ULT:
		return apint.HighBits(width, width-k.TrailingZeros())
	}
	return apint.AllOnes(width)
}

func (c *combiner) compareKnownBits(test *ir.Instr) ir.Value {
	x, y, p := test.Operand(0), test.Operand(1), test.Predicate()
	if !isInteger(x) || isBoolean(x) {
		return nil
	}
	// A signed comparison that a branch made unsigned would be hard for the loop passes to read.
	c.q.Branches = false
	defer func() { c.q.Branches = true }()
	var known [2]apint.Known
	for i, mask := range [...]apint.Int{comparedBits(test), apint.AllOnes(widthOf(x))} {
		var changed bool
		if known[i], changed = c.demandOperand(test, i, mask); changed {
			return test
		}
		if k, ok := known[i].Constant(); ok && !ir.IsConstant(test.Operand(i)) {
			return c.setOperand(test, i, ir.ConstAP(x.Type(), k))
		}
	}
	left, right := known[0], known[1]
	if left.HasConflict() || right.HasConflict() {
		return nil
	}
	if holds, decided := left.Compare(fold.Pred(p), right); decided {
		return ir.ConstBool(test.Type(), holds)
	}
	if k, ok := ir.AsIntOrSplat(y); ok && p.IsEquality() && k.IsPowerOf2() && left.Zero == k.Not() {
		return ir.NewCompare(p.Inverse(), x, ir.Zero(x.Type()))
	}
	if p.IsEquality() {
		return nil
	}
	if !servesIdiom(test) {
		if equality := orderAsEquality(test, left, right); equality != nil {
			return equality
		}
	}
	sameSign := left.IsNonNegative() && right.IsNonNegative() || left.IsNegative() && right.IsNegative()
	if sameSign && (p.IsSigned() || !test.Has(ir.SameSign)) {
		test.SetPredicate(p.Unsigned())
		return test.AddFlags(ir.SameSign)
	}
	return nil
}

// orderAsEquality finds that only one value passes an ordering, or only one fails it.
func orderAsEquality(test *ir.Instr, left, right apint.Known) *ir.Instr {
	x, y, p := test.Operand(0), test.Operand(1), test.Predicate()
	least, most, otherLeast, otherMost := left.UMin(), left.UMax(), right.UMin(), right.UMax()
	if p.IsSigned() {
		least, most, otherLeast, otherMost = left.SMin(), left.SMax(), right.SMin(), right.SMax()
	}
	neverAbove, neverBelow := most == otherLeast, least == otherMost
	k, isConstant := ir.AsIntOrSplat(y)
	switch {
	case p.IsStrict() && (p.IsLess() && neverAbove || p.IsGreater() && neverBelow):
		return ir.NewCompare(ir.NE, x, y)
	case !p.IsStrict() && (p.IsGreater() && neverAbove || p.IsLess() && neverBelow):
		return ir.NewCompare(ir.EQ, x, y)
	case !isConstant || !p.IsStrict():
		return nil
	case p.IsLess() && k == least.Inc():
		return ir.NewCompare(ir.EQ, x, ir.ConstAP(x.Type(), least))
	case p.IsGreater() && k == most.Dec():
		return ir.NewCompare(ir.EQ, x, ir.ConstAP(x.Type(), most))
	case p == ir.ULT && left.MinTrailingZeros() >= k.Dec().ActiveBits():
		return ir.NewCompare(ir.EQ, x, ir.Zero(x.Type()))
	case p == ir.UGT && left.MinTrailingZeros() >= k.ActiveBits():
		return ir.NewCompare(ir.NE, x, ir.Zero(x.Type()))
	}
	return nil
}

// sharedDifferenceIsZero leaves alone a difference that a phi uses: a loop that counts down tests it for free.
func (c *combiner) sharedDifferenceIsZero(test *ir.Instr) ir.Value {
	sub := ir.AsOp(test.Operand(0), ir.Sub)
	if sub == nil || !isZeroTest(test) {
		return nil
	}
	for user := range sub.Users() {
		if user.Op() == ir.Phi {
			return nil
		}
	}
	return ir.NewCompare(test.Predicate(), sub.Operand(0), sub.Operand(1))
}

// testRange builds the comparison that holds where x is in a range.
func (c *combiner) testRange(x ir.Value, r apint.Range) ir.Value {
	p, bound, offset := r.AsComparison()
	if !offset.IsZero() {
		x = c.b.Binary(ir.Add, 0, x, ir.ConstAP(x.Type(), offset), edit.Suffixed(x, ".off"))
	}
	return c.b.Compare(ir.EQ+ir.Predicate(p-apint.EQ), x, ir.ConstAP(x.Type(), bound), "")
}

func (c *combiner) compareQuotient(test *ir.Instr) ir.Value {
	div, p := ir.AsInstr(test.Operand(0)), test.Predicate()
	k, ok := ir.AsIntOrSplat(test.Operand(1))
	if !ok || div == nil || div.Op() != ir.UDiv && div.Op() != ir.SDiv {
		return nil
	}
	x, divisor, ok := ir.WithConstant(div, div.Op())
	signed := div.Op() == ir.SDiv
	if !ok || divisor.IsZero() || (signed && divisor.IsAllOnes()) || !p.IsEquality() && (p.IsSigned() != signed || !p.IsStrict()) {
		return nil
	}
	// The dividends that give k, in a type where nothing overflows.
	width := k.Width()
	wide := func(n apint.Int) apint.Int {
		if signed {
			return n.SExt(2*width + 2)
		}
		return n.ZExt(2*width + 2)
	}
	least, most := wide(apint.Zero(width)), wide(apint.AllOnes(width))
	if signed {
		least, most = wide(apint.SignedMin(width)), wide(apint.SignedMax(width))
	}
	quotient, step := wide(k), wide(divisor)
	if step.IsNegative() {
		quotient, step, p = quotient.Neg(), step.Neg(), p.Swapped()
	}
	first := quotient.Mul(step)
	last, slack := first, step.Dec()
	if !div.Has(ir.Exact) && !quotient.IsNegative() {
		last = last.Add(slack)
	}
	if !div.Has(ir.Exact) && signed && !quotient.IsPositive() {
		first = first.Sub(slack)
	}
	if p.IsLess() {
		first, last = least, first.Dec()
	} else if p.IsGreater() {
		first, last = last.Inc(), most
	}
	first, last = first.SMax(least), last.SMin(most)
	if first.SGT(last) || first == least && last == most {
		return ir.ConstBool(test.Type(), first.SGT(last) == (p == ir.NE))
	}
	dividends := apint.Between(first.Trunc(width), last.Trunc(width))
	if p == ir.NE {
		dividends = dividends.Inverse()
	}
	return c.testRange(x, dividends)
}

func (c *combiner) comparePhiOfConstants(test *ir.Instr) ir.Value {
	phi := ir.AsOp(test.Operand(0), ir.Phi)
	if phi == nil || phi.NumOperands() == 0 || !isImmediate(test.Operand(1)) {
		return nil
	}
	results := phi.OperandValues()
	for i, v := range results {
		if !isImmediate(v) {
			return nil
		}
		if results[i] = fold.Compare(test.Predicate(), ir.AsConst(v), ir.AsConst(test.Operand(1))); results[i] == nil {
			return nil
		}
	}
	return c.newPhi(phi, results)
}

func (c *combiner) compareIntoChoice(test *ir.Instr) ir.Value {
	for i := range 2 {
		if phi := ir.AsOp(test.Operand(i), ir.Phi); phi != nil {
			if v := c.intoPhi(test, phi); v != nil {
				return v
			}
		}
	}
	if v := c.compareArms(test.Predicate(), test.Operand(0), test.Operand(1)); v != nil {
		return v
	}
	return c.compareArms(test.Predicate().Swapped(), test.Operand(1), test.Operand(0))
}

func (c *combiner) compareArms(p ir.Predicate, x, y ir.Value) ir.Value {
	choice := ir.AsOp(x, ir.Select)
	if choice == nil || isSelectIdiom(choice) {
		return nil
	}
	var arms [2]ir.Value
	for i := range arms {
		if arms[i] = simplify.Compare(p, choice.Operand(i+1), y, c.q); arms[i] != nil || x.Type().IsVector() {
			continue
		}
		if holds, decided := facts.ImpliesCompare(choice.Operand(0), i == 0, p, choice.Operand(i+1), y); decided {
			arms[i] = x.Type().Context().Bool(holds)
		}
	}
	if arms[0] == nil && arms[1] == nil || (arms[0] == nil || arms[1] == nil) && !choice.HasOneUse() {
		return nil
	}
	for i := range arms {
		if arms[i] == nil {
			arms[i] = c.b.Compare(p, choice.Operand(i+1), y, "")
		}
	}
	return selectLike(choice, arms[0], arms[1])
}

func (c *combiner) compareOffsets(test *ir.Instr) ir.Value {
	x, y, p := test.Operand(0), test.Operand(1), test.Predicate()
	if !x.Type().IsPointer() || p.IsSigned() {
		return nil
	}
	if gep := asGEP(x); gep != nil && gep.Flags().Has(ir.InBounds) && p.IsEquality() && ir.IsZero(y) && !c.f.NullIsValid(x.Type().AddrSpace()) {
		return ir.NewCompare(p, gep.Operand(0), y)
	}
	toX, toY, ok := routesFromCommonBase(x, y)
	shared := toX.flags & toY.flags
	if !ok || shared == 0 && !p.IsEquality() {
		return nil
	}
	if !shared.Has(ir.NUW) {
		p = p.Signed()
	}
	t := x.Type().IndexType()
	compared := func(x, y ir.Value) ir.Value {
		return ir.NewCompare(p, x, y).AddFlags(flagIf(shared.Has(ir.NUW|ir.NUSW), ir.SameSign))
	}
	if len(toX.steps) == 1 && len(toY.steps) == 1 {
		a, b := toX.steps[0], toY.steps[0]
		sameScale := a.ElemType() == b.ElemType() && a.ElemType().AllocSize() > 0 && a.NumOperands() == 2 && b.NumOperands() == 2
		if shared != 0 && sameScale && a.Operand(1).Type() == t && b.Operand(1).Type() == t {
			return compared(a.Operand(1), b.Operand(1))
		}
	}
	return compared(c.offsetAlong(toX, t), c.offsetAlong(toY, t))
}

func (c *combiner) compareThroughCast(test *ir.Instr) ir.Value {
	cast := ir.AsInstr(test.Operand(0))
	if cast == nil || cast.Op() != ir.PtrToInt && cast.Op() != ir.IntToPtr {
		return nil
	}
	x := cast.Operand(0)
	pointer, integer, back := x.Type(), cast.Type(), ir.IntToPtr
	if cast.Op() == ir.IntToPtr {
		pointer, integer, back = integer, pointer, ir.PtrToInt
	}
	switch y, other := test.Operand(1), ir.AsOperator(test.Operand(1)); {
	case pointer.IntPtrType() != integer:
	case other != nil && other.Op() == cast.Op() && other.Operand(0).Type() == x.Type():
		return ir.NewCompare(test.Predicate(), x, other.Operand(0))
	case isImmediate(y):
		return ir.NewCompare(test.Predicate(), x, c.b.Cast(back, y, x.Type(), ""))
	}
	return nil
}

func (c *combiner) compareInverted(test *ir.Instr) ir.Value {
	x, y := test.Operand(0), test.Operand(1)
	if !isInteger(x) {
		return nil
	}
	xFree, xRemoves := facts.CanInvert(x, x.HasOneUse())
	yFree, yRemoves := facts.CanInvert(y, y.HasOneUse())
	if !xFree || !yFree || !xRemoves && !yRemoves {
		return nil
	}
	return ir.NewCompare(test.Predicate().Swapped(), c.inverted(x), c.inverted(y))
}
