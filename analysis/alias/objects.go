package alias

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file tells pointers apart by the objects that they point into, and follows phis and selects.

// IsIdentified reports whether a pointer is the start of an object that no other identified
// pointer leads to: a global, or one for which IsLocal holds.
func IsIdentified(v ir.Value) bool {
	switch v.(type) {
	case *ir.GlobalVar, *ir.Function:
		return true
	}
	return IsLocal(v)
}

// IsLocal reports whether a pointer names an object that only this function can reach until it lets
// the address out: an alloca, the result of a noalias call, or a noalias or byval argument.
func IsLocal(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Instr:
		return v.Op() == ir.Alloca || IsNoAliasCall(v)
	case *ir.Arg:
		return v.Attrs().Has(ir.AttrNoAlias) || v.Attrs().Has(ir.AttrByVal)
	}
	return false
}

// IsNoAliasCall reports whether a value is the result of a call that, like malloc, gives fresh memory.
func IsNoAliasCall(v ir.Value) bool {
	in := ir.AsInstr(v)
	return in != nil && in.IsCall() && in.HasRetAttr(ir.AttrNoAlias)
}

// HiddenOnUnwind reports whether the caller cannot see an object once an exception has left the
// function. With ifUncaptured, that holds only while its address has not escaped.
func HiddenOnUnwind(object ir.Value) (hidden, ifUncaptured bool) {
	if arg, ok := object.(*ir.Arg); ok {
		return arg.Attrs().Has(ir.AttrByVal) || arg.Attrs().Has(ir.AttrDeadOnUnwind), false
	}
	return IsLocal(object), IsNoAliasCall(object)
}

// passedThrough is the argument that a call gives back as its result, or nil.
func passedThrough(call *ir.Instr) ir.Value {
	switch call.Intrinsic() {
	case intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup:
		return call.Operand(0)
	}
	for i := range call.NumArgs() {
		if call.HasArgAttr(i, ir.AttrReturned) && call.Operand(i).Type() == call.Type() {
			return call.Operand(i)
		}
	}
	return nil
}

// maxLookups bounds each walk from a pointer towards its object.
const maxLookups = 10

// stripCopies looks through whatever leaves an address as it is.
func stripCopies(v ir.Value) ir.Value {
	if in := ir.AsInstr(v); in != nil && (in.Op() == ir.Load || in.Op() == ir.Alloca) {
		return v
	}
	for range maxLookups {
		v = ir.StripPointerCasts(v)
		original := copiedFrom(v)
		if original == nil {
			break
		}
		v = original
	}
	return v
}

func copiedFrom(v ir.Value) ir.Value {
	switch in := ir.AsInstr(v); {
	case in == nil:
	case in.Op() == ir.Phi && in.NumOperands() == 1:
		return in.Operand(0)
	case in.IsCall():
		return passedThrough(in)
	}
	return nil
}

// compare is the heart of the analysis. It calls itself on the operands of the two pointers.
func (a *Analysis) compare(x, y span) relation {
	if x.size.isZero() || y.size.isZero() {
		return a.because(disjoint, "One of the accesses has no bytes.")
	}
	x.ptr, y.ptr = stripCopies(x.ptr), stripCopies(y.ptr)
	switch {
	case ir.IsUndefOrPoison(x.ptr) || ir.IsUndefOrPoison(y.ptr):
		return a.because(disjoint, "One pointer is undef or poison, which leads to no object.")
	case !x.ptr.Type().IsPointer() || !y.ptr.Type().IsPointer():
		return a.because(unknown, "The analysis does not look into a vector of pointers.")
	case a.sameValue(x.ptr, y.ptr):
		return a.because(relation{result: Must}, "Both pointers are %v.", x.ptr)
	}
	xObject, yObject := facts.UnderlyingObject(x.ptr), facts.UnderlyingObject(y.ptr)
	if xObject != yObject && isOpaque(xObject) && isOpaque(yObject) {
		return a.becauseNothingParts(xObject, yObject) // whatever is added to them
	}
	if rule := a.exclusion(xObject, yObject, y); rule != "" {
		return a.because(disjoint, rule, xObject, yObject)
	}
	if rule := a.exclusion(yObject, xObject, x); rule != "" {
		return a.because(disjoint, rule, yObject, xObject)
	}
	if x.size.kind == anywhere || y.size.kind == anywhere {
		// Of two accesses without bounds, whichever starts lower reaches the other.
		x.size, y.size = Onward(), Onward()
	}
	if !isDerived(x.ptr) && !isDerived(y.ptr) {
		return a.becauseNothingParts(xObject, yObject)
	}
	r := a.remembered(x, y)
	if r.result == May && a.sameValue(xObject, yObject) && a.eitherFills(xObject, x.size, y.size) {
		return a.because(relation{result: Partial}, "Both lie in %o, and one of them covers all of it.", xObject)
	}
	if r.result == May && r.why == 0 {
		return a.becauseNothingParts(xObject, yObject)
	}
	return r
}

