package induction

// This file simplifies comparisons of a counter.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
)

// Decide is the result that a comparison always has in a block, or nil.
func (e *Editor) Decide(at *ir.Block, p ir.Predicate, a, b *scev.Expr) ir.Value {
	for _, result := range []bool{true, false} {
		if e.Scev.HoldsIn(at, p, a, b) {
			return a.Type().Context().Bool(result)
		}
		p = p.Inverse()
	}
	return nil
}

// neededIn is the last block that every use of an instruction must pass through.
func (e *Editor) neededIn(in *ir.Instr) (common *ir.Block) {
	tree := e.Loop.Info().DomTree()
	for u := range in.Uses() {
		switch b := u.Block(); {
		case !tree.Reachable(b):
		case common == nil:
			common = b
		default:
			common = tree.Common(common, b)
		}
	}
	return cmp.Or(common, in.Block())
}

func (e *Editor) simplifyCompare(test, def *ir.Instr) {
	p, other := test.Predicate(), test.Operand(1)
	if test.Operand(0) != def {
		p, other = p.Swapped(), test.Operand(0)
	}
	s, a, b := e.Scev, e.SeenBy(test, def), e.SeenBy(test, other)
	if result := e.Decide(e.neededIn(test), p, a, b); result != nil {
		e.cx.Did(test, "%v is %v for every value that %v takes", test, result, def)
		e.Replace(test, result)
	} else if def.Op() == ir.Phi && e.isSettledAtEntry(p, a, b) && e.IsCheapAtEntry(2*expand.CheapBudget, a.Start(), b) {
		e.cx.Did(test, "%v keeps the result that it has in the first iteration, so it compares the start of %v", test, def)
		e.cx.NewlyInvariant = e.Loop
		test.SetPredicate(p)
		test.DropFlags(ir.SameSign)
		test.SetOperand(0, e.AtEntry(a.Start()))
		test.SetOperand(1, e.AtEntry(b))
	} else if (p.IsSigned() || p.IsUnsigned() && !test.Has(ir.SameSign)) && (s.IsNonNegative(a) && s.IsNonNegative(b) || s.IsNegative(a) && s.IsNegative(b)) {
		e.cx.Did(test, "both sides of %v always have the same sign, so it is unsigned and marked samesign", test)
		test.SetPredicate(test.Predicate().Unsigned())
		test.AddFlags(ir.SameSign)
	}
}

// isSettledAtEntry reports whether a comparison can change only one way, and the loop goes on only
// once it has: then any later iteration agrees with the first.
func (e *Editor) isSettledAtEntry(p ir.Predicate, rec, bound *scev.Expr) bool {
	if !rec.IsAffineIn(e.Loop) || !e.Scev.IsInvariant(bound, e.Loop) {
		return false
	}
	staysTrue, ok := e.Scev.Trend(p, rec)
	if !staysTrue {
		p = p.Inverse()
	}
	return ok && e.Scev.HoldsOnBackedge(e.Loop, p, rec, bound)
}

// compareUntruncated makes the comparisons of a truncated counter with fixed values wide, if they are
// all its users and the truncation loses nothing.
func (e *Editor) compareUntruncated(trunc *ir.Instr) bool {
	s, wide := e.Scev, trunc.Operand(0)
	isLossless := func(kind scev.Kind) bool { return s.Extend(kind, s.Of(trunc), wide.Type()) == s.Of(wide) }
	asSigned, asUnsigned := isLossless(scev.SExt), isLossless(scev.ZExt)
	tests := slices.Collect(trunc.Users())
	if !asSigned && !asUnsigned || slices.ContainsFunc(tests, func(test *ir.Instr) bool {
		return test.Op() != ir.ICmp || !e.Loop.IsInvariant(test.Operand(0)) && !e.Loop.IsInvariant(test.Operand(1)) ||
			test.Predicate().IsSigned() && !asSigned || test.Predicate().IsUnsigned() && !asUnsigned
	}) {
		return false
	}
	for _, test := range tests {
		p, bound, extend := test.Predicate(), test.Operand(1), ir.SExt
		if bound == trunc {
			p, bound = p.Swapped(), test.Operand(0)
		}
		if asUnsigned && (!p.IsSigned() || s.IsNonNegative(s.Of(trunc)) && s.IsNonNegative(s.Of(bound))) {
			p, extend = p.Unsigned(), ir.ZExt
		}
		e.cx.Did(test, "%v compares %v itself, since truncating it loses nothing", test, wide)
		b := edit.Before(test)
		bound = b.Cast(extend, bound, wide.Type(), extend.String())
		edit.MakeInvariant(e.Loop, bound)
		e.Replace(test, b.Compare(p, wide, bound, ""))
	}
	return true
}
