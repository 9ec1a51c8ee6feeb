// Values as linear sums. An operation is taken apart only where its flags, or some condition that can
// be proved, say that it does not wrap.

package constraints

import (
	"math"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

const (
	maxExpanded = 64 // how many values are taken apart for one side of a comparison
	maxBits     = 64 // wider integers are only ever variables
)

// expansion is a sum in the making.
type expansion struct {
	sum
	signed bool
	// provided must hold for the sum to be exact.
	provided []facts.Comparison
	// nonNegative are variables that are at least zero, or else the value is poison.
	nonNegative []ir.Value

	pending []term
}

// difference writes x - y as a sum.
func difference(x, y ir.Value, signed bool) expansion {
	left, right := expand(x, signed), expand(y, signed)
	left.add(right.sum, -1)
	left.provided = append(left.provided, right.provided...)
	left.nonNegative = append(left.nonNegative, right.nonNegative...)
	return left
}

func expand(v ir.Value, signed bool) expansion {
	e := expansion{signed: signed}
	e.takeApart(v, 1)
	for n := 0; n < len(e.pending); n++ {
		if t := e.pending[n]; n+1 < maxExpanded {
			e.takeApart(t.variable, t.factor)
		} else {
			e.addTerm(t, 1)
		}
	}
	if e.overflow {
		return expansion{sum: sum{terms: []term{{v, 1}}}, signed: signed}
	}
	return e
}

// later adds a multiple of a value that is still to be taken apart.
func (e *expansion) later(v ir.Value, factor, times int64) {
	e.pending = append(e.pending, term{v, e.mulAdd(factor, times, 0)})
}

func (e *expansion) needsNonNegative(v ir.Value) {
	if !(facts.Query{}).IsNonNegative(v) {
		e.provided = append(e.provided, atLeastZero(v))
	}
}

func atLeastZero(v ir.Value) facts.Comparison {
	return facts.Comparison{Pred: ir.SGE, X: v, Y: ir.Zero(v.Type())}
}

func isSmallInt(v ir.Value) bool { return v.Type().IsInt() && v.Type().Bits() <= maxBits }

// number is the value of a constant, if both it and its negation fit.
func number(v ir.Value, signed bool) (int64, bool) {
	k, ok := ir.AsInt(v)
	switch {
	case !ok || !isSmallInt(v):
		return 0, false
	case signed:
		return k.Int64(), k.Int64() != math.MinInt64 && k.Int64() != math.MaxInt64
	}
	return int64(k.Uint64()), k.Uint64() < math.MaxInt64
}

// takeApart adds a multiple of v to the sum.
func (e *expansion) takeApart(v ir.Value, times int64) {
	if n, ok := number(v, e.signed); ok {
		e.addConstant(n, times)
		return
	}
	isExpanded := false
	switch {
	case v.Type().IsPointer() && !e.signed:
		isExpanded = ir.IsZero(v) || e.address(v, times)
	case isSmallInt(v):
		v = e.beforeCast(v)
		in := ir.AsInstr(v)
		isExpanded = in != nil && in.Op().IsBinary() && e.arithmetic(in, times)
	}
	if !isExpanded {
		e.addTerm(term{v, times}, 1)
	}
}

// beforeCast looks through one cast that keeps the number as it is.
func (e *expansion) beforeCast(v ir.Value) ir.Value {
	cast := ir.AsInstr(v)
	if cast == nil || !cast.Op().IsCast() || !isSmallInt(cast.Operand(0)) {
		return v
	}
	op, source := cast.Op(), cast.Operand(0)
	keepsSigned := op == ir.SExt || (op == ir.Trunc && cast.Has(ir.NSW))
	keepsUnsigned := op == ir.ZExt || (op == ir.Trunc && cast.Has(ir.NUW))
	switch {
	case e.signed && keepsSigned, !e.signed && keepsUnsigned:
	case e.signed && op == ir.ZExt && cast.Has(ir.NonNeg):
		e.nonNegative = append(e.nonNegative, source)
	case keepsSigned:
		e.provided = append(e.provided, atLeastZero(source))
	default:
		return v
	}
	return source
}

// arithmetic takes a binary operation apart, and reports whether it could.
func (e *expansion) arithmetic(in *ir.Instr, times int64) bool {
	op, x, y := in.Op(), in.Operand(0), in.Operand(1)
	isExact := in.Has(ir.NUW)
	if e.signed {
		isExact = in.Has(ir.NSW)
	}
	k, isConstant := number(y, true)
	switch {
	case op == ir.Add && isExact, op == ir.Or && in.Has(ir.Disjoint) && isConstant && !e.signed:
		e.later(y, 1, times)
	case op == ir.Sub && isExact:
		e.later(y, -1, times)
	case op == ir.Mul && isExact && isConstant && (e.signed || k >= 0):
		e.later(x, k, times)
		return true
	case op == ir.Shl && isExact && isConstant && k >= 0 && k < e.shiftLimit(in):
		e.later(x, 1<<k, times)
		return true
	case op != ir.Add || e.signed:
		return false
	case isConstant && k < 0:
		e.provided = append(e.provided, facts.Comparison{Pred: ir.UGE, X: x, Y: ir.ConstInt(x.Type(), -k)})
		e.addConstant(k, times)
	case in.Has(ir.NSW):
		e.needsNonNegative(x)
		e.needsNonNegative(y)
		e.later(y, 1, times)
	default:
		return false
	}
	e.later(x, 1, times)
	return true
}

// shiftLimit is the least amount for which a shift is not a product by a positive number.
func (e *expansion) shiftLimit(shift *ir.Instr) int64 {
	if e.signed {
		return int64(shift.Type().Bits() - 1)
	}
	return 63
}

// address takes a getelementptr apart, and reports whether it could.
func (e *expansion) address(pointer ir.Value, times int64) bool {
	a, ok := addressOf(pointer)
	if !ok {
		return false
	}
	e.addTerm(term{a.base, times}, 1)
	e.addConstant(a.offset.constant, times)
	for _, index := range a.offset.terms {
		// A narrow index is extended with its sign, whatever the flags say.
		isNarrow := index.variable.Type().Bits() < pointer.Type().IndexType().Bits()
		if !a.flags.Has(ir.NUW) || isNarrow {
			e.needsNonNegative(index.variable)
		}
		e.later(index.variable, index.factor, times)
	}
	return true
}

// address is a pointer as a base and a number of bytes, whose addition does not wrap.
type address struct {
	base   ir.Value
	offset sum
	flags  ir.Flags // ir.NUW, ir.NUSW or both
}

// addressOf reads a getelementptr, together with the one below it if they have at most one variable index.
func addressOf(pointer ir.Value) (address, bool) {
	outer, ok := oneStep(pointer)
	if !ok {
		return outer, false
	}
	inner, ok := oneStep(outer.base)
	if ok && ir.AsInstr(outer.base) != nil && len(inner.offset.terms)+len(outer.offset.terms) <= 1 {
		outer.base, outer.flags = inner.base, outer.flags&inner.flags
		outer.offset.add(inner.offset, 1)
	}
	return outer, outer.flags != 0 && !outer.offset.overflow
}

func oneStep(pointer ir.Value) (a address, ok bool) {
	gep := ir.AsOperator(pointer)
	if gep == nil || gep.Op() != ir.GetElementPtr || pointer.Type().IndexType().Bits() > maxBits {
		return a, false
	}
	width := pointer.Type().IndexType().Bits()
	a = address{base: gep.Operand(0), flags: gep.Flags() & (ir.NUW | ir.NUSW)}
	for _, step := range ir.IndexSteps(gep) {
		if step.Elem.IsScalable() || step.Elem.AllocSize() > apint.SignedMax(width).Uint64() {
			return a, false
		}
		size := int64(step.Elem.AllocSize())
		switch k, isConstant := ir.AsInt(step.Index); {
		case step.Struct != nil:
			a.offset.addConstant(int64(step.Offset), 1)
		case !isConstant:
			a.offset.addTerm(term{step.Index, size}, 1)
		case k.SignificantBits() > width:
			return a, false
		default:
			a.offset.addConstant(k.Int64(), size)
			if k.IsNegative() {
				a.flags &^= ir.NUW // which is a promise about a huge positive index
			}
		}
	}
	return a, true
}
