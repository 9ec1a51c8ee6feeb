package idiom

// This file describes the memory that a loop sweeps over, and finds what else may touch it.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit/induction"
)

// sweep is the memory that an access covers in all iterations together, without gaps.
type sweep struct {
	start, bytes *scev.Expr // its lowest address, and its size
	trips, size  *scev.Expr // whose product that is
	descends     bool
}

// sweepOf describes an access of some bytes, if each iteration's lies just beside the one before.
func (p *pass) sweepOf(address ir.Value, size *scev.Expr) (sweep, bool) {
	s, rec := p.s, p.s.Of(address)
	if !rec.IsAffineIn(p.loop) || !s.IsInvariant(size, p.loop) {
		return sweep{}, false
	}
	t := address.Type().IndexType()
	size = s.Resize(scev.ZExt, size, t)
	step := rec.Step()
	if step.Kind() == scev.SExt && s.HoldsAtEntry(p.loop, ir.SGE, step.Operands()[0], s.Const(step.Operands()[0].Type(), 0)) {
		step = s.Extend(scev.ZExt, step.Operands()[0], t)
	}
	w := sweep{start: rec.Start(), trips: s.Trips(p.loop, p.backedges, t), size: size, descends: step != size}
	if w.descends {
		if step != s.Neg(size) {
			return sweep{}, false
		}
		w.start = s.Sub(w.start, s.Mul(s.Resize(scev.ZExt, p.backedges, t), size))
	}
	w.bytes = s.Mul(w.trips, size)
	return w, p.expander.IsSafe(w.start, p.entry()) && p.expander.IsSafe(w.bytes, p.entry())
}

// touches finds an instruction of the loop, other than some, that may have an effect on a sweep.
func (p *pass) touches(w sweep, effect ir.ModRef, except ...*ir.Instr) *ir.Instr {
	object := alias.Around(p.s.Base(w.start).Value())
	for _, b := range p.loop.Blocks() {
		for in := range b.Instrs() {
			if in.MayAccessMemory() && !slices.Contains(except, in) && (object.Ptr == nil || p.aa.ModRef(in, object)&effect != 0) && !p.liesBeside(in, w) {
				return in
			}
		}
	}
	return nil
}

// liesBeside reports whether a plain load or store stays wholly below a sweep, or wholly above it.
func (p *pass) liesBeside(in *ir.Instr, w sweep) bool {
	if in.Op() != ir.Load && in.Op() != ir.Store || !in.IsSimple() || in.AccessType().IsScalable() || in.Address().Type() != w.start.Type() {
		return false
	}
	distance := p.s.Sub(p.s.Of(in.Address()), w.start)
	if distance == nil {
		return false
	}
	first := p.s.SignedRange(distance)
	size := apint.New(distance.Width(), in.AccessType().StoreSize())
	return first.SMax().SLE(size.Neg()) || first.IsNonNegative() && first.SMin().UGE(p.s.Range(w.bytes).UMax())
}

// isUndisturbed reports whether an instruction's sweep can be done all at once, and says why not.
func (p *pass) isUndisturbed(write *ir.Instr, call string, w sweep, effect ir.ModRef, except ...*ir.Instr) bool {
	target := cmp.Or(write.Address(), write.Operand(0))
	if other := p.touches(w, effect, except...); other != nil {
		if other.Address() != nil {
			p.cx.Missed(write, "the writes to %v do not become a %v: the %v at %v may use the same memory", target, call, other.Op(), other.Address())
		} else {
			p.cx.Missed(write, "the writes to %v do not become a %v: a %v in %v may use the same memory", target, call, other.Op(), other.Block())
		}
		return false
	}
	return induction.MayHang(p.s, p.loop) == nil
}

// length computes a sweep's size. The loop does cover that many bytes, so the product cannot overflow.
func (p *pass) length(w sweep) ir.Value {
	return p.expander.Expand(p.s.Bytes(w.trips, w.size), p.entry())
}
