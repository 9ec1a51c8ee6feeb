package alias

import (
	"math"
	"math/bits"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// This file tells apart accesses to one object by the difference of their addresses. With that
// difference d = x − y, they overlap only if −size(x) < d < size(y).

// compareNeighbours is the short way for the commonest question: two accesses of fixed size, at
// constant offsets from one pointer.
func (a *Analysis) compareNeighbours(x, y span) relation {
	if x.size.kind != exactly || y.size.kind != exactly || min(x.size.bytes, y.size.bytes) == 0 {
		return unknown
	}
	xBase, xOffset := oneStepBack(x.ptr)
	yBase, yOffset := oneStepBack(y.ptr)
	switch distance := yOffset - xOffset; {
	case !a.sameValue(xBase, yBase) || !x.ptr.Type().IsPointer() || !y.ptr.Type().IsPointer():
		return unknown
	case bits.Len64(uint64(max(distance, -distance))) > xBase.Type().IndexType().Bits()-2:
		return unknown // the addresses may have wrapped
	case distance > 0:
		return a.compareAtDistance(xBase, x.size, distance)
	case distance < 0:
		return a.compareAtDistance(xBase, y.size, -distance).swapped()
	}
	if x.ptr == y.ptr {
		return a.because(relation{result: Must}, "Both pointers are %v.", x.ptr)
	}
	return a.because(relation{result: Must}, sameOffset, xBase)
}

const sameOffset = "Both are at the same offset from %v."

func oneStepBack(pointer ir.Value) (base ir.Value, offset int64) {
	if gep := ir.AsOp(pointer, ir.GetElementPtr); gep != nil {
		if offset, ok := ir.ConstantOffset(gep); ok {
			return gep.Operand(0), offset
		}
	}
	return pointer, 0
}

func (a *Analysis) compareOffsets(x, y span) relation {
	room := &a.terms[a.depth]
	dx, dy := decompose(x.ptr, room[0]), decompose(y.ptr, room[1])
	room[0], room[1] = dx.terms, dy.terms
	if dx.base == x.ptr && dy.base == y.ptr {
		return unknown
	}
	if dx.width == dy.width && dx.width <= 64 {
		if len(dx.terms) < len(dy.terms) {
			return a.compareAddresses(&dy, &dx, y.size, x.size).swapped()
		}
		return a.compareAddresses(&dx, &dy, x.size, y.size)
	}
	if bases := a.compare(span{ptr: dx.base}, span{ptr: dy.base}); bases.result == No {
		return bases
	}
	return unknown
}

func (a *Analysis) compareAddresses(d, y *address, xSize, ySize Size) relation {
	d.subtract(y, a.sameValue)
	xBytes, xBounded := xSize.Bound()
	yBytes, yBounded := ySize.Bound()
	if len(d.terms) == 0 {
		if d.offset == 0 {
			r := a.compare(span{d.base, xSize}, span{y.base, ySize})
			if r.result == Must && d.base == y.base {
				r = a.because(relation{result: Must}, sameOffset, d.base)
			}
			return r
		}
		// A base that stays in bounds cannot lie before the start of the other's object.
		if d.inBounds && yBounded && d.offset >= yBytes && startsObject(y.base) ||
			y.inBounds && xBounded && d.offset <= -xBytes && startsObject(d.base) {
			return a.because(disjoint, "One is inbounds, at an offset that would put it past the other even if its base were the start of that object.")
		}
	}
	switch bases := a.compare(span{ptr: d.base}, span{ptr: y.base}); {
	case bases.result == No:
		return bases
	case bases.result != Must:
		return relation{result: May, why: bases.why}
	case len(d.terms) == 0 && d.offset > 0:
		return a.compareAtDistance(d.base, ySize, d.offset).swapped()
	case len(d.terms) == 0:
		return a.compareAtDistance(d.base, xSize, -d.offset)
	case d.nuw && yBounded && d.offset >= yBytes:
		return a.becauseOfIndices(disjoint, d, "One starts past the end of the other, and nuw lets an index only move it further.")
	case !xBounded || !yBounded || d.width < 64 && xBytes+yBytes >= 1<<(d.width-1):
		return a.becauseOfIndices(unknown, d, "It is not known how far they reach.")
	case d.missesByRemainder(xBytes, yBytes):
		return a.becauseOfIndices(disjoint, d, "An index moves by whole strides, and they take different parts of a stride.")
	case a.missesByRange(d, xBytes, yBytes):
		return a.becauseOfIndices(disjoint, d, "No value that an index can have brings them together.")
	case a.missesByStride(d, xBytes, yBytes):
		return a.becauseOfIndices(disjoint, d, "The indices are known to differ, so they are at least a stride apart.")
	}
	return a.becauseOfIndices(unknown, d, "Nothing rules out a value at which they meet.")
}

func startsObject(v ir.Value) bool {
	_, isGlobal := v.(*ir.GlobalVar)
	return isGlobal || ir.AsOp(v, ir.Alloca) != nil
}

// compareAtDistance relates an access to another that starts some bytes later.
func (a *Analysis) compareAtDistance(base ir.Value, first Size, distance int64) relation {
	r := relation{result: Partial, hasDistance: true, distance: distance}
	switch bytes, bounded := first.Bound(); {
	case !bounded || distance < 0:
		r = unknown
	case distance >= bytes:
		r = disjoint
	}
	return a.becauseOfDistance(r, base, first, distance)
}

// missesByRemainder uses that the terms add up to a multiple of the scales' greatest common divisor,
// as the fields a[i].x and a[j].y do.
func (d *address) missesByRemainder(xBytes, yBytes int64) bool {
	divisor := int64(0)
	for _, t := range d.terms {
		if t.scale == math.MinInt64 {
			return false
		}
		scale := max(t.scale, -t.scale)
		if !t.nsw {
			scale &= -scale // wrapping keeps only the powers of two
		}
		for scale != 0 {
			divisor, scale = scale, divisor%scale
		}
	}
	remainder := d.offset % divisor
	if remainder < 0 {
		remainder += divisor
	}
	return remainder >= yBytes && divisor-remainder >= xBytes
}

// missesByRange uses the values that each index can take.
func (a *Analysis) missesByRange(d *address, xBytes, yBytes int64) bool {
	constant := func(n int64) apint.Int { return apint.NewSigned(d.width, n) }
	difference := apint.Only(constant(d.offset))
	for _, t := range d.terms {
		values := a.facts().RangeWithBits(t.value, false)
		width := values.Width() - t.trunc
		values = values.Trunc(width).SExt(width + t.sext).ZExt(d.width)
		if scale := apint.Only(constant(t.scale)); t.nsw {
			values = values.SMulSat(scale)
		} else {
			values = values.Mul(scale)
		}
		if difference = difference.Add(values); difference.IsFull() {
			return false
		}
	}
	return !difference.Overlaps(apint.Between(constant(1-xBytes), constant(yBytes-1)))
}

// missesByStride uses that the terms cannot add up to zero, as with a[i] and a[j] where i ≠ j.
func (a *Analysis) missesByStride(d *address, xBytes, yBytes int64) bool {
	const reasonable = 1 << 30
	gap := a.leastGap(d)
	if gap <= 0 || gap > reasonable || max(d.offset, -d.offset) > reasonable || d.width < 32 {
		return false
	}
	return d.offset-gap <= -xBytes && d.offset+gap >= yBytes
}

// leastGap is a lower bound on the magnitude of the sum of the terms.
func (a *Analysis) leastGap(d *address) int64 {
	t := d.terms[0]
	stride := max(t.scale, -t.scale)
	exact := func(t term) bool {
		return t.trunc == 0 && (t.nsw || t.value.Type().Bits() < d.width && stride < 1<<min(62, d.width-t.value.Type().Bits()))
	}
	if len(d.terms) == 1 && exact(t) && a.facts().IsNonZero(t.value) {
		return stride
	}
	if len(d.terms) != 2 {
		return 0
	}
	u := d.terms[1]
	if u.scale != -t.scale || !t.sameCasts(u.index) || !exact(t) || !exact(u) {
		return 0
	}
	if steps := a.leastDifference(t.value, u.value); steps > 0 && stride < 1<<30 {
		return stride * min(steps, 1<<20)
	}
	if !a.crossIteration && a.facts().AreUnequal(t.value, u.value) {
		return stride
	}
	return 0
}

// leastDifference is how far apart i+c and i+k are at least, though either may have wrapped.
func (a *Analysis) leastDifference(v, w ir.Value) int64 {
	width := v.Type().Bits()
	x, y := linearize(index{value: v}, 0), linearize(index{value: w}, 0)
	if x.scale != y.scale || !x.sameCasts(y.index) || !a.sameValue(x.value, y.value) {
		return 0
	}
	difference := (x.offset - y.offset) << (64 - width) >> (64 - width)
	return max(difference, -difference)
}

func (a *Analysis) facts() facts.Query { return facts.Query{Dom: a.tree} }
