// Unary and binary operators on constants, undef and poison among them.

package fold

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// FNeg folds fneg.
func FNeg(c ir.Constant) ir.Constant {
	if x, ok := asFloat(c); ok {
		return ir.ConstFloat(c.Type(), x.Neg())
	}
	if ir.IsUndefOrPoison(c) {
		return c
	}
	return lanewise(c.Type(), func(lane []ir.Constant) ir.Constant { return FNeg(lane[0]) }, c)
}

// Binary folds a binary operator. The result may be an add, sub or xor expression.
func Binary(op ir.Opcode, x, y ir.Constant) ir.Constant {
	if isExpr(x) || isExpr(y) {
		if result := addressArithmetic(op, x, y); result != nil {
			return result
		}
	}
	return binaryOrExpr(op, x, y)
}

// BinaryExpr returns add, sub or xor of two constants, folded if that is possible on every target.
func BinaryExpr(op ir.Opcode, flags ir.Flags, x, y ir.Constant) ir.Constant {
	if result := binary(op, x, y); result != nil {
		return result
	}
	return ir.ConstExpr(op, x.Type(), flags, x, y)
}

func binaryOrExpr(op ir.Opcode, x, y ir.Constant) ir.Constant {
	if op == ir.Add || op == ir.Sub || op == ir.Xor {
		return BinaryExpr(op, 0, x, y)
	}
	return binary(op, x, y)
}

// Identity returns the constant e of type t for which "x op e" is always x, or nil if there is none.
func Identity(op ir.Opcode, t *ir.Type) ir.Constant {
	switch op {
	case ir.Add, ir.Sub, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.FSub:
		return ir.Zero(t)
	case ir.Mul, ir.UDiv, ir.SDiv:
		return ir.ConstInt(t, 1)
	case ir.And:
		return ir.AllOnes(t)
	case ir.FAdd:
		return ir.ConstFloat(t, apfloat.Zero(t.Format(), true))
	case ir.FMul, ir.FDiv:
		return ir.ConstFloat(t, apfloat.FromFloat64(t.Format(), 1))
	}
	return nil
}

// Absorber returns the constant z of type t for which "x op z" is always z, or nil if there is none.
func Absorber(op ir.Opcode, t *ir.Type) ir.Constant {
	switch op {
	case ir.Mul, ir.And:
		return ir.Zero(t)
	case ir.Or:
		return ir.AllOnes(t)
	}
	return nil
}

func binary(op ir.Opcode, x, y ir.Constant) ir.Constant {
	t := x.Type()
	// In one bit, 1 is also -1: LLVM lets dividing by it change nothing, rather than overflow.
	if a, ok := ir.AsInt(x); ok && !(t.IsBool() && op.IsIntDivRem()) {
		if b, ok := ir.AsInt(y); ok {
			result, outcome := IntBinary(op, 0, a, b)
			return intResult(t, result, outcome)
		}
	}
	switch identity := Identity(op, t); {
	case x == identity && op.IsCommutative():
		return y
	case y == identity:
		return x
	case ir.IsPoison(x) || ir.IsPoison(y), op.IsIntDivRem() && ir.IsZero(y):
		return ir.Poison(t)
	case !t.IsFixedVector() && (isUndef(x) || isUndef(y)):
		return binaryWithUndef(op, x, y)
	}
	if a, ok := asFloat(x); ok && a.Format().IsIEEE() {
		if b, ok := asFloat(y); ok {
			result, _ := FloatBinary(op, 0, a, b)
			return ir.ConstFloat(t, result)
		}
	}
	if result := lanewise(t, func(lane []ir.Constant) ir.Constant { return binaryOrExpr(op, lane[0], lane[1]) }, x, y); result != nil {
		return result
	}
	return binaryWithExpr(op, x, y)
}

