// Changes that passes make once they know the range of a value.

package edit

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// MakeUnsigned replaces a sext, sitofp, ashr, sdiv or srem whose signed operands are not negative
// with its unsigned twin, and returns that.
func MakeUnsigned(in *ir.Instr) *ir.Instr {
	var twin *ir.Instr
	switch x := in.Operand(0); in.Op() {
	case ir.SExt:
		twin = ir.NewCast(ir.ZExt, x, in.Type())
	case ir.SIToFP:
		twin = ir.NewCast(ir.UIToFP, x, in.Type())
	case ir.AShr:
		twin = ir.NewBinary(ir.LShr, x, in.Operand(1))
	case ir.SDiv:
		twin = ir.NewBinary(ir.UDiv, x, in.Operand(1))
	default:
		twin = ir.NewBinary(ir.URem, x, in.Operand(1))
	}
	twin.SetFlags(in.Flags() | ir.NonNeg)
	in.ReplaceWithNew(twin)
	return twin
}

// TruncPromises returns those of nuw and nsw that truncating the values of a range to a width keeps.
func TruncPromises(r apint.Range, width int) (promises ir.Flags) {
	if r.ActiveBits() <= width {
		promises |= ir.NUW
	}
	if r.SignificantBits() <= width {
		promises |= ir.NSW
	}
	return promises
}

// WithRange returns attributes whose range is narrowed to r, and whether that is a change. A single
// value is left for constant propagation.
func WithRange(attrs *ir.AttrSet, r apint.Range) (*ir.AttrSet, bool) {
	old := apint.FullRange(r.Width())
	if attr, ok := attrs.Get(ir.AttrRange); ok {
		old = apint.NewRange(attr.Bounds[0], attr.Bounds[1])
	}
	r = r.Intersect(old)
	if _, single := r.Single(); single || r.IsEmpty() || r == old {
		return attrs, false
	}
	return attrs.With(ir.Attr{Kind: ir.AttrRange, Bounds: []apint.Int{r.Lower(), r.Upper()}}), true
}

// NewUnreachableDefault adds a block for a switch to have as its default, when its cases cover
// every value that it can see.
func NewUnreachableDefault(sw *ir.Instr) *ir.Block {
	b := sw.Function().NewBlock("default.unreachable", sw.Succ(0))
	b.Append(ir.NewUnreachable(sw.Type().Context()))
	return b
}
