// Turns llvm.expect, which C writes __builtin_expect, into branch weights.

package scalar

import (
	"math"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// LowerExpect removes the calls of llvm.expect, and leaves their hints on the branches that they decide.
func LowerExpect(f *ir.Function, cx *passes.Context) {
	for b := range f.Blocks() {
		for in := range b.Backward() {
			switch {
			case in.IsCondBr(), in.Op() == ir.Select:
				weighChoice(in, cx)
			case in.Op() == ir.Switch:
				weighSwitch(in, cx)
			case isExpect(in):
				if hint, ok := asExpectation(in); ok {
					hint.weighPhiEdges(cx)
				}
				cx.Did(in, "replaced %v by %v: the call was only a hint", in, in.Operand(0))
				in.ReplaceWith(in.Operand(0))
			}
		}
	}
}

func isExpect(in *ir.Instr) bool {
	return in != nil && in.Op() == ir.Call && (in.Intrinsic() == intrinsic.Expect || in.Intrinsic() == intrinsic.ExpectWithProbability)
}

// expectation is a call of llvm.expect whose expected value is a constant.
type expectation struct {
	call  *ir.Instr
	value *ir.Const
}

func asExpectation(v ir.Value) (expectation, bool) {
	call := ir.AsInstr(v)
	if !isExpect(call) {
		return expectation{}, false
	}
	_, ok := ir.AsInt(call.Operand(1))
	return expectation{call, ir.AsConst(call.Operand(1))}, ok
}

// weights returns the weight of the expected one among some edges, and that of each other.
func (e expectation) weights(edges int) (expected, other int64) {
	if e.call.Intrinsic() == intrinsic.Expect {
		return 2000, 1
	}
	given, _ := ir.AsFloatOrSplat(e.call.Operand(2))
	weight := func(probability float64) int64 { return int64(math.Ceil(float64(probability*(math.MaxInt32-1)) + 1)) }
	return weight(given.Float64()), weight((1 - given.Float64()) / float64(max(1, edges-1)))
}

// weighExpected gives one of an instruction's edges or arms a weight, and each of the others another.
func weighExpected(in *ir.Instr, edges, chosen int, weight, other int64) {
	cx := in.Type().Context()
	operands := []ir.Metadata{ir.MDString("branch_weights"), ir.MDString("expected")}
	operands = append(operands, slices.Repeat([]ir.Metadata{ir.MDValue(ir.ConstInt(cx.Int(32), other))}, edges)...)
	operands[2+chosen] = ir.MDValue(ir.ConstInt(cx.Int(32), weight))
	in.SetMetadata(ir.MDProf, cx.Tuple(operands...))
}

// weighChoice weighs a branch or a select on an expectation, or on whether one equals a constant.
func weighChoice(in *ir.Instr, cx *passes.Context) {
	tested, p, bound := in.Operand(0), ir.NE, ir.Value(ir.Zero(in.Operand(0).Type()))
	if cmp := ir.AsOp(tested, ir.ICmp); cmp != nil {
		tested, p, bound = cmp.Operand(0), cmp.Predicate(), cmp.Operand(1)
	}
	hint, ok := asExpectation(tested)
	if !ok {
		return
	}
	if _, ok := ir.AsInt(bound); !ok || !p.IsEquality() {
		cx.Missed(in, "the hint %v is lost: it is not tested for being equal to a constant", tested)
		return
	}
	holds, chosen := (bound == ir.Value(hint.value)) == (p == ir.EQ), 1
	if holds {
		chosen = 0
	}
	cx.Did(in, "%v is expected to be %v, so its %v now has weights that say so", in.Operand(0), holds, in.Op())
	expected, other := hint.weights(2)
	weighExpected(in, 2, chosen, expected, other)
}

func weighSwitch(sw *ir.Instr, cx *passes.Context) {
	if hint, ok := asExpectation(sw.Operand(0)); ok {
		chosen := sw.FindCase(hint.value) + 1
		cx.Did(sw, "the switch now has weights for going to %v, as %v expects", sw.Succ(chosen), hint.call)
		expected, other := hint.weights(sw.NumSuccs())
		weighExpected(sw, sw.NumSuccs(), chosen, expected, other)
	}
}

// weighPhiEdges handles an expectation of a phi, as of a && b: a branch that leads to a constant
// which is not the likely value is itself unlikely.
func (e expectation) weighPhiEdges(cx *passes.Context) {
	phi, convert := e.sourcePhi()
	if phi == nil {
		return
	}
	expected, other := e.weights(2)
	for v, from := range phi.Incoming() {
		n, ok := ir.AsInt(v)
		if !ok || (convert(n) == e.value.Int()) == (expected > other) {
			continue
		}
		br, target := from.Terminator(), phi.Block()
		if pred := from.SinglePred(); !br.IsCondBr() && pred != nil {
			br, target = pred.Terminator(), from
		}
		if !br.IsCondBr() {
			continue
		}
		likely := 1
		if br.Succ(1) == target {
			likely = 0
		}
		cx.Did(br, "the edge to %v is now unlikely: it would make %v be %v", target, phi, v)
		weighExpected(br, 2, likely, max(expected, other), min(expected, other))
	}
}

// sourcePhi returns the phi that the expected value is made from by extensions and by xor with
// constants, and a function that does the same to a number.
func (e expectation) sourcePhi() (phi *ir.Instr, convert func(apint.Int) apint.Int) {
	const maxSteps = 16
	var steps []*ir.Instr
	for phi = ir.AsInstr(e.call.Operand(0)); phi != nil && phi.Op() != ir.Phi; phi = ir.AsInstr(phi.Operand(0)) {
		known := phi.Op() == ir.ZExt || phi.Op() == ir.SExt
		if phi.Op() == ir.Xor {
			_, known = ir.AsInt(phi.Operand(1))
		}
		if steps = append(steps, phi); !known || len(steps) > maxSteps {
			return nil, nil
		}
	}
	return phi, func(n apint.Int) apint.Int {
		for _, step := range slices.Backward(steps) {
			if step.Op() == ir.Xor {
				n = n.Xor(ir.AsConst(step.Operand(1)).Int())
			} else {
				n, _ = fold.IntCast(step.Op(), 0, n, step.Type().Bits())
			}
		}
		return n
	}
}
