package simplifycfg

// Hoisting: what all the successors of a block start with moves into that block.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// maxSkipped is how many differing instructions hoisting looks past.
const maxSkipped = 20

// A row has one instruction from each of several blocks, which are read in step.
type row []*ir.Instr

func (r row) all(holds func(*ir.Instr) bool) bool {
	return !slices.ContainsFunc(r, func(in *ir.Instr) bool { return !holds(in) })
}

// step returns the row of each instruction's neighbour, or nil if one has none.
func (r row) step(neighbour func(*ir.Instr) *ir.Instr) row {
	next := make(row, len(r))
	for i, in := range r {
		if next[i] = neighbour(in); next[i] == nil {
			return nil
		}
	}
	return next
}

// isOneOperation reports whether one instruction could stand for the row, given the right operands.
func (r row) isOneOperation() bool {
	first := r[0]
	return r[1:].all(func(in *ir.Instr) bool {
		if !in.IsCall() || !first.IsCall() {
			return first.SameOperation(in) && first.Align() == in.Align()
		}
		if _, ok := edit.CommonAttrs(first.Attrs(), in.Attrs()); !ok || in.Op() != first.Op() || in.Has(ir.MustTail) || first.Has(ir.MustTail) {
			return false
		}
		sameTag := func(x, y ir.Bundle) bool { return x.Tag == y.Tag && len(x.Operands) == len(y.Operands) }
		sameType := func(x, y ir.Value) bool { return x.Type() == y.Type() }
		return in.ElemType() == first.ElemType() && in.CallConv() == first.CallConv() && in.Flags()&^ir.OptionalFlags == first.Flags()&^ir.OptionalFlags &&
			slices.EqualFunc(in.Bundles(), first.Bundles(), sameTag) && slices.EqualFunc(in.OperandValues(), first.OperandValues(), sameType)
	})
}

// isOneComputation reports whether the instructions compute the same, perhaps with their operands swapped.
func (r row) isOneComputation() bool {
	first := r[0]
	return r[1:].all(func(in *ir.Instr) bool {
		if in.Op() != first.Op() || in.NumOperands() != first.NumOperands() {
			return false
		}
		isMirror := in.NumOperands() == 2 && in.Operand(0) == first.Operand(1) && in.Operand(1) == first.Operand(0)
		if isMirror && (in.Op().IsCommutative() || in.Op().IsCompare() && in.Predicate() == first.Predicate().Swapped()) {
			return true
		}
		return slices.Equal(in.OperandValues(), first.OperandValues()) && row{first, in}.isOneOperation()
	})
}

// fuse makes the first instruction stand for the row, and erases the others.
func (r row) fuse() {
	kept := r[0]
	for _, other := range r[1:] {
		edit.IntersectFlags(kept, other)
		edit.CombineMetadata(kept, other, true)
		edit.SetMergedLoc(kept, kept.Loc(), other.Loc())
		if kept.IsCall() {
			attrs, _ := edit.CommonAttrs(kept.Attrs(), other.Attrs())
			kept.SetAttrs(attrs)
		}
		other.ReplaceWith(kept)
	}
}

func mayMerge(in *ir.Instr) bool {
	return !in.IsCall() || !in.HasFnAttr(ir.AttrNoMerge) && !in.HasFnAttr(ir.AttrConvergent) && !in.Has(ir.MustTail) &&
		(in.Next() == nil || !in.Next().IsTerminator() || !edit.IsTiedToCall(in.Next()))
}

// obstacles sums up the instructions that stay behind, which later ones must be able to pass.
type obstacles struct{ reads, acts, mayStop bool }

func (o *obstacles) add(in *ir.Instr) {
	o.reads = o.reads || in.MayReadMemory()
	o.acts = o.acts || in.MayHaveSideEffects() || in.Op() == ir.Alloca
	o.mayStop = o.mayStop || !in.AlwaysContinues()
}

