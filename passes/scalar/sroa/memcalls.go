package sroa

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file cuts a memset, memcpy or memmove down to one partition, and where it can makes that a
// store, or a load and a store.

func (w sliceRewriter) fill() (promotable bool) {
	w.retire()
	b, scalar := w.user.Operand(1), w.typ.Scalar()
	var v ir.Value
	switch {
	case w.asVector && canConvert(w.intType(scalar.StoreSize()), scalar):
		v = w.convert(w.repeatByte(b, scalar.StoreSize()), scalar)
		if w.partType().IsVector() {
			v = w.repeatElement(v, int(w.partType().Len()))
		}
	case w.asInt:
		v = w.repeatByte(b, w.part.size())
	case w.typ.IsVector() && w.typ.Len() > maxVectorLength:
		return w.keepFill()
	case w.isWhole() && w.slice.size() == w.part.size() && w.typ.Context().Layout().IsNativeInt(int(scalar.SizeInBits())) &&
		canConvert(ir.VectorOf(int(w.part.size()), b.Type(), false), w.typ):
		if v = w.repeatByte(b, scalar.StoreSize()); w.typ.IsVector() {
			v = w.repeatElement(v, int(w.typ.Len()))
		}
	default:
		return w.keepFill()
	}
	w.storeWhole(w.combined(v))
	return !w.user.IsVolatile()
}

// keepFill leaves a memset of just the partition.
func (w sliceRewriter) keepFill() (promotable bool) {
	setArgAlign(w.narrowedCall(intrinsic.Memset, w.pointer(), w.user.Operand(1)), 0, w.align())
	return false
}

func (w sliceRewriter) narrowedCall(id intrinsic.ID, first, second ir.Value) *ir.Instr {
	length := ir.ConstInt(w.user.Operand(2).Type(), int64(w.part.size()))
	overloads := []*ir.Type{first.Type(), second.Type(), length.Type()}
	if id == intrinsic.Memset {
		overloads = []*ir.Type{first.Type(), length.Type()}
	}
	call := w.Intrinsic(id, overloads, []ir.Value{first, second, length, w.user.Operand(3)}, "")
	copyAccessTags(call, w.user, w.skipped())
	return call
}

// copy does a memcpy or memmove whose other end is outside the alloca, so that the two cannot overlap.
func (w sliceRewriter) copy() (promotable bool) {
	fitsRegister := w.asVector || w.asInt || w.isWhole() && !w.typ.IsAggregate() && w.typ.SizeInBits() == 8*w.part.size()
	if !fitsRegister && w.alloca == w.old && w.part == w.slice.span {
		return false
	}
	w.retire()
	side := w.slice.use.Index()
	other := w.user.Operand(1 - side)
	w.revisit(other)
	otherAlign := ir.AlignAt(max(w.user.Attrs().Param(1-side).Int(ir.AttrAlign), 1), w.skipped())
	other = w.offsetBy(other, w.skipped(), w.prefix+other.Name()+".")

	if !fitsRegister {
		var ends [2]ir.Value
		ends[side], ends[1-side] = w.pointer(), other
		call := w.narrowedCall(intrinsic.Memcpy, ends[0], ends[1])
		setArgAlign(call, side, w.align())
		setArgAlign(call, 1-side, otherAlign)
		return false
	}
	switch isDestination := side == 0; {
	case isDestination && w.isWhole():
		w.storeWhole(w.likeUser(w.Add(ir.NewLoad(w.typ, other, otherAlign), w.prefix+"copyload")))
	case isDestination:
		w.storeWhole(w.combined(w.likeUser(w.Add(ir.NewLoad(w.partType(), other, otherAlign), w.prefix+"copyload"))))
	case w.isWhole():
		w.likeUser(w.Add(ir.NewStore(w.likeUser(w.loadWhole("copyload")), other, otherAlign), ""))
	default:
		w.likeUser(w.Add(ir.NewStore(w.read(), other, otherAlign), ""))
	}
	return !w.user.IsVolatile()
}