// isOpaque reports whether an underlying object is a pointer of which nothing is known.
func isOpaque(object ir.Value) bool {
	if arg, ok := object.(*ir.Arg); ok {
		return !IsLocal(arg)
	}
	return ir.AsOp(object, ir.Load) != nil
}

// isRoot reports whether an underlying object is not made from other pointers. Two different ones are never known to overlap.
func isRoot(object ir.Value) bool {
	switch object := object.(type) {
	case *ir.Arg, *ir.GlobalVar:
		return true
	case *ir.Instr:
		return object.Op() == ir.Load || object.Op() == ir.Alloca
	}
	return false
}

func isDerived(v ir.Value) bool {
	if in := ir.AsInstr(v); in != nil {
		return in.Op() == ir.GetElementPtr || in.Op() == ir.Phi || in.Op() == ir.Select
	}
	return definedBy(v, ir.GetElementPtr)
}

// sameValue is ==, unless the two mentions may belong to different iterations.
func (a *Analysis) sameValue(v, w ir.Value) bool {
	if v != w {
		return false
	}
	in := ir.AsInstr(v)
	return !a.crossIteration || in == nil || in.Block() != nil && !a.inCycle(in.Block())
}

// exclusion is the rule by which an access, based on another object, cannot lie in this one, or "" if
// there is none. It is a sentence about the two objects.
func (a *Analysis) exclusion(object, other ir.Value, access span) (rule string) {
	if ir.IsZero(object) && !a.function.NullIsValid(object.Type().AddrSpace()) {
		return "One pointer is based on null, where there is no object."
	}
	if !IsIdentified(object) {
		return ""
	}
	if object != other {
		_, isArg := other.(*ir.Arg)
		switch {
		case IsIdentified(other):
			return "They point into distinct objects: %o and %o."
		case isArg && IsLocal(object):
			return "While this function runs, %o is its own, so %o cannot be used to reach it."
		case IsLocal(object) && comesFromOutside(other) && a.isPrivateAt(object, other):
			return "The address of %o has not been captured, so %o cannot be a copy of it."
		case a.isOnlyNamed(object) && (isArg || comesFromOutside(other)):
			return "The module never takes the address of %o, so %o cannot point into it."
		}
	}
	if size, known := a.paddedSize(object); known && size < a.leastExtent(access) {
		return "One points into %o, which is too small to hold the other."
	}
	return ""
}

func (a *Analysis) isPrivateAt(object, source ir.Value) bool {
	at := ir.AsInstr(source)
	if a.crossIteration && at != nil && a.inCycle(at.Block()) {
		at = nil
	}
	return a.escapedBefore(object, at, true) == ir.CapturesNothing
}

// comesFromOutside reports whether a pointer can lead to a local object only if that has escaped.
func comesFromOutside(v ir.Value) bool {
	op := ir.AsOperator(v)
	if op == nil {
		return false
	}
	switch op.Op() {
	case ir.Load, ir.IntToPtr, ir.ExtractValue, ir.ExtractElement:
		return true
	case ir.Call, ir.Invoke, ir.CallBr:
		call := ir.AsInstr(v)
		for i := range call.NumArgs() {
			if info := UseCaptures(call.OperandUse(i)); info.Result&^info.Other != 0 {
				return false
			}
		}
		return true
	}
	return false
}

// paddedSize is the size of an identified object, rounded up to its alignment: a widened load may
// read the padding.
func (a *Analysis) paddedSize(object ir.Value) (int64, bool) {
	size, known := libcall.ObjectSize(object, libcall.Exact)
	align := uint64(1)
	if global, ok := object.(*ir.GlobalVar); ok {
		align = max(1, global.Props().Align)
	} else if alloca := ir.AsOp(object, ir.Alloca); alloca != nil {
		align = alloca.Align()
	}
	return int64(ir.AlignUp(size, align)), known && size < 1<<60
}

// leastExtent is how many bytes an access proves to lie from its pointer to its object's end.
func (a *Analysis) leastExtent(access span) int64 {
	bytes, orNull := facts.DereferenceableBytes(access.ptr)
	if orNull && a.function.NullIsValid(access.ptr.Type().AddrSpace()) {
		bytes = 0
	}
	extent := int64(min(bytes, 1<<60))
	if access.size.IsPrecise() {
		extent = max(extent, access.size.bytes)
	}
	return extent
}

