package loop

// Rotation turns "while (test) body" into "if (test) do body while (test)", by copying the header
// into the preheader. The body then runs whenever the loop is entered, so code that may trap can be
// hoisted out of it, and an iteration takes one branch, not two.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// RotateOptions tune Rotate.
type RotateOptions struct {
	DuplicateHeader bool // without it, only a header that costs nothing is copied
	PrepareForLTO   bool // do not copy calls that may yet be inlined
}

const maxHeaderSize = 16

// Rotate moves a loop's exit test from its top to its bottom.
func Rotate(options RotateOptions) passes.LoopPass {
	return func(l *analysis.Loop, cx *passes.Context) {
		if !l.IsSimplified() {
			return
		}
		r := rotation{RotateOptions: options, CFG: edit.InLoopForm(l.Info()), loop: l, cx: cx, header: l.Header()}
		hints, oldLatch := l.Hints(), l.Latch().Last()
		foldedLatch := r.foldLatch()
		rotates := r.shouldRotate(foldedLatch)
		if rotates {
			r.rotate()
		}
		if rotates || foldedLatch {
			for _, b := range l.Blocks() {
				keepsCopy := b.Last() == oldLatch && oldLatch.IsCondBr() // as in LLVM
				if hints != nil && !keepsCopy && b.Last().Metadata(ir.MDLoop) == hints {
					b.Last().SetMetadata(ir.MDLoop, nil)
				}
			}
			l.Latch().Last().SetMetadata(ir.MDLoop, hints)
			cx.KeepLoops(r.Loops)
		}
	}
}

type rotation struct {
	RotateOptions
	edit.CFG
	loop   *analysis.Loop
	cx     *passes.Context
	header *ir.Block // the old one
	nest   edit.Nest
}

// foldLatch moves a latch that only steps a counter above the exit test before it, which then is the
// latch. That rotates a loop without copying anything.
func (r *rotation) foldLatch() bool {
	latch := r.loop.Latch()
	test := latch.SinglePred()
	if latch.Address() != nil || !latch.Last().IsUncondBr() || test == nil || !test.Last().IsCondBr() ||
		r.Loops.Of(test) != r.loop || !r.loop.IsExiting(test) || !r.onlySteps(latch) {
		return false
	}
	r.cx.Did(test, "the step in %v now comes before the exit test in %v, which makes that the latch", latch, test)
	for in := range latch.Instrs() {
		if !in.IsTerminator() {
			in.MoveBefore(test.Last())
		}
	}
	test.Last().ReplaceOperand(latch, r.header)
	r.header.ReplacePhiPred(latch, test)
	r.Forget(latch)
	latch.Erase()
	return true
}

func (r *rotation) onlySteps(latch *ir.Block) bool {
	steps := 0
	for in := latch.First(); !in.IsTerminator(); in = in.Next() {
		switch op := in.Op(); {
		case op == ir.Trunc || op == ir.ZExt || op == ir.SExt:
			continue
		case op == ir.GetElementPtr && slices.ContainsFunc(in.OperandValues()[1:], func(v ir.Value) bool { return !ir.IsConstant(v) }):
			return false
		case op != ir.GetElementPtr && op != ir.Add && op != ir.Sub && !op.IsBitwise() && !op.IsShift():
			return false
		}
		counter := slices.IndexFunc(in.OperandValues(), func(v ir.Value) bool { return !ir.IsConstant(v) })
		if steps++; steps > 1 || counter < 0 {
			return false
		}
		// With several exits, the old and the new value would both be live after the loop.
		isOutside := func(user *ir.Instr) bool { return !r.loop.Contains(user.Block()) }
		if len(r.loop.Exiting()) > 1 && slices.ContainsFunc(slices.Collect(in.Operand(counter).Users()), isOutside) {
			return false
		}
	}
	return true
}

