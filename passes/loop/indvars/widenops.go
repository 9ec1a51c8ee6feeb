package indvars

// This file widens arithmetic on a counter that is being widened.

import (
	"slices"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
)

// widenRecurrence widens an operation whose extended result is a recurrence too.
func (w *widening) widenRecurrence(u narrowUse) bool {
	rec, extension := w.extendedByPromise(u)
	if rec == nil {
		rec, extension = w.extendedByProof(u)
	}
	if rec == nil {
		return false
	}
	wide := w.increment(w.widePhi)
	if wide != nil && w.Scev.Of(wide) == rec && w.hoistIncrement(wide, u.user) {
		if wide.Op() != u.user.Op() || w.counterOf(u.user) != w.phi || !u.user.Has(wide.Flags()) {
			w.reprove(wide)
		}
	} else if wide = w.wideCopy(u, rec); wide == nil {
		return false
	}
	for _, record := range ir.RecordsOf(u.user) {
		record.Replace(u.user, wide)
	}
	w.pushUsers(u.user, wide, extension)
	return true
}

// wideResult is an operation's expression with the twin wide and the other operand extended, or nil.
func (w *widening) wideResult(u narrowUse, extension scev.Kind) *scev.Expr {
	s := w.Scev
	operand := func(i int) *scev.Expr {
		if u.user.Operand(i) == u.narrow {
			return s.Of(u.wide)
		}
		return s.Extend(extension, s.Of(u.user.Operand(i)), w.to)
	}
	switch amount, isConstant := ir.AsInt(u.user.Operand(1)); {
	case u.user.Op() == ir.Add, u.user.Op() == ir.Sub, u.user.Op() == ir.Mul:
		return s.Arithmetic(u.user.Op(), operand(0), operand(1))
	case u.user.Has(ir.Disjoint):
		return s.Add(operand(0), operand(1))
	case u.user.Op() == ir.Shl && isConstant && amount.Limit(amount.Width()) < amount.Width():
		return s.Mul(operand(0), s.Number(apint.OneBit(w.to.Bits(), amount.Limit(amount.Width()))))
	case u.user.Op() == ir.UDiv:
		return s.UDiv(operand(0), operand(1))
	}
	return nil
}

func (w *widening) extendedByPromise(u narrowUse) (*scev.Expr, scev.Kind) {
	for _, kind := range []scev.Kind{u.extension, opposite(u.extension)} {
		if u.isExtendedBy(kind) && (u.user.Has(promiseFor(kind)) || u.user.Has(ir.Disjoint)) {
			if rec := w.wideResult(u, kind); rec != nil && rec.Loop() == w.Loop {
				return rec, kind
			}
			break
		}
	}
	return nil, 0
}

func (w *widening) extendedByProof(u narrowUse) (*scev.Expr, scev.Kind) {
	for _, kind := range []scev.Kind{scev.SExt, scev.ZExt} {
		if u.isExtendedBy(kind) {
			if rec := w.Scev.Extend(kind, w.Scev.Of(u.user), w.to); rec.Loop() == w.Loop {
				return rec, kind
			}
		}
	}
	return nil, 0
}

// wideCopy returns a wide form of an operation that computes a recurrence, or nil.
func (w *widening) wideCopy(u narrowUse, rec *scev.Expr) *ir.Instr {
	kind := u.extension
	if !u.user.Op().IsBitwise() && !u.user.Op().IsShift() && w.wideResult(u, kind) != rec {
		if kind = opposite(kind); w.wideResult(u, kind) != rec {
			return nil
		}
	}
	wide := w.wideOperation(u, kind)
	if !u.isExtendedBy(kind) {
		wide.DropFlags(ir.NUW)
	}
	if w.Retire(wide); w.Scev.Of(wide) != rec {
		return nil
	}
	return wide
}

func (w *widening) wideOperation(u narrowUse, kind scev.Kind) *ir.Instr {
	wide := ir.NewBinary(u.user.Op(), w.wideOperand(u.twin, u.user, 0, kind), w.wideOperand(u.twin, u.user, 1, kind))
	return edit.Before(u.user).Add(wide.AddFlags(u.user.Flags()), "")
}

// widenForExtensions widens an operation that is no recurrence, if it cannot overflow and its result is
// only extended, compared or passed out of the loop.
func (w *widening) widenForExtensions(u narrowUse) bool {
	if op := u.user.Op(); op != ir.Add && op != ir.Sub && op != ir.Mul || !u.user.Has(promiseFor(u.extension)) {
		return false
	}
	users, isExtended := slices.Collect(u.user.Users()), false
	for _, user := range users {
		switch op := user.Op(); {
		case op == castFor(u.extension) && user.Type() == w.to:
			isExtended = true
		case op == ir.Phi && user.NumOperands() == 1 && !w.Loop.Contains(user.Block()):
		case op == ir.ICmp && user.Operand(0) != user.Operand(1) && (user.Predicate().IsEquality() || extensionFor(user.Predicate().IsSigned()) == u.extension):
		default:
			return false
		}
	}
	if !isExtended {
		w.Retire(u.user)
		return true
	}
	result := twin{narrow: u.user, wide: w.wideOperation(u, u.extension), extension: u.extension}
	for _, user := range users {
		switch w.seen[user] = true; user.Op() {
		case ir.Phi:
			w.widenExitPhi(result, user)
		case ir.ICmp:
			x, y := w.wideOperand(result, user, 0, u.extension), w.wideOperand(result, user, 1, u.extension)
			w.Replace(user, edit.Before(user).Compare(user.Predicate(), x, y, ""))
		default:
			w.Replace(user, result.wide)
		}
	}
	return true
}
