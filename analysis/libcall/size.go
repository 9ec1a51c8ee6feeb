// How many bytes lie between a pointer and the end of its object.

package libcall

import (
	"math"

	"github.com/optplay/optplay/ir"
)

// Bound says which size is wanted of a pointer that may point into one of several objects.
type Bound uint8

// The bounds.
const (
	Exact Bound = iota // the size, if all agree on it
	Min                // at most the size of any
	Max                // at least the size of any
)

// extent is how many bytes of an object lie before a pointer, and from it on. A pointer outside
// the object has a negative number of one.
type extent struct{ before, after int64 }

// sizer works out extents.
type sizer struct {
	bound         Bound
	nullIsUnknown bool
	budget        int
}

const sizeBudget = 100 // how many values one question may visit

// ObjectSize is the number of bytes from a pointer to the end of its object, if that is known.
func ObjectSize(p ir.Value, bound Bound) (uint64, bool) {
	s := sizer{bound: bound, nullIsUnknown: true, budget: sizeBudget}
	return s.remaining(p)
}

// LowerObjectSize returns the value of a call of llvm.objectsize. If that is not known it returns
// nil or, with mustSucceed, the value that stands for "unknown".
func LowerObjectSize(call *ir.Instr, mustSucceed bool) ir.Constant {
	s := sizer{nullIsUnknown: ir.IsOne(call.Operand(2)), budget: sizeBudget}
	wantsMin := ir.IsOne(call.Operand(1))
	if mustSucceed && wantsMin {
		s.bound = Min
	} else if mustSucceed {
		s.bound = Max
	}
	t := call.Type()
	switch size, ok := s.remaining(call.Operand(0)); {
	case ok && (t.Bits() >= 64 || size>>t.Bits() == 0):
		return ir.ConstInt(t, int64(size))
	case !mustSucceed:
		return nil
	case wantsMin:
		return ir.Zero(t)
	}
	return ir.AllOnes(t)
}

func (s *sizer) remaining(p ir.Value) (uint64, bool) {
	e, ok := s.extentOf(p)
	if e.before < 0 {
		return 0, ok && s.bound == Exact // of several objects, the pointer may be inside another
	}
	return uint64(max(0, e.after)), ok
}

func whole(size uint64, known bool) (extent, bool) {
	return extent{after: int64(size)}, known && size <= math.MaxInt64/2
}

func (s *sizer) extentOf(p ir.Value) (extent, bool) {
	if s.budget--; s.budget < 0 {
		return extent{}, false
	}
	switch p := p.(type) {
	case *ir.GlobalVar:
		// A declaration, or a definition that the linker may replace, can turn out larger.
		certain := s.bound == Min || !p.IsDeclaration() && !p.IsInterposable()
		if certain && p.ValueType().IsSized() && p.Linkage() != ir.ExternWeakLinkage {
			return whole(p.ValueType().AllocSize(), true)
		}
	case *ir.Alias:
		if !p.IsInterposable() && !p.IsIFunc() {
			return s.extentOf(p.Target())
		}
	case *ir.Arg:
		if copied, ok := p.Attrs().Get(ir.AttrByVal); ok {
			return whole(copied.Type.AllocSize(), true)
		}
	case *ir.Const:
		if p.Kind() == ir.ExprConst {
			return s.extentOfOperator(p)
		}
		return whole(0, ir.IsUndefOrPoison(p) || ir.IsZero(p) && !s.nullIsUnknown && p.Type().AddrSpace() == 0)
	case *ir.Instr:
		switch {
		case p.Op() == ir.Alloca:
			return whole(p.AllocatedSize())
		case p.IsCall():
			return whole(AllocationSize(p))
		case p.Op() == ir.Select:
			return s.extentOfAny(p.OperandValues()[1:])
		case p.Op() == ir.Phi:
			return s.extentOfAny(p.OperandValues())
		}
		return s.extentOfOperator(p)
	}
	return extent{}, false
}

func (s *sizer) extentOfOperator(op ir.Operator) (extent, bool) {
	switch op.Op() {
	case ir.BitCast, ir.AddrSpaceCast:
		return s.extentOf(op.Operand(0))
	case ir.GetElementPtr:
		if offset, ok := ir.ConstantOffset(op); ok && offset == int64(int32(offset)) {
			e, ok := s.extentOf(op.Operand(0))
			return extent{e.before + offset, e.after - offset}, ok
		}
	}
	return extent{}, false
}

func (s *sizer) extentOfAny(pointers []ir.Value) (merged extent, ok bool) {
	for i, p := range pointers {
		switch e, ok := s.extentOf(p); {
		case !ok, i > 0 && s.bound == Exact && e != merged:
			return extent{}, false
		case i == 0:
			merged = e
		case s.bound == Min:
			merged = extent{min(e.before, merged.before), min(e.after, merged.after)}
		default:
			merged = extent{max(e.before, merged.before), max(e.after, merged.after)}
		}
	}
	return merged, len(pointers) > 0
}