func (r *rotation) shouldRotate(foldedLatch bool) bool {
	br := r.header.Last()
	if len(r.loop.Blocks()) == 1 || r.loop.IsExiting(r.loop.Latch()) && !foldedLatch && !r.hasPhiOnlyForExit() {
		return false
	}
	if !br.IsCondBr() || !r.loop.IsExiting(r.header) {
		r.cx.Missed(r.header, "the loop at %v is not rotated: its header does not test whether to leave", r.header)
		return false
	}
	limit, size, prices := r.cx.Setting("rotation-max-header-size", maxHeaderSize), 0, cost.For(r.header.Function())
	if (!r.DuplicateHeader || r.header.Function().HasAttr(ir.AttrMinSize)) && r.loop.Hint("llvm.loop.vectorize.enable") == nil {
		limit = 0
	}
	for in := range r.header.Instrs() {
		callee := in.CalledFunction()
		mayBeInlined := r.PrepareForLTO && callee != nil && cost.IsRealCall(callee) && !in.HasFnAttr(ir.AttrNoInline)
		if !edit.CanDuplicate(in) || cost.HasNoPrice(in) || mayBeInlined {
			r.cx.Missed(in, "the loop at %v is not rotated: a %v in its header should not be copied", r.header, in.Op())
			return false
		}
		size += prices.Size(in)
	}
	if size > limit {
		r.cx.Missed(r.header, "the loop at %v is not rotated: its header costs %v to copy, and the limit is %v", r.header, size, limit)
	}
	return size <= limit
}

// edges gives the header's successors outside and inside the loop.
func (r *rotation) edges() (exit, body *ir.Block) {
	if r.loop.Contains(r.header.Succ(0)) {
		return r.header.Succ(1), r.header.Succ(0)
	}
	return r.header.Succ(0), r.header.Succ(1)
}

// hasPhiOnlyForExit finds a reason to rotate a loop whose latch already exits: a phi that only the
// header's exit uses would go away.
func (r *rotation) hasPhiOnlyForExit() bool {
	if !r.header.Last().IsCondBr() {
		return false
	}
	exit, _ := r.edges()
	return slices.ContainsFunc(slices.Collect(r.header.Phis()), func(phi *ir.Instr) bool {
		return !slices.ContainsFunc(slices.Collect(phi.Users()), func(user *ir.Instr) bool { return user.Block() != exit })
	})
}

func (r *rotation) rotate() {
	preheader, latch := r.loop.Preheader(), r.loop.Latch()
	exit, body := r.edges()
	// Marking out the nest takes time in step with it, and most rotations only move two blocks in the tree.
	if exit.SinglePred() == nil || len(r.Tree.Children(r.header)) != 2 {
		r.nest = edit.NestOf(r.loop)
	}
	r.cx.Did(r.header, "the test in %v is copied before the loop and moved to its end, so %v always runs once the loop is entered", r.header, body)
	if body.SinglePred() == nil { // it heads an inner loop, whose preheader the header was
		body = r.SplitPreds(body, []*ir.Block{r.header}, ".preheader")
	}
	edit.FoldSingleEntryPhis(body)
	copies := r.copyHeader(preheader, body)
	for succ := range r.header.Succs() {
		for phi := range succ.Phis() {
			phi.AddIncoming(phi.IncomingFrom(r.header), preheader)
		}
	}
	edit.DropPhiEntries(r.header, preheader, true)
	r.mergeCopies(copies, preheader, body)
	r.loop.SetHeader(body)

	dominated := slices.Clone(r.Tree.Children(r.header))
	for _, b := range dominated {
		r.Tree.SetIdom(b, preheader)
	}
	r.Tree.SetIdom(r.header, latch)
	guard := preheader.Last()
	alwaysEnters := edit.KnownTarget(guard) == body
	splitWeights(guard, r.header.Last(), exit, alwaysEnters)
	if !alwaysEnters {
		r.restoreForm(guard, body, exit)
	} else if edit.BranchTo(guard, body, true); exit.SinglePred() != nil && len(dominated) == 2 {
		r.Tree.SetIdom(exit, r.header)
	} else {
		r.nest.RecomputeTree()
	}
	r.MergeIntoPred(r.header)
}

// copyHeader replaces the preheader's branch with the header's first iteration. What does not change
// in the loop moves there instead.
func (r *rotation) copyHeader(preheader, body *ir.Block) edit.Clones {
	copies, entry := edit.Clones{}, preheader.Last()
	var copied, declarations []*ir.Instr
	for in := range r.header.Instrs() {
		switch {
		case in.Op() == ir.Phi:
			copies[in] = in.IncomingFrom(preheader)
			continue
		case r.isFixed(in):
			in.MoveBefore(entry)
			continue
		case in.Intrinsic() == intrinsic.ExperimentalNoAliasScopeDecl:
			declarations = append(declarations, in.Clone())
		}
		clone := copies.Instr(in)
		clone.InsertBefore(entry)
		copies.Records(in, clone)
		if v := simplify.Instr(clone, facts.Query{}); v != nil && edit.KeepsLCSSA(r.Loops, clone, v) {
			if copies[in] = v; !clone.MayHaveSideEffects() {
				clone.Erase()
				continue
			}
		}
		copied = append(copied, clone.Named(in.Name()))
	}
	entry.Erase()
	// The header will be part of the iteration before, so it may not share scopes with the body.
	for _, declaration := range declarations {
		body.InsertAtTop(declaration)
	}
	edit.RenewScopes(copied, "pre.rot")
	edit.RenewScopes(slices.Collect(r.header.Instrs()), "h.rot")
	return copies
}

