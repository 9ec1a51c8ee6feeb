// Calls of target-independent intrinsics: their signatures, and the rules that signatures cannot state.

package verify

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (c *checker) intrinsic(in *ir.Instr, f *ir.Function) {
	id := f.Intrinsic()
	c.require(f.ValueType() == in.ElemType(), "an intrinsic must be called with the type that it is declared with")
	if id == intrinsic.None {
		return
	}
	if c.isNew(f.ID()) {
		c.signature(f)
	}
	c.require(in.Op() == ir.Call || in.Op() == ir.Invoke && canBeInvoked(id), "this intrinsic cannot be invoked")
	c.numberRules(in, id)
	c.vectorRules(in, id)
	c.frameRules(in, id)
	c.collectorRules(in, id)
	c.hintRules(in, id)
	if strings.HasPrefix(f.Name(), "llvm.experimental.constrained.") {
		c.constrained(in)
	}
}

func (c *checker) signature(f *ir.Function) {
	spec := f.Intrinsic().Spec()
	types, resultFits, fits := ir.MatchIntrinsic(spec, f.ValueType())
	if !resultFits {
		c.fail(spec.Name, " cannot return ", f.ResultType())
	} else if !fits {
		c.fail(spec.Name, " cannot have the type ", f.ValueType())
	}
	if name, ambiguous := ir.IntrinsicName(spec.Name, types); name != f.Name() && !ambiguous {
		c.fail("for its types, ", f, " must be named @", name)
	}
}

func canBeInvoked(id intrinsic.ID) bool {
	switch id {
	case intrinsic.DoNothing, intrinsic.SEHTryBegin, intrinsic.SEHTryEnd, intrinsic.SEHScopeBegin, intrinsic.SEHScopeEnd,
		intrinsic.CoroResume, intrinsic.CoroDestroy, intrinsic.CoroAwaitSuspendVoid, intrinsic.CoroAwaitSuspendBool,
		intrinsic.CoroAwaitSuspendHandle, intrinsic.ExperimentalPatchpoint, intrinsic.ExperimentalPatchpointVoid,
		intrinsic.ExperimentalGCStatepoint, intrinsic.FakeUse:
		return true
	}
	return false
}

func (c *checker) immediate(in *ir.Instr, i int) {
	arg := in.Operand(i)
	k := ir.AsConst(arg)
	c.require(k == nil || k.Type().Kind() != ir.AMXType, "an x86_amx argument cannot be a constant")
	if !in.HasArgAttr(i, ir.AttrImmArg) {
		return
	}
	if k == nil || k.Kind() != ir.IntConst && k.Kind() != ir.FloatConst {
		c.fail("argument ", i, " must be a literal number, not ", arg)
	}
	if allowed, ok := in.ArgAttr(i, ir.AttrRange); ok && len(allowed.Bounds) == 2 && allowed.Bounds[0].Width() == k.Int().Width() {
		if !inRange(k.Int(), allowed.Bounds[0], allowed.Bounds[1]) {
			c.fail("argument ", i, " must be in ", allowed)
		}
	}
}

// inRange reports whether n is in the half-open range, which may wrap.
func inRange(n, low, high apint.Int) bool { return n.Sub(low).ULT(high.Sub(low)) }

// literal is the value of an argument that is known to be a literal number.
func literal(in *ir.Instr, i int) uint64 {
	n, _ := ir.AsInt(in.Operand(i))
	return n.Uint64()
}

func sameLanes(t, other *ir.Type) bool { return ir.CompareType(t) == ir.CompareType(other) }

