package expand

// This file finds expressions that the program computes already, and prices the others.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// existing finds an instruction that can stand for an expression at a place.
func (x *Expander) existing(e *scev.Expr, at *ir.Instr) *ir.Instr {
	if e.Kind() == scev.Constant || e.Kind() == scev.Unknown {
		return nil
	}
	for _, in := range x.s.Instances(e) {
		if in.Type() == e.Type() && x.tree.AvailableAt(in, at) && edit.KeepsLCSSA(x.loops, at, in) {
			if _, ok := x.extraPromises(e, in); ok {
				return in
			}
		}
	}
	return nil
}

func (x *Expander) reuse(e *scev.Expr, at *ir.Instr) ir.Value {
	if x.OwnPhis && e.Any(func(part *scev.Expr) bool { return part.Kind() == scev.AddRec }) {
		return nil
	}
	if in := x.existing(e, at); in != nil && x.Adopt(e, in) {
		return in
	}
	return nil
}

// Adopt makes an instruction that computes an expression no more poisonous than that is, if it can.
func (x *Expander) Adopt(e *scev.Expr, in *ir.Instr) bool {
	promising, ok := x.extraPromises(e, in)
	for _, each := range promising {
		wasNonNeg := each.Op() == ir.ZExt && each.Has(ir.NonNeg)
		each.DropPoisonPromises()
		each.AddFlags(x.s.ProvenFlags(each))
		if wasNonNeg && each.Type().IsInt() && x.s.HoldsIn(each.Block(), ir.SGE, x.s.Of(each.Operand(0)), x.s.Const(each.Operand(0).Type(), 0)) {
			each.AddFlags(ir.NonNeg)
		}
	}
	return ok
}

// extraPromises lists the instructions whose flags could make one poison where its expression is not.
// ok is false if it could be so even without them.
func (x *Expander) extraPromises(e *scev.Expr, in *ir.Instr) (promising []*ir.Instr, ok bool) {
	const searchLimit = 16
	if facts.UBIfPoison(in) {
		return nil, true
	}
	seen := []ir.Value{in}
	for i := 0; i < len(seen); i++ {
		if e.IsPoisonWith(seen[i]) || (facts.Query{}).NotPoison(seen[i]) {
			continue
		}
		each := ir.AsInstr(seen[i])
		if each == nil || len(seen) > searchLimit || each.Has(ir.Disjoint) || facts.CanCreatePoison(each, false) {
			return nil, false
		}
		if facts.HasPoisonPromises(each) {
			promising = append(promising, each)
		}
		for _, operand := range each.Operands() {
			if !slices.Contains(seen, operand) {
				seen = append(seen, operand)
			}
		}
	}
	return promising, true
}

// CheapBudget is how much an expansion may cost when it is only a convenience.
const CheapBudget = 4 * cost.Basic

// IsExpensive reports whether computing expressions at a place would cost more than a budget. What the
// program computes already is free, and so is what the exits of a loop compare.
func (x *Expander) IsExpensive(l *analysis.Loop, at *ir.Instr, budget int, exprs ...*scev.Expr) bool {
	seen := map[*scev.Expr]bool{}
	for _, b := range l.Exiting() {
		if !b.Last().IsCondBr() {
			continue
		}
		if test := ir.AsOp(b.Last().Operand(0), ir.ICmp); test != nil {
			for _, side := range test.Operands() {
				if x.tree.AvailableAt(side, at) {
					seen[x.s.Of(side)] = true
				}
			}
		}
	}
	model := cost.For(at.Function())
	for work := slices.Clone(exprs); len(work) > 0 && budget >= 0; work = work[1:] {
		e := work[0]
		// A count of backedges is often one less than a quotient that the program has.
		if seen[e] || x.existing(e, at) != nil || e.Kind() == scev.UDiv && x.existing(x.s.Plus(e, 1), at) != nil {
			continue
		}
		seen[e] = true
		budget -= price(e, model)
		work = append(work, e.Operands()...)
	}
	return budget < 0
}

// price is what an expression costs once its operands are there.
func price(e *scev.Expr, model cost.Model) int {
	ops := e.Operands()
	steps := len(ops) - 1
	isNative := e.Type().Context().Layout().IsNativeInt(e.Width())
	switch e.Kind() {
	case scev.Constant, scev.Unknown:
		return cost.Free
	case scev.Trunc, scev.PtrToInt:
		if isNative || model.HasTarget() {
			return cost.Free
		}
	case scev.ZExt:
		if model.HasTarget() && ops[0].Width() == 32 && e.Width() == 64 {
			return cost.Free
		}
	case scev.UDiv:
		if n, ok := ops[1].Int(); !model.HasTarget() && !(ok && n.IsPowerOf2()) {
			return cost.Expensive
		}
	case scev.Mul:
		if model.HasTarget() && e.Width() > 32 {
			return 2 * steps * cost.Basic
		}
		return steps * cost.Basic
	case scev.Add, scev.AddRec:
		return steps * cost.Basic
	case scev.UMax, scev.SMax, scev.UMin, scev.SMin:
		return 2 * steps * cost.Basic
	case scev.SeqUMin:
		return 4 * steps * cost.Basic
	}
	return cost.Basic
}
