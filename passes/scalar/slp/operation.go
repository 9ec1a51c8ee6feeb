package slp

// This file finds the one vector operation that can stand for some scalars.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// operation is what a vector does in all lanes. Its zero value is none.
type operation struct {
	main *ir.Instr
	// Some lanes may do a second thing. Then both are done in all lanes, and a shuffle picks the results.
	alternate *ir.Instr
	// With copies, a lane may be any value x, which is taken as x + 0 or the like.
	hasCopies bool
}

// isElement reports whether vector units work on a type.
func isElement(t *ir.Type) bool {
	return t.IsPointer() || ((t.IsInt() || t.IsFloat()) && t.SizeInBits() <= 64)
}

// isNumber recognizes a constant that can be a lane of a constant vector at no cost.
func isNumber(v ir.Value) bool {
	c := ir.AsConst(v)
	return c != nil && !c.MentionsGlobal() && c.Op() == ir.NoOp
}

func isUniform(lanes []ir.Value) bool {
	return all(lanes, func(v ir.Value) bool { return v == lanes[0] })
}

func areInOneBlock(lanes []ir.Value) bool {
	return all(lanes, func(v ir.Value) bool { return isInstr(v) && ir.AsInstr(v).Block() == ir.AsInstr(lanes[0]).Block() })
}

// hasFlagArgument recognizes the intrinsics whose second argument stays a scalar.
func hasFlagArgument(id intrinsic.ID) bool {
	return id == intrinsic.Abs || id == intrinsic.Ctlz || id == intrinsic.Cttz
}

// numInputs counts the first operands of an instruction, which become vectors when it does.
func numInputs(in *ir.Instr) int {
	switch {
	case in.Op() == ir.Load:
		return 0
	case in.Op() == ir.Store, hasFlagArgument(in.Intrinsic()):
		return 1
	case in.IsCall():
		return in.NumArgs()
	}
	return in.NumOperands()
}

// hasVectorForm reports whether an instruction can be a lane of one like it.
func hasVectorForm(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.Load, ir.Store:
		return in.IsSimple() && isStorable(in.AccessType())
	case ir.Call:
		return !in.HasBundles() && !in.Has(ir.MustTail) && (in.Intrinsic().IsLanewiseInOneType() || hasFlagArgument(in.Intrinsic()))
	case ir.GetElementPtr:
		return in.NumOperands() == 2
	case ir.Phi, ir.Select, ir.FNeg, ir.Freeze, ir.ExtractElement:
		return true
	default:
		return op.IsBinary() || op.IsCompare() || (op.IsCast() && op != ir.AddrSpaceCast)
	}
}

// secondOperandAs rewrites a binary operation as another of the same first operand, such as x << 3 as x * 8.
// It returns nil if that cannot be done.
func secondOperandAs(op ir.Opcode, in *ir.Instr) ir.Value {
	if in.Op() == op {
		return in.Operand(1)
	}
	if !in.Op().IsBinary() {
		return nil
	}
	switch n, isConstant := ir.AsInt(in.Operand(1)); {
	case !isConstant:
	case op == ir.Mul && in.Op() == ir.Shl && n.IsUint64() && n.Uint64() < uint64(n.Width()):
		return ir.ConstAP(in.Type(), apint.OneBit(n.Width(), int(n.Uint64())))
	case op == ir.Shl && in.Op() == ir.Mul && n.IsPowerOf2():
		return ir.ConstInt(in.Type(), int64(n.TrailingZeros()))
	case op == ir.Sub && in.Op() == ir.Add, op == ir.Add && in.Op() == ir.Sub:
		return ir.ConstAP(in.Type(), n.Neg())
	}
	return nil
}

// canBeLaneOf reports whether the vector form of a model can do the work of an instruction.
func canBeLaneOf(model, in *ir.Instr) bool {
	switch op := model.Op(); {
	case in.Type() != model.Type() || !hasVectorForm(in):
		return false
	case op.IsBinary():
		return secondOperandAs(op, in) != nil
	case in.Op() != op:
		return false
	case op.IsCompare():
		samePredicate := in.Predicate() == model.Predicate() || in.Predicate().Swapped() == model.Predicate()
		return samePredicate && in.Operand(0).Type() == model.Operand(0).Type()
	case op == ir.Call:
		return in.Callee() == model.Callee() && (!hasFlagArgument(in.Intrinsic()) || in.Operand(1) == model.Operand(1))
	case op == ir.GetElementPtr:
		return in.ElemType() == model.ElemType() && in.Operand(1).Type() == model.Operand(1).Type()
	case op == ir.Phi, op == ir.ExtractElement:
		return true
	}
	return in.Operand(0).Type() == model.Operand(0).Type()
}

