// Package dse removes the writes that make no difference: those whose bytes are overwritten, freed or
// out of sight before anything can read them, and those that store what memory already holds.
//
// For each write it follows control flow forwards with the set of bytes that still hold what was
// written, which is liveness analysis on demand. Writes are judged last to first, so that removing
// a copy can reveal that the writes to its source are dead too.
package dse

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Run optimizes a function.
func Run(f *ir.Function, cx *passes.Context) {
	e := &eliminator{f: f, cx: cx}
	e.rank.Reset(f)
	for i, b := range f.ReversePostOrder() {
		e.rank.Set(b, i)
		for in := range b.Instrs() {
			if in.MayWriteMemory() && isRemovable(in) && alias.Written(in).Ptr != nil {
				e.writes = append(e.writes, in)
			}
		}
	}
	if len(e.writes) == 0 {
		return
	}
	e.tree, e.hidden = cx.DomTree(f), map[ir.Value]visibility{}
	e.aa = alias.For(f, e.tree, &cx.Cache).WithEscapeOrder(cx.Loops(f))
	e.memory = memssa.Later(e.tree, e.aa)
	e.visits.Reset(f)
	e.forEachWrite(e.absorbLaterStores)
	e.removeDeadWrites()
	before := f.Epoch()
	e.forEachWrite(e.removeIfUnchanging)
	e.forEachWrite(e.trim)
	e.removeRepeats()
	if f.Epoch() != before {
		e.removeDeadWrites()
	}
	if cx.Listening() {
		e.forEachWrite(e.explain)
	}
}

type eliminator struct {
	f      *ir.Function
	cx     *passes.Context
	tree   *dom.Tree
	aa     *alias.Analysis
	memory *memssa.Lazy
	rank   ir.BlockMap[int] // the position in reverse postorder
	writes []*ir.Instr      // the candidates, in that order
	hidden map[ir.Value]visibility
	ending *ir.BlockSet // the blocks from which the function can end; nil until needed

	visits ir.BlockMap[[2]visit] // in the write's own iteration, and in later ones
	round  int
	work   []path
}

// isRemovable reports whether an instruction does nothing that matters but write.
func isRemovable(in *ir.Instr) bool {
	switch in.Intrinsic() {
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd, intrinsic.InvariantStart, intrinsic.InvariantEnd:
		return false
	}
	if in.Op() == ir.Call {
		return !in.IsVolatile() && !in.HasUses() && in.AlwaysContinues() && !in.Has(ir.MustTail)
	}
	return in.Op() == ir.Store && in.IsUnordered()
}

func (e *eliminator) forEachWrite(visit func(*ir.Instr)) {
	for _, write := range e.writes {
		if !write.IsErased() {
			visit(write)
		}
	}
}

func (e *eliminator) removeDeadWrites() {
	// A removed write may have been the only escape of an object, whose own writes can then go.
	for again := true; again; {
		again = false
		clear(e.hidden)
		for _, write := range slices.Backward(e.writes) {
			if write.IsErased() {
				continue
			}
			if fate := e.follow(write, false); len(fate.needed) == 0 {
				e.reportDead(write, fate)
				again = again || write.Op() == ir.Store && write.Operand(0).Type().IsPointer() &&
					alias.IsLocal(facts.UnderlyingObject(write.Operand(0)))
				e.erase(write)
			}
		}
	}
}

func (e *eliminator) reportDead(write *ir.Instr, fate fate) {
	address := alias.Written(write).Ptr
	if fate.overwriter != nil {
		e.cx.Did(write, "removed this write to %v: it is overwritten before anything can read it", address)
	} else {
		e.cx.Did(write, "removed this write to %v: nothing reads it for as long as that memory lives", address)
	}
}

// explain says why a write stays although a later one in its block overwrites it.
func (e *eliminator) explain(write *ir.Instr) {
	const lookAhead = 20
	later := write.Next()
	for n := 0; write.Op() == ir.Store && later != nil && n < lookAhead; later, n = later.Next(), n+1 {
		if later.Op() != ir.Store || later.Address() != write.Address() {
			continue
		}
		if reader := e.follow(write, false).reader; reader != nil && reader.Block() == write.Block() && reader.ComesBefore(later) {
			e.cx.Missed(write, "this store to %v stays although it is overwritten: %v may let it be seen first", write.Address(), reader)
		}
		return
	}
}

// erase removes a write, and whatever was computed only for it.
func (e *eliminator) erase(write *ir.Instr) {
	operands := write.OperandValues()
	e.memory.Remove(write)
	write.Erase()
	for _, operand := range operands {
		edit.EraseDead(operand, e.memory.Remove)
	}
}

// visibility says when the caller is sure not to see an object's content.
type visibility struct{ afterReturn, afterUnwind bool }

func (e *eliminator) hiddenFromCaller(object ir.Value) visibility {
	hidden, ifUncaptured := alias.HiddenOnUnwind(object)
	if arg, ok := object.(*ir.Arg); ok {
		return visibility{slices.ContainsFunc([]ir.AttrKind{ir.AttrByVal, ir.AttrInAlloca, ir.AttrDeadOnReturn}, arg.Attrs().Has), hidden}
	}
	if !ifUncaptured {
		return visibility{hidden, hidden}
	}
	v, known := e.hidden[object]
	if !known {
		v = visibility{alias.CapturedOrReturned(object)&ir.CapturesProvenance == 0, alias.Captured(object)&ir.CapturesProvenance == 0}
		e.hidden[object] = v
	}
	return v
}
