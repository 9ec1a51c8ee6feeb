package alias

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// This file writes a pointer as base + offset + scale₁·index₁ + scale₂·index₂ + …, in arithmetic
// that wraps at the pointer's index width.

// index is an integer brought to the index width: cut down, or sign-extended and then zero-extended.
type index struct {
	value             ir.Value
	trunc, sext, zext int // by how many bits
}

func (x index) sameCasts(y index) bool {
	return x.value.Type() == y.value.Type() && x.trunc == y.trunc && x.sext == y.sext && x.zext == y.zext
}

// term is scale·index.
type term struct {
	index
	scale int64
	nsw   bool // the product is exact as a signed number
}

// linear is a term plus a constant.
type linear struct {
	term
	offset int64
	nuw    bool
}

func (l linear) times(factor int64, flags ir.Flags) linear {
	if factor != 1 {
		// That (x+c)·k is exact does not make x·k exact.
		l.nsw = l.nsw && flags.Has(ir.NSW) && l.offset == 0
		l.nuw = l.nuw && flags.Has(ir.NUW)
	}
	l.scale, l.offset = l.scale*factor, l.offset*factor
	return l
}

const maxLinearDepth = 6

// linearize looks through extensions, and through arithmetic with constants.
func linearize(x index, depth int) linear {
	opaque := linear{term: term{x, 1, true}, nuw: true}
	in := ir.AsInstr(x.value)
	if in == nil || depth == maxLinearDepth {
		return opaque
	}
	if in.Op() == ir.ZExt || in.Op() == ir.SExt {
		return linearize(x.beforeExtension(in), depth+1)
	}
	if !in.Op().IsBinary() {
		return opaque
	}
	n, isConstant := ir.AsInt(in.Operand(1))
	flags := in.Flags()
	if in.Has(ir.Disjoint) {
		flags = ir.NUW | ir.NSW
	}
	// An extension can be moved onto the operands only if the operation does not wrap in its sense.
	if !isConstant || x.zext > 0 && !flags.Has(ir.NUW) || x.sext > 0 && !flags.Has(ir.NSW) {
		return opaque
	}
	if x.trunc > 0 {
		flags = 0
	}
	width := n.Width() - x.trunc
	constant := n.Trunc(width).SExt(width + x.sext).ZExt(width + x.sext + x.zext).Int64()
	x.value = in.Operand(0)
	switch op := in.Op(); {
	case op == ir.Mul:
		return linearize(x, depth+1).times(constant, flags)
	case op == ir.Shl && constant >= 0 && constant < int64(width-1):
		return linearize(x, depth+1).times(1<<constant, flags)
	case op == ir.Sub:
		constant, flags = -constant, flags&^ir.NUW
	case op != ir.Add && !in.Has(ir.Disjoint):
		return opaque
	}
	l := linearize(x, depth+1)
	l.offset += constant
	l.nsw, l.nuw = l.nsw && flags.Has(ir.NSW), l.nuw && flags.Has(ir.NUW)
	return l
}

// beforeExtension restates an index, whose value is a zext or a sext, by that one's operand.
func (x index) beforeExtension(ext *ir.Instr) index {
	x.value = ext.Operand(0)
	by := ext.Type().Bits() - x.value.Type().Bits()
	cancelled := min(by, x.trunc)
	x.trunc, by = x.trunc-cancelled, by-cancelled
	if ext.Op() == ir.SExt {
		x.sext += by
	} else if by > 0 {
		x.zext, x.sext = x.zext+x.sext+by, 0 // the sign bit is now clear
	}
	return x
}

// address is a decomposed pointer, or the difference of two.
type address struct {
	base     ir.Value
	offset   int64
	terms    []term
	width    int
	inBounds bool
	nuw      bool // nothing that is added is negative
}

func (d *address) wrap(n int64) int64 { return n << (64 - d.width) >> (64 - d.width) }

