package ir

// Operator is an instruction or a constant expression, for code that treats the two alike.
type Operator interface {
	Value
	Op() Opcode
	Flags() Flags
	NumOperands() int
	Operand(i int) Value
	ElemType() *Type
}

// AsOperator returns v if it is an instruction or a constant expression, or nil.
func AsOperator(v Value) Operator {
	switch v := v.(type) {
	case *Instr:
		return v
	case *Const:
		if v.kind == ExprConst {
			return v
		}
	}
	return nil
}

// HasAllZeroIndices reports whether a getelementptr leaves its base where it is.
func HasAllZeroIndices(gep Operator) bool {
	for i := 1; i < gep.NumOperands(); i++ {
		if !IsZero(gep.Operand(i)) {
			return false
		}
	}
	return true
}

// IndexStep is what one index of a getelementptr adds to the address: a field's Offset in a
// Struct, or else the index times the AllocSize of Elem.
type IndexStep struct {
	Index  Value
	Struct *Type
	Offset uint64
	Elem   *Type // the type that the index selects
}

// IndexSteps yields the step of each index of a valid getelementptr, with its operand number.
func IndexSteps(gep Operator) func(yield func(int, IndexStep) bool) {
	return func(yield func(int, IndexStep) bool) {
		t := gep.ElemType()
		for i := 1; i < gep.NumOperands(); i++ {
			step := IndexStep{Index: gep.Operand(i), Elem: t}
			if i > 1 && t.IsStruct() {
				field, _ := AsIntOrSplat(step.Index)
				step.Struct, step.Offset, step.Elem = t, t.FieldOffset(int(field.Uint64())), t.members[field.Uint64()]
			} else if i > 1 {
				step.Elem = t.elem
			}
			if t = step.Elem; !yield(i, step) {
				return
			}
		}
	}
}

// ConstantOffset is the number of bytes that a getelementptr adds, if that is a constant. It wraps
// at the pointer's index width, and is unknown where that is above 64 bits.
func ConstantOffset(gep Operator) (offset int64, ok bool) {
	bits := gep.Type().cx.layout.IndexBits(gep.Type().AddrSpace())
	if bits > 64 {
		return 0, false
	}
	// Alias analysis asks this more than anything else, and mostly of an instruction with one index.
	if in, _ := gep.(*Instr); in != nil && len(in.operands) == 2 && in.typ.IsPointer() && !in.elemType.IsScalable() {
		index, isConstant := AsInt(in.Operand(1))
		if !isConstant || index.IsZero() {
			return 0, isConstant
		}
		return index.Int64() * int64(in.elemType.AllocSize()) << (64 - bits) >> (64 - bits), true
	}
	for _, step := range IndexSteps(gep) {
		index, isConstant := AsIntOrSplat(step.Index)
		switch {
		case !isConstant:
			return 0, false
		case index.IsZero():
		case step.Elem.IsScalable():
			return 0, false
		case step.Struct != nil:
			offset += int64(step.Offset)
		default:
			offset += index.Int64() * int64(step.Elem.AllocSize())
		}
	}
	return offset << (64 - bits) >> (64 - bits), true
}

// IndexedType is the type that a getelementptr's indices arrive at, or nil if they do not fit it.
func IndexedType[V Value](elemType *Type, indices []V) *Type {
	t := elemType
	for _, index := range indices[min(1, len(indices)):] {
		field, isConstant := AsIntOrSplat(index)
		switch {
		case !t.IsStruct():
			t = t.Member(0)
		case isConstant && field.Width() == 32 && !index.Type().scalable:
			t = t.Member(int(field.Int64()))
		default:
			return nil
		}
		if t == nil {
			return nil
		}
	}
	return t
}

// MemberType is the type that the indices of an extractvalue arrive at, or nil if they do not fit.
func MemberType(aggregate *Type, indices []int) *Type {
	t := aggregate
	for _, i := range indices {
		if !t.IsAggregate() || i < 0 || uint64(i) >= t.Len() {
			return nil
		}
		t = t.Member(i)
	}
	return t
}

// gepType is a vector of pointers if the base or any index is a vector.
func gepType[V Value](base *Type, indices []V) *Type {
	for _, index := range indices {
		if index.Type().IsVector() && !base.IsVector() {
			return index.Type().WithScalar(base)
		}
	}
	return base
}

// CastIsValid reports whether a cast instruction can turn one type into another.
func CastIsValid(op Opcode, from, to *Type) bool {
	sameShape := from.IsVector() == to.IsVector() && (!from.IsVector() || from.number == to.number && from.scalable == to.scalable)
	source, target := from.Scalar(), to.Scalar()
	switch op {
	case Trunc:
		return sameShape && source.IsInt() && target.IsInt() && source.Bits() > target.Bits()
	case ZExt, SExt:
		return sameShape && source.IsInt() && target.IsInt() && source.Bits() < target.Bits()
	case FPTrunc:
		return sameShape && source.IsFloat() && target.IsFloat() && source.Bits() > target.Bits()
	case FPExt:
		return sameShape && source.IsFloat() && target.IsFloat() && source.Bits() < target.Bits()
	case UIToFP, SIToFP:
		return sameShape && source.IsInt() && target.IsFloat()
	case FPToUI, FPToSI:
		return sameShape && source.IsFloat() && target.IsInt()
	case PtrToInt, PtrToAddr:
		return sameShape && source.IsPointer() && target.IsInt()
	case IntToPtr:
		return sameShape && source.IsInt() && target.IsPointer()
	case AddrSpaceCast:
		return sameShape && source.IsPointer() && target.IsPointer() && source != target
	case BitCast:
		if source.IsPointer() || target.IsPointer() {
			return source == target && from.SizeInBits() == to.SizeInBits() && from.scalable == to.scalable
		}
		isBits := func(t *Type) bool { return t.Bits() > 0 || t.kind == AMXType }
		return isBits(from) && isBits(to) && from.SizeInBits() == to.SizeInBits() && from.scalable == to.scalable
	}
	return false
}
