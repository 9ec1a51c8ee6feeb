package cost

// The price of an instruction, which may depend on where its operands come from and on what uses it.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/target"
)

// Of prices an instruction where it stands.
func (m Model) Of(in *ir.Instr) int { return m.OnLanes(in, 1, OperandOf(DecidingOperand(in))) }

// Size is how much code an instruction becomes.
func (m Model) Size(in *ir.Instr) int { return m.By(CodeSize).Of(in) }

// IsFree reports whether an instruction leaves no code.
func (m Model) IsFree(in *ir.Instr) bool { return m.Of(in) == Free }

// DecidingOperand is the operand that may make an instruction cheaper if it is a constant or the same in every
// lane: a divisor, the amount of a shift, what is stored. It is the instruction itself if there is none.
func DecidingOperand(in *ir.Instr) ir.Value {
	switch op := in.Op(); {
	case op.IsBinary(), op.IsCompare():
		return in.Operand(1)
	case op == ir.Store:
		return in.Operand(0)
	case isFunnelShift(in.Intrinsic()):
		return in.Operand(2)
	}
	return in
}

// OnLanes prices a scalar instruction as if it, and the instructions around it, worked on so many lanes at once.
// One lane is the instruction as it stands. The last argument is what its DecidingOperand would then be.
func (m Model) OnLanes(in *ir.Instr, lanes int, deciding Operand) int {
	wide := func(v ir.Value) *ir.Type {
		if t := v.Type(); lanes > 1 && elementName(t) != "" {
			return withLanes(t, lanes*lanesOf(t))
		}
		return v.Type()
	}
	switch op := in.Op(); {
	case op == ir.Freeze, op == ir.ExtractValue, in.IsStaticAlloca():
		return Free
	case op == ir.Phi, op == ir.InsertValue:
		return m.flat(op.String())
	case op == ir.Br, op == ir.Ret, op == ir.Switch:
		return m.Branch()
	case op == ir.GetElementPtr:
		return m.address(in)
	case op == ir.Load:
		return m.Load(wide(in), in.Align())
	case op == ir.Store && isIndexed(in.Address()) && m.kind != Throughput:
		return m.price("store", "indexed", wide(in.Operand(0)))
	case op == ir.Store:
		return m.Store(wide(in.Operand(0)), in.Align(), deciding)
	case op == ir.Select:
		return m.choice(in, wide(in))
	case op.IsCompare() && isBitTest(in) && lanes == 1:
		return m.price(compareNames[in.Predicate()], "test", in.Operand(0).Type())
	case op.IsCompare():
		return m.Compare(in.Predicate(), wide(in.Operand(0)), deciding)
	case op.IsCast():
		return m.Cast(op, wide(in.Operand(0)), wide(in), m.neighbourOf(in, wide(in)))
	case op.IsBinary(), op == ir.FNeg:
		return m.computation(in, wide(in), deciding)
	case op == ir.ExtractElement:
		return m.Extract(in.Operand(0).Type(), LaneOf(in.Operand(1)))
	case op == ir.InsertElement:
		return m.InsertInto(in.Operand(0), in.Operand(1), LaneOf(in.Operand(2)))
	case op == ir.ShuffleVector:
		return m.shuffle(in)
	case op.IsCall():
		return m.call(in, wide, deciding)
	}
	return Basic
}

func isIndexed(address ir.Value) bool {
	gep := ir.AsOp(address, ir.GetElementPtr)
	if gep == nil {
		return false
	}
	_, isFixed := ir.ConstantOffset(gep)
	return !isFixed
}

// isBitTest recognizes (x & y) == 0 and its opposite.
func isBitTest(compare *ir.Instr) bool {
	isEquality := compare.Predicate() == ir.EQ || compare.Predicate() == ir.NE
	return isEquality && ir.AsOp(compare.Operand(0), ir.And) != nil && ir.IsZero(compare.Operand(1))
}

func soleUser(in *ir.Instr) *ir.Instr {
	if !in.HasOneUse() {
		return nil
	}
	return in.FirstUse().Instr()
}

func (m Model) choice(in *ir.Instr, t *ir.Type) int {
	condition := ir.AsInstr(in.Operand(0))
	isLogic := in.Type() == in.Operand(0).Type() && (ir.IsZero(in.Operand(2)) || ir.IsAllOnes(in.Operand(1)))
	switch {
	case isLogic:
		return m.Arithmetic(ir.And, t, Varying)
	case condition != nil && condition.Op().IsCompare():
		return m.SelectOnCompare(t)
	}
	return m.Select(t)
}