// canAlternate reports whether two operations take the same operands, and are harmless in each other's lanes.
func canAlternate(a, b *ir.Instr) bool {
	x, y := a.Op(), b.Op()
	areBinary := x.IsBinary() && y.IsBinary() && !x.IsIntDivRem() && !y.IsIntDivRem()
	areAkin := areBinary || (x.IsCast() && y.IsCast()) || (x.IsCompare() && x == y)
	return areAkin && hasVectorForm(b) && a.Type() == b.Type() && a.Operand(0).Type() == b.Operand(0).Type()
}

// modelOf picks one of some instructions that all can be lanes of, or returns nil.
func modelOf(instrs []*ir.Instr) *ir.Instr {
	fitsAll := func(model *ir.Instr) bool {
		return all(instrs, func(in *ir.Instr) bool { return canBeLaneOf(model, in) })
	}
	if instrs[0].Op().IsBinary() {
		for _, preferred := range [...]ir.Opcode{ir.Shl, ir.Mul, ir.Add, ir.Sub} {
			at := slices.IndexFunc(instrs, func(in *ir.Instr) bool { return in.Op() == preferred })
			if at >= 0 && fitsAll(instrs[at]) {
				return instrs[at]
			}
		}
	}
	if fitsAll(instrs[0]) {
		return instrs[0]
	}
	return nil
}

// operationOf finds the one or two things that all lanes do.
func operationOf(lanes ...ir.Value) operation {
	instrs := make([]*ir.Instr, 0, 8)
	for _, v := range lanes {
		if !isInstr(v) {
			return operation{}
		}
		instrs = append(instrs, ir.AsInstr(v))
	}
	if model := modelOf(instrs); model != nil {
		return operation{main: model}
	}
	first := instrs[0]
	others := slices.DeleteFunc(instrs, func(in *ir.Instr) bool { return canBeLaneOf(first, in) })
	if second := modelOf(others); second != nil && hasVectorForm(first) && canAlternate(first, second) {
		return operation{main: first, alternate: second}
	}
	return operation{}
}

// neutralOperand is the second operand with which an operation on integers gives its first, or nil.
func neutralOperand(op ir.Opcode, t *ir.Type) ir.Value {
	switch op {
	case ir.Add, ir.Sub, ir.Or, ir.Xor, ir.Shl, ir.LShr:
		return ir.Zero(t)
	case ir.UDiv, ir.SDiv:
		return ir.ConstInt(t, 1)
	case ir.And:
		return ir.AllOnes(t)
	}
	return nil
}

// operationWithCopies finds the commonest operation that the other lanes can pass through unchanged.
func operationWithCopies(lanes []ir.Value) operation {
	var candidates []*ir.Instr
	for _, v := range lanes {
		if in := ir.AsInstr(v); in != nil && neutralOperand(in.Op(), in.Type()) != nil {
			candidates = append(candidates, in)
		}
	}
	var best []*ir.Instr
	for _, group := range groupBy(candidates, (*ir.Instr).Op) {
		if len(group) > len(best) {
			best = group
		}
	}
	if best == nil || slices.ContainsFunc(lanes, ir.IsUndefOrPoison) {
		return operation{}
	}
	return operation{main: best[0], hasCopies: true}
}

// member is the instruction that the operation replaces in a lane, or nil if the lane is a copy.
func (o operation) member(lane ir.Value) *ir.Instr {
	in := ir.AsInstr(lane)
	if o.hasCopies && (in == nil || in.Block() != o.main.Block() || !canBeLaneOf(o.main, in)) {
		return nil
	}
	return in
}

// modelFor is the main or the alternate instruction, whichever does the work of a lane.
func (o operation) modelFor(lane ir.Value) *ir.Instr {
	if o.alternate != nil && !canBeLaneOf(o.main, ir.AsInstr(lane)) {
		return o.alternate
	}
	return o.main
}

// operandsIn gives the operands that the operation needs in a lane.
func (o operation) operandsIn(lane ir.Value) []ir.Value {
	in, model := o.member(lane), o.modelFor(lane)
	switch op := model.Op(); {
	case in == nil:
		return []ir.Value{lane, neutralOperand(op, lane.Type())}
	case op.IsBinary():
		return []ir.Value{in.Operand(0), secondOperandAs(op, in)}
	case op.IsCompare() && in.Predicate() != model.Predicate():
		return []ir.Value{in.Operand(1), in.Operand(0)}
	case op == ir.Phi:
		return mapped(model.IncomingBlocks(), in.IncomingFrom)
	}
	return in.OperandValues()[:numInputs(in)]
}

// commutes reports whether the first two operands of an instruction may change places.
func commutes(in *ir.Instr) bool {
	if in.Op().IsCompare() {
		return in.Predicate() == in.Predicate().Swapped()
	}
	return in.Op().IsCommutative() || in.IsCommutativeCall()
}
