// Package memcpyopt removes and simplifies copies of memory. It asks MemorySSA what last wrote the
// source of a copy, and then copies from further back, fills instead of copying, or has the writer
// put its bytes in the right place to begin with. It also joins runs of stores into a memset.
package memcpyopt

import (
	"iter"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// maxRounds bounds the passes over a function, each of which may open the way for another.
const maxRounds = 16

// Run optimizes a function.
func Run(f *ir.Function, cx *passes.Context) {
	tree := cx.DomTree(f)
	o := &optimizer{f: f, cx: cx, tree: tree, aa: alias.For(f, tree, &cx.Cache).WithEscapeOrder(nil), facts: facts.For(f, &cx.Cache)}
	o.memory = memssa.Later(tree, o.aa)
	for range maxRounds {
		before := f.Epoch()
		o.weighed = ir.InstrSet{}
		for b := range f.Blocks() {
			for o.next = b.First(); o.next != nil && tree.Reachable(b); {
				in := o.next
				o.next = in.Next()
				o.visit(in)
			}
		}
		if f.Epoch() == before {
			break
		}
	}
}

type optimizer struct {
	f       *ir.Function
	cx      *passes.Context
	tree    *dom.Tree
	aa      *alias.Analysis
	facts   facts.Query
	memory  *memssa.Lazy
	next    *ir.Instr   // what to visit next
	weighed ir.InstrSet // the fills that this round has already tried to join with their neighbours
}

func (o *optimizer) visit(in *ir.Instr) {
	if (in.Op() != ir.Store && !in.IsCall()) || !memssa.HasAccess(in) || in.IsVolatile() {
		return
	}
	switch {
	case in.Op() == ir.Store:
		o.visitStore(in)
	case in.Op() == ir.Call && isFill(in):
		o.joinFills(in)
	case in.Op() == ir.Call && isCopy(in):
		o.visitCopy(transfer{in})
	case in.Op() == ir.Call && in.Intrinsic() == intrinsic.Memmove:
		o.visitMove(transfer{in})
	case in.IsCall():
		for i := range in.NumArgs() {
			o.forwardArgument(in, i)
		}
	}
}

func isFill(in *ir.Instr) bool {
	return in != nil && (in.Intrinsic() == intrinsic.Memset || in.Intrinsic() == intrinsic.MemsetInline) && !in.IsVolatile()
}

func isCopy(in *ir.Instr) bool {
	return in != nil && (in.Intrinsic() == intrinsic.Memcpy || in.Intrinsic() == intrinsic.MemcpyInline) && !in.IsVolatile()
}

// transfer is a memcpy, a memmove or a memset, whose source is the byte.
type transfer struct{ *ir.Instr }

func (t transfer) dest() ir.Value            { return t.Operand(0) }
func (t transfer) source() ir.Value          { return t.Operand(1) }
func (t transfer) length() ir.Value          { return t.Operand(2) }
func (t transfer) destLoc() alias.Location   { return alias.OfArg(t.Instr, 0) }
func (t transfer) sourceLoc() alias.Location { return alias.OfArg(t.Instr, 1) }
func (t transfer) size() (int64, bool)       { return t.destLoc().Size.Exact() }
func (t transfer) to() aligned               { return aligned{t.dest(), t.Attrs().Param(0).Int(ir.AttrAlign)} }
func (t transfer) from() aligned             { return aligned{t.source(), t.Attrs().Param(1).Int(ir.AttrAlign)} }

// aligned is a pointer with its alignment, which is 0 if none is stated.
type aligned struct {
	pointer ir.Value
	align   uint64
}

func (a aligned) attrs() *ir.AttrSet {
	if a.align == 0 {
		return nil
	}
	return ir.NewAttrSet(ir.Attr{Kind: ir.AttrAlign, Int: a.align})
}

func (o *optimizer) bytes(n int64) *ir.Const { return ir.ConstInt(o.f.Type().Context().Int(64), n) }

// fill adds a memset before an instruction.
func (o *optimizer) fill(before *ir.Instr, to aligned, value, length ir.Value) *ir.Instr {
	return o.add(before, intrinsic.Memset, []*ir.Type{to.pointer.Type(), length.Type()}, to, aligned{pointer: value}, length)
}

// copy adds a memcpy or a memmove before an instruction.
func (o *optimizer) copy(before *ir.Instr, id intrinsic.ID, to, from aligned, length ir.Value) *ir.Instr {
	return o.add(before, id, []*ir.Type{to.pointer.Type(), from.pointer.Type(), length.Type()}, to, from, length)
}

func (o *optimizer) add(before *ir.Instr, id intrinsic.ID, overloads []*ir.Type, to, from aligned, length ir.Value) *ir.Instr {
	isVolatile := length.Type().Context().Bool(false)
	call := edit.Before(before).Intrinsic(id, overloads, []ir.Value{to.pointer, from.pointer, length, isVolatile}, "")
	call.SetAttrs(ir.Attrs{Params: []*ir.AttrSet{to.attrs(), from.attrs()}})
	o.memory.Insert(call)
	return call
}

// replace erases an instruction whose work a new one does, and visits that next.
func (o *optimizer) replace(old, fresh *ir.Instr) {
	fresh.CopyMetadata(old, ir.MDAssignID)
	o.erase(old)
	o.next = fresh
}

func (o *optimizer) erase(in *ir.Instr) {
	if o.next == in {
		o.next = in.Next()
	}
	o.memory.Remove(in)
	edit.Salvage(in)
	in.Erase()
}

// lastWrite is the nearest state above an instruction that may have changed a location.
func (o *optimizer) lastWrite(in *ir.Instr, loc alias.Location) *memssa.Access {
	return o.memory.Form().ClobberFrom(o.memory.Form().Of(in).Defining(), loc)
}

// writtenBetween reports whether a location may change between an instruction and one that it dominates.
func (o *optimizer) writtenBetween(first, last *ir.Instr, loc alias.Location) bool {
	return !o.memory.Form().Dominates(o.lastWrite(last, loc), o.memory.Form().Of(first)) ||
		o.isLostOnSuspend(facts.UnderlyingObject(loc.Ptr))
}

// isLostOnSuspend reports whether an object is an alloca that its coroutine will not keep in the frame.
func (o *optimizer) isLostOnSuspend(object ir.Value) bool {
	alloca := ir.AsOp(object, ir.Alloca)
	return alloca != nil && alloca.Metadata(ir.MDCoroOutsideFrame) != nil && o.f.HasAttr(ir.AttrPresplitCoroutine)
}

// accessesBetween yields what may read or write a location between two accesses of one block.
func (o *optimizer) accessesBetween(first, last *ir.Instr, loc alias.Location) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		for a := o.memory.Form().Of(first).Next(); a.Instr() != last; a = a.Next() {
			if o.aa.ModRef(a.Instr(), loc) != ir.NoModRef && !yield(a.Instr()) {
				return
			}
		}
	}
}

