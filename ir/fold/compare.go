// Comparisons and selects of constants. Addresses are unknown, but something is known of their order.

package fold

import (
	"github.com/optplay/optplay/ir"
)

// Compare folds icmp or fcmp. How a subnormal number compares depends on the function, so that is left to [Instr].
func Compare(p ir.Predicate, x, y ir.Constant) ir.Constant {
	if p.Op() == ir.FCmp && (hasSubnormal(x) || hasSubnormal(y)) {
		return nil
	}
	return compare(p, x, y)
}

func compare(p ir.Predicate, x, y ir.Constant) ir.Constant {
	t := ir.CompareType(x.Type())
	switch {
	case p == ir.FFalse || p == ir.FTrue:
		return ir.ConstBool(t, p == ir.FTrue)
	case ir.IsPoison(x) || ir.IsPoison(y):
		return ir.Poison(t)
	case isUndef(x) || isUndef(y):
		if p.IsEquality() || p.Op() == ir.ICmp && x == y {
			return ir.Undef(t)
		}
		if p.Op() == ir.FCmp {
			return ir.ConstBool(t, p&ir.FUNO != 0) // undef may be a NaN
		}
		return ir.ConstBool(t, p.HoldsWhenEqual()) // undef may equal the other side
	case t.IsVector():
		return lanewise(t, func(lane []ir.Constant) ir.Constant { return compare(p, lane[0], lane[1]) }, x, y)
	}
	if a, ok := ir.AsInt(x); ok {
		if b, ok := ir.AsInt(y); ok {
			return ir.ConstBool(t, Pred(p).Holds(a, b))
		}
	}
	if p.Op() == ir.FCmp {
		a, aOK := asFloat(x)
		b, bOK := asFloat(y)
		if !aOK || !bOK {
			return nil
		}
		holds, _ := FloatCompare(p, 0, a, b)
		return ir.ConstBool(t, holds)
	}
	if ir.IsZero(x) {
		p, x, y = p.Swapped(), y, x
	}
	return compareAddresses(p, x, y)
}

// compareAddresses compares scalars of which one at least is not a plain number. A zero is on the right.
func compareAddresses(p ir.Predicate, x, y ir.Constant) ir.Constant {
	answer := x.Type().Context().Bool
	switch {
	case x == y:
		return answer(p.HoldsWhenEqual())
	case ir.IsZero(y) && (p == ir.UGE || p == ir.ULT):
		return answer(p == ir.UGE)
	}
	if a, b := beforeCast(x), beforeCast(y); a != nil && ir.IsZero(y) {
		return Compare(p, a, ir.Zero(a.Type()))
	} else if a != nil && b != nil && a.Type() == b.Type() {
		return Compare(p, a, b)
	}
	if !x.Type().IsPointer() || p.IsSigned() {
		return nil
	}
	a, aOffset, aInBounds := SplitAddress(x)
	b, bOffset, bInBounds := SplitAddress(y)
	switch {
	case a == b && (p.IsEquality() || aInBounds && bInBounds):
		return answer(Pred(p.Signed()).Holds(aOffset, bOffset)) // within one object, offsets do not wrap
	case ir.IsZero(y) && aInBounds && isNeverNull(a):
		return answer(p == ir.NE || p.IsGreater())
	case p.IsEquality() && aOffset.IsZero() && bOffset.IsZero() && areDistinct(a, b):
		return answer(p == ir.NE)
	}
	return nil
}

// beforeCast returns what c was before a cast between integer and pointer, in a form that compares alike; or nil.
func beforeCast(c ir.Constant) ir.Constant {
	if cast := asExpr(c, ir.IntToPtr); cast != nil {
		return Resize(cast.Operands()[0], c.Type().IntPtrType(), false)
	}
	if cast := asExpr(c, ir.PtrToInt); cast != nil {
		pointer := cast.Operands()[0]
		return keepIf(pointer.Type().IntPtrType() == c.Type() && pointer.Type().IndexType() == c.Type(), pointer)
	}
	return nil
}

func isBlockAddress(c ir.Constant) bool {
	address := ir.AsConst(c)
	return address != nil && address.Kind() == ir.BlockAddressConst
}

func isNeverNull(c ir.Constant) bool {
	switch g := c.(type) {
	case *ir.Function, *ir.GlobalVar:
		return g.(ir.Global).Linkage() != ir.ExternWeakLinkage && c.Type().AddrSpace() == 0
	}
	return isBlockAddress(c)
}

// areDistinct reports whether two different constants are sure to be different addresses.
func areDistinct(a, b ir.Constant) bool {
	_, aIsGlobal := a.(ir.Global)
	_, bIsGlobal := b.(ir.Global)
	switch {
	case isBlockAddress(a) && isBlockAddress(b):
		return ir.AsConst(a).Operands()[0] != ir.AsConst(b).Operands()[0] // empty blocks of one function may coincide
	case isBlockAddress(a) || isBlockAddress(b):
		return aIsGlobal || bIsGlobal
	}
	return hasOwnAddress(a) && hasOwnAddress(b)
}

// hasOwnAddress reports whether c is a global that can be neither merged with another nor empty.
func hasOwnAddress(c ir.Constant) bool {
	g, ok := c.(ir.Global)
	if !ok || g.IsInterposable() || g.Props().UnnamedAddr == ir.GlobalUnnamedAddr {
		return false
	}
	_, isFunction := g.(*ir.Function)
	return isFunction || objectSize(g) > 0
}

// Select folds select.
func Select(condition, x, y ir.Constant) ir.Constant {
	switch {
	case ir.IsZero(condition):
		return y
	case ir.IsAllOnes(condition):
		return x
	case ir.IsPoison(condition):
		return ir.Poison(x.Type())
	}
	if condition.Type().IsVector() && !isUndef(condition) {
		if result := lanewise(x.Type(), func(lane []ir.Constant) ir.Constant { return Select(lane[0], lane[1], lane[2]) }, condition, x, y); result != nil {
			return result
		}
	}
	switch {
	case isUndef(condition) && ir.IsUndefOrPoison(x):
		return x
	case isUndef(condition), x == y, ir.IsPoison(x), isUndef(x) && IsWellDefined(y):
		return y
	case ir.IsPoison(y), isUndef(y) && IsWellDefined(x):
		return x
	}
	return nil
}
