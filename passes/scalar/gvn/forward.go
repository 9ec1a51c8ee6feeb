package gvn

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// This file works out a load's value from the instruction that it depends on, which may have accessed
// more bytes, or the same ones as another type.

// source says how to get the value of a load without loading.
type source struct {
	block  *ir.Block // at whose end it is available
	value  ir.Value  // holds the bytes; nil in a dead block
	offset int64     // of the load's bytes within value

	isLoaded bool         // value is a load from the same memory
	isFill   bool         // value is the byte that a memset repeats
	arms     [2]*ir.Instr // if set, value is a select of addresses, and these load from them
}

// sourceOf reports whether a dependence determines the value of a load, and how.
func (p *pass) sourceOf(load *ir.Instr, d dependence) (source, bool) {
	s, t, on := source{block: d.block}, load.Type(), d.on
	switch {
	case on == nil:
	case on.Op() == ir.Load || on.Op() == ir.Store:
		return p.sourceInAccess(load, d)
	case d.kind == clobbered:
		if on.IsMemIntrinsic() && !load.IsAtomic() {
			return sourceInMemIntrinsic(t, d)
		}
	case on.Op() == ir.Select:
		s.value, s.arms = on, [2]*ir.Instr{p.loadBefore(on, on.Operand(1), load), p.loadBefore(on, on.Operand(2), load)}
		return s, s.arms[0] != nil && s.arms[1] != nil && !load.IsAtomic()
	case on.Op() == ir.Alloca || on.IsLifetimeMarker():
		s.value = ir.Undef(t)
	default:
		if initial := libcall.InitialValue(on, t); initial != nil {
			s.value = initial
		}
	}
	return s, s.value != nil
}

func (p *pass) sourceInAccess(load *ir.Instr, d dependence) (s source, ok bool) {
	s = source{block: d.block, value: d.on, isLoaded: true}
	if d.on.Op() == ir.Store {
		s.value, s.isLoaded = d.on.Operand(0), false
	}
	if load.IsAtomic() && !d.on.IsAtomic() || !canExtract(s.value, load.Type()) {
		return s, false
	}
	if d.kind == defined {
		return s, true
	}
	if d.on == load || !isPlainBits(load.Type()) {
		return s, false
	}
	if s.offset, ok = alias.Offset(d.on.Address(), d.address); !ok && s.isLoaded {
		s.offset, ok = p.aa.Distance(alias.Of(d.on), alias.Location{Ptr: d.address, Size: alias.SizeOf(load.Type())})
	}
	return s, ok && liesWithin(load.Type(), s.offset, s.value.Type().SizeInBits()/8)
}

func sourceInMemIntrinsic(t *ir.Type, d dependence) (s source, ok bool) {
	call := d.on
	length, isFixed := ir.AsInt(call.Operand(2))
	offset, isKnown := alias.Offset(call.Operand(0), d.address)
	if !isFixed || !isKnown || !length.IsUint64() || !isPlainBits(t) || !liesWithin(t, offset, length.Uint64()) {
		return s, false
	}
	s.block = d.block
	if from := call.Operand(1); !from.Type().IsPointer() {
		s.value, s.isFill = from, true
		return s, from.Type().IsInt() && from.Type().Bits() == 8 && (!isNonIntegral(t) || ir.IsZero(from))
	} else if c, isConstant := from.(ir.Constant); isConstant {
		address := fold.GEPExpr(t.Context().Int(8), 0, nil, c, ir.ConstInt(c.Type().IndexType(), offset))
		if content := fold.Load(t, address); content != nil {
			s.value = content
		}
	}
	return s, s.value != nil
}

// loadBefore finds a load like another, from an address, whose value is still there at an instruction.
// Round a loop, it may be that load itself.
func (p *pass) loadBefore(at *ir.Instr, address ir.Value, like *ir.Instr) *ir.Instr {
	loc := alias.Of(like)
	loc.Ptr = address
	for in, budget := at, maxScan; budget > 0 && !p.aa.MayWrite(in, loc); budget-- {
		if in.Op() == ir.Load && in.Address() == address && in.Type() == like.Type() {
			return in
		}
		if in.Prev() != nil {
			in = in.Prev()
		} else if pred := in.Block().SinglePred(); pred != nil {
			in = pred.Last()
		} else {
			break
		}
	}
	return nil
}

func liesWithin(t *ir.Type, offset int64, size uint64) bool {
	return t.SizeInBits()%8 == 0 && offset >= 0 && uint64(offset)+t.StoreSize() <= size
}

// isPlainBits reports whether a type can be cast to an integer and back.
func isPlainBits(t *ir.Type) bool {
	scalar := t.Scalar()
	return !t.IsScalable() && (scalar.IsInt() || scalar.IsFloat() || scalar.IsPointer())
}

