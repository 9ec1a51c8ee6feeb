package gvn

// This file is gvn-hoist. If every successor of a block computes one value, or makes one access to memory, then that
// is very busy at the block's end: one copy there does for them all. Value numbers say which instructions are twins.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// LLVM's limits, which also keep values from being live for too long.
const (
	maxHoistRounds  = 9   // what uses a hoisted load is found in the next round
	maxHoistDepth   = 100 // instructions from the top of a block
	maxBlocksPassed = 4   // by all the twins together
)

// twinKind orders what one round hoists.
type twinKind uint8

const (
	computation twinKind = iota
	loadTwin
	storeTwin
	callTwin
)

// twinKey is equal for instructions that do the same, if memory is the same.
type twinKey struct {
	kind          twinKind
	first, second number // of the instruction, or of an address and what is stored there
	loaded        ir.ID
}

// twins are the first instructions of one key in the successors of a block.
type twins struct {
	twinKey
	above   *ir.Block
	members []*ir.Instr
}

type hoister struct {
	pass
	fences ir.BlockMap[*ir.Instr] // the first instruction of a block that nothing may rise past
}

// Hoist replaces what all the successors of a block do by one instruction in that block.
func Hoist(f *ir.Function, cx *passes.Context) {
	h := &hoister{pass: newPass(f, cx, edit.CFG{Tree: cx.DomTree(f)})}
	for range maxHoistRounds {
		found, before := h.findTwins(), f.Epoch()
		isStuck := func(t *twins) bool { return h.obstacle(t) != nil }
		for _, t := range slices.DeleteFunc(slices.Clone(found), isStuck) {
			h.hoist(t)
		}
		if f.Epoch() == before {
			h.reportStuck(found)
			return
		}
	}
}

// findTwins numbers the function afresh, and lists what more than one successor of a block has.
func (h *hoister) findTwins() (found []*twins) {
	h.table.reset(h.f)
	type place struct {
		twinKey
		above *ir.Block
	}
	groups := map[place]*twins{}
	for _, b := range h.f.PreOrder() {
		h.fences.Set(b, firstFence(b))
		above := h.cfg.Tree.Idom(b)
		isSuccessor := above != nil && above.NumSuccs() > 1 && slices.Contains(slices.Collect(b.Preds()), above)
		for in := range b.Instrs() {
			key, ok := h.keyOf(in)
			if !ok || !isSuccessor {
				continue
			}
			switch t := groups[place{key, above}]; {
			case t == nil:
				groups[place{key, above}] = &twins{key, above, []*ir.Instr{in}}
			case t.members[len(t.members)-1].Block() != b:
				if t.members = append(t.members, in); len(t.members) == 2 {
					found = append(found, t)
				}
			}
		}
	}
	// An operand has a lower number than its user, and so rises first.
	slices.SortStableFunc(found, func(a, b *twins) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.first, b.first), cmp.Compare(a.second, b.second))
	})
	return found
}

// keyOf numbers an instruction, and reports whether it is of a kind that is hoisted for its own sake.
func (h *hoister) keyOf(in *ir.Instr) (key twinKey, ok bool) {
	switch in.Op() {
	case ir.Load:
		return twinKey{kind: loadTwin, first: h.numberOf(in.Address()), loaded: in.Type().ID()}, in.IsSimple()
	case ir.Store:
		return twinKey{kind: storeTwin, first: h.numberOf(in.Address()), second: h.numberOf(in.Operand(0))}, in.IsSimple()
	case ir.GetElementPtr:
		// An address moves only with its access, since most targets compute it for free there.
		for _, operand := range in.Operands() {
			h.numberOf(operand) // so that numbering a chain of them never recurses far
		}
		return key, false
	case ir.Call:
		return twinKey{kind: callTwin, first: h.numberOf(in)}, !in.MayHaveSideEffects()
	}
	return twinKey{first: h.numberOf(in)}, true
}

