// What a pointer points into, how it is aligned, and whether it is safe to read through.

package facts

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

const (
	maxSteps     = 10 // how many offsets and casts are taken off a pointer
	maxAlignBits = 32
)

// returnedOperand is the argument that a call is declared to return, or nil.
func returnedOperand(call *ir.Instr) ir.Value {
	for i := range call.NumArgs() {
		if call.Operand(i).Type() == call.Type() && call.HasArgAttr(i, ir.AttrReturned) {
			return call.Operand(i)
		}
	}
	return nil
}

// ReturnedArgument is the argument into whose object a call's result points, or nil.
func ReturnedArgument(call *ir.Instr) ir.Value {
	switch call.Intrinsic() {
	case intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup, intrinsic.PtrMask:
		return call.Operand(0)
	case intrinsic.ThreadLocalAddress: // a coroutine may go on in another thread
		if f := call.Function(); f != nil && !f.HasAttr(ir.AttrPresplitCoroutine) {
			return call.Operand(0)
		}
	}
	return returnedOperand(call)
}

// UnderlyingObject takes offsets and casts off a pointer, as far as a few steps go. The result
// points into the same object.
func UnderlyingObject(p ir.Value) ir.Value {
	for range maxSteps {
		next := derivedFrom(p)
		if next == nil || !next.Type().IsPointer() {
			break
		}
		p = next
	}
	return p
}

func derivedFrom(p ir.Value) ir.Value {
	passesOn := func(op ir.Opcode) bool { return op == ir.GetElementPtr || op == ir.BitCast || op == ir.AddrSpaceCast }
	switch p := p.(type) {
	case *ir.Instr:
		if passesOn(p.Op()) || p.Op() == ir.Phi && p.NumOperands() == 1 {
			return p.Operand(0)
		} else if p.IsCall() {
			return ReturnedArgument(p)
		}
	case *ir.Const:
		if op := ir.AsOperator(p); op != nil && passesOn(op.Op()) {
			return op.Operand(0)
		}
	case *ir.Alias:
		if !p.IsIFunc() && !p.IsInterposable() {
			return p.Target()
		}
	}
	return nil
}

// UnderlyingObjects is UnderlyingObject that also looks through selects and phis. Through a loop's
// phi, an object may be that of an earlier iteration.
func UnderlyingObjects(p ir.Value) []ir.Value {
	var objects, seen []ir.Value
	for work := []ir.Value{p}; len(work) > 0; {
		object := UnderlyingObject(work[len(work)-1])
		if work = work[:len(work)-1]; slices.Contains(seen, object) {
			continue
		}
		seen = append(seen, object)
		switch in := ir.AsInstr(object); {
		case len(seen)+len(work) > maxEntries:
			return []ir.Value{UnderlyingObject(p)}
		case in != nil && in.Op() == ir.Select:
			work = append(work, in.Operand(1), in.Operand(2))
		case in != nil && in.Op() == ir.Phi:
			work = append(work, in.OperandValues()...)
		default:
			objects = append(objects, object)
		}
	}
	return objects
}

// StripOffsets writes a pointer as a base of the same type plus a constant number of bytes. With
// inBoundsOnly it stops at a getelementptr that is not inbounds.
func StripOffsets(p ir.Value, inBoundsOnly bool) (base ir.Value, offset int64) {
	unused := 64 - min(64, p.Type().IndexType().Bits())
	for range 4 * maxSteps {
		next, step := derivedFrom(p), int64(0)
		if next == nil || next.Type() != p.Type() {
			break
		}
		if op := ir.AsOperator(p); op != nil && op.Op() == ir.GetElementPtr {
			var ok bool
			if step, ok = ir.ConstantOffset(op); !ok || inBoundsOnly && !op.Flags().Has(ir.InBounds) {
				break
			}
		} else if op != nil && op.Op() != ir.BitCast && (!op.Op().IsCall() || returnedOperand(ir.AsInstr(p)) == nil) {
			break
		}
		p, offset = next, (offset+step)<<unused>>unused
	}
	return p, offset
}

// Alignment returns a power of two that is sure to divide an address.
func (q Query) Alignment(p ir.Value) uint64 {
	return 1 << min(q.Known(p).MinTrailingZeros(), maxAlignBits, widthOf(p)-1)
}

