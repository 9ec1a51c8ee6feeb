package simplifycfg

// A branch on "x == 1 || x == 5 || x == 9" becomes a switch.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// maxListedRange is the most values of one comparison that are written out as cases.
const maxListedRange = 8

// A chain is a condition that says whether a subject is among some values.
type chain struct {
	subject ir.Value
	values  []apint.Int
	tests   int
	other   ir.Value // one term that is about something else, or nil
}

// terms splits a tree of ors, or of ands, into its leaves from left to right.
func terms(condition ir.Value, isOr bool) (leaves []ir.Value) {
	split := facts.LogicalAnd
	if isOr {
		split = facts.LogicalOr
	}
	seen := map[ir.Value]bool{}
	for work := []ir.Value{condition}; len(work) > 0; {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; seen[v] {
			continue
		}
		seen[v] = true
		if x, y, ok := split(v); ok {
			work = append(work, y, x)
		} else {
			leaves = append(leaves, v)
		}
	}
	return leaves
}

// valuesWhen lists the few values of a subject for which a comparison has an outcome.
func valuesWhen(term ir.Value, outcome bool) (subject ir.Value, values []apint.Int) {
	if inner := facts.Not(term); inner != nil {
		term, outcome = inner, !outcome
	}
	if trunc := ir.AsOp(term, ir.Trunc); trunc != nil && trunc.Has(ir.NUW) {
		return trunc.Operand(0), []apint.Int{apint.FromBool(outcome).ZExt(trunc.Operand(0).Type().Bits())}
	}
	compare := ir.AsOp(term, ir.ICmp)
	if compare == nil || caseConstant(compare.Operand(1)) == nil {
		return nil, nil
	}
	subject, c, p := compare.Operand(0), caseConstant(compare.Operand(1)).Int(), compare.Predicate()
	if !outcome {
		p = p.Inverse()
	}
	if p == ir.EQ {
		// A test that ignores one bit stands for two values.
		if x, k, ok := ir.WithConstant(subject, ir.And); ok && k.Not().IsPowerOf2() && c.IsSubsetOf(k) {
			return x, []apint.Int{c, c.Or(k.Not())}
		}
		if x, k, ok := ir.WithConstant(subject, ir.Or); ok && k.IsPowerOf2() && k.IsSubsetOf(c) {
			return x, []apint.Int{c, c.AndNot(k)}
		}
		return subject, []apint.Int{c}
	}
	span := apint.ExactRegion(fold.Pred(p), c)
	if x, k, ok := ir.WithConstant(subject, ir.Add); ok {
		subject, span = x, span.Offset(k.Neg())
	}
	size := span.Upper().Sub(span.Lower()).Limit(maxListedRange + 1)
	if size == 0 || size > maxListedRange {
		return nil, nil
	}
	for v := span.Lower(); v != span.Upper(); v = v.Inc() {
		values = append(values, v)
	}
	return subject, values
}

// chainOf reads terms as tests of one subject, but for at most one. The subject is that of the first test after skip others.
func chainOf(leaves []ir.Value, outcome bool, skip int) (c chain, ok bool) {
	for _, term := range leaves {
		subject, values := valuesWhen(term, outcome)
		if subject != nil && c.subject == nil {
			if skip--; skip < 0 {
				c.subject = subject
			}
		}
		switch {
		case subject != nil && subject == c.subject:
			c.values = append(c.values, values...)
			c.tests++
		case c.other != nil:
			return c, false
		default:
			c.other = term
		}
	}
	slices.SortFunc(c.values, func(x, y apint.Int) int { return y.UCmp(x) })
	c.values = slices.Compact(c.values)
	return c, c.tests > 1 && (c.other == nil || len(c.values) > 1)
}

func (s *simplifier) chainToSwitch(br *ir.Instr) bool {
	_, _, isOr := facts.LogicalOr(br.Operand(0))
	if _, _, isAnd := facts.LogicalAnd(br.Operand(0)); !isOr && !isAnd {
		return false
	}
	leaves := terms(br.Operand(0), isOr)
	c, ok := chainOf(leaves, isOr, 0)
	if !ok {
		c, ok = chainOf(leaves, isOr, 1)
	}
	if !ok || c.other != nil && s.f.HasAttr(ir.AttrSanitizeMemory) {
		return false
	}
	s.cx.Did(br, "made one test of %v comparisons of %v with constants", c.tests, c.subject)
	edge := edgeWhen(isOr)
	listed, rest := br.Succ(edge), br.Succ(1-edge)
	if c.other != nil {
		s.testFirst(c.other, br, edge)
	}
	v, weights := asInteger(c.subject, br), odds(br, edge)
	if high, low := c.values[0], c.values[len(c.values)-1]; high.Sub(low).Limit(len(c.values)) == len(c.values)-1 {
		fresh := ir.NewCondBr(inRange(edit.Before(br), v, apint.Between(low, high)), listed, rest)
		if br.BranchWeights() != nil {
			fresh.SetBranchWeights(weights[:])
		}
		replaceTerminator(br, fresh)
		return true
	}
	test := caseTest{fallback: arm{nil, rest, weights[1]}, hasProfile: br.BranchWeights() != nil}
	for _, n := range c.values {
		test.arms = append(test.arms, arm{ir.ConstAP(v.Type(), n), listed, weights[0] / uint64(len(c.values))})
	}
	retarget(br, test.newSwitch(v, br))
	return true
}

// testFirst splits off a branch that takes one of br's edges on one term of its condition.
func (s *simplifier) testFirst(term ir.Value, br *ir.Instr, edge int) {
	upper := br.Block()
	lower := edit.CFG{}.SplitBefore(br, "switch.early.test")
	if !(facts.Query{}).At(upper.Last()).NotUndefOrPoison(term) {
		term = edit.Before(upper.Last()).Add(ir.NewUnary(ir.Freeze, term), "") // the chain may not have looked at it
	}
	targets := [2]*ir.Block{lower, lower}
	targets[edge] = br.Succ(edge)
	upper.Last().ReplaceWithNew(ir.NewCondBr(term, targets[0], targets[1]))
	edit.CopyPhiEntries(br.Succ(edge), upper, lower)
}

func inRange(at edit.Builder, v ir.Value, r apint.Range) ir.Value {
	p, bound, offset := r.AsComparison()
	if !offset.IsZero() {
		v = at.Binary(ir.Add, 0, v, ir.ConstAP(v.Type(), offset), "")
	}
	predicate := ir.EQ
	for fold.Pred(predicate) != p {
		predicate++
	}
	return at.Compare(predicate, v, ir.ConstAP(v.Type(), bound), "")
}