// seenOnUnwind reports whether an exception, from first on and before last in one block, could show
// the caller what a pointer leads to.
func (o *optimizer) seenOnUnwind(pointer ir.Value, first, last *ir.Instr) bool {
	hidden, ifUncaptured := alias.HiddenOnUnwind(facts.UnderlyingObject(pointer))
	if hidden && !ifUncaptured || o.f.HasAttr(ir.AttrNoUnwind) {
		return false
	}
	for in := first; in != last; in = in.Next() {
		if in.MayThrow() {
			return true
		}
	}
	return false
}

// isUndefined reports whether a pointer leads into an alloca that nothing has written, given the last write.
func isUndefined(pointer ir.Value, lastWrite *memssa.Access) bool {
	alloca := ir.AsOp(facts.UnderlyingObject(pointer), ir.Alloca)
	if start := lastWrite.Instr(); start != nil {
		return alloca != nil && start.Intrinsic() == intrinsic.LifetimeStart && start.Operand(0) == alloca
	}
	return alloca != nil && lastWrite.Kind() == memssa.LiveOnEntry
}

// weakenTags leaves an instruction with the alias tags that also hold for an access whose work it now does.
func weakenTags(kept, other *ir.Instr) {
	alias.TagsOf(kept).Common(alias.TagsOf(other)).Attach(kept)
	for _, kind := range [...]ir.MDKind{ir.MDInvariantGroup, ir.MDAccessGroup} {
		if kept.Metadata(kind) != other.Metadata(kind) {
			kept.SetMetadata(kind, nil)
		}
	}
}
