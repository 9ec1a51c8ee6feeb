// Calls against their callees: arguments, operand bundles, inline assembly and musttail.

package verify

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

func (c *checker) call(in *ir.Instr) {
	t, callee := in.ElemType(), in.Callee()
	c.require(callee.Type().IsPointer(), "a callee must be a pointer")
	c.hasType(in, t.Result())
	if n := in.NumArgs(); n < len(t.Params()) || n > len(t.Params()) && !t.IsVariadic() {
		c.fail("the call's type takes ", len(t.Params()), " arguments, not ", n)
	}
	f, _ := callee.(*ir.Function)
	isIntrinsic, isAsm := f != nil && f.IsIntrinsic(), ir.AsConst(callee) != nil && ir.AsConst(callee).Kind() == ir.AsmConst
	for i := range in.NumArgs() {
		c.argument(in, i, isIntrinsic)
	}
	c.attrs(in.Attrs(), t, isIntrinsic, isAsm)
	c.require(!in.Attrs().Fn.Has(ir.AttrSpeculatable) || f != nil && f.HasAttr(ir.AttrSpeculatable),
		"a call can be speculatable only if its callee is")
	c.require(!in.Attrs().Fn.Has(ir.AttrJumpTable), "jumptable belongs on a function, not on a call")
	if isIntrinsic {
		c.intrinsic(in, f)
	} else {
		c.require(isOrdinary(t.Result()), "only an intrinsic can return a token, metadata or x86_amx")
		c.require(!t.Result().IsSized() || t.Result().Align() <= maxAlign, "the result's type is aligned beyond 2^32")
		c.require(!in.Attrs().Fn.Has(ir.AttrPreallocated) || in.HasBundles(), "a preallocated call needs its bundle")
	}
	if in.CallConv() != ir.CCallConv && isEntryPoint(in.CallConv()) {
		c.fail("a function of the convention ", in.CallConv(), " cannot be called")
	}
	if isAsm {
		c.inlineAsm(in, ir.AsConst(callee).Asm())
	}
	c.bundles(in)
	c.require(in.Op() != ir.Invoke || in.Succ(1).IsEHPad(), "an invoke must unwind to a block that starts with a pad")
	c.require(in.Op() != ir.CallBr || isAsm || isIntrinsic, "callbr is only for inline assembly")
	if in.Has(ir.MustTail) {
		c.require(!isAsm, "inline assembly cannot be a musttail callee")
		c.mustTail(in)
	}
}

// isEntryPoint reports whether only the hardware starts functions of a convention.
func isEntryPoint(conv ir.CallConv) bool {
	name := conv.String()
	return name == "spir_kernel" || strings.HasPrefix(name, "amdgpu_") && name != "amdgpu_gfx"
}

func (c *checker) argument(in *ir.Instr, i int, ofIntrinsic bool) {
	arg, params := in.Operand(i), in.ElemType().Params()
	if i < len(params) {
		c.hasType(arg, params[i])
	} else {
		set := in.Attrs().Param(i)
		c.valueAttrs(set, arg.Type(), onParameter)
		c.require(!set.Has(ir.AttrSRet) || ofIntrinsic, "a variadic argument cannot be sret")
		c.require(!set.Has(ir.AttrInAlloca) || i == in.NumArgs()-1, "inalloca must be on the last argument")
		c.require(!set.Has(ir.AttrReturned) || canStandFor(arg.Type(), in.Type()), "a returned argument must have the result's type")
	}
	if ofIntrinsic {
		c.immediate(in, i)
		return
	}
	if !arg.Type().IsPointer() {
		c.require(isOrdinary(arg.Type()) || arg.Type().Kind() == ir.AMXType || i >= len(params), "only an intrinsic can take a token or metadata")
		c.require(!arg.Type().IsSized() || arg.Type().Align() <= maxAlign, "an argument's type is aligned beyond 2^32")
		return
	}
	if in.HasArgAttr(i, ir.AttrInAlloca) {
		slot := ir.AsOp(ir.StripPointerCasts(arg), ir.Alloca)
		c.require(slot == nil || slot.Has(ir.InAlloca), "an inalloca argument needs an inalloca alloca")
	}
	if in.HasArgAttr(i, ir.AttrSwiftError) {
		slot := ir.AsOp(ir.StripPointerCasts(arg), ir.Alloca)
		param, isParam := arg.(*ir.Arg)
		c.require(slot != nil && slot.Has(ir.SwiftError) || isParam && param.Attrs().Has(ir.AttrSwiftError),
			"a swifterror argument must be a swifterror alloca or parameter")
	}
	if in.HasArgAttr(i, ir.AttrPreallocated) {
		c.require(hasBundle(in, "preallocated") != in.Has(ir.MustTail), "a preallocated argument needs either its bundle or musttail")
	}
}

func hasBundle(in *ir.Instr, tag string) bool {
	return slices.ContainsFunc(in.Bundles(), func(b ir.Bundle) bool { return b.Tag == tag })
}

func (c *checker) bundles(in *ir.Instr) {
	bundles := in.Bundles()
	var known []string
	for _, b := range bundles {
		isKnown, fits := bundleFits(in, b)
		if !fits {
			c.fail(`the "`, b.Tag, `" bundle has the wrong operands for this call`)
		}
		if isKnown {
			if slices.Contains(known, b.Tag) {
				c.fail(`a call can have only one "`, b.Tag, `" bundle`)
			}
			known = append(known, b.Tag)
		}
	}
}