// declaredAlignment is the alignment that the definition of a pointer states.
func declaredAlignment(p ir.Value) uint64 {
	switch p := p.(type) {
	case ir.Global:
		return max(1, fold.Alignment(p))
	case *ir.Arg:
		if sret, ok := p.Attrs().Get(ir.AttrSRet); ok && !p.Attrs().Has(ir.AttrAlign) && sret.Type.IsSized() {
			return sret.Type.Align()
		}
		return max(1, p.Attrs().Int(ir.AttrAlign))
	case *ir.Instr:
		switch {
		case p.Op() == ir.Alloca:
			return max(1, p.Align())
		case p.Op() == ir.Load:
			return max(1, numberIn(p.Metadata(ir.MDAlign)))
		case p.IsCall():
			align, _ := p.RetAttr(ir.AttrAlign)
			return max(1, align.Int)
		}
	}
	return 1
}

// numberIn is the number in a node such as !{i64 8}, or 0.
func numberIn(node *ir.MDNode) uint64 {
	if node != nil && len(node.Operands()) == 1 {
		if n, ok := ir.MDAsInt(node.Operands()[0]); ok {
			return n.Uint64()
		}
	}
	return 0
}

// DereferenceableBytes is how many bytes the definition of a pointer says can be read through it,
// and whether it may be null instead.
func DereferenceableBytes(p ir.Value) (size uint64, orNull bool) {
	var sizeOrNull uint64
	switch p := p.(type) {
	case *ir.GlobalVar:
		if p.ValueType().IsSized() && p.Linkage() != ir.ExternWeakLinkage {
			size = p.ValueType().StoreSize()
		}
	case *ir.Arg:
		size, sizeOrNull = p.Attrs().Int(ir.AttrDereferenceable), p.Attrs().Int(ir.AttrDereferenceableOrNull)
		for _, attr := range p.Attrs().All() {
			if size == 0 && attr.Kind.HasType() && attr.Kind != ir.AttrElementType && attr.Type.IsSized() {
				size = attr.Type.StoreSize()
			}
		}
	case *ir.Instr:
		switch {
		case p.Op() == ir.Alloca && ir.IsOne(p.Operand(0)):
			size = p.ElemType().StoreSize()
		case p.Op() == ir.Load, p.Op() == ir.IntToPtr:
			size, sizeOrNull = numberIn(p.Metadata(ir.MDDereferenceable)), numberIn(p.Metadata(ir.MDDereferenceableOrNull))
		case p.IsCall():
			always, _ := p.RetAttr(ir.AttrDereferenceable)
			unlessNull, _ := p.RetAttr(ir.AttrDereferenceableOrNull)
			size, sizeOrNull = always.Int, unlessNull.Int
		}
	}
	if size == 0 && sizeOrNull > 0 {
		return sizeOrNull, true
	}
	return size, false
}

// IsDereferenceable reports whether a pointer has an alignment, and size bytes can be read through
// it without trapping.
func (q Query) IsDereferenceable(p ir.Value, size, align uint64) bool {
	if q.depth > 2*maxDepth || !p.Type().IsPointer() {
		return false
	}
	next := q.deeper()
	if op := ir.AsOperator(p); op != nil {
		switch op.Op() {
		case ir.GetElementPtr:
			offset, ok := ir.ConstantOffset(op)
			end := uint64(offset) + size
			return ok && offset >= 0 && end >= size && uint64(offset)%max(1, align) == 0 && next.IsDereferenceable(op.Operand(0), end, align)
		case ir.BitCast, ir.AddrSpaceCast:
			return next.IsDereferenceable(op.Operand(0), size, align)
		case ir.Select:
			next.depth++ // both arms are followed
			return next.IsDereferenceable(op.Operand(1), size, align) && next.IsDereferenceable(op.Operand(2), size, align)
		}
	}
	q.depth = 0
	if n, orNull := DereferenceableBytes(p); n > 0 && n >= size && (!orNull || q.Instr != nil && q.IsNonZero(p)) && q.promiseHolds(p) {
		return max(declaredAlignment(p), q.assumedNumber(p, "align")) >= align
	}
	call := ir.AsInstr(p)
	if call == nil || !call.IsCall() || call.Intrinsic() == intrinsic.PtrMask {
		return false
	}
	argument := ReturnedArgument(call)
	return argument != nil && next.IsDereferenceable(argument, size, align)
}

