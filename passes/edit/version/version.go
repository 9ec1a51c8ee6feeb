// Package version lets a pass assume that some accesses of a loop never meet. A test before the loop compares the
// memory that they span, and runs an untouched copy of the loop if it overlaps.
package version

import (
	"slices"

	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
)

// Pair is two accesses that are to be kept apart.
type Pair [2]*ir.Instr

// CanTest reports whether a loop can be copied, and the spans of all pairs be compared before it.
func CanTest(d *depend.Loop, x *expand.Expander, pairs []Pair) bool {
	isKnown := func(access *ir.Instr) bool {
		low, high := d.Span(access)
		return low != nil && x.IsSafe(low, d.Preheader().Last()) && x.IsSafe(high, d.Preheader().Last())
	}
	for _, pair := range pairs {
		if !isKnown(pair[0]) || !isKnown(pair[1]) || pair[0].Address().Type() != pair[1].Address().Type() {
			return false
		}
		// Two spans in one object nearly always overlap, so the test would be in vain.
		if d.Scev.Base(d.Scev.Of(pair[0].Address())) == d.Scev.Base(d.Scev.Of(pair[1].Address())) {
			return false
		}
	}
	return CanCopy(d)
}

// CanCopy reports whether a loop's blocks may exist twice.
func CanCopy(d *depend.Loop) bool {
	return !slices.ContainsFunc(d.Blocks(), func(b *ir.Block) bool {
		isPlainBranch := b.Last().Op() == ir.Br || b.Last().Op() == ir.Switch
		cannotBeCopied := func(in *ir.Instr) bool { return !edit.CanDuplicate(in) }
		return !isPlainBranch || b.Address() != nil || slices.ContainsFunc(slices.Collect(b.Instrs()), cannotBeCopied)
	})
}

// Conflict computes, before the loop, whether the spans of any pair overlap.
func Conflict(d *depend.Loop, x *expand.Expander, pairs []Pair) (conflict ir.Value) {
	at := d.Preheader().Last()
	var spans [][4]ir.Value
	for _, pair := range pairs {
		var bounds [4]ir.Value
		for i, access := range pair {
			low, high := d.Span(access)
			for j, bound := range [...]*scev.Expr{low, high} {
				bounds[2*i+j] = x.Expand(bound, at)
			}
		}
		if !slices.Contains(spans, bounds) {
			spans = append(spans, bounds)
		}
	}
	b := edit.Before(at)
	for _, s := range spans {
		overlap := b.Binary(ir.And, 0, b.Compare(ir.ULT, s[0], s[3], "bound0"), b.Compare(ir.ULT, s[2], s[1], "bound1"), "found.conflict")
		if conflict != nil {
			overlap = b.Binary(ir.Or, 0, conflict, overlap, "conflict.rdx")
		}
		conflict = overlap
	}
	return conflict
}

// Fork makes a loop in LCSSA form run only if a conflict is false, and else a copy of it. It returns the loop's new
// preheader and the copy's latch. It keeps no analysis up to date.
func Fork(d *depend.Loop, conflict ir.Value) (preheader, copiedLatch *ir.Block) {
	test, name, exit := d.Preheader(), d.Header().Name(), d.Exits()[0]
	preheader = edit.CFG{}.SplitBefore(test.Last(), name+".ph")
	test.SetName(name + ".lver.check")
	clones := edit.Clones{}
	clones.Blocks(append([]*ir.Block{preheader}, d.Blocks()...), ".lver.orig", test.Function(), preheader)
	test.Last().ReplaceWithNew(ir.NewCondBr(conflict, clones.Block(preheader), preheader))
	for phi := range exit.Phis() {
		phi.AddIncoming(clones.Of(phi.IncomingFrom(d.Latch())), clones.Block(d.Latch()))
	}
	for _, latch := range []*ir.Block{clones.Block(d.Latch()), d.Latch()} {
		edit.CFG{}.SplitPreds(exit, []*ir.Block{latch}, ".loopexit")
	}
	return preheader, clones.Block(d.Latch())
}
