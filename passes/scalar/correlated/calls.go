// Calls: intrinsics whose outcome the ranges decide, and arguments that are not null.

package correlated

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func (p *propagator) simplifyCall(call *ir.Instr) {
	id := call.Intrinsic()
	if op, promise, ok := checkedOperation(id); ok && call.Op() == ir.Call {
		p.dropOverflowCheck(call, op, promise)
		return
	}
	switch id {
	case intrinsic.Abs:
		p.simplifyAbs(call)
	case intrinsic.SCmp, intrinsic.UCmp:
		p.decideOrder(call)
	case intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax:
		p.simplifyMinMax(call)
	default:
		p.foldDeoptState(call)
		p.markNonNull(call)
	}
}

// checkedOperation returns the operator of an intrinsic that saturates or reports overflow, and the
// promise under which it does neither.
func checkedOperation(id intrinsic.ID) (op ir.Opcode, promise ir.Flags, ok bool) {
	switch id {
	case intrinsic.UAddSat:
		return ir.Add, ir.NUW, true
	case intrinsic.SAddSat:
		return ir.Add, ir.NSW, true
	case intrinsic.USubSat:
		return ir.Sub, ir.NUW, true
	case intrinsic.SSubSat:
		return ir.Sub, ir.NSW, true
	}
	return fold.OverflowOp(id)
}

func (p *propagator) dropOverflowCheck(call *ir.Instr, op ir.Opcode, promise ir.Flags) {
	x, y := p.operand(call, 0), p.operand(call, 1)
	if !facts.NoWrapRegion(op, y, promise).ContainsRange(x) {
		p.Missed(call, "%v keeps its check for overflow: its operands can be %v and %v", call, ranges.Within(x), ranges.Within(y))
		return
	}
	p.Did(call, "%v is now a plain %v: it cannot overflow", call, op)
	b := edit.Before(call)
	plain := b.Binary(op, promise, call.Operand(0), call.Operand(1), call.Name())
	result := plain
	if t := call.Type(); t.IsStruct() {
		pair := ir.Aggregate(t, []ir.Constant{ir.Poison(t.Member(0)), ir.Zero(t.Member(1))})
		result = b.Value(ir.NewInsertValue(pair, plain, 0), "")
	}
	call.ReplaceWith(result)
	if in := ir.AsInstr(plain); in != nil {
		p.addPromises(in)
	}
}

func (p *propagator) simplifyAbs(call *ir.Instr) {
	x, r := call.Operand(0), p.operand(call, 0)
	least, leastIsPoison := apint.SignedMin(r.Width()), ir.IsOne(call.Operand(1))
	switch {
	case r.Always(apint.ULE, apint.Only(least)):
		p.Did(call, "%v is %v, which is its own magnitude here", call, x)
		call.ReplaceWith(x)
	case !r.SMax().IsPositive():
		p.Did(call, "%v is now a negation: %v is not positive here", call, x)
		negation := ir.NewBinary(ir.Sub, ir.Zero(x.Type()), x)
		if leastIsPoison {
			negation.AddFlags(ir.NSW)
		}
		call.ReplaceWith(edit.Before(call).Add(negation, call.Name()))
		p.addPromises(negation)
	case !leastIsPoison && !r.Contains(least):
		p.Did(call, "%v now promises that %v is not the most negative number", call, x)
		call.SetOperand(1, x.Type().Context().Bool(true))
	}
}

func (p *propagator) decideOrder(call *ir.Instr) {
	x, y := p.operand(call, 0), p.operand(call, 1)
	outcomes := [...]apint.Pred{apint.ULT, apint.EQ, apint.UGT}
	if call.Intrinsic() == intrinsic.SCmp {
		outcomes = [...]apint.Pred{apint.SLT, apint.EQ, apint.SGT}
	}
	for i, pred := range outcomes {
		if x.Always(pred, y) {
			p.Did(call, "%v is always %v here, given what its operands can be", call, i-1)
			call.ReplaceWith(ir.ConstInt(call.Type(), int64(i-1)))
			return
		}
	}
}

func (p *propagator) simplifyMinMax(call *ir.Instr) {
	prefers, _ := facts.MinMaxPredicate(call.Intrinsic())
	bounds := [...]apint.Range{p.operand(call, 0), p.operand(call, 1)}
	for i := range bounds {
		if bounds[i].Always(fold.Pred(prefers.NonStrict()), bounds[1-i]) {
			p.Did(call, "%v always picks %v here", call, call.Operand(i))
			call.ReplaceWith(call.Operand(i))
			return
		}
	}
	if prefers.IsSigned() && haveSameSign(bounds[0], bounds[1]) {
		unsigned := intrinsic.UMax
		if prefers.IsLess() {
			unsigned = intrinsic.UMin
		}
		p.Did(call, "%v is now unsigned: its operands have the same sign", call)
		call.ReplaceWith(edit.Before(call).Intrinsic(unsigned, []*ir.Type{call.Type()}, call.Args(), ""))
	}
}

// foldDeoptState puts constants in a "deopt" bundle, which would otherwise keep values alive only to record them.
func (p *propagator) foldDeoptState(call *ir.Instr) {
	first := call.NumArgs()
	for _, bundle := range call.Bundles() {
		for i, v := range bundle.Operands {
			if bundle.Tag != "deopt" || v.Type().IsVector() {
				continue
			}
			if c := p.constantAt(v, call); c != nil {
				p.Did(call, "%v is always %v at this call", v, c)
				call.SetOperand(first+i, c)
			}
		}
		first += len(bundle.Operands)
	}
}

func (p *propagator) markNonNull(call *ir.Instr) {
	for i := range call.NumArgs() {
		arg := call.Operand(i)
		if !arg.Type().IsPointer() || ir.IsConstant(arg) || call.HasArgAttr(i, ir.AttrNonNull) {
			continue
		}
		if isNull, decided := p.ranges.Decides(ir.EQ, arg, ir.Zero(arg.Type()), call); decided && !isNull {
			p.Did(call, "%v is now passed as nonnull: it cannot be null here", arg)
			attrs := call.Attrs()
			call.SetAttrs(attrs.WithParam(i, attrs.Param(i).With(ir.Attr{Kind: ir.AttrNonNull})))
		}
	}
}
