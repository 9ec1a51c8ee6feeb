package inline

// The cost of inlining is that of the callee's instructions that would be left, once the call's
// constant arguments have been folded through it and the caller's allocas have become registers.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// maxRecursiveFrame bounds the stack, in bytes, that a recursive caller may gain.
const maxRecursiveFrame = 1024

// estimation walks the blocks of a callee that one call can reach.
type estimation struct {
	cost, threshold int
	refusal         string

	call         *ir.Instr
	callee       *ir.Function
	prices       cost.Model
	looksThrough bool // at indirect calls that become direct

	tables
	dead ir.BlockSet

	isClobbered    bool // memory may have changed
	reloadSavings  int
	instrs, vector int
	frame          uint64
	hasReturned    bool

	account account
}

// tables keep their room from one estimation to the next.
type tables struct {
	constants analysis.ValueMap[ir.Constant]
	addresses analysis.ValueMap[address]
	allocas   analysis.ValueMap[saving] // of the caller
	onlySucc  analysis.ValueMap[*ir.Block]
	loaded    analysis.ValueMap[bool]
	work      []*ir.Block
}

func (t *tables) clear() {
	t.constants.Clear()
	t.addresses.Clear()
	t.allocas.Clear()
	t.onlySucc.Clear()
	t.loaded.Clear()
}

// saving is what is saved if an alloca becomes registers.
type saving struct {
	isPossible bool
	amount     int
}

// address is a pointer of the callee, as a pointer of the caller plus a constant.
type address struct {
	base   ir.Value
	offset int64
}

func (e *estimation) pays() bool { return e.cost < e.threshold }

// estimate overwrites e with the estimation for a call, and returns it.
func (e *estimation) estimate(call *ir.Instr, callee *ir.Function, b budget, looksThrough bool, narrator *story.Narrator) *estimation {
	e.clear()
	*e = estimation{call: call, callee: callee, prices: cost.For(callee), looksThrough: looksThrough, account: account{Narrator: narrator}, tables: e.tables}
	var oneBlockBonus, vectorBonus int
	if b.hasBonuses {
		oneBlockBonus, vectorBonus = b.threshold/2, b.threshold*3/2
	}
	e.raiseThreshold(b.threshold, b.reason)
	e.raiseThreshold(oneBlockBonus, "the hope that the callee comes out as one block")
	e.raiseThreshold(vectorBonus, "the hope that it is mostly vector code")
	e.charge(-callCost(call), "the call and its arguments, which would go away")
	if b.rewardsLastCall && e.isLastCall() {
		e.charge(-lastCallBonus, "the last call of a local function, which would go away too")
	}
	if callee.CallConv() == ir.ColdCallConv {
		e.charge(coldConvPenalty, "the calling convention coldcc")
	}
	e.bindArguments()
	e.tellArguments()
	if e.walk(oneBlockBonus); e.vector <= e.instrs/10 {
		e.raiseThreshold(-vectorBonus, "having next to no vector code")
	} else if e.vector <= e.instrs/2 {
		e.raiseThreshold(-vectorBonus/2, "having only some vector code")
	}
	if call.Function().HasAttr(ir.AttrMinSize) && e.pays() {
		for _, l := range new(analysis.Cache).Loops(callee).TopLevel() {
			if !e.dead.Has(l.Header()) {
				e.charge(callPenalty, "a loop, in a caller that is minsize")
			}
		}
	}
	if e.frame > maxRecursiveFrame && slices.ContainsFunc(slices.Collect(call.Function().Users()), func(in *ir.Instr) bool { return in.Function() == call.Function() }) {
		e.refusal = "the caller is recursive, and its frame would grow too much"
	}
	if limit, isLimited := call.Function().Attrs().Fn.Lookup("inline-max-stacksize"); isLimited && e.frame > uint64(number(limit)) {
		e.refusal = "it needs more stack than the caller's inline-max-stacksize allows"
	}
	e.tellVerdict()
	return e
}

func (e *estimation) charge(amount int, reason string) {
	e.cost += amount
	e.tellChange(reason)
}

func (e *estimation) raiseThreshold(amount int, reason string) {
	e.threshold += amount
	e.tellChange(reason)
}

func (e *estimation) isLastCall() bool {
	if !e.callee.Linkage().IsLocal() || e.call.CalledFunction() != e.callee {
		return false
	}
	ir.RemoveDeadConstantUsers(e.callee)
	return e.callee.HasOneUse()
}

func (e *estimation) bindArguments() {
	for i, arg := range e.callee.Args() {
		actual := e.call.Operand(i)
		if c, ok := actual.(ir.Constant); ok {
			e.constants.Set(arg, c)
		}
		if actual.Type().IsPointer() {
			base, offset := facts.StripOffsets(actual, true)
			e.addresses.Set(arg, address{base, offset})
			if ir.AsOp(base, ir.Alloca) != nil {
				e.allocas.Set(base, saving{isPossible: true})
			}
		}
	}
}