func (c *checker) numberRules(in *ir.Instr, id intrinsic.ID) {
	t := in.Type()
	switch id {
	case intrinsic.BSwap:
		c.require(t.Bits()%16 == 0, "bswap needs an even number of bytes")
	case intrinsic.SCmp, intrinsic.UCmp:
		c.require(t.Bits() >= 2, "a three-way comparison needs two bits for its result")
		fallthrough
	case intrinsic.Lround, intrinsic.Llround, intrinsic.Lrint, intrinsic.Llrint, intrinsic.FPToSISat, intrinsic.FPToUISat:
		c.require(sameLanes(t, in.Operand(0).Type()), "the argument and the result must have as many elements")
	case intrinsic.SMulFix, intrinsic.SMulFixSat, intrinsic.SDivFix, intrinsic.SDivFixSat:
		c.require(literal(in, 2) < uint64(t.Bits()), "the scale must be less than the width")
	case intrinsic.UMulFix, intrinsic.UMulFixSat, intrinsic.UDivFix, intrinsic.UDivFixSat:
		c.require(literal(in, 2) <= uint64(t.Bits()), "the scale cannot exceed the width")
	case intrinsic.IsFPClass:
		c.require(literal(in, 1) < 1<<10, "the mask has bits that name no class")
	case intrinsic.FPTruncRound:
		mode := metadataArg(in, 1)
		c.require(slices.Contains(roundingModes[1:], mode), "the rounding mode must be a fixed one")
	case intrinsic.PtrMask:
		c.require(t.Scalar().IsPointer(), "llvm.ptrmask takes pointers")
		c.hasType(in.Operand(1), t.IndexType())
	case intrinsic.Prefetch:
		c.require(literal(in, 1) < 2 && literal(in, 2) < 4 && literal(in, 3) < 2, "an argument of llvm.prefetch is out of range")
	case intrinsic.MemcpyElementUnorderedAtomic, intrinsic.MemmoveElementUnorderedAtomic, intrinsic.MemsetElementUnorderedAtomic:
		size := literal(in, 3)
		c.require(isPowerOfTwo(size), "the size of an element must be a power of two")
		for i := range 2 {
			c.require(!in.Operand(i).Type().IsPointer() || in.Attrs().Param(i).Int(ir.AttrAlign) >= size,
				"each pointer must be aligned to the size of an element")
		}
	}
}

var (
	roundingModes = [...]ir.Metadata{
		ir.MDString("round.dynamic"), ir.MDString("round.tonearest"), ir.MDString("round.tonearestaway"),
		ir.MDString("round.downward"), ir.MDString("round.upward"), ir.MDString("round.towardzero"),
	}
	exceptionModes = [...]ir.Metadata{ir.MDString("fpexcept.ignore"), ir.MDString("fpexcept.maytrap"), ir.MDString("fpexcept.strict")}
)

func metadataArg(in *ir.Instr, i int) ir.Metadata {
	if wrapped, ok := in.Operand(i).(*ir.MetadataValue); ok {
		return wrapped.Metadata()
	}
	return nil
}

// constrained checks the modes that end the arguments of a constrained floating-point operation.
func (c *checker) constrained(in *ir.Instr) {
	last := in.NumArgs() - 1
	c.require(slices.Contains(exceptionModes[:], metadataArg(in, last)), "the exception behaviour is unknown")
	if mode := metadataArg(in, last-1); mode != nil && !in.Type().Scalar().IsBool() {
		c.require(slices.Contains(roundingModes[:], mode), "the rounding mode is unknown")
	}
	c.require(sameLanes(in.Type(), in.Operand(0).Type()), "the argument and the result must have as many elements")
}

func (c *checker) vectorRules(in *ir.Instr, id intrinsic.ID) {
	t := in.Type()
	switch id {
	case intrinsic.VectorReduceAdd, intrinsic.VectorReduceMul, intrinsic.VectorReduceAnd, intrinsic.VectorReduceOr,
		intrinsic.VectorReduceXor, intrinsic.VectorReduceSMax, intrinsic.VectorReduceSMin, intrinsic.VectorReduceUMax,
		intrinsic.VectorReduceUMin:
		c.require(t.IsInt(), "this reduction works on integers")
	case intrinsic.VectorReduceFAdd, intrinsic.VectorReduceFMul, intrinsic.VectorReduceFMax, intrinsic.VectorReduceFMin:
		c.require(t.IsFloat(), "this reduction works on floats")
	case intrinsic.VectorExtract:
		c.subvector(in.Operand(0).Type(), t, literal(in, 1))
	case intrinsic.VectorInsert:
		c.subvector(t, in.Operand(1).Type(), literal(in, 2))
	case intrinsic.GetActiveLaneMask:
		c.require(t.IsVector() && t.Elem().IsBool(), "a lane mask is a vector of i1")
	case intrinsic.StepVector:
		c.require(t.Scalar().IsInt() && t.Bits() >= 8, "a step vector holds integers of at least 8 bits")
	case intrinsic.ExperimentalGetVectorLength:
		c.require(int32(literal(in, 1)) > 0, "the vectorization factor must be positive")
	case intrinsic.VectorPartialReduceAdd, intrinsic.VectorPartialReduceFAdd:
		c.require(in.Operand(1).Type().Len()%t.Len() == 0, "the input's length must be a multiple of the result's")
	case intrinsic.VPTrunc, intrinsic.VPZExt, intrinsic.VPSExt, intrinsic.VPFPTrunc, intrinsic.VPFPExt, intrinsic.VPFPToUI,
		intrinsic.VPFPToSI, intrinsic.VPUIToFP, intrinsic.VPSIToFP, intrinsic.VPPtrToInt, intrinsic.VPIntToPtr:
		for op := range ir.NumOpcodes {
			if id.Name() == "llvm.vp."+op.String() {
				c.cast(op, in.Operand(0).Type(), t)
			}
		}
	case intrinsic.MatrixColumnMajorLoad:
		c.require(t.Len() == literal(in, 3)*literal(in, 4), "the vector's length is not that of the matrix")
	case intrinsic.MatrixTranspose:
		c.require(t.Len() == literal(in, 1)*literal(in, 2), "the vector's length is not that of the matrix")
	case intrinsic.MatrixMultiply:
		rows, inner, columns := literal(in, 2), literal(in, 3), literal(in, 4)
		c.require(in.Operand(0).Type().Len() == rows*inner && in.Operand(1).Type().Len() == inner*columns && t.Len() == rows*columns,
			"a vector's length is not that of its matrix")
	}
}

