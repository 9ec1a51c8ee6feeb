package memcpyopt

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file is the stack move optimization: where one alloca is copied whole to another, and the two
// are never needed with different contents, they become one. Rust's moves leave many such copies.

// shareSlot merges the two allocas of a copy. If it reports true, the copy must go.
func (o *optimizer) shareSlot(c copying) bool {
	source, dest := ir.AsOp(c.source, ir.Alloca), ir.AsOp(c.dest.pointer, ir.Alloca)
	if !isWholeSlot(source, c.size) || !isWholeSlot(dest, c.size) || source == dest || source.Type() != dest.Type() ||
		o.isLostOnSuspend(dest) {
		return false
	}
	destUsers, destIsPrivate := usersOfSlot(dest)
	sourceUsers, sourceIsPrivate := usersOfSlot(source)
	if !destIsPrivate || !sourceIsPrivate {
		o.cx.Missed(c.write, "%v and %v cannot share their memory: the address of one may escape", source, dest)
		return false
	}
	if user := o.needsBoth(c, sourceUsers, destUsers); user != nil {
		o.cx.Missed(c.write, "%v and %v cannot share their memory: they may have to differ at %v", source, dest, user)
		return false
	}
	o.cx.Did(c.write, "removed this copy: %v and %v never need to differ, so they now share their memory", source, dest)
	for u := range dest.Uses() {
		if !o.tree.DominatesUse(source, u) {
			source.MoveBefore(o.f.Entry().First())
		}
	}
	source.SetAlign(max(source.Align(), dest.Align()))
	source.KeepMetadata()
	for _, user := range slices.Concat(sourceUsers, destUsers) {
		if user.IsLifetimeMarker() {
			o.erase(user)
		} else {
			alias.Tags{}.Attach(user) // they may have said that the two slots do not overlap
			user.SetMetadata(ir.MDTBAAStruct, nil)
		}
	}
	ir.ReplaceAllUses(dest, source)
	o.erase(dest)
	return true
}

func isWholeSlot(alloca *ir.Instr, size int64) bool {
	if alloca == nil || !alloca.IsStaticAlloca() || alloca.Has(ir.SwiftError) {
		return false
	}
	allocated, ok := alloca.AllocatedSize()
	return ok && allocated == uint64(size)
}

// usersOfSlot lists the instructions that access an alloca, if its address goes nowhere else and
// nothing promises that its content stays as it is.
func usersOfSlot(alloca *ir.Instr) (users []*ir.Instr, isPrivate bool) {
	isPrivate = alias.WalkUses(alloca, func(u *ir.Use, captured ir.Capture) bool {
		if user := u.Instr(); user.MayAccessMemory() && !slices.Contains(users, user) {
			users = append(users, user)
		}
		return captured == ir.CapturesNothing && u.Instr().Intrinsic() != intrinsic.InvariantStart
	})
	return users, isPrivate
}

// needsBoth finds an instruction for which the two slots may have to differ, or returns nil. The
// destination must be untouched before the copy; after it, neither may be read if the other is written.
func (o *optimizer) needsBoth(c copying, sourceUsers, destUsers []*ir.Instr) *ir.Instr {
	effect := func(user *ir.Instr, slot ir.Value) ir.ModRef {
		if user == c.write || user.IsLifetimeMarker() {
			return ir.NoModRef
		}
		return o.aa.ModRef(user, alias.Location{Ptr: slot, Size: alias.Exactly(uint64(c.size))})
	}
	onDest := ir.NoModRef
	for _, user := range destUsers {
		own := effect(user, c.dest.pointer)
		if onDest |= own; own != ir.NoModRef && o.aa.MayReach(user, c.write) {
			return user
		}
	}
	for _, user := range sourceUsers {
		own := effect(user, c.source)
		clashes := own.MayRead() && onDest.MayWrite() || own.MayWrite() && onDest.MayRead()
		if clashes && user != c.read && !o.alwaysLeadsTo(user, c.read) && o.aa.MayReach(c.read, user) {
			return user
		}
	}
	return nil
}

// alwaysLeadsTo reports whether every path from one instruction to the function's end meets another.
func (o *optimizer) alwaysLeadsTo(from, to *ir.Instr) bool {
	if from.Block() == to.Block() {
		return from.ComesBefore(to)
	}
	return o.cx.PostDomTree(o.f).Dominates(to.Block(), from.Block())
}
