// Constant addresses: a base, usually a global, and an offset from it.

package fold

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// GEPExpr returns a getelementptr as a constant, folded if that is possible on every target.
// The operands are the base and the indices; inRange is nil, or the bounds of an inrange clause.
func GEPExpr(elemType *ir.Type, flags ir.Flags, inRange []apint.Int, operands ...ir.Constant) ir.Constant {
	base, t := operands[0], operands[0].Type()
	stays := inRange == nil || len(operands) == 1
	for _, index := range operands[1:] {
		stays = stays && (ir.IsZero(index) || ir.IsUndefOrPoison(index))
		if index.Type().IsVector() {
			t = index.Type().WithScalar(t.Scalar())
		}
	}
	switch {
	case ir.IsPoison(base):
		return ir.Poison(t)
	case isUndef(base):
		return ir.Undef(t)
	case stays && t != base.Type():
		return ir.Splat(t, base)
	case stays:
		return base
	}
	return ir.ConstGEP(elemType, flags, inRange, shapeIndices(elemType, t, operands)...)
}

// shapeIndices makes field numbers scalars, and the other indices of a vector of addresses vectors.
func shapeIndices(elemType, result *ir.Type, operands []ir.Constant) []ir.Constant {
	if !result.IsVector() {
		return operands
	}
	operands = slices.Clone(operands)
	for i := 1; i < len(operands); i++ {
		index := operands[i]
		isField := i > 1 && ir.IndexedType(elemType, operands[1:i]).IsStruct()
		switch {
		case isField && index.Type().IsVector():
			operands[i] = element(index, 0)
		case !isField && !index.Type().IsVector():
			operands[i] = ir.Splat(result.WithScalar(index.Type()), index)
		}
	}
	return operands
}

// GEP folds a getelementptr, where it can to the canonical form: one offset in bytes from a base.
// The operands are the base and the indices.
func GEP(elemType *ir.Type, flags ir.Flags, operands ...ir.Constant) ir.Constant {
	return gep(elemType, flags, nil, operands)
}

func gep(elemType *ir.Type, flags ir.Flags, inRange []apint.Int, operands []ir.Constant) ir.Constant {
	if elemType.IsScalable() {
		return nil
	}
	result := GEPExpr(elemType, flags, inRange, operands...)
	outer := asExpr(result, ir.GetElementPtr)
	if outer == nil || !outer.Type().IsPointer() {
		return result
	}
	t := outer.Type()
	base, offset, flags, inRange := result, apint.Zero(t.IndexType().Bits()), outer.Flags(), nil
	for inner := outer; inner != nil; inner = asExpr(base, ir.GetElementPtr) {
		step, ok := offsetOf(inner)
		if !ok || inRange != nil && inner.InRange() != nil {
			break
		}
		for _, bound := range inner.InRange() {
			inRange = append(inRange, bound.SExt(offset.Width()).Sub(offset))
		}
		sum, overflow := offset.SAddOverflow(step)
		if flags &= inner.Flags(); overflow && !flags.Has(ir.InBounds) {
			flags &^= ir.NUSW
		}
		base, offset = inner.Operands()[0], sum
	}
	if base == result {
		return result
	}
	if address, ok := literalAddress(base); ok {
		moved := address.Insert(address.Trunc(offset.Width()).Add(offset), 0)
		return CastExpr(ir.IntToPtr, ir.ConstAP(t.IntPtrType(), moved), t)
	}
	if size := objectSize(base); size > 0 && !offset.IsNegative() && offset.IsUint64() && offset.Uint64() <= size {
		flags |= ir.InBounds | ir.NUSW
	}
	if flags.Has(ir.NUSW) && !offset.IsNegative() {
		flags |= ir.NUW
	}
	return GEPExpr(t.Context().Int(8), flags, inRange, base, ir.ConstAP(t.IndexType(), offset))
}

// literalAddress returns the number that a pointer is, if it is null or made from an integer.
func literalAddress(pointer ir.Constant) (apint.Int, bool) {
	t := pointer.Type()
	address, ok := apint.Zero(1), ir.IsZero(pointer)
	if cast := asExpr(pointer, ir.IntToPtr); cast != nil {
		address, ok = ir.AsInt(cast.Operands()[0])
	}
	return address.ZExt(t.IntPtrType().Bits()), ok && !t.Context().Layout().IsNonIntegral(t.AddrSpace())
}

// offsetOf returns the bytes that a scalar getelementptr adds, if its indices are all numbers.
func offsetOf(gep *ir.Const) (apint.Int, bool) {
	offset, ok := ir.ConstantOffset(gep)
	return apint.NewSigned(gep.Type().IndexType().Bits(), offset), ok
}

// SplitAddress takes the constant offsets off a scalar pointer, and looks through the aliases whose
// target is certain. It reports whether every step was inbounds.
func SplitAddress(pointer ir.Constant) (base ir.Constant, offset apint.Int, inBounds bool) {
	const maxSteps = 64 // aliases that nobody has verified may form a cycle
	base, offset, inBounds = pointer, apint.Zero(pointer.Type().IndexType().Bits()), true
	for range maxSteps {
		if alias, ok := base.(*ir.Alias); ok && !alias.IsIFunc() && !alias.IsInterposable() && alias.Target() != nil {
			base = alias.Target()
			continue
		}
		gep := asExpr(base, ir.GetElementPtr)
		if gep == nil {
			break
		}
		step, ok := offsetOf(gep)
		if !ok {
			break
		}
		base, offset, inBounds = gep.Operands()[0], offset.Add(step), inBounds && gep.Flags().Has(ir.InBounds)
	}
	return base, offset, inBounds
}

// objectSize returns how many bytes are sure to exist at an address: 0 unless it is a variable.
func objectSize(base ir.Constant) uint64 {
	if g, ok := base.(*ir.GlobalVar); ok && g.ValueType().IsSized() && g.Linkage() != ir.ExternWeakLinkage {
		return g.ValueType().StoreSize()
	}
	return 0
}

// Alignment returns a power of two that is sure to divide the address of a global.
func Alignment(g ir.Global) uint64 {
	written, t := g.Props().Align, g.ValueType()
	switch g := g.(type) {
	case *ir.Function:
		return max(t.Context().Layout().FunctionAlign(written), 1)
	case *ir.GlobalVar:
		switch {
		case written != 0 || !t.IsSized():
		case g.HasExactDefinition():
			return t.PreferredAlign()
		default:
			return t.Align()
		}
	}
	return max(written, 1)
}
