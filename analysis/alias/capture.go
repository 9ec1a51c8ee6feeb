package alias

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file is capture tracking: it follows the uses of a pointer to see whether a copy of it may be
// kept where other code could find it.

// UseCaptures says what one use of a pointer lets out: into the user's Result, whose uses must then
// be followed, and in any Other way.
func UseCaptures(u *ir.Use) ir.CaptureInfo {
	everything := ir.CaptureInfo{Other: ir.CapturesAll}
	in := u.Instr()
	if in == nil || in.IsVolatile() {
		return everything // a volatile access shows its address to the outside
	}
	switch in.Op() {
	case ir.Call, ir.Invoke:
		return callCaptures(in, u)
	case ir.Load, ir.VAArg:
		return ir.CaptureInfo{}
	case ir.Store:
		if u.Index() == 1 {
			return ir.CaptureInfo{}
		}
	case ir.AtomicRMW, ir.CmpXchg:
		if u.Index() == 0 {
			return ir.CaptureInfo{}
		}
	case ir.GetElementPtr, ir.BitCast, ir.AddrSpaceCast, ir.Phi, ir.Select:
		if in.Type().IsPointer() {
			return ir.CaptureInfo{Result: ir.CapturesAll}
		}
	case ir.PtrToAddr:
		return ir.CaptureInfo{Other: ir.CapturesAddress}
	case ir.ICmp:
		if in.Predicate().IsEquality() && ir.IsZero(in.Operand(1-u.Index())) && !isDerived(ir.StripPointerCasts(u.Value())) {
			if IsNoAliasCall(ir.StripPointerCasts(u.Value())) {
				return ir.CaptureInfo{} // only asks whether the allocation succeeded
			}
			return ir.CaptureInfo{Other: ir.CapturesIsNull}
		}
		return ir.CaptureInfo{Other: ir.CapturesAddress}
	}
	return everything
}

func callCaptures(call *ir.Instr, u *ir.Use) ir.CaptureInfo {
	switch id := call.Intrinsic(); {
	case u.IsCallee() || id == intrinsic.Assume:
		return ir.CaptureInfo{}
	case id == intrinsic.LaunderInvariantGroup || id == intrinsic.StripInvariantGroup:
		return ir.CaptureInfo{Result: ir.CapturesAll}
	case u.Index() >= call.NumArgs():
		if isDeoptState(call, u.Index()) {
			return ir.CaptureInfo{}
		}
		return ir.CaptureInfo{Other: ir.CapturesAll}
	}
	info := call.ArgCaptures(u.Index())
	if call.Type().IsVoid() && !call.MayWriteMemory() && call.HasFnAttr(ir.AttrNoUnwind) {
		return ir.CaptureInfo{Other: info.Other & ir.CapturesAddress} // it can compare the pointer, but not hand it on
	}
	if !call.Type().IsPointer() && !call.Type().IsVoid() {
		return ir.CaptureInfo{Other: info.Other | info.Result}
	}
	return info
}

// isDeoptState reports whether an operand is in a "deopt" bundle, which is only read.
func isDeoptState(call *ir.Instr, operand int) bool {
	end := call.NumArgs()
	for _, bundle := range call.Bundles() {
		if end += len(bundle.Operands); operand < end {
			return bundle.Tag == "deopt"
		}
	}
	return false
}

// maxUses is how many uses are followed before a pointer is taken to escape.
const maxUses = 100

// WalkUses shows a visitor each use of a pointer, and of the pointers made from it, with what that
// use lets out. It returns false if the visitor did, or if there are too many uses to see them all.
func WalkUses(pointer ir.Value, visit func(u *ir.Use, captured ir.Capture) bool) bool {
	derived, budget := append(make([]ir.Value, 0, 16), pointer), maxUses
	for i := 0; i < len(derived); i++ {
		for u := derived[i].FirstUse(); u != nil; u = u.Next() {
			info := UseCaptures(u)
			if budget--; budget < 0 || !visit(u, info.Other) {
				return false
			}
			if info.Result&^info.Other != 0 && !slices.Contains(derived, u.User()) {
				derived = append(derived, u.User())
			}
		}
	}
	return true
}

// Captured is what the function may let out of a pointer, other than by returning it.
func Captured(pointer ir.Value) ir.Capture {
	return capturedBy(pointer, func(in *ir.Instr) bool { return in.Op() != ir.Ret })
}

// CapturedOrReturned is Captured, counting a return as well.
func CapturedOrReturned(pointer ir.Value) ir.Capture {
	return capturedBy(pointer, func(*ir.Instr) bool { return true })
}

// CapturedBefore is what may have been let out of a pointer by the time that an instruction
// starts or, if inclusive, ends.
func (a *Analysis) CapturedBefore(pointer ir.Value, at *ir.Instr, inclusive bool) ir.Capture {
	return capturedBy(pointer, func(in *ir.Instr) bool { return inclusive && in == at || a.MayReach(in, at) })
}

func capturedBy(pointer ir.Value, counts func(*ir.Instr) bool) (all ir.Capture) {
	complete := !ir.IsConstant(pointer) && WalkUses(pointer, func(u *ir.Use, captured ir.Capture) bool {
		if captured&^all != 0 && counts(u.Instr()) {
			all |= captured
		}
		return all != ir.CapturesAll
	})
	if !complete {
		return ir.CapturesAll
	}
	return all
}

// escape sums up the uses through which other code may gain the right to access an object.
type escape struct {
	isKnown bool
	what    ir.Capture
	first   *ir.Instr // dominates them all; nil if that is unknown
}

// escapedBefore says what right to access an object other code may have at an instruction, which may
// be nil for anywhere.
func (a *Analysis) escapedBefore(object ir.Value, at *ir.Instr, inclusive bool) ir.Capture {
	if !IsLocal(object) {
		return ir.CapturesProvenance
	}
	e := a.escapes.Get(object)
	if !e.isKnown || e.first != nil && e.first.Block() == nil {
		e = a.findEscape(object)
		e.isKnown = true
		a.escapes.Set(object, e)
	}
	if e.first == nil || at == nil || at.Block() == nil || inclusive && e.first == at || a.MayReach(e.first, at) {
		return e.what
	}
	return ir.CapturesNothing
}

func (a *Analysis) findEscape(object ir.Value) (e escape) {
	if !a.ordered {
		return escape{what: Captured(object) & ir.CapturesProvenance}
	}
	complete := WalkUses(object, func(u *ir.Use, captured ir.Capture) bool {
		in := u.Instr()
		if captured &= ir.CapturesProvenance; captured != 0 && in.Op() != ir.Ret && in.Block() != nil && a.tree.Reachable(in.Block()) {
			e = escape{what: e.what | captured, first: a.commonDominator(e.first, in)}
		}
		return true
	})
	if !complete {
		return escape{what: ir.CapturesProvenance}
	}
	return e
}

// commonDominator is the last instruction that is on every path to both; x may be nil.
func (a *Analysis) commonDominator(x, y *ir.Instr) *ir.Instr {
	if x == nil {
		return y
	}
	switch common := a.tree.Common(x.Block(), y.Block()); {
	case common == x.Block() && (common != y.Block() || x.ComesBefore(y)):
		return x
	case common == y.Block():
		return y
	default:
		return common.Terminator()
	}
}
