package split

// An alloca, or a byval argument, moves to the frame if its content or its address has to outlast a suspend point.
// The others stay on the stack, and each part gets its own.

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

type object struct {
	value ir.Value
	typ   *ir.Type // nil if the size is not a constant
	align uint64

	pointers []ir.Value  // the object, and all that is computed from it
	accesses []*ir.Instr // lifetime markers included
	markers  []*ir.Instr
	escapes  bool

	why   string
	field *field
}

// promoteExposed turns into values the variables that are accessed where the frame may be gone. A value can be loaded
// from the frame in good time, but a variable that lived there could not. The same goes for one that is given the
// address of an alloca before that moves to the frame.
func (c *coroutine) promoteExposed() {
	exposed, tooLate := c.waysOut(), c.afterSaves()
	var late ir.BlockSet
	for _, call := range append(coroabi.Calls(c.f, intrinsic.CoroEnd), coroabi.Users(c.id, intrinsic.CoroFree)...) {
		ir.DepthFirst(call.Block(), late.Add, func(b *ir.Block) { exposed.Add(b) })
	}
	isExposed := func(in *ir.Instr) bool {
		return exposed.Has(in.Block()) || tooLate.Has(in) ||
			in.Op() == ir.Store && !c.tree.AvailableAt(c.begin, in) && ir.AsOp(facts.UnderlyingObject(in.Operand(0)), ir.Alloca) != nil
	}
	var variables []edit.AllocaUses
	for in := range c.f.Entry().Instrs() {
		if !in.IsStaticAlloca() || in == c.promise {
			continue
		}
		if uses, blocker := edit.ClassifyUses(in); blocker == nil && slices.ContainsFunc(slices.Concat(uses.Loads, uses.Stores), isExposed) {
			variables = append(variables, uses)
		}
	}
	edit.Promote(variables, c.tree, nil)
}

func (c *coroutine) findObjects() {
	spilled := map[ir.Value]*spill{}
	for _, s := range c.spills {
		spilled[s.value] = s
	}
	for _, o := range c.candidates() {
		o.followUses()
		if o.why = c.whyInFrame(o, spilled); o.why == "" {
			if c.pointInLifetime(o) != nil {
				o.dropMarkers() // a part would see only some of them
			}
			continue
		}
		if o.typ == nil {
			c.fail("an alloca whose size is not a constant is used across a suspend point")
		}
		c.objects = append(c.objects, o)
	}
}

func (c *coroutine) candidates() (objects []*object) {
	for _, arg := range c.f.Args() {
		if byVal, ok := arg.Attrs().Get(ir.AttrByVal); ok {
			align := arg.Attrs().Int(ir.AttrAlign)
			if align == 0 {
				align = byVal.Type.Align()
			}
			objects = append(objects, &object{value: arg, typ: byVal.Type, align: align})
		}
	}
	for in := range c.f.Instrs() {
		if in.Op() != ir.Alloca {
			continue
		}
		o := &object{value: in, align: in.Align()}
		if _, known := in.AllocatedSize(); known {
			if o.typ = in.ElemType(); !ir.IsOne(in.Operand(0)) {
				o.typ = ir.ArrayOf(coroabi.Number(in, 0), o.typ)
			}
		}
		objects = append(objects, o)
	}
	return objects
}

func (o *object) followUses() {
	o.pointers = []ir.Value{o.value}
	var seen ir.InstrSet
	for i := 0; i < len(o.pointers); i++ {
		for u := range o.pointers[i].Uses() {
			user := u.Instr()
			if user.IsLifetimeMarker() {
				o.markers, o.accesses = append(o.markers, user), append(o.accesses, user)
				continue
			}
			captures := alias.UseCaptures(u)
			o.escapes = o.escapes || captures.Other != ir.CapturesNothing
			if captures.Result != ir.CapturesNothing && seen.Add(user) {
				o.pointers = append(o.pointers, user)
			}
			if user.MayAccessMemory() || captures.Other != ir.CapturesNothing {
				o.accesses = append(o.accesses, user)
			}
		}
	}
}

