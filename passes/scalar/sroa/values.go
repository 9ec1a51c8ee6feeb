package sroa

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// This file does in registers what going through memory did: it reinterprets values, and reads and
// writes parts of them.

// canConvert reports whether casts can turn a value into what a load of another type would see.
func canConvert(from, to *ir.Type) bool {
	if from == to {
		return true
	}
	isBits := func(t *ir.Type) bool {
		return t.Bits() > 0 || t.Scalar().IsPointer() && !t.Context().Layout().IsNonIntegral(t.AddrSpace())
	}
	a, b := from.Scalar(), to.Scalar()
	switch {
	case from.IsScalable() || to.IsScalable() || from.SizeInBits() != to.SizeInBits():
		return false
	case a.IsPointer() && b.IsPointer():
		return a == b || isBits(a) && isBits(b) && a.SizeInBits() == b.SizeInBits()
	case a.IsPointer() && b.IsFloat() || a.IsFloat() && b.IsPointer():
		return false
	}
	return isBits(a) && isBits(b)
}

// emitter builds instructions whose names say which slice they came from.
type emitter struct {
	edit.Builder
	prefix string
}

func (e emitter) convert(v ir.Value, to *ir.Type) ir.Value {
	from := v.Type()
	if from.Scalar() == to.Scalar() {
		return e.Cast(ir.BitCast, v, to, "")
	}
	if from.Scalar().IsPointer() {
		v = e.Cast(ir.PtrToInt, v, from.IntPtrType(), "")
	}
	if to.Scalar().IsPointer() {
		return e.Cast(ir.IntToPtr, e.Cast(ir.BitCast, v, to.IntPtrType(), ""), to, "")
	}
	return e.Cast(ir.BitCast, v, to, "")
}

// shiftFor is how far up in an integer the part at a byte offset lies.
func shiftFor(whole, part *ir.Type, offset uint64) int {
	if whole.Context().Layout().BigEndian() {
		return int(8 * (whole.StoreSize() - part.StoreSize() - offset))
	}
	return int(8 * offset)
}

func (e emitter) extractInt(whole ir.Value, part *ir.Type, offset uint64, name string) ir.Value {
	if shift := shiftFor(whole.Type(), part, offset); shift != 0 {
		whole = e.Binary(ir.LShr, 0, whole, ir.ConstInt(whole.Type(), int64(shift)), e.prefix+name+".shift")
	}
	return e.Cast(ir.Trunc, whole, part, e.prefix+name+".trunc")
}

func (e emitter) insertInt(whole, part ir.Value, offset uint64) ir.Value {
	t, name := whole.Type(), e.prefix+"insert"
	if part.Type() == t {
		return part
	}
	shift := shiftFor(t, part.Type(), offset)
	others := apint.AllOnes(part.Type().Bits()).ZExt(t.Bits()).Shl(shift).Not()
	part = e.Cast(ir.ZExt, part, t, name+".ext")
	if shift != 0 {
		part = e.Binary(ir.Shl, 0, part, ir.ConstInt(t, int64(shift)), name+".shift")
	}
	return e.Binary(ir.Or, 0, e.Binary(ir.And, 0, whole, ir.ConstAP(t, others), name+".mask"), part, name+".insert")
}

func (e emitter) extractElements(vector ir.Value, first, count int) ir.Value {
	t, name := vector.Type(), e.prefix+"vec.extract"
	switch count {
	case int(t.Len()):
		return vector
	case 1:
		return e.Value(ir.NewExtractElement(vector, ir.ConstInt(t.Context().Int(32), int64(first))), name)
	}
	mask := make([]int, count)
	for i := range mask {
		mask[i] = first + i
	}
	return e.Value(ir.NewShuffle(vector, ir.Poison(t), mask), name)
}

func (e emitter) insertElements(vector, part ir.Value, first int) ir.Value {
	t, cx := vector.Type(), vector.Type().Context()
	switch {
	case part.Type() == t:
		return part
	case !part.Type().IsVector():
		return e.Value(ir.NewInsertElement(vector, part, ir.ConstInt(cx.Int(32), int64(first))), e.prefix+"vec.insert")
	}
	mask, isNew := make([]int, t.Len()), make([]ir.Constant, t.Len())
	for i := range mask {
		inPart := first <= i && i < first+int(part.Type().Len())
		if mask[i], isNew[i] = -1, cx.Bool(inPart); inPart {
			mask[i] = i - first
		}
	}
	widened := e.Value(ir.NewShuffle(part, ir.Poison(part.Type()), mask), e.prefix+"vec.expand")
	return e.Select(ir.Aggregate(ir.CompareType(t), isNew), widened, vector, e.prefix+"vecblend")
}

// repeatByte gives the integer that a memset leaves in some bytes.
func (e emitter) repeatByte(b ir.Value, size uint64) ir.Value {
	if size == 1 {
		return b
	}
	t := b.Type().Context().Int(int(8 * size))
	ones := apint.AllOnes(t.Bits()).UDiv(apint.New(t.Bits(), 0xff))
	return e.Binary(ir.Mul, 0, e.Cast(ir.ZExt, b, t, e.prefix+"zext"), ir.ConstAP(t, ones), e.prefix+"isplat")
}

func (e emitter) repeatElement(element ir.Value, count int) ir.Value {
	t := ir.VectorOf(count, element.Type(), false)
	first := e.Value(ir.NewInsertElement(ir.Poison(t), element, ir.Zero(t.Context().Int(64))), e.prefix+"vsplat.splatinsert")
	return e.Value(ir.NewShuffle(first, ir.Poison(t), make([]int, count)), e.prefix+"vsplat.splat")
}

func (e emitter) offsetBy(pointer ir.Value, offset uint64, name string) ir.Value {
	if offset == 0 {
		return pointer
	}
	bytes := ir.ConstInt(pointer.Type().IndexType(), int64(offset))
	if base, ok := pointer.(ir.Constant); ok { // left as written, for instcombine to merge
		return fold.GEPExpr(pointer.Type().Context().Int(8), ir.InBounds, nil, base, bytes)
	}
	return e.PtrAdd(pointer, bytes, ir.InBounds, name+"sroa_idx")
}

// copyAccessTags gives an access what is known of another, of which it does the part at an offset.
func copyAccessTags(part, whole *ir.Instr, offset uint64) {
	part.CopyMetadata(whole, ir.MDTBAA, ir.MDAliasScope, ir.MDNoAlias, ir.MDAccessGroup, ir.MDParallelLoopAccess)
	fields := whole.Metadata(ir.MDTBAAStruct)
	if fields == nil || part.IsCall() || part.Metadata(ir.MDTBAA) != nil {
		return
	}
	for i := 0; i+2 < fields.NumOperands(); i += 3 {
		start, _ := ir.MDAsInt(fields.Operand(i))
		size, _ := ir.MDAsInt(fields.Operand(i + 1))
		if start.Uint64() == offset && size.Uint64() == part.AccessType().StoreSize() {
			part.SetMetadata(ir.MDTBAA, fields.NodeAt(i+2))
		}
	}
}
