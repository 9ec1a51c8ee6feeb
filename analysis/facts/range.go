// Ranges of integers, and whether arithmetic on them can overflow.

package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// DeclaredRange returns the range that a range attribute or !range metadata promises for a value.
func DeclaredRange(v ir.Value) (r apint.Range, ok bool) {
	if in := ir.AsInstr(v); in != nil && !mayDeclareRange(in) {
		return r, false
	}
	narrow := func(promised apint.Range) {
		if ok {
			promised = promised.Intersect(r)
		}
		r, ok = promised, true
	}
	read := func(attrs *ir.AttrSet) {
		if attr, found := attrs.Get(ir.AttrRange); found {
			narrow(apint.NewRange(attr.Bounds[0], attr.Bounds[1]))
		}
	}
	switch v := v.(type) {
	case *ir.Arg:
		read(v.Attrs())
	case *ir.Instr:
		if v.IsCall() {
			read(v.Attrs().Ret)
		}
		if callee := v.CalledFunction(); callee != nil {
			read(callee.Attrs().Ret)
		}
		if node := v.Metadata(ir.MDRange); node != nil {
			narrow(rangeOfMetadata(node, widthOf(v)))
		}
	}
	return r, ok
}

func mayDeclareRange(in *ir.Instr) bool { return in.Op() == ir.Load || in.IsCall() }

func rangeOfMetadata(node *ir.MDNode, width int) apint.Range {
	r := apint.EmptyRange(width)
	for bounds := node.Operands(); len(bounds) >= 2; bounds = bounds[2:] {
		lower, ok1 := ir.MDAsInt(bounds[0])
		upper, ok2 := ir.MDAsInt(bounds[1])
		if !ok1 || !ok2 || lower.Width() != width {
			return apint.FullRange(width)
		}
		r = r.Union(apint.NewRange(lower, upper))
	}
	return r
}

// ConstantRange returns the range of the lanes of an integer constant.
func ConstantRange(c *ir.Const) apint.Range {
	if c.Kind() == ir.IntConst {
		return apint.Only(c.Int())
	}
	r := apint.EmptyRange(widthOf(c))
	if everyLane(c, func(lane *ir.Const) bool {
		n, ok := intOrNull(lane)
		if ok {
			r = r.Union(apint.Only(n))
		}
		return ok
	}) {
		return r
	}
	return apint.FullRange(r.Width())
}

// BinaryRange applies an integer operator to the ranges of its operands.
func BinaryRange(op ir.Opcode, flags ir.Flags, x, y apint.Range) apint.Range {
	switch op {
	case ir.Add:
		return x.AddNoWrap(y, noWrapOf(flags))
	case ir.Sub:
		return x.SubNoWrap(y, noWrapOf(flags))
	case ir.Mul:
		return x.MulNoWrap(y, noWrapOf(flags))
	case ir.Shl:
		return x.ShlNoWrap(y, noWrapOf(flags))
	case ir.UDiv:
		return x.UDiv(y)
	case ir.SDiv:
		return x.SDiv(y)
	case ir.URem:
		return x.URem(y)
	case ir.SRem:
		return x.SRem(y)
	case ir.LShr:
		return x.LShr(y)
	case ir.AShr:
		return x.AShr(y)
	case ir.And:
		return x.And(y)
	case ir.Or:
		return x.Or(y)
	}
	return x.Xor(y)
}

// CastRange applies trunc, zext or sext to a range. Any other cast may give any value.
func CastRange(op ir.Opcode, flags ir.Flags, x apint.Range, width int) apint.Range {
	switch op {
	case ir.Trunc:
		return x.TruncNoWrap(width, noWrapOf(flags&ir.NUW))
	case ir.ZExt:
		return x.ZExt(width)
	case ir.SExt:
		return x.SExt(width)
	}
	return apint.FullRange(width)
}

