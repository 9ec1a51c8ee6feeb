package edit

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// IsDead reports whether nothing uses an instruction and nothing would miss it.
func IsDead(in *ir.Instr) bool { return !in.HasUses() && IsRemovable(in) }

// IsRemovable reports whether an instruction matters only for its result.
func IsRemovable(in *ir.Instr) bool {
	switch {
	case in.IsTerminator() || in.Op().IsEHPad():
		return false
	case !in.MayHaveSideEffects():
		return true
	case in.Op() == ir.Load: // an atomic one has nothing to synchronize with in constant memory
		g, ok := ir.StripPointerCasts(in.Address()).(*ir.GlobalVar)
		return ok && g.IsReadOnly() && !in.IsVolatile()
	}
	return in.IsCall() && isIdleCall(in)
}

// isIdleCall knows the calls that claim to have effects, so that they stay in place, but have none.
func isIdleCall(call *ir.Instr) bool {
	switch call.Intrinsic() {
	case intrinsic.StackSave, intrinsic.LaunderInvariantGroup, intrinsic.AllowRuntimeCheck, intrinsic.AllowUbsanCheck:
		return true
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		return hasOnlyLifetimeMarkers(call.Operand(0))
	case intrinsic.Assume:
		isInformative := func(b ir.Bundle) bool { return b.Tag != "ignore" }
		return ir.IsOne(call.Operand(0)) && !slices.ContainsFunc(call.Bundles(), isInformative)
	case intrinsic.ExperimentalGuard:
		return ir.IsOne(call.Operand(0))
	case intrinsic.None:
		if freed := libcall.Freed(call); freed != nil {
			return ir.IsZero(freed) || ir.IsUndefOrPoison(freed)
		}
		// A call that folds, such as sqrt(4), does not set errno.
		return libcall.IsRemovableAllocation(call) || call.WillReturn() && call.Type().IsFloat() && fold.Evaluate(call) != nil
	}
	if strings.HasPrefix(call.Intrinsic().Name(), "llvm.experimental.constrained.") {
		exceptions, ok := call.Operand(call.NumArgs() - 1).(*ir.MetadataValue)
		return ok && exceptions.Metadata() != ir.MDString("fpexcept.strict")
	}
	return false
}

func hasOnlyLifetimeMarkers(object ir.Value) bool {
	for u := object.FirstUse(); u != nil; u = u.Next() {
		if user := u.Instr(); user != nil && !user.IsLifetimeMarker() {
			return false
		}
	}
	return true
}

// EraseIfDead erases v if it is a dead instruction, then the operands that this leaves dead. It
// reports whether it erased any.
func EraseIfDead(v ir.Value) bool { return EraseDead(v, nil) }

// EraseDead is EraseIfDead, and tells erasing, if that is not nil, of each instruction before it goes.
func EraseDead(v ir.Value, erasing func(*ir.Instr)) (erased bool) {
	for work := []ir.Value{v}; len(work) > 0; {
		in := ir.AsInstr(work[len(work)-1])
		if work = work[:len(work)-1]; in == nil || in.IsErased() || !IsDead(in) {
			continue
		}
		if erasing != nil {
			erasing(in)
		}
		for _, operand := range in.Operands() {
			work = append(work, operand)
		}
		Salvage(in)
		in.Erase()
		erased = true
	}
	return erased
}

// EraseDeadCycle erases a phi that feeds nothing but a chain of removable instructions, which ends
// unused or leads back into itself. It reports whether it did.
func EraseDeadCycle(phi *ir.Instr) bool {
	const longestChain = 32
	var chain []*ir.Instr
	for in := phi; len(chain) < longestChain && IsRemovable(in); in = in.FirstUse().Instr() {
		if slices.Contains(chain, in) {
			ir.ReplaceAllUses(in, ir.Poison(in.Type()))
		}
		if !in.HasUses() {
			return EraseIfDead(in)
		}
		for user := range in.Users() {
			if user != in.FirstUse().Instr() {
				return false
			}
		}
		chain = append(chain, in)
	}
	return false
}