func (e *estimation) walk(oneBlockBonus int) {
	var queued ir.BlockSet
	assumptions := onlyAssumed(e.callee)
	e.work = append(e.work[:0], e.callee.Entry())
	for i := 0; i < len(e.work); i++ {
		b := e.work[i]
		for in := range b.Instrs() {
			if e.refusal == "" {
				e.refusal = whyUnmovable(in)
			}
			if e.refusal != "" || !e.pays() {
				return
			}
			if assumptions.Has(in) {
				continue
			}
			if e.instrs++; in.Type().IsVector() || in.Op() == ir.ExtractElement {
				e.vector++
			}
			if !e.isFree(in) {
				e.cost += instrCost
			}
			e.tellInstr(in)
		}
		only := e.knownSucc(b.Last())
		if only != nil {
			e.onlySucc.Set(b, only)
			e.markDead(slices.Collect(b.Succs()))
		} else if b.NumSuccs() > 1 {
			e.raiseThreshold(-oneBlockBonus, "a branch that would be left")
			oneBlockBonus = 0
		}
		for succ := range b.Succs() {
			if (only == nil || succ == only) && queued.Add(succ) {
				e.work = append(e.work, succ)
			}
		}
	}
}

// onlyAssumed finds the calls of llvm.assume, and what is computed only for them. None of it becomes code.
func onlyAssumed(f *ir.Function) (found ir.InstrSet) {
	if f.Module().Function("llvm.assume") == nil {
		return found
	}
	for b := f.LastBlock(); b != nil; b = b.Prev() {
		for in := range b.Backward() {
			isNeeded := !in.HasUses() || in.MayHaveSideEffects() || in.IsTerminator()
			for u := in.FirstUse(); u != nil && !isNeeded; u = u.Next() {
				isNeeded = !found.Has(u.Instr())
			}
			if !isNeeded || in.Intrinsic() == intrinsic.Assume {
				found.Add(in)
			}
		}
	}
	return found
}

func (e *estimation) knownSucc(terminator *ir.Instr) *ir.Block {
	if !terminator.IsCondBr() && terminator.Op() != ir.Switch {
		return nil
	}
	return targetFor(terminator, e.valueOf(terminator.Operand(0)))
}

// targetFor is where a branch or a switch goes if its condition is v, or nil if v is not a number.
func targetFor(terminator *ir.Instr, v ir.Value) *ir.Block {
	switch c := ir.AsConst(v); {
	case c == nil || c.Kind() != ir.IntConst:
		return nil
	case terminator.Op() == ir.Switch:
		return terminator.Succ(terminator.FindCase(c) + 1)
	case c.Int().IsZero():
		return terminator.Succ(1)
	}
	return terminator.Succ(0)
}

func (e *estimation) isDeadEdge(from, to *ir.Block) bool {
	only := e.onlySucc.Get(from)
	return e.dead.Has(from) || (only != nil && only != to)
}

func (e *estimation) markDead(candidates []*ir.Block) {
	for work := candidates; len(work) > 0; work = work[1:] {
		b := work[0]
		isLive := slices.ContainsFunc(slices.Collect(b.Preds()), func(pred *ir.Block) bool { return !e.isDeadEdge(pred, b) })
		if !isLive && e.dead.Add(b) {
			work = slices.AppendSeq(work, b.Succs())
		}
	}
}

func (e *estimation) valueOf(v ir.Value) ir.Value {
	if c := e.constants.Get(v); c != nil {
		return c
	}
	return v
}

// promotable is the caller's alloca that a value points into, if that can still become registers.
func (e *estimation) promotable(v ir.Value) *ir.Instr {
	alloca := ir.AsInstr(e.addresses.Get(v).base)
	if alloca == nil || !e.allocas.Get(alloca).isPossible {
		return nil
	}
	return alloca
}

// pin keeps in memory the alloca that a value points into, and takes back what it saved.
func (e *estimation) pin(v ir.Value) {
	if alloca := e.promotable(v); alloca != nil {
		e.cost += e.allocas.Get(alloca).amount
		e.allocas.Set(alloca, saving{})
		e.clobber()
	}
}

// pinOperands pins the first n operands of an instruction.
func (e *estimation) pinOperands(in *ir.Instr, n int) {
	for i := 0; i < n && e.allocas.Len() > 0; i++ {
		e.pin(in.Operand(i))
	}
}

// clobber takes back what was saved by loading an address only once.
func (e *estimation) clobber() {
	e.cost, e.reloadSavings, e.isClobbered = e.cost+e.reloadSavings, 0, true
}
