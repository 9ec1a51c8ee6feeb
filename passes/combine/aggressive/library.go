package aggressive

// This file writes out calls of the C library that are cheaper in place: a square root that cannot
// fail, and a comparison with a very short string or a search in one.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// maxInlineBytes is the most bytes that get code of their own.
const maxInlineBytes = 3

func (c *combiner) expandCalls(calls []*ir.Instr) {
	named := func(call *ir.Instr, names ...string) bool {
		return !call.IsErased() && !call.Has(ir.MustTail) && !call.HasBundles() && slices.Contains(names, libcall.Name(call))
	}
	for _, call := range calls {
		if named(call, "sqrt", "sqrtf", "sqrtl") {
			c.expandSqrt(call)
		}
	}
	// These come last, since they add blocks that the dominator tree does not know.
	for _, call := range calls {
		if named(call, "strcmp", "strncmp") {
			c.expandComparison(call)
		} else if named(call, "memchr") {
			c.expandSearch(call)
		}
	}
}

func (c *combiner) expandSqrt(call *ir.Instr) {
	t, x := call.Type(), call.Operand(0)
	hasInstruction := c.costs.HoldsInRegister(t) && t.Kind() != ir.FP128Type
	if !hasInstruction || call.HasFnAttr(ir.AttrStrictFP) {
		return
	}
	if !call.Has(ir.NoNaNs) && !c.q.At(call).FloatIsNever(x, apfloat.AnyNegative&^apfloat.NegZero) {
		return
	}
	root := edit.Before(call).Intrinsic(intrinsic.Sqrt, []*ir.Type{t}, []ir.Value{x}, "sqrt")
	root.AddFlags(call.Flags() & ir.FastMath)
	c.cx.Did(call, "%v becomes %v: its argument is not negative, so it cannot set errno", call, root)
	call.ReplaceWith(root)
}

func constantBytes(pointer ir.Value) (string, bool) {
	if k, ok := pointer.(ir.Constant); ok {
		return fold.Bytes(k)
	}
	return "", false
}

// comparedBytes returns which argument of strcmp or strncmp is the constant, and the bytes of it that can matter.
func comparedBytes(call *ir.Instr) (side int, text string, ok bool) {
	text, leftIsKnown := constantBytes(call.Operand(0))
	right, rightIsKnown := constantBytes(call.Operand(1))
	if leftIsKnown == rightIsKnown {
		return 0, "", false
	}
	if rightIsKnown {
		side, text = 1, right
	}
	length := len(text) + 1 // too long, unless something ends it sooner
	if end := strings.IndexByte(text, 0); end >= 0 {
		length = end + 1
	}
	if call.NumArgs() == 3 {
		limit, ok := ir.AsInt(call.Operand(2))
		if !ok {
			return 0, "", false
		}
		length = limit.Limit(length)
	}
	if length > len(text) {
		return 0, "", false
	}
	return side, text[:length], true
}

func isOnlyComparedWithZero(call *ir.Instr) bool {
	for user := range call.Users() {
		if user.Op() != ir.ICmp || !ir.IsZero(user.Operand(1)) {
			return false
		}
	}
	return call.HasUses()
}

// expandComparison subtracts byte from byte, and stops at the first difference.
func (c *combiner) expandComparison(call *ir.Instr) {
	side, text, ok := comparedBytes(call)
	isShort := len(text) >= 2 && len(text) <= maxInlineBytes
	if !ok || !isShort || !isOnlyComparedWithZero(call) {
		return
	}
	pointer := call.Operand(1 - side)
	if readable, _ := facts.DereferenceableBytes(pointer); readable > 1 {
		return // instcombine can compare several bytes at once
	}
	c.cx.Did(call, "%v looks at no more than %d bytes, which are compared one by one instead", call, len(text))
	head, f, t := call.Block(), call.Function(), call.Type()
	tail := edit.CFG{}.SplitBefore(call, head.Name()+".tail")
	steps := make([]*ir.Block, len(text))
	for i := range steps {
		steps[i] = f.NewBlock("sub_"+strconv.Itoa(i), tail)
	}
	done := f.NewBlock("ne", tail)
	head.Terminator().SetSucc(0, steps[0])
	result := builderFor(done, call).Add(ir.NewPhi(t, len(text)), "")
	builderFor(done, call).Add(ir.NewBr(tail), "")
	for i, step := range steps {
		b := builderFor(step, call)
		address := b.PtrAdd(pointer, ir.ConstInt(pointer.Type().IndexType(), int64(i)), ir.InBounds|ir.NUSW, "")
		var sides [2]ir.Value
		sides[side] = ir.ConstInt(t, int64(text[i]))
		sides[1-side] = b.Cast(ir.ZExt, b.Add(ir.NewLoad(t.Context().Int(8), address, 1), ""), t, "")
		difference := b.Binary(ir.Sub, 0, sides[0], sides[1], "")
		result.AddIncoming(difference, step)
		if i == len(steps)-1 {
			b.Add(ir.NewBr(done), "")
		} else {
			b.Add(ir.NewCondBr(b.Compare(ir.NE, difference, ir.Zero(t), ""), done, steps[i+1]), "")
		}
	}
	call.ReplaceWith(result)
}

// expandSearch turns memchr in a constant into a switch on the byte that is looked for.
func (c *combiner) expandSearch(call *ir.Instr) {
	base, wanted := call.Operand(0), call.Operand(1)
	text, isKnown := constantBytes(base)
	limit, isLimited := ir.AsInt(call.Operand(2))
	if !isKnown || !isLimited || ir.IsConstant(wanted) {
		return
	}
	length := limit.Limit(len(text) + 1)
	if length == 0 || length > len(text) || length > maxInlineBytes {
		return
	}
	c.cx.Did(call, "%v searches %d known bytes, so it becomes a switch on %v", call, length, wanted)
	head, f, byteType := call.Block(), call.Function(), wanted.Type().Context().Int(8)
	tail := edit.CFG{}.SplitBefore(call, edit.Suffixed(head, ".split"))
	head.Terminator().Erase()
	b := builderFor(head, call)
	choice := b.Add(ir.NewSwitch(b.Cast(ir.Trunc, wanted, byteType, ""), tail), "")

	found := f.NewBlock("memchr.success", tail)
	b = builderFor(found, call)
	index := b.Add(ir.NewPhi(base.Type().IndexType(), length), "memchr.idx")
	address := b.PtrAdd(base, index, ir.InBounds|ir.NUSW, "")
	b.Add(ir.NewBr(tail), "")
	bytes := []byte(text[:length])
	for i, each := range bytes {
		if slices.Index(bytes, each) == i {
			match := f.NewBlock("memchr.case", found)
			builderFor(match, call).Add(ir.NewBr(found), "")
			choice.AddCase(ir.ConstInt(byteType, int64(each)), match)
			index.AddIncoming(ir.ConstInt(index.Type(), int64(i)), match)
		}
	}
	result := ir.NewPhi(call.Type(), 2)
	result.AddIncoming(ir.Zero(call.Type()), head)
	result.AddIncoming(address, found)
	call.ReplaceWithNew(result)
}

// builderFor adds code that stands for a call to the end of a block.
func builderFor(b *ir.Block, call *ir.Instr) edit.Builder {
	builder := edit.AtEnd(b)
	builder.Loc = call.Loc()
	return builder
}
