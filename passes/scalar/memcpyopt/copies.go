package memcpyopt

import (
	"math"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// This file simplifies a memcpy or a memmove by what wrote its source or its destination.

func (o *optimizer) visitCopy(c transfer) {
	if ir.StripPointerCasts(c.dest()) == ir.StripPointerCasts(c.source()) || o.isNothing(c.length()) {
		o.cx.Did(c.Instr, "removed this copy: it has no bytes to move")
		o.erase(c.Instr)
		return
	}
	if filler := uniformConstant(c.source()); filler != nil && c.Intrinsic() == intrinsic.Memcpy {
		o.cx.Did(c.Instr, "turned this copy into a memset: every byte of %v is %v", c.source(), filler)
		o.replace(c.Instr, o.fill(c.Instr, c.to(), filler, c.length()))
		return
	}
	if earlier := o.lastWrite(c.Instr, c.destLoc()).Instr(); isFill(earlier) && o.shrinkFill(transfer{earlier}, c) {
		o.next = c.Instr
		return
	}
	size, isFixed := c.size()
	whole := copying{
		read: c.Instr, write: c.Instr, source: ir.StripPointerCasts(c.source()), size: size,
		dest: aligned{ir.StripPointerCasts(c.dest()), max(1, c.to().align)},
	}
	last := o.lastWrite(c.Instr, c.sourceLoc())
	switch writer := last.Instr(); {
	case isFixed && o.writeInPlace(whole):
		o.erase(c.Instr)
	case isCopy(writer) && o.copyFromOrigin(transfer{writer}, c):
	case isFill(writer) && o.fillInstead(transfer{writer}, c):
	case isUndefined(c.source(), last):
		o.cx.Did(c.Instr, "removed this copy: nothing has been written to %v", c.source())
		o.erase(c.Instr)
	case isFixed && o.shareSlot(whole):
		o.erase(c.Instr)
	}
}

func (o *optimizer) isNothing(length ir.Value) bool {
	if in := ir.AsInstr(length); in != nil {
		length = simplify.Instr(in, o.facts)
	}
	return ir.IsZero(length) || ir.IsUndefOrPoison(length)
}

// uniformConstant is the one byte that fills the constant that a pointer leads to, or nil.
func uniformConstant(pointer ir.Value) ir.Value {
	if g, ok := facts.UnderlyingObject(pointer).(*ir.GlobalVar); ok && g.VarProps().Constant && g.HasDefinitiveInitializer() {
		return facts.RepeatedByte(g.Initializer())
	}
	return nil
}

// shrinkFill leaves a memset only the bytes that a later copy does not overwrite.
func (o *optimizer) shrinkFill(fill, c transfer) bool {
	if fill.Block() != c.Block() || fill.Intrinsic() != intrinsic.Memset || !o.aa.SameAddress(fill.dest(), c.dest()) ||
		!o.facts.At(c.Instr).IsNonZero(c.length()) || o.aa.MayWrite(c.Instr, c.sourceLoc()) || o.seenOnUnwind(c.dest(), fill.Instr, c.Instr) {
		return false
	}
	for range o.accessesBetween(fill.Instr, c.Instr, fill.destLoc()) {
		return false
	}
	if fill.length() == c.length() {
		o.cx.Did(fill.Instr, "removed this memset: a copy overwrites all of it")
		o.erase(fill.Instr)
		return true
	}
	o.cx.Did(fill.Instr, "this memset now fills only the bytes that the copy after it leaves")
	align := uint64(1)
	if size, ok := c.size(); ok {
		align = ir.AlignAt(max(1, fill.to().align, c.to().align), uint64(size))
	}
	b := edit.Before(c.Instr)
	b.Loc = fill.Loc()
	wider := fill.length().Type()
	if c.length().Type().Bits() > wider.Bits() {
		wider = c.length().Type()
	}
	filled, copied := b.Resize(ir.ZExt, fill.length(), wider, ""), b.Resize(ir.ZExt, c.length(), wider, "")
	rest := b.Select(b.Compare(ir.ULE, filled, copied, ""), ir.Zero(wider), b.Binary(ir.Sub, 0, filled, copied, ""), "")
	o.fill(c.Instr, aligned{b.PtrAdd(c.dest(), copied, 0, ""), align}, fill.source(), rest).SetLoc(fill.Loc())
	o.erase(fill.Instr)
	return true
}

// partRead finds where a copy starts to read within what an earlier transfer wrote, and the length
// that it needs. That is less than its own if the rest of its source is undefined.
func (o *optimizer) partRead(earlier, c transfer) (offset int64, length ir.Value, ok bool) {
	offset, ok = alias.Offset(earlier.dest(), c.source())
	if !ok || offset < 0 {
		return 0, nil, false
	}
	written, isWriteFixed := earlier.size()
	read, isReadFixed := c.size()
	areFixed := isWriteFixed && isReadFixed
	if offset == 0 && earlier.length() == c.length() || areFixed && offset <= written-read {
		return offset, c.length(), true
	}
	if !isUndefined(c.source(), o.lastWrite(earlier.Instr, c.sourceLoc())) {
		return 0, nil, false
	}
	if !areFixed {
		return offset, c.length(), isFill(earlier.Instr) // filling too much is harmless; reading too much is not
	}
	return offset, ir.ConstInt(c.length().Type(), written-offset), written > offset
}

// fillInstead turns a copy of what a memset wrote into a memset.
func (o *optimizer) fillInstead(fill, c transfer) bool {
	_, length, ok := o.partRead(fill, c)
	if !ok || c.Intrinsic() != intrinsic.Memcpy {
		return false
	}
	o.cx.Did(c.Instr, "turned this copy into a memset: its source has just been filled with %v", fill.source())
	o.replace(c.Instr, o.fill(c.Instr, c.to(), fill.source(), length))
	return true
}

// copyFromOrigin makes a copy of a copy read the original, which may leave the one between unused.
func (o *optimizer) copyFromOrigin(first, c transfer) bool {
	offset, length, ok := o.partRead(first, c)
	if !ok || o.aa.SameAddress(first.source(), first.dest()) {
		return false
	}
	id := c.Intrinsic()
	back, isNear := alias.Offset(first.source(), c.dest())
	returns := isNear && back == offset
	if !returns && o.aa.MayWrite(c.Instr, first.sourceLoc()) {
		if id == intrinsic.MemcpyInline {
			return false // memmove has no inline form
		}
		id = intrinsic.Memmove
	}
	from := first.from()
	if returns {
		from.pointer = c.dest()
	} else if offset > 0 {
		from = o.advanced(from, offset)
	}
	origin := alias.Location{Ptr: from.pointer, Size: first.sourceLoc().Size, Tags: alias.TagsOf(first.Instr)}
	if n, isFixed := ir.AsInt(length); isFixed && n.IsUint64() {
		origin.Size = alias.Exactly(n.Uint64())
	}
	gep := ir.AsInstr(from.pointer)
	isNew := gep != nil && gep.Block() == nil
	if o.writtenBetween(first.Instr, c.Instr, origin) {
		o.cx.Missed(c.Instr, "this copy cannot read %v directly: that may have changed since it was copied to %v", first.source(), first.dest())
		if isNew {
			gep.Erase()
		}
		return false
	}
	if returns {
		o.cx.Did(c.Instr, "removed this copy: it puts the bytes back where they came from")
		o.erase(c.Instr)
		return true
	}
	if isNew {
		edit.Before(c.Instr).Add(gep, "")
	}
	o.cx.Did(c.Instr, "this copy now reads %v directly, not its copy in %v", first.source(), first.dest())
	o.replace(c.Instr, o.copy(c.Instr, id, c.to(), from, length))
	return true
}

// advanced moves a pointer within its object. If that takes an instruction, it is in no block yet.
func (o *optimizer) advanced(a aligned, offset int64) aligned {
	if a.align > 0 {
		a.align = ir.AlignAt(a.align, uint64(offset))
	}
	i8 := a.pointer.Type().Context().Int(8)
	if base, ok := a.pointer.(ir.Constant); ok {
		return aligned{fold.GEPExpr(i8, ir.InBounds, nil, base, o.bytes(offset)), a.align}
	}
	return aligned{ir.NewGEP(i8, a.pointer, o.bytes(offset)).AddFlags(ir.InBounds), a.align}
}

func (o *optimizer) visitMove(move transfer) {
	// As in LLVM, an object that escapes anywhere counts as escaped here.
	if !alias.For(o.f, o.tree, &o.cx.Cache).MayWrite(move.Instr, move.sourceLoc()) {
		o.cx.Did(move.Instr, "turned this memmove into a memcpy: %v and %v cannot overlap", move.dest(), move.source())
		move.SetCallee(o.f.Module().Intrinsic(intrinsic.Memcpy, move.dest().Type(), move.source().Type(), move.length().Type()))
		o.next = move.Instr
	} else if o.staysWithinFill(move) {
		o.cx.Did(move.Instr, "removed this memmove: a memset has made all the bytes that it moves and overwrites equal")
		o.erase(move.Instr)
	}
}

func (o *optimizer) staysWithinFill(move transfer) bool {
	size, isFixed := move.size()
	offset, ok := alias.Offset(move.dest(), move.source())
	if !isFixed || !ok || offset < 0 || offset > math.MaxInt32 {
		return false
	}
	fill := transfer{o.lastWrite(move.Instr, alias.Location{Ptr: move.dest(), Size: alias.Exactly(uint64(offset + size))}).Instr()}
	if !isFill(fill.Instr) {
		return false
	}
	filled, isFixed := fill.size()
	return isFixed && filled >= offset+size && o.aa.SameAddress(fill.dest(), move.dest())
}
