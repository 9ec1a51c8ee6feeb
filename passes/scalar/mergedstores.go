// Merged store motion: the two arms of an if that end by storing to one address share one store after the join.

package scalar

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// maxStorePairs bounds the stores of one arm times the length of the other, since each pair is compared.
const maxStorePairs = 250

// MergeStores sinks matching stores out of the arms of each diamond. If other blocks lead to the join
// too, it does so only with splitJoin, which gives the arms a join of their own.
func MergeStores(f *ir.Function, cx *passes.Context, splitJoin bool) {
	for _, head := range slices.Collect(f.Blocks()) {
		if d, ok := diamondBelow(head); ok && cx.DomTree(f).Reachable(head) {
			d.sinkStores(cx, splitJoin)
		}
	}
}

type diamond struct{ left, right, join *ir.Block }

func diamondBelow(head *ir.Block) (diamond, bool) {
	if !head.Last().IsCondBr() {
		return diamond{}, false
	}
	isArm := func(b *ir.Block) bool { return b.SinglePred() != nil && b.Last().IsUncondBr() }
	left, right := head.Succ(0), head.Succ(1)
	if !isArm(left) || !isArm(right) || left.Succ(0) != right.Succ(0) {
		return diamond{}, false
	}
	return diamond{left, right, left.Succ(0)}, true
}

func (d diamond) sinkStores(cx *passes.Context, splitJoin bool) {
	f, rightLen, tried := d.join.Function(), d.right.Len(), 0
	isShared := d.join.NumPreds() > 2
	for store := d.left.Last(); store != nil; store = store.Prev() {
		if store.Op() != ir.Store || !store.IsSimple() {
			continue
		}
		if tried++; tried*rightLen >= maxStorePairs {
			return
		}
		twin := d.twinOf(store, alias.For(f, cx.DomTree(f), &cx.Cache), cx)
		switch {
		case twin == nil:
			continue
		case !addressesMerge(store, twin):
			cx.Missed(store, "both arms store to %v, but they do not compute that address alike", store.Address())
			return
		case isShared && !splitJoin:
			cx.Missed(store, "both arms store to %v, but other blocks lead to %v too", store.Address(), d.join)
			return
		case isShared:
			d.join, isShared = edit.CFG{}.SplitPreds(d.join, []*ir.Block{d.left, d.right}, ".sink.split"), false
		}
		cx.Did(store, "both arms stored to %v: now one store does, in %v", store.Address(), d.join)
		d.merge(store, twin)
		store = d.left.Last() // it may have held back a store below it
	}
}

// twinOf finds the store of the right arm that can sink together with one of the left.
func (d diamond) twinOf(store *ir.Instr, aa *alias.Analysis, cx *passes.Context) *ir.Instr {
	for twin := range d.right.Backward() {
		if twin.Op() != ir.Store || !storeAlike(store, twin) || aa.Alias(alias.Of(store), alias.Of(twin)) != alias.Must {
			continue
		}
		obstacle := cmp.Or(obstacleBelow(store, aa), obstacleBelow(twin, aa))
		if obstacle == nil {
			return twin
		}
		cx.Missed(store, "both arms store to %v, but the stores cannot sink past %v", store.Address(), obstacle)
		break
	}
	return nil
}

// storeAlike does not let an integer stand for a pointer, whose provenance it would lose.
func storeAlike(a, b *ir.Instr) bool {
	x, y := a.AccessType(), b.AccessType()
	return b.IsSimple() && a.Align() == b.Align() && (x == y || ir.CastIsValid(ir.BitCast, x, y))
}

// obstacleBelow finds what follows a store in its block, and may throw or touch its memory.
func obstacleBelow(store *ir.Instr, aa *alias.Analysis) *ir.Instr {
	for in := store.Next(); in != nil; in = in.Next() {
		if in.MayThrow() || aa.ModRef(in, alias.Of(store)) != ir.NoModRef {
			return in
		}
	}
	return nil
}

// addressesMerge reports whether two stores have one address, or each its own copy of one getelementptr.
func addressesMerge(a, b *ir.Instr) bool {
	ownAddress := func(store *ir.Instr) *ir.Instr {
		if gep := ir.AsOp(store.Address(), ir.GetElementPtr); gep != nil && gep.HasOneUse() && gep.Block() == store.Block() {
			return gep
		}
		return nil
	}
	x, y := ownAddress(a), ownAddress(b)
	areCopies := x != nil && y != nil && x.SameComputation(y)
	return a.Address() == b.Address() || (areCopies && x.Flags() == y.Flags())
}

func (d diamond) merge(store, twin *ir.Instr) {
	mine := edit.Before(store).Cast(ir.BitCast, store.Operand(0), twin.AccessType(), "")
	if theirs := twin.Operand(0); mine != theirs {
		phi := ir.NewPhi(mine.Type(), 2).Named(theirs.Name() + ".sink")
		d.join.Prepend(phi)
		phi.AddIncoming(mine, d.left)
		phi.AddIncoming(theirs, d.right)
		edit.SetMergedLoc(phi, store.Loc(), twin.Loc())
		store.SetOperand(0, phi)
	}
	edit.CombineMetadata(store, twin, true)
	edit.SetMergedLoc(store, store.Loc(), twin.Loc())
	store.MoveBefore(d.join.FirstInsertionPoint())
	address, twinAddress := store.Address(), twin.Address()
	twin.Erase()
	if address != twinAddress {
		gep, twinGEP := ir.AsInstr(address), ir.AsInstr(twinAddress)
		gep.MoveBefore(store)
		edit.SetMergedLoc(gep, gep.Loc(), twinGEP.Loc())
		edit.EraseIfDead(twinGEP)
	}
}
