// Objects on the stack or the heap that need not exist, and what is known of those that do.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
)

func allocationPeepholes() []peephole {
	return []peephole{
		{name: "alloca-of-array", sentence: "A constant number of elements is one array.",
			on: ops(ir.Alloca), apply: (*combiner).allocaOfArray},
		{name: "empty-alloca", sentence: "Objects without bytes can all share one address, at the start of the function.",
			on: ops(ir.Alloca), apply: (*combiner).emptyAlloca},
		{name: "copy-of-constant", sentence: "This variable only ever holds a copy of a constant, which can be read instead.",
			on: ops(ir.Alloca), apply: (*combiner).copyOfConstant},
		{name: "unread-object", sentence: "Nothing reads this memory or sees its address, so it goes, with all that writes it.",
			on: ops(ir.Alloca, ir.Call), apply: (*combiner).removeUnreadObject},
		{name: "allocation-alignment", sentence: "The result is aligned as was asked for.",
			on: ops(ir.Call, ir.Invoke), apply: (*combiner).allocationAlignment},
	}
}

func (c *combiner) allocaOfArray(alloca *ir.Instr) ir.Value {
	count, cx := alloca.Operand(0), alloca.Type().Context()
	n, isConstant := ir.AsInt(count)
	switch {
	case isConstant && n.IsOne():
		if n.Width() == 32 {
			return nil
		}
		return c.setOperand(alloca, 0, ir.ConstInt(cx.Int(32), 1))
	case isConstant && n.IsUint64() && !alloca.ElemType().IsScalable():
		alloca.SetElemType(ir.ArrayOf(n.Uint64(), alloca.ElemType()))
		return c.setOperand(alloca, 0, ir.ConstInt(cx.Int(32), 1))
	case count.Type() != alloca.Type().IndexType():
		return c.setOperand(alloca, 0, c.b.Resize(ir.ZExt, count, alloca.Type().IndexType(), ""))
	}
	return nil
}

func isEmptyAlloca(in *ir.Instr) bool {
	return in.Op() == ir.Alloca && in.ElemType().AllocSize() == 0 && ir.IsOne(in.Operand(0)) && in.Flags() == 0
}

func (c *combiner) emptyAlloca(alloca *ir.Instr) ir.Value {
	switch first := c.f.Entry().First(); {
	case first == alloca || !isEmptyAlloca(alloca):
		return nil
	case !isEmptyAlloca(first):
		alloca.MoveBefore(first)
		return alloca
	case first.Type() != alloca.Type():
		return nil
	default:
		// The markers of one object would end the life of the other.
		for _, user := range slices.Concat(slices.Collect(alloca.Users()), slices.Collect(first.Users())) {
			if user.IsLifetimeMarker() {
				c.erase(user)
			}
		}
		first.SetAlign(max(first.Align(), alloca.Align()))
		return first
	}
}

// maxObjectUses bounds the walks over all that uses an object.
const maxObjectUses = 1024

// walkAddresses shows accept each use of an object, and of the addresses computed from it, until it refuses one.
func walkAddresses(object *ir.Instr, accept func(*ir.Use) bool) bool {
	seen := 0
	for work := []*ir.Instr{object}; len(work) > 0; {
		address := work[len(work)-1]
		work = work[:len(work)-1]
		for u := address.FirstUse(); u != nil; u = u.Next() {
			if seen++; seen > maxObjectUses || !accept(u) {
				return false
			}
			if u.Instr().Op() == ir.GetElementPtr {
				work = append(work, u.Instr())
			}
		}
	}
	return true
}

func isMemTransfer(in *ir.Instr) bool { return in.IsMemIntrinsic() && in.Operand(1).Type().IsPointer() }

// onlyReads reports whether a use of an address neither writes there nor lets anything else do so.
func onlyReads(u *ir.Use) bool {
	switch user, i := u.Instr(), u.Index(); {
	case user.Op() == ir.Load:
		return user.IsSimple()
	case !user.IsCall() || i >= user.NumArgs() || user.HasArgAttr(i, ir.AttrInAlloca) || user.IsVolatile():
		return false
	default:
		captures := user.ArgCaptures(i)
		return user.HasArgAttr(i, ir.AttrByVal) ||
			captures == ir.CaptureInfo{} && (!user.MayWriteMemory() || !user.ArgModRef(i).MayWrite())
	}
}