// eitherFills reports whether one of two accesses to an object covers all of it.
func (a *Analysis) eitherFills(object ir.Value, x, y Size) bool {
	if x.kind != exactly || y.kind != exactly || !IsIdentified(object) {
		return false
	}
	size, known := libcall.ObjectSize(object, libcall.Exact)
	return known && (int64(size) == x.bytes || int64(size) == y.bytes)
}

// compareDefinitions takes apart one of the pointers: an offset, a phi or a select.
func (a *Analysis) compareDefinitions(x, y span) relation {
	var why reason
	for _, op := range [...]ir.Opcode{ir.GetElementPtr, ir.Phi, ir.Select} {
		r := unknown
		if definedBy(x.ptr, op) {
			r = a.compareBy(op, x, y)
		} else if definedBy(y.ptr, op) {
			r = a.compareBy(op, y, x).swapped()
		}
		if r.result != May {
			return r
		}
		why = cmp.Or(why, r.why)
	}
	return relation{result: May, why: why}
}

func definedBy(v ir.Value, op ir.Opcode) bool {
	if in := ir.AsInstr(v); in != nil {
		return in.Op() == op
	}
	operator := ir.AsOperator(v)
	return operator != nil && operator.Op() == op
}

func (a *Analysis) compareBy(op ir.Opcode, x, y span) relation {
	switch op {
	case ir.Phi:
		return a.because(a.comparePhi(x, y), "%v is a phi, so the answer must hold for each pointer that it may be.", x.ptr)
	case ir.Select:
		return a.because(a.compareSelect(x, y), "%v is a select, so the answer must hold for both of its choices.", x.ptr)
	}
	return a.compareOffsets(x, y)
}

func (a *Analysis) compareSelect(x, y span) relation {
	sel := ir.AsInstr(x.ptr)
	ifTrue, ifFalse := y, y
	if other := ir.AsOp(y.ptr, ir.Select); other != nil && a.sameValue(sel.Operand(0), other.Operand(0)) {
		ifTrue.ptr, ifFalse.ptr = other.Operand(1), other.Operand(2)
	}
	r := a.compare(span{sel.Operand(1), x.size}, ifTrue)
	if r.result == May {
		return r
	}
	return a.either(r, a.compare(span{sel.Operand(2), x.size}, ifFalse))
}

// maxPhiEntries keeps a question about a huge phi cheap.
const maxPhiEntries = 64

func (a *Analysis) comparePhi(x, y span) relation {
	phi := ir.AsInstr(x.ptr)
	if phi.NumOperands() == 0 || phi.NumOperands() > maxPhiEntries {
		return a.because(unknown, "The analysis gave up: the phi has too many entries.")
	}
	if other := ir.AsOp(y.ptr, ir.Phi); other != nil && other.Block() == phi.Block() && !a.crossIteration {
		return a.compareEdgeByEdge(phi, other, x.size, y.size)
	}
	var few [4]ir.Value
	sources, advances := phiSources(phi, few[:0])
	if len(sources) == 0 {
		return a.because(unknown, "The analysis gave up: the phi leads to further phis.")
	}
	if advances {
		x.size = Anywhere()
	}
	// An entry may have been computed in an earlier iteration than the other pointer.
	across := a.AcrossIterations()
	r := across.compare(span{sources[0], x.size}, y)
	for _, source := range sources[1:] {
		if r.result != May {
			r = a.either(r, across.compare(span{source, x.size}, y))
		}
	}
	if advances && r.result != No {
		return a.because(relation{result: May, why: r.why}, "%v moves in a loop, so it may be anywhere in its object.", phi)
	}
	return r
}

// compareEdgeByEdge relates two phis of one block, which always take their entries from the same edge.
func (a *Analysis) compareEdgeByEdge(x, y *ir.Instr, xSize, ySize Size) (r relation) {
	for i, from := range x.IncomingBlocks() {
		other := y.IncomingFrom(from)
		if other == nil {
			return unknown
		}
		onEdge := a.compare(span{x.Operand(i), xSize}, span{other, ySize})
		if i == 0 {
			r = onEdge
		}
		if r = a.either(r, onEdge); r.result == May {
			break
		}
	}
	return r
}

// phiSources lists the entries of a phi that are not offsets from the phi itself, and says whether
// there are such offsets. It lists none where following other phis would fan out.
func phiSources(phi *ir.Instr, room []ir.Value) (sources []ir.Value, advances bool) {
	sources = room
	hasPhi := false
	for _, entry := range phi.Operands() {
		switch {
		case entry == phi || slices.Contains(sources, entry):
		case facts.UnderlyingObject(entry) == phi:
			advances = true
		default:
			hasPhi = hasPhi || ir.AsOp(entry, ir.Phi) != nil
			sources = append(sources, entry)
		}
	}
	if hasPhi && len(sources) > 1 {
		return nil, advances
	}
	return sources, advances
}
