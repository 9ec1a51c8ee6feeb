// Code sinking: an instruction moves down the dominator tree, towards its uses, so that the paths which do not
// need it do not run it.

package scalar

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// maxWritesPassed bounds the writes that one read is compared with, which keeps a long block from taking quadratic time.
const maxWritesPassed = 256

type sinker struct {
	cx    *passes.Context
	loops *analysis.LoopInfo
	tree  *dom.Tree
	aa    *alias.Analysis

	savesStack bool // an alloca's place decides when it is freed
	mayFree    bool // memory that never changes may still go away
	explains   bool // nothing can move any more, so each obstacle is final
}

// Sink moves each instruction without effects to the lowest block that dominates its uses, but not into a loop.
func Sink(f *ir.Function, cx *passes.Context) {
	loops := cx.Loops(f)
	s := &sinker{cx: cx, loops: loops, tree: loops.DomTree(), aa: alias.For(f, loops.DomTree(), &cx.Cache)}
	for in := range f.Instrs() {
		s.savesStack = s.savesStack || in.Intrinsic() == intrinsic.StackSave
		s.mayFree = s.mayFree || (in.IsCall() && in.MayWriteMemory() && !in.IsDroppable())
	}
	for moved := true; moved; {
		moved = s.sweep(f)
	}
	if cx.Listening() {
		s.explains = true
		s.sweep(f)
	}
}

// sweep goes up each block, so that an instruction can follow its users.
func (s *sinker) sweep(f *ir.Function) (moved bool) {
	for b := range f.Blocks() {
		if !s.tree.Reachable(b) {
			continue
		}
		var writesBelow []*ir.Instr
		for in := range b.Backward() {
			if in.MayWriteMemory() {
				writesBelow = append(writesBelow, in)
			} else if target := s.target(in, writesBelow); target != nil {
				s.cx.Did(in, "%v sinks from %v to %v, which dominates all its uses", in, b, target)
				edit.Salvage(in)
				in.Remove()
				target.InsertAtTop(in)
				moved = true
			}
		}
	}
	return moved
}

// target is the block that an instruction can sink to, or nil.
func (s *sinker) target(in *ir.Instr, writesBelow []*ir.Instr) *ir.Block {
	home, lowest := in.Block(), s.aboveUses(in)
	if lowest == nil || lowest == home || !s.isMovable(in) {
		return nil
	}
	if in.MayHaveSideEffects() {
		s.missed(in, lowest, "it may throw, or never return")
		return nil
	}
	if write := s.clobber(in, writesBelow); write != nil {
		s.missed(in, lowest, "%v may change what it reads", write)
		return nil
	}
	for b := lowest; b != home; b = s.tree.Idom(b) {
		if s.objection(in, b) == "" {
			return b
		}
	}
	s.missed(in, lowest, s.objection(in, lowest))
	return nil
}

func (s *sinker) missed(in *ir.Instr, wanted *ir.Block, why string, args ...any) {
	if s.explains {
		s.cx.Missed(in, "%v does not sink to %v: "+why, append([]any{in, wanted}, args...)...)
	}
}

// aboveUses is the lowest block that dominates every use that can run, or nil if there is none.
func (s *sinker) aboveUses(in *ir.Instr) (lowest *ir.Block) {
	for u := in.FirstUse(); u != nil && lowest != in.Block(); u = u.Next() {
		switch b := u.Block(); {
		case !s.tree.Reachable(b):
		case lowest == nil:
			lowest = b
		default:
			lowest = s.tree.Common(lowest, b)
		}
	}
	return lowest
}

// isMovable is false of an instruction whose place is part of its meaning.
func (s *sinker) isMovable(in *ir.Instr) bool {
	switch {
	case in.Op() == ir.Phi, in.Op().IsEHPad(), in.IsTerminator(), in.Type().IsToken():
		return false
	case in.Op() == ir.Alloca:
		return !in.IsStaticAlloca() && !s.savesStack
	case in.IsCall(): // a coroutine may resume on another thread, where even a pure call can differ
		return !in.HasFnAttr(ir.AttrConvergent) && !in.HasBundles() && !in.Function().HasAttr(ir.AttrPresplitCoroutine)
	}
	return true
}

// clobber finds a write that an instruction may not pass.
func (s *sinker) clobber(in *ir.Instr, writes []*ir.Instr) *ir.Instr {
	if !in.MayReadMemory() {
		return nil
	}
	tags := alias.TagsOf(in)
	for i, write := range writes {
		switch {
		case i == maxWritesPassed, tags.Above(write) != tags: // past the declaration of a scope, the tags would speak of another run of it
			return write
		case in.IsCall() && s.aa.ModRefOnCall(write, in).MayWrite():
			return write
		case !in.IsCall() && s.aa.MayWrite(write, alias.Of(in)):
			return write
		}
	}
	return nil
}

// objection says why an instruction should not move to a block that its own dominates, or is empty.
func (s *sinker) objection(in *ir.Instr, b *ir.Block) string {
	isInvariant := in.Metadata(ir.MDInvariantLoad) != nil && !s.mayFree
	switch l := s.loops.Of(b); {
	case b.IsEHPad():
		return "that block handles an exception"
	case b.UniquePred() == in.Block():
		return ""
	case l != nil && l != s.loops.Of(in.Block()):
		return "that block is in another loop, and may run more often"
	case in.MayReadMemory() && !isInvariant:
		return "it reads memory, which the blocks on the way may change"
	case (in.Op() == ir.Freeze || in.Op() == ir.Alloca) && s.aa.MayReach(b.Last(), b.First()):
		return "that block may run again, and it would give another value each time"
	}
	return ""
}