// promiseHolds reports whether what is written on the definition of p still stands at the query's
// place: an instruction that is moved up to there loses its promises.
func (q Query) promiseHolds(p ir.Value) bool {
	in := ir.AsInstr(p)
	return in == nil || in.Op() == ir.Alloca || q.Instr != nil && q.Instr.Block() != nil && q.hasRun(in)
}

// SafeToLoad reports whether a load could be put at the query's place without trapping: the pointer
// is dereferenceable, or the block has just accessed it.
func (q Query) SafeToLoad(p ir.Value, t *ir.Type, align uint64) bool {
	if !t.IsSized() || t.IsScalable() {
		return false
	}
	if q.IsDereferenceable(p, t.StoreSize(), align) && !(q.Instr != nil && isSanitized(q.Instr.Function())) {
		return true
	}
	if q.Instr == nil {
		return false
	}
	p = ir.StripPointerCasts(p)
	for in, n := q.Instr.Prev(), 0; in != nil && n < 4*maxScan; in, n = in.Prev(), n+1 {
		if in.IsCall() && in.MayWriteMemory() && !in.IsLifetimeMarker() {
			return false // it may free the memory
		}
		if (in.Op() == ir.Load || in.Op() == ir.Store) && !in.IsVolatile() && in.Align() >= align &&
			in.AccessType().StoreSize() >= t.StoreSize() && sameAddress(ir.StripPointerCasts(in.Address()), p) {
			return true
		}
	}
	return false
}

func sameAddress(p, other ir.Value) bool {
	a, b := ir.AsOp(p, ir.GetElementPtr), ir.AsOp(other, ir.GetElementPtr)
	return p == other || a != nil && b != nil && a.SameComputation(b)
}

// isSanitized reports whether a checker would report a load that the source does not have.
func isSanitized(f *ir.Function) bool {
	return f != nil && (f.HasAttr(ir.AttrSanitizeAddress) || f.HasAttr(ir.AttrSanitizeHWAddress) || f.HasAttr(ir.AttrSanitizeThread))
}

// SafeToSpeculate reports whether an instruction could run at the query's place, whether or not it
// was going to, with no effect but its result. Whoever moves it must call DropUBPromises.
func (q Query) SafeToSpeculate(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.UDiv, ir.URem:
		divisor, ok := ir.AsIntOrSplat(in.Operand(1))
		return ok && !divisor.IsZero()
	case ir.SDiv, ir.SRem:
		divisor, ok := ir.AsIntOrSplat(in.Operand(1))
		dividend, isConstant := ir.AsIntOrSplat(in.Operand(0))
		return ok && !divisor.IsZero() && (!divisor.IsAllOnes() || isConstant && !dividend.IsSignedMin())
	case ir.Load:
		return in.IsUnordered() && !in.Type().IsScalable() && !isSanitized(in.Function()) &&
			q.IsDereferenceable(in.Address(), in.Type().StoreSize(), in.Align())
	case ir.Call:
		callee := in.CalledFunction()
		return callee != nil && callee.HasAttr(ir.AttrSpeculatable)
	case ir.FNeg, ir.GetElementPtr, ir.ICmp, ir.FCmp, ir.Select, ir.Freeze,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// CanStandForEqual reports whether a constant may replace a value that is known to compare equal to
// it. Of addresses this takes only null, a function, and one inside a constant, as in a vtable. The start
// of an object may also be the end of another. And an access to a variable by its name would get round
// what noalias and memory attributes say of the pointer that it replaces.
func CanStandForEqual(c ir.Constant) bool {
	if _, isFunction := c.(*ir.Function); !c.Type().IsPointer() || ir.IsZero(c) || isFunction {
		return true
	}
	base, offset := StripOffsets(c, false)
	g, ok := base.(*ir.GlobalVar)
	return ok && g.IsReadOnly() && offset > 0 && Query{}.IsDereferenceable(c, 1, 1)
}
