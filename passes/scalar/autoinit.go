// Sinking of automatic initialization. The stores that -ftrivial-auto-var-init puts in the entry block move
// down to the nearest common dominator of all that touches their variable, or above any cycle around that.

package scalar

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// MoveAutoInit initializes a variable only on the paths that may use it.
func MoveAutoInit(f *ir.Function, cx *passes.Context) {
	// Last first, so that those that go to one block keep their order.
	for _, init := range slices.Collect(f.Entry().Backward()) {
		if !isAutoInit(init) {
			continue
		}
		if home := latestHome(init, cx); home == nil {
			cx.Missed(init, "%v is initialized on entry: no later block comes before all its uses", alias.Written(init).Ptr)
		} else {
			cx.Did(init, "%v is now initialized in %v, since no other path uses it", alias.Written(init).Ptr, home)
			init.MoveBefore(home.FirstInsertionPoint())
		}
	}
}

func isAutoInit(in *ir.Instr) bool {
	notes := in.Metadata(ir.MDAnnotation)
	if notes == nil || !slices.Contains(notes.Operands(), ir.Metadata(ir.MDString("auto-init"))) {
		return false
	}
	isPlainWrite := (in.Op() == ir.Store && in.IsSimple()) || (in.IsMemIntrinsic() && !in.IsVolatile())
	if !isPlainWrite || ir.AsOp(facts.UnderlyingObject(alias.Written(in).Ptr), ir.Alloca) == nil {
		return false
	}
	isCopy := in.IsCall() && in.Operand(1).Type().IsPointer()
	return !isCopy || alias.IsConstant(alias.Around(in.Operand(1)))
}

// latestHome is a block other than the entry that runs at most once, and before every access of what is initialized.
func latestHome(init *ir.Instr, cx *passes.Context) *ir.Block {
	f := init.Function()
	tree := cx.DomTree(f)
	aa, variable := alias.For(f, tree, &cx.Cache), alias.Written(init)
	var home *ir.Block
	var ends []*ir.Instr
	for in := range f.Instrs() {
		isEarlier := in.Block() == init.Block() && !init.ComesBefore(in)
		switch {
		case isEarlier || !tree.Reachable(in.Block()) || aa.ModRef(in, variable) == ir.NoModRef:
		case in.Intrinsic() == intrinsic.LifetimeEnd:
			ends = append(ends, in)
		default:
			home = tree.Common(cmp.Or(home, in.Block()), in.Block())
		}
	}
	for ; home != nil && !home.IsEntry(); home = tree.Idom(home) {
		top := home.FirstInsertionPoint()
		mayBeDead := top == nil || slices.ContainsFunc(ends, func(end *ir.Instr) bool { return end != top && aa.MayReach(end, top) })
		if !mayBeDead && !isInCycle(home) {
			return home
		}
	}
	return nil
}

func isInCycle(b *ir.Block) bool {
	reached := ir.DepthFirst(b, func(*ir.Block) bool { return true }, func(*ir.Block) {})
	return slices.ContainsFunc(slices.Collect(b.Preds()), reached.Has)
}
