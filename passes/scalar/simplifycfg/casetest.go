package simplifycfg

// A switch and a branch on "x == constant" are both case tests. Two tests of one value become one.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// maxCopiedEdges bounds the edges of a switch times the predecessors that it may be copied into.
const maxCopiedEdges = 128

type arm struct {
	value  *ir.Const // nil for the default
	target *ir.Block
	weight uint64
}

// A caseTest sends control to an arm for each of some constants, and to the fallback for all other values.
type caseTest struct {
	arms       []arm
	fallback   arm
	hasProfile bool
}

// caseConstant gives the number that an integer, a null or an inttoptr stands for in a switch, or nil.
func caseConstant(v ir.Value) *ir.Const {
	c, t := ir.AsConst(v), v.Type()
	switch {
	case c == nil:
	case c.Kind() == ir.IntConst:
		return c
	case !t.IsPointer() || t.Context().Layout().IsNonIntegral(t.AddrSpace()):
	case ir.IsZero(c):
		return ir.Zero(t.IntPtrType())
	case c.Kind() == ir.ExprConst && c.Op() == ir.IntToPtr && c.Operand(0).Type() == t.IntPtrType():
		return caseConstant(c.Operand(0))
	}
	return nil
}

// equalityOf reads a condition as "v == c", or as "v != c".
func equalityOf(condition ir.Value) (v ir.Value, c *ir.Const, isEqual bool) {
	switch in := ir.AsInstr(condition); {
	case in == nil:
	case in.Op() == ir.Trunc && in.Has(ir.NUW):
		return in.Operand(0), ir.Zero(in.Operand(0).Type()), false
	case in.Op() == ir.ICmp && in.Predicate().IsEquality() && caseConstant(in.Operand(1)) != nil:
		return in.Operand(0), caseConstant(in.Operand(1)), in.Predicate() == ir.EQ
	}
	return nil, nil, false
}

// testedValue is the value that a terminator is a case test of, or nil.
func testedValue(terminator *ir.Instr) (v ir.Value) {
	switch {
	case terminator.Op() == ir.Switch && terminator.Block().NumPreds() < maxCopiedEdges/terminator.NumSuccs():
		v = terminator.Operand(0)
	case terminator.IsCondBr() && terminator.Operand(0).HasOneUse():
		v, _, _ = equalityOf(terminator.Operand(0))
	}
	if cast := ir.AsOp(v, ir.PtrToInt); cast != nil && cast.Type() == cast.Operand(0).Type().IntPtrType() && caseConstant(ir.Zero(cast.Operand(0).Type())) != nil {
		return cast.Operand(0)
	}
	return v
}

func caseTestOf(terminator *ir.Instr) (t caseTest) {
	weights := terminator.BranchWeights()
	t.hasProfile = len(weights) == terminator.NumSuccs()
	along := func(edge int, value *ir.Const) arm {
		if t.hasProfile {
			return arm{value, terminator.Succ(edge), weights[edge]}
		}
		return arm{value, terminator.Succ(edge), 1}
	}
	if terminator.IsCondBr() {
		_, c, isEqual := equalityOf(terminator.Operand(0))
		t.arms, t.fallback = []arm{along(edgeWhen(isEqual), c)}, along(edgeWhen(!isEqual), nil)
		return t
	}
	t.fallback = along(0, nil)
	for i := range terminator.NumCases() {
		value, _ := terminator.Case(i)
		t.arms = append(t.arms, along(i+1, value))
	}
	return t
}

// takeArms removes the arms that lead to a block, and returns them. As in a switch, the last arm fills each gap.
func (t *caseTest) takeArms(target *ir.Block) (taken []arm) {
	for i := 0; i < len(t.arms); {
		if last := len(t.arms) - 1; t.arms[i].target == target {
			taken = append(taken, t.arms[i])
			t.arms[i], t.arms = t.arms[last], t.arms[:last]
		} else {
			i++
		}
	}
	return taken
}

func (t *caseTest) find(value *ir.Const) int {
	return slices.IndexFunc(t.arms, func(a arm) bool { return a.value == value })
}

// newSwitch returns the test of v as a switch that is to replace old.
func (t *caseTest) newSwitch(v ir.Value, old *ir.Instr) *ir.Instr {
	sw := ir.NewSwitch(asInteger(v, old), t.fallback.target)
	weights := []uint64{t.fallback.weight}
	for _, a := range t.arms {
		sw.AddCase(a.value, a.target)
		weights = append(weights, a.weight)
	}
	if t.hasProfile {
		sw.SetBranchWeights(weights)
	}
	return sw
}

func asInteger(v ir.Value, at *ir.Instr) ir.Value {
	if !v.Type().IsPointer() {
		return v
	}
	return edit.Before(at).Cast(ir.PtrToInt, v, v.Type().IntPtrType(), "magicptr")
}

func (s *simplifier) mergeCaseTests(terminator *ir.Instr) bool {
	b, v := terminator.Block(), testedValue(terminator)
	if v == nil {
		return false
	}
	if pred := b.SinglePred(); pred != nil && pred != b && testedValue(pred.Last()) == v && s.narrowByPred(terminator, v, pred) {
		return true
	}
	if first := b.First(); first != terminator && (terminator.Op() == ir.Switch || first != terminator.Operand(0) || first.Next() != terminator) {
		return false
	}
	if slices.Contains(slices.Collect(b.Succs()), b) {
		return false
	}
	changed := false
	for _, pred := range slices.Backward(distinctPreds(b)) {
		if testedValue(pred.Last()) == v && separateClashes(b, pred) {
			s.cx.Did(terminator, "joined the tests of %v in %v and %v into one switch", v, pred, b)
			merged := mergeTests(caseTestOf(pred.Last()), caseTestOf(terminator), b)
			replaceWithMerged(pred.Last(), merged.newSwitch(v, pred.Last()), b)
			changed = true
		}
	}
	return changed
}

