package dse

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// This file deals with writes that are overwritten only in part.

// absorbLaterStores folds narrow constant stores into a wide constant store just before them.
func (e *eliminator) absorbLaterStores(wide *ir.Instr) {
	if !storesPlainConstant(wide) || wide.AccessType().Bits() == 8 {
		return
	}
	const lookAhead = 50
	loc := alias.Of(wide)
	for in, n := wide.Next(), 0; in != nil && n < lookAhead && in.AlwaysContinues(); n++ {
		next := in.Next()
		if e.aa.ModRef(in, loc) != ir.NoModRef {
			if !storesPlainConstant(in) || !e.absorb(wide, in) {
				return
			}
		}
		in = next
	}
}

func storesPlainConstant(in *ir.Instr) bool {
	if in.Op() != ir.Store || !in.IsSimple() {
		return false
	}
	n, ok := ir.AsInt(in.Operand(0))
	return ok && n.Width()%8 == 0
}

func (e *eliminator) absorb(wide, narrow *ir.Instr) bool {
	whole, _ := ir.AsInt(wide.Operand(0))
	part, _ := ir.AsInt(narrow.Operand(0))
	offset, ok := e.aa.Distance(alias.Of(wide), alias.Of(narrow))
	spare := whole.Width() - part.Width()
	if !ok || offset < 0 || spare <= 0 || offset > int64(spare/8) {
		return false
	}
	shift := int(offset) * 8
	if e.f.Module().Layout().BigEndian() {
		shift = spare - shift
	}
	mask := apint.AllOnes(part.Width()).ZExt(whole.Width()).Shl(shift)
	merged := whole.And(mask.Not()).Or(part.ZExt(whole.Width()).Shl(shift))
	e.cx.Did(narrow, "merged this store into the wider constant that is stored to %v just before", wide.Address())
	wide.SetOperand(0, ir.ConstAP(wide.AccessType(), merged))
	alias.TagsOf(wide).Common(alias.TagsOf(narrow)).Attach(wide)
	e.erase(narrow)
	return true
}

// trim shortens a memset or a memcpy whose first or last bytes are overwritten. It cuts at multiples
// of the alignment, since the machine writes in such pieces anyway.
func (e *eliminator) trim(write *ir.Instr) {
	unit, isFill := uint64(1), false
	switch id := write.Intrinsic(); id {
	case intrinsic.Memset, intrinsic.Memcpy:
		isFill = id == intrinsic.Memset
	case intrinsic.MemsetElementUnorderedAtomic, intrinsic.MemcpyElementUnorderedAtomic:
		element, _ := ir.AsInt(write.Operand(3))
		unit, isFill = element.Uint64(), id == intrinsic.MemsetElementUnorderedAtomic
	default:
		return
	}
	size, ok := alias.Written(write).Size.Exact()
	if !ok {
		return
	}
	fate := e.follow(write, true)
	needed := fate.needed
	// As in LLVM, writes that each lie on only some of the paths do not add up.
	isOnSomePaths := fate.overwriter != nil && fate.overwriter.Block() != write.Block() &&
		!e.cx.PostDomTree(e.f).Dominates(fate.overwriter.Block(), write.Block())
	if len(needed) == 0 || isOnSomePaths {
		return
	}
	align := int64(max(unit, write.Attrs().Param(0).Int(ir.AttrAlign)))
	start, end := int64(0), min(size, int64(ir.AlignUp(uint64(needed[len(needed)-1].end), uint64(align))))
	if isFill {
		start = needed[0].start &^ (align - 1)
	}
	if end-start == size {
		return
	}
	e.cx.Did(write, "shortened this write from %v bytes to %v: the rest is overwritten before anything can read it", size, end-start)
	lengthType := write.Operand(2).Type()
	write.SetOperand(2, ir.ConstInt(lengthType, end-start))
	write.SetMetadata(ir.MDAssignID, nil)
	write.SetMetadata(ir.MDTBAAStruct, nil)
	attrs := write.Attrs().Param(0).With(ir.Attr{Kind: ir.AttrAlign, Int: uint64(align)})
	if start > 0 {
		later := ir.NewGEP(lengthType.Context().Int(8), write.Operand(0), ir.ConstInt(lengthType, start))
		write.SetOperand(0, edit.Before(write).Add(later.AddFlags(ir.InBounds), ""))
		attrs = attrs.Filter(func(a ir.Attr) bool {
			return a.Kind == ir.AttrAlign || a.Kind == ir.AttrNonNull || a.Kind == ir.AttrNoUndef
		})
	}
	write.SetAttrs(write.Attrs().WithParam(0, attrs))
}