// bundleFits reports whether the language gives a bundle's tag a meaning, and whether its operands suit that.
func bundleFits(in *ir.Instr, b ir.Bundle) (isKnown, fits bool) {
	n := len(b.Operands)
	isI32 := func(v ir.Value) bool {
		number, ok := ir.AsInt(v)
		return ok && number.Width() == 32
	}
	switch b.Tag {
	case "deopt", "gc-transition", "gc-live":
		return true, true
	case "cfguardtarget":
		return true, n == 1
	case "funclet":
		return true, n == 1 && isFunclet(b.Operands[0])
	case "kcfi":
		return true, n == 1 && isI32(b.Operands[0])
	case "ptrauth":
		return true, n == 2 && isI32(b.Operands[0]) && b.Operands[1].Type() == in.Type().Context().Int(64) && in.CalledFunction() == nil
	case "preallocated":
		return true, n == 1 && calleeName(b.Operands[0]) == "llvm.call.preallocated.setup"
	case "convergencectrl":
		return true, n == 1 && strings.HasPrefix(calleeName(b.Operands[0]), "llvm.experimental.convergence.")
	case "clang.arc.attachedcall":
		return true, n == 1 && (in.Type().IsPointer() || in.HasFnAttr(ir.AttrNoReturn)) && strings.Contains(b.Operands[0].Name(), "AutoreleasedReturnValue")
	}
	return false, true
}

// calleeName is the name of the function whose result v is, or "".
func calleeName(v ir.Value) string {
	if call := ir.AsInstr(v); call != nil && call.CalledFunction() != nil {
		return call.CalledFunction().Name()
	}
	return ""
}

// inlineAsm matches the constraints, such as "=*m,r,!i,~{memory}", with the arguments and the labels.
func (c *checker) inlineAsm(in *ir.Instr, asm ir.InlineAsm) {
	arg, labels := 0, 0
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		indirect := strings.HasPrefix(strings.TrimPrefix(constraint, "="), "*")
		switch {
		case constraint == "" || constraint[0] == '~' || constraint[0] == '=' && !indirect:
		case constraint[0] == '!':
			labels++
		default:
			c.require(arg < in.NumArgs(), "there are more constraints than arguments")
			c.require(!indirect || in.Operand(arg).Type().IsPointer(), "an indirect constraint takes a pointer")
			c.require(indirect == in.Attrs().Param(arg).Has(ir.AttrElementType), "exactly the arguments of indirect constraints need elementtype")
			arg++
		}
	}
	if in.Op() == ir.CallBr {
		c.require(labels == in.NumSuccs()-1, "callbr needs one label constraint for each indirect target")
		c.require(!asm.MayThrow, "callbr cannot unwind")
	} else {
		c.require(labels == 0, "only callbr can have label constraints")
	}
}

// passingAttrs change where an argument is, so a caller that gives up its frame must agree on them.
var passingAttrs = [...]ir.AttrKind{
	ir.AttrSRet, ir.AttrByVal, ir.AttrSwiftSelf, ir.AttrSwiftAsync, ir.AttrAlignStack,
	ir.AttrInAlloca, ir.AttrInReg, ir.AttrSwiftError, ir.AttrPreallocated, ir.AttrByRef,
}

func (c *checker) mustTail(in *ir.Instr) {
	caller := c.body.function
	ours, theirs := caller.ValueType(), in.ElemType()
	c.require(ours.IsVariadic() == theirs.IsVariadic() && ours.Result() == theirs.Result() && caller.CallConv() == in.CallConv(),
		"a musttail call must match its caller in result type, calling convention and being variadic")
	c.returnsAtOnce(in)
	if conv := in.CallConv().String(); conv == "tailcc" || conv == "swifttailcc" {
		c.require(!ours.IsVariadic(), "a musttail call of this convention cannot be variadic")
		for _, set := range slices.Concat(caller.Attrs().Params, in.Attrs().Params) {
			if i := slices.IndexFunc(passingAttrs[5:], set.Has); i >= 0 {
				c.fail("a musttail call of the convention ", conv, " cannot pass ", passingAttrs[5+i])
			}
		}
		return
	}
	isIntrinsic := in.CalledFunction() != nil && in.CalledFunction().IsIntrinsic()
	c.require(isIntrinsic || slices.Equal(ours.Params(), theirs.Params()), "a musttail call must match its caller in parameter types")
	for i := range ours.Params() {
		own, passed := caller.Attrs().Param(i), in.Attrs().Param(i)
		passing := func(a ir.Attr) bool {
			return slices.Contains(passingAttrs[:], a.Kind) || a.Kind == ir.AttrAlign && (own.Has(ir.AttrByVal) || own.Has(ir.AttrByRef))
		}
		if !own.Filter(passing).Equal(passed.Filter(passing)) {
			c.fail("a musttail call must pass argument ", i, " as its caller got it")
		}
	}
}

func (c *checker) returnsAtOnce(call *ir.Instr) {
	result, next := call, call.Next()
	if next.Op() == ir.BitCast && next.Operand(0) == call {
		result, next = next, next.Next()
	}
	c.require(next.Op() == ir.Ret && (next.NumOperands() == 0 || next.Operand(0) == result || ir.IsUndefOrPoison(next.Operand(0))),
		"this call must be followed by a ret of its result")
}
