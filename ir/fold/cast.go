// Casts of constants.

package fold

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// Cast folds a cast. The result may be an expression, for the casts that can be one.
func Cast(op ir.Opcode, c ir.Constant, to *ir.Type) ir.Constant {
	var result ir.Constant
	switch op {
	case ir.PtrToInt, ir.PtrToAddr:
		result = pointerToInt(op, c, to)
	case ir.IntToPtr:
		if inner := asExpr(c, ir.PtrToInt); inner != nil && c.Type().Bits() >= to.IntPtrType().Bits() {
			result = keepIf(inner.Operands()[0].Type() == to, inner.Operands()[0])
		}
	case ir.BitCast:
		result = reinterpret(c, to)
	}
	if result != nil {
		return result
	}
	return castOrExpr(op, c, to)
}

// Resize folds whichever of trunc, zext and sext takes an integer to the type.
func Resize(c ir.Constant, to *ir.Type, signed bool) ir.Constant {
	switch {
	case c.Type() == to:
		return c
	case c.Type().Bits() > to.Bits():
		return Cast(ir.Trunc, c, to)
	case signed:
		return Cast(ir.SExt, c, to)
	}
	return Cast(ir.ZExt, c, to)
}

// CastExpr returns trunc, bitcast or a cast of pointers as a constant, folded if that is possible on every target.
func CastExpr(op ir.Opcode, c ir.Constant, to *ir.Type) ir.Constant {
	if result := cast(op, c, to); result != nil {
		return result
	}
	return ir.ConstExpr(op, to, 0, c)
}

func castOrExpr(op ir.Opcode, c ir.Constant, to *ir.Type) ir.Constant {
	switch op {
	case ir.Trunc, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.BitCast, ir.AddrSpaceCast:
		return CastExpr(op, c, to)
	}
	return cast(op, c, to)
}

func cast(op ir.Opcode, c ir.Constant, to *ir.Type) ir.Constant {
	from := c.Type()
	switch {
	case from == to:
		return c
	case ir.IsPoison(c):
		return ir.Poison(to)
	case isUndef(c) && (op == ir.ZExt || op == ir.SExt || op == ir.UIToFP || op == ir.SIToFP):
		return ir.Zero(to) // not every value can come out of these
	case isUndef(c):
		return ir.Undef(to)
	case to.Kind() == ir.AMXType:
		return nil
	case ir.IsZero(c) && op != ir.AddrSpaceCast: // null need not be null in another address space
		return ir.Zero(to)
	case isExpr(c):
		if inner := ir.AsConst(c); inner.Op() == op && (op == ir.Trunc || op == ir.BitCast || op == ir.AddrSpaceCast) || inner.Op() == ir.PtrToInt && op == ir.Trunc {
			return CastExpr(inner.Op(), inner.Operands()[0], to)
		}
		return nil
	case from.IsVector() && to.IsVector() && from.Len() == to.Len():
		return lanewise(to, func(lane []ir.Constant) ir.Constant { return castOrExpr(op, lane[0], to.Elem()) }, c)
	case op == ir.BitCast:
		return bitCast(c, to)
	}
	return castNumber(op, c, to)
}

func castNumber(op ir.Opcode, c ir.Constant, to *ir.Type) ir.Constant {
	n, isInt := ir.AsInt(c)
	x, isFloat := asFloat(c)
	switch {
	case isInt && to.IsInt():
		result, _ := IntCast(op, 0, n, to.Bits())
		return ir.ConstAP(to, result)
	case isInt && to.IsFloat() && (to.Format().IsIEEE() || n.Width() <= to.Format().Precision()):
		result, _ := IntToFloat(op, 0, n, to.Format())
		return ir.ConstFloat(to, result)
	case isFloat && to.IsInt():
		result, outcome := FloatToInt(op, x, to.Bits())
		return intResult(to, result, outcome)
	case isFloat && (to.Format().IsIEEE() || x.Format() != apfloat.X87):
		result, _ := FloatCast(0, x, to.Format())
		return ir.ConstFloat(to, result)
	}
	return nil
}

