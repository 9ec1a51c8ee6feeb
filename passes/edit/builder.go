package edit

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Builder adds instructions at one place, with one source location. An operation on constants is
// folded instead.
type Builder struct {
	Loc *ir.MDNode
	// Added, if not nil, hears of each new instruction.
	Added func(*ir.Instr)

	block *ir.Block
	next  *ir.Instr // nil at the block's end
}

// Before returns a builder that adds just before an instruction, with its source location.
func Before(next *ir.Instr) Builder { return Builder{Loc: next.Loc(), block: next.Block(), next: next} }

// AtEnd returns a builder that adds at the end of a block that has no terminator yet.
func AtEnd(b *ir.Block) Builder { return Builder{block: b} }

// Add inserts a new instruction as it is, and returns it.
func (b Builder) Add(in *ir.Instr, name string) *ir.Instr {
	in.SetName(name)
	if in.Loc() == nil {
		in.SetLoc(b.Loc)
	}
	if b.next != nil {
		in.InsertBefore(b.next)
	} else {
		b.block.Append(in)
	}
	if b.Added != nil {
		b.Added(in)
	}
	return in
}

// Value returns the result of a new instruction: a constant if it folds, or else the instruction, inserted.
func (b Builder) Value(in *ir.Instr, name string) ir.Value {
	if !in.IsCall() && in.Op() != ir.Load && in.Op() != ir.Phi {
		if c := fold.Evaluate(in); c != nil {
			in.Erase()
			return c
		}
	}
	return b.Add(in, name)
}

// Binary returns x op y.
func (b Builder) Binary(op ir.Opcode, flags ir.Flags, x, y ir.Value, name string) ir.Value {
	return b.Value(ir.NewBinary(op, x, y).AddFlags(flags), name)
}

// Not returns x with all bits flipped.
func (b Builder) Not(x ir.Value, name string) ir.Value {
	return b.Binary(ir.Xor, 0, x, ir.AllOnes(x.Type()), name)
}

// Compare returns an icmp or an fcmp.
func (b Builder) Compare(p ir.Predicate, x, y ir.Value, name string) ir.Value {
	return b.Value(ir.NewCompare(p, x, y), name)
}

// Select returns condition ? x : y.
func (b Builder) Select(condition, x, y ir.Value, name string) ir.Value {
	return b.Value(ir.NewSelect(condition, x, y), name)
}

// Logical returns x && y for ir.And and x || y for ir.Or, as a select, so that poison in y counts
// only when y does.
func (b Builder) Logical(op ir.Opcode, x, y ir.Value, name string) ir.Value {
	if op == ir.And {
		return b.Select(x, y, ir.Zero(x.Type()), name)
	}
	return b.Select(x, ir.AllOnes(x.Type()), y, name)
}

// Cast converts x, unless it has the type already.
func (b Builder) Cast(op ir.Opcode, x ir.Value, to *ir.Type, name string) ir.Value {
	if x.Type() == to {
		return x
	}
	return b.Value(ir.NewCast(op, x, to), name)
}

// Resize truncates an integer, or extends it with ir.ZExt or ir.SExt.
func (b Builder) Resize(extend ir.Opcode, x ir.Value, to *ir.Type, name string) ir.Value {
	if to.Bits() < x.Type().Bits() {
		return b.Cast(ir.Trunc, x, to, name)
	}
	return b.Cast(extend, x, to, name)
}

// PtrAdd returns a pointer moved by a number of bytes.
func (b Builder) PtrAdd(pointer, offset ir.Value, flags ir.Flags, name string) ir.Value {
	return b.Value(ir.NewGEP(pointer.Type().Context().Int(8), pointer, offset).AddFlags(flags), name)
}

// Intrinsic calls an intrinsic, given the types that its name is made from.
func (b Builder) Intrinsic(id intrinsic.ID, overloads []*ir.Type, args []ir.Value, name string) *ir.Instr {
	return b.Add(ir.NewCall(b.block.Function().Module().Intrinsic(id, overloads...), args...), name)
}
