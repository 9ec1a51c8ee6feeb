package expand

// This file writes the instructions for each kind of expression but recurrences.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (x *Expander) write(e *scev.Expr, at *ir.Instr) ir.Value {
	ops := e.Operands()
	switch e.Kind() {
	case scev.Constant:
		n, _ := e.Int()
		return ir.ConstAP(e.Type(), n)
	case scev.Unknown:
		return e.Value()
	case scev.Trunc:
		return x.before(at).Cast(ir.Trunc, x.Expand(ops[0], at), e.Type(), "")
	case scev.SExt:
		return x.before(at).Cast(ir.SExt, x.Expand(ops[0], at), e.Type(), "")
	case scev.ZExt:
		zext := ir.NewCast(ir.ZExt, x.Expand(ops[0], at), e.Type())
		if x.s.IsNonNegative(ops[0]) {
			zext.AddFlags(ir.NonNeg)
		}
		return x.before(at).Value(zext, "")
	case scev.PtrToInt:
		return x.writeAddress(ops[0].Value(), e.Type(), at)
	case scev.Add:
		return x.writeSum(e, at)
	case scev.Mul:
		return x.writeProduct(e, at)
	case scev.UDiv:
		return x.writeQuotient(ops[0], ops[1], at)
	case scev.AddRec:
		return x.writeRecurrence(e, at)
	}
	return x.writeMinMax(e, at)
}

// writeAddress converts a pointer where it is defined, so that all can share the result.
func (x *Expander) writeAddress(pointer ir.Value, to *ir.Type, at *ir.Instr) ir.Value {
	switch def := ir.AsInstr(pointer); {
	case def == nil:
		at = at.Function().Entry().First()
	case def.Op() == ir.Phi && def.Block().FirstInsertionPoint() != nil:
		at = def.Block().FirstInsertionPoint()
	case def.Op() != ir.Phi && !def.IsTerminator():
		at = def.Next()
	default:
		pointer = x.closed(pointer, at)
	}
	if at.Op() == ir.PtrToInt && at.Operand(0) == pointer && at.Type() == to && x.inserted[at] {
		return at
	}
	return x.before(at).Cast(ir.PtrToInt, pointer, to, pointer.Name())
}

// flagsOf are the promises that each step of a sum or a product can make.
func flagsOf(e *scev.Expr) (flags ir.Flags) {
	if e.Has(scev.NUW) && (e.Kind() == scev.Add || len(e.Operands()) == 2) {
		flags |= ir.NUW
	}
	if e.Has(scev.NSW) && len(e.Operands()) == 2 {
		flags |= ir.NSW
	}
	return flags
}

// isNegated reports whether a term is better subtracted than added.
func isNegated(e *scev.Expr) bool {
	if e.Kind() != scev.Mul {
		return false
	}
	factor, ok := e.Operands()[0].Int()
	return ok && factor.IsNegative()
}

// loopOf is the innermost or latest loop that an expression depends on, or nil.
func (x *Expander) loopOf(e *scev.Expr) (latest *analysis.Loop) {
	e.Any(func(part *scev.Expr) bool {
		l := part.Loop()
		if in := ir.AsInstr(part.Value()); in != nil {
			l = x.loops.Of(in.Block())
		}
		if x.compareLoops(latest, l) < 0 {
			latest = l
		}
		return false
	})
	return latest
}

func (x *Expander) compareLoops(a, b *analysis.Loop) int {
	switch {
	case a == b:
		return 0
	case a == nil || b != nil && x.tree.Dominates(a.Header(), b.Header()):
		return -1
	}
	return 1
}

// inWritingOrder puts a pointer first, and then the operands that fewer loops change, so that partial
// results can be hoisted. Constants and negated terms come late.
func (x *Expander) inWritingOrder(e *scev.Expr) []*scev.Expr {
	rank := func(isSo bool) int {
		if isSo {
			return 1
		}
		return 0
	}
	ops := slices.Clone(e.Operands())
	slices.Reverse(ops)
	slices.SortStableFunc(ops, func(a, b *scev.Expr) int {
		return cmp.Or(rank(b.Type().IsPointer())-rank(a.Type().IsPointer()), x.compareLoops(x.loopOf(a), x.loopOf(b)), rank(isNegated(a))-rank(isNegated(b)))
	})
	return ops
}

func constantLast(a, b ir.Value) (ir.Value, ir.Value) {
	if ir.IsConstant(a) {
		return b, a
	}
	return a, b
}

