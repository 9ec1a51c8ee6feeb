package coro

// coro-elide works on a caller into which a coroutine's ramp has been inlined. There the handle is the result of
// llvm.coro.begin, so it is known which functions resume and destroy it, and often that it dies before the caller does.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

// Elide makes the calls that resume and destroy a known coroutine direct, and puts its frame on the stack if it is
// destroyed on every way out of the function.
func Elide(f *ir.Function, cx *passes.Context) {
	if f.Module().Function("llvm.coro.id") == nil {
		return
	}
	for _, id := range coroabi.Calls(f, intrinsic.CoroID) {
		if c, ok := inlinedCoroutine(id); ok {
			c.elide(cx)
		}
	}
}

// inlined is a coroutine that starts in another function. Equal ids get merged, so one may have several frames.
type inlined struct {
	id     *ir.Instr
	begins []*ir.Instr
	parts  [coroabi.NumParts]*ir.Function
}

func inlinedCoroutine(id *ir.Instr) (c inlined, ok bool) {
	table, isVar := id.Operand(coroabi.IDParts).(*ir.GlobalVar)
	if !isVar || !table.HasDefinitiveInitializer() || id.Operand(coroabi.IDCoroutine) == ir.Value(id.Function()) {
		return c, false
	}
	entries := ir.AsConst(table.Initializer())
	if entries == nil {
		return c, false
	}
	c = inlined{id: id, begins: coroabi.Users(id, intrinsic.CoroBegin)}
	for i := range c.parts {
		if c.parts[i], ok = entries.Element(i).(*ir.Function); !ok || c.parts[i].ValueType() != coroabi.PartType(id.Type().Context()) {
			return c, false
		}
	}
	return c, len(c.begins) > 0
}

func (c inlined) elide(cx *passes.Context) {
	coroutine := c.id.Operand(coroabi.IDCoroutine)
	c.callDirectly(coroabi.Resume, c.parts[coroabi.Resume], cx)
	frame := c.parts[coroabi.Resume].Args()[0].Attrs()
	size, align := frame.Int(ir.AttrDereferenceable), max(frame.Int(ir.AttrAlign), 1)

	obstacle := ""
	switch {
	case len(coroabi.Users(c.id, intrinsic.CoroAlloc)) == 0:
		obstacle = "it allocates without asking llvm.coro.alloc"
	case size == 0:
		obstacle = "its size is not known"
	}
	for _, begin := range c.begins {
		if obstacle == "" {
			obstacle = c.whyOutlives(begin)
		}
	}
	if obstacle == "" {
		cx.Did(c.begins[0], "the frame of %v (%v bytes) moves from the heap to the stack: it is destroyed before %v returns", coroutine, size, c.id.Function())
		c.callDirectly(coroabi.Destroy, c.parts[coroabi.Cleanup], cx)
		coroabi.SettleOnStack(c.id, size, align)
		return
	}
	cx.Missed(c.begins[0], "the frame of %v stays on the heap: %v", coroutine, obstacle)
	// A direct call of the destroy function frees the frame, so after that no later run may move it.
	if c.callDirectly(coroabi.Destroy, c.parts[coroabi.Destroy], cx) {
		coroabi.SettleOnHeap(c.id)
	}
}

// callDirectly answers the questions for one part of the coroutine, and reports whether there were any.
func (c inlined) callDirectly(part coroabi.Part, answer *ir.Function, cx *passes.Context) (found bool) {
	for _, begin := range c.begins {
		for _, question := range coroabi.Users(begin, intrinsic.CoroSubfnAddr) {
			if asksFor(question, begin, part) && question.Type() == answer.Type() {
				cx.Did(question, "%v is %v: the frame was made here", question, answer)
				question.ReplaceWith(answer)
				found = true
			}
		}
	}
	return found
}

func asksFor(v ir.Value, begin *ir.Instr, part coroabi.Part) bool {
	call := ir.AsInstr(v)
	return call != nil && call.Intrinsic() == intrinsic.CoroSubfnAddr && call.Operand(0) == ir.Value(begin) &&
		coroabi.Number(call, 1) == uint64(part)
}

// whyOutlives follows every path from a frame's start until it is destroyed, and says what is wrong with one that ends
// sooner. It returns "" if there is none.
func (c inlined) whyOutlives(begin *ir.Instr) string {
	unwinds := false
	var seen ir.BlockSet
	work := []*ir.Instr{begin.Next()}
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		var next []*ir.Block
		for ; in != nil && !c.releases(in, begin); in = in.Next() {
			switch {
			case in == begin:
				return "a loop may make another while it is alive"
			case in.Op() == ir.Ret, in.Has(ir.MustTail):
				return "on some path to a return, no call is known to destroy it"
			case in.Intrinsic() == intrinsic.CoroSuspend && coroabi.Target(in, coroabi.Suspended) != nil:
				// A caller that only suspends keeps its allocas, in its own frame.
				next = []*ir.Block{coroabi.Target(in, coroabi.Resumed), coroabi.Target(in, coroabi.Destroyed)}
			case in.IsTerminator() && next == nil:
				next = slices.Collect(in.Succs())
			}
			unwinds = unwinds || in.Op() != ir.Invoke && in.MayThrow()
		}
		for _, b := range next {
			if seen.Add(b) {
				work = append(work, b.First())
			}
		}
	}
	if unwinds && c.escapes(begin) {
		return "an exception may leave the function before it is destroyed, and others may hold its handle"
	}
	return ""
}

// releases reports whether an instruction ends the life of a frame: it destroys it, or is where a ramp that fails frees it.
func (c inlined) releases(in, begin *ir.Instr) bool {
	if in.Intrinsic() == intrinsic.CoroFree {
		return in.Operand(0) == ir.Value(c.id) && in.Operand(1) == ir.Value(begin)
	}
	return in.IsCall() && !in.Has(ir.MustTail) && asksFor(in.Callee(), begin, coroabi.Destroy)
}

// escapes reports whether the caller, or the coroutine itself, may let the handle out.
func (c inlined) escapes(begin *ir.Instr) bool {
	resume := c.parts[coroabi.Resume]
	return resume.IsDeclaration() || alias.Captured(resume.Args()[0]) != ir.CapturesNothing ||
		!alias.WalkUses(begin, func(u *ir.Use, captured ir.Capture) bool {
			return captured == ir.CapturesNothing || u.Instr().CalledFunction() == resume || c.releases(u.Instr(), begin)
		})
}
