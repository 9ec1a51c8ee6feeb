package depend

// Some addresses move evenly only if a narrow index does not wrap, or if a stride that is given at run time is 1.

import (
	"slices"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Assumption is something that must be tested before the loop. It has either a Stride or a Counter.
type Assumption struct {
	Stride   ir.Value   // is 1
	Counter  *scev.Expr // does not wrap while the loop runs; its step is signed
	IsSigned bool       // of the wrapping
}

// IsOne reports whether a value is assumed to be 1.
func (d *Memory) IsOne(v ir.Value) bool {
	if in := ir.AsInstr(v); in != nil && (in.Op() == ir.SExt || in.Op() == ir.ZExt) && d.IsOne(in.Operand(0)) {
		return true
	}
	return slices.Contains(d.Assumptions, Assumption{Stride: v})
}

// Assumed puts 1 for the strides in an expression that are assumed to be that.
func (d *Memory) Assumed(e *scev.Expr) *scev.Expr { return d.assumed(e, 0) }

const maxDepth = 6

func (d *Memory) assumed(e *scev.Expr, depth int) *scev.Expr {
	isOne := func(part *scev.Expr) bool { return part.Kind() == scev.Unknown && d.IsOne(part.Value()) }
	switch {
	case len(d.Assumptions) == 0, depth == maxDepth, !e.Any(isOne):
		return e
	case isOne(e):
		return d.scev.Const(e.Type(), 1)
	case e.IsAffine(): // it keeps no promise, since those hold wherever the same expression is used
		return d.scev.Recurrence(e.Loop(), 0, d.assumed(e.Start(), depth+1), d.assumed(e.Step(), depth+1))
	}
	return d.scev.Rebuild(e, func(part *scev.Expr) *scev.Expr { return d.assumed(part, depth+1) })
}

// guessStride assumes that s is 1 in an access to a[i*s], unless the loop would then run only once.
func (d *Memory) guessStride(access *ir.Instr) {
	s, index := d.scev, access.Address()
	if gep := ir.AsOp(index, ir.GetElementPtr); gep != nil && d.loop.IsInvariant(gep.Operand(0)) {
		if varying := slices.DeleteFunc(gep.OperandValues(), d.loop.IsInvariant); len(varying) == 1 {
			index = varying[0]
		}
	}
	e := withoutCasts(s.Of(index))
	if !d.MayAssume || !e.IsAffineIn(d.loop) {
		return
	}
	stride := withoutCasts(e.Step())
	if stride.Kind() != scev.Unknown || !stride.Type().IsInt() || stride.Width() == 1 || !d.isKnownBefore(stride) {
		return
	}
	t := d.loop.Function().Module().Int(max(e.Step().Width(), d.Backedges.Width()))
	if lead := s.Sub(s.Resize(scev.SExt, e.Step(), t), s.Resize(scev.ZExt, d.Backedges, t)); !s.IsPositive(lead) && !d.IsOne(stride.Value()) {
		d.Assumptions = append(d.Assumptions, Assumption{Stride: stride.Value()})
	}
}

func withoutCasts(e *scev.Expr) *scev.Expr {
	for e.Kind() == scev.SExt || e.Kind() == scev.ZExt || e.Kind() == scev.Trunc {
		e = e.Operands()[0]
	}
	return e
}

// Evenly returns an address or a counter as a start and a step that are known before the loop, or nil. An index such as
// an unsigned int moves evenly only until it wraps; it is then assumed not to.
func (d *Memory) Evenly(e *scev.Expr) *scev.Expr {
	var needed []Assumption
	if !e.IsAffineIn(d.loop) && d.MayAssume {
		e = d.unwrapped(e, &needed, 0)
	}
	if !e.IsAffineIn(d.loop) || !d.isKnownBefore(e.Start()) || !d.isKnownBefore(e.Step()) || slices.ContainsFunc(needed, d.isSureToWrap) {
		return nil
	}
	for _, a := range needed {
		d.assume(a)
	}
	return e
}

func (d *Memory) assume(a Assumption) {
	if !slices.ContainsFunc(d.Assumptions, func(old Assumption) bool { return d.implies(old, a) }) {
		d.Assumptions = append(slices.DeleteFunc(d.Assumptions, func(old Assumption) bool { return d.implies(a, old) }), a)
	}
}

// implies knows that of two counters that rise in step, the higher one wraps first.
func (d *Memory) implies(a, b Assumption) bool {
	if a == b {
		return true
	} else if a.Counter == nil || b.Counter == nil || a.IsSigned != b.IsSigned || a.Counter.Type() != b.Counter.Type() {
		return false
	}
	atLeast := ir.UGE
	if a.IsSigned {
		atLeast = ir.SGE
	}
	return a.Counter.Step() == b.Counter.Step() && d.scev.IsPositive(a.Counter.Step()) && d.scev.Holds(atLeast, a.Counter.Start(), b.Counter.Start())
}

func (d *Memory) isSureToWrap(a Assumption) bool {
	width := d.Backedges.Width()
	return d.scev.Holds(ir.UGT, d.Backedges, d.scev.Number(apint.LowBits(width, min(a.Counter.Width(), width))))
}

// unwrapped rewrites the extended counters in an expression as wide ones.
func (d *Memory) unwrapped(e *scev.Expr, needed *[]Assumption, depth int) *scev.Expr {
	s := d.scev
	switch {
	case depth == maxDepth, s.IsInvariant(e, d.loop):
	case e.Kind() == scev.Add, e.Kind() == scev.Mul:
		return s.Rebuild(e, func(part *scev.Expr) *scev.Expr { return d.unwrapped(part, needed, depth+1) })
	case e.Kind() == scev.ZExt, e.Kind() == scev.SExt:
		narrow, t := e.Operands()[0], e.Type()
		if narrow.IsAffineIn(d.loop) && narrow.Width() >= 8 && d.isKnownBefore(narrow.Start()) && d.isKnownBefore(narrow.Step()) {
			*needed = append(*needed, Assumption{Counter: narrow, IsSigned: e.Kind() == scev.SExt})
			return s.Recurrence(d.loop, 0, s.Extend(e.Kind(), narrow.Start(), t), s.Extend(scev.SExt, narrow.Step(), t))
		}
	}
	return e
}
