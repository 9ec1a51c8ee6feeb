package simplifycfg

// Rewrites that give a switch fewer or closer cases, or make it a branch.

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// minTableCases is the fewest cases for which a code generator makes a jump table.
const minTableCases = 4

// branchBetween returns a branch to two arms, with their weights if the test has a profile.
func (t *caseTest) branchBetween(condition ir.Value, x, y arm) *ir.Instr {
	br := ir.NewCondBr(condition, x.target, y.target)
	if t.hasProfile {
		br.SetBranchWeights([]uint64{x.weight, y.weight})
	}
	return br
}

func (t *caseTest) armFor(value *ir.Const) arm {
	if i := t.find(value); i >= 0 {
		return t.arms[i]
	}
	return t.fallback
}

// towards sums up the edges that lead to a block.
func (t *caseTest) towards(target *ir.Block) (all arm, values []apint.Int) {
	all.target = target
	for _, a := range append(t.arms, t.fallback) {
		if a.target == target {
			if all.weight += a.weight; a.value != nil {
				values = append(values, a.value.Int())
			}
		}
	}
	return all, values
}

func (s *simplifier) switchOnSelect(sw *ir.Instr) bool {
	choice := ir.AsOp(sw.Operand(0), ir.Select)
	if choice == nil {
		return false
	}
	x, y := caseConstant(choice.Operand(1)), caseConstant(choice.Operand(2))
	if x == nil || y == nil {
		return false
	}
	s.cx.Did(sw, "made the switch a branch: %v is either %v or %v", choice, x, y)
	test := caseTestOf(sw)
	retarget(sw, test.branchBetween(choice.Operand(0), test.armFor(x), test.armFor(y)))
	return true
}

// switchToRangeTest makes a branch of a switch with two targets, if the values for one of them are consecutive.
func (s *simplifier) switchToRangeTest(sw *ir.Instr) bool {
	test, hasDefault := caseTestOf(sw), !isDeadEnd(sw.Succ(0))
	targets := slices.Collect(sw.Succs())
	if !hasDefault {
		targets = targets[1:]
	}
	if targets = edit.Distinct(targets); len(targets) != 2 {
		return false
	}
	first, firstValues := test.towards(targets[0])
	second, secondValues := test.towards(targets[1])
	span, ok := spanOf(firstValues)
	if !ok || hasDefault || len(firstValues) > 1 && len(secondValues) == 1 {
		first, second = second, first
		if span, ok = spanOf(secondValues); !ok {
			return false
		}
	}
	if span.IsWrapped() {
		span, first, second = span.Inverse(), second, first
	}
	at, v, t := edit.Before(sw), sw.Operand(0), sw.Operand(0).Type()
	s.cx.Did(sw, "made the switch on %v a comparison: the values that lead to %v are one range", v, first.target)
	var condition ir.Value
	if only, ok := span.Single(); ok {
		condition = at.Compare(ir.EQ, v, ir.ConstAP(t, only), "")
	} else if span.IsFull() {
		condition = s.f.Module().Bool(true)
	} else {
		if !span.Lower().IsZero() {
			v = at.Binary(ir.Add, 0, v, ir.ConstAP(t, span.Lower().Neg()), v.Name()+".off")
		}
		condition = at.Compare(ir.ULT, v, ir.ConstAP(t, span.Upper().Sub(span.Lower())), "switch")
	}
	retarget(sw, test.branchBetween(condition, first, second))
	return true
}

// spanOf gives the range, which may wrap, that holds just these distinct values.
func spanOf(values []apint.Int) (span apint.Range, ok bool) {
	if len(values) == 0 {
		return span, false
	}
	slices.SortFunc(values, apint.Int.UCmp)
	span, gaps := apint.FullRange(values[0].Width()), 0
	for i, v := range values {
		if next := values[(i+1)%len(values)]; v.Inc() != next {
			span, gaps = apint.Between(next, v), gaps+1
		}
	}
	return span, gaps <= 1
}

