package unswitch

// This file makes a copy of the loop for each way that a test can go but one, which the original keeps.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func (u *unswitcher) duplicate(c candidate) {
	hadDeadBlocks := !u.Tree.HoldsAll()
	if c.test.Op() == ir.Select {
		// A select, unlike the branch that it becomes, tolerates a condition that is poison.
		at := c.test
		if c.isWhole {
			at = u.loop.Preheader().Last()
		}
		c.test.SetOperand(0, u.frozen(c.test.Operand(0), at))
		c.test = u.selectToBranch(c.test)
	}
	test, isSure := c.test, u.isSureToRun(c.test)
	kept := test.Succ(0)
	if test.IsCondBr() && c.decides {
		kept = test.Succ(1)
	}
	fork, preheader := u.splitPreheader()
	if c.isWhole && !isSure {
		test.SetOperand(0, u.frozen(test.Operand(0), fork.Last()))
	}
	exits := u.loop.Exits()
	for _, exit := range exits {
		u.SplitBefore(exit.FirstInsertionPoint(), exit.Name()+".split")
	}
	blocks := slices.Concat([]*ir.Block{preheader}, u.loop.Blocks(), exits)

	entrances := map[*ir.Block]*ir.Block{kept: preheader}
	var copied ir.BlockSet
	var merges ir.InstrMap[*ir.Instr]
	for _, to := range edit.Distinct(slices.Collect(test.Succs())) {
		if to != kept {
			entrances[to] = copyFor(test, to, blocks, exits, &copied, &merges)
		}
	}
	switch {
	case c.isWhole:
		hoisted := test.Clone()
		for edge := range test.NumSuccs() {
			hoisted.SetSucc(edge, entrances[test.Succ(edge)])
		}
		hoisted.KeepMetadata(ir.MDProf, ir.MDUnpredictable)
		fork.Last().ReplaceWithNew(hoisted)
	case c.recomputed != nil:
		u.branchOnRecomputed(fork, c, entrances[c.decidedTarget()], preheader)
	default:
		u.branchOnParts(fork, c.condition, entrances[c.decidedTarget()], preheader)
	}
	if test.IsCondBr() && c.recomputed == nil {
		replaceWhere(c.parts, !c.decides, u.loop.Contains)
		if len(c.parts) == 1 {
			replaceWhere(c.parts, c.decides, copied.Has)
		}
	}
	if c.isWhole {
		edit.BranchTo(test, kept, true)
	}
	dead, areAll := deadAround(fork, blocks, exits, &copied)
	if hadDeadBlocks || !areAll {
		reachable := fork.Function().Reachable()
		dead = slices.DeleteFunc(slices.Collect(fork.Function().Blocks()), reachable.Has)
	}
	deleteDead(dead, &copied)
}

// isSureToRun reports whether the test is reached in the first iteration, before any other choice.
func (u *unswitcher) isSureToRun(test *ir.Instr) bool {
	for in := u.loop.Header().First(); in != test; {
		switch {
		case in.IsUncondBr() && in.Succ(0).SinglePred() != nil:
			in = in.Succ(0).First()
		case in.IsTerminator() || !in.AlwaysContinues():
			return false
		default:
			in = in.Next()
		}
	}
	return true
}

func (u *unswitcher) selectToBranch(choice *ir.Instr) *ir.Instr {
	head := choice.Block()
	then := u.SplitBefore(choice, "")
	tail := u.SplitBefore(choice, "")
	br := ir.NewCondBr(choice.Operand(0), then, tail)
	br.CopyMetadata(choice, ir.MDProf)
	head.Last().ReplaceWithNew(br)
	u.Tree.SetIdom(tail, head)
	phi := ir.NewPhi(choice.Type(), 2).Named("unswitched.select")
	phi.AddIncoming(choice.Operand(1), then)
	phi.AddIncoming(choice.Operand(2), head)
	choice.ReplaceWithNew(phi)
	return br
}

// copyFor copies the preheader, the loop and its exits, and makes the copy's test go one way. It
// returns the copy of the preheader.
func copyFor(test *ir.Instr, to *ir.Block, blocks, exits []*ir.Block, copied *ir.BlockSet, merges *ir.InstrMap[*ir.Instr]) *ir.Block {
	clones := edit.Clones{}
	for _, b := range clones.Blocks(blocks, ".us", test.Function(), blocks[0]) {
		copied.Add(b)
	}
	for _, exit := range exits { // each holds only phis and perhaps a landingpad
		for in := exit.First(); !in.IsTerminator(); in = in.Next() {
			if merges.Get(in) == nil {
				merged := ir.NewPhi(in.Type(), 2).Named(".us-phi")
				merged.InsertBefore(exit.Succ(0).FirstNonPhi())
				ir.ReplaceAllUses(in, merged)
				merged.AddIncoming(in, exit)
				merges.Set(in, merged)
			}
			merges.Get(in).AddIncoming(clones.Of(in), clones.Block(exit))
		}
	}
	own := clones.Of(test).(*ir.Instr)
	condition := own.Operand(0)
	edit.BranchTo(own, clones.Block(to), true)
	edit.EraseIfDead(condition)
	return clones.Block(blocks[0])
}

// deadAround finds the blocks of a loop and its copies that the decided tests have cut off, without a search of the
// whole function. They are all that is cut off if what followed each exit is still reached.
func deadAround(fork *ir.Block, blocks, exits []*ir.Block, copied *ir.BlockSet) (dead []*ir.Block, areAll bool) {
	var original ir.BlockSet
	for _, b := range blocks {
		original.Add(b)
	}
	isInside := func(b *ir.Block) bool { return original.Has(b) || copied.Has(b) }
	reached := ir.DepthFirst(fork, func(b *ir.Block) bool { return b == fork || isInside(b) }, func(*ir.Block) {})
	for b := range fork.Function().Blocks() {
		if isInside(b) && !reached.Has(b) {
			dead = append(dead, b)
		}
	}
	return dead, !slices.ContainsFunc(exits, func(exit *ir.Block) bool { return !reached.Has(exit.Succ(0)) })
}

func deleteDead(dead []*ir.Block, copied *ir.BlockSet) {
	edit.DeleteBlocks(slices.DeleteFunc(slices.Clone(dead), func(b *ir.Block) bool { return !copied.Has(b) }), true)
	edit.DeleteBlocks(slices.DeleteFunc(dead, (*ir.Block).IsErased), false)
}
