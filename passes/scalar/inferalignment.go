// Alignment inference: variables are aligned as their accesses would like, and then each access is told
// all that the known bits of its address, and the accesses before it in its block, prove.

package scalar

import (
	"math/bits"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// InferAlignment raises the alignment of loads and stores.
func InferAlignment(f *ir.Function, cx *passes.Context) {
	for in := range f.Instrs() {
		if access, ok := alignedAccessOf(in); ok && access.typ.PreferredAlign() > access.align() {
			alignVariable(access, cx)
		}
	}
	q := facts.For(f, &cx.Cache)
	for b := range f.Blocks() {
		bases := map[ir.Value]uint64{} // the alignment that the block's accesses so far prove
		alignmentAt := func(in *ir.Instr, address ir.Value) uint64 {
			base, offset := facts.StripOffsets(address, false)
			return max(q.At(in).Alignment(address), ir.AlignAt(max(bases[base], 1), uint64(offset)))
		}
		for in := range b.Instrs() {
			access, ok := alignedAccessOf(in)
			if !ok {
				foldLowBits(in, alignmentAt, cx)
				continue
			}
			access.raise(alignmentAt(in, access.address()), cx)
			if !in.IsCall() { // a masked access may touch nothing, and then proves nothing
				base, offset := facts.StripOffsets(access.address(), false)
				bases[base] = max(bases[base], ir.AlignAt(access.align(), uint64(offset)))
			}
		}
	}
}

// alignedAccess is an address that an instruction uses, and states an alignment for.
type alignedAccess struct {
	in      *ir.Instr
	operand int
	typ     *ir.Type // nil for a memory intrinsic
}

func alignedAccessOf(in *ir.Instr) (alignedAccess, bool) {
	switch {
	case in.Op() == ir.Load || in.Intrinsic() == intrinsic.MaskedLoad:
		return alignedAccess{in, 0, in.Type()}, true
	case in.Op() == ir.Store || in.Intrinsic() == intrinsic.MaskedStore:
		return alignedAccess{in, 1, in.Operand(0).Type()}, true
	}
	return alignedAccess{}, false
}

func (a alignedAccess) address() ir.Value { return a.in.Operand(a.operand) }

func (a alignedAccess) align() uint64 {
	if a.in.IsCall() {
		return max(a.in.Attrs().Param(a.operand).Int(ir.AttrAlign), 1)
	}
	return a.in.Align()
}

func (a alignedAccess) raise(align uint64, cx *passes.Context) {
	if align <= a.align() {
		return
	}
	cx.Did(a.in, "%v is aligned to %v bytes here, not only to %v", a.address(), align, a.align())
	if !a.in.IsCall() {
		a.in.SetAlign(align)
		return
	}
	attrs := a.in.Attrs()
	a.in.SetAttrs(attrs.WithParam(a.operand, attrs.Param(a.operand).With(ir.Attr{Kind: ir.AttrAlign, Int: align})))
}

// alignVariable gives the variable that an access starts at the alignment that the access prefers.
func alignVariable(access alignedAccess, cx *passes.Context) {
	variable, wanted := ir.StripPointerCasts(access.address()), access.typ.PreferredAlign()
	g, isGlobal := variable.(*ir.GlobalVar)
	alloca := ir.AsOp(variable, ir.Alloca)
	if (!isGlobal && alloca == nil) || (facts.Query{}).Alignment(variable) >= wanted {
		return
	}
	stackAlign := variable.Type().Context().Layout().StackAlign()
	switch {
	case isGlobal && !mayRealign(g, wanted):
		cx.Missed(access.in, "%v cannot be aligned to %v bytes: this module does not decide where it lies", g, wanted)
		return
	case isGlobal:
		props := g.Props()
		props.Align = wanted
		g.SetProps(props)
	case stackAlign != 0 && wanted > stackAlign:
		cx.Missed(access.in, "%v is not aligned to %v bytes: the stack itself has only %v", alloca, wanted, stackAlign)
		return
	default:
		alloca.SetAlign(wanted)
	}
	cx.Did(variable, "%v is now aligned to %v bytes, which suits an access of %v", variable, wanted, access.typ)
}

func mayRealign(g *ir.GlobalVar, align uint64) bool {
	props, m := g.Props(), g.Module()
	isOurs := !g.IsDeclaration() && (props.Linkage.IsLocal() || props.Linkage == ir.ExternalLinkage)
	isPacked := props.Section != "" && props.Align != 0 // others in the section may count on no padding
	mayBeCopied := !props.DSOLocal && m.Target().CopiesSharedVariables()
	limit, hasLimit := ir.MDAsInt(m.Flag("MaxTLSAlign"))
	isPastLimit := hasLimit && props.ThreadLocal != 0 && align*8 > limit.Uint64()
	return isOurs && !isPacked && !mayBeCopied && !isPastLimit
}

// foldLowBits simplifies a mask of an address that keeps, or clears, only bits that its alignment makes zero.
func foldLowBits(in *ir.Instr, alignmentAt func(*ir.Instr, ir.Value) uint64, cx *passes.Context) {
	if in.Op() != ir.And || !in.HasUses() {
		return
	}
	number := ir.AsOp(in.Operand(0), ir.PtrToInt)
	mask, isMask := ir.AsInt(in.Operand(1))
	if number == nil || !isMask {
		return
	}
	zeros := bits.TrailingZeros64(alignmentAt(in, number.Operand(0)))
	var same ir.Value
	switch {
	case mask.ActiveBits() <= zeros:
		same = ir.Zero(in.Type())
	case mask.Not().ActiveBits() <= zeros:
		same = number
	default:
		return
	}
	cx.Did(in, "%v is %v: the low %v bits of %v are zero", in, same, zeros, number.Operand(0))
	ir.ReplaceAllUses(in, same)
}
