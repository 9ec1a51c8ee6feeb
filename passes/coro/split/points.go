package split

// Suspend points are redrawn so that the control-flow graph says what can really happen:
//
//	        save; await_suspend
//	        br i1 true                  the fork
//	       /          \
//	  resume.N       the way out        which goes on to llvm.coro.end
//	  suspend
//
// The edge to resume.N stands for "later, in another call". From the save on, someone else may resume or destroy the
// coroutine, so neither the code up to the fork nor the way out may touch the frame.

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

type point struct {
	number        int
	final         bool
	save, suspend *ir.Instr
	transfer      *ir.Instr // the call just before the fork that resumes another coroutine, or nil
	fork          *ir.Instr
	resume, out   *ir.Block
}

func (c *coroutine) cutAtPoints() {
	var at ir.InstrMap[*point]
	for i, suspend := range c.suspends() {
		p := &point{number: i, suspend: suspend, save: ir.AsInstr(suspend.Operand(0))}
		p.final = ir.IsOne(suspend.Operand(1)) || coroabi.IsAfterUnwinding(suspend)
		suspend.SetOperand(0, ir.Zero(suspend.Operand(0).Type()))
		if p.save == nil || p.save.Intrinsic() != intrinsic.CoroSave || at.Get(p.save) != nil {
			p.save = edit.Before(suspend).Intrinsic(intrinsic.CoroSave, nil, []ir.Value{c.begin}, "")
		}
		at.Set(p.save, p)
		at.Set(suspend, p)
		c.points = append(c.points, p)
	}
	for _, await := range coroabi.Calls(c.f, intrinsic.CoroAwaitSuspendVoid, intrinsic.CoroAwaitSuspendBool, intrinsic.CoroAwaitSuspendHandle) {
		c.lowerAwait(await, &at)
	}
	for _, end := range coroabi.Calls(c.f, intrinsic.CoroEnd) {
		if !unwinds(end) {
			edit.CFG{}.SplitBefore(end.Next(), "after.end")
		}
	}
	for _, p := range c.points {
		c.cutAt(p)
	}
	for _, end := range coroabi.Calls(c.f, intrinsic.CoroEnd) {
		if !unwinds(end) {
			c.ends.Add(end.Block())
		}
	}
}

// suspends lists the suspends. Those after unwinding go if there is no other, since nothing is ever resumed then.
func (c *coroutine) suspends() []*ir.Instr {
	all := coroabi.Calls(c.f, intrinsic.CoroSuspend)
	if slices.ContainsFunc(all, func(in *ir.Instr) bool { return !coroabi.IsAfterUnwinding(in) }) {
		return all
	}
	for _, suspend := range all {
		suspend.ReplaceWith(ir.ConstInt(suspend.Type(), coroabi.Suspended))
	}
	return nil
}

func unwinds(end *ir.Instr) bool { return ir.IsOne(end.Operand(1)) }

// lowerAwait calls the wrapper of await_suspend. The intrinsic kept it from being inlined, which could have put its
// locals in a frame that it may destroy. If it returns a handle, that coroutine runs next: a symmetric transfer.
func (c *coroutine) lowerAwait(await *ir.Instr, at *ir.InstrMap[*point]) {
	spec, result := await.Spec(), await.Type()
	transfers := await.Intrinsic() == intrinsic.CoroAwaitSuspendHandle
	if transfers {
		result = c.begin.Type()
	}
	spec.Callee, spec.Args, spec.Attrs = spec.Args[2], spec.Args[:2], spec.Attrs.WithParam(2, nil)
	spec.Type = ir.FunctionOf(result, spec.Type.Params()[:2], false)
	if wrapper, ok := spec.Callee.(*ir.Function); ok {
		spec.Conv = wrapper.CallConv()
	}
	call := spec.New()
	await.ReplaceWithNew(call)
	if !transfers {
		return
	}
	next := after(call, edit.CFG{})
	p := pointAhead(next, at)
	if p != nil {
		next = p.suspend
	}
	b := edit.Before(next)
	b.Loc = call.Loc()
	transfer := b.Add(ir.CallSpec{
		Op: ir.Call, Type: coroabi.PartType(c.m.Context), Conv: ir.FastCallConv,
		Callee: coroabi.AskPart(b, call, coroabi.Resume), Args: []ir.Value{call},
	}.New(), "")
	if p != nil {
		p.transfer = transfer
	}
}

// after is the first instruction before which a result can be used, or nil if that is in a catchswitch's block.
func after(in *ir.Instr, cfg edit.CFG) *ir.Instr {
	switch {
	case in.Op() == ir.Phi:
		return in.Block().FirstInsertionPoint()
	case !in.IsTerminator():
		return in.Next()
	case in.Succ(0).SinglePred() == nil:
		cfg.SplitEdge(in, 0)
	}
	return in.Succ(0).FirstInsertionPoint()
}