func (m Model) computation(in *ir.Instr, t *ir.Type, second Operand) int {
	if user := soleUser(in); in.Op() == ir.FMul && user != nil && canFuse(in, user) {
		return m.price("fmul", "fused", t)
	}
	price := m.Arithmetic(in.Op(), t, second)
	if extension := sharedExtension(in); extension != nil {
		op := target.Operation{Name: in.Op().String(), From: elementName(extension.Operand(0).Type()), Variant: extension.Op().String()}
		if m.has(op, t) {
			return min(price, m.lookUp(op, t))
		}
	}
	return price
}

func canFuse(product, user *ir.Instr) bool {
	return (user.Op() == ir.FAdd || user.Op() == ir.FSub) && product.Has(ir.AllowContract) && user.Has(ir.AllowContract)
}

func (m Model) has(op target.Operation, t *ir.Type) bool {
	op.Element = elementName(t)
	return len(m.Prices(op, m.kind)) > 0
}

// sharedExtension returns the wider of the zexts, or of the sexts, that make both operands of an add, a sub or a
// mul. A multiplier may also be a constant that is as narrow.
func sharedExtension(in *ir.Instr) *ir.Instr {
	if in.Op() != ir.Add && in.Op() != ir.Sub && in.Op() != ir.Mul {
		return nil
	}
	x, y := ir.AsInstr(in.Operand(0)), ir.AsInstr(in.Operand(1))
	if x == nil || (x.Op() != ir.ZExt && x.Op() != ir.SExt) {
		return nil
	}
	width := bitsOf(x.Operand(0).Type().Scalar())
	if n, ok := ir.AsIntOrSplat(in.Operand(1)); ok && in.Op() == ir.Mul && n.ActiveBits() <= width {
		return x
	}
	switch {
	case y == nil || y.Op() != x.Op():
		return nil
	case bitsOf(y.Operand(0).Type().Scalar()) > width:
		return y
	}
	return x
}

// neighbourOf finds the instruction that a cast, which gives a type, is best made part of.
func (m Model) neighbourOf(cast *ir.Instr, to *ir.Type) Neighbour {
	if user := soleUser(cast); user != nil && to.IsVector() && m.ExtendsOperands {
		switch {
		case sharedExtension(user) != nil:
			return Neighbour("both-" + user.Op().String())
		case user.Op() == ir.Add, user.Op() == ir.Sub && user.Operand(1) == ir.Value(cast):
			return Neighbour("second-" + user.Op().String())
		}
	}
	if ir.AsOp(cast.Operand(0), ir.Load) != nil {
		return NextToLoad
	}
	for user := range cast.Users() {
		if !scalesOperand(user) {
			return Alone
		}
	}
	return "index"
}

// scalesOperand recognizes a shift by a constant, and a getelementptr that makes a short one.
func scalesOperand(in *ir.Instr) bool {
	if in.Op() != ir.GetElementPtr {
		return in.Op() == ir.Shl && ir.IsConstant(in.Operand(1))
	}
	var bits int
	for _, step := range ir.IndexSteps(in) {
		if !ir.IsConstant(step.Index) {
			bits = bitsOf(step.Elem)
		}
	}
	shift := bits & -bits / 8
	return shift >= 2 && shift <= 16
}

// address prices a getelementptr, which is free if a load or a store could compute it by itself.
func (m Model) address(gep *ir.Instr) int {
	var a target.Address
	accessed := gep.ElemType()
	for _, step := range ir.IndexSteps(gep) {
		switch index, isConstant := ir.AsIntOrSplat(step.Index); {
		case step.Struct != nil:
			a.Offset += int64(step.Offset)
		case step.Elem.IsScalable(), !isConstant && a.Scale != 0:
			return Basic
		case isConstant:
			a.Offset += index.Int64() * int64(step.Elem.AllocSize())
		default:
			a.Scale = int64(step.Elem.AllocSize())
		}
		accessed = step.Elem
	}
	if user := soleUser(gep); user != nil && (user.Op() == ir.Load || user.Op() == ir.Store) {
		accessed = user.AccessType()
	}
	if size := bitsOf(accessed); size == ceilPowerOf2(size) {
		a.Bytes = int64(size / 8)
	}
	if global, ok := ir.StripPointerCasts(gep.Operand(0)).(ir.Global); ok {
		a.IsGlobal, a.IsNear = true, global.Props().DSOLocal
	}
	if m.CanAddress(a) {
		return Free
	}
	return Basic
}