// narrowByPred drops the arms that the test in a block's only predecessor has ruled out.
func (s *simplifier) narrowByPred(terminator *ir.Instr, v ir.Value, pred *ir.Block) bool {
	b, earlier, later := terminator.Block(), caseTestOf(pred.Last()), caseTestOf(terminator)
	isRuledOut := func(value *ir.Const, _ *ir.Block) bool { return earlier.find(value) >= 0 }
	target := later.fallback.target
	switch {
	case earlier.fallback.target != b:
		if i := later.find(earlier.takeArms(b)[0].value); i >= 0 {
			target = later.arms[i].target
		}
	case terminator.Op() == ir.Switch:
		if !removeCases(terminator, isRuledOut) {
			return false
		}
		s.cx.Did(terminator, "dropped the cases of %v that %v has already sent elsewhere", v, pred)
		return true
	case !isRuledOut(later.arms[0].value, nil):
		return false
	}
	s.cx.Did(terminator, "%v always goes on to %v: %v has already tested %v", b, target, pred, v)
	retarget(terminator, ir.NewBr(target))
	return true
}

// separateClashes lets pred take over b's edges: where the two give one phi different values, b's edges get a block of their own.
func separateClashes(b, pred *ir.Block) bool {
	for _, succ := range edit.Distinct(slices.Collect(pred.Succs())) {
		if succ.HasPhis() && succ.First().IncomingFrom(b) != nil && !phisAgree(succ, b, pred) &&
			(edit.CFG{}).SplitPreds(succ, []*ir.Block{b}, ".fold.split") == nil {
			return false
		}
	}
	return true
}

// mergeTests gives the test that does what first does, and then what second does where first leads to b.
func mergeTests(first, second caseTest, b *ir.Block) caseTest {
	first.hasProfile = first.hasProfile || second.hasProfile
	through := first.takeArms(b)
	if first.fallback.target != b {
		// Only some values reach b, and the second test says where each goes.
		places := len(second.arms) + 1
		rank := func(a arm) int { return (second.find(a.value) + places) % places } // those without an arm come last
		slices.SortFunc(through, func(x, y arm) int {
			if rank(x) != rank(y) {
				return rank(x) - rank(y)
			}
			return x.value.Int().UCmp(y.value.Int())
		})
		for _, a := range through {
			if a.target = second.fallback.target; second.find(a.value) >= 0 {
				a.target = second.arms[second.find(a.value)].target
			}
			first.arms = append(first.arms, a)
		}
		return first
	}
	reaching, total, own := first.fallback.weight, second.fallback.weight, len(first.arms)
	for _, a := range through {
		reaching += a.weight
	}
	for _, a := range second.arms {
		if first.find(a.value) < 0 && a.target != second.fallback.target {
			first.arms = append(first.arms, arm{a.value, a.target, reaching * a.weight})
			total += a.weight
		}
	}
	for i := range own {
		first.arms[i].weight *= total
	}
	first.fallback = arm{nil, second.fallback.target, reaching * second.fallback.weight}
	return first
}

// replaceWithMerged swaps a terminator for one that also has edges of the block b, which it skips.
func replaceWithMerged(old, fresh *ir.Instr, b *ir.Block) {
	pred, had := old.Block(), map[*ir.Block]int{}
	for succ := range old.Succs() {
		had[succ]++
	}
	for succ := range fresh.Succs() {
		if had[succ]--; had[succ] < 0 {
			edit.CopyPhiEntries(succ, pred, b)
		}
	}
	replaceTerminator(old, fresh)
}

// compareAfterSwitch settles a block's only instruction, "x == c", when a switch on x leads there.
func (s *simplifier) compareAfterSwitch(compare *ir.Instr) {
	b, pred := compare.Block(), compare.Block().SinglePred()
	v, c, isEqual := equalityOf(compare)
	if c == nil || pred == nil || b.Len() != 2 || !compare.HasOneUse() || pred.Last().Op() != ir.Switch || pred.Last().Operand(0) != v {
		return
	}
	sw, outcome := pred.Last(), s.f.Module().Bool
	if known := sw.FindCase(c); known >= 0 || sw.Succ(0) != b {
		s.cx.Did(compare, "the switch in %v has already settled %v", pred, compare)
		compare.ReplaceWith(outcome((known >= 0 && sw.Succ(known+1) == b) == isEqual))
		return
	}
	phi, succ := compare.FirstUse().Instr(), b.Succ(0)
	if phi.Op() != ir.Phi || phi.Block() != succ || countPhis(succ) > 1 || compare.FirstUse().Block() != b {
		return
	}
	s.cx.Did(compare, "made %v one more case of the switch in %v", compare, pred)
	compare.ReplaceWith(outcome(!isEqual))
	edge, weights := s.f.NewBlock("switch.edge", b), sw.BranchWeights()
	edit.AtEnd(edge).Add(ir.NewBr(succ), "").SetLoc(sw.Loc())
	sw.AddCase(c, edge)
	if len(weights) > 0 {
		weights[0] = (weights[0] + 1) / 2
		sw.SetBranchWeights(append(weights, weights[0]))
	}
	phi.AddIncoming(outcome(isEqual), edge)
}
