// Package sroa is scalar replacement of aggregates. It sees an alloca as bytes and each access as a
// slice of them, cuts the bytes into partitions that no access straddles (memcpy, memset and integer
// accesses can be cut too), gives each partition an alloca of its own, and promotes those to SSA values.
package sroa

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Options tune the pass.
type Options struct {
	// PreserveCFG forbids turning an access through a select into a branch.
	PreserveCFG bool
	// AlwaysSlice sends even the allocas that are already promotable the long way, to measure it.
	AlwaysSlice bool
}

type splitter struct {
	Options
	cx   *passes.Context
	tree *dom.Tree

	work           allocaQueue
	afterPromotion allocaQueue // their addresses are held by allocas that are about to be promoted
	promotable     []edit.AllocaUses
	isPromotable   ir.InstrSet
	dead           []*ir.Instr
	escapes        ir.InstrMap[*edit.Blocker]
}

// Run splits and promotes the allocas of a function's entry block.
func Run(f *ir.Function, cx *passes.Context, options Options) {
	s := splitter{Options: options, cx: cx}
	for in := range f.Entry().Instrs() {
		if in.Op() == ir.Alloca {
			s.work.push(in)
		}
	}
	if len(s.work.stack) == 0 {
		return
	}
	s.tree, s.promotable = cx.DomTree(f), make([]edit.AllocaUses, 0, len(s.work.stack))
	for len(s.work.stack) > 0 {
		for alloca := s.work.pop(); alloca != nil; alloca = s.work.pop() {
			s.visit(alloca)
			s.eraseDead()
		}
		s.promote()
		s.work, s.afterPromotion = s.afterPromotion, allocaQueue{}
	}
	cx.KeepDomTree(s.tree)
	if cx.Listening() {
		s.explainSurvivors(f)
	}
}

func (s *splitter) visit(alloca *ir.Instr) {
	t := alloca.ElemType()
	if !alloca.HasUses() {
		s.cx.Did(alloca, "%v is removed: nothing uses it", alloca)
		s.dead = append(s.dead, alloca)
		return
	}
	if !ir.IsOne(alloca.Operand(0)) || t.AllocSize() == 0 {
		return
	}
	// Most allocas are plain variables, which slicing would only find to be one piece.
	if t.IsScalable() || !t.IsAggregate() && !s.AlwaysSlice {
		if uses, blocker := edit.ClassifyUses(alloca); blocker == nil {
			s.markPromotable(uses)
			for _, store := range uses.Stores {
				if held := allocaBehind(store.Operand(0)); held != nil {
					s.afterPromotion.push(held)
				}
			}
			return
		}
	}
	if t.IsScalable() {
		return
	}
	if access := splitAggregateAccesses(alloca); access != nil {
		s.escapes.Set(alloca, &edit.Blocker{Reason: "%v moves an aggregate that has too many members to split", Culprit: access})
		return
	}
	found := findSlices(alloca, nil)
	s.escapes.Set(alloca, found.escape)
	switch {
	case found.escape == nil:
		s.dropDeadUses(found)
		s.split(s.presplit(found))
	case found.isOnlyRead:
		s.forwardStores(found)
	}
}

func (s *splitter) dropDeadUses(found *sliced) {
	for _, u := range found.deadOperands {
		s.release(u)
	}
	for _, in := range found.deadUsers {
		for i := range in.Operands() {
			s.release(in.OperandUse(i))
		}
		ir.ReplaceAllUses(in, ir.Poison(in.Type()))
		s.dead = append(s.dead, in)
	}
}

func (s *splitter) release(u *ir.Use) {
	old := u.Value()
	u.Set(ir.Poison(old.Type()))
	s.eraseIfUnused(old)
}

func (s *splitter) eraseIfUnused(v ir.Value) {
	if in := ir.AsInstr(v); in != nil && edit.IsDead(in) {
		s.dead = append(s.dead, in)
	}
}

