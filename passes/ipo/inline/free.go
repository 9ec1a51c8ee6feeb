package inline

// This file says which of a callee's instructions would vanish at one call site. It adds to the cost
// whatever an instruction costs beyond the usual.

import (
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func (e *estimation) isFree(in *ir.Instr) bool {
	switch op := in.Op(); {
	case op == ir.Phi:
		e.mergeKnown(in)
		return true
	case op == ir.Alloca:
		return e.allocate(in)
	case op == ir.Load || op == ir.Store:
		return e.isFreeAccess(in)
	case op.IsCall():
		return e.isFreeCall(in)
	case op.IsTerminator():
		return e.isFreeTerminator(in)
	case e.folds(in):
		return true
	case op == ir.GetElementPtr && e.hasConstantOffset(in), op == ir.ICmp && e.comparesKnownPointers(in):
		return true
	case op == ir.BitCast || op == ir.PtrToInt || op == ir.IntToPtr:
		if known := e.addresses.Get(in.Operand(0)); known.base != nil {
			e.addresses.Set(in, known)
		}
		return e.prices.IsFree(in)
	case op.IsCompare():
		e.pin(in.Operand(0))
		return false
	case op.IsBinary():
		e.pinOperands(in, in.NumOperands())
		return false
	}
	isFree := e.prices.IsFree(in)
	if !isFree || in.Op() == ir.GetElementPtr {
		e.pinOperands(in, in.NumOperands())
	}
	return isFree
}

func (e *estimation) constantOperands(in *ir.Instr) []ir.Constant {
	for _, operand := range in.Operands() {
		if !ir.IsConstant(e.valueOf(operand)) {
			return nil
		}
	}
	operands := make([]ir.Constant, in.NumOperands())
	for i, operand := range in.Operands() {
		operands[i] = e.valueOf(operand).(ir.Constant)
	}
	return operands
}

// folds reports whether an instruction becomes a constant, or one of its operands.
func (e *estimation) folds(in *ir.Instr) bool {
	var result ir.Value
	switch operands := e.constantOperands(in); {
	case operands != nil:
		result = fold.Instr(in, operands)
	case in.Op().IsBinary():
		result = simplify.Binary(in.Op(), in.Flags()&ir.FastMath, e.valueOf(in.Operand(0)), e.valueOf(in.Operand(1)), facts.Query{})
	case in.Op() == ir.Select && ir.IsOne(e.valueOf(in.Operand(0))):
		result = in.Operand(1)
	case in.Op() == ir.Select && ir.IsZero(e.valueOf(in.Operand(0))):
		result = in.Operand(2)
	}
	if result != nil {
		e.bind(in, result)
	}
	return result != nil
}

func (e *estimation) bind(in *ir.Instr, v ir.Value) {
	if c, ok := e.valueOf(v).(ir.Constant); ok {
		e.constants.Set(in, c)
	} else if known := e.addresses.Get(v); known.base != nil {
		e.addresses.Set(in, known)
	}
}

func (e *estimation) mergeKnown(phi *ir.Instr) {
	var only ir.Value
	for v, from := range phi.Incoming() {
		if v == phi || e.isDeadEdge(from, phi.Block()) {
			continue
		}
		if only != nil && e.valueOf(v) != e.valueOf(only) && (e.addresses.Get(v).base == nil || e.addresses.Get(v) != e.addresses.Get(only)) {
			return
		}
		only = v
	}
	if only != nil {
		e.bind(phi, only)
	}
}

func (e *estimation) allocate(alloca *ir.Instr) bool {
	const maxKnownArray = 1 << 16
	count, isKnown := ir.AsInt(e.valueOf(alloca.Operand(0)))
	if isKnown {
		e.frame += min(alloca.ElemType().AllocSize(), 1<<32) * uint64(count.Limit(1<<24))
	}
	if !alloca.IsStaticAlloca() && (!isKnown || ir.IsOne(alloca.Operand(0)) || e.frame > maxKnownArray) {
		e.refusal = "it allocates stack as it runs"
	}
	return false
}

func (e *estimation) hasConstantOffset(gep *ir.Instr) bool {
	known := e.addresses.Get(gep.Operand(0))
	for _, step := range ir.IndexSteps(gep) {
		index, ok := ir.AsInt(e.valueOf(step.Index))
		if !ok {
			return false
		} else if step.Struct != nil {
			known.offset += int64(step.Offset)
		} else {
			known.offset += index.Int64() * int64(step.Elem.AllocSize())
		}
	}
	if known.base != nil {
		e.addresses.Set(gep, known)
	}
	return true
}

func (e *estimation) comparesKnownPointers(test *ir.Instr) bool {
	left, p := test.Operand(0), test.Predicate()
	x, y := e.addresses.Get(left), e.addresses.Get(test.Operand(1))
	arg, isArg := left.(*ir.Arg)
	switch {
	case x.base != nil && x.base == y.base:
		e.constants.Set(test, ir.ConstBool(test.Type(), fold.Pred(p).Holds(apint.NewSigned(64, x.offset), apint.NewSigned(64, y.offset))))
	case p.IsEquality() && left.Type().IsPointer() && ir.IsZero(test.Operand(1)) &&
		(ir.AsOp(x.base, ir.Alloca) != nil || isArg && e.call.HasArgAttr(arg.Index(), ir.AttrNonNull)):
		e.constants.Set(test, ir.ConstBool(test.Type(), p == ir.NE))
	default:
		return false
	}
	return true
}

func (e *estimation) isFreeAccess(access *ir.Instr) bool {
	pointer := access.Address()
	if alloca := e.promotable(pointer); alloca != nil && access.IsSimple() {
		e.allocas.At(alloca).amount += instrCost
		return true
	}
	switch e.pin(pointer); {
	case access.Op() == ir.Store:
		e.clobber()
	case e.isClobbered:
	case e.loaded.Get(pointer) && access.IsUnordered():
		e.reloadSavings += instrCost
		return true
	default:
		e.loaded.Set(pointer, true)
	}
	return false
}

func (e *estimation) isFreeTerminator(in *ir.Instr) bool {
	switch {
	case in.Op() == ir.Ret: // one becomes the way on, and the others branches
		isFirst := !e.hasReturned
		e.hasReturned = true
		return isFirst
	case in.Op() == ir.Unreachable || in.IsUncondBr() || e.knownSucc(in) != nil:
		return true
	case in.Op() == ir.Switch:
		e.cost += switchCost(in, e.prices.HasTarget())
	}
	return false
}

func (e *estimation) isFreeCall(call *ir.Instr) bool {
	if call.HasFnAttr(ir.AttrNoDuplicate) && !e.isLastCall() {
		e.refusal = "it has a call that may not be copied"
	}
	callee, _ := e.valueOf(call.Callee()).(*ir.Function)
	switch {
	case callee != nil && callee.ValueType() != call.ElemType():
		callee = nil
	case callee == e.callee:
		e.refusal = "it is recursive"
	case call.Intrinsic() == intrinsic.IsConstant:
		e.constants.Set(call, ir.ConstBool(call.Type(), ir.IsConstant(e.valueOf(call.Operand(0)))))
		return true
	case e.folds(call):
		return true
	case call.IsMemIntrinsic(): // sroa can cut it up
		e.clobber()
		return false
	}
	if callee == nil || cost.IsRealCall(callee) {
		e.cost += call.NumArgs() * instrCost
	}
	if callee != nil && cost.IsRealCall(callee) {
		e.cost += e.callOrInline(call, callee)
	}
	if call.MayWriteMemory() && !call.IsLifetimeMarker() && !call.IsDroppable() {
		e.clobber()
	}
	if callee != nil && callee.IsIntrinsic() && e.prices.IsFree(call) {
		return true
	}
	e.pinOperands(call, call.NumArgs())
	return false
}

// callOrInline rewards a call through an argument that becomes direct, if it could then be inlined too.
func (e *estimation) callOrInline(call *ir.Instr, callee *ir.Function) int {
	const indirectThreshold = 100
	if call.Callee() == callee || !e.looksThrough || callee.IsDeclaration() {
		return callPenalty
	}
	if inner := new(estimation).estimate(call, callee, budget{threshold: indirectThreshold, hasBonuses: true}, false, nil); inner.refusal == "" && inner.pays() {
		return inner.cost - inner.threshold
	}
	return 0
}