func (o *object) dropMarkers() {
	for _, marker := range o.markers {
		marker.Erase()
	}
}

// whyInFrame returns "" for an object that can stay on the stack.
func (c *coroutine) whyInFrame(o *object, spilled map[ir.Value]*spill) string {
	alloca := ir.AsInstr(o.value)
	if alloca != nil && alloca == c.promise {
		return "it is the promise, which others reach through the handle"
	}
	if alloca != nil && alloca.IsStaticAlloca() && alloca.Metadata(ir.MDCoroOutsideFrame) != nil {
		return ""
	}
	for _, pointer := range o.pointers {
		if s := spilled[pointer]; s != nil {
			return "a pointer into it is used after " + s.needed[0].String()
		}
	}
	if p := c.pointBeforeRead(o); p != nil {
		return "what it holds is used after " + p.String()
	}
	if !o.escapes || o.typ == nil {
		return ""
	}
	if p := c.pointInLifetime(o); p != nil {
		return "its address escapes, and it is alive at " + p.String()
	}
	if p := c.pointBetweenLifetimes(o); p != nil {
		return "its address escapes, and must be the same before and after " + p.String()
	}
	return ""
}

func (p *point) String() string { return "suspend point " + strconv.Itoa(p.number) }

// pointBeforeRead finds a point after which the object may be read before it is overwritten.
func (c *coroutine) pointBeforeRead(o *object) *point {
	overwrites := func(in *ir.Instr) bool {
		return in.IsLifetimeMarker() || in.Op() == ir.Store && in.Address() == o.value && ir.AsInstr(o.value) != nil &&
			o.typ != nil && in.AccessType().StoreSize() >= o.typ.StoreSize()
	}
	first := map[*ir.Block]*ir.Instr{}
	var blocks []*ir.Block
	for _, in := range o.accesses {
		if in.Op() == ir.Store && !overwrites(in) && ir.AsInstr(o.value) != nil {
			continue // the rest of the content is as live as it was
		}
		b := in.Block()
		if first[b] == nil {
			blocks = append(blocks, b)
		}
		if first[b] == nil || in.ComesBefore(first[b]) {
			first[b] = in
		}
	}
	blocks = slices.DeleteFunc(blocks, func(b *ir.Block) bool { return overwrites(first[b]) || b == c.home(o.value) })
	if points := c.resumesBefore(blocks, func(b *ir.Block) bool { return first[b] != nil || b == c.home(o.value) }); len(points) > 0 {
		return points[0]
	}
	return nil
}

func startsLifetime(in *ir.Instr) bool { return in.Intrinsic() == intrinsic.LifetimeStart }

// pointInLifetime finds a point at which the object is alive: after a start and before an end or, if nothing marks its
// start, at any time after an access.
func (c *coroutine) pointInLifetime(o *object) *point {
	if !slices.ContainsFunc(o.markers, startsLifetime) {
		if !o.escapes && len(o.markers) == 0 {
			return nil
		}
		return c.firstPointIn(c.reachedFrom(blocksOf(o.accesses), c.isResume))
	}
	last := map[*ir.Block]*ir.Instr{}
	for _, marker := range o.markers {
		if b := marker.Block(); last[b] == nil || last[b].ComesBefore(marker) {
			last[b] = marker
		}
	}
	alive := slices.DeleteFunc(blocksOf(o.markers), func(b *ir.Block) bool { return !startsLifetime(last[b]) })
	return c.firstPointIn(c.reachedFrom(alive, func(b *ir.Block) bool { return last[b] != nil || c.isResume(b) }))
}

// pointBetweenLifetimes finds a point that lies on a path from one start of the object's life to another.
func (c *coroutine) pointBetweenLifetimes(o *object) *point {
	starts := blocksOf(slices.DeleteFunc(slices.Clone(o.markers), func(in *ir.Instr) bool { return !startsLifetime(in) }))
	before := c.resumesBefore(slices.Clone(starts), func(*ir.Block) bool { return false })
	if len(before) == 0 {
		return nil
	}
	reached := c.reachedFrom(starts, func(*ir.Block) bool { return false })
	return c.firstPointIn(slices.DeleteFunc(reached, func(b *ir.Block) bool { return !c.isResume(b) || !slices.Contains(before, c.pointAt.Get(b)) }))
}

