// The types that each instruction takes and gives.

package verify

import "github.com/optplay/optplay/ir"

func (c *checker) instr(in *ir.Instr) {
	op := in.Op()
	c.require(in.Flags()&^in.AllowedFlags() == 0, "an instruction has a flag that it cannot carry")
	switch {
	case op.IsBinary() || op == ir.FNeg:
		c.arithmetic(in)
	case op.IsCast():
		c.cast(op, in.Operand(0).Type(), in.Type())
	case op.IsCompare():
		c.compare(in)
	case op.IsCall():
		c.call(in)
	case op.IsEHPad():
		c.pad(in)
	case op.IsTerminator():
		c.terminator(in)
	case op == ir.GetElementPtr:
		c.address(in)
	case op == ir.Alloca:
		c.alloca(in)
	case op == ir.Fence:
		c.require(in.Ordering() >= ir.Acquire, "a fence must be acquire, release, acq_rel or seq_cst")
	case in.Address() != nil:
		c.access(in)
	default:
		c.dataMovement(in)
	}
}

// hasType checks the type of an operand, or of the instruction itself.
func (c *checker) hasType(v ir.Value, want *ir.Type) {
	switch {
	case v.Type() == want:
	case v == c.at:
		c.fail("the result should have type ", want, ", not ", v.Type())
	default:
		c.fail(v, " should have type ", want, ", not ", v.Type())
	}
}

func (c *checker) arithmetic(in ir.Operator) {
	for i := range in.NumOperands() {
		c.hasType(in.Operand(i), in.Type())
	}
	if in.Op().AllowedFlags() == ir.FastMath {
		c.require(in.Type().Scalar().IsFloat(), "this operation works only on floats")
	} else {
		c.require(in.Type().Scalar().IsInt(), "this operation works only on integers")
	}
}

func (c *checker) cast(op ir.Opcode, from, to *ir.Type) {
	if !ir.CastIsValid(op, from, to) || op == ir.PtrToAddr && to != from.IndexType() {
		c.fail(op, " cannot turn ", from, " into ", to)
	}
}

func (c *checker) compare(in *ir.Instr) {
	t := in.Operand(0).Type()
	c.hasType(in.Operand(1), t)
	c.hasType(in, ir.CompareType(t))
	c.require(in.Predicate().Op() == in.Op(), "the predicate is for the other sort of comparison")
	if in.Op() == ir.FCmp {
		c.require(t.Scalar().IsFloat(), "fcmp compares floats")
	} else {
		c.require(t.Scalar().IsInt() || t.Scalar().IsPointer(), "icmp compares integers or pointers")
	}
}

func (c *checker) terminator(in *ir.Instr) {
	cx := in.Type().Context()
	c.hasType(in, cx.Void())
	switch in.Op() {
	case ir.Ret:
		if result := c.body.function.ResultType(); in.NumOperands() == 1 {
			c.hasType(in.Operand(0), result)
		} else if !result.IsVoid() {
			c.fail("ret needs a value of type ", result)
		}
	case ir.Br:
		if in.IsCondBr() {
			c.hasType(in.Operand(0), cx.Int(1))
		}
	case ir.Switch:
		c.cases(in)
	case ir.IndirectBr:
		c.require(in.Operand(0).Type().IsPointer(), "indirectbr takes a pointer")
	case ir.Resume:
		c.exceptionType(in.Operand(0).Type())
	case ir.CatchRet:
		c.require(ir.AsOp(in.Operand(0), ir.CatchPad) != nil, "catchret must come from a catchpad")
	case ir.CleanupRet:
		c.require(ir.AsOp(in.Operand(0), ir.CleanupPad) != nil, "cleanupret must come from a cleanuppad")
		c.unwindsToFunclet(in)
	}
}

func (c *checker) cases(in *ir.Instr) {
	t := in.Operand(0).Type()
	c.require(t.IsInt(), "switch takes an integer")
	taken := make(map[ir.Value]bool, in.NumCases())
	for i := 2; i < in.NumOperands(); i += 2 {
		v := in.Operand(i)
		_, isNumber := ir.AsInt(v)
		c.require(isNumber, "a case must be a constant integer")
		if c.hasType(v, t); taken[v] {
			c.fail("a switch has two cases for ", v)
		}
		taken[v] = true
	}
}

func (c *checker) address(gep ir.Operator) {
	base, t := gep.Operand(0).Type(), gep.ElemType()
	c.require(base.Scalar().IsPointer(), "getelementptr starts from a pointer")
	c.require(t.IsSized(), "getelementptr cannot index a type that has no size")
	c.require(!t.IsStruct() || !t.IsScalable(), "getelementptr cannot index a struct of scalable vectors")
	result := base
	indices := make([]ir.Value, 0, 8)
	for i := 1; i < gep.NumOperands(); i++ {
		index := gep.Operand(i).Type()
		c.require(index.Scalar().IsInt(), "an index must be an integer")
		if index.IsVector() {
			shape := index.WithScalar(base.Scalar())
			c.require(!result.IsVector() || result == shape, "the vectors of a getelementptr must have one length")
			result = shape
		}
		indices = append(indices, gep.Operand(i))
	}
	if ir.IndexedType(t, indices) == nil {
		c.fail("the indices do not fit ", t)
	}
	c.hasType(gep, result)
}