// bitCast folds the bitcasts that do not depend on byte order, as the halves of a ppc_fp128 do.
func bitCast(c ir.Constant, to *ir.Type) ir.Constant {
	from := c.Type()
	bits, isNumber := numberBits(c)
	switch {
	case from.Bits() > 0 && c == ir.Constant(ir.AllOnes(from)):
		return ir.AllOnes(to)
	case !isNumber:
		return nil
	case to.IsVector():
		return CastExpr(ir.BitCast, ir.Splat(ir.VectorOf(1, from, false), c), to)
	case from.Kind() == ir.PPCFP128Type || to.Kind() == ir.PPCFP128Type:
		return nil
	}
	return numberFromBits(to, bits)
}

// numberBits returns the encoding of a scalar integer or float.
func numberBits(v ir.Constant) (apint.Int, bool) {
	if c := ir.AsConst(v); c != nil && (c.Kind() == ir.IntConst || c.Kind() == ir.FloatConst) {
		return c.Int(), true
	}
	return apint.Int{}, false
}

func numberFromBits(t *ir.Type, bits apint.Int) ir.Constant {
	if t.IsFloat() {
		return ir.ConstFloat(t, apfloat.FromBits(t.Format(), bits))
	}
	return ir.ConstAP(t, bits)
}

// maxReinterpretedBits bounds the work of regrouping lanes, which goes through one wide integer.
const maxReinterpretedBits = 1 << 14

// reinterpret folds a bitcast that changes the number of lanes. A lane of the result that lies in one
// undef or poison lane is undef; elsewhere such lanes count as zeros.
func reinterpret(c ir.Constant, to *ir.Type) ir.Constant {
	from := c.Type()
	if ir.IsUndefOrPoison(c) || from.Bits() == 0 || to.Bits() == 0 || from.Bits() == to.Bits() && from.IsVector() == to.IsVector() ||
		from.IsScalable() || from.SizeInBits() > maxReinterpretedBits ||
		from.Scalar().Kind() == ir.PPCFP128Type || to.Scalar().Kind() == ir.PPCFP128Type {
		return nil
	}
	size := int(from.SizeInBits())
	position := func(lane, width int) int {
		if to.Context().Layout().BigEndian() {
			return size - (lane+1)*width
		}
		return lane * width
	}
	source := []ir.Constant{c}
	if from.IsVector() {
		source = elements(c)
	}
	if source == nil {
		return nil
	}
	all := apint.Zero(size)
	for i, lane := range source {
		if bits, ok := numberBits(lane); ok {
			all = all.Insert(bits, position(i, from.Bits()))
		} else if !ir.IsUndefOrPoison(lane) {
			return nil
		}
	}
	if !to.IsVector() {
		return numberFromBits(to, all)
	}
	return build(to, func(i int) ir.Constant {
		first, last := i*to.Bits()/from.Bits(), ((i+1)*to.Bits()-1)/from.Bits()
		if first == last && ir.IsUndefOrPoison(source[first]) {
			return ir.Undef(to.Elem())
		}
		return numberFromBits(to.Elem(), all.Extract(to.Bits(), position(i, to.Bits())))
	})
}

// pointerToInt folds the address of a pointer that was made from an integer, or from null.
func pointerToInt(op ir.Opcode, c ir.Constant, to *ir.Type) ir.Constant {
	whole := c.Type().IntPtrType()
	if op == ir.PtrToAddr {
		whole = c.Type().IndexType()
	}
	var address ir.Constant
	if inner := asExpr(c, ir.IntToPtr); inner != nil {
		address = Resize(inner.Operands()[0], whole, false)
	} else if asExpr(c, ir.GetElementPtr) != nil && c.Type().IsPointer() {
		if base, offset, _ := SplitAddress(c); ir.IsZero(base) {
			address = ir.ConstAP(c.Type().IndexType(), offset)
		}
	}
	if address == nil {
		return nil
	}
	return Resize(address, to, false)
}
