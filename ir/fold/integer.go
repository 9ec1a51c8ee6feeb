// The semantics of the integer intrinsics on plain numbers.

package fold

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// IntIntrinsic computes an intrinsic whose arguments are integers, and whose result is one of the
// given width. It reports whether it knows the intrinsic.
func IntIntrinsic(id intrinsic.ID, width int, args ...apint.Int) (result apint.Int, outcome Outcome, known bool) {
	if op := totalOp(id); op != nil {
		return op(args[0], args[1]), Defined, true
	}
	count := func(n int) apint.Int { return apint.NewSigned(width, int64(n)) }
	switch id {
	case intrinsic.Abs:
		result, outcome = args[0].Abs(), poisonedIf(args[1].IsOne() && args[0].IsSignedMin())
	case intrinsic.Ctlz:
		result, outcome = count(args[0].LeadingZeros()), poisonedIf(args[1].IsOne() && args[0].IsZero())
	case intrinsic.Cttz:
		result, outcome = count(args[0].TrailingZeros()), poisonedIf(args[1].IsOne() && args[0].IsZero())
	case intrinsic.Ctpop:
		result = count(args[0].PopCount())
	case intrinsic.BSwap:
		result = args[0].ByteSwap()
	case intrinsic.BitReverse:
		result = args[0].BitReverse()
	case intrinsic.SCmp:
		result = count(args[0].SCmp(args[1]))
	case intrinsic.UCmp:
		result = count(args[0].UCmp(args[1]))
	case intrinsic.SShlSat:
		n := args[1].Limit(width)
		result, outcome = args[0].SShlSat(n), poisonedIf(n == width)
	case intrinsic.UShlSat:
		n := args[1].Limit(width)
		result, outcome = args[0].UShlSat(n), poisonedIf(n == width)
	case intrinsic.FShl:
		n := funnelAmount(args[2])
		result = args[0].Shl(n).Or(args[1].LShr(width - n))
	case intrinsic.FShr:
		n := funnelAmount(args[2])
		result = args[0].Shl(width - n).Or(args[1].LShr(n))
	case intrinsic.SMulFix, intrinsic.SMulFixSat:
		product := args[0].SExt(2 * width).Mul(args[1].SExt(2 * width)).AShr(args[2].Limit(width))
		if result = product.Trunc(width); id == intrinsic.SMulFixSat {
			result = product.STruncSat(width)
		}
	default:
		return result, Defined, false
	}
	return result, outcome, true
}

// funnelAmount returns a shift amount modulo its own width.
func funnelAmount(n apint.Int) int {
	return int(n.URem(apint.New(n.Width(), uint64(n.Width()))).Uint64())
}

// totalOp returns the function behind a binary intrinsic that is defined for all arguments, or nil.
func totalOp(id intrinsic.ID) func(x, y apint.Int) apint.Int {
	switch id {
	case intrinsic.SMin:
		return apint.Int.SMin
	case intrinsic.SMax:
		return apint.Int.SMax
	case intrinsic.UMin:
		return apint.Int.UMin
	case intrinsic.UMax:
		return apint.Int.UMax
	case intrinsic.SAddSat:
		return apint.Int.SAddSat
	case intrinsic.UAddSat:
		return apint.Int.UAddSat
	case intrinsic.SSubSat:
		return apint.Int.SSubSat
	case intrinsic.USubSat:
		return apint.Int.USubSat
	}
	return nil
}

// reduction returns the function with which an integer llvm.vector.reduce intrinsic combines lanes, or nil.
func reduction(id intrinsic.ID) func(x, y apint.Int) apint.Int {
	switch id {
	case intrinsic.VectorReduceAdd:
		return apint.Int.Add
	case intrinsic.VectorReduceMul:
		return apint.Int.Mul
	case intrinsic.VectorReduceAnd:
		return apint.Int.And
	case intrinsic.VectorReduceOr:
		return apint.Int.Or
	case intrinsic.VectorReduceXor:
		return apint.Int.Xor
	case intrinsic.VectorReduceSMin:
		return apint.Int.SMin
	case intrinsic.VectorReduceSMax:
		return apint.Int.SMax
	case intrinsic.VectorReduceUMin:
		return apint.Int.UMin
	case intrinsic.VectorReduceUMax:
		return apint.Int.UMax
	}
	return nil
}

// extreme returns the value that llvm.smin, smax, umin or umax prefers to every other.
func extreme(id intrinsic.ID, width int) apint.Int {
	switch id {
	case intrinsic.SMin:
		return apint.SignedMin(width)
	case intrinsic.SMax:
		return apint.SignedMax(width)
	case intrinsic.UMin:
		return apint.Zero(width)
	}
	return apint.AllOnes(width)
}

// OverflowOp returns the operator of a with.overflow intrinsic, and the promise whose breach it reports.
func OverflowOp(id intrinsic.ID) (op ir.Opcode, promise ir.Flags, ok bool) {
	switch id {
	case intrinsic.SAddWithOverflow:
		return ir.Add, ir.NSW, true
	case intrinsic.UAddWithOverflow:
		return ir.Add, ir.NUW, true
	case intrinsic.SSubWithOverflow:
		return ir.Sub, ir.NSW, true
	case intrinsic.USubWithOverflow:
		return ir.Sub, ir.NUW, true
	case intrinsic.SMulWithOverflow:
		return ir.Mul, ir.NSW, true
	case intrinsic.UMulWithOverflow:
		return ir.Mul, ir.NUW, true
	}
	return ir.NoOp, 0, false
}

// WithOverflow computes a with.overflow intrinsic.
func WithOverflow(id intrinsic.ID, x, y apint.Int) (result apint.Int, overflow bool) {
	op, promise, _ := OverflowOp(id)
	result, outcome := IntBinary(op, promise, x, y)
	return result, outcome != Defined
}