func (s *splitter) eraseDead() {
	for len(s.dead) > 0 {
		in := s.dead[len(s.dead)-1]
		if s.dead = s.dead[:len(s.dead)-1]; in.IsErased() {
			continue
		}
		if in.Op() == ir.Alloca {
			eraseAddressRecords(in)
		}
		operands := in.OperandValues()
		ir.ReplaceUsesIf(in, ir.Undef(in.Type()), func(*ir.Use) bool { return true })
		edit.Salvage(in)
		in.Erase()
		for _, operand := range operands {
			s.eraseIfUnused(operand)
		}
	}
}

// markPromotable queues an alloca for promotion. Its uses may be left out, to be walked then.
func (s *splitter) markPromotable(uses edit.AllocaUses) {
	if s.isPromotable.Add(uses.Alloca) {
		s.promotable = append(s.promotable, uses)
	}
}

func (s *splitter) promote() {
	ready := s.promotable[:0]
	for _, uses := range s.promotable {
		if uses.Alloca.IsErased() || !s.isPromotable.Has(uses.Alloca) {
			continue
		}
		s.isPromotable.Remove(uses.Alloca)
		var blocker *edit.Blocker
		if !isWalkCurrent(uses) {
			uses, blocker = edit.ClassifyUses(uses.Alloca)
		}
		if blocker == nil {
			ready = append(ready, uses)
		}
	}
	s.promotable = nil
	edit.Promote(ready, s.tree, s.cx)
}

// isWalkCurrent relies on this: work on another alloca gives this one new uses only in place of old ones.
func isWalkCurrent(uses edit.AllocaUses) bool {
	isErased := (*ir.Instr).IsErased
	return len(uses.Loads)+len(uses.Stores) > 0 && !slices.ContainsFunc(uses.Loads, isErased) && !slices.ContainsFunc(uses.Stores, isErased)
}

// revisit queues the alloca, if any, that a pointer points into.
func (s *splitter) revisit(pointer ir.Value) {
	if alloca := allocaBehind(pointer); alloca != nil {
		s.isPromotable.Remove(alloca)
		s.work.push(alloca)
	}
}

// allocaBehind looks through casts and inbounds offsets for an alloca of the entry block.
func allocaBehind(pointer ir.Value) *ir.Instr {
	const longestChain = 100 // unreachable code may hold a cycle
	in := ir.AsInstr(pointer)
	for steps := 0; in != nil && steps < longestChain; steps++ {
		switch {
		case in.Op() == ir.Alloca && in.Block().IsEntry():
			return in
		case in.Op() != ir.BitCast && in.Op() != ir.AddrSpaceCast && !in.Has(ir.InBounds):
			return nil
		}
		in = ir.AsInstr(in.Operand(0))
	}
	return nil
}

func (s *splitter) explainSurvivors(f *ir.Function) {
	for in := range f.Entry().Instrs() {
		if in.Op() != ir.Alloca {
			continue
		}
		if escape := s.escapes.Get(in); escape != nil && !isGone(escape.Culprit) {
			s.cx.Missed(in, "%v stays in memory: "+escape.Reason, in, escape.Culprit)
		} else if !ir.IsOne(in.Operand(0)) {
			s.cx.Missed(in, "%v stays in memory: it allocates %v elements, not one", in, in.Operand(0))
		} else {
			s.cx.Missed(in, "%v stays in memory: its accesses are volatile, or do not fit one type that a register can hold", in)
		}
	}
}

func isGone(culprit any) bool {
	in, ok := culprit.(*ir.Instr)
	return ok && in.IsErased()
}

// allocaQueue is a stack that holds each alloca once.
type allocaQueue struct {
	stack  []*ir.Instr
	queued ir.InstrSet
}

func (q *allocaQueue) push(alloca *ir.Instr) {
	if q.queued.Add(alloca) {
		q.stack = append(q.stack, alloca)
	}
}

func (q *allocaQueue) pop() *ir.Instr {
	for len(q.stack) > 0 {
		alloca := q.stack[len(q.stack)-1]
		q.stack = q.stack[:len(q.stack)-1]
		if q.queued.Remove(alloca); !alloca.IsErased() {
			return alloca
		}
	}
	return nil
}
