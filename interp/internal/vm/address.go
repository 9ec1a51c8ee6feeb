// One step of a getelementptr, and the promises that it makes.

package vm

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

// offsetOp describes the step that adds scale times an index of some width to a pointer of type t.
func offsetOp(t *ir.Type, flags ir.Flags, width int, scale uint64) op {
	return op{code: opOffset, width: uint8(min(width, 64)), to: uint8(bitsOf(t.IndexType())), flags: flags, imm: scale}
}

// offset takes the step. Its fast path is a modest move within one object, which keeps every promise.
func (m *Machine) offset(o *op, p, index Cell) Cell {
	if n := signed(index.Bits, o.width); p.Undef|index.Undef == 0 && n == int64(int32(n)) && o.imm < 1<<31 && (n >= 0 || o.flags&ir.NUW == 0) {
		address := p.Bits + uint64(n)*o.imm
		if object := m.Memory.Object(p.Tag); object != nil && p.Bits-object.Base <= object.Size && address-object.Base <= object.Size {
			return Cell{Bits: address, Tag: p.Tag}
		}
	}
	return m.anyOffset(o, p, index)
}

// wideOffset is offset for an index of more than 64 bits, which must lose nothing that the flags promise it has not.
func (m *Machine) wideOffset(o *op, p Cell, index []Cell, width int) Cell {
	n := NumberIn(index, width)
	if n.Flaw.Undef != 0 {
		return m.anyOffset(o, p, Cell{Undef: ^uint64(0), Tag: n.Flaw.Tag})
	}
	if _, outcome := fold.IntCast(ir.Trunc, wrapsOf(o.flags), n.Bits, int(o.to)); outcome != fold.Defined {
		return m.Memory.Poison(m.Site(), "the index of this getelementptr does not fit an offset, against its promise, which gives poison")
	}
	return m.offset(o, p, Cell{Bits: n.Bits.Uint64()})
}

// wrapsOf gives what the flags of a getelementptr promise of the arithmetic on an index.
func wrapsOf(flags ir.Flags) ir.Flags {
	wraps := flags & ir.NUW
	if flags.Has(ir.NUSW) {
		wraps |= ir.NSW
	}
	return wraps
}

func (m *Machine) anyOffset(o *op, p, index Cell) Cell {
	if flaw := worse(worse(Cell{}, p), narrowed(index, int(o.width))); flaw.Undef != 0 {
		return Cell{Undef: ^uint64(0), Tag: flaw.Tag}
	}
	wraps, width := wrapsOf(o.flags), int(o.to)
	n, cast := apint.New(int(o.width), index.Bits).SExt(width), fold.Defined
	if int(o.width) > width {
		n, cast = fold.IntCast(ir.Trunc, wraps, apint.New(int(o.width), index.Bits), width)
	}
	distance, product := fold.IntBinary(ir.Mul, wraps, n, apint.New(width, o.imm))
	sum, carries := apint.New(width, p.Bits).UAddOverflow(distance)
	result := Cell{Bits: p.Bits&^memory.Mask(width) | sum.Uint64(), Tag: p.Tag}
	switch {
	case o.flags.Has(ir.InBounds) && !distance.IsZero() && m.leavesObject(p, result):
		mistake := monitor.OutOfBounds
		if p == (Cell{}) {
			mistake = monitor.NullPointer
		}
		return m.Memory.PoisonBy(mistake, m.Site(), "this inbounds getelementptr goes out of bounds of its object, which gives poison")
	case cast != fold.Defined || product != fold.Defined || o.flags.Has(ir.NUW) && carries || o.flags.Has(ir.NUSW) && carries != distance.IsNegative():
		return m.Memory.Poison(m.Site(), "this getelementptr wraps, against its promise, which gives poison")
	}
	return result
}

// leavesObject reports whether either of two addresses is known to be outside the object that they stem from.
func (m *Machine) leavesObject(from, to Cell) bool {
	if o := m.Memory.Object(from.Tag); o != nil {
		return !o.Unsized && (from.Bits-o.Base > o.Size || to.Bits-o.Base > o.Size)
	}
	in := ir.AsInstr(m.Site())
	return from == Cell{} && in != nil && !in.Function().NullIsValid(0)
}
