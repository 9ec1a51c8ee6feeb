package ir

import (
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// Kind says what sort of constant this is.
func (c *Const) Kind() ConstKind { return c.kind }

// Int is the value of an IntConst, or the bits of a FloatConst.
func (c *Const) Int() apint.Int { return c.bits }

// Float is the value of a FloatConst.
func (c *Const) Float() apfloat.Float { return apfloat.FromBits(c.typ.Format(), c.bits) }

// Bytes is the content of a BytesConst.
func (c *Const) Bytes() string { return c.bytes }

// Operands are the elements of an AggregateConst, the one element of a SplatConst, or the
// operands of an expression or a wrapper.
func (c *Const) Operands() []Constant { return c.operands }

// NumOperands counts the operands.
func (c *Const) NumOperands() int { return len(c.operands) }

// Operand is one of the operands.
func (c *Const) Operand(i int) Value { return c.operands[i] }

// Op is the opcode of an ExprConst.
func (c *Const) Op() Opcode { return c.op }

// Flags are the flags of an ExprConst.
func (c *Const) Flags() Flags { return c.flags }

// ElemType is the type that a getelementptr indexes.
func (c *Const) ElemType() *Type { return c.elemType }

// InRange holds the two bounds of a getelementptr's inrange clause, or is nil.
func (c *Const) InRange() []apint.Int { return c.inRange }

// Block is the block of a BlockAddressConst.
func (c *Const) Block() *Block { return c.block }

// Asm is the assembly of an AsmConst.
func (c *Const) Asm() InlineAsm { return *c.asm }

// MentionsGlobal reports whether the constant depends on an address.
func (c *Const) MentionsGlobal() bool { return c.mentionsGlobal }

// Depth is how many levels of constants are nested inside this one, up to 255.
func (c *Const) Depth() int { return int(c.depth) }

// Element returns element i of a struct, array or vector, whatever its form. It returns nil if
// there is no such element, or the constant is an expression.
func (c *Const) Element(i int) Constant {
	t := c.typ.Member(i)
	if t == nil || i < 0 || uint64(i) >= c.typ.Len() {
		return nil
	}
	switch c.kind {
	case AggregateConst:
		return c.operands[i]
	case SplatConst:
		return c.operands[0]
	case BytesConst:
		return ConstInt(t, int64(c.bytes[i]))
	case ZeroConst:
		return Zero(t)
	case UndefConst:
		return Undef(t)
	case PoisonConst:
		return Poison(t)
	}
	return nil
}

// AsConst returns v if it is a *Const, or nil.
func AsConst(v Value) *Const {
	c, _ := v.(*Const)
	return c
}

// IsConstant reports whether v is a *Const or a global.
func IsConstant(v Value) bool {
	switch v.(type) {
	case *Const, *Function, *GlobalVar, *Alias:
		return true
	}
	return false
}

// AsInt returns the value of a scalar integer constant.
func AsInt(v Value) (apint.Int, bool) {
	if c, ok := v.(*Const); ok && c.kind == IntConst {
		return c.bits, true
	}
	return apint.Int{}, false
}

// AsIntOrSplat returns the value of an integer constant, or of a vector that repeats one.
func AsIntOrSplat(v Value) (apint.Int, bool) { return AsInt(repeatedElement(v)) }

// AsFloatOrSplat returns the value of a float constant, or of a vector that repeats one.
func AsFloatOrSplat(v Value) (apfloat.Float, bool) {
	if c, ok := repeatedElement(v).(*Const); ok && c.kind == FloatConst {
		return c.Float(), true
	}
	return apfloat.Float{}, false
}

func repeatedElement(v Value) Value {
	if c, ok := v.(*Const); ok && c.typ.kind == VectorType && (c.kind == SplatConst || c.kind == ZeroConst) {
		return c.Element(0)
	}
	return v
}

func isKind(v Value, kind ConstKind) bool {
	c, ok := v.(*Const)
	return ok && c.kind == kind
}

// IsPoison reports whether v is the constant poison.
func IsPoison(v Value) bool { return isKind(v, PoisonConst) }

// IsUndefOrPoison reports whether v is the constant undef or the constant poison.
func IsUndefOrPoison(v Value) bool { return isKind(v, UndefConst) || isKind(v, PoisonConst) }

// IsZero reports whether v is a constant whose bits are all zero: 0, +0.0, null or zeroinitializer.
func IsZero(v Value) bool {
	c, ok := v.(*Const)
	return ok && (c.kind == ZeroConst || c.kind <= FloatConst && c.bits.IsZero())
}

// IsOne reports whether v is the integer 1, or a vector of it.
func IsOne(v Value) bool {
	n, ok := AsIntOrSplat(v)
	return ok && n.IsOne()
}

// IsAllOnes reports whether v is the integer -1, or a vector of it.
func IsAllOnes(v Value) bool {
	n, ok := AsIntOrSplat(v)
	return ok && n.IsAllOnes()
}
