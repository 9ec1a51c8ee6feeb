package split

// The resume, destroy and cleanup functions are copies of the whole coroutine, entered at its resume blocks. They
// differ in what llvm.coro.suspend and llvm.coro.free return.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

type parts [coroabi.NumParts]*ir.Function

func (c *coroutine) makeParts() {
	var all parts
	entries := make([]ir.Constant, len(all))
	for i, suffix := range [...]string{".resume", ".destroy", ".cleanup"} {
		all[i] = c.declarePart(suffix)
		entries[i] = all[i]
	}
	c.cx.Did(c.f, "split %v: it now runs to its first suspend point, %v goes on from there, %v ends it, and %v does that without freeing the frame",
		c.f, all[coroabi.Resume], all[coroabi.Destroy], all[coroabi.Cleanup])
	c.fillHeader(all)
	c.recordProgress()
	for _, p := range c.points {
		edit.BranchTo(p.fork, p.out, true)
	}
	for i := range all {
		c.definePart(coroabi.Part(i), all)
	}

	table := c.m.NewGlobalVar(c.f.Name()+".resumers", ir.ArrayOf(uint64(len(all)), all[0].Type()), 0)
	c.m.Add(table)
	table.SetLinkage(ir.PrivateLinkage)
	table.SetVarProps(ir.VarProps{Constant: true})
	table.SetInitializer(ir.Aggregate(table.ValueType(), entries))
	c.id.SetOperand(coroabi.IDCoroutine, c.f)
	c.id.SetOperand(coroabi.IDParts, table)
}

func (c *coroutine) declarePart(suffix string) *ir.Function {
	part := c.m.NewFunction(c.f.Name()+suffix, coroabi.PartType(c.m.Context), 0)
	c.m.Add(part)
	part.SetProps(ir.Props{Linkage: ir.InternalLinkage, DSOLocal: true, Align: c.f.Props().Align, Section: c.f.Props().Section})
	part.SetCallConv(ir.FastCallConv)
	part.SetGC(c.f.GC())
	part.SetExtra(ir.Personality, c.f.Extra(ir.Personality))
	part.Args()[0].SetName(c.begin.Name())

	// How to compile the ramp holds for its parts too, but not what was promised about calling it.
	kept := c.f.Attrs().Fn.Without(ir.AttrPresplitCoroutine, ir.AttrMemory, ir.AttrNoReturn, ir.AttrWillReturn, ir.AttrNoRecurse,
		ir.AttrNoFree, ir.AttrNoSync, ir.AttrSpeculatable, ir.AttrAllocSize, ir.AttrAllocKind)
	if slices.ContainsFunc(c.points, func(p *point) bool { return p.transfer != nil }) {
		kept = kept.Without(ir.AttrNoUnwind)
	}
	frame := ir.NewAttrSet(ir.Attr{Kind: ir.AttrNoUndef}, ir.Attr{Kind: ir.AttrNonNull},
		ir.Attr{Kind: ir.AttrAlign, Int: c.frame.align}, ir.Attr{Kind: ir.AttrDereferenceable, Int: c.frame.size})
	part.SetAttrs(ir.Attrs{Fn: kept, Params: []*ir.AttrSet{frame}})
	return part
}

func (c *coroutine) store(b edit.Builder, v ir.Value, f *field, name string) {
	b.Add(ir.NewStore(v, c.address(b, f, name), f.align), "")
}

func (c *coroutine) fillHeader(all parts) {
	b := edit.Before(c.begin.Next())
	var destroy ir.Value = all[coroabi.Destroy]
	if allocs := coroabi.Users(c.id, intrinsic.CoroAlloc); len(allocs) > 0 {
		allocated := allocs[0]
		if !c.tree.AvailableAt(allocated, c.begin) {
			allocated = b.Intrinsic(intrinsic.CoroAlloc, nil, []ir.Value{c.id}, "")
		}
		destroy = b.Select(allocated, destroy, all[coroabi.Cleanup], "")
	}
	c.store(b, all[coroabi.Resume], c.frame.resume, "resume.addr")
	c.store(b, destroy, c.frame.destroy, "destroy.addr")
}

// recordProgress makes each save note its point in the frame. An exception that leaves the coroutine makes it done, as
// if it were suspended at its final point.
func (c *coroutine) recordProgress() {
	var final *point
	for _, p := range c.points {
		if c.record(p.save, p, p.final); p.final {
			final = p
		}
	}
	for _, end := range coroabi.Calls(c.f, intrinsic.CoroEnd) {
		if unwinds(end) && c.tree.AvailableAt(c.begin, end) {
			c.record(end, final, true)
		}
	}
}

func (c *coroutine) record(at *ir.Instr, p *point, done bool) {
	b := edit.Before(at)
	if done {
		c.store(b, ir.Zero(c.frame.resume.typ), c.frame.resume, "resume.addr")
	}
	if p != nil && c.frame.index != nil {
		c.store(b, ir.ConstInt(c.frame.index.typ, int64(p.number)), c.frame.index, "index.addr")
	}
}