func (c *checker) alloca(in *ir.Instr) {
	c.require(in.ElemType().IsSized(), "alloca needs a type that has a size")
	c.require(!holdsTargetType(in.ElemType(), mayBeLocal), "this target type cannot be on the stack")
	c.require(in.Operand(0).Type().IsInt(), "an alloca's count must be an integer")
	c.require(in.Type().IsPointer(), "alloca gives a pointer")
	c.alignment(in)
	if in.Has(ir.SwiftError) {
		c.require(in.ElemType().IsPointer() && ir.IsOne(in.Operand(0)), "a swifterror alloca must hold one pointer")
		c.swiftError(in)
	}
}

func (c *checker) alignment(in *ir.Instr) {
	c.require(in.Align() != 0 && in.Align() <= maxAlign, "an alignment must be a power of two up to 2^32")
}

func (c *checker) swiftError(v ir.Value) {
	for use := range v.Uses() {
		user := use.Instr()
		if user.Op() != ir.Load && (user.Op() != ir.Store || use.Index() != 1) &&
			(!user.IsCall() || !user.HasArgAttr(use.Index(), ir.AttrSwiftError)) {
			c.at = user
			c.fail("the swifterror value ", v, " can only be loaded from, stored to, or passed as swifterror")
		}
	}
}

func (c *checker) access(in *ir.Instr) {
	if in.Op() == ir.VAArg {
		return
	}
	t, cx := in.AccessType(), in.Type().Context()
	c.require(in.Address().Type().IsPointer(), "an address must be a pointer")
	c.require(t.IsSized(), "a type that has no size cannot be in memory")
	c.alignment(in)
	switch atomic := in.Atomic(); in.Op() {
	case ir.Load:
		c.require(atomic.Ordering != ir.Release && atomic.Ordering != ir.AcqRel, "a load cannot release")
	case ir.Store:
		c.hasType(in, cx.Void())
		c.require(atomic.Ordering != ir.Acquire && atomic.Ordering != ir.AcqRel, "a store cannot acquire")
	case ir.CmpXchg:
		c.hasType(in.Operand(2), t)
		c.hasType(in, cx.Struct([]*ir.Type{t, cx.Int(1)}, false))
		c.require(t.IsInt() || t.IsPointer(), "cmpxchg works on an integer or a pointer")
		c.require(atomic.Ordering > ir.Unordered && atomic.Failure > ir.Unordered, "cmpxchg must be at least monotonic")
		c.require(atomic.Failure != ir.Release && atomic.Failure != ir.AcqRel, "a cmpxchg that fails cannot release")
	case ir.AtomicRMW:
		c.hasType(in.Operand(1), t)
		c.require(atomic.Ordering > ir.Unordered, "atomicrmw must be at least monotonic")
		if !canModify(atomic.Op, t) {
			c.fail("atomicrmw ", atomic.Op, " does not work on ", t)
		}
	}
	if in.IsAtomic() {
		scalar := t.Scalar()
		c.require(scalar.Bits() > 0 || scalar.IsPointer(), "an atomic access moves integers, floats or pointers")
		c.require(t.SizeInBits() >= 8 && isPowerOfTwo(t.SizeInBits()), "an atomic access moves a power of two of whole bytes")
	}
}

func canModify(op ir.RMWOp, t *ir.Type) bool {
	switch {
	case op == ir.RMWXchg:
		return t.IsInt() || t.IsFloat() || t.IsPointer()
	case op.IsFloat():
		return t.Scalar().IsFloat() && !t.IsScalable()
	}
	return t.IsInt()
}

// dataMovement checks the instructions that pass values on whole, or take them apart and put them together.
func (c *checker) dataMovement(in *ir.Instr) {
	t := in.Type()
	switch in.Op() {
	case ir.Phi, ir.Freeze:
		c.require(!t.IsVoid() && (!t.IsTokenLike() || in.Op() == ir.Freeze), "a phi cannot have this type")
		for i := range in.NumOperands() {
			c.hasType(in.Operand(i), t)
		}
	case ir.Select:
		c.require(!t.IsTokenLike(), "select cannot choose between tokens")
		c.hasType(in.Operand(1), t)
		c.hasType(in.Operand(2), t)
		if !in.Operand(0).Type().IsBool() {
			c.hasType(in.Operand(0), ir.CompareType(t))
		}
	case ir.ExtractValue:
		c.hasType(in, c.member(in))
	case ir.InsertValue:
		c.hasType(in.Operand(1), c.member(in))
		c.hasType(in, in.Operand(0).Type())
	default:
		c.vector(in)
	}
}

func (c *checker) member(in *ir.Instr) *ir.Type {
	t := ir.MemberType(in.Operand(0).Type(), in.Indices())
	if t == nil || len(in.Indices()) == 0 {
		c.fail("the indices do not fit ", in.Operand(0).Type())
	}
	return t
}

func (c *checker) vector(in *ir.Instr) {
	source, last := in.Operand(0).Type(), in.Operand(in.NumOperands()-1)
	c.require(source.IsVector(), "the first operand must be a vector")
	c.require(in.Op() == ir.ShuffleVector || last.Type().IsInt(), "an index must be an integer")
	switch in.Op() {
	case ir.ExtractElement:
		c.hasType(in, source.Elem())
	case ir.InsertElement:
		c.hasType(in.Operand(1), source.Elem())
		c.hasType(in, source)
	case ir.ShuffleVector:
		mask := in.Indices()
		c.hasType(last, source)
		c.require(len(mask) > 0, "a mask cannot be empty")
		c.hasType(in, ir.VectorOf(len(mask), source.Elem(), !source.IsFixedVector()))
		for _, lane := range mask {
			c.require(-1 <= lane && lane < 2*int(source.Len()), "the mask selects an element that does not exist")
			c.require(source.IsFixedVector() || lane <= 0 && lane == mask[0], "a scalable mask must be all zero or all poison")
		}
	}
}
