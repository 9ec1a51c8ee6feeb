// Conditional dead call elimination. A call of the maths library whose result is unused is there only to set
// errno, so it need run only for the arguments that are errors.

package scalar

import (
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// errorTest says that an argument may be an error if it compares so with a bound.
type errorTest struct {
	arg   int
	holds ir.Predicate
	bound float64
}

func below(bound float64) errorTest  { return errorTest{0, ir.FOLT, bound} }
func above(bound float64) errorTest  { return errorTest{0, ir.FOGT, bound} }
func atMost(bound float64) errorTest { return errorTest{0, ir.FOLE, bound} }

// domainErrors gives the tests of a function, by its name for doubles.
func domainErrors(name string) []errorTest {
	switch name {
	case "acos", "asin":
		return []errorTest{below(-1), above(1)}
	case "cos", "sin":
		return []errorTest{{0, ir.FOEQ, math.Inf(1)}, {0, ir.FOEQ, math.Inf(-1)}}
	case "acosh":
		return []errorTest{below(1)}
	case "sqrt":
		return []errorTest{below(0)}
	case "atanh":
		return []errorTest{atMost(-1), {0, ir.FOGE, 1}}
	case "log", "log2", "log10", "logb":
		return []errorTest{atMost(0)}
	case "log1p":
		return []errorTest{atMost(-1)}
	}
	return nil
}

// safeArguments are those whose results neither overflow nor round to zero, for a float, a double and an x86_fp80.
var safeArguments = map[string][3][2]float64{
	"cosh":  {{-89, 89}, {-710, 710}, {-11357, 11357}},
	"sinh":  {{-89, 89}, {-710, 710}, {-11357, 11357}},
	"exp":   {{-103, 88}, {-745, 709}, {-11399, 11356}},
	"exp2":  {{-149, 127}, {-1074, 1023}, {-16445, 11383}},
	"exp10": {{-45, 38}, {-323, 308}, {-4950, 4932}},
}

// ShrinkWrapLibCalls puts each unused call of a maths function behind a test for the arguments that set errno.
func ShrinkWrapLibCalls(f *ir.Function, cx *passes.Context) {
	var calls []*ir.Instr
	for in := range f.Instrs() {
		if in.Op() == ir.Call && !in.HasUses() && in.Type().IsFloat() && libcall.Name(in) != "" {
			calls = append(calls, in)
		}
	}
	for _, call := range calls {
		switch tests := errorTests(call); {
		case tests == nil || f.HasAttr(ir.AttrStrictFP):
		case f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize):
			cx.Missed(call, "the unused call of %v gets no test: the function is optimized for size", call.Callee())
		default:
			cx.Did(call, "%v is now called only where it may set errno: its result is unused", call.Callee())
			callOnlyIf(call, tests)
		}
	}
}

func errorTests(call *ir.Instr) []errorTest {
	format := slices.Index([]int{32, 64, 80}, call.Type().Bits())
	if format < 0 {
		return nil
	}
	name := libcall.Name(call)
	if name == "pow" {
		return powerErrors(call.Operand(0))
	}
	// Where a long double is a double, its functions have the suffix all the same.
	name = strings.TrimRight(name, "fl")
	if name == "expm1" {
		return []errorTest{above(safeArguments["exp"][format][1])}
	}
	if safe, ok := safeArguments[name]; ok {
		return []errorTest{above(safe[format][1]), below(safe[format][0])}
	}
	return domainErrors(name)
}

// powerErrors knows a base that is a small constant, or is converted from a narrow integer.
func powerErrors(base ir.Value) []errorTest {
	const maxExponent = 1024
	outside := func(limit float64) []errorTest { return []errorTest{{1, ir.FOGT, limit}, {1, ir.FOLT, -limit}} }
	if x, ok := ir.AsFloatOrSplat(base); ok && x.Float64() >= 1 && x.Float64() <= math.MaxUint8 {
		return outside(maxExponent/8 - 1)
	}
	if cast := ir.AsInstr(base); cast != nil && entersFloats(cast) {
		if width := cast.Operand(0).Type().Bits(); width == 8 || width == 16 || width == 32 {
			return append([]errorTest{atMost(0)}, outside(float64(maxExponent/width))...)
		}
	}
	return nil
}

func callOnlyIf(call *ir.Instr, tests []errorTest) {
	b, head := edit.Before(call), call.Block()
	for i, arg := range call.Args() {
		// The call may take poison, and a branch may not.
		if !call.HasArgAttr(i, ir.AttrNoUndef) && !(facts.Query{}).NotUndefOrPoison(arg) {
			call.SetOperand(i, b.Add(ir.NewUnary(ir.Freeze, arg), edit.Suffixed(arg, ".fr")))
		}
	}
	var mayFail ir.Value
	for _, test := range slices.Backward(tests) {
		arg := call.Operand(test.arg)
		fails := b.Compare(test.holds, arg, ir.ConstFloat(arg.Type(), apfloat.FromFloat64(arg.Type().Format(), test.bound)), "")
		if mayFail != nil {
			fails = b.Binary(ir.Or, 0, fails, mayFail, "")
		}
		mayFail = fails
	}
	rare := edit.CFG{}.SplitBefore(call, "cdce.call")
	rest := edit.CFG{}.SplitBefore(call.Next(), "cdce.end")
	branch := ir.NewCondBr(mayFail, rare, rest)
	branch.SetLoc(call.Loc())
	head.Last().ReplaceWithNew(branch)
	branch.SetBranchWeights([]uint64{1, 1<<20 - 1})
}