func (r *rotation) isFixed(in *ir.Instr) bool {
	// A coroutine may resume on another thread, where even the address of errno differs.
	return !in.MayAccessMemory() && !in.MayHaveSideEffects() && !in.IsTerminator() && in.Op() != ir.Alloca &&
		!in.Function().HasAttr(ir.AttrPresplitCoroutine) && hasInvariantOperands(r.loop, in)
}

func hasInvariantOperands(l *analysis.Loop, in *ir.Instr) bool {
	return !slices.ContainsFunc(in.OperandValues(), func(v ir.Value) bool { return !l.IsInvariant(v) })
}

// mergeCopies adds phis where a value may now come from the header or from its copy.
func (r *rotation) mergeCopies(copies edit.Clones, preheader, body *ir.Block) {
	// Throughout the loop a value is what it is in the body. Searching for that would be quadratic in a deep nest.
	isDeep := slices.ContainsFunc(r.loop.Children(), func(inner *analysis.Loop) bool { return len(inner.Children()) > 0 })
	for in := range r.header.Instrs() {
		hasRecords := len(ir.RecordsOf(in)) > 0
		if !in.HasUses() && !hasRecords {
			continue
		}
		skipsSearch := isDeep && !hasRecords // records follow the value only where the search has been
		ssa := edit.NewSSA(in.Type(), in.Name())
		ssa.Define(r.header, in)
		ssa.Define(preheader, copies.Of(in))
		for _, u := range slices.Collect(in.Uses()) {
			switch at := u.Block(); {
			case at == r.header && u.Instr().Op() != ir.Phi:
			case at != r.header && r.loop.Contains(at) && skipsSearch:
				u.Set(ssa.AtEnd(body))
			default:
				ssa.Rewrite(u)
			}
		}
		ssa.RewriteRecords(in)
	}
}

// restoreForm gives the loop a preheader again, and an exit that the guard does not lead to.
func (r *rotation) restoreForm(guard *ir.Instr, body, exit *ir.Block) {
	edgeTo := func(from *ir.Instr, to *ir.Block) int { return slices.Index(slices.Collect(from.Succs()), to) }
	if r.Tree.Idom(exit) != guard.Block() {
		r.nest.RecomputeTree()
	}
	r.SplitEdge(guard, edgeTo(guard, body)).SetName(body.Name() + ".lr.ph")
	for _, pred := range slices.Collect(exit.Preds()) {
		if l := r.Loops.Of(pred); l != nil && !l.Contains(exit) && edgeTo(pred.Last(), exit) >= 0 {
			if own := r.SplitEdge(pred.Last(), edgeTo(pred.Last(), exit)); own != nil {
				exit.Function().InsertBlock(own, exit)
			}
		}
	}
}

// splitWeights shares a header's profile between its two copies. The profile does not say how often
// the loop is skipped; unless it must often be, that is taken to be once in 128 entries.
func splitWeights(guard, latch *ir.Instr, exit *ir.Block, alwaysEnters bool) {
	weights := latch.BranchWeights()
	if len(weights) != 2 || weights[0] == 0 || weights[1] == 0 {
		return
	}
	out := slices.Index(slices.Collect(latch.Succs()), exit)
	exits, stays, skips := weights[out], weights[1-out], uint64(0)
	switch {
	case alwaysEnters:
		stays = max(stays, exits)
	case stays < exits:
		skips = exits - stays
	default:
		for skips = 1; exits < 128 && stays < 1<<31; {
			exits, stays = 2*exits, 2*stays
		}
	}
	entries := exits - skips
	weights[out], weights[1-out] = skips, entries
	guard.SetBranchWeights(weights)
	weights[out], weights[1-out] = entries, stays-entries
	latch.SetBranchWeights(weights)
}