func (c *coroutine) firstPointIn(blocks []*ir.Block) (first *point) {
	for _, b := range blocks {
		if p := c.pointAt.Get(b); p != nil && (first == nil || p.number < first.number) {
			first = p
		}
	}
	return first
}

func blocksOf(instrs []*ir.Instr) (blocks []*ir.Block) {
	for _, in := range instrs {
		blocks = append(blocks, in.Block())
	}
	return blocks
}

func (c *coroutine) moveObjects() {
	for _, o := range c.objects {
		o.dropMarkers()
	}
	b := edit.Before(c.begin.Next())
	for _, o := range c.objects {
		c.move(o, b)
	}
}

// move gives an object's uses to its field. Code that runs before there is a frame keeps the old object, which is then copied.
func (c *coroutine) move(o *object, b edit.Builder) {
	hasFrame := func(u *ir.Use) bool { return c.tree.DominatesUse(c.begin, u) }
	address := c.objectAddress(o, b)
	ir.ReplaceUsesIf(o.value, address, hasFrame)
	for _, record := range ir.RecordsOf(o.value) {
		record.Replace(o.value, address)
	}
	alloca := ir.AsInstr(o.value)
	if alloca != nil && !alloca.HasUses() {
		alloca.Erase()
		return
	}
	if alloca != nil && !c.tree.AvailableAt(alloca, c.begin) {
		c.fail("an alloca is used both with and without a frame")
	}
	size := ir.ConstInt(address.Type().IndexType(), int64(o.typ.AllocSize()))
	b.Intrinsic(intrinsic.Memcpy, []*ir.Type{address.Type(), address.Type(), size.Type()}, []ir.Value{address, o.value, size, c.m.Bool(false)}, "")
	for _, pointer := range o.pointers[1:] {
		uses := slices.DeleteFunc(slices.Collect(pointer.Uses()), func(u *ir.Use) bool { return !hasFrame(u) })
		if len(uses) == 0 || !c.tree.AvailableAt(pointer, c.begin) {
			continue
		}
		moved := c.rebase(b, pointer, o.value, address, size)
		for _, u := range uses {
			u.Set(moved)
		}
	}
}

// rebase moves a pointer along with the object that it may point into.
func (c *coroutine) rebase(b edit.Builder, pointer, from, to ir.Value, size *ir.Const) ir.Value {
	if pointer.Type() != from.Type() {
		c.fail("an alloca that must be in the frame is cast to another type before llvm.coro.begin")
	}
	name := edit.Suffixed(pointer, ".moved")
	if offset, known := alias.Offset(from, pointer); known {
		return b.PtrAdd(to, ir.ConstInt(size.Type(), offset), 0, name)
	}
	offset := b.Binary(ir.Sub, 0, b.Cast(ir.PtrToInt, pointer, size.Type(), ""), b.Cast(ir.PtrToInt, from, size.Type(), ""), "")
	return b.Select(b.Compare(ir.ULE, offset, size, ""), b.PtrAdd(to, offset, 0, ""), pointer, name)
}

func (c *coroutine) objectAddress(o *object, b edit.Builder) ir.Value {
	b.Added = func(in *ir.Instr) { c.prologue, c.optional = append(c.prologue, in), append(c.optional, in) }
	name := edit.Suffixed(o.value, ".addr")
	var address ir.Value = c.address(b, o.field, name)
	if o.field.align < o.align { // the field has room to round up
		index := address.Type().IndexType()
		negated := b.Binary(ir.Sub, 0, ir.Zero(index), b.Cast(ir.PtrToInt, address, index, ""), "")
		padding := b.Binary(ir.And, 0, negated, ir.ConstInt(index, int64(o.align-1)), "")
		address = b.PtrAdd(address, padding, ir.InBounds|ir.NUSW, edit.Suffixed(o.value, ".aligned"))
	}
	return b.Cast(ir.AddrSpaceCast, address, o.value.Type(), "")
}
