package cost

// The price of calls, many of which do not become calls.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// IsRealCall reports whether calling a function takes a call, and not just an instruction or two.
func IsRealCall(f *ir.Function) bool {
	if f.IsIntrinsic() {
		return false
	}
	if f.Linkage().IsLocal() {
		return true
	}
	name := f.Name()
	switch name {
	case "floor", "floorf", "ceil", "round", "ffs", "ffsl", "abs", "labs", "llabs":
		return false
	}
	return !slices.ContainsFunc([]string{name, strings.TrimSuffix(name, "f"), strings.TrimSuffix(name, "l")}, isInlineMath)
}

func isInlineMath(name string) bool {
	switch name {
	case "copysign", "fabs", "fmin", "fmax", "sqrt", "pow", "exp2", "exp10",
		"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh":
		return true
	}
	return false
}

// call prices a call whose values have the types that wide gives.
func (m Model) call(in *ir.Instr, wide func(ir.Value) *ir.Type, deciding Operand) int {
	switch callee := in.CalledFunction(); {
	case callee == nil:
		return in.NumArgs() + 1
	case IsRealCall(callee):
		return len(callee.Args()) + 1
	case callee.IsIntrinsic() && isMarker(callee.Name()):
		return Free
	case in.Intrinsic() == intrinsic.None, in.NumArgs() == 0:
		return Basic
	}
	id, subject, variant := in.Intrinsic(), in.Operand(0), ""
	switch id {
	case intrinsic.Memcpy, intrinsic.Memmove, intrinsic.Memset:
		return m.flat(id.Name())
	case intrinsic.MaskedLoad, intrinsic.MaskedGather:
		subject = in
		if ir.IsConstant(in.Operand(1)) {
			variant = "constant"
		}
	case intrinsic.VectorReduceFAdd, intrinsic.VectorReduceFMul:
		subject = in.Operand(1)
		if !in.Has(ir.Reassoc) {
			variant = "ordered"
		}
	case intrinsic.Ctlz, intrinsic.Cttz:
		if ir.IsOne(in.Operand(1)) {
			variant = "nonzero"
		}
	case intrinsic.FShl, intrinsic.FShr:
		variant = funnelVariant(in.Operand(0) == in.Operand(1), deciding >= Constant)
	}
	return m.intrinsic(id, variant, wide(subject))
}

func isFunnelShift(id intrinsic.ID) bool { return id == intrinsic.FShl || id == intrinsic.FShr }

func funnelVariant(rotates, byConstant bool) string {
	switch {
	case rotates && byConstant:
		return "rotate-constant"
	case rotates:
		return "rotate"
	case byConstant:
		return "constant"
	}
	return ""
}

// isMarker reports whether an intrinsic only tells the optimizer something.
func isMarker(name string) bool {
	family, rest, _ := strings.Cut(strings.TrimPrefix(name, "llvm."), ".")
	switch family {
	case "annotation", "assume", "sideeffect", "pseudoprobe", "arithmetic", "dbg", "invariant", "launder", "strip",
		"lifetime", "objectsize", "ptr", "var", "threadlocal", "expect", "allow", "ssa":
		return true
	case "is":
		return strings.HasPrefix(rest, "constant")
	case "experimental":
		return strings.HasPrefix(rest, "noalias.") || strings.HasPrefix(rest, "gc.re") || rest == "widenable.condition"
	case "coro":
		word, _, _ := strings.Cut(rest, ".")
		return slices.Contains([]string{"alloc", "begin", "free", "end", "frame", "size", "align", "suspend", "subfn"}, word)
	}
	return false
}
