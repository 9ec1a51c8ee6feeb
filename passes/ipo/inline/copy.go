package inline

// This file copies a callee's body into its caller, leaving out what the call's arguments make dead.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// copied pairs an instruction of the callee with its clone.
type copied struct{ original, clone *ir.Instr }

// copyBody appends the copy to the caller, where nothing leads to it yet.
func (x *expansion) copyBody() {
	cx := x.caller.Module().Context
	blockFor := func(b *ir.Block) (isNew bool) {
		if isNew = x.clones[b] == nil; isNew {
			x.clones[b] = cx.NewBlock(edit.Suffixed(b, ".i"))
		}
		return isNew
	}
	var cloneOf ir.InstrMap[*ir.Instr]
	cloneOf.Reset(x.callee)
	targets := make([]*ir.Block, 0, 4)
	blockFor(x.callee.Entry())
	for work := []*ir.Block{x.callee.Entry()}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		into := x.clones.Block(b)
		x.caller.InsertBlock(into, nil)
		uncopied := b.First() // the first whose debug records have no place yet, since it was folded away
		for in := range b.Instrs() {
			targets = targets[:0]
			if only := x.knownTarget(in); only != nil {
				targets = append(targets, only)
			} else if in.IsTerminator() {
				targets = slices.AppendSeq(targets, in.Succs())
			}
			for _, target := range targets {
				if blockFor(target) {
					work = append(work, target)
				}
			}
			if clone := x.copyInstr(in, into, targets); clone != nil {
				for ; uncopied != in.Next(); uncopied = uncopied.Next() {
					edit.Clones(nil).Records(uncopied, clone)
				}
				cloneOf.Set(in, clone)
			}
		}
	}
	x.blocks, x.copies = make([]*ir.Block, 0, x.callee.NumBlocks()), make([]copied, 0, x.callee.NumInstrs())
	for b := range x.callee.Blocks() {
		if x.clones[b] == nil {
			continue
		}
		x.caller.InsertBlock(x.clones.Block(b), nil)
		x.blocks = append(x.blocks, x.clones.Block(b))
		for in := range b.Instrs() {
			if clone := cloneOf.Get(in); clone != nil {
				x.connect(in, clone)
				x.copies = append(x.copies, copied{in, clone})
			}
		}
	}
}

func (x *expansion) knownTarget(in *ir.Instr) *ir.Block {
	if !in.IsCondBr() && in.Op() != ir.Switch {
		return nil
	}
	return targetFor(in, x.clones.Of(in.Operand(0)))
}

// copyInstr returns nil for an instruction that folds away.
func (x *expansion) copyInstr(in *ir.Instr, into *ir.Block, targets []*ir.Block) *ir.Instr {
	var clone *ir.Instr
	switch {
	case in.Op() == ir.Phi:
		clone = ir.NewPhi(in.Type(), in.NumOperands()).AddFlags(in.Flags())
		clone.CopyMetadata(in)
		x.clones[in] = clone
	case len(targets) < in.NumSuccs():
		clone = ir.NewBr(x.clones.Block(targets[0]))
		clone.CopyMetadata(in, ir.MDDbg, ir.MDLoop)
	default:
		clone = x.clones.Instr(in)
	}
	into.Append(clone.Named(edit.Suffixed(in, ".i")))
	if in.Op() != ir.Phi && edit.IsRemovable(clone) {
		if c := fold.Evaluate(clone); c != nil {
			x.clones[in] = c
			clone.Erase()
			return nil
		}
	}
	return clone
}

// connect fills in what could not be known while copying: phi entries, and the values of debug records.
func (x *expansion) connect(in, clone *ir.Instr) {
	if in.Op() == ir.Phi {
		x.addEntries(in, clone)
	}
	for _, record := range clone.Records() {
		spec := record.Spec()
		for _, v := range append(spec.Values, spec.Address) {
			if x.clones[v] != nil {
				record.Replace(v, x.clones[v])
			} else if ir.AsInstr(v) != nil {
				record.Replace(v, ir.Poison(v.Type()))
			}
		}
	}
}

func (x *expansion) addEntries(phi, clone *ir.Instr) {
	edges := map[*ir.Block]int{}
	for pred := range clone.Block().Preds() {
		edges[pred]++
	}
	for v, from := range phi.Incoming() {
		if pred, _ := x.clones[from].(*ir.Block); edges[pred] > 0 {
			edges[pred]--
			clone.AddIncoming(x.clones.Of(v), pred)
		}
	}
}

// tidy simplifies the copy, now that it sees the arguments, and merges its blocks where it can.
func (x *expansion) tidy() {
	for _, c := range x.copies {
		if c.clone.IsErased() || c.clone.Type().IsVoid() || c.clone.Has(ir.MustTail) {
			continue
		}
		if v := simplify.Instr(c.clone, facts.Query{}); v != nil {
			if ir.ReplaceAllUses(c.clone, v); edit.IsDead(c.clone) {
				c.clone.Erase()
			}
		}
	}
	for _, b := range x.blocks {
		edit.FoldTerminator(b, false)
	}
	reachable := ir.DepthFirst(x.blocks[0], func(*ir.Block) bool { return true }, func(*ir.Block) {})
	edit.DeleteBlocks(slices.DeleteFunc(slices.Clone(x.blocks), reachable.Has), false)
	for _, b := range x.blocks {
		for !b.IsErased() && b.Last().IsUncondBr() && b.Succ(0).SinglePred() != nil {
			name := b.Name()
			if !(edit.CFG{}).MergeIntoPred(b.Succ(0)) {
				break
			}
			b.SetName(name)
		}
	}
	x.blocks = slices.DeleteFunc(x.blocks, (*ir.Block).IsErased)
	x.copies = slices.DeleteFunc(x.copies, func(c copied) bool { return c.clone.IsErased() })
}
