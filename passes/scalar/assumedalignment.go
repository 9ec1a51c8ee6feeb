// Alignment from assumptions: scalar evolution gives the distance of an address from a pointer that is
// assumed to be aligned, and the trailing zeros of that distance say how much of the alignment is left.

package scalar

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// AlignFromAssumptions raises the alignment of the accesses that derive from the pointer of an "align" bundle.
func AlignFromAssumptions(f *ir.Function, cx *passes.Context) {
	for _, assume := range assumptionsIn(f) {
		for _, bundle := range assume.Bundles() {
			if bundle.Tag == "align" && len(bundle.Operands) >= 2 {
				spreadAlignment(assume, bundle.Operands, cx)
			}
		}
	}
}

func assumptionsIn(f *ir.Function) (assumes []*ir.Instr) {
	if !f.MayAssume() {
		return nil
	}
	for in := range f.Instrs() {
		if in.Intrinsic() == intrinsic.Assume {
			assumes = append(assumes, in)
		}
	}
	return assumes
}

// spreadAlignment takes the operands of a bundle: a pointer, its alignment, and perhaps how far past that it is.
func spreadAlignment(assume *ir.Instr, operands []ir.Value, cx *passes.Context) {
	const maxAlignBits = 32
	f, pointer := assume.Function(), operands[0]
	align, isKnown := ir.AsInt(operands[1])
	if !isKnown || !align.IsPowerOf2() {
		cx.Missed(assume, "the alignment %v is not a constant power of two", operands[1])
		return
	}
	evolution, q := scev.Analysis.Of(f, &cx.Cache), facts.For(f, &cx.Cache)
	for _, access := range accessesFrom(pointer, f) {
		from, to := evolution.Of(pointer), evolution.Of(access.address())
		if evolution.Base(from) != evolution.Base(to) {
			continue
		}
		if !q.At(access.in).AssumeHolds(assume) {
			cx.Missed(access.in, "%v may be reached without the assumption about %v", access.in, pointer)
			continue
		}
		distance := evolution.Sub(evolution.Offset(to), evolution.Offset(from))
		if len(operands) > 2 {
			distance = evolution.Add(distance, evolution.Resize(scev.ZExt, evolution.Of(operands[2]), distance.Type()))
		}
		access.raise(1<<min(align.TrailingZeros(), evolution.TrailingZeros(distance), maxAlignBits), cx)
	}
}

// accessesFrom lists a function's accesses through a pointer, and through the getelementptrs and phis of it.
func accessesFrom(pointer ir.Value, f *ir.Function) (accesses []alignedAccess) {
	var seen ir.InstrSet
	for work := []ir.Value{pointer}; len(work) > 0; work = work[1:] {
		for u := range work[0].Uses() {
			in := u.Instr()
			if in == nil || in.Function() != f {
				continue
			}
			access, isAccess := alignedAccessOf(in)
			derives := in.Type().IsPointer() && (in.Op() == ir.GetElementPtr || in.Op() == ir.Phi)
			switch {
			case isAccess && access.operand == u.Index():
				accesses = append(accesses, access)
			case in.IsMemIntrinsic() && u.Index() < 2:
				accesses = append(accesses, alignedAccess{in: in, operand: u.Index()})
			case derives && seen.Add(in):
				work = append(work, in)
			}
		}
	}
	return accesses
}
