package indvars

// This file turns a floating-point counter into an integer, if it only ever holds whole numbers.

import (
	"math"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// wholeNumber returns a float or double constant that is a whole number of moderate size.
func wholeNumber(v ir.Value) (int64, bool) {
	c := ir.AsConst(v)
	if c == nil || c.Kind() != ir.FloatConst || c.Type().Kind() != ir.FloatType && c.Type().Kind() != ir.DoubleType {
		return 0, false
	}
	x := c.Float().Float64()
	return int64(x), x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32 && (x != 0 || !math.Signbit(x))
}

// signedPredicate is the form for integers of a comparison of floats that are not NaN.
func signedPredicate(p ir.Predicate) (ir.Predicate, bool) {
	signed, ok := map[ir.Predicate]ir.Predicate{
		ir.FOEQ: ir.EQ, ir.FONE: ir.NE, ir.FOGT: ir.SGT, ir.FOGE: ir.SGE, ir.FOLT: ir.SLT, ir.FOLE: ir.SLE,
	}[p&^ir.FUNO]
	return signed, ok
}

// stopsWithin reports whether a counter whose next value must compare so with a bound is sure to stop
// before its magnitude passes a limit.
func stopsWithin(limit, start, step, bound int64, stays ir.Predicate) bool {
	if step < 0 {
		start, step, bound, stays = -start, -step, -bound, stays.Swapped()
	}
	stops := step > 0 && start < bound && (stays.IsLess() || stays == ir.NE && (bound-start)%step == 0)
	return stops && -limit <= start && bound+step <= limit
}

// convertFloatCounter converts the counter that an exit tests.
func (p *pass) convertFloatCounter(br *ir.Instr) {
	test := ir.AsOp(br.Operand(0), ir.FCmp)
	if test == nil {
		return
	}
	next := ir.AsOp(test.Operand(0), ir.FAdd)
	if next == nil || next.NumUses() != 2 {
		return
	}
	phi := ir.AsOp(next.Operand(0), ir.Phi)
	if phi == nil || phi.Block() != p.Loop.Header() || p.increment(phi) != next {
		return
	}
	start, startIsWhole := wholeNumber(p.start(phi))
	step, stepIsWhole := wholeNumber(next.Operand(1))
	bound, boundIsWhole := wholeNumber(test.Operand(1))
	predicate, isOrder := signedPredicate(test.Predicate())
	stays, limit := predicate, int64(math.MaxInt32)
	if !p.staysIfTrue(br) {
		stays = stays.Inverse()
	}
	if phi.Type().Kind() == ir.FloatType {
		limit = 1 << 24 // beyond that a float skips whole numbers
	}
	if !startIsWhole || !stepIsWhole || !boundIsWhole || !isOrder || !stopsWithin(limit, start, step, bound, stays) {
		return
	}
	p.cx.Did(phi, "%v only ever holds whole numbers, so the loop counts with an integer", phi)
	t := phi.Type().Context().Int(32)
	counter := edit.Before(phi).Add(ir.NewPhi(t, 2), phi.Name()+".int")
	sum := edit.Before(next).Binary(ir.Add, 0, counter, ir.ConstInt(t, step), next.Name()+".int")
	counter.AddIncoming(ir.ConstInt(t, start), p.Loop.Preheader())
	counter.AddIncoming(sum, p.Loop.Latch())
	test.ReplaceWithNew(ir.NewCompare(predicate, sum, ir.ConstInt(t, bound)))
	next.Erase()
	converted := edit.Before(p.Loop.Header().FirstInsertionPoint()).Cast(ir.SIToFP, counter, phi.Type(), "indvar.conv")
	phi.ReplaceWith(converted)
	edit.EraseIfDead(converted)
}