func isNonIntegral(t *ir.Type) bool {
	return t.Scalar().IsPointer() && t.Context().Layout().IsNonIntegral(t.Scalar().AddrSpace())
}

// canExtract reports whether a value of a type can be made from some of the bytes of v.
func canExtract(v ir.Value, t *ir.Type) bool {
	from := v.Type()
	switch {
	case from == t:
		return true
	case from.IsScalable() && t.IsScalable():
		return from.IsVector() && t.IsVector() && ir.CastIsValid(ir.BitCast, from, t)
	case !isPlainBits(from) || !isPlainBits(t) || from.SizeInBits()%8 != 0 || from.SizeInBits() < t.SizeInBits():
		return false
	}
	return !isNonIntegral(from) && !isNonIntegral(t) || ir.IsZero(v)
}

// materialize gives the value that a load would read, and adds what that takes before an instruction.
func (s source) materialize(load, before *ir.Instr) ir.Value {
	b, t := edit.Before(before), load.Type()
	switch {
	case s.arms[0] != nil:
		sel := s.value.(*ir.Instr)
		b = edit.Before(sel)
		b.Loc = load.Loc()
		edit.CombineMetadata(s.arms[0], load, false)
		edit.CombineMetadata(s.arms[1], load, false)
		return b.Add(ir.NewSelect(sel.Operand(0), s.arms[0], s.arms[1]), "")
	case s.isFill:
		return extract(b, repeatByte(b, s.value, int(t.StoreSize())), 0, t)
	case s.isLoaded && s.value.Type() == t:
		edit.CombineMetadata(s.value.(*ir.Instr), load, false)
	case s.isLoaded:
		dropValuePromises(s.value.(*ir.Instr))
	}
	return extract(b, s.value, s.offset, t)
}

// dropValuePromises keeps a load's metadata from making poison of a value that gets new users. With
// !noundef, a broken promise was undefined behaviour already.
func dropValuePromises(load *ir.Instr) {
	if load.Metadata(ir.MDNoUndef) == nil {
		load.KeepMetadata(ir.MDDereferenceable, ir.MDDereferenceableOrNull, ir.MDInvariantLoad, ir.MDInvariantGroup)
	}
}

// repeatByte makes an integer of so many copies of a byte, doubling their number while it can.
func repeatByte(b edit.Builder, fill ir.Value, count int) ir.Value {
	t := fill.Type().Context().Int(8 * count)
	one := b.Cast(ir.ZExt, fill, t, "")
	v := one
	for have := 1; have < count; {
		if 2*have <= count {
			v, have = b.Binary(ir.Or, 0, v, b.Binary(ir.Shl, 0, v, ir.ConstInt(t, int64(8*have)), ""), ""), 2*have
		} else {
			v, have = b.Binary(ir.Or, 0, one, b.Binary(ir.Shl, 0, v, ir.ConstInt(t, 8), ""), ""), have+1
		}
	}
	return v
}

// extract reads a type from the bytes of a value, at an offset.
func extract(b edit.Builder, v ir.Value, offset int64, t *ir.Type) ir.Value {
	from, cx := v.Type(), t.Context()
	switch {
	case from == t:
		return v
	case t.IsScalable():
		return b.Cast(ir.BitCast, v, t, "")
	}
	if c, ok := v.(ir.Constant); ok {
		if part := fold.LoadAt(t, c, offset); part != nil {
			return part
		}
	}
	// As one integer, a vector is poison if any lane is, even one that the load does not read or keeps apart.
	if from.IsVector() && (t.IsVector() || t.SizeInBits() < from.SizeInBits()) && !(facts.Query{}).NotPoison(v) {
		if t.SizeInBits() == from.SizeInBits() && ir.CastIsValid(ir.BitCast, from, t) {
			return b.Cast(ir.BitCast, v, t, "")
		}
		v = b.Add(ir.NewUnary(ir.Freeze, v), "")
	}
	if from.Scalar().IsPointer() {
		v = b.Cast(ir.PtrToInt, v, from.IntPtrType(), "")
	}
	v = b.Cast(ir.BitCast, v, cx.Int(int(from.SizeInBits())), "")
	if cx.Layout().BigEndian() {
		offset = int64(from.StoreSize()-t.StoreSize()) - offset
	}
	if offset != 0 {
		v = b.Binary(ir.LShr, 0, v, ir.ConstInt(v.Type(), 8*offset), "")
	}
	v = b.Cast(ir.Trunc, v, cx.Int(int(8*t.StoreSize())), "")
	v = b.Cast(ir.Trunc, v, cx.Int(int(t.SizeInBits())), "")
	if t.Scalar().IsPointer() {
		return b.Cast(ir.IntToPtr, b.Cast(ir.BitCast, v, t.IntPtrType(), ""), t, "")
	}
	return b.Cast(ir.BitCast, v, t, "")
}
