package simplifycfg

// A switch that only chooses constants for phis needs no branches. With one or two results it becomes selects.

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// A choice is what a switch gives the phis of one block.
type choice struct {
	caseTest
	join     *ir.Block
	results  [][]ir.Constant // for each arm, for each phi
	defaults []ir.Constant   // nil if the default does more than choose constants
}

func choiceOf(sw *ir.Instr) (c choice, ok bool) {
	for i := range sw.NumCases() {
		value, target := sw.Case(i)
		join, results := resultsOf(sw, value, target)
		if results == nil || i > 0 && join != c.join {
			return c, false
		}
		c.join, c.results = join, append(c.results, results)
	}
	if join, results := resultsOf(sw, nil, sw.Succ(0)); join == c.join {
		c.defaults = results
	}
	c.caseTest = caseTestOf(sw)
	return c, c.join != nil
}

// resultsOf follows one edge of a switch, through a block that folds away, to the constants that phis get.
func resultsOf(sw *ir.Instr, value *ir.Const, target *ir.Block) (join *ir.Block, results []ir.Constant) {
	known, from, join := edit.Clones{}, sw.Block(), target
	if value != nil {
		known[sw.Operand(0)] = value
	}
	if !target.HasPhis() {
		if !target.Last().IsUncondBr() {
			return nil, nil
		}
		for in := target.First(); !in.IsTerminator(); in = in.Next() {
			c := foldWith(in, known)
			if c == nil || isUsedBeyond(in) {
				return nil, nil
			}
			known[in] = c
		}
		from, join = target, target.Succ(0)
	}
	for phi := range join.Phis() {
		c, ok := known.Of(phi.IncomingFrom(from)).(ir.Constant)
		if !ok || !suitsTable(c) {
			return nil, nil
		}
		results = append(results, c)
	}
	return join, results
}

func foldWith(in *ir.Instr, known edit.Clones) ir.Constant {
	if in.MayHaveSideEffects() {
		return nil
	}
	var operands []ir.Constant
	for _, v := range in.Operands() {
		c, ok := known.Of(v).(ir.Constant)
		if !ok {
			return nil
		}
		operands = append(operands, c)
	}
	return fold.Instr(in, operands)
}

func isUsedBeyond(in *ir.Instr) bool {
	for u := range in.Uses() {
		if u.Block() != in.Block() {
			return true
		}
	}
	return false
}

// suitsTable reports whether the linker can write a constant into an array.
func suitsTable(v ir.Constant) bool {
	base, _ := facts.StripOffsets(v, true)
	if g, ok := base.(ir.Global); ok {
		return g.Props().ThreadLocal == ir.NotThreadLocal && g.Props().DLLStorage != ir.DLLImport
	}
	return !v.Type().IsScalable() && (ir.IsUndefOrPoison(base) || caseConstant(base) != nil && !isExpression(base) || base.Type().IsFloat() && !isExpression(base))
}

func (s *simplifier) switchToSelect(sw *ir.Instr) bool {
	c, ok := choiceOf(sw)
	if !ok || len(c.results[0]) != 1 || c.defaults == nil && !isDeadEnd(sw.Succ(0)) {
		return false
	}
	at, v, first := edit.Before(sw), sw.Operand(0), c.results[0][0]
	choose := func(i int, otherwise ir.Value) ir.Value {
		return at.Select(at.Compare(ir.EQ, v, c.arms[i].value, "switch.selectcmp"), c.results[i][0], otherwise, "switch.select")
	}
	var result ir.Value
	switch isUniform := !slices.ContainsFunc(c.results, func(r []ir.Constant) bool { return r[0] != first }); {
	case isUniform && c.defaults != nil:
		isListed := membership(sw, c.arms)
		if isListed == nil {
			return false
		}
		result = at.Select(isListed, first, c.defaults[0], "")
	case isUniform || len(c.arms) != 2:
		return false
	case c.defaults != nil:
		result = choose(0, choose(1, c.defaults[0]))
	default:
		result = choose(0, c.results[1][0])
	}
	s.cx.Did(sw, "replaced the switch on %v with selects: it only chooses a constant for %v", v, c.join.First())
	b := sw.Block()
	c.join.First().AddIncoming(result, b)
	dropEdgesOf(sw, ir.NewBr(c.join))
	return true
}

// dropEdgesOf swaps a terminator for one whose edges already have phi entries, after those of the old one.
func dropEdgesOf(sw, fresh *ir.Instr) {
	for succ := range sw.Succs() {
		edit.DropPhiEntries(succ, sw.Block(), true)
	}
	replaceTerminator(sw, fresh)
}

// membership computes whether a switch's value is one of its cases, or is nil if that takes more than two tests.
func membership(sw *ir.Instr, arms []arm) ir.Value {
	at, v, t := edit.Before(sw), sw.Operand(0), sw.Operand(0).Type()
	if len(arms) > 16 || bits.OnesCount(uint(len(arms))) != 1 {
		return nil
	}
	low, _ := (&caseTest{arms: arms}).bounds()
	shared, varying, freeBits := apint.AllOnes(t.Bits()), apint.Zero(t.Bits()), bits.TrailingZeros(uint(len(arms)))
	for _, a := range arms {
		shared, varying = shared.And(a.value.Int()), varying.Or(a.value.Int().Sub(low))
	}
	switch possible := (facts.Query{}).Known(v).MaxActiveBits(); {
	case !shared.IsZero() && possible-shared.PopCount() == freeBits && !slices.ContainsFunc(arms, func(a arm) bool { return a.value.Int().ActiveBits() > possible }):
		mask := ir.ConstAP(t, shared) // the cases are all the values that have these bits
		return at.Compare(ir.EQ, at.Binary(ir.And, 0, v, mask, ""), mask, "")
	case varying.PopCount() == freeBits:
		if !low.IsZero() {
			v = at.Binary(ir.Sub, 0, v, ir.ConstAP(t, low), "")
		}
		return at.Compare(ir.EQ, at.Binary(ir.And, 0, v, ir.ConstAP(t, varying.Not()), "switch.and"), ir.Zero(t), "switch.selectcmp")
	case len(arms) == 2:
		return at.Binary(ir.Or, 0, at.Compare(ir.EQ, v, arms[0].value, "switch.selectcmp.case1"),
			at.Compare(ir.EQ, v, arms[1].value, "switch.selectcmp.case2"), "switch.selectcmp")
	}
	return nil
}