func (c *coroutine) definePart(which coroabi.Part, all parts) {
	part := all[which]
	clones := edit.Clones{}
	for _, arg := range c.f.Args() {
		clones[arg] = ir.Poison(arg.Type())
	}
	entry := part.NewBlock("entry", nil)
	clones.Blocks(slices.Collect(c.f.Blocks()), "", part, nil)
	cloneOf := func(in *ir.Instr) *ir.Instr { return ir.AsInstr(clones[in]) }
	c.dispatch(which, entry, clones)
	c.movePrologue(entry, clones)

	result := int64(coroabi.Destroyed)
	if which == coroabi.Resume {
		result = coroabi.Resumed
	}
	for _, p := range c.points {
		cloneOf(p.suspend).ReplaceWith(ir.ConstInt(p.suspend.Type(), result))
		if p.transfer != nil {
			c.makeTailCall(cloneOf(p.transfer))
		}
	}
	for _, free := range coroabi.Users(c.id, intrinsic.CoroFree) {
		if !cloneOf(free).IsErased() {
			c.lowerFree(cloneOf(free), which, all)
		}
	}
	for _, alloc := range coroabi.Users(c.id, intrinsic.CoroAlloc) {
		cloneOf(alloc).ReplaceWith(c.m.Bool(which != coroabi.Cleanup))
	}
	cloneOf(c.begin).ReplaceWith(part.Args()[0])
	c.finishPart(part)
	coroabi.Tidy(part)
	optional := make([]*ir.Instr, len(c.optional))
	for i, in := range c.optional {
		optional[i] = cloneOf(in)
	}
	eraseUnused(optional)
	for in := range entry.Instrs() {
		if in.Op() == ir.Alloca && !in.HasUses() {
			in.Erase()
		}
	}
	edit.CopySubprogram(c.f, part)
}

// dispatch ends a part's entry with the jump to where the coroutine is suspended.
func (c *coroutine) dispatch(which coroabi.Part, entry *ir.Block, clones edit.Clones) {
	points := slices.DeleteFunc(slices.Clone(c.points), func(p *point) bool { return p.final && which == coroabi.Resume })
	b := edit.AtEnd(entry)
	switch len(points) {
	case 0: // not unreachable: a function with no code shares its address with the next, which can mislead an unwinder
		b.Add(ir.NewRet(c.m.Context, nil), "")
	case 1:
		b.Add(ir.NewBr(clones.Block(points[0].resume)), "")
	default:
		address := c.address(b, c.frame.index, "index.addr")
		clones.Remap(address)
		index := b.Add(ir.NewLoad(c.frame.index.typ, address, c.frame.index.align), "index")
		jump := b.Add(ir.NewSwitch(index, clones.Block(points[0].resume)), "")
		for _, p := range points[1:] {
			jump.AddCase(ir.ConstInt(index.Type(), int64(p.number)), clones.Block(p.resume))
		}
	}
}

// movePrologue brings to a part's entry what it needs from the blocks that only the ramp runs: the allocas, the
// addresses of the objects in the frame, and the debug records that say which variables those are.
func (c *coroutine) movePrologue(entry *ir.Block, clones edit.Clones) {
	top := entry.First()
	for in := range c.f.Entry().Instrs() {
		if in.IsStaticAlloca() {
			ir.AsInstr(clones[in]).MoveBefore(top)
		}
	}
	for _, original := range c.prologue {
		in := ir.AsInstr(clones[original])
		in.MoveBefore(top)
		for _, record := range ir.RecordsOf(in) {
			if record.Kind() == ir.DeclareRecord {
				top.AppendRecord(record.Spec().New())
				record.Erase()
			}
		}
	}
}

// makeTailCall lets coroutines hand control to each other for ever, without the stack growing.
func (c *coroutine) makeTailCall(transfer *ir.Instr) {
	features, _ := c.f.Attrs().Fn.Lookup("target-features")
	if c.m.Target().IsWasm() && !strings.Contains(features, "+tail-call") {
		return
	}
	transfer.AddFlags(ir.MustTail)
	endBlock(transfer.Next(), ir.NewRet(c.m.Context, nil))
}

// lowerFree gives the memory to free, or null if the frame is on its caller's stack.
func (c *coroutine) lowerFree(free *ir.Instr, which coroabi.Part, all parts) {
	memory, null := free.Operand(1), ir.Zero(free.Type())
	switch {
	case which == coroabi.Cleanup:
		memory = null
	case which == coroabi.Resume && c.mayBeElided(): // one resume function serves both kinds of frame
		b := edit.Before(free)
		isElided := b.Compare(ir.EQ, coroabi.LoadPart(b, memory, coroabi.Destroy), all[coroabi.Cleanup], "elided")
		memory = b.Select(isElided, null, memory, "")
	}
	free.ReplaceWith(memory)
}

// finishPart makes a part return where the ramp would go on to its caller's code.
func (c *coroutine) finishPart(part *ir.Function) {
	for _, call := range coroabi.Calls(part, intrinsic.CoroEnd, intrinsic.CoroSave, intrinsic.CoroIsInRamp) {
		switch {
		case call.IsErased():
		case call.Intrinsic() == intrinsic.CoroIsInRamp:
			call.ReplaceWith(c.m.Bool(false))
		case call.Intrinsic() == intrinsic.CoroSave:
			call.Erase()
		case !unwinds(call):
			endBlock(call, ir.NewRet(c.m.Context, nil))
		case call.HasBundles() && call.Bundles()[0].Tag == "funclet":
			endBlock(call, ir.NewInstr(ir.CleanupRet, c.m.Void(), call.Bundles()[0].Operands[0]))
		default:
			call.Erase()
		}
	}
	for b := range part.Blocks() {
		if ret := b.Terminator(); ret.Op() == ir.Ret && ret.NumOperands() > 0 {
			ret.ReplaceWithNew(ir.NewRet(c.m.Context, nil))
		}
	}
}

// endBlock replaces an instruction, and all after it, by a terminator.
func endBlock(from, terminator *ir.Instr) {
	b := from.Block()
	terminator.SetLoc(from.Loc())
	edit.MakeUnreachable(from, true)
	b.Terminator().ReplaceWithNew(terminator)
}