// dropImpossibleCases uses the known bits of the value, which may rule out cases or the default.
func (s *simplifier) dropImpossibleCases(sw *ir.Instr) bool {
	q, v := facts.Query{}.At(sw), sw.Operand(0)
	known, width := q.Known(v), v.Type().Bits()
	significant, choices := width-q.SignBits(v)+1, possibleConstants(v)
	isImpossible := func(value *ir.Const, _ *ir.Block) bool {
		return !known.Allows(value.Int()) || value.Int().SignificantBits() > significant || choices != nil && !slices.Contains(choices, value)
	}
	if removeCases(sw, isImpossible) {
		s.cx.Did(sw, "dropped the cases that %v can never have", sw.Operand(0))
		return true
	}
	unknown := width - known.Mask().PopCount()
	if isDeadEnd(sw.Succ(0)) || sw.NumCases() == 0 {
		return false
	}
	switch {
	case len(choices) == sw.NumCases(), unknown < 31 && sw.NumCases() == 1<<unknown:
		edit.DropPhiEntries(sw.Succ(0), sw.Block(), false)
	case unknown > 1 && unknown < 31 && sw.NumCases() == 1<<unknown-1 && s.fitsRegister(uint64(width)):
		missing := apint.Zero(width) // all the possible values together cancel out
		for _, a := range caseTestOf(sw).arms {
			missing = missing.Xor(a.value.Int())
		}
		weights := sw.BranchWeights()
		if sw.AddCase(ir.ConstAP(v.Type(), missing), sw.Succ(0)); len(weights) > 0 {
			sw.SetBranchWeights(slices.Concat([]uint64{0}, weights[1:], weights[:1]))
		}
	default:
		return false
	}
	s.cx.Did(sw, "the switch on %v needs no default: every value that it can have is a case", sw.Operand(0))
	s.abandonDefault(sw)
	return true
}

// possibleConstants lists the few constants that phis and selects choose v from, or is nil.
func possibleConstants(v ir.Value) (choices []*ir.Const) {
	seen := []ir.Value{v}
	for i := 0; i < len(seen); i++ {
		var next []ir.Value
		switch in := ir.AsInstr(seen[i]); {
		case caseConstant(seen[i]) != nil && len(choices) < 4:
			choices = append(choices, caseConstant(seen[i]))
		case in != nil && in.Op() == ir.Select:
			next = in.OperandValues()[1:]
		case in != nil && in.Op() == ir.Phi && len(seen) < 32:
			next = in.OperandValues()
		default:
			return nil
		}
		for _, operand := range next {
			if len(seen) > 64 {
				return nil
			}
			if !slices.Contains(seen, operand) {
				seen = append(seen, operand)
			}
		}
	}
	return choices
}

// abandonDefault sends a switch's default to a new unreachable block. The phis are left to the caller.
func (s *simplifier) abandonDefault(sw *ir.Instr) {
	sw.SetSucc(0, s.newDeadEnd(sw.Block().Name()+".unreachabledefault", sw.Succ(0)))
}

func (s *simplifier) fitsRegister(width uint64) bool {
	return slices.ContainsFunc(s.f.Module().Layout().NativeInts(), func(native int) bool { return width <= uint64(native) })
}

// switchOnThreeWayCompare makes a comparison of a switch on llvm.scmp or llvm.ucmp that treats two outcomes alike.
func (s *simplifier) switchOnThreeWayCompare(sw *ir.Instr) bool {
	call := ir.AsInstr(sw.Operand(0))
	if call == nil || call.Intrinsic() != intrinsic.SCmp && call.Intrinsic() != intrinsic.UCmp || !call.HasOneUse() || sw.NumCases() < 2 {
		return false
	}
	test := caseTestOf(sw)
	if low, high := test.bounds(); low.Int64() < -1 || high.Int64() > 1 || sw.NumCases() == 3 && !isDeadEnd(sw.Succ(0)) {
		return false
	}
	outcome := func(i int) arm { return test.armFor(ir.ConstInt(call.Type(), int64(i%3-1))) }
	for i, p := range [3]ir.Predicate{ir.ULT, ir.EQ, ir.UGT} {
		if odd, usual := outcome(i), outcome(i+1); usual.target == outcome(i+2).target && usual.target != odd.target {
			if call.Intrinsic() == intrinsic.SCmp && p != ir.EQ {
				p = p.Signed()
			}
			s.cx.Did(sw, "made the switch on %v one comparison: two of its three outcomes lead to %v", call, usual.target)
			usual, _ = test.towards(usual.target)
			retarget(sw, test.branchBetween(edit.Before(sw).Compare(p, call.Operand(0), call.Operand(1), ""), odd, usual))
			return true
		}
	}
	return false
}

