// Package split cuts a coroutine at its suspend points.
//
// It first redraws the function so that each suspend point forks into a way out and a block where resuming starts
// (points.go). Whatever is live at such a block needs a field in the frame: values (spills.go) and allocas (objects.go).
// Once the frame is laid out (frame.go), the function is copied three times, each copy entered at those blocks, and
// what is left of the original is the ramp (parts.go).
package split

import (
	"errors"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

type coroutine struct {
	f         *ir.Function
	m         *ir.Module
	cx        *passes.Context
	id, begin *ir.Instr
	promise   *ir.Instr // its alloca, or nil
	tree      *dom.Tree

	points  []*point
	pointAt ir.BlockMap[*point] // by its resume block
	ends    ir.BlockSet         // the blocks that end in llvm.coro.end, after which only the ramp goes on

	spills  []*spill
	objects []*object // those that move to the frame
	frame   frame

	prologue []*ir.Instr // works out the addresses of the objects, which each part must do for itself
	optional []*ir.Instr // added here, and to be erased from the parts that do not need them
}

// Run turns each coroutine into a ramp, which starts it and returns at the first suspend point, and functions that
// resume and destroy it. What has to survive a suspend point moves to a frame.
func Run(scc []*ir.Function, cx *passes.Context) {
	for _, f := range scc {
		if f.HasAttr(ir.AttrPresplitCoroutine) && !coroabi.WarnOfOtherForm(f, cx) {
			splitCoroutine(f, cx)
		}
	}
}

// splitCoroutine splits a function. It panics with an error if that is not a well-formed coroutine.
func splitCoroutine(f *ir.Function, cx *passes.Context) {
	c := &coroutine{f: f, m: f.Module(), cx: cx}
	edit.DeleteUnreachableBlocks(f)
	if c.findBegin() {
		c.split()
	} else { // it is sure to fail before it starts
		c.answerSizes(0, 1)
		c.finishRamp()
	}
	attrs := f.Attrs()
	attrs.Fn = attrs.Fn.Without(ir.AttrPresplitCoroutine)
	f.SetAttrs(attrs)
}

func (c *coroutine) fail(why string) {
	panic(errors.New("the coroutine @" + c.f.Name() + " cannot be split: " + why))
}

// findBegin finds the coroutine's own start, among those of the ramps that were inlined into it.
func (c *coroutine) findBegin() bool {
	for _, id := range coroabi.Calls(c.f, intrinsic.CoroID) {
		if !coroabi.IsUnsplit(id) {
			continue
		}
		switch begins := coroabi.Users(id, intrinsic.CoroBegin); {
		case len(begins) == 0:
			coroabi.SettleOnHeap(id)
		case len(begins) > 1 || c.begin != nil:
			c.fail("it calls llvm.coro.begin more than once")
		default:
			c.id, c.begin = id, begins[0]
		}
	}
	tree := dom.New(c.f)
	for _, call := range coroabi.Calls(c.f, intrinsic.CoroSuspend, intrinsic.CoroFrame) {
		if c.begin == nil || !tree.AvailableAt(c.begin, call) {
			c.fail("it may reach " + call.Callee().Name() + " before llvm.coro.begin")
		}
		if call.Intrinsic() == intrinsic.CoroFrame {
			call.ReplaceWith(c.begin)
		}
	}
	return c.begin != nil
}

func (c *coroutine) split() {
	for b := range c.f.Blocks() {
		if b.Address() != nil {
			c.fail("the address of one of its blocks is taken")
		}
		if b.SinglePred() != nil {
			edit.FoldSingleEntryPhis(b)
		}
	}
	for _, call := range coroabi.Calls(c.f, intrinsic.CoroPromise) {
		coroabi.LowerPromise(call)
	}
	c.promise = ir.AsOp(ir.StripPointerCasts(c.id.Operand(coroabi.IDPromise)), ir.Alloca)
	c.id.SetOperand(coroabi.IDPromise, ir.Zero(c.id.Operand(coroabi.IDPromise).Type()))
	c.id.SetAttrs(c.id.Attrs().WithParam(coroabi.IDPromise, nil))
	attrs := c.begin.Attrs()
	attrs.Fn, attrs.Ret = attrs.Fn.Without(ir.AttrNoDuplicate), attrs.Ret.With(ir.Attr{Kind: ir.AttrNonNull})
	c.begin.SetAttrs(attrs)

	c.cutAtPoints()
	c.tree = dom.New(c.f)
	c.promoteExposed()
	c.findSpills()
	c.findObjects()
	c.layOut()
	c.report()
	c.answerSizes(c.frame.size, c.frame.align)
	c.insertSpills()
	c.moveObjects()
	if len(c.points) > 0 {
		c.makeParts()
	}
	c.finishRamp()
}

func (c *coroutine) answerSizes(size, align uint64) {
	for _, call := range coroabi.Calls(c.f, intrinsic.CoroSize, intrinsic.CoroAlign) {
		answer := size
		if call.Intrinsic() == intrinsic.CoroAlign {
			answer = align
		}
		call.ReplaceWith(ir.ConstInt(call.Type(), int64(answer)))
	}
}

func (c *coroutine) mayBeElided() bool { return len(coroabi.Users(c.id, intrinsic.CoroAlloc)) > 0 }

func (c *coroutine) finishRamp() {
	for _, call := range coroabi.Calls(c.f, intrinsic.CoroEnd, intrinsic.CoroSave, intrinsic.CoroIsInRamp) {
		if call.Intrinsic() == intrinsic.CoroIsInRamp {
			call.ReplaceWith(c.m.Bool(true))
		} else {
			call.Erase()
		}
	}
	switch {
	case c.begin == nil || len(c.points) > 0:
	case c.mayBeElided():
		c.cx.Did(c.begin, "%v never suspends, so its frame is an alloca", c.f)
		coroabi.SettleOnStack(c.id, c.frame.size, c.frame.align)
	default:
		coroabi.SettleOnHeap(c.id)
	}
	coroabi.Tidy(c.f)
	eraseUnused(c.optional)
}

func eraseUnused(instrs []*ir.Instr) {
	for _, in := range slices.Backward(instrs) {
		if !in.IsErased() {
			edit.EraseIfDead(in)
		}
	}
}