// pointAhead finds the suspend point that straight-line code leads to, if there is one and it has no transfer yet.
func pointAhead(in *ir.Instr, at *ir.InstrMap[*point]) *point {
	for in.Intrinsic() != intrinsic.CoroSuspend {
		switch {
		case !in.IsTerminator():
			in = in.Next()
		case in.IsUncondBr() && in.Succ(0).SinglePred() != nil:
			in = in.Succ(0).First()
		default:
			return nil
		}
	}
	if at.Get(in).transfer != nil {
		return nil
	}
	return at.Get(in)
}

func (c *coroutine) cutAt(p *point) {
	before := p.suspend.Block()
	p.resume = edit.CFG{}.SplitBefore(p.suspend, "resume."+strconv.Itoa(p.number))
	c.pointAt.Set(p.resume, p)
	if p.out = coroabi.Target(p.suspend, coroabi.Suspended); p.out != nil {
		edit.CopyPhiEntries(p.out, before, p.resume)
		if p.final && coroabi.Target(p.suspend, coroabi.Resumed) == p.out { // what only the way out uses need not be kept
			edit.BranchTo(p.resume.Terminator(), coroabi.Target(p.suspend, coroabi.Destroyed), true)
		}
	} else { // the code that tells the results apart is shared
		p.out = edit.CFG{}.SplitBefore(p.suspend.Next(), "after.suspend")
		result := ir.NewPhi(p.suspend.Type(), 2)
		p.out.Prepend(result)
		ir.ReplaceAllUses(p.suspend, result)
		result.AddIncoming(p.suspend, p.resume)
		result.AddIncoming(ir.ConstInt(result.Type(), coroabi.Suspended), before)
	}
	p.fork = ir.NewCondBr(c.m.Bool(true), p.resume, p.out)
	before.Terminator().ReplaceWithNew(p.fork)
}

// resumesBefore walks back from the tops of some blocks, and lists the points whose resume blocks it comes to. It does
// not enter the blocks where what is looked for is defined.
func (c *coroutine) resumesBefore(work []*ir.Block, defines func(*ir.Block) bool) (points []*point) {
	var seen ir.BlockSet
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if !seen.Add(b) {
			continue
		}
		if p := c.pointAt.Get(b); p != nil {
			points = append(points, p)
			continue
		}
		for pred := range b.Preds() {
			if !c.onlyRampGoes(pred, b) && !defines(pred) {
				work = append(work, pred)
			}
		}
	}
	slices.SortFunc(points, func(p, q *point) int { return p.number - q.number })
	return points
}

// onlyRampGoes reports whether an edge is never taken once the coroutine has been resumed.
func (c *coroutine) onlyRampGoes(from, to *ir.Block) bool {
	if br := from.Terminator(); br.IsCondBr() {
		test := ir.AsInstr(br.Operand(0))
		return test != nil && test.Intrinsic() == intrinsic.CoroIsInRamp && test.Block() == from && br.Succ(1) != to
	}
	return c.ends.Has(from)
}

// reachedFrom lists the blocks that paths from the ends of some blocks come to, up to and including those that stop them.
func (c *coroutine) reachedFrom(from []*ir.Block, stops func(*ir.Block) bool) (reached []*ir.Block) {
	var seen ir.BlockSet
	for work := slices.Clone(from); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if c.ends.Has(b) {
			continue
		}
		for succ := range b.Succs() {
			if !seen.Add(succ) {
				continue
			}
			if reached = append(reached, succ); !stops(succ) {
				work = append(work, succ)
			}
		}
	}
	return reached
}

func (c *coroutine) isResume(b *ir.Block) bool { return c.pointAt.Get(b) != nil }

// afterSaves finds the instructions between each save and its fork.
func (c *coroutine) afterSaves() (set ir.InstrSet) {
	var seen ir.BlockSet
	for _, p := range c.points {
		for work := []*ir.Block{p.fork.Block()}; len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			in := b.Last()
			for ; in != nil && in != p.save; in = in.Prev() {
				set.Add(in)
			}
			if in == nil && seen.Add(b) {
				work = slices.AppendSeq(work, b.Preds())
			}
		}
	}
	return set
}

// waysOut finds the blocks that may run after the coroutine has suspended.
func (c *coroutine) waysOut() (set ir.BlockSet) {
	var forks []*ir.Block
	for _, p := range c.points {
		forks = append(forks, p.fork.Block())
	}
	for _, b := range c.reachedFrom(forks, c.isResume) {
		set.Add(b)
	}
	return set
}