// decompose keeps the terms in room, which may be nil, if they fit.
func decompose(pointer ir.Value, room []term) address {
	d := address{base: pointer, terms: room[:0], width: pointer.Type().IndexType().Bits(), inBounds: true, nuw: true}
	for range maxLookups {
		if gep := ir.AsOperator(d.base); gep != nil && gep.Op() == ir.GetElementPtr {
			if d.width > 64 || hasScalableStep(gep) {
				break
			}
			d.addIndices(gep)
			d.base = gep.Operand(0)
		} else if original := sameAddressAs(d.base); original != nil && original.Type().IndexType().Bits() == d.width {
			d.base = original
		} else {
			break
		}
	}
	return d
}

func sameAddressAs(v ir.Value) ir.Value {
	if other, ok := v.(*ir.Alias); ok && !other.IsIFunc() && !other.IsInterposable() {
		return other.Target()
	}
	if cast := ir.AsOperator(v); cast != nil && (cast.Op() == ir.BitCast || cast.Op() == ir.AddrSpaceCast) {
		if cast.Operand(0).Type().IsPointer() {
			return cast.Operand(0)
		}
	}
	return copiedFrom(v)
}

func hasScalableStep(gep ir.Operator) bool {
	if !gep.ElemType().IsScalable() {
		return false
	}
	for _, step := range ir.IndexSteps(gep) {
		if step.Elem.IsScalable() && !ir.IsZero(step.Index) {
			return true
		}
	}
	return false
}

func (d *address) addIndices(gep ir.Operator) {
	flags := gep.Flags() & ir.NUW
	if gep.Flags().Has(ir.NUSW) {
		flags |= ir.NSW
	}
	d.inBounds, d.nuw = d.inBounds && gep.Flags().Has(ir.InBounds), d.nuw && flags.Has(ir.NUW)
	for _, step := range ir.IndexSteps(gep) {
		if step.Struct != nil {
			d.offset += int64(step.Offset)
		} else if n, isConstant := ir.AsInt(step.Index); isConstant {
			d.offset += n.Int64() * int64(step.Elem.AllocSize())
		} else {
			excess := step.Index.Type().Bits() - d.width
			l := linearize(index{value: step.Index, trunc: max(excess, 0), sext: max(-excess, 0)}, 0)
			l = l.times(int64(step.Elem.AllocSize()), flags)
			d.offset, d.nuw = d.offset+l.offset, d.nuw && l.nuw
			d.add(l.term, func(v, w ir.Value) bool { return v == w })
		}
	}
	d.offset = d.wrap(d.offset)
}

// add puts a term into the sum, merging it with one of the same index.
func (d *address) add(t term, same func(v, w ir.Value) bool) {
	i := slices.IndexFunc(d.terms, func(old term) bool { return old.sameCasts(t.index) && same(old.value, t.value) })
	if i >= 0 {
		t.scale, t.nsw = t.scale+d.terms[i].scale, false
		d.terms = slices.Delete(d.terms, i, i+1)
	}
	if t.scale = d.wrap(t.scale); t.scale != 0 {
		d.terms = append(d.terms, t)
	}
}

// subtract leaves in d how far its pointer lies after another, supposing that their bases are equal.
func (d *address) subtract(other *address, same func(v, w ir.Value) bool) {
	mask := ^uint64(0) >> (64 - d.width)
	d.nuw = d.nuw && len(other.terms) == 0 && uint64(d.offset)&mask >= uint64(other.offset)&mask
	d.offset = d.wrap(d.offset - other.offset)
	for _, t := range other.terms {
		t.scale = -t.scale
		d.add(t, same)
	}
}

// Offset is how many bytes one pointer lies after another, if that is a constant.
func Offset(from, to ir.Value) (bytes int64, ok bool) {
	fromBase, fromOffset := facts.StripOffsets(from, false)
	if toBase, toOffset := facts.StripOffsets(to, false); toBase == fromBase {
		return toOffset - fromOffset, true
	}
	start, d := decompose(from, nil), decompose(to, nil)
	if start.base != d.base || start.width != d.width || d.width > 64 {
		return 0, false
	}
	d.subtract(&start, func(v, w ir.Value) bool { return v == w })
	return d.offset, len(d.terms) == 0
}