// IntrinsicRange applies an intrinsic to the ranges of its arguments, which it asks for by number.
// It reports whether it knows the intrinsic.
func IntrinsicRange(id intrinsic.ID, arg func(int) apint.Range) (apint.Range, bool) {
	flag := func() bool { return arg(1) == apint.Only(apint.One(1)) }
	switch id {
	case intrinsic.UAddSat:
		return arg(0).UAddSat(arg(1)), true
	case intrinsic.USubSat:
		return arg(0).USubSat(arg(1)), true
	case intrinsic.SAddSat:
		return arg(0).SAddSat(arg(1)), true
	case intrinsic.SSubSat:
		return arg(0).SSubSat(arg(1)), true
	case intrinsic.UMin:
		return arg(0).UMinWith(arg(1)), true
	case intrinsic.UMax:
		return arg(0).UMaxWith(arg(1)), true
	case intrinsic.SMin:
		return arg(0).SMinWith(arg(1)), true
	case intrinsic.SMax:
		return arg(0).SMaxWith(arg(1)), true
	case intrinsic.Abs:
		return arg(0).Abs(flag()), true
	case intrinsic.Ctlz:
		return arg(0).LeadingZeros(flag()), true
	case intrinsic.Cttz:
		return arg(0).TrailingZeros(flag()), true
	case intrinsic.Ctpop:
		return arg(0).PopCount(), true
	}
	return apint.Range{}, false
}

// NoWrapRegion returns values x for which "x op y" keeps the promises for every y in a range. The
// operator is add, sub, mul or shl.
func NoWrapRegion(op ir.Opcode, y apint.Range, promises ir.Flags) apint.Range {
	switch op {
	case ir.Add:
		return apint.AddNoWrapRegion(y, noWrapOf(promises))
	case ir.Sub:
		return apint.SubNoWrapRegion(y, noWrapOf(promises))
	case ir.Mul:
		return apint.MulNoWrapRegion(y, noWrapOf(promises))
	}
	return apint.ShlNoWrapRegion(y, noWrapOf(promises))
}

// ProvenNoWrap returns those of nuw and nsw that add, sub, mul or shl keeps on all values of two ranges.
func ProvenNoWrap(op ir.Opcode, x, y apint.Range) (proven ir.Flags) {
	for _, promise := range [...]ir.Flags{ir.NUW, ir.NSW} {
		if NoWrapRegion(op, y, promise).ContainsRange(x) {
			proven |= promise
		}
	}
	return proven
}

func vscaleRange(call *ir.Instr) apint.Range {
	width := widthOf(call)
	if call.Function() == nil || width < 32 {
		return apint.FullRange(width)
	}
	bounds := call.Function().Attrs().Fn.Int(ir.AttrVScaleRange)
	least, most := apint.New(width, max(1, bounds>>32)), apint.New(width, bounds&(1<<32-1))
	if most.IsZero() {
		most = apint.AllOnes(width)
	}
	return apint.Between(least, most)
}

func preferring(signed bool) apint.Preference {
	if signed {
		return apint.PreferSigned
	}
	return apint.PreferUnsigned
}

// Range returns a range that holds an integer. It judges by the instruction that computes the value
// and by that one's constant operands; signed says which reading matters to the caller.
func (q Query) Range(v ir.Value, signed bool) apint.Range {
	if c := ir.AsConst(v); c != nil {
		return ConstantRange(c)
	}
	r := apint.FullRange(widthOf(v))
	if q.exhausted() {
		return r
	}
	if in := ir.AsInstr(v); in != nil && in.Type().Scalar().IsInt() {
		r = q.deeper().rangeOfInstr(in, signed)
	}
	if declared, ok := DeclaredRange(v); ok {
		r = r.IntersectPreferring(declared, preferring(signed))
	}
	q.Branches = false // ranges from branches are the work of package ranges
	q.about(v).conditionsOn(v, func(cond ir.Value, isTrue bool) {
		eachOrdering(v, cond, isTrue, func(p ir.Predicate, other ir.Value) {
			bound := Query{}.Below(maxDepth-q.levelsLeft()+1).Range(other, p.IsSigned())
			r = r.IntersectPreferring(apint.AllowedRegion(fold.Pred(p), bound), preferring(signed))
		})
	})
	return r
}

// RangeWithBits is Range, narrowed by the known bits.
func (q Query) RangeWithBits(v ir.Value, signed bool) apint.Range {
	return q.Known(v).Range(signed).IntersectPreferring(q.Range(v, signed), preferring(signed))
}