// switchOnMinimum switches on x in place of umin(x, c): the case for c becomes the default.
func (s *simplifier) switchOnMinimum(sw *ir.Instr) bool {
	call := ir.AsInstr(sw.Operand(0))
	if call == nil || call.Intrinsic() != intrinsic.UMin || caseConstant(call.Operand(1)) == nil {
		return false
	}
	limit := caseConstant(call.Operand(1))
	last, test := sw.FindCase(limit), caseTestOf(sw)
	if last >= 0 && !isDeadEnd(sw.Succ(0)) {
		return false
	}
	s.cx.Did(sw, "switched on %v itself: the default now takes all that %v would clamp", call.Operand(0), call)
	test.fallback = test.armFor(limit)
	test.arms = slices.DeleteFunc(test.arms, func(a arm) bool { return a.value.Int().UGE(limit.Int()) })
	retarget(sw, test.newSwitch(call.Operand(0), sw))
	return true
}

// isDense reports whether cases fill 40% of a range, which is enough for a table.
func isDense(cases int, size uint64) bool {
	return size > 0 && size < 1<<32 && uint64(cases)*100 >= size*40
}

func (s *simplifier) mayGetJumpTable(sw *ir.Instr) bool {
	width := sw.Operand(0).Type().Bits()
	return width <= 64 && s.fitsRegister(uint64(width)) && sw.NumCases() >= minTableCases
}

// packCases turns evenly spaced cases into consecutive ones. A rotation sends the values in between to the default.
func (s *simplifier) packCases(sw *ir.Instr) bool {
	if !s.mayGetJumpTable(sw) {
		return false
	}
	test, t := caseTestOf(sw), sw.Operand(0).Type()
	low, high := test.bounds()
	spread, shift := high.Sub(low).Uint64(), t.Bits()
	for _, a := range test.arms {
		shift = min(shift, a.value.Int().Sub(low).TrailingZeros())
	}
	if isDense(sw.NumCases(), spread+1) || !isDense(sw.NumCases(), spread>>shift+1) {
		return false
	}
	s.cx.Did(sw, "packed the cases of %v, which are %v apart, so that they suit a jump table", sw.Operand(0), uint64(1)<<shift)
	at := edit.Before(sw)
	v := at.Binary(ir.Sub, 0, sw.Operand(0), ir.ConstAP(t, low), "")
	sw.SetOperand(0, at.Intrinsic(intrinsic.FShl, []*ir.Type{t}, []ir.Value{v, v, ir.ConstInt(t, int64(t.Bits()-shift))}, ""))
	for i, a := range test.arms {
		sw.SetCaseValue(i, ir.ConstAP(t, a.value.Int().Sub(low).LShr(shift)))
	}
	return true
}

// bounds gives the least and the greatest case, as signed numbers.
func (t *caseTest) bounds() (low, high apint.Int) {
	low, high = t.arms[0].value.Int(), t.arms[0].value.Int()
	for _, a := range t.arms {
		low, high = low.SMin(a.value.Int()), high.SMax(a.value.Int())
	}
	return low, high
}