func firstFence(b *ir.Block) *ir.Instr {
	depth := 0
	for in := range b.Instrs() {
		isMarker := in.Intrinsic() == intrinsic.Assume || in.Intrinsic() == intrinsic.SideEffect
		hasEffect := in.IsCall() && !isMarker && (in.MayHaveSideEffects() || in.HasFnAttr(ir.AttrConvergent))
		if hasEffect || !in.AlwaysContinues() || depth == maxHoistDepth {
			return in
		}
		depth++
	}
	return nil
}

// excuse is the end of a remark.
type excuse struct {
	format string
	args   []any
}

func because(format string, args ...any) *excuse { return &excuse{format, args} }

// obstacle says why twins must stay, operands aside, or is nil.
func (h *hoister) obstacle(t *twins) *excuse {
	if len(t.members) < t.above.NumSuccs() {
		return because("only %v of the %v edges from there lead straight to a copy of their own", len(t.members), t.above.NumSuccs())
	}
	budget, branch := maxBlocksPassed, t.above.Last()
	for _, in := range t.members {
		if fence := h.fences.Get(in.Block()); fence != nil && !in.ComesBefore(fence) {
			return because("nothing moves up from below %v", fence)
		}
		if !branch.AlwaysContinues() && !(facts.Query{}).SafeToSpeculate(in) {
			return because("%v may never go on to it", branch)
		}
		if why := h.obstacleOnPaths(t.above, in.Block(), &budget); why != nil {
			return why
		}
		if why := h.obstacleInMemory(t.above, in); why != nil {
			return why
		}
	}
	return nil
}

// obstacleOnPaths looks at the blocks from which control can come to a twin after it has left the block above.
func (h *hoister) obstacleOnPaths(above, home *ir.Block, budget *int) *excuse {
	passed := []*ir.Block{home}
	for i := 0; i < len(passed); i++ {
		b, fence := passed[i], h.fences.Get(passed[i])
		switch *budget--; {
		case *budget < 0:
			return because("the copies would pass more than %v blocks", maxBlocksPassed)
		case b.IsEHPad() || b.Last().MayThrow() || b.Address() != nil:
			return because("%v is entered or left by an exception or a computed jump", b)
		case b != home && fence != nil && !fence.AlwaysContinues():
			return because("%v is on the way, and may not return", fence)
		}
		for pred := range b.Preds() {
			if pred != above && len(passed) <= maxBlocksPassed && !slices.Contains(passed, pred) {
				passed = append(passed, pred)
			}
		}
	}
	return nil
}

// obstacleInMemory keeps a load below the writes that may affect it, and a store below all writes and the reads that it may affect.
func (h *hoister) obstacleInMemory(above *ir.Block, in *ir.Instr) *excuse {
	if !in.MayAccessMemory() {
		return nil
	}
	memory := memssa.Analysis.Of(h.f, &h.cx.Cache)
	access := memory.Of(in)
	needed := access.Defining()
	if in.Op() == ir.Load {
		needed = memory.Clobber(access)
	}
	isReady := needed.Instr() != above.Last() && memory.Dominates(needed, memory.StateAtEnd(above))
	switch {
	case !isReady && needed.Instr() == nil:
		return because("memory may be written on one of the paths to %v", in.Block())
	case !isReady:
		return because("it must stay below %v, which writes memory", needed.Instr())
	case in.Op() == ir.Load:
		return nil
	}
	// The other twins are writes too, so this block has no other way in.
	for earlier := in.Prev(); earlier != nil; earlier = earlier.Prev() {
		if memory.Alias().ModRef(earlier, alias.Of(in)).MayRead() {
			return because("%v may read what it overwrites", earlier)
		}
	}
	if memory.Alias().ModRef(above.Last(), alias.Of(in)).MayRead() {
		return because("%v may read what it overwrites", above.Last())
	}
	return nil
}

func (h *hoister) reportStuck(found []*twins) {
	if !h.cx.Listening() {
		return
	}
	for _, t := range found {
		why := cmp.Or(h.obstacle(t), because("its operands are not ready there, or not sure to equal those of the twin"))
		args := append([]any{t.members[0], t.above}, why.args...)
		h.cx.Missed(t.members[0], "%v has a twin on another branch, but does not rise to %v: "+why.format, args...)
	}
}