func (q Query) rangeOfInstr(in *ir.Instr, signed bool) apint.Range {
	width := widthOf(in)
	full := apint.FullRange(width)
	operand := func(i int) apint.Range {
		// As in opt, an operator gets no bounds from a vector of different numbers.
		_, isUniform := ir.AsIntOrSplat(in.Operand(i))
		if c := ir.AsConst(in.Operand(i)); c != nil && (isUniform || in.IsCall()) {
			return ConstantRange(c)
		}
		return apint.FullRange(widthOf(in.Operand(i)))
	}
	switch id := in.Intrinsic(); {
	case in.Op().IsBinary():
		flags := in.Flags()
		if in.Op() == ir.Add && flags.Has(ir.NUW|ir.NSW) && signed {
			flags = ir.NSW
		}
		return BinaryRange(in.Op(), flags, operand(0), operand(1))
	case in.Op() == ir.Select:
		if pattern := MatchSelect(in); pattern.ID == intrinsic.Abs && pattern.Negated {
			return full.Abs(false).Neg()
		} else if pattern.ID == intrinsic.Abs {
			return full.Abs(Negated(pattern.Y) == pattern.X && ir.AsInstr(pattern.Y).Has(ir.NSW))
		} else if c := ir.AsConst(pattern.Y); c != nil {
			args := [...]apint.Range{q.Range(pattern.X, signed), ConstantRange(c)}
			r, _ := IntrinsicRange(pattern.ID, func(i int) apint.Range { return args[i] })
			return r
		}
		return q.Range(in.Operand(1), signed).UnionPreferring(q.Range(in.Operand(2), signed), preferring(signed))
	case id == intrinsic.SCmp || id == intrinsic.UCmp:
		return apint.Between(apint.AllOnes(width), apint.One(width))
	case id == intrinsic.VScale:
		return vscaleRange(in)
	default:
		if r, ok := IntrinsicRange(id, operand); ok {
			return r
		}
	}
	return full
}

// Overflow says whether add, sub or mul of two values leaves the signed or the unsigned range of their type.
func (q Query) Overflow(op ir.Opcode, signed bool, x, y ir.Value) apint.Overflow {
	if op == ir.Sub {
		if answer := q.differenceOverflow(signed, x, y); answer != apint.MayOverflow {
			return answer
		}
	}
	if signed && q.hasRoomFor(op, x, y) {
		return apint.NeverOverflows
	}
	// As in opt, a product is judged by bits alone, not by ranges.
	if op == ir.Mul && signed {
		return apint.MayOverflow
	}
	if op == ir.Mul {
		return q.Known(x).Range(false).UMulOverflow(q.Known(y).Range(false))
	}
	rx, ry := q.RangeWithBits(x, signed), q.RangeWithBits(y, signed)
	switch {
	case op == ir.Add && signed:
		return rx.SAddOverflow(ry)
	case op == ir.Add:
		return rx.UAddOverflow(ry)
	case signed:
		return rx.SSubOverflow(ry)
	}
	return rx.USubOverflow(ry)
}

// hasRoomFor reports whether the operands have so many spare sign bits that the signed result fits.
func (q Query) hasRoomFor(op ir.Opcode, x, y ir.Value) bool {
	if op != ir.Mul {
		return q.fewestSignBits(y, x) > 1
	}
	spare := q.SignBits(x) + q.SignBits(y) - widthOf(x) - 1
	return spare > 0 || spare == 0 && (q.IsNonNegative(x) || q.IsNonNegative(y))
}

// differenceOverflow judges x - y by how the two are related.
func (q Query) differenceOverflow(signed bool, x, y ir.Value) apint.Overflow {
	remainder, promise := ir.URem, ir.NUW
	if signed {
		remainder, promise = ir.SRem, ir.NSW
	}
	isPart := otherOperand(y, remainder, x) != nil || otherOperand(y, ir.Sub, x) != nil && ir.AsInstr(y).Has(promise)
	if isPart && q.NotUndef(x) {
		return apint.NeverOverflows
	}
	switch holds, decided := q.CompareImpliedByBranch(ir.UGE, x, y); {
	case signed || !decided:
		return apint.MayOverflow
	case holds:
		return apint.NeverOverflows
	}
	return apint.AlwaysOverflowsLow
}