func (c *checker) subvector(whole, part *ir.Type, index uint64) {
	c.require(whole.Elem() == part.Elem(), "a vector and its part must have one type of element")
	c.require(index%part.Len() == 0, "the index must be a multiple of the part's length")
	c.require(whole.IsScalable() != part.IsScalable() || index < whole.Len() && index+part.Len() <= whole.Len(), "the part does not lie within the vector")
}

func (c *checker) frameRules(in *ir.Instr, id intrinsic.ID) {
	f := c.body.function
	switch id {
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		c.require(ir.AsOp(in.Operand(0), ir.Alloca) != nil || ir.IsPoison(in.Operand(0)), "a lifetime marker takes an alloca, or poison")
	case intrinsic.VAStart:
		c.require(f.ValueType().IsVariadic(), "llvm.va_start needs a variadic function")
	case intrinsic.Stackprotector:
		c.require(isAlloca(in.Operand(1)), "the stack protector's slot must be an alloca")
	case intrinsic.ThreadLocalAddress:
		g, isGlobal := in.Operand(0).(ir.Global)
		c.require(isGlobal && g.Props().ThreadLocal != ir.NotThreadLocal, "llvm.threadlocal.address takes a thread_local global")
	case intrinsic.InitTrampoline:
		_, isFunction := ir.StripPointerCasts(in.Operand(1)).(*ir.Function)
		c.require(isFunction, "a trampoline must lead to a function")
	case intrinsic.Localescape:
		c.require(in.Block().IsEntry() && !c.body.localEscape, "llvm.localescape can be called only once, in the entry block")
		c.require(all(in.Args(), func(v ir.Value) bool { return ir.IsZero(v) || isAlloca(v) }), "llvm.localescape takes allocas")
		c.body.localEscape = true
	case intrinsic.Localrecover:
		parent, _ := ir.StripPointerCasts(in.Operand(0)).(*ir.Function)
		c.require(parent != nil && !parent.IsDeclaration(), "llvm.localrecover takes a function that is defined here")
	case intrinsic.CallPreallocatedArg, intrinsic.CallPreallocatedTeardown:
		c.require(calleeName(in.Operand(0)) == intrinsic.CallPreallocatedSetup.Name(), "the token must come from llvm.call.preallocated.setup")
	case intrinsic.GetDynamicAreaOffset:
		cx := in.Type().Context()
		c.hasType(in, cx.Pointer(cx.Layout().AllocaAddrSpace()).IntPtrType())
	case intrinsic.ExperimentalDeoptimize:
		c.hasType(in, f.ResultType())
		c.returnsAtOnce(in)
		fallthrough
	case intrinsic.ExperimentalGuard:
		c.require(hasBundle(in, "deopt"), `this intrinsic needs a "deopt" bundle`)
	}
}

func isAlloca(v ir.Value) bool { return ir.AsOp(ir.StripPointerCasts(v), ir.Alloca) != nil }

func (c *checker) collectorRules(in *ir.Instr, id intrinsic.ID) {
	switch id {
	case intrinsic.Gcroot:
		c.require(isAlloca(in.Operand(0)) && ir.IsConstant(in.Operand(1)), "llvm.gcroot takes an alloca and a constant")
	case intrinsic.Gcread, intrinsic.Gcwrite:
	case intrinsic.ExperimentalGCStatepoint:
		c.statepoint(in)
	case intrinsic.ExperimentalGCResult, intrinsic.ExperimentalGCRelocate:
		if !ir.IsConstant(in.Operand(0)) {
			c.projection(in, id)
		}
		return
	default:
		return
	}
	c.require(c.body.function.GC() != "", "this intrinsic needs a function that names its gc")
}