func (x *Expander) writeSum(e *scev.Expr, at *ir.Instr) ir.Value {
	if a, b := x.s.AsRemainder(e); a != nil {
		return x.binary(ir.URem, 0, x.Expand(a, at), x.Expand(b, at), at)
	}
	terms := x.inWritingOrder(e)
	sum := x.Expand(terms[0], at)
	for terms = terms[1:]; len(terms) > 0; {
		n := 1
		switch {
		case sum.Type().IsPointer():
			for n < len(terms) && x.loopOf(terms[n]) == x.loopOf(terms[0]) {
				n++
			}
			sum = x.offset(sum, x.s.Add(terms[:n]...), flagsOf(e), at)
		case isNegated(terms[0]):
			sum = x.binary(ir.Sub, 0, sum, x.Expand(x.s.Neg(terms[0]), at), at)
		default:
			a, b := constantLast(sum, x.Expand(terms[0], at))
			sum = x.binary(ir.Add, flagsOf(e), a, b, at)
		}
		terms = terms[n:]
	}
	return sum
}

func (x *Expander) offset(pointer ir.Value, by *scev.Expr, flags ir.Flags, at *ir.Instr) ir.Value {
	gep := ir.NewGEP(pointer.Type().Context().Int(8), pointer, x.Expand(by, at))
	return x.place(gep.AddFlags(flags&ir.NUW), at, "scevgep")
}

func (x *Expander) writeProduct(e *scev.Expr, at *ir.Instr) ir.Value {
	factors, t := x.inWritingOrder(e), e.Type()
	product := x.Expand(factors[0], at)
	for _, factor := range factors[1:] {
		a, b := constantLast(product, x.Expand(factor, at))
		switch n, isConstant := ir.AsInt(b); {
		case factor.Is(-1):
			product = x.binary(ir.Sub, 0, ir.Zero(t), product, at)
		case isConstant && n.IsSignedMin():
			product = x.binary(ir.Shl, flagsOf(e)&^ir.NSW, a, ir.ConstInt(t, int64(n.Log2())), at)
		case isConstant && n.IsPowerOf2():
			product = x.binary(ir.Shl, flagsOf(e), a, ir.ConstInt(t, int64(n.Log2())), at)
		default:
			product = x.binary(ir.Mul, flagsOf(e), a, b, at)
		}
	}
	return product
}

func (x *Expander) writeQuotient(a, b *scev.Expr, at *ir.Instr) ir.Value {
	dividend, t := x.Expand(a, at), a.Type()
	if n, ok := b.Int(); ok && n.IsPowerOf2() {
		return x.binary(ir.LShr, 0, dividend, ir.ConstInt(t, int64(n.Log2())), at)
	}
	divisor := x.Expand(b, at)
	if x.guarded && x.s.MayBePoison(b) {
		divisor = x.before(at).Value(ir.NewUnary(ir.Freeze, divisor), "")
	}
	if x.guarded && (x.s.MayBePoison(b) || x.s.Range(b).Contains(apint.Zero(b.Width()))) {
		divisor = x.before(at).Intrinsic(intrinsic.UMax, []*ir.Type{t}, []ir.Value{divisor, ir.ConstInt(t, 1)}, "")
	}
	return x.binary(ir.UDiv, 0, dividend, divisor, at)
}

func (x *Expander) writeMinMax(e *scev.Expr, at *ir.Instr) (result ir.Value) {
	id := map[scev.Kind]intrinsic.ID{
		scev.UMax: intrinsic.UMax, scev.SMax: intrinsic.SMax, scev.UMin: intrinsic.UMin, scev.SMin: intrinsic.SMin, scev.SeqUMin: intrinsic.UMin,
	}[e.Kind()]
	name, b, wasGuarded := strings.TrimPrefix(id.Name(), "llvm."), x.before(at), x.guarded
	for i, op := range slices.Backward(e.Operands()) {
		mayBeSkipped := e.Kind() == scev.SeqUMin && i > 0
		x.guarded = wasGuarded || mayBeSkipped
		v := x.Expand(op, at)
		if mayBeSkipped {
			v = b.Add(ir.NewUnary(ir.Freeze, v), "")
		}
		switch {
		case result == nil:
			result = v
		case e.Type().IsPointer():
			result = b.Select(b.Compare(e.Kind().Predicate().Strict(), result, v, ""), result, v, name)
		default:
			result = b.Intrinsic(id, []*ir.Type{e.Type()}, []ir.Value{result, v}, name)
		}
	}
	return result
}
