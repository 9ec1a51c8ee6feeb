package cost

// The calls that do not become calls.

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

// becomesLibraryCall reports whether x86-64 has no instruction for an intrinsic.
func becomesLibraryCall(in *ir.Instr) bool {
	switch in.Intrinsic() {
	case intrinsic.Sin, intrinsic.Cos, intrinsic.Pow, intrinsic.Exp, intrinsic.Exp2, intrinsic.Log, intrinsic.Log2, intrinsic.Log10:
		return true
	case intrinsic.FMA:
		f := in.Function()
		return f != nil && !f.Module().Target().HasFusedMultiplyAdd(f.Attrs().Fn)
	}
	return false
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