func (c *combiner) copyOfConstant(alloca *ir.Instr) ir.Value {
	var copying *ir.Instr
	var markers []*ir.Instr
	isConstant := walkAddresses(alloca, func(u *ir.Use) bool {
		switch user := u.Instr(); {
		case user.IsLifetimeMarker():
			markers = append(markers, user)
		case isMemTransfer(user) && u.Index() == 0 && copying == nil:
			copying = user
			return user.Operand(0) == ir.Value(alloca) && !user.IsVolatile() && alias.IsConstant(alias.Around(user.Operand(1)))
		default:
			return user.Op() == ir.GetElementPtr || onlyReads(u)
		}
		return true
	})
	size, isSized := alloca.AllocatedSize()
	if !isConstant || copying == nil || !isSized {
		return nil
	}
	source := copying.Operand(1)
	if ir.AsInstr(source) != nil || source.Type() != alloca.Type() || !c.q.IsDereferenceable(source, size, 1) ||
		c.raiseAlignment(source, alloca.Align()) < alloca.Align() {
		return nil
	}
	for _, in := range append(markers, copying) {
		c.erase(in)
	}
	return source
}

// raiseAlignment aligns a global variable as wanted, where this module decides that, and returns the alignment of p.
func (c *combiner) raiseAlignment(p ir.Value, wanted uint64) uint64 {
	if g, ok := p.(*ir.GlobalVar); ok && c.q.Alignment(p) < wanted && g.Linkage().IsLocal() && g.Props().Section == "" {
		props := g.Props()
		props.Align = wanted
		g.SetProps(props)
	}
	return c.q.Alignment(p)
}

// objectUses sorts what uses an object that may be removed.
type objectUses struct {
	object        *ir.Instr
	initial       ir.Constant // each byte of the fresh object, or nil if that is not known
	users         []*ir.Instr
	read, written bool
}

func (o *objectUses) accept(u *ir.Use) bool {
	user := u.Instr()
	o.users = append(o.users, user)
	switch {
	case user.Op() == ir.GetElementPtr, user.IsLifetimeMarker():
		return true
	case user.IsVolatile():
		return false
	case user.Op() == ir.ICmp:
		return user.Predicate().IsEquality() && u.Value() == ir.Value(o.object) && ir.IsZero(user.Operand(1-u.Index())) &&
			!user.Function().NullIsValid(o.object.Type().AddrSpace()) && (!o.object.IsCall() || libcall.Name(o.object) != "aligned_alloc")
	case user.Op() == ir.Store:
		o.written = true
		return u.Index() == 1 && !o.read
	case user.IsMemIntrinsic() && u.Index() == 0:
		o.written = true
		return !o.read
	case user.Op() == ir.Load && user.IsUnordered(), user.IsMemIntrinsic() && ir.IsUndefOrPoison(o.initial):
		o.read = true
		return !o.written && o.initial != nil
	}
	family := libcall.Family(o.object)
	return user.Op() == ir.Call && libcall.Freed(user) == u.Value() && family != "" && libcall.Family(user) == family
}

func (c *combiner) removeUnreadObject(object *ir.Instr) ir.Value {
	if !object.Type().IsPointer() || object.Op() == ir.Call && !libcall.IsRemovableAllocation(object) {
		return nil
	}
	byteType := object.Type().Context().Int(8)
	uses := objectUses{object: object, initial: ir.Undef(byteType)}
	if object.Op() == ir.Call {
		uses.initial = libcall.InitialValue(object, byteType)
	}
	if !walkAddresses(object, uses.accept) {
		return nil
	}
	for _, user := range uses.users {
		switch {
		case user.IsErased():
			continue
		case user.Op() == ir.ICmp:
			c.replaceUses(user, ir.ConstBool(user.Type(), user.Predicate() == ir.NE))
		case user.Op() == ir.Load && ir.IsZero(uses.initial):
			c.replaceUses(user, ir.Zero(user.Type()))
		case user.Op() == ir.Load:
			c.replaceUses(user, ir.Undef(user.Type()))
		}
		c.erase(user)
	}
	return c.drop()
}

func (c *combiner) allocationAlignment(call *ir.Instr) ir.Value {
	const maxAlignmentBits = 32
	if !call.Type().IsPointer() {
		return nil
	}
	for i := range call.NumArgs() {
		asked, ok := ir.AsInt(call.Operand(i))
		if !ok || !call.HasArgAttr(i, ir.AttrAllocAlign) || !asked.IsPowerOf2() || asked.ActiveBits() > maxAlignmentBits {
			continue
		}
		if known, _ := call.RetAttr(ir.AttrAlign); asked.Uint64() <= max(known.Int, 1) {
			return nil
		}
		attrs := call.Attrs()
		attrs.Ret = attrs.Ret.With(ir.Attr{Kind: ir.AttrAlign, Int: asked.Uint64()})
		call.SetAttrs(attrs)
		return call
	}
	return nil
}