// binaryWithUndef picks for undef whichever value gives the simplest result.
// The result stays undef only if some choice can give every value.
func binaryWithUndef(op ir.Opcode, x, y ir.Constant) ir.Constant {
	t := x.Type()
	isOdd := func(c ir.Constant) bool {
		n, ok := ir.AsIntOrSplat(c)
		return ok && n.Bit(0)
	}
	switch {
	case (op.IsIntDivRem() || op.IsShift()) && isUndef(y):
		return ir.Poison(t) // it could be a zero divisor, or too long a shift
	case op == ir.Xor && x == y:
		return ir.Zero(t) // people write this to clear a register
	case x == y, op == ir.Add, op == ir.Sub, op == ir.Xor, op == ir.Mul && (isOdd(x) || isOdd(y)):
		return ir.Undef(t)
	case op == ir.FSub && x == Identity(ir.FAdd, t):
		return ir.Undef(t) // a negation
	case t.Scalar().IsFloat():
		return ir.ConstFloat(t, apfloat.NaN(t.Format()))
	case op == ir.Or:
		return ir.AllOnes(t)
	}
	return ir.Zero(t)
}

// binaryWithExpr uses algebra where an operand is an expression, whose value only the linker knows.
func binaryWithExpr(op ir.Opcode, x, y ir.Constant) ir.Constant {
	t := x.Type()
	switch {
	case op.IsCommutative() && !isExpr(x) && isExpr(y):
		if _, isInt := ir.AsInt(x); isInt {
			return binaryOrExpr(op, y, x)
		}
		return binary(op, y, x)
	case y == Absorber(op, t), ir.IsZero(x) && (op.IsShift() || op.IsIntDivRem()):
		return orElse(Absorber(op, t), x)
	case (op == ir.URem || op == ir.SRem) && (ir.IsOne(y) || t.IsBool()):
		return ir.Zero(t)
	}
	if inner := asExpr(x, op); inner != nil && op.IsAssociative() {
		if joined := BinaryExpr(op, 0, inner.Operands()[1], y); asExpr(joined, op) == nil {
			return BinaryExpr(op, 0, inner.Operands()[0], joined)
		}
	}
	switch {
	case t.IsBool() && (op == ir.Add || op == ir.Sub):
		return BinaryExpr(ir.Xor, 0, x, y)
	case t.IsBool() && (op.IsShift() || op.IsIntDivRem()):
		return x // only one right operand is allowed, and it changes nothing
	}
	return nil
}

// orElse returns c, or the fallback if c is nil.
func orElse(c, fallback ir.Constant) ir.Constant {
	if c != nil {
		return c
	}
	return fallback
}

// addressArithmetic finds the distance between two places in one global, and the bits of an address that its alignment fixes.
func addressArithmetic(op ir.Opcode, x, y ir.Constant) ir.Constant {
	if !x.Type().IsInt() {
		return nil
	}
	switch op {
	case ir.Sub:
		a, aOffset := addressAsInt(x)
		b, bOffset := addressAsInt(y)
		if a != nil && a == b {
			return ir.ConstAP(x.Type(), aOffset.Sub(bOffset).SExt(x.Type().Bits()))
		}
	case ir.And:
		a, b := knownBits(x), knownBits(y)
		if value, ok := a.And(b).Constant(); ok {
			return ir.ConstAP(x.Type(), value)
		}
		if a.UMax().IsSubsetOf(b.One) {
			return x
		}
		return keepIf(b.UMax().IsSubsetOf(a.One), y)
	}
	return nil
}

// addressAsInt returns the global and the offset in it, if c is such an address as an integer.
func addressAsInt(c ir.Constant) (ir.Global, apint.Int) {
	cast := asExpr(c, ir.PtrToInt)
	if cast == nil {
		cast = asExpr(c, ir.PtrToAddr)
	}
	if cast == nil {
		return nil, apint.Int{}
	}
	base, offset, _ := SplitAddress(cast.Operands()[0])
	global, _ := base.(ir.Global)
	return global, offset
}

func knownBits(c ir.Constant) apint.Known {
	width := c.Type().Bits()
	if n, ok := ir.AsInt(c); ok {
		return apint.KnownConstant(n)
	}
	global, offset := addressAsInt(c)
	if global == nil {
		return apint.Unknown(width)
	}
	low := apint.New(offset.Width(), Alignment(global)-1)
	return apint.Known{Zero: low.AndNot(offset), One: low.And(offset)}.AnyExt(global.Type().IntPtrType().Bits()).ZExt(width)
}