func (o *obstacles) letPass(in *ir.Instr) bool {
	for _, v := range in.Operands() {
		if definedIn(v, in.Block()) {
			return false
		}
	}
	return mayMerge(in) && !(o.reads && in.MayWriteMemory()) &&
		!(o.acts && (in.MayReadMemory() || in.MayHaveSideEffects() || in.Op() == ir.Alloca)) &&
		(!o.mayStop || facts.Query{}.SafeToSpeculate(in))
}

// hoist moves common code up to a branch or a switch. Unless Hoist is set, it does so only if the successors
// are the same throughout, since then the branch goes too.
func (s *simplifier) hoist(terminator *ir.Instr) (changed bool) {
	var current row
	for _, succ := range edit.Distinct(slices.Collect(terminator.Succs())) {
		switch {
		case succ.First().Op() == ir.Unreachable && terminator.NumSuccs() > 2:
		case succ.UniquePred() == nil || succ.Address() != nil || succ.HasPhis() || succ == terminator.Block():
			return false
		default:
			current = append(current, succ.First())
		}
	}
	if len(current) < 2 || !s.Hoist && !areTwins(current) {
		return false
	}
	var left obstacles
	for skipped := 0; skipped <= s.cx.Setting("simplifycfg-hoist-common-skip-limit", maxSkipped); {
		next := current.step((*ir.Instr).Next)
		switch isCommon := current.isOneComputation(); {
		case next == nil:
			return isCommon && skipped == 0 && s.hoistTerminator(terminator, current) || changed
		case isCommon && current.all(left.letPass):
			s.cx.Did(current[0], "hoisted %v into %v: every successor does it", current[0], terminator.Block())
			current[0].MoveBefore(terminator)
			current.fuse()
			changed = true
		default:
			for _, in := range current {
				left.add(in)
			}
			skipped++
		}
		current = next
	}
	return changed
}

func areTwins(r row) bool {
	for ; r != nil; r = r.step((*ir.Instr).Next) {
		if !r.isOneComputation() {
			return false
		}
	}
	return true
}

// hoistTerminator replaces a branch by the terminator that its successors, now empty, all have.
func (s *simplifier) hoistTerminator(br *ir.Instr, ends row) bool {
	first := ends[0]
	if first.Op() == ir.CallBr || !ends.all(mayMerge) || !canChooseEntries(br, ends) {
		return false
	}
	s.cx.Did(br, "removed the test of %v: its successors all do the same", br.Operand(0))
	b, hoisted := br.Block(), first.Clone()
	selects := map[[2]ir.Value]ir.Value{}
	for succ := range first.Succs() {
		for phi := range succ.Phis() {
			pair := [2]ir.Value{phi.IncomingFrom(first.Block()), phi.IncomingFrom(ends[1].Block())}
			if pair[0] == first {
				phi.AddIncoming(hoisted, b)
				continue
			}
			if pair[0] == pair[1] {
				selects[pair] = pair[0]
			} else if selects[pair] == nil {
				selects[pair] = selectLike(br, pair[0], pair[1], phi.Flags(), pair[0].Name()+"."+pair[1].Name())
			}
			phi.AddIncoming(selects[pair], b)
		}
	}
	dropEdgesOf(br, hoisted)
	hoisted.TakeName(first)
	hoisted.SetLoc(first.Loc())
	merged := row{hoisted}
	for _, end := range ends {
		stand := end.Clone() // fused in place of end, which its dead block still needs
		if !end.Type().IsVoid() {
			ir.ReplaceAllUses(end, hoisted)
		}
		merged = append(merged, stand)
	}
	merged.fuse()
	return true
}

// canChooseEntries reports whether each phi after the terminators gets one value from all, or two that a select can choose.
func canChooseEntries(br *ir.Instr, ends row) bool {
	for succ := range ends[0].Succs() {
		for phi := range succ.Phis() {
			x := phi.IncomingFrom(ends[0].Block())
			for _, end := range ends[1:] {
				y := phi.IncomingFrom(end.Block())
				if x == ends[0] && y == end || x == y {
					continue
				}
				if !br.IsCondBr() || x == ends[0] || y == end || leadsToUndefined(x, phi) || leadsToUndefined(y, phi) {
					return false
				}
			}
		}
	}
	return true
}