func (c *checker) statepoint(in *ir.Instr) {
	const callee, count, flags, firstArg = 2, 3, 4, 5
	wrapped, _ := in.Attrs().Param(callee).Get(ir.AttrElementType)
	t := wrapped.Type
	c.require(t != nil && t.Kind() == ir.FunctionType, "a statepoint's callee needs elementtype, with its function type")
	n := literal(in, count)
	c.require(n == uint64(len(t.Params())) || t.IsVariadic() && n > uint64(len(t.Params())), "a statepoint's count of arguments is not its callee's")
	c.require(literal(in, flags) < 4, "a statepoint has unknown flags")
	c.require(uint64(in.NumArgs()) == firstArg+n+2 && ir.IsZero(in.Operand(in.NumArgs()-2)) && ir.IsZero(in.Operand(in.NumArgs()-1)),
		"a statepoint's arguments must be followed by two zeros")
	for i, param := range t.Params() {
		c.hasType(in.Operand(firstArg+i), param)
	}
}

// projection checks a gc.result or a gc.relocate against its statepoint.
func (c *checker) projection(in *ir.Instr, id intrinsic.ID) {
	statepoint := in.Statepoint()
	c.require(statepoint != nil && statepoint.Intrinsic() == intrinsic.ExperimentalGCStatepoint, "the token must come from a statepoint")
	if id == intrinsic.ExperimentalGCRelocate {
		live := uint64(len(in.LivePointers()))
		c.require(literal(in, 1) < live && literal(in, 2) < live, "the statepoint has no such live pointer")
		c.require(in.Type().Scalar().IsPointer(), "gc.relocate gives pointers")
	} else if wrapped, _ := statepoint.Attrs().Param(2).Get(ir.AttrElementType); wrapped.Type != nil {
		c.hasType(in, wrapped.Type.Result())
	}
}

func (c *checker) hintRules(in *ir.Instr, id intrinsic.ID) {
	switch id {
	case intrinsic.Assume:
		for _, b := range in.Bundles() {
			if !assumptionFits(b) {
				c.fail(`llvm.assume cannot have this "`, b.Tag, `" bundle`)
			}
		}
	case intrinsic.ExperimentalNoAliasScopeDecl:
		list, _ := metadataArg(in, 0).(*ir.MDNode)
		c.require(list != nil && list.NumOperands() == 1, "a scope declaration takes a list of one scope")
		c.scopes(list)
	case intrinsic.ExperimentalConvergenceEntry:
		c.require(in.Block().IsEntry() && c.body.function.HasAttr(ir.AttrConvergent), "this belongs in the entry block of a convergent function")
		fallthrough
	case intrinsic.ExperimentalConvergenceAnchor, intrinsic.ExperimentalConvergenceLoop:
		c.require(hasBundle(in, "convergencectrl") == (id == intrinsic.ExperimentalConvergenceLoop),
			`of the intrinsics for convergence, exactly the one for loops takes a "convergencectrl" bundle`)
	case intrinsic.PreserveArrayAccessIndex, intrinsic.PreserveStructAccessIndex:
		c.require(in.Attrs().Param(0).Has(ir.AttrElementType), "the first argument needs elementtype")
	}
}

// assumptionFits checks a bundle of llvm.assume, whose tag is mostly an attribute of its first operand.
func assumptionFits(b ir.Bundle) bool {
	n := len(b.Operands)
	isPointer := func(v ir.Value) bool { return v.Type().IsPointer() }
	isInteger := func(v ir.Value) bool { return v.Type().IsInt() }
	switch b.Tag {
	case "ignore":
		return true
	case "separate_storage":
		return n == 2 && all(b.Operands, isPointer)
	case "align":
		return (n == 2 || n == 3) && isPointer(b.Operands[0]) && all(b.Operands[1:], isInteger)
	case "dereferenceable":
		return n == 2 && isPointer(b.Operands[0]) && isInteger(b.Operands[1])
	}
	for kind := range ir.AttrString {
		if kind.String() == b.Tag {
			return n <= 2 && (n == 2 || !kind.HasInt())
		}
	}
	return false
}