// switchOnExponent turns cases that are all powers of two into their exponents.
func (s *simplifier) switchOnExponent(sw *ir.Instr) bool {
	if !s.mayGetJumpTable(sw) {
		return false
	}
	test, v, t, all := caseTestOf(sw), sw.Operand(0), sw.Operand(0).Type(), uint64(0)
	for _, a := range test.arms {
		if all |= a.value.Int().Uint64(); !a.value.Int().IsPowerOf2() {
			return false
		}
	}
	if !isDense(sw.NumCases(), uint64(bits.Len64(all)-bits.TrailingZeros64(all))) {
		return false
	}
	s.cx.Did(sw, "switched on the exponent of %v: every case is a power of two", v)
	if upper := sw.Block(); !isDeadEnd(sw.Succ(0)) {
		lower := edit.CFG{}.SplitBefore(sw, upper.Name()+".split")
		at := edit.Before(upper.Last())
		isPower := at.Compare(ir.EQ, at.Intrinsic(intrinsic.Ctpop, []*ir.Type{t}, []ir.Value{v}, ""), ir.ConstInt(t, 1), "")
		upper.Last().ReplaceWithNew(ir.NewCondBr(isPower, lower, sw.Succ(0)))
		edit.CopyPhiEntries(sw.Succ(0), upper, lower)
	}
	sw.SetOperand(0, edit.Before(sw).Intrinsic(intrinsic.Cttz, []*ir.Type{t}, []ir.Value{v, s.f.Module().Bool(true)}, ""))
	for i, a := range test.arms {
		sw.SetCaseValue(i, ir.ConstInt(t, int64(a.value.Int().TrailingZeros())))
	}
	return true
}

// mergeEqualArms sends the edges to empty blocks that cannot be told apart to one of them.
func (s *simplifier) mergeEqualArms(sw *ir.Instr) (changed bool) {
	type key struct {
		succ *ir.Block
		hash ir.ID
	}
	firsts := map[key]*ir.Block{}
	for edge := range sw.NumSuccs() {
		b := sw.Succ(edge)
		if !b.First().IsUncondBr() || b.UniquePred() == nil {
			continue
		}
		k := key{succ: b.Succ(0)}
		for phi := range k.succ.Phis() {
			k.hash = k.hash*31 + phi.IncomingFrom(b).ID()
		}
		if twin := firsts[k]; twin == nil {
			firsts[k] = b
		} else if twin != b && phisAgree(k.succ, twin, b) {
			s.cx.Did(sw, "sent the case for %v to %v, which does the same", b, twin)
			sw.SetSucc(edge, twin)
			changed = true
		}
	}
	return changed
}

// forwardSwitchValue writes the value switched on for the constant that it is known to be, so that arms become alike.
func (s *simplifier) forwardSwitchValue(sw *ir.Instr) (changed bool) {
	v := sw.Operand(0)
	forward := func(phi *ir.Instr, from *ir.Block) {
		s.cx.Did(phi, "%v takes %v from %v, where that is %v", phi, v, from, phi.IncomingFrom(from))
		phi.SetIncomingFrom(from, v)
		changed = true
	}
	if ir.IsConstant(v) {
		return false
	}
	var phis []*ir.Instr
	through, edges := map[*ir.Instr][]*ir.Block{}, map[*ir.Block]int{}
	for succ := range sw.Succs() {
		edges[succ]++
	}
	for _, a := range caseTestOf(sw).arms {
		for phi := range a.target.Phis() {
			if edges[a.target] == 1 && phi.IncomingFrom(sw.Block()) == a.value {
				forward(phi, sw.Block())
			}
		}
		if !a.target.HasOneUse() || !edit.IsForwarder(a.target) {
			continue
		}
		for phi := range a.target.Succ(0).Phis() {
			if phi.IncomingFrom(a.target) == a.value {
				if through[phi] = append(through[phi], a.target); len(through[phi]) == 1 {
					phis = append(phis, phi)
				}
				break
			}
		}
	}
	for _, phi := range phis {
		if len(through[phi]) > 1 || slices.Contains(phi.OperandValues(), v) {
			for _, from := range through[phi] {
				forward(phi, from)
			}
		}
	}
	return changed
}
